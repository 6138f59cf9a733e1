#include "core/api/fixed_size.h"

/* NV_texture_shader's, which a driver that has it takes from glTexEnv. */
#define CULL_MODES 0x86E0
#define OFFSET_TEXTURE_MATRIX 0x86E1
#define CONSTANT_EYE 0x86E5

size_t fixed_pname_count(GLenum pname) {
    switch (pname) {
    case GL_MODELVIEW_MATRIX:
    case GL_PROJECTION_MATRIX:
    case GL_TEXTURE_MATRIX:
        return 16;
    case GL_AMBIENT:
    case GL_DIFFUSE:
    case GL_AMBIENT_AND_DIFFUSE:
    case GL_SPECULAR:
    case GL_EMISSION:
    case GL_POSITION:
    case GL_LIGHT_MODEL_AMBIENT:
    case GL_TEXTURE_ENV_COLOR:
    case GL_OBJECT_PLANE:
    case GL_EYE_PLANE:
    case GL_FOG_COLOR:
    case GL_CURRENT_COLOR:
    case GL_CURRENT_RASTER_POSITION:
    case CULL_MODES:
    case OFFSET_TEXTURE_MATRIX:
        return 4;
    case GL_SPOT_DIRECTION:
    case GL_COLOR_INDEXES:
    case GL_POINT_DISTANCE_ATTENUATION:
    case GL_CURRENT_NORMAL:
    case CONSTANT_EYE:
        return 3;
    default:
        return 1;
    }
}

int evaluator_components(GLenum target) {
    /* In the order of the targets, from GL_MAP1_COLOR_4. */
    static const int components[] = {4, 1, 3, 1, 2, 3, 4, 3, 4};
    GLenum kind = target - (target >= GL_MAP2_COLOR_4 ? GL_MAP2_COLOR_4 : GL_MAP1_COLOR_4);
    return kind < COUNT_OF(components) ? components[kind] : 0;
}

/* From the first control point to the last, along one direction. */
static uint64_t span(const union value *stride_and_order) {
    int64_t stride = stride_and_order[0].i, order = stride_and_order[1].i;
    return stride > 0 && order > 0 ? (uint64_t)(stride * (order - 1)) : 0;
}

uint64_t evaluator_number_count(const struct call *call) {
    enum {
        U_STRIDE = 3,
        V_STRIDE = 7
    };
    return span(call->args + U_STRIDE) +
           (call->info->arg_count > V_STRIDE ? span(call->args + V_STRIDE) : 0) +
           (uint64_t)evaluator_components((GLenum)call->args[0].u);
}
