/* Turns a fuzzer's bytes into an open capture. */
#pragma once
#include "replay/query/query.h"

#define SAMPLE_DATA_SIZE 65536

static const enum chunk_type sample_chunk_types[] = {CHUNK_META,  CHUNK_CALLS,   CHUNK_DATA,
                                                     CHUNK_TIMES, CHUNK_SEGMENT, CHUNK_EVENTS};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* The one file that samples are written to, and the opening of it. */
int sample_empty_file(void);
bool sample_open(struct workspace *workspace);

/* These give false if nothing opens. The bytes are the whole file... */
bool sample_open_file(struct workspace *workspace, const uint8_t *data, size_t size);
/* ...or the records of one chunk, which follows a data chunk of SAMPLE_DATA_SIZE bytes. */
bool sample_open_records(struct workspace *workspace, const uint8_t *data, size_t size);
/* ...or chunks, each an index into `sample_chunk_types`, a length and its contents. */
bool sample_open_chunks(struct workspace *workspace, const uint8_t *data, size_t size);
/* Runs the queries that need no GL, and decodes the first calls with all their data. */
void sample_read(struct workspace *workspace);
