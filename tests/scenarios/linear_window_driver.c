// Preloaded under jgfx's library, it is a driver whose windows cannot encode sRGB.
#define GL_GLEXT_PROTOTYPES
#include <GL/gl.h>
#include <GL/glext.h>
#include <dlfcn.h>

#define REAL(name) ((__typeof__(name) *)dlsym(RTLD_NEXT, #name))

void glEnable(GLenum cap) {
    if (cap != GL_FRAMEBUFFER_SRGB) {
        REAL(glEnable)(cap);
    }
}

void glGetIntegerv(GLenum pname, GLint *params) {
    REAL(glGetIntegerv)(pname, params);
    if (pname == GL_FRAMEBUFFER_SRGB_CAPABLE_EXT) {
        *params = GL_FALSE;
    }
}

void glGetFramebufferAttachmentParameteriv(GLenum target, GLenum attachment, GLenum pname,
                                           GLint *params) {
    REAL(glGetFramebufferAttachmentParameteriv)(target, attachment, pname, params);
    if (pname == GL_FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING) {
        *params = GL_LINEAR;
    }
}
