/* Gets the log that a launch names, and the source that goes with it. */
#include "replay/cli/dap/adapter.h"
#include "replay/cli/invocation_options.h"
#include <errno.h>
#include <stdlib.h>

/* An editor's prompt gives a number as text. */
static bool copy_number(json_t *request, const json_t *launch, const char *field,
                        struct error *error) {
    json_t *value = json_object_get(launch, field), *parsed = NULL;
    if (json_is_string(value))
        value = json_array_get(parsed = command_read_coordinates(json_string_value(value), 1), 0);
    bool is_fine = !json_object_get(launch, field) || json_object_set(request, field, value) == 0;
    json_decref(parsed);
    return is_fine || error_set(error, "\"%s\" must be a whole number, 0 or more.", field);
}

static json_t *make_request(const json_t *launch, struct error *error) {
    static const char *const numbers[] = {"frame",    "draw",      "x",        "y",    "vertex",
                                          "instance", "primitive", "fragment", "limit"};
    static const char *const others[] = {"stage", "at", "invocation"};
    const json_t *at = json_object_get(launch, "at");
    json_t *request = json_pack("{s:s}", "query", "step");
    bool is_fine = true;
    for (size_t i = 0; is_fine && i < COUNT_OF(numbers); i++)
        is_fine = copy_number(request, launch, numbers[i], error);
    for (size_t i = 0; i < COUNT_OF(others); i++)
        json_object_set(request, others[i], json_object_get(launch, others[i]));
    json_object_set(request, "x", json_array_get(at, 0));
    json_object_set(request, "y", json_array_get(at, 1));
    if (is_fine &&
        (json_object_get(request, "draw")
             ? invocation_options_read(request, error)
             : error_set(error, "the launch needs a \"draw\". jgfx draws lists them."))) {
        json_object_del(request, "at");
        return request;
    }
    json_decref(request);
    return NULL;
}

static int next_letter(FILE *file) {
    int letter;
    while ((letter = getc(file)) == '\r') {
    }
    return letter;
}

/* Whatever its line endings, a BOM, or blank space at its end. */
static bool has_text(FILE *file, const char *text) {
    char mark[3];
    int letter;
    if (fread(mark, 1, 3, file) != 3 || memcmp(mark, "\ufeff", 3) != 0)
        rewind(file);
    text += strncmp(text, "\ufeff", 3) == 0 ? 3 : 0;
    while ((letter = next_letter(file)) == (unsigned char)*(text += strspn(text, "\r")) && *text)
        text++;
    while (letter > 0 && strchr(" \t\n", letter))
        letter = next_letter(file);
    return letter == EOF && !text[strspn(text, " \t\r\n")];
}

/* A new file starts with the shader. One that has another text would show the wrong lines. */
static bool use_file(struct adapter *adapter, const char *path) {
    const char *text = field_or_empty(adapter->log.answer, "source");
    FILE *file = fopen(path, "rb");
    bool is_usable = file && has_text(file, text), is_new = !file;
    if (is_new && (file = fopen(path, "wbx")))
        is_usable = fputs(text, file) >= 0;
    is_usable &= file && fclose(file) == 0;
    if (!is_usable)
        adapter_say(adapter, "The capture's shader is shown in place of %s: %s.", path,
                    is_new ? strerror(errno) : "that file has another text");
    return is_usable;
}

static void choose_source(struct adapter *adapter) {
    const json_t *answer = adapter->log.answer;
    const char *path = field_text(adapter->launch, "source");
    char *whole = path && use_file(adapter, path) ? realpath(path, NULL) : NULL;
    /* The client knows the file by the path that it gave. */
    if (whole)
        adapter->source =
            json_pack("{s:s,s:s}", "name", basename(path), "path", *path == '/' ? path : whole);
    if (!adapter->source)
        adapter->source =
            json_pack("{s:o,s:i}", "name",
                      json_sprintf("draw-%lld-%s.glsl", (long long)field_integer(answer, "draw"),
                                   field_or_empty(answer, "stage")),
                      "sourceReference", 1);
    free(whole);
}

static void tell_doubts(struct adapter *adapter) {
    const json_t *answer = adapter->log.answer, *check = json_object_get(answer, "check"), *each;
    adapter_say(adapter, "The %s shader took %zu steps. Type :help for more ways to look at them.",
                field_or_empty(answer, "stage"), adapter->log.count);
    if (field_is_true(answer, "is_cut"))
        adapter_say(adapter,
                    "The log is cut: the shader went on after that. \"limit\" allows more.");
    if (field_text(check, "reason"))
        adapter_say(adapter,
                    field_is(check, "verdict", "failed")
                        ? "CHECK FAILED: this log disagrees with the plain replay: %s."
                        : "This log could not be checked against the plain replay: %s.",
                    field_text(check, "reason"));
    FOR_EACH (each, answer, "unset")
        adapter_say(adapter, "The program does not use %s, so the capture has no value for it.",
                    json_string_value(each));
    FOR_EACH (each, answer, "notices")
        adapter_say(adapter, "Notice: %s.", field_or_empty(each, "message"));
}

/* So that the editor shows why, where the replay process would only print it. */
static bool check_capture(const char *path, struct error *error) {
    struct workspace workspace = {.capture = capture_open(path, error)};
    bool is_open = workspace.capture;
    workspace_finish(&workspace);
    return is_open;
}

json_t *dap_launch(struct adapter *adapter, json_t *arguments) {
    const char *capture = field_text(arguments, "capture");
    if (adapter->log.count)
        return adapter_fail(adapter, "a shader has been launched already.");
    if (!capture)
        return adapter_fail(adapter,
                            "the launch needs a \"capture\", which is a .jgfx file's path.");
    json_decref(adapter->launch);
    json_decref(adapter->request);
    adapter->launch = json_incref(arguments);
    if (!(adapter->request = make_request(arguments, &adapter->error)) ||
        !check_capture(capture, &adapter->error))
        return NULL;
    process_own_path(adapter->program);
    adapter->server.setup = (struct server_setup){
        adapter->program, capture,
        .host = field_text(arguments, "on") ? field_text(arguments, "on") : adapter->host};
    json_t *answer =
        server_ask(&adapter->server, json_copy(adapter->request), NULL, &adapter->error);
    bool is_open = answer && (step_log_open(&adapter->log, answer) ||
                              adapter_fail(adapter, "the shader's log has no steps."));
    json_decref(answer);
    /* Only a workgroup's grid needs the replay again. */
    if (!field_is(adapter->log.answer, "stage", "compute"))
        server_stop(&adapter->server);
    if (!is_open)
        return NULL;
    tell_doubts(adapter);
    choose_source(adapter);
    adapter_add_event(adapter, "initialized", NULL);
    return json_object();
}

json_t *dap_source(struct adapter *adapter, json_t *arguments) {
    (void)arguments;
    return json_pack("{s:s,s:s}", "content", field_or_empty(adapter->log.answer, "source"),
                     "mimeType", "text/x-glsl");
}
