/* What executing calls does to the external textures of replay/player/external.h. */
#pragma once
#include "replay/player/external.h"
#include "replay/player/state/state.h"

/* jgfxOutside, and jgfxRestoreImage of an external texture. */
void external_note_origin(struct player *player, const struct call *call);
bool external_restore(struct player *player, const struct call *call);

/* Sees each call just before it is made. True if it has dealt with the call. */
bool external_intercept(struct player *player, struct call *call);

/* The 2D bindings that a draw's rewritten samplers displace. */
struct external_binding {
    int count;
    struct {
        GLuint unit, texture;
    } displaced[32];
};

void external_bind(struct player *player, const struct call *draw,
                   struct external_binding *binding);
void external_unbind(const struct external_binding *binding);
void external_finish(const struct player *player, struct player_group *group);
