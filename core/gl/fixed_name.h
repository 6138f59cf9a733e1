#pragma once
#include "core/gl/fixed_state.h"

struct fixed_name {
    char text[128];
};

/* What answers and edits call a value, as in GL_TEXTURE1.GL_S.GL_EYE_PLANE. */
struct fixed_name fixed_name_of(const struct fixed_value *value);
