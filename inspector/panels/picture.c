/* The render target after the selected draw, one of its textures, or the device's picture. */
#include "inspector/panels/picture.h"

#include <string.h>

#define FOOTER_HEIGHT 24.0f
#define HISTOGRAM_HEIGHT 64.0f
/* What the tools need to stand side by side. */
#define ONE_LINE_WIDTH 560.0f

static bool *flip_of(struct inspector *inspector) {
    return inspector->subject.kind == SUBJECT_TEXTURE ? &inspector->flips_textures
                                                      : &inspector->flips_targets;
}

static void handle_key(struct panel *panel, int key) {
    struct inspector *inspector = panel->inspector;
    struct picture *picture = panel->state;
    if (key == 'f')
        viewer_fit(&picture->viewer);
    else if (key == (KEY_SHIFT | 'f'))
        *flip_of(inspector) = !*flip_of(inspector);
    else if (key == '1')
        viewer_set_zoom(&picture->viewer, 1);
    else if (key == 'h')
        picture->shows_histogram = !picture->shows_histogram;
    else if (inspector->picture.reply && inspector->picture.reply->data)
        export_begin(panel);
    panel_raise(panel);
}

static const struct shortcut shortcuts[] = {
    {'a', "The next attachment", subject_next_attachment},
    {'d', "The device's picture; beside the replay's", subject_next_source},
    {KEY_SHIFT | 'd', NULL, subject_next_source},
    {'f', "Fit the picture; show it pixel for pixel", handle_key},
    {'1', NULL, handle_key},
    {KEY_SHIFT | 'f', "Flip the picture upside down, or back", handle_key},
    {'y', "A video's planes in colour, or apart", video_toggle},
    {'o', "The next overlay, or the one before", overlay_handle_key},
    {KEY_SHIFT | 'o', NULL, overlay_handle_key},
    {'h', "The histogram and the range", handle_key},
    {KEY_CONTROL | 's', "Save the image", handle_key},
    {0},
};

static void draw_view_tools(struct panel *panel, const struct image *image, struct rect *line) {
    struct picture *picture = panel->state;

    static const char *const names[CHANNELS_COUNT] = {"RGB",   "RGBA", "Red",
                                                      "Green", "Blue", "Alpha"};
    int channels = (int)picture->viewer.channels;
    if (widget_button_right(line, "save", "Save…", false))
        handle_key(panel, KEY_CONTROL | 's');
    if (widget_button_right(line, "zoom", picture->viewer.is_zoomed ? "Fit" : "1:1", false))
        handle_key(panel, picture->viewer.is_zoomed ? 'f' : '1');
    if (widget_button_right(line, "flip", "Flip", *flip_of(panel->inspector)))
        handle_key(panel, KEY_SHIFT | 'f');
    if (widget_button_right(line, "range", "Range",
                            picture->shows_histogram || picture->range.kind != RANGE_USUAL))
        picture->shows_histogram = !picture->shows_histogram;
    if (image && strlen(image->pixels.channels) == 1)
        channels = CHANNELS_RGB;
    else
        widget_choice(cut_right(line, choice_width(names[channels])), "channels", names,
                      CHANNELS_COUNT, &channels, channels);
    cut_right(line, 2);
    picture->viewer.channels = (enum channels)channels;
}

static void draw_subtitle(const struct inspector *inspector, struct panel *panel) {
    if (subject_is_whole_frame(&inspector->subject))
        widget_label_or_tip(
            panel->bar, FONT_SMALL, COLOR_WARNING,
            phrase_format("The end of frame %lld%s", inspector_frame(inspector)->number,
                          inspector->subject.kind == SUBJECT_DEVICE ? ", on the device" : "")
                .text);
    else if (inspector->subject.kind == SUBJECT_TEXTURE)
        widget_label_or_tip(panel->bar, FONT_SMALL, COLOR_WARNING,
                            "A texture, not the draw's target");
    else
        panel_draw_selection(panel);
}

static void draw_footer(struct picture *picture, const json_t *answer, const struct image *image,
                        struct rect line) {
    const struct viewer *viewer = &picture->viewer;
    widget_label_right(&line, FONT_SMALL, COLOR_FAINT,
                       phrase_format("%.0f%%", viewer->zoom * 100).text);
    if (viewer->is_flipped)
        widget_label_right(&line, FONT_SMALL, COLOR_WARNING, "flipped");
    if (image_draw_readout(image, viewer, line))
        return;
    const char *kind =
        json_object_get(answer, "target") ? "texture" : field_or_empty(answer, "object");
    if (image->pixels.encoding != ENCODING_RGBA8 || picture->range.kind != RANGE_USUAL)
        widget_label_right(
            &line, FONT_SMALL, COLOR_FAINT,
            phrase_format("range %.4g to %.4g ", image->range.black, image->range.white).text);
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

static void draw_image(struct picture *picture, struct inspector *inspector, struct rect view,
                       struct rect footer) {
    const struct shown *shown = &inspector->picture;
    struct image *image = shown->reply->data;
    image_set_range(image, picture->range);
    ui_set_opacity(shown->is_loading ? STALE_OPACITY : 1);
    bool is_drawn = image_view(image, &picture->viewer, view, *flip_of(inspector));
    ui_set_opacity(1);
    if (!is_drawn)
        return;
    overlay_draw(picture, inspector, view);
    panel_pick_pixel(inspector, &picture->viewer, view);
    if (!shown->is_loading)
        draw_footer(picture, shown->reply->result, image, footer);
}

/* The three share one zoom and one offset. */
static void draw_comparison(struct picture *picture, struct inspector *inspector, struct rect view,
                            struct rect footer) {
    static const char *const parts[][2] = {
        {"Device", "device"}, {"Replay", NULL}, {"Difference (grey is none)", "difference"}};
    struct image *images[COUNT_OF(parts)] = {0};
    struct viewer hovered = {0};
    size_t count = COUNT_OF(parts);
    float width = (view.width + 2) / (float)count;
    for (size_t i = 0; i < count; i++) {
        struct rect area = cut_left(&view, width - 2);
        struct request request = inspector_frame_request(inspector, "picture", &image_digest);
        if (parts[i][1])
            request_add(&request, "{s:b}", parts[i][1], true);
        ui_fill(cut_left(&view, 2), COLOR_PANEL, 0);
        widget_label(rect_inset(cut_top(&area, ROW_HEIGHT + 2), PADDING, 0), FONT_SMALL,
                     COLOR_MUTED, parts[i][0]);
        const struct reply *reply = panel_ask(inspector, &request, area);
        if (!reply)
            continue;
        images[i] = reply->data;
        image_set_range(images[i], i < 2 ? picture->range : (struct display_range){0});
        if (image_view(images[i], &picture->viewer, area, inspector->flips_targets))
            panel_pick_pixel(inspector, &picture->viewer, area);
        hovered = picture->viewer.has_pixel ? picture->viewer : hovered;
    }
    struct phrase text = panel_verdict(inspector, inspector_frame(inspector)).detail;
    if (hovered.has_pixel && images[0] && images[1])
        text =
            phrase_format("%d, %d   device %s replay %s", hovered.pixel_x, hovered.pixel_y,
                          image_describe_pixel(images[0], hovered.pixel_x, hovered.pixel_y).text,
                          image_describe_pixel(images[1], hovered.pixel_x, hovered.pixel_y).text);
    else if (edits_current(inspector))
        text = phrase_format("The replay is edited, and the difference includes the edits.");
    else
        text =
            phrase_format("The replay %s: %s",
                          panel_verdict(inspector, inspector_frame(inspector)).summary, text.text);
    widget_label(footer, FONT_SMALL, COLOR_TEXT, text.text);
}

static void draw_loading_sign(struct rect view) {
    const char *text = "Loading…";
    struct rect sign = rect_centered(view, text_width(FONT_BOLD, text) + 3 * PADDING, BAR_HEIGHT);
    ui_fill(sign, COLOR_WITH_ALPHA(COLOR_BACKDROP, 224), ROUNDING);
    widget_label(rect_inset(sign, 1.5f * PADDING, 0), FONT_BOLD, COLOR_WARNING, text);
}

static void draw(struct panel *panel) {
    struct inspector *inspector = panel->inspector;
    struct picture *picture = panel->state;
    const struct shown *shown = &inspector->picture;
    const struct image *image = shown->reply ? shown->reply->data : NULL;
    struct rect tools = panel_toolbar(panel),
                footer = rect_inset(cut_bottom(&panel->body, FOOTER_HEIGHT), PADDING, 0);
    struct rect second_line =
        panel->body.width < ONE_LINE_WIDTH ? panel_toolbar(panel) : (struct rect){0};
    draw_subtitle(inspector, panel);
    video_draw_tools(panel);
    if (picture->shows_histogram && image)
        range_draw(picture, inspector, image,
                   rect_inset(cut_top(&panel->body, HISTOGRAM_HEIGHT), PADDING, 1));
    if (!shown->is_loading && field_is_true(reply_result(shown->reply), "unsaved"))
        widget_label_or_tip(rect_inset(cut_top(&panel->body, ROW_HEIGHT), PADDING, 0), FONT_SMALL,
                            COLOR_WARNING,
                            "Not what the device had here: the frames replace this image unread, "
                            "so it was not saved.");
    ui_fill(panel->body, COLOR_WELL, 0);
    if (image && inspector->subject.kind == SUBJECT_COMPARISON)
        draw_comparison(picture, inspector, panel->body, footer);
    else if (image)
        draw_image(picture, inspector, panel->body, footer);
    if (shown->is_loading)
        draw_loading_sign(panel->body);
    else if (inspector->no_picture)
        widget_message(panel->body, COLOR_MUTED, inspector->no_picture);
    else if (shown->reply && shown->reply->error)
        widget_message(panel->body, COLOR_WARNING, phrase_sentence(shown->reply->error).text);
    draw_view_tools(panel, image, &tools);
    if (inspector->subject.kind == SUBJECT_TARGET)
        overlay_draw_menu(picture, &tools);
    subject_draw_tools(panel, second_line.width ? second_line : tools);
}

const struct panel_type picture_panel = {
    "Picture", DOCK_MAIN, 'i', draw, sizeof(struct picture), .shortcuts = shortcuts};
