/* In the range, reads the objects that are marked as written from outside GL again, when a call
 * uses them. Everything here needs the session's lock. */
#pragma once
#include "core/gl/uses.h"
#include "interposer/track/outside_sources.h"

/* reread.c: around each recorded call. */

void outside_before_call(const struct call *call);
void outside_after_call(const struct call *call);
/* For a draw whose state jgfx will not see: a texture that it may sample, and all that are bound.
 */
void outside_before_sampling(GLenum target, GLuint texture);
void outside_before_bound_textures(void);
/* Before a call after which others may rely on what this context has drawn. */
void outside_before_publishing(const struct call *call);
/* Takes what this thread's context, if it has one, has drawn for what replay will hold too. */
void outside_learn_drawn(void);

/* external.c */

/* Reads the external texture that is bound to `use->unit`. Callers are inside quiet_begin. */
struct image;
bool outside_read_external(const struct use *use, const struct outside_source *source,
                           struct image *image, struct bytes *pixels);

/* handover.c. These need no lock. A resource is CUDA's handle of an object. */

void handover_register(const void *resource, enum object_kind kind, GLuint name);
void handover_note_resources(const void *const *resources, int count);
void handover_note_object(enum object_kind kind, GLuint name);

/* cuda.c. These need no lock. */

/* How many times CUDA has taken resources from GL, on any thread. */
uint32_t cuda_map_count(void);
/* How many times it has handed them back, or the program has seen its work end. */
uint32_t cuda_ended_work_count(void);
bool cuda_is_watched(const char *name);
/* What the program's dlsym gives for such a name. */
void *cuda_dlsym(void *handle, const char *name);
