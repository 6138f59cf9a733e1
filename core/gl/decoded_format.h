/* The plain format that holds a compressed one's pixels, for drivers that lack it. */
#pragma once
#include "core/gl/pixel_format.h"

/* NULL for formats that are not compressed, and for ETC, which every ES 3 driver can show. */
static inline const struct pixel_format *decoded_format(GLenum compressed) {
    const struct pixel_format *row = pixel_format_find(compressed);
    if (!row || !row->block_size || compressed == GL_ETC1_RGB8_OES ||
        (compressed >= GL_COMPRESSED_R11_EAC && compressed <= GL_COMPRESSED_SRGB8_ALPHA8_ETC2_EAC))
        return NULL;
    bool needs_floats = compressed == GL_COMPRESSED_SIGNED_RED_RGTC1_EXT ||
                        compressed == GL_COMPRESSED_SIGNED_RED_GREEN_RGTC2_EXT ||
                        compressed == GL_COMPRESSED_SIGNED_LUMINANCE_LATC1_EXT ||
                        compressed == GL_COMPRESSED_SIGNED_LUMINANCE_ALPHA_LATC2_EXT ||
                        compressed == GL_COMPRESSED_RGB_BPTC_SIGNED_FLOAT_EXT ||
                        compressed == GL_COMPRESSED_RGB_BPTC_UNSIGNED_FLOAT_EXT;
    return pixel_format_find(needs_floats               ? GL_RGBA16F
                             : row->flags & FORMAT_SRGB ? GL_SRGB8_ALPHA8
                                                        : GL_RGBA8);
}
