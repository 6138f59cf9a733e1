/* Prints what product_describe gives, for trim and reduce. */
#pragma once
#include <jansson.h>

void product_print(const json_t *answer);
void product_print_amounts(FILE *out, const json_t *amounts);
