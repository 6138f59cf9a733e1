#include "replay/file/unpack_follower.h"
#include "core/api/upload.h"
#include <math.h>

/* In place of a context's number. */
#define OBJECT_STORE UINT32_MAX

static const GLenum names[] = {GL_UNPACK_ALIGNMENT,
                               GL_UNPACK_ROW_LENGTH,
                               GL_UNPACK_SKIP_ROWS,
                               GL_UNPACK_SKIP_PIXELS,
                               GL_UNPACK_IMAGE_HEIGHT,
                               GL_UNPACK_SKIP_IMAGES,
                               GL_UNPACK_COMPRESSED_BLOCK_SIZE};

/* A key is this, with a name of 16 bits and above that a level of glPushClientAttrib's stack. */
static uint64_t store_of(const struct unpack_follower *follower, const struct capture *capture,
                         uint32_t index) {
    return (uint64_t)(follower->is_in_object ? OBJECT_STORE : capture_call(capture, index)->context)
           << 32;
}

static void put(struct unpack_follower *follower, uint64_t key, uint64_t value) {
    follower->has_failed |= !map_put(&follower->values, key, value);
}

static void forget_store(struct unpack_follower *follower, uint64_t context) {
    put(follower, context << 32 | GL_CLIENT_ATTRIB_STACK_DEPTH, 0);
    for (size_t i = 0; i < COUNT_OF(names); i++)
        put(follower, context << 32 | names[i], 0);
}

static void follow_stack(struct unpack_follower *follower, uint64_t store,
                         const struct call *call) {
    const struct map *values = &follower->values;
    bool is_push = call->info->canonical == CALL_glPushClientAttrib;
    uint64_t depth_key = store | GL_CLIENT_ATTRIB_STACK_DEPTH,
             depth = map_get(values, depth_key) + is_push, level = (depth & UINT16_MAX) << 16;
    if (!depth)
        return;
    put(follower, depth_key, depth - !is_push);
    if (is_push)
        put(follower, depth_key | level, call->args[0].u & GL_CLIENT_PIXEL_STORE_BIT);
    for (size_t i = 0; map_get(values, depth_key | level) && i < COUNT_OF(names); i++) {
        uint64_t key = store | names[i];
        put(follower, is_push ? key | level : key, map_get(values, is_push ? key : key | level));
    }
}

bool unpack_follower_take(struct unpack_follower *follower, const struct capture *capture,
                          uint32_t index, const struct call *call) {
    enum call_id id = call->info->canonical;
    uint64_t store = store_of(follower, capture, index);
    if (capture_call(capture, index)->error)
        return true;
    if (id == CALL_jgfxObject || id == CALL_jgfxObjectEnd) {
        follower->is_in_object = id == CALL_jgfxObject;
        forget_store(follower, OBJECT_STORE);
    } else if (id == CALL_jgfxContext) {
        forget_store(follower, call->args[0].u);
    } else if (id == CALL_glPixelStorei || id == CALL_glPixelStoref) {
        put(follower, store | (GLenum)call->args[0].u,
            (uint32_t)(id == CALL_glPixelStorei ? call->args[1].i : llrintf(call->args[1].f)));
    } else if (id == CALL_glPushClientAttrib || id == CALL_glPopClientAttrib) {
        follow_stack(follower, store, call);
    }
    return !follower->has_failed;
}

#define STORED(name)                                                                               \
    map_get(&follower->values, store_of(follower, capture, index) | GL_UNPACK_##name)

struct pixel_store unpack_follower_store(const struct unpack_follower *follower,
                                         const struct capture *capture, uint32_t index) {
    struct pixel_store store = {STORED(ALIGNMENT),   STORED(ROW_LENGTH),   STORED(SKIP_ROWS),
                                STORED(SKIP_PIXELS), STORED(IMAGE_HEIGHT), STORED(SKIP_IMAGES)};
    if (!store.alignment)
        store.alignment = follower->is_in_object ? 1 : 4;
    return store;
}

bool unpack_follower_is_tight(const struct unpack_follower *follower, const struct capture *capture,
                              uint32_t index, const struct call *call) {
    int pixels = upload_argument(call->info);
    if (pixels < 0)
        return false;
    struct pixel_store store = unpack_follower_store(follower, capture, index);
    if (call->info->args[pixels].shape == SHAPE_PIXELS)
        return upload_is_tight(call, pixels, call_pixel_layout_under(call, &store).total);
    /* Blocks that are spread out take more room than this. */
    return STORED(COMPRESSED_BLOCK_SIZE) &&
           call->sizes[pixels] - upload_tight_layout(call, pixels).total <= 1;
}

void unpack_follower_finish(struct unpack_follower *follower) {
    map_finish(&follower->values);
}
