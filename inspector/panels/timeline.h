/* What the files of the Timeline panel share. Times are microseconds on the device's clock. */
#pragma once
#include "inspector/client/times.h"
#include "inspector/model/frame_times.h"
#include "inspector/panels/panels.h"
#include "inspector/ui/scroller.h"

/* The part of time that is in sight, and where. */
struct axis {
    double from, to;
    double origin; /* what the ruler counts from */
    float x, width;
};

struct track {
    const struct span *spans; /* in order, and apart */
    int count;
    const struct reply *names;
    const char *meaning;
    uint32_t color;
    bool is_own;                            /* jgfx's time, which is not the call's */
    uint32_t (*color_of)(const char *name); /* for spans that are wide enough; may be NULL */
};

struct view {
    struct axis axis;
    int frame;
    enum scope {
        SCOPE_ALL,
        SCOPE_FRAME, /* the selected one */
        SCOPE_FREE,
    } scope;
    struct scroller scroller;
    double height; /* of the tracks, in the latest pass */
    /* The replay's track, and the answers that it was made from. */
    struct span *replayed;
    int replayed_count;
    struct reply *timeline, *profile;
};

/* What one pass draws from. */
struct page {
    struct view *view;
    struct inspector *inspector;
    const struct reply *timeline;
    const json_t *series;
    struct frame_times times;
    const struct timed_frame *frame; /* the selected one, or NULL */
    struct touch touch;
    double y;
    long long selected_call;
    const struct span *selected; /* the longest of that call's spans */
};

/* timeline.c: brings that frame into sight, or with NULL whichever is selected. */
void timeline_show_frame(struct panel *panel, const struct timed_frame *frame);

/* timeline_rows.c */
void page_draw_rows(struct page *page, const struct reply *telemetry);

/* timeline_frames.c: a block for each frame, or with `as_graph` a bar as high as its time. */
void page_draw_frames(const struct page *page, struct rect area, const struct point *pointer,
                      bool as_graph);

/* timeline_tracks.c */

float axis_x_of(const struct axis *axis, double time);
double axis_time_at(const struct axis *axis, float x);

/* In as many digits as tell apart times that differ by `step`. */
struct phrase axis_phrase(const struct axis *axis, double time, double step);
/* Its lines go on down through `plot`. */
void axis_draw_ruler(const struct axis *axis, struct rect ruler, struct rect plot);
/* Returns the span under the pointer, if that is given, or NULL. */
const struct span *track_draw(const struct track *track, const struct axis *axis, struct rect area,
                              const struct point *pointer);
/* NULL if the call has no span there. */
const struct span *track_find_call(const struct track *track, long long call);
void span_draw_selected(const struct span *span, const struct axis *axis, struct rect area);
/* One series of "telemetry". */
void series_draw(const json_t *series, const struct axis *axis, struct rect area,
                 const struct point *pointer);
/* `series` is its JSON. */
double series_time(const void *series, int sample);
