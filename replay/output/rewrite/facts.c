/* Carries over the facts and events that still hold for a rewritten capture. */
#include "core/format/record.h"
#include "core/format/writer.h"
#include "replay/analysis/frames/whole_spans.h"
#include "replay/output/rewrite/redaction.h"
#include "replay/output/rewrite/rewrite.h"
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Samples this near the frames are kept, so that slow sensors still have a value there. */
#define MARGIN_MICROSECONDS 1e6
#define FLUSH_SIZE ((size_t)1 << 20)

struct period {
    double start, end; /* in microseconds; both 0 if no call was timed */
};

static struct period kept_period(const struct selection *selection) {
    const struct capture *capture = selection->capture;
    struct period period = {0};
    for (size_t i = 0; i < ARRAY_COUNT(struct frame, capture->frames); i++) {
        const struct frame *frame = &ARRAY_OF(struct frame, capture->frames)[i];
        for (uint32_t call = frame->first_call; selection->frames[i] && call < frame->end_call;
             call++) {
            const struct call_time *time = measures_time_of(&capture->measures, call);
            if (!time)
                continue;
            double start = (double)time->start * RECORD_TICK_NANOSECONDS / 1e3;
            period.start = period.end ? period.start : start;
            period.end = start + time->duration * RECORD_TICK_NANOSECONDS / 1e3;
        }
    }
    return period;
}

static void add_frame_list(const struct selection *selection, struct writer *writer) {
    const struct frame *frames = ARRAY_OF(struct frame, selection->capture->frames);
    size_t count = ARRAY_COUNT(struct frame, selection->capture->frames);
    struct bytes text = {0};
    for (size_t first = 0, last; first < count && text.size < FLUSH_SIZE; first = last + 1) {
        char part[32];
        last = first;
        if (!selection->frames[first])
            continue;
        while (last + 1 < count && selection->frames[last + 1] &&
               frames[last + 1].number == frames[last].number + 1)
            last++;
        int length =
            snprintf(part, sizeof part, "%s%u", text.size ? "," : "", frames[first].number);
        if (last > first)
            length +=
                snprintf(part + length, sizeof part - (size_t)length, "-%u", frames[last].number);
        bytes_append(&text, part, (size_t)length);
    }
    bytes_append(&text, "", 1);
    if (!text.failed)
        writer_add_fact(writer, "frames", (const char *)text.data);
    bytes_finish(&text);
}

static bool is(const struct fact *fact, const char *key) {
    return strcmp(fact->key, key) == 0;
}

static bool touches(const struct event *event, struct period period, bool keeps_end) {
    return (double)event->end / 1e3 >= period.start &&
           (keeps_end || (double)event->start / 1e3 <= period.end);
}

/* Stacks and the names of ranges tell of the program's code, and jgfx's own tracks do not. */
static bool is_harmless(const struct event *event) {
    return event->kind == EVENT_FRAME || event->kind == EVENT_DRAW_START ||
           (event->kind == EVENT_SPAN && (strcmp(event->span.track, TRACK_THREAD_STATE) == 0 ||
                                          strcmp(event->span.track, TRACK_GPU_WAIT) == 0 ||
                                          strcmp(event->span.track, TRACK_HANDOVER) == 0));
}

/* A range has an event for its beginning too, which is needed only if it has none for its end. */
static void add_spans(const struct selection *selection, struct period period, bool keeps_end,
                      struct writer *writer) {
    struct whole_spans spans;
    whole_spans_init(&spans, selection->capture);
    for (struct event event; whole_spans_next(&spans, &event);) {
        if (!touches(&event, period, keeps_end))
            continue;
        if (!selection->redaction || is_harmless(&event))
            writer_add_events(writer, spans.walk.latest);
        else
            selection->redaction->tallies[TALLY_SPANS]++;
    }
    if (spans.has_failed)
        writer->error = ENOMEM;
    whole_spans_finish(&spans);
}

static void count_dropped(struct redaction *redaction, const struct event *event) {
    redaction->tallies[TALLY_SAMPLED_STACKS] += event->kind == EVENT_STACK;
    redaction->tallies[TALLY_PATHS] += event->kind == EVENT_MODULE;
    redaction->tallies[TALLY_GIVEN_THREAD_NAMES] += event->kind == EVENT_THREAD_NAME;
}

/* A frame begins where the one before it ends, which can be long before its first call. */
static void add_events(const struct selection *selection, struct period period,
                       struct writer *writer) {
    const struct capture *capture = selection->capture;
    bool keeps_end = selection->frames[ARRAY_COUNT(struct frame, capture->frames) - 1];
    struct event event;
    for (struct event_walk walk = {.capture = capture}; event_walk_next(&walk, &event);) {
        const struct frame *frame =
            event.kind == EVENT_FRAME ? capture_find_frame(capture, event.frame.number) : NULL;
        if (frame && selection->frames[frame - ARRAY_OF(struct frame, capture->frames)])
            period.start = fmin(period.start, (double)event.start / 1e3);
    }
    for (struct event_walk walk = {.capture = capture}; event_walk_next(&walk, &event);) {
        bool is_wanted = event.kind == EVENT_FRAME || event.kind == EVENT_MODULE ||
                         event.kind == EVENT_THREAD_NAME || touches(&event, period, keeps_end);
        if (event.kind == EVENT_SPAN || event.kind == EVENT_OPEN_SPAN)
            continue;
        if (is_wanted && (!selection->redaction || is_harmless(&event)))
            writer_add_events(writer, walk.latest);
        else if (is_wanted)
            count_dropped(selection->redaction, &event);
    }
    add_spans(selection, period, keeps_end, writer);
}

void rewrite_facts(const struct selection *selection, struct writer *writer) {
    const struct capture *capture = selection->capture;
    const char *complete = capture_fact(capture, "complete");
    bool keeps_end = selection->frames[ARRAY_COUNT(struct frame, capture->frames) - 1];
    struct period period = kept_period(selection);
    for (size_t i = 0; i < ARRAY_COUNT(struct fact, capture->facts); i++) {
        const struct fact *fact = &ARRAY_OF(struct fact, capture->facts)[i];
        bool is_sample = is(fact, "sample");
        double time = is_sample ? (double)strtoll(fact->value, NULL, 10) : 0;
        bool is_stale = is(fact, "frames") || is(fact, "complete") ||
                        (!keeps_end && (is(fact, "ending") || is(fact, "unwritten_call"))) ||
                        (selection->is_reduced && (is_sample || is(fact, "output"))) ||
                        (is_sample && period.end &&
                         (time < period.start - MARGIN_MICROSECONDS ||
                          time > period.end + MARGIN_MICROSECONDS));
        if (!is_stale &&
            (!selection->redaction || redaction_keeps_fact(selection->redaction, fact)))
            writer_add_fact(writer, fact->key, fact->value);
        if (writer->facts.size >= FLUSH_SIZE)
            writer_flush(writer);
    }
    if (!selection->is_reduced)
        add_events(selection, period, writer);
    add_frame_list(selection, writer);
    writer_add_fact(writer, "complete",
                    !keeps_end || (complete && strcmp(complete, "yes") == 0) ? "yes" : "no");
}
