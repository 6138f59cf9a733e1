/* Executes a capture's calls. The headers of this folder are all that others see of a player; the
 * folders inside it are private. */
#pragma once
#include "core/gl/bindings.h"
#include "core/gl/image.h"
#include "core/gl/typed_values.h"
#include "core/gl/vertex_input.h"
#include "replay/file/capture.h"
#include "replay/player/host.h"

#define PLAYER_MAX_SIDE 16384

struct player;

struct player_surface {
    uint32_t id;
    EGLSurface handle;
    int width, height;
};

struct picture {
    struct bytes pixels; /* RGBA8, bottom row first */
    int width, height;
    uint32_t call; /* the jgfxPresent that it was read at */
};

/* Runs around each draw, clear, blit and dispatch, in place of `run(call)`. */
typedef void (*action_wrapper)(void *data, uint32_t index, struct call *call,
                               void (*run)(struct call *call));

/* What has really been executed. */
struct player_counts {
    uint64_t calls, actions, links, resets;
    uint64_t reads_compared, reads_differing; /* glReadPixels results, against the device's */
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
/* The same for one who stops at draw after draw. A stop inside a run of a display list has its
 * blocks made one by one, which can change pixels; player_seek goes back to mend that once it is
 * past the run, and this does not. */
void player_walk(struct player *player, uint32_t end);
/* Whether there is anything of the kind to mend. */
bool player_has_split_list(const struct player *player);
/* Seeks past a draw, and if it is the last of such a run, past the run's other calls too. */
void player_seek_drawn(struct player *player, uint32_t draw_call);
/* Replays through a call, with the wrapper around that call alone. */
void player_wrap_call(struct player *player, uint32_t index, action_wrapper wrapper, void *data);
/* Call this before changing the contents of the current draw framebuffer's images, and put all
 * other state back afterwards. The next seek without `wrap_action` then undoes those changes, and
 * what came of them, far more cheaply than a reset. */
void player_borrow_targets(struct player *player);
/* Seeks to where the frame is shown and reads it. NULL if it has no picture. */
const struct picture *player_frame_picture(struct player *player, const struct frame *frame);

/* Puts the wrapper around each action from now on, or with NULL around none. Meanwhile the
 * program's timer queries do not run. */
void player_wrap_actions(struct player *player, action_wrapper wrapper, void *data);
/* Seeks over a glReadPixels, and hashes what it read. 0 for a read into a buffer. */
uint64_t player_hash_read(struct player *player, uint32_t index);

struct capture *player_capture(const struct player *player);
const struct host *player_host(const struct player *player);
/* The next call, or NO_CALL if nothing has run. */
uint32_t player_position(const struct player *player);
struct player_counts player_counts(const struct player *player);

/* What replay has noticed so far. */
struct notices *player_notices(struct player *player);
/* Between these two, the list holds only what is noticed meanwhile, which is then dropped. */
struct notices player_set_notices_aside(struct player *player);
void player_restore_notices(struct player *player, struct notices earlier);

/* Takes over the map, which holds the calls to leave out by their index. Reset the player first. */
void player_set_skipped(struct player *player, struct map calls);
bool player_skips(const struct player *player, uint32_t index);
/* Waits after each draw, so that a crash or a hang comes in the call to blame. */
void player_set_careful(struct player *player, bool is_careful);
/* Whether the next reset starts a history, and the most GPU memory for its copies, in bytes. */
void player_keep_history(struct player *player, bool keeps);
void player_limit_copies(struct player *player, size_t budget);
/* Until the next reset, no history follows the calls, and so none makes GL calls of its own. */
void player_drop_history(struct player *player);

bool player_has_context(const struct player *player);
/* The current surfaces, or NULL. */
const struct player_surface *player_draw_surface(const struct player *player);
const struct player_surface *player_read_surface(const struct player *player);
/* Makes a context of each share group current in turn. Only a reset may follow. */
void player_visit_groups(struct player *player, void (*visit)(struct player *player, void *data),
                         void *data);

/* The rest need a current context. */

/* The capture's numbers for it and for its share group. */
uint32_t player_context_id(const struct player *player);
uint32_t player_group_id(const struct player *player);
/* A map for programs of jgfx's own, which lasts as long as the share group. */
struct map *player_group_programs(struct player *player);
/* The layer of a host framebuffer's attachment, in spite of QUIRK_LAYER_MISREPORTED. */
int player_attached_layer(const struct player *player, GLuint framebuffer, GLenum point);
/* For reading constant attributes and border colours. */
struct set_types player_set_types(const struct player *player);
/* The data that came for an attribute of the next draw, or NULL. */
const struct bytes *player_client_array(const struct player *player, GLuint index);
/* Makes the group's spare context current, with `surface` if that is not NULL, and goes back. */
bool player_enter_spare(struct player *player, const struct player_surface *surface);
void player_leave_spare(struct player *player);
