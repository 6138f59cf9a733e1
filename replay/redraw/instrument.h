/* The one way to add code to an action's shaders, or to swap its later stages for jgfx's. */
#pragma once
#include "replay/redraw/respell.h"
#include "replay/redraw/variant.h"

enum ending {
    ENDING_OWN,
    ENDING_BLANK,    /* the fragment shader does nothing */
    ENDING_VERTICES, /* the same, right after the vertex shader, and for one view */
    ENDING_OUTLINES, /* the same, with edges for triangles; there must be no geometry stage */
};

struct instrument {
    enum ending ending;
    const char *const *varyings; /* for a redraw's `vertices` */
    int varying_count;

    /* The rest is about this stage, if there is `code`. */
    GLenum stage;
    /* Follows the shader's own, and defines `void jgfx_enter()` and `void jgfx_leave(bool
     * discards)`, between which main runs. It has `uniform ivec4 jgfx_ask[]`, and JGFX_STORAGE to
     * declare a block with. Up to a geometry shader it has `int jgfx_instance()`, which past the
     * vertex shader needs `tells_instance`. In a fragment shader it has:
     *   uvec4 jgfx_output(), jgfx_second_output(); void jgfx_set_output(uvec4);
     *   float jgfx_depth(float unwritten); bool jgfx_is_front();
     *   ivec2 jgfx_pixel(int target_height), from the bottom left whatever gl_FragCoord's origin;
     *   int jgfx_instance(), jgfx_primitive(), jgfx_layer(), jgfx_viewport(), jgfx_samples(),
     *       jgfx_sample_mask(), which give -1 for all or unknown. */
    const char *code;
    const char *declarations;           /* of those of its functions that the insertions call */
    const struct insertion *insertions; /* at tokens from shaders_parse, as weave.h orders them */
    size_t insertion_count;
    int output; /* the draw buffer that jgfx_output is about, or -1 */
    bool tests_early, tells_instance, tells_layer;
};

/* If it fails, the error is a clause without a full stop, often the compiler's. */
bool instrument_link(const struct action *action, const struct instrument *instrument,
                     struct variant *variant, struct error *error);
