/* The part of the state table that only fixed-function contexts have. Its rows come in groups that
 * repeat for each light, face or texture unit, and many can be set only in a certain order. */
#pragma once
#include "core/api/call.h"

#define FIXED_MAX_VALUES 16

struct fixed_row {
    const char *words;
    /* Takes the light, face or plane, or else `target` if that is not 0; then the pname if it has
     * such an argument; then the values. glEnable stands for itself and glDisable. */
    enum call_id setter;
    GLenum target;
    GLenum
        pnames[3]; /* one for each value, or one that gives them all; a matrix's, and its depth */
    enum value_type type;
    int count;
    float initial[4];
};

/* What a group repeats for. */
enum fixed_place {
    FIXED_ONCE,
    FIXED_BY_STAGE, /* these three are texture units, of which each kind of state has its own count
                     */
    FIXED_BY_COORDINATES,
    FIXED_BY_IMAGE_UNIT,
    FIXED_BY_LIGHT,
    FIXED_BY_FACE,
    FIXED_BY_PLANE,
    FIXED_BY_MATRIX,
    FIXED_BY_PARAMETER,
    FIXED_BACK_STENCIL,
};

/* Each is restored in a way of its own. */
enum fixed_part {
    FIXED_SETTINGS = 1 << 0,
    FIXED_CURRENT = 1 << 1, /* what a vertex gets where it has no array */
    FIXED_MATRICES = 1 << 2,
    FIXED_RASTER = 1 << 3,
    FIXED_PARAMETERS = 1 << 4, /* those that ARB programs share */
    FIXED_ALL = (1 << 5) - 1,
};

enum fixed_stage {
    FIXED_FOR_VERTICES,
    FIXED_FOR_FRAGMENTS,
    FIXED_FOR_STENCIL,
    FIXED_FOR_PIXELS,
    FIXED_FOR_CLEARS,
    FIXED_FOR_CALLS, /* it picks what later calls act on */
};

struct fixed_group {
    const char *title;
    enum fixed_part part;
    enum fixed_stage stage;
    enum fixed_place place;
    GLbitfield attribute_bit;     /* for glPushAttrib */
    GLenum needs;                 /* the switch without which it does nothing, or 0 */
    const struct fixed_row *rows; /* up to one with no words */
};

extern const struct fixed_group fixed_groups[];
extern const size_t fixed_group_count;

struct fixed_value {
    const struct fixed_group *group;
    const struct fixed_row *row;
    GLuint index;
    double numbers[FIXED_MAX_VALUES];
    int depth; /* of a matrix's stack */
    bool is_initial;
    bool is_in_effect; /* what it needs is switched on, or a program may read it */
};

typedef void (*fixed_visitor)(const struct fixed_value *value, void *data);

/* Reads each row of these parts that the current context has, in the table's order. A value's
 * texture unit or matrix is the selected one while the visitor runs. */
void fixed_visit(enum fixed_part parts, fixed_visitor visit, void *data);

/* The call that selects the value's texture unit, matrix or stencil face. False if it needs none.
 */
bool fixed_selector(const struct fixed_value *value, struct call *selector);

/* Its last argument may point to `size` bytes of `data`. */
struct fixed_call {
    struct call call;
    size_t size;
    union {
        GLfloat floats[FIXED_MAX_VALUES];
        GLdouble doubles[FIXED_MAX_VALUES];
    } data;
};

/* What is kept in eye space comes back as it is only under an identity modelview matrix. */
void fixed_setter_of(const struct fixed_value *value, struct fixed_call *setter);
/* Such as GL_LIGHT2 or GL_TEXTURE1. 0 for a group that is not repeated, or only numbered. */
GLenum fixed_place_name(const struct fixed_value *value);

/* The group whose row an effect on PIECE_STATE with this key sets, or NULL. */
const struct fixed_group *fixed_group_of(enum call_id setter, GLenum key);
/* Whether such an effect is on the active texture unit. */
bool fixed_is_by_active_unit(enum call_id setter, GLenum key);

static inline bool fixed_place_is_unit(enum fixed_place place) {
    return place >= FIXED_BY_STAGE && place <= FIXED_BY_IMAGE_UNIT;
}
