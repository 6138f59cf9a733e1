/* Runs a stage of an action again with checks woven in, and tells what its invocations did wrong.
 */
#pragma once
#include "core/base/error.h"
#include "replay/glsl/expression.h"
#include "replay/redraw/redraw.h"

enum hazard_kind {
    HAZARD_INDEX,    /* outside its array, vector or matrix */
    HAZARD_TEXEL,    /* outside its image */
    HAZARD_OVERHANG, /* the same, in the part of the last workgroups that sticks out */
    HAZARD_RACE,
    HAZARD_UNWRITTEN, /* shared memory that is read first */
    HAZARD_NAN,       /* made there, and carried to an output */
};

/* One invocation at one place in the text. */
struct deed {
    const struct expression *expression;
    /* A global invocation; a pixel from the bottom left; a vertex and its instance; or a primitive
     * and its invocation. */
    int32_t who[3];
    bool writes, is_atomic;
};

struct hazard {
    enum hazard_kind kind;
    struct deed deed;
    struct deed other;      /* what it races with, or where the NaN is put out */
    int32_t at[3], size[3]; /* an index and the length, or a texel and the image's size */
    uint32_t count, total;  /* of invocations; the total is known only for a NaN */
    char element[96];       /* of shared memory, as in "tile[3][4]" */
};

/* Appends to an array. The shaders must be parsed. False, with a clause in `error`, if any check
 * was left out or cut short. */
bool hazards_find(const struct action *action, int stage, int target_height, struct bytes *hazards,
                  struct error *error);
