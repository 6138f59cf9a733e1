/* Decodes ASTC blocks with Arm's library. A build without JGFX_ASTC decodes none. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

struct astc_image {
    const uint8_t *blocks;
    size_t size; /* of the blocks, in bytes */
    unsigned width, height, block_width, block_height;
    bool is_srgb;
};

bool astc_can_decode(void);
/* Writes RGBA with 8 bits a channel. Blocks that are invalid or HDR come out magenta, as on a GPU
 * with the LDR profile. */
bool astc_decode(const struct astc_image *image, uint8_t *pixels);
bool astc_has_hdr_blocks(const struct astc_image *image);

#ifdef __cplusplus
}
#endif
