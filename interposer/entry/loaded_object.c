#include "interposer/entry/loaded_object.h"
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#if defined(__aarch64__)
#define HOLDS_ADDRESS(type)                                                                        \
    ((type) == R_AARCH64_JUMP_SLOT || (type) == R_AARCH64_GLOB_DAT || (type) == R_AARCH64_ABS64)
#else
#define HOLDS_ADDRESS(type)                                                                        \
    ((type) == R_X86_64_JUMP_SLOT || (type) == R_X86_64_GLOB_DAT || (type) == R_X86_64_64)
#endif

static uint64_t dynamic_value(const struct loaded_object *object, int64_t tag) {
    for (const Elf64_Dyn *entry = object->dynamic; entry->d_tag; entry++) {
        if (entry->d_tag == tag)
            return entry->d_un.d_val;
    }
    return 0;
}

/* The loader adds the object's base to these, except where the section is read-only. */
static void *dynamic_table(const struct loaded_object *object, int64_t tag) {
    uintptr_t address = dynamic_value(object, tag);
    bool is_final = !address || (address >= object->start && address < object->end);
    return (void *)(is_final ? address : address + object->info->dlpi_addr);
}

bool loaded_object_open(struct loaded_object *object, const struct dl_phdr_info *info) {
    *object = (struct loaded_object){.info = info, .start = UINTPTR_MAX};
    for (int i = 0; i < info->dlpi_phnum; i++) {
        const Elf64_Phdr *segment = &info->dlpi_phdr[i];
        uintptr_t start = info->dlpi_addr + segment->p_vaddr, end = start + segment->p_memsz;
        if (segment->p_type == PT_DYNAMIC)
            object->dynamic = (const Elf64_Dyn *)start;
        if (segment->p_type == PT_LOAD) {
            object->start = start < object->start ? start : object->start;
            object->end = end > object->end ? end : object->end;
        }
    }
    if (!object->dynamic)
        return false;
    object->symbols = dynamic_table(object, DT_SYMTAB);
    object->strings = dynamic_table(object, DT_STRTAB);
    if (!object->symbols || !object->strings)
        return false;
    object->soname = object->strings + dynamic_value(object, DT_SONAME);
    return true;
}

/* ELF gives the count only through the hash tables. */
size_t loaded_object_symbol_count(const struct loaded_object *object) {
    const uint32_t *old = dynamic_table(object, DT_HASH), *gnu = dynamic_table(object, DT_GNU_HASH);
    if (old || !gnu)
        return old ? old[1] : 0;
    uint32_t bucket_count = gnu[0], first_hashed = gnu[1], last = 0;
    const uint32_t *buckets = gnu + 4 + (size_t)2 * gnu[2], *chains = buckets + bucket_count;
    for (uint32_t i = 0; i < bucket_count; i++)
        last = buckets[i] > last ? buckets[i] : last;
    if (last < first_hashed)
        return first_hashed;
    while (!(chains[last - first_hashed] & 1))
        last++;
    return last + 1;
}

uintptr_t loaded_object_find_variable(const struct loaded_object *object, const char *name) {
    for (size_t i = loaded_object_symbol_count(object); i--;) {
        const Elf64_Sym *symbol = &object->symbols[i];
        if (symbol->st_shndx != SHN_UNDEF && ELF64_ST_TYPE(symbol->st_info) == STT_OBJECT &&
            strcmp(object->strings + symbol->st_name, name) == 0)
            return object->info->dlpi_addr + symbol->st_value;
    }
    return 0;
}

bool loaded_object_needs(const struct loaded_object *object, const char *prefix) {
    for (const Elf64_Dyn *entry = object->dynamic; entry->d_tag; entry++) {
        if (entry->d_tag == DT_NEEDED &&
            strncmp(object->strings + entry->d_un.d_val, prefix, strlen(prefix)) == 0)
            return true;
    }
    return false;
}

void loaded_object_visit_imports(const struct loaded_object *object,
                                 void (*visit)(const struct loaded_object *, struct import)) {
    /* Most relocations of a large library name no symbol, and those come first. */
    const struct {
        const Elf64_Rela *rows;
        size_t first, size;
    } tables[] = {
        {dynamic_table(object, DT_RELA), dynamic_value(object, DT_RELACOUNT),
         dynamic_value(object, DT_RELASZ)},
        {dynamic_table(object, DT_JMPREL), 0, dynamic_value(object, DT_PLTRELSZ)},
    };
    for (int t = 0; t < 2; t++) {
        for (size_t i = tables[t].first; tables[t].rows && i < tables[t].size / sizeof(Elf64_Rela);
             i++) {
            const Elf64_Rela *row = &tables[t].rows[i];
            const Elf64_Sym *symbol = &object->symbols[ELF64_R_SYM(row->r_info)];
            uintptr_t slot = object->info->dlpi_addr + row->r_offset;
            if (HOLDS_ADDRESS(ELF64_R_TYPE(row->r_info)) && !row->r_addend)
                visit(object, (struct import){object->strings + symbol->st_name, (uintptr_t *)slot,
                                              symbol->st_shndx != SHN_UNDEF,
                                              ELF64_ST_BIND(symbol->st_info) == STB_WEAK,
                                              ELF64_ST_TYPE(symbol->st_info) == STT_OBJECT});
        }
    }
}

static int protection_at(const struct dl_phdr_info *info, uintptr_t address, uintptr_t page_mask) {
    int protection = 0;
    for (int i = 0; i < info->dlpi_phnum; i++) {
        const Elf64_Phdr *segment = &info->dlpi_phdr[i];
        uintptr_t start = info->dlpi_addr + segment->p_vaddr, end = start + segment->p_memsz;
        if (segment->p_type == PT_GNU_RELRO && address >= (start & page_mask) &&
            address < (end & page_mask))
            return PROT_READ;
        if (segment->p_type == PT_LOAD && address >= start && address < end)
            protection = PROT_READ | (segment->p_flags & PF_W ? PROT_WRITE : 0) |
                         (segment->p_flags & PF_X ? PROT_EXEC : 0);
    }
    return protection;
}

bool loaded_object_set_writable(const struct loaded_object *object, const void *start, size_t size,
                                bool is_writable) {
    uintptr_t page_mask = -(uintptr_t)sysconf(_SC_PAGESIZE), first = (uintptr_t)start & page_mask;
    int protection = protection_at(object->info, (uintptr_t)start, page_mask);
    /* Code may share the pages, and another thread may be running it. */
    return protection & PROT_WRITE || mprotect((void *)first, (uintptr_t)start + size - first,
                                               protection | (is_writable ? PROT_WRITE : 0)) == 0;
}
