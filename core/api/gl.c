#include "core/api/gl.h"

struct gl_api gl;

void gl_load(api_function (*lookup)(const char *name)) {
#define FUNCTION(result, name, parameters)                                                         \
    gl.name = (result(*) parameters)lookup("gl" #name); /* NOLINT */
#include "gl_functions.h"
#undef FUNCTION
}

GLint gl_integer(GLenum pname) {
    GLint value = 0;
    gl.GetIntegerv(pname, &value);
    return value;
}

GLint gl_indexed_integer(GLenum pname, GLuint index) {
    GLint value = 0;
    gl.GetIntegeri_v(pname, index, &value);
    return value;
}

GLint64 gl_indexed_integer64(GLenum pname, GLuint index) {
    GLint64 value = 0;
    gl.GetInteger64i_v(pname, index, &value);
    return value;
}

GLint64 gl_buffer_parameter(GLenum target, GLenum pname) {
    GLint64 value = 0;
    gl.GetBufferParameteri64v(target, pname, &value);
    return value;
}

GLint gl_texture_parameter(GLenum target, GLenum pname) {
    GLint value = 0;
    gl.GetTexParameteriv(target, pname, &value);
    return value;
}

GLint gl_level_parameter(GLenum target, GLint level, GLenum pname) {
    GLint value = 0;
    gl.GetTexLevelParameteriv(target, level, pname, &value);
    return value;
}

GLint gl_attachment_parameter(GLenum target, GLenum attachment, GLenum pname) {
    GLint value = 0;
    gl.GetFramebufferAttachmentParameteriv(target, attachment, pname, &value);
    return value;
}

GLint gl_attribute_parameter(GLuint index, GLenum pname) {
    GLint value = 0;
    gl.GetVertexAttribiv(index, pname, &value);
    return value;
}

GLint gl_program_parameter(GLuint program, GLenum pname) {
    GLint value = 0;
    gl.GetProgramiv(program, pname, &value);
    return value;
}

GLint gl_shader_parameter(GLuint shader, GLenum pname) {
    GLint value = 0;
    gl.GetShaderiv(shader, pname, &value);
    return value;
}

bool gl_feedback_is_recording(void) {
    return gl_integer(GL_TRANSFORM_FEEDBACK_ACTIVE) && !gl_integer(GL_TRANSFORM_FEEDBACK_PAUSED);
}

void gl_set_enabled(GLenum name, bool is_on) {
    (is_on ? gl.Enable : gl.Disable)(name);
}

void gl_await_stores(void) {
    gl.MemoryBarrier(GL_ALL_BARRIER_BITS);
    gl_take_error();
}

GLenum gl_take_error(void) {
    GLenum first = gl.GetError();
    /* Bounded, because a lost context may report its loss for ever. */
    for (int flags = 0; first && flags < 8 && gl.GetError(); flags++) {
    }
    return first;
}

GLenum gl_buffer_binding(GLenum target) {
    static const GLenum bindings[][2] = {
        {GL_ARRAY_BUFFER, GL_ARRAY_BUFFER_BINDING},
        {GL_ELEMENT_ARRAY_BUFFER, GL_ELEMENT_ARRAY_BUFFER_BINDING},
        {GL_UNIFORM_BUFFER, GL_UNIFORM_BUFFER_BINDING},
        {GL_PIXEL_UNPACK_BUFFER, GL_PIXEL_UNPACK_BUFFER_BINDING},
        {GL_PIXEL_PACK_BUFFER, GL_PIXEL_PACK_BUFFER_BINDING},
        {GL_COPY_READ_BUFFER, GL_COPY_READ_BUFFER_BINDING},
        {GL_COPY_WRITE_BUFFER, GL_COPY_WRITE_BUFFER_BINDING},
        {GL_SHADER_STORAGE_BUFFER, GL_SHADER_STORAGE_BUFFER_BINDING},
        {GL_ATOMIC_COUNTER_BUFFER, GL_ATOMIC_COUNTER_BUFFER_BINDING},
        {GL_TRANSFORM_FEEDBACK_BUFFER, GL_TRANSFORM_FEEDBACK_BUFFER_BINDING},
        {GL_DRAW_INDIRECT_BUFFER, GL_DRAW_INDIRECT_BUFFER_BINDING},
        {GL_DISPATCH_INDIRECT_BUFFER, GL_DISPATCH_INDIRECT_BUFFER_BINDING},
        {GL_TEXTURE_BUFFER, GL_TEXTURE_BUFFER_BINDING},
        {GL_QUERY_BUFFER, GL_QUERY_BUFFER_BINDING},
        {GL_PARAMETER_BUFFER, GL_PARAMETER_BUFFER_BINDING},
    };
    for (size_t i = 0; i < COUNT_OF(bindings); i++) {
        if (bindings[i][0] == target)
            return bindings[i][1];
    }
    return 0;
}
