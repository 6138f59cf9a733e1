/* Makes a player, and seeks. */
#include "replay/player/state/state.h"
#include "replay/player/overrides.h"
#include "replay/player/run/execute.h"
#include "replay/player/run/fixed_calls.h"
#include "replay/player/run/unsaved_calls.h"
#include "replay/player/portable/portable.h"
#include "replay/player/rewind/rewind.h"
#include "replay/player/shaders/relink.h"
#include <stdlib.h>

static const struct player_hooks hooks = {execute_call, rewind_note_name};
static bool expects_seeks;

void player_expect_seeks(void) {
    expects_seeks = true;
}

struct player *player_create(struct capture *capture) {
    const struct host *host = host_get();
    struct player *player = host ? calloc(1, sizeof *player) : NULL;
    if (player) {
        player->capture = capture;
        player->host = host;
        player->hooks = &hooks;
        player->keeps_history = expects_seeks;
        player->copy_budget = REWIND_DEFAULT_BUDGET;
        player->position = player->wanted_picture = player->picture.call = NO_CALL;
        list_runs_find(capture, &player->lists.runs);
        list_runs_find_bitmaps(capture, &player->lists.bitmaps);
    }
    return player;
}

void player_reset(struct player *player) {
    player_switch(player, NULL, NULL, NULL);
    rewind_end(player);
    portable_reset(player);
    accumulation_forget(player);
    unsaved_forget(player);
    player_drop_contexts(player);
    player->has_moved_slots = player->lists.is_gathering = false;
    player->lists.split_end = 0;
    player->position = player->picture.call = NO_CALL;
    player->counts.resets++;
}

void player_destroy(struct player *player) {
    if (!player)
        return;
    player_reset(player);
    for (int i = 0; i < VERTEX_ARRAY_COUNT; i++)
        bytes_finish(&player->client_arrays[i].data);
    decoded_call_finish(&player->decoded);
    bytes_finish(&player->scratch);
    bytes_finish(&player->lists.runs);
    bytes_finish(&player->lists.bitmaps);
    list_calls_finish(&player->lists.gathered);
    bytes_finish(&player->attributes);
    relink_forget_repairs(player);
    bytes_finish(&player->picture.pixels);
    notices_finish(&player->notices);
    map_finish(&player->skipped_calls);
    replacements_finish(&player->replacements);
    overrides_set(player, (struct bytes){0});
    free(player);
}

static void restart(struct player *player, const struct frame *frame, bool keeps_history) {
    player_reset(player);
    player->position = frame->range_start;
    if (keeps_history && !player->wrap_action)
        rewind_begin(player);
}

static void seek(struct player *player, uint32_t end, bool mends_lists) {
    const struct frame *frame = capture_frame_of(player->capture, end - 1);
    if (!frame)
        return;
    const struct frame *now = capture_frame_of(player->capture, player->position - 1);
    bool is_in_range = now && now->range_start == frame->range_start;
    bool needs_mending = player->has_lent_targets ||
                         (mends_lists && player->lists.split_end && player->lists.split_end <= end);
    bool goes_back =
        is_in_range && (player->position > end || (needs_mending && !player->wrap_action));
    player->keeps_history |= goes_back;
    player->destination = end;
    if (!is_in_range || (goes_back && !rewind_go_back(player, end)))
        restart(player, frame, player->keeps_history);
    if (!rewind_go_forward(player, end)) {
        restart(player, frame, false);
        rewind_go_forward(player, end);
    }
    portable_settle(player);
}

void player_seek(struct player *player, uint32_t end) {
    seek(player, end, true);
}

void player_walk(struct player *player, uint32_t end) {
    seek(player, end, false);
}

bool player_has_split_list(const struct player *player) {
    return player->lists.split_end &&
           list_runs_at(&player->lists.runs, player->lists.split_end - 1);
}

void player_seek_drawn(struct player *player, uint32_t draw_call) {
    const struct list_run *run = list_runs_at(&player->lists.runs, draw_call);
    player_seek(player, run && run->last_block == draw_call ? run->end : draw_call + 1);
}

void player_wrap_call(struct player *player, uint32_t index, action_wrapper wrapper, void *data) {
    player_walk(player, index);
    player_wrap_actions(player, wrapper, data);
    player_walk(player, index + 1);
    player_wrap_actions(player, NULL, NULL);
}

void player_borrow_targets(struct player *player) {
    player->has_lent_targets = true;
    rewind_note_lent_targets(player);
}

const struct picture *player_frame_picture(struct player *player, const struct frame *frame) {
    if (frame->present_call == NO_CALL)
        return NULL;
    if (player->picture.call != frame->present_call) {
        player_seek(player, frame->present_call);
        player->wanted_picture = frame->present_call;
        player_seek(player, frame->present_call + 1);
        player->wanted_picture = NO_CALL;
    }
    return player->picture.call == frame->present_call ? &player->picture : NULL;
}

uint64_t player_hash_read(struct player *player, uint32_t index) {
    player_seek(player, index);
    if (player->context)
        player->context->read_hash = 0;
    player_seek(player, index + 1);
    return player->context ? player->context->read_hash : 0;
}

void player_drop_history(struct player *player) {
    rewind_end(player);
}

void replacements_set(struct player *player, struct bytes replacements) {
    if (replacements.size || player->replacements.size) {
        player_reset(player);
        notices_finish(&player->notices);
        relink_forget_repairs(player);
    }
    replacements_finish(&player->replacements);
    player->replacements = replacements;
}
