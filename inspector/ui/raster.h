/* Paints points, lines and triangles into memory, with depth. Unlike a GL draw, that can stop at
 * any time and go on in the next pass, and it tells what lies under the pointer. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* In pixels from the top left. A greater z is nearer. */
struct spot {
    float x, y, z;
};

struct raster {
    int width, height;
    uint8_t (*colors)[4];
    float *depths;
    uint32_t *owners; /* 0 where nothing is painted */
    size_t work;      /* rises by about 1 for each pixel visited */
};

/* Colours are 0xRRGGBBAA. */
struct brush {
    uint32_t color, owner;
    uint32_t edge_color; /* outlines a triangle that is large enough */
    float size;          /* of a point, or of that outline */
};

/* False without memory. */
bool raster_clear(struct raster *raster, int width, int height, uint32_t color);
void raster_finish(struct raster *raster);
void raster_point(struct raster *raster, struct spot at, const struct brush *brush);
void raster_line(struct raster *raster, struct spot from, struct spot to,
                 const struct brush *brush);
void raster_triangle(struct raster *raster, const struct spot corners[3],
                     const struct brush *brush);
/* From `from`, at a share of 0, to `to`. */
uint32_t color_mix(uint32_t from, uint32_t to, float share);
