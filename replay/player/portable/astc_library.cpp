/* The library's header is C++, and only for that reason is this file. */
#include "replay/player/portable/astc.h"
#include <astcenc.h>

static const unsigned MAX_BLOCK_SIDE = 12, BLOCK_BYTES = 16;

/* Making one builds large tables, so each is kept. */
static astcenc_context *decoder_for(const astc_image *image) {
    static astcenc_context *decoders[MAX_BLOCK_SIDE + 1][MAX_BLOCK_SIDE + 1][2];
    astcenc_context *&decoder = decoders[image->block_width][image->block_height][image->is_srgb];
    astcenc_config config;
    if (!decoder &&
        astcenc_config_init(image->is_srgb ? ASTCENC_PRF_LDR_SRGB : ASTCENC_PRF_LDR,
                            image->block_width, image->block_height, 1, ASTCENC_PRE_FASTEST,
                            ASTCENC_FLG_DECOMPRESS_ONLY, &config) == ASTCENC_SUCCESS)
        astcenc_context_alloc(&config, 1, &decoder);
    return decoder;
}

bool astc_can_decode(void) {
    return true;
}

bool astc_decode(const astc_image *image, uint8_t *pixels) {
    static const astcenc_swizzle plain = {ASTCENC_SWZ_R, ASTCENC_SWZ_G, ASTCENC_SWZ_B,
                                          ASTCENC_SWZ_A};
    astcenc_context *decoder = decoder_for(image);
    void *layer = pixels;
    astcenc_image decoded = {image->width, image->height, 1, ASTCENC_TYPE_U8, &layer};
    return decoder && astcenc_decompress_image(decoder, image->blocks, image->size, &decoded,
                                               &plain, 0) == ASTCENC_SUCCESS;
}

bool astc_has_hdr_blocks(const astc_image *image) {
    astcenc_context *decoder = decoder_for(image);
    astcenc_block_info info;
    for (size_t at = 0; decoder && at + BLOCK_BYTES <= image->size; at += BLOCK_BYTES) {
        const uint8_t *block = image->blocks + at;
        /* The library says nothing of a constant block's range, which is its tenth bit. */
        if (astcenc_get_block_info(decoder, block, &info) == ASTCENC_SUCCESS &&
            (info.is_constant_block ? block[1] & 2 : info.is_hdr_block))
            return true;
    }
    return false;
}
