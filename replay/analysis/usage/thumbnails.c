/* "thumbnails": small pictures of the render target after some draws, with what each changed. */
#include "replay/analysis/usage/usage.h"
#include "core/protocol/pixels.h"
#include "replay/query/dispatches.h"

#include <string.h>

#define MAX_COUNT 256
#define MAX_SIDE 512
#define DEFAULT_SIDE 64
/* Along each side of a thumbnail's pixel. */
#define SAMPLES 4

struct snapshot {
    struct bytes pixels; /* empty if there is no image */
    struct pixels image;
};

/* Of the render target, or of the texture that `image` names. */
static void take_snapshot(struct workspace *workspace, uint32_t call, json_t *image,
                          struct snapshot *snapshot) {
    json_t *own = workspace->request, *request = json_pack("{s:I}", "call", (json_int_t)call);
    json_object_update(request, image);
    json_t *answer = query_run(workspace, "image", request);

    struct bytes spare = snapshot->pixels;
    *snapshot = (struct snapshot){.pixels = workspace->payload};
    workspace->payload = spare;
    workspace->request = own;
    if (!pixels_init(&snapshot->image, answer, snapshot->pixels.data, snapshot->pixels.size))
        snapshot->pixels.size = 0;
    json_decref(answer);
    json_decref(request);
}

/* A thumbnail's pixel covers those from `start` of the image up to the next one's. */
static int start_of(int cell, int cells, int pixels) {
    return (int)((int64_t)cell * pixels / cells);
}

static bool has_changed(const struct snapshot *before, const struct snapshot *after,
                        struct pixel_block cell) {
    size_t pixel_size = pixels_item_size(&after->image);
    if (before->pixels.size != after->pixels.size)
        return true;
    for (int y = cell.top; y < cell.bottom; y++) {
        size_t start = ((size_t)y * (size_t)after->image.width + (size_t)cell.left) * pixel_size;
        if (memcmp(before->pixels.data + start, after->pixels.data + start,
                   (size_t)(cell.right - cell.left) * pixel_size) != 0)
            return true;
    }
    return false;
}

static json_t *shrink(const struct snapshot *before, const struct snapshot *after, int side,
                      struct bytes *out) {
    int longest =
        after->image.width > after->image.height ? after->image.width : after->image.height;
    side = side < longest ? side : longest;
    int width = (after->image.width * side + longest - 1) / longest,
        height = (after->image.height * side + longest - 1) / longest;
    bool changes = false;
    struct display_range range = pixels_range(&after->image, (struct display_range){0});
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
            struct pixel_block cell = {start_of(x, width, after->image.width),
                                       start_of(y, height, after->image.height),
                                       start_of(x + 1, width, after->image.width),
                                       start_of(y + 1, height, after->image.height)};
            uint8_t color[4];
            pixels_average(&after->image, range, cell, SAMPLES, color);
            color[3] = has_changed(before, after, cell) ? 255 : 0;
            changes |= color[3];
            bytes_append(out, color, sizeof color);
        }
    }
    return json_pack("{s:i,s:i,s:b}", "width", width, "height", height, "changed", changes);
}

static bool target_may_change(const struct capture *capture, uint32_t first, uint32_t end) {
    while (first < end && !call_may_change_target(capture_signature(capture, first)->info))
        first++;
    return first < end;
}

static void take_dispatch_snapshots(struct workspace *workspace, uint32_t call,
                                    struct snapshot *before, struct snapshot *after) {
    player_seek(workspace->player, call + 1);
    json_t *dispatch = dispatches_describe(workspace->player),
           *image = json_object_get(dispatch, "image");
    json_object_del(image, "uniform");
    if (json_is_object(image)) {
        take_snapshot(workspace, call - 1, image, before);
        take_snapshot(workspace, call, image, after);
    }
    json_decref(dispatch);
}

json_t *query_thumbnails(struct workspace *workspace) {
    const struct capture *capture = workspace->capture;
    const struct frame *frame = query_frame(workspace);
    int64_t first = query_number(workspace, "first", 0),
            count = query_number(workspace, "count", 1),
            side = query_number(workspace, "size", DEFAULT_SIDE);
    if (!frame || !query_player(workspace))
        return NULL;
    if (count > MAX_COUNT || side < 1 || side > MAX_SIDE)
        return query_fail(workspace, "ask for up to %d thumbnails, of a size from 1 to %d.",
                          MAX_COUNT, MAX_SIDE);
    struct snapshot snapshots[2] = {0};
    struct bytes pixels = {0};
    json_t *list = json_array();
    for (int64_t i = first; i < frame->draw_count && i - first < count; i++) {
        const struct draw *draw = &ARRAY_OF(struct draw, capture->draws)[frame->first_draw + i];
        struct snapshot *before = &snapshots[i % 2], *after = &snapshots[1 - i % 2];
        after->pixels.size = 0;
        bool is_dispatch = capture_signature(capture, draw->call)->info->flags & CALL_DISPATCH;
        if (is_dispatch) {
            take_dispatch_snapshots(workspace, draw->call, before, after);
        } else {
            if (!before->pixels.size || target_may_change(capture, draw[-1].call, draw->call))
                take_snapshot(workspace, draw->call - 1, NULL, before);
            take_snapshot(workspace, draw->call, NULL, after);
        }
        json_array_append_new(list, after->pixels.size ? shrink(before, after, (int)side, &pixels)
                                                       : json_null());
        if (is_dispatch)
            after->pixels.size = 0;
    }
    bytes_finish(&snapshots[0].pixels);
    bytes_finish(&snapshots[1].pixels);
    bytes_finish(&workspace->payload);
    workspace->payload = pixels;
    if (!pixels.failed)
        return json_pack("{s:I,s:o}", "first", (json_int_t)first, "thumbnails", list);
    json_decref(list);
    return query_fail(workspace, "out of memory.");
}
