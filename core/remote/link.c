#include "core/remote/link.h"
#include "core/base/clock.h"
#include "core/base/hash.h"
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define MAX_PACKET (16 << 20)
#define MAX_OTHERS 4

/* No text holds these bytes, so what a shell's start-up files print between packets is skipped. */
static const char magic[8] = {'\xff', 'j', 'g', 'f', 'x', '\xfe', '\0', '\1'};

struct header {
    char magic[sizeof magic];
    uint32_t kind, size;
    uint64_t checksum;
};

void link_init(struct link *link, int in, int out) {
    *link = (struct link){.in = in, .out = out};
    fcntl(in, F_SETFL, fcntl(in, F_GETFL) | O_NONBLOCK);
    fcntl(out, F_SETFL, fcntl(out, F_GETFL) | O_NONBLOCK);
}

void link_finish(struct link *link) {
    close(link->in);
    close(link->out);
    bytes_finish(&link->incoming);
    bytes_finish(&link->outgoing);
}

void link_send(struct link *link, enum packet_kind kind, const void *data, size_t size) {
    struct header header = {
        .kind = kind, .size = (uint32_t)size, .checksum = hash_bytes(data, size, kind)};
    if (link->is_down)
        return;
    memcpy(header.magic, magic, sizeof magic);
    bytes_append(&link->outgoing, &header, sizeof header);
    bytes_append(&link->outgoing, data, size);
}

void link_send_words(struct link *link, enum packet_kind kind, const char *const *words) {
    struct bytes text = {0};
    for (; *words; words++)
        bytes_append(&text, *words, strlen(*words) + 1);
    link->is_down |= text.failed;
    link_send(link, kind, text.data, text.size);
    bytes_finish(&text);
}

void link_send_number(struct link *link, enum packet_kind kind, long long number) {
    char text[32];
    link_send(link, kind, text, (size_t)snprintf(text, sizeof text, "%lld", number) + 1);
}

long long link_send_file_data(struct link *link, int fd, bool *is_done) {
    char chunk[LINK_CHUNK];
    long long total = 0;
    while (!*is_done && !link->is_down && link_backlog(link) < 4 * sizeof chunk) {
        ssize_t size = read(fd, chunk, sizeof chunk);
        if (size < 0)
            return -1;
        link_send(link, PACKET_FILE_DATA, chunk, (size_t)size);
        total += size;
        *is_done = !size;
        link->is_down |= link->outgoing.failed;
    }
    return total;
}

size_t link_backlog(const struct link *link) {
    return link->outgoing.size - link->sent;
}

/* Only when that frees half, so that each byte is moved about once. */
static void drop_used(struct bytes *bytes, size_t *used) {
    if (!*used || *used < bytes->size / 2)
        return;
    memmove(bytes->data, bytes->data + *used, bytes->size - *used);
    bytes->size -= *used;
    *used = 0;
}

static void read_some(struct link *link) {
    char chunk[LINK_CHUNK];
    ssize_t size = read(link->in, chunk, sizeof chunk);
    drop_used(&link->incoming, &link->taken);
    if (size > 0)
        bytes_append(&link->incoming, chunk, (size_t)size);
    else if (!size || (errno != EAGAIN && errno != EINTR))
        link->is_down = true;
}

/* A far end that has stopped reading may still have last words, so only reading ends the link. */
static void write_some(struct link *link) {
    ssize_t size = write(link->out, link->outgoing.data + link->sent, link_backlog(link));
    if (size >= 0)
        link->sent += (size_t)size;
    else if (errno != EAGAIN && errno != EINTR)
        link->sent = link->outgoing.size;
    drop_used(&link->outgoing, &link->sent);
}

void link_wait(struct link *link, struct pollfd *others, size_t count, int milliseconds) {
    struct pollfd all[2 + MAX_OTHERS] = {
        {.fd = link->is_down ? -1 : link->in, .events = POLLIN},
        {.fd = link->is_down || !link_backlog(link) ? -1 : link->out, .events = POLLOUT}};
    for (size_t i = 0; i < count; i++)
        all[2 + i] = (struct pollfd){.fd = others[i].fd, .events = others[i].events};
    poll(all, 2 + count, milliseconds);
    for (size_t i = 0; i < count; i++)
        others[i].revents = all[2 + i].revents;
    if (all[0].revents)
        read_some(link);
    if (all[1].revents)
        write_some(link);
    link->is_down |= link->incoming.failed || link->outgoing.failed;
}

bool link_receive(struct link *link, struct packet *packet) {
    struct header header;
    size_t left = link->incoming.size - link->taken;
    if (left < sizeof header)
        return false;
    const uint8_t *start = memmem(link->incoming.data + link->taken, left, magic, sizeof magic);
    link->taken =
        start ? (size_t)(start - link->incoming.data) : link->incoming.size - sizeof magic;
    left = link->incoming.size - link->taken;
    if (!start || left < sizeof header)
        return false;
    memcpy(&header, start, sizeof header);
    if (header.size <= MAX_PACKET && left - sizeof header < header.size)
        return false;
    *packet = (struct packet){header.kind, (const char *)start + sizeof header, header.size};
    if (header.size > MAX_PACKET ||
        hash_bytes(packet->data, packet->size, header.kind) != header.checksum) {
        link->taken = link->incoming.size;
        link->is_down = true;
        return false;
    }
    link->taken += sizeof header + header.size;
    return true;
}

const char *packet_word(struct packet *packet) {
    const char *word = packet->data, *end = memchr(word, '\0', packet->size);
    size_t used = end ? (size_t)(end + 1 - word) : packet->size;
    packet->data += used;
    packet->size -= used;
    return end ? word : "";
}

bool write_all(int fd, const void *data, size_t size) {
    for (const char *next = data; size;) {
        ssize_t written = write(fd, next, size);
        if (written >= 0) {
            next += written;
            size -= (size_t)written;
        } else if (errno == EAGAIN) {
            poll(&(struct pollfd){.fd = fd, .events = POLLOUT}, 1, -1);
        } else if (errno != EINTR) {
            return false;
        }
    }
    return true;
}

long long milliseconds_elapsed(void) {
    return clock_now_us() / 1000;
}
