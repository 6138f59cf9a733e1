/* Shows what a draw's fragment shader puts out, by drawing it again into floats. */
#pragma once
#include "core/api/pixel_codec.h"
#include "replay/analysis/findings/completeness.h"
#include "replay/redraw/footprint.h"

/* Valid until the next render. The texels are those of each box in turn, bottom row first. */
struct output {
    const union texel *texels;
    size_t count;
    struct footprint footprint;
    int target_height;
    bool has_hidden; /* depth and stencil could not be copied, so every fragment passed them */
};

/* No shader gives just this. */
static const union texel output_untouched = {{0.4142135f, 0.7320508f, 0.2360679f, 0.6457513f}};

static inline bool output_is_covered(const union texel *texel) {
    return memcmp(texel->u, output_untouched.u, sizeof texel->u) != 0;
}

/* One draw buffer, before blending and masks, wherever a fragment passes the tests. False if it
 * cannot be had. */
bool output_render(struct audit *audit, struct audited_draw *draw, int buffer,
                   struct output *output);
/* The same with less work, for a first look: where no fragment passes, the texels hold anything. */
bool output_render_roughly(struct audit *audit, struct audited_draw *draw, int buffer,
                           struct output *output);
/* False only if redraws show that the shader's output does not depend on this sampler's texture. */
bool output_needs_texture(struct audit *audit, struct audited_draw *draw,
                          const struct sampling *sampling);
/* The same for a constant attribute of floats that has its initial value. */
bool output_needs_attribute(struct audit *audit, struct audited_draw *draw, GLuint location);
/* True only if redraws show that the draw's colour changes visibly with this switch turned over. */
bool output_changes_with(struct audit *audit, struct audited_draw *draw, GLenum name);
