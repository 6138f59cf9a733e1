/* The answers of "mesh", "buffer_table" and "data_table". Only the pages in sight are fetched. */
#pragma once
#include "inspector/panels/panels.h"
#include "inspector/ui/scroller.h"

#define TABLE_MAX_COLUMNS 320

/* Keep it between passes; all zeros is a fresh one. */
struct value_table {
    struct scroller scroller;
    float shift; /* to the left */
    long long row_count, selected;
    long long first_drawn, last_drawn; /* the rows that the draw reads */
    bool has_selection, reveals_selection;
    struct request subject;          /* that the widths are for */
    float widths[TABLE_MAX_COLUMNS]; /* of one component: the widest so far */
};

void value_table_finish(struct value_table *table);
/* The request for the first page, whose answer tells the columns. */
struct request value_table_request(const struct request *request);
/* The selected row, or NULL if there is none or it has not come. */
const json_t *value_table_selected(const struct value_table *table, struct inspector *inspector,
                                   const struct request *request);
/* `answer` is the first page. `leading` names the fields of a row that come before its values, and
 * ends with NULL. */
void value_table_draw(struct value_table *table, struct inspector *inspector,
                      const struct request *request, const json_t *answer,
                      const char *const *leading, struct rect area);
/* Asks a "buffer_table" or a "data_table", and draws it with its note. Gives its first page, or
 * NULL. */
const json_t *value_table_draw_bytes(struct value_table *table, struct inspector *inspector,
                                     const struct request *request, struct rect area);
