#include "core/protocol/pixels.h"
#include "replay/output/report/extras.h"
#include "replay/output/report/pictures.h"

/* On another GPU every frame differs, and a picture of noise is large. */
#define MAX_FRAMES 32

/* A pixel that is the same is grey, and the others go from yellow to red as they differ more. */
static int badness(const uint8_t *color) {
    return color[0] == color[2] ? 0 : 256 - color[1];
}

/* The box around the pixels that differ, and the first of those that differ most. */
static json_t *describe_extent(const struct pixels *marks) {
    struct pixel_block box = {marks->width, marks->height, 0, 0};
    int worst = 0, worst_x = 0, worst_y = 0;
    const uint8_t *color = marks->values;
    for (int y = 0; y < marks->height; y++) {
        for (int x = 0; x < marks->width; x++, color += 4) {
            if (!badness(color))
                continue;
            box = (struct pixel_block){x < box.left ? x : box.left, y < box.top ? y : box.top,
                                       x < box.right ? box.right : x + 1, y + 1};
            if (badness(color) > worst)
                worst = badness(color), worst_x = x, worst_y = y;
        }
    }
    return worst ? json_pack("{s:{s:i,s:i,s:i,s:i},s:{s:i,s:i}}", "box", "x", box.left, "y",
                             box.top, "width", box.right - box.left, "height", box.bottom - box.top,
                             "worst", "x", worst_x, "y", worst_y)
                 : NULL;
}

/* Gives each square that becomes one pixel its worst mark, which a mean would fade or miss. */
static void spread_marks(const struct pixels *marks, int step) {
    uint8_t(*colors)[4] = marks->values;
    for (int pass = 0; step > 1 && pass < 2; pass++) {
        for (size_t y = 0, width = (size_t)marks->width; y < (size_t)marks->height; y++) {
            for (size_t x = 0; x < width; x++) {
                uint8_t *own = colors[y * width + x],
                        *corner = colors[(y - y % (size_t)step) * width + x - x % (size_t)step];
                if (badness(own) != badness(corner) && (pass || badness(own) > badness(corner)))
                    memcpy(pass ? own : corner, pass ? corner : own, 4);
            }
        }
    }
}

static json_t *ask_picture(const struct extras *extras, const json_t *frame, bool is_difference,
                           struct bytes *payload) {
    payload->size = 0;
    return extras->server->process
               ? server_ask(extras->server,
                            json_pack("{s:s,s:O,s:b}", "query", "picture", "frame",
                                      json_object_get(frame, "frame"), "difference", is_difference),
                            payload, extras->error)
               : NULL;
}

static void add_difference(const struct extras *extras, struct pictures *pictures, json_t *frame) {
    struct bytes payload = {0};
    struct pixels marks;
    json_t *answer = ask_picture(extras, frame, true, &payload);
    struct picture_source source = {
        .answer = answer, .payload = &payload, .longest_side = extras->picture_size};
    json_t *difference =
        pixels_init(&marks, answer, payload.data, payload.size) && marks.encoding == ENCODING_RGBA8
            ? describe_extent(&marks)
            : NULL;
    if (difference) {
        spread_marks(&marks, pixels_reduced(marks.width > marks.height ? marks.width : marks.height,
                                            extras->picture_size));
        json_object_set_new(difference, "view", pictures_add(pictures, source));
        json_decref(answer);
        source.answer = answer = ask_picture(extras, frame, false, &payload);
        source.key = 1;
        json_object_set_new(difference, "replayed", pictures_add(pictures, source));
        json_object_set_new(frame, "difference", difference);
    }
    json_decref(answer);
    bytes_finish(&payload);
}

static bool has_close_up(const json_t *facts, const json_t *frame) {
    const json_t *close_up;
    FOR_EACH (close_up, facts, "close_ups") {
        if (field_integer(close_up, "frame") == field_integer(frame, "frame"))
            return true;
    }
    return false;
}

void differences_gather(const struct extras *extras) {
    struct pictures pictures;
    json_t *frame;
    int count = 0;
    pictures_init(&pictures, extras->records);
    FOR_EACH (frame, json_object_get(extras->facts, "check"), "frames") {
        if (field_is(frame, "verdict", "differs") &&
            (count++ < MAX_FRAMES || has_close_up(extras->facts, frame)))
            add_difference(extras, &pictures, frame);
    }
    pictures_finish(&pictures);
}
