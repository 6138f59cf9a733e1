#include "replay/redraw/canvas.h"
#include "core/gl/image_part.h"

void canvas_init(struct canvas *canvas, int width, int height) {
    struct bindings bindings;
    GLuint texture;
    *canvas = (struct canvas){0};
    bindings_enter(&bindings);
    gl.GenTextures(1, &texture);
    gl.BindTexture(GL_TEXTURE_2D, texture);
    gl.TexStorage2D(GL_TEXTURE_2D, 1, GL_DEPTH24_STENCIL8, width, height);
    image_describe_texture(&canvas->image, GL_TEXTURE_2D, texture, 0, 0);
    gl.GenFramebuffers(1, &canvas->framebuffer);
    gl.BindFramebuffer(GL_DRAW_FRAMEBUFFER, canvas->framebuffer);
    image_attach(&canvas->image, GL_DRAW_FRAMEBUFFER);
    bindings_leave(&bindings);
}

/* Mesa keeps a window upside down, which moves lines, stipples and the nearest of two texels. */
void canvas_imitate_target(struct canvas *canvas) {
    if (gl_integer(GL_DRAW_FRAMEBUFFER_BINDING) || !gl_has_extension("GL_MESA_framebuffer_flip_y"))
        return;
    gl.BindFramebuffer(GL_DRAW_FRAMEBUFFER, canvas->framebuffer);
    gl.FramebufferParameteri(GL_DRAW_FRAMEBUFFER, GL_FRAMEBUFFER_FLIP_Y_MESA, GL_TRUE);
    gl.BindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    canvas->is_flipped = !gl_take_error();
}

static void flip_rows(uint8_t *marks, size_t width, size_t height) {
    for (size_t i = 0; i < height / 2 * width; i++) {
        uint8_t *other = &marks[(height - 1 - i / width) * width + i % width], kept = *other;
        *other = marks[i];
        marks[i] = kept;
    }
}

void canvas_add_colors(struct canvas *canvas, int buffer) {
    GLenum buffers[RULES_MAX_BUFFERS] = {GL_NONE};
    struct bindings bindings;
    buffers[buffer] = GL_COLOR_ATTACHMENT0;
    bindings_enter(&bindings);
    gl.GenRenderbuffers(1, &canvas->colors);
    gl.BindRenderbuffer(GL_RENDERBUFFER, canvas->colors);
    gl.RenderbufferStorage(GL_RENDERBUFFER, GL_RGBA32F, canvas->image.width, canvas->image.height);
    gl.BindFramebuffer(GL_DRAW_FRAMEBUFFER, canvas->framebuffer);
    gl.FramebufferRenderbuffer(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER,
                               canvas->colors);
    gl.DrawBuffers(buffer + 1, buffers);
    bindings_leave(&bindings);
}

void canvas_clear(const struct canvas *canvas, const struct action *action, const struct box *box,
                  uint8_t marks) {
    GLint zero = 0;
    struct call clear = {&call_table[CALL_glClearBufferiv],
                         .args = {{GL_STENCIL}, {0}, {.p = &zero}}};
    redraw(action, &(struct redraw){RULES_FROM(0), box, .framebuffer = canvas->framebuffer,
                                    .marks = {marks, marks}, .call = &clear});
}

/* Where a driver gives stencil alone, that is far quicker than with the depths. */
static bool read_stencil(struct canvas *canvas, struct box box) {
    struct bytes *texels = &canvas->texels;
    struct image part = canvas->image;
    part.width = box.width;
    part.height = box.height;
    part.format = GL_STENCIL_INDEX;
    part.type = GL_UNSIGNED_BYTE;
    if (image_read_pixels_at(&part, box.x, box.y, texels))
        return true;
    if (!image_read_part(&canvas->reader, &canvas->image, box.x, box.y, box.width, box.height,
                         texels))
        return false;
    for (size_t i = 0; i < ARRAY_COUNT(uint32_t, *texels); i++)
        texels->data[i] = (uint8_t)ARRAY_OF(uint32_t, *texels)[i];
    return true;
}

const uint8_t *canvas_read(struct canvas *canvas, struct box box) {
    struct bindings bindings;
    if (canvas->is_flipped)
        box.y = canvas->image.height - box.y - box.height;
    bindings_enter(&bindings);
    bool was_read = read_stencil(canvas, box);
    bindings_leave(&bindings);
    if (was_read && canvas->is_flipped)
        flip_rows(canvas->texels.data, (size_t)box.width, (size_t)box.height);
    return was_read ? canvas->texels.data : NULL;
}

void canvas_finish(struct canvas *canvas) {
    gl.DeleteFramebuffers(1, &canvas->framebuffer);
    gl.DeleteTextures(1, &canvas->image.name);
    gl.DeleteRenderbuffers(1, &canvas->colors);
    image_reader_finish(&canvas->reader);
    bytes_finish(&canvas->texels);
    *canvas = (struct canvas){0};
}
