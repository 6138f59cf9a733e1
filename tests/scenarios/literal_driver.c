// Two habits of NVIDIA's desktop driver. It makes a context of the very version that is asked for,
// which this tells on standard error. And it calls a window linear even if it can hold sRGB.
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <GL/glcorearb.h>
#include <dlfcn.h>
#include <stdio.h>

#define NEXT(name) ((__typeof__(name) *)dlsym(RTLD_NEXT, #name))

EGLContext eglCreateContext(EGLDisplay display, EGLConfig config, EGLContext share,
                            const EGLint *attributes) {
    EGLContext context = NEXT(eglCreateContext)(display, config, share, attributes);
    if (context && NEXT(eglQueryAPI)() == EGL_OPENGL_API) {
        fprintf(stderr, "made a context of %d.%d\n", attributes[1], attributes[3]);
    }
    return context;
}

void glGetFramebufferAttachmentParameteriv(GLenum target, GLenum attachment, GLenum name,
                                           GLint *value) {
    NEXT(glGetFramebufferAttachmentParameteriv)(target, attachment, name, value);
    if (name == GL_FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING &&
        (attachment == GL_BACK_LEFT || attachment == GL_FRONT_LEFT) && *value == GL_SRGB) {
        *value = GL_LINEAR;
    }
}
