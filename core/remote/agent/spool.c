#include "core/remote/agent/spool.h"
#include <fcntl.h>
#include <sys/uio.h>
#include <unistd.h>

/* A program that is left running must not fill the disk that its capture goes to. */
#define MAX_SIZE (256 << 20)

struct piece {
    uint32_t kind, size;
};

bool spool_open(struct spool *spool, int folder) {
    *spool = (struct spool){.fd = openat(folder, "output", O_RDWR | O_CREAT | O_CLOEXEC, 0600)};
    spool->size = lseek(spool->fd, 0, SEEK_END);
    return spool->size >= 0;
}

static void append(struct spool *spool, enum packet_kind kind, const void *data, size_t size) {
    struct piece piece = {kind, (uint32_t)size};
    struct iovec parts[] = {{&piece, sizeof piece}, {(void *)data, size}};
    if (pwritev(spool->fd, parts, 2, spool->size) == (ssize_t)(sizeof piece + size))
        spool->size += (off_t)(sizeof piece + size);
}

void spool_add(struct spool *spool, enum packet_kind kind, const void *data, size_t size) {
    static const char note[] = "\njgfx-capture: the program printed more than 256 MiB while the "
                               "link was down; the rest was not kept.\n";
    if (spool->size >= MAX_SIZE)
        return;
    append(spool, kind, data, size);
    if (spool->size >= MAX_SIZE)
        append(spool, PACKET_ERRORS, note, sizeof note - 1);
}

bool spool_send(struct spool *spool, struct link *link) {
    char chunk[LINK_CHUNK];
    struct piece piece;
    while (spool->sent < spool->size && !link->is_down && link_backlog(link) < 4 * sizeof chunk) {
        bool is_whole =
            pread(spool->fd, &piece, sizeof piece, spool->sent) == sizeof piece &&
            piece.size <= sizeof chunk &&
            pread(spool->fd, chunk, piece.size, spool->sent + (off_t)sizeof piece) == piece.size;
        if (is_whole)
            link_send(link, piece.kind, chunk, piece.size);
        spool->sent = is_whole ? spool->sent + (off_t)(sizeof piece + piece.size) : spool->size;
    }
    if (spool->size && spool->sent == spool->size && ftruncate(spool->fd, 0) == 0)
        spool->sent = spool->size = 0;
    return spool->sent < spool->size && !link->is_down;
}
