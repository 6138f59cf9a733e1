#include "replay/analysis/frames/explain.h"
#include "replay/analysis/frames/stalls.h"
#include "replay/query/describe.h"
#include <errno.h>
#include <stdlib.h>

#define SLOWEST_CALLS 3

static bool learn_usual_calls(struct explainer *explainer) {
    const struct capture *capture = explainer->times.capture;
    bool is_whole = true;
    EACH_OF (const struct timed_frame, frame, explainer->times.frames) {
        if (!frame_is_ordinary(frame))
            continue;
        explainer->ordinary_count++;
        for (uint32_t call = frame->calls->first_call; call < frame->calls->end_call; call++) {
            uint32_t signature = capture_call(capture, call)->signature;
            is_whole &= map_put(&explainer->usual, signature,
                                map_get(&explainer->usual, signature) +
                                    (uint64_t)frame_share_of_call(capture, frame, call));
        }
    }
    return is_whole;
}

bool explainer_init(struct explainer *explainer, struct capture *capture, struct symbols *symbols,
                    int64_t slow_limit) {
    *explainer = (struct explainer){0};
    samples_init(&explainer->samples, capture, symbols);
    if (!frame_times_init(&explainer->times, capture, slow_limit) ||
        explainer->samples.events.failed)
        return false;
    if (!explainer->times.slow_count)
        return true;
    clock_history_init(&explainer->clocks[0], capture, "gpu_clock");
    clock_history_init(&explainer->clocks[1], capture, "memory_clock");
    return learn_usual_calls(explainer) && suspects_init(&explainer->suspects, &explainer->times);
}

void explainer_finish(struct explainer *explainer) {
    frame_times_finish(&explainer->times);
    samples_finish(&explainer->samples);
    suspects_finish(&explainer->suspects);
    map_finish(&explainer->usual);
    for (size_t i = 0; i < COUNT_OF(explainer->clocks); i++)
        bytes_finish(&explainer->clocks[i].readings);
}

struct kept_explainer {
    struct explainer explainer;
    int64_t slow_us;
};

static void finish_kept(void *kept) {
    explainer_finish(&((struct kept_explainer *)kept)->explainer);
}

struct explainer *explainer_get(struct workspace *workspace) {
    static const struct cache_kind kind = {sizeof(struct kept_explainer), finish_kept};
    const char *folder = query_text(workspace, "symbols");
    int64_t slow_us = query_number(workspace, "slow_us", 0);
    slow_us = slow_us > 0 && slow_us < INT64_MAX / TICKS_IN_MICROSECOND ? slow_us : 0;
    if (!symbols_use_folder(&workspace->symbols, folder)) {
        query_fail(workspace, "cannot read the folder %s: %s.", folder ? folder : "",
                   strerror(errno));
        return NULL;
    }
    struct kept_explainer *kept = workspace_cached(workspace, &kind);
    if (!kept || kept->slow_us != slow_us) {
        if (!(kept = workspace_add_cache(workspace, &kind)))
            return NULL;
        kept->slow_us = slow_us;
        if (!explainer_init(&kept->explainer, workspace->capture, NULL,
                            slow_us * TICKS_IN_MICROSECOND)) {
            workspace_drop_cache(workspace, &kind);
            return NULL;
        }
    }
    kept->explainer.samples.symbols = workspace->symbols;
    return &kept->explainer;
}

static json_t *describe_ticks(int64_t ticks) {
    return json_real(microseconds_of(ticks));
}

static json_t *describe_parts(const int64_t parts[PART_COUNT], enum part first, enum part last) {
    json_t *described = json_object();
    for (enum part part = first; part <= last; part++)
        json_object_set_new(described, part_name(part), describe_ticks(parts[part]));
    return described;
}

static json_t *describe_timed_call(struct capture *capture, const struct frame *frame,
                                   uint32_t call) {
    static const char *const kept[] = {"call", "name", "text", "cpu_us", "device_us"};
    const struct draw *draw = capture_draw_of(capture, call);
    json_t *whole = describe_call(capture, call), *described = json_object();
    describe_times(whole, capture, call);
    for (size_t i = 0; i < COUNT_OF(kept); i++) {
        if (json_object_get(whole, kept[i]))
            json_object_set(described, kept[i], json_object_get(whole, kept[i]));
    }
    json_object_set_new(
        described, "draw",
        describe_count(draw ? draw - ARRAY_OF(struct draw, capture->draws) - frame->first_draw
                            : -1));
    json_decref(whole);
    return described;
}

static json_t *describe_slowest_calls(struct capture *capture, const struct timed_frame *frame) {
    struct {
        int64_t time;
        uint32_t call;
    } slowest[SLOWEST_CALLS + 1] = {0};
    for (uint32_t call = frame->calls->first_call; call < frame->calls->end_call; call++) {
        int64_t time = frame_share_of_call(capture, frame, call);
        size_t rank = SLOWEST_CALLS;
        for (; rank && time > slowest[rank - 1].time; rank--)
            slowest[rank] = slowest[rank - 1];
        slowest[rank].time = time;
        slowest[rank].call = call;
    }
    json_t *list = json_array();
    for (size_t i = 0; i < SLOWEST_CALLS && slowest[i].time; i++)
        json_array_append_new(list, describe_timed_call(capture, frame->calls, slowest[i].call));
    return list;
}

static json_t *describe_slowest_draw(struct capture *capture, const struct frame *frame) {
    const struct draw *slowest = NULL;
    for (uint32_t i = 0; i < frame->draw_count; i++) {
        const struct draw *draw = &ARRAY_OF(struct draw, capture->draws)[frame->first_draw + i];
        if (draw_has_device_time(draw) &&
            (!slowest || draw->device_nanoseconds > slowest->device_nanoseconds))
            slowest = draw;
    }
    return slowest ? describe_timed_call(capture, frame, slowest->call) : json_null();
}

enum part explain_program_part(const struct frame_times *times, const struct timed_frame *frame) {
    enum part most = PART_RAN;
    for (enum part part = PART_WAITED; part <= PART_BLOCKED; part++) {
        if (frame->parts[part] - times->typical_parts[part] >
            frame->parts[most] - times->typical_parts[most])
            most = part;
    }
    return most;
}

static void add_samples(const struct explainer *explainer, const struct timed_frame *frame,
                        json_t *described) {
    json_t *threads = samples_describe_frame(&explainer->samples, frame,
                                             explain_program_part(&explainer->times, frame) !=
                                                 PART_BLOCKED),
           *own = json_array_get(threads, 0);
    own = own && field_integer(own, "tid") == frame->tid ? own : NULL;
    json_object_update_new(
        described,
        json_pack("{s:O?,s:O?,s:O?,s:O?,s:o}", "place", json_object_get(own, "place"), "place_us",
                  json_object_get(own, "time_us"), "place_state", json_object_get(own, "state"),
                  "stack", json_object_get(own, "stack"), "other_threads", threads));
    if (own)
        json_array_remove(json_object_get(described, "other_threads"), 0);
}

static void add_suspects(const struct explainer *explainer, const struct timed_frame *frame,
                         json_t *described) {
    static const char *const fields[SUSPECT_KIND_COUNT] = {"range", "other_range", "cuda"};
    for (enum suspect_kind kind = 0; kind < SUSPECT_KIND_COUNT; kind++)
        json_object_set_new(described, fields[kind],
                            suspects_describe(&explainer->suspects, frame, kind));
}

json_t *explain_frame(const struct explainer *explainer, const struct timed_frame *frame) {
    struct capture *capture = explainer->times.capture;
    json_t *described = json_pack(
        "{s:I,s:o,s:o,s:o,s:b,s:s?,s:n}", "frame", (json_int_t)frame->number, "start_us",
        describe_ticks(frame->start), "duration_us", describe_ticks(frame->end - frame->start),
        "without_jgfx_us", describe_ticks(frame_own_time(frame)), "slow", frame->is_slow, "cause",
        part_name(frame->cause), "sentence");
    if (frame->calls) {
        json_object_update_new(
            described,
            json_pack("{s:n,s:b,s:I,s:o,s:o,s:o,s:o}", "call", "complete",
                      frame->calls->is_complete, "thread", (json_int_t)frame->thread, "parts_us",
                      describe_parts(frame->parts, PART_PROGRAM, PART_JGFX), "outside_gl_us",
                      frame->has_states ? describe_parts(frame->parts, PART_RAN, PART_BLOCKED)
                                        : json_null(),
                      "slowest_calls", describe_slowest_calls(capture, frame), "slowest_draw",
                      describe_slowest_draw(capture, frame->calls)));
        json_object_set_new(described, "stalls", stalls_describe_frame(frame));
        add_samples(explainer, frame, described);
        add_suspects(explainer, frame, described);
    }
    if (frame->is_slow)
        sentence_add(explainer, frame, described);
    return described;
}

static int compare_slowness(const void *left, const void *right) {
    const struct timed_frame *a = *(const struct timed_frame *const *)left,
                             *b = *(const struct timed_frame *const *)right;
    int64_t longer = frame_own_time(b) - frame_own_time(a);
    return !a->calls != !b->calls ? !a->calls - !b->calls
           : longer               ? (longer > 0) - (longer < 0)
                                  : (a > b) - (a < b);
}

static int compare_places(const void *left, const void *right) {
    const struct timed_frame *a = *(const struct timed_frame *const *)left,
                             *b = *(const struct timed_frame *const *)right;
    return (a > b) - (a < b);
}

static json_t *explain_briefly(const struct explainer *explainer, const struct timed_frame *frame) {
    static const char *const kept[] = {"frame", "duration_us", "cause", "sentence", "call"};
    json_t *whole = explain_frame(explainer, frame), *brief = json_object();
    for (size_t i = 0; i < COUNT_OF(kept); i++)
        json_object_set(brief, kept[i], json_object_get(whole, kept[i]));
    json_decref(whole);
    return brief;
}

json_t *explain_slowest(const struct explainer *explainer, size_t most, bool only_chosen) {
    struct bytes slow = {0};
    json_t *list = json_array();
    EACH_OF (const struct timed_frame, frame, explainer->times.frames) {
        if (frame->is_slow && (!only_chosen || frame_is_chosen(explainer->times.capture, frame)))
            bytes_append(&slow, (const void *)&frame, sizeof(void *));
    }
    if (ARRAY_COUNT(void *, slow) > most) {
        qsort(slow.data, ARRAY_COUNT(void *, slow), sizeof(void *), compare_slowness);
        qsort(slow.data, most, sizeof(void *), compare_places);
        slow.size = most * sizeof(void *);
    }
    EACH_OF (const struct timed_frame *, frame, slow)
        json_array_append_new(list, explain_briefly(explainer, *frame));
    bytes_finish(&slow);
    return list;
}

json_t *explain_slow_in_request(struct workspace *workspace, const struct explainer *explainer,
                                size_t most) {
    if (!query_has(workspace, "frame") && !query_has(workspace, "call"))
        return explain_slowest(explainer, most, true);
    const struct frame *calls = query_frame(workspace);
    const struct timed_frame *frame =
        calls ? frame_times_find(&explainer->times, calls->number) : NULL;
    return frame && frame->is_slow ? json_pack("[o]", explain_briefly(explainer, frame))
                                   : json_array();
}

json_t *explain_summary(const struct frame_times *times) {
    static const struct {
        const char *field;
        int percent;
    } percentiles[] = {{"p50_us", 50}, {"p90_us", 90}, {"p99_us", 99}, {"max_us", 100}};
    json_int_t count = ARRAY_COUNT(int64_t, times->sorted);
    json_t *summary = json_pack("{s:I}", "count", count);
    for (size_t i = 0; i < COUNT_OF(percentiles); i++)
        json_object_set_new(
            summary, percentiles[i].field,
            count ? describe_ticks(frame_times_percentile(times, percentiles[i].percent))
                  : json_null());
    json_object_update_new(summary,
                           json_pack("{s:o,s:I}", "slow_us",
                                     count ? describe_ticks(times->slow_limit) : json_null(),
                                     "slow_count", (json_int_t)times->slow_count));
    return summary;
}
