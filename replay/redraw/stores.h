/* Watches where an action's shaders store through an image unit. The image cannot tell: a shader
 * may store what is already there. */
#pragma once
#include "core/base/error.h"
#include "replay/redraw/redraw.h"

struct store_watch {
    GLuint unit;
    GLint low[3], high[3]; /* the texels to watch, both ends included; a 2D image's z is `low` */
    struct call *call;     /* runs in place of the action's, or NULL */
};

/* As the shader writes it. All but the counts mean nothing while those are 0. */
struct stores {
    uint32_t count;         /* through the unit */
    uint32_t unknown_count; /* to an image that a function is given, which may be any */
    uint32_t line;          /* the last in the text that stored */
    /* The first and the last compute invocation that stored, counted along x, then y, then z. */
    uint32_t first, last;
    int32_t low[3], high[3];
};

/* Runs the stage with that index again; the shaders must be parsed. False, with a clause in
 * `error`, if it cannot. */
bool stores_watch(const struct action *action, int stage, const struct store_watch *watch,
                  struct stores *stores, struct error *error);
