/* The queries of docs/queries.md, and what they share. */
#pragma once
#include "replay/query/query.h"
#include "replay/analysis/timing/measure.h"

json_t *query_profile(struct workspace *workspace);
json_t *query_pixel_counts(struct workspace *workspace);
json_t *query_timeline(struct workspace *workspace);
json_t *query_experiment(struct workspace *workspace);

/* The request's frame, or else all. Sets the error if it fails. */
bool timing_requested_frames(struct workspace *workspace, struct stretch *stretch);
/* The request's "rounds", or 0 with the error set. */
int timing_requested_rounds(struct workspace *workspace, int fewest);
/* {"renderer", "method", "reason", "rounds", "discarded_rounds"} */
json_t *timing_describe_method(const struct player *player, const struct stopwatch *stopwatch);
/* To a tenth. NaN gives null. */
json_t *timing_describe_microseconds(double value);
/* What the device measured, in microseconds, or NaN. */
double timing_device_time(const struct draw *draw);
