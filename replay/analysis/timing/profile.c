/* "profile": how long each draw, debug group and render pass takes on this GPU.
 *
 * With "packed", the payload has "rows" little-endian rows of "row_bytes" each, which a later
 * version may lengthen. A row begins with six int32: kind (0 draw, 1 group, 2 pass), first draw,
 * last draw, draw count, name and detail. The last two are indices into "texts", or -1, and the
 * detail is the group around the row, or else a draw's target. Three float32 follow: the median,
 * the spread and the device's time (or NaN), in microseconds. */
#include "replay/query/describe.h"
#include "replay/analysis/timing/queries.h"
#include "replay/analysis/timing/table.h"
#include <math.h>

struct profile {
    struct table table;
    struct timings timings;
    double *medians, *spreads, *device_times, *pixels; /* columns; the last only if asked for */
};

/* A row in the payload, as the top of this file describes it. */
struct packed_row {
    int32_t kind, first_draw, last_draw, draws;
    int32_t name, detail; /* indices into "texts" */
    float median_us, spread_us, device_us;
};

/* A total is the sum of its draws' medians, and its spread is that of the rounds' own sums. */
static bool summarize(struct profile *profile) {
    const struct table *table = &profile->table;
    size_t rounds = (size_t)profile->timings.stopwatch.rounds, draws = table->stretch.draw_count;
    double *sums = calloc((table->count - draws) * rounds + 1, sizeof *sums),
           *column = profile->spreads;
    if (!sums)
        return false;
    for (size_t round = 0; round < rounds; round++) {
        for (size_t i = 0; i < draws; i++)
            column[i] = profile->timings.samples[i * rounds + round];
        table_add_up(table, column);
        for (size_t i = draws; i < table->count; i++)
            sums[(i - draws) * rounds + round] = column[i];
    }
    for (size_t i = 0; i < table->count; i++) {
        struct draw_timing timing = i < draws
                                        ? timing_of_draw(&profile->timings, (uint32_t)i)
                                        : timing_summarize(&sums[(i - draws) * rounds], rounds);
        profile->medians[i] = round(timing.median * 10) / 10;
        profile->spreads[i] = timing.high - timing.low;
    }
    table_add_up(table, profile->medians);
    free(sums);
    return true;
}

/* A draw that failed, or whose time is in its multi-draw's, leaves no hole in a total. */
static void add_device_times(const struct table *table, double *column) {
    json_t *method =
        describe_device_timing(table->capture, table->stretch.frames, table->stretch.frame_count);
    bool has_times = json_is_object(method);
    json_decref(method);
    for (size_t i = 0, covered_end = 0; i < table->stretch.draw_count; i++) {
        const struct draw *draw =
            &ARRAY_OF(struct draw, table->capture->draws)[table->rows[i].index];
        column[i] = timing_device_time(draw);
        if (!isnan(column[i]))
            covered_end = i + draw->timed_draws;
        else if (i < covered_end || (has_times && capture_call(table->capture, draw->call)->error))
            column[i] = -1;
    }
    table_add_up(table, column);
}

static json_t *describe_row(struct workspace *workspace, const struct profile *profile,
                            size_t index) {
    const struct table *table = &profile->table;
    const struct table_row *row = &table->rows[index];
    json_t *answer;
    if (row->kind == ROW_DRAW) {
        answer = describe_draw(workspace->capture, row->frame, row->first_draw);
        json_object_del(answer, "arguments");
        json_object_set_new(
            answer, "pass",
            json_integer(usage_pass(table->usage, table->rows[row->pass_row].index)->number));
    } else {
        answer =
            row->kind == ROW_PASS
                ? usage_describe_pass(table->usage, row->frame, row->index)
                : json_pack("{s:I,s:o,s:I,s:I}", "frame", (json_int_t)row->frame->number, "groups",
                            table_describe_path(table, (uint32_t)index), "first_draw",
                            (json_int_t)row->first_draw, "last_draw", (json_int_t)row->last_draw);
        json_object_set_new(answer, "draw_count", json_integer(row->draws));
        json_object_set_new(answer, "device_us",
                            timing_describe_microseconds(profile->device_times[index]));
    }
    json_object_set_new(answer, "median_us", timing_describe_microseconds(profile->medians[index]));
    json_object_set_new(answer, "spread_us", timing_describe_microseconds(profile->spreads[index]));
    if (profile->pixels)
        json_object_set_new(answer, "pixels", table_describe_pixels(profile->pixels[index]));
    return answer;
}

static json_t *describe_rows(struct workspace *workspace, const struct profile *profile) {
    json_t *lists[ROW_KIND_COUNT] = {json_array(), json_array(), json_array()};
    for (size_t i = 0; i < profile->table.count; i++)
        json_array_append_new(lists[profile->table.rows[i].kind],
                              describe_row(workspace, profile, i));
    return json_pack("{s:o,s:o,s:o}", "draws", lists[ROW_DRAW], "groups", lists[ROW_GROUP],
                     "passes", lists[ROW_PASS]);
}

struct texts {
    json_t *list, *indices;
};

static int32_t intern(struct texts *texts, const char *text) {
    if (!text)
        return -1;
    if (!json_object_get(texts->indices, text)) {
        json_object_set_new_nocheck(texts->indices, text,
                                    json_integer((json_int_t)json_array_size(texts->list)));
        json_array_append_new(texts->list, describe_text(text));
    }
    return (int32_t)field_integer(texts->indices, text);
}

static const char *group_name(const struct table *table, uint32_t row) {
    return row == NO_ROW
               ? NULL
               : ARRAY_OF(struct debug_group, table->capture->groups)[table->rows[row].index].name;
}

static const char *pass_name(const struct table *table, uint32_t row) {
    const struct pass *pass = usage_pass(table->usage, table->rows[row].index);
    return json_string_value(
        json_object_get(json_array_get(table->usage->targets, pass->target), "text"));
}

/* The innermost group that holds all of a pass. A group's row comes after its parent's. */
static uint32_t group_of_pass(const struct table *table, const struct table_row *pass) {
    const struct table_row *draws =
        &table->rows[pass->frame->first_draw - table->stretch.first_draw];
    uint32_t first = draws[pass->first_draw].group_row, last = draws[pass->last_draw].group_row;
    while (first != last && first != NO_ROW && last != NO_ROW) {
        if (first > last)
            first = table->rows[first].group_row;
        else
            last = table->rows[last].group_row;
    }
    return first == last ? first : NO_ROW;
}

/* By the labels of its vertices and its program, or else by its call. */
static int32_t name_draw(const struct table *table, uint32_t index, struct texts *texts) {
    const struct draw_usage *draw = usage_draw(table->usage, index);
    const char *vertices = json_string_value(draw->label),
               *program =
                   draw->program == NO_RESOURCE ? NULL : usage_label(table->usage, draw->program);
    uint32_t call = ARRAY_OF(struct draw, table->capture->draws)[index].call;
    char both[600];
    if (!vertices || !program)
        return intern(texts, vertices  ? vertices
                             : program ? program
                                       : capture_signature(table->capture, call)->name);
    snprintf(both, sizeof both, "%s · %s", vertices, program);
    return intern(texts, both);
}

static void name_row(const struct table *table, uint32_t index, struct texts *texts,
                     struct packed_row *packed) {
    const struct table_row *row = &table->rows[index];
    if (row->kind == ROW_PASS) {
        packed->name = intern(texts, pass_name(table, index));
        packed->detail = intern(texts, group_name(table, group_of_pass(table, row)));
        return;
    }
    packed->name = row->kind == ROW_GROUP ? intern(texts, group_name(table, index))
                                          : name_draw(table, row->index, texts);
    bool is_loose = row->kind == ROW_DRAW && row->group_row == NO_ROW;
    packed->detail = intern(texts, is_loose ? pass_name(table, row->pass_row)
                                            : group_name(table, row->group_row));
}

static json_t *pack_rows(struct workspace *workspace, const struct profile *profile) {
    const struct table *table = &profile->table;
    struct texts texts = {json_array(), json_object()};
    for (size_t i = 0; i < table->count; i++) {
        const struct table_row *row = &table->rows[i];
        struct packed_row packed = {
            (int32_t)row->kind,
            (int32_t)row->first_draw,
            (int32_t)row->last_draw,
            (int32_t)row->draws,
            .median_us = (float)profile->medians[i],
            .spread_us = (float)profile->spreads[i],
            .device_us = profile->device_times[i] < 0 ? NAN : (float)profile->device_times[i]};
        name_row(table, (uint32_t)i, &texts, &packed);
        bytes_append(&workspace->payload, &packed, sizeof packed);
    }
    json_decref(texts.indices);
    return json_pack("{s:I,s:i,s:o}", "rows", (json_int_t)table->count, "row_bytes",
                     (int)sizeof(struct packed_row), "texts", texts.list);
}

static bool measure(struct workspace *workspace, struct profile *profile) {
    const struct table *table = &profile->table;
    int rounds = timing_requested_rounds(workspace, 1);
    if (!rounds || !table_init(&profile->table, workspace) ||
        !(profile->medians = table_new_column(table)) ||
        !(profile->spreads = table_new_column(table)) ||
        !(profile->device_times = table_new_column(table)) ||
        !timing_measure(workspace->player, table->stretch, rounds, &profile->timings) ||
        !summarize(profile))
        return false;
    add_device_times(table, profile->device_times);
    if (query_is_true(workspace, "pixels"))
        return (profile->pixels = table_count_pixels(table, workspace->player)) != NULL;
    return true;
}

json_t *query_profile(struct workspace *workspace) {
    struct profile profile = {0};
    json_t *answer = NULL;
    bool is_packed = query_is_true(workspace, "packed");
    if (is_packed && !query_has(workspace, "frame"))
        return query_fail(workspace, "a packed profile needs a \"frame\".");
    if (measure(workspace, &profile)) {
        struct stretch stretch = profile.table.stretch;
        answer = timing_describe_method(workspace->player, &profile.timings.stopwatch);
        json_object_set_new(
            answer, "device_timing",
            describe_device_timing(workspace->capture, stretch.frames, stretch.frame_count));
        json_object_update_new(answer,
                               (is_packed ? pack_rows : describe_rows)(workspace, &profile));
        json_object_set_new(answer, "notices", query_notices(workspace));
    }
    table_finish(&profile.table);
    free(profile.timings.samples);
    free(profile.medians);
    free(profile.spreads);
    free(profile.device_times);
    free(profile.pixels);
    if (!workspace->payload.failed)
        return answer;
    json_decref(answer);
    return NULL;
}
