#include "replay/cli/commands/print_table.h"
#include "core/base/message.h"
#include "core/base/text.h"
#include "replay/cli/command.h"
#include "replay/query/describe.h"

#define COLUMN_GAP 2

static bool is_marked(const json_t *row, const json_t *name) {
    const json_t *marked;
    FOR_EACH (marked, row, "past_end") {
        if (json_equal(marked, name))
            return true;
    }
    return false;
}

static void spell_leading(struct bytes *cell, const json_t *row, const char *field) {
    const json_t *value = json_object_get(row, field);
    if (!row || json_is_null(value))
        text_append(cell, "%s",
                    !row                            ? field
                    : field_is_true(row, "restart") ? "restart"
                                                    : "past end");
    else
        describe_append(cell, value);
}

static void spell_values(struct bytes *cell, const json_t *row, const json_t *column,
                         size_t index) {
    const json_t *values = json_array_get(json_object_get(row, "values"), index),
                 *name = json_object_get(column, "name");
    if (!row)
        describe_append(cell, name);
    else if (json_is_null(values))
        text_append(cell, "%s",
                    !json_object_get(row, "past_end") || is_marked(row, name) ? "past end" : "-");
    for (size_t i = 0; i < json_array_size(values); i++) {
        bytes_append(cell, " ", i > 0);
        describe_append(cell, json_array_get(values, i));
    }
}

/* With no row, the heading. Widens `widths`, and prints if asked to. */
static void lay_out(const json_t *answer, const json_t *row, const char *const *leading,
                    size_t leading_count, size_t *widths, bool prints) {
    const json_t *columns = json_object_get(answer, "columns");
    struct bytes cell = {0};
    for (size_t i = 0, padding = 0; i < leading_count + json_array_size(columns); i++) {
        cell.size = 0;
        if (i < leading_count)
            spell_leading(&cell, row, leading[i]);
        else
            spell_values(&cell, row, json_array_get(columns, i - leading_count), i - leading_count);
        widths[i] = cell.size > widths[i] ? cell.size : widths[i];
        if (prints) {
            printf("%*s", (int)padding, "");
            message_put_text(stdout, (const char *)cell.data, cell.size, false);
        }
        padding = widths[i] - cell.size + COLUMN_GAP;
    }
    if (prints)
        putchar('\n');
    bytes_finish(&cell);
}

void table_print_notes(const json_t *answer) {
    const json_t *note;
    fflush(stdout);
    FOR_EACH (note, answer, "notes") {
        message("%s", json_string_value(note));
    }
}

void table_print(const json_t *answer, const char *const *leading) {
    const json_t *row;
    size_t count = 0;
    while (leading[count])
        count++;
    size_t *widths =
        calloc(count + json_array_size(json_object_get(answer, "columns")) + 1, sizeof *widths);
    for (int prints = 0; widths && prints < 2; prints++) {
        lay_out(answer, NULL, leading, count, widths, prints);
        FOR_EACH (row, answer, "rows") {
            lay_out(answer, row, leading, count, widths, prints);
        }
    }
    free(widths);
    table_print_notes(answer);
    if (json_is_integer(json_object_get(answer, "next")))
        message("there are more rows; go on with --first %lld, or raise --count.",
                (long long)field_integer(answer, "next"));
}

void table_print_buffer(const json_t *answer) {
    table_print(answer, field_is_true(answer, "is_record")
                            ? (const char *[]){"offset", "type", "name", NULL}
                            : (const char *[]){"row", "offset", NULL});
}
