/* "thumbnails": small pictures of the render target after some draws, with what each changed. */
#include "replay/analysis/usage/usage.h"
#include <math.h>
#include <string.h>

#define MAX_COUNT 256
#define MAX_SIDE 512
#define DEFAULT_SIDE 64
/* Along each side of a thumbnail's pixel. */
#define SAMPLES 4

struct snapshot {
    struct bytes pixels; /* empty if there is no image */
    int width, height;
    size_t pixel_size;
    char encoding, channels[5]; /* the first letter of the encoding's name */
};

static void take_snapshot(struct workspace *workspace, uint32_t call, struct snapshot *snapshot) {
    json_t *own = workspace->request, *request = json_pack("{s:I}", "call", (json_int_t)call),
           *answer = query_run(workspace, "image", request);
    const char *encoding = "", *channels = "";
    struct bytes spare = snapshot->pixels;
    *snapshot = (struct snapshot){.pixels = workspace->payload};
    workspace->payload = spare;
    workspace->request = own;
    if (json_unpack(answer, "{s:i,s:i,s:s,s:s}", "width", &snapshot->width, "height",
                    &snapshot->height, "encoding", &encoding, "channels", &channels) != 0)
        snapshot->pixels.size = 0;
    snapshot->encoding = *encoding;
    snapshot->pixel_size = *encoding == 'r' ? 4 : 16;
    snprintf(snapshot->channels, sizeof snapshot->channels, "%s", channels);
    json_decref(answer);
    json_decref(request);
}

static float value_at(const struct snapshot *snapshot, int x, int y, int channel) {
    size_t index = ((size_t)y * (size_t)snapshot->width + (size_t)x) * 4 + (size_t)channel;
    const void *values = snapshot->pixels.data;
    float value = snapshot->encoding == 'r'   ? (float)((const uint8_t *)values)[index] / 255
                  : snapshot->encoding == 'f' ? ((const float *)values)[index]
                  : snapshot->encoding == 'i' ? (float)((const int32_t *)values)[index]
                                              : (float)((const uint32_t *)values)[index];
    return isfinite(value) ? value : 0;
}

/* A thumbnail's pixel covers those from `start` of the image up to the next one's. */
static int start_of(int cell, int cells, int pixels) {
    return (int)((int64_t)cell * pixels / cells);
}

/* Colours show 0 to 1. Depth and integers go from their lowest to their highest. */
static void choose_range(const struct snapshot *image, float *low, float *high) {
    bool is_depth = *image->channels == 'd';
    float least = INFINITY, most = -INFINITY;
    for (int y = 0; (is_depth || strchr("iu", image->encoding)) && y < image->height;
         y += image->height / MAX_SIDE + 1) {
        for (int x = 0; x < image->width; x += image->width / MAX_SIDE + 1) {
            float value = value_at(image, x, y, 0);
            least = value < least ? value : least;
            most = value > most ? value : most;
        }
    }
    *low = least < most ? least : 0;
    *high = least < most ? most : 1;
}

struct cell {
    int left, top, right, bottom;
};

static void average(const struct snapshot *image, struct cell cell, float low, float high,
                    uint8_t *color) {
    for (int channel = 0; channel < 3; channel++) {
        int source = image->channels[1] ? channel : *image->channels == 'a' ? 3 : 0;
        float sum = 0;
        for (int i = 0; i < SAMPLES * SAMPLES; i++) {
            int x = cell.left + start_of(i % SAMPLES, SAMPLES, cell.right - cell.left),
                y = cell.top + start_of(i / SAMPLES, SAMPLES, cell.bottom - cell.top);
            float level = (value_at(image, x, y, source) - low) / (high - low);
            sum += level > 1 ? 1 : level > 0 ? level : 0;
        }
        color[channel] = (uint8_t)(sum * 255 / (SAMPLES * SAMPLES) + 0.5f);
    }
}

static bool has_changed(const struct snapshot *before, const struct snapshot *after,
                        struct cell cell) {
    if (before->pixels.size != after->pixels.size)
        return true;
    for (int y = cell.top; y < cell.bottom; y++) {
        size_t start = ((size_t)y * (size_t)after->width + (size_t)cell.left) * after->pixel_size;
        if (memcmp(before->pixels.data + start, after->pixels.data + start,
                   (size_t)(cell.right - cell.left) * after->pixel_size) != 0)
            return true;
    }
    return false;
}

static json_t *shrink(const struct snapshot *before, const struct snapshot *after, int side,
                      struct bytes *out) {
    int longest = after->width > after->height ? after->width : after->height;
    side = side < longest ? side : longest;
    int width = (after->width * side + longest - 1) / longest,
        height = (after->height * side + longest - 1) / longest;
    bool changes = false;
    float low, high;
    choose_range(after, &low, &high);
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
            struct cell cell = {
                start_of(x, width, after->width), start_of(y, height, after->height),
                start_of(x + 1, width, after->width), start_of(y + 1, height, after->height)};
            uint8_t color[4] = {[3] = has_changed(before, after, cell) ? 255 : 0};
            changes |= color[3];
            average(after, cell, low, high, color);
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
        if (!(capture_signature(capture, draw->call)->info->flags & CALL_DISPATCH)) {
            if (!before->pixels.size || target_may_change(capture, draw[-1].call, draw->call))
                take_snapshot(workspace, draw->call - 1, before);
            take_snapshot(workspace, draw->call, after);
        }
        json_array_append_new(list, after->pixels.size ? shrink(before, after, (int)side, &pixels)
                                                       : json_null());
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
