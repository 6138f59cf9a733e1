/* Why a draw shows nothing with every test off: its shader discards, or its vertices lie wrong. */
#include "replay/analysis/findings/audit.h"
#include "replay/redraw/fixed_stages.h"
#include "replay/redraw/instrument.h"
#include "replay/redraw/relay.h"
#include <math.h>
#include <string.h>

#define MAX_VERTICES (1 << 20)
#define PLANE_COUNT 7
/* A cut-out this small can well have only its clear texels in view. */
#define FEW_SAMPLES 256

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

static void measure(struct spread *spread, const struct rules *rules, const float (*positions)[4],
                    size_t count) {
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
        for (int side = 1; side < PLANE_COUNT; side++)
            spread->outside[side] += rules_outside(rules, at) >> (side - 1) & 1;
    }
}

/* Draws the vertices as points into transform feedback, which keeps as many as fit. */
static void record_positions(struct audited_draw *draw, const struct variant *variant,
                             struct spread *spread) {
    int64_t room = draw->count >= 0 && draw->count < MAX_VERTICES && draw->instances < MAX_VERTICES
                       ? draw->count * draw->instances
                       : MAX_VERTICES;
    struct bytes positions = {0};
    if (relay_record(&draw->action, variant, sizeof spread->first,
                     room < MAX_VERTICES ? (size_t)room : MAX_VERTICES, &positions) &&
        positions.size)
        measure(spread, &draw->action.rules, (const void *)positions.data,
                positions.size / sizeof spread->first);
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
            *uniform.text  ? phrase("Mend uniform \"%s\", which is not finite", uniform.text).text
            : draw->vertex ? "Check the vertex data, and the vertex shader's divisions"
                           : "Check the vertex data, and the matrices");
    }
    if (spread->without_w == spread->count ||
        (!spread->differs && draw->action.call->args[0].u != GL_POINTS))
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

/* Makes every distance positive at the end of the vertex shader. Switching them off would not do:
 * cull distances have no switch, and there is QUIRK_CLIPS_BY_EVERY_DISTANCE. */
static bool shows_without_distances(const struct action *action, const char *array) {
    struct bytes code = {0};
    struct variant variant;
    int vertex = shaders_stage(action->shaders, GL_VERTEX_SHADER);
    if (vertex < 0 || !shaders_parse(action->shaders))
        return false;
    text_append(&code, "void jgfx_enter() {}\nvoid jgfx_leave(bool jgfx_discards) {\n");
    bool is_sized = false;
    for (const struct token *at = action->shaders->sources[vertex].code; at->kind != TOKEN_END;
         at++) {
        if (!token_is(at, array) || !token_is(at + 1, "["))
            continue;
        is_sized |= token_is(at - 1, "float");
        if (!is_sized && at[2].kind == TOKEN_INTEGER && token_is(at + 3, "]"))
            text_append(&code, "%s[%s] = 1.0;\n", array, at[2].text);
    }
    if (is_sized)
        text_append(&code, "for (int i = 0; i < %s.length(); i++) %s[i] = 1.0;\n", array, array);
    text_append(&code, "}\n");
    bool shows = instrument_link(action,
                                 &(struct instrument){ENDING_BLANK, .stage = GL_VERTEX_SHADER,
                                                      .code = text_of(&code)},
                                 &variant, NULL) &&
                 redraw_passes(action, (struct redraw){RULES_FROM(0), .variant = &variant});
    bytes_finish(&code);
    return shows;
}

static const char *find_distance_to_blame(const struct action *action) {
    if (action->traits.writes_clip_distance && shows_without_distances(action, "gl_ClipDistance"))
        return "gl_ClipDistance";
    if (action->traits.writes_cull_distance && shows_without_distances(action, "gl_CullDistance"))
        return "gl_CullDistance";
    return NULL;
}

uint32_t positions_explain(struct audit *audit, struct audited_draw *draw) {
    static const char *const varyings[] = {"gl_Position"};
    const struct action *action = &draw->action;
    struct variant variant;
    struct spread spread = {0};
    bool is_discarded = false, is_tiny = false;
    bool is_shaded = action->vertex_stage == STAGE_SHADER;
    if (instrument_link(action,
                        &(struct instrument){ENDING_BLANK, varyings, .varying_count = is_shaded},
                        &variant, NULL)) {
        is_discarded =
            redraw_passes(action, (struct redraw){RULES_FROM(RULE_CULLING), .variant = &variant});
        /* ES has no query that counts samples. */
        is_tiny =
            is_discarded && action->rules.profile != PROFILE_ES &&
            redraw_count(action, (struct redraw){RULES_FROM(RULE_CULLING), .variant = &variant},
                         GL_SAMPLES_PASSED) < FEW_SAMPLES;
        /* Later stages would not take points. */
        if (!is_discarded && !traits_have_middle_stages(&action->traits) &&
            (is_shaded ||
             (fixed_stages_transform(action) &&
              relay_link(action, &(struct relayed){"vec4", .expression = "ftransform()"}, 1,
                         &variant, NULL))))
            record_positions(draw, &variant, &spread);
    }
    const char *distance = is_discarded ? NULL : find_distance_to_blame(action);
    if (distance)
        return report(audit, draw_report(draw, FINDING_CLIPPED, 0, frame_shows_something(audit)),
                      "the draw drew nothing: it is in view, but its %s is negative there. If it "
                      "should show, check the plane that the distance is measured from.",
                      distance);
    if (is_discarded)
        return report(
            audit, draw_report(draw, FINDING_DISCARDED, 0, is_tiny && frame_shows_something(audit)),
            "the draw drew nothing: its %s discards every fragment. Check "
            "the condition before %s, and the texture or uniform that it tests.",
            draw->fragment ? "fragment shader" : "ARB fragment program",
            draw->fragment ? "discard" : "KIL");
    if (spread.count)
        return report_spread(audit, draw, &spread);
    struct report what = draw_report(draw, FINDING_OFF_SCREEN, 0, frame_shows_something(audit));
    what.variant = 2;
    return report(
        audit, what,
        "the draw drew nothing, and would not with every test off: it is out of view, has no area, "
        "or its %s. If it should show, check its vertex data and matrices.",
        action->traits.writes_clip_distance || action->traits.writes_cull_distance
            ? "clip or cull distances remove it"
            : "shader discards it");
}
