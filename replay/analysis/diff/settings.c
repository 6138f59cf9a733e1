/* Turns a draw's state into one flat list without object names, locations or units. */
#include "replay/analysis/diff/fingerprint.h"
#include "replay/analysis/diff/pair.h"
#include "replay/analysis/diff/words.h"
#include "replay/query/describe.h"
#include "replay/analysis/state/state.h"
#include <stdarg.h>
#include <stdio.h>

enum rule {
    ALWAYS,
    IF_SHARED, /* where one side lacks it, another entry says why */
    IF_LAYOUT,
};

/* Takes the reference to `value`. `item` is the part of the state that has its "set_by". */
__attribute__((format(printf, 6, 7))) static void put(json_t *settings, enum rule rule,
                                                      const char *kind, json_t *value,
                                                      const json_t *item, const char *format, ...) {
    char key[512];
    int length = snprintf(key, sizeof key, "%s ", kind);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(key + length, sizeof key - (size_t)length, format, arguments);
    va_end(arguments);
    json_object_set_new_nocheck(settings, key,
                                json_pack("{s:i,s:s,s:o?,s:O?}", "rule", rule, "kind", kind,
                                          "value", value, "set_by",
                                          json_object_get(item, "set_by")));
}

static json_t *copy(const json_t *object, const char *field) {
    return json_incref(json_object_get(object, field));
}

static void put_call(json_t *settings, struct side *side, int32_t draw, const json_t *state) {
    const struct call *call = &side->decoded.call;
    uint32_t index = side_call(side, draw);
    if (!capture_decode(side->capture, index, 4 * sizeof(GLint), &side->decoded))
        return;
    put(settings, ALWAYS, "call", json_string(call_table[call->info->canonical].name), NULL,
        "the function");
    put(settings, ALWAYS, "call",
        player_skips(side->player, index)           ? json_string("switched off")
        : capture_call(side->capture, index)->error ? copy(state, "error")
                                                    : json_string("runs"),
        NULL, "the outcome");
    for (int i = 0; i < call->info->arg_count; i++) {
        const struct arg_info *arg = &call->info->args[i];
        bool is_list = arg->shape != SHAPE_SCALAR && !fingerprint_skips_argument(arg) &&
                       call->sizes[i] != NO_DATA && call->args[i].p;
        json_t *value =
            is_list ? json_array() : copy(json_object_get(state, "arguments"), arg->name);
        for (size_t at = 0; is_list && at + sizeof(GLint) <= call->sizes[i]; at += sizeof(GLint)) {
            union value element = {0};
            memcpy(&element, (const uint8_t *)call->args[i].p + at, sizeof(GLint));
            if (arg->type == VALUE_INT)
                element.i = (int32_t)element.u;
            json_array_append_new(value, describe_value(call->info, arg, element));
        }
        put(settings, fingerprint_skips_argument(arg) ? IF_LAYOUT : IF_SHARED, "call", value, NULL,
            "%s", arg->name);
    }
}

static bool bears_on(const char *name, uint32_t flags) {
    size_t length = strcspn(name, "[");
    for (const struct state_row *row = state_rows; row < state_rows + state_row_count; row++) {
        for (size_t i = 0; i < COUNT_OF(row->pnames) && row->pnames[i]; i++) {
            const char *known = enum_name(NULL, row->pnames[i]);
            if (strncmp(known, name, length) == 0 && !known[length] &&
                !row->index_limit == !name[length])
                return fingerprint_has_state(row, flags);
        }
    }
    return false;
}

static void put_program(json_t *settings, const json_t *program) {
    const json_t *item, *member;
    FOR_EACH (item, program, "shaders") {
        const json_t *edit = json_object_get(item, "edit");
        put(settings, ALWAYS, "shader",
            copy(json_is_true(json_object_get(edit, "applied")) ? edit : item, "source"), program,
            "%s", state_text(item, "stage"));
    }
    FOR_EACH (item, program, "uniforms") {
        if (!strstr(state_text(item, "type"), "sampler") &&
            !strstr(state_text(item, "type"), "image"))
            put(settings, IF_SHARED, "uniform", copy(item, "values"), item, "%s",
                state_text(item, "name"));
    }
    FOR_EACH (item, program, "blocks") {
        const char *block = state_text(item, "name");
        put(settings, IF_SHARED, "buffer",
            json_string(state_number(item, "buffer") ? "bound" : "no buffer"), item, "%s", block);
        FOR_EACH (member, item, "members") {
            const char *name = state_text(member, "name");
            bool has_block = strncmp(name, block, strlen(block)) == 0 && name[strlen(block)] == '.';
            put(settings, IF_SHARED, "buffer", copy(member, "values"), item, "%s.%s", block,
                name + (has_block ? strlen(block) + 1 : 0));
        }
    }
}

static void put_texture(json_t *settings, const json_t *texture) {
    const char *name = state_text(texture, "uniform");
    const json_t *parameter;
    /* Its pixels are compared elsewhere; this tells who bound it. */
    put(settings, IF_SHARED, "texture", NULL, texture, "%s", name);
    if (!state_number(texture, "levels"))
        return;
    put(settings, IF_SHARED, "texture", copy(texture, "format"), texture, "%s format", name);
    put(settings, IF_SHARED, "texture", copy(texture, "levels"), texture, "%s levels", name);
    put(settings, IF_SHARED, "texture", copy(texture, "layers"), texture, "%s layers", name);
    FOR_EACH (parameter, texture, "parameters") {
        put(settings, IF_SHARED, "texture", copy(parameter, "value"), parameter, "%s %s", name,
            state_text(parameter, "name"));
    }
}

static void put_attribute(json_t *settings, const json_t *attribute) {
    static const char *const fields[] = {"size", "type", "normalized", "integer", "divisor"};
    const char *name = state_text(attribute, "name");
    json_t *constant = copy(attribute, "values");
    put(settings, IF_SHARED, "vertices", constant ? constant : json_string("an array"), attribute,
        "%s", name);
    if (constant)
        return;
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        put(settings, IF_SHARED, "vertices", copy(attribute, fields[i]), attribute, "%s %s", name,
            fields[i]);
    put(settings, IF_LAYOUT, "vertices", copy(attribute, "stride"), attribute, "%s stride", name);
    put(settings, IF_LAYOUT, "vertices", copy(attribute, "offset"), attribute, "%s offset", name);
}

static void put_framebuffer(json_t *settings, const json_t *framebuffer) {
    const json_t *item;
    put(settings, ALWAYS, "target", copy(framebuffer, "status"), framebuffer, "the status");
    FOR_EACH (item, framebuffer, "attachments") {
        put(settings, ALWAYS, "target",
            json_sprintf(state_number(item, "samples") ? "%ux%u %s, %u samples" : "%ux%u %s",
                         state_number(item, "width"), state_number(item, "height"),
                         state_text(item, "format"), state_number(item, "samples")),
            item, "%s format", state_text(item, "attachment"));
    }
}

json_t *settings_get(struct side *side, int32_t draw) {
    uint32_t flags = capture_signature(side->capture, side_call(side, draw))->info->flags;
    json_t *request = side_place(side, draw), *settings = json_object();
    const json_t *item;
    json_object_set_new(request, "changes", json_false());
    json_t *state = side_ask(side, "state", request);
    if (!state)
        return settings;
    put_call(settings, side, draw, state);
    FOR_EACH (item, state, "state") {
        const char *name = state_text(item, "name");
        if (bears_on(name, flags))
            put(settings, strchr(name, '[') ? ALWAYS : IF_SHARED, "state", copy(item, "value"),
                item, "%s", name);
    }
    if (flags & (CALL_DRAW | CALL_DISPATCH)) {
        FOR_EACH (item, state, "programs") {
            put_program(settings, item);
        }
        FOR_EACH (item, state, "textures") {
            put_texture(settings, item);
        }
        FOR_EACH (item, json_object_get(state, "vertices"), "attributes") {
            put_attribute(settings, item);
        }
    }
    if (!(flags & CALL_DISPATCH))
        put_framebuffer(settings, json_object_get(state, "framebuffer"));
    json_decref(state);
    return settings;
}

static void compare_one(const char *key, const json_t *a, const json_t *b, bool wants_layout,
                        json_t *inputs) {
    const json_t *any = a ? a : b;
    json_t *value_a = json_object_get(a, "value"), *value_b = json_object_get(b, "value");
    enum rule rule = (enum rule)state_number(any, "rule");
    const char *kind = state_text(any, "kind");
    if ((rule != ALWAYS && (!a || !b)) || (rule == IF_LAYOUT) != wants_layout ||
        json_equal(value_a, value_b) || json_is_object(value_a) || json_is_object(value_b))
        return;
    json_t *entry = strcmp(kind, "shader") == 0
                        ? shader_lines_compare(state_text(a, "value"), state_text(b, "value"))
                        : words_for_values(json_incref(value_a), json_incref(value_b));
    if (entry)
        json_array_append_new(inputs, words_name(entry, kind, key + strlen(kind) + 1));
}

void settings_compare(json_t *const settings[SIDE_COUNT], bool wants_layout, json_t *inputs) {
    const char *key;
    const json_t *entry;
    json_object_foreach(settings[SIDE_A], key, entry) {
        compare_one(key, entry, json_object_get(settings[SIDE_B], key), wants_layout, inputs);
    }
    json_object_foreach(settings[SIDE_B], key, entry) {
        if (!json_object_get(settings[SIDE_A], key))
            compare_one(key, NULL, entry, wants_layout, inputs);
    }
}

void settings_add_setters(struct diff *diff, json_t *const settings[SIDE_COUNT], json_t *entry) {
    char key[512];
    json_t *setters = json_object();
    snprintf(key, sizeof key, "%s %s", state_text(entry, "kind"), state_text(entry, "name"));
    for (int i = 0; i < SIDE_COUNT; i++) {
        const json_t *call = json_object_get(json_object_get(settings[i], key), "set_by");
        json_object_set_new(
            setters, side_field(i),
            side_describe_call(&diff->sides[i], json_is_integer(call)
                                                    ? (uint32_t)json_integer_value(call)
                                                    : NO_CALL));
    }
    json_object_set_new(entry, "set_by", setters);
}
