/* What the files of this folder share. A segment is the calls between two checkpoints. */
#pragma once
#include "core/gl/uses.h"
#include "replay/player/rewind/copies.h"
#include "replay/player/rewind/rewind.h"

/* Kinds of tracked object, besides GL's own. */
enum {
    TRACKED_CONTEXT = OBJECT_BY_ENUM + 1,
    TRACKED_WINDOW_COLOR,
    TRACKED_WINDOW_DEPTH,
};

/* An object's contents at a checkpoint. `copy` is NULL if none could be made. */
struct version {
    uint32_t position;
    struct copy *copy;
};

/* One for each object that the calls make. It outlives a rewind, and serves again when the same
 * call makes the object anew. */
struct tracked {
    int kind;
    uint32_t number;       /* its index in `objects` */
    uint32_t birth, death; /* the calls that made it and deleted it; NO_CALL while it lives */
    uint32_t lives;        /* how often it has been made */
    GLuint name, host;
    int context;                 /* the one that made it; for a window, the surface's index */
    GLenum target;               /* of its first binding; for a context, set by its first surface */
    struct tracked *predecessor; /* the deleted object that had the same host name */
    struct tracked *buffer;      /* of a buffer texture */
    struct block *block;         /* that restored it, or NULL */
    uint32_t read_call;          /* a context's latest glReadPixels */

    struct copy *base;     /* its contents before the first version */
    struct bytes versions; /* one for each segment that wrote to it */
    size_t size;           /* of its latest copy */
    bool has_base, is_listed, is_lent;
    bool is_dirty;   /* written since the last checkpoint */
    bool is_derived; /* written by the GPU, so its contents depend on draws */
};

/* The calls from a jgfxObject to its jgfxObjectEnd. If they only make shared objects, a rewind
 * parks those instead of deleting them, and the calls need not run again. */
struct block {
    uint32_t end;
    bool is_reusable, is_parked;
    struct bytes made;  /* struct tracked * */
    struct bytes needs; /* struct need */
};

struct checkpoint {
    uint32_t position;
    int context_count, surface_count;
    struct player_context *context;
    struct player_surface *draw, *read;
    bool needs_draws; /* copies cannot stand in for the draws of the segment that ends here */
    size_t values;    /* 1 + where its current values lie in `values`, or 0 */
};

/* State is saved in pieces, and restored in this order. */
enum saved_piece {
    SAVED_UNIFORMS,
    SAVED_TEXTURE,
    SAVED_SAMPLER,
    SAVED_VERTEX_ARRAY,
    SAVED_FRAMEBUFFER,
    SAVED_PLAIN,
    SAVED_FIXED, /* see fixed.c */
    SAVED_CONSTANTS,
    SAVED_SCOPES,
    SAVED_UNIT,
    SAVED_IMAGE_UNIT,
    SAVED_FEEDBACK,
    SAVED_INDEXED_BUFFER,
    SAVED_BINDINGS, /* last, since restoring the others disturbs it */
};

/* A buffer that is mapped, though not persistently, or a feedback object that is active. */
struct scope {
    int context;
    enum object_kind kind;
    GLuint host;
};

struct history {
    struct bytes objects;         /* struct tracked * */
    struct map by_birth, by_host; /* struct tracked * */
    struct map blocks;            /* struct block *, by first call */
    struct block *block;          /* being executed */
    struct tracked *contexts[PLAYER_MAX_CONTEXTS], *windows[PLAYER_MAX_SURFACES][2];

    struct bytes checkpoints; /* none from a barrier until the next is due */
    size_t segment;           /* the latest checkpoint at or before the player's position */
    uint32_t spacing;         /* the fewest draws in a segment */
    uint32_t draws;           /* since the last checkpoint, as are the next two */
    size_t earned_bytes;
    bool needs_draws;
    struct bytes values; /* see checkpoints_restore_values */
    struct bytes scopes;
    uint32_t doubted_from; /* where a wrapper or a borrower first had a hand in, or NO_CALL */

    struct bytes openings;         /* see fixed.c */
    struct bytes journal, setters; /* of the calls before the player's position */
    struct map saved;              /* a piece's key, to the `visit` that saved it */
    uint64_t visit;                /* changes whenever the player enters a segment */

    struct bytes written; /* struct tracked *, of those that are listed */
    size_t copied_bytes;
    bool knows_targets;       /* the next draw writes only what is already dirty */
    GLuint storage_slots;     /* past the highest image unit or buffer index bound */
    struct tracked *reshaped; /* the texture that the current call may give other levels */
    uint64_t shape;
    bool has_reset_subroutines; /* the program in use was bound again, and none chosen since */
    bool needs_fresh_replay;    /* a draw depends on driver state that any seek disturbs */
    bool is_muted, is_broken;
};

/* As EACH_OF, but the array may grow between turns. `break` ends only one turn. */
#define EACH_BY_INDEX(type, item, bytes)                                                           \
    for (size_t item##_index = 0; item##_index < ARRAY_COUNT(type, bytes); item##_index++)         \
        for (type *item = ARRAY_OF(type, bytes) + item##_index; item; item = NULL) /* NOLINT */

/* Running out of memory ends the history. */
static inline void history_append(struct history *history, struct bytes *array, const void *item,
                                  size_t size) {
    bytes_append(array, item, size);
    history->is_broken |= array->failed;
}

static inline void history_list(struct history *history, struct bytes *list,
                                struct tracked *object) {
    history_append(history, list, (const void *)&object, sizeof(struct tracked *));
}

static inline size_t checkpoint_count(const struct history *history) {
    return ARRAY_COUNT(struct checkpoint, history->checkpoints);
}

static inline struct checkpoint *checkpoint_at(const struct history *history, size_t index) {
    return &ARRAY_OF(struct checkpoint, history->checkpoints)[index];
}

/* Writes need following only past the last checkpoint. */
static inline bool history_is_exploring(const struct history *history) {
    return history->segment + 1 == checkpoint_count(history);
}

static inline bool tracked_is_reusable(const struct tracked *object) {
    return object->block && object->block->is_reusable;
}

/* Whether every rewind from here takes the object away, so that its state does not matter. */
static inline bool tracked_is_new(const struct history *history, const struct tracked *object) {
    if (tracked_is_reusable(object))
        return object->block == history->block;
    return object->birth >= checkpoint_at(history, history->segment)->position;
}

static inline int context_index(const struct player *player) {
    return (int)(player->context - player->contexts);
}

/* objects.c */
struct tracked *objects_add(struct player *player, int kind, GLuint name);
/* The name 0 gives the current context, which owns the default objects. NULL if it is unknown. */
struct tracked *objects_find(struct player *player, enum object_kind kind, GLuint host);
/* Whether `holder` could have a deleted object of the same host name instead. */
bool objects_may_be_confused(const struct player *player, const struct tracked *object,
                             const struct tracked *holder);
/* The object of a host's name that `holder` has, or NULL for 0. NULL, with a barrier, if that
 * cannot be told. */
struct tracked *objects_held(struct player *player, enum object_kind kind, GLuint host,
                             const struct tracked *holder);
/* What an effect of the call refers to, likewise. A default object gives the context. */
struct tracked *objects_meant(struct player *player, const struct call *call,
                              struct reference object);
/* Deletes the host's object, if the program has not. */
void objects_discard(struct player *player, struct tracked *object);
void objects_finish(struct history *history);

/* blocks.c */
void blocks_begin(struct player *player);
void blocks_note_call(struct player *player, const struct call *call);
void blocks_note_change(struct history *history, const struct tracked *object);
void blocks_end(struct history *history, uint32_t end, bool is_whole);
/* Passes over the block at the player's position, if its objects are parked and it ends in time. */
bool blocks_reuse(struct player *player, uint32_t end);
void blocks_finish(struct history *history);

/* journal.c */
/* Saves a piece of the owner's state, once in each visit to a segment. */
void journal_save(struct player *player, enum saved_piece piece, struct tracked *owner,
                  GLuint index);
/* The current call can be undone only by taking the object away. */
void journal_pin(struct player *player, struct tracked *object);
void journal_name(struct player *player, enum object_kind kind, uint64_t name,
                  struct tracked *made);
/* The latest position, up to `position`, that the calls from `position` on let a rewind reach. */
uint32_t journal_reach(const struct history *history, uint32_t position);
bool journal_restore_state(struct player *player, uint32_t position);
/* Takes away the objects made from `position` on, and forgets the calls. */
void journal_restore_names(struct player *player, uint32_t position);

/* contents.c */
void contents_note_write(struct player *player, struct tracked *object, bool is_derived);
void contents_note_loan(struct player *player, struct tracked *object);
size_t contents_dirty_bytes(const struct history *history);
void contents_save(struct player *player);
uint32_t contents_reach(const struct player *player, uint32_t position);
bool contents_restore(struct player *player, uint32_t position);
/* Gives objects what the draws that were left out since `start` would have given them. */
bool contents_catch_up(struct player *player, uint32_t start);
/* When the checkpoint at `position` is given up for the next. */
void contents_merge(struct player *player, uint32_t position, uint32_t next);
void contents_forget(struct player *player);

/* writes.c */
/* Only for a draw, clear, blit or dispatch. */
void writes_note_action(struct player *player, const struct call *call);
void writes_note_framebuffer(struct player *player, GLenum target, GLbitfield buffers,
                             bool is_loan);
/* For an effect on storage, contents or a mapping. `reads_gpu` if the data comes from a buffer. */
void writes_note_effect(struct player *player, const struct effect *effect, struct tracked *owner,
                        bool reads_gpu);
void writes_note_reshape(struct player *player);

/* fixed.c */
/* Before any call of a fixed-function context. */
void fixed_note_call(struct player *player);
/* False if the effect is not on fixed-function state. */
bool fixed_note_effect(struct player *player, const struct effect *effect);
uint32_t fixed_reach(const struct history *history, uint32_t position);
/* Pops the attributes that were pushed from `position` on, and deletes the ARB programs. */
void fixed_undo(struct player *player, uint32_t position);

/* checkpoints.c */
void checkpoints_add(struct player *player);
void checkpoints_after_action(struct player *player, bool is_destination);
void checkpoints_enter(struct history *history, size_t segment);
/* What a list leaves current can differ, on Mesa, from what its recorded setters give. So a seek
 * that leaves out its blocks takes the values of the checkpoint that it has just entered. */
void checkpoints_restore_values(struct player *player);
/* The last at or before `position`. False if there is none. */
bool checkpoints_find(const struct history *history, uint32_t position, size_t *index);
void scopes_open(struct player *player, enum object_kind kind, GLuint host);
void scopes_close(struct player *player, enum object_kind kind, GLuint host);
void scopes_end_all(struct player *player);

/* Makes a context current, with no surfaces unless it already was. */
void rewind_enter_context(struct player *player, int index);
