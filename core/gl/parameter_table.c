/* The parameters of textures and samplers, which state_table.h describes. */
#include "core/gl/state_table.h"

#define DESKTOP_PARAMETER_COUNT 5
const struct parameter_row parameter_rows[] = {
    {GL_TEXTURE_MIN_FILTER, VALUE_ENUM, true, GL_NEAREST_MIPMAP_LINEAR},
    {GL_TEXTURE_MAG_FILTER, VALUE_ENUM, true, GL_LINEAR},
    {GL_TEXTURE_WRAP_S, VALUE_ENUM, true, GL_REPEAT},
    {GL_TEXTURE_WRAP_T, VALUE_ENUM, true, GL_REPEAT},
    {GL_TEXTURE_WRAP_R, VALUE_ENUM, true, GL_REPEAT},
    {GL_TEXTURE_MIN_LOD, VALUE_FLOAT, true, -1000},
    {GL_TEXTURE_MAX_LOD, VALUE_FLOAT, true, 1000},
    {GL_TEXTURE_COMPARE_MODE, VALUE_ENUM, true, GL_NONE},
    {GL_TEXTURE_COMPARE_FUNC, VALUE_ENUM, true, GL_LEQUAL},
    {GL_TEXTURE_MAX_ANISOTROPY_EXT, VALUE_FLOAT, true, 1},
    {GL_TEXTURE_SRGB_DECODE_EXT, VALUE_ENUM, true, GL_DECODE_EXT},
    {GL_TEXTURE_REDUCTION_MODE_EXT, VALUE_ENUM, true, GL_WEIGHTED_AVERAGE_EXT},
    {GL_TEXTURE_BASE_LEVEL, VALUE_INT, false, 0},
    {GL_TEXTURE_MAX_LEVEL, VALUE_INT, false, 1000},
    {GL_TEXTURE_SWIZZLE_R, VALUE_ENUM, false, GL_RED},
    {GL_TEXTURE_SWIZZLE_G, VALUE_ENUM, false, GL_GREEN},
    {GL_TEXTURE_SWIZZLE_B, VALUE_ENUM, false, GL_BLUE},
    {GL_TEXTURE_SWIZZLE_A, VALUE_ENUM, false, GL_ALPHA},
    {GL_DEPTH_STENCIL_TEXTURE_MODE, VALUE_ENUM, false, GL_DEPTH_COMPONENT},
    {GL_GENERATE_MIPMAP, VALUE_INT, false, 0},
    /* The last DESKTOP_PARAMETER_COUNT. Mesa answers for some of them on OpenGL ES too. */
    {GL_TEXTURE_LOD_BIAS, VALUE_FLOAT, true, 0},
    {GL_TEXTURE_CUBE_MAP_SEAMLESS, VALUE_INT, true, 0},
    {GL_TEXTURE_COMPARE_FAIL_VALUE_ARB, VALUE_FLOAT, false, 0},
    {GL_DEPTH_TEXTURE_MODE, VALUE_ENUM, false, GL_LUMINANCE},
    {GL_TEXTURE_PRIORITY, VALUE_FLOAT, false, 1},
};

bool parameter_read(const struct parameter_row *row, GLenum target, GLuint sampler,
                    union value *value) {
    GLint integer = 0;
    value->u = 0;
    if ((sampler && !row->is_sampler_state) ||
        (row >= parameter_rows + PARAMETER_ROW_COUNT - DESKTOP_PARAMETER_COUNT && !gl_is_desktop()))
        return false;
    gl_take_error();
    if (row->type == VALUE_FLOAT && sampler)
        gl.GetSamplerParameterfv(sampler, row->pname, &value->f);
    else if (row->type == VALUE_FLOAT)
        gl.GetTexParameterfv(target, row->pname, &value->f);
    else if (sampler)
        gl.GetSamplerParameteriv(sampler, row->pname, &integer);
    else
        gl.GetTexParameteriv(target, row->pname, &integer);
    if (row->type != VALUE_FLOAT)
        value->i = integer;
    return !gl_take_error();
}

bool parameter_is_initial(const struct parameter_row *row, union value value) {
    return row->type == VALUE_FLOAT ? value.f == row->initial : value.i == (int64_t)row->initial;
}
