#include "replay/player/portable/damage.h"

struct damage_link {
    struct notices *notices;
    uint32_t index, call, next; /* `call` is the notice's */
};

/* A query may set the player's notices aside, and later throw away those that took their place. */
static bool is_current(struct damage_link link) {
    return link.index < ARRAY_COUNT(struct stored_notice, link.notices->list) &&
           ARRAY_OF(struct stored_notice, link.notices->list)[link.index].call == link.call;
}

uint64_t damage_key(const struct player *player, int kind, uint64_t name) {
    const struct player_context *context = player->context;
    uint64_t owner = !context || kind == DAMAGE_SURFACE ? 0
                     : object_is_shared(kind)           ? context->group->id
                                                        : context->id;
    return (uint64_t)kind << 56 | (owner & 0xffffff) << 32 | (GLuint)name;
}

#define FOR_EACH_LINK(link, player, key)                                                           \
    for (struct damage_link link = {.next = (uint32_t)map_get(&(player)->portable.damage,          \
                                                              key)}; /* NOLINT */                  \
         (link).next &&                                                                            \
         ((link) = ARRAY_OF(struct damage_link, (player)->portable.links)[(link).next - 1],        \
         true);)

void damage_add(struct player *player, uint64_t key, struct notices *notices, uint32_t index) {
    struct portable *portable = &player->portable;
    FOR_EACH_LINK (link, player, key) {
        if (link.notices == notices && link.index == index && is_current(link))
            return;
    }
    struct damage_link link = {notices, index,
                               ARRAY_OF(struct stored_notice, notices->list)[index].call,
                               (uint32_t)map_get(&portable->damage, key)};
    bytes_append(&portable->links, &link, sizeof link);
    if (!portable->links.failed)
        map_put(&portable->damage, key, ARRAY_COUNT(struct damage_link, portable->links));
}

void damage_inherit(struct player *player, uint64_t heir, uint64_t from) {
    FOR_EACH_LINK (link, player, from) {
        if (is_current(link))
            damage_add(player, heir, link.notices, link.index);
    }
}

bool damage_has_any(const struct player *player, int kind) {
    for (struct map_entry *entry = NULL; (entry = map_next(&player->portable.damage, entry));) {
        if (entry->key >> 56 == (uint64_t)kind)
            return true;
    }
    return false;
}

void damage_count_draw(struct player *player, struct notices *notices, uint32_t index) {
    const struct frame *frame = capture_frame_of(player->capture, player->position);
    if (frame)
        notices_add_draw(notices, index, frame->range_start, player->position);
}

void damage_blame(struct player *player, int kind, uint64_t name) {
    FOR_EACH_LINK (link, player, damage_key(player, kind, name)) {
        if (is_current(link))
            damage_count_draw(player, link.notices, link.index);
    }
}
