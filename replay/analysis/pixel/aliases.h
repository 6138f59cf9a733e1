/* Which textures are views of one storage, which GL does not tell. */
#pragma once
#include "replay/file/capture.h"

/* A view, or a texture that has one. */
struct alias {
    uint32_t group;
    GLuint name;          /* the capture's */
    uint32_t from, until; /* the calls during which the name means this texture */
    uint32_t storage;     /* the call that made the first view of it */
    int level, layer;     /* where the texture starts in the storage */
};

/* Fills an array from the calls of the frame's range, up to the frame's end. */
void aliases_read(struct capture *capture, const struct frame *frame, struct bytes *aliases);
/* NULL for a texture that shares nothing. */
struct alias *aliases_find(const struct bytes *aliases, uint32_t group, GLuint name, uint32_t call);
