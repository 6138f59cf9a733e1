#include "interposer/capture/writer.h"
#include "core/container.h"
#include "core/hash.h"
#include "core/record.h"
#include <errno.h>
#include <string.h>

#define CHUNK_TARGET ((size_t)1 << 20)

struct piece {
    uint64_t hash_rest;
    uint32_t chunk, offset;
};

void writer_init(struct writer *writer, int fd) {
    *writer = (struct writer){.fd = fd, .file_size = CONTAINER_HEADER_SIZE};
    if (!container_write_header(fd))
        writer->error = errno;
}

static void write_chunk(struct writer *writer, enum chunk_type type, struct bytes *contents) {
    if (contents->failed && !writer->error)
        writer->error = ENOMEM;
    if (contents->size && !writer->error) {
        if (!container_write_chunk(writer->fd, type, contents->data, contents->size,
                                   &writer->scratch))
            writer->error = errno;
        else
            writer->file_size += sizeof(struct chunk_header) +
                                 ((const struct chunk_header *)writer->scratch.data)->stored_size;
        writer->data_chunks += type == CHUNK_DATA;
    }
    contents->size = 0;
}

/* Data goes first, so that a file cut anywhere holds all that its calls refer to. */
void writer_flush(struct writer *writer) {
    write_chunk(writer, CHUNK_DATA, &writer->data);
    write_chunk(writer, CHUNK_CALLS, &writer->calls);
    if (!writer->error)
        writer->frames_written = writer->frames_ended;
    writer->flushed_data_chunks = writer->data_chunks;
    write_chunk(writer, CHUNK_TIMES, &writer->times);
    write_chunk(writer, CHUNK_META, &writer->facts);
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

static void put_piece(struct writer *writer, const uint8_t *data, size_t size) {
    struct piece piece = store_piece(writer, data, size);
    uint8_t room[64];
    struct bytes record = {.data = room, .capacity = sizeof room};
    bytes_append_varint(&record, RECORD_PIECE);
    bytes_append_varint(&record, piece.chunk);
    bytes_append_varint(&record, piece.offset);
    bytes_append_varint(&record, size);
    bytes_append_varint(&writer->calls, record.size);
    bytes_append(&writer->calls, room, record.size);
    if (writer->data.size >= CHUNK_TARGET)
        write_chunk(writer, CHUNK_DATA, &writer->data);
}

static void count_call(struct writer *writer, uint64_t tag, struct cursor body) {
    uint64_t id = (tag - RECORD_FIRST_CALL) / 2;
    writer->program_calls += tag % 2 == 0;
    writer->has_drawn |= id < CALL_COUNT && call_table[id].flags & CALL_ACTION;
    writer->notices += id == CALL_jgfxNotice;
    writer->frames_ended += id == CALL_jgfxFrameEnd;
    if (id == CALL_jgfxFrame) {
        writer->frames_begun++;
        writer->last_frame = (uint32_t)cursor_varint(&body);
    }
}

void writer_add_record(struct writer *writer, struct cursor record) {
    struct cursor body = record;
    uint64_t tag = cursor_varint(&body);
    if (writer->error)
        return;
    if (tag == RECORD_PIECE_DATA) {
        put_piece(writer, body.at, cursor_left(&body));
    } else if (tag == RECORD_TIME) {
        bytes_append(&writer->times, body.at, cursor_left(&body));
    } else {
        bytes_append_varint(&writer->calls, cursor_left(&record));
        bytes_append(&writer->calls, record.at, cursor_left(&record));
    }
    uint32_t frames_ended = writer->frames_ended;
    if (tag >= RECORD_FIRST_CALL)
        count_call(writer, tag, body);
    /* Data on disk is of no use without its calls, should the disk fill up next. */
    bool ends_heavy_frame =
        writer->frames_ended > frames_ended && writer->data_chunks > writer->flushed_data_chunks;
    if (writer->calls.size >= CHUNK_TARGET || ends_heavy_frame)
        writer_flush(writer);
}

void writer_finish(struct writer *writer) {
    struct bytes *all[] = {&writer->calls,   &writer->data,   &writer->facts,
                           &writer->scratch, &writer->pieces, &writer->times};
    for (size_t i = 0; i < COUNT_OF(all); i++)
        bytes_finish(all[i]);
    map_finish(&writer->piece_numbers);
}
