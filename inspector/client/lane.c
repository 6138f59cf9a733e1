#include "inspector/client/lane.h"
#include <errno.h>
#include <signal.h>
#include <string.h>

/* With logging in it, the scaler of a video player takes llvmpipe over 20 seconds. */
#define PATIENCE_TO_COMPILE 15

/* `jgfx` exits with this after it has said why it cannot go on. */
#define EXIT_EXPLAINED 2

void lane_stop(struct lane_state *lane) {
    worker_destroy(lane->worker);
    lane->worker = NULL;
    lane->is_busy = false;
}

static void fail(struct lane_state *lane, struct phrase message, long long blamed_call) {
    lane->failure = reply_create_failure(message.text);
    lane->blamed_call = blamed_call;
    if (lane->failure)
        lane->failure->is_temporary = true;
}

static void send_edits(struct lane_state *lane, const struct edits *edits) {
    json_t *request = json_pack("{s:s,s:b,s:b}", "query", "edits", "progress", true, "careful",
                                edits->is_careful);
    json_object_update(request, edits->fields);
    worker_send(lane->worker, request, NULL);
    json_decref(request);
}

void lane_send(struct lane_state *lane, const struct worker_options *options,
               const struct edits *edits) {
    if (!lane->worker) {
        lane->generation = 0;
        lane->worker = worker_create(options);
    }
    if (!lane->worker) {
        fail(lane, phrase_format("A worker could not start: %s.", strerror(errno)), -1);
        options->wake();
        return;
    }
    request_keep(&lane->sent, &lane->wanted);
    lane->is_busy = true;
    lane->is_sending_edits = lane->generation != edits->generation;
    lane->generation = edits->generation;
    lane->is_careful = edits->is_careful;
    if (lane->is_sending_edits)
        send_edits(lane, edits);
    else
        worker_send(lane->worker, lane->sent.fields, lane->sent.digest);
}

static struct phrase describe_end(const struct worker_options *options,
                                  struct server_ending ending) {
    int number = ending.signal_number;
    if (number)
        return phrase_format("A worker was ended by signal %d (%s).", number, strsignal(number));
    if (ending.exit_status == EXIT_EXPLAINED)
        return phrase_format("A worker cannot go on%s%s; the terminal says why.",
                             options->host ? " at " : "", options->host ? options->host : "");
    return phrase_format("A worker exited with status %d.", ending.exit_status);
}

static enum lane_event take_end(struct lane_state *lane, const struct worker_options *options) {
    struct server_progress progress = worker_progress(lane->worker);
    struct server_ending ending = worker_destroy(lane->worker);
    int number = ending.signal_number;
    bool has_crashed =
        lane->is_busy && progress.was_reported && number && number != SIGKILL && number != SIGTERM;
    lane->worker = NULL;
    lane->is_busy = false;
    lane->was_explained = ending.exit_status == EXIT_EXPLAINED;
    if (has_crashed && !lane->is_careful)
        return LANE_NEEDS_CARE;
    if (has_crashed && progress.call >= 0)
        fail(lane,
             phrase_format("The driver crashed (%s) in call %lld, %s.", strsignal(number),
                           progress.call, progress.name),
             progress.call);
    else
        fail(lane, describe_end(options, ending), -1);
    return LANE_FAILED;
}

/* Drivers draw in the background, so a draw that never ends shows first in some later wait. */
static enum lane_event check_for_hang(struct lane_state *lane,
                                      const struct worker_options *options) {
    struct server_progress progress = worker_progress(lane->worker);
    double patience = options->patience * (lane->sent.compiles_long ? PATIENCE_TO_COMPILE : 1);
    bool waits_for_driver =
        progress.call >= 0 || (!lane->is_careful && lane->sent.lane == LANE_STEPPING);
    if (!progress.was_reported || !waits_for_driver ||
        clock_now_seconds() - progress.changed < patience)
        return LANE_QUIET;
    lane_stop(lane);
    if (!lane->is_careful)
        return LANE_NEEDS_CARE;
    fail(lane,
         phrase_format("The driver did not return from call %lld, %s, in %g seconds.",
                       progress.call, progress.name, patience),
         progress.call);
    return LANE_FAILED;
}

enum lane_event lane_collect(struct lane_state *lane, const struct worker_options *options,
                             struct reply **reply) {
    bool has_ended = false;
    *reply = lane->worker ? worker_take(lane->worker, &has_ended) : NULL;
    if (*reply) {
        lane->is_busy = false;
        /* The worker's end, if it has come too, is taken in the next pass. */
        return lane->is_sending_edits ? LANE_TOOK_EDITS : LANE_ANSWERED;
    }
    if (has_ended)
        return take_end(lane, options);
    return lane->is_busy ? check_for_hang(lane, options) : LANE_QUIET;
}
