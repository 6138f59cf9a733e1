/* The state that bears on the selected draw, in GL's names. What is not initial comes first. */
#include "inspector/panels/panels.h"
#include <string.h>

#define NAME_SHARE 0.58f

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
    const char *name = field_text(entry, "name");
    /* glClearBuffer* brings its own values. */
    if (field_is(entry, "group", "Clear"))
        return field_is(state, "name", "glClear");
    if (!*field_text(state, "kind"))
        return true;
    if (field_is(state, "kind", "draw"))
        return !field_is(entry, "group", "Pixel store");
    if (field_is(state, "kind", "dispatch"))
        return false;
    return starts_with_any(name, blit_state) ||
           (field_is(state, "kind", "clear") && starts_with_any(name, clear_state));
}

static void draw_entry(struct sheet *sheet, const json_t *entry) {
    sheet_row(sheet, field_text(entry, "name"), phrase_value(json_object_get(entry, "value")).text,
              field_flag(entry, "initial") ? COLOR_FAINT : COLOR_WARNING);
}

static void draw_entries(struct sheet *sheet, const json_t *state, bool are_initial) {
    const json_t *entries = json_object_get(state, "state"), *entry;
    const char *heading = "";
    size_t index;
    json_array_foreach(entries, index, entry) {
        if (field_flag(entry, "initial") != are_initial || !bears_on(state, entry))
            continue;
        const char *group = are_initial ? field_text(entry, "group") : "Not at initial values";
        if (strcmp(group, heading) != 0)
            sheet_heading(sheet, group, are_initial ? "initial values" : "");
        heading = group;
        draw_entry(sheet, entry);
    }
}

static void draw_framebuffer(struct sheet *sheet, const json_t *framebuffer) {
    const json_t *attachments = json_object_get(framebuffer, "attachments"), *attachment;
    size_t index;
    sheet_heading(sheet, "Target",
                  field_integer(framebuffer, "name")
                      ? phrase_object("framebuffer", framebuffer).text
                      : "the default framebuffer");
    if (!field_is(framebuffer, "status", "GL_FRAMEBUFFER_COMPLETE"))
        sheet_paragraph(sheet, FONT_CODE, COLOR_BAD, field_text(framebuffer, "status"));
    json_array_foreach(attachments, index, attachment) {
        struct phrase text = phrase_object(field_text(attachment, "object"), attachment);
        if (field_integer(attachment, "level") || field_integer(attachment, "layer"))
            phrase_append(&text, ", level %lld, layer %lld", field_integer(attachment, "level"),
                          field_integer(attachment, "layer"));
        phrase_append(&text, ", %s", field_text(attachment, "format"));
        sheet_row(sheet, field_text(attachment, "attachment"), text.text, COLOR_TEXT);
    }
}

static struct phrase describe_attribute(const json_t *attribute) {
    if (field_is(attribute, "source", "constant"))
        return phrase_format("constant %s",
                             phrase_value(json_object_get(attribute, "values")).text);
    struct phrase text = phrase_format("%lld × %s%s", field_integer(attribute, "size"),
                                       field_text(attribute, "type"),
                                       field_flag(attribute, "normalized") ? " normalized"
                                       : field_flag(attribute, "integer")  ? " as integers"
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

static void draw_vertices(struct sheet *sheet, const json_t *vertices) {
    const json_t *attributes = json_object_get(vertices, "attributes"), *attribute;
    size_t index;
    sheet_heading(sheet, "Vertex input", phrase_object("vertex array", vertices).text);
    sheet_row(sheet, "GL_ELEMENT_ARRAY_BUFFER",
              phrase_value(json_object_get(vertices, "element_buffer")).text, COLOR_TEXT);
    json_array_foreach(attributes, index, attribute) {
        struct phrase name = phrase_format("%lld %s", field_integer(attribute, "location"),
                                           field_text(attribute, "name"));
        sheet_row(sheet, name.text, describe_attribute(attribute).text, COLOR_TEXT);
    }
}

static void draw_buffers(struct sheet *sheet, const json_t *buffers) {
    const json_t *buffer;
    size_t index;
    if (json_array_size(buffers))
        sheet_heading(sheet, "Buffer bindings", "");
    json_array_foreach(buffers, index, buffer) {
        struct phrase name =
            phrase_format("%s[%lld]", field_text(buffer, "target"), field_integer(buffer, "index"));
        struct phrase text = phrase_object("buffer", buffer);
        if (field_integer(buffer, "size"))
            phrase_append(&text, ", %lld bytes from %lld", field_integer(buffer, "size"),
                          field_integer(buffer, "offset"));
        sheet_row(sheet, name.text, text.text, COLOR_TEXT);
    }
}

static void draw_sampling(struct sheet *sheet, const json_t *textures) {
    const json_t *texture;
    size_t index;
    json_array_foreach(textures, index, texture) {
        const json_t *parameters = json_object_get(texture, "parameters");
        if (texture_is_image_uniform(texture))
            continue;
        sheet_heading(sheet, phrase_format("Unit %lld", field_integer(texture, "unit")).text,
                      field_text(texture, "uniform"));
        for (size_t i = 0; i < json_array_size(parameters); i++)
            draw_entry(sheet, json_array_get(parameters, i));
    }
}

static void draw_sections(struct sheet *sheet, const json_t *state) {
    if (*field_text(state, "error"))
        sheet_row(sheet, "This call failed", field_text(state, "error"), COLOR_BAD);
    draw_entries(sheet, state, false);
    if (!field_is(state, "kind", "dispatch"))
        draw_framebuffer(sheet, json_object_get(state, "framebuffer"));
    if (field_is(state, "kind", "draw") || !*field_text(state, "kind"))
        draw_vertices(sheet, json_object_get(state, "vertices"));
    if (state_uses_program(state)) {
        draw_buffers(sheet, json_object_get(state, "buffers"));
        draw_sampling(sheet, json_object_get(state, "textures"));
    }
    draw_entries(sheet, state, true);
}

static void draw(struct inspector *inspector, struct panel *panel) {
    const json_t *state = panel_state(inspector, panel);
    if (*field_text(state, "kind") && !field_is(state, "kind", "draw"))
        widget_label(panel->bar, FONT_SMALL, COLOR_FAINT,
                     phrase_format("only what bears on a %s", field_text(state, "kind")).text);
    struct sheet sheet = sheet_begin("state", panel->body, NAME_SHARE);
    if (state)
        draw_sections(&sheet, state);
    sheet_end(&sheet);
}

const struct panel_type state_panel = {"State", DOCK_RIGHT_BOTTOM, 0, .draw = draw};
