/* EXT_memory_object_fd over any file, with tightly packed rows, and EXT_semaphore_fd over eventfd.
 */
#include "driver.h"
#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

/* A note holds a descriptor plus this, so that 0 means no object and 1 one with nothing imported.
 */
enum {
    FD_BIAS = 2
};

static int noted_fd(enum note kind, GLuint name) {
    return (int)note_get(kind, name) - FD_BIAS;
}

static void forget(enum note kind, GLuint name) {
    if (noted_fd(kind, name) >= 0)
        close(noted_fd(kind, name));
    note_set(kind, name, 0);
}

static void import(enum note kind, GLuint name, bool exists, GLenum type, int fd) {
    if (type != GL_HANDLE_TYPE_OPAQUE_FD_EXT || !exists || fd < 0) {
        gl_raise(type != GL_HANDLE_TYPE_OPAQUE_FD_EXT ? GL_INVALID_ENUM : GL_INVALID_VALUE);
        return;
    }
    forget(kind, name);
    note_set(kind, name, fd + FD_BIAS);
}

void hook_glImportMemoryFdEXT(GLuint memory, GLuint64 size, GLenum type, GLint fd) {
    (void)size;
    import(NOTE_MEMORY_FD, memory, mesa.glIsMemoryObjectEXT(memory), type, fd);
}

void hook_glDeleteMemoryObjectsEXT(GLsizei count, const GLuint *names) {
    for (int i = 0; i < count; i++)
        forget(NOTE_MEMORY_FD, names[i]);
    mesa.glDeleteMemoryObjectsEXT(count, names);
}

static void back_with_memory(GLenum target, GLuint name, GLuint memory, GLuint64 offset) {
    static const int formats[] = {FORMAT_R8, FORMAT_GR88, 0, FORMAT_ABGR8888};
    struct gl_object object;
    struct mirror *mirror = NULL;
    if (object_describe(&object, target, name) && formats[object.channels - 1]) {
        struct image_layout layout = {.fourcc = formats[object.channels - 1],
                                      .width = object.width,
                                      .height = object.height,
                                      .offset = {offset},
                                      .pitch = {object.width * object.channels}};
        mirror = mirror_create(noted_fd(NOTE_MEMORY_FD, memory), &layout, &object);
    }
    if (!mirror) {
        gl_raise(GL_INVALID_VALUE);
        return;
    }
    mirror->gl_may_write = true;
    mirror_attach(target == GL_BUFFER ? NOTE_BUFFER_MIRROR : NOTE_TEXTURE_MIRROR, name, mirror);
    mirror_release(mirror);
}

void hook_glTexStorageMem2DEXT(GLenum target, GLsizei levels, GLenum format, GLsizei width,
                               GLsizei height, GLuint memory, GLuint64 offset) {
    if (target != GL_TEXTURE_2D) {
        gl_raise(GL_INVALID_ENUM);
        return;
    }
    mesa.glTexStorage2D(target, levels, format, width, height);
    back_with_memory(target, gl_integer(GL_TEXTURE_BINDING_2D), memory, offset);
}

void hook_glBufferStorageMemEXT(GLenum target, GLsizeiptr size, GLuint memory, GLuint64 offset) {
    if (!bound_buffer(target)) {
        gl_raise(GL_INVALID_OPERATION);
        return;
    }
    /* Such a buffer cannot be mapped. */
    mesa.glBufferStorageEXT(target, size, NULL, GL_DYNAMIC_STORAGE_BIT_EXT);
    back_with_memory(GL_BUFFER, bound_buffer(target), memory, offset);
}

void hook_glGenSemaphoresEXT(GLsizei count, GLuint *names) {
    static GLuint last;
    for (int i = 0; i < count; i++) {
        names[i] = ++last;
        note_set(NOTE_SEMAPHORE, names[i], FD_BIAS - 1);
    }
}

void hook_glDeleteSemaphoresEXT(GLsizei count, const GLuint *names) {
    for (int i = 0; i < count; i++)
        forget(NOTE_SEMAPHORE, names[i]);
}

GLboolean hook_glIsSemaphoreEXT(GLuint semaphore) {
    return note_get(NOTE_SEMAPHORE, semaphore) != 0;
}

void hook_glImportSemaphoreFdEXT(GLuint semaphore, GLenum type, GLint fd) {
    import(NOTE_SEMAPHORE, semaphore, hook_glIsSemaphoreEXT(semaphore), type, fd);
}

void hook_glWaitSemaphoreEXT(GLuint semaphore, GLuint buffer_count, const GLuint *buffers,
                             GLuint texture_count, const GLuint *textures, const GLenum *layouts) {
    (void)buffer_count, (void)buffers, (void)texture_count, (void)textures, (void)layouts;
    struct pollfd signal = {.fd = noted_fd(NOTE_SEMAPHORE, semaphore), .events = POLLIN};
    while (signal.fd >= 0 && poll(&signal, 1, 0) == 0)
        driver_yield();
    eventfd_t count;
    if (eventfd_read(signal.fd, &count) != 0)
        gl_raise(GL_INVALID_OPERATION);
}

void hook_glSignalSemaphoreEXT(GLuint semaphore, GLuint buffer_count, const GLuint *buffers,
                               GLuint texture_count, const GLuint *textures,
                               const GLenum *layouts) {
    (void)buffer_count, (void)buffers, (void)texture_count, (void)textures, (void)layouts;
    mirrors_publish();
    if (eventfd_write(noted_fd(NOTE_SEMAPHORE, semaphore), 1) != 0)
        gl_raise(GL_INVALID_OPERATION);
}
