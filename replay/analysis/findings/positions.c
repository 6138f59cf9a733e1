/* Why a draw shows nothing with every test off: its shader discards, or its vertices lie wrong. */
#include "core/base/text.h"
#include "replay/analysis/findings/audit.h"
#include "replay/redraw/feedback.h"
#include "replay/redraw/variant.h"
#include <math.h>
#include <string.h>

#define MAX_VERTICES (1 << 20)
#define PLANE_COUNT 7

struct spread {
    size_t count, not_finite, without_w;
    size_t outside[PLANE_COUNT];
    bool differs;
    float first[4];
};

static const char *const places[PLANE_COUNT] = {"behind the eye (w is negative)",
                                                "left of the view",
                                                "right of the view",
                                                "below the view",
                                                "above the view",
                                                "nearer than the near plane",
                                                "beyond the far plane"};

/* Swaps the fragment shader for one that keeps every fragment. */
static bool keep_all_fragments(struct program_text *text) {
    struct bytes *fragment = variant_stage(text, GL_FRAGMENT_SHADER);
    const char *version =
        fragment && fragment->size ? memmem(fragment->data, fragment->size, "#version", 8) : NULL;
    if (!fragment)
        return false;
    const char *end =
        version ? memchr(version, '\n',
                         fragment->size - (size_t)(version - (const char *)fragment->data))
                : NULL;
    fragment->size = end ? (size_t)(end - version) : 0;
    if (end)
        memmove(fragment->data, version, fragment->size);
    text_append(fragment, "\nvoid main() {}\n");
    return !fragment->failed;
}

static void measure(struct spread *spread, const float (*positions)[4], size_t count) {
    *spread = (struct spread){.count = count};
    memcpy(spread->first, positions, sizeof spread->first);
    for (size_t i = 0; i < count; i++) {
        const float *at = positions[i];
        spread->not_finite +=
            !isfinite(at[0]) || !isfinite(at[1]) || !isfinite(at[2]) || !isfinite(at[3]);
        spread->without_w += at[3] == 0;
        spread->differs |= at[0] * spread->first[3] != spread->first[0] * at[3] ||
                           at[1] * spread->first[3] != spread->first[1] * at[3];
        spread->outside[0] += at[3] < 0;
        for (int axis = 0; axis < 3; axis++) {
            spread->outside[1 + 2 * axis] += at[axis] < -at[3];
            spread->outside[2 + 2 * axis] += at[axis] > at[3];
        }
    }
}

/* Draws the vertices as points into transform feedback, which keeps as many as fit. */
static void record_positions(struct audited_draw *draw, struct spread *spread) {
    int64_t room = draw->count < MAX_VERTICES && draw->instances < MAX_VERTICES
                       ? draw->count * draw->instances
                       : MAX_VERTICES;
    struct call points = *draw->call;
    struct feedback feedback;
    struct bytes positions = {0};
    points.args[0].u = GL_POINTS;
    if (feedback_begin(&feedback, sizeof spread->first,
                       room < MAX_VERTICES ? (size_t)room : MAX_VERTICES))
        draw->run(&points);
    if (feedback_end(&feedback, &positions) && feedback.query && positions.size)
        measure(spread, (const void *)positions.data, positions.size / sizeof spread->first);
    bytes_finish(&positions);
}

static uint32_t report_spread(struct audit *audit, struct audited_draw *draw,
                              const struct spread *spread) {
    const float *first = spread->first;
    struct phrase example = phrase("(%g, %g, %g, %g)", first[0], first[1], first[2], first[3]);
    bool is_ordinary = frame_shows_something(audit);
    if (spread->not_finite) {
        uint32_t blame = 0;
        struct phrase uniform = uniforms_find_nan(audit, draw, &blame);
        return report(
            audit,
            draw_report(draw, FINDING_NAN_POSITION, blame, spread->not_finite < spread->count),
            "the draw drew nothing: gl_Position is NaN or infinite for %zu of its %zu vertices. "
            "%s.",
            spread->not_finite, spread->count,
            *uniform.text ? phrase("Mend uniform \"%s\", which is not finite", uniform.text).text
                          : "Check the vertex data, and the vertex shader's divisions");
    }
    if (spread->without_w == spread->count ||
        (!spread->differs && draw->call->args[0].u != GL_POINTS))
        return report(
            audit, draw_report(draw, FINDING_DEGENERATE, 0, false),
            "the draw drew nothing: %s, with gl_Position %s for the first. Look for a matrix that "
            "was never set, or vertex data that was never uploaded or enabled.",
            spread->without_w == spread->count ? "all its vertices have a w of 0"
                                               : "all its vertices land on one point",
            example.text);
    for (int plane = 0; plane < PLANE_COUNT; plane++) {
        if (spread->outside[plane] == spread->count)
            return report(audit, draw_report(draw, FINDING_OFF_SCREEN, 0, is_ordinary),
                          "the draw drew nothing: all its vertices lie %s, with gl_Position %s for "
                          "the first. If it should be in view, check its matrices; if not, leaving "
                          "it out saves its work.",
                          places[plane], example.text);
    }
    struct report what = draw_report(draw, FINDING_OFF_SCREEN, 0, is_ordinary);
    what.variant = 1;
    return report(audit, what,
                  "the draw drew nothing: its primitives are out of view, have no area, or fall "
                  "between pixels (gl_Position is %s for the first vertex). If it should show, "
                  "check its vertex data and matrices.",
                  example.text);
}

uint32_t positions_explain(struct audit *audit, struct audited_draw *draw,
                           const struct pipeline *relaxed) {
    static const char *const varyings[] = {"gl_Position"};
    struct program_text text;
    struct variant variant = {.text = &text, .varyings = varyings, .varying_count = 1};
    struct spread spread = {0};
    bool is_discarded = false;
    if (variant_read(audit->player, false, &text) && keep_all_fragments(&text) &&
        variant_begin(audit->player, &variant)) {
        is_discarded = draw_would_show(draw, *relaxed);
        /* Later stages would not take points. */
        if (!is_discarded && text.count == 2)
            record_positions(draw, &spread);
        variant_end(&variant);
    }
    program_text_finish(&text);
    if (is_discarded)
        return report(audit, draw_report(draw, FINDING_DISCARDED, 0, false),
                      "the draw drew nothing: its fragment shader discards every fragment. Check "
                      "the condition before discard, and the texture or uniform that it tests.");
    if (spread.count)
        return report_spread(audit, draw, &spread);
    struct report what = draw_report(draw, FINDING_OFF_SCREEN, 0, frame_shows_something(audit));
    what.variant = 2;
    return report(
        audit, what,
        "the draw drew nothing, and would not with every test off: it is out of view, has no area, "
        "or its shader discards it. If it should show, check its vertex data and matrices.");
}
