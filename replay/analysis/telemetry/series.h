/* What the device was doing, from the capture's "sample" facts. */
#pragma once
#include "replay/query/query.h"

/* An array of series, as docs/queries.md describes them. */
json_t *telemetry_series(const struct capture *capture, bool with_samples);

struct reading {
    int64_t time_us;
    double value;
};

/* Appends those of one kind, such as "gpu_clock". */
void telemetry_readings(const struct capture *capture, const char *kind, struct bytes *readings);
/* Maps each thread's id in the kernel to its latest name, which the capture holds. */
void telemetry_thread_names(const struct capture *capture, struct map *names);
