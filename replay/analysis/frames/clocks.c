#include "replay/analysis/frames/clocks.h"
#include "replay/analysis/telemetry/series.h"
#include <stdlib.h>

/* The sensors are read at least this often. */
#define READING_LASTS_US 1100000

static int compare_values(const void *left, const void *right) {
    double a = ((const struct reading *)left)->value, b = ((const struct reading *)right)->value;
    return (a > b) - (a < b);
}

static int compare_moments(const void *left, const void *right) {
    int64_t a = ((const struct reading *)left)->time_us,
            b = ((const struct reading *)right)->time_us;
    return (a > b) - (a < b);
}

void clock_history_init(struct clock_history *clock, const struct capture *capture,
                        const char *kind) {
    telemetry_readings(capture, kind, &clock->readings);
    size_t count = ARRAY_COUNT(struct reading, clock->readings);
    if (!count)
        return;
    qsort(clock->readings.data, count, sizeof(struct reading), compare_values);
    clock->usual = ARRAY_OF(struct reading, clock->readings)[count / 2].value;
    qsort(clock->readings.data, count, sizeof(struct reading), compare_moments);
}

double clock_history_lowest(const struct clock_history *clock, const struct timed_frame *frame) {
    const struct reading *readings = ARRAY_OF(struct reading, clock->readings);
    int64_t start = frame->start / TICKS_IN_MICROSECOND, end = frame->end / TICKS_IN_MICROSECOND;
    size_t low = 0, count = ARRAY_COUNT(struct reading, clock->readings);
    for (size_t high = count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (readings[middle].time_us <= end)
            low = middle + 1;
        else
            high = middle;
    }
    double lowest = clock->usual;
    /* Those inside the frame, and the last before it. */
    while (low-- && readings[low].time_us > start - READING_LASTS_US) {
        lowest = readings[low].value < lowest ? readings[low].value : lowest;
        if (readings[low].time_us <= start)
            break;
    }
    return lowest;
}
