#include "replay/shader/link.h"
#include <string.h>

bool link_text(GLuint program, const struct program_text *text) {
    GLuint own[REPAIR_MAX_STAGES], made[REPAIR_MAX_STAGES];
    GLsizei own_count = 0;
    gl.GetAttachedShaders(program, REPAIR_MAX_STAGES, &own_count, own);
    for (GLsizei i = 0; i < own_count; i++)
        gl.DetachShader(program, own[i]);
    for (int i = 0; i < text->count; i++) {
        const struct bytes *source = &text->stages[i].text;
        made[i] = gl.CreateShader(text->stages[i].stage);
        gl.ShaderSource(made[i], 1, &(const char *){source->size ? (char *)source->data : ""},
                        &(GLint){(GLint)source->size});
        gl.CompileShader(made[i]);
        gl.AttachShader(program, made[i]);
    }
    gl.LinkProgram(program);
    bool links = gl_program_parameter(program, GL_LINK_STATUS);
    for (int i = 0; i < text->count; i++) {
        gl.DetachShader(program, made[i]);
        gl.DeleteShader(made[i]);
    }
    for (GLsizei i = 0; i < own_count; i++)
        gl.AttachShader(program, own[i]);
    return links;
}

void link_read_log(GLuint program, char *log, GLsizei size) {
    GLuint shaders[REPAIR_MAX_STAGES];
    GLsizei count = 0;
    gl.GetProgramInfoLog(program, size, NULL, log);
    gl.GetAttachedShaders(program, COUNT_OF(shaders), &count, shaders);
    for (GLsizei i = 0; i < count; i++) {
        if (!gl_shader_parameter(shaders[i], GL_COMPILE_STATUS))
            gl.GetShaderInfoLog(shaders[i], size, NULL, log);
    }
    log[strcspn(log, "\n")] = '\0';
}

struct repair_host link_host(bool (*links)(void *data, const struct repair *repair), void *data) {
    const char *extensions = (const char *)gl.GetString(GL_EXTENSIONS);
    return (struct repair_host){extensions ? extensions : "",
                                300 + 10 * gl_integer(GL_MINOR_VERSION), links, data};
}
