/* All frames along the device's clock: what is in sight, and how the pointer moves that. */
#include "inspector/panels/timeline.h"
#include "inspector/panels/timing.h"
#include <math.h>

#define NAME_WIDTH 116.0f
#define SCROLL_BAR_WIDTH 10.0f
#define SHORTEST_VIEW 2.0
#define ZOOM_STEP 1.4
/* The server gives this many at once. */
#define MAX_CALLS 1000000

static void finish(void *state) {
    struct view *view = state;
    free(view->replayed);
    reply_release(view->timeline);
    reply_release(view->profile);
}

/* Each at its call, or else after the one before. */
static void place_replayed(struct view *view, struct reply *timeline, struct reply *profile,
                           const struct timed_frame *frame) {
    if (timeline == view->timeline && profile == view->profile)
        return;
    reply_replace(&view->timeline, timeline);
    reply_replace(&view->profile, profile);
    free(view->replayed);
    int count = 0;
    const struct profile_row *rows = profile ? profile_rows(profile, ROW_DRAW, &count) : NULL;
    const struct span *spans = (const void *)timeline->payload;
    const json_t *track;
    view->replayed = calloc((size_t)count + 1, sizeof *view->replayed);
    view->replayed_count = view->replayed ? count : 0;
    FOR_EACH (track, timeline->result, "tracks") {
        const struct span *end = spans + field_integer(track, "spans");
        for (const struct span *span = frame && field_is(track, "kind", "calls") ? spans : end;
             span < end; span++) {
            if (span->draw >= 0 && span->draw < view->replayed_count &&
                span->call >= frame->first_call && span->call < frame->end_call)
                view->replayed[span->draw].start = span->start;
        }
        spans = end;
    }
    double earliest = frame ? frame->start : view->axis.origin;
    for (int i = 0; rows && i < view->replayed_count; i++) {
        view->replayed[i] = (struct span){fmax(earliest, view->replayed[i].start), rows[i].median,
                                          NO_CALL, i, rows[i].name};
        earliest = view->replayed[i].start + rows[i].median;
    }
}

static void take_in(double extent[2], double from, double to) {
    extent[0] = fmin(extent[0], from);
    extent[1] = fmax(extent[1], to);
}

static void take_in_frames(double extent[2], const struct timed_frame *first, int count) {
    if (count)
        take_in(extent, first->start, first[count - 1].start + first[count - 1].duration);
}

static void show(struct view *view, double from, double to, double margin) {
    double length = fmax(to - from, SHORTEST_VIEW) * (1 + 2 * margin), middle = (from + to) / 2;
    view->axis.from = middle - length / 2;
    view->axis.to = middle + length / 2;
}

void timeline_show_frame(struct panel *panel, const struct timed_frame *frame) {
    struct view *view = panel->state;
    view->scope = frame ? SCOPE_FREE : SCOPE_FRAME;
    if (frame)
        show(view, frame->start, frame->start + frame->duration, 1);
    ui_wake_after(0);
}

/* The first frame that the capture is of. */
static int first_chosen(const struct frame_times *times) {
    return times->earlier_count < times->count ? times->earlier_count : 0;
}

static void follow_pointer(struct view *view, const struct page *page, double extent[2]) {
    const json_t *series;
    size_t index;
    struct touch touch = page->touch;
    take_in_frames(extent, page->times.frames, page->times.count);
    json_array_foreach(page->series, index, series)
        take_in(extent, series_time(series, 0),
                series_time(series, (int)field_integer(series, "count") - 1));
    struct axis *axis = &view->axis;
    double before = axis->to - axis->from, share = (touch.pointer.x - axis->x) / axis->width,
           length = fmax(SHORTEST_VIEW, fmin(before * pow(ZOOM_STEP, -touch.wheel),
                                             1.1 * (extent[1] - extent[0]))),
           from = axis->from + share * (before - length) - touch.drag.x / axis->width * length;
    axis->from = fmax(extent[0] - length / 2, fmin(from, extent[1] - length / 2));
    axis->to = axis->from + length;
    view->scope = SCOPE_FREE;
}

static void move_view(struct view *view, const struct page *page) {
    const struct timed_frame *frame = page->frame;
    bool has_left =
        frame && view->frame != page->inspector->place.frame &&
        (frame->start > view->axis.to || frame->start + frame->duration < view->axis.from);
    view->scope = view->scope == SCOPE_FREE && has_left ? SCOPE_FRAME : view->scope;
    view->frame = page->inspector->place.frame;
    bool is_one = view->scope == SCOPE_FRAME && frame;
    double start = is_one ? frame->start : view->axis.origin, extent[2] = {start, start};
    int first = first_chosen(&page->times);
    if (is_one)
        take_in_frames(extent, frame, 1);
    else if (page->times.count)
        take_in_frames(extent, page->times.frames + first, page->times.count - first);
    if (view->replayed_count) {
        const struct span *last = &view->replayed[view->replayed_count - 1];
        take_in(extent, view->replayed->start, last->start + last->length);
    }
    if (view->scope != SCOPE_FREE)
        show(view, extent[0], extent[1], 0.01);
    if (page->touch.wheel || page->touch.drag.x)
        follow_pointer(view, page, extent);
}

static void draw_toolbar(const struct page *page, struct rect line) {
    struct view *view = page->view;
    const json_t *answer = page->timeline->result;
    enum scope before = view->scope;
    if (widget_button_right(&line, "all", "All frames", view->scope == SCOPE_ALL))
        view->scope = SCOPE_ALL;
    if (page->frame &&
        widget_button_right(&line, "frame", "This frame", view->scope == SCOPE_FRAME))
        view->scope = SCOPE_FRAME;
    bool shows_selection =
        page->selected && widget_button_right(&line, "selection", "Selection", false);
    if (shows_selection) {
        show(view, page->selected->start, page->selected->start + page->selected->length, 1);
        view->scope = SCOPE_FREE;
    }
    if (shows_selection || view->scope != before)
        ui_wake_after(0);
    struct phrase hint = phrase_format("Wheel zooms, drag pans.");
    if (json_is_false(json_object_get(answer, "whole")))
        phrase_append(&hint, " Only the calls of frames near the selected one are shown.");
    if (field_integer(answer, "spans_left_out"))
        phrase_append(&hint, " %s did not fit.",
                      phrase_count(field_integer(answer, "spans_left_out"), "span").text);
    widget_label_or_tip(line, FONT_SMALL, COLOR_FAINT, hint.text);
}

static struct reply *ask_for_tracks(struct panel *panel) {
    struct inspector *inspector = panel->inspector;
    const json_t *frame;
    long long calls = 0;
    FOR_EACH (frame, inspector->info->result, "frames")
        calls += field_integer(frame, "calls");
    struct request request = calls > MAX_CALLS
                                 ? inspector_frame_request(inspector, "timeline", &timeline_digest)
                                 : store_request(inspector->store, "timeline", &timeline_digest);
    request_add(&request, "{s:b}", "all", true);
    return panel_ask(inspector, &request, panel->body);
}

static void draw(struct panel *panel) {
    struct inspector *inspector = panel->inspector;
    struct view *view = panel->state;
    if (!inspector_has_only_times(inspector))
        panel_draw_selection(panel);
    struct frame_times times = frame_times_ask(inspector);
    struct reply *timeline = times.reply ? ask_for_tracks(panel) : NULL;
    if (!timeline)
        return;
    struct request request = store_request(inspector->store, "telemetry", NULL);
    const struct reply *telemetry = store_ask(inspector->store, &request);
    struct rect toolbar = panel_toolbar(panel), ruler = cut_top(&panel->body, ROW_HEIGHT),
                plot = panel->body;
    cut_left(&plot, NAME_WIDTH);
    cut_right(&plot, SCROLL_BAR_WIDTH);
    if (plot.width < 1)
        return;
    const json_t *state = inspector_state(inspector);
    /* Before the scroller's, so that the wheel zooms over the plot and scrolls beside it. */
    struct page page = {view,
                        inspector,
                        timeline,
                        telemetry ? json_object_get(telemetry->result, "series") : NULL,
                        times,
                        frame_times_selected(&times, inspector),
                        ui_touch("plot", 0, plot),
                        .selected_call = state ? field_integer(state, "call") : NO_CALL};
    view->axis.x = plot.x;
    view->axis.width = plot.width;
    view->axis.origin = times.count ? times.frames[first_chosen(&times)].start : 0;
    place_replayed(view, timeline,
                   timing_why_none(inspector) ? NULL : inspector_frame(inspector)->profile,
                   page.frame);
    move_view(view, &page);
    ui_fill(plot, COLOR_WELL, 0);
    axis_draw_ruler(&view->axis, ruler, plot);
    view->scroller.offset -= page.touch.drag.y;
    scroller_begin(&view->scroller, "tracks", panel->body, view->height);
    page_draw_rows(&page, telemetry);
    scroller_end();
    if (page.y != view->height)
        ui_wake_after(0);
    view->height = page.y;
    draw_toolbar(&page, toolbar);
}

const struct panel_type timeline_panel = {"Timeline", DOCK_MAIN,           'l',
                                          draw,       sizeof(struct view), .finish = finish};
