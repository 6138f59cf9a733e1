/* The pages of the tables of vertices and of buffers. */
#pragma once
#include "replay/query/query.h"

struct page {
    int64_t first, count;
};

/* The request's "first" and "count", cut to `rows` and to what an answer may hold. Adds "first" and
 * "next" to the answer. Sets the error when it fails. */
bool table_page(struct workspace *workspace, int64_t rows, int values_in_row, struct page *page,
                json_t *answer);
