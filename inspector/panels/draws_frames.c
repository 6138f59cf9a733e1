/* The rows of the frames, and what the tree and the list of calls share. */
#include "inspector/panels/draws.h"
#include <limits.h>
#include <math.h>

#define TOTAL_WIDTH 56.0f
/* Kept in sight on each side of the selection. */
#define MARGIN (2 * DRAW_ROW)

const struct draw_times *frame_times(const struct frame *frame) {
    return frame->profile ? frame->profile->data : NULL;
}

void row_total(struct rect *line, const struct draw_times *times, int first, int last) {
    struct rect column = cut_right(line, TOTAL_WIDTH);
    if (times && last >= first)
        widget_label_right(&column, FONT_SMALL, COLOR_FAINT,
                           phrase_duration(draw_times_sum(times, first, last)).text);
}

void row_bookmark(const struct inspector *inspector, long long call, struct rect row) {
    if (bookmarks_have(inspector, call))
        ui_fill(rect_inset(cut_left(&row, 4), 0, 2), COLOR_KEYWORD, 1);
}

bool outline_keep(struct shown *shown, struct reply *reply, struct place place) {
    struct reply *old = shown->reply;
    /* A worker's end takes nothing away from what it has listed. */
    if (!reply ||
        (reply->is_temporary && old && old->result && shown->place.frame == place.frame)) {
        shown->is_loading = !reply;
        return false;
    }
    *shown = (struct shown){reply_retain(reply), place, false};
    reply_release(old);
    return reply != old;
}

static void draw_frame(struct inspector *inspector, int index, const char *count, struct rect line,
                       struct touch touch) {
    const struct frame *frame = &inspector->frames[index];
    struct verdict verdict = panel_verdict(inspector, frame);
    if (count)
        ui_fill(line, frame->draw_count ? COLOR_RAISED : COLOR_SELECTION, 4);
    line = rect_inset(line, GAP, 0);
    widget_dot(cut_left(&line, 8), verdict.color);
    cut_left(&line, 8);
    row_total(&line, frame_times(frame), 0, frame->draw_count - 1);
    widget_label_left(&line, FONT_BOLD, count ? COLOR_TEXT : COLOR_MUTED,
                      phrase_format("Frame %lld", frame->number).text);
    widget_label(line, FONT_SMALL, COLOR_FAINT,
                 count ? count : phrase_count(frame->draw_count, "draw").text);
    if (touch.is_hovered)
        ui_tooltip(phrase_format("Its replay %s", verdict.summary).text);
    if (touch.is_clicked)
        inspector_select(inspector, (struct place){index, INT_MAX});
}

static void follow_selection(struct outline *outline, const struct inspector *inspector,
                             struct rect area, double selection) {
    float margin = fminf(MARGIN, area.height / 4);
    if (place_compare(inspector->place, outline->place) != 0 || inspector->call != outline->call ||
        selection != outline->selection || area.height != outline->height)
        scroller_reveal(&outline->scroller, area, selection - margin,
                        selection + DRAW_ROW + margin);
    outline->place = inspector->place;
    outline->call = inspector->call;
    outline->selection = selection;
    outline->height = area.height;
}

void outline_begin(struct outline *outline, struct inspector *inspector, struct rect area,
                   struct contents contents) {
    struct scroller *scroller = &outline->scroller;
    int open = inspector->place.frame;
    double height = contents.height ? contents.height : HEADING_ROW;
    struct rect line;
    struct touch touch;
    outline->top = (open + 1) * (double)HEADING_ROW;
    follow_selection(outline, inspector, area, outline->top + contents.selection);
    scroller_begin(scroller, "outline", area,
                   inspector->frame_count * (double)HEADING_ROW + height);
    for (int i = scroller_first_row(scroller, height, HEADING_ROW); i < inspector->frame_count;
         i++) {
        double top = i * (double)HEADING_ROW + (i > open ? height : 0);
        if (top + HEADING_ROW < scroller->offset)
            continue;
        if (!scroller_row(scroller, top, HEADING_ROW, &line, &touch))
            break;
        draw_frame(inspector, i, i == open ? contents.count : NULL, line, touch);
    }
    if (!contents.height && scroller_row(scroller, outline->top, HEADING_ROW, &line, &touch))
        widget_label_or_tip(rect_inset(line, 22, 0), FONT_SMALL, COLOR_FAINT, contents.problem);
}
