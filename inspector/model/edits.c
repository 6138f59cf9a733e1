/* The changes that the user has made to the capture, and undoing them. */
#include "inspector/model/inspector.h"

static json_t *latest(const struct inspector *inspector) {
    return json_array_get(inspector->edits, json_array_size(inspector->edits) - 1);
}

const json_t *edits_current(const struct inspector *inspector) {
    const char *name;
    json_t *fields = latest(inspector), *list;
    json_object_foreach(fields, name, list) {
        if (json_array_size(list))
            return fields;
    }
    return NULL;
}

json_t *edits_copy(const struct inspector *inspector) {
    return latest(inspector) ? json_deep_copy(latest(inspector)) : json_pack("{s:[]}", "skip");
}

/* Verdicts stay, since they are about the capture as it was recorded. */
static void send_latest(struct inspector *inspector) {
    store_set_edits(inspector->store, latest(inspector));
    for (int i = 0; i < inspector->frame_count; i++) {
        reply_release(inspector->frames[i].profile);
        inspector->frames[i].profile = NULL;
    }
}

void edits_apply(struct inspector *inspector, json_t *fields) {
    json_array_append_new(inspector->edits, fields);
    send_latest(inspector);
}

void edits_undo(struct inspector *inspector, bool undoes_all) {
    if (!latest(inspector))
        return;
    if (undoes_all)
        json_array_clear(inspector->edits);
    else
        json_array_remove(inspector->edits, json_array_size(inspector->edits) - 1);
    send_latest(inspector);
}

static size_t find_skipped(const json_t *skipped, long long call) {
    size_t index = 0;
    while (index < json_array_size(skipped) &&
           json_integer_value(json_array_get(skipped, index)) != call)
        index++;
    return index;
}

bool edits_skip_call(const struct inspector *inspector, long long call) {
    const json_t *skipped = json_object_get(latest(inspector), "skip");
    return find_skipped(skipped, call) < json_array_size(skipped);
}

void edits_toggle_call(struct inspector *inspector, long long call) {
    json_t *fields = edits_copy(inspector), *skipped = json_object_get(fields, "skip");
    if (json_array_remove(skipped, find_skipped(skipped, call)) != 0)
        json_array_append_new(skipped, json_integer(call));
    edits_apply(inspector, fields);
}
