#include "inspector/ui/raster.h"
#include <math.h>
#include <stdlib.h>

/* Outlines fade out on triangles that are thinner than this many times their width. */
#define OUTLINE_ROOM 8.0
/* Keeps an outline above another triangle in the same plane. */
#define OUTLINE_LIFT 0.25

/* fmin and fmax are calls, for the sake of NaN. */
static double lesser(double a, double b) {
    return a < b ? a : b;
}

static double greater(double a, double b) {
    return a > b ? a : b;
}

static void put(struct raster *raster, size_t at, float depth, uint32_t color, uint32_t owner) {
    raster->depths[at] = depth;
    raster->owners[at] = owner;
    for (int i = 0; i < 4; i++)
        raster->colors[at][i] = (uint8_t)(color >> (24 - 8 * i));
}

static void plot(struct raster *raster, double x, double y, double depth,
                 const struct brush *brush) {
    raster->work++;
    if (!(x >= 0 && y >= 0 && x < raster->width && y < raster->height))
        return;
    size_t at = (size_t)(int)y * (size_t)raster->width + (size_t)(int)x;
    if (depth >= raster->depths[at])
        put(raster, at, (float)depth, brush->color, brush->owner);
}

void raster_finish(struct raster *raster) {
    free(raster->colors);
    free(raster->depths);
    free(raster->owners);
    *raster = (struct raster){0};
}

bool raster_clear(struct raster *raster, int width, int height, uint32_t color) {
    size_t count = (size_t)width * (size_t)height;
    if (width != raster->width || height != raster->height) {
        raster_finish(raster);
        raster->width = width;
        raster->height = height;
        raster->colors = malloc(count * sizeof *raster->colors);
        raster->depths = malloc(count * sizeof *raster->depths);
        raster->owners = malloc(count * sizeof *raster->owners);
    }
    if (!raster->colors || !raster->depths || !raster->owners) {
        raster_finish(raster);
        return false;
    }
    for (size_t i = 0; i < count; i++)
        put(raster, i, -INFINITY, color, 0);
    return true;
}

uint32_t color_mix(uint32_t from, uint32_t to, float share) {
    uint32_t weight = (uint32_t)(share * 256), rest = 256 - weight, mask = 0x00ff00ffu;
    return (((from & mask) * rest + (to & mask) * weight) >> 8 & mask) |
           (((from >> 8 & mask) * rest + (to >> 8 & mask) * weight) & ~mask);
}

void raster_point(struct raster *raster, struct spot at, const struct brush *brush) {
    int size = (int)greater(1, brush->size);
    double corner = (size - 1) / 2.0;
    for (int y = 0; y < size; y++) {
        for (int x = 0; x < size; x++)
            plot(raster, at.x - corner + x, at.y - corner + y, at.z, brush);
    }
}

/* Narrows `range` to where start + t * run lies between 0 and `limit`. */
static void clip(double start, double run, double limit, double range[2]) {
    if (run != 0) {
        double entry = -start / run, exit = (limit - start) / run;
        range[0] = greater(range[0], lesser(entry, exit));
        range[1] = lesser(range[1], greater(entry, exit));
    } else if (start < 0 || start > limit) {
        range[1] = -1;
    }
}

void raster_line(struct raster *raster, struct spot from, struct spot to,
                 const struct brush *brush) {
    double x = (double)to.x - from.x, y = (double)to.y - from.y, z = (double)to.z - from.z,
           range[2] = {0, 1};
    clip(from.x, x, raster->width, range);
    clip(from.y, y, raster->height, range);
    if (range[0] > range[1])
        return;
    int steps = 1 + (int)lesser(raster->width + raster->height,
                                (range[1] - range[0]) * greater(fabs(x), fabs(y)));
    for (int i = 0; i <= steps; i++) {
        double t = range[0] + (range[1] - range[0]) * i / steps;
        raster_point(raster,
                     (struct spot){(float)(from.x + t * x), (float)(from.y + t * y),
                                   (float)(from.z + t * z)},
                     brush);
    }
}

/* a * x + b * y + c */
struct plane {
    double a, b, c;
};

static double plane_at(struct plane plane, double x, double y) {
    return plane.a * x + plane.b * y + plane.c;
}

/* Each edge gives the distance from it, which is positive inside. */
struct setup {
    struct plane edges[3], depth;
    double outline; /* from 0 to 1 */
};

static void fill_row(struct raster *raster, const struct setup *setup, int row,
                     const struct brush *brush) {
    double y = row + 0.5, left = 0, right = raster->width - 0.5;
    for (int i = 0; i < 3; i++) {
        double rest = plane_at(setup->edges[i], 0, y), slope = setup->edges[i].a;
        if (slope > 0)
            left = greater(left, -rest / slope);
        else if (slope < 0)
            right = lesser(right, -rest / slope);
        else if (rest < 0)
            return;
    }
    raster->work += 4;
    for (int column = left <= right ? (int)(left + 0.499) : raster->width; column + 0.499 <= right;
         column++) {
        double x = column + 0.5, distance = INFINITY;
        size_t at = (size_t)row * (size_t)raster->width + (size_t)column;
        for (int i = 0; i < 3; i++)
            distance = lesser(distance, plane_at(setup->edges[i], x, y));
        double share = setup->outline * lesser(1, greater(0, 1 - distance / brush->size)),
               depth = plane_at(setup->depth, x, y) + share * OUTLINE_LIFT;
        raster->work++;
        if (depth >= raster->depths[at])
            put(raster, at, (float)depth, color_mix(brush->color, brush->edge_color, (float)share),
                brush->owner);
    }
}

void raster_triangle(struct raster *raster, const struct spot corners[3],
                     const struct brush *brush) {
    struct spot a = corners[0], b = corners[1], c = corners[2];
    double left = lesser(a.x, lesser(b.x, c.x)), right = greater(a.x, greater(b.x, c.x)),
           top = lesser(a.y, lesser(b.y, c.y)), bottom = greater(a.y, greater(b.y, c.y)),
           area = ((double)b.x - a.x) * ((double)c.y - a.y) -
                  ((double)c.x - a.x) * ((double)b.y - a.y),
           longest = 0;
    struct setup setup = {0};
    if (right < 0 || bottom < 0 || left > raster->width || top > raster->height)
        return;
    if (right - left < 1 && bottom - top < 1) {
        plot(raster, (left + right) / 2, (top + bottom) / 2, a.z, brush);
        return;
    }
    for (int i = 0; i < 3 && area != 0; i++) {
        struct spot from = corners[(i + 1) % 3], to = corners[(i + 2) % 3];
        double x = (double)to.x - from.x, y = (double)to.y - from.y, length = sqrt(x * x + y * y),
               across = (area > 0 ? 1 : -1) / length, weight = corners[i].z / area,
               offset = y * from.x - x * from.y;
        setup.edges[i] = (struct plane){-y * across, x * across, offset * across};
        setup.depth = (struct plane){setup.depth.a - y * weight, setup.depth.b + x * weight,
                                     setup.depth.c + offset * weight};
        longest = greater(longest, length);
    }
    /* One that is seen edge on would vanish. */
    if (area == 0 || (longest > OUTLINE_ROOM && fabs(area) < longest / 4)) {
        for (int i = 0; i < 3; i++)
            raster_line(raster, corners[i], corners[(i + 1) % 3], brush);
    }
    if (area == 0)
        return;
    setup.outline = lesser(1, greater(0, fabs(area) / longest / brush->size - 2) / OUTLINE_ROOM);
    for (int row = (int)(greater(0, top) + 0.499),
             last = (int)lesser(raster->height - 1, bottom - 0.499);
         row <= last; row++)
        fill_row(raster, &setup, row, brush);
}
