// Framebuffer objects, their attachments and clears.
#include <stdio.h>

#include "operations.h"

void framebuffer_bind(GLenum target, struct framebuffer *framebuffer) {
    glBindFramebuffer(target, framebuffer->name);
    if (target != GL_READ_FRAMEBUFFER)
        current->draw_framebuffer = framebuffer;
    if (target != GL_DRAW_FRAMEBUFFER)
        current->read_framebuffer = framebuffer;
}

int framebuffer_size(const struct framebuffer *framebuffer) {
    return framebuffer->name ? ATTACHMENT_SIZE : WINDOW_SIZE;
}

bool framebuffer_holds(const struct framebuffer *framebuffer, const struct image *image) {
    for (int i = 0; i < ATTACHMENT_COUNT; i++)
        if (image && framebuffer->attachments[i] == image)
            return true;
    return false;
}

bool framebuffer_has_integers(const struct framebuffer *framebuffer) {
    for (int i = 0; i < COLOR_ATTACHMENT_COUNT; i++)
        if (framebuffer->attachments[i] && framebuffer->attachments[i]->sampled_as != AS_FLOAT)
            return true;
    return false;
}

GLenum framebuffer_depth_point(const struct format *format) {
    return format->layout == GL_DEPTH_STENCIL ? GL_DEPTH_STENCIL_ATTACHMENT : GL_DEPTH_ATTACHMENT;
}

void framebuffers_forget(const struct image *image) {
    for (int i = 0; i < ATTACHMENT_COUNT; i++) {
        if (current->draw_framebuffer->attachments[i] == image)
            current->draw_framebuffer->attachments[i] = NULL;
        if (current->read_framebuffer->attachments[i] == image)
            current->read_framebuffer->attachments[i] = NULL;
    }
}

static struct image *pick_attachable_texture(bool depth) {
    unsigned flag = depth ? FORMAT_DEPTH : FORMAT_RENDERABLE;
    int start = random_below(LENGTH(current->textures));
    for (int i = 0; i < LENGTH(current->textures); i++) {
        struct image *texture = current->textures[(start + i) % LENGTH(current->textures)];
        if (texture && texture->format->flags & flag &&
            (texture->width == ATTACHMENT_SIZE ||
             (texture->width == 2 * ATTACHMENT_SIZE && texture->levels > 1)))
            return texture;
    }
    return texture_create(SHAPE_2D, AS_FLOAT, format_pick(AS_FLOAT, flag, 0), true);
}

static void attach_texture(GLenum point, struct image *texture) {
    int level = texture->width > ATTACHMENT_SIZE;
    int layer = random_below(texture_layers(texture, level));
    if (texture->shape == SHAPE_2D || texture->shape == SHAPE_CUBE)
        glFramebufferTexture2D(GL_DRAW_FRAMEBUFFER, point, texture_image_target(texture, layer),
                               texture->name, level);
    else
        glFramebufferTextureLayer(GL_DRAW_FRAMEBUFFER, point, texture->name, level, layer);
    texture->was_attached = true;
}

static void detach(int index) {
    GLenum point =
        index == DEPTH_ATTACHMENT ? GL_DEPTH_STENCIL_ATTACHMENT : GL_COLOR_ATTACHMENT0 + index;
    glFramebufferRenderbuffer(GL_DRAW_FRAMEBUFFER, point, GL_RENDERBUFFER, 0);
    current->draw_framebuffer->attachments[index] = NULL;
}

static void attach(int index) {
    struct framebuffer *framebuffer = current->draw_framebuffer;
    bool depth = index == DEPTH_ATTACHMENT;
    bool use_renderbuffer = framebuffer->samples || random_chance(25);
    struct image *image = use_renderbuffer ? renderbuffer_pick(depth, framebuffer->samples)
                                           : pick_attachable_texture(depth);
    // Two outputs that land in one image would race.
    if (framebuffer_holds(framebuffer, image))
        return;
    // A format without stencil would leave the old stencil attachment behind.
    if (depth)
        detach(index);
    GLenum point =
        depth ? framebuffer_depth_point(image->format) : (GLenum)(GL_COLOR_ATTACHMENT0 + index);
    if (use_renderbuffer)
        glFramebufferRenderbuffer(GL_DRAW_FRAMEBUFFER, point, GL_RENDERBUFFER, image->name);
    else
        attach_texture(point, image);
    framebuffer->attachments[index] = image;
}

static struct framebuffer **pick_slot(void) {
    return &current->framebuffers[random_between(1, LENGTH(current->framebuffers) - 1)];
}

struct framebuffer *framebuffer_pick(void) {
    struct framebuffer **slot = pick_slot();
    if (*slot)
        return *slot;
    struct framebuffer *framebuffer = *slot = model_allocate(sizeof(*framebuffer));
    framebuffer->name = model_new_name(glGenFramebuffers, glIsFramebuffer);
    framebuffer->samples = random_chance(25) ? 4 : 0;
    framebuffer_bind(GL_DRAW_FRAMEBUFFER, framebuffer);
    attach(0);
    if (random_chance(50))
        attach(DEPTH_ATTACHMENT);
    return framebuffer;
}

static void bind_framebuffer(void) {
    GLenum target = ONE_OF(GL_FRAMEBUFFER, GL_DRAW_FRAMEBUFFER, GL_READ_FRAMEBUFFER);
    framebuffer_bind(target, random_chance(75) ? framebuffer_pick() : current->framebuffers[0]);
}

static void change_attachment(void) {
    framebuffer_bind(GL_DRAW_FRAMEBUFFER, framebuffer_pick());
    int index = random_below(ATTACHMENT_COUNT);
    if (index > 0 && random_chance(20))
        detach(index);
    else
        attach(index);
    printf("  status 0x%04x\n", glCheckFramebufferStatus(GL_DRAW_FRAMEBUFFER));
}

static void select_color_buffers(void) {
    framebuffer_bind(GL_FRAMEBUFFER, framebuffer_pick());
    GLenum buffers[COLOR_ATTACHMENT_COUNT];
    for (int i = 0; i < COLOR_ATTACHMENT_COUNT; i++)
        buffers[i] = random_chance(80) ? GL_COLOR_ATTACHMENT0 + i : GL_NONE;
    glDrawBuffers(COLOR_ATTACHMENT_COUNT, buffers);
    glReadBuffer(GL_COLOR_ATTACHMENT0 +
                 (current->read_framebuffer->attachments[1] && random_chance(50)));
}

static void delete_framebuffer(void) {
    struct framebuffer **slot = pick_slot();
    if (!*slot)
        return;
    glDeleteFramebuffers(1, &(*slot)->name);
    if (current->draw_framebuffer == *slot)
        current->draw_framebuffer = current->framebuffers[0];
    if (current->read_framebuffer == *slot)
        current->read_framebuffer = current->framebuffers[0];
    *slot = NULL;
}

void framebuffer_clear_color(int draw_buffer, enum sampled_as sampled_as) {
    float color[4];
    GLint integers[4];
    random_floats(color, 4);
    for (int i = 0; i < 4; i++)
        integers[i] = color[i] * 127;
    if (sampled_as == AS_SIGNED)
        glClearBufferiv(GL_COLOR, draw_buffer, integers);
    else if (sampled_as == AS_UNSIGNED)
        glClearBufferuiv(GL_COLOR, draw_buffer, (const GLuint *)integers);
    else
        glClearBufferfv(GL_COLOR, draw_buffer, color);
}

static void clear_with_stored_values(void) {
    GLbitfield mask = ONE_OF(GL_DEPTH_BUFFER_BIT, GL_STENCIL_BUFFER_BIT,
                             GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    // glClear is undefined on integers, and a flat colour hides what earlier frames drew.
    if (!framebuffer_has_integers(current->draw_framebuffer) && random_chance(25))
        mask |= GL_COLOR_BUFFER_BIT;
    glClear(mask);
}

static void clear_one_buffer(void) {
    int index = random_below(ATTACHMENT_COUNT);
    const struct image *image = current->draw_framebuffer->attachments[index];
    if (index == DEPTH_ATTACHMENT) {
        float depth = 0.5f + random_float() / 2;
        glClearBufferfi(GL_DEPTH_STENCIL, 0, depth, random_below(256));
    } else if (image) {
        framebuffer_clear_color(index, image->sampled_as);
    }
}

const struct operation framebuffer_operations[] = {
    OPERATION(16, bind_framebuffer),
    OPERATION(12, change_attachment),
    OPERATION(6, select_color_buffers),
    OPERATION(2, delete_framebuffer),
    OPERATION(6, clear_with_stored_values),
    OPERATION(5, clear_one_buffer),
    OPERATIONS_END,
};
