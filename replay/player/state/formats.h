/* The formats of the capture's surfaces. */
#pragma once
#include "replay/player/state/state.h"

/* From a jgfxSurface. */
struct surface_format formats_of_surface(const struct call *call);
/* For a context that is being made. Where the host needs to know, this looks ahead for the first
 * surface that the context draws to. */
struct surface_format formats_for_context(struct player *player, uint32_t context_id);
