/* Sets a texture up so that a shader or a copy sees one of its levels as it is stored. */
#pragma once
#include "core/gl/image.h"

#define OVERRIDE_COUNT 11
#define FLOAT_OVERRIDE_COUNT 3

/* The texture's own parameters, while it is set up to show one level as it is stored. */
struct override {
    GLenum target, names[OVERRIDE_COUNT];
    GLint values[OVERRIDE_COUNT];
    GLfloat floats[FLOAT_OVERRIDE_COUNT];
};

/* How a texture's image is sampled. */
struct override_plan {
    GLint base; /* the level that is the base meanwhile */
    /* By QUIRK_DEPTH_SPOILED_BY_BASE_LEVEL. A base level above 0 has been moved by the program. */
    bool spoils_depth;
};

struct override_plan override_plan(const struct image *image);
bool override_cannot_be_mended(const struct image *image, struct override_plan plan);
void override_begin(struct override *saved, const struct image *image, GLint base);
void override_end(const struct override *saved, const struct image *image);
/* After override_end. */
void override_settle(struct image_reader *reader, const struct image *image, bool is_spoilt);
