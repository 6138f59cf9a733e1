/* The call stack, the breakpoints, and all that a step reads and writes. */
#include "inspector/panels/debugger_parts.h"

/* A step can copy a whole array. */
#define MAX_LEAVES 16

struct listing {
    struct panel *panel;
    struct debugger *debugger;
    struct sheet sheet;
    int count; /* tells the links apart */
};

static void draw_calls(struct listing *listing) {
    struct debugging *debugging = &listing->debugger->debugging;
    const struct step_log *log = debugger_steps(listing->debugger);
    sheet_heading(&listing->sheet, "Call stack", "");
    for (int up = 0; up <= step_depth(log, debugging->now); up++) {
        const json_t *step = step_at(log, step_place(log, debugging->now, up).step);
        struct phrase where = phrase_format("line %lld", field_integer(step, "line"));
        struct rect line;
        if (!sheet_take(&listing->sheet, ROW_HEIGHT - 1, &line))
            continue;
        struct touch touch = ui_touch("function", up, line);
        if (touch.is_clicked)
            debugging_choose_function(debugging, up);
        if (up == debugging->up || touch.is_hovered)
            ui_fill(rect_inset(line, -4, 0), up == debugging->up ? COLOR_RAISED : COLOR_HOVER, 4);
        if (json_object_get(step, "turn"))
            phrase_append(&where, ", turn %lld", field_integer(step, "turn"));
        widget_label_right(&line, FONT_SMALL, COLOR_MUTED, where.text);
        widget_label(line, FONT_CODE, COLOR_TEXT, field_or_empty(step, "function"));
    }
}

static void draw_breakpoints(struct listing *listing) {
    struct debugger *debugger = listing->debugger;
    struct debugging *debugging = &debugger->debugging;
    int removed = 0;
    if (debugging->breakpoints.size)
        sheet_heading(&listing->sheet, "Breakpoints", "");
    EACH_OF (struct breakpoint, each, debugging->breakpoints) {
        bool runs = map_get(&debugging_log(debugging)->lines, (uint64_t)each->line);
        struct rect line;
        sheet_take(&listing->sheet, ROW_HEIGHT + GAP, &line);
        widget_label(cut_left(&line, text_width(FONT_SMALL, "line 00000")), FONT_SMALL,
                     runs ? COLOR_TEXT : COLOR_FAINT, phrase_format("line %d", each->line).text);
        if (widget_button("remove", each->line, cut_right(&line, button_width("×")), "×", false))
            removed = each->line;
        cut_right(&line, 3);
        if (debugger->conditioned_line == each->line)
            ui_focus_next();
        ui_text_field(phrase_format("condition %d", each->line).text, rect_inset(line, 0, 2),
                      each->condition, sizeof each->condition,
                      runs ? "A condition, such as i == 7" : "This invocation never gets here");
    }
    debugger->conditioned_line = 0;
    if (removed)
        debugging_toggle_breakpoint(debugging, removed);
}

/* Marks it in the picture, which also brings its history. */
static void show_texel(struct panel *panel, const json_t *texel) {
    struct inspector *inspector = panel->inspector;
    struct debugger *debugger = panel->state;
    struct subject subject = inspector->subject;
    subject.kind = SUBJECT_TEXTURE;
    subject.texture = field_integer(texel, "texture");
    subject.level = (int)field_integer(texel, "level");
    subject.layer = (int)field_integer(texel, "layer");
    subject.sample = 0;
    *subject.target = '\0';
    inspector_select(inspector, debugger->debugging.place);
    inspector_show(inspector, subject);
    inspector->pixel = (struct pixel){(int)field_integer(texel, "x"),
                                      (int)field_integer(texel, "y"), inspector->pixel.clicks + 1};
    panel_raise(panel->desk->panels[PANEL_picture]);
    debugger->returns_large = panel->desk->has_large;
    panel->desk->has_large = false;
    inspector_say(inspector, "Shift+G goes back to the debugger.");
}

static void draw_texel(struct listing *listing, const json_t *texel) {
    struct phrase text = phrase_format("texture %lld", field_integer(texel, "texture")),
                  link = phrase_format("Show texel %lld, %lld", field_integer(texel, "x"),
                                       field_integer(texel, "y"));
    bool is_outside = field_is_true(texel, "is_outside");
    struct rect line;
    if (!json_object_get(texel, "texture") || !sheet_take(&listing->sheet, ROW_HEIGHT - 2, &line))
        return;
    if (field_integer(texel, "level") || field_integer(texel, "layer"))
        phrase_append(&text, ", level %lld, layer %lld", field_integer(texel, "level"),
                      field_integer(texel, "layer"));
    cut_left(&line, 16);
    widget_label_left(&line, FONT_SMALL, is_outside ? COLOR_WARNING : COLOR_FAINT,
                      phrase_format("%s%s", is_outside ? "outside " : "", text.text).text);
    line = cut_left(&line, text_width(FONT_SMALL, link.text));
    if (json_object_get(texel, "x") &&
        widget_link_right(&line, "texel", listing->count++, link.text))
        show_texel(listing->panel, texel);
}

static void draw_leaves(struct listing *listing, const json_t *step, const char *list,
                        const char *verb) {
    const json_t *leaf;
    FOR_EACH (leaf, step, list) {
        struct bytes text = {0};
        if (leaf_index == MAX_LEAVES) {
            sheet_paragraph(&listing->sheet, FONT_SMALL, COLOR_FAINT,
                            phrase_format("and %zu more",
                                          json_array_size(json_object_get(step, list)) - MAX_LEAVES)
                                .text);
            break;
        }
        json_t *coordinate = json_object_get(leaf, "coordinate");
        struct phrase name = coordinate
                                 ? phrase_format("%s(%s)", field_or_empty(leaf, "function"),
                                                 field_or_empty(leaf, "name"))
                                 : phrase_format("%s%s%s", verb, field_or_empty(leaf, "name"),
                                                 field_or_empty(leaf, "part"));
        step_append_leaf(&text, leaf);
        const char *sign = strstr(text_of(&text), " = ");
        sheet_row(&listing->sheet, name.text, sign ? sign + strlen(" = ") : "",
                  debugger_color_of(leaf, COLOR_TEXT));
        if (coordinate) {
            sheet_row(&listing->sheet, "  at",
                      phrase_format("(%s)", phrase_value(coordinate).text).text, COLOR_TEXT);
            draw_texel(listing, leaf);
        }
        bytes_finish(&text);
    }
}

static void draw_step(struct listing *listing, const char *title, size_t index) {
    const json_t *step = step_at(debugger_steps(listing->debugger), index);
    if (!json_array_size(json_object_get(step, "writes")) && !json_object_get(step, "reads") &&
        !json_object_get(step, "results"))
        return;
    sheet_heading(&listing->sheet, title,
                  phrase_format("line %lld", field_integer(step, "line")).text);
    draw_leaves(listing, step, "reads", "reads ");
    draw_leaves(listing, step, "writes", "");
    draw_leaves(listing, step, "results", "");
}

void debugger_draw_stack(struct panel *panel, struct rect area) {
    struct debugger *debugger = panel->state;
    struct listing listing = {panel, debugger, .sheet = sheet_begin("stack", area, 0.3f)};
    size_t now = debugger->debugging.now,
           clicked = debugger_margin_step(debugger, debugger->cursor_line);
    draw_calls(&listing);
    draw_breakpoints(&listing);
    if (clicked != NO_STEP)
        draw_step(&listing, "At the cursor", clicked);
    draw_step(&listing, "This step", now);
    if (now && clicked == NO_STEP)
        draw_step(&listing, "The step before", now - 1);
    sheet_end(&listing.sheet);
}
