/* Fuzzes a whole player, for its pseudo-calls and client arrays. A real driver holds the state,
 * but the strict one looks first at each upload, and takes the draws in its place. */
#include "tests/fuzz/sample.h"
#include "tests/fuzz/strict_driver.h"

/* Larger objects would only slow the search. */
#define MAX_SIDE 256
#define MAX_BYTES (1 << 20)

static bool is_slow(const struct call *call) {
    static const char *const sides[] = {"width", "height", "depth", "levels"};
    bool is_large = call_named_integer(call, "size", 0) > MAX_BYTES;
    for (size_t i = 0; i < COUNT_OF(sides); i++)
        is_large |= call_named_integer(call, sides[i], 0) > MAX_SIDE;
    return is_large || call->info->flags & CALL_WAITS;
}

static struct map list_slow_calls(struct capture *capture) {
    struct decoded_call decoded = {0};
    struct map slow = {0};
    for (uint32_t i = 0; i < ARRAY_COUNT(struct stored_call, capture->calls); i++) {
        if (!capture_decode(capture, i, 0, &decoded) || is_slow(&decoded.call))
            map_put(&slow, i, 1);
    }
    decoded_call_finish(&decoded);
    return slow;
}

static void take_action(void *data, uint32_t index, struct call *call,
                        void (*run)(struct call *call)) {
    (void)data;
    (void)index;
    (void)run;
    if (call->info->flags & CALL_DRAW)
        strict_driver_draw(call);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct workspace workspace = {0};
    if (sample_open_chunks(&workspace, data, size)) {
        struct player *player = query_player(&workspace);
        if (!player)
            abort();
        strict_driver_watch_uploads();
        player_set_skipped(player, list_slow_calls(workspace.capture));
        player_wrap_actions(player, take_action, NULL);
        EACH_OF (const struct frame, frame, workspace.capture->frames) {
            player_frame_picture(player, frame);
            player_seek(player, frame->end_call);
        }
    }
    workspace_finish(&workspace);
    return 0;
}
