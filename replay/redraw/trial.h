/* Runs a draw on its own framebuffer, so that it rasterizes as it really does, and lets it change
 * nothing. For use inside an action wrapper. */
#pragma once
#include "replay/player/player.h"
#include "replay/redraw/rules.h"

#define TRIAL_MAX_VIEWPORTS 16

struct trial {
    struct player *player;
    struct call *call;
    void (*run)(struct call *call);
    /* Set by trial_begin. */
    struct rules rules;
    struct bytes stand_ins;
    bool paused_feedback;
    GLuint paused_queries[2]; /* the program's, of occlusion */
    int viewport_count;
    struct {
        GLint box[4];
        bool is_on;
    } scissors[TRIAL_MAX_VIEWPORTS];
};

/* Turns every rule off and masks every write. With `has_side_effects`, the shaders get copies of
 * their storage. Until trial_end the rules' switches, the scissor box and the sample mask may be
 * changed freely. */
void trial_begin(struct trial *trial, bool has_side_effects);
void trial_end(struct trial *trial);
/* Switches a rule as the program has it. */
void trial_apply_rule(const struct trial *trial, enum rule rule);
void trial_limit_to_pixel(int x, int y);
/* Runs the draw inside a new occlusion query, which the caller deletes. */
GLuint trial_run_counted(const struct trial *trial);
/* Waits for such a query, and deletes it. */
bool trial_take_result(GLuint query);

static inline void trial_run(const struct trial *trial) {
    trial->run(trial->call);
}

/* A buffer for a trial's shader to write. */
struct trial_storage {
    GLuint buffer, binding, displaced, plain;
    GLint64 displaced_start, displaced_size;
};

/* The highest storage binding that holds no buffer, or else the highest. */
GLuint trial_free_binding(void);
/* Binds `buffer`, or if that is 0 a new one of `words` zeros. False without memory. */
bool trial_storage_bind(struct trial_storage *storage, GLuint binding, GLuint buffer, size_t words);
/* Leaves the buffer to the caller. */
void trial_storage_unbind(const struct trial_storage *storage);
/* Reads and deletes the buffer. */
bool trial_take_words(GLuint buffer, size_t words, struct bytes *contents);
