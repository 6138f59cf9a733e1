/* Marks the objects whose contents can change with no GL call: EGLImages, streams, imported memory
 * and CUDA's resources. Everything here needs the session's lock. */
#pragma once
#include "interposer/track/tracker.h"

struct outside_source {
    const char *kind; /* as docs/queries.md names it; NULL for what only --reread watches */
    uint32_t fourcc;
    int width, height; /* 0 unless known without asking the texture */
};

struct outside_object {
    struct outside_source source;
    uint32_t version;   /* seeds the hashes of its contents, so a new one forgets them */
    bool is_registered; /* with CUDA */
    /* For the range being recorded. */
    uint32_t announced_epoch, read_epoch;
    uint32_t read_moment; /* see outside/reread.c */
    uint32_t cuda_maps;   /* their count when it was last used */
    bool is_drawn_to;     /* by GL, since it was last read */
};

/* NULL without memory. `has_new_storage` if the call that is being made has just replaced it. */
struct outside_object *outside_mark(struct context *context, enum object_kind kind, GLuint name,
                                    struct outside_source source, bool has_new_storage);
struct outside_object *outside_find(enum object_kind kind, GLuint name);
/* Marks an object of which nothing is known, unless it has a mark. */
struct outside_object *outside_watch(enum object_kind kind, GLuint name);
void outside_forget(enum object_kind kind, GLuint name);
