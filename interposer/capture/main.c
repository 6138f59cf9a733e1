/* jgfx-capture: runs the program, and writes what the preloaded library records. */
#include "core/call.h"
#include "core/message.h"
#include "interposer/capture/child.h"
#include "interposer/capture/explain.h"
#include "interposer/capture/frame_list.h"
#include "interposer/capture/output.h"
#include "interposer/capture/writer.h"
#include <errno.h>
#include <string.h>
#include <sys/shm.h>
#include <time.h>
#include <unistd.h>

/* While frames are being recorded, what has arrived reaches the disk at least this often. */
#define FLUSH_MILLISECONDS 250

struct capture {
    struct options options;
    struct output output;
    struct writer writer;
    struct child child;
    struct channel *channel;
    int channel_id;
    bool is_closed, is_saved;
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

static void describe_run(struct capture *capture) {
    char text[8192];
    time_t now = time(NULL);
    writer_add_fact(&capture->writer, "jgfx", JGFX_VERSION);
    strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%SZ", gmtime(&now));
    writer_add_fact(&capture->writer, "time", text);
    for (char **word = capture->options.command; *word; word++)
        writer_add_fact(&capture->writer, "argument", *word);
    frame_list_format(&capture->options.settings.frames, ',', text, sizeof text);
    writer_add_fact(&capture->writer, "frames", text);
    writer_add_fact(&capture->writer, "frame_end",
                    frame_end_names[capture->options.settings.frame_end]);
    writer_flush(&capture->writer);
}

static void drain(struct capture *capture) {
    enum {
        STEP = 1 << 20
    };
    const uint8_t *bytes;
    for (size_t size; !capture->writer.error && (size = channel_peek(capture->channel, &bytes));) {
        size = size < STEP ? size : STEP;
        writer_feed(&capture->writer, bytes, size);
        channel_release(capture->channel, size);
    }
}

static void announce(const struct capture *capture, const char *ending) {
    const struct writer *writer = &capture->writer;
    const char *program = capture->options.command[0], *path = capture->output.path;
    bool is_small = writer->file_size < 1000000;
    char frames[256];
    frame_list_format(&capture->options.settings.frames, ',', frames, sizeof frames);
    if (writer->error)
        message("cannot write %s: %s. It holds %u whole frame%s; the program was left running.",
                path, strerror(writer->error), writer->frames_written,
                writer->frames_written == 1 ? "" : "s");
    else if (!ending)
        message("saved frame%s %s to %s (%.1f %s).", writer->frames_ended == 1 ? "" : "s", frames,
                path, (double)writer->file_size / (is_small ? 1e3 : 1e6), is_small ? "kB" : "MB");
    else if (writer->frames_begun > writer->frames_ended)
        message(
            "%s %s in frame %u; saved %u whole frame%s, and that one up to its last call, to %s.",
            program, ending, writer->last_frame, writer->frames_ended,
            writer->frames_ended == 1 ? "" : "s", path);
    else
        message("%s %s before all of frames %s; saved those up to %u to %s.", program, ending,
                frames, writer->last_frame, path);
    if (capture->output.replaces[0] && strcmp(capture->output.replaces, path) != 0)
        message("the older %s was kept.", capture->output.replaces);
    if (writer->notices && !writer->error)
        message("%u thing%s could not be captured exactly; jgfx info lists them.", writer->notices,
                writer->notices == 1 ? "" : "s");
}

/* `ending` says why the frames were cut short, and is NULL if they were not. */
static void close_capture(struct capture *capture, const char *ending) {
    struct writer *writer = &capture->writer;
    capture->channel->is_abandoned = capture->is_closed = true;
    if (ending)
        writer_add_fact(writer, "ending", ending);
    uint32_t unwritten = capture->channel->call_being_copied;
    if (ending && unwritten && unwritten <= CALL_COUNT)
        writer_add_fact(writer, "unwritten_call", call_table[unwritten - 1].name);
    writer_add_fact(writer, "complete", ending ? "no" : "yes");
    writer_flush(writer);
    if (!output_keep(&capture->output, !writer->error && !ending) && !writer->error)
        writer->error = errno;
    capture->is_saved = !writer->error;
    announce(capture, ending);
}

/* After the program itself has ended, a process that it left behind may still reach the frames. */
static bool is_over(struct capture *capture) {
    static bool has_said_so;
    const struct channel *channel = capture->channel;
    struct shmid_ds segment;
    if (!capture->child.has_ended)
        return false;
    if (capture->is_closed || !capture->child.has_descendants || child_was_interrupted())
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

static int64_t milliseconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static void follow_program(struct capture *capture) {
    struct channel *channel = capture->channel;
    for (int64_t flushed_at = milliseconds_now();;) {
        uint32_t heard = channel->doorbell;
        child_poll(&capture->child, channel);
        /* Read before draining, so that nothing written ahead of them is left in the ring. */
        bool is_last_turn = is_over(capture), is_finished = channel->is_finished;
        bool has_failed = channel->owner_pid && channel->sightings & SAW_NO_MEMORY;
        if (!capture->is_closed) {
            drain(capture);
            if (milliseconds_now() - flushed_at >= FLUSH_MILLISECONDS && channel->owner_pid) {
                writer_flush(&capture->writer);
                flushed_at = milliseconds_now();
            }
            if (is_finished || has_failed || capture->writer.error)
                close_capture(capture, is_finished ? NULL : "ran out of memory for the capture");
        }
        if (is_last_turn || (is_finished && capture->options.settings.exit_after))
            return;
        channel_await_doorbell(channel, heard, FLUSH_MILLISECONDS);
    }
}

static int conclude(struct capture *capture) {
    const struct child *child = &capture->child;
    if (capture->channel->is_finished && capture->options.settings.exit_after) {
        child_stop(&capture->child, capture->channel);
        return !capture->is_saved;
    }
    /* A program that ends just after its last swap has begun a frame with nothing in it. */
    bool has_content = capture->writer.frames_ended || capture->writer.has_drawn ||
                       (child->status && capture->writer.program_calls);
    if (!capture->is_closed && has_content) {
        char ending[96];
        child_describe_end(child_capturing_status(&capture->child, capture->channel), ending,
                           sizeof ending);
        close_capture(capture, ending);
        if (!capture->channel->ends_seen[capture->options.settings.frame_end] && !child->status)
            explain_endless_frame(&capture->options, capture->channel);
    } else if (!capture->is_closed) {
        output_discard(&capture->output);
        explain_nothing_saved(&capture->options, capture->channel, child->status);
    }
    int code = child_exit_code(child->status);
    return code ? code : !capture->is_saved;
}

int main(int argc, char **argv) {
    static struct capture capture;
    setvbuf(stderr, NULL, _IOLBF, 0);
    int status = options_parse(argc, argv, &capture.options);
    if (status >= 0)
        return status;
    if (capture.options.remote.host)
        return remote_capture(&capture.options);
    child_ignore_write_signals();
    if (!create_channel(&capture) || !output_open(&capture.output, &capture.options))
        return 2;
    writer_init(&capture.writer, capture.output.fd);
    describe_run(&capture);
    if (capture.writer.error) {
        message("cannot write %s: %s. Choose another place with --output.", capture.output.path,
                strerror(capture.writer.error));
        status = 2;
    } else {
        status = child_start(&capture.child, &capture.options, capture.channel, capture.channel_id);
    }
    if (status) {
        output_discard(&capture.output);
    } else {
        follow_program(&capture);
        status = conclude(&capture);
    }
    writer_finish(&capture.writer);
    return status;
}
