// Preloaded into jgfx, makes its driver want buffer offsets in multiples of 256.
#include <EGL/egl.h>
#include <GLES3/gl32.h>
#include <dlfcn.h>
#include <string.h>

enum {
    ALIGNMENT = 256
};

typedef __eglMustCastToProperFunctionPointerType function;

static function real(const char *name) {
    function (*lookup)(const char *);
    *(void **)&lookup = dlsym(RTLD_NEXT, "eglGetProcAddress");
    return lookup(name);
}

static void get_integer(GLenum name, GLint *value) {
    ((PFNGLGETINTEGERVPROC)real("glGetIntegerv"))(name, value);
    if (name == GL_UNIFORM_BUFFER_OFFSET_ALIGNMENT ||
        name == GL_SHADER_STORAGE_BUFFER_OFFSET_ALIGNMENT ||
        name == GL_TEXTURE_BUFFER_OFFSET_ALIGNMENT)
        *value = ALIGNMENT;
}

// The driver itself refuses a negative offset, with the error that a misaligned one should get.
static void bind_range(GLenum target, GLuint index, GLuint buffer, GLintptr offset,
                       GLsizeiptr size) {
    int is_block = target == GL_UNIFORM_BUFFER || target == GL_SHADER_STORAGE_BUFFER;
    ((PFNGLBINDBUFFERRANGEPROC)real("glBindBufferRange"))(
        target, index, buffer, is_block && offset % ALIGNMENT ? -1 : offset, size);
}

static void texture_range(GLenum target, GLenum format, GLuint buffer, GLintptr offset,
                          GLsizeiptr size) {
    ((PFNGLTEXBUFFERRANGEPROC)real("glTexBufferRange"))(target, format, buffer,
                                                        offset % ALIGNMENT ? -1 : offset, size);
}

function eglGetProcAddress(const char *name) {
    return strcmp(name, "glGetIntegerv") == 0       ? (function)get_integer
           : strcmp(name, "glBindBufferRange") == 0 ? (function)bind_range
           : strcmp(name, "glTexBufferRange") == 0  ? (function)texture_range
                                                    : real(name);
}
