/* Stands in for compressed formats that this driver lacks, with the pixels that the device decoded
 * if the capture has them. Otherwise ASTC is decoded here, and the rest is magenta. */
#pragma once
#include "replay/player/state/state.h"

/* These are false if nothing is left to do. */
bool compressed_adapt(struct player *player, struct call *call);
bool compressed_adapt_pseudo_call(struct player *player, const struct call *call);
/* 0 if the format has none. */
GLenum compressed_substitute(GLenum format);
