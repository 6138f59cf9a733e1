/* Another process's memory and code, read while it runs. There is one target at a time. */
#pragma once
#include "core/base/bytes.h"
#include <sys/types.h>

/* An executable part of a file. */
struct code {
    uint64_t start, end;
    uint64_t header;      /* where the file's first bytes are */
    uint64_t bias;        /* what its own addresses were moved by */
    uint64_t frame_index; /* its .eh_frame_hdr, or 0 */
    uint32_t module;      /* its number in the capture's events, or 0 */
    bool is_read;
    char *path;
};

/* Before each stack, whose innermost instruction is `pc`: forgets what was read. */
void target_begin(pid_t process, uint64_t pc);
/* Until the next target_begin, these bytes stand for those at `address`. */
void target_use_copy(uint64_t address, struct cursor copy);
bool target_read(uint64_t address, void *data, size_t size);
/* NULL if no file has code there. */
const struct code *target_code_at(uint64_t address);
/* The number of its module, whose event is added to the history the first time. */
uint32_t target_module(const struct code *code);
