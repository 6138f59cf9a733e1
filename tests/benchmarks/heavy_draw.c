/* usage: heavy_draw N. Each frame has 12 like draws, of which draw N does ten times the work. */
#include "core/gl/own_program.h"
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <stdlib.h>

static api_function lookup(const char *name) {
    return eglGetProcAddress(name);
}

int main(int argc, char **argv) {
    long heavy = argc > 1 ? strtol(argv[1], NULL, 10) : 0;
    EGLDeviceEXT device;
    EGLConfig config;
    EGLint count;
    ((PFNEGLQUERYDEVICESEXTPROC)lookup("eglQueryDevicesEXT"))(1, &device, &count);
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, NULL);
    eglInitialize(display, NULL, NULL);
    eglChooseConfig(display,
                    (EGLint[]){EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE,
                               EGL_OPENGL_ES3_BIT, EGL_RED_SIZE, 8, EGL_ALPHA_SIZE, 8, EGL_NONE},
                    &config, 1, &count);
    EGLSurface surface = eglCreatePbufferSurface(
        display, config, (EGLint[]){EGL_WIDTH, 256, EGL_HEIGHT, 256, EGL_NONE});
    EGLContext context = eglCreateContext(display, config, EGL_NO_CONTEXT,
                                          (EGLint[]){EGL_CONTEXT_CLIENT_VERSION, 3, EGL_NONE});
    if (!eglMakeCurrent(display, surface, surface, context))
        return 1;
    gl_load(lookup);
    GLuint program = own_program_create(&(struct own_program){
        .vertex = OWN_COVER_SHADER,
        .fragment = "#version 310 es\nprecision highp float; uniform int turns; out vec4 c;\n"
                    "void main() { c = gl_FragCoord; for (int i = 0; i < turns; i++) c = "
                    "sin(c.yzwx + 1.0); }"});
    gl.UseProgram(program);
    gl.Enable(GL_BLEND);
    gl.BlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    for (int frame = 0; frame < 3; frame++) {
        for (long draw = 0; draw < 12; draw++) {
            gl.Uniform1i(gl.GetUniformLocation(program, "turns"), draw == heavy ? 80 : 8);
            gl.DrawArrays(GL_TRIANGLES, 0, 3);
        }
        eglSwapBuffers(display, surface);
    }
    return 0;
}
