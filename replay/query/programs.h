/* The programs that a draw runs. */
#pragma once
#include "replay/player/player.h"
#include <jansson.h>

#define MAX_PROGRAMS 6

/* The current program, or each program of the bound pipeline once, by the host's names. */
int programs_in_use(GLuint programs[MAX_PROGRAMS]);
/* A uniform's, a block's or an attribute's name as the program wrote it, before any repair. */
json_t *programs_describe_name(const char *name);
/* Its shaders, uniforms and blocks. */
json_t *programs_describe(struct player *player, GLuint program);
