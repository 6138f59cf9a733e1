/* The front end does not follow ARB_shading_language_include. */
#pragma once
#include "replay/glsl/source.h"

static inline bool source_has_includes(const struct source *source) {
    EACH_OF (const struct directive, directive, source->directives) {
        if (directive->is_active && token_is(directive->name, "include"))
            return true;
    }
    return false;
}
