/* Decides where checkpoints go. None lies inside a block, a list's run, a mapping or active
 * feedback. */
#include "replay/player/rewind/history.h"
#include "replay/player/portability.h"

void checkpoints_enter(struct history *history, size_t segment) {
    history->segment = segment;
    history->visit++;
    history->draws = 0;
    history->earned_bytes = 0;
    history->needs_draws = history->knows_targets = false;
}

bool checkpoints_find(const struct history *history, uint32_t position, size_t *index) {
    for (*index = checkpoint_count(history); (*index)--;) {
        if (checkpoint_at(history, *index)->position <= position)
            return true;
    }
    return false;
}

/* Gives up every second checkpoint, though never the first or the last. */
static void thin_out(struct player *player) {
    struct history *history = player->history;
    size_t count = checkpoint_count(history), kept = 0;
    for (size_t index = 0; index < count; index++) {
        struct checkpoint *checkpoint = checkpoint_at(history, index);
        if (index % 2 && index + 1 < count) {
            contents_merge(player, checkpoint[0].position, checkpoint[1].position);
            checkpoint[1].needs_draws |= checkpoint[0].needs_draws;
        } else {
            *checkpoint_at(history, kept++) = *checkpoint;
        }
    }
    history->checkpoints.size = kept * sizeof(struct checkpoint);
    history->segment = kept - 1;
    if (history->spacing < CAPTURE_MAX_CALLS)
        history->spacing *= 2;
}

void checkpoints_add(struct player *player) {
    struct history *history = player->history;
    while (checkpoint_count(history) > 2 &&
           history->copied_bytes + contents_dirty_bytes(history) > player->copy_budget)
        thin_out(player);
    contents_save(player);
    struct checkpoint checkpoint = {
        player->position, player->context_count, player->surface_count, player->context,
        player->draw,     player->read,          history->needs_draws,  0};
    if (player->lists.runs.size && player->context && gl_has_fixed_function()) {
        checkpoint.values = 1 + history->values.size;
        block_keep_values(&history->values);
        history->is_broken |= history->values.failed;
    }
    history_append(history, &history->checkpoints, &checkpoint, sizeof checkpoint);
    checkpoints_enter(history, checkpoint_count(history) - 1);
}

void checkpoints_restore_values(struct player *player) {
    const struct history *history = player->history;
    size_t values = checkpoint_at(history, history->segment)->values;
    if (values && player->context)
        block_restore_values(history->values.data + values - 1, functions_find);
}

/* Copying must not take much longer than the draws that it saves, but each frame may have one. */
static bool is_worth_it(const struct player *player) {
    const struct history *history = player->history;
    return history->earned_bytes >= contents_dirty_bytes(history) ||
           capture_frame_of(player->capture, checkpoint_at(history, history->segment)->position) !=
               capture_frame_of(player->capture, player->position);
}

static bool has_client_arrays(const struct player *player) {
    for (int i = 0; i < VERTEX_ARRAY_COUNT; i++) {
        if (player->client_arrays[i].is_set)
            return true;
    }
    return false;
}

void checkpoints_after_action(struct player *player, bool is_destination) {
    struct history *history = player->history;
    bool is_first = !checkpoint_count(history);
    if ((!is_first && !history_is_exploring(history)) ||
        (++history->draws < history->spacing && !(is_first && is_destination)))
        return;
    if (history->doubted_from == NO_CALL && !history->scopes.size && !player->is_restoring &&
        !has_client_arrays(player) && (is_first || is_worth_it(player)))
        checkpoints_add(player);
}

void rewind_barrier(struct player *player) {
    struct history *history = player->history;
    if (!history)
        return;
    /* Parked objects and later checkpoints would outlive what they rest on. */
    history->is_broken |= checkpoint_count(history) && !history_is_exploring(history);
    contents_forget(player);
    history->checkpoints.size = history->journal.size = history->setters.size = 0;
    history->values.size = 0;
    history->reshaped = NULL;
    if (history->block)
        history->block->is_reusable = false;
    checkpoints_enter(history, 0);
}

void scopes_open(struct player *player, enum object_kind kind, GLuint host) {
    struct scope scope = {context_index(player), kind, host};
    scopes_close(player, kind, host);
    history_append(player->history, &player->history->scopes, &scope, sizeof scope);
}

void scopes_close(struct player *player, enum object_kind kind, GLuint host) {
    struct bytes *scopes = &player->history->scopes;
    EACH_BY_INDEX (struct scope, scope, *scopes) {
        const struct player_context *context = &player->contexts[scope->context];
        if (scope->kind == kind && scope->host == host &&
            (object_is_shared(kind) ? context->group == player->context->group
                                    : context == player->context)) {
            scopes->size -= sizeof *scope;
            *scope = *(struct scope *)(scopes->data + scopes->size);
        }
    }
}

static void end_scope(const struct scope *scope) {
    if (scope->kind == OBJECT_FEEDBACK) {
        /* One that is running keeps any other from being bound. */
        gl.PauseTransformFeedback();
        gl.BindTransformFeedback(GL_TRANSFORM_FEEDBACK, scope->host);
        gl.EndTransformFeedback();
    } else if (gl.IsBuffer(scope->host)) {
        struct bindings bindings;
        bindings_enter(&bindings);
        gl.BindBuffer(GL_COPY_READ_BUFFER, scope->host);
        gl.UnmapBuffer(GL_COPY_READ_BUFFER);
        bindings_leave(&bindings);
    }
    gl_take_error();
}

void scopes_end_all(struct player *player) {
    EACH_BY_INDEX (struct scope, scope, player->history->scopes) {
        rewind_enter_context(player, scope->context);
        if (player->context)
            end_scope(scope);
    }
    player->history->scopes.size = 0;
}
