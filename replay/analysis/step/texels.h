/* Leads from a texture read or an image store to its texel. */
#pragma once
#include "replay/redraw/redraw.h"
#include <jansson.h>

/* Adds "texture", "level", "layer", "x" and "y" to those in the log, as far as they can be told.
 * It needs the action's state. */
void texels_locate(const struct action *action, GLenum stage, GLuint variant, json_t *log);
