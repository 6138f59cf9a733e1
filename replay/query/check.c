/* "picture" and "check": a frame as replayed and as the device showed it. */
#include "replay/query/describe.h"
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

json_t *query_picture(struct workspace *workspace) {
    const struct frame *frame = query_frame(workspace);
    bool wants_device = json_is_true(json_object_get(workspace->request, "device"));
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
    return json_pack("{s:I,s:i,s:i,s:s,s:s}", "frame", (json_int_t)frame->number, "width",
                     frame->width, "height", frame->height, "encoding", "rgba8", "channels",
                     "rgba");
}

static void compare(json_t *result, const struct picture *picture, const uint8_t *reference) {
    size_t count = picture->pixels.size / 4, differing = 0;
    int largest = 0;
    for (size_t pixel = 0; pixel < count; pixel++) {
        const uint8_t *ours = picture->pixels.data + pixel * 4, *theirs = reference + pixel * 4;
        if (memcmp(ours, theirs, 4) == 0)
            continue;
        differing++;
        for (int channel = 0; channel < 4; channel++)
            largest = abs(ours[channel] - theirs[channel]) > largest
                          ? abs(ours[channel] - theirs[channel])
                          : largest;
    }
    json_object_update_new(result, json_pack("{s:s,s:I,s:I,s:i}", "verdict",
                                             differing ? "differs" : "matches", "pixels",
                                             (json_int_t)count, "differing_pixels",
                                             (json_int_t)differing, "largest_difference", largest));
}

static json_t *check_frame(struct player *player, const struct frame *frame) {
    struct decoded_call decoded = {0};
    /* The frame's glReadPixels calls are compared as they run, so it must run from its start. */
    player_seek(player, frame->first_call + 1);
    player->reads_compared = player->reads_differing = 0;
    const struct picture *picture = player_frame_picture(player, frame);
    const uint8_t *reference = load_reference(player->capture, frame, &decoded);
    const char *verdict = frame->has_reference            ? "failed"
                          : frame->is_complete || picture ? "no_reference"
                                                          : "unfinished";
    json_t *result =
        json_pack("{s:I,s:s,s:b,s:i,s:i}", "frame", (json_int_t)frame->number, "verdict", verdict,
                  "has_picture", picture != NULL, "width", frame->width, "height", frame->height);
    if (picture && reference)
        compare(result, picture, reference);
    decoded_call_finish(&decoded);
    player_seek(player, frame->end_call);
    json_object_update_new(result,
                           json_pack("{s:I,s:I}", "reads", (json_int_t)player->reads_compared,
                                     "differing_reads", (json_int_t)player->reads_differing));
    return result;
}

json_t *query_check(struct workspace *workspace) {
    const struct frame *frame = query_frame(workspace);
    if (!frame || !query_player(workspace))
        return NULL;
    json_t *frames = json_array();
    size_t count =
        query_has(workspace, "frame") ? 1 : ARRAY_COUNT(struct frame, workspace->capture->frames);
    for (size_t i = 0; i < count; i++)
        json_array_append_new(frames, check_frame(workspace->player, frame + i));
    return json_pack("{s:o,s:o,s:o}", "renderer", describe_text(workspace->player->host->renderer),
                     "frames", frames, "notices", query_notices(workspace));
}
