/* Turns records into chunks: stores each piece of data once, and compresses. */
#pragma once
#include "core/base/bytes.h"
#include "core/base/map.h"

struct writer_counts {
    uint64_t program_calls;
    bool has_drawn;
    uint32_t frames_begun, frames_ended, last_frame, notices;
};

/* Takes a finished chunk. False, with errno set, if it cannot. */
typedef bool (*chunk_keeper)(void *data, const struct bytes *chunk);

#define WRITER_MAX_THREADS 8

struct full_chunk {
    struct bytes contents, packed;
    bool is_early, is_packed;
};

struct writer {
    int fd;
    chunk_keeper keep; /* if set, in place of `fd` */
    void *keeper_data;
    int error; /* the errno of the first failure, after which nothing more is written */
    struct bytes calls, times, events, data, facts, scratch;
    size_t threads; /* how many chunks of data to compress at once, up to the most; 0 is 1 */
    struct full_chunk full[WRITER_MAX_THREADS];
    size_t full_count;
    uint64_t late_distance;   /* after a RECORD_LATE_NEXT, until its call */
    struct map piece_numbers; /* half of a piece's hash, to 1 + its index in `pieces` */
    struct bytes pieces;
    uint32_t data_chunks, flushed_data_chunks;
    uint64_t file_size;
    struct writer_counts counts;
    uint32_t frames_written;
};

void writer_init(struct writer *writer, int fd);
/* For chunks that do not go to a file yet. */
void writer_init_with_keeper(struct writer *writer, chunk_keeper keep, void *data);
/* For data that is compressed already. Adds a finished DATA chunk, and returns its number. */
uint32_t writer_add_data_chunk(struct writer *writer, const struct bytes *chunk);
/* Says where the next piece of the next call's data is. */
void writer_add_piece(struct writer *writer, uint32_t chunk, uint32_t offset, size_t size);
/* The same for data that is stored unless the file has it already. */
void writer_add_piece_data(struct writer *writer, struct cursor data);
/* `record` is a tag and a body. */
void writer_count_record(struct writer_counts *counts, struct cursor record);
void writer_add_record(struct writer *writer, struct cursor record);
/* The same for the commonest records, many at once: takes from `in`, where each follows its length,
 * until one needs writer_add_record. */
void writer_add_short_records(struct writer *writer, struct cursor *in);
/* Whole events, as event_put makes them. */
void writer_add_events(struct writer *writer, struct cursor events);
/* A fact about the run, such as the program's name or how it ended. */
void writer_add_fact(struct writer *writer, const char *key, const char *value);
void writer_flush(struct writer *writer);
void writer_finish(struct writer *writer);
