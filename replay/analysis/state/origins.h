/* Which call set each piece of state. It reads a range's calls once and needs no GL, so it answers
 * for any place, wherever the player is. Object names are the capture's. */
#pragma once
#include "core/api/effects.h"
#include "replay/player/player.h"

struct origin {
    uint32_t call;  /* 0 for none */
    uint32_t value; /* the name that it bound, the element of its array of uniforms, or its index */
};

/* Zero it to start. */
struct origins {
    struct map histories; /* struct bytes, of struct origin */
    struct map groups;    /* a context, to 1 + its share group */
    struct map locations; /* a program and a uniform's name, to 1 + its location */
    struct decoded_call decoded;
    uint32_t start, next;
    uint32_t restoring;  /* the jgfxObject that has not ended, or 0 */
    uint32_t multi_bind; /* the call that the single bindings being read stand for, or 0 */
    /* The one call that had set all that the last call read sets, or 0. */
    uint32_t replaced;
    bool is_out_of_memory;
};

/* One context, just after a call. */
struct origin_view {
    struct origins *origins;
    struct capture *capture;
    uint32_t context, call;
};

/* Reads on through `call`, which lies in a frame. The view is of the player's current context. */
struct origin_view origins_at(struct origins *origins, const struct player *player, uint32_t call);
void origins_finish(struct origins *origins);

/* A piece is named by any `setter` whose first effect changes it. `owner` is the object, or the
 * unit for a texture binding. `which` is the effect's key or its index, and key << 32 | index if it
 * has both. A buffer's storage and contents count as one piece, and so do a texture's levels. */
struct origin origin_find(const struct origin_view *view, enum call_id setter, GLuint owner,
                          uint64_t which);
/* For the context's plain state. */
uint32_t origin_of_index(const struct origin_view *view, enum call_id setter, GLenum which,
                         uint32_t index);
/* The same as origin_find, but deleting the `kind` of object that it bound counts as binding 0. */
struct origin origin_of_binding(const struct origin_view *view, enum call_id setter, GLuint owner,
                                uint64_t which, enum object_kind kind);
/* The kind of object that owns the piece. */
enum object_kind origin_owner_kind(enum call_id setter);
struct origin origin_of_uniform(const struct origin_view *view, GLuint program, const char *name);

/* A history of the context's own. `subject` is a piece, with a setter above its low 16 bits.
 * Recording returns the call that had set it. */
struct origin origin_latest(const struct origin_view *view, uint64_t subject, GLuint owner,
                            uint64_t which);
uint32_t origin_record(const struct origin_view *view, uint64_t subject, GLuint owner,
                       uint64_t which, uint64_t value);

static inline uint32_t later_call(uint32_t a, uint32_t b) {
    return a > b ? a : b;
}
