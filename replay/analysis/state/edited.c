/* Marks what the user's edits have set. */
#include "core/protocol/edit_names.h"
#include "replay/analysis/state/state.h"

static void mark(const struct draw_state *state, json_t *item, const char *name) {
    const char *names = (const char *)state->edited.data;
    for (size_t at = 0; at < state->edited.size; at += strlen(names + at) + 1) {
        if (strcmp(names + at, name) != 0)
            continue;
        json_object_set_new(item, "edited", json_true());
        json_object_set_new(item, "set_by", json_null());
        json_object_del(item, "old");
    }
}

static void mark_program(const struct draw_state *state, const json_t *program,
                         struct bytes *name) {
    json_t *block, *item;
    FOR_EACH (item, program, "uniforms")
        mark(state, item, field_or_empty(item, "name"));
    FOR_EACH (block, program, "blocks") {
        FOR_EACH (item, block, "members") {
            edit_name_member(name, block, item);
            mark(state, item, text_of(name));
        }
    }
}

/* No call made those changes, so they are left to the marks. */
static void drop_changes(const struct draw_state *state, json_t *changes) {
    for (size_t i = json_array_size(changes); i--;) {
        json_t *change = json_array_get(changes, i);
        mark(state, change, field_or_empty(change, "name"));
        if (field_is_true(change, "edited"))
            json_array_remove(changes, i);
    }
}

void state_mark_edited(const struct draw_state *state, json_t *answer) {
    struct bytes name = {0};
    json_t *owner, *item;
    if (!state->edited.size)
        return;
    FOR_EACH (item, answer, "state")
        mark(state, item, field_or_empty(item, "name"));
    FOR_EACH (owner, answer, "programs")
        mark_program(state, owner, &name);
    FOR_EACH (owner, answer, "textures") {
        FOR_EACH (item, owner, "parameters") {
            edit_name_parameter(&name, owner, item);
            mark(state, item, text_of(&name));
        }
    }
    drop_changes(state, json_object_get(answer, "changes"));
    bytes_finish(&name);
}
