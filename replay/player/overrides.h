/* Values that the user has put in the place of a uniform, a block's member or a piece of state.
 * Each is set just before the draws that it covers, and put back just after them, so no other call
 * and no checkpoint ever sees it. */
#pragma once
#include "core/base/error.h"
#include "replay/player/player.h"

#define OVERRIDE_ANY (-1)

struct override {
    char *name, *value; /* as they were typed */
    /* The draws that it covers. Each may be OVERRIDE_ANY. `program` is the capture's name. */
    int64_t frame, first_draw, last_draw, program;
    /* From the draws so far. */
    bool was_applied;
    struct error error; /* why it did not suit one that has the name */
};

/* Takes an array of them. */
void overrides_finish(struct bytes *overrides);
/* Takes over the array, in place of the earlier one. Reset the player first. */
void overrides_set(struct player *player, struct bytes overrides);
/* By its frame and its number alone. */
bool override_covers(const struct override *override, const struct capture *capture, uint32_t call);
/* Names that start with GL_ are state, and all others belong to a program. */
bool override_is_state(const char *name);

/* Sets the values for that call, if it is a draw. The player does this around each draw; others
 * need it only to read a draw's state afterwards. Run no call before overrides_leave. */
void overrides_enter(struct player *player, uint32_t call);
void overrides_leave(struct player *player);
/* Between those two: the names that have been set, as "state" spells them, each with a NUL. */
const struct bytes *overrides_names(const struct player *player);
