#pragma once
#include <jansson.h>

/* A line that says which run of a shader the answer is about. */
void print_invocation(const json_t *answer);
/* Warns of the inputs that the capture has no values for. */
void print_unset(const json_t *answer);
