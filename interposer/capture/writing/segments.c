#include "interposer/capture/writing/segments.h"
#include "core/base/clock.h"
#include "core/base/hash.h"
#include "core/base/message.h"
#include "core/format/container.h"
#include "core/format/record.h"
#include <errno.h>

/* Smaller pieces compress badly alone, so each segment has its own. */
#define MIN_SHARED_SIZE ((size_t)16 << 10)

static struct segment *newest(const struct segments *segments) {
    return segments_at(segments, segments_count(segments) - 1);
}

static uint32_t wanted_frames(const struct segments *segments) {
    const struct capture_settings *settings = &segments->store.options->settings;
    return settings->last_frames + settings->frames_after;
}

uint32_t segments_whole_frames(const struct segments *segments, size_t first) {
    uint32_t frames = 0;
    for (size_t i = first; i < segments_count(segments); i++)
        frames += segments_at(segments, i)->counts.frames_ended;
    return frames;
}

bool segments_hold_frames(const struct segments *segments) {
    return segments_whole_frames(segments, 0) ||
           (segments->is_open && segments->writer.counts.program_calls);
}

static void release_all(struct store *store, struct bytes *chunks) {
    EACH_OF (struct stored_chunk *, chunk, *chunks)
        store_release(store, *chunk);
    bytes_finish(chunks);
}

static void drop_oldest(struct segments *segments) {
    struct segment *oldest = segments_at(segments, 0);
    release_all(&segments->store, &oldest->chunks);
    release_all(&segments->store, &oldest->shared);
    memmove(oldest, oldest + 1, segments->list.size -= sizeof *oldest);
}

void segments_clear(struct segments *segments) {
    while (segments_count(segments))
        drop_oldest(segments);
    writer_finish(&segments->writer);
    segments->is_open = false;
}

static void note_shortage(struct segments *segments) {
    if (!segments->has_warned)
        message("the last %u frames and what they use do not fit in %s. Fewer are kept, and at "
                "times perhaps none. Give them more room, or add --no-reference.",
                wanted_frames(segments), store_describe_room(&segments->store));
    segments->has_warned = segments->is_limited = true;
}

/* Older segments make way. */
static struct stored_chunk *add_chunk(struct segments *segments, const struct bytes *bytes,
                                      const uint64_t key[2]) {
    struct stored_chunk *chunk;
    while (!(chunk = store_add(&segments->store, bytes, key)) && segments_count(segments) > 1) {
        note_shortage(segments);
        drop_oldest(segments);
    }
    return chunk;
}

/* `chunk` may be NULL. */
static bool append_chunk(struct store *store, struct bytes *chunks, struct stored_chunk *chunk) {
    if (chunk)
        bytes_append(chunks, (const void *)&chunk, sizeof(void *));
    if (chunk && chunks->failed)
        store_release(store, chunk);
    errno = chunk ? ENOMEM : ENOSPC;
    return chunk && !chunks->failed;
}

static bool keep_chunk(void *data, const struct bytes *bytes) {
    struct segments *segments = data;
    struct stored_chunk *chunk = add_chunk(segments, bytes, NULL);
    return append_chunk(&segments->store, &newest(segments)->chunks, chunk);
}

static void keep_shared_piece(struct segments *segments, struct cursor piece) {
    uint8_t mark[1 + MAX_VARINT] = {RECORD_SHARED_PIECE};
    const uint8_t *mark_end = put_varint(mark + 1, cursor_left(&piece));
    uint64_t key[2];
    hash_bytes_wide(piece.at, cursor_left(&piece), key);
    struct stored_chunk *chunk = store_find(&segments->store, key);
    if (!chunk &&
        !container_pack_chunk(CHUNK_DATA, piece.at, cursor_left(&piece), &segments->scratch)) {
        segments->writer.error = errno;
        return;
    }
    chunk = chunk ? chunk : add_chunk(segments, &segments->scratch, key);
    if (append_chunk(&segments->store, &newest(segments)->shared, chunk))
        writer_add_record(&segments->writer, (struct cursor){mark, mark_end, false});
    else
        segments->writer.error = errno;
}

/* Later frames cannot follow those before a gap into a file, so all go. */
static void lose_all(struct segments *segments, int error) {
    if (error != ENOSPC)
        segments->store.error = error;
    note_shortage(segments);
    segments_clear(segments);
}

static void open_segment(struct segments *segments, struct cursor body) {
    cursor_varint(&body);
    struct segment segment = {(uint32_t)cursor_varint(&body), .began_us = clock_now_us()};
    bytes_append(&segments->list, &segment, sizeof segment);
    writer_init_with_keeper(&segments->writer, keep_chunk, segments);
    segments->is_open = true;
    if (segments->list.failed)
        lose_all(segments, ENOMEM);
    segments->list.failed = false;
}

static void take_stock(struct segments *segments) {
    if (segments->writer.error) {
        lose_all(segments, segments->writer.error);
        return;
    }
    newest(segments)->counts = segments->writer.counts;
    while (segments_whole_frames(segments, 1) >= wanted_frames(segments)) {
        drop_oldest(segments);
        segments->is_limited = false;
    }
}

void segments_flush(struct segments *segments) {
    if (!segments->is_open)
        return;
    writer_flush(&segments->writer);
    take_stock(segments);
}

enum trigger segments_take_record(struct segments *segments, struct cursor record) {
    struct cursor body = record;
    uint64_t tag = cursor_varint(&body);
    struct writer *writer = &segments->writer;
    if (tag == RECORD_BEGIN) {
        open_segment(segments, body);
    } else if (tag == RECORD_END) {
        segments_flush(segments);
        writer_finish(writer);
        segments->is_open = false;
        return (enum trigger)(cursor_varint(&body) % TRIGGER_COUNT);
    } else if (segments->is_open) {
        if (tag == RECORD_PIECE_DATA && cursor_left(&body) >= MIN_SHARED_SIZE)
            keep_shared_piece(segments, body);
        else
            writer_add_record(writer, record);
        if (writer->error || writer->counts.frames_ended != newest(segments)->counts.frames_ended)
            take_stock(segments);
    }
    return TRIGGER_NONE;
}
