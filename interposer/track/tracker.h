/* Follows EGL's contexts and surfaces, and keeps up in every frame what GL and EGL cannot tell
 * later. Everything here needs the session's lock. */
#pragma once
#include "interposer/common/context.h"
#include "interposer/track/budget.h"

extern struct context *tracked_contexts;

/* In a group's `outside`, since each context has its own default textures. */
static inline uint64_t default_texture_key(const struct context *context) {
    return object_key(OBJECT_TEXTURE, (uint64_t)context->id << 32);
}

/* NULL unless it is an ES context. */
struct context *tracker_find_context(EGLContext handle);
/* Frees what was kept for the range that has just ended. */
void tracker_forget_range(void);

/* These abandon the capture when memory runs out. */
void *tracker_allocate(size_t size);
/* For a map that lasts no longer than the range. Others take budget_put. */
void tracker_put(struct map *map, uint64_t key, uint64_t value);
/* Frees the value that the key had. `value` may be NULL. It counts against BUDGET_OBJECTS, and is
 * freed if it cannot be kept. */
void tracker_put_owned(struct map *map, uint64_t key, void *value);
/* Frees the values and empties the map. */
void tracker_finish_owned(struct map *map);
/* Numbers the images and storage that outlive their names. */
uint32_t tracker_new_id(void);
