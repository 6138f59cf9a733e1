/* Breakpoints, and the requests that move through the log. */
#include "core/base/same_file.h"
#include "core/protocol/step_values.h"
#include "replay/cli/dap/adapter.h"
#include "replay/query/describe.h"

void adapter_stop(struct adapter *adapter, size_t step, const char *reason,
                  const char *description) {
    json_t *body = json_pack("{s:s,s:i,s:b}", "reason", reason, "threadId", ADAPTER_THREAD,
                             "allThreadsStopped", true);
    if (description) {
        json_object_set_new(body, "description", describe_text(description));
        json_object_set_new(body, "text", describe_text(description));
    }
    adapter->now = step;
    json_array_clear(adapter->references);
    adapter_add_event(adapter, "stopped", body);
}

/* A client sends the breakpoints of every file that has any. Some name a source that is no file by
 * a path of their own making. */
static bool is_own_source(const struct adapter *adapter, const json_t *source) {
    const char *path = field_or_empty(source, "path"), *own = field_text(adapter->source, "path");
    return own ? is_same_file(own, path)
               : field_integer(source, "sourceReference") == 1 ||
                     strncmp(path, "dap-src://", strlen("dap-src://")) == 0 ||
                     strcmp(path, field_or_empty(adapter->source, "name")) == 0;
}

/* The first that runs, from the client's line on; or 0. */
static int find_line(const struct adapter *adapter, const json_t *owner) {
    json_int_t line = field_integer(owner, "line") - adapter->line_shift;
    return line >= 0 && line < INT32_MAX ? step_next_line(&adapter->log, (int)line) : 0;
}

json_t *dap_set_breakpoints(struct adapter *adapter, json_t *arguments) {
    bool is_own = is_own_source(adapter, json_object_get(arguments, "source"));
    json_t *list = json_array();
    const json_t *wanted;
    if (is_own) {
        json_decref(adapter->wanted);
        adapter->wanted = json_incref(arguments);
        adapter->breakpoints.size = 0;
    }
    FOR_EACH (wanted, arguments, "breakpoints") {
        json_int_t line = field_integer(wanted, "line");
        struct step_breakpoint breakpoint = {is_own ? find_line(adapter, wanted) : 0,
                                             field_text(wanted, "condition")};
        bool is_reached = breakpoint.line && breakpoint.line + adapter->line_shift == line;
        if (is_reached)
            bytes_append(&adapter->breakpoints, &breakpoint, sizeof breakpoint);
        json_array_append_new(
            list, json_pack("{s:b,s:I,s:s*}", "verified", is_reached, "line", line, "message",
                            is_reached ? NULL
                            : is_own   ? "This invocation runs nothing on this line."
                                       : "This is not the shader that is being stepped."));
    }
    return json_pack("{s:o}", "breakpoints", list);
}

json_t *dap_set_exception_breakpoints(struct adapter *adapter, json_t *arguments) {
    adapter->stops_at_nan = json_array_size(json_object_get(arguments, "filters"));
    return json_object();
}

static void stop_at_nan(struct adapter *adapter, size_t step) {
    struct bytes text = {0};
    text_append(&text, "This step gives ");
    step_append_leaf(&text, step_not_finite(step_at(&adapter->log, step)));
    adapter_stop(adapter, step, "exception", text_of(&text));
    bytes_finish(&text);
}

json_t *dap_move(struct adapter *adapter, enum step_move move, bool is_backwards) {
    const struct step_log *log = &adapter->log;
    struct step_stop stop = step_move(log, adapter->now, move, is_backwards,
                                      ARRAY_OF(struct step_breakpoint, adapter->breakpoints),
                                      ARRAY_COUNT(struct step_breakpoint, adapter->breakpoints));
    size_t nan = adapter->stops_at_nan && move == STEP_RUN && !is_backwards
                     ? step_find_not_finite(log, adapter->now + 1)
                     : NO_STEP;
    if (nan <= stop.step)
        stop_at_nan(adapter, nan);
    else if (stop.breakpoint)
        adapter_stop(adapter, stop.step, "breakpoint",
                     error_is_set(&stop.error) ? stop.error.text : NULL);
    /* It first stops at the end, from where one can still step back. */
    else if (move == STEP_RUN && !is_backwards && stop.step == adapter->now)
        adapter_add_event(adapter, "terminated", NULL);
    else
        adapter_stop(adapter, stop.step, "step",
                     !stop.is_at_end                        ? NULL
                     : is_backwards                         ? "The start of the shader"
                     : field_is_true(log->answer, "is_cut") ? "The log is cut here"
                                                            : "The end of the shader");
    if (nan > stop.step && stop.breakpoint && error_is_set(&stop.error))
        adapter_say(adapter, "The breakpoint on line %d: %s", stop.breakpoint->line,
                    stop.error.text);
    return json_object();
}

json_t *dap_configuration_done(struct adapter *adapter, json_t *arguments) {
    (void)arguments;
    if (json_is_false(json_object_get(adapter->launch, "stopOnEntry")))
        return dap_move(adapter, STEP_RUN, false);
    adapter_stop(adapter, 0, "entry", NULL);
    return json_object();
}

json_t *dap_goto_targets(struct adapter *adapter, json_t *arguments) {
    int line = find_line(adapter, arguments);
    if (!line || !is_own_source(adapter, json_object_get(arguments, "source")))
        return json_pack("{s:[]}", "targets");
    return json_pack("{s:[{s:i,s:o,s:i}]}", "targets", "id", line, "label",
                     json_sprintf("Line %d", line), "line", line + adapter->line_shift);
}

json_t *dap_goto(struct adapter *adapter, json_t *arguments) {
    size_t step =
        step_run_to_line(&adapter->log, adapter->now, (int)field_integer(arguments, "targetId"));
    if (step == NO_STEP)
        return adapter_fail(adapter, "this invocation runs nothing on that line.");
    adapter_stop(adapter, step, "goto", NULL);
    return json_object();
}
