/* Matches a program's attributes, uniforms and blocks with the device's, by name. */
#pragma once
#include "replay/player/state/name_tables.h"

/* jgfxLinked and jgfxInterface. */
void interface_begin(struct player *player, GLuint program);
void interface_add_resource(struct player *player, GLuint program, GLenum interface, GLint slot,
                            const char *name);
/* The host's location or block index in a host program, or -1. */
GLint interface_host_slot(struct player *player, GLuint program, GLenum interface, GLint slot);
/* Puts the host's locations and indices into a glUniformSubroutinesuiv, with `room` behind them. */
void interface_map_subroutines(struct player *player, struct call *call, struct bytes *room);
