#include "replay/analysis/pixel/sieve.h"
#include "replay/player/activity.h"
#include "replay/analysis/pixel/subject.h"
#include "replay/redraw/instrument.h"

/* Bounds the memory that unread queries take in the driver. */
#define MAX_PENDING 1024

struct pending_draw {
    uint32_t call;
    GLuint query;
    int height;
};

GLuint sieve_cover(const struct action *action, struct box pixel) {
    struct variant blank;
    GLuint query = 0;
    bool needs_blank = action->traits.may_drop_fragments;
    struct redraw how = {RULES_FROM(RULE_RASTERIZER_DISCARD), &pixel,
                         .variant = needs_blank ? &blank : NULL};
    if (needs_blank &&
        !instrument_link(action, &(struct instrument){.ending = ENDING_BLANK}, &blank, NULL))
        return 0;
    /* Lifting one of these can also take a pixel away, as filling does to an edge. */
    unsigned shaping = rules_shaping(&action->rules, action->call);
    for (int rule = RULE_RASTERIZER_DISCARD - 1; rule >= 0; rule--) {
        if (!(shaping & RULE_BIT(rule)))
            continue;
        if (redraw_passes(action, how))
            break;
        how.lifted = RULES_FROM(rule);
    }
    how.query = &query;
    redraw(action, &how);
    return query;
}

static void sieve_draw(void *data, uint32_t index, struct call *call, void (*run)(struct call *)) {
    struct sieve *sieve = data;
    struct action action;
    struct subject first;
    action_init(&action, sieve->player, sieve->notes, call, run);
    if (!sieve->height && subject_first_drawn(&first, sieve->player))
        sieve->height = first.height;
    if (action.shaders && sieve->height > sieve->y) {
        struct pending_draw draw = {
            index, sieve_cover(&action, (struct box){sieve->x, sieve->height - 1 - sieve->y, 1, 1}),
            sieve->height};
        if (draw.query)
            bytes_append(&sieve->pending, &draw, sizeof draw);
    }
    run(call);
}

static void collect(struct sieve *sieve) {
    EACH_OF (const struct pending_draw, draw, sieve->pending) {
        if (player_has_context(sieve->player) && !redraw_take_passed(draw->query))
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
    player_walk(sieve->player, end);
}

void sieve_finish(struct sieve *sieve) {
    map_finish(&sieve->misses);
    bytes_finish(&sieve->pending);
}
