#include "replay/cli/suite/trial.h"
#include "core/base/clock.h"
#include "replay/cli/edit_options.h"
#include "replay/query/progress.h"
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* A process that is stuck in a GPU's kernel driver may outlast SIGKILL. */
#define SECONDS_TO_DIE 5

/* From the child. Files never fill up and block it, as a pipe would. */
struct channels {
    FILE *output, *errors, *result;
    int progress[2];
};

struct watch {
    pid_t child;
    int status;
    bool has_hung;
    json_t *place; /* the latest line of progress */
};

const char *outcome_name(enum outcome outcome) {
    return (const char *const[]){"passed", "differs", "crashed", "hung", "unusable"}[outcome];
}

_Noreturn static void be_child(const char *path, json_t *request, suite_replay replay,
                               const struct channels *channels) {
    struct workspace workspace = {0};
    enum exit_code code = EXIT_TROUBLE;
    json_t *answer = NULL;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    close(channels->progress[0]);
    dup2(fileno(channels->output), STDOUT_FILENO);
    dup2(fileno(channels->errors), STDERR_FILENO);
    json_object_del(request, "json");
    if (command_open(&workspace, path, request)) {
        progress_begin(workspace.capture, channels->progress[1]);
        if (edit_options_apply(&workspace, request)) {
            if (query_player(&workspace))
                player_set_careful(workspace.player, true);
            code = replay(&workspace, request, &answer);
        }
        progress_end();
    }
    fflush(stdout);
    workspace_finish(&workspace);
    json_dumpf(json_pack("{s:i,s:o?}", "code", code, "answer", answer), channels->result, 0);
    fflush(channels->result);
    _exit(EXIT_SUCCESS);
}

/* True if the replay has moved on. Lines are written whole,
 * and far more slowly than they are read. */
static bool read_progress(struct watch *watch, struct pollfd *from) {
    char lines[1 << 16];
    ssize_t size = read(from->fd, lines, sizeof lines);
    if (size <= 0) {
        from->fd = -1;
        return false;
    }
    const char *end = lines + size, *line = memrchr(lines, '\n', (size_t)size - 1);
    line = line ? line : lines;
    json_t *place = json_loadb(line, (size_t)(end - line), 0, NULL);
    bool has_moved = !json_equal(place, watch->place);
    json_decref(watch->place);
    watch->place = place;
    return has_moved;
}

static void watch_child(struct watch *watch, int progress, double timeout) {
    struct pollfd from = {progress, POLLIN, 0};
    double moved_at = clock_now_seconds();
    for (bool has_ended = false; !has_ended;) {
        has_ended = waitpid(watch->child, &watch->status, WNOHANG) != 0;
        /* Once the pipe has closed, the end is a moment away. */
        if (poll(&from, 1,
                 has_ended     ? 0
                 : from.fd < 0 ? 2
                               : 250) > 0 &&
            read_progress(watch, &from))
            moved_at = clock_now_seconds();
        if (watch->has_hung) {
            has_ended |= clock_now_seconds() - moved_at > SECONDS_TO_DIE;
        } else if (!has_ended && timeout > 0 && clock_now_seconds() - moved_at > timeout) {
            kill(watch->child, SIGKILL);
            watch->has_hung = true;
            moved_at = clock_now_seconds();
        }
    }
}

/* As in " in frame 100, draw 3 (glDrawArrays)", or "". */
static void describe_place(const char *path, const json_t *line, char *text, size_t size) {
    const json_t *place = json_object_get(line, "progress");
    const char *name = field_text(place, "name");
    uint32_t call = (uint32_t)field_integer(place, "call");
    struct capture *capture = name ? capture_open(path, NULL) : NULL;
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
static void quote_line(struct trial *trial, const struct bytes *text, const char *start,
                       size_t skipped) {
    for (size_t at = 0, length; at < text->size; at += length + 1) {
        const char *line = (const char *)text->data + at,
                   *end = memchr(line, '\n', text->size - at);
        length = end ? (size_t)(end - line) : text->size - at;
        if (length >= strlen(start) && memcmp(line, start, strlen(start)) == 0)
            snprintf(trial->message, sizeof trial->message, "%.*s", (int)(length - skipped),
                     line + skipped);
    }
}

static void take_result(struct trial *trial, const json_t *result) {
    const json_t *frame;
    char start[NAME_MAX + 3];
    trial->answer = json_is_object(json_object_get(result, "answer"))
                        ? json_incref(json_object_get(result, "answer"))
                        : NULL;
    if (field_integer(result, "code") == EXIT_FINE) {
        trial->outcome = OUTCOME_PASSED;
    } else if (field_integer(result, "code") == EXIT_DIFFERENCE) {
        trial->outcome = OUTCOME_DIFFERS;
        FOR_EACH (frame, trial->answer, "frames") {
            snprintf(start, sizeof start, "frame %lld: ", (long long)field_integer(frame, "frame"));
            if (!field_is_true(frame, "passes") && !*trial->message)
                quote_line(trial, &trial->output, start, 0);
        }
    } else {
        snprintf(start, sizeof start, "%s: ", program_invocation_short_name);
        quote_line(trial, &trial->errors, start, strlen(start));
    }
}

static void judge(struct trial *trial, const struct watch *watch, const json_t *result,
                  long long timeout) {
    char place[256];
    int signal_number = WIFSIGNALED(watch->status) ? WTERMSIG(watch->status) : 0;
    if (result && !signal_number && !watch->has_hung) {
        take_result(trial, result);
        return;
    }
    /* Only a fault is reported as it happens; any other line may be a quarter of a second old. */
    bool is_place_known = watch->has_hung || signal_number == SIGSEGV || signal_number == SIGBUS ||
                          signal_number == SIGABRT || signal_number == SIGFPE ||
                          signal_number == SIGILL;
    describe_place(trial->path, is_place_known ? watch->place : NULL, place, sizeof place);
    trial->outcome = watch->has_hung ? OUTCOME_HUNG : OUTCOME_CRASHED;
    if (watch->has_hung)
        snprintf(
            trial->message, sizeof trial->message,
            "the replay hung%s, and was ended after %lld s. If it is only slow, raise --timeout.",
            place, timeout);
    else if (signal_number)
        snprintf(trial->message, sizeof trial->message, "the replay crashed%s with signal %d (%s).",
                 place, signal_number, strsignal(signal_number));
    else
        snprintf(trial->message, sizeof trial->message,
                 "the replay exited part-way, with status %d.", WEXITSTATUS(watch->status));
}

void trial_run(struct trial *trial, json_t *request, suite_replay replay) {
    struct channels channels = {tmpfile(), tmpfile(), tmpfile(), {-1, -1}};
    struct watch watch = {.child = -1};
    long long timeout = json_object_get(request, "timeout") ? field_integer(request, "timeout")
                                                            : TRIAL_DEFAULT_TIMEOUT;
    double start = clock_now_seconds();
    trial->outcome = OUTCOME_UNUSABLE;
    /* If whoever started jgfx ignores it, the child's status is thrown away. */
    signal(SIGCHLD, SIG_DFL);
    fflush(stdout);
    if (channels.output && channels.errors && channels.result &&
        pipe2(channels.progress, O_CLOEXEC) == 0)
        watch.child = fork();
    if (watch.child == 0)
        be_child(trial->path, request, replay, &channels);
    if (watch.child < 0)
        snprintf(trial->message, sizeof trial->message, "cannot start a process for it: %s.",
                 strerror(errno));
    close(channels.progress[1]);
    if (watch.child > 0) {
        watch_child(&watch, channels.progress[0], (double)timeout);
        trial->seconds = clock_now_seconds() - start;
        read_all(channels.output, &trial->output);
        read_all(channels.errors, &trial->errors);
        rewind(channels.result);
        json_t *result = json_loadf(channels.result, JSON_ALLOW_NUL, NULL);
        judge(trial, &watch, result, timeout);
        json_decref(result);
        json_decref(watch.place);
    }
    close(channels.progress[0]);
    FILE *files[] = {channels.output, channels.errors, channels.result};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        if (files[i])
            fclose(files[i]);
    }
}

void trial_finish(struct trial *trial) {
    bytes_finish(&trial->output);
    bytes_finish(&trial->errors);
    json_decref(trial->answer);
}
