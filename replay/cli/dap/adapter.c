/* Reads the client's messages, and hands each request to its handler. */
#include "replay/cli/dap/adapter.h"
#include "replay/query/describe.h"
#include <stdarg.h>
#include <stdlib.h>
#include <strings.h>

#define MAX_MESSAGE (16 << 20)

/* Takes the reference. */
static void send_message(struct adapter *adapter, json_t *message) {
    json_object_set_new(message, "seq", json_integer(++adapter->sequence));
    char *text = json_dumps(message, JSON_COMPACT);
    adapter->is_over |=
        !text || fprintf(adapter->out, "Content-Length: %zu\r\n\r\n%s", strlen(text), text) < 0 ||
        fflush(adapter->out) != 0;
    free(text);
    json_decref(message);
}

void adapter_add_event(struct adapter *adapter, const char *event, json_t *body) {
    json_array_append_new(adapter->events, json_pack("{s:s,s:s,s:o*}", "type", "event", "event",
                                                     event, "body", body));
}

void adapter_say(struct adapter *adapter, const char *format, ...) {
    char text[sizeof adapter->error.text];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text - 1, format, arguments);
    va_end(arguments);
    memcpy(text + strlen(text), "\n", 2);
    adapter_add_event(adapter, "output",
                      json_pack("{s:s,s:o}", "category", "console", "output", describe_text(text)));
}

json_t *adapter_fail(struct adapter *adapter, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(adapter->error.text, sizeof adapter->error.text, format, arguments);
    va_end(arguments);
    return NULL;
}

static json_t *initialize(struct adapter *adapter, json_t *arguments) {
    adapter->line_shift = -json_is_false(json_object_get(arguments, "linesStartAt1"));
    adapter->first_column = !json_is_false(json_object_get(arguments, "columnsStartAt1"));
    return json_pack("{s:b,s:b,s:b,s:b,s:b,s:b,s:[{s:s,s:s}]}", "supportsConfigurationDoneRequest",
                     true, "supportsConditionalBreakpoints", true, "supportsEvaluateForHovers",
                     true, "supportsStepBack", true, "supportsGotoTargetsRequest", true,
                     "supportsTerminateRequest", true, "exceptionBreakpointFilters", "filter",
                     "nan", "label", "NaN or infinity");
}

static json_t *list_threads(struct adapter *adapter, json_t *arguments) {
    const char *stage = field_text(adapter->log.answer, "stage");
    (void)arguments;
    return json_pack("{s:[{s:i,s:s+}]}", "threads", "id", ADAPTER_THREAD, "name",
                     stage ? stage : "the", " shader");
}

static json_t *terminate(struct adapter *adapter, json_t *arguments) {
    (void)arguments;
    adapter_add_event(adapter, "terminated", NULL);
    return json_object();
}

static json_t *disconnect(struct adapter *adapter, json_t *arguments) {
    (void)arguments;
    adapter->is_over = true;
    return json_object();
}

/* A log never runs by itself, so it is always paused. */
static json_t *pause_here(struct adapter *adapter, json_t *arguments) {
    (void)arguments;
    adapter_stop(adapter, adapter->now, "pause", NULL);
    return json_object();
}

static const struct command_row {
    const char *name;
    adapter_handler handle; /* NULL for a move */
    enum step_move move;
    bool is_backwards, needs_no_log;
} commands[] = {
    {"initialize", initialize, .needs_no_log = true},
    {"launch", dap_launch, .needs_no_log = true},
    {"threads", list_threads, .needs_no_log = true},
    {"terminate", terminate, .needs_no_log = true},
    {"disconnect", disconnect, .needs_no_log = true},
    {"setExceptionBreakpoints", dap_set_exception_breakpoints, .needs_no_log = true},
    {"setBreakpoints", .handle = dap_set_breakpoints},
    {"configurationDone", .handle = dap_configuration_done},
    {"source", .handle = dap_source},
    {"stackTrace", .handle = dap_stack_trace},
    {"scopes", .handle = dap_scopes},
    {"variables", .handle = dap_variables},
    {"evaluate", .handle = dap_evaluate},
    {"gotoTargets", .handle = dap_goto_targets},
    {"goto", .handle = dap_goto},
    {"pause", .handle = pause_here},
    {"next", .move = STEP_OVER},
    {"stepIn", .move = STEP_INTO},
    {"stepOut", .move = STEP_OUT},
    {"continue", .move = STEP_RUN},
    {"stepBack", .move = STEP_OVER, .is_backwards = true},
    {"reverseContinue", .move = STEP_RUN, .is_backwards = true},
};

static json_t *handle(struct adapter *adapter, const char *name, json_t *arguments) {
    for (const struct command_row *row = commands; row < commands + COUNT_OF(commands); row++) {
        if (strcmp(row->name, name) != 0)
            continue;
        if (!row->needs_no_log && !adapter->log.count)
            return adapter_fail(adapter, "no shader has been launched.");
        return row->handle ? row->handle(adapter, arguments)
                           : dap_move(adapter, row->move, row->is_backwards);
    }
    return adapter_fail(adapter, "jgfx has no %.100s request.", name);
}

static void answer(struct adapter *adapter, json_t *request) {
    const char *name = field_or_empty(request, "command");
    adapter_fail(adapter, "out of memory.");
    json_t *body = handle(adapter, name, json_object_get(request, "arguments")), *event,
           *response = json_pack("{s:s,s:I,s:s,s:b}", "type", "response", "request_seq",
                                 field_integer(request, "seq"), "command", name, "success", !!body);
    if (!body) {
        json_t *text = describe_text(adapter->error.text);
        json_object_set(response, "message", text);
        /* As a variable, so that braces in it stay text. */
        body = json_pack("{s:{s:i,s:s,s:{s:o},s:b}}", "error", "id", 1, "format", "{_why}",
                         "variables", "_why", text, "showUser", strcmp(name, "launch") == 0);
    }
    json_object_set_new(response, "body", body);
    send_message(adapter, response);
    for (size_t i = 0; (event = json_array_get(adapter->events, i)); i++)
        send_message(adapter, json_incref(event));
    json_array_clear(adapter->events);
}

/* NULL at the input's end, or with the error set. */
static json_t *read_message(FILE *in, struct error *error) {
    static const char header[] = "Content-Length:";
    char line[256];
    long long length = -1;
    bool has_header = false;
    while (fgets(line, sizeof line, in) && (line[strspn(line, "\r\n")] || !has_header)) {
        has_header |= line[strspn(line, "\r\n")] != '\0';
        if (strncasecmp(line, header, strlen(header)) == 0)
            length = strtoll(line + strlen(header), NULL, 10);
    }
    if (!has_header)
        return NULL;
    if (length <= 0 || length > MAX_MESSAGE) {
        error_set(error,
                  "a message has no Content-Length between 1 and %d. jgfx dap is for an "
                  "editor to start; jgfx step prints a log.",
                  MAX_MESSAGE);
        return NULL;
    }
    char *text = malloc((size_t)length);
    json_error_t why = {.text = "it ends too soon"};
    json_t *message = text && fread(text, 1, (size_t)length, in) == (size_t)length
                          ? json_loadb(text, (size_t)length, 0, &why)
                          : NULL;
    if (!message)
        error_set(error, "a message is not JSON: %s.", why.text);
    free(text);
    return message;
}

bool adapter_serve(FILE *in, FILE *out, const char *host, struct error *error) {
    struct adapter adapter = {out, .host = host, .first_column = 1, .events = json_array(),
                              .references = json_array()};
    *error = (struct error){""};
    for (json_t *message; !adapter.is_over && (message = read_message(in, error));
         json_decref(message)) {
        if (field_is(message, "type", "request"))
            answer(&adapter, message);
    }
    server_stop(&adapter.server);
    step_log_close(&adapter.log);
    bytes_finish(&adapter.breakpoints);
    json_t *held[] = {adapter.events, adapter.launch, adapter.request,
                      adapter.source, adapter.wanted, adapter.references};
    for (size_t i = 0; i < COUNT_OF(held); i++)
        json_decref(held[i]);
    return !error_is_set(error);
}
