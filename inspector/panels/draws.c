/* The frames, with the selected one opened into its debug groups and draws. */
#include "inspector/client/draw_list.h"
#include "inspector/panels/panels.h"
#include <limits.h>
#include <math.h>
#include <string.h>

#define LINE 22.0f
#define INDENT 9.0f
#define MAX_INDENTS 5
#define TIME_WIDTH 50.0f
/* Rows kept in sight on each side of the selection. */
#define MARGIN_ROWS 2
/* A frame with more draws is worth a worker of its own to list. */
#define LONG_LIST 5000

/* What was last scrolled into sight. */
static struct {
    struct place place;
    int row;
    float height;
} followed;

struct listing {
    struct inspector *inspector;
    struct place place;
    const struct draw_list *list; /* NULL while it loads */
    const char *problem;
    const struct draw_times *times;
    float number_width;
};

static const struct draw_times *times_of(const struct frame *frame) {
    return frame->profile ? frame->profile->data : NULL;
}

static void draw_total(struct rect *line, const struct draw_times *times, int first, int last) {
    struct rect column = cut_right(line, TIME_WIDTH);
    if (times && last >= first)
        widget_label_right(&column, FONT_SMALL, COLOR_FAINT,
                           phrase_duration(draw_times_sum(times, first, last)).text);
}

static void draw_frame_row(const struct listing *listing, int index, struct rect line,
                           struct touch touch) {
    const struct frame *frame = &listing->inspector->frames[index];
    struct verdict verdict = panel_verdict(listing->inspector, frame);
    bool is_open = index == listing->place.frame;
    if (is_open)
        ui_fill(line, frame->draw_count ? COLOR_RAISED : COLOR_SELECTION, 4);
    line = rect_inset(line, GAP, 0);
    widget_dot(cut_left(&line, 8), verdict.color);
    cut_left(&line, 8);
    draw_total(&line, times_of(frame), 0, frame->draw_count - 1);
    widget_label_left(&line, FONT_BOLD, is_open ? COLOR_TEXT : COLOR_MUTED,
                      phrase_format("Frame %lld", frame->number).text);
    widget_label(line, FONT_SMALL, COLOR_FAINT, phrase_count(frame->draw_count, "draw").text);
    if (touch.is_hovered)
        ui_tooltip(phrase_format("Its replay %s", verdict.summary).text);
    if (touch.is_clicked)
        inspector_select(listing->inspector, (struct place){index, INT_MAX});
}

static void draw_time(struct rect *line, const struct draw_times *times, int draw) {
    struct rect column = cut_right(line, TIME_WIDTH);
    if (!times || draw >= times->count)
        return;
    float median = times->draws[draw].median,
          share = times->longest > 0 ? median / times->longest : 0;
    struct rect track = rect_inset(column, -3, 3);
    ui_fill(track, COLOR_WITH_ALPHA(COLOR_ACCENT, 12), 2);
    ui_fill(cut_left(&track, fmaxf(1, track.width * share)),
            COLOR_WITH_ALPHA(share > 0.6f ? COLOR_WARNING : COLOR_ACCENT, 72), 2);
    cut_right(line, 4);
    widget_label_right(&column, FONT_SMALL, COLOR_TEXT, phrase_duration(median).text);
}

static void explain_draw(const struct listing *listing, const struct draw_row *row) {
    struct phrase text = phrase_format("%.400s", row->text);
    if (!row->is_group && listing->times && row->draw < listing->times->count) {
        const struct draw_time *time = &listing->times->draws[row->draw];
        phrase_append(&text, "\nMedian %s, spread %s", phrase_duration(time->median).text,
                      phrase_duration(time->spread).text);
    }
    ui_tooltip(text.text);
}

static void draw_draw_row(const struct listing *listing, const struct draw_row *row,
                          struct rect line, struct touch touch) {
    bool is_selected = !row->is_group && row->draw == listing->place.draw;
    if (is_selected)
        ui_fill(line, COLOR_SELECTION, 4);
    line = rect_inset(line, GAP, 0);
    struct rect number = cut_left(&line, listing->number_width);
    cut_left(&line, GAP);
    for (int level = 0; level < row->depth && level < MAX_INDENTS; level++) {
        struct rect indent = cut_left(&line, INDENT);
        ui_fill((struct rect){indent.x + 1, indent.y, 1, LINE}, COLOR_BORDER, 0);
    }
    if (row->is_group) {
        draw_total(&line, listing->times, row->draw, row->last_draw);
        widget_label(line, FONT_TEXT, COLOR_ACCENT, row->text);
    } else {
        widget_label_right(&number, FONT_SMALL, is_selected ? COLOR_TEXT : COLOR_FAINT,
                           phrase_format("%d", row->draw).text);
        draw_time(&line, listing->times, row->draw);
        widget_label_left(&line, FONT_TEXT, row->has_error ? COLOR_BAD : COLOR_TEXT,
                          phrase_format("%.*s", (int)strcspn(row->text, "("), row->text).text);
        /* Part of a number would mislead. */
        if (text_width(FONT_SMALL, row->amount) <= line.width)
            widget_label(line, FONT_SMALL, is_selected ? COLOR_MUTED : COLOR_FAINT, row->amount);
    }
    if (touch.is_hovered && !is_selected)
        explain_draw(listing, row);
    if (touch.is_clicked)
        inspector_select(listing->inspector, (struct place){listing->place.frame, row->last_draw});
}

/* The rows below the selected frame's own. */
static int open_row_count(const struct listing *listing) {
    return listing->list && listing->list->row_count ? listing->list->row_count : 1;
}

static void draw_row(const struct listing *listing, int index, struct rect line) {
    int inner = index - listing->place.frame - 1, open_rows = open_row_count(listing);
    struct touch touch = ui_touch("row", index, line);
    if (touch.is_hovered)
        ui_fill(line, COLOR_HOVER, 4);
    if (inner < 0 || inner >= open_rows)
        draw_frame_row(listing, inner < 0 ? index : index - open_rows, line, touch);
    else if (listing->list && listing->list->row_count)
        draw_draw_row(listing, &listing->list->rows[inner], line, touch);
    else
        widget_label(rect_inset(line, 22, 0), FONT_SMALL, COLOR_FAINT, listing->problem);
}

static void follow_selection(const struct listing *listing, struct rect view, float scroll) {
    const struct draw_list *list = listing->list;
    struct place place = listing->place;
    int row = place.frame;
    if (list && place.draw >= 0 && place.draw < list->draw_count)
        row += 1 + list->row_of_draw[place.draw];
    if (place_compare(place, followed.place) == 0 && row == followed.row &&
        view.height == followed.height)
        return;
    float top = (float)(row - MARGIN_ROWS) * LINE, bottom = (float)(row + 1 + MARGIN_ROWS) * LINE;
    if (top < scroll)
        ui_scroll_to(top);
    else if (bottom > scroll + view.height)
        ui_scroll_to(bottom - view.height);
    followed.place = place;
    followed.row = row;
    followed.height = view.height;
}

static void draw(struct inspector *inspector, struct panel *panel) {
    const struct frame *frame = &inspector->frames[inspector->place.frame];
    struct request request = inspector_request(
        inspector, "draws", (struct place){inspector->place.frame, NO_DRAW}, "", &draw_list_digest);
    if (frame->draw_count > LONG_LIST)
        request.lane = LANE_LISTING;
    const struct reply *reply = store_ask(inspector->store, &request);
    struct listing listing = {
        .inspector = inspector,
        .place = inspector->place,
        .list = reply ? reply->data : NULL,
        .problem = !reply         ? "Loading…"
                   : reply->error ? reply->error
                                  : "No draws, clears, blits or dispatches",
        .times = times_of(frame),
        .number_width = (float)strlen(phrase_format("%02d", frame->draw_count).text) *
                        text_width(FONT_SMALL, "4"),
    };
    struct rect content = ui_begin_pane("draws", panel->body);
    float scroll = panel->body.y - content.y;
    int count = inspector->frame_count + open_row_count(&listing);
    for (int i = (int)(scroll / LINE); i < count && (float)i * LINE < scroll + content.height; i++)
        draw_row(
            &listing, i,
            (struct rect){content.x + 4, content.y + (float)i * LINE, content.width - 8, LINE});
    follow_selection(&listing, panel->body, scroll);
    ui_end_pane(0, (float)count * LINE);
}

const struct panel_type draws_panel = {"Draws", DOCK_LEFT, 0, .draw = draw};
