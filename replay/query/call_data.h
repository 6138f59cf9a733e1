/* The data that a call carries, as far as the file alone tells. */
#pragma once
#include "replay/file/capture.h"
#include <jansson.h>

/* An argument that is too long for the call's line. Client arrays and writes through a map belong
 * to calls of jgfx's own, just before the program's. */
struct data_piece {
    uint32_t call;
    int argument;
    size_t size;
    char name[48];
};

/* Appends a `struct data_piece` for each, with the call's own arguments first. */
void call_data_list(struct capture *capture, uint32_t index, struct bytes *pieces);
/* {"name", "call", "bytes"} */
json_t *call_data_describe_piece(const struct data_piece *piece);
/* Adds "data" to a call that has any; `with_start` gives each piece its first bytes as "hex". */
void call_data_describe(json_t *into, struct capture *capture, uint32_t index, bool with_start);

/* describe_call.c. Appends a line for each call of a glBeginEnd. */
void describe_block_calls(const struct call *block, struct bytes *text);
