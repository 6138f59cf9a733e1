/* The selected frame's draws, debug groups or render passes, in a table of their times. */
#include "inspector/panels/timing.h"
#include "inspector/panels/frame_graph.h"
#include "inspector/client/times.h"
#include "inspector/ui/scroller.h"
#include <math.h>
#include <string.h>

enum column {
    COLUMN_DRAW,
    COLUMN_NAME,
    COLUMN_MEDIAN,
    COLUMN_SPREAD,
    COLUMN_PIXELS,
    COLUMN_DEVICE,
    COLUMN_COUNT
};

static const struct {
    const char *title, *help;
    float width;
} columns[COLUMN_COUNT] = {
    {"Draw", "In the order of the frame", 0},
    {"Name", "A draw goes by its labels. Its debug group follows, or else what it draws into.", 0},
    {"Replay",
     "The median time on the GPU that replays, each draw alone, and its share of the frame's total",
     112},
    {"Spread", "The interquartile range over the replays", 64},
    {"Pixels", "How many it reaches, before the depth and stencil tests", 76},
    {"Device", "The time on the device's GPU, taken once in the live program", 64},
};

static const struct {
    const char *title, *field, *noun;
} kinds[] = {[ROW_DRAW] = {"Draws", "draws", "draw"},
             [ROW_GROUP] = {"Groups", "groups", "debug group"},
             [ROW_PASS] = {"Passes", "passes", "render pass"}};

/* What the rows' order depends on. */
struct sorting {
    struct reply *profile, *pixels; /* the second is NULL until they are counted */
    enum row_kind kind;
    enum column column;
    bool is_ascending;
};

struct table {
    struct sorting wanted, sorted;
    const struct profile_row *rows;
    int *order, count;
    struct scroller scroller;
    struct place revealed, experiment;
};

static void finish(void *state) {
    struct table *table = state;
    reply_release(table->sorted.profile);
    reply_release(table->sorted.pixels);
    free(table->order);
}

static void init(void *state) {
    *(struct table *)state =
        (struct table){.wanted.column = COLUMN_MEDIAN, .experiment.draw = NO_DRAW};
}

/* NaN where there is none. */
static double figure(const struct table *table, int index, enum column column) {
    const struct profile_row *row = &table->rows[index];
    if (column == COLUMN_PIXELS) {
        const json_t *counts = reply_result(table->sorted.pixels),
                     *count = json_array_get(
                         json_object_get(counts, kinds[table->sorted.kind].field), (size_t)index);
        return json_is_integer(count) ? json_number_value(count) : NAN;
    }
    return column == COLUMN_MEDIAN   ? row->median
           : column == COLUMN_SPREAD ? row->spread
           : column == COLUMN_DEVICE ? row->device
                                     : (double)row->first_draw;
}

/* Rows without a figure go last, whichever the direction. */
static int compare_rows(const void *left, const void *right, void *context) {
    const struct table *table = context;
    int a = *(const int *)left, b = *(const int *)right, order;
    if (table->sorted.column == COLUMN_NAME) {
        order = strcasecmp(rows_text(table->sorted.profile, table->rows[a].name),
                           rows_text(table->sorted.profile, table->rows[b].name));
    } else {
        double first = figure(table, a, table->sorted.column),
               second = figure(table, b, table->sorted.column);
        if (!isnan(first) != !isnan(second))
            return isnan(first) ? 1 : -1;
        order = (first > second) - (first < second);
    }
    return !order ? a - b : table->sorted.is_ascending ? order : -order;
}

static void sort_rows(struct table *table) {
    const struct sorting *wanted = &table->wanted, *sorted = &table->sorted;
    bool is_same_view = wanted->kind == sorted->kind && wanted->column == sorted->column &&
                        wanted->is_ascending == sorted->is_ascending;
    if (is_same_view && wanted->profile == sorted->profile && wanted->pixels == sorted->pixels)
        return;
    if (!is_same_view)
        table->scroller.offset = 0;
    reply_retain(wanted->profile);
    reply_retain(wanted->pixels);
    finish(table);
    table->sorted = *wanted;
    table->rows = profile_rows(sorted->profile, sorted->kind, &table->count);
    if (!(table->order = calloc((size_t)table->count + 1, sizeof *table->order))) {
        table->count = 0;
        return;
    }
    for (int i = 0; i < table->count; i++)
        table->order[i] = i;
    qsort_r(table->order, (size_t)table->count, sizeof *table->order, compare_rows, table);
}

struct layout {
    float number_width;
    bool has_device;
    double total;
};

static void cut_cells(const struct layout *layout, struct rect line,
                      struct rect cells[COLUMN_COUNT]) {
    line = rect_inset(line, GAP, 0);
    cells[COLUMN_DRAW] = cut_left(&line, layout->number_width);
    for (int i = COLUMN_COUNT - 1; i > COLUMN_NAME; i--)
        cells[i] =
            cut_right(&line, i == COLUMN_DEVICE && !layout->has_device ? 0 : columns[i].width);
    cut_left(&line, 2 * GAP);
    cut_right(&line, GAP);
    cells[COLUMN_NAME] = line;
}

static void draw_heading(struct table *table, const struct layout *layout, struct rect line) {
    struct rect cells[COLUMN_COUNT];
    cut_cells(layout, line, cells);
    ui_fill((struct rect){line.x, line.y + line.height - 1, line.width, 1}, COLOR_BORDER, 0);
    for (enum column i = 0; i < COLUMN_COUNT; i++) {
        struct touch touch = ui_touch("column", (int)i, cells[i]);
        bool sorts = i == table->wanted.column;
        struct phrase title = phrase_format("%s%s",
                                            !sorts                       ? ""
                                            : table->wanted.is_ascending ? "↑ "
                                                                         : "↓ ",
                                            columns[i].title);
        (i == COLUMN_NAME ? widget_label_left : widget_label_right)(
            &cells[i], FONT_SMALL, sorts || touch.is_hovered ? COLOR_TEXT : COLOR_FAINT,
            title.text);
        if (touch.is_hovered)
            ui_tooltip(columns[i].help);
        if (touch.is_clicked) {
            table->wanted.is_ascending = sorts ? !table->wanted.is_ascending : i <= COLUMN_NAME;
            table->wanted.column = i;
            ui_wake_after(0);
        }
    }
}

static struct phrase phrase_draws(const struct profile_row *row) {
    return row->first_draw == row->last_draw
               ? phrase_format("%d", row->first_draw)
               : phrase_format("%d–%d", row->first_draw, row->last_draw);
}

static struct phrase phrase_figure(const struct table *table, int index, enum column column) {
    double value = figure(table, index, column);
    if (isnan(value))
        return (struct phrase){"–"};
    return column == COLUMN_PIXELS ? phrase_format("%.0f", value) : phrase_duration(value);
}

static void draw_row(struct table *table, struct inspector *inspector, const struct layout *layout,
                     int index, struct rect line, struct touch touch) {
    const struct profile_row *row = &table->rows[index];
    const char *name = rows_text(table->sorted.profile, row->name);
    struct rect cells[COLUMN_COUNT];
    struct phrase copy = phrase_format("%s\t%.300s", phrase_draws(row).text, name);
    bool is_selected =
        inspector->place.draw >= row->first_draw && inspector->place.draw <= row->last_draw;
    float share = layout->total > 0 ? (float)(row->median / layout->total) : 0;
    if (is_selected)
        ui_fill(line, COLOR_SELECTION, 4);
    cut_cells(layout, line, cells);
    widget_label_right(&cells[COLUMN_DRAW], FONT_SMALL, is_selected ? COLOR_TEXT : COLOR_MUTED,
                       phrase_draws(row).text);
    widget_label_left(&cells[COLUMN_NAME], FONT_TEXT, COLOR_TEXT, name);
    widget_label(cells[COLUMN_NAME], FONT_SMALL, is_selected ? COLOR_MUTED : COLOR_FAINT,
                 rows_text(table->sorted.profile, row->detail));
    widget_meter(rect_inset(cells[COLUMN_MEDIAN], -3, 3), share, COLOR_WITH_ALPHA(COLOR_ACCENT, 12),
                 COLOR_WITH_ALPHA(COLOR_ACCENT, 72));
    struct rect percent = cells[COLUMN_MEDIAN];
    percent = cut_left(&percent, 34);
    widget_label_right(&percent, FONT_SMALL, is_selected ? COLOR_TEXT : COLOR_MUTED,
                       phrase_format("%.0f%%", 100 * share).text);
    for (enum column i = COLUMN_MEDIAN; i < COLUMN_COUNT && cells[i].width > 0; i++) {
        if (i == COLUMN_PIXELS && !table->sorted.pixels) {
            widget_label_right(&cells[i], FONT_SMALL, COLOR_FAINT, "…");
            continue;
        }
        phrase_append(&copy, "\t%s", phrase_figure(table, index, i).text);
        widget_label_right(&cells[i], FONT_SMALL, i == COLUMN_SPREAD ? COLOR_MUTED : COLOR_TEXT,
                           phrase_figure(table, index, i).text);
    }
    if (touch.is_hovered)
        widget_offer_copy(line, copy.text);
    if (touch.is_clicked)
        inspector_select(inspector,
                         table->revealed = (struct place){inspector->place.frame, row->last_draw});
}

/* Follows a selection that was made elsewhere, but opens on the top rows. */
static void reveal_selection(struct table *table, struct place place, struct rect area,
                             bool was_shown) {
    bool has_moved =
        was_shown && place.frame == table->revealed.frame && place.draw != table->revealed.draw;
    table->revealed = place;
    for (int i = 0; has_moved && i < table->count; i++) {
        const struct profile_row *row = &table->rows[table->order[i]];
        if (place.draw >= row->first_draw && place.draw <= row->last_draw) {
            scroller_reveal(&table->scroller, area, (double)i * ROW_HEIGHT,
                            (double)(i + 1) * ROW_HEIGHT);
            return;
        }
    }
}

static void draw_rows(struct table *table, struct inspector *inspector, struct layout layout,
                      struct rect area) {
    bool was_shown = table->sorted.profile == table->wanted.profile;
    struct phrase widest = phrase_format("%d", inspector_frame(inspector)->draw_count);
    struct rect heading = cut_top(&area, ROW_HEIGHT), line;
    struct touch touch;
    sort_rows(table);
    if (!table->count) {
        widget_message(area, COLOR_FAINT,
                       phrase_format("This frame has no %s.", kinds[table->sorted.kind].noun).text);
        return;
    }
    size_t digits =
        table->sorted.kind == ROW_DRAW ? strlen(widest.text) : 2 * strlen(widest.text) + 1;
    layout.number_width =
        fmaxf(text_width(FONT_SMALL, "↓ Draw"), (float)digits * text_width(FONT_SMALL, "4"));
    reveal_selection(table, inspector->place, area, was_shown);
    scroller_begin(&table->scroller, "times", area, (double)table->count * ROW_HEIGHT);
    for (int i = scroller_first_row(&table->scroller, 0, ROW_HEIGHT);
         i < table->count &&
         scroller_row(&table->scroller, (double)i * ROW_HEIGHT, ROW_HEIGHT, &line, &touch);
         i++)
        draw_row(table, inspector, &layout, table->order[i], line, touch);
    scroller_end();
    draw_heading(table, &layout,
                 (struct rect){table->scroller.view.x, heading.y, table->scroller.view.width,
                               heading.height});
}

const char *timing_why_none(const struct inspector *inspector) {
    const struct frame *frame = inspector_frame(inspector);
    if (!frame->draw_count)
        return "This frame has no draws.";
    if (frame->profile)
        return frame->profile->error ? "The draws could not be timed. The bottom line says why."
                                     : NULL;
    if (store_failure(inspector->store, LANE_ANALYSIS))
        return "The draws could not be timed, because the worker ended.";
    return store_has_cancelled(inspector->store) ? "Timing was cancelled." : "Timing the draws…";
}

static void start_experiment(struct panel *panel, int key) {
    struct table *table = panel->state;
    (void)key;
    panel_raise(panel);
    table->experiment = panel->inspector->place;
    store_revive(panel->inspector->store);
}

static void draw(struct panel *panel) {
    struct inspector *inspector = panel->inspector;
    struct table *table = panel->state;
    const struct frame *frame = inspector_frame(inspector);
    if (timing_why_none(inspector)) {
        widget_message(panel->body, COLOR_FAINT, timing_why_none(inspector));
        return;
    }
    struct rect toolbar = panel_toolbar(panel);
    frame_graph_draw_verdict(inspector, &panel->body);
    struct layout layout = {
        .has_device = json_is_object(json_object_get(frame->profile->result, "device_timing")),
        .total = draw_times_sum(frame->profile->data, 0, frame->draw_count - 1)};
    for (enum row_kind kind = 0; kind < COUNT_OF(kinds); kind++) {
        if (widget_button_left(&toolbar, "rows", (int)kind, kinds[kind].title,
                               kind == table->wanted.kind))
            table->wanted.kind = kind;
    }
    if (experiment_draw(panel, table->experiment, &toolbar))
        start_experiment(panel, 0);
    struct request request = inspector_frame_request(inspector, "pixel_counts", NULL);
    request.lane = LANE_ANALYSIS;
    request.activity = "Counting pixels";
    table->wanted.profile = frame->profile;
    table->wanted.pixels = store_ask(inspector->store, &request);
    cut_left(&toolbar, GAP);
    widget_label(toolbar, FONT_SMALL, COLOR_MUTED,
                 phrase_format("%s in all", phrase_duration(layout.total).text).text);
    draw_rows(table, inspector, layout, panel->body);
}

static const struct shortcut shortcuts[] = {
    {KEY_SHIFT | 't', "Find out what slows the draw", start_experiment}, {0}};

const struct panel_type timing_panel = {
    "Timing",         DOCK_BOTTOM,           't', draw, sizeof(struct table), .init = init,
    .finish = finish, .shortcuts = shortcuts};
