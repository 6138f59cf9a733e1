#include "inspector/model/shader_edits.h"

struct shader_name shader_name_of(const json_t *state, const json_t *shader) {
    const json_t *edit = json_object_get(shader, "edit");
    struct shader_name name = {.call = field_integer(json_is_object(edit) ? edit : state, "call")};
    snprintf(name.stage, sizeof name.stage, "%s", field_or_empty(shader, "stage"));
    return name;
}

static size_t find(const json_t *shaders, const struct shader_name *name) {
    size_t index = 0;
    for (const json_t *item; (item = json_array_get(shaders, index)); index++) {
        if (field_integer(item, "call") == name->call && field_is(item, "stage", name->stage))
            break;
    }
    return index;
}

void shader_edits_set(struct inspector *inspector, const struct shader_name *name, json_t *source) {
    json_t *fields = edits_copy(inspector);
    if (!json_object_get(fields, "shaders"))
        json_object_set_new(fields, "shaders", json_array());
    json_t *shaders = json_object_get(fields, "shaders");
    size_t index = find(shaders, name);
    const json_t *old = json_object_get(json_array_get(shaders, index), "source");
    if (source ? json_equal(old, source) : !old) {
        json_decref(source);
        json_decref(fields);
        return;
    }
    json_array_remove(shaders, index);
    if (source)
        json_array_append_new(shaders, json_pack("{s:I,s:s,s:o}", "call", (json_int_t)name->call,
                                                 "stage", name->stage, "source", source));
    edits_apply(inspector, fields);
}

const json_t *shader_edits_outcome(const struct inspector *inspector,
                                   const struct shader_name *name) {
    const struct reply *reply = store_edits_reply(inspector->store);
    const json_t *shaders = json_object_get(reply_result(reply), "shaders");
    return json_array_get(shaders, find(shaders, name));
}
