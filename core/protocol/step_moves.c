#include "core/protocol/step_moves.h"
#include "core/protocol/step_values.h"
#include "core/protocol/step_watch.h"

/* Of several steps on one line, only the first is, unless a loop comes round to it. */
static bool enters_line(const struct step_log *log, size_t index) {
    const json_t *step = step_at(log, index), *earlier = index ? step_at(log, index - 1) : NULL;
    return !field_is(step, "kind", "resume") &&
           (field_integer(step, "line") != field_integer(earlier, "line") ||
            field_integer(step, "depth") != field_integer(earlier, "depth") ||
            field_integer(step, "turn") > field_integer(earlier, "turn"));
}

/* A loop's counter is set by the first step of its line, so each step of a line gets its chance. */
bool step_is_hit(const struct step_log *log, size_t step, const struct step_breakpoint *breakpoint,
                 struct error *error) {
    const char *condition = breakpoint->condition;
    if (step_line(log, step) != breakpoint->line)
        return false;
    if (!condition || !condition[strspn(condition, " \t\r\n")])
        return enters_line(log, step);
    const json_t *own = step_at(log, step);
    if (field_is(own, "kind", "resume") || field_is(own, "kind", "next") ||
        (field_is(own, "kind", "statement") &&
         field_is(step_at(log, step + 1), "kind", "condition") &&
         step_line(log, step + 1) == breakpoint->line))
        return false;
    json_t *value = step_watch(log, step_place(log, step, 0), condition, error);
    const json_t *values = json_object_get(value, "values");
    if (value && (json_array_size(values) != 1 || json_is_null(json_array_get(values, 0))))
        error_set(error, "%s is not one known value; try any() or all().", condition);
    bool is_true = error_is_set(error) || step_number(json_array_get(values, 0)) != 0;
    json_decref(value);
    return is_true;
}

/* Going back, a call's rest comes first, and is a part of the statement to step over. */
static bool has_arrived(const struct step_log *log, size_t step, enum step_move move, int depth) {
    int own = step_depth(log, step);
    return move == STEP_INTO || (move != STEP_RUN && own < depth) ||
           (move == STEP_OVER && own == depth && !field_is(step_at(log, step), "kind", "resume"));
}

struct step_stop step_move(const struct step_log *log, size_t now, enum step_move move,
                           bool is_backwards, const struct step_breakpoint *breakpoints,
                           size_t count) {
    struct step_stop stop = {.step = now < log->count ? now : log->count - 1};
    int depth = step_depth(log, stop.step);
    while (!(stop.is_at_end = stop.step == (is_backwards ? 0 : log->count - 1))) {
        stop.step = is_backwards ? stop.step - 1 : stop.step + 1;
        for (size_t i = 0; i < count && !stop.breakpoint; i++)
            stop.breakpoint =
                step_is_hit(log, stop.step, &breakpoints[i], &stop.error) ? &breakpoints[i] : NULL;
        if (stop.breakpoint || has_arrived(log, stop.step, move, depth))
            break;
    }
    return stop;
}

size_t step_run_to_line(const struct step_log *log, size_t now, int line) {
    for (size_t i = 1; i <= log->count; i++) {
        size_t step = (now + i) % log->count;
        if (step_line(log, step) == line && enters_line(log, step))
            return step;
    }
    return NO_STEP;
}

size_t step_find_not_finite(const struct step_log *log, size_t first) {
    for (size_t step = first; step < log->count; step++) {
        if (step_not_finite(step_at(log, step)))
            return step;
    }
    return NO_STEP;
}

static size_t last_write(const struct step_history *history, size_t now, unsigned components) {
    const struct step_version *version = step_history_at(history, now);
    for (size_t left =
             version ? (size_t)(version - ARRAY_OF(struct step_version, history->versions)) + 1 : 0;
         left--;) {
        version = &ARRAY_OF(struct step_version, history->versions)[left];
        if (version->is_write && (!json_object_get(version->leaf, "changed") ||
                                  field_integer(version->leaf, "changed") & components))
            return version->step;
    }
    return NO_STEP;
}

size_t step_last_set(const struct step_log *log, struct step_place place, const char *name) {
    struct bytes path = {0};
    unsigned components = step_watch_path(log, place, name, &path);
    int64_t variable = step_find_variable(log, place, text_of(&path));
    json_t *leaves = step_leaves(log, place, text_of(&path)), *leaf;
    size_t latest = NO_STEP;
    for (size_t i = 0; (leaf = json_array_get(leaves, i)); i++) {
        size_t step = last_write(
            step_history_find(log, place, (size_t)variable, field_or_empty(leaf, "name")),
            place.now, components);
        latest = latest == NO_STEP || (step != NO_STEP && step > latest) ? step : latest;
    }
    json_decref(leaves);
    bytes_finish(&path);
    return latest;
}

int step_next_line(const struct step_log *log, int line) {
    int found = 0;
    for (size_t step = 0; step < log->count; step++) {
        int own = step_line(log, step);
        found = own >= line && (!found || own < found) ? own : found;
    }
    return found;
}
