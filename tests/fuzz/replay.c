/* Fuzzes a whole player, for its pseudo-calls and client arrays. A real driver holds the state,
 * but the strict one looks first at each upload, and takes the draws in its place. */
#include "core/gl/block.h"
#include "replay/player/host.h"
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

static bool has_mesh(const struct call *block) {
    struct block_reader reader;
    for (block_open(&reader, block); block_next(&reader);) {
        if (reader.gives == GIVES_MESH)
            return true;
    }
    return false;
}

/* Blocks and glAccum are made, since much of their work is the player's own. */
static void take_action(void *data, uint32_t index, struct call *call,
                        void (*run)(struct call *call)) {
    (void)data;
    (void)index;
    if (call->info->flags & CALL_DRAW)
        strict_driver_draw(call);
    if (call->info->id == CALL_glBeginEnd ? !has_mesh(call) : call->info->id == CALL_glAccum)
        run(call);
}

/* The linker puts the second in the first one's place, since each profile has its own `gl`. */
__typeof__(host_load_functions) load_functions __asm__("__real_host_load_functions"), load_and_watch
    __asm__("__wrap_host_load_functions");

void load_and_watch(api_function (*lookup)(const char *name), enum gl_profile profile) {
    load_functions(lookup, profile);
    strict_driver_watch_uploads();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct workspace workspace = {0};
    if (sample_open_chunks(&workspace, data, size)) {
        struct player *player = query_player(&workspace);
        if (!player)
            abort();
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
