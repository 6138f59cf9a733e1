#include "core/gl/image.h"
#include "core/api/pixel_codec.h"
#include "core/api/texture_target.h"
#include "core/gl/attachment.h"
#include "core/gl/window_buffer.h"

static void set_format(struct image *image, GLenum internal_format) {
    image->internal_format = internal_format;
    image->row = pixel_format_find(internal_format);
    if (image->row) {
        image->format = image->row->format;
        image->type = image->row->type;
    }
    /* These names are OpenGL ES's own. */
    if (image->type == GL_HALF_FLOAT_OES && gl_is_desktop())
        image->type = GL_HALF_FLOAT;
    if ((image->format == GL_SRGB || image->format == GL_SRGB_ALPHA) && gl_is_desktop())
        image->format = image->format == GL_SRGB ? GL_RGB : GL_RGBA;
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

/* The same on desktop OpenGL, where the type can sway the driver but never brings floats. */
static GLenum desktop_unsized_type(const struct image *image, GLenum face) {
    static const GLenum sizes[] = {GL_TEXTURE_RED_SIZE, GL_TEXTURE_LUMINANCE_SIZE,
                                   GL_TEXTURE_INTENSITY_SIZE, GL_TEXTURE_ALPHA_SIZE};
    GLint bits = 0;
    for (size_t i = 0; i < COUNT_OF(sizes) && !bits; i++)
        bits = gl_level_parameter(face, image->level, sizes[i]);
    if (image->type == GL_BYTE)
        return bits > 8 ? GL_SHORT : GL_BYTE;
    if (image->format == GL_RGB && (bits == 3 || bits == 5))
        return bits == 3 ? GL_UNSIGNED_BYTE_3_3_2 : GL_UNSIGNED_SHORT_5_6_5;
    if (image->format == GL_RGBA && (bits == 4 || bits == 5 || bits == 10))
        return unsized_type(image, face);
    return bits > 16 ? GL_UNSIGNED_INT : bits > 8 ? GL_UNSIGNED_SHORT : GL_UNSIGNED_BYTE;
}

static GLenum depth_format(GLint depth, bool is_float, bool has_stencil) {
    if (has_stencil)
        return !depth ? GL_STENCIL_INDEX8 : is_float ? GL_DEPTH32F_STENCIL8 : GL_DEPTH24_STENCIL8;
    if (is_float || depth <= 16)
        return !depth ? GL_NONE : is_float ? GL_DEPTH_COMPONENT32F : GL_DEPTH_COMPONENT16;
    return depth == 24 ? GL_DEPTH_COMPONENT24 : GL_DEPTH_COMPONENT32_OES;
}

/* A scratch image must have the very same bits, so such an image goes by the format that it got. */
static void size_depth(struct image *image, GLint depth, bool is_float) {
    image->unsized_depth = image->internal_format;
    set_format(image, depth_format(depth, is_float, pixel_has_stencil(image->format)));
}

/* A driver may compress any texture of a generic format, though no call gives blocks to these. */
static bool takes_no_blocks(const struct image *image) {
    GLenum target = image->target;
    /* The formats from before BPTC have no 3D form. */
    return target == GL_TEXTURE_1D || target == GL_TEXTURE_1D_ARRAY ||
           target == GL_TEXTURE_RECTANGLE ||
           (target == GL_TEXTURE_3D && image->internal_format < GL_COMPRESSED_RGBA_BPTC_UNORM);
}

static void describe_as_decoded(struct image *image) {
    bool is_srgb = image->row->flags & FORMAT_SRGB;
    bool has_alpha = gl_level_parameter(image->target, image->level, GL_TEXTURE_ALPHA_SIZE);
    if (gl_level_parameter(image->target, image->level, GL_TEXTURE_LUMINANCE_SIZE))
        set_format(image, has_alpha ? GL_LUMINANCE8_ALPHA8_EXT : GL_LUMINANCE8_EXT);
    else if (has_alpha)
        set_format(image, is_srgb ? GL_SRGB8_ALPHA8 : GL_RGBA8);
    else
        set_format(image, is_srgb ? GL_SRGB8 : GL_RGB8);
}

static void describe_desktop_level(struct image *image, GLenum face) {
    if (image->target == GL_TEXTURE_1D_ARRAY) {
        image->layers = image->height;
        image->height = 1;
    }
    image->border = gl_level_parameter(face, image->level, GL_TEXTURE_BORDER);
    if (pixel_has_depth(image->internal_format))
        size_depth(image, gl_level_parameter(face, image->level, GL_TEXTURE_DEPTH_SIZE),
                   gl_level_parameter(face, image->level, GL_TEXTURE_DEPTH_TYPE) == GL_FLOAT);
    else if (image->row && image->row->block_size && takes_no_blocks(image))
        describe_as_decoded(image);
    else if (image->row && image->row->flags & FORMAT_UNSIZED &&
             (image->type == GL_UNSIGNED_BYTE || image->type == GL_BYTE))
        image->type = desktop_unsized_type(image, face);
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
        if (gl_is_desktop())
            describe_desktop_level(image, face);
        else if (image->row && image->internal_format == image->format)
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
    if (pixel_has_depth(image->internal_format) && image->width > 0 && gl_is_desktop())
        size_depth(image, renderbuffer_parameter(GL_RENDERBUFFER_DEPTH_SIZE), false);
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
    return depth_format(depth, is_float,
                        read_attachment(GL_STENCIL, GL_FRAMEBUFFER_ATTACHMENT_STENCIL_SIZE));
}

static GLenum window_color_format(void) {
    GLenum buffer = window_color_buffer(GL_READ_FRAMEBUFFER);
    GLint red = read_attachment(buffer, GL_FRAMEBUFFER_ATTACHMENT_RED_SIZE);
    if (red > 8)
        return red == 10 ? GL_RGB10_A2 : GL_RGBA16F;
    if (read_attachment(buffer, GL_FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING) == GL_SRGB)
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

bool image_describe_window_samples(struct image *image, int samples) {
    if (samples < 2 || !gl_is_desktop())
        return false;
    image->samples = samples;
    set_format(image, image->internal_format);
    return true;
}

GLenum image_allocated_format(const struct image *image) {
    bool is_named_by_format = image->row->flags & FORMAT_DECODE ||
                              (image->row->flags & FORMAT_UNSIZED && !gl_is_desktop());
    return is_named_by_format ? image->format : image->internal_format;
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
    else if (target->dimensions == 1)
        gl.FramebufferTexture1D(framebuffer_target, attachment, image->target, image->name,
                                image->level);
    else
        gl.FramebufferTexture2D(framebuffer_target, attachment,
                                texture_face_target(image->target, image->layer), image->name,
                                image->level);
}
