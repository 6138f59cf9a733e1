/* "state": all that a draw ran with, and what has changed since the draw before. */
#include "replay/analysis/state/state.h"
#include "replay/player/overrides.h"
#include "replay/query/dispatches.h"
#include "replay/query/query.h"

/* The states of two draws are kept, so that neither a step forward nor the same question again has
 * to seek back to the draw before. That holds if "state" is the first query at each place. */
struct state_memory {
    struct origins origins;
    struct draw_state previous, latest;
};

static void finish_memory(void *kept) {
    struct state_memory *memory = kept;
    origins_finish(&memory->origins);
    state_finish(&memory->previous);
    state_finish(&memory->latest);
}

static const struct cache_kind memory_kind = {sizeof(struct state_memory), finish_memory};

static struct state_memory *memory_of(struct workspace *workspace) {
    struct state_memory *memory = workspace_cached(workspace, &memory_kind);
    return memory ? memory : workspace_add_cache(workspace, &memory_kind);
}

bool state_take(struct workspace *workspace, uint32_t call, struct draw_state *state) {
    struct state_memory *memory = memory_of(workspace);
    state_finish(state);
    if (!memory)
        return false;
    struct origin_view view = origins_at(&memory->origins, workspace->player, call);
    overrides_enter(workspace->player, call);
    const struct bytes *edited = overrides_names(workspace->player);
    bytes_append(&state->edited, edited->data, edited->size);
    state_read_entries(&view, state);
    bool is_whole = state_read_objects(workspace->player, state) && !state->entries.failed &&
                    !state->texts.failed && !memory->origins.is_out_of_memory;
    state_annotate(&view, state);
    overrides_leave(workspace->player);
    state->call = is_whole ? call : 0;
    return is_whole;
}

static void move(struct draw_state *to, struct draw_state *from) {
    state_finish(to);
    *to = *from;
    *from = (struct draw_state){0};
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
static bool recall(struct workspace *workspace, struct state_memory *memory, uint32_t call) {
    if (memory->latest.call == call)
        move(&memory->previous, &memory->latest);
    if (memory->previous.call == call)
        return true;
    player_seek(workspace->player, call + 1);
    return player_has_context(workspace->player) && state_take(workspace, call, &memory->previous);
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
    struct state_memory *memory = player ? memory_of(workspace) : NULL;
    if (!memory)
        return NULL;
    const struct draw *previous = json_is_false(json_object_get(workspace->request, "changes"))
                                      ? NULL
                                      : draw_before(workspace->capture, call);
    if (previous && !recall(workspace, memory, previous->call))
        previous = NULL;
    json_t *answer = query_seek(workspace);
    if (!answer)
        return NULL;
    if (query_has(workspace, "draw"))
        json_object_update_new(answer, describe_draw(workspace->capture, frame,
                                                     (uint32_t)query_number(workspace, "draw", 0)));
    else if (query_has(workspace, "call"))
        json_object_update_new(answer, describe_call(workspace->capture, call));
    struct draw_state state = {0};
    if (!state_take(workspace, call, &state)) {
        state_finish(&state);
        workspace_drop_cache(workspace, &memory_kind);
        json_decref(answer);
        return NULL;
    }
    struct origin_view view = origins_at(&memory->origins, player, call);
    json_object_update_new(
        answer,
        json_pack("{s:o,s:o,s:o}", "previous",
                  previous ? describe_previous(workspace->capture, previous) : json_null(),
                  "changes",
                  previous ? state_list_changes(&view, &memory->previous, &state) : json_array(),
                  "notices", query_notices(workspace)));
    json_object_update_new(answer, state_describe(player, &state));
    state_mark_edited(&state, answer);
    json_object_set_new(answer, "dispatch", dispatches_describe(player));
    if (capture_draw_of(workspace->capture, call))
        move(&memory->latest, &state);
    state_finish(&state);
    return answer;
}

static const struct query queries[] = {
    {"state", query_state, .switches = "changes"},
    {0},
};

const struct feature state_feature = {.queries = queries};
