#include "replay/cli/suite/case.h"
#include "replay/cli/progress_line.h"
#include "core/base/clock.h"
#include "core/protocol/server.h"
#include "replay/cli/edit_options.h"
#include "replay/query/progress.h"
#include <errno.h>
#include <limits.h>
#include <string.h>

struct job {
    const char *path;
    json_t *request; /* inherited rather than sent, since its paths need not be UTF-8 */
    suite_replay replay;
};

const char *outcome_name(enum outcome outcome) {
    return (const char *const[]){"passed", "differs", "crashed", "hung", "unusable"}[outcome];
}

static json_t *replay_in_child(void *data, json_t *unused, int progress_fd) {
    const struct job *job = data;
    struct workspace workspace = {0};
    enum exit_code code = EXIT_TROUBLE;
    json_t *answer = NULL;
    (void)unused;
    json_object_del(job->request, "json");
    if (command_open(&workspace, job->path, job->request)) {
        progress_begin(workspace.capture, progress_fd);
        if (edit_options_apply(&workspace, job->request)) {
            if (query_player(&workspace))
                player_set_careful(workspace.player, true);
            code = job->replay(&workspace, job->request, &answer);
        }
        progress_end();
    }
    fflush(stdout);
    workspace_finish(&workspace);
    return json_pack("{s:i,s:o?}", "code", code, "answer", answer);
}

/* As in " in frame 100, draw 3 (glDrawArrays)", or "". */
static void describe_place(const char *path, const struct server *server, char *text, size_t size) {
    const char *name = server->progress.name;
    uint32_t call = (uint32_t)server->ending.blamed_call;
    struct capture *capture = server->ending.blamed_call >= 0 ? capture_open(path, NULL) : NULL;
    const struct frame *frame = capture ? capture_frame_of(capture, call) : NULL;
    const struct draw *draw = frame ? capture_draw_of(capture, call) : NULL;
    *text = '\0';
    if (frame)
        snprintf(text, size, " in frame %u, %s %u (%s)", frame->number, draw ? "draw" : "call",
                 draw ? (uint32_t)(draw - ARRAY_OF(struct draw, capture->draws)) - frame->first_draw
                      : call,
                 name);
    if (capture)
        capture_destroy(capture);
}

static void read_all(FILE *file, struct bytes *text) {
    char block[4096];
    rewind(file);
    for (size_t size; (size = fread(block, 1, sizeof block, file));)
        bytes_append(text, block, size);
}

/* Takes the last line of `text` that starts so, from `skipped` bytes in. */
static void quote_line(struct suite_case *tried, const struct bytes *text, const char *start,
                       size_t skipped) {
    for (size_t at = 0, length; at < text->size; at += length + 1) {
        const char *line = (const char *)text->data + at,
                   *end = memchr(line, '\n', text->size - at);
        length = end ? (size_t)(end - line) : text->size - at;
        if (length >= strlen(start) && memcmp(line, start, strlen(start)) == 0)
            error_set(&tried->error, "%.*s", (int)(length - skipped), line + skipped);
    }
}

static void take_result(struct suite_case *tried, const json_t *result) {
    const json_t *frame;
    char start[NAME_MAX + 3];
    tried->answer = json_is_object(json_object_get(result, "answer"))
                        ? json_incref(json_object_get(result, "answer"))
                        : NULL;
    if (field_integer(result, "code") == EXIT_FINE) {
        tried->outcome = OUTCOME_PASSED;
    } else if (field_integer(result, "code") == EXIT_DIFFERENCE) {
        tried->outcome = OUTCOME_DIFFERS;
        FOR_EACH (frame, tried->answer, "frames") {
            snprintf(start, sizeof start, "frame %lld: ", (long long)field_integer(frame, "frame"));
            if (!field_is_true(frame, "passes") && !*tried->error.text)
                quote_line(tried, &tried->output, start, 0);
        }
    } else {
        snprintf(start, sizeof start, "%s: ", program_invocation_short_name);
        quote_line(tried, &tried->errors, start, strlen(start));
    }
}

static void explain_ending(struct suite_case *tried, const struct server *server,
                           long long timeout) {
    char place[256];
    int signal_number = server->ending.signal_number;
    describe_place(tried->path, server, place, sizeof place);
    tried->outcome = server->ending.has_hung ? OUTCOME_HUNG : OUTCOME_CRASHED;
    if (server->ending.has_hung)
        error_set(
            &tried->error,
            "the replay hung%s, and was ended after %lld s. If it is only slow, raise --timeout.",
            place, timeout);
    else if (signal_number)
        error_set(&tried->error, "the replay crashed%s with signal %d (%s).", place, signal_number,
                  strsignal(signal_number));
    else
        error_set(&tried->error, "the replay exited part-way, with status %d.",
                  server->ending.exit_status);
}

static void watch(struct suite_case *tried, struct job *job, FILE *output, FILE *errors) {
    long long timeout = json_object_get(job->request, "timeout")
                            ? field_integer(job->request, "timeout")
                            : SUITE_DEFAULT_TIMEOUT;
    double start = clock_now_seconds();
    struct server server = {
        .setup = {.answer = replay_in_child,
                  .process = {.output = fileno(output), .errors = fileno(errors)},
                  .patience = (double)timeout,
                  .idle_patience = (double)timeout,
                  .on_progress = progress_line_follow,
                  .data = job}};
    if (!server_start(&server, &tried->error))
        return;
    json_t *result = server_ask(&server, json_object(), NULL, NULL);
    server_stop(&server);
    tried->seconds = clock_now_seconds() - start;
    read_all(output, &tried->output);
    read_all(errors, &tried->errors);
    if (result)
        take_result(tried, result);
    else
        explain_ending(tried, &server, timeout);
    json_decref(result);
}

void suite_case_run(struct suite_case *tried, json_t *request, suite_replay replay) {
    /* Files never fill up and block the child, as pipes would. */
    FILE *output = tmpfile(), *errors = tmpfile();
    tried->outcome = OUTCOME_UNUSABLE;
    if (output && errors)
        watch(tried, &(struct job){tried->path, request, replay}, output, errors);
    else
        error_set(&tried->error, "cannot start a process for it: %s.", strerror(errno));
    if (output)
        fclose(output);
    if (errors)
        fclose(errors);
}

void suite_case_finish(struct suite_case *tried) {
    bytes_finish(&tried->output);
    bytes_finish(&tried->errors);
    json_decref(tried->answer);
}
