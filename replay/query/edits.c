/* "edits": changes to the capture that hold for all later queries. */
#include "replay/query/query.h"
#include "replay/survey/survey.h"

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

json_t *query_edits(struct workspace *workspace) {
    struct player *player = query_player(workspace);
    struct map skipped = {0};
    if (!player || !take_skipped(workspace, &skipped)) {
        map_finish(&skipped);
        return NULL;
    }
    player_reset(player);
    survey_forget(workspace);
    /* What went wrong under other edits need not any more. */
    notices_finish(&player->notices);
    map_finish(&player->skipped_calls);
    player->skipped_calls = skipped;
    player->is_careful = json_is_true(json_object_get(workspace->request, "careful"));
    return json_pack("{s:I}", "skipped", (json_int_t)skipped.count);
}
