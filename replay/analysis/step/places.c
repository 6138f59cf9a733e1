/* Works out which part of which variable an expression stood for. */
#include "replay/analysis/step/decoder.h"
#include "replay/glsl/builtins.h"
#include "replay/glsl/expression_text.h"
#include "replay/glsl/fix.h"
#include <stdio.h>

#define MAX_SELECTIONS 64

struct address {
    char text[24];
};

static struct address address_of(const struct expression *expression) {
    struct address address;
    snprintf(address.text, sizeof address.text, "%p", (const void *)expression);
    return address;
}

void decoder_keep_operand(struct decoder *decoder, const struct expression *operand,
                          json_t *values) {
    json_object_set_nocheck(decoder->operands, address_of(operand).text, values);
}

json_t *decoder_operand(const struct decoder *decoder, const struct expression *operand) {
    if (operand->has_number)
        return json_pack("[i]", operand->number);
    if (token_is(operand->sign, "gl_InvocationID"))
        return json_pack("[i]", decoder->record->output.i[0]);
    return json_incref(json_object_get(decoder->operands, address_of(operand).text));
}

static uint32_t order_of(const struct plan *plan, const struct token *token) {
    for (const struct unit *unit = plan->units; unit < plan->units + plan->unit_count; unit++) {
        size_t index = ((uintptr_t)token - (uintptr_t)unit->source->code) / sizeof *token;
        if (index <= unit->source->code_count)
            return unit->first_order + (uint32_t)index;
    }
    return 0;
}

static json_t *describe_variable(const struct plan *plan, const char *name,
                                 const struct symbol *symbol, struct type type, bool is_local) {
    const char *scope = symbol && strncmp(name, "gl_", 3) != 0
                            ? scope_of(plan->stage, symbol)
                            : builtin_variable_scope(name, plan->stage);
    json_t *variable = json_pack("{s:o,s:o,s:s}", "name", slots_describe_name(name), "type",
                                 slots_describe_type(type), "scope", scope ? scope : "output");
    if (is_local)
        json_object_update_new(
            variable, json_pack("{s:I,s:I}", "from", (json_int_t)order_of(plan, symbol->name),
                                "until", (json_int_t)order_of(plan, symbol->scope_last)));
    return variable;
}

static void set_type(struct place *place, struct type type) {
    place->type = type;
    place->count = type_is_numeric(type) ? type.rows * type.columns : 0;
    for (int i = 0; i < place->count; i++)
        place->components[i] = (uint8_t)i;
}

struct place place_of_variable(struct decoder *decoder, const char *name,
                               const struct symbol *symbol, struct type type) {
    json_t *variables = json_object_get(decoder->decoded->log, "variables");
    struct place place = {
        .symbol = symbol,
        .variable = -1,
        .is_local = symbol && (symbol->kind == SYMBOL_LOCAL || symbol->kind == SYMBOL_PARAMETER)};
    uint64_t key = place.is_local ? (uintptr_t)symbol : fix_hash(name);
    if (type.base != TYPE_OPAQUE && !map_get(&decoder->variables, key) &&
        json_array_append_new(
            variables, describe_variable(decoder->plan, name, symbol, type, place.is_local)) == 0)
        map_put(&decoder->variables, key, json_array_size(variables));
    place.variable = (int64_t)map_get(&decoder->variables, key) - 1;
    text_append(&place.name, "%s", name);
    set_type(&place, type);
    return place;
}

static void pick_letters(struct place *place, const char *letters) {
    static const char sets[] = "xyzwrgbastpq";
    uint8_t picked[4];
    int count = 0;
    for (; letters[count] && count < 4; count++) {
        const char *found = strchr(sets, letters[count]);
        if (!found || (found - sets) % 4 >= place->count) {
            place->count = 0;
            return;
        }
        picked[count] = place->components[(found - sets) % 4];
    }
    memcpy(place->components, picked, (size_t)(place->count = count));
}

/* `size` components make one element. */
static void pick_element(struct place *place, json_int_t index, int size) {
    bool is_inside = index >= 0 && index < place->count / size;
    place->count = is_inside ? size : 0;
    memmove(place->components, place->components + (is_inside ? index * size : 0),
            (size_t)place->count);
}

/* Selections within selections come out as one column and one swizzle. */
static void simplify_part(struct place *place) {
    int rows = place->type.rows;
    if (!place->count || strchr(text_of(&place->part), '.') == strrchr(text_of(&place->part), '.'))
        return;
    place->part.size = 0;
    if (place->type.columns > 1)
        text_append(&place->part, "[%d]", place->components[0] / rows);
    for (int i = 0; i < place->count; i++)
        text_append(&place->part, "%s%c", i ? "" : ".", "xyzw"[place->components[i] % rows]);
}

static void select_part(struct decoder *decoder, struct place *place,
                        const struct expression *selection) {
    const struct expression *whole = selection->operands, *index = whole->next;
    bool is_in_leaf = type_is_numeric(whole->type);
    struct bytes *text = is_in_leaf ? &place->part : &place->name;
    json_t *values = index ? decoder_operand(decoder, index) : NULL;
    if (selection->kind == EXPRESSION_FIELD) {
        text_append(text, ".%s", selection->sign->text);
    } else if (values) {
        text_append(text, "[%lld]", (long long)json_integer_value(json_array_get(values, 0)));
    } else if (index) {
        text_append(text, "[");
        expression_spell(text, index);
        text_append(text, "]");
    }
    if (!is_in_leaf)
        set_type(place, selection->type);
    else if (selection->kind == EXPRESSION_FIELD)
        pick_letters(place, selection->sign->text);
    else if (index)
        pick_element(place, values ? json_integer_value(json_array_get(values, 0)) : -1,
                     whole->type.columns > 1 ? whole->type.rows : 1);
    json_decref(values);
}

struct place place_of(struct decoder *decoder, const struct expression *chain) {
    const struct expression *selections[MAX_SELECTIONS], *root = chain;
    int count = 0;
    for (; expression_selects(root) && count < MAX_SELECTIONS; root = root->operands)
        selections[count++] = root;
    if (root->kind != EXPRESSION_NAME) {
        struct place place = {.variable = -1, .type = chain->type};
        expression_spell(&place.name, chain);
        return place;
    }
    struct place place = place_of_variable(decoder, root->sign->text, root->symbol, root->type);
    while (count--)
        select_part(decoder, &place, selections[count]);
    simplify_part(&place);
    return place;
}

void place_finish(struct place *place) {
    bytes_finish(&place->name);
    bytes_finish(&place->part);
}
