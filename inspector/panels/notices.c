/* Every known loss of fidelity, from capture and from replay. */
#include "inspector/panels/links.h"

static struct badge update(struct panel *panel) {
    return (struct badge){(int)json_array_size(store_notices(panel->inspector->store)),
                          COLOR_WARNING};
}

static void draw(struct panel *panel) {
    struct inspector *inspector = panel->inspector;
    const json_t *notices = store_notices(inspector->store), *notice;
    struct links links = {inspector, 0};
    size_t index;
    if (!json_array_size(notices))
        widget_message(panel->body, COLOR_FAINT,
                       "So far, nothing is known to make this replay differ from the device.");
    struct sheet sheet = sheet_begin("notice list", panel->body, 0);
    json_array_foreach(notices, index, notice) {
        struct phrase where = phrase_format("at %s", field_or_empty(notice, "origin"));
        if (json_is_integer(json_object_get(notice, "frame")))
            phrase_append(&where, ", frame %lld", field_integer(notice, "frame"));
        if (json_is_integer(json_object_get(notice, "call")))
            phrase_append(&where, ", call %lld", field_integer(notice, "call"));
        sheet_heading(&sheet, field_or_empty(notice, "code"), where.text);
        sheet_paragraph(&sheet, FONT_TEXT, COLOR_TEXT, field_or_empty(notice, "message"));
        link_places(&links, &sheet, "It affects", json_object_get(notice, "draws"),
                    field_integer(notice, "draw_count"));
    }
    sheet_end(&sheet);
}

const struct panel_type notices_panel = {"Notices", DOCK_BOTTOM, 'n', draw, .update = update};
