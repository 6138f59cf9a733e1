/* The device's own picture of a frame. It is read before the call that ends the frame, and written
 * after it: other threads' frames may end while a swap waits. Needs the session's lock. */
#pragma once
#include "interposer/save/readback.h"

struct reference_picture {
    bool is_swap, is_window;
    int width, height;
    struct bytes pixels;
    struct readback *readback; /* in their place, while the GPU is at it */
};

/* Between bindings_enter and bindings_leave. `surface` is NULL for the read framebuffer. Returns
 * whether there is or will be a picture. */
bool reference_read(struct reference_picture *picture, const struct surface *surface,
                    bool may_come_late);
/* Writes the jgfxPresent. */
void reference_emit(const struct reference_picture *picture);
