#include "core/protocol/step_log.h"
#include "core/base/hash.h"
#include "core/protocol/step_values.h"

static size_t call_of(const struct step_log *log, size_t step) {
    return ARRAY_OF(size_t, log->calls)[step];
}

static struct step_history *history_at(const struct step_log *log, size_t number) {
    return number ? &ARRAY_OF(struct step_history, log->histories)[number - 1] : NULL;
}

/* A local is another variable in each call. */
static uint64_t variable_key(const struct step_log *log, size_t step, size_t variable) {
    const json_t *described = json_array_get(json_object_get(log->answer, "variables"), variable);
    const size_t key[] = {variable,
                          json_object_get(described, "from") ? call_of(log, step) : NO_STEP};
    return hash_bytes(key, sizeof key, 0);
}

static struct step_history *add_history(struct step_log *log, uint64_t of_variable,
                                        uint64_t of_leaf) {
    size_t number = ARRAY_COUNT(struct step_history, log->histories) + 1;
    bytes_append(&log->histories, &(struct step_history){.last = number},
                 sizeof(struct step_history));
    if (log->histories.failed || !map_put(&log->by_leaf, of_leaf, number))
        return NULL;
    struct step_history *first = history_at(log, map_get(&log->by_variable, of_variable));
    if (first)
        first->last = history_at(log, first->last)->next = number;
    return first || map_put(&log->by_variable, of_variable, number) ? history_at(log, number)
                                                                    : NULL;
}

static bool add_versions(struct step_log *log, const json_t *owner, const char *list,
                         struct step_version version) {
    json_t *leaf;
    FOR_EACH (leaf, owner, list) {
        const char *name = field_or_empty(leaf, "name");
        if (!json_object_get(leaf, "variable"))
            continue;
        uint64_t of_variable = variable_key(log, version.step == NO_STEP ? 0 : version.step,
                                            (size_t)field_integer(leaf, "variable")),
                 of_leaf = hash_bytes(name, strlen(name), of_variable);
        struct step_history *history = history_at(log, map_get(&log->by_leaf, of_leaf));
        if (!history && !(history = add_history(log, of_variable, of_leaf)))
            return false;
        version.leaf = leaf;
        bytes_append(&history->versions, &version, sizeof version);
        if (history->versions.failed)
            return false;
    }
    return true;
}

static bool list_positions(struct step_log *log) {
    struct step_position *positions = bytes_resize(&log->positions, log->count * sizeof *positions);
    for (size_t i = 0; positions && i < log->count; i++)
        positions[i] = (struct step_position){(int)field_integer(step_at(log, i), "line"),
                                              (int)field_integer(step_at(log, i), "depth")};
    return positions;
}

static bool find_calls(struct step_log *log) {
    size_t *calls = bytes_resize(&log->calls, log->count * sizeof *calls);
    for (size_t step = 0, call = 0; calls && step < log->count; calls[step++] = call) {
        int change = step ? step_depth(log, step) - step_depth(log, step - 1) : 0;
        if (change > 0)
            call = step;
        else if (change < 0 && call)
            call = calls[call - 1];
    }
    return calls;
}

bool step_log_open(struct step_log *log, json_t *answer) {
    *log = (struct step_log){json_incref(answer),
                             .count = json_array_size(json_object_get(answer, "steps"))};
    bool is_whole = log->count && list_positions(log) && find_calls(log) &&
                    add_versions(log, answer, "inputs", (struct step_version){.step = NO_STEP});
    for (size_t i = 0; is_whole && i < log->count; i++) {
        const json_t *step = step_at(log, i);
        /* A function has its arguments from the start. */
        struct step_version seen = {i + !field_is(step, "kind", "enter"), .step = i},
                            written = {seen.seen_from, i, .is_write = true};
        is_whole = add_versions(log, step, "reads", seen) &&
                   add_versions(log, step, "writes", written) &&
                   add_versions(log, step, "shared", seen);
    }
    if (!is_whole)
        step_log_close(log);
    return is_whole;
}

void step_log_close(struct step_log *log) {
    EACH_OF (struct step_history, history, log->histories)
        bytes_finish(&history->versions);
    bytes_finish(&log->histories);
    bytes_finish(&log->positions);
    bytes_finish(&log->calls);
    map_finish(&log->by_leaf);
    map_finish(&log->by_variable);
    json_decref(log->answer);
    *log = (struct step_log){0};
}

struct step_place step_place(const struct step_log *log, size_t now, int up) {
    struct step_place place = {now, now < log->count ? now : log->count - 1};
    for (; up > 0 && call_of(log, place.step); up--)
        place.step = call_of(log, place.step) - 1;
    return place;
}

const json_t *step_not_finite(const json_t *step) {
    static const char *const lists[] = {"reads", "writes", "results"};
    const json_t *leaf, *value;
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        FOR_EACH (leaf, step, lists[i]) {
            FOR_EACH (value, leaf, "values") {
                if (json_is_string(value) && step_has_changed(leaf, value_index))
                    return leaf;
            }
        }
    }
    return NULL;
}

const struct step_history *step_history_find(const struct step_log *log, struct step_place place,
                                             size_t variable, const char *name) {
    uint64_t key = variable_key(log, place.step, variable);
    return history_at(log, name ? map_get(&log->by_leaf, hash_bytes(name, strlen(name), key))
                                : map_get(&log->by_variable, key));
}

const struct step_history *step_history_next(const struct step_log *log,
                                             const struct step_history *history) {
    return history_at(log, history->next);
}

const struct step_version *step_history_at(const struct step_history *history, size_t now) {
    size_t low = 0, high = history ? ARRAY_COUNT(struct step_version, history->versions) : 0;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (ARRAY_OF(struct step_version, history->versions)[middle].seen_from <= now)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? &ARRAY_OF(struct step_version, history->versions)[low - 1] : NULL;
}
