/* Converts between dma-buf formats and tightly packed texels. */
#include "driver.h"

int layout_channels(const struct image_layout *layout) {
    switch (layout->fourcc) {
    case FORMAT_R8:
        return 1;
    case FORMAT_GR88:
        return 2;
    case FORMAT_XRGB8888:
    case FORMAT_NV12:
        return 3;
    case FORMAT_ABGR8888:
        return 4;
    default:
        return 0;
    }
}

static size_t pixel_size(const struct image_layout *layout) {
    if (layout->fourcc == FORMAT_NV12)
        return 1;
    return layout->fourcc == FORMAT_XRGB8888 ? 4 : layout_channels(layout);
}

static size_t pixel_offset(const struct image_layout *layout, int x, int y) {
    return layout->offset[0] + y * layout->pitch[0] + x * pixel_size(layout);
}

static size_t chroma_offset(const struct image_layout *layout, int x, int y) {
    return layout->offset[1] + y / 2 * layout->pitch[1] + x / 2 * 2;
}

size_t layout_end(const struct image_layout *layout) {
    size_t end = pixel_offset(layout, layout->width, layout->height - 1);
    size_t chroma_end = chroma_offset(layout, layout->width - 1, layout->height - 1) + 2;
    return layout->fourcc == FORMAT_NV12 && chroma_end > end ? chroma_end : end;
}

static uint8_t from_fixed_point(int value) {
    return value < 0 ? 0 : value > 0xffff ? 255 : value >> 8;
}

/* BT.601 with narrow range, the extension's default. */
static void yuv_to_rgb(int luma, const uint8_t *chroma, uint8_t *rgb) {
    int y = 298 * (luma - 16) + 128, u = chroma[0] - 128, v = chroma[1] - 128;
    rgb[0] = from_fixed_point(y + 409 * v);
    rgb[1] = from_fixed_point(y - 100 * u - 208 * v);
    rgb[2] = from_fixed_point(y + 516 * u);
}

static void copy_pixel(const struct image_layout *layout, uint8_t *to, const uint8_t *from) {
    for (int i = 0; i < layout_channels(layout); i++)
        to[i] = from[layout->fourcc == FORMAT_XRGB8888 ? 2 - i : i];
}

void layout_to_texels(const struct image_layout *layout, const uint8_t *memory, uint8_t *texels) {
    for (int y = 0; y < layout->height; y++) {
        for (int x = 0; x < layout->width; x++, texels += layout_channels(layout)) {
            const uint8_t *pixel = memory + pixel_offset(layout, x, y);
            if (layout->fourcc == FORMAT_NV12)
                yuv_to_rgb(*pixel, memory + chroma_offset(layout, x, y), texels);
            else
                copy_pixel(layout, texels, pixel);
        }
    }
}

/* Not for NV12, which GL cannot write. */
void layout_from_texels(const struct image_layout *layout, uint8_t *memory, const uint8_t *texels) {
    for (int y = 0; y < layout->height; y++)
        for (int x = 0; x < layout->width; x++, texels += layout_channels(layout))
            copy_pixel(layout, memory + pixel_offset(layout, x, y), texels);
}
