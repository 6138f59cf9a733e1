#include "interposer/capture/writing/recording.h"
#include "core/api/call.h"
#include "core/base/clock.h"
#include "core/api/enum_names.h"
#include "core/base/message.h"
#include "interposer/capture/console/console.h"
#include "interposer/capture/device/device.h"
#include "interposer/capture/stacks/sampler.h"
#include "interposer/capture/writing/track_problems.h"
#include "core/base/frame_list.h"
#include <errno.h>
#include <sched.h>
#include <string.h>
#include <unistd.h>

#define FLUSH_US 250000

static void describe_run(struct recording *recording) {
    char text[32];
    time_t now = time(NULL);
    writer_add_fact(&recording->writer, "jgfx", JGFX_VERSION);
    strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%SZ", gmtime(&now));
    writer_add_fact(&recording->writer, "time", text);
    for (char **word = recording->options->command; *word; word++)
        writer_add_fact(&recording->writer, "argument", *word);
    board_describe(&recording->writer);
}

static size_t count_cores(void) {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (size_t)CPU_COUNT(&cores) : 1;
}

static void start_file(struct recording *recording) {
    recording->is_open = true;
    recording->tells_ending = recording->is_concluded = false;
    recording->frames = recording->options->settings.frames;
    writer_init(&recording->writer, recording->output.fd);
    recording->writer.threads = count_cores() - !recording->has_every_core;
    describe_run(recording);
    writer_flush(&recording->writer);
}

bool recording_open_spare(struct recording *recording, const char *folder) {
    if (output_open_spare(&recording->output, recording->options, folder))
        start_file(recording);
    return recording->is_open;
}

bool recording_start_again(struct recording *recording) {
    if (ftruncate(recording->output.fd, 0) != 0 || lseek(recording->output.fd, 0, SEEK_SET) != 0)
        return false;
    writer_finish(&recording->writer);
    start_file(recording);
    return true;
}

bool recording_open(struct recording *recording) {
    if (!output_open(&recording->output, recording->options))
        return false;
    start_file(recording);
    if (recording->writer.error) {
        message("cannot write %s: %s. Choose another place with --output.", recording->output.path,
                strerror(recording->writer.error));
        recording_discard(recording);
    }
    return recording->is_open;
}

static void add_number(struct recording *recording, const char *key, uint64_t number) {
    char text[24];
    snprintf(text, sizeof text, "%llu", (unsigned long long)number);
    writer_add_fact(&recording->writer, key, text);
}

static void describe_trigger(struct recording *recording, enum trigger trigger) {
    static const char *const names[TRIGGER_COUNT] = {NULL,       "user",    "timer",
                                                     "gl_error", "program", "slow"};
    writer_add_fact(&recording->writer, "trigger", names[trigger]);
    const struct channel *channel = recording->channel;
    const char *error = enum_name(NULL, channel->first_error);
    if (trigger == TRIGGER_GL_ERROR) {
        writer_add_fact(&recording->writer, "trigger_error", error ? error : "an unknown error");
        add_number(recording, "trigger_frame", channel->error_frame);
    } else if (trigger == TRIGGER_SLOW) {
        add_number(recording, "trigger_frame", channel->slow_frame);
        add_number(recording, "trigger_us", channel->slow_microseconds);
    }
}

static void describe_frame_end(struct recording *recording) {
    recording->frame_end = recording->channel->settings.frame_end % FRAME_END_COUNT;
    writer_add_fact(&recording->writer, "frame_end", frame_end_names[recording->frame_end]);
}

void recording_describe(struct recording *recording, enum trigger trigger, int64_t began_us) {
    const struct capture_settings *settings = &recording->options->settings;
    char text[8192];
    if (trigger)
        describe_trigger(recording, trigger);
    frame_list_format(&recording->frames, ',', text, sizeof text);
    if (settings->frame_times)
        writer_add_fact(&recording->writer, "frame_times", "yes");
    else
        writer_add_fact(&recording->writer, "frames", text);
    if (settings->last_frames)
        add_number(recording, "frames_after", settings->frames_after);
    if (settings->slow_nanoseconds)
        add_number(recording, "slow_us", (uint64_t)settings->slow_nanoseconds / 1000);
    recording->history =
        (struct history_place){.since = history_store_earlier_frames(
                                   &recording->writer, recording->frames.ranges[0].first)};
    describe_frame_end(recording);
    writer_flush(&recording->writer);
    recording->has_begun = true;
    recording->flushed_us = clock_now_us();
    recording->next_sample = sampler_begin(began_us);
}

void recording_begin(struct recording *recording, struct cursor body) {
    enum trigger trigger = (enum trigger)(cursor_varint(&body) % TRIGGER_COUNT);
    if (trigger) {
        recording->frames.count = 1;
        recording->frames.ranges[0].first = (uint32_t)cursor_varint(&body);
        recording->frames.ranges[0].last = (uint32_t)cursor_varint(&body);
    }
    recording_describe(recording, trigger, clock_now_us());
}

void recording_flush_if_due(struct recording *recording) {
    if (!recording->has_begun || clock_now_us() - recording->flushed_us < FLUSH_US)
        return;
    sampler_store(&recording->writer, &recording->next_sample);
    history_store(&recording->writer, &recording->history);
    writer_flush(&recording->writer);
    recording->flushed_us = clock_now_us();
}

static void announce_times(const struct recording *recording) {
    const char *path = recording->output.path;
    if (recording->writer.error)
        message("cannot write %s: %s. It lacks the later frames.", path,
                strerror(recording->writer.error));
    else
        message("saved the times of %u frames to %s. To see them, run: jgfx frames %s",
                recording->channel->ends_seen[recording->frame_end], path, path);
}

static void announce(const struct recording *recording, const char *ending) {
    const struct writer *writer = &recording->writer;
    const char *program = recording->options->command[0], *path = recording->output.path;
    bool is_small = writer->file_size < 1000000;
    char frames[256];
    frame_list_format(&recording->frames, ',', frames, sizeof frames);
    if (recording->options->settings.frame_times)
        announce_times(recording);
    else if (writer->error && ending)
        message("%s %s. Cannot write %s: %s. It holds %u whole frame%s, and not the last.", program,
                ending, path, strerror(writer->error), writer->frames_written,
                writer->frames_written == 1 ? "" : "s");
    else if (writer->error)
        message("cannot write %s: %s. It holds %u whole frame%s; the program was left running.",
                path, strerror(writer->error), writer->frames_written,
                writer->frames_written == 1 ? "" : "s");
    else if (!ending)
        message("saved frame%s %s to %s (%.1f %s).", writer->counts.frames_ended == 1 ? "" : "s",
                frames, path, (double)writer->file_size / (is_small ? 1e3 : 1e6),
                is_small ? "kB" : "MB");
    else if (writer->counts.frames_begun > writer->counts.frames_ended)
        message(
            "%s %s in frame %u; saved %u whole frame%s, and that one up to its last call, to %s.",
            program, ending, writer->counts.last_frame, writer->counts.frames_ended,
            writer->counts.frames_ended == 1 ? "" : "s", path);
    else
        message("%s %s before all of frames %s; saved those up to %u to %s.", program, ending,
                frames, writer->counts.last_frame, path);
    if (recording->output.replaces[0] && strcmp(recording->output.replaces, path) != 0)
        message("the older %s was kept.", recording->output.replaces);
    if (writer->counts.notices && !writer->error)
        message("%u thing%s could not be captured exactly; jgfx info lists them.",
                writer->counts.notices, writer->counts.notices == 1 ? "" : "s");
}

static void release(struct recording *recording) {
    writer_finish(&recording->writer);
    recording->is_open = recording->has_begun = false;
}

void recording_describe_ending(struct recording *recording, const char *ending) {
    uint32_t unwritten = recording->channel->call_being_copied;
    if (!ending || recording->tells_ending)
        return;
    recording->tells_ending = true;
    writer_add_fact(&recording->writer, "ending", ending);
    if (unwritten && unwritten <= CALL_COUNT)
        writer_add_fact(&recording->writer, "unwritten_call", call_table[unwritten - 1].name);
}

/* Frame times are of a whole run, however that ends. */
static bool is_whole(const struct recording *recording, const char *ending) {
    return !ending || recording->options->settings.frame_times;
}

void recording_conclude(struct recording *recording, const char *ending) {
    struct writer *writer = &recording->writer;
    if (recording->is_concluded)
        return;
    recording->is_concluded = true;
    /* Marks may have taken the place of swaps during frame 0. */
    if (recording->frame_end != recording->channel->settings.frame_end)
        describe_frame_end(recording);
    sampler_end();
    sampler_store(writer, &recording->next_sample);
    history_store(writer, &recording->history);
    stack_sampler_describe(writer);
    track_problems_describe(recording->channel, writer);
    const char *output = console_last_output();
    if (*output)
        writer_add_fact(writer, "output", output);
    recording_describe_ending(recording, ending);
    writer_add_fact(writer, "complete", is_whole(recording, ending) ? "yes" : "no");
    writer_flush(writer);
}

bool recording_close(struct recording *recording, const char *ending) {
    struct writer *writer = &recording->writer;
    recording_conclude(recording, ending);
    if (!output_keep(&recording->output, !writer->error && is_whole(recording, ending)) &&
        !writer->error)
        writer->error = errno;
    announce(recording, ending);
    release(recording);
    return !writer->error;
}

void recording_discard(struct recording *recording) {
    output_discard(&recording->output);
    release(recording);
}
