// Framebuffers whose images reach the window by blits, and sampled textures by copies.
#include "desktop.h"

enum {
    COLOR_COUNT = 2,
    LAYERS = 6,
};

static GLuint framebuffers[2];

// 0 stands for a renderbuffer.
static void attach(GLuint framebuffer, GLenum point, GLenum target, GLenum format) {
    GLuint name;
    if (!target) {
        glCreateRenderbuffers(1, &name);
        glNamedRenderbufferStorage(name, format, SIDE, SIDE);
        glNamedFramebufferRenderbuffer(framebuffer, point, GL_RENDERBUFFER, name);
        return;
    }
    glCreateTextures(target, 1, &name);
    if (target == GL_TEXTURE_3D || target == GL_TEXTURE_2D_ARRAY)
        glTextureStorage3D(name, 1, format, SIDE, SIDE, LAYERS);
    else
        glTextureStorage2D(name, 1, format, SIDE, SIDE);
    glClearTexImage(name, 0, GL_RGBA, GL_FLOAT, random_vector(0, 1));
    if (target == GL_TEXTURE_2D || target == GL_TEXTURE_RECTANGLE)
        glNamedFramebufferTexture(framebuffer, point, name, 0);
    else
        glNamedFramebufferTextureLayer(framebuffer, point, name, 0, random_below(LAYERS));
}

static void attach_color(GLuint framebuffer, int index) {
    GLenum target = ONE_OF(GL_TEXTURE_2D, GL_TEXTURE_RECTANGLE, GL_TEXTURE_3D, GL_TEXTURE_2D_ARRAY,
                           GL_TEXTURE_CUBE_MAP);
    attach(framebuffer, GL_COLOR_ATTACHMENT0 + index, target,
           ONE_OF(GL_RGBA8, GL_RGBA16, GL_SRGB8_ALPHA8, GL_RGBA16F, GL_RGB10_A2, GL_RGB8));
}

void framebuffers_init(void) {
    glCreateFramebuffers(LENGTH(framebuffers), framebuffers);
    for (int i = 0; i < LENGTH(framebuffers); i++) {
        for (int index = 0; index < COLOR_COUNT; index++)
            attach_color(framebuffers[i], index);
        attach(framebuffers[i], GL_DEPTH_STENCIL_ATTACHMENT, 0,
               ONE_OF(GL_DEPTH24_STENCIL8, GL_DEPTH32F_STENCIL8));
        glClearNamedFramebufferfi(framebuffers[i], GL_DEPTH_STENCIL, 0, 1, random_below(256));
    }
}

static GLuint pick_object(void) {
    return framebuffers[random_below(LENGTH(framebuffers))];
}

static GLuint pick_any(void) {
    return random_chance(70) ? 0 : pick_object();
}

static void bind_framebuffer(void) {
    GLenum target = ONE_OF(GL_FRAMEBUFFER, GL_DRAW_FRAMEBUFFER, GL_READ_FRAMEBUFFER);
    glBindFramebuffer(target, pick_any());
}

static void replace_attachment(void) {
    GLuint framebuffer = pick_object();
    attach_color(framebuffer, random_below(COLOR_COUNT));
}

static void choose_buffers(void) {
    static const GLenum orders[] = {GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1,
                                    GL_COLOR_ATTACHMENT0};
    GLuint framebuffer = pick_object();
    const GLenum *order = orders + random_below(2);
    if (random_chance(30))
        glNamedFramebufferReadBuffer(framebuffer, *order);
    else if (random_chance(40))
        glNamedFramebufferDrawBuffer(framebuffer, *order);
    else
        glNamedFramebufferDrawBuffers(framebuffer, COLOR_COUNT, order);
}

const struct operation framebuffer_operations[] = {
    OPERATION(8, bind_framebuffer),
    OPERATION(1, replace_attachment),
    OPERATION(3, choose_buffers),
    OPERATIONS_END,
};

static void clear_named(void) {
    GLuint framebuffer = pick_any();
    if (random_chance(60))
        glClearNamedFramebufferfv(framebuffer, GL_COLOR, 0, random_vector(0, 1));
    else
        glClearNamedFramebufferfi(framebuffer, GL_DEPTH_STENCIL, 0, 0.9f, random_below(256));
}

static void blit_to_window(void) {
    struct rectangle area = random_rectangle(SIDE, SIDE);
    int right = area.x + area.width, top = area.y + area.height;
    glBlitNamedFramebuffer(pick_object(), 0, area.x, area.y, right, top, area.x, area.y, right, top,
                           GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

static void copy_to_texture(void) {
    struct rectangle area = random_rectangle(8, 8);
    glCopyTextureSubImage2D(texture_for_copy(), 0, area.x, area.y, 9, 7, area.width, area.height);
}

const struct operation framebuffer_transfers[] = {
    OPERATION(3, clear_named),
    OPERATION(5, blit_to_window),
    OPERATION(3, copy_to_texture),
    OPERATIONS_END,
};
