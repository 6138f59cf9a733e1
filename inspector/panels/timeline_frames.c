/* The timeline's row of frames, in time that follows its width and not their number. */
#include "core/base/duration.h"
#include "inspector/client/bisect.h"
#include "inspector/panels/frame_graph.h"
#include "inspector/panels/timeline.h"
#include <math.h>

#define NARROW 2.0f

static double end_at(const void *frames, int index) {
    const struct timed_frame *frame = (const struct timed_frame *)frames + index;
    return frame->start + frame->duration;
}

static void draw_block(const struct page *page, const struct timed_frame *frame, struct rect box) {
    bool is_selected = frame == page->frame;
    box.width -= box.width > NARROW;
    ui_fill(box,
            frame->is_slow ? COLOR_WITH_ALPHA(COLOR_BAD, 110)
            : is_selected  ? COLOR_SELECTION
                           : COLOR_BORDER,
            2);
    if (is_selected)
        ui_outline(box, COLOR_MUTED, 2);
    box = rect_inset(box, 4, 0);
    struct phrase whole = phrase_format("Frame %u, %s", frame->number,
                                        duration_text(frame->duration).text),
                  number = phrase_format("%u", frame->number);
    if (text_width(FONT_SMALL, number.text) <= box.width)
        widget_label(box, FONT_SMALL, frame->first_call < 0 ? COLOR_MUTED : COLOR_TEXT,
                     text_width(FONT_SMALL, whole.text) <= box.width ? whole.text : number.text);
}

static void offer_frame(const struct page *page, const struct timed_frame *frame,
                        struct rect area) {
    const json_t *verdict = frame_times_verdict(&page->times, frame);
    struct phrase parts = frame_phrase(frame);
    const char *text = verdict ? field_or_empty(verdict, "sentence") : parts.text;
    widget_offer_copy(area, text);
    if (!page->touch.is_held)
        ui_tooltip(text);
    if (page->touch.is_tapped && frame->first_call >= 0)
        inspector_select_frame(page->inspector,
                               inspector_find_frame(page->inspector, frame->number));
}

void page_draw_frames(const struct page *page, struct rect area, const struct point *pointer,
                      bool as_graph) {
    const struct axis *axis = &page->view->axis;
    const struct timed_frame *frames = page->times.frames, *hovered = NULL;
    int count = page->times.count, first = bisect(end_at, frames, 0, count, axis->from);
    double top = 0;
    for (int i = first; as_graph && i < count && frames[i].start <= axis->to; i++)
        top = fmax(top, frames[i].duration);
    for (int i = first, end; i < count && frames[i].start <= axis->to; i = end) {
        struct rect box = {axis_x_of(axis, frames[i].start), area.y, 0, area.height};
        const struct timed_frame *longest = &frames[i];
        /* Narrow frames share a block, and the longest speaks for them. */
        end = bisect(end_at, frames, i + 1, count, axis_time_at(axis, box.x + NARROW));
        for (int next = i + 1; next < end; next++)
            longest = frames[next].duration > longest->duration ? &frames[next] : longest;
        box.width = fmaxf(1, axis_x_of(axis, end_at(frames, end - 1)) - box.x);
        if (pointer && pointer->x >= box.x && pointer->x < box.x + box.width)
            hovered = longest;
        if (as_graph)
            ui_fill(cut_bottom(&box, fmaxf(1, box.height * (float)(longest->duration / top))),
                    longest->is_slow ? COLOR_BAD : COLOR_FAINT, 0);
        else
            draw_block(page, longest, box);
    }
    if (as_graph && top > 0)
        widget_label(rect_inset(cut_top(&area, ROW_HEIGHT), GAP, 0), FONT_SMALL, COLOR_TEXT,
                     phrase_format("up to %s", duration_text(top).text).text);
    if (hovered)
        offer_frame(page, hovered, area);
}
