#include "interposer/measure/stacks.h"
#include "core/base/build_id.h"
#include "core/base/hash.h"
#include "emit.h"
#include "interposer/measure/unwind.h"
#include "interposer/common/session.h"
#include "interposer/common/stream.h"
#include "interposer/track/tracker.h"
#include <errno.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>

/* From a hash to a number, counted from 1. Numbers outlast a capture, because the segments of
 * --last come to share a file. */
/* From one capture to the next. */
#define MAX_REMEMBERED 4096

static struct map stacks, modules;
static struct map written; /* the hashes of those that this capture holds */
static uint32_t capture_count;

static bool holds(const struct dl_phdr_info *object, uintptr_t address) {
    for (int i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        if (segment->p_type == PT_LOAD &&
            address - object->dlpi_addr - segment->p_vaddr < segment->p_memsz)
            return true;
    }
    return false;
}

struct search {
    uintptr_t address;
    struct dl_phdr_info found;
};

static int match_object(struct dl_phdr_info *object, size_t size, void *data) {
    struct search *search = data;
    (void)size;
    search->found = (struct dl_phdr_info){.dlpi_addr = object->dlpi_addr,
                                          .dlpi_name = object->dlpi_name,
                                          .dlpi_phdr = object->dlpi_phdr,
                                          .dlpi_phnum = object->dlpi_phnum};
    return holds(object, search->address);
}

static int count_unloads(struct dl_phdr_info *object, size_t size, void *count) {
    (void)size;
    *(uint64_t *)count = object->dlpi_subs;
    return true;
}

/* Empty if the file was linked without one. */
static struct cursor find_build_id(const struct dl_phdr_info *object) {
    for (int i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        const uint8_t *start = (const uint8_t *)(object->dlpi_addr + segment->p_vaddr);
        if (segment->p_type != PT_NOTE || !holds(object, (uintptr_t)start))
            continue;
        struct cursor id = build_id_among((struct cursor){start, start + segment->p_filesz, false},
                                          segment->p_align);
        if (id.at)
            return id;
    }
    return (struct cursor){0};
}

/* False if this capture already holds what has this hash. */
static bool take_number(struct map *numbers, uint64_t key, uint32_t *number) {
    static uint32_t counts[2];
    if (!map_get(numbers, key))
        tracker_put(numbers, key, ++counts[numbers == &stacks]);
    *number = (uint32_t)map_get(numbers, key);
    bool is_new = !map_get(&written, key);
    tracker_put(&written, key, true);
    return is_new;
}

static uint32_t module_number(const struct dl_phdr_info *object) {
    struct cursor id = find_build_id(object);
    uint64_t key = hash_bytes(object->dlpi_name, strlen(object->dlpi_name),
                              id.at ? hash_bytes(id.at, cursor_left(&id), 0) : 0);
    uint32_t number;
    if (!take_number(&modules, key, &number))
        return number;
    char *path = realpath(*object->dlpi_name ? object->dlpi_name : "/proc/self/exe", NULL);
    const char *name = *object->dlpi_name ? object->dlpi_name : program_invocation_name;
    emit_jgfxModule(number, path ? path : name, (GLsizeiptr)cursor_left(&id), id.at);
    free(path);
    return number;
}

/* Code that lies in no file, such as a JIT's, is given module 0. */
static void write_stack(uint32_t number, void *const *frames, int count) {
    struct bytes places = {0};
    for (int i = 0; i < count; i++) {
        struct search search = {.address = (uintptr_t)frames[i]};
        bool is_in_file = dl_iterate_phdr(match_object, &search);
        if (is_in_file && holds(&search.found, (uintptr_t)stacks_record))
            continue;
        bytes_append_varint(&places, is_in_file ? module_number(&search.found) : 0);
        bytes_append_varint(&places, search.address - (is_in_file ? search.found.dlpi_addr : 0));
    }
    emit_jgfxStack(number, places.failed ? 0 : (GLsizeiptr)places.size, places.data);
    bytes_finish(&places);
}

/* The frames inside jgfx differ from one call to another, and must not tell stacks apart. */
static int count_own_frames(void *const *frames, int count) {
    static struct search own;
    if (!own.address) {
        own.address = (uintptr_t)stacks_record;
        dl_iterate_phdr(match_object, &own);
    }
    int own_count = 0;
    while (own_count < count && holds(&own.found, (uintptr_t)frames[own_count]))
        own_count++;
    return own_count;
}

void stacks_record(uint64_t number) {
    if (capture_count != session.capture_count) {
        capture_count = session.capture_count;
        budget_finish_map(BUDGET_RANGE, &written);
        /* Each library that is unloaded makes all stacks new. */
        if (stacks.count + modules.count > MAX_REMEMBERED) {
            budget_finish_map(BUDGET_RANGE, &stacks);
            budget_finish_map(BUDGET_RANGE, &modules);
        }
    }
    void *frames[UNWIND_MAX_FRAMES];
    int count = unwind(frames), first = count_own_frames(frames, count);
    /* Once a library is unloaded, the same addresses may lie in another. */
    uint64_t unloads = 0;
    dl_iterate_phdr(count_unloads, &unloads);
    uint64_t key = hash_bytes(frames + first, (size_t)(count - first) * sizeof *frames, unloads);
    uint32_t stack;
    if (take_number(&stacks, key, &stack))
        write_stack(stack, frames + first, count - first);
    emit_jgfxCallStack(stream_distance(number), stack);
}
