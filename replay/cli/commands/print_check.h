/* Says so if an answer's "check" did not pass. */
#pragma once
#include <jansson.h>

void print_check(const json_t *answer);
