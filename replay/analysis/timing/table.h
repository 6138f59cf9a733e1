/* The rows of a profile: the draws, then the debug groups, then the render passes. */
#pragma once
#include "replay/analysis/usage/usage.h"
#include "replay/analysis/timing/measure.h"

#define NO_ROW UINT32_MAX

enum row_kind {
    ROW_DRAW,
    ROW_GROUP,
    ROW_PASS,
    ROW_KIND_COUNT
};

struct table_row {
    enum row_kind kind;
    const struct frame *frame;
    uint32_t index; /* among the capture's draws or groups, or the usage's passes */
    uint32_t first_draw, last_draw,
        draws;                    /* in its frame; a group has other contexts' in between */
    uint32_t group_row, pass_row; /* what holds it, or NO_ROW */
};

struct table {
    const struct capture *capture;
    const struct usage *usage;
    struct stretch stretch;
    struct bytes storage;
    struct table_row *rows;
    size_t count;
};

/* For the request's frames. Sets the error if it fails. Finish it either way. */
bool table_init(struct table *table, struct workspace *workspace);
void table_finish(struct table *table);
/* A zero for each row, or NULL. Free it. */
double *table_new_column(const struct table *table);
/* Fills in the groups and passes from the draws. NaN spreads to them, and a negative value, which
 * stands for "does not apply", is left out. */
void table_add_up(const struct table *table, double *column);
/* The names of a group's row and of those around it, outermost first. */
json_t *table_describe_path(const struct table *table, uint32_t group_row);

/* pixel_counts.c: a column of the pixels that each row touches, or NULL. Resets the player. */
double *table_count_pixels(const struct table *table, struct player *player);
json_t *table_describe_pixels(double count);
