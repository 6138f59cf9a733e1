/* Constant attributes and border colours: four values that keep the type they were set as. GL does
 * not tell that type, and a query of another type is undefined, so the calls that set them are
 * followed. */
#pragma once
#include "core/api/call.h"
#include "core/base/map.h"

struct typed_values {
    enum value_type type; /* VALUE_FLOAT, VALUE_INT, VALUE_UINT or, for a constant, VALUE_DOUBLE */
    union {
        GLfloat f[4];
        GLint i[4];
        GLuint u[4];
        GLdouble d[4];
    };
};

/* Those of the current context and of its share group. Floats take no entry. */
struct set_types {
    struct map *of_context, *of_group;
};

/* After any call that has succeeded. False without memory. */
bool set_types_follow(struct set_types types, const struct call *call);

struct typed_values vertex_constant_get(struct set_types types, GLuint index);
bool vertex_constant_is_initial(const struct typed_values *constant);
/* Takes the index and an array. */
enum call_id vertex_constant_setter(const struct typed_values *constant);

/* From `sampler`, or if that is 0 from the texture bound to `target`. */
struct typed_values border_color_get(struct set_types types, GLenum target, GLuint sampler);
/* Takes the sampler or the target, GL_TEXTURE_BORDER_COLOR and an array. */
enum call_id border_color_setter(const struct typed_values *color, bool is_sampler);
