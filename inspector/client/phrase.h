/* Short texts for the window, and the fields of answers put into words. */
#pragma once
#include "core/base/bytes.h"
#include "core/protocol/fields.h"

/* A short text that is passed by value. What does not fit is cut off. */
struct phrase {
    char text[512];
};

__attribute__((format(printf, 1, 2))) struct phrase phrase_format(const char *format, ...);
__attribute__((format(printf, 2, 3))) void phrase_append(struct phrase *phrase, const char *format,
                                                         ...);
/* The server's messages start in lower case, to follow "jgfx: ". */
struct phrase phrase_sentence(const char *message);
struct phrase phrase_count(long long count, const char *noun);
struct phrase phrase_duration(double microseconds);
/* A number, a text, a boolean, or a list of those. */
struct phrase phrase_value(const json_t *value);
/* As in: texture 5 “shadow map” */
struct phrase phrase_object(const char *kind, const json_t *object);
/* As in: 960 × 540 GL_RGBA8 */
struct phrase phrase_image(const json_t *image);
/* For one of the state's textures: an image uniform's level, or a sampler's first. */
int texture_used_level(const json_t *texture);
