/* What differs between EGL and GLX. Each has hooks that tell the tracker what the program makes
 * and destroys, and this interface for the rest. */
#pragma once
#include "interposer/common/context.h"

struct window_system {
    /* The keys under which a context's `strings` are stored, or NULL. */
    const char *string_names[CONTEXT_STRING_COUNT];
    /* False if a surface's format is known only to GL, once the surface is current. */
    bool tells_formats;
    /* Before the call is made. */
    bool (*makes_context)(const struct call *call);
    bool (*swap_succeeded)(const struct call *swap);

    /* The rest is about what is current on the calling thread. */

    /* Sets the surface's queried size, or finds it gone. Best called without the session's lock. */
    void (*query_size)(struct surface *surface);
    /* Without the lock, before a call of the program's that uses the window. May be NULL. */
    void (*before_window_use)(void);
    /* Makes the draw surface, or the program's read surface again, the one that is read. */
    bool (*read_from)(const struct surface *surface);
    /* Runs `work` in a new context that shares this one's objects. False if either fails. */
    bool (*run_in_spare_context)(bool (*work)(void *data), void *data);
};

extern const struct window_system window_system_egl, window_system_glx;

/* For a call with CALL_WINDOW_SYSTEM. */
static inline const struct window_system *window_system_of(const struct call *call) {
    return call->info->flags & CALL_GLX ? &window_system_glx : &window_system_egl;
}
