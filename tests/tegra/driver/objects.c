/* Reads and writes GL objects from a group's helper context. */
#include "driver.h"

static const GLenum sized_formats[] = {GL_R8, GL_RG8, GL_RGB8, GL_RGBA8};
static const GLenum plain_formats[] = {GL_RED, GL_RG, GL_RGB, GL_RGBA};

struct transfer {
    const struct gl_object *object;
    uint8_t *bytes;
};

static void describe(void *data) {
    struct gl_object *object = data;
    GLint format = GL_NONE;
    if (object->target == GL_BUFFER && mesa.glIsBuffer(object->name)) {
        mesa.glBindBuffer(GL_COPY_READ_BUFFER, object->name);
        mesa.glGetBufferParameteriv(GL_COPY_READ_BUFFER, GL_BUFFER_SIZE, &object->width);
        mesa.glBindBuffer(GL_COPY_READ_BUFFER, 0);
        object->height = object->channels = 1;
    } else if (object->target == GL_TEXTURE_2D && mesa.glIsTexture(object->name)) {
        mesa.glBindTexture(GL_TEXTURE_2D, object->name);
        if (mesa.glGetError())
            return;
        mesa.glGetTexLevelParameteriv(GL_TEXTURE_2D, 0, GL_TEXTURE_WIDTH, &object->width);
        mesa.glGetTexLevelParameteriv(GL_TEXTURE_2D, 0, GL_TEXTURE_HEIGHT, &object->height);
        mesa.glGetTexLevelParameteriv(GL_TEXTURE_2D, 0, GL_TEXTURE_INTERNAL_FORMAT, &format);
        mesa.glBindTexture(GL_TEXTURE_2D, 0);
    } else if (object->target == GL_RENDERBUFFER && mesa.glIsRenderbuffer(object->name)) {
        mesa.glBindRenderbuffer(GL_RENDERBUFFER, object->name);
        mesa.glGetRenderbufferParameteriv(GL_RENDERBUFFER, GL_RENDERBUFFER_WIDTH, &object->width);
        mesa.glGetRenderbufferParameteriv(GL_RENDERBUFFER, GL_RENDERBUFFER_HEIGHT, &object->height);
        mesa.glGetRenderbufferParameteriv(GL_RENDERBUFFER, GL_RENDERBUFFER_INTERNAL_FORMAT,
                                          &format);
        mesa.glBindRenderbuffer(GL_RENDERBUFFER, 0);
    }
    for (int i = 0; i < COUNT(sized_formats); i++)
        if ((GLenum)format == sized_formats[i] || (GLenum)format == plain_formats[i])
            object->channels = i + 1;
    object->size = (size_t)object->width * object->height * object->channels;
}

bool object_describe(struct gl_object *object, GLenum target, GLuint name) {
    *object = (struct gl_object){.group = group_with_helper(), .target = target, .name = name};
    if (object->group)
        group_run(object->group, describe, object);
    return object->size > 0;
}

static GLuint bind_new_texture(const struct gl_object *object) {
    GLuint texture;
    mesa.glGenTextures(1, &texture);
    mesa.glBindTexture(GL_TEXTURE_2D, texture);
    mesa.glTexStorage2D(GL_TEXTURE_2D, 1, sized_formats[object->channels - 1], object->width,
                        object->height);
    return texture;
}

struct creation {
    struct gl_object *object;
    EGLImage image;
};

static void create_image(void *data) {
    struct creation *creation = data;
    struct gl_object *object = creation->object;
    object->name = bind_new_texture(object);
    creation->image =
        mesa.eglCreateImage(object->group->display, object->group->helper, EGL_GL_TEXTURE_2D,
                            (EGLClientBuffer)(uintptr_t)object->name, NULL);
}

EGLImage object_create_image(struct gl_object *object) {
    struct creation creation = {.object = object};
    object->target = GL_TEXTURE_2D;
    object->size = (size_t)object->width * object->height * object->channels;
    group_run(object->group, create_image, &creation);
    return creation.image;
}

static void delete_texture(void *name) {
    mesa.glDeleteTextures(1, name);
}

void object_delete_texture(const struct gl_object *object) {
    group_run(object->group, delete_texture, (void *)&object->name);
}

/* Through a copy, because the buffer may not be mappable. */
static void read_buffer(void *data) {
    const struct transfer *transfer = data;
    GLsizeiptr size = (GLsizeiptr)transfer->object->size;
    GLuint copy;
    mesa.glGenBuffers(1, &copy);
    mesa.glBindBuffer(GL_COPY_WRITE_BUFFER, copy);
    mesa.glBufferData(GL_COPY_WRITE_BUFFER, size, NULL, GL_STREAM_READ);
    mesa.glBindBuffer(GL_COPY_READ_BUFFER, transfer->object->name);
    mesa.glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 0, 0, size);
    memcpy(transfer->bytes, mesa.glMapBufferRange(GL_COPY_WRITE_BUFFER, 0, size, GL_MAP_READ_BIT),
           size);
    mesa.glBindBuffer(GL_COPY_READ_BUFFER, 0);
    mesa.glDeleteBuffers(1, &copy);
}

static void write_buffer(void *data) {
    const struct transfer *transfer = data;
    GLsizeiptr size = (GLsizeiptr)transfer->object->size;
    GLuint copy;
    mesa.glGenBuffers(1, &copy);
    mesa.glBindBuffer(GL_COPY_READ_BUFFER, copy);
    mesa.glBufferData(GL_COPY_READ_BUFFER, size, transfer->bytes, GL_STREAM_COPY);
    mesa.glBindBuffer(GL_COPY_WRITE_BUFFER, transfer->object->name);
    mesa.glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 0, 0, size);
    mesa.glBindBuffer(GL_COPY_WRITE_BUFFER, 0);
    mesa.glDeleteBuffers(1, &copy);
}

static void read_image(void *data) {
    const struct transfer *transfer = data;
    const struct gl_object *object = transfer->object;
    size_t count = (size_t)object->width * object->height;
    uint8_t *rgba = allocate(count * 4);
    GLuint framebuffer;
    mesa.glGenFramebuffers(1, &framebuffer);
    mesa.glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    if (object->target == GL_RENDERBUFFER)
        mesa.glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER,
                                       object->name);
    else
        mesa.glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D,
                                    object->name, 0);
    mesa.glReadPixels(0, 0, object->width, object->height, GL_RGBA, GL_UNSIGNED_BYTE, rgba);
    mesa.glDeleteFramebuffers(1, &framebuffer);
    for (size_t i = 0; i < count; i++)
        memcpy(transfer->bytes + i * object->channels, rgba + i * 4, object->channels);
    free(rgba);
}

static void write_image(void *data) {
    const struct transfer *transfer = data;
    const struct gl_object *object = transfer->object;
    GLuint texture = object->target == GL_RENDERBUFFER ? bind_new_texture(object) : object->name;
    mesa.glBindTexture(GL_TEXTURE_2D, texture);
    mesa.glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, object->width, object->height,
                         plain_formats[object->channels - 1], GL_UNSIGNED_BYTE, transfer->bytes);
    mesa.glBindTexture(GL_TEXTURE_2D, 0);
    if (object->target == GL_RENDERBUFFER) {
        mesa.glCopyImageSubData(texture, GL_TEXTURE_2D, 0, 0, 0, 0, object->name, GL_RENDERBUFFER,
                                0, 0, 0, 0, object->width, object->height, 1);
        mesa.glDeleteTextures(1, &texture);
    }
}

void object_read(const struct gl_object *object, void *bytes) {
    group_run(object->group, object->target == GL_BUFFER ? read_buffer : read_image,
              &(struct transfer){object, bytes});
}

void object_write(const struct gl_object *object, const void *bytes) {
    group_run(object->group, object->target == GL_BUFFER ? write_buffer : write_image,
              &(struct transfer){object, (uint8_t *)bytes});
}
