/* The render target after the selected draw, one of its textures, or the device's picture. */
#include "inspector/client/image.h"
#include "inspector/panels/overlay.h"
#include "inspector/panels/panels.h"
#include "inspector/ui/viewer.h"
#include <math.h>
#include <string.h>

#define FOOTER_HEIGHT 24.0f

static struct viewer viewer;
static bool stretches_range;

static const json_t *attachments_of(const json_t *state) {
    return field_is(state, "kind", "dispatch")
               ? NULL
               : json_object_get(json_object_get(state, "framebuffer"), "attachments");
}

static size_t chosen_attachment(const struct inspector *inspector, const json_t *attachments) {
    for (size_t i = 0; i < json_array_size(attachments); i++) {
        if (field_is(json_array_get(attachments, i), "attachment", inspector->subject.attachment))
            return i;
    }
    return 0;
}

static void show_attachment(struct inspector *inspector, const json_t *attachments, size_t index) {
    struct subject subject = {.kind = SUBJECT_TARGET};
    /* Choosing the first one means having no preference, or a depth-only pass would set one. */
    if (index)
        snprintf(subject.attachment, sizeof subject.attachment, "%s",
                 field_text(json_array_get(attachments, index), "attachment"));
    inspector_show(inspector, subject);
}

static void toggle_device(struct inspector *inspector) {
    struct subject subject = inspector->subject;
    subject.kind = subject.kind == SUBJECT_DEVICE ? SUBJECT_TARGET : SUBJECT_DEVICE;
    inspector_show(inspector, subject);
}

static void handle_key(struct inspector *inspector, int key) {
    const json_t *attachments =
        attachments_of(inspector->state.reply ? inspector->state.reply->result : NULL);
    size_t count = json_array_size(attachments);
    if (key == 'a' && count)
        show_attachment(inspector, attachments,
                        (chosen_attachment(inspector, attachments) + 1) % count);
    else if (key == 'd')
        toggle_device(inspector);
    else if (key == 'f')
        viewer_fit(&viewer);
    else if (key == '1')
        viewer_set_zoom(&viewer, 1);
}

static const struct shortcut shortcuts[] = {
    {'a', "The next attachment", handle_key},
    {'d', "The device's own picture, or back", handle_key},
    {'f', "Fit the picture, or show it pixel for pixel", handle_key},
    {'1', NULL, handle_key},
    {'o', "The next overlay, or the one before", overlay_handle_key},
    {KEY_SHIFT | 'o', NULL, overlay_handle_key},
    {0},
};

static void reset(void) {
    viewer = (struct viewer){0};
}

static void draw_texture_tools(struct inspector *inspector, struct rect *line) {
    const json_t *textures = json_object_get(inspector_state(inspector), "textures"), *texture;
    struct subject subject = inspector->subject;
    size_t index;
    json_array_foreach(textures, index, texture) {
        if (field_integer(texture, "name") != subject.texture)
            continue;
        int first = (int)field_integer(texture, "first_level"),
            last = (int)field_integer(texture, "levels") - 1,
            layers = field_is(texture, "target", "GL_TEXTURE_CUBE_MAP")
                         ? 6
                         : (int)field_integer(texture, "layers");
        bool has_changed = widget_stepper(line, "level", "Level", &subject.level, first, last);
        has_changed |= widget_stepper(line, "layer", "Layer", &subject.layer, 0, layers - 1);
        if (has_changed)
            inspector_show(inspector, subject);
        return;
    }
}

static void draw_subject_tools(struct inspector *inspector, struct rect line) {
    const json_t *attachments =
        attachments_of(inspector->state.reply ? inspector->state.reply->result : NULL);
    size_t count = json_array_size(attachments), chosen = chosen_attachment(inspector, attachments);
    bool shows_target = inspector->subject.kind == SUBJECT_TARGET;
    if (inspector->subject.kind == SUBJECT_TEXTURE) {
        if (widget_button_left(&line, "back", 0, "← Target", false))
            inspector_select(inspector, inspector->place);
        draw_texture_tools(inspector, &line);
        return;
    }
    if (widget_button_left(&line, "device", 0, "Device", !shows_target))
        toggle_device(inspector);
    cut_left(&line, GAP);
    /* With no room for a button each, one button goes through them. */
    if ((float)count * (button_width("stencil") + 2) > line.width && count) {
        const char *name = field_text(json_array_get(attachments, chosen), "attachment");
        if (widget_button_left(&line, "attachments", 0, phrase_format("%s ›", name).text,
                               shows_target))
            show_attachment(inspector, attachments, (chosen + shows_target) % count);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        if (widget_button_left(&line, "attachment", (int)i,
                               field_text(json_array_get(attachments, i), "attachment"),
                               shows_target && i == chosen))
            show_attachment(inspector, attachments, i);
    }
}

static void draw_view_tools(const struct image *image, struct rect *line) {
    static const char *const channel_names[CHANNELS_COUNT] = {"RGB", "RGBA", "Alpha"};
    if (widget_button_right(line, "actual size", "1:1", viewer.is_zoomed && viewer.zoom == 1))
        viewer_set_zoom(&viewer, 1);
    if (widget_button_right(line, "fit", "Fit", !viewer.is_zoomed))
        viewer_fit(&viewer);
    cut_right(line, GAP);
    if (image && strlen(image->channels) == 4 &&
        (image->encoding == ENCODING_RGBA8 || image->encoding == ENCODING_FLOAT)) {
        if (widget_button_right(line, "channels", channel_names[viewer.channels],
                                viewer.channels != CHANNELS_RGB))
            viewer.channels = (viewer.channels + 1) % CHANNELS_COUNT;
    } else if (image) {
        viewer.channels = CHANNELS_RGB;
    }
    if (image && image_can_stretch(image) &&
        widget_button_right(line, "range", "Auto range", stretches_range))
        stretches_range = !stretches_range;
}

static void draw_subtitle(const struct inspector *inspector, struct panel *panel) {
    if (inspector->subject.kind == SUBJECT_DEVICE)
        widget_label(panel->bar, FONT_SMALL, COLOR_WARNING,
                     "The device's own picture, at the frame's end");
    else if (inspector->subject.kind == SUBJECT_TEXTURE)
        widget_label(panel->bar, FONT_SMALL, COLOR_WARNING,
                     "A texture that the draw uses, not its target");
    else
        panel_draw_selection(inspector, panel);
}

static void draw_footer(const json_t *answer, const struct image *image, struct rect line) {
    widget_label_right(&line, FONT_SMALL, COLOR_FAINT,
                       phrase_format("%.0f%%", viewer.zoom * 100).text);
    if (viewer.has_pixel) {
        widget_label_left(&line, FONT_CODE, COLOR_ACCENT,
                          phrase_format("%d, %d", viewer.pixel_x, viewer.pixel_y).text);
        struct phrase value = image_describe_pixel(image, viewer.pixel_x, viewer.pixel_y);
        if (!widget_label(line, FONT_CODE, COLOR_TEXT, value.text))
            ui_tooltip(value.text);
        return;
    }
    const char *kind = json_object_get(answer, "target") ? "texture" : field_text(answer, "object");
    if (image->encoding != ENCODING_RGBA8)
        widget_label_right(&line, FONT_SMALL, COLOR_FAINT,
                           phrase_format("range %.4g to %.4g ", image->black, image->white).text);
    if (*kind)
        widget_label_left(&line, FONT_SMALL, COLOR_TEXT, phrase_object(kind, answer).text);
    if (field_integer(answer, "level") || field_integer(answer, "layer") ||
        field_integer(answer, "layers") > 1)
        widget_label_left(&line, FONT_SMALL, COLOR_TEXT,
                          phrase_format("level %lld, layer %lld", field_integer(answer, "level"),
                                        field_integer(answer, "layer"))
                              .text);
    widget_label(line, FONT_SMALL, COLOR_MUTED, phrase_image(answer).text);
}

static void draw_image(struct inspector *inspector, struct rect view, struct rect footer) {
    const struct shown *shown = &inspector->picture;
    struct image *image = shown->reply->data;
    image_stretch(image, stretches_range);
    struct texture *texture = image_texture(image);
    if (!texture->name) {
        widget_message(view, COLOR_WARNING, "This image is too large for this window's GPU.");
        return;
    }
    ui_set_opacity(shown->is_loading ? STALE_OPACITY : 1);
    viewer_draw(&viewer, view, texture, image->width, image->height);
    ui_set_opacity(1);
    overlay_draw(inspector, &viewer, view);
    if (viewer.has_pixel && viewer.is_tapped)
        inspector->pixel =
            (struct pixel){viewer.pixel_x, viewer.pixel_y, inspector->pixel.clicks + 1};
    if (inspector->pixel.clicks)
        viewer_mark_pixel(&viewer, view, inspector->pixel.x, inspector->pixel.y);
    if (!shown->is_loading)
        draw_footer(shown->reply->result, image, footer);
}

static void draw_loading_sign(struct rect view) {
    const char *text = "Loading…";
    struct rect sign = rect_centered(view, text_width(FONT_BOLD, text) + 3 * PADDING, BAR_HEIGHT);
    ui_fill(sign, COLOR_WITH_ALPHA(COLOR_BACKDROP, 224), ROUNDING);
    widget_label(rect_inset(sign, 1.5f * PADDING, 0), FONT_BOLD, COLOR_WARNING, text);
}

static void draw(struct inspector *inspector, struct panel *panel) {
    const struct shown *shown = &inspector->picture;
    const struct image *image = shown->reply ? shown->reply->data : NULL;
    struct rect tools = panel_toolbar(panel),
                footer = rect_inset(cut_bottom(&panel->body, FOOTER_HEIGHT), PADDING, 0);
    draw_subtitle(inspector, panel);
    ui_fill(panel->body, COLOR_WELL, 0);
    if (image)
        draw_image(inspector, panel->body, footer);
    if (shown->is_loading)
        draw_loading_sign(panel->body);
    else if (inspector->no_picture)
        widget_message(panel->body, COLOR_MUTED, inspector->no_picture);
    else if (shown->reply && shown->reply->error)
        widget_message(panel->body, COLOR_WARNING, phrase_sentence(shown->reply->error).text);
    draw_view_tools(image, &tools);
    overlay_draw_menu(&tools);
    draw_subject_tools(inspector, tools);
}

const struct panel_type picture_panel = {
    "Picture", DOCK_MAIN, 0, .draw = draw, .shortcuts = shortcuts, .reset = reset};
