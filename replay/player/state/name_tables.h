/* Keeps the maps of replay/player/names.h. */
#pragma once
#include "replay/player/names.h"
#include "replay/player/state/state.h"

/* Makes the object if need be, as GL does when a program binds a name that it did not generate. */
GLuint names_get(struct player *player, enum object_kind kind, GLuint name);
/* A host name of 0 removes the entry. */
void names_set(struct player *player, enum object_kind kind, uint64_t name, uint64_t host_name);
struct name_table *names_table(struct player *player, enum object_kind kind);
void names_finish(struct name_table *table);

/* NULL without memory. */
struct linked_program *names_add_program(struct player *player, GLuint program);
/* After a successful compile, link or source change, made with the host's names. */
void names_follow_program_call(struct player *player, const struct call *call);
/* Whether a uniform, or an element of one, is an external sampler that a repair rewrote. */
bool names_sampler_was_external(struct player *player, GLuint host_program,
                                const char *uniform_name);
