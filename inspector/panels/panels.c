#include "inspector/panels/panels.h"

struct panel panel_begin(struct rect area, const char *title) {
    ui_fill(area, COLOR_PANEL, ROUNDING);
    struct rect bar = rect_inset(cut_top(&area, BAR_HEIGHT), PADDING, 0);
    widget_label_left(&bar, FONT_BOLD, COLOR_TEXT, title);
    cut_bottom(&area, ROUNDING / 2);
    return (struct panel){bar, area};
}

void panel_end(void) {
    ui_set_opacity(1);
}

const json_t *panel_state(const struct inspector *inspector, struct panel *panel) {
    const struct reply *state = inspector->state.reply;
    if (inspector->state.is_loading) {
        widget_label_right(&panel->bar, FONT_SMALL, COLOR_WARNING, "Loading…");
        ui_set_opacity(STALE_OPACITY);
    } else if (!state) {
        widget_message(panel->body, COLOR_FAINT, "This frame has no draws.");
    } else if (state->error) {
        widget_message(panel->body, COLOR_FAINT, "This draw could not be replayed.");
    }
    return state ? state->result : NULL;
}

const json_t *panel_program_state(const struct inspector *inspector, struct panel *panel) {
    const json_t *state = panel_state(inspector, panel);
    if (!state)
        return NULL;
    if (!state_uses_program(state))
        widget_message(panel->body, COLOR_FAINT,
                       phrase_format("A %s runs no program.", field_text(state, "kind")).text);
    else if (!json_array_size(json_object_get(state, "programs")))
        widget_message(panel->body, COLOR_WARNING, "No program is in use.");
    else
        return state;
    return NULL;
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
    if (!frame->check)
        return (struct verdict){COLOR_FAINT, "is being checked…", {""}};
    if (frame->check->error)
        return (struct verdict){COLOR_BAD, "could not be checked",
                                phrase_format("%s", frame->check->error)};
    return describe_check(json_array_get(json_object_get(frame->check->result, "frames"), 0));
}
