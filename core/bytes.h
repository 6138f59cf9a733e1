/* A growing byte buffer and a bounds-checked reader. Both remember failure, so that a caller
 * checks once after many steps. Numbers are little-endian, as on every machine jgfx runs on. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct bytes {
    uint8_t *data;
    size_t size, capacity;
    bool failed;
};

/* Appends `size` unset bytes and returns them, or NULL without memory. Earlier pointers die. */
void *bytes_extend(struct bytes *bytes, size_t size);
void bytes_append(struct bytes *bytes, const void *data, size_t size);
void bytes_append_varint(struct bytes *bytes, uint64_t value);
/* Empties the buffer and extends it. */
void *bytes_resize(struct bytes *bytes, size_t size);
void bytes_finish(struct bytes *bytes);

struct cursor {
    const uint8_t *at, *end;
    bool failed;
};

/* NULL, or 0, past the end. */
const void *cursor_take(struct cursor *cursor, uint64_t size);
uint64_t cursor_varint(struct cursor *cursor);

static inline size_t cursor_left(const struct cursor *cursor) {
    return (size_t)(cursor->end - cursor->at);
}
