/* The histogram of the image that is shown, with handles for the values shown as black and white.
 */
#include "inspector/panels/picture.h"
#include <math.h>

#define BUTTONS_WIDTH 64.0f

static uint32_t channel_color(const char *name) {
    return *name == 'r'   ? COLOR_BAD
           : *name == 'g' ? COLOR_GOOD
           : *name == 'b' ? COLOR_ACCENT
                          : COLOR_TEXT;
}

/* By the logarithm, or a plain background would flatten all else. */
static void draw_bins(const json_t *channel, struct rect area) {
    const json_t *bins = json_object_get(channel, "bins");
    float width = area.width / (float)json_array_size(bins);
    double tallest = 1;
    for (size_t i = 0; i < json_array_size(bins); i++)
        tallest = fmax(tallest, json_number_value(json_array_get(bins, i)));
    for (size_t i = 0; i < json_array_size(bins); i++) {
        float height =
            ceilf(area.height *
                  (float)(log1p(json_number_value(json_array_get(bins, i))) / log1p(tallest)));
        ui_fill(
            (struct rect){area.x + (float)i * width, area.y + area.height - height, width, height},
            COLOR_WITH_ALPHA(channel_color(field_or_empty(channel, "channel")), 96), 0);
    }
}

static struct phrase summarize(const json_t *channels) {
    struct phrase text = {""};
    for (size_t i = 0; i < json_array_size(channels); i++) {
        const json_t *channel = json_array_get(channels, i);
        phrase_append(&text, "%s%s: %.6g to %.6g, mean %.6g", i ? "\n" : "",
                      field_or_empty(channel, "channel"), field_number(channel, "lowest"),
                      field_number(channel, "highest"), field_number(channel, "mean"));
        if (field_integer(channel, "nan") || field_integer(channel, "infinite"))
            phrase_append(&text, ", %lld NaN, %lld infinite", field_integer(channel, "nan"),
                          field_integer(channel, "infinite"));
    }
    return text;
}

/* The handle that is nearer when the button goes down follows the pointer. */
static void drag_handles(struct picture *picture, struct touch touch, double at,
                         const struct image *image) {
    bool holds_white = picture->holds_white;
    if (touch.is_clicked)
        holds_white = picture->holds_white = at > (image->range.black + image->range.white) / 2;
    if (touch.is_held && (holds_white ? at > image->range.black : at < image->range.white))
        picture->range = (struct display_range){RANGE_GIVEN, holds_white ? image->range.black : at,
                                                holds_white ? at : image->range.white};
}

static void draw_histogram(struct picture *picture, const json_t *histogram,
                           const struct image *image, struct rect area) {
    const json_t *channels = json_object_get(histogram, "channels");
    double from = field_number(histogram, "from"), span = field_number(histogram, "to") - from;
    struct rect scale = cut_bottom(&area, 16);
    struct touch touch = ui_touch("histogram", 0, area);
    ui_fill(area, COLOR_WELL, 3);
    /* Alpha counts only where it is alone. */
    for (size_t i = 0; i < json_array_size(channels) && i < 3; i++)
        draw_bins(json_array_get(channels, i), area);
    for (int is_white = 0; is_white < 2; is_white++) {
        double share =
            fmax(0, fmin(((is_white ? image->range.white : image->range.black) - from) / span, 1));
        ui_fill((struct rect){area.x + (area.width - 2) * (float)share, area.y, 2, area.height},
                is_white ? COLOR_TEXT : COLOR_FAINT, 0);
    }
    drag_handles(picture, touch,
                 from + span * fmax(0, fmin((touch.pointer.x - area.x) / area.width, 1)), image);
    if (touch.is_hovered)
        ui_set_cursor(UI_CURSOR_COLUMNS);
    if (touch.is_hovered && !touch.is_held)
        ui_tooltip(summarize(channels).text);
    widget_offer_copy(area, summarize(channels).text);
    widget_label_left(&scale, FONT_SMALL, COLOR_FAINT, phrase_format("%.4g", from).text);
    widget_label_right(&scale, FONT_SMALL, COLOR_FAINT, phrase_format("%.4g", from + span).text);
    struct phrase shown = phrase_format("black is %.4g and white is %.4g; drag to change",
                                        image->range.black, image->range.white);
    widget_label(
        rect_centered(scale, fminf(scale.width, text_width(FONT_SMALL, shown.text)), scale.height),
        FONT_SMALL, COLOR_MUTED, shown.text);
}

void range_draw(struct picture *picture, struct inspector *inspector, const struct image *image,
                struct rect area) {
    struct rect buttons = cut_right(&area, BUTTONS_WIDTH);
    struct request request;
    cut_right(&area, GAP);
    if (widget_button("fit range", 0, cut_top(&buttons, 24), "Auto-fit",
                      picture->range.kind == RANGE_FITTED))
        picture->range = (struct display_range){.kind = RANGE_FITTED};
    if (widget_button("usual range", 0, cut_top(&buttons, 24), "Usual",
                      picture->range.kind == RANGE_USUAL))
        picture->range = (struct display_range){.kind = RANGE_USUAL};
    if (inspector->picture.is_loading ||
        inspector_picture_request(inspector, inspector->place, inspector_state(inspector),
                                  &inspector->subject, &request))
        return;
    request_add(&request, "{s:b}", "histogram", true);
    request.digest = NULL;
    const struct reply *reply = panel_ask(inspector, &request, area);
    if (reply)
        draw_histogram(picture, json_object_get(reply->result, "histogram"), image, area);
}
