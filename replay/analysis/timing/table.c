#include "replay/analysis/timing/table.h"
#include "replay/query/describe.h"
#include "replay/analysis/timing/queries.h"
#include <string.h>

static uint32_t add_row(struct table *table, enum row_kind kind, const struct frame *frame,
                        uint32_t index, uint32_t group_row) {
    struct table_row row = {kind, frame, index, .group_row = group_row, .pass_row = NO_ROW};
    bytes_append(&table->storage, &row, sizeof row);
    table->rows = ARRAY_OF(struct table_row, table->storage);
    table->count = ARRAY_COUNT(struct table_row, table->storage);
    return table->storage.failed ? NO_ROW : (uint32_t)table->count - 1;
}

/* A group that stays open over a swap has a row in each frame. It comes after its parent's. */
static uint32_t row_of_group(struct table *table, struct map *rows, const struct frame *frame,
                             uint32_t group) {
    uint64_t key = (uint64_t)frame->number << 32 | group, known = map_get(rows, key);
    if (!group || known)
        return group ? (uint32_t)known - 1 : NO_ROW;
    uint32_t parent = ARRAY_OF(struct debug_group, table->capture->groups)[group].parent,
             row =
                 add_row(table, ROW_GROUP, frame, group, row_of_group(table, rows, frame, parent));
    table->storage.failed |= !map_put(rows, key, (uint64_t)row + 1);
    return row;
}

static void take_in(struct table_row *row, uint32_t draw) {
    if (!row->draws++)
        row->first_draw = draw;
    row->last_draw = draw;
}

static void add_groups(struct table *table) {
    struct map rows = {0};
    for (uint32_t i = 0; i < table->stretch.draw_count; i++) {
        const struct draw *draw =
            &ARRAY_OF(struct draw, table->capture->draws)[table->rows[i].index];
        uint32_t row = row_of_group(table, &rows, table->rows[i].frame, draw->group);
        for (table->rows[i].group_row = row; row != NO_ROW; row = table->rows[row].group_row)
            take_in(&table->rows[row], table->rows[i].first_draw);
    }
    map_finish(&rows);
}

static void add_passes(struct table *table) {
    for (uint32_t i = 0, row = NO_ROW; i < table->stretch.draw_count; i++) {
        uint32_t pass = usage_draw(table->usage, table->rows[i].index)->pass;
        if (row == NO_ROW || table->rows[row].index != pass)
            row = add_row(table, ROW_PASS, table->rows[i].frame, pass, NO_ROW);
        if ((table->rows[i].pass_row = row) != NO_ROW)
            take_in(&table->rows[row], table->rows[i].first_draw);
    }
}

bool table_init(struct table *table, struct workspace *workspace) {
    *table = (struct table){.capture = workspace->capture};
    if (!timing_requested_frames(workspace, &table->stretch) ||
        !(table->usage = usage_get(workspace)))
        return false;
    for (size_t i = 0; i < table->stretch.frame_count; i++) {
        const struct frame *frame = &table->stretch.frames[i];
        for (uint32_t draw = 0; draw < frame->draw_count; draw++) {
            uint32_t row = add_row(table, ROW_DRAW, frame, frame->first_draw + draw, NO_ROW);
            if (row == NO_ROW)
                return false;
            take_in(&table->rows[row], draw);
        }
    }
    add_groups(table);
    add_passes(table);
    return !table->storage.failed;
}

void table_finish(struct table *table) {
    bytes_finish(&table->storage);
}

double *table_new_column(const struct table *table) {
    return calloc(table->count + 1, sizeof(double));
}

void table_add_up(const struct table *table, double *column) {
    size_t draws = table->stretch.draw_count;
    memset(column + draws, 0, (table->count - draws) * sizeof *column);
    for (size_t i = 0; i < draws; i++) {
        if (column[i] < 0)
            continue;
        column[table->rows[i].pass_row] += column[i];
        if (table->rows[i].group_row != NO_ROW)
            column[table->rows[i].group_row] += column[i];
    }
    for (size_t i = table->count; i-- > draws;) {
        if (table->rows[i].group_row != NO_ROW)
            column[table->rows[i].group_row] += column[i];
    }
}

json_t *table_describe_path(const struct table *table, uint32_t group_row) {
    const struct debug_group *groups = ARRAY_OF(struct debug_group, table->capture->groups);
    json_t *path = json_array();
    for (uint32_t row = group_row; row != NO_ROW; row = table->rows[row].group_row)
        json_array_insert_new(path, 0, describe_text(groups[table->rows[row].index].name));
    return path;
}
