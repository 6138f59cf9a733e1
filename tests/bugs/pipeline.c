/* usage: pipeline STEP...
 *
 * Runs the steps of a compute pipeline, for tests/e2e/test_hazards.py. A step is a word of the
 * table at the end, followed by its arguments. The step "start" makes a context in which storage
 * bindings 0 and 1 hold 256 floats of 1, and image units 0 and 1 hold RGBA8 textures of 32x24. The
 * second texture is also on texture unit 0, and the first on unit 1. */
#include "setup.h"
#include <EGL/egl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    WIDTH = 32,
    HEIGHT = 24,
    FLOATS = 256
};

static GLuint buffers[2], textures[2];

static GLuint number(const char *word) {
    return (GLuint)strtoul(word, NULL, 0);
}

static void start(char **words) {
    GLfloat ones[FLOATS];
    GLubyte gray[WIDTH * HEIGHT * 4];
    (void)words;
    for (int i = 0; i < FLOATS; i++)
        ones[i] = 1;
    memset(gray, 128, sizeof gray);
    window_open(WIDTH, HEIGHT);
    glGenBuffers(2, buffers);
    glGenTextures(2, textures);
    for (GLuint i = 0; i < 2; i++) {
        glBindBufferBase(GL_SHADER_STORAGE_BUFFER, i, buffers[i]);
        glBufferData(GL_SHADER_STORAGE_BUFFER, sizeof ones, ones, GL_DYNAMIC_COPY);
        glActiveTexture(GL_TEXTURE1 - i);
        glBindTexture(GL_TEXTURE_2D, textures[i]);
        glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, WIDTH, HEIGHT);
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, gray);
        glBindImageTexture(i, textures[i], 0, GL_FALSE, 0, GL_READ_WRITE, GL_RGBA8);
    }
    glClear(GL_COLOR_BUFFER_BIT);
}

static void compute(char **words) {
    GLuint program = glCreateShaderProgramv(GL_COMPUTE_SHADER, 1, (const char **)words);
    char log[1024] = "";
    GLint is_linked;
    glGetProgramiv(program, GL_LINK_STATUS, &is_linked);
    if (!is_linked) {
        glGetProgramInfoLog(program, sizeof log, NULL, log);
        fprintf(stderr, "cannot link:\n%s\n%s\n", words[0], log);
        exit(EXIT_FAILURE);
    }
    glUseProgram(program);
}

static void dispatch(char **words) {
    glDispatchCompute(number(words[0]), number(words[1]), 1);
}

static void dispatch_indirect(char **words) {
    glBindBuffer(GL_DISPATCH_INDIRECT_BUFFER, buffers[0]);
    glDispatchComputeIndirect(number(words[0]));
}

static void set_pair(char **words) {
    glUniform2i(uniform(words[0]), (GLint)number(words[1]), (GLint)number(words[2]));
}

static void barrier(char **words) {
    glMemoryBarrier(number(words[0]));
}

static void draw(char **words) {
    glUseProgram(program_create("show", words[0], words[1]));
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

static void use_as_vertices(char **words) {
    glBindBuffer(GL_ARRAY_BUFFER, buffers[0]);
    glVertexAttribPointer(0, 1, GL_FLOAT, GL_FALSE, 0, (const void *)(size_t)number(words[0]));
    glEnableVertexAttribArray(0);
}

static void map(char **words) {
    glBindBuffer(GL_COPY_READ_BUFFER, buffers[0]);
    glMapBufferRange(GL_COPY_READ_BUFFER, number(words[0]), 4, GL_MAP_READ_BIT);
    glUnmapBuffer(GL_COPY_READ_BUFFER);
}

/* Before "start". */
static void choose_desktop(char **words) {
    (void)words;
    eglBindAPI(EGL_OPENGL_API);
}

static void download(char **words) {
    GLfloat value;
    glBindBuffer(GL_COPY_READ_BUFFER, buffers[0]);
    ((void (*)(GLenum, GLintptr, GLsizeiptr, void *))eglGetProcAddress("glGetBufferSubData"))(
        GL_COPY_READ_BUFFER, number(words[0]), sizeof value, &value);
}

static void read_image(char **words) {
    GLuint framebuffer;
    GLubyte pixel[4];
    (void)words;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, textures[0],
                           0);
    glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixel);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);
}

static void swap(char **words) {
    (void)words;
    window_swap();
}

int main(int argc, char **argv) {
    static const struct step {
        const char *name;
        int argument_count;
        void (*run)(char **words);
    } steps[] = {{"start", 0, start},       {"compute", 1, compute},
                 {"dispatch", 2, dispatch}, {"indirect", 1, dispatch_indirect},
                 {"set", 3, set_pair},      {"barrier", 1, barrier},
                 {"draw", 2, draw},         {"vertices", 1, use_as_vertices},
                 {"map", 1, map},           {"read", 0, read_image},
                 {"swap", 0, swap},         {"desktop", 0, choose_desktop},
                 {"download", 1, download}, {0}};
    for (int i = 1; i < argc;) {
        const struct step *step = steps;
        while (step->name && strcmp(step->name, argv[i]) != 0)
            step++;
        if (!step->name || i + step->argument_count >= argc) {
            fprintf(stderr, "cannot run the step %s.\n", argv[i]);
            return 2;
        }
        step->run(argv + i + 1);
        i += 1 + step->argument_count;
    }
    return 0;
}
