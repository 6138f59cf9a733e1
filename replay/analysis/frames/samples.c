#include "replay/analysis/frames/samples.h"
#include "core/protocol/fields.h"
#include "replay/analysis/frames/whole_spans.h"
#include "replay/query/describe.h"
#include <stdlib.h>

/* More than the sampler takes of all threads in an hour's gap. */
#define MAX_SAMPLES_IN_FRAME 20000

static int compare_ends(const void *left, const void *right) {
    const struct sample *a = left, *b = right;
    return a->end != b->end ? (a->end > b->end) - (a->end < b->end)
                            : (a->tid > b->tid) - (a->tid < b->tid);
}

void samples_init(struct samples *samples, struct capture *capture, struct symbols *symbols) {
    struct event event;
    *samples = (struct samples){capture, .symbols = symbols};
    struct map names = {0};
    whole_spans_name_threads(capture, &names);
    for (struct event_walk walk = {.capture = capture}; event_walk_next(&walk, &event);) {
        if (event.kind == EVENT_STACK && map_get(&names, event.tid))
            event.stack.thread_name = map_get_pointer(&names, event.tid);
        if (event.kind == EVENT_STACK)
            bytes_append(&samples->events,
                         &(struct sample){ticks_of(event.start), ticks_of(event.end), event.tid,
                                          event.stack},
                         sizeof(struct sample));
    }
    map_finish(&names);
    if (samples->events.size)
        qsort(samples->events.data, ARRAY_COUNT(struct sample, samples->events),
              sizeof(struct sample), compare_ends);
}

void samples_finish(struct samples *samples) {
    bytes_finish(&samples->events);
}

const char *sample_state_name(enum thread_state state) {
    static const char *const names[THREAD_STATE_COUNT] = {"running", "blocked", "awaiting_others"};
    return names[state];
}

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

/* Sleeps, locks and copies end in these, and say nothing of who wanted them. */
static bool is_plumbing(const json_t *frame) {
    static const char *const libraries[] = {
        "libc.",  "libc-", "libpthread", "libm.",       "libm-",   "librt",   "libstdc++", "libc++",
        "libgcc", "ld-",   "[vdso]",     "libglib-2.0", "libasan", "libtsan", "libjgfx"};
    const char *module = basename(field_or_empty(frame, "module"));
    for (size_t i = 0; i < COUNT_OF(libraries); i++) {
        if (starts_with(module, libraries[i]))
            return true;
    }
    return !*module || strstr(field_or_empty(frame, "file"), "/include/c++/") ||
           starts_with(field_or_empty(frame, "file"), "/usr/include/") ||
           starts_with(field_or_empty(frame, "function"), "std::");
}

json_t *stack_frame_text(const json_t *frame, bool with_line) {
    const char *function = field_text(frame, "function"), *file = field_text(frame, "file"),
               *module = basename(field_or_empty(frame, "module"));
    if (function && file && with_line)
        return json_sprintf("%s, %s:%lld", function, basename(file),
                            (long long)field_integer(frame, "line"));
    if (function)
        return json_sprintf("%s, %s", function, file ? basename(file) : module);
    return with_line || !*module ? json_sprintf("%s%s0x%llx", module, *module ? "+" : "",
                                                (unsigned long long)field_integer(frame, "offset"))
                                 : json_string(module);
}

/* The innermost frame with a line, since that is the user's own code; or else the innermost that is
 * no plumbing. A thread that runs moves from line to line, so those are left out. */
static json_t *describe_place(const json_t *stack, bool with_line) {
    size_t count = json_array_size(stack), chosen = count;
    for (size_t i = 0; i < count; i++) {
        const json_t *frame = json_array_get(stack, i);
        if (is_plumbing(frame))
            continue;
        chosen = chosen < count ? chosen : i;
        if (field_text(frame, "file")) {
            chosen = i;
            break;
        }
    }
    const json_t *frame = json_array_get(stack, chosen < count ? chosen : 0);
    const char *callee =
        chosen && chosen < count ? field_text(json_array_get(stack, chosen - 1), "function") : NULL;
    json_t *text = stack_frame_text(frame, with_line);
    if (!callee || field_text(frame, "file") || !text)
        return text;
    json_t *longer = json_sprintf("%s, called from %s", callee, json_string_value(text));
    json_decref(text);
    return longer;
}

json_t *sample_describe(const struct samples *samples, const struct sample *sample) {
    json_t *stack =
        symbols_describe_sample(samples->symbols, samples->capture, sample->stack.places);
    return json_pack("{s:o?,s:o}", "place",
                     describe_place(stack, sample->stack.state != THREAD_RUNNING), "stack", stack);
}

static size_t first_ending_after(const struct samples *samples, int64_t time) {
    size_t low = 0, high = ARRAY_COUNT(struct sample, samples->events);
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (ARRAY_OF(struct sample, samples->events)[middle].end <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Adds the time to the sample's place, and returns that. */
static json_t *count_sample(const struct samples *samples, const struct sample *sample,
                            int64_t time, json_t *places) {
    json_t *described = sample_describe(samples, sample),
           *key = json_sprintf("%u %s", sample->tid, field_or_empty(described, "place")),
           *place = json_object_get(places, json_string_value(key));
    if (!place && key && json_object_set(places, json_string_value(key), described) == 0)
        json_object_update_new(place = described,
                               json_pack("{s:I,s:o,s:s}", "tid", (json_int_t)sample->tid, "name",
                                         describe_text(sample->stack.thread_name), "state",
                                         sample_state_name(sample->stack.state)));
    json_object_set_new(place, "time_us",
                        json_real(field_number(place, "time_us") + microseconds_of(time)));
    json_decref(described);
    json_decref(key);
    return place;
}

struct ranked {
    int rank;
    json_t *place;
};

static int compare_ranks(const void *left, const void *right) {
    const struct ranked *a = left, *b = right;
    double longer = field_number(b->place, "time_us") - field_number(a->place, "time_us");
    json_int_t later = field_integer(a->place, "tid") - field_integer(b->place, "tid");
    return a->rank != b->rank ? a->rank - b->rank
           : longer != 0      ? (longer > 0) - (longer < 0)
                              : (later > 0) - (later < 0);
}

static json_t *list_in_order(const struct map *longest, uint32_t own_tid) {
    struct bytes all = {0};
    json_t *list = json_array();
    for (struct map_entry *entry = NULL; (entry = map_next(longest, entry));) {
        json_t *place = (json_t *)(uintptr_t)entry->value;
        int rank = entry->key == own_tid ? 0 : 1 + field_is(place, "state", "awaiting_others");
        bytes_append(&all, &(struct ranked){rank, place}, sizeof(struct ranked));
    }
    if (all.size)
        qsort(all.data, ARRAY_COUNT(struct ranked, all), sizeof(struct ranked), compare_ranks);
    EACH_OF (struct ranked, ranked, all)
        json_array_append(list, ranked->place);
    bytes_finish(&all);
    return list;
}

json_t *samples_describe_frame(const struct samples *samples, const struct timed_frame *frame,
                               bool is_running) {
    json_t *places = json_object();
    struct map longest = {0};
    size_t first = first_ending_after(samples, frame->start),
           end = first_ending_after(samples, frame->end);
    for (size_t i = first; i < end && i - first < MAX_SAMPLES_IN_FRAME; i++) {
        const struct sample *sample = &ARRAY_OF(struct sample, samples->events)[i];
        if (sample->tid == frame->tid && (sample->stack.state == THREAD_RUNNING) != is_running)
            continue;
        json_t *place =
            count_sample(samples, sample, frame_overlap(frame, sample->start, sample->end), places);
        if (field_number(place, "time_us") >
            field_number(map_get_pointer(&longest, sample->tid), "time_us"))
            map_put_pointer(&longest, sample->tid, place);
    }
    json_t *list = list_in_order(&longest, frame->tid);
    map_finish(&longest);
    json_decref(places);
    return list;
}
