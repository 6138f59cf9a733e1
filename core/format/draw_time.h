/* How a draw was timed on the device. The numbers are stored in captures. */
#pragma once

enum draw_timer {
    TIMER_NONE,
    TIMER_QUERIES,
    TIMER_DISJOINT, /* queries whose result the driver disowned */
    /* The CPU clock, from one glFinish to the next. */
    TIMER_CLOCK_FOR_SOFTWARE,
    TIMER_CLOCK_FOR_LACK,
    TIMER_COUNT,
};
