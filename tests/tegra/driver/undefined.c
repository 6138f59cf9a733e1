/* New storage and invalidated attachments hold poison, where Mesa has zeros or the old contents. */
#include "driver.h"

/* Grows, and is never freed. */
static const void *poison(size_t size) {
    static uint8_t *bytes;
    static size_t capacity;
    if (size > capacity) {
        free(bytes);
        bytes = memset(allocate(capacity = size), POISON, size);
    }
    return bytes;
}

/* Larger sizes are asked for only to see the call fail. */
static const void *or_poison(const void *data, double size) {
    return data || size <= 0 || size > 1 << 27 ? data : poison((size_t)size);
}

void hook_glBufferData(GLenum target, GLsizeiptr size, const void *data, GLenum usage) {
    maps_end(bound_buffer(target));
    note_set(NOTE_BUFFER_STORE, bound_buffer(target), 0);
    mesa.glBufferData(target, size, or_poison(data, (double)size), usage);
}

void hook_glBufferStorageEXT(GLenum target, GLsizeiptr size, const void *data, GLbitfield flags) {
    mesa.glBufferStorageEXT(target, size, or_poison(data, (double)size), flags);
}

/* Enough for any format under the unpack state. */
static const void *pixels_or_poison(const void *pixels, GLsizei width, GLsizei height,
                                    GLsizei depth) {
    if (pixels || gl_integer(GL_PIXEL_UNPACK_BUFFER_BINDING))
        return pixels;
    return or_poison(
        NULL, 16.0 *
                  (width + gl_integer(GL_UNPACK_ROW_LENGTH) + gl_integer(GL_UNPACK_SKIP_PIXELS)) *
                  (height + gl_integer(GL_UNPACK_IMAGE_HEIGHT) + gl_integer(GL_UNPACK_SKIP_ROWS)) *
                  (depth + gl_integer(GL_UNPACK_SKIP_IMAGES)));
}

void hook_glTexImage2D(GLenum target, GLint level, GLint internal_format, GLsizei width,
                       GLsizei height, GLint border, GLenum format, GLenum type,
                       const void *pixels) {
    mesa.glTexImage2D(target, level, internal_format, width, height, border, format, type,
                      pixels_or_poison(pixels, width, height, 1));
}

void hook_glTexImage3D(GLenum target, GLint level, GLint internal_format, GLsizei width,
                       GLsizei height, GLsizei depth, GLint border, GLenum format, GLenum type,
                       const void *pixels) {
    mesa.glTexImage3D(target, level, internal_format, width, height, depth, border, format, type,
                      pixels_or_poison(pixels, width, height, depth));
}

/* One image that can be attached, or with `levels` a whole texture. */
struct victim {
    GLenum type, point, face;
    GLint name, level, levels;
};

static void drop_errors(void) {
    while (mesa.glGetError()) {
    }
}

/* Only the kind of format that suits the texture is taken. */
static void spoil_texture(void *data) {
    static const GLenum kinds[][2] = {{GL_RGBA, GL_UNSIGNED_BYTE},
                                      {GL_RGBA_INTEGER, GL_UNSIGNED_BYTE},
                                      {GL_DEPTH_COMPONENT, GL_UNSIGNED_INT},
                                      {GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8}};
    const struct victim *victim = data;
    for (int level = 0; level < victim->levels; level++)
        for (int i = 0; i < COUNT(kinds); i++)
            mesa.glClearTexImageEXT(victim->name, level, kinds[i][0], kinds[i][1],
                                    (uint8_t[]){POISON, POISON, POISON, POISON});
    drop_errors();
}

static bool is_immutable(GLenum target) {
    GLint value = false;
    if (bound_texture(target))
        mesa.glGetTexParameteriv(target, GL_TEXTURE_IMMUTABLE_FORMAT, &value);
    return value;
}

static void spoil_new_storage(GLenum target, GLsizei levels, bool was_immutable) {
    if (!was_immutable && is_immutable(target))
        group_run(group_with_helper(), spoil_texture,
                  &(struct victim){.name = bound_texture(target), .levels = levels});
}

void hook_glTexStorage2D(GLenum target, GLsizei levels, GLenum format, GLsizei width,
                         GLsizei height) {
    bool was_immutable = is_immutable(target);
    mesa.glTexStorage2D(target, levels, format, width, height);
    spoil_new_storage(target, levels, was_immutable);
}

void hook_glTexStorage3D(GLenum target, GLsizei levels, GLenum format, GLsizei width,
                         GLsizei height, GLsizei depth) {
    bool was_immutable = is_immutable(target);
    mesa.glTexStorage3D(target, levels, format, width, height, depth);
    spoil_new_storage(target, levels, was_immutable);
}

static void spoil_attachable(void *data) {
    const struct victim *victim = data;
    const GLfloat shade = POISON / 255.0f;
    GLuint framebuffer;
    mesa.glGenFramebuffers(1, &framebuffer);
    mesa.glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    if (victim->type == GL_RENDERBUFFER)
        mesa.glFramebufferRenderbuffer(GL_FRAMEBUFFER, victim->point, GL_RENDERBUFFER,
                                       victim->name);
    else
        mesa.glFramebufferTexture2D(GL_FRAMEBUFFER, victim->point, victim->face, victim->name,
                                    victim->level);
    mesa.glClearColor(shade, shade, shade, shade);
    mesa.glClearDepthf(shade);
    mesa.glClearStencil(POISON);
    mesa.glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    mesa.glDeleteFramebuffers(1, &framebuffer);
    drop_errors();
}

void undefined_spoil_renderbuffer(void) {
    GLint name = gl_integer(GL_RENDERBUFFER_BINDING), depth = 0, stencil = 0;
    if (!name)
        return;
    mesa.glGetRenderbufferParameteriv(GL_RENDERBUFFER, GL_RENDERBUFFER_DEPTH_SIZE, &depth);
    mesa.glGetRenderbufferParameteriv(GL_RENDERBUFFER, GL_RENDERBUFFER_STENCIL_SIZE, &stencil);
    GLenum point = depth && stencil ? GL_DEPTH_STENCIL_ATTACHMENT
                   : depth          ? GL_DEPTH_ATTACHMENT
                   : stencil        ? GL_STENCIL_ATTACHMENT
                                    : GL_COLOR_ATTACHMENT0;
    group_run(group_with_helper(), spoil_attachable,
              &(struct victim){GL_RENDERBUFFER, point, .name = name});
}

static void spoil_attached(GLenum target, GLenum point) {
    bool is_color = point >= GL_COLOR_ATTACHMENT0 &&
                    point < GL_COLOR_ATTACHMENT0 + (GLenum)gl_integer(GL_MAX_COLOR_ATTACHMENTS);
    if (!is_color && point != GL_DEPTH_ATTACHMENT && point != GL_STENCIL_ATTACHMENT)
        return;
    struct victim victim = {GL_RENDERBUFFER, is_color ? GL_COLOR_ATTACHMENT0 : point, GL_TEXTURE_2D,
                            .name = attached_name(target, point, GL_RENDERBUFFER)};
    if (!victim.name && (victim.name = attached_name(target, point, GL_TEXTURE))) {
        victim.type = GL_TEXTURE;
        mesa.glGetFramebufferAttachmentParameteriv(
            target, point, GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LEVEL, &victim.level);
    }
    if (victim.name)
        group_run(group_with_helper(), spoil_attachable, &victim);
}

/* The window's buffers, layers and faces stay as they are. */
void hook_glInvalidateFramebuffer(GLenum target, GLsizei count, const GLenum *points) {
    mesa.glInvalidateFramebuffer(target, count, points);
    if (target != GL_FRAMEBUFFER && target != GL_DRAW_FRAMEBUFFER && target != GL_READ_FRAMEBUFFER)
        return;
    for (int i = 0; i < count; i++) {
        bool is_both = points[i] == GL_DEPTH_STENCIL_ATTACHMENT;
        spoil_attached(target, is_both ? GL_DEPTH_ATTACHMENT : points[i]);
        if (is_both)
            spoil_attached(target, GL_STENCIL_ATTACHMENT);
    }
}
