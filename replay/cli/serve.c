/* jgfx serve: answers queries on standard input and output. docs/protocol.md describes it. */
#include "core/message.h"
#include "replay/cli/command.h"
#include "replay/query/describe.h"
#include <errno.h>
#include <string.h>
#include <unistd.h>

#define PROTOCOL_VERSION 1
#define MAX_REQUEST (1 << 20)

static bool send(FILE *out, json_t *reply, const struct bytes *payload) {
    json_dumpf(reply, out, JSON_COMPACT | JSON_REAL_PRECISION(15));
    fputc('\n', out);
    if (payload && payload->size)
        fwrite(payload->data, 1, payload->size, out);
    json_decref(reply);
    return fflush(out) == 0;
}

static bool answer_line(struct workspace *workspace, const char *line, FILE *out) {
    json_error_t error;
    json_t *request = json_loads(strncmp(line, "\ufeff", 3) == 0 ? line + 3 : line, 0, &error),
           *result = NULL;
    if (!request)
        query_fail(workspace, "the request is not JSON: %s.", error.text);
    else if (!field_text(request, "query"))
        query_fail(workspace, "the request needs a \"query\" field.");
    else
        result = query_run(workspace, field_text(request, "query"), request);
    json_t *reply = json_pack("{s:O?}", "id", json_object_get(request, "id"));
    if (result)
        json_object_update_new(reply, json_pack("{s:o,s:I}", "result", result, "payload",
                                                (json_int_t)workspace->payload.size));
    else
        json_object_set_new(reply, "error", describe_text(workspace->problem));
    json_decref(request);
    return send(out, reply, result ? &workspace->payload : NULL);
}

static enum exit_code run_serve(struct workspace *workspace, json_t *options) {
    static char line[MAX_REQUEST];
    (void)options;
    /* Drivers print to stdout at times, and that must not reach the client. */
    FILE *out = fdopen(dup(STDOUT_FILENO), "w");
    if (!out || dup2(STDERR_FILENO, STDOUT_FILENO) < 0) {
        message("cannot use standard output: %s.", strerror(errno));
        return EXIT_TROUBLE;
    }
    bool is_open =
        send(out, json_pack("{s:s,s:i}", "jgfx", JGFX_VERSION, "protocol", PROTOCOL_VERSION), NULL);
    while (is_open && fgets(line, sizeof line, stdin)) {
        if (strlen(line) == sizeof line - 1) {
            message("a request is longer than 1 MiB.");
            is_open = false;
        } else if (line[strspn(line, " \t\r\n")]) {
            is_open = answer_line(workspace, line, out);
        }
    }
    return fclose(out) == 0 && is_open ? EXIT_FINE : EXIT_TROUBLE;
}

const struct command serve_command = {
    "serve",
    "Answers queries as JSON lines, for jgfx-inspect and for scripts.",
    "echo '{\"query\": \"draws\", \"frame\": 100}' | jgfx serve gl_app-100-102.jgfx",
    (const struct option_row[]){{0}},
    run_serve,
};
