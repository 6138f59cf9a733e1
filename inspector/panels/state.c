/* The state that bears on the selected draw, by stage and in GL's names. What has changed comes
 * first. */
#include "core/protocol/edit_names.h"
#include "inspector/model/value_edits.h"
#include "inspector/panels/debugger.h"
#include "inspector/panels/links.h"
#include "inspector/panels/state_fixed.h"
#include <string.h>

#define LINE 17.0f

struct listing {
    struct sheet sheet;
    struct links links;
    const json_t *state;
    float link_width; /* of the links' column */
    bool shows_all;
    const char *group; /* of the latest fixed-function entry */
    struct desk *desk;
};

static bool starts_with_any(const char *name, const char *const *prefixes) {
    while (*prefixes && strncmp(name, *prefixes, strlen(*prefixes)) != 0)
        prefixes++;
    return *prefixes;
}

static bool bears_on(const json_t *state, const json_t *entry) {
    static const char *const blit_state[] = {"GL_SCISSOR_", "GL_FRAMEBUFFER_SRGB", NULL};
    static const char *const clear_state[] = {
        "GL_COLOR_WRITEMASK",    "GL_DEPTH_WRITEMASK", "GL_STENCIL_WRITEMASK",
        "GL_RASTERIZER_DISCARD", "GL_DITHER",          NULL};
    const char *name = field_or_empty(entry, "name");
    if (json_object_get(entry, "words"))
        return true;
    /* glClearBuffer* brings its own values. */
    if (field_is(entry, "group", "Clear"))
        return field_is(state, "name", "glClear");
    if (!*field_or_empty(state, "kind"))
        return true;
    if (field_is(state, "kind", "draw") || field_is(state, "kind", "raster"))
        return field_is(state, "kind", "raster") || !field_is(entry, "group", "Pixel store");
    if (field_is(state, "kind", "dispatch"))
        return false;
    return starts_with_any(name, blit_state) ||
           (field_is(state, "kind", "clear") && starts_with_any(name, clear_state));
}

/* A row, with a link to the call that `item` has in `field`. */
static void draw_linked_row(struct listing *listing, const char *name, const char *value,
                            uint32_t color, const json_t *item, const char *field) {
    struct sheet *sheet = &listing->sheet;
    struct rect line = {sheet->content.x, sheet->y, sheet->content.width, ROW_HEIGHT - 1};
    float width = line.width, room = width - listing->link_width;
    if (rect_overlaps(line, sheet->area))
        link_call_right(&listing->links, &line, item, field, "");
    if (field_is_true(item, "edited"))
        widget_label_right(&line, FONT_SMALL, COLOR_KEYWORD, "edited");
    /* A value that goes below its name has the whole width there. */
    float needed = text_width(FONT_CODE, name) + text_width(FONT_CODE, value) + PADDING;
    if (needed <= room || ((field_integer(item, field) || field_is_true(item, "edited")) &&
                           needed <= width + PADDING))
        sheet->content.width = room;
    sheet_row(sheet, name, value, color);
    sheet->content.width = width;
}

static void draw_row(struct listing *listing, const char *name, const char *value,
                     const json_t *item) {
    draw_linked_row(listing, name, value,
                    field_is_true(item, "edited")    ? COLOR_KEYWORD
                    : field_is_true(item, "initial") ? COLOR_FAINT
                                                     : COLOR_TEXT,
                    item, "set_by");
}

/* A click on the row that comes next, but for its link, edits the entry under that name. */
static void offer_edit(struct listing *listing, const char *name, const json_t *entry) {
    const struct sheet *sheet = &listing->sheet;
    struct rect line = {sheet->content.x, sheet->y, sheet->content.width - listing->link_width,
                        ROW_HEIGHT - 1};
    if (rect_overlaps(line, sheet->area) &&
        panel_draw_editable(entry, listing->links.count++, line))
        value_edits_open(listing->links.inspector, name, json_object_get(entry, "value"), NULL);
}

static bool is_worth_showing(const struct listing *listing, const json_t *entry) {
    return listing->shows_all || field_is_true(entry, "edited") ||
           (!json_is_false(json_object_get(entry, "in_effect")) &&
            (!field_is_true(entry, "initial") || field_integer(entry, "set_by") ||
             json_object_get(entry, "meaning") || json_object_get(entry, "source")));
}

static void draw_fixed_entry(struct listing *listing, const json_t *entry) {
    struct phrase value = fixed_entry_begin(&listing->sheet, entry, &listing->group);
    offer_edit(listing, field_or_empty(entry, "name"), entry);
    draw_row(listing, field_or_empty(entry, "words"), value.text, entry);
    fixed_entry_end(&listing->sheet, entry);
}

static void draw_entry(struct listing *listing, const char *edited_as, const json_t *entry) {
    offer_edit(listing, edited_as, entry);
    draw_row(listing, field_or_empty(entry, "name"),
             phrase_value(json_object_get(entry, "value")).text, entry);
}

static struct phrase describe_labelled(const json_t *change, const char *field, const char *label) {
    struct phrase text = phrase_value(json_object_get(change, field));
    if (*field_or_empty(change, label))
        phrase_append(&text, " “%s”", field_or_empty(change, label));
    return text;
}

/* On one line if it fits; else the values go below the name, and then each on its own line. */
static void draw_change(struct listing *listing, const json_t *change) {
    struct sheet *sheet = &listing->sheet;
    const char *name = field_or_empty(change, "name");
    struct phrase old = describe_labelled(change, "old", "old_label"),
                  new = describe_labelled(change, "new", "new_label"),
                  whole = phrase_format("%s: %s → %s", name, old.text, new.text);
    if (json_object_get(change, "new_meaning")) {
        draw_linked_row(listing, name, "", COLOR_TEXT, change, "set_by");
        sheet_paragraph(sheet, FONT_SMALL, COLOR_FAINT, field_or_empty(change, "old_meaning"));
        sheet_paragraph(sheet, FONT_SMALL, COLOR_WARNING,
                        phrase_format("→ %s", field_or_empty(change, "new_meaning")).text);
        return;
    }
    float new_width = text_width(FONT_CODE, new.text),
          values_width =
              text_width(FONT_CODE, old.text) + text_width(FONT_SMALL, "→") + new_width + 3 * GAP;
    struct rect line, area;
    sheet_take(sheet, LINE + 2, &line);
    area = line;
    link_call_right(&listing->links, &line, change, "set_by",
                    field_or_empty(change, "set_by_text"));
    widget_label_left(&line, FONT_CODE, COLOR_MUTED, name);
    if (values_width > line.width) {
        sheet_take(sheet, LINE, &line);
        cut_left(&line, 2 * GAP);
    }
    widget_label_left(&line, FONT_CODE, COLOR_FAINT, old.text);
    if (new_width + 4 * GAP > line.width && values_width > sheet->content.width - 2 * GAP) {
        sheet_take(sheet, LINE, &line);
        cut_left(&line, 2 * GAP);
    }
    widget_label_left(&line, FONT_SMALL, COLOR_FAINT, "→");
    area.height = sheet->y - area.y;
    if (!widget_label(line, FONT_CODE, COLOR_WARNING, new.text) && ui_is_hovered(line))
        ui_tooltip(whole.text);
    widget_offer_copy(area, whole.text);
}

/* Uniforms are only counted here, since their own panel marks them. */
static void draw_changes(struct listing *listing) {
    const json_t *previous = json_object_get(listing->state, "previous"),
                 *changes = json_object_get(listing->state, "changes"), *change, *entry;
    struct phrase title = phrase_format("Changed since draw %lld", field_integer(previous, "draw")),
                  detail = {""};
    long long uniforms = 0;
    if (!json_is_object(previous))
        return;
    if (field_integer(previous, "frame") != field_integer(listing->state, "frame"))
        phrase_append(&title, " of frame %lld", field_integer(previous, "frame"));
    FOR_EACH (change, listing->state, "changes")
        uniforms += field_is(change, "kind", "uniform");
    if (uniforms)
        detail =
            phrase_format(uniforms == (long long)json_array_size(changes) ? "only %s" : "and %s",
                          phrase_count(uniforms, "uniform").text);
    sheet_heading(&listing->sheet, title.text, json_array_size(changes) ? detail.text : "nothing");
    FOR_EACH (change, listing->state, "changes") {
        FOR_EACH (entry, listing->state, "state") {
            if (field_is(entry, "name", field_or_empty(change, "name")))
                offer_edit(listing, field_or_empty(entry, "name"), entry);
        }
        if (!field_is(change, "kind", "uniform"))
            draw_change(listing, change);
    }
}

static void draw_framebuffer(struct listing *listing) {
    const json_t *framebuffer = json_object_get(listing->state, "framebuffer"), *attachment;
    draw_row(listing, "GL_DRAW_FRAMEBUFFER_BINDING",
             describe_labelled(framebuffer, "name", "label").text, framebuffer);
    if (!field_is(framebuffer, "status", "GL_FRAMEBUFFER_COMPLETE"))
        sheet_paragraph(&listing->sheet, FONT_CODE, COLOR_BAD,
                        field_or_empty(framebuffer, "status"));
    FOR_EACH (attachment, framebuffer, "attachments") {
        struct phrase text = phrase_object(field_or_empty(attachment, "object"), attachment);
        if (field_integer(attachment, "level") || field_integer(attachment, "layer"))
            phrase_append(&text, ", level %lld, layer %lld", field_integer(attachment, "level"),
                          field_integer(attachment, "layer"));
        phrase_append(&text, ", %s", field_or_empty(attachment, "format"));
        draw_row(listing, field_or_empty(attachment, "attachment"), text.text, attachment);
    }
}

static struct phrase describe_attribute(const json_t *attribute) {
    if (field_is(attribute, "source", "constant"))
        return phrase_format("constant %s",
                             phrase_value(json_object_get(attribute, "values")).text);
    struct phrase text = phrase_format("%lld × %s%s", field_integer(attribute, "size"),
                                       field_or_empty(attribute, "type"),
                                       field_is_true(attribute, "normalized") ? " normalized"
                                       : field_is_true(attribute, "integer")  ? " as integers"
                                                                              : "");
    if (field_is(attribute, "source", "client"))
        phrase_append(&text, ", client array");
    else
        phrase_append(&text, ", buffer %lld + %lld", field_integer(attribute, "buffer"),
                      field_integer(attribute, "offset"));
    phrase_append(&text, ", stride %lld", field_integer(attribute, "stride"));
    if (field_integer(attribute, "divisor"))
        phrase_append(&text, ", divisor %lld", field_integer(attribute, "divisor"));
    return text;
}

static void draw_vertices(struct listing *listing) {
    const json_t *vertices = json_object_get(listing->state, "vertices"), *attribute;
    draw_row(listing, "GL_VERTEX_ARRAY_BINDING", describe_labelled(vertices, "name", "label").text,
             vertices);
    if (listing->shows_all || field_integer(vertices, "element_buffer"))
        draw_linked_row(listing, "GL_ELEMENT_ARRAY_BUFFER_BINDING",
                        phrase_value(json_object_get(vertices, "element_buffer")).text, COLOR_TEXT,
                        vertices, "element_buffer_set_by");
    FOR_EACH (attribute, vertices, "attributes") {
        struct phrase name = phrase_format("%lld %s", field_integer(attribute, "location"),
                                           field_or_empty(attribute, "name"));
        draw_row(listing, name.text, describe_attribute(attribute).text, attribute);
    }
}

static void draw_texture(struct listing *listing, const json_t *texture) {
    const json_t *parameters = json_object_get(texture, "parameters");
    struct bytes name = {0};
    draw_row(listing,
             phrase_format("%s, unit %lld", field_or_empty(texture, "uniform"),
                           field_integer(texture, "unit"))
                 .text,
             phrase_object("texture", texture).text, texture);
    for (size_t i = 0; !texture_is_image_uniform(texture) && i < json_array_size(parameters); i++) {
        edit_name_parameter(&name, texture, json_array_get(parameters, i));
        /* The filters are always worth seeing. */
        if (i < 2 || is_worth_showing(listing, json_array_get(parameters, i)))
            draw_entry(listing, text_of(&name), json_array_get(parameters, i));
    }
    bytes_finish(&name);
}

static void draw_shaders(struct listing *listing) {
    const json_t *item;
    FOR_EACH (item, listing->state, "programs")
        draw_row(listing, "GL_CURRENT_PROGRAM", describe_labelled(item, "name", "label").text,
                 item);
    FOR_EACH (item, listing->state, "buffers") {
        struct phrase name =
            phrase_format("%s[%lld]", field_or_empty(item, "target"), field_integer(item, "index"));
        struct phrase text = phrase_object("buffer", item);
        if (field_integer(item, "size"))
            phrase_append(&text, ", %lld bytes from %lld", field_integer(item, "size"),
                          field_integer(item, "offset"));
        draw_row(listing, name.text, text.text, item);
    }
    FOR_EACH (item, listing->state, "textures")
        draw_texture(listing, item);
}

static void draw_stage(struct listing *listing, const char *stage,
                       void (*draw_objects)(struct listing *listing)) {
    const json_t *entry;
    bool has_heading = draw_objects;
    if (draw_objects) {
        sheet_heading(&listing->sheet, stage, "");
        draw_objects(listing);
    }
    FOR_EACH (entry, listing->state, "state") {
        if (!field_is(entry, "stage", stage) || !is_worth_showing(listing, entry) ||
            !bears_on(listing->state, entry))
            continue;
        if (!has_heading)
            sheet_heading(&listing->sheet, stage, "");
        has_heading = true;
        if (json_object_get(entry, "words"))
            draw_fixed_entry(listing, entry);
        else
            draw_entry(listing, field_or_empty(entry, "name"), entry);
    }
}

static struct phrase phrase_triple(const json_t *object, const char *field) {
    struct phrase text = {0};
    const json_t *number;
    FOR_EACH (number, object, field)
        phrase_append(&text, "%s%lld", number_index ? " × " : "",
                      (long long)json_integer_value(number));
    return text;
}

static void draw_dispatch(struct listing *listing, const json_t *dispatch) {
    struct sheet *sheet = &listing->sheet;
    struct rect line;
    const json_t *image = json_object_get(dispatch, "image");
    sheet_heading(sheet, "Dispatch", "");
    if (sheet_take(sheet, ROW_HEIGHT + GAP, &line) &&
        widget_button_left(&line, "debug", 0, "Debug an invocation", false))
        debugger_start_selected(listing->desk, NULL);
    sheet_row(sheet, "Workgroups", phrase_triple(dispatch, "groups").text, COLOR_TEXT);
    sheet_row(sheet, "Local size", phrase_triple(dispatch, "local_size").text, COLOR_TEXT);
    sheet_row(sheet, "Invocations",
              phrase_format("%s = %lld", phrase_triple(dispatch, "global_size").text,
                            field_integer(dispatch, "invocations"))
                  .text,
              COLOR_TEXT);
    if (json_is_object(image))
        sheet_row(sheet, "Writes",
                  phrase_format("%s: texture %lld", field_or_empty(image, "uniform"),
                                field_integer(image, "texture"))
                      .text,
                  COLOR_TEXT);
}

static void draw_sections(struct listing *listing) {
    const json_t *state = listing->state;
    if (*field_or_empty(state, "error"))
        sheet_row(&listing->sheet, "This call failed", field_or_empty(state, "error"), COLOR_BAD);
    if (json_is_object(json_object_get(state, "dispatch")))
        draw_dispatch(listing, json_object_get(state, "dispatch"));
    draw_changes(listing);
    draw_stage(listing, "Vertex input",
               field_is(state, "kind", "draw") || !*field_or_empty(state, "kind") ? draw_vertices
                                                                                  : NULL);
    draw_stage(listing, "Transform and lighting", NULL);
    draw_stage(listing, "Pixels", NULL);
    draw_stage(listing, "Shaders", state_uses_program(state) ? draw_shaders : NULL);
    draw_stage(listing, "Texturing and fog", NULL);
    draw_stage(listing, "Rasterizer", NULL);
    draw_stage(listing, "Depth and stencil", NULL);
    draw_stage(listing, "Output", field_is(state, "kind", "dispatch") ? NULL : draw_framebuffer);
    draw_stage(listing, "Other", NULL);
}

static void draw(struct panel *panel) {
    bool *shows_all = panel->state;
    if (widget_button_right(&panel->bar, "initial values", "Initial values", *shows_all))
        *shows_all = !*shows_all;
    const json_t *state = panel_state(panel);
    if (*field_or_empty(state, "kind") && !field_is(state, "kind", "draw"))
        widget_label(panel->bar, FONT_SMALL, COLOR_FAINT,
                     phrase_format("for a %s", field_or_empty(state, "kind")).text);
    struct listing listing = {
        sheet_begin("state", panel->body, 1),
        {panel->inspector, 0},
        state,
        text_width(FONT_SMALL, phrase_format("call %lld", field_integer(state, "call")).text) +
            PADDING,
        *shows_all,
        "",
        panel->desk};
    if (state)
        draw_sections(&listing);
    sheet_end(&listing.sheet);
}

const struct panel_type state_panel = {"State", DOCK_RIGHT_BOTTOM, 0, draw,
                                       .state_size = sizeof(bool)};
