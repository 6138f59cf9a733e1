/* Decodes a uniform block's buffer by the names and types of its members. */
#pragma once
#include "core/gl/buffer.h"
#include "replay/player/player.h"
#include <jansson.h>

/* Members as uniforms are described. Empty if the buffer cannot be read. Needs bindings_enter. */
json_t *blocks_describe_members(const struct player *player, GLuint program, GLuint block,
                                struct indexed_buffer bound, GLint size);
