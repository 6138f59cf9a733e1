/* One ELF file's symbols and line tables. A build without JGFX_SYMBOLS opens none. */
#pragma once
#include "core/base/bytes.h"

struct symbol_file;

/* What is not known is NULL or 0. */
struct source_place {
    const char *function, *file;
    int line;
    bool is_inlined; /* into the function of the next place */
};

extern const bool symbol_files_are_supported;

/* NULL unless `path` is a regular file that holds ELF. */
struct symbol_file *symbol_file_open(const char *path);
void symbol_file_close(struct symbol_file *file);
/* Empty if it has none. */
struct cursor symbol_file_build_id(struct symbol_file *file);
bool symbol_file_has_lines(struct symbol_file *file);
/* Visits at least one place, the innermost first. */
void symbol_file_resolve(struct symbol_file *file, uint64_t address,
                         void (*visit)(void *data, const struct source_place *place), void *data);
