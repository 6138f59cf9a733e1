#include "core/protocol/step_values.h"
#include "core/base/hash.h"
#include <stdio.h>
#include <stdlib.h>

/* A turn that fills a long array would otherwise make a table too wide to read. */
#define MAX_COLUMNS 64

static bool is_visible(const json_t *variable, json_int_t point) {
    return !json_object_get(variable, "from") ||
           (field_integer(variable, "from") < point && point <= field_integer(variable, "until"));
}

static int64_t find_variable(const struct step_log *log, struct step_place place, const char *name,
                             size_t length) {
    json_int_t point = field_integer(step_at(log, place.step), "point"), innermost = -1;
    const json_t *variable;
    int64_t found = -1;
    FOR_EACH (variable, log->answer, "variables") {
        const char *own = field_or_empty(variable, "name");
        if (strncmp(own, name, length) == 0 && !own[length] && is_visible(variable, point) &&
            field_integer(variable, "from") > innermost) {
            innermost = field_integer(variable, "from");
            found = (int64_t)variable_index;
        }
    }
    return found;
}

int64_t step_find_variable(const struct step_log *log, struct step_place place, const char *name) {
    return find_variable(log, place, name, strcspn(name, ".["));
}

struct ranked {
    json_t *item;
    const char *name;
    json_int_t rank;
};

/* Members keep their order, and elements go by index. */
static int compare_leaves(const void *left, const void *right) {
    const struct ranked *a = left, *b = right;
    size_t at = 0, bracket = 0;
    for (; a->name[at] && a->name[at] == b->name[at]; at++)
        bracket = a->name[at] == '[' ? at + 1 : a->name[at] == ']' ? 0 : bracket;
    long first = bracket ? strtol(a->name + bracket, NULL, 10) : 0,
         second = bracket ? strtol(b->name + bracket, NULL, 10) : 0;
    return first != second ? (first > second) - (first < second)
                           : (a->rank > b->rank) - (a->rank < b->rank);
}

/* Finishes `ranks`. */
static json_t *list_in_order(struct bytes *ranks) {
    json_t *list = json_array();
    if (ranks->size)
        qsort(ranks->data, ARRAY_COUNT(struct ranked, *ranks), sizeof(struct ranked),
              compare_leaves);
    EACH_OF (const struct ranked, each, *ranks)
        json_array_append(list, each->item);
    bytes_finish(ranks);
    return list;
}

static json_t *list_leaves(const struct step_log *log, struct step_place place, size_t variable,
                           const char *name) {
    struct bytes ranks = {0};
    size_t length = strlen(name);
    json_int_t rank = 0;
    for (const struct step_history *each = step_history_find(log, place, variable, NULL); each;
         each = step_history_next(log, each)) {
        const struct step_version *version = step_history_at(each, place.now);
        const char *own = version ? field_or_empty(version->leaf, "name") : "";
        if (version && strncmp(own, name, length) == 0 && strchr(".[", own[length]))
            bytes_append(&ranks, &(struct ranked){version->leaf, own, rank++},
                         sizeof(struct ranked));
    }
    return list_in_order(&ranks);
}

json_t *step_leaves(const struct step_log *log, struct step_place place, const char *name) {
    int64_t variable = step_find_variable(log, place, name);
    return variable < 0 ? json_array() : list_leaves(log, place, (size_t)variable, name);
}

static uint64_t name_key(const json_t *variable) {
    const char *name = field_or_empty(variable, "name");
    return hash_bytes(name, strlen(name), 0);
}

/* As find_variable does, but for every name in one pass. */
static void find_innermost(const struct step_log *log, struct step_place place,
                           struct map *by_name) {
    json_int_t point = field_integer(step_at(log, place.step), "point");
    const json_t *variable;
    FOR_EACH (variable, log->answer, "variables") {
        const json_t *rival = map_get_pointer(by_name, name_key(variable));
        if (is_visible(variable, point) &&
            (!rival || field_integer(variable, "from") > field_integer(rival, "from")))
            map_put_pointer(by_name, name_key(variable), variable);
    }
}

json_t *step_variables(const struct step_log *log, struct step_place place) {
    json_t *found = json_array(), *variable;
    struct bytes ranks = {0};
    struct map innermost = {0};
    find_innermost(log, place, &innermost);
    FOR_EACH (variable, log->answer, "variables") {
        const char *name = field_or_empty(variable, "name");
        if (map_get_pointer(&innermost, name_key(variable)) != variable)
            continue;
        json_t *leaves = list_leaves(log, place, variable_index, name), *copy = json_copy(variable);
        json_int_t rank = json_object_get(variable, "from") ? -field_integer(variable, "from")
                                                            : (json_int_t)variable_index;
        if (json_array_size(leaves) && json_object_set(copy, "leaves", leaves) == 0 &&
            json_array_append(found, copy) == 0)
            bytes_append(&ranks, &(struct ranked){copy, "", rank}, sizeof(struct ranked));
        json_decref(leaves);
        json_decref(copy);
    }
    json_t *list = list_in_order(&ranks);
    json_decref(found);
    map_finish(&innermost);
    return list;
}

/* What an earlier call of the function left is out of date, and so is what an earlier turn left on
 * the lines from here on. A loop's head goes between two turns, and keeps the last one in view. */
static bool is_out_of_date(const struct step_log *log, size_t now, size_t earlier) {
    struct step_place place = step_place(log, now, 0);
    const json_t *mine = step_at(log, place.step), *other = step_at(log, earlier);
    if (!json_equal(json_object_get(other, "function"), json_object_get(mine, "function")))
        return false;
    if (step_depth(log, place.step) && earlier <= step_place(log, now, 1).step)
        return true;
    return field_integer(other, "point") >= field_integer(mine, "point") && earlier < place.step &&
           !word_is_among(field_or_empty(mine, "kind"), "resume condition next");
}

json_t *step_margin(const struct step_log *log, size_t now) {
    json_t *margin = json_object();
    struct map seen = {0};
    for (size_t step = now < log->count ? now : log->count; step--;) {
        int line = step_line(log, step);
        char key[16];
        if (map_get(&seen, (uint64_t)line) || !map_put(&seen, (uint64_t)line, true) ||
            is_out_of_date(log, now, step))
            continue;
        snprintf(key, sizeof key, "%d", line);
        json_object_set_new(margin, key, json_integer((json_int_t)step));
    }
    map_finish(&seen);
    return margin;
}

/* Those of the loop's own body, not of a loop inside it, tell the turn. */
static json_t *find_row(json_t *rows, const json_t *step, size_t index, size_t loop) {
    if (field_integer(step, "loop") == (json_int_t)loop &&
        field_integer(step, "turn") >= (json_int_t)json_array_size(rows))
        json_array_append_new(rows,
                              json_pack("{s:I,s:I,s:[]}", "turn", (json_int_t)json_array_size(rows),
                                        "step", (json_int_t)index, "cells"));
    else if (!json_array_size(rows))
        json_array_append_new(
            rows, json_pack("{s:i,s:I,s:[]}", "turn", 0, "step", (json_int_t)index, "cells"));
    return json_array_get(rows, json_array_size(rows) - 1);
}

static void pad(json_t *cells, size_t count) {
    while (json_array_size(cells) < count && json_array_append_new(cells, json_null()) == 0) {
    }
}

/* All the elements of an array share a column, since each turn tends to write another. */
static void put_cell(json_t *columns, json_t *row, json_t *leaf) {
    json_t *cells = json_object_get(row, "cells"), *column;
    struct bytes name = {0};
    for (const char *at = field_or_empty(leaf, "name"); *at;
         at += *at == '[' ? strcspn(at, "]") : 1)
        text_append(&name, "%c", *at);
    size_t index = 0;
    while ((column = json_array_get(columns, index)) &&
           strcmp(json_string_value(column), text_of(&name)) != 0)
        index++;
    if (column ||
        (index < MAX_COLUMNS && json_array_append_new(columns, json_string(text_of(&name))) == 0)) {
        pad(cells, index + 1);
        json_array_set(cells, index, leaf);
    }
    bytes_finish(&name);
}

json_t *step_loop_table(const struct step_log *log, size_t index) {
    const json_t *loop = json_array_get(json_object_get(log->answer, "loops"), index), *step;
    json_t *columns = json_array(), *rows = json_array(), *leaf, *row;
    size_t first = (size_t)field_integer(loop, "first_step");
    for (size_t i = first;
         loop && i <= (size_t)field_integer(loop, "last_step") && (step = step_at(log, i)); i++) {
        row = find_row(rows, step, i, index);
        FOR_EACH (leaf, step, "writes") {
            if (step_depth(log, i) == step_depth(log, first))
                put_cell(columns, row, leaf);
        }
    }
    /* The head runs once more than the body. */
    while (json_array_size(rows) > (size_t)field_integer(loop, "turns"))
        json_array_remove(rows, json_array_size(rows) - 1);
    for (size_t i = 0; (row = json_array_get(rows, i)); i++)
        pad(json_object_get(row, "cells"), json_array_size(columns));
    return json_pack("{s:o,s:o}", "columns", columns, "rows", rows);
}
