/* The plain state of contexts, textures and samplers: how to query each piece, the call that sets
 * it, and its initial value. Saving, restoring and showing state all walk these tables. */
#pragma once
#include "core/api/call.h"

#define STATE_MAX_VALUES 8
#define STATE_MAX_BOXES 8 /* the highest limit of any known driver */

/* The kinds of context that have a row. State that starts differently in two has two rows. */
enum {
    IN_ALL = 0, /* or in whichever answers the query */
    IN_ES = 1 << PROFILE_ES | 1 << PROFILE_ES1,
    IN_DESKTOP = 1 << PROFILE_CORE | 1 << PROFILE_COMPATIBILITY,
    IN_COMPATIBILITY = 1 << PROFILE_COMPATIBILITY,
    IN_FIXED_FUNCTION = 1 << PROFILE_COMPATIBILITY | 1 << PROFILE_ES1,
};

struct state_row {
    const char *group;
    /* Takes `selector` or the index, if the row has one, then the values. glEnable stands for
     * itself and glDisable. */
    enum call_id setter;
    GLenum selector;
    GLenum index_limit; /* the pname that counts the indices, or 0 */
    GLenum pnames[4];   /* one for each value, or one that gives them all */
    float initial[STATE_MAX_VALUES];
    bool depends_on_surface; /* it has no fixed initial value */
    uint8_t profiles;
    uint8_t vector_length; /* the setter takes this many floats through a pointer */
};

extern const struct state_row state_rows[];
extern const size_t state_row_count;

/* A row's values, as the call that would set them. They are call.args[first] onwards, even
 * those of a vector, so only state_value_setter gives a call that can be made. */
struct state_value {
    struct call call;
    int first, count;
    bool is_initial;
    /* If the row has boxes, the call's last argument points here. A copy must point it anew. */
    union {
        GLint boxes[STATE_MAX_BOXES][4];
        GLfloat vector[STATE_MAX_VALUES];
    };
};

/* The argument that takes one of the values. */
static inline const struct arg_info *state_value_arg(const struct state_value *value, int which) {
    int index = value->first + which, last = value->call.info->arg_count - 1;
    return &value->call.info->args[index < last ? index : last];
}

/* The window rectangles, which follow the row's values. */
static inline bool state_row_has_boxes(const struct state_row *row) {
    return row->setter == CALL_glWindowRectanglesEXT;
}

/* False if the current context does not have this state. */
bool state_read(const struct state_row *row, GLuint index, struct state_value *value);
typedef void (*state_visitor)(const struct state_row *row, GLuint index, struct state_value *value,
                              void *data);

/* Reads every row and index that the current context has. */
void state_visit(state_visitor visit, void *data);
/* Whether one of the row's values is at its initial setting. */
bool state_value_is_initial(const struct state_row *row, const struct state_value *value,
                            int which);

/* The value's call, or a plainer one where only that takes such values. It may point into `value`.
 */
struct call state_value_setter(const struct state_value *value);

/* Whether the row sets, for one draw buffer or viewport, what an earlier row sets for all. */
static inline bool state_row_refines(const struct state_row *row) {
    return row->index_limit == GL_MAX_DRAW_BUFFERS || row->index_limit == GL_MAX_VIEWPORTS_OES;
}

/* True for such a row's value if it is what the first draw buffer or viewport has. */
bool state_repeats_first_buffer(const struct state_row *row, const struct state_value *value);

/* Around jgfx's own blits and clears, which window rectangles would clip as a scissor box does. */
void window_rectangles_lift(struct state_value *kept);
void window_rectangles_restore(const struct state_value *kept);

#define QUERY_TARGET_COUNT 5
extern const GLenum all_query_targets[QUERY_TARGET_COUNT];
/* The query that is open on a target, or 0. */
GLuint query_open_on(GLenum target);

struct parameter_row {
    GLenum pname;
    enum value_type type;
    bool is_sampler_state;
    float initial;
};

#define PARAMETER_ROW_COUNT 25
/* All but GL_TEXTURE_BORDER_COLOR, which has four values of no fixed type. */
extern const struct parameter_row parameter_rows[PARAMETER_ROW_COUNT];

/* From `sampler`, or if that is 0 from the texture bound to `target`. False if it has none. */
bool parameter_read(const struct parameter_row *row, GLenum target, GLuint sampler,
                    union value *value);
bool parameter_is_initial(const struct parameter_row *row, union value value);
