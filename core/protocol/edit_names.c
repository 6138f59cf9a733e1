#include "core/protocol/edit_names.h"
#include <ctype.h>

/* The blocks of an array share their members' names, so there the block's is put in front. */
void edit_name_member(struct bytes *name, const json_t *block, const json_t *member) {
    const char *own = field_or_empty(member, "name"), *dot = strchr(own, '.');
    bool is_in_array = dot && strchr(field_or_empty(block, "name"), '[');
    name->size = 0;
    text_append(name, "%s%s", is_in_array ? field_text(block, "name") : "",
                is_in_array ? dot : own);
}

void edit_name_parameter(struct bytes *name, const json_t *texture, const json_t *parameter) {
    name->size = 0;
    text_append(name, "%s.%s", field_or_empty(texture, "uniform"),
                field_or_empty(parameter, "name"));
}

static const struct {
    const char *names, *choices;
} rows[] = {
    {"GL_DEPTH_FUNC GL_STENCIL_FUNC GL_STENCIL_BACK_FUNC GL_ALPHA_TEST_FUNC "
     "GL_TEXTURE_COMPARE_FUNC",
     "GL_NEVER GL_LESS GL_EQUAL GL_LEQUAL GL_GREATER GL_NOTEQUAL GL_GEQUAL GL_ALWAYS"},
    {"GL_BLEND_FUNC GL_BLEND_SRC_RGB GL_BLEND_DST_RGB GL_BLEND_SRC_ALPHA GL_BLEND_DST_ALPHA",
     "GL_ZERO GL_ONE GL_SRC_COLOR GL_ONE_MINUS_SRC_COLOR GL_DST_COLOR GL_ONE_MINUS_DST_COLOR "
     "GL_SRC_ALPHA GL_ONE_MINUS_SRC_ALPHA GL_DST_ALPHA GL_ONE_MINUS_DST_ALPHA GL_CONSTANT_COLOR "
     "GL_ONE_MINUS_CONSTANT_COLOR GL_CONSTANT_ALPHA GL_ONE_MINUS_CONSTANT_ALPHA "
     "GL_SRC_ALPHA_SATURATE"},
    {"GL_BLEND_EQUATION GL_BLEND_EQUATION_RGB GL_BLEND_EQUATION_ALPHA",
     "GL_FUNC_ADD GL_FUNC_SUBTRACT GL_FUNC_REVERSE_SUBTRACT GL_MIN GL_MAX"},
    {"GL_STENCIL_FAIL GL_STENCIL_PASS_DEPTH_FAIL GL_STENCIL_PASS_DEPTH_PASS GL_STENCIL_BACK_FAIL "
     "GL_STENCIL_BACK_PASS_DEPTH_FAIL GL_STENCIL_BACK_PASS_DEPTH_PASS",
     "GL_KEEP GL_ZERO GL_REPLACE GL_INCR GL_DECR GL_INVERT GL_INCR_WRAP GL_DECR_WRAP"},
    {"GL_CULL_FACE_MODE", "GL_FRONT GL_BACK GL_FRONT_AND_BACK"},
    {"GL_FRONT_FACE", "GL_CW GL_CCW"},
    {"GL_POLYGON_MODE", "GL_POINT GL_LINE GL_FILL"},
    {"GL_SHADE_MODEL", "GL_FLAT GL_SMOOTH"},
    {"GL_FOG_MODE", "GL_LINEAR GL_EXP GL_EXP2"},
    {"GL_TEXTURE_ENV_MODE", "GL_MODULATE GL_REPLACE GL_DECAL GL_BLEND GL_ADD GL_COMBINE"},
    {"GL_TEXTURE_MAG_FILTER", "GL_NEAREST GL_LINEAR"},
    {"GL_TEXTURE_MIN_FILTER",
     "GL_NEAREST GL_LINEAR GL_NEAREST_MIPMAP_NEAREST "
     "GL_LINEAR_MIPMAP_NEAREST GL_NEAREST_MIPMAP_LINEAR GL_LINEAR_MIPMAP_LINEAR"},
    {"GL_TEXTURE_WRAP_S GL_TEXTURE_WRAP_T GL_TEXTURE_WRAP_R",
     "GL_REPEAT GL_MIRRORED_REPEAT GL_CLAMP_TO_EDGE GL_CLAMP_TO_BORDER"},
};

const char *edit_choices(const char *name) {
    char last[64] = "";
    name = strrchr(name, '.') ? strrchr(name, '.') + 1 : name;
    for (size_t i = 0; i < sizeof last - 1 && name[i] && name[i] != '['; i++)
        last[i] = (char)toupper((unsigned char)name[i]);
    for (size_t i = 0; *last && i < COUNT_OF(rows); i++) {
        if (word_is_among(last, rows[i].names))
            return rows[i].choices;
    }
    return "";
}
