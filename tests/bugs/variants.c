/* One scene, and ways to change it, for tests/e2e/test_diff.py.
 *
 * usage: variants [WORD...]
 *
 * 0-1   clear a 16x16 "canvas", and paint its left half
 * 2-3   clear the 32x32 window, twice
 * 4-11  paint 8x8 tiles in its lower half; the planted differences are in draw 9
 * 12    copies the canvas to its top left quarter
 * 13    a dispatch, which fills a buffer
 *
 * "shifted" changes no output. It gives other names, units, bindings, attribute locations and
 * strides, adds calls, lacks draw 2, and has two more draws at the start and one before draw 6.
 * "crowd" puts 1,500 small draws before the dispatch, to which "shifted" adds 400 more. */
#include "../bugs/setup.h"
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#define PLANTED_TILE 5

static char **words;
static GLuint shift; /* 1 under "shifted" */

static bool has(const char *word) {
    for (char **given = words; *given; given++) {
        if (strcmp(*given, word) == 0)
            return true;
    }
    return false;
}

struct look {
    GLuint program, texture, light, vertices;
    GLsizei instances;
};

static GLuint create_texture(const char *label, GLsizei side, bool has_flaw) {
    GLubyte texels[16 * 16 * 4];
    GLuint names[2];
    memset(texels, 255, sizeof texels);
    texels[4] = has_flaw ? 155 : 255;
    glGenTextures(1 + (GLsizei)shift, names);
    glBindTexture(GL_TEXTURE_2D, names[shift]);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, side, side, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glObjectLabel(GL_TEXTURE, names[shift], -1, label);
    return names[shift];
}

static GLuint create_buffer(const void *data, GLsizeiptr size) {
    GLuint names[2];
    glGenBuffers(1 + (GLsizei)shift, names);
    glBindBuffer(GL_ARRAY_BUFFER, names[shift]);
    glBufferData(GL_ARRAY_BUFFER, size, data, GL_DYNAMIC_DRAW);
    return names[shift];
}

static GLuint create_framebuffer(GLuint texture) {
    GLuint framebuffer;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
    return framebuffer;
}

static struct look create_look(bool is_planted) {
    char fragment[512];
    GLfloat corners[4][4] = {{0, 0}, {1, 0}, {0, 1}, {1, 1}}, packed[16] = {0};
    corners[3][0] = is_planted && has("vertices") ? 0.5f : 1;
    for (size_t i = 0; i < 4; i++)
        memcpy(packed + i * (2 + 2 * shift), corners[i], 2 * sizeof(GLfloat));
    snprintf(fragment, sizeof fragment,
             GLSL "in vec2 at; out vec4 color; uniform sampler2D picture;\n"
                  "%suniform vec4 tint;\n"
                  "layout(std140) uniform Light { float gain; };\n"
                  "void main() {\n"
                  "    color = texture(picture, at) * tint;\n"
                  "    color.rgb *= %s;\n"
                  "}\n",
             has("relocated") ? "layout(location = 9) " : "",
             is_planted && has("shader") ? "gain * 0.5" : "gain");
    GLuint program = program_create("tile",
                                    GLSL "in vec2 corner; uniform vec4 box; out vec2 at;\n"
                                         "void main() { at = corner;\n"
                                         "gl_Position = vec4(box.xy + corner * box.zw, 0, 1); }\n",
                                    fragment);
    glBindAttribLocation(program, 3 * shift, "corner");
    glLinkProgram(program);
    glUniformBlockBinding(program, 0, shift);
    GLuint texture = create_texture("tile", 2, is_planted && has("texture"));
    GLuint light = create_buffer((GLfloat[4]){is_planted && has("buffer") ? 0.5f : 1}, 16);
    return (struct look){program, texture, light, create_buffer(packed, sizeof packed),
                         is_planted && has("heavy") ? 500 : 1};
}

static void paint(struct look look, const GLfloat box[4], float red, float green) {
    glUseProgram(look.program);
    glActiveTexture(GL_TEXTURE0 + shift);
    glBindTexture(GL_TEXTURE_2D, look.texture);
    glUniform1i(uniform("picture"), (GLint)shift);
    glUniform4fv(uniform("box"), 1, box);
    glUniform4f(uniform("tint"), red, green, 0, 1);
    glBindBufferBase(GL_UNIFORM_BUFFER, shift, look.light);
    glBindBuffer(GL_ARRAY_BUFFER, look.vertices);
    glVertexAttribPointer(3 * shift, 2, GL_FLOAT, GL_FALSE, 8 + 8 * (GLsizei)shift, NULL);
    glEnableVertexAttribArray(3 * shift);
    if (shift) {
        glPixelStorei(GL_PACK_ALIGNMENT, 1);
        glDepthFunc(GL_GREATER);
        glGetError();
    }
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, look.instances);
}

static void clear(GLuint framebuffer, GLsizei side) {
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glViewport(0, 0, side, side);
    glClearColor(0, 0, 0.4f, 1);
    glClear(GL_COLOR_BUFFER_BIT);
}

static void paint_tiles(struct look plain, struct look planted, int frame) {
    glBlendFunc(GL_ONE, GL_ONE);
    for (int tile = 0; tile < 8; tile++) {
        bool is_planted = tile == PLANTED_TILE;
        GLfloat box[] = {(float)(tile % 4) / 2 - 1, tile < 4 ? -1 : -0.5f, 0.5f, 0.5f};
        if (tile == 2 && (shift || has("extra")))
            paint(plain, (GLfloat[]){0, 0, has("extra") ? 0.25f : 0, 0.25f}, 1, 1);
        (is_planted && has("state") ? glEnable : glDisable)(GL_BLEND);
        paint(is_planted ? planted : plain, box, is_planted && has("uniform") ? 0.25f : 0.8f,
              tile == 7 ? 0.2f * (float)frame : 0.4f);
    }
}

static void paint_crowd(struct look look) {
    for (int i = 0; i < 1500; i++) {
        for (int added = 0; shift && i == 300 && added < 400; added++)
            paint(look, (GLfloat[]){(float)added, 0, 0, 0}, 1, 1);
        paint(look, (GLfloat[]){(float)(i % 16) / 16, (float)(i / 16 % 16) / 16, 0.0625f, 0.0625f},
              i == 1000 && has("stray") ? 0 : 1, (float)i / 1500);
    }
}

static GLuint create_filler(void) {
    const char *source =
        GLSL "layout(local_size_x = 4) in; uniform uint step;\n"
             "layout(std430, binding = 0) buffer Table { uint rows[]; };\n"
             "void main() { uint i = gl_LocalInvocationIndex; rows[i] = i * step; }";
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, create_buffer((GLuint[4]){0}, 16));
    return glCreateShaderProgramv(GL_COMPUTE_SHADER, 1, &source);
}

int main(int argc, char **argv) {
    words = argv + (argc > 0);
    shift = has("shifted");
    window_open(32, 32);
    GLuint scratch = shift ? create_framebuffer(create_texture("scratch", 16, false)) : 0;
    struct look plain = create_look(false), planted = create_look(true), copy = plain;
    copy.texture = create_texture("canvas", 16, false);
    GLuint canvas = create_framebuffer(copy.texture), filler = create_filler();
    for (int frame = 0; frame < 3; frame++) {
        if (shift) {
            clear(scratch, 8);
            paint(plain, (GLfloat[]){0, 0, 1, 1}, 0, 1);
        }
        clear(canvas, 16);
        paint(plain, (GLfloat[]){-1, -1, 1, 2}, 1, has("canvas") ? 1 : 0);
        for (GLuint i = shift; i < 2; i++)
            clear(0, 32);
        paint_tiles(plain, planted, frame);
        paint(copy, (GLfloat[]){-1, 0, 1, 1}, 1, 1);
        if (has("crowd"))
            paint_crowd(plain);
        if (has("overlay"))
            paint(plain, (GLfloat[]){0.5f, 0.5f, 0.5f, 0.25f}, 1, 1);
        glUseProgram(filler);
        glUniform1ui(uniform("step"), has("storage") ? 3 : 2);
        glDispatchCompute(1, 1, 1);
        window_swap();
    }
    return 0;
}
