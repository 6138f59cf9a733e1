/* Takes a draw's fragments through GL's tests, one after another. */
#include "core/base/text.h"
#include "replay/analysis/pixel/judging.h"
#include "replay/query/describe.h"
#include <math.h>

/* Why the colour that is blended may not be the fragment's output, or NULL. */
static const char *doubt_about_color(const struct judging *judging, const struct record *fragment) {
    static const GLenum smoothings[] = {GL_POINT_SMOOTH, GL_LINE_SMOOTH, GL_POLYGON_SMOOTH};
    const struct action *action = judging->action;
    if (fragment->flags & RECORD_LACKS_OUTPUT)
        return "without a fragment shader, jgfx finds colours by drawing into an image of its own, "
               "where a primitive that only grazes the pixel misses it";
    if (action->rules.profile == PROFILE_ES || action->fragment_stage != STAGE_SHADER ||
        judging->event->recording.samples)
        return NULL;
    bool is_smooth = gl.IsEnabled(smoothings[primitive_corners(rules_primitive(action->call)) - 1]);
    gl_take_error();
    return is_smooth ? "smoothing multiplies the output's alpha by a coverage that GL does not tell"
                     : NULL;
}

static json_t *write_fragment(struct judging *judging, const struct record *fragment) {
    struct event *event = judging->event;
    const struct variant *variant = &event->recording.variant;
    json_t *verdict = verdict_mask(event, judging->rules, fragment->flags & RECORD_FRONT, false);
    struct bytes text = {0};
    union texel output = fragment->output;
    bool is_color = event->subject->plane == PLANE_COLOR, has_nan = false, has_infinity = false;
    char kept[64];
    const char *doubt = doubt_about_color(judging, fragment);
    forecast_write(&event->forecast, &fragment->output, doubt ? 0 : variant->output_components,
                   fragment->slots);
    if (doubt && is_color && !verdict) {
        self_check_add(&event->check, CHECK_UNCHECKED, "%s", doubt);
        judging->note = doubt;
    }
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
    if (is_color && event->forecast.logic_op)
        text_append(&text, "combined with the pixel's bits by glLogicOp(%s)",
                    name_of(event->forecast.logic_op));
    else if (json_is_object(judging->blend))
        blend_append_text(&text, judging->blend, doubt ? NULL : output.f);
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

static json_t *verdict_culling(const struct rules *rules, bool is_front) {
    return verdict_describe(
        OUTCOME_CULLING,
        json_sprintf("it winds %s, a %s face under glFrontFace(%s), and glCullFace is %s",
                     (rules->front_face == GL_CCW) == is_front ? "counter-clockwise" : "clockwise",
                     is_front ? "front" : "back", name_of(rules->front_face),
                     name_of(rules->cull_mode)),
        json_pack("{s:s,s:s}", "front_face", name_of(rules->front_face), "cull_face",
                  name_of(rules->cull_mode)));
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
        return verdict_culling(rules, is_front);
    uint32_t samples = judging->event->recording.samples;
    if (!tests_early || (samples && !(fragment->samples & samples)))
        verdict = test_shader(judging, fragment);
    verdict = verdict ? verdict : test_depth_bounds(judging, fragment);
    verdict = verdict ? verdict : test_stencil(judging, face, fragment);
    verdict = verdict ? verdict : test_depth(judging, face, fragment);
    if (!verdict && tests_early)
        verdict = test_shader(judging, fragment);
    return verdict ? verdict : write_fragment(judging, fragment);
}

static json_t *describe_fragment(const struct judging *judging, const struct record *fragment) {
    bool is_discarded = fragment->flags & RECORD_DISCARDED;
    enum value_type type = fragment->flags & (RECORD_DISCARDED | RECORD_LACKS_OUTPUT)
                               ? VALUE_VOID
                               : judging->event->recording.variant.output_type;
    return json_pack(
        "{s:o,s:o,s:b,s:o,s:o}", "primitive",
        describe_count(judging->action->call->info->flags & CALL_DRAW ? fragment->primitive : -1),
        "instance", describe_count(fragment->instance), "front_facing",
        fragment->flags & RECORD_FRONT, "output",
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
                         json_array(),
                         NULL,
                         target_has_depth(),
                         target_has_stencil(),
                         event->recording.samples == ~0u,
                         .depth_range = {fminf(range[0], range[1]), fmaxf(range[0], range[1])}};
}

/* The draw goes by the last of the fragments that got furthest. */
static void add_fragment(struct judging *judging, const struct record *fragment, json_t *verdict) {
    struct event *event = judging->event;
    json_t *described = describe_fragment(judging, fragment);
    if (!event->fields)
        event->fields = json_pack("{s:O,s:O}", "fragments", judging->list, "blend", judging->blend);
    if (judging->outcome >= event->outcome) {
        event->outcome = judging->outcome;
        json_object_update(event->fields, verdict);
    }
    json_object_update_new(described, verdict);
    json_array_append_new(judging->list, described);
}

/* Lists those that come before `next`, or without that all that are left. */
static void add_unmade(struct judging *judging, const struct record *next) {
    const struct action *action = judging->action;
    EACH_OF (struct unmade_fragment, unmade, judging->event->unmade) {
        struct record fragment = {.depth = unmade->depth,
                                  unmade->instance,
                                  unmade->primitive,
                                  RECORD_LACKS_OUTPUT | (unmade->is_front ? RECORD_FRONT : 0)};
        if (unmade->rule == RULE_COUNT || (next && record_compare(&fragment, next) > 0))
            continue;
        bool is_culled =
            unmade->rule != RULE_CLIP_DISTANCES &&
            rules_cull(judging->rules, rules_primitive(action->call), unmade->is_front);
        judging->outcome = is_culled ? OUTCOME_CULLING : unmade_outcome(unmade->rule);
        add_fragment(judging, &fragment,
                     is_culled ? verdict_culling(judging->rules, unmade->is_front)
                               : unmade_verdict(action, unmade->rule, unmade->is_front));
        unmade->rule = RULE_COUNT;
    }
}

void fragments_judge(struct event *event, const struct action *action) {
    struct judging judging;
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
        add_unmade(&judging, fragment);
        add_fragment(&judging, fragment, judge(&judging, fragment));
    }
    add_unmade(&judging, NULL);
    if (judging.note)
        json_object_set_new(event->fields, "note", json_string(judging.note));
    event->recording.under = NULL;
    json_decref(judging.list);
    json_decref(judging.blend);
}
