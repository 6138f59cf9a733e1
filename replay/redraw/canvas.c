#include "replay/redraw/canvas.h"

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

void canvas_clear(const struct canvas *canvas, const struct action *action) {
    GLint zero = 0;
    struct call clear = {&call_table[CALL_glClearBufferiv],
                         .args = {{GL_STENCIL}, {0}, {.p = &zero}}};
    redraw(action, &(struct redraw){RULES_FROM(0), .framebuffer = canvas->framebuffer,
                                    .marks = {0xff, 0xff}, .call = &clear});
}

const uint8_t *canvas_read(struct canvas *canvas) {
    struct bindings bindings;
    struct bytes *texels = &canvas->texels;
    bindings_enter(&bindings);
    bool was_read = image_read(&canvas->reader, &canvas->image, texels);
    bindings_leave(&bindings);
    for (size_t i = 0; was_read && i < ARRAY_COUNT(uint32_t, *texels); i++)
        texels->data[i] = (uint8_t)ARRAY_OF(uint32_t, *texels)[i];
    if (was_read && canvas->is_flipped)
        flip_rows(texels->data, (size_t)canvas->image.width, (size_t)canvas->image.height);
    return was_read ? texels->data : NULL;
}

void canvas_finish(struct canvas *canvas) {
    gl.DeleteFramebuffers(1, &canvas->framebuffer);
    gl.DeleteTextures(1, &canvas->image.name);
    gl.DeleteRenderbuffers(1, &canvas->colors);
    image_reader_finish(&canvas->reader);
    bytes_finish(&canvas->texels);
    *canvas = (struct canvas){0};
}
