/* The build id of an ELF file. */
#pragma once
#include "core/base/bytes.h"
#include <elf.h>

/* `notes` is a PT_NOTE segment with that p_align, and lies as aligned. Empty if it has no id. */
static inline struct cursor build_id_among(struct cursor notes, uint64_t alignment) {
    uint64_t padding = alignment == 8 ? 7 : 3;
    for (const Elf64_Nhdr *note; (note = cursor_take(&notes, sizeof *note));) {
        const char *name = cursor_take(&notes, note->n_namesz);
        cursor_take(&notes, -(uintptr_t)notes.at & padding);
        const uint8_t *contents = cursor_take(&notes, note->n_descsz);
        if (contents && note->n_type == NT_GNU_BUILD_ID && note->n_namesz == sizeof "GNU" &&
            memcmp(name, "GNU", sizeof "GNU") == 0)
            return (struct cursor){contents, notes.at, false};
        cursor_take(&notes, -(uintptr_t)notes.at & padding);
    }
    return (struct cursor){0};
}
