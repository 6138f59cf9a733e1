/* All that the capture holds about the selected call. */
#include "inspector/panels/data.h"
#include "inspector/panels/draws.h"
#include <string.h>

static void draw_value(struct sheet *sheet, const char *name, const json_t *value) {
    struct phrase text = json_is_object(value) ? phrase_count(field_integer(value, "bytes"), "byte")
                         : json_is_null(value) ? phrase_format("NULL")
                                               : phrase_value(value);
    if (strlen(text.text) == sizeof text.text - 1)
        text = phrase_format("%.400s…", text.text);
    sheet_row(sheet, name, text.text, COLOR_TEXT);
}

static struct phrase describe_thread(const json_t *threads, long long number) {
    struct phrase text = phrase_format("thread %lld", number);
    for (size_t i = 0; i < json_array_size(threads); i++) {
        const json_t *thread = json_array_get(threads, i);
        if (field_integer(thread, "thread") == number && *field_or_empty(thread, "name"))
            phrase_append(&text, " “%s”", field_or_empty(thread, "name"));
    }
    return text;
}

static void draw_stack(struct sheet *sheet, const json_t *stack) {
    sheet_heading(sheet, "Stack", "");
    if (!json_array_size(stack))
        sheet_paragraph(sheet, FONT_SMALL, COLOR_FAINT,
                        "jgfx-capture --stacks records those of draws and errors.");
    for (size_t i = 0; i < json_array_size(stack); i++) {
        const json_t *frame = json_array_get(stack, i);
        struct phrase where =
            *field_or_empty(frame, "file")
                ? phrase_format("%s:%lld", basename(field_or_empty(frame, "file")),
                                field_integer(frame, "line"))
                : phrase_format("%s+0x%llx", basename(field_or_empty(frame, "module")),
                                (unsigned long long)field_integer(frame, "offset"));
        sheet_row(sheet,
                  *field_or_empty(frame, "function") ? field_or_empty(frame, "function") : "?",
                  where.text, COLOR_TEXT);
    }
}

static void draw_pieces(struct desk *desk, struct sheet *sheet, const json_t *call) {
    const json_t *piece;
    FOR_EACH (piece, call, "data") {
        struct rect line;
        if (!sheet_take(sheet, ROW_HEIGHT - 1, &line))
            continue;
        if (widget_link_right(
                &line, "data", (int)piece_index,
                phrase_format("Open %s", phrase_count(field_integer(piece, "bytes"), "byte").text)
                    .text))
            data_open(desk, (int)piece_index);
        widget_label(line, FONT_CODE, COLOR_MUTED, field_or_empty(piece, "name"));
    }
}

static void draw_call(struct desk *desk, struct sheet *sheet, const json_t *call,
                      const json_t *threads) {
    const char *name;
    const json_t *value;
    sheet_heading(sheet, field_or_empty(call, "name"),
                  phrase_format("call %lld", field_integer(call, "call")).text);
    if (*field_or_empty(call, "error"))
        sheet_paragraph(sheet, FONT_TEXT, COLOR_BAD,
                        phrase_format("It raised %s", field_or_empty(call, "error")).text);
    if (!field_is_true(call, "returned"))
        sheet_paragraph(sheet, FONT_TEXT, COLOR_BAD, "It never returned");
    sheet_paragraph(sheet, FONT_SMALL, COLOR_MUTED,
                    phrase_format("On %s, in context %lld",
                                  describe_thread(threads, field_integer(call, "thread")).text,
                                  field_integer(call, "context"))
                        .text);
    draw_pieces(desk, sheet, call);
    json_object_foreach(json_object_get(call, "arguments"), name, value) {
        if (!json_is_object(value) || !json_object_get(call, "data"))
            draw_value(sheet, name, value);
    }
    if (json_object_get(call, "result"))
        draw_value(sheet, "result", json_object_get(call, "result"));
    draw_stack(sheet, json_object_get(call, "stack"));
}

void details_draw(struct shown *shown, struct desk *desk, struct rect area) {
    struct inspector *inspector = desk->inspector;
    long long selected = inspector_selected_call(inspector);
    struct request request = inspector_frame_request(inspector, "calls", NULL);
    request_add(&request, "{s:I,s:i,s:b,s:b}", "first", selected, "count", 1, "all", true, "stacks",
                true);
    outline_keep(shown, selected == NO_CALL ? NULL : store_ask(inspector->store, &request),
                 inspector->place);
    const json_t *answer = reply_result(shown->reply),
                 *call = json_array_get(json_object_get(answer, "calls"), 0);
    ui_fill(cut_top(&area, 1), COLOR_BORDER, 0);
    cut_top(&area, 4);
    if (!call || (selected == NO_CALL && !inspector->state.is_loading)) {
        widget_message(area, COLOR_FAINT, "Select a call to see its arguments and stack.");
        return;
    }
    ui_set_opacity(shown->is_loading ? STALE_OPACITY : 1);
    struct sheet sheet = sheet_begin("details", area, 0.35f);
    draw_call(desk, &sheet, call, json_object_get(answer, "threads"));
    sheet_end(&sheet);
    ui_set_opacity(1);
}
