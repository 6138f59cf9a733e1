/* The watches and the variables in scope, each with the line that last set it. */
#include "inspector/panels/debugger_parts.h"

#define INDENT 12.0f
#define NAME_SHARE 0.3f

struct listing {
    struct debugger *debugger;
    struct sheet sheet;
    float link_width;
    int count;       /* tells the controls apart */
    bool is_removed; /* the watch that has just been drawn */
    /* Acted on at the end, since the lists go with a move. */
    size_t chosen_step;
    struct phrase new_watch;
};

uint32_t debugger_color_of(const json_t *leaf, uint32_t usual) {
    const json_t *value;
    FOR_EACH (value, leaf, "values") {
        if (json_is_string(value))
            return COLOR_BAD;
    }
    return usual;
}

/* They lie over the end of the row while the pointer is on it. */
static void draw_actions(struct listing *listing, struct rect line, const char *name, bool is_watch,
                         bool is_leaf) {
    struct debugger *debugger = listing->debugger;
    bool has_grid = is_leaf && field_is(debugger_steps(debugger)->answer, "stage", "compute");
    const char *first = is_watch ? "Remove" : "Watch";
    line = cut_right(&line, button_width(first) + (has_grid ? button_width("Grid") + 2 : 0) + GAP);
    ui_fill(line, COLOR_PANEL, 0);
    cut_left(&line, GAP / 2);
    if (widget_button_left(&line, "watch", listing->count, first, false)) {
        listing->is_removed = is_watch;
        listing->new_watch = phrase_format("%s", is_watch ? "" : name);
    }
    if (has_grid && widget_button_left(&line, "grid", listing->count, "Grid", false))
        debugger_show_across(debugger, name);
}

/* Gives whether the latest move went over the step that set it. */
static bool draw_setter(struct listing *listing, struct rect line, const char *name) {
    const struct debugging *debugging = &listing->debugger->debugging;
    const struct step_log *log = debugger_steps(listing->debugger);
    size_t step = step_last_set(log, debugging_place(debugging), name);
    if (step == NO_STEP)
        return false;
    if (ui_is_hovered(line))
        ui_tooltip(phrase_format("Go to step %zu, which last set it", step).text);
    if (widget_link_right(&line, "last set", listing->count,
                          phrase_format("line %d", step_line(log, step)).text))
        listing->chosen_step = step;
    return step >= debugging->earlier || step + 1 == debugging->now;
}

/* `text` is the value's. Gives the row's first line, without its link. */
static struct rect draw_row(struct listing *listing, const char *name, const char *text,
                            const json_t *leaf, uint32_t color, bool is_watch) {
    struct sheet *sheet = &listing->sheet;
    struct rect whole = {sheet->content.x, sheet->y, sheet->content.width, ROW_HEIGHT - 1},
                line = whole, link = cut_right(&line, listing->link_width);
    listing->count++;
    if (link.width > 0 && rect_overlaps(whole, sheet->area) && draw_setter(listing, link, name))
        color = COLOR_WARNING;
    sheet->content.width = line.width;
    sheet->name_share = line.width > 0 ? NAME_SHARE * whole.width / line.width : 0;
    sheet_row(sheet, name, text, debugger_color_of(leaf, color));
    sheet->content.width = whole.width;
    if (rect_overlaps(whole, sheet->area) && ui_is_hovered(whole))
        draw_actions(listing, line, name, is_watch, leaf);
    return line;
}

static void draw_leaf(struct listing *listing, const char *name, const json_t *leaf,
                      bool is_watch) {
    struct bytes text = {0};
    step_append_values(&text, leaf);
    struct rect line = draw_row(listing, name, text_of(&text), leaf, COLOR_TEXT, is_watch);
    if (ui_is_hovered(cut_left(&line, text_width(FONT_CODE, name))))
        ui_tooltip(field_or_empty(leaf, "type"));
    bytes_finish(&text);
}

/* An array or a struct unfolds with a click. */
static void draw_held(struct listing *listing, const char *name, const json_t *held,
                      bool is_watch) {
    struct debugger *debugger = listing->debugger;
    const json_t *leaves = json_object_get(held, "leaves"), *leaf = json_array_get(leaves, 0);
    size_t count = json_array_size(leaves);
    if (!leaves || (count == 1 && field_is(leaf, "name", name))) {
        draw_leaf(listing, name, leaves ? leaf : held, is_watch);
        return;
    }
    bool is_open = json_object_get(debugger->opened, name);
    struct phrase text =
        phrase_format("%s %s", is_open ? "▾" : "▸", phrase_count((long long)count, "value").text);
    struct rect line = draw_row(listing, name, text.text, NULL, COLOR_ACCENT, is_watch);
    if (ui_touch("unfold", listing->count, line).is_clicked) {
        debugger->opened = debugger->opened ? debugger->opened : json_object();
        if (json_object_del(debugger->opened, name) != 0)
            json_object_set_new(debugger->opened, name, json_true());
    }
    struct rect content = listing->sheet.content;
    cut_left(&listing->sheet.content, INDENT);
    for (size_t i = 0; is_open && (leaf = json_array_get(leaves, i)); i++)
        draw_leaf(listing, field_or_empty(leaf, "name"), leaf, false);
    listing->sheet.content = content;
}

static void draw_watches(struct listing *listing) {
    struct debugger *debugger = listing->debugger;
    struct debugging *debugging = &debugger->debugging;
    const json_t *values = debugging_watched(debugging), *value;
    size_t removed = SIZE_MAX;
    struct rect line;
    sheet_heading(&listing->sheet, "Watches", "");
    for (size_t i = 0; (value = json_array_get(values, i)); i++) {
        const char *expression = json_string_value(json_array_get(debugging->watches, i));
        listing->is_removed = false;
        if (json_is_string(value))
            draw_row(listing, expression, json_string_value(value), NULL, COLOR_FAINT, true);
        else
            draw_held(listing, expression, value, true);
        removed = listing->is_removed ? i : removed;
    }
    if (removed != SIZE_MAX)
        debugging_remove_watch(debugging, removed);
    sheet_take(&listing->sheet, ROW_HEIGHT + GAP, &line);
    if (ui_text_field("new watch", rect_inset(line, 0, 2), debugger->new_watch,
                      sizeof debugger->new_watch,
                      "Add a variable or an expression") == UI_ENTERED) {
        listing->new_watch =
            phrase_format("%s", debugger->new_watch + strspn(debugger->new_watch, " "));
        *debugger->new_watch = '\0';
    }
}

void debugger_draw_variables(struct debugger *debugger, struct rect area) {
    static const char *const groups[][2] = {
        {"Locals", "local parameter"}, {"Outputs", "output"},
        {"Globals", "global"},         {"Memory, as last seen", "shared buffer"},
        {"Inputs", "input"},           {"Uniforms and constants", "uniform constant"}};
    struct debugging *debugging = &debugger->debugging;
    struct listing listing = {debugger, sheet_begin("variables", area, NAME_SHARE),
                              text_width(FONT_SMALL, "line 0000"), .chosen_step = NO_STEP};
    const json_t *variables = debugging_variables(debugging), *variable;
    draw_watches(&listing);
    for (size_t group = 0; group < COUNT_OF(groups); group++) {
        bool has_heading = false;
        /* From here on, nothing is set by the shader. */
        if (strcmp(groups[group][1], "input") == 0)
            listing.link_width = 0;
        for (size_t i = 0; (variable = json_array_get(variables, i)); i++) {
            if (!word_is_among(field_or_empty(variable, "scope"), groups[group][1]))
                continue;
            if (!has_heading)
                sheet_heading(&listing.sheet, groups[group][0], "");
            has_heading = true;
            draw_held(&listing, field_or_empty(variable, "name"), variable, false);
        }
    }
    sheet_end(&listing.sheet);
    if (*listing.new_watch.text)
        debugging_add_watch(debugging, listing.new_watch.text);
    if (listing.chosen_step != NO_STEP)
        debugging_go(debugging, listing.chosen_step);
}
