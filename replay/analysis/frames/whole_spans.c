#include "replay/analysis/frames/whole_spans.h"
#include "core/base/hash.h"

uint64_t span_kind_key(const struct span_event *span, uint64_t seed) {
    const char *const texts[] = {span->track, span->label, span->name};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        seed = hash_bytes(texts[i], strlen(texts[i]), seed + 1);
    return seed;
}

static bool is_span(const struct event *event) {
    return event->kind == EVENT_SPAN || event->kind == EVENT_OPEN_SPAN;
}

static uint64_t key_of(const struct event *event) {
    return span_kind_key(&event->span, hash_bytes(&event->start, sizeof event->start, event->tid));
}

static int64_t end_of_calls(const struct capture *capture) {
    size_t count = ARRAY_COUNT(struct call_time, capture->measures.times);
    const struct call_time *last =
        count ? measures_time_of(&capture->measures, (uint32_t)count - 1) : NULL;
    double end = last ? ((double)last->start + last->duration) * RECORD_TICK_NANOSECONDS : 0;
    return end > 0 && end < 0x1p60 ? (int64_t)end : 0;
}

void whole_spans_init(struct whole_spans *spans, const struct capture *capture) {
    struct event event;
    *spans = (struct whole_spans){.walk.capture = capture, .end = end_of_calls(capture)};
    for (struct event_walk walk = spans->walk; event_walk_next(&walk, &event);) {
        spans->end = event.end > spans->end ? event.end : spans->end;
        if (event.kind == EVENT_OPEN_SPAN ||
            (event.kind == EVENT_SPAN && map_get(&spans->latest, key_of(&event))))
            spans->has_failed |= !map_put_pointer(&spans->latest, key_of(&event), walk.latest.at);
    }
}

bool whole_spans_next(struct whole_spans *spans, struct event *event) {
    while (event_walk_next(&spans->walk, event)) {
        if (!is_span(event))
            continue;
        if (event->kind == EVENT_SPAN)
            return true;
        if (map_get_pointer(&spans->latest, key_of(event)) != spans->walk.latest.at)
            continue;
        /* With no length it would pass for a mark. */
        if (event->end == event->start)
            event->end = spans->end + RECORD_TICK_NANOSECONDS;
        return true;
    }
    return false;
}

void whole_spans_finish(struct whole_spans *spans) {
    map_finish(&spans->latest);
}

void whole_spans_name_threads(const struct capture *capture, struct map *names) {
    struct event event;
    for (struct event_walk walk = {.capture = capture}; event_walk_next(&walk, &event);) {
        if (event.kind == EVENT_THREAD_NAME)
            map_put_pointer(names, event.tid, event.thread_name);
    }
}
