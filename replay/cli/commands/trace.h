/* What the files of jgfx trace share. */
#pragma once
#include "replay/analysis/frames/explain.h"

/* Viewers group tracks by process, so each place of measurement is one. */
enum process {
    PROCESS_CPU = 1,
    PROCESS_DEVICE_GPU,
    PROCESS_REPLAY,
    PROCESS_BOARD,
    PROCESS_FRAMES,
    PROCESS_OTHER_WORK,
    PROCESS_COUNT
};

struct trace {
    struct capture *capture;
    FILE *out;
    json_int_t events;
    bool has_failed;
    const struct frame *frame;
};

/* These take the last reference. */
void trace_put(struct trace *trace, json_t *event);
void trace_name_track(struct trace *trace, const char *what, enum process process, json_int_t track,
                      json_t *name);

/* trace_frames.c. `only` is one frame, or NULL for all. */
void trace_put_frames(struct trace *trace, const struct explainer *explainer,
                      const struct frame *only);
void trace_put_general_tracks(struct trace *trace, const struct explainer *explainer,
                              const struct frame *only);
