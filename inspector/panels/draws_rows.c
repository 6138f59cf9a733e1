/* How a draw and a heading look in the tree. */
#include "inspector/model/thumbnails.h"
#include "inspector/panels/draws.h"
#include <string.h>

#define INDENT 7.0f
#define MAX_INDENTS 5
#define TIME_WIDTH 56.0f
#define THUMBNAIL_WIDTH 48.0f
#define THUMBNAIL_HEIGHT 30.0f
#define FOLD_WIDTH 14.0f

static const char *row_text(const struct tree_view *view, int32_t index) {
    return rows_text(view->list->answer, index);
}

/* Returns the column of the draws' numbers. */
static struct rect indent(const struct tree_view *view, const struct draw_row *row,
                          struct rect *line) {
    int digits =
        (int)strlen(phrase_format("%02d", view->inspector->frames[view->frame].draw_count).text);
    *line = rect_inset(*line, GAP, 0);
    struct rect number = cut_left(line, (float)digits * text_width(FONT_SMALL, "4"));
    cut_left(line, GAP);
    for (int level = 0; level < row->depth && level < MAX_INDENTS; level++) {
        struct rect step = cut_left(line, INDENT);
        ui_fill((struct rect){step.x + 2, step.y, 1, step.height}, COLOR_BORDER, 0);
    }
    return number;
}

/* NULL until it has come. They are asked for from the top down, which is replay's cheap way. */
static struct draw_thumbnail *find_thumbnail(const struct tree_view *view, int draw) {
    struct inspector *inspector = view->inspector;
    int first = draw - draw % THUMBNAIL_BATCH;
    if (view->is_stale || draw < 0)
        return NULL;
    struct request request = inspector_request(
        inspector, "thumbnails", (struct place){view->frame, NO_DRAW}, &draw_thumbnails_digest);
    request_add(&request, "{s:i,s:i,s:i}", "first", first, "count", THUMBNAIL_BATCH, "size",
                (int)(THUMBNAIL_WIDTH * ui_scale()));
    request.lane = navigation_lane(inspector, LANE_ANALYSIS);
    request.activity = "Making thumbnails";
    bool can_wait =
        inspector->picture.is_loading || inspector->navigation.is_playing ||
        store_is_risky(inspector->store, (struct place){view->frame, first + THUMBNAIL_BATCH - 1});
    const struct reply *reply = (can_wait ? store_peek : store_ask)(inspector->store, &request);
    return reply && reply->data ? (struct draw_thumbnail *)reply->data + (draw - first) : NULL;
}

static void draw_thumbnail(struct draw_thumbnail *thumbnail, struct rect area, bool is_flipped) {
    area = rect_centered(area, area.width, THUMBNAIL_HEIGHT);
    ui_fill(area, COLOR_WELL, 2);
    if (thumbnail && thumbnail->image.pixels.width)
        image_draw_fitted(&thumbnail->image, area, is_flipped);
}

static const struct draw_time *time_of(const struct tree_view *view, int draw) {
    return view->times && draw >= 0 && draw < view->times->count ? &view->times->draws[draw] : NULL;
}

static void draw_time(const struct tree_view *view, int draw, struct rect *line) {
    const struct draw_time *time = time_of(view, draw);
    if (!time)
        return;
    struct rect column = cut_right(line, TIME_WIDTH);
    float share = view->times->longest > 0 ? time->median / view->times->longest : 0;
    widget_meter(rect_inset(column, -3, 0.5f), share, COLOR_WITH_ALPHA(COLOR_ACCENT, 12),
                 COLOR_WITH_ALPHA(share > 0.6f ? COLOR_WARNING : COLOR_ACCENT, 72));
    cut_right(line, GAP);
    widget_label_right(&column, FONT_SMALL, COLOR_TEXT, phrase_duration(time->median).text);
}

static struct phrase describe_amount(const struct draw_row *row) {
    if (row->vertices < 0)
        return (struct phrase){""};
    return row->instances == 1
               ? phrase_format("%d %s", row->vertices, row->vertices == 1 ? "vertex" : "vertices")
               : phrase_format("%d × %d", row->vertices, row->instances);
}

static void explain(const struct tree_view *view, const struct draw_row *row,
                    const struct draw_thumbnail *thumbnail) {
    const struct draw_time *time = time_of(view, row->draw);
    struct phrase text = phrase_format("%s, call %d", row_text(view, row->name), row->call);
    if (row->vertices >= 0)
        phrase_append(&text, "\nVertices: %d, instances: %d", row->vertices, row->instances);
    if (row->label >= 0)
        phrase_append(&text, "\nDraws %.80s", row_text(view, row->label));
    if (row->program >= 0)
        phrase_append(&text, "\nRuns %.80s", row_text(view, row->program));
    if (row->texture >= 0)
        phrase_append(&text, "\nReads %.80s", row_text(view, row->texture));
    if (time)
        phrase_append(&text, "\nMedian %s, spread %s", phrase_duration(time->median).text,
                      phrase_duration(time->spread).text);
    if (thumbnail && thumbnail->image.pixels.width)
        phrase_append(&text, thumbnail->has_changed
                                 ? "\nThe thumbnail is bright where it changed pixels"
                                 : "\nIt changed no pixel of its first attachment");
    ui_tooltip(text.text);
}

static void draw_second_line(const struct tree_view *view, const struct draw_row *row,
                             uint32_t color, struct rect line) {
    struct phrase text = phrase_format("%s", row_text(view, row->program));
    if (row->error >= 0) {
        widget_label(line, FONT_SMALL, COLOR_BAD, row_text(view, row->error));
        return;
    }
    /* Part of a number would mislead. */
    if (row->vertices >= 0 && text_width(FONT_SMALL, describe_amount(row).text) <= line.width)
        widget_label_right(&line, FONT_SMALL, color, describe_amount(row).text);
    struct phrase longer = phrase_format("%s%s%s", text.text, *text.text ? " · " : "from ",
                                         row_text(view, row->texture));
    widget_label(line, FONT_SMALL, color,
                 row->texture >= 0 && text_width(FONT_SMALL, longer.text) <= line.width
                     ? longer.text
                     : text.text);
}

/* A selected call that is no draw lies between two rows. */
static void mark_selection(const struct inspector *inspector, const struct draw_row *row,
                           struct rect line) {
    if (inspector->call == NO_CALL)
        ui_fill(line, COLOR_SELECTION, 4);
    else
        ui_fill((inspector->call < row->call ? cut_top : cut_bottom)(&line, 2), COLOR_ACCENT, 1);
}

void tree_draw_row(const struct tree_view *view, const struct draw_row *row, struct rect line,
                   struct touch touch) {
    struct inspector *inspector = view->inspector;
    struct draw_thumbnail *thumbnail = find_thumbnail(view, row->draw);
    bool is_selected = row->draw == inspector->place.draw,
         is_off = edits_skip_call(inspector, row->call);
    if (is_selected)
        mark_selection(inspector, row, line);
    row_bookmark(inspector, row->call, line);
    struct rect number = indent(view, row, &line);
    widget_label_right(&number, FONT_SMALL, is_selected ? COLOR_TEXT : COLOR_FAINT,
                       phrase_format("%d", row->draw).text);
    draw_thumbnail(thumbnail, cut_left(&line, THUMBNAIL_WIDTH), view->inspector->flips_targets);
    cut_left(&line, 7);
    bool has_two_lines =
        row->program >= 0 || row->vertices >= 0 || row->error >= 0 || row->texture >= 0;
    line = rect_centered(line, line.width, has_two_lines ? 32 : 17);
    struct rect first = cut_top(&line, 17);
    if (is_off)
        widget_label_right(&first, FONT_SMALL, COLOR_WARNING, "off");
    else
        draw_time(view, row->draw, &first);
    widget_label(first, FONT_TEXT,
                 row->error >= 0 ? COLOR_BAD
                 : is_off        ? COLOR_FAINT
                                 : COLOR_TEXT,
                 row_text(view, row->label >= 0 ? row->label : row->name));
    draw_second_line(view, row, is_selected ? COLOR_MUTED : COLOR_FAINT, line);
    if (touch.is_hovered && !is_selected)
        explain(view, row, thumbnail);
    if (touch.is_clicked)
        inspector_select(inspector, (struct place){view->frame, row->draw});
}

static void draw_fold(struct rect area, bool is_folded) {
    struct point middle = {area.x + 2, area.y + area.height / 2},
                 tip = {middle.x + (is_folded ? 2.f : 0), middle.y + (is_folded ? 0 : 2.f)};
    for (int side = -1; side <= 1; side += 2)
        ui_line(is_folded ? (struct point){tip.x - 3.5f, tip.y + 3.5f * (float)side}
                          : (struct point){tip.x + 3.5f * (float)side, tip.y - 3.5f},
                tip, COLOR_MUTED, 1.2f);
}

bool tree_draw_heading(const struct tree_view *view, const struct draw_row *row, bool is_folded,
                       struct rect line, struct touch touch) {
    int selected = view->inspector->place.draw;
    const char *name = row_text(view, row->name), *target = row_text(view, row->target);
    if (is_folded && selected >= row->draw && selected <= row->last_draw)
        ui_fill(line, COLOR_SELECTION, 4);
    indent(view, row, &line);
    draw_fold(cut_left(&line, FOLD_WIDTH - 2), is_folded);
    bool is_on_fold = touch.pointer.x < line.x;
    /* Under a search, a heading spans only some of its draws. */
    bool is_whole = view->list->draw_count == view->inspector->frames[view->frame].draw_count;
    row_total(&line, is_whole ? view->times : NULL, row->draw, row->last_draw);
    widget_label_left(&line, FONT_TEXT, row->kind == ROW_GROUP ? COLOR_ACCENT : COLOR_MUTED,
                      row->kind == ROW_GROUP ? name : phrase_format("Pass %d", row->pass).text);
    if (*target && strcasecmp(name, target) != 0)
        widget_label(line, FONT_SMALL, COLOR_FAINT, phrase_format("→ %s", target).text);
    struct phrase text = row->kind == ROW_GROUP ? phrase_format("Debug group “%.160s”\n", name)
                                                : (struct phrase){""};
    if (row->pass >= 0)
        phrase_append(&text, "Pass %d, into %.160s\n", row->pass, target);
    phrase_append(&text, is_whole ? "Draws %d to %d" : "Matches from draw %d to %d", row->draw,
                  row->last_draw);
    if (touch.is_hovered && !is_on_fold)
        ui_tooltip(text.text);
    if (touch.is_clicked && !is_on_fold)
        inspector_select(view->inspector, (struct place){view->frame, row->last_draw});
    return is_on_fold ? touch.is_clicked : touch.is_double_clicked;
}
