#include "core/api/texture_target.h"
#include <stddef.h>

#define DESKTOP_TARGET_COUNT 3
#define TARGET(name, is_layered, is_multisample, dimensions, sampler)                              \
    {                                                                                              \
        GL_TEXTURE_##name, GL_TEXTURE_BINDING_##name, is_layered, is_multisample, dimensions,      \
            sampler                                                                                \
    }

const struct texture_target texture_targets[TEXTURE_TARGET_COUNT] = {
    TARGET(2D, false, false, 2, "2D"),
    TARGET(CUBE_MAP, false, false, 2, "Cube"),
    TARGET(2D_ARRAY, true, false, 3, "2DArray"),
    TARGET(3D, true, false, 3, "3D"),
    TARGET(EXTERNAL_OES, false, false, 2, "ExternalOES"),
    TARGET(CUBE_MAP_ARRAY, true, false, 3, "CubeArray"),
    TARGET(2D_MULTISAMPLE, false, true, 2, "2DMS"),
    TARGET(2D_MULTISAMPLE_ARRAY, true, true, 3, "2DMSArray"),
    TARGET(BUFFER, false, false, 1, "Buffer"),
    TARGET(1D, false, false, 1, "1D"),
    TARGET(1D_ARRAY, true, false, 2, "1DArray"),
    TARGET(RECTANGLE, false, false, 2, "2DRect"),
};

size_t texture_target_count(void) {
    return TEXTURE_TARGET_COUNT - (gl_is_desktop() ? 0 : DESKTOP_TARGET_COUNT);
}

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

bool texture_is_proxy(uint64_t target) {
    switch (target) {
    case GL_PROXY_TEXTURE_1D:
    case GL_PROXY_TEXTURE_1D_ARRAY:
    case GL_PROXY_TEXTURE_2D:
    case GL_PROXY_TEXTURE_2D_ARRAY:
    case GL_PROXY_TEXTURE_2D_MULTISAMPLE:
    case GL_PROXY_TEXTURE_2D_MULTISAMPLE_ARRAY:
    case GL_PROXY_TEXTURE_3D:
    case GL_PROXY_TEXTURE_CUBE_MAP:
    case GL_PROXY_TEXTURE_CUBE_MAP_ARRAY:
    case GL_PROXY_TEXTURE_RECTANGLE:
        return true;
    default:
        return false;
    }
}

GLenum texture_face_target(GLenum target, int layer) {
    return target == GL_TEXTURE_CUBE_MAP ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + (GLenum)layer : target;
}

const struct texture_target *texture_bind(GLuint name) {
    if (!gl.IsTexture(name))
        return NULL;
    /* Only OpenGL 4.5 tells a texture's target, but only the right one binds. */
    gl_take_error();
    for (size_t i = 0; i < TEXTURE_TARGET_COUNT; i++) {
        gl.BindTexture(texture_targets[i].target, name);
        if (!gl_take_error())
            return &texture_targets[i];
    }
    return NULL;
}
