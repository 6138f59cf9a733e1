/* usage: kernels FRAMES [SLOW_FRAME]
 * In each frame, inside a range "cuda", copies, clears, and runs a kernel on a stream of its own
 * for 2 ms, or in the slow frame for a second. It needs a CUDA driver, and no toolkit. */
#include "jgfx.h"
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES2/gl2.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define KERNEL "_ZN6vision4spinILi3EEEvm"

static const char code[] = ".version 6.0\n.target sm_50\n.address_size 64\n"
                           ".visible .entry " KERNEL "(.param .u64 length) {\n"
                           "  .reg .u64 %until, %now;\n"
                           "  .reg .pred %is_early;\n"
                           "  ld.param.u64 %until, [length];\n"
                           "  mov.u64 %now, %globaltimer;\n"
                           "  add.u64 %until, %until, %now;\n"
                           "again:\n"
                           "  mov.u64 %now, %globaltimer;\n"
                           "  setp.lt.u64 %is_early, %now, %until;\n"
                           "  @%is_early bra again;\n"
                           "  ret;\n}\n";

static void *driver;

static void require(int is_fine, const char *what) {
    if (!is_fine) {
        fprintf(stderr, "kernels: %s failed.\n", what);
        exit(EXIT_FAILURE);
    }
}

static void *find(const char *name) {
    void *function = dlsym(driver, name);
    require(function != NULL, name);
    return function;
}

#define CUDA(name, types, ...)                                                                     \
    require(!((int(*) types)find(#name))(__VA_ARGS__), #name) /* NOLINT */

static EGLSurface open_window(EGLDisplay *display) {
    EGLDeviceEXT device;
    EGLConfig config;
    EGLint count;
    ((PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT"))(1, &device, &count);
    *display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, NULL);
    require((int)eglInitialize(*display, NULL, NULL), "eglInitialize");
    eglChooseConfig(*display,
                    (EGLint[]){EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE,
                               EGL_OPENGL_ES3_BIT, EGL_RED_SIZE, 8, EGL_ALPHA_SIZE, 8, EGL_NONE},
                    &config, 1, &count);
    EGLSurface surface = eglCreatePbufferSurface(
        *display, config, (EGLint[]){EGL_WIDTH, 16, EGL_HEIGHT, 16, EGL_NONE});
    EGLContext context = eglCreateContext(*display, config, EGL_NO_CONTEXT,
                                          (EGLint[]){EGL_CONTEXT_CLIENT_VERSION, 3, EGL_NONE});
    require((int)eglMakeCurrent(*display, surface, surface, context), "eglMakeCurrent");
    return surface;
}

int main(int argc, char **argv) {
    static char image[4096];
    void *context, *module, *kernel, *stream;
    uint64_t memory = 0;
    EGLDisplay display;
    require((driver = dlopen("libcuda.so.1", RTLD_NOW)) != NULL, "loading libcuda.so.1");
    context = module = NULL;
    CUDA(cuInit, (unsigned), 0);
    CUDA(cuDevicePrimaryCtxRetain, (void **, int), &context, 0);
    CUDA(cuCtxSetCurrent, (void *), context);
    CUDA(cuModuleLoadData, (void **, const void *), &module, code);
    CUDA(cuModuleGetFunction, (void **, void *, const char *), &kernel, module, KERNEL);
    CUDA(cuStreamCreate, (void **, unsigned), &stream, 0);
    CUDA(cuMemAlloc_v2, (uint64_t *, size_t), &memory, sizeof image);
    EGLSurface surface = open_window(&display);
    for (int frame = 0; argc > 1 && frame < strtol(argv[1], NULL, 10); frame++) {
        uint64_t length = argc > 2 && frame == strtol(argv[2], NULL, 10) ? 1000000000 : 2000000;
        jgfx_range_push("cuda");
        CUDA(cuMemcpyHtoD_v2, (uint64_t, const void *, size_t), memory, image, sizeof image);
        CUDA(cuMemsetD8_v2, (uint64_t, unsigned char, size_t), memory, 0, 512);
        CUDA(cuLaunchKernel,
             (void *, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, void *,
              void **, void **),
             kernel, 2, 1, 1, 32, 1, 1, 0, stream, (void *[]){&length}, NULL);
        CUDA(cuCtxSynchronize, (void), );
        jgfx_range_pop();
        glClear(GL_COLOR_BUFFER_BIT);
        eglSwapBuffers(display, surface);
    }
    return 0;
}
