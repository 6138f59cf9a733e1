/* Reads a record's events one by one. */
#include "replay/analysis/step/flow.h"

struct event_value {
    struct type type;
    json_t *values; /* NULL for an event with no type */
};

void decoder_add(struct decoder *decoder, const char *list, json_t *item) {
    if (!json_object_get(decoder->step, list))
        json_object_set_new(decoder->step, list, json_array());
    json_array_append_new(json_object_get(decoder->step, list), item);
}

/* False if it makes no sense, or the record ends within it. */
static bool read_value(struct decoder *decoder, const union texel *head,
                       struct event_value *value) {
    uint32_t code = head->u[0] >> EVENT_SITE_BITS;
    struct type type = {code & 15, code >> 4 & 15, .columns = (uint8_t)(code >> 8)};
    union texel small = {.u = {head->u[1], head->u[2], head->u[3]}};
    struct slot_reader within = {&small, .end = &small + 1};
    *value = (struct event_value){.type = type};
    if (!code)
        return true;
    if (type.base < TYPE_BOOL || type.base > TYPE_DOUBLE || !type.rows || type.rows > 4 ||
        !type.columns || type.columns > 4)
        return false;
    bool is_small = type.columns == 1 && type.rows < 4 && type.base != TYPE_DOUBLE;
    value->values = slots_read_values(is_small ? &within : &decoder->reader, type);
    return json_array_size(value->values) == (size_t)type.rows * type.columns;
}

/* The leaves of the site's variable, under that name, as a new list. */
static json_t *read_leaves(struct decoder *decoder, const struct site *site,
                           const struct event_value *value, const char *name) {
    struct variable variable = {name, .type = site->variable.type};
    json_t *leaves = json_array();
    if (value->values)
        json_array_append_new(leaves,
                              json_pack("{s:o,s:o,s:O}", "name", slots_describe_name(name), "type",
                                        slots_describe_type(value->type), "values", value->values));
    else
        slots_read(&decoder->reader, &variable, site_most_elements(site), leaves);
    return leaves;
}

static struct place place_of_site(struct decoder *decoder, const struct site *site) {
    const struct variable *variable = &site->variable;
    return site->expression
               ? place_of(decoder, site->expression)
               : place_of_variable(decoder, variable->name, variable->symbol, variable->type);
}

/* `list` is the step's; the inputs come before any step. */
static void take_variable(struct decoder *decoder, const struct site *site,
                          const struct event_value *value, const char *list) {
    struct place place = place_of_site(decoder, site);
    json_t *leaves = value->values ? json_array()
                                   : read_leaves(decoder, site, value, text_of(&place.name)),
           *leaf;
    for (size_t i = 0; (leaf = json_array_get(leaves, i)); i++)
        values_put_leaf(decoder, &place, leaf);
    if (site->change)
        values_add(value->values, value->type, site->change);
    if (value->values)
        json_array_append_new(leaves, values_put(decoder, &place, value->values));
    for (size_t i = 0; (leaf = json_array_get(leaves, i)); i++) {
        if (site->kind == SITE_INPUT)
            json_array_append(json_object_get(decoder->decoded->log, "inputs"), leaf);
        else
            decoder_add(decoder, list, json_incref(leaf));
    }
    json_decref(leaves);
    place_finish(&place);
}

/* What the shader holds in the components that the log has written, and null in the others. */
static json_t *keep_written(const json_t *held, const json_t *written) {
    json_t *values = json_array(), *value;
    FOR_EACH (value, held, "values") {
        const json_t *logged = json_array_get(json_object_get(written, "values"), value_index);
        json_array_append(values, logged && !json_is_null(logged) ? value : json_null());
    }
    return json_pack("{s:O,s:O,s:o}", "name", json_object_get(held, "name"), "type",
                     json_object_get(held, "type"), "values", values);
}

static void take_output(struct decoder *decoder, const struct site *site,
                        const struct event_value *value) {
    struct decoded *decoded = decoder->decoded;
    struct place place = place_of_site(decoder, site);
    json_t *leaves = read_leaves(decoder, site, value, text_of(&place.name)), *leaf;
    for (size_t i = 0; (leaf = json_array_get(leaves, i)); i++) {
        json_t *written = values_get(decoder, &place, field_or_empty(leaf, "name"));
        json_array_append(decoded->held, leaf);
        json_array_append(decoded->written, written ? written : json_null());
        if (!written)
            continue;
        json_t *output = keep_written(leaf, written);
        if (decoder->plan->stage == GL_GEOMETRY_SHADER) {
            json_object_set_new(output, "vertex", json_integer(decoder->emitted - 1));
            /* GL leaves it undefined for the next vertex, though drivers tend to keep it. */
            values_drop(decoder, &place, field_or_empty(leaf, "name"));
        }
        json_array_append_new(json_object_get(decoded->log, "outputs"), output);
    }
    json_decref(leaves);
    place_finish(&place);
}

/* A sampler that is a parameter goes by the name of the uniform that the callers passed down. */
static json_t *name_sampler(struct decoder *decoder, const struct expression *sampler) {
    struct place place = place_of(decoder, sampler);
    for (const struct frame_state *frame = decoder_frame(decoder);
         place.symbol && place.symbol->kind == SYMBOL_PARAMETER && frame->call; frame--) {
        const struct expression *argument = frame->call->operands;
        for (const struct symbol *each = frame->function->children;
             each && argument && each != place.symbol; each = each->next)
            argument = argument->next;
        if (!argument)
            break;
        struct place outer = place_of(decoder, argument);
        text_append(&outer.name, "%s", text_of(&place.name) + strcspn(text_of(&place.name), ".["));
        place_finish(&place);
        place = outer;
    }
    json_t *name = slots_describe_name(text_of(&place.name));
    place_finish(&place);
    return name;
}

static void take_texel(struct decoder *decoder, const struct expression *call,
                       const struct event_value *value) {
    const char *function = call->sign->text;
    const struct expression *coordinate = call->operands->next, *offset = call_offset(call),
                            *level = call_level(call);
    json_t *texel =
        json_pack("{s:o,s:o,s:O?,s:s,s:o?}", "name", name_sampler(decoder, call->operands), "type",
                  slots_describe_type(value->type), "values", value->values, "function", function,
                  "coordinate", decoder_operand(decoder, coordinate));
    if (offset)
        json_object_set_new(texel, "offset", decoder_operand(decoder, offset));
    if (level) {
        json_t *values = decoder_operand(decoder, level);
        json_object_set(texel, "lod", json_array_get(values, 0));
        json_decref(values);
    }
    decoder_add(decoder, strcmp(function, "imageStore") == 0 ? "writes" : "reads", texel);
}

static void take_result(struct decoder *decoder, const struct site *site,
                        const struct event_value *value) {
    json_t *leaves = read_leaves(decoder, site, value, "result");
    if (json_array_size(leaves))
        json_object_set(decoder->step, "results", leaves);
    json_decref(leaves);
    if (site->kind == SITE_CONDITION)
        flow_decide(decoder, json_is_true(json_array_get(value->values, 0)));
    else
        flow_return(decoder);
}

static void take_event(struct decoder *decoder, const struct site *site,
                       const struct event_value *value) {
    struct place place;
    switch (site->kind) {
    case SITE_MARK:
        break;
    case SITE_WRITE:
    case SITE_INPUT:
        take_variable(decoder, site, value, "writes");
        break;
    case SITE_READ:
    case SITE_SHARED:
        take_variable(decoder, site, value, site->kind == SITE_READ ? "reads" : "shared");
        break;
    case SITE_FORGET:
        place = place_of_site(decoder, site);
        values_forget(decoder, &place);
        place_finish(&place);
        break;
    case SITE_OPERAND:
        decoder_keep_operand(decoder, site->expression, value->values);
        break;
    case SITE_TEXEL:
        take_texel(decoder, site->expression, value);
        break;
    case SITE_CALL:
        bytes_append(&decoder_frame(decoder)->calls, (const void *)&site->expression,
                     sizeof site->expression);
        break;
    case SITE_CONDITION:
    case SITE_RETURN:
        take_result(decoder, site, value);
        break;
    case SITE_OUTPUTS:
        decoder->emitted++;
        break;
    case SITE_OUTPUT:
        take_output(decoder, site, value);
        break;
    }
}

/* False once the log is to be cut. */
static bool read_event(struct decoder *decoder, size_t most_steps) {
    const union texel *head = decoder->reader.at++;
    uint32_t index = head->u[0] & ((1u << EVENT_SITE_BITS) - 1);
    struct event_value value;
    if (index >= ARRAY_COUNT(struct site, decoder->plan->sites))
        return false;
    const struct site *site = &ARRAY_OF(struct site, decoder->plan->sites)[index];
    bool goes_on = read_value(decoder, head, &value);
    if (goes_on && flow_is_new_step(decoder, site))
        goes_on = ARRAY_COUNT(uint64_t, decoder->decoded->moments) < most_steps &&
                  flow_begin_step(decoder, site->point);
    if (goes_on)
        take_event(decoder, site, &value);
    json_decref(value.values);
    return goes_on;
}

bool decode(const struct plan *plan, const struct record *record, size_t room, size_t most_steps,
            struct decoded *decoded) {
    bool is_whole = record->slot_count <= room, goes_on = true;
    *decoded = (struct decoded){json_pack("{s:[],s:[],s:[],s:[],s:[],s:[]}", "variables", "inputs",
                                          "steps", "loops", "outputs", "shortened"),
                                json_array(), .written = json_array()};
    json_t *shortened = json_array(), *lengths = json_object(), *each;
    struct decoder decoder = {
        plan,
        record,
        {record->slots, record->slots + (is_whole ? record->slot_count : room), shortened},
        decoded,
        .globals = json_object(),
        .operands = json_object()};
    bool has_begun = decoded->log && flow_begin(&decoder);
    while (has_begun && goes_on && decoder.reader.at < decoder.reader.end)
        goes_on = read_event(&decoder, most_steps);
    flow_finish(&decoder);
    for (size_t i = 0; (each = json_array_get(shortened, i)); i++) {
        if (!json_object_get(lengths, field_or_empty(each, "name")))
            json_array_append(json_object_get(decoded->log, "shortened"), each);
        json_object_set(lengths, field_or_empty(each, "name"), each);
    }
    json_object_set_new(decoded->log, "is_cut", json_boolean(!is_whole || !goes_on));
    json_decref(shortened);
    json_decref(lengths);
    json_decref(decoder.globals);
    json_decref(decoder.operands);
    map_finish(&decoder.variables);
    return has_begun && !decoded->moments.failed;
}

void decoded_finish(struct decoded *decoded) {
    json_decref(decoded->log);
    json_decref(decoded->held);
    json_decref(decoded->written);
    bytes_finish(&decoded->moments);
}
