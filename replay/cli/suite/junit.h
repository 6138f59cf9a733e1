/* A suite's cases as JUnit XML, which CI systems show. */
#pragma once
#include "replay/cli/suite/case.h"

void junit_write(FILE *out, const struct suite_case *cases, size_t count);
