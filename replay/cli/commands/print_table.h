/* The tables of vertices and of buffers, as text. */
#pragma once
#include <jansson.h>

/* Prints an answer's `rows`: the fields in `leading`, which ends with NULL, and then the values
 * under its `columns`. Then says how to get the next page, and gives its `notes`. */
void table_print(const json_t *answer, const char *const *leading);
void table_print_notes(const json_t *answer);
/* With the leading fields that suit "buffer_table" and "data_table". */
void table_print_buffer(const json_t *answer);
