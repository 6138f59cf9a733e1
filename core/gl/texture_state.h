/* Reads textures, samplers, and the units that hold them. A texture's images are in image.h. */
#pragma once
#include "core/gl/buffer.h"
#include "core/gl/program_interface.h"
#include "core/gl/state_table.h"
#include "core/gl/typed_values.h"

/* By their places in `parameter_rows`. */
struct parameters {
    bool has[PARAMETER_ROW_COUNT];
    union value values[PARAMETER_ROW_COUNT];
    struct typed_values border;
};

/* Of the texture that is bound to `target`, or for GL_NONE of `sampler`. With both, those that
 * sampling goes by. */
struct parameters parameters_get(struct set_types types, GLenum target, GLuint sampler);
/* The value of an integer or an enum. */
GLint parameters_find(const struct parameters *parameters, GLenum pname);
/* The call that sets one, on `sampler` or if that is 0 on `target`. The row past the last is the
 * border colour, whose call points into `parameters`. */
struct call parameters_setter(const struct parameters *parameters, size_t row, GLenum target,
                              GLuint sampler);

/* How the texture that is bound to `target` came by its storage. */
struct texture_storage {
    bool is_immutable;
    GLint levels; /* if it is immutable */
    struct {
        GLuint first_level, levels, first_layer, layers;
    } view;                       /* from the storage's owner */
    struct indexed_buffer buffer; /* of a buffer texture */
    GLenum format;                /* of level 0 */
};

struct texture_storage texture_storage_get(GLenum target);

struct image_unit {
    GLuint name;
    GLint level, layer;
    bool is_layered;
    GLenum access, format;
};

struct image_unit image_unit_get(GLuint unit);

/* What a sampler or an image uniform reaches. */
struct sampled_texture {
    const struct uniform_type *type;
    GLuint unit, name, sampler;
    struct image_unit image; /* for an image uniform */
};

/* `type` must be a sampler's or an image's. */
struct sampled_texture sampled_texture_get(GLuint program, GLint location,
                                           const struct uniform_type *type);
