/* What a shader does with a variable where it names it. */
#pragma once
#include "replay/glsl/expression.h"

struct variable_use {
    const struct expression *name, *whole; /* `a`, and `a.b[i].xy` */
    bool reads, writes;                    /* of an image or a counter: what that holds */
    bool is_atomic;
    bool is_passed; /* to one of the shader's own functions */
};

/* False unless it is a name in code that runs. A variable whose size is asked for is neither read
 * nor written. */
bool variable_use_of(const struct expression *name, struct variable_use *use);
/* Whether it is worked out as the shader runs, so that a call may be put around it. The answer for
 * each expression of the shader comes in an array of bool. */
void expressions_find_running(const struct syntax *syntax, struct bytes *are_running);
/* Whether it calls a built-in function whose name begins so. */
bool expression_calls(const struct expression *expression, const char *start);
