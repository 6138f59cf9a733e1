/* Stands in for astc_library.cpp where JGFX_ASTC is off. */
#include "replay/player/portable/astc.h"

bool astc_can_decode(void) {
    return false;
}

bool astc_decode(const struct astc_image *image, uint8_t *pixels) {
    (void)image;
    (void)pixels;
    return false;
}

bool astc_has_hdr_blocks(const struct astc_image *image) {
    (void)image;
    return false;
}
