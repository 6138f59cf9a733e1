#include "inspector/panels/links.h"

#define LINE 18.0f

void link_call_right(struct links *links, struct rect *line, const json_t *item, const char *field,
                     const char *tooltip) {
    long long call = field_integer(item, field);
    struct phrase text = phrase_format("call %lld", call);
    struct rect area = *line;
    if (!call)
        return;
    if (widget_link_right(line, "call link", links->count++, text.text))
        inspector_select_call(links->inspector, call);
    if (*tooltip && ui_is_hovered(cut_right(&area, text_width(FONT_SMALL, text.text))))
        ui_tooltip(tooltip);
}

void link_follow(struct inspector *inspector, const json_t *place) {
    int frame = inspector_find_frame(inspector, field_integer(place, "frame"));
    if (!json_is_integer(json_object_get(place, "draw")))
        inspector_select_call(inspector, field_integer(place, "call"));
    else if (frame >= 0)
        inspector_select(inspector, (struct place){frame, (int)field_integer(place, "draw")});
}

/* Room for `text`, on a new line if `line` has too little left. */
static struct rect take_room(struct sheet *sheet, struct rect *line, const char *text) {
    float width = text_width(FONT_SMALL, text);
    if (width > line->width)
        sheet_take(sheet, LINE, line);
    struct rect room = cut_left(line, width);
    cut_left(line, GAP + 2);
    return room;
}

static void add_words(struct sheet *sheet, struct rect *line, const char *text) {
    widget_label(take_room(sheet, line, text), FONT_SMALL, COLOR_FAINT, text);
}

void link_places(struct links *links, struct sheet *sheet, const char *title, const json_t *places,
                 long long total) {
    struct rect line = {0};
    const json_t *place;
    size_t index;
    if (!json_array_size(places))
        return;
    add_words(sheet, &line, title);
    json_array_foreach(places, index, place) {
        long long frame = field_integer(place, "frame");
        if (!index || frame != field_integer(json_array_get(places, index - 1), "frame"))
            add_words(sheet, &line, phrase_format("frame %lld:", frame).text);
        const char *field = json_is_integer(json_object_get(place, "draw")) ? "draw" : "call";
        struct phrase text = phrase_format("%s %lld", field, field_integer(place, field));
        struct rect room = take_room(sheet, &line, text.text);
        if (widget_link_right(&room, "place link", links->count++, text.text))
            link_follow(links->inspector, place);
    }
    if (total > (long long)json_array_size(places))
        add_words(sheet, &line,
                  phrase_format("and %lld more", total - (long long)json_array_size(places)).text);
}
