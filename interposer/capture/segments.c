#include "interposer/capture/segments.h"
#include "core/base/clock.h"
#include "core/base/message.h"
#include "core/format/record.h"
#include "interposer/capture/device/device.h"
#include <errno.h>
#include <linux/memfd.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Each holds a descriptor. Only triggers in quick succession make so many. */
#define MAX_SEGMENTS 500

static size_t closed_count(const struct segments *segments) {
    return segments->closed.size / sizeof(struct segment);
}

static struct segment *oldest(const struct segments *segments) {
    return (struct segment *)segments->closed.data;
}

static uint32_t whole_frames(const struct segments *segments) {
    return segments->closed_frames + (segments->is_open ? segments->writer.counts.frames_ended : 0);
}

static void drop_oldest(struct segments *segments) {
    struct segment *first = oldest(segments);
    close(first->fd);
    segments->closed_size -= first->size;
    segments->closed_frames -= first->counts.frames_ended;
    memmove(first, first + 1, segments->closed.size -= sizeof *first);
}

void segments_clear(struct segments *segments) {
    while (closed_count(segments))
        drop_oldest(segments);
    if (segments->is_open) {
        close(segments->open.fd);
        writer_finish(&segments->writer);
    }
    segments->is_open = false;
}

/* Later frames cannot follow those before a gap into a file, so all go. */
static void lose_all(struct segments *segments, int error) {
    if (!segments->has_warned && error)
        message("cannot keep frames in memory: %s. Trying again with later ones.", strerror(error));
    else if (!segments->has_warned)
        message("even two frames and what they use do not fit in --limit %s, so at times none are "
                "kept. Raise it.",
                segments->options->limit_text);
    segments->has_warned = segments->is_limited = true;
    segments_clear(segments);
}

static void open_segment(struct segments *segments, struct cursor body) {
    cursor_varint(&body);
    segments->open = (struct segment){(int)syscall(SYS_memfd_create, "jgfx", MFD_CLOEXEC),
                                      (uint32_t)cursor_varint(&body), .began_us = clock_now_us()};

    if ((segments->is_open = segments->open.fd >= 0))
        writer_init_segment(&segments->writer, segments->open.fd, segments->open.first_frame);
    else
        lose_all(segments, errno);
}

static void flush_open(struct segments *segments) {
    writer_flush(&segments->writer);
    segments->open.size = segments->writer.file_size;
    segments->open.counts = segments->writer.counts;
}

static void keep_to_limits(struct segments *segments) {
    const struct writer *writer = &segments->writer;
    uint64_t limit = segments->options->settings.limit, size = writer->file_size;
    uint32_t wanted =
        segments->options->settings.last_frames + segments->options->settings.frames_after;
    while (closed_count(segments) &&
           whole_frames(segments) - oldest(segments)->counts.frames_ended >= wanted) {
        drop_oldest(segments);
        segments->is_limited = false;
    }
    while (closed_count(segments) > MAX_SEGMENTS ||
           (closed_count(segments) && segments->closed_size + size > limit)) {
        drop_oldest(segments);
        segments->is_limited = true;
        if (!segments->has_warned)
            message("--limit %s does not hold %u frames, so fewer are kept. Raise it, or add "
                    "--no-reference.",
                    segments->options->limit_text, wanted);
        segments->has_warned = true;
    }
    if (writer->error || size > limit)
        lose_all(segments, writer->error);
}

static void close_segment(struct segments *segments) {
    flush_open(segments);
    keep_to_limits(segments);
    if (!segments->is_open)
        return;
    bytes_append(&segments->closed, &segments->open, sizeof segments->open);
    if (segments->closed.failed) {
        segments->closed.failed = false;
        lose_all(segments, ENOMEM);
        return;
    }
    segments->closed_size += segments->open.size;
    segments->closed_frames += segments->open.counts.frames_ended;
    writer_finish(&segments->writer);
    segments->is_open = false;
}

enum trigger segments_take_record(struct segments *segments, struct cursor record) {
    struct cursor body = record;
    uint64_t tag = cursor_varint(&body);
    const struct writer *writer = &segments->writer;
    if (tag == RECORD_BEGIN) {
        open_segment(segments, body);
    } else if (tag == RECORD_END) {
        if (segments->is_open)
            close_segment(segments);
        return (enum trigger)(cursor_varint(&body) % TRIGGER_COUNT);
    } else if (segments->is_open) {
        uint64_t size = writer->file_size;
        uint32_t frames = writer->counts.frames_ended;
        writer_add_record(&segments->writer, record);

        if (writer->file_size != size || writer->counts.frames_ended != frames || writer->error)
            keep_to_limits(segments);
    }
    return TRIGGER_NONE;
}

bool segments_hold_frames(const struct segments *segments) {
    return whole_frames(segments) || (segments->is_open && segments->writer.counts.program_calls);
}

bool segments_save(struct segments *segments, struct recording *recording, enum trigger trigger,
                   const char *ending) {
    if (!segments_hold_frames(segments)) {
        message("no frames are kept just now; nothing was saved.");
        return false;
    }
    if (!recording_open(recording))
        return false;
    if (segments->is_open)
        flush_open(segments);
    const struct segment *first = closed_count(segments) ? oldest(segments) : &segments->open;
    const struct segment *last =
        segments->is_open ? &segments->open : first + closed_count(segments) - 1;
    recording->frames = (struct frame_list){{{first->first_frame, last->counts.last_frame}}, 1};
    recording_describe(recording, trigger, first->began_us);
    for (size_t i = 0; i < closed_count(segments); i++)
        writer_add_segment(&recording->writer, first[i].fd, first[i].size, &first[i].counts);
    if (segments->is_open)
        writer_add_segment(&recording->writer, last->fd, last->size, &last->counts);
    bool is_saved = recording_close(recording, ending);
    uint32_t wanted = segments->options->settings.last_frames;
    if (segments->is_limited && whole_frames(segments) < wanted)
        message("only %u of the last %u frames fitted in --limit %s.", whole_frames(segments),
                wanted, segments->options->limit_text);
    return is_saved;
}
