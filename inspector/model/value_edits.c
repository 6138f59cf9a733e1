#include "inspector/model/value_edits.h"

/* The latest of "set" with the draft's name that covers its draw, or SIZE_MAX. */
static size_t find_item(const struct inspector *inspector, const json_t *items) {
    const struct value_draft *draft = &inspector->draft;
    size_t index = json_array_size(items);
    while (index--) {
        const json_t *item = json_array_get(items, index);
        if (field_is(item, "name", draft->name.text) &&
            (!json_object_get(item, "program") ||
             field_integer(item, "program") == draft->program) &&
            (!json_object_get(item, "draw") ||
             (field_integer(item, "draw") == draft->place.draw &&
              field_integer(item, "frame") == inspector->frames[draft->place.frame].number)))
            break;
    }
    return index;
}

static const json_t *current_item(const struct inspector *inspector) {
    const json_t *items = json_object_get(edits_current(inspector), "set");
    return json_array_get(items, find_item(inspector, items));
}

/* A float needs nine digits to come back as it was. */
static void spell(struct value_draft *draft, const json_t *value) {
    size_t count = json_is_array(value) ? json_array_size(value) : 1, used = 0;
    for (size_t i = 0; i < count && used < sizeof draft->value; i++) {
        const json_t *each = json_is_array(value) ? json_array_get(value, i) : value;
        used +=
            (size_t)snprintf(draft->value + used, sizeof draft->value - used, "%s%s", i ? ", " : "",
                             (json_is_real(each) ? phrase_format("%.15g", json_real_value(each))
                                                 : phrase_value(each))
                                 .text);
    }
}

void value_edits_open(struct inspector *inspector, const char *name, const json_t *value,
                      const json_t *program) {
    struct value_draft *draft = &inspector->draft;
    const json_t *state = inspector_state(inspector);
    if (!json_is_integer(json_object_get(state, "draw"))) {
        inspector_say(inspector, "Select a draw to edit its values.");
        return;
    }
    program = program ? program : json_array_get(json_object_get(state, "programs"), 0);
    *draft = (struct value_draft){
        .is_open = true,
        .wants_focus = true,
        .name = phrase_format("%s", name),
        .place = inspector->place,
        .program = state_uses_program(state) ? field_integer(program, "name") : 0};
    spell(draft, value);
    const json_t *item = current_item(inspector);
    draft->reach = !item || json_object_get(item, "draw") ? REACH_DRAW
                   : json_object_get(item, "program")     ? REACH_PROGRAM
                                                          : REACH_ALL;
}

/* A copy of the edits without those of the draft's value. */
static json_t *copy_without(const struct inspector *inspector) {
    json_t *fields = edits_copy(inspector);
    if (!json_object_get(fields, "set"))
        json_object_set_new(fields, "set", json_array());
    json_t *items = json_object_get(fields, "set");
    while (json_array_remove(items, find_item(inspector, items)) == 0) {
    }
    return fields;
}

void value_edits_apply(struct inspector *inspector) {
    struct value_draft *draft = &inspector->draft;
    json_t *item = json_pack("{s:s,s:s}", "name", draft->name.text, "value", draft->value);
    if (draft->reach == REACH_DRAW)
        json_object_update_new(item, json_pack("{s:I,s:i}", "frame",
                                               inspector->frames[draft->place.frame].number, "draw",
                                               draft->place.draw));
    if (draft->reach == REACH_PROGRAM)
        json_object_set_new(item, "program", json_integer(draft->program));
    *draft->problem.text = '\0';
    if (item && !json_equal(item, current_item(inspector))) {
        json_t *fields = copy_without(inspector);
        json_array_append(json_object_get(fields, "set"), item);
        edits_apply(inspector, fields);
    }
    json_decref(item);
}

bool value_edits_can_reset(const struct inspector *inspector) {
    return current_item(inspector);
}

void value_edits_reset(struct inspector *inspector) {
    edits_apply(inspector, copy_without(inspector));
    inspector->draft.is_open = false;
}

void value_edits_update(struct inspector *inspector) {
    const json_t *outcomes =
                     json_object_get(reply_result(store_edits_reply(inspector->store)), "set"),
                 *earlier = json_array_get(inspector->edits, json_array_size(inspector->edits) - 2),
                 *items = json_object_get(edits_current(inspector), "set");
    size_t last = json_array_size(outcomes) - 1;
    const char *problem = field_text(json_array_get(outcomes, last), "error");
    bool is_new = true;
    const json_t *item;
    FOR_EACH (item, earlier, "set")
        is_new &= !json_equal(item, json_array_get(items, last));
    if (!problem || !is_new)
        return;
    inspector->draft.problem = phrase_format("Not applied: %s", problem);
    inspector->draft.is_open = inspector->draft.wants_focus = true;
    edits_undo(inspector, false);
}

struct phrase value_edits_describe(const json_t *item) {
    const char *value = field_or_empty(item, "value");
    struct phrase text =
        phrase_format("%s = %s", field_or_empty(item, "name"), strlen(value) > 48 ? "…" : value);
    if (json_object_get(item, "draw"))
        phrase_append(&text, " in draw %lld of frame %lld", field_integer(item, "draw"),
                      field_integer(item, "frame"));
    else if (json_object_get(item, "program"))
        phrase_append(&text, " in program %lld", field_integer(item, "program"));
    else
        phrase_append(&text, " in every draw");
    return text;
}
