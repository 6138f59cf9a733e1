/* A step forward costs the server a few calls, but a step back costs a replay from a checkpoint, or
 * at worst from the range's start. So the draws before the selection are fetched in batches, in
 * forward order. */
#include "inspector/model/inspector.h"

#define DRAWS_AHEAD 2
#define DRAWS_BEHIND 12
#define THUMBNAILS 4

typedef struct reply *fetch_function(struct store *store, const struct request *request);

/* Whether the store has all that the window would show at `place`. */
static bool visit(struct inspector *inspector, struct place place, fetch_function *fetch) {
    struct subject subject = inspector->subject;
    struct request request = inspector_request(inspector, "state", place, NULL);
    if (place.draw == NO_DRAW || store_is_risky(inspector->store, place))
        return true;
    const struct reply *state = fetch(inspector->store, &request);
    if (!state || !state->result)
        return state;
    subject.kind = SUBJECT_TARGET;
    bool is_whole =
        inspector_picture_request(inspector, place, state->result, &subject, &request) ||
        fetch(inspector->store, &request);
    const json_t *textures =
        state_uses_program(state->result) ? json_object_get(state->result, "textures") : NULL;
    for (size_t i = 0; i < json_array_size(textures) && i < THUMBNAILS; i++) {
        if (inspector_thumbnail_request(inspector, place, json_array_get(textures, i), &request))
            is_whole &= fetch(inspector->store, &request) != NULL;
    }
    return is_whole;
}

/* How many draws like the selected one fit in half of the store. */
static int affordable_draws(const struct inspector *inspector) {
    size_t cost = inspector->picture.reply ? inspector->picture.reply->cost : 0,
           count = store_budget(inspector->store) / 2 / (cost + 1);
    return count < DRAWS_AHEAD + DRAWS_BEHIND ? (int)count : DRAWS_AHEAD + DRAWS_BEHIND;
}

void prefetch_neighbours(struct inspector *inspector) {
    struct place missing[DRAWS_BEHIND + DRAWS_AHEAD], place = inspector->place;
    int affordable = affordable_draws(inspector), count = 0,
        ahead = affordable / 2 < DRAWS_AHEAD ? affordable / 2 : DRAWS_AHEAD, behind = 0;
    bool is_batch_due = false;
    if (inspector->prefetched == store_version(inspector->store))
        return;
    while (behind < affordable - ahead && inspector_step(inspector, &place, -1))
        behind++;
    for (int offset = -behind; offset <= ahead; offset++) {
        if (offset && !visit(inspector, place, store_peek)) {
            missing[count++] = place;
            is_batch_due |= offset >= -(affordable - ahead + 1) / 2;
        }
        if (!inspector_step(inspector, &place, 1))
            break;
    }
    if (!count)
        inspector->prefetched = store_version(inspector->store);
    if (!count || !store_has_leisure(inspector->store, LANE_STEPPING))
        return;
    for (int i = 0; i < count; i++) {
        if (place_compare(missing[i], store_position(inspector->store)) >= 0) {
            visit(inspector, missing[i], store_ask);
            return;
        }
    }
    if (is_batch_due)
        visit(inspector, missing[0], store_ask);
    else
        inspector->prefetched = store_version(inspector->store);
}
