/* A growing byte buffer and a bounds-checked reader. Both remember failure, so that a caller
 * checks once after many steps. Numbers are little-endian, as on every machine jgfx runs on.
 * What runs several times for each recorded call is inline. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define MAX_VARINT 10
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

struct bytes {
    uint8_t *data;
    size_t size, capacity;
    bool failed;
};

/* A typed view of a `struct bytes` that holds an array. */
#define ARRAY_OF(type, bytes) ((type *)(bytes).data)
#define ARRAY_COUNT(type, bytes) ((bytes).size / sizeof(type))
/* Points `item` at each element in turn. The array must not grow meanwhile. */
#define EACH_OF(type, item, bytes)                                                                 \
    for (type *item = (type *)(bytes).data; /* NOLINT(bugprone-macro-parentheses) */               \
         (item) && (const uint8_t *)(item) < (bytes).data + (bytes).size; (item)++)

/* Makes room for `size` more bytes. */
bool bytes_grow(struct bytes *bytes, size_t size);
/* Empties the buffer and extends it. */
void *bytes_resize(struct bytes *bytes, size_t size);
void bytes_finish(struct bytes *bytes);

/* Appends `size` unset bytes and returns them, or NULL without memory. Earlier pointers die. */
static inline void *bytes_extend(struct bytes *bytes, size_t size) {
    if ((!bytes->data || size > bytes->capacity - bytes->size) && !bytes_grow(bytes, size))
        return NULL;
    bytes->size += size;
    return bytes->data + bytes->size - size;
}

static inline void bytes_append(struct bytes *bytes, const void *data, size_t size) {
    void *room = size ? bytes_extend(bytes, size) : NULL;
    if (room)
        memcpy(room, data, size);
}

/* These return the end of what they wrote. */
static inline uint8_t *put_varint(uint8_t *at, uint64_t value) {
    for (; value >= 0x80; value >>= 7)
        *at++ = (uint8_t)value | 0x80;
    *at++ = (uint8_t)value;
    return at;
}

static inline uint8_t *put_signed_varint(uint8_t *at, int64_t value) {
    return put_varint(at, (uint64_t)value << 1 ^ (value < 0 ? UINT64_MAX : 0));
}

static inline void bytes_append_varint(struct bytes *bytes, uint64_t value) {
    uint8_t *at = bytes_extend(bytes, MAX_VARINT);
    if (at)
        bytes->size = (size_t)(put_varint(at, value) - bytes->data);
}

struct cursor {
    const uint8_t *at, *end;
    bool failed;
};

static inline size_t cursor_left(const struct cursor *cursor) {
    return (size_t)(cursor->end - cursor->at);
}

/* These give NULL, or 0, past the end. */
static inline const void *cursor_take(struct cursor *cursor, uint64_t size) {
    if (cursor->failed || size > cursor_left(cursor)) {
        cursor->failed = true;
        return NULL;
    }
    cursor->at += size;
    return cursor->at - size;
}

static inline uint64_t cursor_varint(struct cursor *cursor) {
    uint64_t value = 0;
    for (int shift = 0; shift < 64 && cursor->at < cursor->end; shift += 7) {
        uint8_t byte = *cursor->at++;
        value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return value;
    }
    cursor->failed = true;
    return 0;
}

static inline int64_t cursor_signed_varint(struct cursor *cursor) {
    uint64_t value = cursor_varint(cursor);
    return (int64_t)(value >> 1 ^ (value & 1 ? UINT64_MAX : 0));
}
