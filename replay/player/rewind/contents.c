/* Keeps each written object's contents as they were at the checkpoints. */
#include "replay/player/rewind/history.h"

static bool is_window(const struct tracked *object) {
    return object->kind == TRACKED_WINDOW_COLOR || object->kind == TRACKED_WINDOW_DEPTH;
}

/* The default textures, which a context stands for, cannot be named in a copy. */
static bool can_be_copied(const struct tracked *object) {
    return object->kind != TRACKED_CONTEXT && object->death == NO_CALL;
}

static struct copy_source source_of(struct player *player, const struct tracked *object) {
    if (is_window(object))
        return (struct copy_source){object->kind == TRACKED_WINDOW_COLOR ? GL_BACK : GL_DEPTH, 0,
                                    &player->surfaces[object->context],
                                    player->group_count ? player->groups : NULL};
    return (struct copy_source){object->kind == OBJECT_BUFFER ? GL_BUFFER : object->target,
                                object->host, NULL, player->contexts[object->context].group};
}

static struct copy *take_copy(struct player *player, struct tracked *object) {
    struct history *history = player->history;
    struct copy_source source = source_of(player, object);
    struct copy *copy =
        can_be_copied(object)
            ? copy_create(player, &source, player->copy_budget - history->copied_bytes)
            : NULL;
    history->copied_bytes += object->size = copy_size(copy);
    return copy;
}

static void drop_copy(struct player *player, struct history *history, struct copy *copy) {
    history->copied_bytes -= copy_size(copy);
    copy_destroy(player, copy);
}

static bool put_back(struct player *player, const struct tracked *object, const struct copy *copy) {
    struct copy_source source = source_of(player, object);
    return copy && copy_put_back(player, copy, &source);
}

static void keep_base(struct player *player, struct tracked *object) {
    if (!object->is_listed)
        history_list(player->history, &player->history->written, object);
    object->is_listed = true;
    if (object->has_base || object->is_dirty || object->versions.size ||
        tracked_is_new(player->history, object))
        return;
    object->base = take_copy(player, object);
    object->has_base = true;
}

void contents_note_write(struct player *player, struct tracked *object, bool is_derived) {
    struct history *history = player->history;
    if (!object)
        return;
    /* Making the context anew would not take it back, by QUIRK_TEXTURE_0_SHARED. */
    if (object->kind == TRACKED_CONTEXT && !history->block)
        rewind_barrier(player);
    blocks_note_change(history, object);
    if (history->block && is_derived)
        history->block->is_reusable = false;
    /* An object's first uploads need no copy: they are repeated whenever it is made. */
    if (!history_is_exploring(history) ||
        (!is_derived && !object->versions.size && tracked_is_new(history, object)))
        return;
    keep_base(player, object);
    object->is_dirty = true;
    object->is_derived |= is_derived;
}

void contents_note_loan(struct player *player, struct tracked *object) {
    if (!object || !checkpoint_count(player->history))
        return;
    keep_base(player, object);
    object->is_lent = true;
}

size_t contents_dirty_bytes(const struct history *history) {
    size_t total = 0;
    EACH_BY_INDEX (struct tracked *, object, history->written)
        total += (*object)->is_dirty ? (*object)->size : 0;
    return total;
}

void contents_save(struct player *player) {
    struct history *history = player->history;
    EACH_BY_INDEX (struct tracked *, listed, history->written) {
        struct tracked *object = *listed;
        if (!object->is_dirty)
            continue;
        struct version version = {player->position, take_copy(player, object)};
        history_append(history, &object->versions, &version, sizeof version);
        if (object->versions.failed)
            drop_copy(player, history, version.copy);
        history->needs_draws |= object->is_derived && !version.copy;
        object->is_dirty = false;
    }
}

/* The latest at or before `position`, or NULL. */
static const struct version *version_at(const struct tracked *object, uint32_t position) {
    for (size_t index = ARRAY_COUNT(struct version, object->versions); index--;) {
        if (ARRAY_OF(struct version, object->versions)[index].position <= position)
            return &ARRAY_OF(struct version, object->versions)[index];
    }
    return NULL;
}

static const struct copy *copy_at(const struct tracked *object, uint32_t position) {
    const struct version *version = version_at(object, position);
    return version ? version->copy : object->base;
}

/* Whether an object that is there now may have been written since the checkpoint at `position`. */
static bool has_changed(const struct player *player, const struct tracked *object,
                        uint32_t position) {
    const struct history *history = player->history;
    bool is_inside = player->position > checkpoint_at(history, history->segment)->position;
    size_t last = history->segment + (is_inside && !history_is_exploring(history));
    return object->birth < player->position &&
           (object->is_lent || object->is_dirty ||
            version_at(object, position) !=
                version_at(object, checkpoint_at(history, last)->position));
}

uint32_t contents_reach(const struct player *player, uint32_t position) {
    uint32_t reach = position;
    EACH_BY_INDEX (struct tracked *, listed, player->history->written) {
        struct tracked *object = *listed;
        if (!has_changed(player, object, position) ||
            (can_be_copied(object) && copy_at(object, position)))
            continue;
        if (object->birth < reach)
            reach = object->birth;
        if (object->block)
            object->block->is_reusable = false;
    }
    return reach;
}

bool contents_restore(struct player *player, uint32_t position) {
    bool is_sound = true;
    EACH_BY_INDEX (struct tracked *, listed, player->history->written) {
        struct tracked *object = *listed;
        if (has_changed(player, object, position) &&
            (object->birth < position || tracked_is_reusable(object)))
            is_sound = is_sound && put_back(player, object, copy_at(object, position));
        object->is_lent = object->is_dirty = false;
    }
    return is_sound;
}

bool contents_catch_up(struct player *player, uint32_t start) {
    EACH_BY_INDEX (struct tracked *, listed, player->history->written) {
        const struct tracked *object = *listed;
        const struct version *version = version_at(object, player->position);
        /* Where there is no copy, only uploads have written to it. */
        if (object->is_derived && can_be_copied(object) && version && version->position > start &&
            version->copy && !put_back(player, object, version->copy))
            return false;
    }
    return true;
}

void contents_merge(struct player *player, uint32_t position, uint32_t next) {
    EACH_BY_INDEX (struct tracked *, object, player->history->written) {
        struct version *versions = ARRAY_OF(struct version, (*object)->versions);
        size_t count = ARRAY_COUNT(struct version, (*object)->versions), kept = 0;
        for (size_t i = 0; i < count; i++) {
            if (versions[i].position == position)
                versions[i].position = next;
            if (i + 1 < count && versions[i + 1].position == versions[i].position)
                drop_copy(player, player->history, versions[i].copy);
            else
                versions[kept++] = versions[i];
        }
        (*object)->versions.size = kept * sizeof *versions;
    }
}

/* Without a current context, the copies' GL objects are left to go with their groups. */
void contents_forget(struct player *player) {
    struct history *history = player->history;
    struct player *owner = player->context ? player : NULL;
    EACH_BY_INDEX (struct tracked *, listed, history->written) {
        struct tracked *object = *listed;
        EACH_BY_INDEX (struct version, version, object->versions)
            drop_copy(owner, history, version->copy);
        drop_copy(owner, history, object->base);
        bytes_finish(&object->versions);
        object->base = NULL;
        object->has_base = object->is_listed = object->is_dirty = object->is_lent = false;
    }
    bytes_finish(&history->written);
}
