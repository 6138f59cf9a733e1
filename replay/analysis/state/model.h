/* All that a draw runs with. Object names are the capture's. Each `set_by` is the program's call
 * that set the piece, or 0. Each struct that is found by name has that as its first member. */
#pragma once
#include "core/gl/texture_state.h"
#include "replay/analysis/state/datum.h"
#include "replay/query/describe.h"
#include "replay/query/programs.h"
#include "replay/query/targets.h"

/* One value of the context's plain state. */
struct state_entry {
    const char *name, *stage, *group;
    const struct state_row *row; /* NULL for the render condition and fixed-function state */
    struct datum value;
    bool is_initial;
    uint32_t set_by;
    /* Only fixed-function state has the rest. The last two texts may still be NULL. */
    const char *words, *meaning, *source;
    bool is_input;     /* to the call's result */
    bool is_in_effect; /* that, or a switch that is on */
    bool is_idle;      /* a light or a unit that nobody has touched, which answers leave out */
};

/* A constant has only the first, and an array has the others. */
enum attribute_part {
    PART_VALUES,
    PART_BUFFER,
    PART_OFFSET,
    PART_STRIDE,
    PART_SIZE,
    PART_TYPE,
    PART_NORMALIZED,
    PART_INTEGER,
    PART_DIVISOR,
    PART_COUNT
};

extern const struct attribute_part_row {
    const char *field;
    GLenum pname;
    enum call_id setter;
} attribute_parts[PART_COUNT];

struct state_attribute {
    const char *name;
    GLuint location;
    bool is_enabled, has_buffer;
    struct datum parts[PART_COUNT];
    uint32_t set_by;
};

struct state_vertices {
    struct object_facts array;
    GLuint element_buffer;
    struct bytes attributes;
    uint32_t set_by, element_buffer_set_by;
};

/* At an indexed binding. */
struct state_buffer {
    struct object_facts object;
    GLenum target;
    GLuint index;
    GLint64 start, size;
    uint32_t set_by;
};

/* Or a member of a block, which has a setter only once it has changed. */
struct state_uniform {
    const char *name;
    GLenum type;
    struct datum values, old; /* `old` exists if it has changed since the previous draw */
    uint32_t set_by;
};

struct state_block {
    const char *name;
    struct program_block layout;
    GLuint buffer;
    GLint64 start;
    struct bytes members;
    uint32_t set_by;
};

struct state_program {
    struct object_facts object;
    GLuint host_name;
    struct bytes uniforms, blocks;
    uint32_t set_by;
};

/* What one sampler or image uniform reaches. */
struct state_texture {
    const char *name; /* of the uniform */
    const struct uniform_type *type;
    GLuint unit, sampler;
    struct image_unit image_unit;
    struct texture_facts texture;
    struct parameters parameters;
    uint32_t set_by, parameters_set_by[PARAMETER_ROW_COUNT];
};

struct state_attachment {
    struct render_target target;
    struct object_facts object;
    uint32_t set_by;
};

struct state_framebuffer {
    struct object_facts object;
    GLenum status;
    struct bytes attachments;
    uint32_t set_by;
};

/* The `bytes` are arrays of the structs above. Zero it to start. */
struct draw_state {
    uint32_t call; /* that it follows, or 0 */
    struct bytes entries, buffers, programs, textures;
    struct state_vertices vertices;
    struct state_framebuffer framebuffer;
    struct bytes texts;
    struct bytes edited; /* as overrides_names gives them */
};

struct workspace;
/* Reads the player's current context, just after `call`. False without memory. */
bool state_take(struct workspace *workspace, uint32_t call, struct draw_state *state);
void state_finish(struct draw_state *state);

static inline struct datum state_parameter(const struct state_texture *texture, size_t row) {
    return texture->parameters.has[row]
               ? datum_of_atom((struct atom){(int)parameter_rows[row].type,
                                             .value = texture->parameters.values[row]})
               : (struct datum){0};
}
