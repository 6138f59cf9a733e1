/* Links a replayed program again, from repaired shaders if it needs them. Programs go by the host's
 * names, and all of this needs a current context. */
#pragma once
#include "replay/player/player.h"
#include "replay/glsl/repair.h"

/* For a link that succeeded on the device. Repairs the program if it has to, and raises a notice
 * for each change or for the failure. */
void relink_after_device(struct player *player, GLuint program, struct linked_program *linked);
/* Links what was last linked, with the attribute locations that have been bound since. */
void relink_again(struct player *player, GLuint program, const struct linked_program *linked);
/* Appends the source that a call gave, byte for byte. False if it gave none. */
bool relink_append_source(struct player *player, uint32_t call, struct bytes *source);
void relink_forget_repairs(struct player *player);
