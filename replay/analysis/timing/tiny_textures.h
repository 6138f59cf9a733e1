#pragma once

/* Binds one white, unfiltered texel in place of each texture that only the fragment shader samples,
 * and returns how many. Nothing is put back: the player must be reset afterwards. */
int tiny_textures_bind(void);
