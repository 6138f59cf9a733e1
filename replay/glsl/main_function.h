/* Where a shader begins. */
#pragma once
#include "replay/glsl/syntax.h"

/* NULL if the shader does not define main, as when another of its stage does. */
static inline const struct statement *main_body(const struct syntax *syntax) {
    EACH_OF (const struct statement, each, syntax->outline) {
        if (!each->parent && token_is(each->function->name, "main"))
            return each;
    }
    return NULL;
}
