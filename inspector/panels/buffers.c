/* Any buffer as typed columns, just after the selected draw or call. */
#include "inspector/panels/layout_field.h"
#include "inspector/panels/value_table.h"
#include <math.h>
#include <stdlib.h>

#define LIST_SHARE 0.27f
#define WIDEST_LIST 260.0f
#define NAME_WIDTH 24.0f

struct choice {
    long long buffer;     /* the user's choice, or 0 */
    struct phrase layout; /* and the name of its layout */
    bool keeps_unused;    /* it stays chosen also where the draw does not use it */
    struct layout_field typed;
    long long typed_for;
    struct scroller list;
    struct value_table table;
};

/* A buffer in one of its layouts, or with none. */
struct entry {
    const json_t *buffer, *layout;
};

/* Those that the draw uses come first. NULL without memory. */
static struct entry *list_entries(const json_t *buffers, int *count) {
    const json_t *buffer, *layout;
    size_t index, inner, room = json_array_size(buffers);
    json_array_foreach(buffers, index, buffer) {
        room += json_array_size(json_object_get(buffer, "layouts"));
    }
    struct entry *entries = calloc(room + 1, sizeof *entries);
    for (int turn = 0; entries && turn < 2; turn++) {
        json_array_foreach(buffers, index, buffer) {
            const json_t *layouts = json_object_get(buffer, "layouts");
            if (turn && !json_array_size(layouts))
                entries[(*count)++] = (struct entry){buffer, NULL};
            json_array_foreach(turn ? NULL : layouts, inner, layout) {
                entries[(*count)++] = (struct entry){buffer, layout};
            }
        }
    }
    return entries;
}

static int find_chosen(struct choice *choice, const struct entry *entries, int count) {
    int found = -1;
    for (int i = 0; i < count; i++) {
        if (field_integer(entries[i].buffer, "name") == choice->buffer &&
            (entries[i].layout || choice->keeps_unused) &&
            (found < 0 || field_is(entries[i].layout, "name", choice->layout.text)))
            found = i;
    }
    for (int i = 0; found < 0 && i < count; i++)
        found = field_is(entries[i].layout, "name", "vertices") ? i : found;
    return found < 0 ? 0 : found;
}

static void draw_entry(struct choice *choice, struct entry entry, bool is_chosen, struct rect line,
                       struct touch touch) {
    const char *use = field_or_empty(entry.layout, "name"),
               *label = field_or_empty(entry.buffer, "label");
    if (is_chosen)
        ui_fill(line, COLOR_SELECTION, 4);
    line = rect_inset(line, GAP, 0);
    /* A bare number before a size would read as part of it. */
    struct phrase name =
        phrase_format("%s%lld", *label ? "" : "buffer ", field_integer(entry.buffer, "name"));
    widget_label(cut_left(&line, fmaxf(NAME_WIDTH, text_width(FONT_TEXT, name.text) + GAP)),
                 FONT_TEXT, entry.layout ? COLOR_TEXT : COLOR_MUTED, name.text);
    if (entry.layout)
        widget_label_left(&line, FONT_SMALL, COLOR_ACCENT, use);
    if (*label || !entry.layout)
        widget_label(line, FONT_SMALL, COLOR_MUTED,
                     *label ? label
                            : phrase_count(field_integer(entry.buffer, "bytes"), "byte").text);
    if (touch.is_hovered)
        ui_tooltip(phrase_format("%s\n%s, %s\n%s%s", phrase_object("buffer", entry.buffer).text,
                                 phrase_count(field_integer(entry.buffer, "bytes"), "byte").text,
                                 field_or_empty(entry.buffer, "usage"),
                                 entry.layout ? "In use as " : "Not in use here", use)
                       .text);
    if (touch.is_clicked) {
        choice->buffer = field_integer(entry.buffer, "name");
        choice->layout = phrase_format("%s", use);
        choice->keeps_unused = !entry.layout;
        choice->typed = (struct layout_field){0};
        ui_wake_after(0);
    }
}

static void draw_list(struct choice *choice, const struct entry *entries, int count, int chosen,
                      struct rect area) {
    struct rect line;
    struct touch touch;
    scroller_begin(&choice->list, "buffers", area, count * (double)ROW_HEIGHT);
    for (int i = scroller_first_row(&choice->list, 0, ROW_HEIGHT);
         i < count &&
         scroller_row(&choice->list, i * (double)ROW_HEIGHT, ROW_HEIGHT, &line, &touch);
         i++)
        draw_entry(choice, entries[i], i == chosen, line, touch);
    scroller_end();
}

static void draw_layout_field(struct choice *choice, struct entry entry, struct rect line) {
    long long name = field_integer(entry.buffer, "name");
    if (choice->typed_for != name)
        choice->typed = (struct layout_field){0};
    choice->typed_for = name;
    widget_label_right(&line, FONT_SMALL, COLOR_FAINT,
                       phrase_count(field_integer(entry.buffer, "bytes"), "byte").text);
    if (json_object_get(entry.layout, "first_row") && !*choice->typed.entered)
        widget_label_right(&line, FONT_SMALL, COLOR_MUTED,
                           phrase_format("It draws rows %lld to %lld",
                                         field_integer(entry.layout, "first_row"),
                                         field_integer(entry.layout, "last_row"))
                               .text);
    if (layout_field_draw(&choice->typed, line)) {
        choice->buffer = name;
        choice->layout = phrase_format("%s", field_or_empty(entry.layout, "name"));
        choice->keeps_unused = true;
    }
}

static void draw_contents(struct choice *choice, struct inspector *inspector, struct entry entry,
                          struct rect area) {
    draw_layout_field(choice, entry, rect_inset(cut_top(&area, 26), GAP, 2));
    struct request request =
        inspector_request_at(inspector, "buffer_table", inspector->place, NULL);
    request_add(&request, "{s:I,s:s*}", "buffer", field_integer(entry.buffer, "name"), "layout",
                *choice->typed.entered ? choice->typed.entered : field_text(entry.layout, "name"));
    value_table_draw_bytes(&choice->table, inspector, &request, area);
}

static void draw(struct panel *panel) {
    struct inspector *inspector = panel->inspector;
    struct choice *choice = panel->state;
    struct request request = inspector_request_at(inspector, "buffers", inspector->place, NULL);
    struct rect area = panel->body;
    const struct reply *reply = panel_ask(inspector, &request, area);
    int count = 0;
    struct entry *entries =
        reply ? list_entries(json_object_get(reply->result, "buffers"), &count) : NULL;
    if (count) {
        int chosen = find_chosen(choice, entries, count);
        float width = area.width * LIST_SHARE;
        draw_list(choice, entries, count, chosen, cut_left(&area, fminf(width, WIDEST_LIST)));
        ui_fill(cut_left(&area, 1), COLOR_RAISED, 0);
        draw_contents(choice, inspector, entries[chosen], area);
    } else if (reply) {
        widget_message(area, COLOR_FAINT,
                       "The frames have used no buffer up to here. Vertices that come from the "
                       "program's own memory are in the Mesh and Data panels.");
    }
    free(entries);
}

static void finish(void *state) {
    struct choice *choice = state;
    value_table_finish(&choice->table);
}

const struct panel_type buffers_panel = {"Buffers", DOCK_BOTTOM,           'v',
                                         draw,      sizeof(struct choice), .finish = finish};
