/* Reads pictures without waiting for the GPU: into a pack buffer, behind a fence. Each is written
 * once it has arrived, as a late call that takes an earlier one's place. They arrive in order, and
 * one context at a time has any under way. Everything here needs the session's lock. */
#pragma once
#include "interposer/common/context.h"

struct readback {
    int width, height;
    /* Gets RGBA8 rows, or NULL if they were lost. Until this is set, nothing is handed over. */
    void (*take)(const struct readback *readback, const uint8_t *pixels);
    /* For `take`. */
    uint64_t place;
    struct call call;
    struct native surface;
};

/* Runs something that waits for the program's drawing, so that its time is counted as such. */
typedef void (*gpu_waiter)(void (*wait)(void));

/* At each frame's end. Where threads take turns at that, one could not wait for another's pictures.
 */
void readbacks_note_frame_thread(void);
/* Reads the window's buffer, or else the read framebuffer, between bindings_enter and
 * bindings_leave. NULL if it has to be read the plain way. `waiter` may be NULL, here and below. */
struct readback *readback_start(bool is_window, bool is_front, int width, int height,
                                gpu_waiter waiter);
/* Hands over those that have arrived, and waits until at most `most_left` have not. */
void readbacks_collect(size_t most_left, gpu_waiter waiter);
/* Hands over all, and deletes the buffers. */
void readbacks_end(gpu_waiter waiter);
/* Whether they must end before the program's call: it lets go of their context, or uses the name of
 * one of their buffers, which a program may do without asking GL for it. */
bool readbacks_are_in_the_way(const struct call *call);
