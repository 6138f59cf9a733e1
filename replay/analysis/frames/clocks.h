/* How fast one of the board's clocks ran, in MHz. */
#pragma once
#include "replay/analysis/frames/times.h"

struct clock_history {
    struct bytes readings; /* struct reading, by time */
    double usual;
};

/* `kind` is that of its samples. Zero `clock` first. */
void clock_history_init(struct clock_history *clock, const struct capture *capture,
                        const char *kind);
/* The usual rate, if it was never below that in the frame. */
double clock_history_lowest(const struct clock_history *clock, const struct timed_frame *frame);
