/* The selected frame along the device's clock, in sections by where the times were measured. */
#include "inspector/panels/timeline.h"
#include "inspector/panels/timing.h"
#include "inspector/ui/scroller.h"
#include <math.h>

#define NAME_WIDTH 116.0f
#define SCROLL_BAR_WIDTH 10.0f
#define TRACK_HEIGHT 24.0f
#define SERIES_HEIGHT 36.0f
#define SHORTEST_VIEW 2.0
#define ZOOM_STEP 1.4

struct view {
    struct axis axis;
    int frame;
    bool is_zoomed;
    struct scroller scroller;
    double height; /* of the tracks, in the latest pass */
    /* The replay's track, and the answers that it was made from. */
    struct span *replayed;
    int replayed_count;
    struct reply *timeline, *profile;
};

/* What one pass draws from. */
struct page {
    struct view *view;
    struct inspector *inspector;
    const struct reply *timeline;
    const json_t *series;
    struct touch touch;
    double y;
    long long selected_call;
    const struct span *selected; /* the longest of that call's spans */
};

static void finish(void *state) {
    struct view *view = state;
    free(view->replayed);
    reply_release(view->timeline);
    reply_release(view->profile);
}

static size_t span_count(const struct reply *timeline) {
    return timeline->payload_size / sizeof(struct span);
}

/* As the device's GPU times are placed: each at its call, or else after the one before. */
static void place_replayed(struct view *view, struct reply *timeline, struct reply *profile) {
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
    double earliest = span_count(timeline) ? INFINITY : 0;
    FOR_EACH (track, timeline->result, "tracks") {
        const struct span *end = spans + field_integer(track, "spans");
        for (const struct span *span = field_is(track, "kind", "calls") ? spans : end; span < end;
             span++) {
            earliest = fmin(earliest, span->start);
            if (span->draw >= 0 && span->draw < view->replayed_count)
                view->replayed[span->draw].start = span->start;
        }
        spans = end;
    }
    view->axis.origin = earliest = isinf(earliest) ? 0 : earliest;
    for (int i = 0; rows && i < view->replayed_count; i++) {
        view->replayed[i] = (struct span){fmax(earliest, view->replayed[i].start), rows[i].median,
                                          NO_CALL, i, rows[i].name};
        earliest = view->replayed[i].start + rows[i].median;
    }
}

static void take_in(double extent[2], const struct span *spans, long long count) {
    if (count) {
        extent[0] = fmin(extent[0], spans->start);
        extent[1] = fmax(extent[1], spans[count - 1].start + spans[count - 1].length);
    }
}

static void show(struct view *view, double from, double to, double margin) {
    double length = fmax(to - from, SHORTEST_VIEW) * (1 + 2 * margin), middle = (from + to) / 2;
    view->axis.from = middle - length / 2;
    view->axis.to = middle + length / 2;
}

static void move_view(struct view *view, const struct page *page) {
    double extent[2] = {view->axis.origin, view->axis.origin};
    const struct span *spans = (const void *)page->timeline->payload;
    const json_t *item;
    size_t index;
    json_array_foreach(json_object_get(page->timeline->result, "tracks"), index, item) {
        take_in(extent, spans, field_integer(item, "spans"));
        spans += field_integer(item, "spans");
    }
    take_in(extent, view->replayed, view->replayed_count);
    struct touch touch = page->touch;
    if (!view->is_zoomed)
        show(view, extent[0], extent[1], 0.01);
    if (!touch.wheel && !touch.drag.x)
        return;
    json_array_foreach(page->series, index, item) {
        extent[0] = fmin(extent[0], series_time(item, 0));
        extent[1] = fmax(extent[1], series_time(item, (int)field_integer(item, "count") - 1));
    }
    struct axis *axis = &view->axis;
    double before = axis->to - axis->from, share = (touch.pointer.x - axis->x) / axis->width,
           length = fmax(SHORTEST_VIEW, fmin(before * pow(ZOOM_STEP, -touch.wheel),
                                             1.1 * (extent[1] - extent[0]))),
           from = axis->from + share * (before - length) - touch.drag.x / axis->width * length;
    axis->from = fmax(extent[0] - length / 2, fmin(from, extent[1] - length / 2));
    axis->to = axis->from + length;
    view->is_zoomed = true;
}

/* False if it is out of sight. */
static bool take_row(struct page *page, float height, struct rect *row) {
    *row = page->view->scroller.view;
    row->y += (float)(page->y - round(page->view->scroller.offset));
    row->height = height;
    page->y += height;
    return rect_overlaps(*row, page->view->scroller.view);
}

static void draw_section(struct page *page, const char *title, const char *place) {
    struct rect row;
    page->y += page->y > 0 ? GAP : 0;
    if (!take_row(page, ROW_HEIGHT + 2, &row))
        return;
    ui_fill(row, COLOR_PANEL, 0);
    row = rect_inset(row, GAP, 0);
    widget_label_left(&row, FONT_BOLD, COLOR_TEXT, title);
    widget_label_or_tip(row, FONT_SMALL, COLOR_MUTED, place);
}

/* Names the row, and leaves its plot. Returns the pointer if it is there. */
static const struct point *split_row(const struct page *page, struct rect *row, const char *name,
                                     uint32_t color) {
    struct rect label = rect_inset(cut_left(row, page->view->axis.x - row->x), GAP, 0);
    const struct point *pointer = &page->touch.pointer;
    row->width = page->view->axis.width;
    widget_label_or_tip(label, FONT_SMALL, color, name);
    return page->touch.is_hovered && pointer->y >= row->y && pointer->y < row->y + row->height
               ? pointer
               : NULL;
}

static void offer_span(const struct page *page, const struct track *track, const struct span *span,
                       struct rect row) {
    struct phrase text = phrase_format("%s%.100s", track->is_own ? "Before " : "",
                                       rows_text(track->names, span->name));
    phrase_append(&text, span->draw < 0 ? ", call %d" : ", draw %d",
                  span->draw < 0 ? span->call : span->draw);
    phrase_append(&text, "\n%s %s, at %s", phrase_duration(span->length).text, track->meaning,
                  axis_phrase(&page->view->axis, span->start, 1).text);
    widget_offer_copy(row, text.text);
    if (!page->touch.is_held)
        ui_tooltip(text.text);
    if (page->touch.is_tapped && span->draw >= 0)
        inspector_select(page->inspector, (struct place){page->view->frame, span->draw});
    else if (page->touch.is_tapped)
        inspector_select_call(page->inspector, span->call);
}

static void draw_track(struct page *page, const struct track *track, const char *name,
                       const struct span *selected) {
    struct rect row;
    if (selected && (!page->selected || selected->length > page->selected->length))
        page->selected = selected;
    if (!take_row(page, TRACK_HEIGHT, &row))
        return;
    const struct point *pointer =
        split_row(page, &row, name, track->is_own ? track->color : COLOR_MUTED);
    ui_push_clip(row);
    const struct span *span = track_draw(track, &page->view->axis, rect_inset(row, 0, 3), pointer);
    if (selected)
        span_draw_selected(selected, &page->view->axis, rect_inset(row, 0, 3));
    ui_pop_clip();
    if (span)
        offer_span(page, track, span, row);
}

static struct phrase name_thread(const json_t *timeline, long long number) {
    const json_t *thread;
    FOR_EACH (thread, timeline, "threads") {
        if (field_integer(thread, "thread") == number)
            return phrase_format("%lld %s", number, field_or_empty(thread, "name"));
    }
    return phrase_format("thread %lld", number);
}

static void draw_device_tracks(struct page *page, bool wants_gpu) {
    const json_t *answer = page->timeline->result, *item;
    struct track track = {(const void *)page->timeline->payload, .names = page->timeline};
    FOR_EACH (item, answer, "tracks") {
        bool is_gpu = field_is(item, "kind", "device_gpu");
        track.count = (int)field_integer(item, "spans");
        track.is_own = field_is(item, "kind", "jgfx");
        track.color = is_gpu ? COLOR_GOOD : track.is_own ? COLOR_FAINT : COLOR_ACCENT;
        track.meaning = is_gpu         ? "on the device's GPU"
                        : track.is_own ? "spent by jgfx, not the program"
                                       : "in the driver";
        if (is_gpu == wants_gpu)
            draw_track(page, &track,
                       is_gpu         ? "draws"
                       : track.is_own ? "   jgfx's own time"
                                      : name_thread(answer, field_integer(item, "thread")).text,
                       track.is_own ? NULL : track_find_call(&track, page->selected_call));
        track.spans += track.count;
    }
}

static struct phrase name_gpu(const char *where, const json_t *timing) {
    return phrase_format("%s on %s, by %s", where, field_or_empty(timing, "renderer"),
                         field_is(timing, "method", "timer_queries") ? "timer queries"
                         : field_is(timing, "method", "mixed") ? "timer queries or the CPU clock"
                                                               : "the CPU clock");
}

static void draw_replay(struct page *page) {
    int draw = page->inspector->call == NO_CALL ? page->inspector->place.draw : NO_DRAW;
    struct track track = {page->view->replayed, page->view->replayed_count, page->view->profile,
                          "in replay", .color = COLOR_WARNING};
    draw_section(page, "Replay",
                 page->view->profile ? name_gpu("each draw alone", page->view->profile->result).text
                                     : timing_why_none(page->inspector));
    if (page->view->profile)
        draw_track(page, &track, "draws",
                   draw >= 0 && draw < track.count ? &track.spans[draw] : NULL);
}

static struct phrase phrase_range(const json_t *series) {
    double least = field_number(series, "min"), most = field_number(series, "max");
    int digits = most < 10;
    return phrase_format("%.*f to %.*f %s", digits, least, digits, most,
                         field_or_empty(series, "unit"));
}

static void draw_telemetry(struct page *page) {
    const json_t *series;
    size_t index;
    struct rect row;
    json_array_foreach(page->series, index, series) {
        if (!take_row(page, SERIES_HEIGHT, &row))
            continue;
        struct rect label = rect_inset(
            (struct rect){row.x, row.y + 4, page->view->axis.x - row.x, row.height - 8}, GAP, 0);
        struct phrase name = field_is(series, "kind", "cpu")
                                 ? phrase_format("cpu %s", field_or_empty(series, "label"))
                                 : phrase_format("%s", field_or_empty(series, "name"));
        const struct point *pointer = split_row(page, &row, "", 0);
        widget_label(cut_top(&label, label.height / 2), FONT_SMALL, COLOR_MUTED, name.text);
        widget_label(label, FONT_SMALL, COLOR_FAINT, phrase_range(series).text);
        ui_fill((struct rect){row.x, row.y + row.height - 1, row.width, 1}, COLOR_RAISED, 0);
        series_draw(series, &page->view->axis, row, pointer);
    }
}

static void draw_sections(struct page *page, const struct reply *telemetry) {
    const json_t *device = json_object_get(page->timeline->result, "device_timing");
    draw_section(page, "Device CPU",
                 span_count(page->timeline) ? "calls by thread, in the live program"
                                            : "this capture holds no call times");
    draw_device_tracks(page, false);
    draw_section(page, "Device GPU",
                 json_is_object(device) ? name_gpu("live", device).text
                                        : "not measured: capture with --gpu-times");
    draw_device_tracks(page, true);
    draw_replay(page);
    draw_section(page, "Device telemetry",
                 !telemetry         ? "Loading…"
                 : telemetry->error ? telemetry->error
                 : json_array_size(page->series)
                     ? "includes jgfx's load; zoom out to see the program alone"
                     : "this capture holds no samples");
    draw_telemetry(page);
}

static void draw_toolbar(const struct page *page, struct rect line) {
    if (widget_button_right(&line, "frame", "Whole frame", !page->view->is_zoomed)) {
        page->view->is_zoomed = false;
        ui_wake_after(0);
    }
    if (page->selected && widget_button_right(&line, "selection", "Selection", false)) {
        show(page->view, page->selected->start, page->selected->start + page->selected->length, 1);
        page->view->is_zoomed = true;
        ui_wake_after(0);
    }
    widget_label(line, FONT_SMALL, COLOR_FAINT,
                 "Wheel zooms, drag pans. GPU lengths are measured, starts are not.");
}

static void draw(struct panel *panel) {
    struct inspector *inspector = panel->inspector;
    struct view *view = panel->state;
    struct request request = inspector_frame_request(inspector, "timeline", &timeline_digest);
    panel_draw_selection(panel);
    struct reply *timeline = panel_ask(inspector, &request, panel->body);
    if (!timeline)
        return;
    request = inspector_request(inspector, "telemetry", (struct place){0, NO_DRAW}, NULL);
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
                        ui_touch("plot", 0, plot),
                        .selected_call = state ? field_integer(state, "call") : NO_CALL};
    view->is_zoomed &= view->frame == inspector->place.frame;
    view->frame = inspector->place.frame;
    view->axis.x = plot.x;
    view->axis.width = plot.width;
    place_replayed(view, timeline,
                   timing_why_none(inspector) ? NULL : inspector->frames[view->frame].profile);
    move_view(view, &page);
    ui_fill(plot, COLOR_WELL, 0);
    axis_draw_ruler(&view->axis, ruler, plot);
    view->scroller.offset -= page.touch.drag.y;
    scroller_begin(&view->scroller, "tracks", panel->body, view->height);
    draw_sections(&page, telemetry);
    scroller_end();
    if (page.y != view->height)
        ui_wake_after(0);
    view->height = page.y;
    draw_toolbar(&page, toolbar);
}

const struct panel_type timeline_panel = {"Timeline", DOCK_MAIN,           'l',
                                          draw,       sizeof(struct view), .finish = finish};
