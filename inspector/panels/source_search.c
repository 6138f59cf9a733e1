#include "inspector/panels/source_search.h"
#include <math.h>
#include <strings.h>

void source_search_take_key(struct source_search *search, int key) {
    search->wants_focus = key & KEY_CONTROL || !search->is_open;
    search->match += search->wants_focus ? 0 : key & KEY_SHIFT ? -1 : 1;
    search->is_open = search->wants_sight = true;
}

static int count_matches(const char *source, const char *text) {
    int count = 0;
    for (const char *at = source; *text && (at = strcasestr(at, text)); at++)
        count++;
    return count;
}

void source_search_draw(struct source_search *search, struct rect *area, const char *source) {
    search->found = NULL;
    if (!search->is_open)
        return;
    struct rect line = rect_inset(cut_top(area, BAR_HEIGHT - 4), PADDING, 0),
                field = cut_left(&line, fminf(240, line.width / 2));
    if (search->wants_focus)
        ui_focus_next();
    enum ui_edit edit = ui_text_field("find", rect_centered(field, field.width, ROW_HEIGHT + 2),
                                      search->text, sizeof search->text, "Find");
    cut_left(&line, GAP);
    int steps = widget_button_left(&line, "match", 0, "←", false) ? -1 : edit == UI_ENTERED;
    steps += widget_button_left(&line, "match", 1, "→", false);
    search->is_open = !widget_button_left(&line, "close search", 0, "×", false);
    search->wants_focus = edit == UI_ENTERED;
    search->wants_sight |= steps || edit == UI_CHANGED;
    int count = count_matches(source, search->text);
    search->match =
        count && edit != UI_CHANGED ? ((search->match + steps) % count + count) % count : 0;
    for (int i = 0; count && i <= search->match; i++)
        search->found = strcasestr(i ? search->found + 1 : source, search->text);
    cut_left(&line, GAP);
    if (*search->text)
        widget_label(line, FONT_SMALL, count ? COLOR_MUTED : COLOR_WARNING,
                     count ? phrase_format("%d of %d", search->match + 1, count).text : "No match");
}

void source_search_mark(const struct source_search *search, const char *line, const char *at,
                        size_t length, struct rect box) {
    size_t size = search && search->found ? strlen(search->text) : 0;
    const char *end = at + length;
    for (const char *match = (size_t)(at - line) >= size ? at + 1 - size : line;
         size && match < end; match++) {
        if (strncasecmp(match, search->text, size) != 0)
            continue;
        float left = match > at ? ui_text_width(FONT_CODE, at, (size_t)(match - at)) : 0,
              right = ui_text_width(FONT_CODE, at,
                                    (size_t)((match + size < end ? match + size : end) - at));
        ui_fill((struct rect){box.x + left, box.y, right - left, box.height},
                COLOR_WITH_ALPHA(COLOR_WARNING, match == search->found ? 120 : 48), 0);
    }
}
