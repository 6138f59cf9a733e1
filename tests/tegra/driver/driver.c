/* Loads Mesa, and holds what every part needs. */
#include "streams.h"
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

struct mesa mesa;
static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static _Thread_local EGLint egl_error = EGL_SUCCESS;

/* By path, because the soname now means this library. */
__attribute__((constructor)) static void load_mesa(void) {
    /* Mesa would otherwise never give a deleted object's name to another. It says when an
     * option has been set, unless it is silenced. */
    setenv("force_gl_names_reuse", "true", false);
    setenv("MESA_DEBUG", "silent", false);
    void *library = dlopen(SYSTEM_EGL, RTLD_NOW | RTLD_LOCAL);
    if (!library) {
        fprintf(stderr, "Tegra stand-in: %s. Install Mesa's EGL.\n", dlerror());
        exit(1);
    }
    PFNEGLGETPROCADDRESSPROC lookup = dlsym(library, "eglGetProcAddress");
    for (const struct entry *entry = entries; entry->name; entry++)
        if (entry->mesa)
            *entry->mesa = lookup(entry->name);
    extensions_install();
}

function hook_eglGetProcAddress(const char *name) {
    name = stream_listed_name(name);
    for (const struct entry *entry = entries; name && entry->name; entry++)
        if (strcmp(entry->name, name) == 0)
            return entry->is_always_offered || *entry->mesa ? entry->own : NULL;
    return desktop_lookup(name);
}

void driver_lock(void) {
    pthread_mutex_lock(&lock);
}

void driver_unlock(void) {
    pthread_mutex_unlock(&lock);
}

int driver_yield(void) {
    enum {
        MICROSECONDS = 500
    };
    driver_unlock();
    usleep(MICROSECONDS);
    driver_lock();
    return MICROSECONDS;
}

void *allocate(size_t size) {
    void *memory = calloc(1, size ? size : 1);
    if (!memory) {
        fprintf(stderr, "Tegra stand-in: no memory for %zu bytes.\n", size);
        exit(1);
    }
    return memory;
}

void egl_call_begin(void) {
    egl_error = 0;
}

void egl_call_end(void) {
    EGLint mesa_error = mesa.eglGetError();
    if (!egl_error)
        egl_error = mesa_error;
}

EGLBoolean egl_result(EGLint error) {
    egl_error = error;
    return error == EGL_SUCCESS;
}

EGLint hook_eglGetError(void) {
    EGLint error = egl_error;
    egl_error = EGL_SUCCESS;
    return error;
}

/* Mesa raises it, so that it is ordered among Mesa's own and reaches debug output. */
void gl_raise(GLenum error) {
    if (error == GL_INVALID_ENUM)
        mesa.glEnable(GL_NONE);
    else if (error == GL_INVALID_VALUE)
        mesa.glLineWidth(-1);
    else
        mesa.glBindVertexArray(UINT32_MAX);
}

GLint gl_integer(GLenum state) {
    GLint value = 0;
    mesa.glGetIntegerv(state, &value);
    return value;
}

GLuint bound_texture(GLenum target) {
    static const GLenum bindings[][2] = {
        {GL_TEXTURE_2D, GL_TEXTURE_BINDING_2D},
        {GL_TEXTURE_3D, GL_TEXTURE_BINDING_3D},
        {GL_TEXTURE_2D_ARRAY, GL_TEXTURE_BINDING_2D_ARRAY},
        {GL_TEXTURE_CUBE_MAP, GL_TEXTURE_BINDING_CUBE_MAP},
        {GL_TEXTURE_CUBE_MAP_ARRAY, GL_TEXTURE_BINDING_CUBE_MAP_ARRAY},
        {GL_TEXTURE_EXTERNAL_OES, GL_TEXTURE_BINDING_EXTERNAL_OES},
    };
    for (int i = 0; i < COUNT(bindings); i++)
        if (bindings[i][0] == target)
            return gl_integer(bindings[i][1]);
    return 0;
}

GLuint bound_buffer(GLenum target) {
    static const GLenum bindings[][2] = {
        {GL_ARRAY_BUFFER, GL_ARRAY_BUFFER_BINDING},
        {GL_ELEMENT_ARRAY_BUFFER, GL_ELEMENT_ARRAY_BUFFER_BINDING},
        {GL_COPY_READ_BUFFER, GL_COPY_READ_BUFFER_BINDING},
        {GL_COPY_WRITE_BUFFER, GL_COPY_WRITE_BUFFER_BINDING},
        {GL_PIXEL_PACK_BUFFER, GL_PIXEL_PACK_BUFFER_BINDING},
        {GL_PIXEL_UNPACK_BUFFER, GL_PIXEL_UNPACK_BUFFER_BINDING},
        {GL_UNIFORM_BUFFER, GL_UNIFORM_BUFFER_BINDING},
        {GL_SHADER_STORAGE_BUFFER, GL_SHADER_STORAGE_BUFFER_BINDING},
        {GL_ATOMIC_COUNTER_BUFFER, GL_ATOMIC_COUNTER_BUFFER_BINDING},
        {GL_DRAW_INDIRECT_BUFFER, GL_DRAW_INDIRECT_BUFFER_BINDING},
        {GL_TRANSFORM_FEEDBACK_BUFFER, GL_TRANSFORM_FEEDBACK_BUFFER_BINDING},
    };
    for (int i = 0; i < COUNT(bindings); i++)
        if (bindings[i][0] == target)
            return gl_integer(bindings[i][1]);
    return 0;
}

EGLint attribute(const EGLint *list, EGLint name, EGLint fallback) {
    for (; list && *list != EGL_NONE; list += 2)
        if (*list == name)
            return list[1];
    return fallback;
}

EGLint *narrow_attributes(const EGLAttrib *list) {
    int count = 0;
    while (list && list[count] != EGL_NONE)
        count += 2;
    EGLint *narrow = allocate((count + 1) * sizeof *narrow);
    for (int i = 0; i < count; i++)
        narrow[i] = (EGLint)list[i];
    narrow[count] = EGL_NONE;
    return narrow;
}
