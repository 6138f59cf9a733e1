/* What the parts of the "step" and "step_across" queries share. */
#pragma once
#include "replay/analysis/step/decoder.h"
#include "replay/analysis/step/results.h"

struct stepping {
    struct probe probe; /* first, so that its functions find the rest */
    size_t most_steps;
    struct plan plan;
    struct bytes source; /* of all the stage's shaders, as their author knows them */
    struct results results;
    struct decoded decoded;
};

/* All of these that give a bool set the error when they fail. */

/* query.c. Makes a plan for the stage, and links the probe's recording by it. */
bool stepping_link(struct stepping *stepping, struct plan *plan);
/* check.c. Holds the log against runs without it. The record does not outlast this. */
void stepping_check(struct stepping *stepping);
/* across.c. Answers for the whole workgroup, at one step of the log. */
bool stepping_across(struct stepping *stepping);
