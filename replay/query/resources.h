/* Textures, renderbuffers, buffers and programs as JSON, with their sizes in "bytes". */
#pragma once
#include "replay/player/player.h"
#include <jansson.h>

/* NULL for a name that has not been bound yet. It binds the object, so it needs bindings_enter. */
json_t *resources_describe(struct player *player, enum object_kind kind, GLuint host_name);
/* The same by the capture's name, and with no such need. */
json_t *resources_describe_named(struct player *player, enum object_kind kind, GLuint name);
