#include "inspector/panels/panels.h"
#include <math.h>

#define TOOLBAR_HEIGHT 28.0f

struct rect panel_toolbar(struct panel *panel) {
    struct rect line = rect_inset(cut_top(&panel->body, TOOLBAR_HEIGHT), PADDING, 0);
    cut_bottom(&line, GAP);
    return line;
}

struct reply *panel_ask(struct inspector *inspector, const struct request *request,
                        struct rect area) {
    struct reply *reply = store_ask(inspector->store, request);
    if (!reply)
        widget_message(area, COLOR_FAINT, "Loading…");
    else if (reply->error)
        widget_message(area, COLOR_WARNING, phrase_sentence(reply->error).text);
    return reply && reply->result ? reply : NULL;
}

bool panel_draw_check(struct rect *area, const json_t *answer) {
    const json_t *check = json_object_get(answer, "check");
    if (!field_is(check, "verdict", "failed"))
        return false;
    widget_label_or_tip(
        rect_inset(cut_top(area, ROW_HEIGHT), PADDING, 0), FONT_SMALL, COLOR_BAD,
        phrase_format("Check failed, so do not trust this: %s.", field_or_empty(check, "reason"))
            .text);
    return true;
}

void panel_draw_selection(struct panel *panel) {
    const struct inspector *inspector = panel->inspector;

    struct phrase title = phrase_format("Frame %lld", inspector_frame(inspector)->number);
    const json_t *state = inspector_state(inspector);
    if (inspector->call != NO_CALL)
        phrase_append(&title, ", call %lld", inspector->call);
    else if (inspector->place.draw != NO_DRAW)
        phrase_append(&title, ", draw %d", inspector->place.draw);
    widget_label_left(&panel->bar, FONT_BOLD, COLOR_TEXT, title.text);
    if (state && edits_skip_call(inspector, field_integer(state, "call")))
        widget_label_left(&panel->bar, FONT_SMALL, COLOR_WARNING, "switched off");
    widget_offer_copy(panel->bar, field_or_empty(state, "text"));
    widget_label_or_tip(panel->bar, FONT_CODE, COLOR_MUTED, field_or_empty(state, "text"));
}

const json_t *panel_state(struct panel *panel) {
    const struct inspector *inspector = panel->inspector;

    const struct reply *state = inspector->state.reply;
    if (inspector->state.is_loading) {
        widget_label_right(&panel->bar, FONT_SMALL, COLOR_WARNING, "Loading…");
        ui_set_opacity(STALE_OPACITY);
    } else if (!state) {
        widget_message(panel->body, COLOR_FAINT, "This frame has no draws.");
    } else if (state->error) {
        widget_message(panel->body, COLOR_FAINT, "This draw could not be replayed.");
    }
    return reply_result(state);
}

static bool has_fixed_function(const json_t *state) {
    const json_t *entry;
    FOR_EACH (entry, state, "state") {
        if (json_object_get(entry, "words"))
            return true;
    }
    return false;
}

const json_t *panel_program_state(struct panel *panel) {
    const json_t *state = panel_state(panel);
    if (!state)
        return NULL;
    if (!state_uses_program(state))
        widget_message(panel->body, COLOR_FAINT,
                       phrase_format("A %s runs no program.", field_or_empty(state, "kind")).text);
    else if (!json_array_size(json_object_get(state, "programs")) && has_fixed_function(state))
        widget_message(panel->body, COLOR_FAINT,
                       "No GLSL program is in use. The State panel shows what does its work.");
    else if (!json_array_size(json_object_get(state, "programs")))
        widget_message(panel->body, COLOR_WARNING, "No program is in use.");
    else
        return state;
    return NULL;
}

void panel_draw_number(struct rect cell, const json_t *value, int digits, uint32_t color) {
    struct phrase text = phrase_value(value);
    for (; json_is_real(value) && digits > 0; digits--) {
        text = phrase_format("%.*g", digits, json_real_value(value));
        if (text_width(FONT_CODE, text.text) + GAP <= cell.width)
            break;
    }
    widget_label_right(&cell, FONT_CODE, color, text.text);
}

void panel_choose_number(struct rect *line, const char *id, long long shown, long long last,
                         int *chosen) {
    char text[12];
    snprintf(text, sizeof text, "%lld", shown);
    widget_label_left(line, FONT_SMALL, COLOR_MUTED, id);
    struct rect field = cut_left(line, fmaxf(30, text_width(FONT_TEXT, text) + 3 * GAP));
    cut_left(line, 3);
    if (ui_text_field(phrase_format("%s field", id).text,
                      rect_centered(field, field.width, ROW_HEIGHT + 2), text, 10,
                      "") != UI_UNCHANGED)
        *chosen = abs((int)strtol(text, NULL, 10));
    if (widget_button_left(line, id, 0, "−", false) && shown > 0)
        *chosen = (int)shown - 1;
    if (widget_button_left(line, id, 1, "+", false) && shown < last)
        *chosen = (int)shown + 1;
    cut_left(line, GAP);
}

bool panel_draw_editable(const json_t *item, int index, struct rect area) {
    struct touch touch = ui_touch("value", index, area);
    if (field_is_true(item, "edited"))
        ui_fill(rect_inset(area, -3, 0), COLOR_WITH_ALPHA(COLOR_KEYWORD, 36), 4);
    if (touch.is_hovered)
        ui_outline(rect_inset(area, -3, 0), COLOR_KEYWORD, 4);
    return touch.is_clicked;
}

void panel_pick_pixel(struct inspector *inspector, const struct viewer *viewer, struct rect area) {
    if (viewer->has_pixel && viewer->is_tapped)
        inspector->pixel =
            (struct pixel){viewer->pixel_x, viewer->pixel_y, inspector->pixel.clicks + 1};
    if (inspector->pixel.clicks)
        viewer_mark_pixel(viewer, area, inspector->pixel.x, inspector->pixel.y);
}

static struct verdict describe_check(const json_t *check) {
    long long pixels = field_integer(check, "pixels"),
              differing_reads = field_integer(check, "differing_reads");
    if (field_is(check, "verdict", "differs"))
        return (struct verdict){COLOR_BAD, "differs from the device",
                                phrase_format("%lld of %lld pixels, by up to %lld of 255",
                                              field_integer(check, "differing_pixels"), pixels,
                                              field_integer(check, "largest_difference"))};
    if (differing_reads)
        return (struct verdict){COLOR_BAD, "differs from the device",
                                phrase_format("%lld of %lld glReadPixels results", differing_reads,
                                              field_integer(check, "reads"))};
    if (field_is(check, "verdict", "matches"))
        return (struct verdict){COLOR_GOOD, "matches the device",
                                phrase_format("all %lld pixels", pixels)};
    if (field_is(check, "verdict", "no_reference"))
        return (struct verdict){COLOR_WARNING, "is unchecked", {"no picture from the device"}};
    if (field_is(check, "verdict", "unfinished"))
        return (struct verdict){COLOR_WARNING, "is unchecked", {"the capture ends inside it"}};
    return (struct verdict){COLOR_BAD, "could not be checked", {"a picture could not be read"}};
}

struct verdict panel_verdict(const struct inspector *inspector, const struct frame *frame) {
    if (!frame->check && store_failure(inspector->store, LANE_ANALYSIS))
        return (struct verdict){COLOR_BAD, "could not be checked", {"the worker ended"}};
    if (!frame->check && edits_current(inspector))
        return (struct verdict){COLOR_WARNING, "is unchecked", {"undo the edits to check it"}};
    if (!frame->check && store_has_cancelled(inspector->store))
        return (struct verdict){COLOR_WARNING, "is unchecked", {"that was cancelled"}};
    if (!frame->check)
        return (struct verdict){COLOR_FAINT, "is being checked…", {""}};
    if (frame->check->error)
        return (struct verdict){COLOR_BAD, "could not be checked",
                                phrase_format("%s", frame->check->error)};
    return describe_check(json_array_get(json_object_get(frame->check->result, "frames"), 0));
}
