/* Emulates EXT_multisampled_render_to_texture. The program's framebuffer holds plain images, as it
 * seems to on the device. Draws go to a multisampled shadow, which is filled from those images when
 * a pass begins and resolved into them when it ends. */
#pragma once
#include "replay/player/portability.h"
#include "replay/player/state/state.h"

/* Before any GL call: ends the pass if the call would flush it on the device. */
void implicit_adapt(struct player *player, struct call *call);
void implicit_follow_pseudo_call(struct player *player, const struct call *call);
void implicit_begin_draw(struct player *player);
void implicit_end_draw(struct player *player);
/* Keeps the pass open. */
void implicit_resolve(struct player *player);
void implicit_forget(struct player *player, enum object_kind kind, GLuint name);
void implicit_end_pass(struct player *player);

static inline uint64_t implicit_point_key(GLuint framebuffer, GLenum point) {
    return (uint64_t)framebuffer << 32 | point;
}
