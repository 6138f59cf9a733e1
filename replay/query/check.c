/* "picture" and "check": a frame as replayed and as the device showed it. */
#include "replay/query/compare.h"
#include "replay/query/describe.h"
#include "replay/query/draw_results.h"
#include "replay/query/query.h"
#include <string.h>

#define REFERENCE_ARG 5

/* NULL if the frame has none. */
static const uint8_t *load_reference(struct capture *capture, const struct frame *frame,
                                     struct decoded_call *decoded) {
    if (!frame->has_reference || frame->width <= 0 || frame->height <= 0 ||
        !capture_decode(capture, frame->present_call, SIZE_MAX, decoded) ||
        decoded->call.sizes[REFERENCE_ARG] != (size_t)frame->width * (size_t)frame->height * 4)
        return NULL;
    return decoded->call.args[REFERENCE_ARG].p;
}

static bool compare_picture(struct comparison *comparison, const struct picture *picture,
                            const uint8_t *reference) {
    const struct image image = {.width = picture->width,
                                .height = picture->height,
                                .format = GL_RGBA,
                                .type = GL_UNSIGNED_BYTE};
    return compare_images(comparison, &image, picture->pixels.data, reference);
}

static json_t *describe_picture(const struct frame *frame) {
    return json_pack("{s:I,s:i,s:i,s:s,s:s}", "frame", (json_int_t)frame->number, "width",
                     frame->width, "height", frame->height, "encoding", "rgba8", "channels",
                     "rgba");
}

static json_t *query_difference(struct workspace *workspace) {
    const struct frame *frame = query_frame(workspace);
    struct comparison comparison = {.difference = &workspace->payload};
    struct decoded_call decoded = {0};
    if (!frame || !compare_tolerance(workspace, &comparison.tolerance) || !query_player(workspace))
        return NULL;
    const struct picture *picture = player_frame_picture(workspace->player, frame);
    const uint8_t *reference = load_reference(workspace->capture, frame, &decoded);
    bool was_compared = picture && reference && compare_picture(&comparison, picture, reference);
    decoded_call_finish(&decoded);
    return was_compared ? compare_describe(describe_picture(frame), &comparison)
                        : query_fail(workspace, "frame %u has no %spicture to compare.",
                                     frame->number, reference ? "" : "device ");
}

json_t *query_picture(struct workspace *workspace) {
    if (query_is_true(workspace, "difference"))
        return query_difference(workspace);
    const struct frame *frame = query_frame(workspace);
    bool wants_device = query_is_true(workspace, "device");
    struct decoded_call decoded = {0};
    if (!frame || (!wants_device && !query_player(workspace)))
        return NULL;
    const struct picture *picture =
        wants_device ? NULL : player_frame_picture(workspace->player, frame);
    const uint8_t *pixels = wants_device ? load_reference(workspace->capture, frame, &decoded)
                            : picture    ? picture->pixels.data
                                         : NULL;
    for (int row = frame->height; pixels && row--;)
        bytes_append(&workspace->payload, pixels + (size_t)row * (size_t)frame->width * 4,
                     (size_t)frame->width * 4);
    decoded_call_finish(&decoded);
    if (!workspace->payload.size || workspace->payload.failed)
        return query_fail(workspace, "frame %u has no %spicture.", frame->number,
                          wants_device ? "device " : "");
    return describe_picture(frame);
}

static json_t *check_picture(struct player *player, const struct frame *frame, int tolerance) {
    struct decoded_call decoded = {0};
    struct comparison comparison = {.tolerance = tolerance};
    const struct picture *picture = player_frame_picture(player, frame);
    const uint8_t *reference = load_reference(player_capture(player), frame, &decoded);
    const char *verdict = frame->has_reference            ? "failed"
                          : frame->is_complete || picture ? "no_reference"
                                                          : "unfinished";
    json_t *result =
        json_pack("{s:I,s:s,s:b,s:i,s:i}", "frame", (json_int_t)frame->number, "verdict", verdict,
                  "has_picture", picture != NULL, "width", frame->width, "height", frame->height);
    if (picture && reference && compare_picture(&comparison, picture, reference))
        compare_describe(result, &comparison);
    decoded_call_finish(&decoded);
    return result;
}

/* Only a hash of each glReadPixels result is stored, which cannot tell a small difference from a
 * large one. Under a tolerance, a picture that could be measured decides in its place. */
static bool passes(const json_t *result, bool do_reads_differ, const struct draw_check *draws) {
    const char *verdict = field_text(result, "verdict");
    bool excuses_reads = draws->tolerance && json_object_get(result, "pixels");
    return verdict && strcmp(verdict, "differs") != 0 && strcmp(verdict, "failed") != 0 &&
           !draws->over_tolerance && (!do_reads_differ || excuses_reads);
}

static json_t *check_frame(struct player *player, const struct frame *frame, int tolerance) {
    const struct draw *all_draws = ARRAY_OF(struct draw, player_capture(player)->draws);
    struct draw_check draws = {.tolerance = tolerance};
    json_t *result = NULL;
    /* The frame's glReadPixels calls are compared as they run, so it runs once, from its start. */
    player_seek(player, frame->first_call + 1);
    struct player_counts before = player_counts(player);
    for (uint32_t number = 0; number < frame->draw_count; number++) {
        if (!result && all_draws[frame->first_draw + number].call > frame->present_call)
            result = check_picture(player, frame, tolerance);
        draw_results_check(player, frame, number, &draws);
    }
    result = result ? result : check_picture(player, frame, tolerance);
    player_seek(player, frame->end_call);
    struct player_counts after = player_counts(player);
    json_int_t differing = (json_int_t)(after.reads_differing - before.reads_differing);
    json_object_update_new(result,
                           json_pack("{s:I,s:I,s:b}", "reads",
                                     (json_int_t)(after.reads_compared - before.reads_compared),
                                     "differing_reads", differing, "passes",
                                     passes(result, differing, &draws)));
    draw_results_describe(result, &draws);
    return result;
}

json_t *query_check(struct workspace *workspace) {
    const struct frame *frame = query_frame(workspace);
    int tolerance;
    if (!frame || !compare_tolerance(workspace, &tolerance) || !query_player(workspace))
        return NULL;
    json_t *frames = json_array();
    size_t count =
        query_has(workspace, "frame") ? 1 : ARRAY_COUNT(struct frame, workspace->capture->frames);
    for (size_t i = 0; i < count; i++)
        json_array_append_new(frames, check_frame(workspace->player, frame + i, tolerance));
    return json_pack("{s:o,s:i,s:o,s:o}", "renderer",
                     describe_text(player_host(workspace->player)->renderer), "tolerance",
                     tolerance, "frames", frames, "notices", query_notices(workspace));
}
