/* Triggers from outside the program. All but the timer arrive as SIGUSR1. */
#pragma once
#include "interposer/capture/options.h"

/* Takes SIGUSR1 from now on, which is how trigger_send knows a waiting jgfx-capture. */
void trigger_listen(void);
/* The program has been started. */
void trigger_start(const struct options *options, struct channel *channel);
/* Fires the timer if it is due. Returns how many milliseconds may pass before the next call.
 * `is_overdue` tells, once, of a trigger that no frame end has taken for seconds. */
int trigger_poll(bool is_moving, bool *is_overdue);
void trigger_stop(void);
/* Triggers the jgfx-capture that is `pid` or started it. */
bool trigger_send(pid_t pid, struct error *error);
