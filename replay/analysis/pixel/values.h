/* Reads the colour, depth and stencil of one pixel. */
#pragma once
#include "core/api/pixel_codec.h"
#include "replay/analysis/pixel/subject.h"

/* From the bottom left, as GL counts. */
struct spot {
    int x, y, sample;
};

struct values {
    bool has[PLANE_COUNT];
    union texel color;
    enum texel_class color_class;
    bool is_in_bytes;
    GLenum color_format, color_type;
    union texel stored; /* the colour's bytes, in that format */
    float depth;
    GLuint stencil;
};

/* Zero it to start. Its programs belong to the spare context of one share group. */
struct values_reader {
    struct image_reader planes[PLANE_COUNT];
    uint32_t group;
};

void values_read(struct values_reader *reader, struct player *player, const struct view *view,
                 struct spot spot, struct values *values);
void values_reader_finish(struct values_reader *reader, struct player *player);
/* The same bytes in the subject's format, where they were read through a view in another. */
struct values values_as_subject(struct values values, const struct subject *subject);
bool values_differ(const struct values *a, const struct values *b, enum plane plane);
json_t *values_describe(const struct values *values);
json_t *values_describe_color(const union texel *color, enum texel_class class);
