/* Converts `shared` and `packed` blocks between the device's layout and this driver's. */
#pragma once
#include "replay/player/portability.h"
#include "replay/player/state/state.h"

void layouts_follow_pseudo_call(struct player *player, const struct call *call);
void layouts_forget(struct map *layouts, GLuint program);
void layouts_finish(struct map *layouts);
/* Copies each member. `host` grows to hold them; `device` keeps its size. False without memory. */
bool layouts_convert(const struct program_layout *layout, uint64_t block, struct bytes *device,
                     struct bytes *host, bool to_host);
