/* Chooses one of the fragments on a pixel, and holds it against the pixel's history. */
#include "replay/analysis/probe/probe.h"
#include "replay/query/describe.h"
#include <math.h>

bool record_hides(const struct rules *rules, const struct record *record,
                  const struct record *other, bool is_later) {
    if ((record->flags ^ other->flags) & RECORD_DISCARDED)
        return other->flags & RECORD_DISCARDED;
    const struct record *later = is_later ? record : other, *earlier = is_later ? other : record;
    bool later_passes = !rules->is_on[RULE_DEPTH] || !rules->writes_depth ||
                        rules_compare(rules->depth_function, later->depth, earlier->depth);
    return is_later == later_passes;
}

static json_t *describe_fragment(const struct record *record) {
    return json_pack("{s:o,s:o,s:o,s:b,s:b}", "instance", describe_count(record->instance),
                     "primitive", describe_count(record->primitive), "depth",
                     describe_float(record->depth), "front_facing", record->flags & RECORD_FRONT,
                     "discarded", record->flags & RECORD_DISCARDED);
}

static bool list_fragments(struct probe *probe, struct bytes *fragments) {
    if (!probe_list(probe))
        return false;
    recording_sort(&probe->recording, fragments);
    return !fragments->failed;
}

/* Only the first sample's colour can be given to a shader that fetches, so that one is preferred.
 */
static bool is_better(const struct probe *probe, const struct record *later,
                      const struct record *earlier) {
    if (probe->action.traits.fetches && (later->samples ^ earlier->samples) & 1)
        return later->samples & 1;
    return record_hides(&probe->action.rules, later, earlier, true);
}

/* Its index among all, or SIZE_MAX. The request counts only those that are shaded. */
static size_t choose_fragment(struct probe *probe, const struct bytes *fragments) {
    struct record **records = ARRAY_OF(struct record *, *fragments);
    int64_t wanted = query_number(probe->workspace, "fragment", -1), count = 0, number = -1;
    size_t chosen = SIZE_MAX;
    for (size_t i = 0; i < ARRAY_COUNT(struct record *, *fragments); i++) {
        if (fragment_first_hurdle(&probe->action, records[i]) != OUTCOME_WRITTEN)
            continue;
        if (wanted < 0 ? !count || is_better(probe, records[i], records[chosen])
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

bool probe_is_near(double a, double b) {
    return a == b || (isnan(a) && isnan(b)) ||
           (isfinite(a) && fabs(a - b) <= 1e-3 * fmax(1, fabs(a)));
}

static void check_fragment(struct probe *probe, const struct record *own,
                           const struct record *listed) {
    bool is_float = probe->recording.variant.output_type == VALUE_FLOAT;
    if (own->primitive != listed->primitive ||
        (own->flags ^ listed->flags) & (RECORD_FRONT | RECORD_DISCARDED) ||
        (!probe->history.recording.samples && !(own->flags & RECORD_DISCARDED) &&
         !probe_is_near(own->depth, listed->depth)))
        self_check_add(&probe->check, CHECK_FAILED,
                       "without the logging, the fragment has another depth, face or fate");
    for (int i = 0; i < 4 && !(own->flags & RECORD_DISCARDED); i++) {
        if (is_float ? !probe_is_near(own->output.f[i], listed->output.f[i])
                     : own->output.u[i] != listed->output.u[i])
            self_check_add(&probe->check, CHECK_FAILED,
                           "without the logging, the shader's output has another %s",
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

/* Narrows the recording to the fragment's primitive. */
static void pick_fragment(struct probe *probe, const struct bytes *fragments, size_t index) {
    struct record **records = ARRAY_OF(struct record *, *fragments);
    const struct record *own = records[index];
    probe->chosen = (struct likeness){own->depth, own->samples, .layer = own->layer};
    for (size_t i = 0; i < ARRAY_COUNT(struct record *, *fragments); i++) {
        const struct record *other = records[i];
        if (other->instance != own->instance || other->primitive != own->primitive)
            continue;
        probe->chosen.siblings++;
        probe->chosen.rank += i < index && other->samples == own->samples &&
                              other->layer == own->layer && probe_is_near(other->depth, own->depth);
    }
    probe->recording.invocation = (struct invocation){own->instance, .primitive = own->primitive};
    probe->recording.picks_fragments = true;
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
    pick_fragment(probe, fragments, chosen);
    const struct record *own = probe_run_chosen(probe);
    if (!own)
        return false;
    if (is_listed && agrees)
        check_fragment(probe, own, ARRAY_OF(struct record *, history->fragments)[chosen]);
    else if (is_listed || (history->subject && !history->fields))
        self_check_add(&probe->check, CHECK_FAILED,
                       "without the logging, the draw has another number of fragments there");
    else if (!history->subject)
        self_check_add(&probe->check, CHECK_UNCHECKED, "the draw has no image that can be read");
    json_object_update_new(probe->answer, describe_fragment(own));
    return probe->describe(probe, own);
}

bool probe_pixel(struct probe *probe) {
    int width = probe->width, height = probe->height;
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
