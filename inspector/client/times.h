/* The payloads of "profile" and "timeline", as docs/queries.md describes them. */
#pragma once
#include "inspector/client/draw_list.h"

struct profile_row {
    int32_t kind, first_draw, last_draw, draw_count;
    int32_t name, detail;
    float median, spread, device; /* microseconds; the last may be NaN */
};

struct span {
    double start;
    float length;
    int32_t call, draw, name;
};

/* The first is for a packed "profile", and its data is a `struct draw_times`. */
extern const struct digest draw_times_digest, timeline_digest;

const struct profile_row *profile_rows(const struct reply *profile, enum row_kind kind, int *count);
