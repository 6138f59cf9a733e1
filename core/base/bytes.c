#include "core/base/bytes.h"
#include <stdlib.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "captures are little-endian");

bool bytes_grow(struct bytes *bytes, size_t size) {
    size_t capacity = bytes->capacity + bytes->size + size + 64;
    uint8_t *data = size < SIZE_MAX / 4 ? realloc(bytes->data, capacity) : NULL;
    if (!data) {
        bytes->failed = true;
        return false;
    }
    bytes->data = data;
    bytes->capacity = capacity;
    return true;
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
