/* Moves the player back to a checkpoint, and forward past draws whose results are kept.
 *
 * A seek back goes further than its checkpoint over what cannot be undone. It goes to before an
 * object was made over its deletion, a link, new storage, a label, a persistent mapping, or a
 * write to a compressed texture, to a multisampled window of OpenGL ES or to anything too large
 * to copy. Over a pop of attributes it goes to before the push.
 *
 * It goes to the range's start over a polygon stipple, a pixel map, an evaluator, the
 * accumulation buffer, a new text for an ARB program, an external image's new contents, a
 * resize, state that the state table lacks, and a draw through an evaluator or with subroutines
 * that have been reset. So does every seek back once the range has used a texture view or
 * EXT_multisampled_render_to_texture. A seek to another range, or new edits, start afresh.
 *
 * While actions are wrapped, a seek leaves out no draw and makes no checkpoint, and a seek back
 * replays the range. To wrap one draw cheaply, seek to just before it first. */
#include "replay/player/state/state.h"
#include "replay/player/rewind/history.h"
#include <stdlib.h>

/* How many checkpoints a range gets at most. */
#define CHECKPOINTS_PER_RANGE 64

static uint32_t draws_in_range(const struct capture *capture, uint32_t start) {
    uint32_t count = 0;
    EACH_BY_INDEX (struct frame, frame, capture->frames)
        count += frame->range_start == start ? frame->draw_count : 0;
    return count;
}

void rewind_begin(struct player *player) {
    if (!(player->history = calloc(1, sizeof *player->history)))
        return;
    player->history->doubted_from = NO_CALL;
    player->history->spacing =
        draws_in_range(player->capture, player->position) / CHECKPOINTS_PER_RANGE + 1;
    checkpoints_add(player);
}

void rewind_end(struct player *player) {
    struct history *history = player->history;
    if (!history)
        return;
    contents_forget(player);
    objects_finish(history);
    blocks_finish(history);
    bytes_finish(&history->checkpoints);
    bytes_finish(&history->values);
    bytes_finish(&history->scopes);
    bytes_finish(&history->openings);
    bytes_finish(&history->journal);
    bytes_finish(&history->setters);
    map_finish(&history->saved);
    free(history);
    player->history = NULL;
}

void rewind_enter_context(struct player *player, int index) {
    if (player->context != &player->contexts[index])
        player_switch(player, &player->contexts[index], NULL, NULL);
}

static void doubt(struct player *player) {
    if (player->position < player->history->doubted_from)
        player->history->doubted_from = player->position;
}

void rewind_note_lent_targets(struct player *player) {
    if (!player->history || !player->context)
        return;
    doubt(player);
    if (player->history->block)
        player->history->block->is_reusable = false;
    writes_note_framebuffer(player, GL_DRAW_FRAMEBUFFER, ~0u, true);
    gl_take_error();
}

/* Each object that cannot be put back moves the goal to before it was made. */
static bool choose_checkpoint(const struct player *player, uint32_t reach, size_t *index) {
    const struct history *history = player->history;
    while (checkpoints_find(history, reach, index)) {
        uint32_t position = checkpoint_at(history, *index)->position;
        if ((reach = journal_reach(history, position)) == position &&
            (reach = fixed_reach(history, position)) == position &&
            (reach = contents_reach(player, position)) == position)
            return true;
    }
    return false;
}

/* A checkpoint there holds the values that the block left, which a stop there must not show yet. */
static bool follows_block(const struct player *player, uint32_t end) {
    return end && capture_signature(player->capture, end - 1)->info == &call_table[CALL_glBeginEnd];
}

bool rewind_go_back(struct player *player, uint32_t end) {
    struct history *history = player->history;
    size_t index;
    if (!history || history->is_broken || player->wrap_action)
        return false;
    if (history->block)
        blocks_end(history, player->position, false);
    end -= follows_block(player, end);
    if (!choose_checkpoint(player, end < history->doubted_from ? end : history->doubted_from,
                           &index))
        return false;
    const struct checkpoint *goal = checkpoint_at(history, index);
    if (player->retired_count + player->context_count - goal->context_count > PLAYER_MAX_RETIRED)
        return false;
    scopes_end_all(player);
    fixed_undo(player, goal->position);
    if (!journal_restore_state(player, goal->position) || !contents_restore(player, goal->position))
        return false;
    journal_restore_names(player, goal->position);
    bool is_current = player_switch(player, goal->context, goal->draw, goal->read);
    player_keep_only(player, goal->context_count, goal->surface_count);
    player->position = goal->position;
    player->has_unfinished_work = true;
    player->lists.split_end = 0;
    for (int i = 0; i < player->context_count; i++)
        player->contexts[i].hidden.has_loose_values = false;
    history->doubted_from = NO_CALL;
    checkpoints_enter(history, index);
    return is_current;
}

static void follow_context(struct player *player, bool had_surface) {
    int index = player->context_count - 1;
    struct tracked *context = objects_add(player, TRACKED_CONTEXT, player->contexts[index].id);
    if ((player->history->contexts[index] = context)) {
        context->context = index;
        context->target = had_surface;
    }
}

static void follow_surface(struct player *player) {
    int index = player->surface_count - 1;
    for (int i = 0; i < 2; i++) {
        struct tracked *window =
            objects_add(player, TRACKED_WINDOW_COLOR + i, player->surfaces[index].id);
        if ((player->history->windows[index][i] = window))
            window->context = index;
    }
}

/* Contexts and surfaces are told by what the call did to the player. */
static void execute_host_call(struct player *player, enum call_id id) {
    int contexts = player->context_count, surfaces = player->surface_count;
    player->hooks->execute(player);
    if (player->history->block)
        player->history->block->is_reusable = false;
    if (player->context_count > contexts)
        follow_context(player, player->decoded.call.args[2].u);
    if (player->surface_count > surfaces)
        follow_surface(player);
    else if (id == CALL_jgfxSurface) /* resized */
        rewind_barrier(player);
    struct tracked *context =
        player->context ? player->history->contexts[context_index(player)] : NULL;
    /* A context's first surface sets its viewport, and no later one does. */
    if (context && !context->target && player->draw && player->read) {
        context->target = true;
        journal_pin(player, context);
    }
    player->history->knows_targets = false;
}

/* A draw has the driver take the current values in; see QUIRK_POP_MISSES_LOOSE_VALUES. */
static void skip_action(struct player *player, const struct call_info *info) {
    player_drop_client_arrays(player);
    if (!(info->flags & CALL_DRAW) || !player->context || !player->context->hidden.has_loose_values)
        return;
    player->context->hidden.has_loose_values = false;
    if (gl_has_fixed_function())
        gl.GetFloatv(GL_CURRENT_COLOR, (GLfloat[4]){0});
}

static void step(struct player *player, uint32_t end) {
    struct history *history = player->history;
    const struct call_info *info = capture_signature(player->capture, player->position)->info;
    enum call_id id = info ? info->id : CALL_COUNT;
    bool is_action = info && info->flags & CALL_ACTION;
    const struct list_run *run = list_runs_at(&player->lists.runs, player->position);
    if (id == CALL_jgfxObject && !history->block && blocks_reuse(player, end))
        return;
    /* Making room moves the contexts and surfaces that the history knows by their places. */
    if ((id == CALL_jgfxContext || id == CALL_jgfxSurface) && player_is_cluttered(player)) {
        history->is_broken = true;
        return;
    }
    /* A bitmap also moves the raster position. */
    if (is_action && player->skips_draws && id != CALL_glBitmap)
        skip_action(player, info);
    else if (id == CALL_jgfxContext || id == CALL_jgfxSurface || id == CALL_jgfxCurrent)
        execute_host_call(player, id);
    else
        player->hooks->execute(player);
    if (player->lists.split_end)
        doubt(player);
    if (history->reshaped)
        writes_note_reshape(player);
    player->position++;
    if (history->block && !player->is_restoring)
        blocks_end(history, player->position, id == CALL_jgfxObjectEnd);
    if (history->segment + 1 < checkpoint_count(history) &&
        checkpoint_at(history, history->segment + 1)->position == player->position) {
        checkpoints_enter(history, history->segment + 1);
        if (player->skips_draws)
            checkpoints_restore_values(player);
    } else if ((run && player->position < run->end) ||
               (is_action && player->context && player->context->hidden.is_unsettled)) {
        history->draws += is_action;
    } else if ((is_action || run) && !history->is_broken) {
        checkpoints_after_action(player, player->position == end);
    }
}

/* The furthest checkpoint, up to `end`, that can be reached without drawing; else 0. */
static uint32_t skippable_until(const struct history *history, uint32_t end) {
    uint32_t until = 0;
    for (size_t index = history->segment + 1;
         history->doubted_from == NO_CALL && index < checkpoint_count(history) &&
         checkpoint_at(history, index)->position <= end &&
         !checkpoint_at(history, index)->needs_draws;
         index++)
        until = checkpoint_at(history, index)->position;
    return until;
}

bool rewind_go_forward(struct player *player, uint32_t end) {
    struct history *history = player->history;
    if (history && player->wrap_action)
        doubt(player);
    /* Only where there are lists does a skip take its values from the checkpoint. */
    uint32_t skips_end = end - (player->lists.runs.size && follows_block(player, end));
    while (history && !history->is_broken && player->position < end) {
        uint32_t start = player->position, until = skippable_until(history, skips_end);
        if (!until) {
            step(player, end);
            continue;
        }
        player->skips_draws = true;
        while (player->position < until && !history->is_broken)
            step(player, until);
        player->skips_draws = false;
        if (history->is_broken || !contents_catch_up(player, start))
            return false;
    }
    if (history && history->needs_fresh_replay)
        return false;
    if (history && history->is_broken)
        rewind_end(player);
    for (; player->position < end; player->position++)
        player->hooks->execute(player);
    return true;
}
