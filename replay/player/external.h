/* External textures, and what is known of other objects that were written from outside GL.
 *
 * An external texture's pixels lie in an ordinary texture, its backing. Where the host has external
 * textures, an EGLImage joins the two and the program's shaders run unchanged. Where it has none,
 * the backing stands for the texture itself. A sampler that was rewritten to sampler2D gets the
 * backing bound for each draw. Names here are the host's. */
#pragma once
#include "replay/player/player.h"

struct outside_origin {
    char source[24];
    uint32_t fourcc;
};

/* NULL for an object that only GL writes. */
const struct outside_origin *external_origin(struct player *player, enum object_kind kind,
                                             GLuint name);
/* If the texture is external and has pixels, changes both to its backing's and is true. */
bool external_find_pixels(struct player *player, GLenum *target, GLuint *texture);
/* The external texture on a unit of the current context. */
GLuint external_bound(struct player *player, GLuint unit);

struct program_resource;
bool external_is_rewritten(struct player *player, GLuint program,
                           const struct program_resource *uniform);
