/* Feeds the segments of --last to one writer. */
#pragma once
#include "interposer/capture/writing/segments.h"

/* Each segment counts its calls and times from 0, and the file counts on. */
struct joiner {
    const struct store *store;
    struct writer *writer;
    uint32_t visit;
    struct bytes spilled_records, spilled_piece, unpacked;
    uint64_t calls, last_timed, last_end;
    /* Of the segment being written. */
    struct stored_chunk *const *next_shared;
    uint64_t first_call;
    bool has_times;
};

/* One at a time. A failure is the writer's. */
void joiner_init(struct joiner *joiner, const struct store *store, struct writer *writer);
void joiner_add(struct joiner *joiner, const struct segment *segment);
void joiner_finish(struct joiner *joiner);
