/* The capture file: a header, then checksummed zstd chunks. docs/format.md describes it. */
#pragma once
#include "core/base/bytes.h"
#include <stdint.h>

#define CONTAINER_VERSION 1
#define CONTAINER_HEADER_SIZE 16
/* Writers close a chunk soon after 1 MiB. */
#define CHUNK_MAX_SIZE ((uint32_t)16 << 20)

enum chunk_type {
    CHUNK_META = 0x4154454d,    /* "META" */
    CHUNK_CALLS = 0x4c4c4143,   /* "CALL" */
    CHUNK_DATA = 0x41544144,    /* "DATA" */
    CHUNK_TIMES = 0x454d4954,   /* "TIME" */
    CHUNK_SEGMENT = 0x4d474553, /* "SEGM" */
    CHUNK_EVENTS = 0x544e5645,  /* "EVNT" */
};

/* zstd's levels. The second takes two to three times as long, for about a twentieth less. */
enum packing {
    PACKING_FAST = 3,
    PACKING_SMALL = 5,
};

struct chunk_header {
    uint32_t type, size, stored_size, header_check;
    uint64_t checksum;
};

enum container_status {
    CONTAINER_OK,
    CONTAINER_END,
    CONTAINER_EMPTY,
    CONTAINER_FOREIGN,
    CONTAINER_NEWER,
    CONTAINER_CUT,
    CONTAINER_DAMAGED,
    CONTAINER_TOO_BIG,
    CONTAINER_UNREADABLE, /* errno says why */
};

/* These return false with errno set. */
bool container_write_header(int fd);
/* Sets `chunk` to a header and the compressed bytes, as they lie in a file. */
bool container_pack_chunk(enum chunk_type type, const void *data, size_t size, enum packing packing,
                          struct bytes *chunk);
bool container_write_packed(int fd, const struct bytes *chunk);
/* Both of those. */
bool container_write_chunk(int fd, enum chunk_type type, const void *data, size_t size,
                           struct bytes *scratch);
/* A thread that has packed chunks calls this before it ends. */
void container_end_thread(void);

/* False if it is damaged. `data` has room for header->size bytes. */
bool container_unpack_chunk(const struct chunk_header *header, const void *stored, void *data);

enum container_status container_read_header(int fd, uint32_t *version);
/* Whether these bytes start as a capture does. */
bool container_has_magic(const void *start, size_t size);
/* Also checks that the whole chunk lies within `file_size`. */
enum container_status container_read_chunk_header(int fd, uint64_t offset, uint64_t file_size,
                                                  struct chunk_header *header);
/* `data` has room for header->size bytes. */
enum container_status container_read_chunk(int fd, uint64_t offset,
                                           const struct chunk_header *header, void *data);
