/* What a player holds. Only the folders under replay/player/ see this. */
#pragma once
#include "core/gl/list_calls.h"
#include "replay/file/list_runs.h"
#include "replay/player/player.h"
#include "replay/player/state/portable_state.h"

/* Far more than programs have alive at once. */
#define PLAYER_MAX_CONTEXTS 256
#define PLAYER_MAX_SURFACES 256
/* Contexts and surfaces that no later call uses stay until there are this many: the program may
 * still have them, and destroying them ends the history. */
#define PLAYER_MAX_FINISHED 64
#define PLAYER_MAX_RETIRED 8

/* Both from `object_key`. */
struct name_table {
    struct map to_host, to_capture;
};

struct player_group {
    uint32_t id;
    EGLContext spare;    /* shares the group's objects, and has state that jgfx may change */
    GLuint window_cover; /* from finish_hide_window, in the spare */
    struct name_table names;
    /* By the host's name. */
    struct map programs;                     /* struct linked_program */
    struct map source_calls, compiled_calls; /* 1 + the call that gave a shader its source */
    struct map set_types;
    struct portable_group portable;
    struct map outside;  /* from `object_key`; see external.h */
    struct map variants; /* programs, by a hash of what they were linked from; see variant.h */
    struct map lists;    /* display lists, by a hash of their calls */
    size_t listed_bytes;
};

/* See run/hidden_state.h. A seek back undoes only `has_loose_values`. */
struct hidden_state {
    bool has_drawn, follows_block;
    bool has_loose_values; /* see QUIRK_RASTER_READS_CURRENT_VALUES */
    bool has_set_transfer;
    bool holds_bitmaps, holds_materials;
    bool is_unsettled; /* a look at GL after the latest action could change what is drawn later */
};

struct player_context {
    uint32_t id;
    EGLContext handle;
    struct player_group *group;
    struct name_table names;
    /* The host's framebuffer << 32 | point, to its layer; see QUIRK_LAYER_MISREPORTED. */
    struct map attached_layers;
    struct map set_types;
    struct map external_bindings; /* by unit, where the host has no external textures */
    uint64_t read_hash;           /* of its latest glReadPixels */
    struct hidden_state hidden;
    struct portable_context portable;
};

struct client_array {
    struct bytes data;
    size_t offset;
    bool is_set;
};

/* See run/lists.h. */
struct player_lists {
    struct bytes runs, bitmaps; /* struct list_run */
    struct list_calls gathered;
    bool is_gathering;
    GLbitfield tested_buffers; /* whose tests the gathered calls enable */
    uint32_t split_end;        /* of the first run or batch of bitmaps that a stop split, or 0 */
};

struct history;

/* How the earlier folders reach the later ones. */
struct player_hooks {
    /* Executes the call at the player's position. */
    void (*execute)(struct player *player);
    /* Sees a name just before it gets a new object, or with a `host_name` of 0 loses its own. */
    void (*note_name)(struct player *player, enum object_kind kind, uint64_t name,
                      uint64_t host_name);
};

struct player {
    struct player_group *visited; /* whose spare context is current, or NULL */
    GLuint window_cover; /* from finish_hide_window, in the context that was left for that */
    struct capture *capture;
    const struct host *host;
    uint32_t position;    /* the next call, or NO_CALL if nothing has run */
    uint32_t destination; /* where the latest seek ends */
    struct notices notices;
    struct portable portable;
    struct player_group groups[PLAYER_MAX_CONTEXTS];
    struct player_context contexts[PLAYER_MAX_CONTEXTS];
    struct player_surface surfaces[PLAYER_MAX_SURFACES];
    int group_count, context_count, surface_count;
    /* Contexts that a seek back has undone. They last until a reset, for
     * QUIRK_STORAGE_NEEDS_OLD_CONTEXT. */
    EGLContext retired[PLAYER_MAX_RETIRED];
    int retired_count;
    struct player_context *context; /* current, or NULL */
    struct player_surface *draw, *read;
    bool is_restoring, has_moved_slots, has_unfinished_work, has_lent_targets;
    bool skips_draws; /* a forward seek is leaving them out */
    struct player_lists lists;
    struct bindings bindings; /* while restoring an object */
    struct client_array client_arrays[VERTEX_ARRAY_COUNT];
    struct map accumulations; /* by surface; see run/accumulation.c */
    struct map unsaved;       /* see run/unsaved.c */
    struct decoded_call decoded;
    struct bytes scratch;
    struct map repairs;      /* struct repair; they outlast a reset */
    struct bytes attributes; /* of the latest link, so far: a location and a name for each */

    uint32_t wanted_picture; /* the jgfxPresent whose picture is to be read */
    struct picture picture;
    action_wrapper wrap_action; /* also keeps the program's timer queries from running */
    void *wrap_data;
    /* Set by the first seek back, or by player_expect_seeks. Counts from the next reset. */
    bool keeps_history;
    const struct player_hooks *hooks;
    struct history *history; /* see rewind/rewind.h */
    size_t copy_budget;      /* the most GPU memory for the history's copies, in bytes */
    struct player_counts counts;
    struct map skipped_calls;  /* by index */
    struct bytes replacements; /* struct replacement */
    struct bytes overrides;    /* struct override */
    /* While those are entered: what puts each thing back, and the names of the things. */
    struct bytes undoing, overridden;
    /* Waits after each draw, so that a crash or a hang comes in the call to blame. */
    bool is_careful;
};

void player_add_context(struct player *player, uint32_t id, uint32_t group_id, bool had_surface);
void player_set_surface(struct player *player, uint32_t id, int width, int height,
                        const struct surface_format *format);
struct player_surface *player_find_surface(struct player *player, uint32_t id);
/* False if the context could not be made current. It may be NULL. */
bool player_switch(struct player *player, struct player_context *context,
                   struct player_surface *draw, struct player_surface *read);
/* Destroys the later ones, none of which may be current. Share groups stay. */
void player_keep_only(struct player *player, int context_count, int surface_count);
/* Whether it is time for player_drop_finished. */
bool player_is_cluttered(const struct player *player);
/* Destroys those that no later call uses. The others change places, so there must be no history. */
void player_drop_finished(struct player *player, void (*forget)(struct portable_group *group));
void player_delete_program_object(struct player *player, enum object_kind kind, GLuint host_name);
void player_drop_client_arrays(struct player *player);
void player_make_current(struct player *player, uint32_t context_id, uint32_t draw_id,
                         uint32_t read_id);
/* As player_enter_spare, for any group. */
bool player_enter_group(struct player *player, const struct player_group *group,
                        const struct player_surface *surface);
/* Destroys every context, surface and share group. None may be current. */
void player_drop_contexts(struct player *player);
/* Adds a notice about the call being executed. */
#define player_notice(player, notice, ...)                                                         \
    notices_add(&(player)->notices, notice, (player)->position, __VA_ARGS__)
