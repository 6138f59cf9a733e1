/* usage: shader_case FOLDER [WAY [NAME]]
 * Draws two frames with the shaders FOLDER/vertex and FOLDER/fragment, built in frame 0. WAY is:
 *   deleted     the shaders are detached and deleted after the link
 *   separable   a pipeline of two programs from glCreateShaderProgramv
 *   bound       attribute NAME is bound to location 7
 *   feedback    output NAME, a vec2, is captured, and a second draw takes it as its positions
 *   failed      the link is meant to fail, and nothing is drawn */
#include "inputs.h"
#include <EGL/eglext.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *folder, *way = "", *name;

static bool is_way(const char *word) {
    return strcmp(way, word) == 0;
}

static void require(bool is_true, const char *what) {
    if (!is_true) {
        fprintf(stderr, "shader_case: %s\n", what);
        exit(1);
    }
}

static const char *read_source(GLenum stage, GLint *size) {
    static char text[1 << 20];
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", folder, stage == GL_VERTEX_SHADER ? "vertex" : "fragment");
    FILE *file = fopen(path, "rb");
    require(file, path);
    *size = (GLint)fread(text, 1, sizeof text - 1, file);
    text[*size] = '\0';
    fclose(file);
    return text;
}

static GLuint checked(GLuint program) {
    char log[1024] = "";
    GLint is_linked;
    glGetProgramiv(program, GL_LINK_STATUS, &is_linked);
    glGetProgramInfoLog(program, sizeof log, NULL, log);
    require(is_linked != is_way("failed"), log);
    return program;
}

static GLuint attach_shader(GLuint program, GLenum stage) {
    char log[1024] = "";
    GLint size;
    GLuint shader = glCreateShader(stage);
    const char *source = read_source(stage, &size);
    glShaderSource(shader, 1, &source, &size);
    glCompileShader(shader);
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    fputs(log, stderr);
    glAttachShader(program, shader);
    return shader;
}

static GLuint use_program(void) {
    GLuint program = glCreateProgram(), shaders[2];
    shaders[0] = attach_shader(program, GL_VERTEX_SHADER);
    shaders[1] = attach_shader(program, GL_FRAGMENT_SHADER);
    if (is_way("bound"))
        glBindAttribLocation(program, 7, name);
    if (is_way("feedback"))
        glTransformFeedbackVaryings(program, 1, &name, GL_INTERLEAVED_ATTRIBS);
    glLinkProgram(program);
    checked(program);
    for (int i = 0; i < 2 && is_way("deleted"); i++) {
        glDetachShader(program, shaders[i]);
        glDeleteShader(shaders[i]);
    }
    if (!is_way("failed"))
        glUseProgram(program);
    inputs_set_uniforms(program);
    return program;
}

static GLuint use_stage(GLuint pipeline, GLenum stage, GLbitfield bit) {
    GLint size;
    const char *source = read_source(stage, &size);
    GLuint program = checked(glCreateShaderProgramv(stage, 1, &source));
    glUseProgramStages(pipeline, bit, program);
    inputs_set_uniforms(program);
    return program;
}

static GLuint use_pipeline(void) {
    GLuint pipeline;
    glGenProgramPipelines(1, &pipeline);
    glBindProgramPipeline(pipeline);
    use_stage(pipeline, GL_FRAGMENT_SHADER, GL_FRAGMENT_SHADER_BIT);
    return use_stage(pipeline, GL_VERTEX_SHADER, GL_VERTEX_SHADER_BIT);
}

static void feed_back_positions(GLuint program) {
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, buffer);
    glBufferData(GL_TRANSFORM_FEEDBACK_BUFFER, 8 * sizeof(GLfloat), NULL, GL_STREAM_COPY);
    glBeginTransformFeedback(GL_POINTS);
    glDrawArrays(GL_POINTS, 0, 4);
    glEndTransformFeedback();
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glVertexAttribPointer((GLuint)glGetAttribLocation(program, "position"), 2, GL_FLOAT, GL_FALSE,
                          0, NULL);
    glBindBuffer(GL_ARRAY_BUFFER, 0);
}

int main(int count, char **words) {
    const EGLint wanted[] = {EGL_SURFACE_TYPE,
                             EGL_PBUFFER_BIT,
                             EGL_RENDERABLE_TYPE,
                             EGL_OPENGL_ES3_BIT,
                             EGL_BUFFER_SIZE,
                             24,
                             EGL_NONE};
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    EGLConfig config = NULL;
    EGLint found = 0;
    require(count > 1, "name a folder");
    folder = words[1];
    way = count > 2 ? words[2] : way;
    name = words[count - 1];
    require(eglInitialize(display, NULL, NULL) &&
                eglChooseConfig(display, wanted, &config, 1, &found) && found,
            "no EGL");
    EGLSurface surface = eglCreatePbufferSurface(
        display, config, (EGLint[]){EGL_WIDTH, 32, EGL_HEIGHT, 32, EGL_NONE});
    EGLContext context = eglCreateContext(display, config, EGL_NO_CONTEXT,
                                          (EGLint[]){EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE});
    require(eglMakeCurrent(display, surface, surface, context), "no context");
    inputs_make_textures(display, context);
    GLuint program = is_way("separable") ? use_pipeline() : use_program();
    for (int frame = 0; frame < 2; frame++) {
        inputs_set_attributes(program);
        if (is_way("feedback"))
            feed_back_positions(program);
        glClear(GL_COLOR_BUFFER_BIT);
        if (!is_way("failed"))
            glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
        eglSwapBuffers(display, surface);
    }
    require(!glGetError(), "a GL error");
    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    return !eglTerminate(display);
}
