/* Tiny draws into a target of any size, for scripts/benchmark-analyses.py and the tests of what
 * analyses cost. No two draws have the same colour or depth. Settings:
 *   count=N            frames
 *   draws=N            in each frame
 *   programs=N         which the draws take in turn
 *   width=N, height=N  of the window, and of the target
 *   target=...         window, color (a texture, with depth), depth (alone) or samples
 *   shape=...          a name from `shapes`, or all
 *   stacked=1          all draws lie in one place
 *   fixed=1            a compatibility context, with no shaders
 *   corners=1          triangles are drawn as their corners, with ES's GL_NV_polygon_mode
 *   uploads=1          before each draw, texels go into the texture that it samples and draws to */
#define GL_GLEXT_PROTOTYPES
#include "../programs/setting.h"
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/gl.h>
#include <stdio.h>
#include <stdlib.h>

#define SIDE 16
#define MARGIN 24

enum shape {
    TRIANGLE,
    VIEWPORT,
    SCISSOR,
    SCATTERED, /* two triangles in opposite corners */
    POINT,     /* wider than its viewport */
    LINE,
    STRIP,
    BEHIND, /* one corner lies behind the eye */
    SHAPE_COUNT
};

static const char *const shapes[SHAPE_COUNT] = {"triangle", "viewport", "scissor", "scattered",
                                                "point",    "line",     "strip",   "behind"};

static struct {
    int width, height, program_count;
    bool is_fixed;
    GLuint *programs, sampled, drawn;
} scene;

static void attach(GLuint program, GLenum stage, const char *source) {
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
}

static GLuint make_program(int number) {
    char fragment[512];
    GLuint program = glCreateProgram();
    attach(program, GL_VERTEX_SHADER,
           "#version 300 es\nlayout(location = 0) in vec4 position;\n"
           "void main() { gl_Position = position; gl_PointSize = 21.0; }\n");
    snprintf(fragment, sizeof fragment,
             "#version 300 es\nprecision highp float;\nuniform vec4 tint;\nuniform sampler2D s;\n"
             "out vec4 color;\nvoid main() {\n"
             "    color = tint + texture(s, vec2(0)) / %d.0;\n}\n",
             100000 + number);
    attach(program, GL_FRAGMENT_SHADER, fragment);
    glLinkProgram(program);
    return program;
}

static GLuint make_texture(GLenum format, int width, int height) {
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexStorage2D(GL_TEXTURE_2D, 1, format, width, height);
    return texture;
}

static void make_target(void) {
    GLuint framebuffer, samples;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
    if (setting_is("target", "samples")) {
        glGenRenderbuffers(1, &samples);
        glBindRenderbuffer(GL_RENDERBUFFER, samples);
        glRenderbufferStorageMultisample(GL_RENDERBUFFER, 4, GL_RGBA8, scene.width, scene.height);
        glFramebufferRenderbuffer(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER,
                                  samples);
        return;
    }
    if (setting_is("target", "color"))
        glFramebufferTexture2D(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D,
                               scene.drawn = make_texture(GL_RGBA8, scene.width, scene.height), 0);
    glFramebufferTexture2D(GL_DRAW_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D,
                           make_texture(GL_DEPTH_COMPONENT24, scene.width, scene.height), 0);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_ALWAYS);
}

static void upload(GLuint texture, int x, int y, int number) {
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexSubImage2D(GL_TEXTURE_2D, 0, x, y, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE,
                    (GLubyte[]){(GLubyte)number, 255, 255, 255});
}

static void put(float position[4], int x, int y, float depth) {
    position[0] = 2 * (float)x / (float)scene.width - 1;
    position[1] = 2 * (float)y / (float)scene.height - 1;
    position[2] = depth;
    position[3] = 1;
}

static void draw(enum shape shape, int number) {
    float depth = (float)(number * 61 % 1000) / 1000,
          tint[4] = {(float)(number % 251 + 1) / 255, (float)(number / 251 % 251) / 255, 0.6f, 1};
    int place = setting_is("stacked", "1") ? 0 : number;
    int x = MARGIN + place * 37 % (scene.width - 3 * MARGIN),
        y = MARGIN + place * 53 % (scene.height - 3 * MARGIN);
    float positions[6][4] = {{-1, -1, depth, 1}, {3, -1, depth, 1}, {-1, 3, depth, 1}};
    if (setting_is("uploads", "1")) {
        if (scene.drawn)
            upload(scene.drawn, y % scene.width, x % scene.height, number);
        upload(scene.sampled, x, y, number);
    }
    if (scene.is_fixed) {
        glColor4fv(tint);
    } else {
        GLuint program = scene.programs[number % scene.program_count];
        glUseProgram(program);
        glUniform4fv(glGetUniformLocation(program, "tint"), 1, tint);
    }
    for (int i = 0; i < 6 && shape != VIEWPORT && shape != SCISSOR; i++) {
        bool is_far = shape == SCATTERED && i >= 3;
        int corner = shape == SCATTERED ? i % 3 : i;
        put(positions[i], (is_far ? scene.width - x : x) + corner % 2 * SIDE,
            (is_far ? scene.height - y : y) + corner / 2 * SIDE, depth);
    }
    if (shape == BEHIND)
        positions[2][3] = -1;
    if (shape == VIEWPORT || shape == POINT)
        glViewport(x, y, shape == POINT ? 2 : SIDE, shape == POINT ? 2 : SIDE);
    else
        glViewport(0, 0, scene.width, scene.height);
    if (shape == SCISSOR) {
        glEnable(GL_SCISSOR_TEST);
        glScissor(x, y, SIDE, SIDE);
    }
    GLenum mode = shape == POINT   ? GL_POINTS
                  : shape == LINE  ? GL_LINES
                  : shape == STRIP ? GL_TRIANGLE_STRIP
                                   : GL_TRIANGLES;
    int count = shape == POINT ? 1 : shape == SCATTERED || shape == STRIP ? 6 : 3;
    if (scene.is_fixed) {
        glBegin(mode);
        for (int i = 0; i < count; i++)
            glVertex4fv(positions[i]);
        glEnd();
    } else {
        glBufferData(GL_ARRAY_BUFFER, sizeof positions, positions, GL_STREAM_DRAW);
        glDrawArrays(mode, 0, count);
    }
    glDisable(GL_SCISSOR_TEST);
}

static void set_up(void) {
    GLuint buffer;
    glLineWidth(9);
    if (setting_is("target", "color") || setting_is("target", "depth") ||
        setting_is("target", "samples"))
        make_target();
    if (scene.is_fixed) {
        glPointSize(21);
        return;
    }
    if (setting_is("corners", "1"))
        ((void (*)(GLenum, GLenum))eglGetProcAddress("glPolygonModeNV"))(GL_FRONT_AND_BACK,
                                                                         GL_POINT);
    scene.program_count = setting_number("programs", 1);
    require((scene.programs = calloc((size_t)scene.program_count, sizeof(GLuint))), "memory");
    for (int i = 0; i < scene.program_count; i++)
        scene.programs[i] = make_program(i);
    bool is_large = setting_is("uploads", "1");
    scene.sampled = make_texture(GL_RGBA8, is_large ? scene.width : 4, is_large ? scene.height : 4);
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glVertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(0);
}

static enum shape shape_of(int number) {
    for (enum shape shape = 0; shape < SHAPE_COUNT; shape++) {
        if (setting_is("shape", shapes[shape]))
            return shape;
    }
    return setting_is("shape", "all") ? (enum shape)(number % SHAPE_COUNT) : TRIANGLE;
}

int main(int argc, char **argv) {
    (void)argc;
    settings_init(argv);
    scene.width = setting_number("width", 256);
    scene.height = setting_number("height", 256);
    scene.is_fixed = setting_is("fixed", "1");
    EGLDeviceEXT device;
    EGLConfig config;
    EGLint count;
    ((PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT"))(1, &device, &count);
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, NULL);
    eglInitialize(display, NULL, NULL);
    eglBindAPI(scene.is_fixed ? EGL_OPENGL_API : EGL_OPENGL_ES_API);
    eglChooseConfig(display,
                    (EGLint[]){EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE,
                               scene.is_fixed ? EGL_OPENGL_BIT : EGL_OPENGL_ES3_BIT, EGL_RED_SIZE,
                               8, EGL_ALPHA_SIZE, 8, EGL_NONE},
                    &config, 1, &count);
    EGLSurface surface = eglCreatePbufferSurface(
        display, config, (EGLint[]){EGL_WIDTH, scene.width, EGL_HEIGHT, scene.height, EGL_NONE});
    EGLContext context =
        eglCreateContext(display, config, EGL_NO_CONTEXT,
                         (EGLint[]){EGL_CONTEXT_MAJOR_VERSION, scene.is_fixed ? 1 : 3, EGL_NONE});
    require(eglMakeCurrent(display, surface, surface, context), "a context");
    set_up();
    int draws = setting_number("draws", 10);
    for (int frame = 0; frame < setting_number("count", 1); frame++) {
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
        for (int i = 0; i < draws; i++)
            draw(shape_of(i), frame * draws + i);
        glFinish();
        eglSwapBuffers(display, surface);
    }
    require(glGetError() == GL_NO_ERROR, "no GL error");
    return 0;
}
