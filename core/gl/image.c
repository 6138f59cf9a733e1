#include "core/gl/image.h"
#include "core/api/pixel_codec.h"
#include "core/api/texture_target.h"
#include "core/gl/attachment.h"
#include "core/gl/state_table.h"

static void set_format(struct image *image, GLenum internal_format) {
    image->internal_format = internal_format;
    image->row = pixel_format_find(internal_format);
    if (image->row) {
        image->format = image->row->format;
        image->type = image->row->type;
    }
    /* Samples of depth can be read only by a shader. Its floats are kept as they are, because
     * drivers round 24 bits to a float in different ways. */
    if (image->samples && pixel_has_depth(image->format))
        image->type =
            pixel_has_stencil(image->format) ? GL_FLOAT_32_UNSIGNED_INT_24_8_REV : GL_FLOAT;
}

/* An unsized format took its storage from the type of the upload, which GL does not remember. */
static GLenum unsized_type(const struct image *image, GLenum face) {
    bool has_red = image->format != GL_ALPHA && image->format != GL_LUMINANCE_ALPHA;
    GLenum size_name = has_red ? GL_TEXTURE_RED_SIZE : GL_TEXTURE_ALPHA_SIZE;
    if (image->format == GL_DEPTH_COMPONENT) {
        GLint bits = gl_level_parameter(face, image->level, GL_TEXTURE_DEPTH_SIZE);
        return bits == 16 ? GL_UNSIGNED_SHORT : image->type;
    }
    switch (gl_level_parameter(face, image->level, size_name)) {
    case 4:
        return GL_UNSIGNED_SHORT_4_4_4_4;
    case 5:
        return image->format == GL_RGB ? GL_UNSIGNED_SHORT_5_6_5 : GL_UNSIGNED_SHORT_5_5_5_1;
    case 10:
        return GL_UNSIGNED_INT_2_10_10_10_REV;
    case 16:
        return GL_HALF_FLOAT_OES;
    case 32:
        return GL_FLOAT;
    default:
        return image->type;
    }
}

bool image_describe_texture(struct image *image, GLenum target, GLuint name, int level, int layer) {
    GLenum face = texture_face_target(target, layer);
    image_bind_texture(target, name);
    *image = (struct image){.target = target, .name = name, .level = level, .layer = layer};
    image->width = gl_level_parameter(face, level, GL_TEXTURE_WIDTH);
    if (image->width > 0) {
        image->height = gl_level_parameter(face, level, GL_TEXTURE_HEIGHT);
        image->layers = face != target ? 6 : gl_level_parameter(face, level, GL_TEXTURE_DEPTH);
        image->samples = gl_level_parameter(face, level, GL_TEXTURE_SAMPLES);
        image->has_fixed_samples =
            gl_level_parameter(face, level, GL_TEXTURE_FIXED_SAMPLE_LOCATIONS);
        set_format(image, (GLenum)gl_level_parameter(face, level, GL_TEXTURE_INTERNAL_FORMAT));
        if (image->row && image->internal_format == image->format)
            image->type = unsized_type(image, face);
    }
    gl_take_error();
    return image->width > 0 && image->height > 0 && layer >= 0 && layer < image->layers;
}

static GLint renderbuffer_parameter(GLenum pname) {
    GLint value = 0;
    gl.GetRenderbufferParameteriv(GL_RENDERBUFFER, pname, &value);
    return value;
}

bool image_describe_renderbuffer(struct image *image, GLuint name) {
    gl.BindRenderbuffer(GL_RENDERBUFFER, name);
    *image = (struct image){.target = GL_RENDERBUFFER, .name = name, .layers = 1};
    image->width = renderbuffer_parameter(GL_RENDERBUFFER_WIDTH);
    image->height = renderbuffer_parameter(GL_RENDERBUFFER_HEIGHT);
    image->samples = renderbuffer_parameter(GL_RENDERBUFFER_SAMPLES);
    set_format(image, (GLenum)renderbuffer_parameter(GL_RENDERBUFFER_INTERNAL_FORMAT));
    gl_take_error();
    return image->width > 0 && image->height > 0;
}

bool image_describe_attachment(struct image *image, GLenum target, GLenum attachment) {
    struct attachment_state held = attachment_get(target, attachment);
    if (held.type == GL_RENDERBUFFER)
        return gl.IsRenderbuffer(held.name) && image_describe_renderbuffer(image, held.name);
    const struct texture_target *bound = held.type == GL_TEXTURE ? texture_bind(held.name) : NULL;
    if (bound && bound->target == GL_TEXTURE_CUBE_MAP && held.face)
        held.layer = (GLint)(held.face - GL_TEXTURE_CUBE_MAP_POSITIVE_X);
    return bound && image_describe_texture(image, bound->target, held.name, held.level, held.layer);
}

static GLint read_attachment(GLenum attachment, GLenum pname) {
    return gl_attachment_parameter(GL_READ_FRAMEBUFFER, attachment, pname);
}

static GLenum window_depth_format(void) {
    GLint depth = read_attachment(GL_DEPTH, GL_FRAMEBUFFER_ATTACHMENT_DEPTH_SIZE);
    bool is_float = read_attachment(GL_DEPTH, GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE) == GL_FLOAT;
    if (read_attachment(GL_STENCIL, GL_FRAMEBUFFER_ATTACHMENT_STENCIL_SIZE))
        return !depth ? GL_STENCIL_INDEX8 : is_float ? GL_DEPTH32F_STENCIL8 : GL_DEPTH24_STENCIL8;
    if (is_float || depth <= 16)
        return !depth ? GL_NONE : is_float ? GL_DEPTH_COMPONENT32F : GL_DEPTH_COMPONENT16;
    return depth == 24 ? GL_DEPTH_COMPONENT24 : GL_DEPTH_COMPONENT32_OES;
}

static GLenum window_color_format(void) {
    GLint red = read_attachment(GL_BACK, GL_FRAMEBUFFER_ATTACHMENT_RED_SIZE);
    if (red > 8)
        return red == 10 ? GL_RGB10_A2 : GL_RGBA16F;
    if (read_attachment(GL_BACK, GL_FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING) == GL_SRGB)
        return GL_SRGB8_ALPHA8;
    return red ? GL_RGBA8 : GL_NONE;
}

bool image_describe_window(struct image *image, GLenum attachment, int width, int height) {
    gl.BindFramebuffer(GL_READ_FRAMEBUFFER, 0);
    *image = (struct image){
        .target = GL_FRAMEBUFFER_DEFAULT, .width = width, .height = height, .layers = 1};
    set_format(image, attachment == GL_BACK ? window_color_format() : window_depth_format());
    gl_take_error();
    return image->row && width > 0 && height > 0;
}

GLenum image_attachment(const struct image *image) {
    if (pixel_has_depth(image->format))
        return pixel_has_stencil(image->format) ? GL_DEPTH_STENCIL_ATTACHMENT : GL_DEPTH_ATTACHMENT;
    return pixel_has_stencil(image->format) ? GL_STENCIL_ATTACHMENT : GL_COLOR_ATTACHMENT0;
}

GLbitfield image_buffer_bits(const struct image *image) {
    GLbitfield bits = (pixel_has_depth(image->format) ? GL_DEPTH_BUFFER_BIT : 0) |
                      (pixel_has_stencil(image->format) ? GL_STENCIL_BUFFER_BIT : 0);
    return bits ? bits : GL_COLOR_BUFFER_BIT;
}

void image_attach(const struct image *image, GLenum framebuffer_target) {
    const struct texture_target *target = texture_target_find(image->target);
    GLenum attachment = image_attachment(image);
    if (!target)
        gl.FramebufferRenderbuffer(framebuffer_target, attachment, GL_RENDERBUFFER, image->name);
    else if (target->is_layered)
        gl.FramebufferTextureLayer(framebuffer_target, attachment, image->name, image->level,
                                   image->layer);
    else
        gl.FramebufferTexture2D(framebuffer_target, attachment,
                                texture_face_target(image->target, image->layer), image->name,
                                image->level);
}

bool image_create_scratch(const struct image *like, struct image *scratch) {
    *scratch = *like;
    scratch->target = like->samples ? GL_TEXTURE_2D_MULTISAMPLE : GL_TEXTURE_2D;
    scratch->level = scratch->layer = 0;
    scratch->layers = 1;
    gl_take_error();
    gl.GenTextures(1, &scratch->name);
    gl.BindTexture(scratch->target, scratch->name);
    if (like->samples) {
        gl.TexStorage2DMultisample(scratch->target, like->samples, like->internal_format,
                                   like->width, like->height, GL_TRUE);
    } else {
        GLenum internal = like->row->flags & FORMAT_UNSIZED ? like->format : like->internal_format;
        gl.TexImage2D(GL_TEXTURE_2D, 0, (GLint)internal, like->width, like->height, 0, like->format,
                      like->type, NULL);
        gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
        gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    }
    return !gl_take_error();
}

/* A blit minds only the first viewport's test, and glEnable would set those of all. */
static void set_first_scissor(bool is_on) {
    if (gl_integer(GL_MAX_VIEWPORTS_OES) > 1)
        (is_on ? gl.Enablei : gl.Disablei)(GL_SCISSOR_TEST, 0);
    else
        gl_set_enabled(GL_SCISSOR_TEST, is_on);
}

bool image_blit(const struct image *image) {
    bool is_scissored = gl.IsEnabled(GL_SCISSOR_TEST);
    struct state_value rectangles;
    if (is_scissored)
        set_first_scissor(false);
    gl_await_stores();
    window_rectangles_lift(&rectangles);
    gl.BlitFramebuffer(0, 0, image->width, image->height, 0, 0, image->width, image->height,
                       image_buffer_bits(image), GL_NEAREST);
    bool copied = !gl_take_error();
    window_rectangles_restore(&rectangles);
    if (is_scissored)
        set_first_scissor(true);
    return copied;
}
