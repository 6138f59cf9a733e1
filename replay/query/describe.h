/* GL things as JSON, in GL's names. Each function returns a new reference. */
#pragma once
#include "core/gl/image.h"
#include "replay/player/external.h"
#include <jansson.h>

/* Bytes that are not UTF-8 become U+FFFD. NULL text gives null. */
json_t *describe_text(const char *text);
json_t *describe_bytes_as_text(const char *text, size_t size);
/* A list, from names that each end with a NUL. */
json_t *describe_names(const struct bytes *names);
json_t *describe_enum(GLenum value);
/* In the call's own API, or in GL if `info` is NULL. NULL for a value with no name. */
const char *describe_enum_name(const struct call_info *info, const struct arg_info *arg,
                               uint32_t value);
/* The shortest number that reads back as the same float; "nan" and "inf" are strings. */
json_t *describe_float(float value);
/* Null for a negative number, which stands for none. */
json_t *describe_count(int64_t number);
/* One component of a uniform or an attribute, whose `base` is a float, an integer or a bool. */
json_t *describe_component(enum value_type base, uint32_t bits);
/* `info` may be NULL, for any GL call. */
json_t *describe_value(const struct call_info *info, const struct arg_info *arg, union value value);
/* Appends a value as it would stand in C. */
void describe_append(struct bytes *text, const json_t *value);

/* {"call", "name", "arguments", "text", ...} */
json_t *describe_call(struct capture *capture, uint32_t index);
/* {"frame", "draw", "kind", "groups"}, and what describe_call gives. */
json_t *describe_draw(struct capture *capture, const struct frame *frame, uint32_t draw);
/* Adds "time_us", "cpu_us" and "jgfx_us", and for a draw "device_us" and "device_method". */
void describe_times(json_t *into, const struct capture *capture, uint32_t index);
json_t *describe_threads(const struct capture *capture);
/* How the frames' draws were timed on the device, or null. */
json_t *describe_device_timing(const struct capture *capture, const struct frame *frame,
                               size_t frame_count);

/* An object as the program knows it. */
struct object_facts {
    GLuint name;
    char label[1024];
    struct outside_origin origin; /* with no source if only GL writes it */
};

struct texture_facts {
    struct object_facts object;
    GLenum target;
    struct image image; /* of its first level */
    int levels;
};

struct object_facts object_facts_get(struct player *player, enum object_kind kind,
                                     GLuint host_name);
/* Binds the texture, so needs bindings_enter. */
struct texture_facts texture_facts_get(struct player *player, const struct texture_target *target,
                                       GLuint host_name);
json_t *describe_label(const struct object_facts *object);
json_t *describe_object_facts(const struct object_facts *object);
json_t *describe_texture_facts(const struct texture_facts *texture);
/* {"name", "label"}, from the host's name. */
json_t *describe_object(struct player *player, enum object_kind kind, GLuint host_name);
/* Adds "width", "height", "layers", "samples" and "format". */
json_t *describe_image(json_t *into, const struct image *image);
/* With the format and the samples that the program knows, where replay has used others. */
json_t *describe_known_image(const struct player *player, json_t *into, const struct image *image);
/* The texture's name, target, size and levels. Binds it, so needs bindings_enter. */
json_t *describe_texture(struct player *player, const struct texture_target *target,
                         GLuint host_name);
