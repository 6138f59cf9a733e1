/* Keeps the shared objects that the capture restores, so that a texture is uploaded and a program
 * linked only once. */
#include "replay/player/state/name_tables.h"
#include "core/gl/borrowed_unit.h"
#include "replay/player/rewind/history.h"
#include <stdlib.h>

/* An object from outside the block that one of its calls names, such as a program's shader. */
struct need {
    const struct tracked *object;
    uint32_t lives;
};

void blocks_begin(struct player *player) {
    struct history *history = player->history;
    struct tracked *context = history->contexts[context_index(player)];
    if (history->block) {
        history->block->is_reusable = false;
        return;
    }
    /* What bindings_enter changes. */
    journal_save(player, SAVED_PLAIN, context, 0);
    journal_save(player, SAVED_UNIT, context, borrowed_unit());
    struct block *block = map_get_pointer(&history->blocks, player->position);
    if (!block && (!(block = calloc(1, sizeof *block)) ||
                   !map_put_pointer(&history->blocks, player->position, block))) {
        free(block);
        history->is_broken = true;
        return;
    }
    block->made.size = block->needs.size = 0;
    block->is_reusable = true;
    history->block = block;
}

void blocks_note_call(struct player *player, const struct call *call) {
    struct history *history = player->history;
    for (int i = 0; i < call->info->arg_count; i++) {
        const struct arg_info *arg = &call->info->args[i];
        if (arg->object == OBJECT_NONE || arg->shape != SHAPE_SCALAR || !call->args[i].u)
            continue;
        const struct tracked *object =
            objects_find(player, call_object_kind(call, i), (GLuint)call->args[i].u);
        if (object && object->block != history->block)
            history_append(history, &history->block->needs, &(struct need){object, object->lives},
                           sizeof(struct need));
    }
}

void blocks_note_change(struct history *history, const struct tracked *object) {
    if (history->block && object->block != history->block)
        history->block->is_reusable = false;
}

void blocks_end(struct history *history, uint32_t end, bool is_whole) {
    history->block->end = end;
    history->block->is_reusable &= is_whole && !history->is_broken;
    history->block = NULL;
}

static bool has_what_it_needs(const struct block *block) {
    EACH_BY_INDEX (struct need, need, block->needs) {
        if (need->object->lives != need->lives)
            return false;
    }
    return true;
}

bool blocks_reuse(struct player *player, uint32_t end) {
    struct history *history = player->history;
    struct block *block = map_get_pointer(&history->blocks, player->position);
    if (!block || !block->is_parked || !player->context)
        return false;
    bool fits = block->end <= end && has_what_it_needs(block);
    block->is_parked = false;
    history->is_muted = true;
    EACH_BY_INDEX (struct tracked *, made, block->made) {
        if (!fits) {
            objects_discard(player, *made);
            continue;
        }
        journal_name(player, (*made)->kind, (*made)->name, *made);
        names_set(player, (*made)->kind, (*made)->name, (*made)->host);
    }
    history->is_muted = false;
    if (fits)
        player->position = block->end;
    return fits;
}

void blocks_finish(struct history *history) {
    for (struct map_entry *entry = NULL; (entry = map_next(&history->blocks, entry));) {
        struct block *block = (void *)(uintptr_t)entry->value;
        bytes_finish(&block->made);
        bytes_finish(&block->needs);
        free(block);
    }
    map_finish(&history->blocks);
}
