#include "interposer/capture/writing/joiner.h"
#include "core/format/container.h"
#include "core/format/record.h"
#include <errno.h>

/* A file that the disk cuts short keeps the frames that were flushed. */
#define FLUSHED_FRAME_SIZE ((size_t)64 << 10)

void joiner_init(struct joiner *joiner, const struct store *store, struct writer *writer) {
    static uint32_t visits;
    *joiner = (struct joiner){store, writer, .visit = ++visits};
}

static struct cursor read_chunk(struct joiner *joiner, const struct stored_chunk *chunk,
                                struct bytes *room) {
    struct cursor held = store_read(joiner->store, chunk, room);
    if (held.failed && !joiner->writer->error)
        joiner->writer->error = errno;
    return held;
}

static void join_shared_piece(struct joiner *joiner) {
    struct stored_chunk *chunk = *joiner->next_shared++;
    struct cursor held = read_chunk(joiner, chunk, &joiner->spilled_piece);
    if (held.failed)
        return;
    if (!chunk->is_packed) {
        writer_add_piece_data(joiner->writer, held);
        return;
    }
    if (chunk->visit != joiner->visit)
        chunk->number = writer_add_data_chunk(
            joiner->writer, &(struct bytes){(uint8_t *)held.at, .size = chunk->size});
    chunk->visit = joiner->visit;
    writer_add_piece(joiner->writer, chunk->number, 0,
                     ((const struct chunk_header *)held.at)->size);
}

static void join_time(struct joiner *joiner, struct cursor in) {
    uint64_t call = (uint64_t)cursor_signed_varint(&in);
    uint64_t start = (uint64_t)cursor_signed_varint(&in);
    const struct cursor rest = in;
    if (!joiner->has_times) {
        call += joiner->first_call - joiner->last_timed;
        start -= joiner->last_end;
    }
    joiner->has_times = true;
    joiner->last_timed += call;
    joiner->last_end += start + cursor_varint(&in);
    uint8_t record[1 + 4 * MAX_VARINT] = {RECORD_TIME};
    uint8_t *at = put_signed_varint(put_signed_varint(record + 1, (int64_t)call), (int64_t)start);
    if (cursor_left(&rest) <= 2 * MAX_VARINT)
        at = mempcpy(at, rest.at, cursor_left(&rest));
    writer_add_record(joiner->writer, (struct cursor){record, at, false});
}

static void join_records(struct joiner *joiner, struct cursor in) {
    while (cursor_left(&in) && !in.failed && !joiner->writer->error) {
        struct cursor record = {.at = cursor_take(&in, cursor_varint(&in))};
        record.end = record.at ? in.at : NULL;
        struct cursor body = record;
        uint64_t tag = cursor_varint(&body);
        bool ends_frame = tag == RECORD_FIRST_CALL + 2 * CALL_jgfxFrameEnd + 1;
        joiner->calls += tag >= RECORD_FIRST_CALL && !joiner->writer->late_distance;
        if (tag == RECORD_SHARED_PIECE)
            join_shared_piece(joiner);
        else if (tag == RECORD_TIME)
            join_time(joiner, body);
        else
            writer_add_record(joiner->writer, record);
        if (ends_frame && joiner->writer->data.size >= FLUSHED_FRAME_SIZE)
            writer_flush(joiner->writer);
    }
}

static struct cursor unpack(struct joiner *joiner, const struct chunk_header *header) {
    uint8_t *contents = bytes_resize(&joiner->unpacked, header->size);
    if (contents && container_unpack_chunk(header, header + 1, contents))
        return (struct cursor){contents, contents + header->size, false};
    joiner->writer->error = contents ? EIO : ENOMEM;
    return (struct cursor){.failed = true};
}

void joiner_add(struct joiner *joiner, const struct segment *segment) {
    joiner->next_shared = ARRAY_OF(struct stored_chunk *, segment->shared);
    joiner->first_call = joiner->calls;
    joiner->has_times = false;
    EACH_OF (struct stored_chunk *, chunk, segment->chunks) {
        if (joiner->writer->error)
            return;
        struct cursor held = read_chunk(joiner, *chunk, &joiner->spilled_records);
        bool is_packed = (*chunk)->is_packed && !held.failed;
        join_records(joiner,
                     is_packed ? unpack(joiner, (const struct chunk_header *)held.at) : held);
    }
    writer_flush(joiner->writer);
}

void joiner_finish(struct joiner *joiner) {
    bytes_finish(&joiner->spilled_records);
    bytes_finish(&joiner->spilled_piece);
    bytes_finish(&joiner->unpacked);
}
