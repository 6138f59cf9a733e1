/* The bottom line: where the times come from, and the main keys. */
#include "inspector/panels/panels.h"

static void draw_timing_source(const struct inspector *inspector, struct rect line) {
    const struct frame *frame = &inspector->frames[inspector->place.frame];
    const struct reply *profile = frame->profile;
    if (!frame->draw_count)
        return;
    if (!profile) {
        widget_label(line, FONT_SMALL, COLOR_FAINT,
                     store_failure(inspector->store, LANE_ANALYSIS) ? "No times: the worker ended."
                                                                    : "Timing the draws…");
        return;
    }
    if (profile->error) {
        widget_label(line, FONT_SMALL, COLOR_BAD,
                     phrase_format("No times: %s", profile->error).text);
        return;
    }
    const json_t *answer = profile->result;
    struct phrase text = phrase_format(
        "Times: median of %s on %s, by %s",
        phrase_count(field_integer(answer, "rounds"), "replay").text,
        field_text(answer, "renderer"),
        field_is(answer, "method", "cpu_clock") ? "the CPU clock and glFinish" : "timer queries");
    widget_label(line, FONT_SMALL, COLOR_MUTED, text.text);
    if (*field_text(answer, "reason"))
        phrase_append(&text, ", because %s", field_text(answer, "reason"));
    if (ui_touch("timing", 0, line).is_hovered)
        ui_tooltip(text.text);
}

void status_draw(struct inspector *inspector, struct rect area) {
    static const char *const hints[][2] = {
        {"D", "device"}, {"A", "attachment"}, {"PgUp PgDn", "frame"}, {"↑ ↓", "draw"}};
    area = rect_inset(area, PADDING, 0);
    for (size_t i = 0; i < COUNT_OF(hints); i++) {
        widget_label_right(&area, FONT_SMALL, COLOR_FAINT, hints[i][1]);
        struct rect key = cut_right(&area, text_width(FONT_SMALL, hints[i][0]) + 10);
        ui_fill(rect_inset(key, 0, 4), COLOR_RAISED, 3);
        widget_label(rect_inset(key, 5, 0), FONT_SMALL, COLOR_MUTED, hints[i][0]);
        cut_right(&area, 14);
    }
    draw_timing_source(inspector, area);
}
