/* Every known loss of fidelity, from capture and from replay. */
#include "inspector/panels/panels.h"

void notices_draw(struct inspector *inspector, struct rect area) {
    const json_t *notices = store_notices(inspector->store), *notice;
    struct panel panel = panel_begin(area, "Notices");
    size_t index;
    if (widget_button_right(&panel.bar, "close notices", "Back to shaders", false))
        inspector->shows_notices = false;
    if (!json_array_size(notices))
        widget_message(panel.body, COLOR_FAINT,
                       "So far, nothing is known to make this replay differ from the device.");
    struct sheet sheet = sheet_begin("notice list", panel.body, 0);
    json_array_foreach(notices, index, notice) {
        struct phrase where = phrase_format("at %s", field_text(notice, "origin"));
        if (json_is_integer(json_object_get(notice, "frame")))
            phrase_append(&where, ", frame %lld", field_integer(notice, "frame"));
        if (json_is_integer(json_object_get(notice, "call")))
            phrase_append(&where, ", call %lld", field_integer(notice, "call"));
        sheet_heading(&sheet, field_text(notice, "code"), where.text);
        sheet_paragraph(&sheet, FONT_TEXT, COLOR_TEXT, field_text(notice, "message"));
    }
    sheet_end(&sheet);
    panel_end();
}
