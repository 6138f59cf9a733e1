#include "replay/analysis/pixel/sieve.h"
#include "core/base/hash.h"
#include "replay/player/activity.h"
#include "replay/analysis/pixel/subject.h"
#include "replay/redraw/footprint.h"
#include "replay/redraw/instrument.h"

/* Bounds the memory that unread queries take in the driver. */
#define MAX_PENDING 1024
/* A driver may compile a fragment shader again to count its fragments, and many programs can share
 * one blank stand-in. That is used past this many programs, for this many draws of each. */
#define FEW_PROGRAMS 16
#define FEW_DRAWS 64

struct pending_draw {
    uint32_t call;
    GLuint query;
    int height;
    uint64_t text; /* a hash of its shaders */
};

GLuint sieve_cover(const struct action *action, struct box pixel, bool prefers_blank) {
    struct variant blank;
    GLuint query = 0;
    bool needs_blank = action->traits.may_drop_fragments,
         has_blank =
             (needs_blank || (prefers_blank && action->fragment_stage == STAGE_SHADER)) &&
             instrument_link(action, &(struct instrument){.ending = ENDING_BLANK}, &blank, NULL);
    struct redraw how = {RULES_FROM(RULE_RASTERIZER_DISCARD), &pixel,
                         .variant = has_blank ? &blank : NULL};
    if (needs_blank && !has_blank)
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

static void start_query(struct sieve *sieve, const struct action *action, uint32_t index) {
    const struct program_text *text = &action->shaders->text;
    struct box pixel = {sieve->x, sieve->height - 1 - sieve->y, 1, 1};
    if (!box_holds(footprint_of_viewport(action), pixel.x, pixel.y)) {
        map_put(&sieve->misses, index, (uint64_t)sieve->height);
        return;
    }
    uint64_t uses = map_get(&sieve->uses, (uintptr_t)action->shaders);
    map_put(&sieve->uses, (uintptr_t)action->shaders, uses + 1);
    struct pending_draw draw = {
        index, sieve_cover(action, pixel, sieve->uses.count > FEW_PROGRAMS && uses < FEW_DRAWS),
        sieve->height, .text = 0};
    for (int i = 0; i < text->count; i++)
        draw.text = hash_bytes(text->stages[i].text.data, text->stages[i].text.size, draw.text);
    if (draw.query)
        bytes_append(&sieve->pending, &draw, sizeof draw);
}

static void sieve_draw(void *data, uint32_t index, struct call *call, void (*run)(struct call *)) {
    struct sieve *sieve = data;
    struct action action;
    struct subject first;
    action_init(&action, sieve->player, sieve->notes, call, run);
    if (!sieve->height && subject_first_drawn(&first, sieve->player))
        sieve->height = first.height;
    if (action.shaders && sieve->height > sieve->y)
        start_query(sieve, &action, index);
    run(call);
}

static void collect(struct sieve *sieve) {
    EACH_OF (const struct pending_draw, draw, sieve->pending) {
        if (player_has_context(sieve->player) && !redraw_take_passed(draw->query))
            map_put(&sieve->misses, draw->call, (uint64_t)draw->height);
        else
            bytes_append(&sieve->hits, draw, sizeof *draw);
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

void sieve_choose_listed(struct sieve *sieve, uint32_t place) {
    const struct pending_draw *hits = ARRAY_OF(struct pending_draw, sieve->hits);
    size_t count = ARRAY_COUNT(struct pending_draw, sieve->hits), earlier = 0;
    struct map listed = {0};
    while (earlier < count && hits[earlier].call <= place)
        earlier++;
    for (size_t i = 0; i < count; i++) {
        const struct pending_draw *hit = &hits[i < earlier ? earlier - 1 - i : i];
        if (listed.count < MAX_LISTED_PROGRAMS)
            map_put(&listed, hit->text, true);
        else if (!map_get(&listed, hit->text))
            map_put(&sieve->unlisted, hit->call, true);
    }
    map_finish(&listed);
}

void sieve_finish(struct sieve *sieve) {
    map_finish(&sieve->uses);
    map_finish(&sieve->unlisted);
    bytes_finish(&sieve->hits);
    map_finish(&sieve->misses);
    bytes_finish(&sieve->pending);
}
