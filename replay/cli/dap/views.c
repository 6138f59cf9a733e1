/* The call stack, variables and watches. A frame's id is 1 + how far up the stack it is. */
#include "core/protocol/step_values.h"
#include "core/protocol/step_watch.h"
#include "replay/cli/dap/adapter.h"
#include "replay/query/describe.h"

static struct step_place place_of(const struct adapter *adapter, const json_t *arguments) {
    json_int_t id = field_integer(arguments, "frameId");
    return step_place(&adapter->log, adapter->now, id > 1 && id < INT32_MAX ? (int)id - 1 : 0);
}

json_t *dap_stack_trace(struct adapter *adapter, json_t *arguments) {
    const struct step_log *log = &adapter->log;
    json_int_t count = step_depth(log, adapter->now) + 1,
               first = field_integer(arguments, "startFrame"),
               most = field_integer(arguments, "levels");
    json_t *frames = json_array();
    for (json_int_t up = first; up >= 0 && up < count && (most <= 0 || up - first < most); up++) {
        const json_t *step = step_at(log, step_place(log, adapter->now, (int)up).step);
        json_array_append_new(frames,
                              json_pack("{s:I,s:s,s:O,s:I,s:i}", "id", up + 1, "name",
                                        field_or_empty(step, "function"), "source", adapter->source,
                                        "line", field_integer(step, "line") + adapter->line_shift,
                                        "column", adapter->first_column));
    }
    return json_pack("{s:o,s:I}", "stackFrames", frames, "totalFrames", count);
}

/* Takes the reference. */
static json_int_t refer_to(struct adapter *adapter, json_t *list) {
    return json_array_append_new(adapter->references, list) == 0
               ? (json_int_t)json_array_size(adapter->references)
               : 0;
}

/* Of a leaf, or of something with "leaves". The text goes under `field`. */
static json_t *describe_held(struct adapter *adapter, const json_t *held, const char *field) {
    json_t *leaves = json_object_get(held, "leaves"), *only = json_array_get(leaves, 0);
    struct bytes text = {0};
    if (json_array_size(leaves) == 1 && field_is(only, "name", field_or_empty(held, "name")))
        return describe_held(adapter, only, field);
    if (leaves)
        text_append(&text, "{%zu known}", json_array_size(leaves));
    else
        step_append_values(&text, held);
    if (json_object_get(held, "x"))
        text_append(&text, " at %lld,%lld of texture %lld", (long long)field_integer(held, "x"),
                    (long long)field_integer(held, "y"), (long long)field_integer(held, "texture"));
    json_t *described =
        json_pack("{s:s,s:s*,s:I}", field, text_of(&text), "type", field_text(held, "type"),
                  "variablesReference", leaves ? refer_to(adapter, json_incref(leaves)) : 0);
    bytes_finish(&text);
    return described;
}

static void add_scope(struct adapter *adapter, json_t *scopes, const char *name, json_t *list) {
    if (json_array_size(list) || !json_array_size(scopes))
        json_array_append_new(scopes,
                              json_pack("{s:s,s:I,s:b}", "name", name, "variablesReference",
                                        refer_to(adapter, json_incref(list)), "expensive", false));
    json_decref(list);
}

json_t *dap_scopes(struct adapter *adapter, json_t *arguments) {
    static const char *const groups[][2] = {
        {"Locals", "local parameter"}, {"Globals", "global constant"},
        {"Inputs", "input"},           {"Outputs", "output"},
        {"Uniforms", "uniform"},       {"Memory, as last seen", "shared buffer"}};
    json_t *scopes = json_array(), *variable,
           *variables = step_variables(&adapter->log, place_of(adapter, arguments));
    for (size_t group = 0; group < COUNT_OF(groups); group++) {
        json_t *list = json_array();
        for (size_t i = 0; (variable = json_array_get(variables, i)); i++) {
            if (word_is_among(field_or_empty(variable, "scope"), groups[group][1]))
                json_array_append(list, variable);
        }
        add_scope(adapter, scopes, groups[group][0], list);
    }
    const json_t *latest = adapter->now ? step_at(&adapter->log, adapter->now - 1) : NULL;
    json_t *effects = json_array();
    json_array_extend(effects, json_object_get(latest, "reads"));
    json_array_extend(effects, json_object_get(latest, "writes"));
    json_array_extend(effects, json_object_get(latest, "results"));
    add_scope(adapter, scopes, "The step before", effects);
    json_decref(variables);
    return json_pack("{s:o}", "scopes", scopes);
}

/* A texel goes by its call. */
static json_t *name_of(const json_t *held) {
    struct bytes text = {0};
    if (!json_object_get(held, "coordinate"))
        return json_string(field_or_empty(held, "name"));
    step_append_leaf(&text, held);
    json_t *name =
        describe_bytes_as_text(text_of(&text), strcspn(text_of(&text), "=") - !!text.size);
    bytes_finish(&text);
    return name;
}

json_t *dap_variables(struct adapter *adapter, json_t *arguments) {
    const json_t *list = json_array_get(adapter->references,
                                        (size_t)field_integer(arguments, "variablesReference") - 1),
                 *held;
    if (!list)
        return adapter_fail(adapter, "those variables are from before the latest step.");
    json_t *variables = json_array();
    for (size_t i = 0; (held = json_array_get(list, i)); i++) {
        json_t *variable = describe_held(adapter, held, "value");
        json_object_set_new(variable, "name", name_of(held));
        if (!json_object_get(held, "coordinate"))
            json_object_set(variable, "evaluateName", json_object_get(held, "name"));
        json_array_append_new(variables, variable);
    }
    return json_pack("{s:o}", "variables", variables);
}

json_t *dap_evaluate(struct adapter *adapter, json_t *arguments) {
    const char *expression = field_or_empty(arguments, "expression");
    expression += strspn(expression, " \t");
    /* A watch is worked out at every stop, so it must not move. */
    if (*expression == ':' && field_is(arguments, "context", "repl"))
        return dap_run_command(adapter, place_of(adapter, arguments), expression + 1);
    json_t *value =
               step_watch(&adapter->log, place_of(adapter, arguments), expression, &adapter->error),
           *body = value ? describe_held(adapter, value, "result") : NULL;
    json_decref(value);
    return body;
}
