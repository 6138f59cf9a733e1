#include "interposer/capture/writing/segments.h"
#include "core/base/clock.h"
#include "core/base/hash.h"
#include "core/base/message.h"
#include "core/format/record.h"
#include <errno.h>

/* Smaller pieces compress badly alone, so they stay among the records. */
#define MIN_SHARED_SIZE ((size_t)16 << 10)
/* A chunk of records is closed at about this share of --limit, or at a piece's size. */
#define CHUNKS_IN_LIMIT 8

static struct segment *newest(const struct segments *segments) {
    return segments_at(&segments->list, segments_count(&segments->list) - 1);
}

static uint32_t wanted_frames(const struct segments *segments) {
    const struct capture_settings *settings = &segments->store.options->settings;
    return settings->last_frames + settings->frames_after;
}

uint32_t segments_whole_frames(const struct bytes *list, size_t first) {
    uint32_t frames = 0;
    for (size_t i = first; i < segments_count(list); i++)
        frames += segments_at(list, i)->counts.frames_ended;
    return frames;
}

bool segments_hold_frames(const struct bytes *list) {
    return segments_whole_frames(list, 0) ||
           (list->size && segments_at(list, segments_count(list) - 1)->counts.program_calls);
}

static void release_all(struct store *store, struct bytes *chunks) {
    EACH_OF (struct stored_chunk *, chunk, *chunks)
        store_release(store, *chunk);
    bytes_finish(chunks);
}

static void drop_oldest(struct store *store, struct bytes *list) {
    struct segment *oldest = segments_at(list, 0);
    release_all(store, &oldest->chunks);
    release_all(store, &oldest->shared);
    memmove(oldest, oldest + 1, list->size -= sizeof *oldest);
}

void segments_clear(struct segments *segments) {
    while (segments->list.size)
        drop_oldest(&segments->store, &segments->list);
    bytes_finish(&segments->records);
    segments->is_open = false;
}

static void note_shortage(struct segments *segments) {
    char room[PATH_MAX + 256];
    segments->is_limited = true;
    if (segments->has_warned)
        return;
    segments->has_warned = true;
    store_describe_room(&segments->store, room, sizeof room);
    message("the last %u frames and what they use do not fit in %s. Fewer are kept, and at times "
            "perhaps none. Give them more room, or add --no-reference.",
            wanted_frames(segments), room);
}

/* Later frames cannot follow those before a gap into a file, so all go. */
static void lose_all(struct segments *segments) {
    note_shortage(segments);
    segments_clear(segments);
}

static void run_out_of_memory(struct segments *segments) {
    segments->store.spill.error = ENOMEM;
    lose_all(segments);
}

/* The cheapest way comes first. Older segments make way before the program is slowed for them. */
static void keep_within_limit(struct segments *segments) {
    struct store *store = &segments->store;
    while (store_is_overfull(store) && segments->is_open) {
        if (segments->await_saved(segments->saver) || store_shrink(store, false) ||
            (!segments_whole_frames(&segments->list, 1) && store_shrink(store, true)))
            continue;
        note_shortage(segments);
        if (segments_count(&segments->list) > 1)
            drop_oldest(store, &segments->list);
        else
            segments_clear(segments);
    }
}

/* Takes NULL for a chunk. */
static void add_chunk(struct segments *segments, struct bytes *chunks, struct stored_chunk *chunk) {
    if (chunk)
        bytes_append(chunks, (const void *)&chunk, sizeof(void *));
    if (chunk && chunks->failed)
        store_release(&segments->store, chunk);
    if (!chunk || chunks->failed)
        run_out_of_memory(segments);
    keep_within_limit(segments);
}

static void close_chunk(struct segments *segments) {
    struct bytes *records = &segments->records;
    if (!segments->is_open || (!records->size && !records->failed))
        return;
    struct stored_chunk *chunk =
        records->failed
            ? NULL
            : store_add(&segments->store,
                        (struct cursor){records->data, records->data + records->size, false}, NULL);
    records->size = 0;
    add_chunk(segments, &newest(segments)->chunks, chunk);
}

static void close_chunk_if_full(struct segments *segments) {
    if (segments->records.size >= RECORD_PIECE_SIZE ||
        segments->records.size >= segments->store.options->settings.limit / CHUNKS_IN_LIMIT)
        close_chunk(segments);
}

static void keep_shared_piece(struct segments *segments, struct cursor piece) {
    uint64_t key[2];
    hash_bytes_wide(piece.at, cursor_left(&piece), key);
    struct stored_chunk *chunk = store_find(&segments->store, key);
    bytes_append(&segments->records, (const uint8_t[]){1, RECORD_SHARED_PIECE}, 2);
    add_chunk(segments, &newest(segments)->shared,
              chunk ? chunk : store_add(&segments->store, piece, key));
}

static void keep_record(struct segments *segments, struct cursor record) {
    struct writer_counts *counts = &newest(segments)->counts;
    uint32_t frames_ended = counts->frames_ended;
    bytes_append_varint(&segments->records, cursor_left(&record));
    bytes_append(&segments->records, record.at, cursor_left(&record));
    writer_count_record(counts, record);
    if (counts->frames_ended == frames_ended)
        return;
    while (segments_whole_frames(&segments->list, 1) >= wanted_frames(segments)) {
        drop_oldest(&segments->store, &segments->list);
        segments->is_limited = false;
    }
}

static void open_segment(struct segments *segments, struct cursor body) {
    cursor_varint(&body);
    struct segment segment = {(uint32_t)cursor_varint(&body), .began_us = clock_now_us()};
    bytes_append(&segments->list, &segment, sizeof segment);
    segments->is_open = true;
    if (segments->list.failed)
        run_out_of_memory(segments);
    segments->list.failed = false;
}

enum trigger segments_take_record(struct segments *segments, struct cursor record) {
    struct cursor body = record;
    uint64_t tag = cursor_varint(&body);
    if (tag == RECORD_BEGIN) {
        open_segment(segments, body);
    } else if (tag == RECORD_END) {
        close_chunk(segments);
        segments->is_open = false;
        return (enum trigger)(cursor_varint(&body) % TRIGGER_COUNT);
    } else if (segments->is_open) {
        if (tag == RECORD_PIECE_DATA && cursor_left(&body) >= MIN_SHARED_SIZE)
            keep_shared_piece(segments, body);
        else
            keep_record(segments, record);
        close_chunk_if_full(segments);
    }
    return TRIGGER_NONE;
}

void segments_take_short_records(struct segments *segments, struct cursor *in) {
    enum {
        RUN = 1 << 16,
        SHORT = 128 /* one byte of length, and what it counts */
    };
    if (!segments->is_open || cursor_left(in) <= SHORT)
        return;
    const uint8_t *at = in->at, *end = cursor_left(in) - SHORT < RUN ? in->end - SHORT : at + RUN;
    uint64_t program_calls = 0;
    for (size_t length; at < end && (length = at[0]) && length < SHORT; at += 1 + length) {
        /* A tag's first byte tells whether it is odd. */
        bool is_program_call = at[1] >= RECORD_FIRST_CALL && at[1] % 2 == 0;
        if (!is_program_call && at[1] != RECORD_RESULT && at[1] != RECORD_TIME)
            break;
        program_calls += is_program_call;
    }
    newest(segments)->counts.program_calls += program_calls;
    bytes_append(&segments->records, in->at, (size_t)(at - in->at));
    in->at = at;
    close_chunk_if_full(segments);
}

static struct bytes use_all(const struct bytes *chunks) {
    struct bytes copy = {0};
    bytes_append(&copy, chunks->data, chunks->size);
    EACH_OF (struct stored_chunk *, chunk, copy)
        (*chunk)->users++;
    return copy;
}

void segments_copy(struct segments *segments, struct segments_copy *copy) {
    close_chunk(segments);
    *copy = (struct segments_copy){&segments->store, .is_limited = segments->is_limited};
    store_describe_room(&segments->store, copy->room, sizeof copy->room);
    bytes_append(&copy->list, segments->list.data, segments->list.size);
    bool has_failed = false;
    EACH_OF (struct segment, segment, copy->list) {
        segment->chunks = use_all(&segment->chunks);
        segment->shared = use_all(&segment->shared);
        has_failed |= segment->chunks.failed || segment->shared.failed;
    }
    if (has_failed)
        segments_release_copy(segments, copy);
}

void segments_release_copy(struct segments *segments, struct segments_copy *copy) {
    while (copy->list.size)
        drop_oldest(&segments->store, &copy->list);
    bytes_finish(&copy->list);
}
