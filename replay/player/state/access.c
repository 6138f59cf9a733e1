/* What others may read and set of a player. */
#include "replay/player/state/state.h"

struct capture *player_capture(const struct player *player) {
    return player->capture;
}

const struct host *player_host(const struct player *player) {
    return player->host;
}

uint32_t player_position(const struct player *player) {
    return player->position;
}

struct player_counts player_counts(const struct player *player) {
    return player->counts;
}

void player_wrap_actions(struct player *player, action_wrapper wrapper, void *data) {
    player->wrap_action = wrapper;
    player->wrap_data = data;
}

struct notices *player_notices(struct player *player) {
    return &player->notices;
}

struct notices player_set_notices_aside(struct player *player) {
    struct notices earlier = player->notices;
    player->notices = (struct notices){0};
    return earlier;
}

void player_restore_notices(struct player *player, struct notices earlier) {
    notices_finish(&player->notices);
    player->notices = earlier;
}

void player_set_skipped(struct player *player, struct map calls) {
    map_finish(&player->skipped_calls);
    player->skipped_calls = calls;
}

bool player_skips(const struct player *player, uint32_t index) {
    return map_get(&player->skipped_calls, index);
}

void player_set_careful(struct player *player, bool is_careful) {
    player->is_careful = is_careful;
}

void player_keep_history(struct player *player, bool keeps) {
    player->keeps_history = keeps;
}

void player_limit_copies(struct player *player, size_t budget) {
    player->copy_budget = budget;
}

bool player_has_context(const struct player *player) {
    return player->context;
}

const struct player_surface *player_draw_surface(const struct player *player) {
    return player->draw;
}

const struct player_surface *player_read_surface(const struct player *player) {
    return player->read;
}

uint32_t player_context_id(const struct player *player) {
    return player->context->id;
}

uint32_t player_group_id(const struct player *player) {
    return player->context->group->id;
}

struct map *player_group_programs(struct player *player) {
    return &player->context->group->variants;
}

int player_attached_layer(const struct player *player, GLuint framebuffer, GLenum point) {
    return (int)map_get(&player->context->attached_layers, (uint64_t)framebuffer << 32 | point);
}

struct set_types player_set_types(const struct player *player) {
    return (struct set_types){&player->context->set_types, &player->context->group->set_types};
}

const struct bytes *player_client_array(const struct player *player, GLuint index) {
    const struct client_array *array = &player->client_arrays[index];
    return array->is_set ? &array->data : NULL;
}
