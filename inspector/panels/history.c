/* The history of the pixel that was clicked in the picture. */
#include "inspector/panels/history.h"
#include "inspector/client/draw_list.h"
#include "inspector/panels/debugger.h"
#include <string.h>

/* The question stays as it is while the picture shows the same image, so that stepping along the
 * history does not ask for it anew. */
struct asked {
    unsigned clicks;
    struct phrase image; /* tells images apart */
    struct request request;
    long long chosen_call;   /* by a click on its row, which may show another image */
    long long followed_call; /* last scrolled into sight */
};

static void finish(void *state) {
    struct asked *asked = state;
    request_keep(&asked->request, NULL);
}

static struct phrase identify(const struct inspector *inspector, const json_t *image) {
    return phrase_format("%d %s %s %lld %lld %lld %lld", inspector->place.frame,
                         field_or_empty(image, "object"), field_or_empty(image, "attachment"),
                         field_integer(image, "name"), field_integer(image, "level"),
                         field_integer(image, "layer"), field_integer(image, "sample"));
}

static struct request request_for(const struct inspector *inspector, const json_t *image) {
    struct request request = json_object_get(image, "name")
                                 ? inspector_request_at(inspector, "pixel", inspector->place, NULL)
                                 : inspector_frame_request(inspector, "pixel", NULL);
    request_add(&request, "{s:i,s:i,s:I,s:b}", "x", inspector->pixel.x, "y", inspector->pixel.y,
                "sample", field_integer(image, "sample"), "whole_frame", true);
    if (*field_or_empty(image, "attachment"))
        request_add(&request, "{s:s}", "attachment", field_text(image, "attachment"));
    else if (json_object_get(image, "target"))
        request_add(&request, "{s:I,s:I,s:I}", "texture", field_integer(image, "name"), "level",
                    field_integer(image, "level"), "layer", field_integer(image, "layer"));
    else if (json_object_get(image, "name"))
        request_add(&request, "{s:I}", "renderbuffer", field_integer(image, "name"));
    request.lane = LANE_EXPLAINING;
    request.activity = "Following the pixel";
    return request;
}

static struct badge update(struct panel *panel) {
    struct inspector *inspector = panel->inspector;
    struct asked *asked = panel->state;
    const struct shown *picture = &inspector->picture;
    bool is_new_click = inspector->pixel.clicks != asked->clicks;
    if (!inspector->pixel.clicks || picture->is_loading || !picture->reply ||
        !picture->reply->result)
        return (struct badge){0};
    struct phrase image = identify(inspector, picture->reply->result);
    bool is_on_chosen_row = asked->chosen_call &&
                            asked->chosen_call == field_integer(inspector_state(inspector), "call");
    if (is_new_click || (strcmp(image.text, asked->image.text) != 0 && !is_on_chosen_row)) {
        asked->chosen_call = asked->followed_call = 0;
        asked->clicks = inspector->pixel.clicks;
        asked->image = image;
        struct request request = request_for(inspector, picture->reply->result);
        request_keep(&asked->request, &request);
    }
    if (is_new_click) {
        store_revive(inspector->store);
        /* Those two are for working with the picture in sight. */
        struct desk *desk = panel->desk;
        if (!desk->was_chosen[panel->type->dock] ||
            !(panel_is_in_front(desk->panels[PANEL_probe]) ||
              panel_is_in_front(desk->panels[PANEL_shaders])))
            panel_bring_forward(panel);
        ui_wake_after(0);
    }
    return (struct badge){0};
}

static void choose(struct asked *asked, struct inspector *inspector, const json_t *event) {
    asked->chosen_call = field_integer(event, "call");
    if (json_is_integer(json_object_get(event, "draw")))
        inspector_select(inspector, (struct place){asked->request.place.frame,
                                                   (int)field_integer(event, "draw")});
    else
        inspector_select_call(inspector, asked->chosen_call);
}

/* The last event that the picture shows the result of, or else the first. */
static size_t find_open_event(const struct inspector *inspector, const json_t *events) {
    size_t index = json_array_size(events) - 1;
    for (; index && !subject_is_whole_frame(&inspector->subject); index--) {
        const json_t *event = json_array_get(events, index), *draw = json_object_get(event, "draw");
        if (inspector->call != NO_CALL ? field_integer(event, "call") <= inspector->call
            : json_is_integer(draw)
                ? json_integer_value(draw) <= inspector->place.draw
                : field_integer(event, "call") <= field_integer(inspector_state(inspector), "call"))
            break;
    }
    return index;
}

static bool is_selected(const struct inspector *inspector, const json_t *event) {
    const json_t *draw = json_object_get(event, "draw");
    return inspector->call != NO_CALL
               ? inspector->call == field_integer(event, "call")
               : json_is_integer(draw) && json_integer_value(draw) == inspector->place.draw;
}

/* NULL until it has come. Unless there is a search, the Draws panel has asked for it already. */
static const struct draw_list *ask_for_draws(struct asked *asked, struct inspector *inspector) {
    struct request request = inspector_request(
        inspector, "tree", (struct place){asked->request.place.frame, NO_DRAW}, &draw_list_digest);
    request.lane = navigation_lane(inspector, LANE_STEPPING);
    const struct reply *reply = store_ask(inspector->store, &request);
    return reply ? reply->data : NULL;
}

/* As the Draws panel has it. */
static const char *title_of(const struct draw_list *list, const json_t *event) {
    const json_t *draw = json_object_get(event, "draw");
    /* Headings only move a draw's row down. */
    for (json_int_t i = json_integer_value(draw);
         list && json_is_integer(draw) && i < list->row_count; i++) {
        const struct draw_row *row = &list->rows[i];
        if (row->kind == ROW_DRAW && row->draw == json_integer_value(draw))
            return rows_text(list->answer, row->label >= 0 ? row->label : row->name);
    }
    return field_or_empty(event, "name");
}

/* Takes the reference to `step`. */
static void debug(struct panel *panel, json_t *step, const json_t *answer, const json_t *event) {
    struct asked *asked = panel->state;
    asked->chosen_call = field_integer(event, "call");
    json_object_set(step, "frame", json_object_get(asked->request.fields, "frame"));
    json_object_set(step, "draw", json_object_get(event, "draw"));
    if (field_is(step, "stage", "fragment")) {
        json_object_set(step, "x", json_object_get(answer, "x"));
        json_object_set(step, "y", json_object_get(answer, "y"));
    }
    debugger_start(panel->desk, step, (int)field_integer(event, "line"));
}

static void draw_events(struct panel *panel, struct rect area, const json_t *answer) {
    struct inspector *inspector = panel->inspector;
    struct asked *asked = panel->state;
    const json_t *events = json_object_get(answer, "events"), *event;
    const char *attachment = field_or_empty(json_object_get(answer, "image"), "attachment"),
               *plane = strcmp(attachment, "depth") == 0 || strcmp(attachment, "stencil") == 0
                            ? attachment
                            : "color";
    size_t index, open = find_open_event(inspector, events);
    const struct draw_list *list = ask_for_draws(asked, inspector);
    struct sheet sheet = sheet_begin("pixel events", area, 0);
    json_array_foreach(events, index, event) {
        struct rect line;
        float top = sheet.y;
        if (sheet_take(&sheet, HISTORY_LINE, &line)) {
            struct touch touch = ui_touch("event", (int)index, line);
            ui_fill(line,
                    is_selected(inspector, event) ? COLOR_SELECTION
                    : index == open               ? COLOR_RAISED
                    : touch.is_hovered            ? COLOR_HOVER
                                                  : 0,
                    4);
            history_draw_summary(line, event, title_of(list, event), plane, index == open,
                                 touch.is_hovered);
            if (touch.is_clicked)
                choose(asked, inspector, event);
        }
        if (index != open)
            continue;
        json_t *step = history_draw_details(&sheet, event);
        if (step)
            debug(panel, step, answer, event);
        if (asked->followed_call != field_integer(event, "call") &&
            (top < area.y || sheet.y > area.y + area.height)) {
            float bottom_aligned = sheet.y + GAP - area.height;
            ui_scroll_to((top < bottom_aligned || top < area.y ? top : bottom_aligned) -
                         sheet.content.y);
        }
        asked->followed_call = field_integer(event, "call");
    }
    sheet_end(&sheet);
}

static void draw(struct panel *panel) {
    struct inspector *inspector = panel->inspector;
    struct asked *asked = panel->state;
    if (!asked->clicks) {
        widget_message(panel->body, COLOR_FAINT,
                       "Click a pixel in the picture to see the calls that touched it.");
        return;
    }
    const struct reply *reply = panel_ask(inspector, &asked->request, panel->body);
    if (!reply)
        return;
    const json_t *answer = reply->result, *image = json_object_get(answer, "image");
    struct rect heading = rect_inset(cut_top(&panel->body, ROW_HEIGHT), PADDING, 0);
    struct phrase subject =
        phrase_format("of %s%s", field_is(image, "object", "window") ? "the " : "",
                      phrase_object(field_or_empty(image, "object"), image).text);
    if (*field_or_empty(image, "attachment") && !field_is(image, "attachment", "color0"))
        phrase_append(&subject, ", %s", field_or_empty(image, "attachment"));
    if (field_integer(image, "samples") > 1)
        phrase_append(&subject, ", sample %lld", field_integer(answer, "sample"));
    cut_left(&heading, GAP);
    widget_label_left(
        &heading, FONT_CODE, COLOR_ACCENT,
        phrase_format("%lld, %lld", field_integer(answer, "x"), field_integer(answer, "y")).text);
    widget_label_right(&heading, FONT_SMALL, COLOR_FAINT, "squares: before, output, after");
    widget_label(heading, FONT_SMALL, COLOR_MUTED, subject.text);
    const char *doubt = field_text(json_object_get(answer, "check"), "reason");
    if (!panel_draw_check(&panel->body, answer) && doubt)
        widget_label_or_tip(rect_inset(cut_top(&panel->body, ROW_HEIGHT), PADDING, 0), FONT_SMALL,
                            COLOR_FAINT, phrase_format("Not checked: %s.", doubt).text);
    if (json_array_size(json_object_get(answer, "events")))
        draw_events(panel, panel->body, answer);
    else
        widget_message(panel->body, COLOR_FAINT, "No call of this frame touched the pixel.");
}

const struct panel_type history_panel = {
    "Pixel", DOCK_BOTTOM, 'p', draw, sizeof(struct asked), .finish = finish, .update = update};
