/* Maps a capture's object names, uniform locations and block indices to the host's. */
#pragma once
#include "replay/player/player.h"

/* 0 if the object does not exist. These need a current context. */
uint64_t names_find(struct player *player, enum object_kind kind, uint64_t name);
/* Makes the object if need be, as GL does when a program binds a name that it did not generate. */
GLuint names_get(struct player *player, enum object_kind kind, GLuint name);
/* A host name of 0 removes the entry. */
void names_set(struct player *player, enum object_kind kind, uint64_t name, uint64_t host_name);
GLuint names_in_capture(struct player *player, enum object_kind kind, GLuint host_name);
struct name_table *names_table(struct player *player, enum object_kind kind);
void names_finish(struct name_table *table);

/* By the host's name; NULL if nothing is known of it. */
struct linked_program *names_linked_program(struct player *player, GLuint program);
/* After a successful compile, link or source change, made with the host's names. */
void names_follow_program_call(struct player *player, const struct call *call);
/* jgfxLinked and jgfxInterface. */
void names_begin_interface(struct player *player, GLuint program);
void names_add_resource(struct player *player, GLuint program, GLenum interface, GLint slot,
                        const char *name);
/* Whether a repair turned the program's external samplers into sampler2D, and whether a uniform,
 * or an element of one, is among them. */
bool names_has_rewritten_samplers(struct player *player, GLuint host_program);
bool names_sampler_was_external(struct player *player, GLuint host_program,
                                const char *uniform_name);
/* The host's location or block index in a host program, or -1. */
GLint names_host_slot(struct player *player, GLuint program, GLenum interface, GLint slot);
