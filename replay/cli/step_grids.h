/* The tables that a shader's log gives, as text. */
#pragma once
#include "core/protocol/step_log.h"
#include <stdio.h>

/* One from step_loop_table. */
void print_loop_table(FILE *out, const json_t *table);
/* Shared memory at each barrier. */
void print_shared(FILE *out, const struct step_log *log);
/* A "step_across" answer. */
void print_across(FILE *out, const json_t *answer);
