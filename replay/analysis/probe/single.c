/* The variables of one fragment or one vertex. */
#include "replay/analysis/probe/probe.h"
#include "replay/query/describe.h"
#include <math.h>

#define MAX_RESULT_SLOTS ((size_t)4 << 20)
#define MAX_RECORD_SLOTS 65536

bool probe_run(struct probe *probe) {
    int64_t turn = query_number(probe->workspace, "turn", 0);
    probe->recording.turn = turn < INT32_MAX ? (int)turn : INT32_MAX;
    return recording_run(&probe->recording, &probe->action) ||
           query_fail(probe->workspace, "this driver would not run the draw with a probe in it.");
}

bool record_hides(const struct rules *rules, const struct record *record,
                  const struct record *other, bool is_later) {
    if ((record->flags ^ other->flags) & RECORD_DISCARDED)
        return other->flags & RECORD_DISCARDED;
    const struct record *later = is_later ? record : other, *earlier = is_later ? other : record;
    bool later_passes = !rules->is_on[RULE_DEPTH] || !rules->writes_depth ||
                        rules_compare(rules->depth_function, later->depth, earlier->depth);
    return is_later == later_passes;
}

/* Runs again with more room if the first guess was too small. */
static bool run_whole(struct probe *probe, size_t wanted) {
    struct recording *recording = &probe->recording;
    recording->room = 16;
    recording->slot_room = 512;
    for (int attempt = 0; attempt < 3; attempt++) {
        if (!probe_run(probe))
            return false;
        size_t count = recording_tally(recording)->records, slots = 1;
        count = count < wanted ? count : wanted;
        for (size_t i = 0; i < count && i < recording->room; i++) {
            if (recording_at(recording, i)->slot_count > slots)
                slots = recording_at(recording, i)->slot_count;
        }
        if (count <= recording->room && slots <= recording->slot_room)
            return true;
        if (slots > MAX_RECORD_SLOTS || count * (slots + 3) > MAX_RESULT_SLOTS)
            break;
        recording->room = count;
        recording->slot_room = slots;
    }
    return query_fail(probe->workspace,
                      "there are too many values there to list. Name one variable or element.");
}

static void describe_record(struct probe *probe, const struct record *record) {
    json_object_update_new(
        probe->answer,
        json_pack("{s:I,s:[],s:[]}", "runs", (json_int_t)record->runs, "variables", "shortened"));
    struct type type = {(uint8_t)(record->type / 8), record->type % 8, .columns = 1};
    if (probe->expression && type.base >= TYPE_BOOL && type.base <= TYPE_FLOAT && type.rows <= 4)
        bytes_append(&probe->variables,
                     &(struct variable){probe->expression, .scope = "expression", .type = type},
                     sizeof(struct variable));
    slots_describe(&probe->variables, record->slots, record->slot_count, probe->answer);
}

static json_t *describe_fragment(const struct record *record) {
    return json_pack("{s:o,s:o,s:o,s:b,s:b}", "instance", describe_count(record->instance),
                     "primitive", describe_count(record->primitive), "depth",
                     describe_float(record->depth), "front_facing", record->flags & RECORD_FRONT,
                     "discarded", record->flags & RECORD_DISCARDED);
}

static bool list_fragments(struct probe *probe, struct bytes *fragments) {
    if (!run_whole(probe, SIZE_MAX))
        return false;
    recording_sort(&probe->recording, fragments);
    return !fragments->failed;
}

/* Its index among all, or SIZE_MAX. The request counts only those that are shaded. */
static size_t choose_fragment(struct probe *probe, const struct bytes *fragments) {
    struct record **records = ARRAY_OF(struct record *, *fragments);
    int64_t wanted = query_number(probe->workspace, "fragment", -1), count = 0, number = -1;
    size_t chosen = SIZE_MAX;
    for (size_t i = 0; i < ARRAY_COUNT(struct record *, *fragments); i++) {
        if (fragment_first_hurdle(&probe->action, records[i]) != OUTCOME_WRITTEN)
            continue;
        if (wanted < 0
                ? !count || record_hides(&probe->action.rules, records[i], records[chosen], true)
                : count == wanted) {
            chosen = i;
            number = count;
        }
        count++;
    }
    json_object_update_new(probe->answer, json_pack("{s:I,s:I}", "fragment", (json_int_t)number,
                                                    "fragments", (json_int_t)count));
    if (!count)
        query_fail(probe->workspace,
                   "the draw has no fragment at %lld,%lld: it misses that pixel, or is culled "
                   "or scissored there. Choose another pixel or another draw.",
                   (long long)field_integer(probe->answer, "x"),
                   (long long)field_integer(probe->answer, "y"));
    else if (number < 0)
        query_fail(probe->workspace, "that pixel has fragments 0 to %lld, and no fragment %lld.",
                   (long long)count - 1, (long long)wanted);
    return chosen;
}

/* The two come from different compilations. */
static bool is_near(float a, float b) {
    return a == b || (isnan(a) && isnan(b)) || fabsf(a - b) <= 1e-3f * fmaxf(1, fabsf(a));
}

static void check_fragment(struct probe *probe, const struct record *own,
                           const struct record *listed) {
    bool is_float = probe->recording.variant.output_type == VALUE_FLOAT;
    if (own->primitive != listed->primitive ||
        (own->flags ^ listed->flags) & (RECORD_FRONT | RECORD_DISCARDED) ||
        (!probe->history.recording.samples && !(own->flags & RECORD_DISCARDED) &&
         !is_near(own->depth, listed->depth)))
        self_check_add(&probe->check, CHECK_FAILED,
                       "without the probe, the fragment has another depth, face or fate");
    for (int i = 0; i < 4 && !(own->flags & RECORD_DISCARDED); i++) {
        if (is_float ? !is_near(own->output.f[i], listed->output.f[i])
                     : own->output.u[i] != listed->output.u[i])
            self_check_add(&probe->check, CHECK_FAILED,
                           "without the probe, the shader's output has another %s",
                           (const char *[]){"red", "green", "blue", "alpha"}[i]);
    }
    if (probe->recording.under && probe->history.recording.samples && !(listed->samples & 1))
        self_check_add(&probe->check, CHECK_FAILED,
                       "the shader was given the first sample's colour to fetch, and the fragment "
                       "covers only other samples");
    if (listed->layer >= 0 && listed->layer != probe->history.view.layer)
        self_check_add(&probe->check, CHECK_UNCHECKED,
                       "only fragments of the first layer are checked");
}

/* It runs under no rule, as the history does, so that the two lists run side by side. */
static bool describe_chosen(struct probe *probe, struct bytes *fragments) {
    const struct event *history = &probe->history;
    if (!list_fragments(probe, fragments))
        return false;
    bool is_listed = history->forecast.is_made, agrees = fragments->size == history->fragments.size;
    size_t chosen = choose_fragment(
        probe, is_listed && agrees && history->unders.size ? &history->fragments : fragments);
    if (chosen == SIZE_MAX)
        return false;
    if (is_listed && agrees && history->unders.size && history->before.has[PLANE_COLOR] && chosen) {
        probe->recording.under = &ARRAY_OF(union texel, history->unders)[chosen];
        if (!list_fragments(probe, fragments) || fragments->size != history->fragments.size)
            return false;
    }
    const struct record *own = ARRAY_OF(struct record *, *fragments)[chosen];
    if (is_listed && agrees)
        check_fragment(probe, own, ARRAY_OF(struct record *, history->fragments)[chosen]);
    else if (is_listed || (history->subject && !history->fields))
        self_check_add(&probe->check, CHECK_FAILED,
                       "without the probe, the draw has another number of fragments there");
    else if (!history->subject)
        self_check_add(&probe->check, CHECK_UNCHECKED, "the draw has no image that can be read");
    json_object_update_new(probe->answer, describe_fragment(own));
    describe_record(probe, own);
    return true;
}

bool probe_pixel(struct probe *probe, int width, int height) {
    int64_t x = query_number(probe->workspace, "x", 0), y = query_number(probe->workspace, "y", 0);
    struct bytes fragments = {0};
    if (x >= width || y >= height)
        return query_fail(probe->workspace, "pixel %lld,%lld is outside the draw's %dx%d target.",
                          (long long)x, (long long)y, width, height);
    json_object_update_new(probe->answer,
                           json_pack("{s:I,s:I}", "x", (json_int_t)x, "y", (json_int_t)y));
    probe->recording.lifted = RULES_FROM(RULE_RASTERIZER_DISCARD);
    probe->recording.box = (struct box){(GLint)x, height - 1 - (GLint)y, 1, 1};
    bool is_done = describe_chosen(probe, &fragments);
    bytes_finish(&fragments);
    return is_done;
}

static int as_shader_int(int64_t number) {
    return number <= INT32_MAX ? (int)number : -1;
}

bool probe_vertex(struct probe *probe) {
    int64_t vertex = query_number(probe->workspace, "vertex", 0),
            instance = query_number(probe->workspace, "instance", 0);
    probe->recording.vertex = as_shader_int(vertex);
    probe->recording.instance = as_shader_int(instance);
    if (!run_whole(probe, 1))
        return false;
    struct tally tally = *recording_tally(&probe->recording);
    uint32_t first = ~tally.first_vertex_inverted;
    if (!tally.first_vertex_inverted)
        return query_fail(probe->workspace, "the draw runs its vertex shader for no vertex.");
    if (!query_has(probe->workspace, "vertex") && first) {
        probe->recording.vertex = as_shader_int(vertex = first);
        if (!run_whole(probe, 1))
            return false;
    }
    if (!recording_tally(&probe->recording)->records)
        return query_fail(probe->workspace,
                          "the draw does not use vertex %lld in instance %lld. Its vertices lie "
                          "between %u and %u, and its last instance is %u.",
                          (long long)vertex, (long long)instance, first, tally.last_vertex,
                          tally.last_instance);
    json_object_update_new(
        probe->answer,
        json_pack("{s:I,s:I,s:I,s:I,s:I}", "vertex", (json_int_t)vertex, "instance",
                  (json_int_t)instance, "first_vertex", (json_int_t)first, "last_vertex",
                  (json_int_t)tally.last_vertex, "instances", (json_int_t)tally.last_instance + 1));
    describe_record(probe, recording_at(&probe->recording, 0));
    self_check_add(&probe->check, CHECK_UNCHECKED, "only the probe of one pixel is checked");
    return true;
}
