#include "core/gl/pixel_format.h"

#define PLAIN(name, format, type)                                                                  \
    { GL_##name, GL_##format, GL_##type, 0, 0, 0, 0 }
#define FLAGGED(name, format, type, flags)                                                         \
    { GL_##name, GL_##format, GL_##type, flags, 0, 0, 0 }
#define BLOCKS(name, width, height, size, flags)                                                   \
    { GL_COMPRESSED_##name, GL_RGBA, GL_FLOAT, flags, width, height, size }
#define ASTC(width, height)                                                                        \
    BLOCKS(RGBA_ASTC_##width##x##height, width, height, 16, 0),                                    \
        BLOCKS(SRGB8_ALPHA8_ASTC_##width##x##height, width, height, 16, FORMAT_SRGB)
#define INTEGERS(name, format)                                                                     \
    PLAIN(name##8UI, format, UNSIGNED_BYTE), PLAIN(name##8I, format, BYTE),                        \
        PLAIN(name##16UI, format, UNSIGNED_SHORT), PLAIN(name##16I, format, SHORT),                \
        PLAIN(name##32UI, format, UNSIGNED_INT), PLAIN(name##32I, format, INT)
#define REALS(name, format)                                                                        \
    PLAIN(name##8, format, UNSIGNED_BYTE), PLAIN(name##8_SNORM, format, BYTE),                     \
        PLAIN(name##16_EXT, format, UNSIGNED_SHORT), PLAIN(name##16_SNORM_EXT, format, SHORT),     \
        PLAIN(name##16F, format, HALF_FLOAT), PLAIN(name##32F, format, FLOAT)
#define LEGACY(name)                                                                               \
    FLAGGED(name, name, UNSIGNED_BYTE, FORMAT_UNSIZED),                                            \
        FLAGGED(name##16F_EXT, name, HALF_FLOAT_OES, FORMAT_UNSIZED),                              \
        FLAGGED(name##32F_EXT, name, FLOAT, FORMAT_UNSIZED)

const struct pixel_format pixel_formats[] = {
    REALS(RGBA, RGBA),
    REALS(RGB, RGB),
    REALS(RG, RG),
    REALS(R, RED),
    INTEGERS(RGBA, RGBA_INTEGER),
    INTEGERS(RGB, RGB_INTEGER),
    INTEGERS(RG, RG_INTEGER),
    INTEGERS(R, RED_INTEGER),
    /* Drivers may keep more bits than these four ask for, so they travel at full width. */
    PLAIN(RGB565, RGB, UNSIGNED_BYTE),
    PLAIN(RGBA4, RGBA, UNSIGNED_BYTE),
    PLAIN(RGB5_A1, RGBA, UNSIGNED_BYTE),
    PLAIN(DEPTH_COMPONENT16, DEPTH_COMPONENT, UNSIGNED_INT),
    PLAIN(DEPTH_COMPONENT24, DEPTH_COMPONENT, UNSIGNED_INT),
    PLAIN(DEPTH_COMPONENT32F, DEPTH_COMPONENT, FLOAT),
    PLAIN(DEPTH24_STENCIL8, DEPTH_STENCIL, UNSIGNED_INT_24_8),
    PLAIN(DEPTH32F_STENCIL8, DEPTH_STENCIL, FLOAT_32_UNSIGNED_INT_24_8_REV),
    PLAIN(STENCIL_INDEX8, STENCIL_INDEX, UNSIGNED_BYTE),
    PLAIN(RGB10_A2, RGBA, UNSIGNED_INT_2_10_10_10_REV),
    PLAIN(RGB10_A2UI, RGBA_INTEGER, UNSIGNED_INT_2_10_10_10_REV),
    PLAIN(R11F_G11F_B10F, RGB, UNSIGNED_INT_10F_11F_11F_REV),
    PLAIN(RGB9_E5, RGB, UNSIGNED_INT_5_9_9_9_REV),
    FLAGGED(SRGB8_ALPHA8, RGBA, UNSIGNED_BYTE, FORMAT_SRGB),
    FLAGGED(SRGB8, RGB, UNSIGNED_BYTE, FORMAT_SRGB),
    FLAGGED(SRG8_EXT, RG, UNSIGNED_BYTE, FORMAT_SRGB),
    FLAGGED(SR8_EXT, RED, UNSIGNED_BYTE, FORMAT_SRGB),
    FLAGGED(RGBA, RGBA, UNSIGNED_BYTE, FORMAT_UNSIZED),
    FLAGGED(RGB, RGB, UNSIGNED_BYTE, FORMAT_UNSIZED),
    FLAGGED(RG, RG, UNSIGNED_BYTE, FORMAT_UNSIZED),
    FLAGGED(RED, RED, UNSIGNED_BYTE, FORMAT_UNSIZED),
    FLAGGED(BGRA_EXT, BGRA_EXT, UNSIGNED_BYTE, FORMAT_UNSIZED),
    FLAGGED(BGRA8_EXT, BGRA_EXT, UNSIGNED_BYTE, FORMAT_UNSIZED),
    FLAGGED(SRGB_EXT, SRGB_EXT, UNSIGNED_BYTE, FORMAT_UNSIZED | FORMAT_SRGB),
    FLAGGED(SRGB_ALPHA_EXT, SRGB_ALPHA_EXT, UNSIGNED_BYTE, FORMAT_UNSIZED | FORMAT_SRGB),
    FLAGGED(DEPTH_COMPONENT, DEPTH_COMPONENT, UNSIGNED_INT, FORMAT_UNSIZED),
    FLAGGED(DEPTH_COMPONENT32_OES, DEPTH_COMPONENT, UNSIGNED_INT, FORMAT_UNSIZED),
    FLAGGED(DEPTH_STENCIL, DEPTH_STENCIL, UNSIGNED_INT_24_8, FORMAT_UNSIZED),
    LEGACY(ALPHA),
    LEGACY(LUMINANCE),
    LEGACY(LUMINANCE_ALPHA),
    FLAGGED(ALPHA8_EXT, ALPHA, UNSIGNED_BYTE, FORMAT_UNSIZED),
    FLAGGED(LUMINANCE8_EXT, LUMINANCE, UNSIGNED_BYTE, FORMAT_UNSIZED),
    FLAGGED(LUMINANCE8_ALPHA8_EXT, LUMINANCE_ALPHA, UNSIGNED_BYTE, FORMAT_UNSIZED),
    {GL_ETC1_RGB8_OES, GL_RGB, GL_UNSIGNED_BYTE, FORMAT_DECODE, 4, 4, 8},
    BLOCKS(R11_EAC, 4, 4, 8, 0),
    BLOCKS(SIGNED_R11_EAC, 4, 4, 8, 0),
    BLOCKS(RG11_EAC, 4, 4, 16, 0),
    BLOCKS(SIGNED_RG11_EAC, 4, 4, 16, 0),
    BLOCKS(RGB8_ETC2, 4, 4, 8, 0),
    BLOCKS(SRGB8_ETC2, 4, 4, 8, FORMAT_SRGB),
    BLOCKS(RGB8_PUNCHTHROUGH_ALPHA1_ETC2, 4, 4, 8, 0),
    BLOCKS(SRGB8_PUNCHTHROUGH_ALPHA1_ETC2, 4, 4, 8, FORMAT_SRGB),
    BLOCKS(RGBA8_ETC2_EAC, 4, 4, 16, 0),
    BLOCKS(SRGB8_ALPHA8_ETC2_EAC, 4, 4, 16, FORMAT_SRGB),
    BLOCKS(RGB_S3TC_DXT1_EXT, 4, 4, 8, 0),
    BLOCKS(RGBA_S3TC_DXT1_EXT, 4, 4, 8, 0),
    BLOCKS(RGBA_S3TC_DXT3_EXT, 4, 4, 16, 0),
    BLOCKS(RGBA_S3TC_DXT5_EXT, 4, 4, 16, 0),
    BLOCKS(SRGB_S3TC_DXT1_EXT, 4, 4, 8, FORMAT_SRGB),
    BLOCKS(SRGB_ALPHA_S3TC_DXT1_EXT, 4, 4, 8, FORMAT_SRGB),
    BLOCKS(SRGB_ALPHA_S3TC_DXT3_EXT, 4, 4, 16, FORMAT_SRGB),
    BLOCKS(SRGB_ALPHA_S3TC_DXT5_EXT, 4, 4, 16, FORMAT_SRGB),
    BLOCKS(RED_RGTC1_EXT, 4, 4, 8, 0),
    BLOCKS(SIGNED_RED_RGTC1_EXT, 4, 4, 8, 0),
    BLOCKS(RED_GREEN_RGTC2_EXT, 4, 4, 16, 0),
    BLOCKS(SIGNED_RED_GREEN_RGTC2_EXT, 4, 4, 16, 0),
    BLOCKS(RGBA_BPTC_UNORM_EXT, 4, 4, 16, 0),
    BLOCKS(SRGB_ALPHA_BPTC_UNORM_EXT, 4, 4, 16, FORMAT_SRGB),
    BLOCKS(RGB_BPTC_SIGNED_FLOAT_EXT, 4, 4, 16, 0),
    BLOCKS(RGB_BPTC_UNSIGNED_FLOAT_EXT, 4, 4, 16, 0),
    ASTC(4, 4),
    ASTC(5, 4),
    ASTC(5, 5),
    ASTC(6, 5),
    ASTC(6, 6),
    ASTC(8, 5),
    ASTC(8, 6),
    ASTC(8, 8),
    ASTC(10, 5),
    ASTC(10, 6),
    ASTC(10, 8),
    ASTC(10, 10),
    ASTC(12, 10),
    ASTC(12, 12),
};
const size_t pixel_format_count = COUNT_OF(pixel_formats);

const struct pixel_format *pixel_format_find(GLenum internal_format) {
    for (size_t i = 0; i < pixel_format_count; i++) {
        if (pixel_formats[i].internal_format == internal_format)
            return &pixel_formats[i];
    }
    return NULL;
}

size_t pixel_format_compressed_size(const struct pixel_format *format, int width, int height) {
    return (((size_t)width + format->block_width - 1) / format->block_width) *
           (((size_t)height + format->block_height - 1) / format->block_height) *
           format->block_size;
}
