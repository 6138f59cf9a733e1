/* One expression over all the invocations of a workgroup. */
#include "core/protocol/step_watch.h"
#include "replay/analysis/step/stepping.h"

struct grid {
    const char *expression;
    uint64_t moment;
    int size[3];
    json_t *cells;
    int64_t reached;
    bool is_cut;
};

static size_t find_moment(const struct decoded *decoded, uint64_t moment) {
    size_t step = 0, count = ARRAY_COUNT(uint64_t, decoded->moments);
    while (step < count && ARRAY_OF(uint64_t, decoded->moments)[step] != moment)
        step++;
    return step;
}

/* The cell stays null for an invocation that never gets there, or has no such value. */
static bool fill_cell(struct stepping *stepping, const struct record *record, struct grid *grid) {
    struct probe *probe = &stepping->probe;
    const union texel *id = &record->output;
    struct decoded decoded;
    struct step_log log = {0};
    bool is_done =
        decode(&stepping->plan, record, probe->recording.slot_room, stepping->most_steps, &decoded);
    size_t step = find_moment(&decoded, grid->moment), index = 0;
    for (int axis = 3; axis--;)
        index = index * (size_t)grid->size[axis] + id->u[axis] % (uint32_t)grid->size[axis];
    if (is_done && step < ARRAY_COUNT(uint64_t, decoded.moments) &&
        (is_done = step_log_open(&log, decoded.log))) {
        json_t *value =
            step_watch(&log, step_place(&log, step, 0), grid->expression, &probe->workspace->error);
        grid->reached++;
        if (value) {
            json_array_set(grid->cells, index, json_object_get(value, "values"));
            json_object_set(probe->answer, "type", json_object_get(value, "type"));
        }
        json_decref(value);
    } else {
        grid->is_cut |= field_is_true(decoded.log, "is_cut");
    }
    step_log_close(&log);
    decoded_finish(&decoded);
    return is_done;
}

static bool fill_grid(struct stepping *stepping, struct grid *grid) {
    struct probe *probe = &stepping->probe;
    struct invocation *invocation = &probe->recording.invocation;
    size_t count = 1;
    for (size_t axis = 0; axis < 3; axis++) {
        grid->size[axis] = (int)json_integer_value(
            json_array_get(json_object_get(probe->answer, "local_size"), axis));
        invocation->id[axis] /= grid->size[axis];
        count *= (size_t)grid->size[axis];
    }
    invocation->is_group = true;
    for (size_t i = 0; i < count; i++)
        json_array_append_new(grid->cells, json_null());
    if (!probe_run_whole(probe, count))
        return false;
    for (size_t i = 0; i < count && i < recording_tally(&probe->recording)->records; i++) {
        if (!fill_cell(stepping, recording_at(&probe->recording, i), grid))
            return query_fail(probe->workspace, "out of memory.");
    }
    /* Otherwise the error is the expression's. */
    return json_object_get(probe->answer, "type") || !grid->reached;
}

bool stepping_across(struct stepping *stepping) {
    struct probe *probe = &stepping->probe;
    const json_t *steps = json_object_get(stepping->decoded.log, "steps");
    int64_t count = (int64_t)json_array_size(steps),
            step = query_number(probe->workspace, "step", count - 1);
    if (step < 0 || step >= count)
        return query_fail(probe->workspace,
                          "that invocation has steps 0 to %lld, and no step %lld.",
                          (long long)count - 1, (long long)step);
    struct grid grid = {query_text(probe->workspace, "watch"),
                        ARRAY_OF(uint64_t, stepping->decoded.moments)[step], .cells = json_array()};
    bool is_done = fill_grid(stepping, &grid);
    json_object_update_new(
        probe->answer,
        json_pack("{s:s,s:I,s:O,s:o,s:I,s:b}", "watch", grid.expression, "step", (json_int_t)step,
                  "line", json_object_get(json_array_get(steps, (size_t)step), "line"), "cells",
                  grid.cells, "reached", (json_int_t)grid.reached, "is_cut", grid.is_cut));
    if (is_done)
        results_check(&stepping->results, &probe->check);
    return is_done;
}
