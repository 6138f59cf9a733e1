/* Mistakes and waste, each with links to where it shows and to the call to blame. */
#include "inspector/panels/debugger.h"
#include "inspector/panels/links.h"
#include <string.h>

/* With more draws than this, checking every frame would hold up the verdicts and the times. */
#define FEW_DRAWS 2000
#define MARK_WIDTH 10.0f

struct view {
    bool has_other_scope; /* the user has turned "All frames" from how it starts */
    bool has_come_forward;
    bool checks_shaders;
};

static bool covers_all_frames(const struct view *view, const struct inspector *inspector) {
    long long draws = 0;
    for (int i = 0; i < inspector->frame_count; i++)
        draws += inspector->frames[i].draw_count;
    return inspector->frame_count == 1 || (draws <= FEW_DRAWS) != view->has_other_scope;
}

/* NULL until it has come. The picture and the verdict go first. */
static const struct reply *ask(const struct view *view, struct inspector *inspector) {
    struct request request = covers_all_frames(view, inspector)
                                 ? store_request(inspector->store, "findings", NULL)
                                 : inspector_frame_request(inspector, "findings", NULL);
    request.lane = LANE_ANALYSIS;
    request.activity = view->checks_shaders ? "Checking the shaders" : "Looking for mistakes";
    if (view->checks_shaders)
        request_add(&request, "{s:b}", "shaders", true);
    bool is_due =
        !inspector->picture.is_loading &&
        (inspector_frame(inspector)->check || edits_current(inspector) ||
         store_has_cancelled(inspector->store) || store_failure(inspector->store, LANE_ANALYSIS));
    return (is_due ? store_ask : store_peek)(inspector->store, &request);
}

static uint32_t color_of(const json_t *finding) {
    return field_is(finding, "severity", "error")     ? COLOR_BAD
           : field_is(finding, "severity", "warning") ? COLOR_WARNING
                                                      : COLOR_MUTED;
}

static int count_severity(const json_t *findings, const char *severity) {
    int count = 0;
    for (size_t i = 0; i < json_array_size(findings); i++)
        count += field_is(json_array_get(findings, i), "severity", severity);
    return count;
}

/* The worst come first, and the badge counts those. */
static struct badge update(struct panel *panel) {
    struct inspector *inspector = panel->inspector;
    struct view *view = panel->state;
    const struct reply *reply = ask(view, inspector);
    const json_t *findings = reply ? json_object_get(reply->result, "findings") : NULL,
                 *worst = json_array_get(findings, 0);
    if (field_is(worst, "severity", "error") && !view->has_come_forward) {
        view->has_come_forward = true;
        panel_suggest(panel);
        ui_wake_after(0);
    }
    return (struct badge){count_severity(findings, field_or_empty(worst, "severity")),
                          color_of(worst)};
}

static bool is_selected(const struct inspector *inspector, const json_t *finding) {
    const json_t *state = inspector_state(inspector);
    long long call = field_integer(state, "call");
    return state &&
           (call == field_integer(finding, "call") || call == field_integer(finding, "blame"));
}

static void draw_blame(struct links *links, struct sheet *sheet, const json_t *finding) {
    bool is_earlier = field_is_true(finding, "set_before_capture"),
         has_blame = field_integer(finding, "blame");
    struct rect line;
    if ((!is_earlier && !has_blame) || !sheet_take(sheet, ROW_HEIGHT - 2, &line))
        return;
    widget_label_left(
        &line, FONT_SMALL, COLOR_FAINT,
        is_earlier ? "The call to blame came before these frames. Capture from frame 0 to see it."
                   : "To blame");
    if (is_earlier)
        return;
    const char *text = field_or_empty(finding, "blame_text");
    struct rect link = cut_left(
        &line,
        text_width(FONT_SMALL, phrase_format("call %lld", field_integer(finding, "blame")).text));
    link_call_right(links, &link, finding, "blame", text);
    cut_left(&line, GAP + 2);
    widget_offer_copy(line, text);
    widget_label(line, FONT_CODE, COLOR_MUTED, text);
}

static void draw_source_line(struct desk *desk, struct sheet *sheet, const json_t *finding,
                             int index) {
    const char *text = field_or_empty(finding, "line_text");
    struct rect line;
    if (!field_integer(finding, "line") || !sheet_take(sheet, ROW_HEIGHT + 4, &line))
        return;
    if (json_is_object(json_object_get(finding, "step")) &&
        widget_button_left(&line, "debug", index, "Debug", false))
        debugger_start_at_finding(desk, finding);
    cut_left(&line, GAP);
    widget_label_left(&line, FONT_SMALL, COLOR_FAINT,
                      phrase_format("Line %lld", field_integer(finding, "line")).text);
    widget_offer_copy(line, text);
    widget_label(line, FONT_CODE, COLOR_MUTED, text);
}

static void draw_gaps(struct sheet *sheet, const json_t *checks) {
    const json_t *gap;
    FOR_EACH (gap, checks, "gaps")
        sheet_paragraph(
            sheet, FONT_SMALL, COLOR_WARNING,
            phrase_format("Not fully checked is %s.", field_or_empty(gap, "message")).text);
    if (field_integer(checks, "skipped"))
        sheet_paragraph(
            sheet, FONT_SMALL, COLOR_MUTED,
            phrase_format("Shaders that had been checked were passed over in %s.",
                          phrase_count(field_integer(checks, "skipped"), "later draw").text)
                .text);
}

static void draw_finding(struct desk *desk, struct links *links, struct sheet *sheet,
                         const json_t *finding, int index) {
    const char *message = field_or_empty(finding, "message"),
               *field = json_is_integer(json_object_get(finding, "draw")) ? "draw" : "call";
    struct phrase start = phrase_sentence(message);
    /* A name such as glClear or sampler2D keeps its small letter, and a long message its end. */
    if (strlen(message) < sizeof start.text &&
        message[strspn(message, "abcdefghijklmnopqrstuvwxyz")] == ' ')
        message = start.text;
    float top = sheet->y,
          height = ui_paragraph((struct point){0}, sheet->content.width, FONT_TEXT, 0, message).y;
    struct rect line,
        row = {sheet->content.x - 4, top, sheet->content.width + 8, ROW_HEIGHT + height + 4};
    struct touch touch = ui_touch("finding", index, row);
    if (touch.is_hovered || is_selected(links->inspector, finding))
        ui_fill(row, touch.is_hovered ? COLOR_HOVER : COLOR_RAISED, 4);
    if (touch.is_clicked)
        link_follow(links->inspector, finding);
    if (sheet_take(sheet, ROW_HEIGHT, &line)) {
        widget_label_left(&line, FONT_BOLD, color_of(finding),
                          phrase_sentence(field_or_empty(finding, "severity")).text);
        widget_label_left(&line, FONT_SMALL, COLOR_ACCENT,
                          phrase_format("frame %lld, %s %lld", field_integer(finding, "frame"),
                                        field, field_integer(finding, field))
                              .text);
        widget_label_right(&line, FONT_SMALL, COLOR_FAINT, field_or_empty(finding, "code"));
    }
    sheet_paragraph(sheet, FONT_TEXT, COLOR_TEXT, message);
    draw_source_line(desk, sheet, finding, index);
    draw_blame(links, sheet, finding);
    link_places(links, sheet, "Again in", json_object_get(finding, "further"),
                field_integer(finding, "count") - 1);
    ui_fill((struct rect){sheet->content.x - MARK_WIDTH, top + 3, 3, sheet->y - top - 5},
            color_of(finding), 1);
    sheet->y += GAP;
}

static void draw_summary(const struct view *view, const struct inspector *inspector,
                         struct rect line, const json_t *answer) {
    const json_t *findings = json_object_get(answer, "findings");
    struct phrase text = phrase_format(
        "%s, %s and %s in %s", phrase_count(count_severity(findings, "error"), "error").text,
        phrase_count(count_severity(findings, "warning"), "warning").text,
        phrase_count(count_severity(findings, "performance"), "performance finding").text,
        phrase_count(field_integer(answer, "draws_checked"), "draw call").text);
    if (!covers_all_frames(view, inspector))
        phrase_append(&text, " of frame %lld", inspector_frame(inspector)->number);
    if (field_integer(answer, "omitted"))
        phrase_append(&text, "; %lld more are left out", field_integer(answer, "omitted"));
    widget_offer_copy(line, text.text);
    widget_label(line, FONT_SMALL, COLOR_MUTED, text.text);
}

static void draw(struct panel *panel) {
    struct inspector *inspector = panel->inspector;
    struct view *view = panel->state;
    struct rect line = panel_toolbar(panel);
    if (inspector->frame_count > 1 &&
        widget_button_right(&line, "all frames", "All frames", covers_all_frames(view, inspector)))
        view->has_other_scope = !view->has_other_scope;
    if (widget_button_right(&line, "check shaders", "Check shaders", view->checks_shaders))
        view->checks_shaders = !view->checks_shaders;
    const struct reply *reply = ask(view, inspector);
    if (!reply || !reply->result) {
        widget_message(panel->body, reply ? COLOR_WARNING : COLOR_FAINT,
                       reply ? phrase_sentence(reply->error).text : "Looking for mistakes…");
        return;
    }
    const json_t *findings = json_object_get(reply->result, "findings");
    struct links links = {inspector, 0};
    draw_summary(view, inspector, line, reply->result);
    if (!json_array_size(findings))
        widget_message(
            panel->body, COLOR_FAINT,
            "Nothing was found. If a pixel still looks wrong, click it to see its history.");
    struct sheet sheet = sheet_begin("finding list", panel->body, 0);
    cut_left(&sheet.content, MARK_WIDTH);
    for (size_t i = 0; i < json_array_size(findings); i++)
        draw_finding(panel->desk, &links, &sheet, json_array_get(findings, i), (int)i);
    draw_gaps(&sheet, json_object_get(reply->result, "shaders"));
    sheet_end(&sheet);
}

const struct panel_type findings_panel = {"Findings", DOCK_BOTTOM,         'w',
                                          draw,       sizeof(struct view), .update = update};
