/* The timeline's rows, in sections by where the times were measured. */
#include "inspector/panels/frame_graph.h"
#include "inspector/panels/timeline.h"
#include "inspector/panels/timing.h"
#include <math.h>

#define TRACK_HEIGHT 24.0f
#define GENERAL_HEIGHT 22.0f
#define SERIES_HEIGHT 36.0f
#define GRAPH_HEIGHT 160.0f
#define COLOR_GENERAL 0x6fd3e0ffu

/* Where a general track is shown. */
enum home {
    HOME_CALLING_THREAD,
    HOME_OTHER_THREAD,
    HOME_NO_THREAD,
    HOME_IDLE_THREAD,
};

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
    if (page->touch.is_tapped && span->call == NO_CALL)
        inspector_select(page->inspector, (struct place){page->view->frame, span->draw});
    else if (page->touch.is_tapped)
        inspector_select_call(page->inspector, span->call);
}

/* Its text is its name, and then a line for each detail. */
static void offer_general_span(const struct page *page, const struct span *span, struct rect row) {
    const char *whole = rows_text(page->timeline, span->name),
               *details = whole + strcspn(whole, "\n");
    char text[4096];
    snprintf(text, sizeof text, "%.*s\n%s, at %s%s",
             details - whole < 1000 ? (int)(details - whole) : 1000, whole,
             span->length > 0 ? phrase_duration(span->length).text : "A mark",
             axis_phrase(&page->view->axis, span->start, 1).text, details);
    widget_offer_copy(row, text);
    if (!page->touch.is_held)
        ui_tooltip(text);
}

static void draw_track(struct page *page, const struct track *track, const char *name,
                       const struct span *selected) {
    struct rect row;
    if (selected && (!page->selected || selected->length > page->selected->length))
        page->selected = selected;
    if (!take_row(page, track->meaning ? TRACK_HEIGHT : GENERAL_HEIGHT, &row))
        return;
    const struct point *pointer =
        split_row(page, &row, name, track->is_own ? track->color : COLOR_MUTED);
    ui_push_clip(row);
    const struct span *span = track_draw(track, &page->view->axis, rect_inset(row, 0, 3), pointer);
    if (selected)
        span_draw_selected(selected, &page->view->axis, rect_inset(row, 0, 3));
    ui_pop_clip();
    if (span && track->meaning)
        offer_span(page, track, span, row);
    else if (span)
        offer_general_span(page, span, row);
}

static uint32_t color_of_state(const char *name) {
    return strcmp(name, "running") == 0              ? COLOR_MUTED
           : strcmp(name, "waiting for a core") == 0 ? COLOR_WARNING
                                                     : COLOR_BAD;
}

static enum home home_of(const json_t *track) {
    return field_integer(track, "thread") ? HOME_CALLING_THREAD
           : field_is_true(track, "idle") ? HOME_IDLE_THREAD
           : field_integer(track, "tid")  ? HOME_OTHER_THREAD
                                          : HOME_NO_THREAD;
}

/* Only the first track of a thread names it. */
static struct phrase name_general_track(const json_t *track, const json_t *previous) {
    const char *title = field_or_empty(track, "title"), *thread = field_text(track, "thread_name");
    if (field_integer(track, "row"))
        return phrase_format("%s", "");
    if (home_of(track) == HOME_CALLING_THREAD || home_of(track) == HOME_NO_THREAD ||
        field_integer(track, "tid") == field_integer(previous, "tid"))
        return phrase_format("%s%s", home_of(track) == HOME_NO_THREAD ? "" : "   ", title);
    struct phrase name = thread ? phrase_format("%s", thread)
                                : phrase_format("tid %lld", field_integer(track, "tid"));
    if (!field_is(track, "category", "stack"))
        phrase_append(&name, ": %s", title);
    return name;
}

/* The first of them begins a section, if that has a title. */
static void draw_general_tracks(struct page *page, enum home home, long long thread,
                                const char *title, const char *place) {
    const json_t *item, *previous = NULL;
    struct track track = {(const void *)page->timeline->payload, .names = page->timeline};
    FOR_EACH (item, page->timeline->result, "tracks") {
        track.spans += track.count;
        track.count = (int)field_integer(item, "spans");
        if (!field_is(item, "kind", "general") || home_of(item) != home ||
            field_integer(item, "thread") != thread)
            continue;
        if (title)
            draw_section(page, title, place);
        title = NULL;
        track.color_of = field_is(item, "category", "thread_state") ? color_of_state : NULL;
        track.color = track.color_of                           ? COLOR_MUTED
                      : field_is(item, "category", "gpu_wait") ? part_color(PART_GPU)
                      : field_is(item, "category", "stack")    ? part_color(PART_PROGRAM)
                      : field_is(item, "category", "cuda")     ? COLOR_GOOD
                                                               : COLOR_GENERAL;
        draw_track(page, &track, name_general_track(item, previous).text, NULL);
        previous = item;
    }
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
        long long thread = field_integer(item, "thread");
        const json_t *next = json_array_get(json_object_get(answer, "tracks"), item_index + 1);
        if (field_is(item, "kind", "general"))
            return;
        if (is_gpu == wants_gpu)
            draw_track(page, &track,
                       is_gpu         ? "draws"
                       : track.is_own ? "   jgfx's own time"
                                      : name_thread(answer, thread).text,
                       track.is_own ? NULL : track_find_call(&track, page->selected_call));
        if (!wants_gpu && !is_gpu &&
            !(field_is(next, "kind", "jgfx") && field_integer(next, "thread") == thread))
            draw_general_tracks(page, HOME_CALLING_THREAD, thread, NULL, NULL);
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

static void draw_frames(struct page *page, bool as_graph) {
    struct rect row;
    if (!page->times.count || !take_row(page, as_graph ? GRAPH_HEIGHT : TRACK_HEIGHT, &row))
        return;
    const struct point *pointer =
        split_row(page, &row, as_graph ? "frame time" : "frames", COLOR_MUTED);
    ui_push_clip(row);
    page_draw_frames(page, rect_inset(row, 0, 3), pointer, as_graph);
    ui_pop_clip();
}

static void draw_track_problems(struct page *page) {
    const json_t *problem;
    FOR_EACH (problem, page->timeline->result, "track_problems")
        draw_section(page, "Not recorded", json_string_value(problem));
}

static void draw_calls(struct page *page) {
    const json_t *device = json_object_get(page->timeline->result, "device_timing");
    struct phrase gpu = name_gpu("live", device);
    phrase_append(&gpu, "; starts %s", field_or_empty(page->timeline->result, "gpu_starts"));
    draw_section(page, "Device CPU",
                 page->timeline->payload_size ? "calls by thread, in the live program"
                                              : "this capture holds no call times");
    draw_device_tracks(page, false);
    draw_section(page, "Device GPU",
                 json_is_object(device) ? gpu.text : "not measured: capture with --gpu-times");
    draw_device_tracks(page, true);
    draw_general_tracks(page, HOME_NO_THREAD, 0, "Other work",
                        "on the device, in the live program");
    draw_general_tracks(
        page, HOME_OTHER_THREAD, 0, "Other threads",
        "their ranges, and their stacks while the drawing thread is long outside GL");
    draw_track_problems(page);
    draw_replay(page);
}

void page_draw_rows(struct page *page, const struct reply *telemetry) {
    bool has_only_times = inspector_has_only_times(page->inspector);
    draw_frames(page, false);
    if (has_only_times)
        draw_frames(page, true);
    else
        draw_calls(page);
    draw_section(page, "Device telemetry",
                 !telemetry                       ? "Loading…"
                 : telemetry->error               ? telemetry->error
                 : !json_array_size(page->series) ? "this capture holds no samples"
                 : has_only_times                 ? ""
                                  : "includes jgfx's load; zoom out to see the program alone");
    draw_telemetry(page);
    draw_general_tracks(page, HOME_IDLE_THREAD, 0, "Waiting threads",
                        "each was on a lock or in a poll whenever it was sampled");
}
