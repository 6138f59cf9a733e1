#include "replay/analysis/diff/sides.h"
#include "replay/analysis/state/datum.h"
#include "replay/player/activity.h"
#include "replay/analysis/diff/fingerprint.h"
#include "replay/query/compare.h"
#include "replay/query/describe.h"
#include <stdlib.h>

struct player *side_enter(struct side *side) {
    if (side->diff->current != side) {
        player_leave_spare(side->player);
        side->diff->current = side;
        activity.is_muted = side != side->diff->sides;
    }
    return side->player;
}

static void finish_diff(void *kept) {
    struct diff *diff = kept;
    if (diff->other.player)
        side_enter(&diff->sides[SIDE_B]);
    if (!diff->other_path)
        diff->other.capture = NULL;
    workspace_finish(&diff->other);
    side_enter(&diff->sides[SIDE_A]);
    for (int i = 0; i < SIDE_COUNT; i++) {
        decoded_call_finish(&diff->sides[i].decoded);
        for (int array = 0; array < VERTEX_ARRAY_COUNT; array++)
            bytes_finish(&diff->sides[i].block_values[array]);
        fingerprints_destroy(diff->sides[i].fingerprints);
    }
    free(diff->other_path);
}

static const struct cache_kind diff_kind = {sizeof(struct diff), finish_diff};

static bool open_other(struct diff *diff, struct workspace *workspace, const char *path) {
    diff->sides[SIDE_A] =
        (struct side){diff, workspace, workspace->capture, workspace->player, .frame = NULL};
    diff->current = &diff->sides[SIDE_A];
    if (!path)
        diff->other.capture = workspace->capture;
    else if ((diff->other_path = strdup(path)))
        diff->other.capture = capture_open(diff->other_path, &workspace->error);
    if (!diff->other.capture || !query_player(&diff->other))
        return false;
    diff->sides[SIDE_B] =
        (struct side){diff, &diff->other, diff->other.capture, diff->other.player, .frame = NULL};
    return true;
}

struct diff *diff_begin(struct workspace *workspace) {
    struct diff *diff = workspace_cached(workspace, &diff_kind);
    const char *path = query_text(workspace, "other"), *open_path = diff ? diff->other_path : NULL;
    int tolerance;
    if (!compare_tolerance(workspace, &tolerance) || !query_player(workspace))
        return NULL;
    if (!diff || (path && open_path ? strcmp(path, open_path) != 0 : path != open_path)) {
        diff = workspace_add_cache(workspace, &diff_kind);
        if (!diff || !open_other(diff, workspace, path)) {
            workspace_drop_cache(workspace, &diff_kind);
            return NULL;
        }
    }
    diff->tolerance = tolerance;
    diff->unread = 0;
    diff->has_failed = false;
    return diff;
}

json_t *diff_end(struct diff *diff, json_t *answer) {
    side_enter(&diff->sides[SIDE_A]);
    diff->has_failed |= diff->texts.failed;
    texts_finish(&diff->texts);
    if (!diff->has_failed)
        return answer;
    json_decref(answer);
    return query_fail(diff->sides[SIDE_A].workspace, "out of memory.");
}

uint32_t side_call(const struct side *side, int32_t draw) {
    return ARRAY_OF(struct draw, side->capture->draws)[side->frame->first_draw + (uint32_t)draw]
        .call;
}

static bool seek(struct side *side, uint32_t end) {
    if (player_has_context(side_enter(side)))
        gl_take_error();
    player_seek(side->player, end);
    return player_has_context(side->player);
}

bool side_seek_before(struct side *side, int32_t draw) {
    return seek(side, side_call(side, draw));
}

bool side_seek_after(struct side *side, int32_t draw) {
    return seek(side, side_call(side, draw) + 1);
}

json_t *side_ask(struct side *side, const char *query, json_t *request) {
    struct workspace *workspace = side->workspace, *owner = side->diff->sides[SIDE_A].workspace;
    json_t *outer = workspace->request;
    side_enter(side);
    json_t *answer = request ? query_run(workspace, query, request) : NULL;
    workspace->request = outer;
    json_decref(request);
    if (!answer && workspace != owner)
        query_fail(owner, "%s", workspace->error.text);
    return answer;
}

const struct usage *side_usage(struct side *side) {
    side_enter(side);
    const struct usage *usage = usage_get(side->workspace);
    side->diff->has_failed |= !usage;
    return usage;
}

json_t *side_place(const struct frame *frame, int32_t draw) {
    return json_pack("{s:I,s:o*}", "frame", (json_int_t)frame->number, "draw",
                     draw < 0 ? NULL : json_integer(draw));
}

json_t *side_describe_call(const struct side *side, uint32_t call) {
    const struct frame *frame = call == NO_CALL ? NULL : capture_frame_of(side->capture, call);
    if (!frame)
        return json_null();
    json_t *whole = describe_call(side->capture, call);
    json_t *answer = json_pack("{s:I,s:o,s:I,s:O}", "frame", (json_int_t)frame->number, "draw",
                               capture_draw_of(side->capture, call)
                                   ? json_integer(query_draw_until(side->capture, frame, call))
                                   : json_null(),
                               "call", (json_int_t)call, "text", json_object_get(whole, "text"));
    json_decref(whole);
    return answer;
}
