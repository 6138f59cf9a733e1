/* Objects whose contents can change with no GL call: EGLImages, streams, imported memory and CUDA's
 * resources. They are marked in every frame, and in the range read again when a call uses them.
 * Everything here needs the session's lock. */
#pragma once
#include "core/gl/uses.h"
#include "interposer/track/tracker.h"

struct outside_source {
    const char *kind; /* as docs/protocol.md names it; NULL for what only --reread watches */
    uint32_t fourcc;
    int width, height; /* 0 unless known without asking the texture */
};

struct outside_object {
    struct outside_source source;
    uint32_t version;   /* seeds the hashes of its contents, so a new one forgets them */
    bool is_registered; /* with CUDA */
    /* For the range being recorded. */
    uint32_t announced_epoch, read_epoch;
    uint32_t read_moment; /* see reread.c */
    uint32_t cuda_maps;   /* their count when it was last used */
    bool is_drawn_to;     /* by GL, since it was last read */
};

/* sources.c */

/* NULL without memory. `has_new_storage` if the call that is being made has just replaced it. */
struct outside_object *outside_mark(struct context *context, enum object_kind kind, GLuint name,
                                    struct outside_source source, bool has_new_storage);
struct outside_object *outside_find(enum object_kind kind, GLuint name);
/* Marks an object of which nothing is known, unless it has a mark. */
struct outside_object *outside_watch(enum object_kind kind, GLuint name);
void outside_forget(enum object_kind kind, GLuint name);

/* reread.c: around each recorded call. */

void outside_before_call(const struct call *call);
void outside_after_call(const struct call *call);
/* Before a call after which others may rely on what this context has drawn. */
void outside_before_publishing(const struct call *call);
/* Takes what this thread's context, if it has one, has drawn for what replay will hold too. */
void outside_learn_drawn(void);

/* external.c */

/* Reads the external texture that is bound to `use->unit`. Callers are inside quiet_begin. */
struct image;
bool outside_read_external(const struct use *use, const struct outside_source *source,
                           struct image *image, struct bytes *pixels);

/* cuda.c. These need no lock. */

/* How many times CUDA has taken resources from GL, on any thread. */
uint32_t cuda_map_count(void);
/* How many times it has handed them back, or the program has seen its work end. */
uint32_t cuda_ended_work_count(void);
bool cuda_is_watched(const char *name);
/* What the program's dlsym gives for such a name. */
void *cuda_dlsym(void *handle, const char *name);
