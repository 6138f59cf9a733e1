/* usage: fault NAME...
 *
 * Each case gets a new context and two frames: one to start up, and one to run in. See fault.h. */
#include "fault.h"
#include <stdio.h>
#include <string.h>

GLuint plain, textured;

void draw(void) {
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

void shift(float x, float y, float z, float w) {
    glUniform4f(uniform("shift"), x, y, z, w);
}

GLuint use_shader(const char *fragment) {
    GLuint program = program_create("special", VERTEX, fragment);
    glUseProgram(program);
    return program;
}

GLuint make_texture(GLenum format) {
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexStorage2D(GL_TEXTURE_2D, 1, format, SIZE, SIZE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    return texture;
}

GLuint make_framebuffer(GLenum point, GLenum format) {
    GLuint texture = make_texture(format), framebuffer;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, point, GL_TEXTURE_2D, texture, 0);
    return texture;
}

GLuint make_white(void) {
    GLubyte texels[SIZE * SIZE * 4];
    GLuint texture = make_texture(GL_RGBA8);
    memset(texels, 255, sizeof texels);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, SIZE, SIZE, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    return texture;
}

static const struct fault *find_fault(const char *name) {
    const struct fault *const lists[] = {drawing_faults, input_faults, legal_cases};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        for (const struct fault *fault = lists[i]; fault->name; fault++) {
            if (strcmp(fault->name, name) == 0)
                return fault;
        }
    }
    return NULL;
}

static void run_case(const struct fault *fault) {
    static const GLfloat corners[] = {-1, -1, 1, -1, -1, 1, 1, 1};
    GLuint buffer;
    window_open(SIZE, SIZE);
    textured =
        program_create("textured", VERTEX,
                       FRAGMENT("uniform sampler2D picture;", "color = texture(picture, place);"));
    plain = program_create("plain", VERTEX, FRAGMENT("uniform vec4 paint;", "color = paint;"));
    glUseProgram(plain);
    glUniform4f(uniform("paint"), 1, 0.5f, 0, 1);
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, sizeof corners, corners, GL_STATIC_DRAW);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(0);
    window_swap();

    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    glEnable(GL_DEPTH_TEST);
    draw();
    glDisable(GL_DEPTH_TEST);
    fault->run();
    window_swap();
}

int main(int argc, char **argv) {
    for (int i = 1; i < argc; i++) {
        const struct fault *fault = find_fault(argv[i]);
        if (!fault) {
            fprintf(stderr, "there is no case named %s.\n", argv[i]);
            return 2;
        }
        run_case(fault);
    }
    return 0;
}
