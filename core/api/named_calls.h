/* Calls that name an object where their plain twins use a binding. The table is generated from the
 * "named" lines of the rules. */
#pragma once
#include "core/api/call.h"

#define MAX_SELECTORS 3

/* How one of a call's first arguments is bound. */
enum selector {
    SELECT_NONE,
    SELECT_BUFFER,
    SELECT_SOURCE_BUFFER,
    SELECT_ARRAY_BUFFER,
    SELECT_TEXTURE,
    SELECT_TEXTURE_OF_TARGET, /* which the next argument gives */
    SELECT_RENDERBUFFER,
    SELECT_DRAW_FRAMEBUFFER,
    SELECT_READ_FRAMEBUFFER,
    SELECT_VERTEX_ARRAY,
    SELECT_FEEDBACK,
    SELECT_PIPELINE,
    SELECT_ASSEMBLY_PROGRAM, /* likewise */
    SELECT_UNIT,
    SELECT_CLIENT_UNIT,
    SELECT_CLIENT_ARRAY, /* a unit may stand for its texture coordinates */
    SELECT_MATRIX,
    SELECT_EACH, /* from here on, the arguments tell of many bindings, each set as the twin does */
};

/* The twin's last arguments are the call's. Those before them are the selectors' targets. */
struct named_call {
    uint16_t twin; /* enum call_id */
    bool is_named;
    bool binds_each;
    bool makes_objects; /* as binding does; otherwise an unused name is an error */
    uint8_t selectors[MAX_SELECTORS];
};

/* By the call's own id. */
extern const struct named_call named_calls[CALL_COUNT];
/* By canonical call: its name in desktop OpenGL, where it goes by another in OpenGL ES. Else 0. */
extern const uint16_t desktop_calls[CALL_COUNT];

static inline enum call_id call_name_in(enum gl_profile profile, enum call_id id) {
    return profile_is_desktop(profile) && desktop_calls[id] ? (enum call_id)desktop_calls[id] : id;
}
