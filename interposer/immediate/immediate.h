/* Blocks and display lists. In a block, GL allows no query and no error check. While a list is
 * open, it would take in jgfx's own calls. So a compatibility context's calls come here first. */
#pragma once
#include "interposer/common/context.h"

/* Whether a call must come here outside the range too. */
bool immediate_watches(const struct call_info *info);
/* What a call's entry may jump to when it need not: `real`, or a few instructions before it. */
api_function immediate_short_cut(const struct call_info *info, api_function real);

/* Whether the calls of this thread cannot take the recorder's short way just now. */
static inline bool immediate_is_busy(void) {
    return this_thread.context && (this_thread.context->is_in_block || this_thread.context->list);
}

/* The short way of a vertex's calls into an open list. False, with nothing done, for any other. */
bool immediate_compile_quickly(struct call *call);
/* Without the lock. `make` is the way of any other call. */
void immediate_dispatch(struct call *call, void (*make)(struct call *call));
