#include "operations.h"

// New storage is undefined, and only a framebuffer can reach it.
static void define_storage(const struct image *renderbuffer) {
    const struct format *format = renderbuffer->format;
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer->name);
    if (renderbuffer->samples)
        glRenderbufferStorageMultisample(GL_RENDERBUFFER, renderbuffer->samples, format->internal,
                                         ATTACHMENT_SIZE, ATTACHMENT_SIZE);
    else
        glRenderbufferStorage(GL_RENDERBUFFER, format->internal, ATTACHMENT_SIZE, ATTACHMENT_SIZE);

    bool depth = format->flags & FORMAT_DEPTH;
    GLuint framebuffer;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
    glFramebufferRenderbuffer(GL_DRAW_FRAMEBUFFER,
                              depth ? framebuffer_depth_point(format) : GL_COLOR_ATTACHMENT0,
                              GL_RENDERBUFFER, renderbuffer->name);
    if (glCheckFramebufferStatus(GL_DRAW_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
        fail("the driver cannot render to format 0x%04x with %d samples", format->internal,
             renderbuffer->samples);
    state_unmask();
    if (depth) {
        float distance = 0.5f + random_float() / 2;
        glClearBufferfi(GL_DEPTH_STENCIL, 0, distance, random_below(256));
    } else {
        framebuffer_clear_color(0, format->sampled_as);
    }
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, current->draw_framebuffer->name);
    glDeleteFramebuffers(1, &framebuffer);
}

static const struct format *pick_format(bool depth) {
    return format_pick(AS_FLOAT, depth ? FORMAT_DEPTH : FORMAT_RENDERABLE, FORMAT_UNSIZED);
}

static struct image **pick_slot(void) {
    return &current->renderbuffers[random_below(LENGTH(current->renderbuffers))];
}

static void delete_slot(struct image **slot) {
    if (!*slot)
        return;
    glDeleteRenderbuffers(1, &(*slot)->name);
    framebuffers_forget(*slot);
    *slot = NULL;
}

static struct image *renderbuffer_create(const struct format *format, int samples) {
    struct image **slot = pick_slot();
    for (int tries = 0; *slot && tries < 4; tries++)
        slot = pick_slot();
    delete_slot(slot);
    struct image *renderbuffer = *slot = model_allocate(sizeof(*renderbuffer));
    renderbuffer->name = model_new_name(glGenRenderbuffers, glIsRenderbuffer);
    renderbuffer->format = format;
    renderbuffer->samples = samples;
    define_storage(renderbuffer);
    return renderbuffer;
}

struct image *renderbuffer_pick(bool depth, int samples) {
    int start = random_below(LENGTH(current->renderbuffers));
    for (int i = 0; i < LENGTH(current->renderbuffers); i++) {
        struct image *found = current->renderbuffers[(start + i) % LENGTH(current->renderbuffers)];
        if (found && found->samples == samples && !(found->format->flags & FORMAT_DEPTH) == !depth)
            return found;
    }
    return renderbuffer_create(pick_format(depth), samples);
}

static void respecify_renderbuffer(void) {
    struct image *renderbuffer = *pick_slot();
    if (!renderbuffer)
        return;
    // A depth format decides the attachment point, so it stays.
    if (!(renderbuffer->format->flags & FORMAT_DEPTH))
        renderbuffer->format = pick_format(false);
    define_storage(renderbuffer);
}

static void delete_renderbuffer(void) {
    delete_slot(pick_slot());
}

const struct operation renderbuffer_operations[] = {
    OPERATION(2, respecify_renderbuffer),
    OPERATION(3, delete_renderbuffer),
    OPERATIONS_END,
};
