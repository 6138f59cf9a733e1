/* Finds a draw's fragments on the pixel by redraws, before the draw really runs. */
#include "replay/analysis/pixel/event.h"
#include "replay/analysis/pixel/sieve.h"
#include "replay/query/describe.h"
#include "replay/redraw/instrument.h"

struct redraw redraw_under(const struct rules *rules, unsigned kept, uint32_t samples) {
    bool is_masked = kept & RULE_BIT(RULE_SAMPLE_MASK) && rules->is_on[RULE_SAMPLE_MASK];
    return (struct redraw){
        RULES_FROM(RULE_RASTERIZER_DISCARD) & ~kept,
        .settings = {{CALL_glEnable, {GL_SAMPLE_MASK}},
                     {CALL_glSampleMaski,
                      {0, (GLint)(samples & (is_masked ? rules->sample_mask : ~0u))}}},
        .setting_count = samples ? 2 : 0};
}

/* Turns the rules on one by one, until no fragment is left. */
static enum outcome find_last_hurdle(const struct event *event, const struct action *action,
                                     const struct variant *blank) {
    static const struct {
        enum rule last;
        enum outcome outcome;
    } steps[] = {{RULE_CLIP_DISTANCES, OUTCOME_DISCARD},
                 {RULE_RASTERIZER_DISCARD, OUTCOME_RASTERIZER_DISCARD},
                 {RULE_CULLING, OUTCOME_CULLING},
                 {RULE_WINDOW_RECTANGLES, OUTCOME_SCISSOR},
                 {RULE_SAMPLE_MASK, OUTCOME_COVERAGE},
                 {RULE_ALPHA_TEST, OUTCOME_ALPHA_TEST},
                 {RULE_DEPTH_BOUNDS, OUTCOME_DEPTH},
                 {RULE_STENCIL, OUTCOME_STENCIL},
                 {RULE_DEPTH, OUTCOME_DEPTH}};
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        struct redraw how =
            redraw_under(&action->rules, RULE_BIT(steps[i].last + 1) - 1,
                         steps[i].last >= RULE_SAMPLE_MASK ? event->recording.samples : 0);
        how.box = &event->recording.box;
        how.variant = blank;
        if (!redraw_passes(action, how))
            return steps[i].outcome;
    }
    return OUTCOME_WRITTEN;
}

/* For a draw with no fragment here: the rule without which it has one, or RULE_COUNT. */
static enum rule find_shaping_rule(const struct event *event, const struct action *action,
                                   const struct variant *blank) {
    unsigned shaping = rules_shaping(&action->rules, action->call);
    for (int rule = RULE_RASTERIZER_DISCARD - 1; rule >= 0; rule--) {
        if (shaping & RULE_BIT(rule) &&
            redraw_passes(action, (struct redraw){RULES_FROM(rule), .box = &event->recording.box,
                                                  .variant = blank}))
            return rule;
    }
    return RULE_COUNT;
}

/* `blank` runs in place of its program, unless that is NULL. */
static void judge_whole_draw(struct event *event, const struct action *action,
                             const struct variant *blank, const char *why) {
    event->outcome = find_last_hurdle(event, action, blank);
    enum rule rule =
        event->outcome == OUTCOME_DISCARD ? find_shaping_rule(event, action, blank) : RULE_COUNT;
    if (rule != RULE_COUNT) {
        event->outcome = unmade_outcome(rule);
        event->fields = unmade_verdict(action, rule, true);
    } else if (event->outcome == OUTCOME_SCISSOR && !action->traits.picks_viewport) {
        event->fields = verdict_scissor(&action->rules, 0, event->spot);
    } else if (event->outcome == OUTCOME_WRITTEN &&
               (event->fields = verdict_mask(event, &action->rules, true, false))) {
        event->outcome = OUTCOME_MASK;
    }
    if (!event->fields)
        event->fields = verdict_describe(event->outcome,
                                         json_string(event->outcome == OUTCOME_WRITTEN
                                                         ? "at least one fragment passed every test"
                                                         : "no fragment got past this"),
                                         NULL);
    self_check_add(&event->check, CHECK_UNCHECKED, "its fragments are not listed: %s", why);
    json_object_set_new(event->fields, "blend", blend_describe(event));
    json_object_set_new(event->fields, "note", describe_text(event->check.reason));
}

static bool record_fragments(struct event *event, const struct action *action,
                             struct error *error) {
    const struct call_info *info = action->call->info;
    struct recording *recording = &event->recording;
    if (!recording_link(
            recording, action,
            (struct instrument){.stage = GL_FRAGMENT_SHADER,
                                .output = event->view.draw_buffer,
                                .tells_instance = call_arg_index(info, "instancecount") >= 0 ||
                                                  call_arg_index(info, "primcount") >= 0 ||
                                                  call_arg_index(info, "indirect") >= 0,
                                .tells_layer = event->view.is_layered},
            error))
        return false;
    if (!recording_run(recording, action))
        return error_set(error, "the driver refused the changed shaders");
    if (recording_tally(recording)->records > MAX_FRAGMENTS)
        return error_set(error, "there are %u, and the limit is %d",
                         recording_tally(recording)->records, MAX_FRAGMENTS);
    recording_sort(recording, &event->fragments);
    return true;
}

static bool list_fragments(struct event *event, const struct action *action, struct error *error) {
    const struct shader_traits *traits = &action->traits;
    /* A shader of jgfx's in its place would not have the same fragments. */
    bool is_opaque =
        call_gives_depths(action->call) || (action->fragment_stage == STAGE_ARB_PROGRAM &&
                                            (traits->may_drop_fragments || traits->writes_depth));
    if (!is_opaque && record_fragments(event, action, error)) {
        if (action->fragment_stage != STAGE_SHADER && !peel_colors(event, action, error))
            return false;
        unmade_find(event, action);
        return true;
    }
    if (action->rules.profile == PROFILE_ES || event->recording.variant.program)
        return false;
    return peel_fragments(event, action, error) &&
           (event->fragments.size ||
            error_set(error, "no shader can report those that never reach a test"));
}

/* False if the fragment shader has a say in which fragments pass. */
static bool link_harmless_blank(const struct action *action, struct variant *blank) {
    const bool *is_on = action->rules.is_on;
    return action->fragment_stage == STAGE_SHADER && !action->traits.may_drop_fragments &&
           !action->traits.writes_depth && !is_on[RULE_ALPHA_TEST] &&
           !is_on[RULE_ALPHA_TO_COVERAGE] &&
           instrument_link(action, &(struct instrument){.ending = ENDING_BLANK}, blank, NULL);
}

void event_examine_draw(struct event *event, const struct action *action) {
    int samples = gl_integer(GL_SAMPLES);
    /* The samples of a window, and implicit ones, can be read only once they are resolved. */
    bool is_resolved = samples > 1 && !event->view.planes[event->subject->plane].samples;
    float position[2];
    struct variant blank;
    struct error error = {0};
    struct recording *recording = &event->recording;
    *recording = (struct recording){.lifted = RULES_FROM(RULE_RASTERIZER_DISCARD),
                                    .box = {event->spot.x, event->spot.y, 1, 1},
                                    .height = event->subject->height,
                                    .turn = TURN_SECOND_OUTPUT,
                                    .samples = samples <= 1  ? 0
                                               : is_resolved ? ~0u
                                                             : 1u << (event->spot.sample & 31),
                                    .room = MAX_FRAGMENTS,
                                    .slot_room = 1};
    GLuint cover =
        sieve_cover(action, recording->box, event->notes->shaders.count > MAX_LISTED_PROGRAMS);
    if (cover && !redraw_take_passed(cover))
        return;
    if (samples > 1 && !is_resolved) {
        gl.GetMultisamplefv(GL_SAMPLE_POSITION, (GLuint)event->spot.sample, position);
        recording->position = gl_take_error() ? NULL : position;
    }
    if (event->is_unlisted && link_harmless_blank(action, &blank)) {
        error_set(&error, "over %d programs reach this pixel; ask about this draw to have them",
                  MAX_LISTED_PROGRAMS);
        judge_whole_draw(event, action, &blank, error.text);
    } else if (list_fragments(event, action, &error)) {
        fragments_judge(event, action);
    } else {
        judge_whole_draw(event, action, NULL, error.text);
    }
    recording->position = NULL;
    if (event->fields)
        json_object_set_new(event->fields, "fragment_stage",
                            json_string(stage_kind_name(action->fragment_stage)));
    if (is_resolved && event->fields && !json_object_get(event->fields, "note"))
        json_object_set_new(
            event->fields, "note",
            json_sprintf(
                "the values are resolved from %d samples, which may have fared differently",
                samples));
}

void event_draw(void *data, uint32_t index, struct call *call, void (*run)(struct call *)) {
    struct event *event = data;
    struct action action;
    (void)index;
    action_init(&action, event->player, event->notes, call, run);
    if (action.shaders)
        event_examine_draw(event, &action);
    run(call);
}

void event_check(struct event *event, const struct values *after) {
    enum plane plane = event->subject->plane;
    bool is_resolved = event->recording.samples == ~0u;
    if (event->forecast.is_made)
        forecast_compare(&event->forecast, after, is_resolved ? CHECK_UNCHECKED : CHECK_FAILED,
                         &event->check);
    /* A fragment that fails a test may still change the stencil, and one with early tests depth. */
    if ((!event->forecast.is_made || (is_resolved && plane == PLANE_COLOR)) &&
        plane != PLANE_STENCIL && event->outcome < OUTCOME_WRITTEN &&
        values_differ(&event->before, after, plane))
        self_check_add(&event->check, CHECK_FAILED,
                       "the pixel changed all the same, so this verdict is in doubt");
    if (!after->has[plane])
        self_check_add(&event->check, CHECK_UNCHECKED, "the pixel's value cannot be read");
}

void event_finish(struct event *event) {
    json_decref(event->fields);
    bytes_finish(&event->recording.results);
    bytes_finish(&event->fragments);
    bytes_finish(&event->unders);
    bytes_finish(&event->unmade);
}
