/* Keeps what each variable holds, so that a write to a few components can tell all of them. */
#include "replay/analysis/step/decoder.h"
#include "replay/query/describe.h"

static json_t *leaves_of(const struct decoder *decoder, const struct place *place) {
    return place->is_local ? decoder_frame(decoder)->leaves : decoder->globals;
}

/* Two locals of one function can have the same name. */
static json_t *make_key(const struct place *place, const char *name) {
    json_t *written = slots_describe_name(name),
           *key = json_sprintf("%lld %s", (long long)place->variable, json_string_value(written));
    json_decref(written);
    return key;
}

json_t *values_get(const struct decoder *decoder, const struct place *place, const char *name) {
    json_t *key = make_key(place, name),
           *leaf = json_object_get(leaves_of(decoder, place), json_string_value(key));
    json_decref(key);
    return leaf;
}

void values_drop(struct decoder *decoder, const struct place *place, const char *name) {
    json_t *key = make_key(place, name);
    json_object_del(leaves_of(decoder, place), json_string_value(key));
    json_decref(key);
}

json_t *values_put_leaf(struct decoder *decoder, const struct place *place, json_t *leaf) {
    json_t *key = make_key(place, field_or_empty(leaf, "name"));
    json_object_set_new(leaf, "variable", json_integer(place->variable));
    json_object_set(leaves_of(decoder, place), json_string_value(key), leaf);
    if (place->symbol && place->symbol->kind == SYMBOL_PARAMETER &&
        !field_is(decoder->step, "kind", "enter"))
        json_object_set(decoder_frame(decoder)->changed, json_string_value(key), leaf);
    json_decref(key);
    return leaf;
}

/* An out parameter of integers can go to floats. */
static json_t *convert(json_t *value, struct type type) {
    return json_is_integer(value) && type.base == TYPE_FLOAT
               ? describe_float((float)json_integer_value(value))
           : json_is_integer(value) && type.base == TYPE_DOUBLE
               ? json_real((double)json_integer_value(value))
           : value ? json_incref(value)
                   : json_null();
}

json_t *values_put(struct decoder *decoder, const struct place *place, const json_t *values) {
    const char *name = text_of(&place->name);
    if (!place->count)
        return json_pack("{s:o,s:o,s:s,s:O}", "name", slots_describe_name(name), "type",
                         slots_describe_type(place->type), "part", text_of(&place->part), "values",
                         values);
    const json_t *old =
        place->part.size ? json_object_get(values_get(decoder, place, name), "values") : NULL;
    json_t *all = json_array();
    int changed = 0;
    for (int i = 0; i < place->type.rows * place->type.columns; i++)
        json_array_append_new(all, convert(json_array_get(old, (size_t)i), place->type));
    for (int i = 0; i < place->count; i++) {
        json_array_set_new(all, place->components[i],
                           convert(json_array_get(values, (size_t)i), place->type));
        changed |= 1 << place->components[i];
    }
    json_t *leaf = json_pack("{s:o,s:o,s:o}", "name", slots_describe_name(name), "type",
                             slots_describe_type(place->type), "values", all);
    if (place->part.size)
        json_object_update_new(
            leaf, json_pack("{s:s,s:i}", "part", text_of(&place->part), "changed", changed));
    return values_put_leaf(decoder, place, leaf);
}

/* Those whose key begins with the place's, as a new list. */
static json_t *list_within(json_t *leaves, const struct place *place) {
    json_t *list = json_array(), *prefix = make_key(place, text_of(&place->name)), *leaf;
    size_t length = json_string_length(prefix);
    const char *key;
    json_object_foreach(leaves, key, leaf) {
        if (prefix && strncmp(key, json_string_value(prefix), length) == 0 &&
            strchr(".[", key[length]))
            json_array_append(list, leaf);
    }
    json_decref(prefix);
    return list;
}

void values_forget(struct decoder *decoder, const struct place *place) {
    if (type_is_numeric(place->type)) {
        json_t *nothing = json_array();
        decoder_add(decoder, "writes", values_put(decoder, place, nothing));
        json_decref(nothing);
        return;
    }
    json_t *known = list_within(leaves_of(decoder, place), place), *leaf;
    for (size_t i = 0; (leaf = json_array_get(known, i)); i++) {
        json_t *nulls = json_array();
        while (json_array_size(nulls) < json_array_size(json_object_get(leaf, "values")) &&
               json_array_append_new(nulls, json_null()) == 0) {
        }
        decoder_add(
            decoder, "writes",
            values_put_leaf(decoder, place,
                            json_pack("{s:O,s:O,s:o}", "name", json_object_get(leaf, "name"),
                                      "type", json_object_get(leaf, "type"), "values", nulls)));
    }
    json_decref(known);
}

static void copy_out(struct decoder *decoder, json_t *changed, const struct symbol *parameter,
                     const struct expression *argument) {
    struct place from =
                     place_of_variable(decoder, parameter->name->text, parameter, parameter->type),
                 to = place_of(decoder, argument);
    json_t *leaves = list_within(changed, &from), *leaf;
    for (size_t i = 0; (leaf = json_array_get(leaves, i)); i++) {
        const char *name = field_or_empty(leaf, "name");
        json_t *values = json_object_get(leaf, "values");
        struct bytes whole = {0};
        text_append(&whole, "%s%s", text_of(&to.name), name + strcspn(name, ".["));
        decoder_add(
            decoder, "writes",
            type_is_numeric(to.type)
                ? values_put(decoder, &to, values)
                : values_put_leaf(decoder, &to,
                                  json_pack("{s:o,s:O,s:O}", "name",
                                            slots_describe_name(text_of(&whole)), "type",
                                            json_object_get(leaf, "type"), "values", values)));
        bytes_finish(&whole);
    }
    json_decref(leaves);
    place_finish(&from);
    place_finish(&to);
}

void values_copy_out(struct decoder *decoder, const struct frame_state *returned) {
    const struct expression *argument = returned->call ? returned->call->operands : NULL;
    for (const struct symbol *parameter = returned->function->children; parameter && argument;
         parameter = parameter->next, argument = argument->next) {
        if (word_is_among(parameter->declaration.storage, "out inout") &&
            parameter->name->kind == TOKEN_WORD)
            copy_out(decoder, returned->changed, parameter, argument);
    }
}

void values_add(json_t *values, struct type type, int change) {
    const json_t *value;
    for (size_t i = 0; (value = json_array_get(values, i)); i++) {
        uint32_t bits = (uint32_t)(json_integer_value(value) + change);
        if (json_is_integer(value))
            json_array_set_new(
                values, i, json_integer(type.base == TYPE_INT ? (json_int_t)(int32_t)bits : bits));
        else if (json_is_real(value))
            json_array_set_new(values, i,
                               type.base == TYPE_FLOAT
                                   ? describe_float((float)json_real_value(value) + (float)change)
                                   : json_real(json_real_value(value) + change));
    }
}
