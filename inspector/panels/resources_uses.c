/* The calls that read and write one object. A click goes there. */

#include "inspector/panels/resources.h"
#include <string.h>

#define PAGE 100

static struct request page_request(struct uses *uses, const struct inspector *inspector, int row) {
    struct request request = inspector_frame_request(inspector, "uses", NULL);
    request_add(&request, "{s:I,s:i,s:i}", "resource", uses->resource, "first", row - row % PAGE,
                "count", PAGE);
    request.lane = navigation_lane(inspector, LANE_STEPPING);
    return request;
}

static void draw_use(struct inspector *inspector, const json_t *use, struct rect line,
                     struct touch touch) {
    bool writes = field_is_true(use, "writes"), is_draw = field_is_true(use, "is_draw");
    struct phrase role = phrase_format("%s", field_or_empty(use, "role")),
                  where = phrase_format(is_draw ? "draw %lld" : "call %lld",
                                        field_integer(use, is_draw ? "draw" : "call"));
    for (char *joint; (joint = strchr(role.text, '_'));)
        *joint = ' ';
    if (field_integer(use, "call") == inspector_selected_call(inspector))
        ui_fill(line, COLOR_SELECTION, 4);
    widget_offer_copy(
        line, phrase_format("%s, %s: %s", where.text, role.text, field_or_empty(use, "text")).text);
    line = rect_inset(line, GAP, 0);
    widget_label(cut_left(&line, 38), FONT_SMALL, writes ? COLOR_WARNING : COLOR_GOOD,
                 !writes                       ? "read"
                 : field_is_true(use, "reads") ? "both"
                                               : "write");
    widget_label_left(&line, FONT_TEXT, COLOR_ACCENT, where.text);
    widget_label_right(&line, FONT_SMALL, COLOR_FAINT, role.text);
    widget_label(line, FONT_SMALL, COLOR_MUTED,
                 field_or_empty(use, is_draw && *field_or_empty(use, "group") ? "group" : "name"));
    if (touch.is_hovered)
        ui_tooltip(phrase_format("%s", field_or_empty(use, "text")).text);
    if (touch.is_clicked)
        inspector_select_located(inspector, use);
}

static void draw_title(struct inspector *inspector, const json_t *item, struct rect line) {
    line = rect_inset(line, PADDING, 0);
    if (widget_link_right(&line, "uses", 0, "Close"))
        navigation_follow(inspector, "", 0);
    if (field_is(item, "kind", "texture") && field_integer(item, "levels") &&
        widget_link_right(&line, "uses", 1, "Show"))
        inspector_show(inspector, subject_of_texture(inspector, item));
    widget_label(
        line, FONT_SMALL, COLOR_TEXT,
        phrase_format("Uses of %s", phrase_object(field_or_empty(item, "kind"), item).text).text);
}

void uses_draw(struct uses *uses, struct inspector *inspector, const json_t *item,
               struct rect area) {
    struct scroller *scroller = &uses->scroller;
    struct rect line;
    struct touch touch;
    if (uses->resource != field_integer(item, "resource"))
        scroller->offset = 0;
    uses->resource = field_integer(item, "resource");
    ui_fill(cut_left(&area, 1), COLOR_BORDER, 0);
    draw_title(inspector, item, cut_top(&area, ROW_HEIGHT));
    struct request request = page_request(uses, inspector, 0);
    const struct reply *page = panel_ask(inspector, &request, area);
    int total = page ? (int)field_integer(page->result, "total") : 0;
    if (page && !total)
        widget_message(area, COLOR_FAINT, "This frame neither reads nor writes it.");
    if (!total)
        return;
    scroller_begin(scroller, "use list", area, total * (double)ROW_HEIGHT);
    for (int row = scroller_first_row(scroller, 0, ROW_HEIGHT);
         row < total && scroller_row(scroller, row * (double)ROW_HEIGHT, ROW_HEIGHT, &line, &touch);
         row++) {
        request = page_request(uses, inspector, row);
        page = store_ask(inspector->store, &request);
        const json_t *use =
            json_array_get(json_object_get(reply_result(page), "uses"), (size_t)(row % PAGE));
        if (use)
            draw_use(inspector, use, line, touch);
    }
    scroller_end();
}
