/* The bottom line: long work, where the times come from, and the main keys. */
#include "inspector/shell/shell.h"

/* Shorter work is not worth a flicker. */
#define LONG_WORK_SECONDS 0.7

static bool draw_work(struct inspector *inspector, enum lane lane, struct rect *line) {
    struct server_progress progress;
    const struct request *request = store_work(inspector->store, lane, &progress);
    if (!request || clock_now_seconds() - progress.started < LONG_WORK_SECONDS)
        return false;
    widget_label_left(line, FONT_SMALL, COLOR_TEXT,
                      phrase_format("%s… %.0f s",
                                    request->activity ? request->activity : "Replaying",
                                    clock_now_seconds() - progress.started)
                          .text);
    if (progress.percent >= 0) {
        widget_meter(rect_centered(cut_left(line, 80), 80, 5), (float)progress.percent / 100,
                     COLOR_RAISED, COLOR_ACCENT);
        cut_left(line, GAP);
    }
    if (widget_button_left(line, "cancel", (int)lane, "Cancel", false))
        store_cancel(inspector->store, lane);
    cut_left(line, 2 * GAP);
    return true;
}

static void draw_timing_source(const struct inspector *inspector, struct rect line) {
    const struct frame *frame = inspector_frame(inspector);
    const struct reply *profile = frame->profile;
    if (!profile)
        return;
    if (profile->error) {
        widget_label(line, FONT_SMALL, COLOR_BAD,
                     phrase_format("No times: %s", profile->error).text);
        return;
    }
    const json_t *answer = profile->result;
    struct phrase text = phrase_format(
        "Times: median of %s on %s, by %s",
        phrase_count(field_integer(answer, "rounds"), "replay").text,
        field_or_empty(answer, "renderer"),
        field_is(answer, "method", "cpu_clock") ? "the CPU clock and glFinish" : "timer queries");
    widget_label(line, FONT_SMALL, COLOR_MUTED, text.text);
    if (*field_or_empty(answer, "reason"))
        phrase_append(&text, ", because %s", field_or_empty(answer, "reason"));
    if (ui_touch("timing", 0, line).is_hovered)
        ui_tooltip(text.text);
}

void status_draw(struct inspector *inspector, struct rect area) {
    static const char *const hints[][2] = {
        {"?", "all keys"}, {"PgUp PgDn", "frame"}, {"↑ ↓", "draw"}};
    area = rect_inset(area, PADDING, 0);
    if (ui_touch("keys", 0, (struct rect){area.x + area.width - 80, area.y, 80, area.height})
            .is_clicked)
        keys_show_help();
    for (size_t i = 0; i < COUNT_OF(hints); i++) {
        widget_label_right(&area, FONT_SMALL, COLOR_FAINT, hints[i][1]);
        struct rect key = cut_right(&area, text_width(FONT_SMALL, hints[i][0]) + 10);
        ui_fill(rect_inset(key, 0, 4), COLOR_RAISED, 3);
        widget_label(rect_inset(key, 5, 0), FONT_SMALL, COLOR_MUTED, hints[i][0]);
        cut_right(&area, 14);
    }
    bool is_working = false;
    for (int lane = 0; lane < LANE_COUNT; lane++)
        is_working |= draw_work(inspector, lane, &area);
    if (store_has_cancelled(inspector->store) &&
        widget_button_left(&area, "resume", 0, "Resume what was cancelled", false))
        store_resume(inspector->store);
    if (*inspector->remark.text)
        widget_label(area, FONT_SMALL, COLOR_GOOD, inspector->remark.text);
    else if (!is_working)
        draw_timing_source(inspector, area);
}
