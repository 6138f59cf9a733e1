/* Reads symbols and line tables with libdw. */
#include "replay/symbols/file.h"
#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* From libstdc++, whose header is for C++ only. */
char *__cxa_demangle(const char *name, char *buffer, size_t *length, int *status);

struct symbol_file {
    Dwfl *session;
    Dwfl_Module *module;
};

const bool symbol_files_are_supported = true;

/* libdw's own search may ask a debuginfod server. find.c searches instead. */
static int find_no_debug_file(Dwfl_Module *module, void **data, const char *name, Dwarf_Addr base,
                              const char *path, const char *link, GElf_Word checksum,
                              char **found) {
    (void)module, (void)data, (void)name, (void)base;
    (void)path, (void)link, (void)checksum, (void)found;
    return -1;
}

/* The kernel's own files are regular too, but give no size. */
static bool may_be_elf(const struct stat *status) {
    return S_ISREG(status->st_mode) && status->st_size >= (off_t)sizeof(Elf32_Ehdr);
}

/* Merely opening a device can act on it, so the path is looked at first. */
static int open_regular(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0 || !may_be_elf(&status))
        return -1;
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    char magic[SELFMAG];
    /* libdw would unpack a compressed file, whatever its size. */
    if (fd < 0 || (fstat(fd, &status) == 0 && may_be_elf(&status) &&
                   pread(fd, magic, SELFMAG, 0) == SELFMAG && memcmp(magic, ELFMAG, SELFMAG) == 0))
        return fd;
    close(fd);
    return -1;
}

struct symbol_file *symbol_file_open(const char *path) {
    static const Dwfl_Callbacks callbacks = {.find_debuginfo = find_no_debug_file,
                                             .section_address = dwfl_offline_section_address};
    int fd = open_regular(path);
    if (fd < 0)
        return NULL;
    struct symbol_file *file = calloc(1, sizeof *file);
    if (file && (file->session = dwfl_begin(&callbacks)) &&
        (file->module = dwfl_report_elf(file->session, path, path, fd, 0, true))) {
        dwfl_report_end(file->session, NULL, NULL);
        return file;
    }
    close(fd);
    symbol_file_close(file);
    return NULL;
}

void symbol_file_close(struct symbol_file *file) {
    if (file)
        dwfl_end(file->session);
    free(file);
}

struct cursor symbol_file_build_id(struct symbol_file *file) {
    const unsigned char *id;
    GElf_Addr address;
    int size = dwfl_module_build_id(file->module, &id, &address);
    return size > 0 ? (struct cursor){id, id + size, false} : (struct cursor){0};
}

bool symbol_file_has_lines(struct symbol_file *file) {
    Dwarf_Addr bias;
    return dwfl_module_getdwarf(file->module, &bias);
}

/* Clang writes no address index, so the units are asked one by one. */
static Dwarf_Die *find_unit(Dwfl_Module *module, uint64_t address) {
    Dwarf_Addr bias;
    Dwarf_Die *unit = dwfl_module_addrdie(module, address, &bias);
    if (unit && dwarf_haspc(unit, address) > 0)
        return unit;
    for (unit = NULL; (unit = dwfl_module_nextcu(module, unit, &bias));) {
        if (dwarf_haspc(unit, address) > 0)
            break;
    }
    return unit;
}

static const char *text_attribute(Dwarf_Die *entry, unsigned name) {
    Dwarf_Attribute attribute;
    return dwarf_formstring(dwarf_attr_integrate(entry, name, &attribute));
}

static Dwarf_Word number_attribute(Dwarf_Die *entry, unsigned name, Dwarf_Word fallback) {
    Dwarf_Attribute attribute;
    Dwarf_Word value;
    return dwarf_formudata(dwarf_attr(entry, name, &attribute), &value) == 0 ? value : fallback;
}

static const char *function_name(Dwarf_Die *function) {
    const char *name = text_attribute(function, DW_AT_linkage_name);
    return name ? name : text_attribute(function, DW_AT_name);
}

/* The nearest symbol of a stripped file is mostly another function's. */
static const char *symbol_name(Dwfl_Module *module, uint64_t address) {
    GElf_Off offset;
    GElf_Sym symbol;
    const char *name = dwfl_module_addrinfo(module, address, &offset, &symbol, NULL, NULL, NULL);
    return name && offset < symbol.st_size ? name : NULL;
}

static void visit_demangled(struct source_place place,
                            void (*visit)(void *data, const struct source_place *place),
                            void *data) {
    char *plain = place.function && strncmp(place.function, "_Z", 2) == 0
                      ? __cxa_demangle(place.function, NULL, NULL, NULL)
                      : NULL;
    place.function = plain ? plain : place.function;
    visit(data, &place);
    free(plain);
}

/* The scopes that hold the address in the code as it was compiled, innermost first. */
static int find_scopes(Dwarf_Die *unit, uint64_t address, Dwarf_Die **scopes) {
    Dwarf_Die *in_source = NULL;
    int count =
        dwarf_getscopes(unit, address, &in_source) > 0 ? dwarf_getscopes_die(in_source, scopes) : 0;
    free(in_source);
    return count;
}

void symbol_file_resolve(struct symbol_file *file, uint64_t address,
                         void (*visit)(void *data, const struct source_place *place), void *data) {
    struct source_place place = {0};
    Dwarf_Die *unit = find_unit(file->module, address), *scopes = NULL;
    Dwarf_Line *line = unit ? dwarf_getsrc_die(unit, address) : NULL;
    Dwarf_Files *files = NULL;
    if (line) {
        place.file = dwarf_linesrc(line, NULL, NULL);
        dwarf_lineno(line, &place.line);
        dwarf_getsrcfiles(unit, &files, NULL);
    }
    int count = unit ? find_scopes(unit, address, &scopes) : 0, at = 0;
    for (; at < count && dwarf_tag(&scopes[at]) != DW_TAG_subprogram; at++) {
        if (dwarf_tag(&scopes[at]) != DW_TAG_inlined_subroutine)
            continue;
        visit_demangled(
            (struct source_place){function_name(&scopes[at]), place.file, place.line, true}, visit,
            data);
        Dwarf_Word caller = number_attribute(&scopes[at], DW_AT_call_file, UINT32_MAX);
        place.file = files ? dwarf_filesrc(files, caller, NULL, NULL) : NULL;
        place.line = (int)number_attribute(&scopes[at], DW_AT_call_line, 0);
    }
    /* A C++ function that is local to its file has its full name only in the symbol table. */
    const char *symbol = symbol_name(file->module, address);
    place.function = at < count ? function_name(&scopes[at]) : NULL;
    if (!place.function || (symbol && strncmp(symbol, "_Z", 2) == 0))
        place.function = symbol;
    visit_demangled(place, visit, data);
    free(scopes);
}
