#include "core/format/container.h"
#include "core/base/hash.h"
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zstd.h>

/* As in PNG, the high bit and the line ends show a transfer that treated the file as text. */
static const char magic[8] = "\x89JGFX\r\n\x1a";

static bool write_all(int fd, const void *data, size_t size) {
    for (const uint8_t *at = data; size;) {
        ssize_t written = write(fd, at, size);
        if (written < 0 && errno != EINTR)
            return false;
        if (written > 0) {
            at += written;
            size -= (size_t)written;
        }
    }
    return true;
}

static uint32_t header_check(const struct chunk_header *header) {
    return (uint32_t)hash_bytes(header, offsetof(struct chunk_header, header_check), 0);
}

/* Fuzzers must reach what lies behind the checksums. */
static bool checksum_matches(uint64_t stored, uint64_t computed) {
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
    computed = stored;
#endif
    return stored == computed;
}

bool container_has_magic(const void *start, size_t size) {
    return size >= sizeof magic && memcmp(start, magic, sizeof magic) == 0;
}

bool container_write_header(int fd) {
    uint8_t header[CONTAINER_HEADER_SIZE] = {[sizeof magic] = CONTAINER_VERSION};
    memcpy(header, magic, sizeof magic);
    return write_all(fd, header, sizeof header);
}

/* Making one costs more than compressing a small chunk. */
static _Thread_local ZSTD_CCtx *compressor;

void container_end_thread(void) {
    ZSTD_freeCCtx(compressor);
    compressor = NULL;
}

bool container_pack_chunk(enum chunk_type type, const void *data, size_t size, enum packing packing,
                          struct bytes *packed) {
    struct chunk_header header = {.type = type, .size = (uint32_t)size};
    size_t room = ZSTD_compressBound(size);
    if (!compressor)
        compressor = ZSTD_createCCtx();
    uint8_t *chunk =
        compressor && size <= CHUNK_MAX_SIZE ? bytes_resize(packed, sizeof header + room) : NULL;
    size_t stored =
        chunk ? ZSTD_compressCCtx(compressor, chunk + sizeof header, room, data, size, (int)packing)
              : 0;
    if (!chunk || ZSTD_isError(stored)) {
        errno = ENOMEM;
        return false;
    }
    header.stored_size = (uint32_t)stored;
    header.header_check = header_check(&header);
    header.checksum = hash_bytes(chunk + sizeof header, stored, 0);
    memcpy(chunk, &header, sizeof header);
    packed->size = sizeof header + stored;
    return true;
}

bool container_write_packed(int fd, const struct bytes *chunk) {
    return write_all(fd, chunk->data, chunk->size);
}

bool container_write_chunk(int fd, enum chunk_type type, const void *data, size_t size,
                           struct bytes *scratch) {
    return container_pack_chunk(type, data, size, PACKING_FAST, scratch) &&
           container_write_packed(fd, scratch);
}

bool container_unpack_chunk(const struct chunk_header *header, const void *stored, void *data) {
    return checksum_matches(header->checksum, hash_bytes(stored, header->stored_size, 0)) &&
           ZSTD_decompress(data, header->size, stored, header->stored_size) == header->size;
}

enum container_status container_read_header(int fd, uint32_t *version) {
    uint8_t header[CONTAINER_HEADER_SIZE];
    ssize_t got = pread(fd, header, sizeof header, 0);
    if (got <= 0)
        return got < 0 ? CONTAINER_UNREADABLE : CONTAINER_EMPTY;
    if (memcmp(header, magic, (size_t)got < sizeof magic ? (size_t)got : sizeof magic) != 0)
        return CONTAINER_FOREIGN;
    if ((size_t)got < sizeof header)
        return CONTAINER_CUT;
    memcpy(version, header + sizeof magic, sizeof *version);
    if (*version == 0)
        return CONTAINER_DAMAGED;
    return *version > CONTAINER_VERSION ? CONTAINER_NEWER : CONTAINER_OK;
}

enum container_status container_read_chunk_header(int fd, uint64_t offset, uint64_t file_size,
                                                  struct chunk_header *header) {
    if (offset >= file_size)
        return CONTAINER_END;
    ssize_t got = pread(fd, header, sizeof *header, (off_t)offset);
    if (got != sizeof *header)
        return got < 0 ? CONTAINER_UNREADABLE : CONTAINER_CUT;
    if (!checksum_matches(header->header_check, header_check(header)))
        return CONTAINER_DAMAGED;
    if (header->size > CHUNK_MAX_SIZE || header->stored_size > ZSTD_compressBound(CHUNK_MAX_SIZE))
        return CONTAINER_TOO_BIG;
    return offset + sizeof *header + header->stored_size > file_size ? CONTAINER_CUT : CONTAINER_OK;
}

enum container_status container_read_chunk(int fd, uint64_t offset,
                                           const struct chunk_header *header, void *data) {
    void *stored = malloc((size_t)header->stored_size + 1);
    if (!stored)
        return CONTAINER_UNREADABLE;
    enum container_status status = CONTAINER_OK;
    ssize_t got = pread(fd, stored, header->stored_size, (off_t)(offset + sizeof *header));
    if (got != (ssize_t)header->stored_size)
        status = got < 0 ? CONTAINER_UNREADABLE : CONTAINER_CUT;
    else if (!container_unpack_chunk(header, stored, data))
        status = CONTAINER_DAMAGED;
    free(stored);
    return status;
}
