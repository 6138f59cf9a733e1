#include "replay/query/draw_results.h"
#include "core/gl/draw_result.h"
#include "core/api/pixel_codec.h"
#include "replay/query/compare.h"
#include "replay/query/describe.h"
#include <strings.h>

#define DATA_ARG 7
#define MAX_LISTED 1000

struct stored_result {
    struct decoded_call decoded;
    GLenum point;
    char attachment[24];
    struct image image;
    struct bytes pixels; /* a view of `decoded`; empty if the device could not read them */
};

static void load(struct capture *capture, uint32_t index, struct stored_result *result) {
    const struct call *call = &result->decoded.call;
    bool is_whole = capture_decode(capture, index, SIZE_MAX, &result->decoded);
    result->point = (GLenum)call->args[1].u;
    result->pixels = (struct bytes){0};
    if (result->point == GL_DEPTH_ATTACHMENT || result->point == GL_STENCIL_ATTACHMENT)
        snprintf(result->attachment, sizeof result->attachment, "%s",
                 result->point == GL_DEPTH_ATTACHMENT ? "depth" : "stencil");
    else
        snprintf(result->attachment, sizeof result->attachment, "color%u",
                 result->point - GL_COLOR_ATTACHMENT0);
    struct image *image = &result->image;
    if (is_whole && call->args[4].i <= PLAYER_MAX_SIDE && call->args[5].i <= PLAYER_MAX_SIDE &&
        draw_result_describe(image, (GLenum)call->args[2].u, (GLenum)call->args[3].u,
                             (int)call->args[4].i, (int)call->args[5].i) &&
        call->sizes[DATA_ARG] ==
            (size_t)image->width * (size_t)image->height * pixel_size(image->format, image->type))
        result->pixels =
            (struct bytes){.data = call->args[DATA_ARG].p, .size = call->sizes[DATA_ARG]};
}

/* Against what the player holds now. False if either side could not be read. */
static bool compare_result(struct player *player, const struct stored_result *result,
                           struct comparison *comparison) {
    if (!result->pixels.size || !player_has_context(player))
        return false;
    struct bytes ours = {0};
    bool is_elsewhere = !gl_integer(GL_DRAW_FRAMEBUFFER_BINDING) &&
                        player_draw_surface(player) != player_read_surface(player);
    bool was_read = !is_elsewhere || player_enter_spare(player, player_draw_surface(player));
    if (was_read) {
        struct bindings bindings;
        struct image_reader reader = {0};
        bindings_enter(&bindings);
        was_read = draw_result_read(&reader, result->point, &result->image, &ours);
        image_reader_finish(&reader);
        bindings_leave(&bindings);
    }
    if (is_elsewhere)
        player_leave_spare(player);
    comparison->is_stencil = result->point == GL_STENCIL_ATTACHMENT;
    was_read = was_read && ours.size == result->pixels.size &&
               compare_images(comparison, &result->image, ours.data, result->pixels.data);
    bytes_finish(&ours);
    return was_read;
}

static const struct draw *draw_at(const struct capture *capture, const struct frame *frame,
                                  uint32_t number) {
    return &ARRAY_OF(struct draw, capture->draws)[frame->first_draw + number];
}

static void note_difference(struct draw_check *check, struct capture *capture,
                            const struct frame *frame, uint32_t number, const char *attachment,
                            const struct comparison *comparison) {
    json_t *entry = compare_describe(
        json_pack("{s:I,s:s}", "draw", (json_int_t)number, "attachment", attachment), comparison);
    if (!check->first) {
        check->listed = json_array();
        check->first = describe_draw(capture, frame, number);
        json_object_update(check->first, entry);
        json_object_set_new(check->first, "unchecked_before", json_integer(check->unchecked));
    }
    if (json_array_size(check->listed) < MAX_LISTED)
        json_array_append(check->listed, entry);
    json_decref(entry);
}

void draw_results_check(struct player *player, const struct frame *frame, uint32_t number,
                        struct draw_check *check) {
    const struct draw *draw = draw_at(player_capture(player), frame, number);
    struct stored_result result = {0};
    bool differs = false, is_over = false, is_unread = false, was_compared = false;
    if (draw->result_count)
        player_seek_drawn(player, draw->call);
    for (uint32_t i = 0; i < draw->result_count; i++) {
        struct comparison comparison = {.tolerance = check->tolerance};
        load(player_capture(player), draw->first_result + i, &result);
        bool was_read = compare_result(player, &result, &comparison);
        was_compared |= was_read;
        is_unread |= !was_read;
        differs |= comparison.differing > 0;
        is_over |= comparison.over_tolerance > 0;
        if (comparison.over_tolerance)
            note_difference(check, player_capture(player), frame, number, result.attachment,
                            &comparison);
    }
    decoded_call_finish(&result.decoded);
    check->compared += was_compared;
    check->unread += is_unread;
    check->differing += differs;
    check->over_tolerance += is_over;
    check->unchecked = was_compared ? 0 : check->unchecked + 1;
}

void draw_results_describe(json_t *into, struct draw_check *check) {
    json_object_update_new(into, json_pack("{s:I,s:I,s:I,s:I,s:o,s:o?}", "draws",
                                           (json_int_t)check->compared, "differing_draws",
                                           (json_int_t)check->differing, "draws_over_tolerance",
                                           (json_int_t)check->over_tolerance, "unread_draws",
                                           (json_int_t)check->unread, "draw_differences",
                                           check->listed ? check->listed : json_array(),
                                           "first_differing_draw", check->first));
    check->first = check->listed = NULL;
}

static bool find_result(struct workspace *workspace, const struct frame *frame,
                        struct stored_result *result) {
    int64_t number = query_number(workspace, "draw", -1);
    const char *wanted = query_text(workspace, "attachment");
    if (number < 0 || query_has(workspace, "texture") || query_has(workspace, "renderbuffer"))
        return query_fail(workspace, "the device's images are those that a draw wrote; name the "
                                     "draw, and no texture or renderbuffer.");
    if (number >= frame->draw_count)
        return query_fail(workspace, "frame %u has no draw %lld.", frame->number,
                          (long long)number);
    const struct draw *draw = draw_at(workspace->capture, frame, (uint32_t)number);
    for (uint32_t i = 0; i < draw->result_count; i++) {
        load(workspace->capture, draw->first_result + i, result);
        if (!wanted || strcasecmp(wanted, result->attachment) == 0 ||
            (strcasecmp(wanted, "color") == 0 && result->attachment[0] == 'c'))
            return result->pixels.size ||
                   query_fail(workspace, "that image could not be read on the device.");
    }
    return query_fail(workspace,
                      "frame %u, draw %lld has no %s%simage from the device. A capture made with "
                      "--reference-draws has the colours that each draw, clear and blit wrote.",
                      frame->number, (long long)number, wanted ? wanted : "", wanted ? " " : "");
}

static bool encode_difference(struct workspace *workspace, const struct stored_result *result,
                              json_t *answer) {
    struct comparison comparison = {.difference = &workspace->payload};
    json_t *place =
        compare_tolerance(workspace, &comparison.tolerance) ? query_seek(workspace) : NULL;
    if (!place)
        return false;
    json_decref(place);
    if (!compare_result(workspace->player, result, &comparison))
        return query_fail(workspace, "this driver cannot read that image.");
    json_object_update_new(compare_describe(describe_image(answer, &result->image), &comparison),
                           json_pack("{s:s,s:s}", "encoding", "rgba8", "channels", "rgb"));
    return true;
}

json_t *query_draw_result(struct workspace *workspace, image_encoder encode) {
    const struct frame *frame = query_frame(workspace);
    struct stored_result result = {0};
    json_t *answer = NULL;
    if (frame && find_result(workspace, frame, &result)) {
        answer = json_pack("{s:I,s:I,s:s}", "frame", (json_int_t)frame->number, "draw",
                           (json_int_t)query_number(workspace, "draw", 0), "attachment",
                           result.attachment);
        if (query_is_true(workspace, "difference")
                ? encode_difference(workspace, &result, answer)
                : encode(workspace, &result.image, &result.pixels, answer)) {
            json_object_set_new(answer, "notices", query_notices(workspace));
        } else {
            json_decref(answer);
            answer = NULL;
        }
    }
    decoded_call_finish(&result.decoded);
    return answer;
}
