/* Where each entry jumps, and the hooks for which a call is sent through jgfx. */
#pragma once
#include "core/api/call.h"
#include <stdatomic.h>

/* Generated. An entry jumps to its target, which is its wrapper or the driver's function. */
extern const api_function dispatch_entries[CALL_COUNT], dispatch_wrappers[CALL_COUNT];
extern _Atomic api_function dispatch_targets[CALL_COUNT] __attribute__((visibility("hidden")));

/* Watches one call, and its aliases, in every frame. Hooks run under the session's lock. */
struct hook {
    enum call_id id;
    void (*before)(struct call *call);
    void (*after)(struct call *call);
    /* The hook touches only its own thread's context and takes no lock. */
    bool is_local;
    /* `after` runs only if the call raised no GL error, which costs two glGetError. */
    bool needs_success;
    /* If set, the call is watched only while this is true, and then after the capture too. It may
     * turn true only while recording, or just before routes_reset. */
    bool (*is_needed)(void);
    /* In place of `id`: it watches every call that changes one of these, as PIECE_BIT gives them.
     */
    uint64_t pieces;
};

/* Each ends with a row that has no function. record/invoke.c gathers them. */
extern const struct hook egl_hooks[], glx_hooks[], object_hooks[], attachment_hooks[],
    program_hooks[], feedback_hooks[], outside_hooks[], query_hooks[], condition_hooks[],
    type_hooks[], map_hooks[];

/* Sends calls with any of `flags`, or all for 0, back to their wrappers, which decide afresh. */
void routes_reset(uint32_t flags);
/* Has the call's entry jump to `target`, unless it is watched or another thread is rerouting. */
void routes_bypass(const struct call_info *info, api_function target,
                   bool (*is_watched)(const struct call_info *info));
