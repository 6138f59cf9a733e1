/* What the fixes for another driver keep in the player. Maps are by the host's names, and "owned"
 * values are memory that free() ends. */
#pragma once
#include "core/base/bytes.h"
#include "core/gl/image.h"
#include "core/base/map.h"

/* Eight colours, depth and stencil. */
#define IMPLICIT_MAX_POINTS 10

struct portable_group {
    struct map samples;         /* `object_key`, to the count that the device had */
    struct map formats;         /* `object_key`, to the compressed format that was replaced */
    struct map layouts;         /* by program, owned: struct program_layout */
    struct map texture_buffers; /* by texture, owned: struct moved_texture_buffer */
    struct map implicit_renderbuffers; /* the samples of those that are emulated */
};

/* The draws since a framebuffer with implicit samples was last flushed. */
struct implicit_pass {
    GLuint framebuffer, shadow; /* the program's, and the multisampled one that is drawn to */
    struct {
        GLenum point;
        struct image image, shadow;
    } attachments[IMPLICIT_MAX_POINTS];
    int count;
    bool is_unresolved;
};

struct portable_context {
    struct map remainders; /* target << 32 | index, to the bytes that a binding starts early */
    struct map implicit_samples; /* framebuffer << 32 | point */
    struct implicit_pass pass;
};

/* Seeking back undoes none of this: it stands as it was at `followed_until`, and waits there. */
struct portable {
    uint32_t followed_until; /* the first call that has not run since the reset */
    struct map left_out;     /* calls that need a program that did not link */
    struct map
        failed_programs; /* by context: the capture's name for such a program, while in use */
    struct map damage;   /* an object, to 1 + the index of its first link */
    struct bytes links;  /* struct damage_link */
    uint64_t restored;   /* the `object_key` of the object being restored, or 0 */
    struct bytes uses;   /* scratch for `uses_collect` */
    struct bytes staged; /* struct staged_range, around a draw */
};
