#include "inputs.h"
#include <GLES2/gl2ext.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#define UNITS 4

static void fill_texture(GLuint texture, int seed) {
    GLubyte texels[5 * 3 * 4];
    for (size_t i = 0; i < sizeof texels; i++)
        texels[i] = (GLubyte)(i * i * 7 + (size_t)seed * 61);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 5, 3, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
}

void inputs_make_textures(EGLDisplay display, EGLContext context) {
    PFNGLEGLIMAGETARGETTEXTURE2DOESPROC attach =
        (PFNGLEGLIMAGETARGETTEXTURE2DOESPROC)eglGetProcAddress("glEGLImageTargetTexture2DOES");
    for (int unit = 0; unit < UNITS; unit++) {
        GLuint textures[3];
        glGenTextures(3, textures);
        glActiveTexture(GL_TEXTURE0 + (GLenum)unit);
        fill_texture(textures[0], UNITS + unit);
        glBindTexture(GL_TEXTURE_EXTERNAL_OES, textures[1]);
        attach(GL_TEXTURE_EXTERNAL_OES, eglCreateImage(display, context, EGL_GL_TEXTURE_2D,
                                                       (void *)(uintptr_t)textures[0], NULL));
        fill_texture(textures[2], unit);
    }
}

static void set_uniform(GLuint program, const char *name, GLenum type, GLint *unit) {
    GLint location = glGetUniformLocation(program, name);
    GLfloat values[4];
    unsigned hash = 0;
    for (const char *at = name; *at; at++)
        hash = hash * 31 + (unsigned)*at;
    for (unsigned i = 0; i < 4; i++)
        values[i] = strstr(name, "zeroed") ? 0 : (GLfloat)((hash + 3 * i) % 7 + 1) / 8;
    if (type == GL_FLOAT)
        glProgramUniform1fv(program, location, 1, values);
    else if (type == GL_FLOAT_VEC4)
        glProgramUniform4fv(program, location, 1, values);
    else if (type == GL_INT)
        glProgramUniform1i(program, location, 2);
    else
        glProgramUniform1i(program, location, (*unit)++);
}

/* Every block starts at binding 0. */
static void feed_blocks(GLuint program) {
    GLint count;
    GLuint buffer;
    glGetProgramiv(program, GL_ACTIVE_UNIFORM_BLOCKS, &count);
    if (!count)
        return;
    glGenBuffers(1, &buffer);
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, buffer);
    glBufferData(GL_UNIFORM_BUFFER, sizeof(GLfloat[4]), (GLfloat[4]){0}, GL_STATIC_DRAW);
}

void inputs_set_uniforms(GLuint program) {
    GLint count, size, unit = 0;
    feed_blocks(program);
    glGetProgramiv(program, GL_ACTIVE_UNIFORMS, &count);
    for (GLint i = 0; i < count; i++) {
        char name[128];
        GLsizei length;
        GLenum type;
        glGetActiveUniform(program, (GLuint)i, sizeof name - 16, &length, &size, &type, name);
        for (GLint element = 0; element < size && !strstr(name, "kept"); element++) {
            if (element)
                snprintf(name + length - 3, 16, "[%d]", element);
            set_uniform(program, name, type, &unit);
        }
    }
}

void inputs_set_attributes(GLuint program) {
    static const GLfloat corners[] = {-1, -1, 1, -1, -1, 1, 1, 1},
                         shades[] = {0, 0.25f, 1, 0, 0.5f, 1, 0.75f, 0.5f};
    GLint count, size;
    glGetProgramiv(program, GL_ACTIVE_ATTRIBUTES, &count);
    for (GLint i = 0; i < count; i++) {
        char name[128];
        GLenum type;
        glGetActiveAttrib(program, (GLuint)i, sizeof name, NULL, &size, &type, name);
        GLuint location = (GLuint)glGetAttribLocation(program, name);
        glVertexAttribPointer(location, 2, GL_FLOAT, GL_FALSE, 0,
                              strcmp(name, "position") == 0 ? corners : shades);
        glEnableVertexAttribArray(location);
    }
}
