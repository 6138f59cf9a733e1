#include "replay/cli/step_grids.h"
#include "core/base/message.h"
#include "core/protocol/step_values.h"

/* Prints rows of texts, each column as wide as its widest. */
static void print_grid(FILE *out, const json_t *rows) {
    struct bytes widths = {0};
    const json_t *row, *cell;
    for (int pass = 0; pass < 2; pass++) {
        for (size_t y = 0; (row = json_array_get(rows, y)); y++) {
            for (size_t x = 0; (cell = json_array_get(row, x)); x++) {
                if (x == ARRAY_COUNT(int, widths))
                    bytes_append(&widths, &(int){0}, sizeof(int));
                if (widths.failed)
                    break;
                int *width = &ARRAY_OF(int, widths)[x], length = (int)json_string_length(cell);
                *width = length > *width ? length : *width;
                if (pass) {
                    fprintf(out, "%*s", *width + 2 - length, "");
                    message_put_text(out, json_string_value(cell), (size_t)length, false);
                }
            }
            fputs(pass ? "\n" : "", out);
        }
    }
    bytes_finish(&widths);
}

/* Adds the text to the last row, and empties it. */
static void add_cell(json_t *rows, struct bytes *text) {
    json_array_append_new(json_array_get(rows, json_array_size(rows) - 1),
                          json_string(text->size ? text_of(text) : "-"));
    text->size = 0;
}

void print_loop_table(FILE *out, const json_t *table) {
    json_t *rows = json_pack("[[s,s]]", "turn", "step");
    const json_t *row, *cell;
    struct bytes text = {0};
    json_array_extend(json_array_get(rows, 0), json_object_get(table, "columns"));
    FOR_EACH (row, table, "rows") {
        json_array_append_new(
            rows, json_pack("[o,o]", json_sprintf("%lld", (long long)field_integer(row, "turn")),
                            json_sprintf("%lld", (long long)field_integer(row, "step"))));
        FOR_EACH (cell, row, "cells") {
            if (strchr(field_or_empty(cell, "name"), '[') || json_object_get(cell, "coordinate"))
                step_append_leaf(&text, cell);
            else if (json_is_object(cell))
                step_append_values(&text, cell);
            add_cell(rows, &text);
        }
    }
    print_grid(out, rows);
    json_decref(rows);
    bytes_finish(&text);
}

void print_shared(FILE *out, const struct step_log *log) {
    enum {
        PER_ROW = 8
    };
    const json_t *step, *leaf;
    struct bytes text = {0};
    FOR_EACH (step, log->answer, "steps") {
        json_t *rows = json_array();
        json_int_t variable = -1;
        if (json_object_get(step, "shared"))
            fprintf(out, "\nAt the barrier on line %d, step %zu:\n", step_line(log, step_index),
                    step_index);
        FOR_EACH (leaf, step, "shared") {
            const char *name = field_or_empty(leaf, "name");
            if (field_integer(leaf, "variable") != variable || strchr(name, '.') ||
                strstr(name, "][0]") ||
                json_array_size(json_array_get(rows, json_array_size(rows) - 1)) > PER_ROW)
                json_array_append_new(rows, json_pack("[s]", name));
            variable = field_integer(leaf, "variable");
            step_append_values(&text, leaf);
            add_cell(rows, &text);
        }
        print_grid(out, rows);
        json_decref(rows);
    }
    bytes_finish(&text);
}

void print_across(FILE *out, const json_t *answer) {
    const json_t *size = json_object_get(answer, "local_size");
    size_t width = (size_t)json_integer_value(json_array_get(size, 0)),
           height = (size_t)json_integer_value(json_array_get(size, 1)),
           per_row = height > 1 || width < 8 ? width : 8;
    json_t *rows = json_array(), *cell;
    struct bytes text = {0};
    const char *watch = field_or_empty(answer, "watch");
    message_put_text(out, watch, strlen(watch), false);
    fprintf(out, " before step %lld, on line %lld. Of the workgroup, %lld got there.\n",
            (long long)field_integer(answer, "step"), (long long)field_integer(answer, "line"),
            (long long)field_integer(answer, "reached"));
    FOR_EACH (cell, answer, "cells") {
        if (cell_index % width % per_row == 0)
            json_array_append_new(rows,
                                  json_pack("[o]", json_sprintf("%zu,%zu,%zu:", cell_index % width,
                                                                cell_index / width % height,
                                                                cell_index / width / height)));
        json_t *leaf =
            json_pack("{s:O?,s:O}", "type", json_object_get(answer, "type"), "values", cell);
        if (json_is_array(cell))
            step_append_values(&text, leaf);
        add_cell(rows, &text);
        json_decref(leaf);
    }
    print_grid(out, rows);
    if (field_is_true(answer, "is_cut"))
        fputs("Some of the logs were cut before that step, so more may have got there.\n", out);
    json_decref(rows);
    bytes_finish(&text);
}
