/* Every call of the open frame. A worker gives their indices, and then the pages in sight. */
#include "inspector/panels/draws.h"
#include "inspector/client/bisect.h"
#include <string.h>

#define PAGE 64
/* From here on there is room for each call's thread and context. */
#define WIDE 560.0f

static int call_count(const struct calls *calls) {
    return calls->shown.reply ? (int)(calls->shown.reply->payload_size / sizeof(uint32_t)) : 0;
}

static long long call_at(const struct calls *calls, int row) {
    return ((const uint32_t *)calls->shown.reply->payload)[row];
}

static double key_at(const void *calls, int row) {
    return (double)call_at(calls, row);
}

static struct request request_for(const struct inspector *inspector, const char *query) {
    struct request request = inspector_frame_request(inspector, query, NULL);
    request_add(&request, "{s:s*}", "search", navigation_search(inspector));
    request.lane =
        navigation_search(inspector) ? navigation_lane(inspector, LANE_STEPPING) : LANE_STEPPING;
    request.activity = "Listing the calls";
    return request;
}

/* NULL until its page has come. */
static const json_t *describe_row(const struct calls *calls, struct inspector *inspector, int row) {
    if (calls->shown.is_loading)
        return NULL;
    struct request request = request_for(inspector, "calls");
    request_add(&request, "{s:I,s:i}", "first", call_at(calls, row - row % PAGE), "count", PAGE);
    const struct reply *page = store_ask(inspector->store, &request);
    return json_array_get(json_object_get(reply_result(page), "calls"), (size_t)(row % PAGE));
}

static void draw_text(const json_t *call, struct rect line, struct touch touch) {
    const char *text = field_or_empty(call, "text"), *arguments = text + strcspn(text, "(");
    bool is_bad = *field_or_empty(call, "error") || !field_is_true(call, "returned"),
         is_draw = json_is_integer(json_object_get(call, "draw"));
    widget_offer_copy(line, text);
    if (line.width > WIDE)
        widget_label_right(&line, FONT_SMALL, COLOR_FAINT,
                           phrase_format("thread %lld, context %lld", field_integer(call, "thread"),
                                         field_integer(call, "context"))
                               .text);
    if (line.width > WIDE && is_bad)
        widget_label_right(&line, FONT_SMALL, COLOR_BAD, field_or_empty(call, "error"));
    if (is_draw)
        widget_label_right(&line, FONT_SMALL, COLOR_FAINT,
                           phrase_format("draw %lld", field_integer(call, "draw")).text);
    widget_label(cut_left(&line, text_width(FONT_TEXT, field_or_empty(call, "name"))), FONT_TEXT,
                 is_bad    ? COLOR_BAD
                 : is_draw ? COLOR_ACCENT
                           : COLOR_TEXT,
                 field_or_empty(call, "name"));
    if (!widget_label(line, FONT_SMALL, COLOR_MUTED, arguments) && touch.is_hovered)
        ui_tooltip(phrase_format("%s", text).text);
}

static void draw_row(const struct calls *calls, struct inspector *inspector, int row,
                     struct rect line, struct touch touch) {
    const json_t *call = describe_row(calls, inspector, row);
    size_t digits = strlen(phrase_format("%lld", call_at(calls, call_count(calls) - 1)).text);
    bool is_selected = call_at(calls, row) == calls->selected;
    if (is_selected)
        ui_fill(line, COLOR_SELECTION, 4);
    row_bookmark(inspector, call_at(calls, row), line);
    line = rect_inset(line, GAP, 0);
    struct rect number = cut_left(&line, (float)digits * text_width(FONT_SMALL, "4"));
    widget_label_right(&number, FONT_SMALL, is_selected ? COLOR_TEXT : COLOR_FAINT,
                       phrase_format("%lld", call_at(calls, row)).text);
    cut_left(&line, 8);
    if (call)
        draw_text(call, line, touch);
    else
        widget_label(line, FONT_TEXT, COLOR_FAINT, "…");
    if (touch.is_clicked)
        inspector_select_call(inspector, call_at(calls, row));
}

void calls_draw(struct calls *calls, struct inspector *inspector, struct rect area) {
    struct scroller *scroller = &calls->outline.scroller;
    struct request request = request_for(inspector, "search");
    struct reply *reply = store_ask(inspector->store, &request);
    struct rect line;
    struct touch touch;
    outline_keep(&calls->shown, reply, inspector->place);
    if (inspector_selected_call(inspector) != NO_CALL)
        calls->selected = inspector_selected_call(inspector);
    outline_begin(&calls->outline, inspector, area,
                  (struct contents){
                      call_count(calls) * (double)ROW_HEIGHT,
                      bisect(key_at, calls, 0, call_count(calls) - 1, (double)calls->selected) *
                          (double)ROW_HEIGHT,
                      !reply ? ""
                             : phrase_count(call_count(calls),
                                            navigation_search(inspector) ? "matching call" : "call")
                                   .text,
                      !reply         ? "Loading…"
                      : reply->error ? reply->error
                                     : "No call matches; Enter tries other frames"});
    for (int row = scroller_first_row(scroller, calls->outline.top, ROW_HEIGHT);
         row < call_count(calls) &&
         scroller_row(scroller, calls->outline.top + row * (double)ROW_HEIGHT, ROW_HEIGHT, &line,
                      &touch);
         row++)
        draw_row(calls, inspector, row, line, touch);
    scroller_end();
}
