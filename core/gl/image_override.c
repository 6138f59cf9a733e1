#include "core/gl/image_override.h"
#include "core/api/pixel_codec.h"
#include "core/api/texture_target.h"
#include "core/gl/image_sample.h"
#include "core/gl/quirks.h"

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

struct override_plan override_plan(const struct image *image) {
    struct override_plan plan = {.base = base_for_reading(image)};
    struct image base;
    plan.spoils_depth =
        plan.base != 0 && !gl_texture_parameter(image->target, GL_TEXTURE_BASE_LEVEL) &&
        image_describe_texture(&base, image->target, image->name, 0, 0) && base.row &&
        pixel_has_depth(base.format) && !(base.row->flags & FORMAT_UNSIZED) &&
        quirk_is_present(QUIRK_DEPTH_SPOILED_BY_BASE_LEVEL);
    return plan;
}

/* Changing what the program draws is worse than lacking a level outside the mipmap chain. */
bool override_cannot_be_mended(const struct image *image, struct override_plan plan) {
    return plan.spoils_depth && (!image->name || image->name == IMAGE_BOUND_TEXTURE);
}

/* The texture must be bound. */
void override_begin(struct override *saved, const struct image *image, GLint base) {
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

void override_end(const struct override *saved, const struct image *image) {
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
void override_settle(struct image_reader *reader, const struct image *image, bool is_spoilt) {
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
