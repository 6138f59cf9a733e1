#include "interposer/capture/stacks/target.h"
#include "core/base/build_id.h"
#include "core/base/clock.h"
#include "core/base/hash.h"
#include "interposer/capture/device/history.h"
#include <elf.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/uio.h>

/* No page is smaller. */
#define BLOCK 4096
#define CACHED_BLOCKS 64
#define MAX_MODULES 400
#define MAX_SEGMENTS 32
/* Libraries come and go, and listing them holds up the program's own mmap for a moment. */
#define LIST_LASTS_US 500000

static pid_t target;
static int64_t listed_us;
static struct bytes codes; /* struct code, by address */
static uint64_t copy_address;
static struct cursor copy;
static uint64_t cached[CACHED_BLOCKS]; /* 1 + the number of each block */
static uint8_t blocks[CACHED_BLOCKS][BLOCK];

static const uint8_t *read_block(uint64_t number) {
    size_t slot = number % CACHED_BLOCKS;
    struct iovec here = {blocks[slot], BLOCK}, there = {(void *)(uintptr_t)(number * BLOCK), BLOCK};
    if (cached[slot] != number + 1)
        cached[slot] = process_vm_readv(target, &here, 1, &there, 1, 0) == BLOCK ? number + 1 : 0;
    return cached[slot] ? blocks[slot] : NULL;
}

bool target_read(uint64_t address, void *data, size_t size) {
    if (size && size <= cursor_left(&copy) && address - copy_address <= cursor_left(&copy) - size)
        return memcpy(data, copy.at + (address - copy_address), size);
    for (size_t run; size; size -= run, address += run) {
        const uint8_t *block = read_block(address / BLOCK);
        if (!block)
            return false;
        run = BLOCK - address % BLOCK < size ? BLOCK - address % BLOCK : size;
        data = mempcpy(data, block + address % BLOCK, run);
    }
    return true;
}

void target_use_copy(uint64_t address, struct cursor bytes) {
    copy_address = address;
    copy = bytes;
}

static void list_code(void) {
    char name[32], *line = NULL;
    size_t room = 0;
    unsigned long long header = 0, header_file = 0;
    EACH_OF (struct code, code, codes)
        free(code->path);
    codes.size = 0;
    snprintf(name, sizeof name, "/proc/%d/maps", (int)target);
    FILE *maps = fopen(name, "re");
    while (maps && getline(&line, &room, maps) > 0) {
        unsigned long long start, end, offset, file;
        char access[5];
        int path = 0;
        if (sscanf(line, "%llx-%llx %4s %llx %*s %llu %n", &start, &end, access, &offset, &file,
                   &path) != 5)
            continue;
        line[strcspn(line, "\n")] = '\0';
        if (!offset && (file || strcmp(line + path, "[vdso]") == 0)) {
            header = start;
            header_file = file;
        }
        struct code *code = access[2] == 'x' && file == header_file && (file || header == start)
                                ? bytes_extend(&codes, sizeof *code)
                                : NULL;
        if (code)
            *code = (struct code){start, end, header, .path = strdup(line + path)};
    }
    free(line);
    if (maps)
        fclose(maps);
    listed_us = clock_now_us();
}

/* Returns how many there are. */
static size_t read_segments(const struct code *code, Elf64_Phdr segments[MAX_SEGMENTS]) {
    Elf64_Ehdr header;
    return target_read(code->header, &header, sizeof header) &&
                   memcmp(header.e_ident, ELFMAG, SELFMAG) == 0 &&
                   header.e_ident[EI_CLASS] == ELFCLASS64 && header.e_phnum <= MAX_SEGMENTS &&
                   target_read(code->header + header.e_phoff, segments,
                               header.e_phnum * sizeof *segments)
               ? header.e_phnum
               : 0;
}

static void read_headers(struct code *code) {
    Elf64_Phdr segments[MAX_SEGMENTS];
    size_t count = read_segments(code, segments);
    code->is_read = true;
    code->bias = code->header;
    for (size_t i = count; i--;) {
        if (segments[i].p_type == PT_LOAD)
            code->bias = code->header - (segments[i].p_vaddr - segments[i].p_offset);
    }
    for (size_t i = 0; i < count; i++) {
        if (segments[i].p_type == PT_GNU_EH_FRAME)
            code->frame_index = code->bias + segments[i].p_vaddr;
    }
}

static int compare_address(const void *address, const void *item) {
    const struct code *code = item;
    return *(const uint64_t *)address < code->start ? -1 : *(const uint64_t *)address >= code->end;
}

const struct code *target_code_at(uint64_t address) {
    struct code *code = codes.size ? bsearch(&address, codes.data, ARRAY_COUNT(struct code, codes),
                                             sizeof *code, compare_address)
                                   : NULL;
    if (code && !code->is_read)
        read_headers(code);
    return code;
}

void target_begin(pid_t process, uint64_t pc) {
    bool is_other = process != target;
    target = process;
    memset(cached, 0, sizeof cached);
    copy = (struct cursor){0};
    int64_t age = clock_now_us() - listed_us;
    if (is_other || age >= (target_code_at(pc) ? LIST_LASTS_US : LIST_LASTS_US / 10))
        list_code();
}

static struct cursor read_build_id(const struct code *code, uint8_t *notes, size_t room) {
    Elf64_Phdr segments[MAX_SEGMENTS];
    struct cursor id = {0};
    for (size_t i = read_segments(code, segments); i-- && !id.at;) {
        size_t size = segments[i].p_filesz < room ? segments[i].p_filesz : room;
        if (segments[i].p_type == PT_NOTE &&
            target_read(code->bias + segments[i].p_vaddr, notes, size))
            id = build_id_among((struct cursor){notes, notes + size, false}, segments[i].p_align);
    }
    return id;
}

uint32_t target_module(const struct code *known) {
    static struct map numbers;
    _Alignas(8) uint8_t notes[1024];
    struct code *code = &ARRAY_OF(struct code, codes)[known - ARRAY_OF(struct code, codes)];
    if (code->module || !code->path)
        return code->module;
    struct cursor id = read_build_id(code, notes, sizeof notes);
    uint64_t key = hash_bytes(code->path, strlen(code->path),
                              id.at ? hash_bytes(id.at, cursor_left(&id), 0) : 0);
    if (!map_get(&numbers, key) && numbers.count < MAX_MODULES &&
        map_put(&numbers, key, numbers.count + 1))
        history_add(
            &(struct event){EVENT_MODULE, .module = {(uint32_t)numbers.count, code->path, id}});
    return code->module = (uint32_t)map_get(&numbers, key);
}
