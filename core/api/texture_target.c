#include "core/api/texture_target.h"
#include <stddef.h>

const struct texture_target texture_targets[TEXTURE_TARGET_COUNT] = {
    {GL_TEXTURE_2D, GL_TEXTURE_BINDING_2D, false, false, "2D"},
    {GL_TEXTURE_CUBE_MAP, GL_TEXTURE_BINDING_CUBE_MAP, false, false, "Cube"},
    {GL_TEXTURE_2D_ARRAY, GL_TEXTURE_BINDING_2D_ARRAY, true, false, "2DArray"},
    {GL_TEXTURE_3D, GL_TEXTURE_BINDING_3D, true, false, "3D"},
    {GL_TEXTURE_EXTERNAL_OES, GL_TEXTURE_BINDING_EXTERNAL_OES, false, false, "ExternalOES"},
    {GL_TEXTURE_CUBE_MAP_ARRAY, GL_TEXTURE_BINDING_CUBE_MAP_ARRAY, true, false, "CubeArray"},
    {GL_TEXTURE_2D_MULTISAMPLE, GL_TEXTURE_BINDING_2D_MULTISAMPLE, false, true, "2DMS"},
    {GL_TEXTURE_2D_MULTISAMPLE_ARRAY, GL_TEXTURE_BINDING_2D_MULTISAMPLE_ARRAY, true, true,
     "2DMSArray"},
    {GL_TEXTURE_BUFFER, GL_TEXTURE_BINDING_BUFFER, false, false, "Buffer"},
};

const struct external_parameter external_parameters[EXTERNAL_PARAMETER_COUNT] = {
    {GL_TEXTURE_MIN_FILTER, GL_LINEAR},    {GL_TEXTURE_MAG_FILTER, GL_LINEAR},
    {GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE}, {GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE},
    {GL_TEXTURE_SWIZZLE_R, GL_RED},        {GL_TEXTURE_SWIZZLE_G, GL_GREEN},
    {GL_TEXTURE_SWIZZLE_B, GL_BLUE},       {GL_TEXTURE_SWIZZLE_A, GL_ALPHA},
};

const struct texture_target *texture_target_find(GLenum target) {
    for (size_t i = 0; i < TEXTURE_TARGET_COUNT; i++) {
        if (texture_targets[i].target == target)
            return &texture_targets[i];
    }
    return NULL;
}

GLenum texture_face_target(GLenum target, int layer) {
    return target == GL_TEXTURE_CUBE_MAP ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + (GLenum)layer : target;
}

const struct texture_target *texture_bind(GLuint name) {
    if (!gl.IsTexture(name))
        return NULL;
    /* ES has no query for a texture's target, but only the right one binds. */
    gl_take_error();
    for (size_t i = 0; i < TEXTURE_TARGET_COUNT; i++) {
        gl.BindTexture(texture_targets[i].target, name);
        if (!gl_take_error())
            return &texture_targets[i];
    }
    return NULL;
}
