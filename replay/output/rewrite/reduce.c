/* First the calls that the problem depends on; then bisection, of the draws and of the rest. After
 * each cut, whatever only the cut calls needed goes with them. */
#include "replay/output/rewrite/reduce.h"
#include "core/base/hash.h"
#include <string.h>

/* What is kept without being needed by another call, from the least to the most. */
enum roots {
    ROOTS_GUESS, /* the problem's call or the frame's picture, with the graph's guesses */
    ROOTS_GOAL,
    ROOTS_DRAWS,
    ROOTS_PROGRAM,
    ROOTS_ALL,
};

struct reducer {
    struct reduction *reduction;
    const struct capture *capture;
    uint32_t count;
    uint8_t *first_wishes, *wishes;
    struct selection trial;
    struct bytes candidates; /* uint32_t */
    struct map failures;     /* hashes of selections */
    struct error *error;
    bool has_trouble;
};

static bool is_stopped(const struct reducer *reducer) {
    return reducer->has_trouble || trials_interruption;
}

/* Without these no call replays; they go when nothing needs them. */
static bool is_scaffolding(enum call_id id) {
    return id == CALL_jgfxContext || id == CALL_jgfxContextKind || id == CALL_jgfxSurface ||
           id == CALL_jgfxCurrent || id == CALL_jgfxObject || id == CALL_jgfxObjectEnd ||
           id == CALL_jgfxNotice || id == CALL_jgfxUnsaved;
}

/* Cutting one step of making an object is a trial spent in vain, or loses what other drivers need.
 */
static bool is_worth_cutting(const struct capture *capture, uint32_t index) {
    const struct call_info *info = capture_signature(capture, index)->info;
    enum call_id id = capture_call_id(capture, index);
    bool is_step =
        info && (info->flags & CALL_CREATES ||
                 call_changes(info, PIECE_BIT(SOURCE) | PIECE_BIT(BUILD) | PIECE_BIT(EXECUTABLE)));
    return !is_step && !is_scaffolding(id) && id != CALL_glAttachShader && id != CALL_jgfxOutside &&
           id != CALL_jgfxPresent && id != CALL_jgfxClientArray && id != CALL_jgfxDrawId &&
           id != CALL_jgfxDecodedImage;
}

/* A frame stays for the problem's sake, or for a draw or a wished call of the program's. */
static bool select_frames(struct reducer *reducer) {
    bool has_frame = false;
    for (size_t i = 0; i < ARRAY_COUNT(struct frame, reducer->capture->frames); i++) {
        const struct frame *frame = &ARRAY_OF(struct frame, reducer->capture->frames)[i];
        bool stays = frame == reducer->reduction->frame;
        for (uint32_t call = frame->first_call; call < frame->end_call && !stays; call++)
            stays = reducer->trial.calls[call] && !capture_call(reducer->capture, call)->is_own &&
                    (reducer->wishes[call] == WISH_KEEP || capture_draw_of(reducer->capture, call));
        has_frame |= reducer->trial.frames[i] = stays;
    }
    return has_frame;
}

/* The selection must be the one that was last written for a trial. */
static bool shows_problem(const struct reduction *reduction, const struct selection *selection) {
    struct trials *trials = reduction->trials;
    json_t *question = json_copy(reduction->question), *call = NULL;
    if (reduction->call != NO_CALL)
        call = json_integer((json_int_t)selection->places[reduction->call] - 1);
    if (call)
        json_object_set(question, "call", call);
    json_t *sighting = reduction->command
                           ? trials_run_command(trials, trials->path, reduction->command, false)
                           : trials_observe(trials, trials->path, question);
    bool agrees = sighting_agrees(sighting, reduction->original) &&
                  (!call || json_equal(call, json_object_get(sighting, "call")));
    json_decref(sighting);
    json_decref(call);
    return agrees && !trials_interruption;
}

static bool adopt_trial(struct reducer *reducer) {
    struct reduction *reduction = reducer->reduction;
    if (!product_write(reduction->product, &reducer->trial, reducer->error))
        return !(reducer->has_trouble = true);
    struct selection beaten = reduction->best;
    reduction->best = reducer->trial;
    reducer->trial = beaten;
    return reduction->has_best = true;
}

/* With no sign to look for, there is nothing to try. */
static bool can_try(const struct reduction *reduction) {
    return json_object_get(reduction->original, "sign") ||
           json_object_get(reduction->original, "ending");
}

static bool try_wishes(struct reducer *reducer, bool guesses) {
    struct reduction *reduction = reducer->reduction;
    if (!graph_slice(reduction->graph, reducer->wishes, guesses, reducer->trial.calls)) {
        error_set(reducer->error, "out of memory.");
        return !(reducer->has_trouble = true);
    }
    uint64_t hash = hash_bytes(reducer->trial.calls, reducer->count, 0);
    if (!select_frames(reducer) || map_get(&reducer->failures, hash))
        return false;
    reducer->has_trouble = !trials_write(reduction->trials, &reducer->trial, reducer->error);
    bool is_better = !reducer->has_trouble &&
                     (!can_try(reduction) || shows_problem(reduction, &reducer->trial)) &&
                     adopt_trial(reducer);
    if (!is_better)
        map_put(&reducer->failures, hash, 1);
    if (reduction->has_best)
        reduction->on_progress(reduction);
    return is_better;
}

static bool is_root(const struct reducer *reducer, uint32_t call, enum roots roots) {
    const struct reduction *reduction = reducer->reduction;
    const struct frame *frames = ARRAY_OF(struct frame, reducer->capture->frames),
                       *last = frames + ARRAY_COUNT(struct frame, reducer->capture->frames) - 1;
    uint32_t goal = reduction->call != NO_CALL
                        ? reduction->call
                        : (reduction->frame ? reduction->frame : last)->present_call;
    return call == goal || roots == ROOTS_ALL ||
           (roots == ROOTS_PROGRAM && !capture_call(reducer->capture, call)->is_own) ||
           (roots >= ROOTS_DRAWS && (capture_call_flags(reducer->capture, call) & CALL_ACTION ||
                                     capture_call_id(reducer->capture, call) == CALL_jgfxPresent));
}

/* Of the problem's range, up to its frame; or of the whole capture. */
static void wish_for_roots(struct reducer *reducer, enum roots roots) {
    const struct frame *frame = reducer->reduction->frame;
    for (uint32_t call = 0; call < reducer->count; call++) {
        bool is_in_reach = !frame || (call >= frame->range_start && call < frame->end_call);
        bool is_kept = is_root(reducer, call, roots) &&
                       !is_scaffolding(capture_call_id(reducer->capture, call));
        reducer->wishes[call] = !is_in_reach ? WISH_DROP : is_kept ? WISH_KEEP : WISH_IF_NEEDED;
    }
    memcpy(reducer->first_wishes, reducer->wishes, reducer->count);
}

/* No call that has gone comes back. */
static void wish_for_best(struct reducer *reducer) {
    for (uint32_t call = 0; call < reducer->count; call++) {
        bool may_stay = reducer->reduction->best.calls[call] ||
                        is_scaffolding(capture_call_id(reducer->capture, call));
        reducer->wishes[call] = may_stay ? reducer->first_wishes[call] : WISH_DROP;
    }
}

static size_t list_candidates(struct reducer *reducer, bool draws) {
    bytes_resize(&reducer->candidates, 0);
    for (uint32_t call = 0; call < reducer->count; call++) {
        if (reducer->reduction->best.calls[call] && call != reducer->reduction->call &&
            !(capture_call_flags(reducer->capture, call) & CALL_ACTION) != draws &&
            is_worth_cutting(reducer->capture, call))
            bytes_append(&reducer->candidates, &call, sizeof call);
    }
    return ARRAY_COUNT(uint32_t, reducer->candidates);
}

/* Tries without each run of `size` candidates, from the last, since a call needs only earlier ones.
 */
static bool cut_runs(struct reducer *reducer, bool draws, size_t size) {
    bool has_cut = false;
    for (size_t end = list_candidates(reducer, draws); end && !is_stopped(reducer);) {
        size_t start = end > size ? end - size : 0;
        uint32_t first = ARRAY_OF(uint32_t, reducer->candidates)[start];
        wish_for_best(reducer);
        for (size_t i = start; i < end; i++)
            reducer->wishes[ARRAY_OF(uint32_t, reducer->candidates)[i]] = WISH_DROP;
        end = start;
        if (!try_wishes(reducer, false))
            continue;
        has_cut = true;
        for (end = list_candidates(reducer, draws);
             end && ARRAY_OF(uint32_t, reducer->candidates)[end - 1] >= first;)
            end--;
    }
    return has_cut;
}

static bool bisect(struct reducer *reducer, bool draws) {
    bool has_cut = false;
    for (size_t size = SIZE_MAX; size > 1 && !is_stopped(reducer);) {
        size_t count = list_candidates(reducer, draws);
        size = ((size < count ? size : count) + 1) / 2;
        has_cut |= size && cut_runs(reducer, draws, size);
    }
    return has_cut;
}

static void bisect_all(struct reducer *reducer) {
    bisect(reducer, true);
    while (bisect(reducer, false) && bisect(reducer, true)) {
    }
}

/* So that the frame still shows something, and ends as the program ended it. */
static void add_picture(struct reducer *reducer) {
    const struct frame *frame = reducer->reduction->frame;
    if (!frame || frame->present_call == NO_CALL || is_stopped(reducer))
        return;
    wish_for_best(reducer);
    reducer->wishes[frame->present_call] = WISH_KEEP;
    for (uint32_t call = frame->first_call; call < frame->end_call; call++) {
        if (capture_call_flags(reducer->capture, call) & CALL_SWAP)
            reducer->wishes[call] = WISH_KEEP;
    }
    try_wishes(reducer, false);
}

static void search(struct reducer *reducer) {
    struct reduction *reduction = reducer->reduction;
    for (enum roots roots = can_try(reduction) ? ROOTS_GUESS : ROOTS_GOAL;
         roots <= ROOTS_ALL && !reduction->has_best && !is_stopped(reducer); roots++) {
        wish_for_roots(reducer, roots);
        try_wishes(reducer, roots == ROOTS_GUESS);
    }
    if (!reduction->has_best)
        return;
    if (can_try(reduction))
        bisect_all(reducer);
    /* A command may look for any call, and what only led to that one can go too. */
    for (uint32_t call = 0; reduction->command && call < reducer->count; call++) {
        if (reduction->best.calls[call] && is_worth_cutting(reducer->capture, call))
            reducer->first_wishes[call] = WISH_KEEP;
    }
    if (reduction->command)
        bisect_all(reducer);
    add_picture(reducer);
}

/* A driver can hand one trial what an earlier one left in its memory. If the result rests on that,
 * the search runs again with a new process for each trial. */
static void confirm(struct reducer *reducer) {
    struct reduction *reduction = reducer->reduction;
    if (!reduction->has_best || reduction->command || reduction->trials->wants_fresh_worker ||
        !can_try(reduction) || is_stopped(reducer))
        return;
    reduction->trials->wants_fresh_worker = true;
    reducer->has_trouble = !trials_write(reduction->trials, &reduction->best, reducer->error);
    if (is_stopped(reducer) || shows_problem(reduction, &reduction->best) || trials_interruption)
        return;
    reduction->has_best = false;
    map_finish(&reducer->failures);
    search(reducer);
}

bool reduce(struct reduction *reduction, struct error *error) {
    struct capture *capture = reduction->graph->capture;
    uint32_t count = reduction->graph->call_count;
    struct reducer reducer = {reduction,     capture, count, malloc(count), .wishes = malloc(count),
                              .error = error};
    if (reducer.first_wishes && reducer.wishes && selection_init(&reducer.trial, capture) &&
        selection_init(&reduction->best, capture)) {
        reducer.trial.is_reduced = reduction->best.is_reduced = true;
        search(&reducer);
        confirm(&reducer);
        if (!reduction->has_best && !is_stopped(&reducer))
            error_set(error,
                      "the problem does not show again, even with every call kept. It must show on "
                      "each replay, and without the device's pictures and times.");
    } else {
        error_set(error, "out of memory.");
    }
    selection_finish(&reducer.trial);
    bytes_finish(&reducer.candidates);
    map_finish(&reducer.failures);
    free(reducer.first_wishes);
    free(reducer.wishes);
    return reduction->has_best && !reducer.has_trouble;
}
