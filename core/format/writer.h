/* Turns records into chunks: stores each piece of data once, and compresses. */
#pragma once
#include "core/base/bytes.h"
#include "core/base/map.h"

struct writer_counts {
    uint64_t program_calls;
    bool has_drawn;
    uint32_t frames_begun, frames_ended, last_frame, notices;
};

struct writer {
    int fd;
    int error; /* the errno of the first failure, after which nothing more is written */
    struct bytes calls, times, data, facts, scratch;
    struct map piece_numbers; /* half of a piece's hash, to 1 + its index in `pieces` */
    struct bytes pieces;
    uint32_t data_chunks, flushed_data_chunks;
    uint64_t file_size;
    struct writer_counts counts;
    uint32_t frames_written;
};

void writer_init(struct writer *writer, int fd);
/* For a run of chunks that will become part of a file, through writer_add_segment. */
void writer_init_segment(struct writer *writer, int fd, uint32_t first_frame);
void writer_add_segment(struct writer *writer, int fd, uint64_t size,
                        const struct writer_counts *counts);
/* `record` is a tag and a body. */
void writer_add_record(struct writer *writer, struct cursor record);
/* The same for the commonest records, many at once: takes from `in`, where each follows its length,
 * until one needs writer_add_record. */
void writer_add_short_records(struct writer *writer, struct cursor *in);
/* A fact about the run, such as the program's name or how it ended. */
void writer_add_fact(struct writer *writer, const char *key, const char *value);
void writer_flush(struct writer *writer);
void writer_finish(struct writer *writer);
