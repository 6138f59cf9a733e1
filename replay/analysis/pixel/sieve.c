#include "replay/analysis/pixel/sieve.h"
#include "replay/player/activity.h"
#include "replay/analysis/pixel/subject.h"

/* Bounds the memory that unread queries take in the driver. */
#define MAX_PENDING 1024

struct pending_draw {
    uint32_t call;
    GLuint query;
    int height;
};

GLuint sieve_cover(const struct trial *trial, struct program_notes *notes,
                   const struct program_traits *traits) {
    struct variant blank = {0};
    if (!traits->may_drop_fragments)
        return trial_run_counted(trial);
    if (!programs_begin_blank(notes, trial->player, &blank))
        return 0;
    GLuint query = trial_run_counted(trial);
    variant_end(&blank);
    return query;
}

static void sieve_draw(void *data, uint32_t index, struct call *call, void (*run)(struct call *)) {
    struct sieve *sieve = data;
    struct trial trial = {sieve->player, call, .run = run};
    const struct program_traits *traits = programs_traits(sieve->notes, sieve->player);
    if (!sieve->height)
        sieve->height = subject_drawn_height(sieve->player);
    if (traits && sieve->height > sieve->y) {
        trial_begin(&trial, traits->stores);
        trial_limit_to_pixel(sieve->x, sieve->height - 1 - sieve->y);
        struct pending_draw draw = {index, sieve_cover(&trial, sieve->notes, traits),
                                    sieve->height};
        trial_end(&trial);
        if (draw.query)
            bytes_append(&sieve->pending, &draw, sizeof draw);
    }
    run(call);
}

static void collect(struct sieve *sieve) {
    EACH_OF (const struct pending_draw, draw, sieve->pending) {
        if (player_has_context(sieve->player) && !trial_take_result(draw->query))
            map_put(&sieve->misses, draw->call, (uint64_t)draw->height);
    }
    bytes_resize(&sieve->pending, 0);
}

void sieve_calls(struct sieve *sieve, uint32_t first, uint32_t end) {
    const struct capture *capture = player_capture(sieve->player);
    player_seek(sieve->player, first);
    for (uint32_t index = first; index < end; index++) {
        const struct call_info *info = capture_signature(capture, index)->info;
        if (!info)
            continue;
        if (info->id == CALL_jgfxCurrent ||
            ARRAY_COUNT(struct pending_draw, sieve->pending) >= MAX_PENDING)
            collect(sieve);
        /* A stale height only makes the history look at the draw again. */
        if (info->id == CALL_jgfxCurrent || info->canonical == CALL_glBindFramebuffer ||
            info->flags & CALL_CLEAR)
            sieve->height = 0;
        if (info->flags & CALL_DRAW && !capture_call(capture, index)->is_own) {
            activity_note_done(index - first, 2.0 * (end - first));
            player_wrap_call(sieve->player, index, sieve_draw, sieve);
        }
    }
    collect(sieve);
    player_seek(sieve->player, end);
}

void sieve_finish(struct sieve *sieve) {
    map_finish(&sieve->misses);
    bytes_finish(&sieve->pending);
}
