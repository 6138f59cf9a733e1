/* A value across the workgroup, and shared memory at a barrier, as grids. */
#include "inspector/panels/debugger_parts.h"
#include <math.h>

#define CELL_HEIGHT 20.0f
#define WIDEST_CELL 220.0f
#define ROW_NUMBER_WIDTH 40.0f
#define FOLDED_COLUMNS 8
#define MAX_COLUMNS 256
#define MAX_SHARED_NAMES 32

struct grid {
    const json_t *leaves; /* a cell with no "values" is empty */
    size_t first, count, columns;
    size_t marked;        /* or SIZE_MAX */
    const json_t *before; /* the same leaves, earlier; may be NULL */
    int component;        /* the only one to show, from 1; 0 for all */
    double low, high;
};

static long long size_along(const json_t *answer, const char *field, size_t axis) {
    return json_integer_value(json_array_get(json_object_get(answer, field), axis));
}

static const json_t *leaf_at(const struct grid *grid, size_t index) {
    return json_array_get(grid->leaves, grid->first + index);
}

/* A whole vector is shaded by the sum of its components. */
static double level_of(const struct grid *grid, size_t index) {
    const json_t *leaf = leaf_at(grid, index), *value;
    double sum = json_is_array(json_object_get(leaf, "values")) ? 0 : NAN;
    FOR_EACH (value, leaf, "values") {
        if (!grid->component || value_index + 1 == (size_t)grid->component)
            sum += step_number(value);
    }
    return sum;
}

static void append_shown(struct bytes *text, const struct grid *grid, const json_t *leaf) {
    json_t *one = json_array_get(json_object_get(leaf, "values"), (size_t)grid->component - 1),
           *part = one ? json_pack("{s:[O]}", "values", one) : NULL;
    step_append_values(text, part ? part : leaf);
    json_decref(part);
}

/* Cuts a menu off the right, if the cells are vectors. */
static int choose_component(struct grids *grids, struct rect *bar, const json_t *type_owner) {
    static const char *const names[] = {"All components", "x", "y", "z", "w"};
    const char *vector = strstr(field_or_empty(type_owner, "type"), "vec");
    int count = vector && vector[3] >= '2' && vector[3] <= '4' ? vector[3] - '0' + 1 : 1;
    grids->component = grids->component < count ? grids->component : 0;
    if (count > 1)
        widget_choice(cut_right(bar, choice_width(names[0])), "component", names, count,
                      &grids->component, grids->component);
    return grids->component;
}

static void draw_cell(const struct grid *grid, size_t index, struct rect cell) {
    const json_t *leaf = leaf_at(grid, index), *values = json_object_get(leaf, "values");
    double level = level_of(grid, index),
           share = grid->high > grid->low ? (level - grid->low) / (grid->high - grid->low) : 0;
    bool has_changed =
        grid->before &&
        !json_equal(values,
                    json_object_get(json_array_get(grid->before, grid->first + index), "values"));
    struct phrase text = {"-"};
    ui_fill(cell,
            !json_is_array(values) ? COLOR_WELL
            : isfinite(level)      ? COLOR_WITH_ALPHA(COLOR_ACCENT, (uint32_t)(16 + 90 * share))
                                   : COLOR_WITH_ALPHA(COLOR_BAD, 90),
            2);
    if (index == grid->marked)
        ui_outline(cell, COLOR_WARNING, 2);
    struct bytes exact = {0};
    if (json_is_array(values) && ui_is_hovered(cell)) {
        text_append(&exact, "%s = ", field_or_empty(leaf, "name"));
        step_append_values(&exact, leaf);
        ui_tooltip(text_of(&exact));
        bytes_finish(&exact);
    }
    for (int digits = 5; json_is_array(values) && digits > 1; digits--) {
        append_shown(&exact, grid, leaf);
        text = debugger_take_rounded(&exact, digits);
        if (text_width(FONT_CODE, text.text) <= cell.width - 4)
            break;
    }
    /* Part of a number would mislead, and the tooltip has it. */
    if (text_width(FONT_CODE, text.text) <= cell.width - 4)
        widget_label(rect_centered(cell, text_width(FONT_CODE, text.text), cell.height), FONT_CODE,
                     has_changed             ? COLOR_WARNING
                     : json_is_array(values) ? COLOR_TEXT
                                             : COLOR_FAINT,
                     text.text);
}

/* Gives the cell that was clicked, or SIZE_MAX. */
static size_t draw_grid(struct scroller *scroller, struct grid grid, struct rect area) {
    size_t rows = (grid.count + grid.columns - 1) / grid.columns, clicked = SIZE_MAX;
    struct rect line;
    struct touch touch;
    grid.low = INFINITY;
    grid.high = -INFINITY;
    for (size_t i = 0; i < grid.count; i++) {
        double level = level_of(&grid, i);
        grid.low = isfinite(level) ? fmin(grid.low, level) : grid.low;
        grid.high = isfinite(level) ? fmax(grid.high, level) : grid.high;
    }
    scroller_begin(scroller, "cells", area, (double)rows * CELL_HEIGHT);
    for (size_t row = (size_t)scroller_first_row(scroller, 0, CELL_HEIGHT);
         row < rows &&
         scroller_row(scroller, (double)row * CELL_HEIGHT, CELL_HEIGHT, &line, &touch);
         row++) {
        struct rect number = cut_left(&line, ROW_NUMBER_WIDTH);
        float width = fminf(WIDEST_CELL, line.width / (float)grid.columns);
        cut_right(&number, GAP);
        widget_label_right(&number, FONT_SMALL, COLOR_FAINT,
                           phrase_format("%zu", row * grid.columns).text);
        for (size_t i = row * grid.columns; i < (row + 1) * grid.columns && i < grid.count; i++) {
            struct rect cell = cut_left(&line, width);
            draw_cell(&grid, i, rect_inset(cell, 1, 1));
            if (touch.is_clicked && touch.pointer.x >= cell.x && touch.pointer.x < line.x)
                clicked = i;
        }
    }
    scroller_end();
    return clicked;
}

/* A flat workgroup is folded, and any other keeps its rows. */
static size_t columns_for(const json_t *answer, size_t count) {
    long long width = size_along(answer, "local_size", 0),
              height = size_along(answer, "local_size", 1);
    if (width > 0 && height > 1 && count % (size_t)(width * height) == 0)
        return (size_t)width;
    return FOLDED_COLUMNS;
}

void debugger_show_across(struct debugger *debugger, const char *expression) {
    struct grids *grids = &debugger->grids;
    snprintf(grids->expression, sizeof grids->expression, "%s", expression);
    memcpy(grids->typed, grids->expression, sizeof grids->typed);
    debugger->table = TABLE_WORKGROUP;
    debugger->hides_table = false;
}

/* Its gl_GlobalInvocationID, or else its gl_LocalInvocationID. */
static json_t *invocation_at(const json_t *answer, size_t index, bool is_global) {
    json_t *numbers = json_array();
    long long rest = (long long)index;
    for (size_t axis = 0; axis < 3; axis++) {
        long long size = size_along(answer, "local_size", axis);
        size += size < 1;
        json_array_append_new(
            numbers, json_integer(rest % size +
                                  (is_global ? size * size_along(answer, "workgroup", axis) : 0)));
        rest /= size;
    }
    return numbers;
}

static void take_across(struct grids *grids, struct reply *reply) {
    json_t *cell;
    reply_replace(&grids->across, reply);
    json_decref(grids->cells);
    grids->cells = json_array();
    FOR_EACH (cell, reply->result, "cells") {
        json_t *local = invocation_at(reply->result, cell_index, false);
        json_array_append_new(
            grids->cells, json_pack("{s:o,s:s,s:O}", "name",
                                    json_sprintf("In (%s), %s", phrase_value(local).text,
                                                 field_or_empty(reply->result, "watch")),
                                    "type", field_or_empty(reply->result, "type"), "values", cell));
        json_decref(local);
    }
}

static void draw_across(struct debugger *debugger, struct rect bar, struct rect area) {
    struct grids *grids = &debugger->grids;
    const json_t *answer = grids->across->result;
    size_t count = json_array_size(grids->cells), own = 0;
    int component = choose_component(grids, &bar, answer);
    struct phrase text =
        phrase_format("Before line %lld; %lld of %zu got there.", field_integer(answer, "line"),
                      field_integer(answer, "reached"), count);
    phrase_append(&text, field_is_true(answer, "is_cut") ? " Some logs were cut before it."
                                                         : " Click one to step through it.");
    widget_label_or_tip(bar, FONT_SMALL,
                        field_is_true(answer, "is_cut") ? COLOR_WARNING : COLOR_MUTED, text.text);
    panel_draw_check(&area, answer);
    for (size_t axis = 3; axis--;)
        own = own * (size_t)size_along(answer, "local_size", axis) +
              (size_t)size_along(answer, "local_invocation", axis);
    size_t clicked = draw_grid(&grids->scroller,
                               (struct grid){grids->cells, 0, count, columns_for(answer, count),
                                             .marked = own, .component = component},
                               area);
    if (clicked != SIZE_MAX && clicked != own)
        debugging_change(&debugger->debugging, "invocation", invocation_at(answer, clicked, true));
}

void debugger_draw_workgroup(struct panel *panel, struct rect bar, struct rect area) {
    struct debugger *debugger = panel->state;
    struct debugging *debugging = &debugger->debugging;
    struct grids *grids = &debugger->grids;
    struct rect field = cut_left(&bar, fminf(200, bar.width / 2));
    cut_left(&bar, PADDING);
    if (ui_text_field("across", rect_centered(field, field.width, ROW_HEIGHT + 2), grids->typed,
                      sizeof grids->typed, "Variable or expression") == UI_ENTERED)
        memcpy(grids->expression, grids->typed, sizeof grids->expression);
    if (!*grids->expression) {
        widget_message(area, COLOR_FAINT,
                       "Type a variable above and press Enter, or point at one and click Grid.");
        return;
    }
    struct request request = debugging_request(debugging, panel->inspector, "step_across");
    request_add(&request, "{s:s,s:I}", "watch", grids->expression, "step",
                (json_int_t)debugging->now);
    struct reply *reply =
        debugging->is_loading ? NULL : store_ask(panel->inspector->store, &request);
    if (reply && reply != grids->across)
        take_across(grids, reply);
    if (!reply_result(grids->across)) {
        widget_message(area, reply ? COLOR_WARNING : COLOR_FAINT,
                       reply ? phrase_sentence(reply->error).text : "Running the workgroup…");
        return;
    }
    ui_set_opacity(reply ? 1 : STALE_OPACITY);
    draw_across(debugger, bar, area);
    ui_set_opacity(debugging->is_loading ? STALE_OPACITY : 1);
}

/* Lets the user pick one of the shared variables, and gives its leaves. */
static struct grid choose_variable(struct debugger *debugger, struct rect *bar,
                                   const json_t *leaves) {
    const json_t *answer = debugger_steps(debugger)->answer, *leaf;
    const char *names[MAX_SHARED_NAMES] = {""};
    size_t starts[MAX_SHARED_NAMES + 1] = {0}, index = 0;
    int count = 0, *chosen = &debugger->grids.variable;
    for (json_int_t latest = -1; (leaf = json_array_get(leaves, index)); index++) {
        if (field_integer(leaf, "variable") == latest)
            continue;
        if (count == MAX_SHARED_NAMES)
            break;
        latest = field_integer(leaf, "variable");
        starts[count] = index;
        names[count++] = field_or_empty(
            json_array_get(json_object_get(answer, "variables"), (size_t)latest), "name");
    }
    starts[count] = index;
    *chosen = *chosen < count ? *chosen : 0;
    widget_choice(cut_left(bar, choice_width(names[*chosen])), "shared", names, count, chosen,
                  false);
    cut_left(bar, PADDING);
    struct grid grid = {leaves, starts[*chosen], starts[*chosen + 1] - starts[*chosen],
                        .marked = SIZE_MAX};
    /* An array of arrays keeps its rows. */
    const char *inner = strstr(field_or_empty(leaf_at(&grid, grid.count - 1), "name"), "][");
    long width = inner ? strtol(inner + 2, NULL, 10) + 1 : 0;
    grid.columns = width > 1 ? (size_t)width : columns_for(answer, grid.count);
    return grid;
}

void debugger_draw_shared(struct debugger *debugger, struct rect bar, struct rect area) {
    struct debugging *debugging = &debugger->debugging;
    const struct debug_log *log = debugging_log(debugging);
    const size_t *barriers = ARRAY_OF(size_t, log->barriers);
    size_t count = ARRAY_COUNT(size_t, log->barriers), shown = 0;
    while (shown + 1 < count && barriers[shown + 1] <= debugging->now)
        shown++;
    struct grid grid = choose_variable(
        debugger, &bar, json_object_get(step_at(&log->steps, barriers[shown]), "shared"));
    /* A flat array often holds a tile, whose width only the user knows. */
    int *columns = &debugger->grids.columns;
    if (*columns > 0 && *columns <= MAX_COLUMNS)
        grid.columns = (size_t)*columns;
    panel_choose_number(&bar, "columns", (long long)grid.columns, MAX_COLUMNS, columns);
    grid.component = choose_component(&debugger->grids, &bar, leaf_at(&grid, 0));
    grid.before =
        shown ? json_object_get(step_at(&log->steps, barriers[shown - 1]), "shared") : NULL;
    if (widget_button_left(&bar, "barrier", 0, "←", false))
        debugging_go(debugging, barriers[shown - (shown > 0)]);
    if (widget_button_left(&bar, "barrier", 1, "→", false))
        debugging_go(debugging,
                     barriers[shown + (shown + 1 < count && barriers[shown] <= debugging->now)]);
    cut_left(&bar, GAP);
    widget_label_or_tip(bar, FONT_SMALL, COLOR_MUTED,
                        phrase_format("At barrier %zu of %zu, on line %d%s", shown + 1, count,
                                      step_line(&log->steps, barriers[shown]),
                                      barriers[shown] > debugging->now ? ", which is still to come"
                                      : shown ? "; yellow has changed since the one before"
                                              : "")
                            .text);
    draw_grid(&debugger->grids.scroller, grid, area);
}
