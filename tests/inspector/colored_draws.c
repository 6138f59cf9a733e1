/* Frames whose every draw leaves a known picture, for tests/e2e/test_inspector.py.
 *
 * usage: colored_draws [LAST_DRAW [abort]]
 *
 * Draw 0 clears the window to blue. Draw N paints its top half (5 N % 256, 100 + 40 frame, 200).
 * Frame 2 has no draws. With "abort", the program ends inside frame 3. */
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES3/gl32.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#define SIZE 64
#define FRAME_COUNT 4
#define EMPTY_FRAME 2

static const char awkward_name[] = "100%s%n ##id";

static const char vertex_source[] =
    "#version 300 es\n"
    "void main() {\n"
    "    gl_Position = vec4(gl_VertexID % 2 * 2 - 1, gl_VertexID / 2, 0, 1);\n"
    "}\n";

static const char fragment_source[] =
    "#version 300 es\n"
    "precision highp float;\n"
    "uniform vec3 paint; // 100%s%n ##id\n"
    "uniform sampler2D swatch;\n"
    "out vec4 color;\n"
    "void main() {\n"
    "    /* A viewer that blends by default would show nothing. */\n"
    "    color = vec4(paint / 255.0, texture(swatch, vec2(0.5)).a);\n"
    "}\n";

static bool open_surface(EGLDisplay display, EGLSurface *surface) {
    static const EGLint wanted[][2] = {{EGL_SURFACE_TYPE, EGL_PBUFFER_BIT},
                                       {EGL_RENDERABLE_TYPE, EGL_OPENGL_ES3_BIT},
                                       {EGL_RED_SIZE, 8},
                                       {EGL_ALPHA_SIZE, 8},
                                       {EGL_DEPTH_SIZE, 16},
                                       {EGL_NONE}};
    static const EGLint size[] = {EGL_WIDTH, SIZE, EGL_HEIGHT, SIZE, EGL_NONE};
    static const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE};
    EGLConfig config;
    EGLint count = 0;
    if (!eglInitialize(display, NULL, NULL) ||
        !eglChooseConfig(display, (const EGLint *)wanted, &config, 1, &count) || !count)
        return false;
    *surface = eglCreatePbufferSurface(display, config, size);
    return eglMakeCurrent(display, *surface, *surface,
                          eglCreateContext(display, config, EGL_NO_CONTEXT, version));
}

static void attach_shader(GLuint program, GLenum stage, const char *source) {
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
}

/* Returns the location of the paint. */
static GLint set_up(void) {
    static const GLubyte orange[4] = {250, 120, 10, 0};
    GLuint program = glCreateProgram(), texture;
    attach_shader(program, GL_VERTEX_SHADER, vertex_source);
    attach_shader(program, GL_FRAGMENT_SHADER, fragment_source);
    glLinkProgram(program);
    glUseProgram(program);
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, orange);
    glObjectLabel(GL_TEXTURE, texture, -1, awkward_name);
    glObjectLabel(GL_PROGRAM, program, -1, awkward_name);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_ALWAYS);
    glClearColor(0, 0, 1, 1);
    return glGetUniformLocation(program, "paint");
}

static void draw_frame(int frame, long last_draw, GLint paint) {
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, awkward_name);
    for (long draw = 1; draw <= last_draw; draw++) {
        glUniform3f(paint, (float)(5 * draw % 256), (float)(100 + 40 * frame), 200);
        glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    }
    glPopDebugGroup();
}

int main(int argc, char **argv) {
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    EGLSurface surface;
    if (!open_surface(display, &surface)) {
        fputs("colored_draws: cannot make a surfaceless OpenGL ES 3 context.\n", stderr);
        return EXIT_FAILURE;
    }
    GLint paint = set_up();
    for (int frame = 0; frame < FRAME_COUNT; frame++) {
        if (frame != EMPTY_FRAME)
            draw_frame(frame, argc > 1 ? strtol(argv[1], NULL, 10) : 40, paint);
        if (argc > 2 && frame == FRAME_COUNT - 1)
            abort();
        eglSwapBuffers(display, surface);
    }
    return EXIT_SUCCESS;
}
