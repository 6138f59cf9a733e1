// Pixels that leave a framebuffer: blits, copies to textures and reads.
// Formats are not matched beforehand, so some of these calls fail.
#include "operations.h"
#include "output.h"

enum {
    // With the widest pack state, this much still fits in the smallest buffer.
    MAX_READ_SIZE = 12,
};

static bool framebuffers_overlap(const struct framebuffer *a, const struct framebuffer *b) {
    for (int i = 0; i < ATTACHMENT_COUNT; i++)
        if (framebuffer_holds(a, b->attachments[i]))
            return true;
    return a == b;
}

static void blit_bound_framebuffers(GLbitfield mask) {
    const struct framebuffer *source = current->read_framebuffer;
    const struct framebuffer *destination = current->draw_framebuffer;
    if (framebuffers_overlap(source, destination))
        return;
    struct rectangle from = random_rectangle(framebuffer_size(source), framebuffer_size(source));
    // A resolve cannot move or scale.
    struct rectangle to = from;
    if (!source->samples) {
        to = random_rectangle(ATTACHMENT_SIZE, ATTACHMENT_SIZE);
        to.x += random_between(0, framebuffer_size(destination) - ATTACHMENT_SIZE);
        to.y += random_between(0, framebuffer_size(destination) - ATTACHMENT_SIZE);
        if (random_chance(25)) {
            to.y += to.height;
            to.height = -to.height;
        }
    }
    GLenum filter = mask == GL_COLOR_BUFFER_BIT ? ONE_OF(GL_NEAREST, GL_LINEAR) : GL_NEAREST;
    glBlitFramebuffer(from.x, from.y, from.x + from.width, from.y + from.height, to.x, to.y,
                      to.x + to.width, to.y + to.height, mask, filter);
}

static void blit(void) {
    blit_bound_framebuffers(ONE_OF(GL_COLOR_BUFFER_BIT, GL_COLOR_BUFFER_BIT, GL_DEPTH_BUFFER_BIT,
                                   GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT));
}

// A resolve needs equal formats, so it goes through a texture made to match.
static void resolve_to_texture(void) {
    GLint read_buffer = GL_COLOR_ATTACHMENT0;
    glGetIntegerv(GL_READ_BUFFER, &read_buffer);
    const struct image *source =
        current->read_framebuffer->attachments[read_buffer == GL_COLOR_ATTACHMENT1];
    if (!source)
        return;
    struct image *texture = texture_create(SHAPE_2D, AS_FLOAT, source->format, true);
    GLuint framebuffer;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture->name,
                           texture->width > ATTACHMENT_SIZE);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, current->read_framebuffer->name);
    glBlitFramebuffer(0, 0, ATTACHMENT_SIZE, ATTACHMENT_SIZE, 0, 0, ATTACHMENT_SIZE,
                      ATTACHMENT_SIZE, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, current->draw_framebuffer->name);
    glDeleteFramebuffers(1, &framebuffer);
    texture_bind(texture, UNIT_BASE + random_below(2));
}

static void show_framebuffer(void) {
    framebuffer_bind(GL_READ_FRAMEBUFFER, framebuffer_pick());
    if (current->read_framebuffer->samples) {
        resolve_to_texture();
    } else {
        framebuffer_bind(GL_DRAW_FRAMEBUFFER, current->framebuffers[0]);
        blit_bound_framebuffers(GL_COLOR_BUFFER_BIT);
    }
}

static void copy_to_texture(void) {
    struct image *texture = texture_pick();
    if (framebuffer_holds(current->read_framebuffer, texture) ||
        texture->format->flags & (FORMAT_COMPRESSED | FORMAT_DEPTH))
        return;
    int size = framebuffer_size(current->read_framebuffer);
    struct rectangle area = random_rectangle(texture->width < size ? texture->width : size,
                                             texture->height < size ? texture->height : size);
    int layer = random_below(texture->layers);
    GLenum target = texture_bind_anywhere(texture);
    if (texture->shape == SHAPE_2D || texture->shape == SHAPE_CUBE)
        glCopyTexSubImage2D(texture_image_target(texture, layer), 0, area.x, area.y, 0, 0,
                            area.width, area.height);
    else
        glCopyTexSubImage3D(target, 0, area.x, area.y, layer, 0, 0, area.width, area.height);
}

static void set_pack_state(void) {
    bool padded = random_chance(60);
    glPixelStorei(GL_PACK_ALIGNMENT, ONE_OF(1, 2, 4, 8));
    glPixelStorei(GL_PACK_ROW_LENGTH, padded ? MAX_READ_SIZE + random_between(3, 8) : 0);
    glPixelStorei(GL_PACK_SKIP_PIXELS, padded ? random_below(4) : 0);
    glPixelStorei(GL_PACK_SKIP_ROWS, random_below(3));
}

static void bind_pack_buffer(void) {
    struct buffer *buffer = random_chance(70) ? buffer_pick(HOLDS_PIXELS) : NULL;
    glBindBuffer(GL_PIXEL_PACK_BUFFER, buffer ? buffer->name : 0);
    current->pack_buffer = buffer;
}

static void read_pixels(void) {
    uint8_t pixels[MIN_BUFFER_SIZE] = {0};
    struct rectangle area = random_rectangle(MAX_READ_SIZE, MAX_READ_SIZE);
    void *destination = pixels;
    if (current->pack_buffer) {
        buffer_make_usable(current->pack_buffer);
        destination = (void *)as_pointer(4 * random_below(32));
    }
    glReadPixels(area.x, area.y, area.width, area.height, GL_RGBA, GL_UNSIGNED_BYTE, destination);
    if (!current->pack_buffer)
        output_hash("pixels", pixels, sizeof(pixels));
}

const struct operation framebuffer_transfer_operations[] = {
    OPERATION(3, blit),
    OPERATION(6, show_framebuffer),
    OPERATION(3, copy_to_texture),
    OPERATION(6, set_pack_state),
    OPERATION(6, bind_pack_buffer),
    OPERATION(14, read_pixels),
    OPERATIONS_END,
};
