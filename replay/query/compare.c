#include "replay/query/compare.h"
#include "core/api/pixel_codec.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

bool compare_tolerance(struct workspace *workspace, int *tolerance) {
    int64_t number = query_number(workspace, "tolerance", 0);
    *tolerance = number <= 255 ? (int)number : 0;
    return number <= 255 || query_fail(workspace, "the tolerance goes from 0 to 255.");
}

/* The channels of an unpacked texel that count. */
struct channels {
    enum texel_class class;
    int first, end;
    double slack; /* what counts as no difference */
};

static struct channels channels_of(const struct image *image, bool is_stencil) {
    if (is_stencil)
        return (struct channels){TEXEL_UINT, 1, 2, 0};
    /* Drivers copy 24-bit depth through floats, so reading it can move it by a step or two. */
    if (pixel_has_depth(image->format))
        return (struct channels){
            TEXEL_FLOAT, 0, 1,
            image->type == GL_UNSIGNED_INT || image->type == GL_UNSIGNED_INT_24_8 ? 0x1p-22 : 0};
    return (struct channels){pixel_class(image->format, image->type), 0, 4, 0};
}

static double value_of(const union texel *texel, int channel, enum texel_class class) {
    return class == TEXEL_FLOAT ? (double)texel->f[channel]
           : class == TEXEL_INT ? (double)texel->i[channel]
                                : (double)texel->u[channel];
}

/* Integers count in ones. Floats past 1 count in 255ths of their size, as their precision does. */
static int difference_of(const union texel *ours, const union texel *theirs,
                         struct channels channels) {
    int largest = 0;
    for (int channel = channels.first; channel < channels.end; channel++) {
        double a = value_of(ours, channel, channels.class),
               b = value_of(theirs, channel, channels.class);
        if (a == b || fabs(a - b) <= channels.slack || (isnan(a) && isnan(b)))
            continue;
        double distance = fabs(a - b);
        if (channels.class == TEXEL_FLOAT)
            distance =
                fmax(1, ceil(fmin(distance / fmax(1, fmax(fabs(a), fabs(b))), 1) * 255 - 1e-3));
        int steps = distance < 255 ? (int)distance : 255;
        largest = steps > largest ? steps : largest;
    }
    return largest;
}

/* The device's image in dim gray, so that a person can tell where the marks lie. */
static void paint(uint8_t *pixel, const union texel *theirs, struct channels channels,
                  int difference, int tolerance) {
    int end = channels.end < 3 ? channels.end : 3;
    double sum = 0;
    for (int channel = channels.first; channel < end; channel++)
        sum +=
            value_of(theirs, channel, channels.class) / (channels.class == TEXEL_FLOAT ? 1 : 255);
    uint8_t gray = (uint8_t)(96 * fmin(fmax(sum / (end - channels.first), 0), 1));
    /* From yellow to red, on a scale that keeps small differences apart. */
    uint8_t green = (uint8_t)(255 - 255 * log(difference ? difference : 1) / log(255));
    memcpy(pixel,
           !difference               ? (uint8_t[]){gray, gray, gray, 255}
           : difference <= tolerance ? (uint8_t[]){0, 96, 255, 255}
                                     : (uint8_t[]){255, green, 0, 255},
           4);
}

bool compare_images(struct comparison *comparison, const struct image *image, const uint8_t *ours,
                    const uint8_t *theirs) {
    size_t width = (size_t)image->width, row_size = width * pixel_size(image->format, image->type);
    struct channels channels = channels_of(image, comparison->is_stencil);
    comparison->pixels = width * (size_t)image->height;
    uint8_t *marks = comparison->difference
                         ? bytes_resize(comparison->difference, comparison->pixels * 4)
                         : NULL;
    union texel *texels =
        marks || !comparison->difference ? calloc(width, 2 * sizeof *texels) : NULL;
    if (!texels)
        return false;
    for (size_t row = (size_t)image->height; row--;) {
        if (!marks && memcmp(ours + row * row_size, theirs + row * row_size, row_size) == 0)
            continue;
        pixel_unpack(image->format, image->type, ours + row * row_size, width, texels);
        pixel_unpack(image->format, image->type, theirs + row * row_size, width, texels + width);
        for (size_t x = 0; x < width; x++) {
            int difference = difference_of(&texels[x], &texels[width + x], channels);
            comparison->differing += difference > 0;
            comparison->over_tolerance += difference > comparison->tolerance;
            comparison->largest =
                difference > comparison->largest ? difference : comparison->largest;
            if (marks) {
                paint(marks, &texels[width + x], channels, difference, comparison->tolerance);
                marks += 4;
            }
        }
    }
    free(texels);
    return true;
}

json_t *compare_describe(json_t *into, const struct comparison *comparison) {
    json_object_update_new(into,
                           json_pack("{s:s,s:I,s:I,s:I,s:i}", "verdict",
                                     comparison->over_tolerance ? "differs"
                                     : comparison->differing    ? "within_tolerance"
                                                                : "matches",
                                     "pixels", (json_int_t)comparison->pixels, "differing_pixels",
                                     (json_int_t)comparison->differing, "pixels_over_tolerance",
                                     (json_int_t)comparison->over_tolerance, "largest_difference",
                                     comparison->largest));
    return into;
}
