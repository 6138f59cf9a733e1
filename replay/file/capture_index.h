/* Builds a capture's tables of calls, frames and draws from its records. */
#pragma once
#include "replay/file/capture.h"

struct indexer {
    struct capture *capture;
    size_t bytes_held, first_data_chunk, event_count;
    struct map signatures; /* the file's number, to 1 + the index in the capture */
    struct map groups;     /* context, to its open debug group */
    struct decoded_call decoded;
    uint32_t thread, context, range_start, next_piece;
    bool is_in_frame;
    struct map held_places; /* by call; see late_calls.h */
};

void indexer_init(struct indexer *indexer, struct capture *capture);
/* The records must stay in memory as long as the capture. */
enum container_status indexer_take_records(struct indexer *indexer, const uint8_t *records,
                                           size_t size);
void indexer_finish(struct indexer *indexer);
/* Gives the capture a block to free. False, with the block freed, without memory. */
bool capture_keep(struct capture *capture, void *block);
