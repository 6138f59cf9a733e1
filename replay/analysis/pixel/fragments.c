/* Takes a draw's fragments through GL's tests, one after another. */
#include "core/base/text.h"
#include "replay/analysis/pixel/event.h"
#include "replay/query/describe.h"
#include <math.h>

/* Each waits for the GPU. Past this many for one draw, jgfx goes by its own arithmetic. */
#define MAX_REDRAWS 128
/* The depth at a sample comes from a slope, and that at a pixel from another compilation. */
#define SAMPLE_DEPTH_SLACK 1e-3f
#define DEPTH_SLACK 1e-6f

struct judging {
    struct event *event;
    const struct action *action;
    const struct rules *rules;
    struct values *now; /* the pixel, as the fragments so far have left it */
    json_t *blend;
    bool has_depth, has_stencil, is_resolved;
    float depth_range[2];
    uint32_t depth_samples; /* those whose depth the draw has written */
    bool has_written_color;
    int redraws;
    enum outcome outcome; /* of the latest fragment */
};

static const char *name_of(GLenum value) {
    const char *name = enum_name(NULL, value);
    return name ? name : "?";
}

static json_t *reject(struct judging *judging, enum outcome outcome, json_t *reason,
                      json_t *decided_by) {
    judging->outcome = outcome;
    return verdict_describe(outcome, reason, decided_by);
}

static bool is_covering(const struct judging *judging, const struct record *fragment) {
    return !judging->event->recording.samples || fragment->flags & RECORD_KEEPS_SAMPLE;
}

/* The driver's word on whether a fragment passes these rules against the pixel as it was before
 * the draw, or else `guess`. */
static bool ask_driver(struct judging *judging, const struct record *fragment, unsigned rules,
                       bool guess) {
    const struct recording *recording = &judging->event->recording;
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

static json_t *test_stencil(struct judging *judging, const struct stencil_face *face,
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

static json_t *test_depth(struct judging *judging, const struct stencil_face *face,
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
    return reject(judging, OUTCOME_DEPTH,
                  is_known ? json_sprintf("%.*g is not %s the stored %.*g", digits, depth, function,
                                          digits, stored)
                           : json_sprintf("%.5g is not %s what is stored, which cannot be read",
                                          depth, function),
                  json_pack("{s:s,s:o,s:o}", "function", function, "depth", describe_float(depth),
                            "stored", is_known ? describe_float(stored) : json_null()));
}

static json_t *test_shader(struct judging *judging, const struct record *fragment) {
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
                         RULES_FROM(RULE_ALPHA_TO_COVERAGE) & ~RULES_FROM(RULE_STENCIL),
                         !is_on[RULE_SAMPLE_MASK] || judging->rules->sample_mask & samples))
        reason = "alpha to coverage, glSampleCoverage or glSampleMaski leaves this sample out";
    return reason ? reject(judging, OUTCOME_COVERAGE, json_string(reason), NULL) : NULL;
}

static json_t *write_fragment(struct judging *judging, const struct record *fragment) {
    struct event *event = judging->event;
    const struct variant *variant = &event->recording.variant;
    json_t *verdict = verdict_mask(event, judging->rules, fragment->flags & RECORD_FRONT, false);
    struct bytes text = {0};
    union texel output = fragment->output;
    bool is_color = event->subject->plane == PLANE_COLOR, has_nan = false, has_infinity = false;
    char kept[64];
    forecast_write(&event->forecast, &fragment->output, variant->output_components,
                   fragment->slots);
    judging->has_written_color = true;
    judging->outcome = verdict ? OUTCOME_MASK : OUTCOME_WRITTEN;
    if (verdict)
        return verdict;
    for (int i = 0; i < 4 && is_color && variant->output_type == VALUE_FLOAT; i++) {
        has_nan |= isnan(output.f[i]);
        has_infinity |= isinf(output.f[i]) != 0;
        if (event->before.is_in_bytes)
            output.f[i] = fminf(fmaxf(output.f[i], 0), 1);
    }
    if (has_nan || has_infinity)
        text_append(&text, "the shader's output is %s; ", has_nan ? "NaN" : "infinite");
    else if (is_color && variant->output_type == VALUE_VOID)
        text_append(&text, "the shader has no output for this image; ");
    if (json_is_object(judging->blend))
        blend_append_text(&text, judging->blend, output.f);
    else
        text_append(&text, is_color ? "stored without blending" : "passed every test");
    verdict = verdict_describe(
        OUTCOME_WRITTEN,
        json_sprintf("%s%s", text_of(&text), verdict_kept_channels(event, judging->rules, kept)),
        NULL);
    bytes_finish(&text);
    return verdict;
}

enum outcome fragment_first_hurdle(const struct action *action, const struct record *fragment) {
    const struct rules *rules = &action->rules;
    int viewport = fragment->flags >> 4 < rules->viewport_count ? fragment->flags >> 4 : 0;
    if (rules->is_on[RULE_RASTERIZER_DISCARD])
        return OUTCOME_RASTERIZER_DISCARD;
    if (rules_cull(rules, rules_primitive(action->call), fragment->flags & RECORD_FRONT))
        return OUTCOME_CULLING;
    if (!box_holds(rules->scissors[viewport], fragment->x, fragment->y) ||
        rules_exclude(rules, fragment->x, fragment->y))
        return OUTCOME_SCISSOR;
    return OUTCOME_WRITTEN;
}

static json_t *judge(struct judging *judging, const struct record *fragment) {
    const struct rules *rules = judging->rules;
    bool is_front = fragment->flags & RECORD_FRONT,
         tests_early = judging->action->traits.tests_early;
    const struct stencil_face *face = &rules->stencil[!is_front];
    json_t *verdict = NULL;
    judging->outcome = fragment_first_hurdle(judging->action, fragment);
    if (judging->outcome == OUTCOME_RASTERIZER_DISCARD)
        return verdict_rasterizer_discard();
    if (judging->outcome == OUTCOME_SCISSOR)
        return verdict_scissor(rules, fragment->flags >> 4, judging->event->spot);
    if (judging->outcome == OUTCOME_CULLING)
        return verdict_describe(
            OUTCOME_CULLING,
            json_sprintf(
                "it winds %s, a %s face under glFrontFace(%s), and glCullFace is %s",
                (rules->front_face == GL_CCW) == is_front ? "counter-clockwise" : "clockwise",
                is_front ? "front" : "back", name_of(rules->front_face), name_of(rules->cull_mode)),
            json_pack("{s:s,s:s}", "front_face", name_of(rules->front_face), "cull_face",
                      name_of(rules->cull_mode)));
    uint32_t samples = judging->event->recording.samples;
    if (!tests_early || (samples && !(fragment->samples & samples)))
        verdict = test_shader(judging, fragment);
    verdict = verdict ? verdict : test_stencil(judging, face, fragment);
    verdict = verdict ? verdict : test_depth(judging, face, fragment);
    if (!verdict && tests_early)
        verdict = test_shader(judging, fragment);
    return verdict ? verdict : write_fragment(judging, fragment);
}

static json_t *describe_fragment(const struct judging *judging, const struct record *fragment) {
    bool is_discarded = fragment->flags & RECORD_DISCARDED;
    enum value_type type =
        is_discarded ? VALUE_VOID : judging->event->recording.variant.output_type;
    return json_pack(
        "{s:o,s:o,s:b,s:o,s:o}", "primitive", describe_count(fragment->primitive), "instance",
        describe_count(fragment->instance), "front_facing", fragment->flags & RECORD_FRONT,
        "output",
        type == VALUE_VOID
            ? json_null()
            : values_describe_color(&fragment->output, type == VALUE_FLOAT ? TEXEL_FLOAT
                                                       : type == VALUE_INT ? TEXEL_INT
                                                                           : TEXEL_UINT),
        "depth",
        is_discarded && judging->action->traits.writes_depth ? json_null()
                                                             : describe_float(fragment->depth));
}

/* A redraw writes nothing, so every fragment has fetched the pixel as it was before the draw. This
 * one is shaded again, over what the earlier ones left. */
static void shade_again(struct judging *judging, size_t index) {
    struct event *event = judging->event;
    struct recording *recording = &event->recording;
    struct recording again = *recording;
    struct bytes fragments = {0};
    if (judging->redraws++ >= MAX_REDRAWS)
        return;
    again.under = recording->under = &ARRAY_OF(union texel, event->unders)[index];
    again.results = (struct bytes){0};
    if (recording_run(&again, judging->action))
        recording_sort(&again, &fragments);
    if (fragments.data && fragments.size == event->fragments.size)
        memcpy(ARRAY_OF(struct record *, event->fragments)[index],
               ARRAY_OF(struct record *, fragments)[index],
               sizeof(struct record) + sizeof(union texel));
    bytes_finish(&again.results);
    bytes_finish(&fragments);
}

static void begin_judging(struct judging *judging, struct event *event,
                          const struct action *action) {
    float range[2] = {0, 1};
    if (action->rules.clamps_depth)
        gl.GetFloatv(GL_DEPTH_RANGE, range);
    forecast_begin(&event->forecast, &action->rules, event->view.draw_buffer, &event->before);
    *judging =
        (struct judging){event,
                         action,
                         &action->rules,
                         &event->forecast.values,
                         blend_describe(event),
                         gl_integer(GL_DEPTH_BITS),
                         gl_integer(GL_STENCIL_BITS),
                         event->recording.samples == ~0u,
                         .depth_range = {fminf(range[0], range[1]), fmaxf(range[0], range[1])}};
}

void fragments_judge(struct event *event, const struct action *action) {
    struct judging judging;
    json_t *list = json_array();
    size_t count = ARRAY_COUNT(struct record *, event->fragments);
    union texel *unders =
        action->traits.fetches ? bytes_resize(&event->unders, count * sizeof *unders) : NULL;
    begin_judging(&judging, event, action);
    for (size_t i = 0; i < count; i++) {
        const struct record *fragment = ARRAY_OF(struct record *, event->fragments)[i];
        if (unders)
            unders[i] = forecast_fetch(&event->forecast);
        if (fragment->layer >= 0 && fragment->layer != event->view.layer)
            continue;
        if (unders && judging.has_written_color && judging.now->has[PLANE_COLOR])
            shade_again(&judging, i);
        json_t *verdict = judge(&judging, fragment),
               *described = describe_fragment(&judging, fragment);
        /* The draw goes by the last of the fragments that got furthest. */
        if (!event->fields)
            event->fields = json_pack("{s:O,s:O}", "fragments", list, "blend", judging.blend);
        if (judging.outcome >= event->outcome) {
            event->outcome = judging.outcome;
            json_object_update(event->fields, verdict);
        }
        json_object_update_new(described, verdict);
        json_array_append_new(list, described);
    }
    event->recording.under = NULL;
    json_decref(list);
    json_decref(judging.blend);
}
