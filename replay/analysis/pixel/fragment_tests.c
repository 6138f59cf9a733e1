/* GL's tests of one fragment, by jgfx's arithmetic and, where that is in doubt, by the driver. */
#include "replay/analysis/pixel/judging.h"
#include "replay/query/describe.h"
#include <math.h>

/* The depth at a sample comes from a slope, and that at a pixel from another compilation. */
#define SAMPLE_DEPTH_SLACK 1e-3f
#define DEPTH_SLACK 1e-6f

static json_t *reject(struct judging *judging, enum outcome outcome, json_t *reason,
                      json_t *decided_by) {
    judging->outcome = outcome;
    return verdict_describe(outcome, reason, decided_by);
}

static bool is_covering(const struct judging *judging, const struct record *fragment) {
    return !judging->event->recording.samples || fragment->flags & RECORD_KEEPS_SAMPLE;
}

/* Where one fragment cannot be drawn alone, it is enough that it is the only one or none passes. */
static bool ask_about_draw(struct judging *judging, unsigned rules, bool guess) {
    const struct event *event = judging->event;
    struct redraw how = redraw_under(judging->rules, rules, event->recording.samples);
    how.box = &event->recording.box;
    if (judging->redraws++ >= MAX_REDRAWS)
        return guess;
    return (guess || ARRAY_COUNT(struct record *, event->fragments) == 1) &&
           redraw_passes(judging->action, how);
}

/* The driver's word on whether a fragment passes these rules against the pixel as it was before
 * the draw, or else `guess`. */
static bool ask_driver(struct judging *judging, const struct record *fragment, unsigned rules,
                       bool guess) {
    const struct recording *recording = &judging->event->recording;
    bool needs_color = rules & (RULE_BIT(RULE_ALPHA_TO_COVERAGE) | RULE_BIT(RULE_ALPHA_TEST));
    if (!recording->variant.program ||
        (needs_color && judging->action->fragment_stage != STAGE_SHADER))
        return ask_about_draw(judging, rules, guess);
    if (judging->action->traits.tests_early || judging->redraws++ >= MAX_REDRAWS)
        return guess;
    return recording_passes(recording, judging->action, fragment,
                            redraw_under(judging->rules, rules, recording->samples));
}

static void update_stencil(struct judging *judging, const struct stencil_face *face,
                           GLenum operation) {
    GLuint old = judging->now->stencil, reference = (GLuint)face->reference,
           next = operation == GL_ZERO        ? 0
                  : operation == GL_REPLACE   ? (reference < 255 ? reference : 255)
                  : operation == GL_INCR      ? old + (old < 255)
                  : operation == GL_DECR      ? old - (old > 0)
                  : operation == GL_INCR_WRAP ? old + 1
                  : operation == GL_DECR_WRAP ? old - 1
                  : operation == GL_INVERT    ? ~old
                                              : old;
    if (judging->rules->is_on[RULE_STENCIL])
        judging->now->stencil = (old & ~face->write_mask) | (next & face->write_mask);
}

json_t *test_depth_bounds(struct judging *judging, const struct record *fragment) {
    if (!judging->rules->is_on[RULE_DEPTH_BOUNDS] ||
        ask_driver(judging, fragment, RULE_BIT(RULE_DEPTH_BOUNDS), true))
        return NULL;
    return reject(judging, OUTCOME_DEPTH,
                  json_string("the stored depth lies outside glDepthBoundsEXT"), NULL);
}

json_t *test_stencil(struct judging *judging, const struct stencil_face *face,
                     const struct record *fragment) {
    GLuint stored = judging->now->stencil, mask = face->value_mask,
           reference = (GLuint)(face->reference < 0     ? 0
                                : face->reference < 255 ? face->reference
                                                        : 255);
    bool is_known = judging->now->has[PLANE_STENCIL],
         passes = rules_compare(face->function, reference & mask, stored & mask);
    if (!judging->rules->is_on[RULE_STENCIL] || !judging->has_stencil)
        return NULL;
    if (!is_known || (judging->is_resolved && stored == judging->event->before.stencil))
        passes = ask_driver(judging, fragment, RULE_BIT(RULE_STENCIL), passes);
    if (passes)
        return NULL;
    update_stencil(judging, face, face->on_fail);
    return reject(
        judging, OUTCOME_STENCIL,
        is_known ? json_sprintf("the reference %u is not %s the stored %u, under mask 0x%02x",
                                reference, name_of(face->function), stored, mask)
                 : json_sprintf("the reference %u is not %s what is stored, which cannot be read",
                                reference, name_of(face->function)),
        json_pack("{s:s,s:i,s:i,s:o}", "function", name_of(face->function), "reference",
                  (int)reference, "mask", (int)mask, "stored",
                  describe_count(is_known ? (int64_t)stored : -1)));
}

static float depth_slack(const struct judging *judging) {
    double steps = rules_depth_steps(&judging->event->view.planes[PLANE_DEPTH]);
    return (judging->event->recording.samples ? SAMPLE_DEPTH_SLACK : DEPTH_SLACK) +
           (steps ? (float)(2 / steps) : 0);
}

/* The driver has the last word on a close call, since it rounds in its own way. */
static bool passes_depth(struct judging *judging, const struct record *fragment, float depth) {
    double steps = rules_depth_steps(&judging->event->view.planes[PLANE_DEPTH]);
    float stored = judging->now->depth;
    GLenum function = judging->rules->depth_function;
    bool passes = steps ? rules_compare(function, rint(depth * steps), rint(stored * steps))
                        : rules_compare(function, depth, stored),
         is_close = !judging->now->has[PLANE_DEPTH] || judging->is_resolved ||
                    fabsf(depth - stored) <= depth_slack(judging);
    if (is_close && !(judging->depth_samples & (judging->is_resolved ? fragment->samples : ~0u)))
        return ask_driver(judging, fragment, RULE_BIT(RULE_DEPTH), passes);
    return passes;
}

json_t *test_depth(struct judging *judging, const struct stencil_face *face,
                   const struct record *fragment) {
    const char *function = name_of(judging->rules->depth_function);
    float depth = fminf(fmaxf(fragment->depth, judging->depth_range[0]), judging->depth_range[1]),
          stored = judging->now->depth;
    bool is_tested = judging->rules->is_on[RULE_DEPTH] && judging->has_depth;
    if (!is_tested || passes_depth(judging, fragment, depth)) {
        update_stencil(judging, face, face->on_pass);
        if (is_tested && judging->rules->writes_depth) {
            judging->now->depth = depth;
            judging->depth_samples |= judging->is_resolved ? fragment->samples : ~0u;
            judging->event->forecast.depth_slack = depth_slack(judging);
        }
        return NULL;
    }
    update_stencil(judging, face, face->on_depth_fail);
    bool is_known = judging->now->has[PLANE_DEPTH] || judging->depth_samples;
    int digits = fabsf(depth - stored) < 1e-4f ? 8 : 5;
    /* The two numbers alone would then contradict the sentence. */
    bool is_rounded = rules_compare(judging->rules->depth_function, depth, stored);
    return reject(judging, OUTCOME_DEPTH,
                  is_known ? json_sprintf("%.*g%s is not %s the stored %.*g", digits, depth,
                                          is_rounded ? ", once the driver has rounded it," : "",
                                          function, digits, stored)
                           : json_sprintf("%.5g is not %s what is stored, which cannot be read",
                                          depth, function),
                  json_pack("{s:s,s:o,s:o}", "function", function, "depth", describe_float(depth),
                            "stored", is_known ? describe_float(stored) : json_null()));
}

/* It goes by the first draw buffer's alpha, which the driver rounds in its own way. */
static json_t *test_alpha(struct judging *judging, const struct record *fragment) {
    const struct rules *rules = judging->rules;
    const struct event *event = judging->event;
    bool is_known =
        event->recording.variant.output_type == VALUE_FLOAT &&
        !(fragment->flags & RECORD_LACKS_OUTPUT) &&
        (event->view.draw_buffer == 0 || judging->action->fragment_stage == STAGE_FIXED);
    float alpha = fragment->output.f[3];
    if (event->forecast.component_type != GL_FLOAT)
        alpha = fminf(fmaxf(alpha, 0), 1);
    if (!rules->is_on[RULE_ALPHA_TEST] ||
        ask_driver(judging, fragment, RULE_BIT(RULE_ALPHA_TEST),
                   !is_known ||
                       rules_compare(rules->alpha_function, alpha, rules->alpha_reference)))
        return NULL;
    const char *function = name_of(rules->alpha_function);
    return reject(judging, OUTCOME_ALPHA_TEST,
                  is_known ? json_sprintf("its alpha %.4g is not %s the reference %.4g", alpha,
                                          function, rules->alpha_reference)
                           : json_sprintf("its alpha is not %s the reference %.4g", function,
                                          rules->alpha_reference),
                  json_pack("{s:s,s:o,s:o}", "function", function, "alpha",
                            is_known ? describe_float(alpha) : json_null(), "reference",
                            describe_float(rules->alpha_reference)));
}

json_t *test_shader(struct judging *judging, const struct record *fragment) {
    const bool *is_on = judging->rules->is_on;
    uint32_t samples = judging->event->recording.samples;
    const char *reason = NULL;
    if (fragment->flags & RECORD_DISCARDED)
        return reject(judging, OUTCOME_DISCARD, json_string("the fragment shader reached discard"),
                      NULL);
    if (!is_covering(judging, fragment))
        reason = fragment->samples & samples
                     ? "gl_SampleMask leaves this sample out"
                     : "the primitive covers other samples of the pixel, and not this one";
    else if (samples &&
             (is_on[RULE_ALPHA_TO_COVERAGE] || is_on[RULE_SAMPLE_COVERAGE] ||
              is_on[RULE_SAMPLE_MASK]) &&
             !ask_driver(judging, fragment,
                         RULES_FROM(RULE_ALPHA_TO_COVERAGE) & ~RULES_FROM(RULE_ALPHA_TEST),
                         !is_on[RULE_SAMPLE_MASK] || judging->rules->sample_mask & samples))
        reason = "alpha to coverage, glSampleCoverage or glSampleMaski leaves this sample out";
    return reason ? reject(judging, OUTCOME_COVERAGE, json_string(reason), NULL)
                  : test_alpha(judging, fragment);
}
