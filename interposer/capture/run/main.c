/* jgfx-capture: runs the program, and writes what the preloaded library records. */
#include "core/base/message.h"
#include "core/base/process.h"
#include "core/format/record.h"
#include "interposer/capture/run/child.h"
#include "interposer/capture/console/console.h"
#include "interposer/capture/device/device.h"
#include "interposer/capture/run/explain.h"
#include "interposer/capture/stacks/sampler.h"
#include "interposer/capture/writing/backlog.h"
#include "interposer/capture/writing/recording.h"
#include "interposer/capture/writing/saver.h"
#include "interposer/capture/writing/track_problems.h"

#include "interposer/capture/remote/remote.h"
#include "interposer/capture/trigger.h"
#include <errno.h>
#include <string.h>
#include <sys/shm.h>
#include <unistd.h>

#define TURN_MILLISECONDS 125

struct capture {
    struct options options;
    struct recording recording;
    struct child child;
    struct channel *channel;
    int channel_id;
    uint32_t frames_seen;
    struct backlog backlog;
    struct segments segments; /* under --last */
    struct saver saver;
    bool is_done; /* no more frames will be saved */
    bool has_saved, has_lost;
};

static bool create_channel(struct capture *capture) {
    capture->channel_id = shmget(IPC_PRIVATE, sizeof *capture->channel, IPC_CREAT | 0600);
    capture->channel = shmat(capture->channel_id, NULL, 0);
    if ((intptr_t)capture->channel == -1) {
        message("cannot make shared memory: %s.", strerror(errno));
        return false;
    }
    /* Linux lets others attach a removed segment, and frees it after its last user. */
    shmctl(capture->channel_id, IPC_RMID, NULL);
    capture->channel->magic = CHANNEL_MAGIC;
    capture->channel->capturer_pid = (uint32_t)getpid();
    capture->channel->settings = capture->options.settings;
    return true;
}

static void stop_capturing(struct capture *capture) {
    capture->channel->is_abandoned = capture->is_done = true;
    trigger_stop();
    sampler_stop();
}

static void close_file(struct capture *capture, const char *ending) {
    /* A program that fills the ring need not wait for a file that takes no more. */
    if (!capture->options.settings.repeats)
        capture->channel->is_abandoned = true;
    if (recording_close(&capture->recording, ending))
        capture->has_saved = true;
    else
        capture->has_lost = true;
    if (!capture->options.settings.repeats)
        stop_capturing(capture);
}

/* Under --wait a file that fails costs one capture, whose records are dropped. */
static void take_record(struct capture *capture, struct cursor record) {
    struct recording *recording = &capture->recording;
    struct cursor body = record;
    uint64_t tag = cursor_varint(&body);
    if (tag == RECORD_BEGIN && !recording->is_open && !recording_open(recording)) {
        capture->has_lost = true;
        if (!capture->options.settings.repeats)
            stop_capturing(capture);
    }
    if (!recording->is_open)
        return;
    if (tag == RECORD_BEGIN)
        recording_begin(recording, body);
    else if (tag == RECORD_END)
        close_file(capture, NULL);
    else if (recording->has_begun)
        writer_add_record(&recording->writer, record);
    if (recording->is_open && recording->writer.error)
        close_file(capture, NULL);
}

static bool take_next(void *data, struct cursor *in) {
    struct capture *capture = data;
    const uint8_t *start = in->at;
    if (capture->recording.is_open)
        writer_add_short_records(&capture->recording.writer, in);
    else
        segments_take_short_records(&capture->segments, in);
    struct cursor rest = *in, record = {.at = cursor_take(&rest, cursor_varint(&rest))};
    record.end = rest.at;
    if (!record.at || capture->is_done)
        return in->at != start;
    *in = rest;
    const struct capture_settings *settings = &capture->options.settings;
    /* A file has under three segments' worth of frames. */
    struct cursor body = record;
    if (cursor_varint(&body) == RECORD_EVENT)
        history_note_frames(body, 3 * (settings->last_frames + settings->frames_after + 10));
    enum trigger trigger;
    if (!settings->last_frames)
        take_record(capture, record);
    else if ((trigger = segments_take_record(&capture->segments, record)))
        saver_add(&capture->saver, trigger, NULL);
    return true;
}

/* After the program itself has ended, a process that it left behind may still reach the frames. */
static bool is_over(struct capture *capture) {
    static bool has_said_so;
    const struct channel *channel = capture->channel;
    struct shmid_ds segment;
    if (!capture->child.has_ended)
        return false;
    if (capture->is_done || !capture->child.has_descendants || child_was_interrupted())
        return true;
    if (channel->owner_pid)
        return !channel_process_is_alive(channel->owner_pid);
    /* Read first: a process that attaches in between must not be taken for one that has gone. */
    bool has_had_its_turn = channel->sightings || capture->child.status;
    if (shmctl(capture->channel_id, IPC_STAT, &segment) != 0 ||
        (segment.shm_nattch <= 1 && has_had_its_turn))
        return true;
    if (!has_said_so)
        message("%s has ended; waiting for what it left running. Ctrl-C stops.",
                capture->options.command[0]);
    has_said_so = true;
    return false;
}

/* A script may start its program again, and under --wait the next one takes over the triggers. */
static bool has_lost_owner(const struct capture *capture) {
    uint32_t owner = capture->channel->owner_pid;
    const struct capture_settings *settings = &capture->options.settings;
    return (settings->repeats || settings->last_frames) && !capture->child.has_ended && owner &&
           owner != (uint32_t)capture->child.pid && !channel_process_is_alive(owner);
}

static void replace_owner(struct capture *capture) {
    if (!capture->channel->has_exited && capture->options.settings.last_frames)
        saver_add(&capture->saver, TRIGGER_NONE, "ended abruptly");
    segments_clear(&capture->segments);
    backlog_clear(&capture->backlog, capture->channel);
    capture->channel->has_exited = false;
    capture->channel->owner_pid = 0;
}

/* A program that hangs is what a flight recorder is for. */
static void answer_overdue_trigger(struct capture *capture) {
    if (!segments_hold_frames(&capture->segments.list) && !capture->segments.is_limited) {
        message("triggered, and waiting for %s to end a frame. If it never swaps, see --frame-end.",
                capture->options.command[0]);
        return;
    }
    enum trigger trigger = atomic_exchange(&capture->channel->trigger, TRIGGER_NONE);
    if (trigger)
        saver_add(&capture->saver, trigger % TRIGGER_COUNT, "was stuck");
}

static enum backlog_pace choose_pace(const struct capture *capture, bool is_ending) {
    if (capture->options.settings.last_frames)
        return BACKLOG_NONE;
    return capture->recording.has_begun && !is_ending ? BACKLOG_PATIENT : BACKLOG_PROMPT;
}

static void await_saves(struct capture *capture) {
    saver_await_all(&capture->saver);
    capture->has_saved |= capture->saver.has_saved;
    capture->has_lost |= capture->saver.has_lost;
}

static void follow_program(struct capture *capture) {
    struct channel *channel = capture->channel;
    struct recording *recording = &capture->recording;
    for (;;) {
        uint32_t heard = channel->doorbell;
        child_poll(&capture->child, channel);
        explain_obstacles(channel);
        track_problems_tell(channel);
        /* Read before draining, so that nothing written ahead of them is left in the ring. */
        bool is_last_turn = is_over(capture), is_finished = channel->is_finished;
        bool has_failed = channel->owner_pid && channel->sightings & SAW_NO_MEMORY;
        bool is_ownerless = has_lost_owner(capture);
        enum backlog_pace pace =
            choose_pace(capture, is_last_turn || is_finished || has_failed || is_ownerless);
        bool has_more = !capture->is_done &&
                        backlog_drain(&capture->backlog, channel, pace, take_next, capture);
        saver_poll(&capture->saver);
        if (is_ownerless && !recording->is_open)
            replace_owner(capture);
        recording_flush_if_due(recording);
        has_failed |= capture->backlog.split.failed;
        if (recording->is_open && (has_failed || recording->writer.error))
            close_file(capture, has_failed ? "ran out of memory for the capture" : NULL);
        if (has_failed)
            stop_capturing(capture);
        if (is_last_turn || (is_finished && capture->options.settings.exit_after))
            return;
        bool is_overdue;
        uint32_t frames = channel->ends_seen[channel->settings.frame_end % FRAME_END_COUNT];
        int limit = trigger_poll(recording->is_open || frames != capture->frames_seen, &is_overdue);
        capture->frames_seen = frames;
        if (is_overdue)
            answer_overdue_trigger(capture);
        if (!has_more)
            channel_await_doorbell(channel, heard,
                                   limit < TURN_MILLISECONDS ? limit : TURN_MILLISECONDS);
    }
}

static int conclude(struct capture *capture) {
    const struct channel *channel = capture->channel;
    struct child *child = &capture->child;
    struct recording *recording = &capture->recording;
    bool is_stopped = channel->is_finished && capture->options.settings.exit_after;
    if (is_stopped)
        child_stop(child, channel);
    await_saves(capture);
    console_catch_up(NULL);
    /* A program that ends just after its last swap has begun a frame with nothing in it. */
    const struct writer *writer = &recording->writer;
    bool has_content = writer->counts.frames_ended || writer->counts.has_drawn ||
                       (child->status && writer->counts.program_calls);
    bool was_triggered = recording->is_open || channel->trigger != TRIGGER_NONE;
    char ending[96];
    int status = child_capturing_status(child, channel);
    child_describe_end(status, ending, sizeof ending);
    /* A script can hide how the program that it started ended. */
    bool ended_abruptly =
        !status && channel->owner_pid != (uint32_t)child->pid && !channel->has_exited;
    bool was_in_flight = capture->options.settings.last_frames && channel->owner_pid;
    if (!is_stopped && was_in_flight && (status || ended_abruptly || was_triggered)) {
        saver_add(&capture->saver, channel->trigger % TRIGGER_COUNT,
                  ended_abruptly ? "ended abruptly" : ending);
        await_saves(capture);
    } else if (recording->has_begun && capture->options.settings.frame_times) {
        close_file(capture, status ? ending : NULL);
    } else if (recording->is_open && has_content) {
        close_file(capture, ending);
        if (!channel->ends_seen[channel->settings.frame_end] && !child->status)
            explain_endless_frame(&capture->options, channel);
    } else if (!capture->has_saved && !capture->has_lost) {
        explain_nothing_saved(&capture->options, channel, child->status, was_triggered);
    } else if (capture->has_lost && status && !is_stopped) {
        message("%s %s, later than what could be written.", capture->options.command[0], ending);
    } else if (was_triggered && !capture->is_done && !is_stopped) {
        message("%s ended before a frame followed the last trigger.", capture->options.command[0]);
    }
    console_catch_up(child_was_interrupted);
    int code = is_stopped ? 0 : process_shell_status(child->status);
    return code ? code : !capture->has_saved || capture->has_lost;
}

static int run(struct capture *capture) {
    const struct options *options = &capture->options;
    bool is_triggered = options->settings.frames_per_trigger;
    int streams[3];
    child_ignore_signals();
    if (is_triggered)
        trigger_listen();
    /* First, so that its processes hold neither the channel nor the file. */
    console_start(streams, options->settings.repeats);
    if (!create_channel(capture))
        return 2;
    capture->recording = (struct recording){.options = options, .channel = capture->channel};
    if (options->settings.last_frames)
        store_init(&capture->segments.store, options);
    saver_init(&capture->saver, &capture->segments, capture->channel);
    if (is_triggered ? !output_check(options) : !recording_open(&capture->recording))
        return 2;
    int status =
        child_start(&capture->child, options, streams, capture->channel, capture->channel_id);
    if (status)
        return status;
    console_hand_over(streams);
    if (is_triggered)
        trigger_start(options, capture->channel);
    sampler_start(capture->channel, capture->child.pid);
    if (options->settings.stacks)
        stack_sampler_start(capture->channel);
    if (settings_record_later(&options->settings))
        backlog_prepare(&capture->backlog);
    follow_program(capture);
    return conclude(capture);
}

int main(int argc, char **argv) {
    static struct capture capture;
    setvbuf(stderr, NULL, _IOLBF, 0);
    int status = options_parse(argc, argv, &capture.options);
    if (status >= 0)
        return status;
    if (capture.options.trigger_pid) {
        struct error error;
        if (trigger_send(capture.options.trigger_pid, &error))
            return 0;
        message("%s", error.text);
        return 1;
    }
    if (capture.options.remote.host)
        return remote_capture(&capture.options);
    status = run(&capture);
    if (capture.recording.is_open)
        recording_discard(&capture.recording);
    return status;
}
