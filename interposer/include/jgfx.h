/* Lets a program tell jgfx-capture when to capture, where its frames end, and what it is doing.
 *
 * Copy this file into a C or C++ program. Before glibc 2.34, link with -ldl. Without jgfx-capture
 * the functions do nothing. Any thread may call them, and they raise no GL or EGL error. */
#ifndef JGFX_H
#define JGFX_H

#include <dlfcn.h>

/* The names are not exported: jgfx answers the lookup itself. */
static __inline__ void *jgfx_find_(const char *name, void **found) {
    void *address = __atomic_load_n(found, __ATOMIC_RELAXED);
    if (!address) {
        address = dlsym(0, name);
        if (!address) {
            dlerror();
            address = found;
        }
        __atomic_store_n(found, address, __ATOMIC_RELAXED);
    }
    return address == found ? 0 : address;
}

static __inline__ int jgfx_send_(int request, unsigned value) {
    static void *found;
    union {
        void *address;
        void (*send)(int request, unsigned value);
    } entry;
    entry.address = jgfx_find_("jgfx_program_request", &found);
    if (!entry.address)
        return 0;
    entry.send(request, value);
    return 1;
}

static __inline__ void jgfx_send_range_(const char *name) {
    static void *found;
    union {
        void *address;
        void (*send)(const char *name);
    } entry;
    entry.address = jgfx_find_("jgfx_program_range", &found);
    if (entry.address)
        entry.send(name);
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

/* Begins a named range on this thread's timeline. Ranges nest, and the name is copied. */
static __inline__ void jgfx_range_push(const char *name) {
    jgfx_send_range_(name ? name : "");
}

/* Ends this thread's innermost range. */
static __inline__ void jgfx_range_pop(void) {
    jgfx_send_range_(0);
}

#endif
