/* Executes a capture's calls. */
#pragma once
#include "core/gl/bindings.h"
#include "core/gl/vertex_input.h"
#include "replay/file/capture.h"
#include "replay/player/host.h"
#include "replay/player/portable/state.h"

/* Far more than programs have alive in one range. */
#define PLAYER_MAX_CONTEXTS 256
#define PLAYER_MAX_SURFACES 256
#define PLAYER_MAX_SIDE 16384
#define PLAYER_MAX_RETIRED 8

/* Both from `object_key`. */
struct name_table {
    struct map to_host, to_capture;
};

struct link_inputs {
    struct linked_stage {
        GLenum stage;
        uint32_t source_call;
    } stages[6];
    int count;
};

struct linked_program {
    struct map slots; /* interface << 32 | the device's location or index, to 2 + the host's */
    struct link_inputs attempted, running; /* the latest link, and the latest that succeeded */
    const struct repair *repair;           /* what runs in place of its shaders, or NULL */
    uint32_t varyings_call;                /* 1 + its latest glTransformFeedbackVaryings */
};

struct player_group {
    uint32_t id;
    EGLContext spare; /* shares the group's objects, and has state that jgfx may change */
    struct name_table names;
    /* By the host's name. */
    struct map programs;                     /* struct linked_program */
    struct map source_calls, compiled_calls; /* 1 + the call that gave a shader its source */
    struct portable_group portable;
    struct map outside;  /* from `object_key`; see external.h */
    struct map variants; /* programs, by a hash of what they were linked from; see variant.h */
};

struct player_context {
    uint32_t id;
    EGLContext handle;
    struct player_group *group;
    struct name_table names;
    /* The host's framebuffer << 32 | point, to its layer,
     * which Mesa misreports for some targets. */
    struct map attached_layers;
    struct map external_bindings; /* by unit, where the host has no external textures */
    uint64_t read_hash;           /* of its latest glReadPixels */
    struct portable_context portable;
};

struct player_surface {
    uint32_t id;
    EGLSurface handle;
    int width, height;
};

struct client_array {
    struct bytes data;
    size_t offset;
    bool is_set;
};

struct picture {
    struct bytes pixels; /* RGBA8, bottom row first */
    int width, height;
    uint32_t call; /* the jgfxPresent that it was read at */
};

/* Runs around each draw, clear, blit and dispatch, in place of `run(call)`. */
typedef void (*action_wrapper)(void *data, uint32_t index, struct call *call,
                               void (*run)(struct call *call));

struct history;

struct player {
    struct capture *capture;
    const struct host *host;
    uint32_t position; /* the next call, or NO_CALL if nothing has run */
    struct notices notices;
    struct portable portable;
    struct player_group groups[PLAYER_MAX_CONTEXTS];
    struct player_context contexts[PLAYER_MAX_CONTEXTS];
    struct player_surface surfaces[PLAYER_MAX_SURFACES];
    int group_count, context_count, surface_count;
    /* Contexts that a seek back has undone. They last until a reset, because Mesa crashes if a
     * renderbuffer gets new storage after a context that drew to it is gone. */
    EGLContext retired[PLAYER_MAX_RETIRED];
    int retired_count;
    struct player_context *context; /* current, or NULL */
    struct player_surface *draw, *read;
    bool is_restoring, has_moved_slots, has_unfinished_work, has_lent_targets;
    struct bindings bindings; /* while restoring an object */
    struct client_array client_arrays[MAX_VERTEX_ATTRIBUTES];
    struct decoded_call decoded;
    struct bytes scratch;
    struct map repairs;      /* struct repair; they outlast a reset */
    struct bytes attributes; /* of the latest link, so far: a location and a name for each */

    uint32_t reads_compared, reads_differing; /* glReadPixels results, against the device's */
    uint32_t wanted_picture;                  /* the jgfxPresent whose picture is to be read */
    struct picture picture;
    action_wrapper wrap_action; /* also keeps the program's timer queries from running */
    void *wrap_data;
    /* Set by the first seek back, or by player_expect_seeks. Counts from the next reset. */
    bool keeps_history;
    struct history *history; /* see rewind/rewind.h */
    size_t copy_budget;      /* the most GPU memory for the history's copies, in bytes */
    struct player_counts {
        uint64_t calls, actions, links, resets;
    } counts;                  /* of what has really been executed */
    struct map skipped_calls;  /* by index */
    struct bytes replacements; /* struct replacement */
    /* Waits after each draw, so that a crash or a hang comes in the call to blame. */
    bool is_careful;
};

/* Makes this process's later players keep a history from their first call. */
void player_expect_seeks(void);
/* NULL without memory or without a usable EGL. The capture must outlive the player. */
struct player *player_create(struct capture *capture);
void player_destroy(struct player *player);
/* Drops all GL state, so that the next seek replays from the start of its range. */
void player_reset(struct player *player);
/* Leaves GL as it was once the calls before `end` had run. `end` lies in a frame or ends it. */
void player_seek(struct player *player, uint32_t end);
/* Replays through a call, with the wrapper around that call alone. */
void player_wrap_call(struct player *player, uint32_t index, action_wrapper wrapper, void *data);
/* Call this before changing the contents of the current draw framebuffer's images, and put all
 * other state back afterwards. The next seek without `wrap_action` then undoes those changes, and
 * what came of them, far more cheaply than a reset. */
void player_borrow_targets(struct player *player);
/* Seeks to where the frame is shown and reads it. NULL if it has no picture. */
const struct picture *player_frame_picture(struct player *player, const struct frame *frame);

/* Makes the group's spare context current, with `surface` if that is not NULL, and goes back. */
bool player_enter_spare(struct player *player, const struct player_surface *surface);
bool player_enter_group(struct player *player, const struct player_group *group,
                        const struct player_surface *surface);
void player_leave_spare(struct player *player);
/* Adds a notice about the call being executed. */
#define player_notice(player, notice, ...)                                                         \
    notices_add(&(player)->notices, notice, (player)->position, __VA_ARGS__)
