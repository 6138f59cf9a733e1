/* "edits": changes to the capture that hold for all later queries. */
#include "replay/query/shader_edits.h"
#include "replay/query/value_edits.h"

static bool take_skipped(struct workspace *workspace, struct map *skipped) {
    const json_t *calls = json_object_get(workspace->request, "skip"), *call;
    size_t index;
    if (calls && !json_is_array(calls))
        return query_fail(workspace, "\"skip\" must be a list of calls.");
    json_array_foreach(calls, index, call) {
        json_int_t number = json_is_integer(call) ? json_integer_value(call) : -1;
        if (number < 0 ||
            (size_t)number >= ARRAY_COUNT(struct stored_call, workspace->capture->calls))
            return query_fail(workspace, "item %zu of \"skip\" is not a call of the capture.",
                              index);
        if (!map_put(skipped, (uint64_t)number, true))
            return false;
    }
    return true;
}

static bool skip_in_frame(const struct capture *capture, const struct frame *frame, int64_t first,
                          int64_t last, struct map *skipped) {
    for (int64_t draw = first; draw <= last && draw < frame->draw_count; draw++)
        map_put(skipped, ARRAY_OF(struct draw, capture->draws)[frame->first_draw + draw].call,
                true);
    return last < frame->draw_count;
}

static bool take_skipped_draws(struct workspace *workspace, struct map *skipped) {
    const struct capture *capture = workspace->capture;
    json_t *items = json_object_get(workspace->request, "skip_draws"), *item;
    size_t index;
    if (items && !json_is_array(items))
        return query_fail(workspace, "\"skip_draws\" must be a list.");
    json_array_foreach(items, index, item) {
        json_int_t first = -1, last = -1, number = -1;
        bool exists = false;
        if (json_unpack(item, "{s:I,s?I,s?I}", "draw", &first, "last", &last, "frame", &number) !=
                0 ||
            first < 0)
            return query_fail(workspace, "item %zu of \"skip_draws\" needs a \"draw\".", index);
        last = last < first ? first : last;
        for (size_t i = 0; i < ARRAY_COUNT(struct frame, capture->frames); i++) {
            const struct frame *frame = &ARRAY_OF(struct frame, capture->frames)[i];
            if (number < 0 || frame->number == number)
                exists |= skip_in_frame(capture, frame, first, last, skipped);
        }
        if (!exists && number < 0)
            return query_fail(workspace, "no frame has a draw %lld to skip.", (long long)last);
        if (!exists)
            return query_fail(workspace, "there is no frame %lld with a draw %lld to skip.",
                              (long long)number, (long long)last);
    }
    return true;
}

json_t *query_edits(struct workspace *workspace) {
    struct player *player = query_player(workspace);
    struct map skipped = {0};
    struct bytes overrides = {0};
    if (!player || !take_skipped(workspace, &skipped) || !take_skipped_draws(workspace, &skipped) ||
        !shader_edits_check(workspace) || !value_edits_read(workspace, &overrides)) {
        overrides_finish(&overrides);
        map_finish(&skipped);
        return NULL;
    }
    player_reset(player);
    workspace_forget(workspace);
    /* What went wrong under other edits need not any more. */
    notices_finish(player_notices(player));
    player_set_skipped(player, skipped);
    overrides_set(player, overrides);
    player_set_careful(player, query_is_true(workspace, "careful"));
    json_t *shaders = shader_edits_apply(workspace);
    return shaders ? json_pack("{s:I,s:o,s:o}", "skipped", (json_int_t)skipped.count, "shaders",
                               shaders, "set", value_edits_try(player, overrides))
                   : NULL;
}
