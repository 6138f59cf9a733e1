#include "inspector/model/inspector.h"
#include "inspector/ui/bridge.h"
#include <string.h>

#define LONG_CAPTURE_CALLS 10000
#define PLAY_SECONDS 0.1

static const char *const goals[STRIDE_COUNT] = {"call", "draw", "pass", "frame", "error", "use"};

const char *navigation_search(const struct inspector *inspector) {
    const char *text = inspector->navigation.search + strspn(inspector->navigation.search, " ");
    return *text ? text : NULL;
}

enum lane navigation_lane(const struct inspector *inspector, enum lane usual) {
    const json_t *frames = json_object_get(inspector->info->result, "frames");
    long long calls = 0;
    for (size_t i = 0; i < json_array_size(frames) && calls <= LONG_CAPTURE_CALLS; i++)
        calls += field_integer(json_array_get(frames, i), "calls");
    return calls > LONG_CAPTURE_CALLS ? LANE_LISTING : usual;
}

void navigation_follow(struct inspector *inspector, const char *kind, long long name) {
    struct navigation *navigation = &inspector->navigation;
    snprintf(navigation->followed.kind, sizeof navigation->followed.kind, "%s", kind);
    navigation->followed.name = name;
}

static bool give_up(struct inspector *inspector, const char *why) {
    inspector_say(inspector, why);
    inspector->navigation.move_count = 0;
    inspector->navigation.is_playing = false;
    return false;
}

/* The texture that is shown, else the object that was last followed, else the render target. */
static bool choose_followed(struct inspector *inspector) {
    const json_t *target = json_array_get(state_attachments(inspector_state(inspector)), 0);
    if (inspector->subject.kind == SUBJECT_TEXTURE)
        navigation_follow(inspector, "texture", inspector->subject.texture);
    if (*inspector->navigation.followed.kind || inspector->state.is_loading)
        return *inspector->navigation.followed.kind;
    if (!field_integer(target, "name"))
        return give_up(inspector, "First choose an object, in Textures or in Resources.");
    navigation_follow(inspector, field_or_empty(target, "object"), field_integer(target, "name"));
    return true;
}

/* NULL until the answer has come, or if there is none. */
static const json_t *ask(struct inspector *inspector, const struct request *request) {
    const struct reply *reply = store_ask(inspector->store, request);
    if (reply && reply->error)
        give_up(inspector, phrase_sentence(reply->error).text);
    return reply_result(reply);
}

static struct phrase describe_miss(const struct inspector *inspector, struct move move,
                                   const json_t *object) {
    if (move.stride == STRIDE_ERROR)
        return phrase_format("No %scall raised a GL error.", move.wraps ? "" : "later ");
    if (move.stride == STRIDE_USE)
        return phrase_format("No %scall uses %s.", move.wraps ? "" : "later ",
                             phrase_object(field_or_empty(object, "kind"), object).text);
    return phrase_format("No %s%s%s.",
                         move.wraps       ? ""
                         : move.steps < 0 ? "earlier "
                                          : "later ",
                         goals[move.stride],
                         move.stride <= STRIDE_DRAW && navigation_search(inspector) ? " matches"
                                                                                    : "");
}

/* Each function that takes a move returns whether it has been made. */

static bool find(struct inspector *inspector, struct move move) {
    struct navigation *navigation = &inspector->navigation;
    const char *search = move.stride <= STRIDE_DRAW ? navigation_search(inspector) : NULL;
    if (move.stride == STRIDE_USE && !choose_followed(inspector))
        return false;
    struct request request = inspector_request_at(inspector, "find", inspector->place, NULL);
    request_add(&request, "{s:s,s:i,s:b,s:b,s:s*}", "to", goals[move.stride], "count",
                abs(move.steps), "backward", move.steps < 0, "wrap", move.wraps, "search", search);
    if (move.stride == STRIDE_USE)
        request_add(&request, "{s:I}", navigation->followed.kind, navigation->followed.name);
    request.place.draw = NO_DRAW;
    request.activity = "Searching";
    if (search || move.stride == STRIDE_PASS || move.stride == STRIDE_USE)
        request.lane = navigation_lane(inspector, LANE_STEPPING);
    const json_t *answer = ask(inspector, &request), *found = json_object_get(answer, "found"),
                 *object = json_object_get(answer, "object");
    if (!answer)
        return false;
    if (!json_is_object(found)) {
        navigation->is_playing = false;
        inspector_say(inspector, describe_miss(inspector, move, object).text);
        return true;
    }
    inspector_select_located(inspector, found);
    if (move.stride == STRIDE_USE)
        inspector_say(inspector,
                      phrase_format("This uses %s: %s",
                                    phrase_object(field_or_empty(object, "kind"), object).text,
                                    field_or_empty(found, "role"))
                          .text);
    return true;
}

static bool use_bookmarks(struct inspector *inspector, struct move move) {
    struct request request = inspector_request_at(inspector, "locate", inspector->place, NULL);
    request.place.draw = NO_DRAW;
    const json_t *here = ask(inspector, &request);
    long long call = field_integer(here, "call"),
              next = bookmarks_next(inspector, call, move.steps);
    if (!here)
        return false;
    if (!move.steps) {
        bookmarks_toggle(inspector, call);
        return true;
    }
    if (next == NO_CALL)
        return give_up(inspector, "There are no bookmarks. B sets one.");
    request = store_request(inspector->store, "locate", NULL);
    request_add(&request, "{s:I}", "call", next);
    const json_t *there = ask(inspector, &request);
    inspector->navigation.is_playing &= move.wraps || next > call;
    if (there && (move.wraps || next > call))
        inspector_select_located(inspector, there);
    return there;
}

static bool change_frame(struct inspector *inspector, struct move move) {
    int frame = inspector->place.frame + move.steps, last = inspector->frame_count - 1;
    inspector->navigation.is_playing &= move.wraps || frame <= last;
    frame = frame < 0 ? 0 : frame <= last ? frame : move.wraps ? 0 : last;
    if (frame != inspector->place.frame)
        inspector_select_frame(inspector, frame);
    return true;
}

static bool make_move(struct inspector *inspector, struct move move) {
    struct place place = inspector->place;
    if (move.stride == STRIDE_BOOKMARK)
        return use_bookmarks(inspector, move);
    if (move.stride == STRIDE_FRAME)
        return change_frame(inspector, move);
    if (move.stride != STRIDE_DRAW || move.wraps || inspector->call != NO_CALL ||
        navigation_search(inspector))
        return find(inspector, move);
    for (int i = 0; i < abs(move.steps); i++)
        inspector->navigation.is_playing &=
            inspector_step(inspector, &place, move.steps < 0 ? -1 : 1);
    inspector_select(inspector, place);
    return true;
}

static void notice_other_selections(struct inspector *inspector) {
    struct navigation *navigation = &inspector->navigation;
    if (place_compare(navigation->place, inspector->place) != 0 ||
        navigation->call != inspector->call) {
        navigation->move_count = 0;
        navigation->is_playing = false;
    }
    navigation->place = inspector->place;
    navigation->call = inspector->call;
}

static void make_moves(struct inspector *inspector) {
    struct navigation *navigation = &inspector->navigation;
    while (navigation->move_count && make_move(inspector, navigation->moves[0])) {
        memmove(navigation->moves, navigation->moves + 1,
                (size_t)--navigation->move_count * sizeof *navigation->moves);
        navigation->place = inspector->place;
        navigation->call = inspector->call;
        ui_wake_after(0);
        /* The state at hand is now another selection's. */
        inspector->state.is_loading = true;
    }
}

static void add_move(struct inspector *inspector, struct move move) {
    struct navigation *navigation = &inspector->navigation;
    notice_other_selections(inspector);
    /* The first may be with a worker already. */
    struct move *last =
        navigation->move_count > 1 ? &navigation->moves[navigation->move_count - 1] : NULL;
    if (last && last->stride == move.stride && last->wraps == move.wraps &&
        last->steps * move.steps > 0)
        last->steps += move.steps;
    else if (navigation->move_count < MAX_MOVES)
        navigation->moves[navigation->move_count++] = move;
    store_revive(inspector->store);
    make_moves(inspector);
}

void navigation_step(struct inspector *inspector, enum stride stride, int direction) {
    inspector->navigation.is_playing = false;
    add_move(inspector, (struct move){stride, direction, stride >= STRIDE_ERROR});
}

void navigation_find_match(struct inspector *inspector, enum stride stride) {
    inspector->navigation.is_playing = false;
    add_move(inspector, (struct move){stride, 1, true});
}

void navigation_toggle_bookmark(struct inspector *inspector) {
    add_move(inspector, (struct move){STRIDE_BOOKMARK, 0, false});
}

/* Only the first step wraps: from the capture's end, it plays from the start. */
void navigation_toggle_play(struct inspector *inspector) {
    struct navigation *navigation = &inspector->navigation;
    notice_other_selections(inspector);
    navigation->is_playing = !navigation->is_playing;
    navigation->next_play = clock_now_seconds() + PLAY_SECONDS;
    if (navigation->is_playing)
        add_move(inspector, (struct move){navigation->stride, 1, true});
}

void navigation_update(struct inspector *inspector) {
    struct navigation *navigation = &inspector->navigation;
    bool is_shown =
        !navigation->move_count && !inspector->picture.is_loading && !inspector->state.is_loading;
    notice_other_selections(inspector);
    navigation->is_playing &= !store_failure(inspector->store, LANE_STEPPING);
    make_moves(inspector);
    if (!navigation->is_playing || !is_shown)
        return;
    if (clock_now_seconds() >= navigation->next_play) {
        navigation->next_play = clock_now_seconds() + PLAY_SECONDS;
        add_move(inspector, (struct move){navigation->stride, 1, false});
    }
    ui_wake_after(navigation->next_play - clock_now_seconds());
}
