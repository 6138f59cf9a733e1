/* The faulty program of docs/tutorial.md. It shows a camera's picture, a green box around the ball
 * that it has found there, and a bar for how sure it is. The box never appears.
 *
 *     cc -g -o detector detector.c -lEGL -lGLESv2
 *
 * It makes up the camera's pictures and draws off screen, so it needs no camera and no display. */
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES3/gl32.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum {
    WIDTH = 640,
    HEIGHT = 360,
    HORIZON = 170,
    BALL_Y = 120,
    RADIUS = 40,
    FRAMES = 120
};

static const char vertex_source[] =
    "#version 300 es\n"
    "uniform vec4 area;\n"
    "uniform float depth;\n"
    "out vec2 uv;\n"
    "void main() {\n"
    "    uv = vec2(gl_VertexID % 2, gl_VertexID / 2);\n"
    "    vec2 pixel = area.xy + uv * area.zw;\n"
    "    gl_Position = vec4(pixel / vec2(320, 180) - 1.0, depth, 1);\n"
    "}\n";
static const char picture_source[] = "#version 300 es\n"
                                     "precision highp float;\n"
                                     "uniform sampler2D camera;\n"
                                     "in vec2 uv;\n"
                                     "out vec4 color;\n"
                                     "void main() {\n"
                                     "    color = texture(camera, uv);\n"
                                     "}\n";
static const char box_source[] = "#version 300 es\n"
                                 "precision highp float;\n"
                                 "uniform vec3 tint;\n"
                                 "in vec2 uv;\n"
                                 "out vec4 color;\n"
                                 "void main() {\n"
                                 "    vec2 from_middle = abs(uv - 0.5);\n"
                                 "    bool is_edge = max(from_middle.x, from_middle.y) > 0.46;\n"
                                 "    color = vec4(tint, is_edge ? 1.0 : 0.25);\n"
                                 "}\n";

/* Makes a context on the first GPU, and returns its surface or NULL. */
static EGLSurface open_surface(void) {
    PFNEGLQUERYDEVICESEXTPROC list_devices =
        (PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT");
    EGLDeviceEXT device;
    EGLConfig config;
    EGLint count = 0;
    if (!list_devices || !list_devices(1, &device, &count) || !count)
        return NULL;
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, NULL);
    const EGLint wanted[] = {EGL_SURFACE_TYPE,
                             EGL_PBUFFER_BIT,
                             EGL_RENDERABLE_TYPE,
                             EGL_OPENGL_ES3_BIT,
                             EGL_DEPTH_SIZE,
                             24,
                             EGL_ALPHA_SIZE,
                             8,
                             EGL_NONE};
    if (!eglInitialize(display, NULL, NULL) ||
        !eglChooseConfig(display, wanted, &config, 1, &count) || !count)
        return NULL;
    const EGLint size[] = {EGL_WIDTH, WIDTH, EGL_HEIGHT, HEIGHT, EGL_NONE};
    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE};
    EGLSurface surface = eglCreatePbufferSurface(display, config, size);
    EGLContext context = eglCreateContext(display, config, EGL_NO_CONTEXT, version);
    return context && eglMakeCurrent(display, surface, surface, context) ? surface : NULL;
}

static GLuint make_program(const char *label, const char *fragment_source) {
    const char *sources[] = {vertex_source, fragment_source};
    GLuint program = glCreateProgram();
    for (int i = 0; i < 2; i++) {
        GLuint shader = glCreateShader(i ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        glShaderSource(shader, 1, &sources[i], NULL);
        glCompileShader(shader);
        glAttachShader(program, shader);
    }
    glLinkProgram(program);
    glObjectLabel(GL_PROGRAM, program, -1, label);
    return program;
}

static void make_camera_texture(void) {
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, WIDTH, HEIGHT);
    glObjectLabel(GL_TEXTURE, texture, -1, "camera");
}

static void upload_camera_picture(int ball_x) {
    static GLubyte pixels[HEIGHT][WIDTH][4];
    for (int y = 0; y < HEIGHT; y++) {
        const GLubyte sky[] = {255 - y / 2, 255 - y / 4, 250, 255};
        const GLubyte road[] = {70 + y / 4, 70 + y / 4, 75 + y / 4, 255};
        const GLubyte ball[] = {90 + y, 60, 40, 255};
        for (int x = 0; x < WIDTH; x++) {
            bool is_ball =
                (x - ball_x) * (x - ball_x) + (y - BALL_Y) * (y - BALL_Y) < RADIUS * RADIUS;
            memcpy(pixels[y][x], is_ball ? ball : y < HORIZON ? road : sky, 4);
        }
    }
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
}

struct area {
    float x, y, width, height, depth;
};

static void draw_area(const char *name, GLuint program, struct area area) {
    glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, name);
    glUseProgram(program);
    glUniform4f(glGetUniformLocation(program, "area"), area.x, area.y, area.width, area.height);
    glUniform1f(glGetUniformLocation(program, "depth"), area.depth);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    glPopDebugGroup();
}

int main(void) {
    EGLSurface surface = open_surface();
    if (!surface) {
        fprintf(stderr, "detector: cannot make an OpenGL ES 3 context (EGL error 0x%x).\n",
                eglGetError());
        return 1;
    }
    GLuint picture = make_program("picture", picture_source), box = make_program("box", box_source);
    glProgramUniform3f(box, glGetUniformLocation(box, "tint"), 0, 1, 0);
    make_camera_texture();
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    glClearColor(0, 0, 0, 1);
    for (int frame = 0; frame < FRAMES; frame++) {
        int ball_x = 100 + 3 * frame;
        upload_camera_picture(ball_x);
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
        draw_area("Camera", picture, (struct area){0, 0, WIDTH, HEIGHT, 0});
        draw_area("Ball's box", box, (struct area){(float)ball_x - 55, BALL_Y - 55, 110, 110, 0});
        draw_area("Confidence", box, (struct area){20, 20, 180, 16, -0.5f});
        eglSwapBuffers(eglGetCurrentDisplay(), surface);
    }
    return 0;
}
