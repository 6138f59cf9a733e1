/* The textures that the draw's program can sample. A click shows one in the picture panel. */
#include "inspector/model/image.h"
#include "inspector/panels/panels.h"
#include <math.h>

#define CARD_HEIGHT 70.0f
#define LINE_HEIGHT_IN_CARD 16.0f
#define THUMBNAIL_SIDE 48.0f

static void draw_thumbnail(struct inspector *inspector, const json_t *texture, struct rect area) {
    struct request request;
    ui_fill(area, COLOR_WELL, 3);
    if (!inspector_thumbnail_request(inspector, inspector->state.place, texture, &request))
        return;
    const struct reply *reply = inspector->state.is_loading ? store_peek(inspector->store, &request)
                                                            : store_ask(inspector->store, &request);
    struct image *image = reply ? reply->data : NULL;
    if (!image) {
        const char *sign = reply ? "?" : "…";
        widget_label(rect_centered(area, text_width(FONT_TEXT, sign), area.height), FONT_TEXT,
                     COLOR_FAINT, sign);
        return;
    }
    image_draw_fitted(image, area, inspector->flips_textures);
}

static void explain_texture(const json_t *texture) {
    const json_t *parameter;
    struct phrase text =
        phrase_format("%s, %s", field_or_empty(texture, "target"),
                      phrase_count(field_integer(texture, "levels"), "level").text);
    if (json_object_get(texture, "bound_level"))
        phrase_append(&text, "; bound at level %d", texture_used_level(texture));
    if (json_is_integer(json_object_get(texture, "bound_layer")))
        phrase_append(&text, ", layer %lld", field_integer(texture, "bound_layer"));
    if (field_integer(texture, "sampler"))
        phrase_append(&text, ", with sampler %lld", field_integer(texture, "sampler"));
    FOR_EACH (parameter, texture, "parameters") {
        if (!field_is_true(parameter, "initial"))
            phrase_append(&text, "\n%s = %s", field_or_empty(parameter, "name"),
                          phrase_value(json_object_get(parameter, "value")).text);
    }
    ui_tooltip(text.text);
}

/* The picture comes first, so this waits while that loads. */
static const json_t *ask_after_picture(struct inspector *inspector, struct request request) {
    request.lane = navigation_lane(inspector, LANE_STEPPING);
    request.place.draw = NO_DRAW;
    return reply_result(
        (inspector->picture.is_loading ? store_peek : store_ask)(inspector->store, &request));
}

/* The last call before the selection that wrote the texture. NULL while it loads, or if none did.
 */
static const json_t *find_writer(struct inspector *inspector, const json_t *texture) {
    if (inspector->state.is_loading || !field_integer(texture, "name"))
        return NULL;
    struct request request = inspector_request_at(inspector, "find", inspector->state.place, NULL);
    request_add(&request, "{s:s,s:b,s:I}", "to", "write", "backward", true, "texture",
                field_integer(texture, "name"));
    const json_t *answer = ask_after_picture(inspector, request);
    const json_t *found = json_object_get(answer, "found");
    /* Frames that were not captured may have written it since. */
    return json_is_object(found) && !field_is_true(found, "across_gap") ? found : NULL;
}

/* Cuts the link off the right. Returns whether the pointer is on it. */
static bool draw_writer(struct inspector *inspector, const json_t *texture, int index,
                        struct rect *line) {
    const json_t *writer = find_writer(inspector, texture);
    const char *what = field_is_true(writer, "is_draw") ? "draw" : "call";
    long long frame = field_integer(writer, "frame");
    struct rect whole = *line;
    if (!writer)
        return false;
    struct phrase text = frame == inspector->frames[inspector->state.place.frame].number
                             ? phrase_format("from %s %lld", what, field_integer(writer, what))
                             : phrase_format("from frame %lld", frame);
    if (widget_link_right(line, "writer", index, text.text))
        inspector_select_located(inspector, writer);
    if (!ui_is_hovered(cut_right(&whole, whole.width - line->width)))
        return false;
    ui_tooltip(phrase_format("Last written in frame %lld by %s %lld, %s", frame, what,
                             field_integer(writer, what), field_or_empty(writer, "name"))
                   .text);
    return true;
}

/* NULL while it loads, and for an image that is not sampled. */
static const json_t *find_age(struct inspector *inspector, const json_t *texture) {
    const json_t *age;
    if (inspector->state.is_loading || inspector->state.place.draw == NO_DRAW)
        return NULL;
    struct request request = inspector_request_at(inspector, "ages", inspector->state.place, NULL);
    const json_t *answer = ask_after_picture(inspector, request);
    FOR_EACH (age, answer, "textures") {
        if (field_is(age, "kind", "texture") &&
            field_integer(age, "name") == field_integer(texture, "name"))
            return age;
    }
    return NULL;
}

/* Returns whether the pointer is on it. A click goes to the call that the contents began with. */
static bool draw_age(struct inspector *inspector, const json_t *texture, int index,
                     struct rect line) {
    const json_t *age = find_age(inspector, texture), *steps = json_object_get(age, "steps"),
                 *origin = json_array_get(steps, json_array_size(steps) - 1);
    if (!age)
        return false;
    bool is_settled = field_is(json_array_get(steps, 0), "how", "earlier");
    const char *text = field_or_empty(age, "summary");
    line.width = fminf(line.width, text_width(FONT_SMALL, text) + 1);
    widget_label(line, FONT_SMALL,
                 is_settled                          ? COLOR_FAINT
                 : field_integer(age, "frames_late") ? COLOR_WARNING
                                                     : COLOR_MUTED,
                 text);
    if (!ui_is_hovered(line))
        return false;
    widget_offer_copy(line, field_or_empty(age, "sentence"));
    ui_tooltip(field_or_empty(age, "sentence"));
    if (ui_touch("age", index, line).is_clicked && json_is_object(json_object_get(origin, "by")))
        inspector_select_located(inspector, json_object_get(origin, "by"));
    return true;
}

static void draw_card(struct inspector *inspector, const json_t *texture, int index,
                      struct rect card) {
    struct subject subject = inspector->subject;
    struct rect whole = card;
    bool has_image = field_integer(texture, "levels") > 0,
         is_shown = subject.kind == SUBJECT_TEXTURE &&
                    subject.texture == field_integer(texture, "name") &&
                    (subject.texture || field_is(texture, "target", subject.target));
    if (is_shown || ui_is_hovered(card))
        ui_fill(card, is_shown ? COLOR_SELECTION : COLOR_HOVER, 4);
    card = rect_inset(card, 4, (CARD_HEIGHT - 4 * LINE_HEIGHT_IN_CARD) / 2);
    draw_thumbnail(inspector, texture,
                   rect_centered(cut_left(&card, THUMBNAIL_SIDE), THUMBNAIL_SIDE, THUMBNAIL_SIDE));
    cut_left(&card, PADDING);
    struct rect line = cut_top(&card, LINE_HEIGHT_IN_CARD);
    widget_label_right(&line, FONT_SMALL, COLOR_FAINT,
                       phrase_format("unit %lld", field_integer(texture, "unit")).text);
    widget_label(line, FONT_CODE, COLOR_TEXT, field_or_empty(texture, "uniform"));
    line = cut_top(&card, LINE_HEIGHT_IN_CARD);
    bool is_on_link = draw_writer(inspector, texture, index, &line);
    struct rect image_line = cut_top(&card, LINE_HEIGHT_IN_CARD);
    is_on_link |= draw_age(inspector, texture, index, card);
    struct touch touch = is_on_link ? (struct touch){0} : ui_touch("texture", index, whole);
    widget_label(line, FONT_SMALL, COLOR_MUTED, phrase_object("texture", texture).text);
    widget_label(image_line, FONT_SMALL, has_image ? COLOR_FAINT : COLOR_WARNING,
                 has_image ? phrase_image(texture).text : "It has no image");
    if (touch.is_hovered)
        explain_texture(texture);
    if (touch.is_clicked && has_image && !inspector->state.is_loading) {
        subject = subject_of_texture(inspector, texture);
        subject.kind = is_shown ? SUBJECT_TARGET : SUBJECT_TEXTURE;
        inspector_show(inspector, subject);
    }
}

static void draw(struct panel *panel) {
    const json_t *state = reply_result(panel->inspector->state.reply);
    /* Texture stages sample without a program. */
    bool samples = state_uses_program(state) && json_array_size(json_object_get(state, "textures"));
    state = samples ? panel_state(panel) : panel_program_state(panel);
    const json_t *textures = json_object_get(state, "textures");
    size_t count = json_array_size(textures);
    if (count)
        widget_label(panel->bar, FONT_SMALL, COLOR_FAINT, phrase_format("%zu", count).text);
    else if (state)
        widget_message(panel->body, COLOR_FAINT, "The program uses no textures.");
    struct sheet sheet = sheet_begin("textures", panel->body, 0);
    for (size_t i = 0; i < count; i++) {
        struct rect card;
        if (sheet_take(&sheet, CARD_HEIGHT, &card))
            draw_card(panel->inspector, json_array_get(textures, i), (int)i,
                      rect_inset(card, -4, 0));
    }
    sheet_end(&sheet);
}

const struct panel_type textures_panel = {"Textures", DOCK_RIGHT_TOP, 0, .draw = draw};
