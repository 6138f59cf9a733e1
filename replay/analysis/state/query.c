/* "state": all that a draw ran with, and what has changed since the draw before. */
#include "replay/query/describe.h"
#include "replay/query/query.h"
#include "replay/analysis/state/state.h"
#include <stdlib.h>

/* The states of two draws are kept, so that neither a step forward nor the same question again has
 * to seek back to the draw before. */
struct state_memory {
    struct origins origins;
    struct kept_state {
        uint32_t call;
        json_t *state;
    } previous, latest;
};

static void finish_memory(void *kept) {
    struct state_memory *memory = kept;
    origins_finish(&memory->origins);
    json_decref(memory->previous.state);
    json_decref(memory->latest.state);
}

static const struct cache_kind memory_kind = {sizeof(struct state_memory), finish_memory};

void state_forget(struct workspace *workspace) {
    workspace_drop_cache(workspace, &memory_kind);
}

static void keep(struct kept_state *kept, uint32_t call, json_t *state) {
    json_incref(state);
    json_decref(kept->state);
    *kept = (struct kept_state){call, state};
}

/* The last draw before `call`, if it is of the same range and context. */
static const struct draw *draw_before(const struct capture *capture, uint32_t call) {
    const struct frame *frame = capture_frame_of(capture, call);
    int64_t index = frame->first_draw + query_draw_until(capture, frame, call - 1);
    const struct draw *draw = index < 0 ? NULL : &ARRAY_OF(struct draw, capture->draws)[index];
    return draw && draw->call >= frame->range_start &&
                   capture_call(capture, draw->call)->context ==
                       capture_call(capture, call)->context
               ? draw
               : NULL;
}

/* False if there is no context there. */
static bool recall(struct state_memory *memory, struct player *player, uint32_t call) {
    if (memory->latest.state && memory->latest.call == call)
        keep(&memory->previous, call, memory->latest.state);
    if (memory->previous.state && memory->previous.call == call)
        return true;
    player_seek(player, call + 1);
    if (!player_has_context(player))
        return false;
    struct origin_view view = origins_at(&memory->origins, player, call);
    json_t *state = state_describe(player, &view);
    keep(&memory->previous, call, state);
    json_decref(state);
    return true;
}

static json_t *describe_previous(const struct capture *capture, const struct draw *draw) {
    const struct frame *frame = capture_frame_of(capture, draw->call);
    return json_pack("{s:I,s:I,s:I}", "frame", (json_int_t)frame->number, "draw",
                     (json_int_t)(draw - ARRAY_OF(struct draw, capture->draws) - frame->first_draw),
                     "call", (json_int_t)draw->call);
}

static json_t *query_state(struct workspace *workspace) {
    const struct frame *frame = query_frame(workspace);
    uint32_t call = frame ? query_last_call(workspace, frame) : NO_CALL;
    struct player *player = call == NO_CALL ? NULL : query_player(workspace);
    struct state_memory *memory = workspace_cached(workspace, &memory_kind);
    if (!player || (!memory && !(memory = workspace_add_cache(workspace, &memory_kind))))
        return NULL;
    const struct draw *previous = json_is_false(json_object_get(workspace->request, "changes"))
                                      ? NULL
                                      : draw_before(workspace->capture, call);
    if (previous && !recall(memory, player, previous->call))
        previous = NULL;
    json_t *answer = query_seek(workspace);
    if (!answer)
        return NULL;
    if (query_has(workspace, "draw"))
        json_object_update_new(answer, describe_draw(workspace->capture, frame,
                                                     (uint32_t)query_number(workspace, "draw", 0)));
    else if (query_has(workspace, "call"))
        json_object_update_new(answer, describe_call(workspace->capture, call));
    struct origin_view view = origins_at(&memory->origins, player, call);
    json_t *state = state_describe(player, &view);
    state_annotate(&view, state);
    json_object_update_new(
        answer,
        json_pack(
            "{s:o,s:o,s:o}", "previous",
            previous ? describe_previous(workspace->capture, previous) : json_null(), "changes",
            previous ? state_list_changes(&view, previous->call, memory->previous.state, state)
                     : json_array(),
            "notices", query_notices(workspace)));
    if (capture_draw_of(workspace->capture, call))
        keep(&memory->latest, call, state);
    json_object_update_new(answer, state);
    if (!memory->origins.is_out_of_memory)
        return answer;
    state_forget(workspace);
    json_decref(answer);
    return NULL;
}

static const struct query queries[] = {
    {"state", query_state, .switches = "changes"},
    {0},
};

const struct feature state_feature = {.queries = queries};
