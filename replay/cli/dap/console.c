/* What the protocol has no request for, as commands in the editor's debug console. */
#include "core/protocol/step_values.h"
#include "replay/cli/dap/adapter.h"
#include "replay/cli/step_grids.h"
#include "replay/query/describe.h"
#include <stdlib.h>
#include <strings.h>

static const char help[] =
    ":nan           goes to the first step with a NaN or an infinity\n"
    ":last NAME     goes to the step that last set a variable\n"
    ":loop          shows the turns of the loop that is running\n"
    ":across VALUE  shows a variable or an expression over the whole workgroup";

static bool go_to(struct adapter *adapter, size_t step, FILE *out) {
    struct bytes text = {0};
    step_append_effects(&text, step_at(&adapter->log, step));
    fprintf(out, "Line %d, step %zu: %s", step_line(&adapter->log, step), step, text_of(&text));
    adapter_stop(adapter, step, "goto", NULL);
    bytes_finish(&text);
    return true;
}

static bool go_to_nan(struct adapter *adapter, struct step_place place, const char *rest,
                      FILE *out) {
    size_t step = step_find_not_finite(&adapter->log, 0);
    (void)place, (void)rest;
    return step == NO_STEP ? fputs("No step has a NaN or an infinity.", out) >= 0
                           : go_to(adapter, step, out);
}

static bool go_to_last_set(struct adapter *adapter, struct step_place place, const char *name,
                           FILE *out) {
    size_t step = step_last_set(&adapter->log, place, name);
    return step == NO_STEP ? error_set(&adapter->error, "no earlier step sets %.200s.", name)
                           : go_to(adapter, step, out);
}

static bool show_loop(struct adapter *adapter, struct step_place place, const char *rest,
                      FILE *out) {
    const json_t *loop = json_object_get(step_at(&adapter->log, place.step), "loop");
    (void)rest;
    if (!loop)
        return error_set(&adapter->error, "this step is in no loop.");
    json_t *table = step_loop_table(&adapter->log, (size_t)json_integer_value(loop));
    print_loop_table(out, table);
    json_decref(table);
    return true;
}

static bool show_across(struct adapter *adapter, struct step_place place, const char *watch,
                        FILE *out) {
    if (!field_is(adapter->log.answer, "stage", "compute"))
        return error_set(&adapter->error, "only a dispatch has workgroups.");
    json_t *request = json_copy(adapter->request);
    json_object_update_new(request, json_pack("{s:s,s:s,s:I}", "query", "step_across", "watch",
                                              watch, "step", (json_int_t)place.now));
    json_t *answer = server_ask(&adapter->server, request, NULL, &adapter->error);
    if (answer)
        print_across(out, answer);
    json_decref(answer);
    return answer;
}

static const struct {
    const char *name;
    bool (*run)(struct adapter *adapter, struct step_place place, const char *rest, FILE *out);
} commands[] = {
    {"nan", go_to_nan}, {"last", go_to_last_set}, {"loop", show_loop}, {"across", show_across}};

json_t *dap_run_command(struct adapter *adapter, struct step_place place, const char *command) {
    size_t length = strcspn(command, " \t\r\n"), size = 0, i = 0;
    const char *rest = command + length + strspn(command + length, " \t\r\n");
    char *text = NULL;
    FILE *out = open_memstream(&text, &size);
    if (!out)
        return NULL;
    while (i < COUNT_OF(commands) &&
           (strncasecmp(commands[i].name, command, length) != 0 || commands[i].name[length]))
        i++;
    bool is_done =
        i < COUNT_OF(commands) ? commands[i].run(adapter, place, rest, out) : fputs(help, out) >= 0;
    json_t *body =
        fclose(out) == 0 && is_done
            ? json_pack("{s:o,s:i}", "result", describe_text(text), "variablesReference", 0)
            : NULL;
    free(text);
    return body;
}
