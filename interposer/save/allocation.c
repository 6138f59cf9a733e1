#include "interposer/save/allocation.h"
#include "interposer/save/objects.h"

/* What GL calls the height, which for a 1D array is the number of layers. */
static int second_side(const struct image *image) {
    return image->target == GL_TEXTURE_1D_ARRAY ? image->layers : image->height;
}

static void allocate_blocks(const struct image *image, GLenum face, int dimensions) {
    GLenum internal = image->internal_format;
    GLsizei size = (GLsizei)pixel_format_compressed_size(image->row, image->width, image->height);
    if (dimensions == 3)
        emit_glCompressedTexImage3D(face, image->level, internal, image->width, image->height,
                                    image->layers, 0, size * image->layers, NULL);
    else
        emit_glCompressedTexImage2D(face, image->level, internal, image->width, image->height, 0,
                                    size, NULL);
}

/* The type that makes a driver which minds it choose the same bits for unsized depth again. */
static GLenum allocated_type(const struct image *image) {
    if (image->unsized_depth != GL_DEPTH_COMPONENT)
        return image->type;
    return image->internal_format == GL_DEPTH_COMPONENT16   ? GL_UNSIGNED_SHORT
           : image->internal_format == GL_DEPTH_COMPONENT32 ? GL_UNSIGNED_INT
                                                            : GL_FLOAT;
}

void save_allocate_level(const struct image *image, const struct texture_target *target) {
    GLenum face = texture_face_target(image->target, image->layer),
           internal = image->unsized_depth ? image->unsized_depth : image_allocated_format(image);
    GLenum type = allocated_type(image);
    if (is_stored_as_blocks(image))
        allocate_blocks(image, face, target->dimensions);
    else if (target->is_multisample && target->is_layered)
        emit_glTexImage3DMultisample(face, image->samples, internal, image->width, image->height,
                                     image->layers, image->has_fixed_samples);
    else if (target->is_multisample)
        emit_glTexImage2DMultisample(face, image->samples, internal, image->width, image->height,
                                     image->has_fixed_samples);
    else if (target->dimensions == 3)
        emit_glTexImage3D(face, image->level, (GLint)internal, image->width, image->height,
                          image->layers, image->border, image->format, type, NULL);
    else if (target->dimensions == 2)
        emit_glTexImage2D(face, image->level, (GLint)internal, image->width, second_side(image),
                          image->border, image->format, type, NULL);
    else
        emit_glTexImage1D(face, image->level, (GLint)internal, image->width, image->border,
                          image->format, type, NULL);
}

void save_allocate_immutable(const struct image *image, GLint levels) {
    const struct texture_target *target = texture_target_find(image->target);
    GLenum internal = image->row->flags & FORMAT_DECODE ? GL_RGB8 : image->internal_format;
    GLboolean is_fixed = image->has_fixed_samples;
    if (target->is_multisample && target->is_layered)
        emit_glTexStorage3DMultisample(image->target, image->samples, internal, image->width,
                                       image->height, image->layers, is_fixed);
    else if (target->is_multisample)
        emit_glTexStorage2DMultisample(image->target, image->samples, internal, image->width,
                                       image->height, is_fixed);
    else if (target->dimensions == 3)
        emit_glTexStorage3D(image->target, levels, internal, image->width, image->height,
                            image->layers);
    else if (target->dimensions == 2)
        emit_glTexStorage2D(image->target, levels, internal, image->width, second_side(image));
    else
        emit_glTexStorage1D(image->target, levels, internal, image->width);
}
