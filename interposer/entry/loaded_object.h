/* Reads and changes the dynamic tables of an ELF object that the loader has mapped and relocated.
 */
#pragma once
#include <link.h>
#include <stdbool.h>
#include <stdint.h>

struct loaded_object {
    const struct dl_phdr_info *info;
    uintptr_t start, end;
    const Elf64_Dyn *dynamic;
    Elf64_Sym *symbols;
    const char *strings, *soname;
};

/* A place where the loader has put a symbol's address, or will at its first call. */
struct import {
    const char *name;
    uintptr_t *slot;
    bool is_defined_here, is_weak, is_variable;
};

/* False if it has no symbols. */
bool loaded_object_open(struct loaded_object *object, const struct dl_phdr_info *info);
size_t loaded_object_symbol_count(const struct loaded_object *object);
/* The address of the variable that it exports under this name, or 0. */
uintptr_t loaded_object_find_variable(const struct loaded_object *object, const char *name);
/* Whether it links a library whose name starts with `prefix`. */
bool loaded_object_needs(const struct loaded_object *object, const char *prefix);
void loaded_object_visit_imports(const struct loaded_object *object,
                                 void (*visit)(const struct loaded_object *, struct import));
/* Lets a range within one segment be written, or protects it as it was. False if that is denied. */
bool loaded_object_set_writable(const struct loaded_object *object, const void *start, size_t size,
                                bool is_writable);
