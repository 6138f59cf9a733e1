/* Compact forms of the answers that have an item for each draw, of which there may be 100,000. */
#ifndef INSPECTOR_DRAW_LIST_H
#define INSPECTOR_DRAW_LIST_H

#include "inspector/client/worker.h"

/* A draw, or the heading of a debug group. */
struct draw_row {
    char *text;          /* the whole call, or the group's name */
    char amount[24];     /* vertices and instances */
    int draw, last_draw; /* the same but for a group */
    int depth;
    bool is_group, has_error;
};

struct draw_list {
    struct draw_row *rows;
    int row_count;
    int *row_of_draw;
    int draw_count;
};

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

/* For "draws" and "profile" of one frame. Both take the answer's `draws` field away. */
extern const struct digest draw_list_digest, draw_times_digest;

/* 0 unless both draws have times. */
double draw_times_sum(const struct draw_times *times, int first, int last);

#endif
