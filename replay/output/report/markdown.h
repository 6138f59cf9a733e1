/* Markdown in which others' text stays text, on a tracker's page and in a terminal. */
#pragma once
#include <jansson.h>
#include <stdio.h>

/* Prints `format`. From `object`, {field} is prose, {`field} is code, and {|field} is code in a
 * table. Long texts are cut. */
void markdown_put(FILE *out, const json_t *object, const char *format);
/* Lines, as they are. */
void markdown_put_block(FILE *out, const char *text);
