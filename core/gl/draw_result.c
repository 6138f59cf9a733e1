#include "core/gl/draw_result.h"
#include "core/api/pixel_codec.h"
#include "core/gl/window_buffer.h"

bool draw_result_describe(struct image *result, GLenum internal_format, GLenum type, int width,
                          int height) {
    const struct pixel_format *row = pixel_format_find(internal_format);
    *result = (struct image){.width = width,
                             .height = height,
                             .layers = 1,
                             .internal_format = internal_format,
                             .format = row ? row->format : GL_NONE,
                             /* Only an unsized format leaves the type open. */
                             .type = row && row->format != internal_format ? row->type : type,
                             .row = row};
    return row && !row->block_size && width > 0 && height > 0 &&
           pixel_size(result->format, result->type);
}

static bool read_copy(struct image_reader *reader, const struct image *result,
                      struct bytes *pixels) {
    struct image copy;
    GLuint framebuffer;
    bool was_read = image_create_scratch(result, &copy);
    gl.GenFramebuffers(1, &framebuffer);
    gl.BindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
    image_attach(&copy, GL_DRAW_FRAMEBUFFER);
    was_read = was_read && image_blit(result) && image_read(reader, &copy, pixels);
    gl.DeleteFramebuffers(1, &framebuffer);
    gl.DeleteTextures(1, &copy.name);
    return was_read;
}

static GLenum drawn_buffer(void) {
    return window_sides_drawn() == WINDOW_FRONT ? GL_FRONT_LEFT
                                                : window_color_buffer(GL_READ_FRAMEBUFFER);
}

/* Going through the framebuffer reaches any layer, and deleted images, and leaves the attached
 * texture's own state alone. */
bool draw_result_read(struct image_reader *reader, GLenum point, const struct image *result,
                      struct bytes *pixels) {
    GLuint framebuffer = (GLuint)gl_integer(GL_DRAW_FRAMEBUFFER_BINDING);
    bool is_color = image_buffer_bits(result) == GL_COLOR_BUFFER_BIT;
    gl.BindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    GLenum previous = (GLenum)gl_integer(GL_READ_BUFFER), wanted = !is_color     ? previous
                                                                   : framebuffer ? point
                                                                                 : drawn_buffer();
    gl_take_error();
    if (wanted != previous)
        gl.ReadBuffer(wanted);
    bool was_read = !gl_take_error() &&
                    (image_read_framebuffer(result, pixels) || read_copy(reader, result, pixels));
    gl.BindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    if (wanted != previous)
        gl.ReadBuffer(previous);
    gl_take_error();
    return was_read;
}
