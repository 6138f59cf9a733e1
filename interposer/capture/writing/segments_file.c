#include "interposer/capture/writing/segments_file.h"
#include "core/base/message.h"
#include "core/format/container.h"
#include "core/format/record.h"
#include <errno.h>
#include <unistd.h>

/* Each segment numbers its data, calls and times from 0, and the file counts on. */
struct joiner {
    const struct store *store;
    struct writer *writer;
    uint32_t visit;
    struct bytes packed, contents;
    uint64_t calls, last_timed, last_end;
    /* Of the segment being written. */
    struct bytes data_numbers; /* uint32_t: what the file calls each of its own DATA chunks */
    struct stored_chunk *const *next_shared;
    uint64_t first_call;
    bool has_times;
};

static uint32_t new_visit(void) {
    static uint32_t count;
    return ++count;
}

static const struct chunk_header *read_chunk(struct joiner *joiner,
                                             const struct stored_chunk *chunk) {
    if (!joiner->writer->error && !store_read(joiner->store, chunk, &joiner->packed))
        joiner->writer->error = errno;
    return joiner->writer->error ? NULL : (const struct chunk_header *)joiner->packed.data;
}

static void join_shared_piece(struct joiner *joiner, size_t size) {
    struct stored_chunk *chunk = *joiner->next_shared++;
    if (chunk->visit != joiner->visit && read_chunk(joiner, chunk))
        chunk->number = writer_add_data_chunk(joiner->writer, &joiner->packed);
    chunk->visit = joiner->visit;
    writer_add_piece(joiner->writer, chunk->number, 0, size);
}

static void join_calls(struct joiner *joiner, struct cursor in) {
    while (cursor_left(&in) && !joiner->writer->error) {
        struct cursor record = {.at = cursor_take(&in, cursor_varint(&in))};
        record.end = in.at;
        struct cursor body = record;
        uint64_t tag = cursor_varint(&body);
        joiner->calls += tag >= RECORD_FIRST_CALL;
        if (tag == RECORD_SHARED_PIECE) {
            join_shared_piece(joiner, cursor_varint(&body));
        } else if (tag == RECORD_PIECE) {
            uint32_t number = ARRAY_OF(uint32_t, joiner->data_numbers)[cursor_varint(&body)];
            uint32_t offset = (uint32_t)cursor_varint(&body);
            writer_add_piece(joiner->writer, number, offset, cursor_varint(&body));
        } else {
            writer_add_record(joiner->writer, record);
        }
    }
}

static void join_times(struct joiner *joiner, struct cursor in) {
    while (cursor_left(&in) && !in.failed) {
        uint64_t call = (uint64_t)cursor_signed_varint(&in);
        uint64_t start = (uint64_t)cursor_signed_varint(&in);
        uint64_t duration = cursor_varint(&in), own = cursor_varint(&in);
        if (!joiner->has_times) {
            call += joiner->first_call - joiner->last_timed;
            start -= joiner->last_end;
        }
        joiner->has_times = true;
        joiner->last_timed += call;
        joiner->last_end += start + duration;
        uint8_t record[1 + 4 * MAX_VARINT] = {RECORD_TIME};
        uint8_t *at = put_signed_varint(record + 1, (int64_t)call);
        at = put_varint(put_varint(put_signed_varint(at, (int64_t)start), duration), own);
        writer_add_record(joiner->writer, (struct cursor){record, at, false});
    }
    writer_flush(joiner->writer);
}

static void join_chunk(struct joiner *joiner, const struct chunk_header *header) {
    if (header->type == CHUNK_DATA) {
        uint32_t number = writer_add_data_chunk(joiner->writer, &joiner->packed);
        bytes_append(&joiner->data_numbers, &number, sizeof number);
        if (joiner->data_numbers.failed)
            joiner->writer->error = ENOMEM;
        return;
    }
    uint8_t *contents = bytes_resize(&joiner->contents, header->size);
    if (!contents || !container_unpack_chunk(header, header + 1, contents))
        joiner->writer->error = contents ? EIO : ENOMEM;
    else if (header->type == CHUNK_EVENTS)
        writer_add_events(joiner->writer,
                          (struct cursor){contents, contents + header->size, false});
    else
        (header->type == CHUNK_CALLS ? join_calls : join_times)(
            joiner, (struct cursor){contents, contents + header->size, false});
}

/* Writes the segments from number `first` on, and all that a file ends with. */
static void write_file(const struct segments *segments, size_t first, struct recording *recording,
                       enum trigger trigger, const char *ending) {
    const struct segment *start = segments_at(segments, first);
    const struct segment *end = segments_at(segments, segments_count(segments));
    struct joiner joiner = {&segments->store, &recording->writer, .visit = new_visit()};
    recording->frames = (struct frame_list){{{start->first_frame, end[-1].counts.last_frame}}, 1};
    /* First, so that a file that is cut short tells it too. */
    recording_describe_ending(recording, ending);
    recording_describe(recording, trigger, start->began_us);
    for (const struct segment *segment = start; segment < end; segment++) {
        joiner.data_numbers.size = 0;
        joiner.next_shared = ARRAY_OF(struct stored_chunk *, segment->shared);
        joiner.first_call = joiner.calls;
        joiner.has_times = false;
        EACH_OF (struct stored_chunk *, chunk, segment->chunks) {
            const struct chunk_header *header = read_chunk(&joiner, *chunk);
            if (header)
                join_chunk(&joiner, header);
        }
    }
    recording_conclude(recording, ending);
    bytes_finish(&joiner.packed);
    bytes_finish(&joiner.contents);
    bytes_finish(&joiner.data_numbers);
}

static uint64_t unvisited_size(const struct bytes *chunks, uint32_t visit) {
    uint64_t size = 0;
    EACH_OF (struct stored_chunk *, chunk, *chunks) {
        size += (*chunk)->visit == visit ? 0 : (*chunk)->size;
        (*chunk)->visit = visit;
    }
    return size;
}

/* The oldest segment after `failed` from which the rest should fit, or else the newest. */
static size_t first_to_fit(const struct segments *segments, size_t failed, uint64_t room) {
    size_t newest = segments_count(segments) - 1, first = newest;
    uint32_t visit = new_visit();
    for (uint64_t size = 0; first > failed; first--) {
        size += unvisited_size(&segments_at(segments, first)->chunks, visit) +
                unvisited_size(&segments_at(segments, first)->shared, visit);
        if (size > room)
            break;
    }
    return first < newest ? first + 1 : newest;
}

static bool is_disk_full(int error) {
    return error == ENOSPC || error == EDQUOT || error == EFBIG;
}

static bool save_what_fits(struct segments *segments, struct recording *recording,
                           enum trigger trigger, const char *ending) {
    size_t first = 0;
    int cause = 0;
    write_file(segments, first, recording, trigger, ending);
    while (is_disk_full(recording->writer.error) && first + 1 < segments_count(segments)) {
        off_t room = lseek(recording->output.fd, 0, SEEK_CUR);
        cause = recording->writer.error;
        if (!recording_start_again(recording))
            break;
        first = first_to_fit(segments, first, (uint64_t)room);
        write_file(segments, first, recording, trigger, ending);
    }
    if (!recording_close(recording, ending))
        return false;
    uint32_t wanted = recording->options->settings.last_frames;
    uint32_t frames = segments_whole_frames(segments, first);
    if (frames >= wanted)
        return true;
    if (first)
        message("only the newest %u of the last %u frames fitted in %s (%s).", frames, wanted,
                recording->output.path, strerror(cause));
    else if (segments->is_limited)
        message("only %u of the last %u frames fitted in %s.", frames, wanted,
                store_describe_room(&segments->store));
    return !first;
}

/* A crash may not come again, so its frames go wherever there is room. */
static void save_elsewhere(struct segments *segments, const struct recording *failed,
                           enum trigger trigger, const char *ending) {
    const char *folder;
    for (int i = 0; (folder = output_spare_folder(i)); i++) {
        struct recording spare = {.options = failed->options, .channel = failed->channel};
        if (!recording_open_spare(&spare, folder))
            continue;
        write_file(segments, 0, &spare, trigger, ending);
        if (!spare.writer.error) {
            message("%s has room for all the frames that were kept. Move the file from there.",
                    folder);
            recording_close(&spare, ending);
            return;
        }
        recording_discard(&spare);
    }
}

bool segments_save(struct segments *segments, struct recording *recording, enum trigger trigger,
                   const char *ending) {
    const char *program = recording->options->command[0];
    segments_flush(segments);
    if (!segments_hold_frames(segments)) {
        char what[1024] = "";
        if (ending)
            snprintf(what, sizeof what, "%.800s %s, but ", program, ending);
        if (segments->is_limited)
            message("%snothing was saved: the latest frames did not fit in %s.", what,
                    store_describe_room(&segments->store));
        else
            message("%snothing was saved: --last keeps frames from frame 1 on. Try --frames 0.",
                    what);
        return false;
    }
    if (!recording_open(recording)) {
        if (ending)
            message("%s %s.", program, ending);
    } else if (save_what_fits(segments, recording, trigger, ending)) {
        return true;
    }
    if (ending)
        save_elsewhere(segments, recording, trigger, ending);
    return false;
}
