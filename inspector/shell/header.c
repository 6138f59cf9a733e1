/* The top line: the file, the verdict and the count of notices. */
#include "inspector/model/frame_times.h"
#include "inspector/shell/report_dialog.h"
#include "inspector/shell/shell.h"
#include <math.h>

#define CHIP_HEIGHT 26.0f
#define DOT_WIDTH 16.0f

static void draw_notice_count(struct desk *desk, struct rect *line) {
    long long count = (long long)json_array_size(store_notices(desk->inspector->store));
    struct phrase text = count ? phrase_count(count, "notice") : phrase_format("No notices");
    struct rect chip = cut_right(line, text_width(FONT_TEXT, text.text) + 2 * PADDING);
    chip = rect_centered(chip, chip.width, CHIP_HEIGHT);
    struct touch touch = ui_touch("notices", 0, chip);
    uint32_t color = count ? COLOR_WARNING : COLOR_MUTED;
    ui_fill(chip, COLOR_WITH_ALPHA(color, touch.is_hovered ? 64 : 28), ROUNDING);
    widget_label(rect_inset(chip, PADDING, 0), FONT_TEXT, color, text.text);
    if (touch.is_clicked)
        panel_raise(desk->panels[PANEL_notices]);
    cut_right(line, GAP);
}

static void draw_verdict(const struct inspector *inspector, struct rect *line) {
    const struct frame *frame = inspector_frame(inspector);
    struct verdict verdict = panel_verdict(inspector, frame);
    struct phrase text = phrase_format("Replay of frame %lld %s", frame->number, verdict.summary);
    float width = DOT_WIDTH + text_width(FONT_TEXT, text.text) + 2 * PADDING +
                  (*verdict.detail.text ? text_width(FONT_SMALL, verdict.detail.text) + 8 : 0);
    struct rect chip = cut_right(line, fminf(width, line->width * 0.7f));
    chip = rect_centered(chip, chip.width, CHIP_HEIGHT);
    if (ui_touch("verdict", 0, chip).is_hovered && *verdict.detail.text)
        ui_tooltip(verdict.detail.text);
    ui_fill(chip, COLOR_WITH_ALPHA(verdict.color, 28), ROUNDING);
    chip = rect_inset(chip, PADDING, 0);
    widget_dot(cut_left(&chip, DOT_WIDTH / 2), verdict.color);
    cut_left(&chip, DOT_WIDTH / 2);
    widget_label_left(&chip, FONT_TEXT, verdict.color, text.text);
    widget_label(chip, FONT_SMALL, COLOR_MUTED, verdict.detail.text);
    cut_right(line, PADDING);
}

static void draw_host(const char *host, struct rect *line) {
    struct phrase text = phrase_format("Replaying on %s", host);
    float width = text_width(FONT_TEXT, text.text) + 2 * PADDING;
    struct rect chip = cut_right(line, fminf(width, line->width * 0.3f));
    chip = rect_centered(chip, chip.width, CHIP_HEIGHT);
    ui_fill(chip, COLOR_WITH_ALPHA(COLOR_ACCENT, 40), ROUNDING);
    widget_label(rect_inset(chip, PADDING, 0), FONT_TEXT, COLOR_ACCENT, text.text);
    cut_right(line, GAP);
}

void header_draw(struct desk *desk, struct rect area) {
    struct inspector *inspector = desk->inspector;
    const json_t *info = inspector->info->result, *device = json_object_get(info, "device");
    const char *program = json_string_value(json_array_get(json_object_get(info, "command"), 0));
    struct phrase origin = phrase_format("%s", program ? program : "Captured");
    if (*field_or_empty(device, "GL_RENDERER"))
        phrase_append(&origin, " on %s", field_or_empty(device, "GL_RENDERER"));
    bool has_calls = !inspector_has_only_times(inspector);
    if (has_calls) {
        draw_notice_count(desk, &area);
        draw_verdict(inspector, &area);
    } else {
        phrase_append(&origin, ": frame times only%s",
                      field_is_true(info, "complete") ? "" : ", and cut short");
    }
    if (inspector->host)
        draw_host(inspector->host, &area);
    cut_left(&area, PADDING);
    widget_label_left(&area, FONT_BOLD, COLOR_ACCENT, "jgfx");
    if (widget_button_left(&area, "open", 0, "Open…", false))
        application_ask_for_file(NULL);
    if (has_calls && widget_button_left(&area, "report", 0, "Report…", false))
        report_dialog_open(inspector);
    cut_left(&area, GAP);
    widget_label_left(&area, FONT_BOLD, COLOR_TEXT, inspector->file_name);
    cut_left(&area, GAP);
    widget_label(area, FONT_SMALL, COLOR_FAINT, origin.text);
}
