#include "core/format/writer.h"
#include "core/format/container.h"
#include "core/base/hash.h"
#include "core/format/record.h"
#include <errno.h>
#include <pthread.h>
#include <string.h>

#define CHUNK_TARGET ((size_t)1 << 20)
/* A small capture can afford to be packed well, and a large one loses only this much time. */
#define EARLY_CHUNKS 8

struct piece {
    uint64_t hash_rest;
    uint32_t chunk, offset;
};

void writer_init(struct writer *writer, int fd) {
    *writer = (struct writer){.fd = fd, .file_size = CONTAINER_HEADER_SIZE};
    if (!container_write_header(fd))
        writer->error = errno;
}

void writer_init_with_keeper(struct writer *writer, chunk_keeper keep, void *data) {
    *writer = (struct writer){.fd = -1, .keep = keep, .keeper_data = data};
}

static void hand_over(struct writer *writer, const struct bytes *chunk) {
    if (writer->error)
        return;
    if (writer->keep ? writer->keep(writer->keeper_data, chunk)
                     : container_write_packed(writer->fd, chunk))
        writer->file_size += chunk->size;
    else
        writer->error = errno;
}

static void write_chunk(struct writer *writer, enum chunk_type type, struct bytes *contents) {
    if (contents->failed && !writer->error)
        writer->error = ENOMEM;
    if (contents->size && !writer->error) {
        if (!container_pack_chunk(type, contents->data, contents->size, PACKING_FAST,
                                  &writer->scratch))
            writer->error = errno;
        hand_over(writer, &writer->scratch);
    }
    contents->size = 0;
}

static void pack(struct full_chunk *chunk) {
    chunk->is_packed =
        !chunk->contents.failed &&
        container_pack_chunk(CHUNK_DATA, chunk->contents.data, chunk->contents.size,
                             chunk->is_early ? PACKING_SMALL : PACKING_FAST, &chunk->packed);
}

static void *pack_on_thread(void *chunk) {
    pack(chunk);
    container_end_thread();
    return NULL;
}

static void write_full_chunks(struct writer *writer) {
    pthread_t threads[WRITER_MAX_THREADS];
    bool is_started[WRITER_MAX_THREADS] = {false};
    size_t count = writer->error ? 0 : writer->full_count;
    for (size_t i = 1; i < count; i++)
        is_started[i] = pthread_create(&threads[i], NULL, pack_on_thread, &writer->full[i]) == 0;
    for (size_t i = 0; i < count; i++) {
        if (is_started[i])
            pthread_join(threads[i], NULL);
        else
            pack(&writer->full[i]);
        if (!writer->full[i].is_packed && !writer->error)
            writer->error = ENOMEM;
        hand_over(writer, &writer->full[i].packed);
    }
    writer->full_count = 0;
}

static void close_data_chunk(struct writer *writer) {
    if (!writer->data.size && !writer->data.failed)
        return;
    writer->full[writer->full_count].is_early = !writer->keep && writer->data_chunks < EARLY_CHUNKS;
    struct bytes *slot = &writer->full[writer->full_count++].contents, spare = *slot;
    *slot = writer->data;
    writer->data = (struct bytes){spare.data, .capacity = spare.capacity};
    writer->data_chunks++;
    if (writer->full_count >= writer->threads || writer->full_count == WRITER_MAX_THREADS)
        write_full_chunks(writer);
}

static void write_data(struct writer *writer) {
    close_data_chunk(writer);
    write_full_chunks(writer);
}

uint32_t writer_add_data_chunk(struct writer *writer, const struct bytes *chunk) {
    write_data(writer);
    hand_over(writer, chunk);
    return writer->data_chunks++;
}

/* Data goes first, so that a file cut anywhere holds all that its calls refer to. */
void writer_flush(struct writer *writer) {
    write_data(writer);
    write_chunk(writer, CHUNK_CALLS, &writer->calls);
    if (!writer->error)
        writer->frames_written = writer->counts.frames_ended;
    writer->flushed_data_chunks = writer->data_chunks;
    write_chunk(writer, CHUNK_TIMES, &writer->times);
    write_chunk(writer, CHUNK_EVENTS, &writer->events);
    write_chunk(writer, CHUNK_META, &writer->facts);
}

void writer_add_events(struct writer *writer, struct cursor events) {
    bytes_append(&writer->events, events.at, cursor_left(&events));
    if (writer->events.size >= CHUNK_TARGET)
        write_chunk(writer, CHUNK_EVENTS, &writer->events);
}

void writer_add_fact(struct writer *writer, const char *key, const char *value) {
    bytes_append(&writer->facts, key, strlen(key) + 1);
    bytes_append(&writer->facts, value, strlen(value) + 1);
}

static struct piece store_piece(struct writer *writer, const uint8_t *data, size_t size) {
    uint64_t hash[2];
    hash_bytes_wide(data, size, hash);
    uint64_t number = map_get(&writer->piece_numbers, hash[0]);
    const struct piece *known =
        number ? (const struct piece *)writer->pieces.data + number - 1 : NULL;
    if (known && known->hash_rest == hash[1])
        return *known;
    struct piece piece = {hash[1], writer->data_chunks, (uint32_t)writer->data.size};
    bytes_append(&writer->data, data, size);
    bytes_append(&writer->pieces, &piece, sizeof piece);
    if (!writer->pieces.failed)
        map_put(&writer->piece_numbers, hash[0], writer->pieces.size / sizeof piece);
    return piece;
}

static void put_record(struct writer *writer, struct cursor record) {
    uint8_t wrapping[1 + MAX_VARINT] = {RECORD_LATE};
    size_t size = writer->late_distance && cursor_left(&record) && *record.at != RECORD_SIGNATURE
                      ? (size_t)(put_varint(wrapping + 1, writer->late_distance) - wrapping)
                      : 0;
    bytes_append_varint(&writer->calls, size + cursor_left(&record));
    bytes_append(&writer->calls, wrapping, size);
    bytes_append(&writer->calls, record.at, cursor_left(&record));
}

void writer_add_piece(struct writer *writer, uint32_t chunk, uint32_t offset, size_t size) {
    uint8_t record[1 + 3 * MAX_VARINT] = {RECORD_PIECE};
    const uint8_t *end = put_varint(put_varint(put_varint(record + 1, chunk), offset), size);
    put_record(writer, (struct cursor){record, end, false});
}

void writer_add_piece_data(struct writer *writer, struct cursor data) {
    struct piece piece = store_piece(writer, data.at, cursor_left(&data));
    writer_add_piece(writer, piece.chunk, piece.offset, cursor_left(&data));
    if (writer->data.size >= CHUNK_TARGET)
        close_data_chunk(writer);
}

void writer_count_record(struct writer_counts *counts, struct cursor record) {
    uint64_t tag = cursor_varint(&record), id = (tag - RECORD_FIRST_CALL) / 2;
    if (tag < RECORD_FIRST_CALL)
        return;
    counts->program_calls += tag % 2 == 0;
    counts->has_drawn |= id < CALL_COUNT && call_table[id].flags & CALL_ACTION;
    counts->notices += id == CALL_jgfxNotice;
    counts->frames_ended += id == CALL_jgfxFrameEnd;
    if (id == CALL_jgfxFrame) {
        counts->frames_begun++;
        counts->last_frame = (uint32_t)cursor_varint(&record);
    }
}

void writer_add_record(struct writer *writer, struct cursor record) {
    struct cursor body = record;
    uint64_t tag = cursor_varint(&body);
    if (writer->error)
        return;
    if (tag == RECORD_PIECE_DATA)
        writer_add_piece_data(writer, body);
    else if (tag == RECORD_TIME)
        bytes_append(&writer->times, body.at, cursor_left(&body));
    else if (tag == RECORD_EVENT)
        writer_add_events(writer, body);
    else if (tag == RECORD_LATE_NEXT)
        writer->late_distance = cursor_varint(&body);
    else
        put_record(writer, record);
    uint32_t frames_ended = writer->counts.frames_ended;
    writer_count_record(&writer->counts, record);
    if (writer->late_distance && tag >= RECORD_FIRST_CALL) {
        /* Whatever is not a frame's picture has had its place held by a notice. */
        writer->counts.notices -= (tag - RECORD_FIRST_CALL) / 2 != CALL_jgfxPresent;
        writer->late_distance = 0;
    }
    /* Data on disk is of no use without its calls, should the disk fill up next. */
    bool ends_heavy_frame = writer->counts.frames_ended > frames_ended &&
                            writer->data_chunks > writer->flushed_data_chunks;
    if (writer->calls.size >= CHUNK_TARGET || ends_heavy_frame)
        writer_flush(writer);
}

void writer_add_short_records(struct writer *writer, struct cursor *in) {
    enum {
        RUN = 1 << 16,
        SHORT = 128, /* one byte of length, and what it counts */
        USUAL = 16   /* copying this many, whatever the length, needs no loop */
    };
    if (cursor_left(in) <= SHORT || writer->error || !bytes_extend(&writer->calls, RUN + SHORT))
        return;
    uint8_t *calls = writer->calls.data + (writer->calls.size -= RUN + SHORT);
    if (!bytes_extend(&writer->times, RUN + SHORT))
        return;
    uint8_t *times = writer->times.data + (writer->times.size -= RUN + SHORT);
    const uint8_t *at = in->at, *end = cursor_left(in) - SHORT < RUN ? in->end - SHORT : at + RUN;
    uint64_t program_calls = 0;
    uint32_t flags = 0;
    for (size_t length; at < end && (length = at[0]) && length < SHORT; at += 1 + length) {
        uint32_t tag = at[1] < 0x80 ? at[1] : (at[1] & 0x7fu) | (uint32_t)at[2] << 7;
        uint32_t id = (tag - RECORD_FIRST_CALL) / 2;
        if (tag == RECORD_TIME && length <= USUAL) {
            times = (uint8_t *)memcpy(times, at + 2, USUAL) + length - 1;
            continue;
        }
        if (tag != RECORD_RESULT) {
            if (tag % 2 || tag < RECORD_FIRST_CALL || id >= CALL_COUNT)
                break;
            program_calls++;
            flags |= call_table[id].flags;
        }
        calls = (uint8_t *)(length < USUAL ? memcpy(calls, at, USUAL) : memcpy(calls, at, SHORT)) +
                1 + length;
    }
    in->at = at;
    writer->calls.size = (size_t)(calls - writer->calls.data);
    writer->times.size = (size_t)(times - writer->times.data);
    writer->counts.program_calls += program_calls;
    writer->counts.has_drawn |= (flags & CALL_ACTION) != 0;
}

void writer_finish(struct writer *writer) {
    struct bytes *all[] = {&writer->calls,  &writer->data,  &writer->facts, &writer->scratch,
                           &writer->pieces, &writer->times, &writer->events};
    for (size_t i = 0; i < COUNT_OF(all); i++)
        bytes_finish(all[i]);
    for (size_t i = 0; i < WRITER_MAX_THREADS; i++) {
        bytes_finish(&writer->full[i].contents);
        bytes_finish(&writer->full[i].packed);
    }
    map_finish(&writer->piece_numbers);
}
