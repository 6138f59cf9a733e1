/* Links a replayed program again, from repaired shaders if it needs them. Programs go by the host's
 * names, and all of this needs a current context. */
#pragma once
#include "replay/player/replacements.h"
#include "replay/player/state/name_tables.h"
#include "replay/glsl/repair.h"

/* For a link that succeeded on the device. Repairs the program if it has to, and raises a notice
 * for each change or for the failure. */
void relink_after_device(struct player *player, GLuint program, struct linked_program *linked);
/* Links what was last linked, with the attribute locations that have been bound since. */
void relink_again(struct player *player, GLuint program, const struct linked_program *linked);
void relink_forget_repairs(struct player *player);

/* For a program that has just been linked as on the device. `links` links it from a repair. Gives
 * the repair that is to run from now on, or NULL to go back to the program's own shaders.
 * `was_tried` tells whether the program must be linked again. */
const struct repair *replacements_try(struct player *player, GLuint program,
                                      const struct repair_host *host, bool *was_tried);
