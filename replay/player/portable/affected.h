/* Ties each notice to the draws that it affects. A notice is about the object that is being
 * restored, or else the one that its subject names first, as in "texture 9". */
#pragma once
#include "replay/player/state/state.h"

/* Around each call, whether or not it is executed. `info` is NULL for an unknown call. */
void affected_begin_call(struct player *player);
void affected_end_call(struct player *player, const struct call_info *info);
void affected_follow_pseudo_call(struct player *player, const struct call *call);
/* Before a GL call, given with the capture's names and with the host's. False if the call is to be
 * left out, because it needs a program that did not link. */
bool affected_admit_call(struct player *player, const struct call *recorded,
                         const struct call *call);
/* A notice whose subject is the object that the call would have changed, the call, and `detail`. */
void affected_report(struct player *player, const struct call *call, enum notice notice,
                     const char *detail);
