/* Finds a draw's fragments on the pixel by trials, before the draw really runs. */
#include "replay/analysis/pixel/event.h"
#include "replay/analysis/pixel/sieve.h"
#include "replay/query/describe.h"

#define FRAGMENT_WORDS (sizeof(struct fragment) / sizeof(GLuint))
#define STORAGE_WORDS (1 + MAX_FRAGMENTS * FRAGMENT_WORDS)

/* Asks: the most fragments, the layer and the pixel. The first word counts the fragments.
 * With multisampling, llvmpipe's scissor lets some samples of the neighbouring pixels through. */
static const char listing_code[] =
    "void jgfx_report(bool jgfx_discards) {\n"
    "    if (jgfx_layer() >= 0 && jgfx_layer() != jgfx_ask[0].y) return;\n"
    "    if (ivec2(gl_FragCoord.xy) != jgfx_ask[0].zw) return;\n"
    "    uint jgfx_number = atomicAdd(jgfx_words[0], 1u), jgfx_at = 1u + 12u * jgfx_number;\n"
    "    if (jgfx_number >= uint(jgfx_ask[0].x)) return;\n"
    "    uvec4 jgfx_color = jgfx_output();\n"
    "    jgfx_words[jgfx_at] = jgfx_color.r;\n"
    "    jgfx_words[jgfx_at + 1u] = jgfx_color.g;\n"
    "    jgfx_words[jgfx_at + 2u] = jgfx_color.b;\n"
    "    jgfx_words[jgfx_at + 3u] = jgfx_color.a;\n"
    "    jgfx_words[jgfx_at + 4u] = floatBitsToUint(jgfx_depth());\n"
    "    jgfx_words[jgfx_at + 5u] = uint(jgfx_instance());\n"
    "    jgfx_words[jgfx_at + 6u] = uint(jgfx_primitive());\n"
    "    jgfx_words[jgfx_at + 7u] = uint(jgfx_is_front());\n"
    "    jgfx_words[jgfx_at + 8u] = uint(jgfx_discards);\n"
    "    jgfx_words[jgfx_at + 9u] = uint(jgfx_samples());\n"
    "    jgfx_words[jgfx_at + 10u] = uint(jgfx_sample_mask());\n"
    "    jgfx_words[jgfx_at + 11u] = jgfx_number;\n"
    "}\n";
_Static_assert(FRAGMENT_WORDS == 12, "the shader writes a struct fragment");

static struct fragment *fragments_in(const struct bytes *words) {
    return (struct fragment *)(ARRAY_OF(GLuint, *words) + 1);
}

static bool any_passes(const struct trial *trial) {
    return trial_take_result(trial_run_counted(trial));
}

static bool list_fragments(const struct event *event, const struct trial *trial, bool tests_early,
                           struct reporting *reporting, struct bytes *words) {
    const struct call_info *info = trial->call->info;
    struct trial_storage storage;
    *reporting = (struct reporting){listing_code,
                                    event->view.draw_buffer,
                                    tests_early,
                                    .tells_instance = call_arg_index(info, "instancecount") >= 0 ||
                                                      call_arg_index(info, "primcount") >= 0 ||
                                                      call_arg_index(info, "indirect") >= 0,
                                    .tells_layer = event->view.is_layered,
                                    .binding = trial_free_binding()};
    if (!programs_begin_reporting(event->notes, event->player, reporting))
        return false;
    bool is_bound = trial_storage_bind(&storage, reporting->binding, 0, STORAGE_WORDS);
    if (is_bound) {
        programs_set_ask(reporting, (GLint[8]){MAX_FRAGMENTS, event->subject->layer, event->spot.x,
                                               event->spot.y});
        gl_take_error();
        trial_run(trial);
        trial_storage_unbind(&storage);
    }
    bool has_run = is_bound && !gl_take_error();
    variant_end(&reporting->variant);
    snprintf(reporting->variant.log, sizeof reporting->variant.log,
             "the driver refused the changed shaders");
    return is_bound && trial_take_words(storage.buffer, STORAGE_WORDS, words) && has_run;
}

static void limit_to_samples(const struct trial *trial, uint32_t samples) {
    if (!samples)
        return;
    gl.Enable(GL_SAMPLE_MASK);
    gl.SampleMaski(0, samples &
                          (trial->rules.is_on[RULE_SAMPLE_MASK] ? trial->rules.sample_mask : ~0u));
    trial_apply_rule(trial, RULE_ALPHA_TO_COVERAGE);
    trial_apply_rule(trial, RULE_SAMPLE_COVERAGE);
}

/* Slower than a query, but blind to other pixels and layers. */
static bool any_passes_here(const struct event *event, const struct trial *trial,
                            const struct program_traits *traits) {
    struct reporting reporting;
    struct bytes words = {0};
    bool is_listed = list_fragments(event, trial, true, &reporting, &words), passes = !is_listed;
    for (size_t i = 0; is_listed && i < *ARRAY_OF(GLuint, words) && i < MAX_FRAGMENTS; i++)
        passes |= traits->tests_early || !fragments_in(&words)[i].is_discarded;
    bytes_finish(&words);
    return passes;
}

static void ask_driver(const struct event *event, const struct trial *trial,
                       struct evidence *evidence) {
    const bool *is_on = trial->rules.is_on;
    trial_apply_rule(trial, RULE_CULLING);
    limit_to_samples(trial, evidence->samples);
    evidence->keeps_coverage = !evidence->samples ||
                               !(is_on[RULE_ALPHA_TO_COVERAGE] || is_on[RULE_SAMPLE_COVERAGE] ||
                                 is_on[RULE_SAMPLE_MASK]) ||
                               any_passes(trial);
    trial_apply_rule(trial, RULE_DEPTH);
    evidence->passes_depth = !is_on[RULE_DEPTH] || any_passes(trial);
    if (is_on[RULE_DEPTH] && evidence->passes_depth && !evidence->traits->writes_depth &&
        (evidence->samples || event->view.is_layered))
        evidence->passes_depth = any_passes_here(event, trial, evidence->traits);
}

/* Turns the rules on one by one, until no fragment is left. */
static enum outcome find_last_hurdle(const struct event *event, const struct trial *trial,
                                     uint32_t samples) {
    const struct rules *rules = &trial->rules;
    if (rules->is_on[RULE_RASTERIZER_DISCARD])
        return OUTCOME_RASTERIZER_DISCARD;
    if (rules->is_on[RULE_SCISSOR] && !box_holds(rules->scissor, event->spot.x, event->spot.y))
        return OUTCOME_SCISSOR;
    if (!any_passes(trial))
        return OUTCOME_DISCARD;
    trial_apply_rule(trial, RULE_CULLING);
    if (!any_passes(trial))
        return OUTCOME_CULLING;
    limit_to_samples(trial, samples);
    if (samples && !any_passes(trial))
        return OUTCOME_COVERAGE;
    trial_apply_rule(trial, RULE_STENCIL);
    if (!any_passes(trial))
        return OUTCOME_STENCIL;
    trial_apply_rule(trial, RULE_DEPTH);
    return any_passes(trial) ? OUTCOME_WRITTEN : OUTCOME_DEPTH;
}

static void judge_whole_draw(struct event *event, const struct trial *trial, uint32_t samples,
                             const char *why) {
    event->outcome = find_last_hurdle(event, trial, samples);
    if (event->outcome == OUTCOME_SCISSOR)
        event->fields = verdict_scissor(&trial->rules, event->spot);
    else if (event->outcome == OUTCOME_WRITTEN &&
             (event->fields = verdict_mask(event, &trial->rules, true, false)))
        event->outcome = OUTCOME_MASK;
    else
        event->fields = verdict_describe(event->outcome,
                                         json_string(event->outcome == OUTCOME_WRITTEN
                                                         ? "at least one fragment passed every test"
                                                         : "no fragment got past this"),
                                         NULL);
    json_object_set_new(event->fields, "blend", blend_describe(event));
    char note[640];
    snprintf(note, sizeof note, "its fragments are not listed: %s", why);
    json_object_set_new(event->fields, "note", describe_text(note));
}

static void examine(struct event *event, const struct trial *trial,
                    const struct program_traits *traits) {
    int samples = gl_integer(GL_SAMPLES);
    /* The samples of a window, and implicit ones, can be read only once they are resolved. */
    bool is_resolved = samples > 1 && !event->view.planes[event->subject->plane].samples;
    struct evidence evidence = {&trial->rules, traits, rules_primitive(trial->call),
                                .samples = samples <= 1  ? 0
                                           : is_resolved ? ~0u
                                                         : 1u << (event->spot.sample & 31)};
    struct reporting reporting;
    struct bytes words = {0};
    GLuint cover = sieve_cover(trial, event->notes, traits);
    if (cover && !trial_take_result(cover))
        return;
    if (!list_fragments(event, trial, false, &reporting, &words)) {

        judge_whole_draw(event, trial, evidence.samples, reporting.variant.log);
    } else if (*ARRAY_OF(GLuint, words) > MAX_FRAGMENTS) {
        char why[64];
        snprintf(why, sizeof why, "there are %u, and the limit is %d", *ARRAY_OF(GLuint, words),
                 MAX_FRAGMENTS);
        judge_whole_draw(event, trial, evidence.samples, why);
    } else if (*ARRAY_OF(GLuint, words)) {
        evidence.output_type = reporting.output_type;
        ask_driver(event, trial, &evidence);
        fragments_judge(event, &evidence, fragments_in(&words), *ARRAY_OF(GLuint, words));
        if (is_resolved)
            json_object_set_new(
                event->fields, "note",
                json_sprintf(
                    "the values are resolved from %d samples, which may have fared differently",
                    samples));
    }
    bytes_finish(&words);
}

void event_draw(void *data, uint32_t index, struct call *call, void (*run)(struct call *)) {
    struct event *event = data;
    struct trial trial = {event->player, call, .run = run};
    const struct program_traits *traits = programs_traits(event->notes, event->player);
    (void)index;
    if (traits) {
        trial_begin(&trial, traits->stores);
        trial_limit_to_pixel(event->spot.x, event->spot.y);
        examine(event, &trial, traits);
        trial_end(&trial);
    }
    run(call);
}
