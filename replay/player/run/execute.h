/* The parts of the player that execute one call. */
#pragma once
#include "replay/player/state/state.h"

/* Executes the call at player->position. */
void execute_call(struct player *player);
void execute_pseudo_call(struct player *player, const struct call *call);

/* Makes every pointer safe to hand to the driver. False if the call does not hold all the data that
 * the driver would read. `scratch` backs the pointers that the capture has no data for. */
bool check_call(struct call *call, struct bytes *scratch);

/* What a draw changed to reach its client arrays. */
struct client_binding {
    uint64_t disabled, pointed;
};

/* Points attributes that have no buffer at the data that came for this draw, and disables the
 * rest. False if the draw would read past that data. Either way, unbind afterwards. */
bool client_arrays_bind(struct player *player, const struct call *draw,
                        struct client_binding *binding);
void client_arrays_unbind(const struct client_binding *binding);

/* jgfxRestoreImage. */
bool restore_image(struct player *player, const struct call *call);
