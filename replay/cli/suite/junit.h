/* Trials as JUnit XML, which CI systems show. */
#pragma once
#include "replay/cli/suite/trial.h"

void junit_write(FILE *out, const struct trial *trials, size_t count);
