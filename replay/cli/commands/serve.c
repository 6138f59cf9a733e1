/* jgfx serve: answers queries on standard input and output. docs/queries.md describes it. */
#include "core/base/message.h"
#include "core/protocol/server.h"
#include "replay/cli/command.h"
#include "replay/query/progress.h"
#include "replay/query/describe.h"
#include "replay/query/unknown_fields.h"
#include <errno.h>
#include <string.h>
#include <unistd.h>

#define MAX_REQUEST (1 << 20)

static bool send(FILE *out, json_t *reply, const struct bytes *payload) {
    json_dumpf(reply, out, JSON_COMPACT | JSON_REAL_PRECISION(15));
    fputc('\n', out);
    if (payload && payload->size)
        fwrite(payload->data, 1, payload->size, out);
    json_decref(reply);
    return fflush(out) == 0;
}

/* Keeps the first MAX_REQUEST bytes of a line, and counts all of them. False at the input's end. */
static bool read_line(char *line, size_t *length) {
    int byte;
    for (*length = 0; (byte = getchar()) != EOF && byte != '\n'; ++*length) {
        if (*length < MAX_REQUEST)
            line[*length] = (char)byte;
    }
    line[*length < MAX_REQUEST ? *length : MAX_REQUEST] = '\0';
    return byte != EOF || *length;
}

static json_t *run_query(struct workspace *workspace, json_t *request, FILE *out) {
    if (field_is_true(request, "progress"))
        progress_begin(workspace->capture, fileno(out));
    json_t *result = query_run(workspace, field_text(request, "query"), request);
    progress_end();
    return result;
}

static bool answer_line(struct workspace *workspace, const char *line, size_t length, FILE *out) {
    json_error_t error;
    size_t mark = strncmp(line, "\ufeff", 3) == 0 ? 3 : 0;
    json_t *request =
        length <= MAX_REQUEST ? json_loadb(line + mark, length - mark, 0, &error) : NULL;
    json_t *result = NULL,
           *unknown = unknown_fields_name(field_or_empty(request, "query"), request);
    if (length > MAX_REQUEST)
        query_fail(workspace, "the request is longer than 1 MiB.");
    else if (!request)
        query_fail(workspace, "the request is not JSON: %s.", error.text);
    else if (!field_text(request, "query"))
        query_fail(workspace, "the request needs a \"query\" field.");
    else
        result = run_query(workspace, request, out);
    json_t *reply =
        json_pack("{s:O?,s:o*}", "id", json_object_get(request, "id"), "unknown_fields", unknown);
    if (result)
        json_object_update_new(reply, json_pack("{s:o,s:I}", "result", result, "payload",
                                                (json_int_t)workspace->payload.size));
    else
        json_object_set_new(reply, "error", describe_text(workspace->error.text));
    json_decref(request);
    return send(out, reply, result ? &workspace->payload : NULL);
}

static enum exit_code run_serve(struct workspace *workspace, json_t *options) {
    static char line[MAX_REQUEST + 1];
    (void)options;
    player_expect_seeks();
    /* Drivers print to stdout at times, and that must not reach the client. */
    FILE *out = fdopen(dup(STDOUT_FILENO), "w");
    if (!out || dup2(STDERR_FILENO, STDOUT_FILENO) < 0) {
        message("cannot use standard output: %s.", strerror(errno));
        return EXIT_TROUBLE;
    }
    bool is_open =
        send(out, json_pack("{s:s,s:i}", "jgfx", JGFX_VERSION, "protocol", PROTOCOL_VERSION), NULL);
    for (size_t length; is_open && read_line(line, &length);) {
        if (strspn(line, " \t\r") < length)
            is_open = answer_line(workspace, line, length, out);
    }
    return fclose(out) == 0 && is_open ? EXIT_FINE : EXIT_TROUBLE;
}

const struct command serve_command = {
    "serve",
    "Answers queries as JSON lines, for jgfx-inspect and for scripts.",
    "echo '{\"query\": \"draws\", \"frame\": 100}' | jgfx serve gl_app-100-102.jgfx",
    (const struct option_row[]){ON_OPTION, {0}},
    run_serve,
};
