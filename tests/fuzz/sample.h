/* Turns a fuzzer's bytes into an open capture. */
#pragma once
#include "replay/query/query.h"

#define SAMPLE_DATA_SIZE 65536

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* These give false if nothing opens. The bytes are the whole file... */
bool sample_open_file(struct workspace *workspace, const uint8_t *data, size_t size);
/* ...or the records of one chunk, which follows a data chunk of SAMPLE_DATA_SIZE bytes. */
bool sample_open_records(struct workspace *workspace, const uint8_t *data, size_t size);
/* Runs the queries that need no GL, and decodes the first calls with all their data. */
void sample_read(struct workspace *workspace);
