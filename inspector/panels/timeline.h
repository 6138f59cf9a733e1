/* What the files of the Timeline panel share. Times are microseconds on the device's clock. */
#pragma once
#include "inspector/client/times.h"
#include "inspector/panels/panels.h"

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
    bool is_own; /* jgfx's time, which is not the call's */
};

/* timeline_tracks.c */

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
