/* Compact forms of the answers that have an item for each draw, of which there may be 100,000. */
#pragma once
#include "inspector/client/worker.h"

enum row_kind {
    ROW_DRAW,
    ROW_GROUP,
    ROW_PASS
};

/* As the payload of "tree" has it. A field that does not apply is -1. From `name` on, each is an
 * index for rows_text. */
struct draw_row {
    int32_t kind, depth, draw, last_draw, call, pass, vertices, instances;
    int32_t name, label, program, texture, target, error;
};

struct draw_list {
    struct draw_row *rows;
    int row_count, draw_count;
    const struct reply *answer;
};

/* One of an answer's "texts"; empty for -1. */
const char *rows_text(const struct reply *reply, int32_t index);
/* Cuts the payload's rows down to `size`, since a later server's may be longer. */
bool rows_narrow(struct reply *reply, const char *stride_field, size_t size);

struct draw_time {
    double start; /* the sum of the medians before this draw */
    float median, spread;
};

/* In microseconds. */
struct draw_times {
    int count;
    float longest;
    struct draw_time draws[];
};

/* For "tree" of one frame. */
extern const struct digest draw_list_digest;

/* 0 unless both draws have times. */
double draw_times_sum(const struct draw_times *times, int first, int last);
