/* The ways in which jgfx step shows a log as text. */
#pragma once
#include "core/protocol/step_log.h"

/* Each list is of the answer. */

/* "listed": the indices of the steps to show, with "watched" values if there are any; else all. */
void print_steps(const struct step_log *log);
/* "stop": the call stack and the variables at one step. */
void print_stop(const struct step_log *log);
