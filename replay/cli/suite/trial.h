/* One capture's replay, in a child process that is watched. */
#pragma once
#include "replay/cli/suite/suite.h"

#define TRIAL_DEFAULT_TIMEOUT 60

enum outcome {
    OUTCOME_PASSED,
    OUTCOME_DIFFERS,
    OUTCOME_CRASHED,
    OUTCOME_HUNG,
    OUTCOME_UNUSABLE
};

struct trial {
    const char *path;
    enum outcome outcome;
    char message[1024]; /* why it did not pass */
    double seconds;
    struct bytes output, errors; /* what the replay printed */
    json_t *answer;              /* NULL unless the replay reached its end */
};

/* The caller must not have opened the GPU, which a child cannot inherit. */
void trial_run(struct trial *trial, json_t *request, suite_replay replay);
void trial_finish(struct trial *trial);
const char *outcome_name(enum outcome outcome);
