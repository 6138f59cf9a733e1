#include "replay/output/report/report.h"

static void add_change(json_t **changes, const char *key, json_t *change) {
    if (change && !*changes)
        *changes = json_object();
    if (change)
        json_object_set_new(*changes, key, change);
}

static bool has_same_keys(const json_t *before, json_t *after) {
    const char *key;
    json_t *value;
    json_object_foreach(after, key, value) {
        if (!json_object_get(before, key))
            return false;
    }
    return json_is_object(before) && json_object_size(before) == json_object_size(after);
}

json_t *delta_between(const json_t *before, json_t *after) {
    json_t *changes = NULL, *value;
    const char *key;
    size_t index;
    if (json_is_object(after) && has_same_keys(before, after)) {
        json_object_foreach(after, key, value)
            add_change(&changes, key, delta_between(json_object_get(before, key), value));
    } else if (json_is_object(json_array_get(after, 0)) &&
               json_array_size(before) == json_array_size(after)) {
        json_array_foreach(after, index, value) {
            char number[24];
            snprintf(number, sizeof number, "%zu", index);
            add_change(&changes, number, delta_between(json_array_get(before, index), value));
        }
    } else if (!json_equal(before, after)) {
        return json_pack("[O]", after);
    }
    return changes;
}
