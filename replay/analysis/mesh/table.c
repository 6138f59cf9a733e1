#include "replay/analysis/mesh/table.h"

#define DEFAULT_ROWS 100
/* As JSON, a value takes about a hundred bytes. */
#define MAX_VALUES 1000000
#define ROW_OVERHEAD 8

bool table_page(struct workspace *workspace, int64_t rows, int values_in_row, struct page *page,
                json_t *answer) {
    int64_t most = MAX_VALUES / (values_in_row + ROW_OVERHEAD);
    *page = (struct page){query_number(workspace, "first", 0),
                          query_number(workspace, "count", DEFAULT_ROWS)};
    if (page->first && page->first >= rows)
        return query_fail(workspace, "there is no row %lld: the row count is %lld.",
                          (long long)page->first, (long long)rows);
    page->count = page->count < most ? page->count : most;
    page->count = page->count < rows - page->first ? page->count : rows - page->first;
    int64_t next = page->first + page->count;
    json_object_set_new(answer, "first", json_integer(page->first));
    json_object_set_new(answer, "next", next < rows ? json_integer(next) : json_null());
    return true;
}
