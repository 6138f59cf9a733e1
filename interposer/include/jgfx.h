/* Lets a program tell jgfx-capture when to capture, and where its frames end.
 *
 * Copy this file into a C or C++ program. Before glibc 2.34, link with -ldl. Without jgfx-capture
 * the functions do nothing. Any thread may call them, and they raise no GL or EGL error. */
#ifndef JGFX_H
#define JGFX_H

#include <dlfcn.h>

/* The name is not exported: jgfx answers the lookup itself. */
static __inline__ int jgfx_send_(int request, unsigned value) {
    static void *found;
    union {
        void *address;
        void (*send)(int request, unsigned value);
    } entry;
    entry.address = __atomic_load_n(&found, __ATOMIC_RELAXED);
    if (!entry.address) {
        entry.address = dlsym(0, "jgfx_program_request");
        if (!entry.address) {
            dlerror();
            entry.address = &found;
        }
        __atomic_store_n(&found, entry.address, __ATOMIC_RELAXED);
    }
    if (entry.address == &found)
        return 0;
    entry.send(request, value);
    return 1;
}

/* Nonzero if the program runs under jgfx-capture. */
static __inline__ int jgfx_is_present(void) {
    return jgfx_send_(0, 0);
}

/* Saves the next `frames` frames, or for 0 as many as --count says, from the end of the current
 * one. It needs jgfx-capture --wait, --after or --on-error. */
static __inline__ void jgfx_trigger(unsigned frames) {
    jgfx_send_(1, frames);
}

/* Ends a frame of a program that does not swap. Call it with the context current; the frame's
 * picture is the read framebuffer. In a program that swaps too, choose with --frame-end mark. */
static __inline__ void jgfx_frame_end(void) {
    jgfx_send_(2, 0);
}

#endif
