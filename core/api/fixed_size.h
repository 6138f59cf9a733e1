/* How far the data of fixed-function calls reaches. */
#pragma once
#include "core/api/call.h"

/* How many values a fixed-function pname has. 1 for any other. */
size_t fixed_pname_count(GLenum pname);
/* Of each control point. 0 if it is no evaluator's target. */
int evaluator_components(GLenum target);
/* How many numbers glMap1 or glMap2 reads. */
uint64_t evaluator_number_count(const struct call *call);
