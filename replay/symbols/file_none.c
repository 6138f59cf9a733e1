/* Stands in for file_libdw.c where JGFX_SYMBOLS is off. */
#include "replay/symbols/file.h"

const bool symbol_files_are_supported = false;

struct symbol_file *symbol_file_open(const char *path) {
    (void)path;
    return NULL;
}

void symbol_file_close(struct symbol_file *file) {
    (void)file;
}

struct cursor symbol_file_build_id(struct symbol_file *file) {
    (void)file;
    return (struct cursor){0};
}

bool symbol_file_has_lines(struct symbol_file *file) {
    (void)file;
    return false;
}

void symbol_file_resolve(struct symbol_file *file, uint64_t address,
                         void (*visit)(void *data, const struct source_place *place), void *data) {
    (void)file;
    (void)address;
    visit(data, &(struct source_place){0});
}
