#include "core/gl/program_interface.h"
#include <stdio.h>
#include <string.h>

#define NUMBERS(type, glsl, base, count, suffix)                                                   \
    { type, glsl, base, count, .setter = CALL_glProgramUniform##suffix }
#define WIDE(type, glsl, base, count, suffix)                                                      \
    { type, glsl, base, count, CALL_glProgramUniform##suffix, .is_wide = true }
#define WIDE_VECTORS(type, arb, scalar, prefix, base, suffix)                                      \
    WIDE(type##arb, scalar, base, 1, 1##suffix),                                                   \
        WIDE(type##_VEC2##arb, prefix "vec2", base, 2, 2##suffix),                                 \
        WIDE(type##_VEC3##arb, prefix "vec3", base, 3, 3##suffix),                                 \
        WIDE(type##_VEC4##arb, prefix "vec4", base, 4, 4##suffix)
#define VECTORS(type, scalar, prefix, base, suffix)                                                \
    NUMBERS(type, scalar, base, 1, 1##suffix),                                                     \
        NUMBERS(type##_VEC2, prefix "vec2", base, 2, 2##suffix),                                   \
        NUMBERS(type##_VEC3, prefix "vec3", base, 3, 3##suffix),                                   \
        NUMBERS(type##_VEC4, prefix "vec4", base, 4, 4##suffix)
#define MATRIX(shape, count)                                                                       \
    NUMBERS(GL_FLOAT_MAT##shape, "mat" #shape, VALUE_FLOAT, count, Matrix##shape##fv),             \
        WIDE(GL_DOUBLE_MAT##shape, "dmat" #shape, VALUE_DOUBLE, count, Matrix##shape##dv)
#define OPAQUE(type, glsl, target, is_image)                                                       \
    { type, glsl, VALUE_INT, 1, CALL_glProgramUniform1iv, GL_TEXTURE_##target, is_image, false }
#define FLOAT_INT_UINT(name, glsl, target, is_image)                                               \
    OPAQUE(GL_##name, glsl, target, is_image), OPAQUE(GL_INT_##name, "i" glsl, target, is_image),  \
        OPAQUE(GL_UNSIGNED_INT_##name, "u" glsl, target, is_image)
#define SAMPLER_AND_IMAGE(name, glsl, target)                                                      \
    FLOAT_INT_UINT(SAMPLER_##name, "sampler" glsl, target, false),                                 \
        FLOAT_INT_UINT(IMAGE_##name, "image" glsl, target, true)

static const struct uniform_type uniform_types[] = {
    VECTORS(GL_FLOAT, "float", "", VALUE_FLOAT, fv),
    VECTORS(GL_INT, "int", "i", VALUE_INT, iv),
    VECTORS(GL_UNSIGNED_INT, "uint", "u", VALUE_UINT, uiv),
    VECTORS(GL_BOOL, "bool", "b", VALUE_BOOL, iv),
    WIDE_VECTORS(GL_DOUBLE, , "double", "d", VALUE_DOUBLE, dv),
    WIDE_VECTORS(GL_INT64, _ARB, "int64_t", "i64", VALUE_INT, i64vARB),
    WIDE_VECTORS(GL_UNSIGNED_INT64, _ARB, "uint64_t", "u64", VALUE_UINT, ui64vARB),
    MATRIX(2, 4),
    MATRIX(3, 9),
    MATRIX(4, 16),
    MATRIX(2x3, 6),
    MATRIX(2x4, 8),
    MATRIX(3x2, 6),
    MATRIX(3x4, 12),
    MATRIX(4x2, 8),
    MATRIX(4x3, 12),
    SAMPLER_AND_IMAGE(2D, "2D", 2D),
    SAMPLER_AND_IMAGE(3D, "3D", 3D),
    SAMPLER_AND_IMAGE(CUBE, "Cube", CUBE_MAP),
    SAMPLER_AND_IMAGE(2D_ARRAY, "2DArray", 2D_ARRAY),
    SAMPLER_AND_IMAGE(CUBE_MAP_ARRAY, "CubeArray", CUBE_MAP_ARRAY),
    SAMPLER_AND_IMAGE(BUFFER, "Buffer", BUFFER),
    SAMPLER_AND_IMAGE(2D_MULTISAMPLE, "2DMS", 2D_MULTISAMPLE),
    SAMPLER_AND_IMAGE(2D_MULTISAMPLE_ARRAY, "2DMSArray", 2D_MULTISAMPLE_ARRAY),
    SAMPLER_AND_IMAGE(1D, "1D", 1D),
    SAMPLER_AND_IMAGE(1D_ARRAY, "1DArray", 1D_ARRAY),
    SAMPLER_AND_IMAGE(2D_RECT, "2DRect", RECTANGLE),
    OPAQUE(GL_SAMPLER_1D_SHADOW, "sampler1DShadow", 1D, false),
    OPAQUE(GL_SAMPLER_1D_ARRAY_SHADOW, "sampler1DArrayShadow", 1D_ARRAY, false),
    OPAQUE(GL_SAMPLER_2D_RECT_SHADOW, "sampler2DRectShadow", RECTANGLE, false),
    OPAQUE(GL_SAMPLER_2D_SHADOW, "sampler2DShadow", 2D, false),
    OPAQUE(GL_SAMPLER_2D_ARRAY_SHADOW, "sampler2DArrayShadow", 2D_ARRAY, false),
    OPAQUE(GL_SAMPLER_CUBE_SHADOW, "samplerCubeShadow", CUBE_MAP, false),
    OPAQUE(GL_SAMPLER_CUBE_MAP_ARRAY_SHADOW, "samplerCubeArrayShadow", CUBE_MAP_ARRAY, false),
    OPAQUE(GL_SAMPLER_EXTERNAL_OES, "samplerExternalOES", EXTERNAL_OES, false),
};

const struct uniform_type *uniform_type_find_even_wide(GLenum type) {
    for (size_t i = 0; i < COUNT_OF(uniform_types); i++) {
        if (uniform_types[i].type == type)
            return &uniform_types[i];
    }
    return NULL;
}

const struct uniform_type *uniform_type_find(GLenum type) {
    const struct uniform_type *found = uniform_type_find_even_wide(type);
    return found && !found->is_wide ? found : NULL;
}

bool uniform_type_is_settable(const struct uniform_type *type) {
    return !type->is_image || gl_is_desktop();
}

static void visit_nameless(GLuint program, GLenum interface, GLint index, GLint elements,
                           struct program_resource *resource, program_visitor visit, void *data) {
    const struct uniform_type *type = uniform_type_find_even_wide(resource->type);
    GLint first = -1, step = interface == GL_PROGRAM_INPUT && type ? uniform_type_columns(type) : 1;
    gl.GetProgramResourceiv(program, interface, (GLuint)index, 1, &(GLenum){GL_LOCATION}, 1, NULL,
                            &first);
    for (GLint element = 0; first >= 0 && element < elements; element++) {
        resource->slot = first + element * step;
        snprintf(resource->name, sizeof resource->name, "location_%d", resource->slot);
        visit(resource, data);
    }
}

/* Built-in variables have no location. */
static void visit_variables(GLuint program, GLenum interface, program_visitor visit, void *data) {
    enum {
        SUBSCRIPT_ROOM = 16
    };
    bool is_uniform = interface == GL_UNIFORM;
    struct program_resource resource;
    for (GLint i = 0, count = gl_program_parameter(program, is_uniform ? GL_ACTIVE_UNIFORMS
                                                                       : GL_ACTIVE_ATTRIBUTES);
         i < count; i++) {
        GLint length = 0, elements = 0;
        (is_uniform ? gl.GetActiveUniform
                    : gl.GetActiveAttrib)(program, (GLuint)i, sizeof resource.name - SUBSCRIPT_ROOM,
                                          &length, &elements, &resource.type, resource.name);
        if (!length) {
            visit_nameless(program, interface, i, elements, &resource, visit, data);
            continue;
        }
        if (length > 3 && strcmp(resource.name + length - 3, "[0]") == 0)
            length -= 3;
        for (GLint element = 0; element < elements; element++) {
            if (element)
                snprintf(resource.name + length, SUBSCRIPT_ROOM, "[%d]", element);
            resource.slot =
                (is_uniform ? gl.GetUniformLocation : gl.GetAttribLocation)(program, resource.name);
            if (resource.slot < 0 && !element)
                break;
            if (resource.slot >= 0)
                visit(&resource, data);
        }
    }
}

void program_visit_uniforms(GLuint program, program_visitor visit, void *data) {
    visit_variables(program, GL_UNIFORM, visit, data);
}

void program_visit_blocks(GLuint program, program_visitor visit, void *data) {
    struct program_resource block = {.type = GL_UNIFORM_BLOCK};
    GLint count = gl_program_parameter(program, GL_ACTIVE_UNIFORM_BLOCKS);
    for (block.slot = 0; block.slot < count; block.slot++) {
        block.name[0] = '\0';
        gl.GetActiveUniformBlockName(program, (GLuint)block.slot, sizeof block.name, NULL,
                                     block.name);
        visit(&block, data);
    }
}

void program_visit_attributes(GLuint program, program_visitor visit, void *data) {
    visit_variables(program, GL_PROGRAM_INPUT, visit, data);
}

void program_read_uniform(GLuint program, GLint location, const struct uniform_type *type,
                          void *values) {
    if (type->base == VALUE_DOUBLE)
        gl.GetUniformdv(program, location, values);
    else if (type->is_wide && type->base == VALUE_INT)
        gl.GetUniformi64vARB(program, location, values);
    else if (type->is_wide)
        gl.GetUniformui64vARB(program, location, values);
    else if (type->base == VALUE_FLOAT)
        gl.GetUniformfv(program, location, values);
    else if (type->base == VALUE_UINT)
        gl.GetUniformuiv(program, location, values);
    else
        gl.GetUniformiv(program, location, values);
}

struct program_block program_block_get(GLuint program, GLenum interface, GLuint index) {
    GLint values[2] = {0};
    /* ES 3.0 has uniform blocks, and no program resources. */
    if (interface == GL_UNIFORM_BLOCK) {
        gl.GetActiveUniformBlockiv(program, index, GL_UNIFORM_BLOCK_BINDING, &values[0]);
        gl.GetActiveUniformBlockiv(program, index, GL_UNIFORM_BLOCK_DATA_SIZE, &values[1]);
    } else {
        gl.GetProgramResourceiv(program, interface, index, 2,
                                (GLenum[]){GL_BUFFER_BINDING, GL_BUFFER_DATA_SIZE}, 2, NULL,
                                values);
    }
    return (struct program_block){(GLuint)values[0], values[1]};
}

GLuint program_for_stage(GLenum stage) {
    GLint program = gl_integer(GL_CURRENT_PROGRAM);
    GLint pipeline = program ? 0 : gl_integer(GL_PROGRAM_PIPELINE_BINDING);
    if (pipeline)
        gl.GetProgramPipelineiv((GLuint)pipeline, stage, &program);
    return (GLuint)program;
}

int programs_running(bool is_dispatch, GLuint programs[PROGRAM_MAX_STAGES]) {
    static const GLenum stages[PROGRAM_MAX_STAGES] = {GL_VERTEX_SHADER, GL_TESS_CONTROL_SHADER,
                                                      GL_TESS_EVALUATION_SHADER, GL_GEOMETRY_SHADER,
                                                      GL_FRAGMENT_SHADER};
    int count = 0;
    if (is_dispatch || gl_integer(GL_CURRENT_PROGRAM))
        return (programs[0] = program_for_stage(GL_COMPUTE_SHADER)) != 0;
    for (size_t i = 0; i < PROGRAM_MAX_STAGES; i++) {
        GLuint program = program_for_stage(stages[i]);
        if (program && (!count || programs[count - 1] != program))
            programs[count++] = program;
    }
    return count;
}
