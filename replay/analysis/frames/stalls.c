#include "replay/analysis/frames/stalls.h"

struct sum {
    const struct frame *first, *last;
    json_int_t counts[STALL_KIND_COUNT];
};

static void add(struct sum *sum, const struct timed_frame *frame) {
    sum->first = sum->first ? sum->first : frame->calls;
    sum->last = frame->calls;
    for (int kind = 0; kind < STALL_KIND_COUNT; kind++)
        sum->counts[kind] += frame->stalls[kind];
}

static json_t *describe(const struct sum *sum) {
    static const char *const names[STALL_KIND_COUNT] = {"finishes", "reads", "maps", "waits"};
    json_t *described = json_object();
    json_int_t total = 0;
    for (int kind = 0; kind < STALL_KIND_COUNT; kind++) {
        json_object_set_new(described, names[kind], json_integer(sum->counts[kind]));
        total += sum->counts[kind];
    }
    json_object_set_new(described, "total", json_integer(total));
    return described;
}

json_t *stalls_describe_frame(const struct timed_frame *frame) {
    struct sum sum = {0};
    add(&sum, frame);
    return frame->has_stalls ? describe(&sum) : json_null();
}

static void end_range(struct sum *range, json_t *ranges) {
    json_t *described = describe(range);
    json_object_update_new(described,
                           json_pack("{s:I,s:I}", "first_frame", (json_int_t)range->first->number,
                                     "last_frame", (json_int_t)range->last->number));
    json_array_append_new(ranges, described);
    *range = (struct sum){0};
}

json_t *stalls_describe_capture(const struct frame_times *times) {
    struct sum all = {0}, range = {0};
    json_t *ranges = json_array();
    EACH_OF (const struct timed_frame, frame, times->frames) {
        if (!frame->calls || !frame->has_stalls)
            continue;
        if (range.first && range.first->range_start != frame->calls->range_start)
            end_range(&range, ranges);
        add(&range, frame);
        add(&all, frame);
    }
    if (!range.first) {
        json_decref(ranges);
        return json_null();
    }
    end_range(&range, ranges);
    json_t *described = describe(&all);
    json_object_set_new(described, "ranges", ranges);
    return described;
}
