/* What it takes to undo each call before the player's position, apart from writes to contents. */
#include "replay/player/state/name_tables.h"
#include "replay/player/rewind/setters.h"
#include <stdlib.h>

struct entry {
    enum {
        ENTRY_PIECE,
        ENTRY_PIN,
        ENTRY_NAME,
    } type;
    uint32_t position;
    int context;
    struct piece_place place; /* its owner is also the object that is pinned, or was made */
    size_t first_setter, setter_count;
    enum object_kind kind;
    uint64_t name, previous_host;
};

static void add(struct player *player, struct entry entry) {
    entry.position = player->position;
    entry.context = player->context ? context_index(player) : 0;
    history_append(player->history, &player->history->journal, &entry, sizeof entry);
}

static size_t setter_count(const struct history *history) {
    return ARRAY_COUNT(struct setter, history->setters);
}

static uint64_t key_of(const struct piece_place *place) {
    return (uint64_t)place->owner->number << 32 | (uint64_t)place->piece << 24 |
           (place->index & 0xffffff);
}

void journal_pin(struct player *player, struct tracked *object) {
    struct history *history = player->history;
    if (!object)
        return;
    blocks_note_change(history, object);
    if (object->block && object->block != history->block)
        object->block->is_reusable = false;
    if (checkpoint_count(history) && !tracked_is_new(history, object))
        add(player, (struct entry){ENTRY_PIN, .place.owner = object,
                                   .first_setter = setter_count(history)});
}

/* An object that was deleted while something held it cannot be bound or attached again. */
static bool holds_lost_object(struct player *player, const struct setter *setter,
                              const struct tracked *holder) {
    const struct call_info *info = &call_table[setter->id];
    for (int i = 0; i < info->arg_count; i++) {
        if (info->args[i].object == OBJECT_NONE || !setter->args[i].u)
            continue;
        const struct tracked *held =
            objects_find(player, info->args[i].object, (GLuint)setter->args[i].u);
        if (!held || held->death != NO_CALL || objects_may_be_confused(player, held, holder))
            return true;
    }
    return false;
}

void journal_save(struct player *player, enum saved_piece piece, struct tracked *owner,
                  GLuint index) {
    struct history *history = player->history;
    struct piece_place place = {piece, owner, index};
    /* The end of a block puts its bindings back. */
    if (owner && piece != SAVED_UNIT && piece != SAVED_BINDINGS)
        blocks_note_change(history, owner);
    if (!owner || !checkpoint_count(history) || tracked_is_new(history, owner) ||
        map_get(&history->saved, key_of(&place)) == history->visit)
        return;
    history->is_broken |= !map_put(&history->saved, key_of(&place), history->visit);
    size_t first = setter_count(history);
    bool is_lost = owner->death != NO_CALL ||
                   (piece == SAVED_UNIFORMS && !gl_program_parameter(owner->host, GL_LINK_STATUS));
    if (!is_lost)
        setters_read(player, &place, &history->setters);
    history->is_broken |= history->setters.failed;
    add(player, (struct entry){ENTRY_PIECE, .place = place, .first_setter = first,
                               .setter_count = setter_count(history) - first});
    /* Names in the vertex array and the feedback object that a context owns
     * are not its bindings. */
    const struct tracked *holder = piece < SAVED_PLAIN || piece == SAVED_FEEDBACK ? owner : NULL;
    for (size_t i = first; i < setter_count(history) && !is_lost; i++)
        is_lost = holds_lost_object(player, &ARRAY_OF(struct setter, history->setters)[i], holder);
    if (is_lost)
        journal_pin(player, owner);
    if (piece == SAVED_UNIT || piece == SAVED_INDEXED_BUFFER || piece == SAVED_FEEDBACK)
        journal_save(player, SAVED_BINDINGS, history->contexts[context_index(player)], 0);
}

void journal_name(struct player *player, enum object_kind kind, uint64_t name,
                  struct tracked *made) {
    if (checkpoint_count(player->history))
        add(player, (struct entry){ENTRY_NAME, .place.owner = made,
                                   .first_setter = setter_count(player->history), .kind = kind,
                                   .name = name, .previous_host = names_find(player, kind, name)});
}

static size_t first_entry_from(const struct history *history, uint32_t position) {
    size_t index = ARRAY_COUNT(struct entry, history->journal);
    while (index && ARRAY_OF(struct entry, history->journal)[index - 1].position >= position)
        index--;
    return index;
}

uint32_t journal_reach(const struct history *history, uint32_t position) {
    for (size_t index = ARRAY_COUNT(struct entry, history->journal); index--;) {
        const struct entry *entry = &ARRAY_OF(struct entry, history->journal)[index];
        if (entry->position < position)
            break;
        if (entry->type == ENTRY_PIN && entry->place.owner->birth < position)
            position = entry->place.owner->birth;
    }
    return position;
}

static int compare_entries(const void *a, const void *b) {
    const struct entry *left = a, *right = b;
    return left->context != right->context ? left->context - right->context
                                           : (int)left->place.piece - (int)right->place.piece;
}

bool journal_restore_state(struct player *player, uint32_t position) {
    struct history *history = player->history;
    struct map seen = {0};
    struct bytes earliest = {0};
    bool is_sound = true;
    for (size_t index = first_entry_from(history, position);
         index < ARRAY_COUNT(struct entry, history->journal); index++) {
        const struct entry *entry = &ARRAY_OF(struct entry, history->journal)[index];
        if (entry->type != ENTRY_PIECE || map_get(&seen, key_of(&entry->place)) ||
            (entry->place.owner->birth >= position && !tracked_is_reusable(entry->place.owner)))
            continue;
        is_sound &= map_put(&seen, key_of(&entry->place), true);
        bytes_append(&earliest, entry, sizeof *entry);
    }
    if (earliest.size)
        qsort(earliest.data, ARRAY_COUNT(struct entry, earliest), sizeof(struct entry),
              compare_entries);
    EACH_BY_INDEX (struct entry, entry, earliest) {
        rewind_enter_context(player, entry->context);
        is_sound = is_sound && player->context &&
                   setters_apply(player, &entry->place,
                                 ARRAY_OF(struct setter, history->setters) + entry->first_setter,
                                 entry->setter_count);
    }
    is_sound &= !earliest.failed;
    map_finish(&seen);
    bytes_finish(&earliest);
    return is_sound;
}

/* All work is finished by the end of a rewind, so any new fence can stand for a deleted one. */
static uint64_t replace_sync(struct player *player, const struct entry *entry) {
    gl.DeleteSync((GLsync)(uintptr_t)names_find(player, OBJECT_SYNC, entry->name));
    return entry->previous_host ? (uintptr_t)gl.FenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0) : 0;
}

static void restore_name(struct player *player, const struct entry *entry) {
    struct tracked *made = entry->place.owner;
    rewind_enter_context(player, entry->context);
    if (!player->context)
        return;
    names_set(player, entry->kind, entry->name,
              entry->kind == OBJECT_SYNC ? replace_sync(player, entry) : entry->previous_host);
    if (made && tracked_is_reusable(made))
        made->block->is_parked = true;
    else if (made)
        objects_discard(player, made);
}

void journal_restore_names(struct player *player, uint32_t position) {
    struct history *history = player->history;
    size_t first = first_entry_from(history, position);
    history->is_muted = true;
    for (size_t index = ARRAY_COUNT(struct entry, history->journal); index-- > first;) {
        const struct entry *entry = &ARRAY_OF(struct entry, history->journal)[index];
        if (entry->type == ENTRY_NAME)
            restore_name(player, entry);
        history->setters.size = entry->first_setter * sizeof(struct setter);
    }
    history->is_muted = false;
    history->journal.size = first * sizeof(struct entry);
}
