/* The general tracks of a capture: its span events, and the sampled stacks of each thread, laid out
 * so that a viewer can draw them. Times are ticks. */
#pragma once
#include "replay/analysis/frames/samples.h"

struct track_span {
    int64_t start, end;
    const char *name;
    struct cursor event;         /* a span event's bytes, or else */
    const struct sample *sample; /* the first of those that it stands for */
    uint32_t track;
    /* Spans of one lane nest properly. Those of one row do not overlap at all. */
    uint16_t lane, row;
};

struct general_track {
    const char *kind, *label;
    const char *thread_name; /* NULL if it is not known */
    uint32_t tid, thread;    /* the second as calls have it, or 0 if the thread made none */
    uint16_t lane_count, row_count;
    size_t first_span, span_count;
    bool is_idle; /* of stacks: the thread only ever waited for others */
};

struct tracks {
    const struct samples *samples;
    struct bytes list;  /* struct general_track, in the order in which they are best shown */
    struct bytes spans; /* struct track_span, by track, and then outer and earlier ones first */
    size_t left_out;    /* spans past the limits of tracks, lanes or depth */
    json_t *texts;      /* holds names */
};

/* Of the spans that touch that time. False without memory; it needs finishing either way. */
bool tracks_init(struct tracks *tracks, const struct samples *samples, int64_t from, int64_t to);
void tracks_finish(struct tracks *tracks);
/* Its values, with times as "_us"; or of a sample, its "state" and its "stack" as texts. */
json_t *track_span_details(const struct tracks *tracks, const struct track_span *span);
/* What to call the track, without its thread. */
json_t *track_title(const struct general_track *track);
/* Sentences that say why the capture lacks ranges or CUDA's work. */
json_t *tracks_describe_problems(const struct capture *capture);
