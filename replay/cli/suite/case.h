/* One capture's replay, in a child process that is watched. */
#pragma once
#include "replay/cli/suite/suite.h"

#define SUITE_DEFAULT_TIMEOUT 60

enum outcome {
    OUTCOME_PASSED,
    OUTCOME_DIFFERS,
    OUTCOME_CRASHED,
    OUTCOME_HUNG,
    OUTCOME_UNUSABLE
};

struct suite_case {
    const char *path;
    enum outcome outcome;
    struct error error; /* why it did not pass */
    double seconds;
    struct bytes output, errors; /* what the replay printed */
    json_t *answer;              /* NULL unless the replay reached its end */
};

/* The caller must not have opened the GPU, which a child cannot inherit. */
void suite_case_run(struct suite_case *tried, json_t *request, suite_replay replay);
void suite_case_finish(struct suite_case *tried);
const char *outcome_name(enum outcome outcome);
