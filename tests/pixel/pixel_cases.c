/* Four 32x32 frames for pixel history and overlays. test_pixel.py says what each draw should do.
 */
#include "setup.h"
#include <stddef.h>

#define SIDE 32

/* Its names are ones that later versions of GLSL keep for themselves. */
static const char old_vertex[] =
    "attribute vec4 sample;\nvarying float flat_shade;\n"
    "void main() { flat_shade = sample.w; gl_Position = vec4(sample.xyz, 1); }\n";
static const char old_fragment[] =
    "precision highp float;\nvarying float flat_shade;\nuniform vec3 shared;\n"
    "void main() { if (flat_shade < 0.0) discard; gl_FragColor = vec4(shared * flat_shade, 1); }\n";

static const char box_vertex[] = GLSL "uniform vec4 box;\n"
                                      "void main() { gl_Position = vec4(mix(box.xy, box.zw, "
                                      "vec2(gl_VertexID & 1, gl_VertexID >> 1)), 0, 1); }\n";

static GLuint layers, plain, sloped, counting, two_outputs;

static void draw_box(float left, float bottom, float right, float top, int instances) {
    glUniform4f(uniform("box"), 2 * left / SIDE - 1, 2 * bottom / SIDE - 1, 2 * right / SIDE - 1,
                2 * top / SIDE - 1);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, instances);
}

/* Five triangles over the whole window, in one draw from client memory. */
static void draw_layers(void) {
    static const float depths[] = {0, 0.5f, -0.9f, -0.5f, -0.9f},
                       shades[] = {0.2f, 0.4f, -1, 0.8f, 1};
    float corners[COUNT_OF(depths)][3][4];
    for (size_t i = 0; i < COUNT_OF(depths); i++) {
        for (int corner = 0; corner < 3; corner++) {
            int is_clockwise = i == 4;
            corners[i][corner][is_clockwise] = corner == 1 ? 3 : -1;
            corners[i][corner][!is_clockwise] = corner == 2 ? 3 : -1;
            corners[i][corner][2] = depths[i];
            corners[i][corner][3] = shades[i];
        }
    }
    glUseProgram(layers);
    glUniform3f(uniform("shared"), 1, 0.5f, 0);
    glVertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, 0, corners);
    glEnableVertexAttribArray(0);
    glDrawArrays(GL_TRIANGLES, 0, 3 * COUNT_OF(depths));
    glDisableVertexAttribArray(0);
}

static void draw_tests(void) {
    GLuint query, buffer;
    glGenQueries(1, &query);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_CULL_FACE);
    glBeginQuery(GL_ANY_SAMPLES_PASSED, query);
    draw_layers();
    glEndQuery(GL_ANY_SAMPLES_PASSED);

    glUseProgram(sloped);
    draw_box(0, 0, SIDE, 4, 1);
    glDisable(GL_DEPTH_TEST);

    glUseProgram(plain);
    glEnable(GL_STENCIL_TEST);
    glStencilFunc(GL_GREATER, 2, 0xff);
    glStencilOp(GL_KEEP, GL_KEEP, GL_INCR);
    draw_box(8, 8, 16, 16, 3);
    draw_box(8, 8, 24, 16, 1);
    glDisable(GL_STENCIL_TEST);

    draw_box(30, 30, 31, 31, 2000);

    glGenBuffers(1, &buffer);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, buffer);
    glBufferData(GL_SHADER_STORAGE_BUFFER, sizeof(GLuint), &(GLuint){0}, GL_DYNAMIC_COPY);
    glUseProgram(counting);
    draw_box(0, 28, 4, 32, 1);
}

static GLuint make_texture(GLenum format) {
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexStorage2D(GL_TEXTURE_2D, 1, format, SIDE, SIDE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    return texture;
}

/* Textures 1, 2 and 3 are written in every way there is, at GL's pixel 4, 6. */
static void write_textures(void) {
    static const GLubyte first[] = {10, 20, 30, 40}, second[] = {50, 60, 70, 80};
    GLuint framebuffer, colors = make_texture(GL_RGBA8), numbers = make_texture(GL_RGBA32I),
                        source = make_texture(GL_RGBA8);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, second);
    glBindTexture(GL_TEXTURE_2D, colors);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 4, 6, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, first);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 5, 6, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, first);
    glCopyImageSubData(source, GL_TEXTURE_2D, 0, 0, 0, 0, colors, GL_TEXTURE_2D, 0, 4, 6, 0, 1, 1,
                       1);

    GLuint program = glCreateShaderProgramv(
        GL_COMPUTE_SHADER, 1,
        (const char *[]){GLSL
                         "layout(local_size_x = 1) in;\n"
                         "layout(rgba8) writeonly uniform highp image2D target;\n"
                         "void main() { imageStore(target, ivec2(4, 6), vec4(1, 0, 1, 1)); }\n"});
    glUseProgram(program);
    glBindImageTexture(0, colors, 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_RGBA8);
    glDispatchCompute(1, 1, 1);
    glMemoryBarrier(GL_ALL_BARRIER_BITS);

    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, colors, 0);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT1, GL_TEXTURE_2D, numbers, 0);
    glDrawBuffers(2, (GLenum[]){GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1});
    glClearBufferiv(GL_COLOR, 1, (GLint[]){1, 2, 3, 4});
    glUseProgram(two_outputs);
    draw_box(0, 0, 8, 8, 1);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    glBlitFramebuffer(0, 0, 8, 8, 0, 0, 16, 16, GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

/* The box ends in the middle of column 8, which leaves it two of four samples. */
static void draw_samples(void) {
    static const GLenum formats[][2] = {{GL_RGBA16F, GL_COLOR_ATTACHMENT0},
                                        {GL_DEPTH_COMPONENT16, GL_DEPTH_ATTACHMENT}};
    GLuint framebuffer, renderbuffer;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        glGenRenderbuffers(1, &renderbuffer);
        glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
        glRenderbufferStorageMultisample(GL_RENDERBUFFER, 4, formats[i][0], SIDE, SIDE);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, formats[i][1], GL_RENDERBUFFER, renderbuffer);
    }
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glEnable(GL_DEPTH_TEST);
    glUseProgram(plain);
    draw_box(0, 0, 8.5f, SIDE, 1);
    draw_box(0, 0, SIDE, SIDE, 1);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

/* A geometry shader fills layer 0 with red and layer 1 with green. */
static void draw_layered(void) {
    static const char *const geometry =
        "#version 310 es\n#extension GL_EXT_geometry_shader : require\n"
        "layout(triangles, invocations = 2) in;\nlayout(triangle_strip, max_vertices = 3) "
        "out;\nflat out int layer;\n"
        "void main() {\n"
        "    for (int i = 0; i < 3; i++) {\n"
        "        gl_Layer = layer = gl_InvocationID;\n"
        "        gl_Position = gl_in[i].gl_Position;\n"
        "        EmitVertex();\n"
        "    }\n"
        "}\n";
    GLuint texture, framebuffer, program = glCreateProgram();
    const char *const sources[] = {box_vertex, geometry,
                                   GLSL "flat in highp int layer;\nout vec4 color;\nvoid main() { "
                                        "color = vec4(1 - layer, layer, 0, 1); }\n"};
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        GLuint shader =
            glCreateShader((GLenum[]){GL_VERTEX_SHADER, GL_GEOMETRY_SHADER, GL_FRAGMENT_SHADER}[i]);
        glShaderSource(shader, 1, &sources[i], NULL);
        glCompileShader(shader);
        glAttachShader(program, shader);
    }
    glLinkProgram(program);
    glUseProgram(program);
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D_ARRAY, texture);
    glTexStorage3D(GL_TEXTURE_2D_ARRAY, 1, GL_RGBA8, SIDE, SIDE, 2);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture, 0);
    draw_box(0, 0, 8, 8, 1);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

int main(void) {
    static void (*const frames[])(void) = {draw_tests, write_textures, draw_samples, draw_layered};

    window_open(SIDE, SIDE);
    layers = program_create("layers", old_vertex, old_fragment);
    plain = program_create("plain", box_vertex,
                           GLSL "out vec4 color;\nvoid main() { color = vec4(0, 1, 0, 1); }\n");
    sloped = program_create(
        "sloped", box_vertex,
        GLSL "out vec4 color;\n"
             "void main() { color = vec4(0, 0, 1, 1); gl_FragDepth = gl_FragCoord.x / 32.0; }\n");
    counting =
        program_create("counting", box_vertex,
                       GLSL "layout(binding = 0) buffer Tally { uint count; };\nout vec4 color;\n"
                            "void main() { atomicAdd(count, 1u); color = vec4(1); }\n");
    two_outputs = program_create(
        "two outputs", box_vertex,
        GLSL "layout(location = 0) out vec4 color;\nlayout(location = 1) out highp ivec4 number;\n"
             "void main() { color = vec4(0.2, 0.4, 0.6, 1); number = ivec4(-7, 8, 9, 100000); }\n");
    for (size_t i = 0; i < COUNT_OF(frames); i++) {
        frames[i]();
        window_swap();
    }
    return 0;
}
