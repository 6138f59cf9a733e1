/* Picks a way to read an image: glGetTexImage or glReadPixels where that is exact, else a compute
 * shader. */
#include "core/gl/image.h"
#include "core/gl/image_get.h"
#include "core/gl/image_sample.h"
#include "core/api/pixel_codec.h"
#include "core/api/texture_target.h"
#include "core/gl/quirks.h"
#include "core/gl/window_buffer.h"
#include <string.h>

#define OVERRIDE_COUNT 11
#define FLOAT_OVERRIDE_COUNT 3

/* The texture's own parameters, while it is set up to show one level as it is stored. */
struct override {
    GLenum target, names[OVERRIDE_COUNT];
    GLint values[OVERRIDE_COUNT];
    GLfloat floats[FLOAT_OVERRIDE_COUNT];
};

/* A driver may filter anisotropically whatever the filters say. */
static const struct {
    GLenum name;
    GLfloat wanted;
} float_overrides[FLOAT_OVERRIDE_COUNT] = {
    {GL_TEXTURE_MIN_LOD, -1000}, {GL_TEXTURE_MAX_LOD, 1000}, {GL_TEXTURE_MAX_ANISOTROPY_EXT, 1}};

static void set_parameter(GLenum target, GLenum name, GLint value) {
    if (gl_texture_parameter(target, name) != value)
        gl.TexParameteri(target, name, value);
}

static int halved(int size, int times) {
    return size >> times ? size >> times : 1;
}

/* Whether the levels from `base` to the image's own form a mipmap chain, so that it can be sampled
 * with the base level where it is. */
static bool chain_reaches(const struct image *image, int base) {
    struct image first, next;
    if (!image_describe_texture(&first, image->target, image->name, base, 0))
        return false;
    int faces = image->target == GL_TEXTURE_CUBE_MAP ? 6 : 1;
    int deepest = image->target == GL_TEXTURE_3D ? first.layers : 1;
    if (!((first.width | first.height | deepest) >> (image->level - base)))
        return false;
    for (int step = 0; base + step <= image->level; step++) {
        int layers = image->target == GL_TEXTURE_3D ? halved(first.layers, step) : first.layers;
        for (int face = 0; face < faces; face++) {
            if (!image_describe_texture(&next, image->target, image->name, base + step, face) ||
                next.width != halved(first.width, step) ||
                next.height != halved(first.height, step) || next.layers != layers ||
                next.internal_format != first.internal_format || next.type != first.type)
                return false;
        }
    }
    return true;
}

static bool is_immutable_texture(const struct image *image) {
    return image->samples || gl_texture_parameter(image->target, GL_TEXTURE_IMMUTABLE_FORMAT);
}

/* The base level stays put wherever it can, for QUIRK_BASE_LEVEL_COUNTED_TWICE. Binds the texture.
 */
static GLint base_for_reading(const struct image *image) {
    image_bind_texture(image->target, image->name);
    GLint base = gl_texture_parameter(image->target, GL_TEXTURE_BASE_LEVEL);
    bool can_stay =
        base < image->level && (is_immutable_texture(image) || chain_reaches(image, base));
    return can_stay ? base : image->level;
}

/* How a texture's image is sampled. */
struct plan {
    GLint base; /* the level that is the base meanwhile */
    /* By QUIRK_DEPTH_SPOILED_BY_BASE_LEVEL. A base level above 0 has been moved by the program. */
    bool spoils_depth;
};

static struct plan plan_for(const struct image *image) {
    struct plan plan = {.base = base_for_reading(image)};
    struct image base;
    plan.spoils_depth =
        plan.base != 0 && !gl_texture_parameter(image->target, GL_TEXTURE_BASE_LEVEL) &&
        image_describe_texture(&base, image->target, image->name, 0, 0) && base.row &&
        pixel_has_depth(base.format) && !(base.row->flags & FORMAT_UNSIZED) &&
        quirk_is_present(QUIRK_DEPTH_SPOILED_BY_BASE_LEVEL);
    return plan;
}

/* Changing what the program draws is worse than lacking a level outside the mipmap chain. */
static bool cannot_be_mended(const struct image *image, struct plan plan) {
    return plan.spoils_depth && (!image->name || image->name == IMAGE_BOUND_TEXTURE);
}

/* The texture must be bound. */
static void override_begin(struct override *saved, const struct image *image, GLint base) {
    bool is_immutable = is_immutable_texture(image);
    for (size_t i = 0; i < FLOAT_OVERRIDE_COUNT; i++) {
        saved->floats[i] = float_overrides[i].wanted;
        gl.GetTexParameterfv(image->target, float_overrides[i].name, &saved->floats[i]);
        if (saved->floats[i] != float_overrides[i].wanted)
            gl.TexParameterf(image->target, float_overrides[i].name, float_overrides[i].wanted);
    }
    const GLint wanted[OVERRIDE_COUNT][2] = {
        {GL_TEXTURE_BASE_LEVEL, base},
        {GL_TEXTURE_MAX_LEVEL, image->level},
        {GL_TEXTURE_MIN_FILTER, base < image->level ? GL_NEAREST_MIPMAP_NEAREST : GL_NEAREST},
        {GL_TEXTURE_MAG_FILTER, GL_NEAREST},
        {GL_TEXTURE_SWIZZLE_R, GL_RED},
        {GL_TEXTURE_SWIZZLE_G, GL_GREEN},
        {GL_TEXTURE_SWIZZLE_B, GL_BLUE},
        {GL_TEXTURE_SWIZZLE_A, GL_ALPHA},
        {GL_TEXTURE_COMPARE_MODE, GL_NONE},
        {GL_DEPTH_STENCIL_TEXTURE_MODE, GL_DEPTH_COMPONENT},
        {GL_TEXTURE_SRGB_DECODE_EXT, GL_SKIP_DECODE_EXT},
    };
    saved->target = image->target;
    for (size_t i = 0; i < OVERRIDE_COUNT; i++) {
        saved->names[i] = (GLenum)wanted[i][0];
        saved->values[i] = gl_texture_parameter(image->target, saved->names[i]);
        /* It is left alone where it can be, for QUIRK_MAX_LEVEL_CLAMPED. */
        if (saved->names[i] != GL_TEXTURE_MAX_LEVEL || !is_immutable ||
            saved->values[i] < image->level)
            set_parameter(image->target, saved->names[i], wanted[i][1]);
    }
    gl_take_error();
}

static void override_end(const struct override *saved, const struct image *image) {
    image_bind_texture(image->target, image->name);
    for (size_t i = 0; i < OVERRIDE_COUNT; i++)
        set_parameter(saved->target, saved->names[i], saved->values[i]);
    for (size_t i = 0; i < FLOAT_OVERRIDE_COUNT; i++) {
        if (saved->floats[i] != float_overrides[i].wanted)
            gl.TexParameterf(saved->target, float_overrides[i].name, saved->floats[i]);
    }
    gl_take_error();
}

static void specify_again(const struct image *base) {
    bool is_layered = texture_target_find(base->target)->is_layered;
    GLsizei layers = is_layered ? base->layers : 1;
    GLuint copy;
    gl.GenTextures(1, &copy);
    gl.BindTexture(GL_TEXTURE_2D_ARRAY, copy);
    gl.TexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    gl.TexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    gl.TexStorage3D(GL_TEXTURE_2D_ARRAY, 1, base->internal_format, base->width, base->height,
                    layers);
    gl.CopyImageSubData(base->name, base->target, 0, 0, 0, 0, copy, GL_TEXTURE_2D_ARRAY, 0, 0, 0, 0,
                        base->width, base->height, layers);
    gl.BindTexture(base->target, base->name);
    if (!gl_take_error()) {
        if (is_layered)
            gl.TexImage3D(base->target, 0, (GLint)base->internal_format, base->width, base->height,
                          layers, 0, base->format, base->type, NULL);
        else
            gl.TexImage2D(texture_face_target(base->target, 0), 0, (GLint)base->internal_format,
                          base->width, base->height, 0, base->format, base->type, NULL);
        gl.CopyImageSubData(copy, GL_TEXTURE_2D_ARRAY, 0, 0, 0, 0, base->name, base->target, 0, 0,
                            0, 0, base->width, base->height, layers);
    }
    gl.DeleteTextures(1, &copy);
}

/* After a level of another format the real base level is sampled, for QUIRK_FORMAT_OF_LATEST_LEVEL.
 */
static void settle_base_level(struct image_reader *reader, const struct image *image,
                              bool is_spoilt) {
    struct image base;
    struct override saved;
    struct bytes texel = {0};
    if (!image_describe_texture(&base, image->target, image->name,
                                gl_texture_parameter(image->target, GL_TEXTURE_BASE_LEVEL), 0) ||
        !base.row ||
        (!is_spoilt && base.internal_format == image->internal_format && base.type == image->type))
        return;
    override_begin(&saved, &base, base.level);
    if (is_spoilt)
        specify_again(&base);
    base.height = 1;
    image_sample(reader, &base, &texel);
    override_end(&saved, &base);
    bytes_finish(&texel);
}

static bool read_pixels(const struct image *image, GLenum format, GLenum type, struct bytes *out) {
    size_t size = (size_t)image->width * (size_t)image->height * pixel_size(format, type);
    if (!bytes_resize(out, size))
        return false;
    /* Bits that a format leaves unused must not carry stale memory into a capture. */
    memset(out->data, 0, size);
    bool converts = image_lift_srgb();
    gl_take_error();
    gl.ReadPixels(0, 0, image->width, image->height, format, type, out->data);
    if (converts)
        gl.Enable(GL_FRAMEBUFFER_SRGB);
    return !gl_take_error();
}

/* Keeps the first `kept` bytes of each `size`. */
static void narrow(struct bytes *pixels, size_t size, size_t kept) {
    size_t count = pixels->size / size;
    for (size_t i = 0; kept < size && i < count; i++)
        memmove(pixels->data + i * kept, pixels->data + i * size, kept);
    pixels->size = count * kept;
}

bool image_read_framebuffer(const struct image *image, struct bytes *pixels) {
    GLenum format = image->format;
    gl_await_stores();
    if (gl.CheckFramebufferStatus(GL_READ_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
        return false;
    /* Drivers clamp signed normalized values to 0 on the way out. */
    if (pixel_class(format, image->type) == TEXEL_FLOAT &&
        (image->type == GL_BYTE || image->type == GL_SHORT))
        return false;
    if (read_pixels(image, format, image->type, pixels))
        return true;
    if (image->type != GL_UNSIGNED_BYTE ||
        (format != GL_RGB && format != GL_RG && format != GL_RED) ||
        !read_pixels(image, GL_RGBA, GL_UNSIGNED_BYTE, pixels))
        return false;
    narrow(pixels, 4, pixel_size(format, GL_UNSIGNED_BYTE));
    return true;
}

static GLuint attach_to_new_framebuffer(const struct image *image, GLenum target) {
    GLuint framebuffer;
    gl.GenFramebuffers(1, &framebuffer);
    gl.BindFramebuffer(target, framebuffer);
    image_attach(image, target);
    return framebuffer;
}

static bool read_attached(const struct image *image, struct bytes *pixels) {
    if (image->samples || image->row->block_size || image->name == IMAGE_BOUND_TEXTURE)
        return false;
    /* In the window's place too, for QUIRK_WINDOW_USE_LOCKS_DISPLAY. Deleting it undoes that. */
    GLuint framebuffer = attach_to_new_framebuffer(
        image, gl_integer(GL_DRAW_FRAMEBUFFER_BINDING) ? GL_READ_FRAMEBUFFER : GL_FRAMEBUFFER);
    bool was_read = image_read_framebuffer(image, pixels);
    gl.DeleteFramebuffers(1, &framebuffer);
    return was_read;
}

static bool read_texture(struct image_reader *reader, const struct image *image,
                         struct bytes *pixels) {
    struct override saved;
    /* Compressed pixels are wanted as a shader sees them, and Mesa gets depths through floats. */
    bool gets_last = image->row->block_size || image->internal_format == GL_DEPTH_COMPONENT32;
    if ((!gets_last && image_get(reader, image, false, pixels)) || read_attached(image, pixels))
        return true;
    struct plan plan = plan_for(image);
    if (cannot_be_mended(image, plan))
        return false;
    override_begin(&saved, image, plan.base);
    bool was_read = read_attached(image, pixels) || image_sample(reader, image, pixels);
    override_end(&saved, image);
    settle_base_level(reader, image, plan.spoils_depth);
    return was_read || (gets_last && image_get(reader, image, false, pixels));
}

static bool read_renderbuffer(struct image_reader *reader, const struct image *image,
                              struct bytes *pixels) {
    if (read_attached(image, pixels))
        return true;
    struct image copy;
    bool was_read = image_create_scratch(image, &copy) && image_copy(image, &copy) &&
                    read_texture(reader, &copy, pixels);
    gl.DeleteTextures(1, &copy.name);
    return was_read;
}

static bool read_window(struct image_reader *reader, const struct image *image,
                        struct bytes *pixels) {
    gl.BindFramebuffer(GL_READ_FRAMEBUFFER, 0);
    GLenum chosen = window_read_begin(image->is_front);
    bool was_read = image_read_framebuffer(image, pixels);
    if (!was_read) {
        struct image copy;
        if (image_create_scratch(image, &copy)) {
            GLuint framebuffer = attach_to_new_framebuffer(&copy, GL_DRAW_FRAMEBUFFER);
            was_read = image_blit(image) && read_texture(reader, &copy, pixels);
            gl.DeleteFramebuffers(1, &framebuffer);
        }
        gl.DeleteTextures(1, &copy.name);
    }
    gl.BindFramebuffer(GL_READ_FRAMEBUFFER, 0);
    window_read_end(chosen);
    return was_read;
}

bool image_read(struct image_reader *reader, const struct image *image, struct bytes *pixels) {
    bool was_read = false;
    gl_await_stores();
    if (image->row && image->target == GL_FRAMEBUFFER_DEFAULT)
        was_read = read_window(reader, image, pixels);
    else if (image->row && image->target == GL_RENDERBUFFER)
        was_read = read_renderbuffer(reader, image, pixels);
    else if (image->row)
        was_read = read_texture(reader, image, pixels);
    gl_take_error();
    return was_read;
}

/* ES cannot read blocks, but it can copy each into a pixel of an integer format of its size. */
static bool copy_blocks(const struct image *image, struct bytes *blocks) {
    const struct pixel_format *row = image->row;
    struct image words = {
        .width = (image->width + row->block_width - 1) / row->block_width,
        .height = (image->height + row->block_height - 1) / row->block_height,
        .row = pixel_format_find(row->block_size == 8 ? GL_RG32UI : GL_RGBA32UI),
    };
    words.internal_format = words.row->internal_format;
    words.format = words.row->format;
    words.type = words.row->type;
    struct override saved;
    struct image copy;
    struct plan plan = plan_for(image);
    if (image->name == IMAGE_BOUND_TEXTURE || cannot_be_mended(image, plan))
        return false;
    gl_await_stores();
    override_begin(&saved, image, plan.base);
    bool was_read = image_create_scratch(&words, &copy);
    if (was_read) {
        gl.CopyImageSubData(image->name, image->target, image->level, 0, 0, image->layer, copy.name,
                            copy.target, 0, 0, 0, 0, image->width, image->height, 1);
        was_read = !gl_take_error();
        GLuint framebuffer = attach_to_new_framebuffer(&copy, GL_READ_FRAMEBUFFER);
        was_read = was_read && read_pixels(&copy, GL_RGBA_INTEGER, GL_UNSIGNED_INT, blocks);
        gl.DeleteFramebuffers(1, &framebuffer);
    }
    if (was_read)
        narrow(blocks, sizeof(union texel), row->block_size);
    gl.DeleteTextures(1, &copy.name);
    override_end(&saved, image);
    struct image_reader reader = {0};
    settle_base_level(&reader, image, plan.spoils_depth);
    image_reader_finish(&reader);
    return was_read;
}

bool image_read_blocks(const struct image *image, struct bytes *blocks) {
    struct image_reader reader = {0};
    gl_await_stores();
    bool was_read = image_get(&reader, image, true, blocks) || copy_blocks(image, blocks);
    image_reader_finish(&reader);
    return was_read;
}
