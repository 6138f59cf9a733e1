/* "step" and "step_across". */
#include "core/protocol/step_log.h"
#include "replay/analysis/step/stepping.h"
#include "replay/analysis/step/texels.h"
#include "replay/glsl/lines.h"
#include "replay/glsl/link.h"
#include "replay/player/replacements.h"
#include "replay/query/describe.h"

/* Few steps take more, and a log that needs more than this on average is cut early. */
#define SLOTS_PER_STEP 16

/* Lines are those of the source as it was written. A fix may have added some above the code. */
static void gather_units(struct stepping *stepping, struct plan *plan) {
    const struct probe *probe = &stepping->probe;
    const struct shaders *shaders = probe->action.shaders;
    struct bytes *text = &stepping->source;
    uint32_t order = 0;
    plan->stage = probe->stage;
    text->size = 0;
    for (int i = 0; i < shaders->text.count; i++) {
        const struct source *source = &shaders->sources[i];
        if (source->stage != probe->stage)
            continue;
        if (text->size && text->data[text->size - 1] != '\n')
            bytes_append(text, "\n", 1);
        if (plan->unit_count)
            bytes_append(text, source->text.data, source->text.size);
        else
            replacement_append_source(probe->workspace->player, probe->stage, text);
        plan->units[plan->unit_count++] =
            (struct unit){source, &shaders->syntaxes[i],
                          lines_count_breaks(text) - lines_count_breaks(&source->text), order};
        order += (uint32_t)source->code_count + 1;
    }
}

bool stepping_link(struct stepping *stepping, struct plan *plan) {
    struct probe *probe = &stepping->probe;
    struct map active = {0};
    struct error error;
    gather_units(stepping, plan);
    link_note_inputs(program_for_stage(probe->stage), &active);
    bool is_made = plan_make(plan, &active);
    map_finish(&active);
    if (!is_made)
        return query_fail(probe->workspace, "that shader is too large to step through.");
    struct instrument instrument =
        probe_instrument(probe, ARRAY_OF(struct insertion, plan->weave.insertions),
                         ARRAY_COUNT(struct insertion, plan->weave.insertions));
    instrument.code = text_of(&plan->code);
    instrument.declarations = text_of(&plan->declarations);
    return recording_link(&probe->recording, &probe->action, instrument, &error) ||
           query_fail(probe->workspace, "the %s shader does not link with logging in it: %s.",
                      stage_name(probe->stage), error.text);
}

static bool link_logging(struct probe *probe) {
    struct stepping *stepping = (struct stepping *)probe;
    if (probe_parse(probe) < 0 || !stepping_link(stepping, &stepping->plan))
        return false;
    if (probe->stage != GL_FRAGMENT_SHADER) {
        results_init(&stepping->results, probe);
        probe->recording.how = &stepping->results.how;
    }
    return true;
}

static bool decode_chosen(struct stepping *stepping, const struct record *record) {
    return decode(&stepping->plan, record, stepping->probe.recording.slot_room,
                  stepping->most_steps, &stepping->decoded) ||
           query_fail(stepping->probe.workspace, "out of memory.");
}

static bool describe_log(struct probe *probe, const struct record *record) {
    struct stepping *stepping = (struct stepping *)probe;
    const json_t *step;
    int64_t first_not_finite = -1;
    bool lacks_shared = false;
    if (!decode_chosen(stepping, record))
        return false;
    json_t *log = stepping->decoded.log;
    texels_locate(&probe->action, probe->stage, probe->recording.variant.program, log);
    FOR_EACH (step, log, "steps") {
        if (first_not_finite < 0 && step_not_finite(step))
            first_not_finite = (int64_t)step_index;
        lacks_shared |= field_is(step, "kind", "barrier") && !json_object_get(step, "shared");
    }
    json_object_update_new(probe->answer,
                           json_pack("{s:o,s:I,s:o,s:o,s:b}", "source",
                                     describe_bytes_as_text((const char *)stepping->source.data,
                                                            stepping->source.size),
                                     "limit", (json_int_t)stepping->most_steps, "first_not_finite",
                                     describe_count(first_not_finite), "unlisted",
                                     describe_names(&stepping->plan.unlisted), "is_shared_cut",
                                     lacks_shared && stepping->plan.has_shared_memory));
    json_object_update(probe->answer, log);
    stepping_check(stepping);
    return true;
}

static bool describe_across(struct probe *probe, const struct record *record) {
    struct stepping *stepping = (struct stepping *)probe;
    if (probe->stage != GL_COMPUTE_SHADER)
        return query_fail(probe->workspace, "only a dispatch has workgroups.");
    return decode_chosen(stepping, record) && stepping_across(stepping);
}

/* While the draw's context is still current. */
static void finish(struct probe *probe) {
    struct stepping *stepping = (struct stepping *)probe;
    results_finish(&stepping->results);
    decoded_finish(&stepping->decoded);
    plan_finish(&stepping->plan);
    bytes_finish(&stepping->source);
}

static json_t *run_stepping(struct workspace *workspace,
                            bool (*describe)(struct probe *probe, const struct record *record)) {
    int64_t limit = query_number(workspace, "limit", STEP_DEFAULT_LIMIT);
    if (!limit || limit > STEP_HIGHEST_LIMIT)
        return query_fail(workspace, "the limit must be between 1 and %d steps.",
                          STEP_HIGHEST_LIMIT);
    struct stepping stepping = {
        {workspace, link_logging, describe, finish, .first_slots = 65536,
         .most_slots = SLOTS_PER_STEP * (size_t)limit + (size_t)4 * SHARED_MAX_SLOTS,
         .may_cut = true},
        .most_steps = (size_t)limit};
    return probe_answer(&stepping.probe);
}

static json_t *query_step(struct workspace *workspace) {
    return run_stepping(workspace, describe_log);
}

static json_t *query_step_across(struct workspace *workspace) {
    if (!query_has(workspace, "watch"))
        return query_fail(workspace, "name the variable to show across the workgroup.");
    return run_stepping(workspace, describe_across);
}

static const struct query queries[] = {
    {"step", query_step, "limit " PROBE_NUMBERS, .texts = "stage", .others = "invocation"},
    {"step_across", query_step_across, "limit step", .texts = "stage watch",
     .others = "invocation " PROBE_NUMBERS},
    {0},
};

const struct feature step_feature = {.queries = queries};
