#include "replay/output/report/extras.h"
#include "replay/output/report/pictures.h"
#include "replay/output/report/report.h"
#include "replay/output/report/true_values.h"
#include "replay/query/describe.h"

#define MAX_CLOSE_UPS 100
/* At the usual size of pictures. It shrinks with their area, so that one option shrinks a page. */
#define MAX_VALUE_BYTES 64e6
/* Textures come last, and only while the report is small. */
#define TEXTURES_SHARE 16

struct close_ups {
    const struct extras *extras;
    struct pictures pictures;
    struct true_values values;
    struct bytes payload;
    size_t budget;
};

/* As the page has it, a call that is no draw stands for the frame's next draw, or else its last. */
static void choose(json_t *chosen, const struct capture *capture, const struct frame *frame,
                   json_int_t call) {
    if (!frame || !frame->draw_count || json_array_size(chosen) == MAX_CLOSE_UPS)
        return;
    const struct draw *draw = &ARRAY_OF(struct draw, capture->draws)[frame->first_draw],
                      *last = draw + frame->draw_count - 1;
    while (draw < last && draw->call < call)
        draw++;
    for (size_t i = 0; i < json_array_size(chosen); i++) {
        if (field_integer(json_array_get(chosen, i), "call") == draw->call)
            return;
    }
    json_array_append_new(chosen, json_pack("{s:I,s:I}", "frame", (json_int_t)frame->number, "call",
                                            (json_int_t)draw->call));
}

static void choose_near(json_t *chosen, const struct capture *capture, const json_t *call) {
    json_int_t number = json_integer_value(call);
    choose(chosen, capture, capture_frame_of(capture, (uint32_t)number), number);
}

json_t *close_ups_choose(const struct capture *capture, const json_t *facts) {
    const json_t *marks = json_object_get(facts, "marks"), *call = json_object_get(marks, "call"),
                 *focus = json_object_get(json_object_get(facts, "info"), "focus_frame");
    json_t *chosen = json_array();
    if (json_is_integer(call))
        choose_near(chosen, capture, call);
    else if (json_is_integer(focus))
        choose(chosen, capture, capture_find_frame(capture, (uint32_t)json_integer_value(focus)),
               NO_CALL);
    else if (capture->frames.size)
        choose(chosen, capture, ARRAY_OF(struct frame, capture->frames), NO_CALL);
    FOR_EACH (call, marks, "bookmarks")
        choose_near(chosen, capture, call);
    return chosen;
}

/* Takes the reference. Starts no server in place of one that has ended. */
static json_t *ask(struct close_ups *all, const char *query, const json_t *close_up,
                   json_t *request) {
    const struct extras *extras = all->extras;
    if (!extras->server->process) {
        json_decref(request);
        return NULL;
    }
    json_object_update_new(
        request, json_pack("{s:s,s:O}", "query", query, "call", json_object_get(close_up, "call")));
    all->payload.size = 0;
    return server_ask(extras->server, request, &all->payload, extras->error);
}

enum wanted {
    VALUES,
    VALUES_AND_PICTURE,
    VALUES_OVER_8_BITS
};

/* Takes the reference. */
static json_t *describe_close_image(struct close_ups *all, const json_t *close_up, json_t *request,
                                    enum wanted wanted, size_t budget) {
    json_object_set_new(request, "narrow", json_true());
    json_t *answer = ask(all, "image", close_up, request), *image = json_object();
    struct pixels pixels;
    if (!answer) {
        json_object_set_new(image, "view",
                            json_pack("{s:o}", "problem", describe_text(all->extras->error->text)));
        return image;
    }
    if (wanted == VALUES_AND_PICTURE)
        json_object_set_new(
            image, "view",
            pictures_add(&all->pictures, (struct picture_source){
                                             .answer = answer,
                                             .payload = &all->payload,
                                             .key = (uint8_t)*field_or_empty(answer, "channels"),
                                             .longest_side = all->extras->picture_size}));
    if (pixels_init(&pixels, answer, all->payload.data, all->payload.size) &&
        (wanted != VALUES_OVER_8_BITS || pixels.encoding != ENCODING_RGBA8))
        json_object_set_new(image, "tiles", true_values_add(&all->values, &pixels, budget));
    json_decref(answer);
    return image;
}

static void add_targets(struct close_ups *all, json_t *close_up, const json_t *state) {
    const json_t *dispatch = json_object_get(state, "dispatch"), *target,
                 *written = json_object_get(dispatch, "image");
    json_t *targets = json_object();
    if (json_is_object(written)) {
        json_t *request = json_pack("{s:O,s:O,s:O}", "texture", json_object_get(written, "texture"),
                                    "level", json_object_get(written, "level"), "layer",
                                    json_object_get(written, "layer"));
        json_object_set_new(targets, "written",
                            describe_close_image(all, close_up, request, VALUES, all->budget));
    }
    FOR_EACH (target, json_is_object(dispatch) ? NULL : json_object_get(state, "framebuffer"),
              "attachments") {
        const char *name = field_or_empty(target, "attachment");
        /* "steps" has the pictures of the first, and of all colours. */
        json_object_set_new(
            targets, name,
            describe_close_image(all, close_up, json_pack("{s:s}", "attachment", name),
                                 target_index && *name != 'c' ? VALUES_AND_PICTURE : VALUES,
                                 all->budget));
    }
    json_object_set_new(close_up, "targets", targets);
}

static void add_textures(struct close_ups *all, json_t *close_up, const json_t *state) {
    size_t budget = all->budget / TEXTURES_SHARE;
    const json_t *texture;
    json_t *textures = json_object();
    FOR_EACH (texture, state, "textures") {
        if (!field_integer(texture, "name") || !field_integer(texture, "levels") ||
            all->values.spent >= budget)
            continue;
        json_t *request = json_pack("{s:O,s:O}", "texture", json_object_get(texture, "name"),
                                    "level", json_object_get(texture, "first_level"));
        json_object_set_new(
            textures, field_or_empty(texture, "uniform"),
            describe_close_image(all, close_up, request, VALUES_OVER_8_BITS, budget));
    }
    json_object_set_new(close_up, "textures", textures);
}

void close_ups_gather(const struct extras *extras) {
    const json_t *pixel = json_object_get(json_object_get(extras->facts, "marks"), "pixel");
    double share = extras->picture_size < REPORT_PICTURE_SIZE
                       ? (double)extras->picture_size / REPORT_PICTURE_SIZE
                       : 1;
    struct close_ups all = {
        .extras = extras,
        .values = {.records = extras->records,
                   .marked_x = json_is_object(pixel) ? (int)field_integer(pixel, "x") : -1,
                   .marked_y = (int)field_integer(pixel, "y")},
        .budget = (size_t)(MAX_VALUE_BYTES * share * share)};
    json_t *close_up, *states[MAX_CLOSE_UPS] = {0};
    pictures_init(&all.pictures, extras->records);
    FOR_EACH (close_up, extras->facts, "close_ups") {
        if (field_integer(close_up, "call") <= extras->last_call &&
            (states[close_up_index] =
                 ask(&all, "state", close_up, json_pack("{s:b}", "changes", false))))
            add_targets(&all, close_up, states[close_up_index]);
    }
    FOR_EACH (close_up, extras->facts, "close_ups") {
        add_textures(&all, close_up, states[close_up_index]);
        json_decref(states[close_up_index]);
    }
    pictures_finish(&all.pictures);
    true_values_finish(&all.values);
    bytes_finish(&all.payload);
}
