/* Copies, on the GPU, of all that a buffer, a texture, a renderbuffer or a window holds. */
#pragma once
#include "replay/player/state/state.h"

struct copy;

struct copy_source {
    /* A texture target, GL_RENDERBUFFER, GL_BUFFER, or a window's GL_BACK or GL_DEPTH. */
    GLenum target;
    GLuint name;
    const struct player_surface *surface;
    struct player_group *group; /* for a window, any */
};

/* NULL if GL cannot copy it exactly, or if that would take more than `room` bytes. */
struct copy *copy_create(struct player *player, const struct copy_source *source, size_t room);
/* An image must have the levels, sizes and formats that it had then. */
bool copy_put_back(struct player *player, const struct copy *copy,
                   const struct copy_source *source);
size_t copy_size(const struct copy *copy);
/* With a `player` of NULL, leaves the GL objects to go with their contexts. */
void copy_destroy(struct player *player, struct copy *copy);
/* Changes with the sizes and formats of the levels of the texture bound to `target`. */
uint64_t copy_texture_shape(GLenum target);
