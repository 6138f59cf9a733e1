/* A log's values as text. */
#include "core/protocol/step_values.h"
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* A step can write a whole array. */
#define MAX_EFFECTS 8

double step_number(const json_t *value) {
    const char *word = json_string_value(value);
    if (word)
        return *word == 'i' ? INFINITY : *word == '-' ? -INFINITY : NAN;
    return json_is_true(value) ? 1 : json_number_value(value);
}

bool step_has_changed(const json_t *leaf, size_t component) {
    return !json_object_get(leaf, "changed") ||
           (component < 16 && field_integer(leaf, "changed") >> component & 1);
}

/* A float comes with no more digits than it has, but a double can need 17. */
static int count_digits(double value) {
    char text[32];
    int digits = 15;
    for (; digits < 17; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, value);
        if (strtod(text, NULL) == value)
            break;
    }
    return digits;
}

static void append_component(struct bytes *text, const json_t *value) {
    if (json_is_integer(value))
        text_append(text, "%lld", (long long)json_integer_value(value));
    else if (json_is_real(value))
        text_append(text, "%.*g", count_digits(json_real_value(value)), json_real_value(value));
    else if (json_is_string(value))
        text_append(text, "%g", step_number(value));
    else
        text_append(text, json_is_true(value) ? "true" : json_is_false(value) ? "false" : "?");
}

static void append_list(struct bytes *text, const json_t *values, size_t first, size_t count) {
    text_append(text, count == 1 ? "" : "(");
    for (size_t i = 0; i < count; i++) {
        text_append(text, i ? ", " : "");
        append_component(text, json_array_get(values, first + i));
    }
    text_append(text, count == 1 ? "" : ")");
}

static size_t count_columns(const json_t *leaf) {
    const char *matrix = strstr(field_or_empty(leaf, "type"), "mat");
    return matrix && matrix[3] >= '2' && matrix[3] <= '4' ? (size_t)(matrix[3] - '0') : 1;
}

void step_append_values(struct bytes *text, const json_t *leaf) {
    const json_t *values = json_object_get(leaf, "values");
    size_t columns = count_columns(leaf), rows = json_array_size(values) / columns;
    for (size_t i = 0; i < columns; i++) {
        text_append(text, i ? ", " : columns > 1 ? "(" : "");
        append_list(text, values, i * rows, rows);
    }
    text_append(text, columns > 1 ? ")" : "");
}

/* In the order of a swizzle's letters, or else in their own. */
static void append_part(struct bytes *text, const json_t *leaf) {
    static const char sets[] = "xyzwrgbastpq";
    const json_t *values = json_object_get(leaf, "values");
    const char *part = field_or_empty(leaf, "part"), *letters = strchr(part, '.');
    json_t *picked = json_array(), *value;
    bool is_swizzle = letters && !letters[1 + strspn(letters + 1, sets)];
    size_t column = *part == '[' ? strtoul(part + 1, NULL, 10) : 0,
           first = column * (json_array_size(values) / count_columns(leaf));
    while (is_swizzle && *++letters)
        json_array_append(
            picked, json_array_get(values, first + (size_t)(strchr(sets, *letters) - sets) % 4));
    FOR_EACH (value, leaf, "values") {
        if (!is_swizzle && step_has_changed(leaf, value_index))
            json_array_append(picked, value);
    }
    append_list(text, picked, 0, json_array_size(picked));
    json_decref(picked);
}

void step_append_leaf(struct bytes *text, const json_t *leaf) {
    const json_t *coordinate = json_object_get(leaf, "coordinate");
    if (coordinate) {
        text_append(text, "%s(%s, ", field_or_empty(leaf, "function"),
                    field_or_empty(leaf, "name"));
        append_list(text, coordinate, 0, json_array_size(coordinate));
        text_append(text, ") = ");
    } else {
        text_append(text, "%s%s = ", field_or_empty(leaf, "name"), field_or_empty(leaf, "part"));
    }
    if (json_object_get(leaf, "part"))
        append_part(text, leaf);
    else
        step_append_values(text, leaf);
}

void step_append_effects(struct bytes *text, const json_t *step) {
    static const char *const lists[] = {"writes", "results"};
    size_t count = 0;
    const json_t *leaf;
    text_append(text, "%s", "");
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        FOR_EACH (leaf, step, lists[i]) {
            if (count++ >= MAX_EFFECTS)
                continue;
            text_append(text, count > 1 ? ", " : "");
            if (i && field_is(leaf, "name", "result"))
                step_append_values(text, leaf);
            else
                step_append_leaf(text, leaf);
        }
    }
    if (count > MAX_EFFECTS)
        text_append(text, ", and %zu more", count - MAX_EFFECTS);
}
