#pragma once
#include <stddef.h>
#include <stdint.h>

/* FNV-1a of RGBA8 pixels. */
static inline uint64_t picture_checksum(const uint8_t *pixels, size_t size) {
    uint64_t sum = 0xcbf29ce484222325;
    for (size_t i = 0; i < size; i++)
        sum = (sum ^ pixels[i]) * 0x100000001b3;
    return sum;
}
