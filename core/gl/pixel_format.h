/* The table of texture and renderbuffer formats. */
#pragma once
#include "core/api/gl.h"
#include <stddef.h>
#include <stdint.h>

enum pixel_format_flag {
    FORMAT_SRGB = 1 << 0,
    /* ES allocates it by naming `format`. For the plain ones the type is told from the channel
     * sizes. */
    FORMAT_UNSIZED = 1 << 1,
    /* Its blocks cannot be read back, so its decoded pixels are stored. */
    FORMAT_DECODE = 1 << 2,
    FORMAT_DESKTOP = 1 << 3, /* OpenGL ES lacks it */
};

struct pixel_format {
    GLenum internal_format;
    /* A transfer format that loses nothing; for compressed formats, of the decoded pixels. */
    GLenum format, type;
    uint8_t flags;
    uint8_t block_width, block_height, block_size; /* 0 unless compressed */
};

extern const struct pixel_format pixel_formats[];
extern const size_t pixel_format_count;

const struct pixel_format *pixel_format_find(GLenum internal_format);
/* Bytes in one compressed 2D image. */
size_t pixel_format_compressed_size(const struct pixel_format *format, int width, int height);
