/* The ways in which jgfx step shows a log as text. */
#pragma once
#include "core/protocol/step_log.h"

/* Each list is of the answer. */

/* "listed": the indices of the steps to show, with "watched" values if there are any; else all. */
void print_steps(const struct step_log *log);
/* "stop": the call stack and the variables at one step. */
void print_stop(const struct step_log *log);
/* "tables": one for each time that a loop ran. */
void print_loop_tables(const struct step_log *log);
/* Shared memory at each barrier. */
void print_shared(const struct step_log *log);
/* A "step_across" answer. */
void print_across(const json_t *answer);
