/* What the picture panel lays over a render target. */
#include "inspector/panels/picture.h"
#include <math.h>

#define LEGEND_LINE 17.0f
#define SWATCH 10.0f

static const struct {
    const char *kind, *name;
} overlays[] = {
    {NULL, "No overlay"},
    {"coverage", "Coverage"},
    {"wireframe", "Wireframe"},
    {"depth", "Depth test"},
    {"stencil", "Stencil test"},
    {"overdraw", "Draw overdraw"},
    {"pass_overdraw", "Pass overdraw"},
    {"nan", "NaN, infinity"},
    {"viewport", "Viewport, scissor"},
};

void overlay_handle_key(struct panel *panel, int key) {
    struct picture *picture = panel->state;
    int count = (int)COUNT_OF(overlays);
    picture->overlay = (picture->overlay + (key & KEY_SHIFT ? count - 1 : 1)) % count;
    store_revive(panel->inspector->store);
    panel_raise(panel);
}

void overlay_draw_menu(struct picture *picture, struct rect *line) {
    const char *names[COUNT_OF(overlays)];
    for (size_t i = 0; i < COUNT_OF(overlays); i++)
        names[i] = overlays[i].name;
    widget_choice(cut_right(line, choice_width(names[picture->overlay])), "overlay", names,
                  (int)COUNT_OF(names), &picture->overlay, picture->overlay);
    cut_right(line, GAP);
}

static struct phrase count_of(const json_t *entry) {
    return phrase_format("%lld px", field_integer(entry, "pixels"));
}

static float legend_width(const json_t *legend) {
    const json_t *entry;
    size_t index;
    float width = 0;
    json_array_foreach(legend, index, entry) {
        width = fmaxf(width, SWATCH + text_width(FONT_SMALL, field_or_empty(entry, "label")) +
                                 text_width(FONT_SMALL, count_of(entry).text) + 5 * GAP);
    }
    return width;
}

/* In the bottom left corner, above a note if there is one. */
static void draw_legend(struct rect area, const json_t *legend, const char *note) {
    const json_t *entry;
    size_t index;
    struct point words = {0};
    if (*note)
        words = ui_paragraph(words, fminf(area.width - 4 * GAP, 240), FONT_SMALL, 0, note);
    float width = fmaxf(legend_width(legend), words.x + 1) + 2 * GAP,
          height = (float)json_array_size(legend) * LEGEND_LINE + words.y + GAP;
    struct rect card = {area.x + GAP, area.y + area.height - GAP - height, width, height};
    ui_fill(card, COLOR_WITH_ALPHA(COLOR_BACKDROP, 224), ROUNDING);
    card = rect_inset(card, GAP, GAP / 2);
    json_array_foreach(legend, index, entry) {
        struct rect line = cut_top(&card, LEGEND_LINE);
        const char *color = field_or_empty(entry, "color");
        widget_offer_copy(
            line,
            phrase_format("%s: %s", field_or_empty(entry, "label"), count_of(entry).text).text);
        ui_fill(rect_centered(cut_left(&line, SWATCH), SWATCH, SWATCH),
                (uint32_t)strtoul(color + (*color == '#'), NULL, 16) << 8 | 0xff, 2);
        cut_left(&line, GAP);
        widget_label_right(&line, FONT_SMALL, COLOR_TEXT, count_of(entry).text);
        widget_label(line, FONT_SMALL, COLOR_MUTED, field_or_empty(entry, "label"));
    }
    if (*note)
        ui_paragraph((struct point){card.x, card.y}, words.x + 1, FONT_SMALL, COLOR_WARNING, note);
}

static void draw_answer(const struct reply *reply, const struct viewer *viewer, struct rect area) {
    struct image *image = reply->data;
    struct texture *texture = image_texture(image);
    if (!texture->name) {
        draw_legend(area, NULL, "The overlay is too large for this window's GPU.");
        return;
    }
    texture_prepare(texture, CHANNELS_RGBA, viewer->zoom);
    ui_image(viewer->box, texture->name, viewer->is_flipped);
    json_t *legend = json_array(), *entry;
    FOR_EACH (entry, reply->result, "legend") {
        if (field_integer(entry, "pixels"))
            json_array_append(legend, entry);
    }
    const char *note = field_or_empty(reply->result, "note");
    draw_legend(area, legend,
                !*note && !json_array_size(legend) ? "No pixel is marked."
                                                   : phrase_sentence(note).text);
    json_decref(legend);
}

void overlay_draw(const struct picture *picture, struct inspector *inspector, struct rect area) {
    const struct shown *shown = &inspector->picture;
    if (!picture->overlay || shown->is_loading)
        return;
    const char *attachment = field_or_empty(shown->reply->result, "attachment");
    if (!*attachment || inspector->subject.kind != SUBJECT_TARGET || inspector->call != NO_CALL) {
        draw_legend(area, NULL, "Overlays go over a draw's render target.");
        return;
    }
    struct request request =
        inspector_request(inspector, "overlay", inspector->place, &image_digest);
    request_add(&request, "{s:s,s:s}", "kind", overlays[picture->overlay].kind, "attachment",
                attachment);
    request.lane = LANE_EXPLAINING;
    request.activity = "Making the overlay";
    const struct reply *reply = store_ask(inspector->store, &request);
    ui_push_clip(area);
    if (reply && reply->data)
        draw_answer(reply, &picture->viewer, area);
    else
        draw_legend(area, NULL, reply ? phrase_sentence(reply->error).text : "Making the overlay…");
    ui_pop_clip();
}
