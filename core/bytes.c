#include "core/bytes.h"
#include <stdlib.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "captures are little-endian");

void *bytes_extend(struct bytes *bytes, size_t size) {
    if (!bytes->data || size > bytes->capacity - bytes->size) {
        size_t capacity = bytes->capacity + bytes->size + size + 64;
        uint8_t *data = size < SIZE_MAX / 4 ? realloc(bytes->data, capacity) : NULL;
        if (!data) {
            bytes->failed = true;
            return NULL;
        }
        bytes->data = data;
        bytes->capacity = capacity;
    }
    bytes->size += size;
    return bytes->data + bytes->size - size;
}

void bytes_append(struct bytes *bytes, const void *data, size_t size) {
    void *room = size ? bytes_extend(bytes, size) : NULL;
    if (room)
        memcpy(room, data, size);
}

void bytes_append_varint(struct bytes *bytes, uint64_t value) {
    uint8_t *at = bytes_extend(bytes, 10);
    if (!at)
        return;
    for (; value >= 0x80; value >>= 7)
        *at++ = (uint8_t)value | 0x80;
    *at++ = (uint8_t)value;
    bytes->size = (size_t)(at - bytes->data);
}

void *bytes_resize(struct bytes *bytes, size_t size) {
    bytes->size = 0;
    bytes->failed = false;
    return bytes_extend(bytes, size);
}

void bytes_finish(struct bytes *bytes) {
    free(bytes->data);
    *bytes = (struct bytes){0};
}

const void *cursor_take(struct cursor *cursor, uint64_t size) {
    if (cursor->failed || size > cursor_left(cursor)) {
        cursor->failed = true;
        return NULL;
    }
    cursor->at += size;
    return cursor->at - size;
}

uint64_t cursor_varint(struct cursor *cursor) {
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
