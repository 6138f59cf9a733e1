/* What a fragment shader's output shows: NaN, alpha 0,
 * and alpha that does not suit the blending. */
#include "replay/analysis/findings/output.h"
#include <math.h>

/* Reading an output costs several times what the draw does, so in each frame it is done for the
 * first draw of each program and way of blending, and for others while these last. */
#define DRAWS_PER_FRAME 128
#define PIXELS_PER_FRAME (16 << 20)
#define ENOUGH_PIXELS 8

struct band {
    size_t count;
    double color, alpha; /* sums; a pixel's colour is its brightest channel */
};

struct census {
    size_t covered, nan;
    size_t visible, colored; /* have any alpha; have any colour */
    size_t translucent, too_bright, above_alpha, opaque;
    struct band faint, strong;
};

/* By their bits, and with no way out of the loop, so that a compiler can take several at once. */
static inline bool has_nan(const union texel *texels, size_t count) {
    uint32_t over[4] = {0};
    for (size_t i = 0; i < count; i++) {
        for (int channel = 0; channel < 4; channel++)
            over[channel] |= (texels[i].u[channel] & 0x7fffffff) + 0x007fffff;
    }
    return (over[0] | over[1] | over[2] | over[3]) >> 31;
}

/* The lowest, and of those the leftmost. */
static struct box find_first_nan(const struct output *output) {
    const union texel *texel = output->texels;
    struct box first = {.y = INT32_MAX};
    for (int i = 0; i < output->footprint.count; i++) {
        struct box box = output->footprint.boxes[i];
        for (int y = box.y; y < box.y + box.height; y++) {
            for (int x = box.x; x < box.x + box.width; x++, texel++) {
                if ((y < first.y || (y == first.y && x < first.x)) && has_nan(texel, 1))
                    first = (struct box){x, y, 1, 1};
            }
        }
    }
    return first;
}

static struct census take_census(const struct output *output) {
    struct census census = {0};
    for (size_t i = 0; i < output->count; i++) {
        const float *value = output->texels[i].f;
        if (!output_is_covered(&output->texels[i]))
            continue;
        census.covered++;
        if (has_nan(&output->texels[i], 1)) {
            census.nan++;
            continue;
        }
        float color = value[0] > value[1] ? value[0] : value[1], alpha = value[3];
        color = color > value[2] ? color : value[2];
        census.visible += alpha > 0;
        census.colored += color > 0;
        census.opaque += alpha > 0.95f;
        census.above_alpha += color > alpha + 0.01f;
        if (alpha <= 0.95f && (alpha > 0 || color > 0)) {
            census.translucent++;
            census.too_bright += color > alpha + 0.05f;
        }
        struct band *band = alpha > 0.6f                    ? &census.strong
                            : alpha > 0.03f && alpha < 0.4f ? &census.faint
                                                            : NULL;
        if (band)
            *band = (struct band){band->count + 1, band->color + color, band->alpha + alpha};
    }
    return census;
}

static void report_nan(struct audit *audit, struct audited_draw *draw, const struct output *output,
                       const struct census *census, bool is_float) {
    uint32_t blame = 0;
    struct phrase uniform = uniforms_find_nan(audit, draw, &blame);
    struct box first = find_first_nan(output);
    /* A few NaNs in a fixed-point target go no further, and hidden ones do no harm. */
    report(audit,
           draw_report(draw, FINDING_NAN_OUTPUT, blame,
                       !*uniform.text && ((!is_float && census->nan * 4 < census->covered) ||
                                          (output->has_hidden && census->nan < census->covered))),
           "%s puts out NaN at %zu of the draw's %zu pixels, such as %d,%d, "
           "which %s. %s.",
           draw->fragment ? phrase("the fragment shader of %s",
                                   phrase_object(audit, OBJECT_PROGRAM, draw->fragment->name).text)
                                .text
                          : "the fragment stage",
           census->nan, census->covered, first.x, output->target_height - 1 - first.y,
           is_float ? "spreads to whatever reads them" : "most GPUs store as black",
           *uniform.text ? phrase("Mend uniform \"%s\", which is not finite", uniform.text).text
                         : "Look for 0/0, normalize of a zero vector, sqrt, log or pow of a "
                           "negative number, or NaN in its inputs");
}

/* Colour that falls in step with alpha has been multiplied by it. */
static bool looks_premultiplied(const struct census *census) {
    if (census->above_alpha || census->faint.count < ENOUGH_PIXELS ||
        census->strong.count < ENOUGH_PIXELS)
        return false;
    double faint = census->faint.color / census->faint.alpha,
           strong = census->strong.color / census->strong.alpha;
    return strong > 0.3 && fabs(faint - strong) < 0.25 * strong;
}

static void check_alpha(struct audit *audit, struct audited_draw *draw, struct blending blending,
                        const struct census *census, bool is_float) {
    uint32_t blame = setter_of(audit, CALL_glBlendFunc, 0, 0);
    bool is_over = blending.target == GL_ONE_MINUS_SRC_ALPHA;
    if (blending.equation != GL_FUNC_ADD || (!is_over && blending.target != GL_ONE))
        return;
    if (!census->visible && (blending.source == GL_SRC_ALPHA ||
                             (blending.source == GL_ONE && is_over && !census->colored))) {
        /* Nothing at all is how a layer with nothing in it looks. */
        if (!draw->state.writes_stencil && draw->state.buffer_count == 1)
            report(audit,
                   draw_report(draw, FINDING_ZERO_ALPHA, blame,
                               !census->colored && frame_shows_something(audit)),
                   "the draw changes no colour: %s alpha 0 at all %zu pixels, and "
                   "blending makes that invisible. Check where the alpha comes from, or turn "
                   "blending off.",
                   draw->fragment ? "its shader puts out" : "its fragments have", census->covered);
    } else if (is_over && blending.source == GL_ONE && !is_float && census->visible &&
               census->too_bright >= ENOUGH_PIXELS &&
               census->too_bright * 4 > census->translucent) {
        report(audit, draw_report(draw, FINDING_STRAIGHT_ALPHA, blame, false),
               "blending with GL_ONE, GL_ONE_MINUS_SRC_ALPHA expects premultiplied alpha, but "
               "colour exceeds alpha at %zu of the draw's %zu translucent pixels, so they come out "
               "too bright. Multiply the colour by alpha, or blend with GL_SRC_ALPHA.",
               census->too_bright, census->translucent);
    } else if (is_over && blending.source == GL_SRC_ALPHA && looks_premultiplied(census)) {
        report(audit, draw_report(draw, FINDING_PREMULTIPLIED_ALPHA, blame, false),
               "the draw's colours fall in step with their alpha, as premultiplied alpha does, and "
               "blending with GL_SRC_ALPHA multiplies them again, so edges come out dark. Blend "
               "with GL_ONE, GL_ONE_MINUS_SRC_ALPHA.");
    }
}

static bool is_affordable(struct audit *audit, const struct audited_draw *draw) {
    struct blending blending =
        draw->state.buffers[0].blends ? rules_blending(0) : (struct blending){0};
    uint64_t frame = audit->frame->number,
             program =
                 audit_object(audit, OBJECT_PROGRAM, draw->fragment ? draw->fragment->name : 0);
    return !audit_count(audit, KEY("outputs of", frame, program, blending.source, blending.target),
                        1) ||
           (audit_count(audit, KEY("outputs", frame), 1) < DRAWS_PER_FRAME &&
            map_get(&audit->notes, KEY("output pixels", frame)) < PIXELS_PER_FRAME);
}

static void before_draw(struct audit *audit, struct audited_draw *draw) {
    bool was_examined = false;
    /* The fixed stage makes no NaN of its own. */
    bool is_doubtful = draw->action.fragment_stage != STAGE_FIXED || draw->action.rules.blends;
    if (!audit->is_wanted || !draw->has_colors || !is_doubtful || !is_affordable(audit, draw))
        return;
    for (int i = 0; i < draw->state.buffer_count; i++) {
        const struct color_buffer *buffer = &draw->state.buffers[i];
        struct output output;
        if (!(buffer->mask[0] || buffer->mask[1] || buffer->mask[2]) ||
            !(buffer->blends ? output_render : output_render_roughly)(audit, draw, i, &output))
            continue;
        was_examined = true;
        audit_count(audit, KEY("output pixels", audit->frame->number), output.count);
        /* Without blending, only NaN is of interest. */
        if (!buffer->blends &&
            (!has_nan(output.texels, output.count) || !output_render(audit, draw, i, &output)))
            continue;
        struct census census = take_census(&output);
        bool is_float = target_parameter(buffer->attachment,
                                         GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE) == GL_FLOAT;
        if (census.nan)
            report_nan(audit, draw, &output, &census, is_float);
        else if (census.covered && buffer->blends)
            check_alpha(audit, draw, rules_blending(i), &census, is_float);
    }
    audit->outputs_examined += was_examined;
}

const struct family colors_family = {.before_draw = before_draw};
