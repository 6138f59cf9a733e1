/* Follows contexts and surfaces, as each window system's hooks tell of them, and keeps up in every
 * frame what GL cannot tell later. Everything here needs the session's lock. */
#pragma once
#include "interposer/common/context.h"
#include "interposer/track/budget.h"

extern struct context *tracked_contexts;

/* In a group's `outside`, since each context has its own default textures. */
static inline uint64_t default_texture_key(const struct context *context) {
    return object_key(OBJECT_TEXTURE, (uint64_t)context->id << 32);
}

/* These take what the program's call returned, and give NULL for a NULL handle or without memory.
 *
 * jgfx learns what a context supports, and which calls failed, from GL errors. Without error checks
 * those probes would be undefined behaviour, so a context that is followed must be made with them.
 */
struct context *tracker_add_context(struct native native, const void *shared);
struct surface *tracker_add_surface(struct native native);
/* For a surface that the program will never destroy. The oldest of too many are forgotten. */
void tracker_limit_adopted(struct surface *surface);
/* NULL unless it is an ES context. */
struct context *tracker_find_context(const void *handle);
struct surface *tracker_find_surface(const struct window_system *system, const void *handle);
/* After the call has succeeded. Letting go in one window system leaves the other's context be. */
void tracker_make_current(const struct window_system *system, const void *context, const void *draw,
                          const void *read);
/* Before the call, since another thread may be given the same handle as soon as it returns. */
void tracker_destroy_context(struct native native);
void tracker_destroy_surface(struct native native);
void tracker_destroy_display(const struct window_system *system, void *display);
/* No more than one thread has ever made a context current. */
bool tracker_has_one_thread(void);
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
