#include "replay/redraw/stand_ins.h"
#include "core/gl/bindings.h"
#include "core/gl/buffer.h"
#include "core/gl/image.h"
#include "core/gl/texture_state.h"
#include "core/gl/uses.h"

struct stand_in {
    struct use use;
    struct indexed_buffer range;
    struct image_unit unit;
    GLuint buffer, texture; /* the copies, which several may share */
    bool has_whole_buffer;
};

static GLenum target_of(const struct use *use) {
    return use->role == USE_STORAGE ? GL_SHADER_STORAGE_BUFFER : GL_ATOMIC_COUNTER_BUFFER;
}

static GLuint copy_buffer(struct indexed_buffer range) {
    GLuint copy;
    gl.BindBuffer(GL_COPY_READ_BUFFER, range.name);
    GLint64 left = gl_buffer_parameter(GL_COPY_READ_BUFFER, GL_BUFFER_SIZE) - range.start,
            size = range.size && range.size < left ? range.size : left;
    gl.GenBuffers(1, &copy);
    gl.BindBuffer(GL_COPY_WRITE_BUFFER, copy);
    gl.BufferData(GL_COPY_WRITE_BUFFER, size, NULL, GL_STREAM_COPY);
    gl.CopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, range.start, 0, size);
    return copy;
}

static void copy_buffer_texture(struct stand_in *stand_in) {
    const GLenum target = GL_TEXTURE_BUFFER;
    struct texture_storage storage = texture_storage_get(target);
    stand_in->buffer = copy_buffer(storage.buffer);
    gl.GenTextures(1, &stand_in->texture);
    gl.BindTexture(target, stand_in->texture);
    gl.TexBuffer(target, storage.format, stand_in->buffer);
}

static void copy_texture(struct stand_in *stand_in) {
    const struct texture_target *bound = texture_bind(stand_in->use.name);
    GLenum target = bound ? bound->target : GL_NONE;
    struct image image;
    if (target == GL_TEXTURE_BUFFER)
        copy_buffer_texture(stand_in);
    if (!bound || target == GL_TEXTURE_BUFFER ||
        !image_describe_texture(&image, target, stand_in->use.name, stand_in->unit.level, 0))
        return;
    gl.GenTextures(1, &stand_in->texture);
    gl.BindTexture(target, stand_in->texture);
    if (bound->dimensions == 3)
        gl.TexStorage3D(target, 1, image.internal_format, image.width, image.height, image.layers);
    else if (bound->dimensions == 2)
        gl.TexStorage2D(target, 1, image.internal_format, image.width,
                        bound->is_layered ? image.layers : image.height);
    else
        gl.TexStorage1D(target, 1, image.internal_format, image.width);
    gl.TexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    gl.TexParameteri(target, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    gl.CopyImageSubData(image.name, target, image.level, 0, 0, 0, stand_in->texture, target, 0, 0,
                        0, 0, image.width, image.height, image.layers);
}

static void bind_image(const struct stand_in *stand_in, GLuint texture, GLint level) {
    gl.BindImageTexture(stand_in->use.unit, texture, level, stand_in->unit.is_layered,
                        stand_in->unit.layer, stand_in->unit.access, stand_in->unit.format);
}

/* What is written through one unit can be read through another, so they share a copy. */
static void replace_image(const struct bytes *earlier, struct stand_in *stand_in) {
    stand_in->unit = image_unit_get(stand_in->use.unit);
    EACH_OF (const struct stand_in, other, *earlier) {
        if (other->use.role == USE_IMAGE && other->use.name == stand_in->use.name &&
            other->unit.level == stand_in->unit.level)
            stand_in->texture = other->texture;
    }
    if (!stand_in->texture)
        copy_texture(stand_in);
    bind_image(stand_in, stand_in->texture, 0);
}

static bool starts_before_end(struct indexed_buffer range, struct indexed_buffer other) {
    return !other.size || range.start - other.start < other.size;
}

static bool overlaps_another(const struct bytes *stand_ins, const struct stand_in *own) {
    EACH_OF (const struct stand_in, other, *stand_ins) {
        if (other != own && other->range.name == own->range.name &&
            starts_before_end(own->range, other->range) &&
            starts_before_end(other->range, own->range))
            return true;
    }
    return false;
}

/* Likewise, ranges that overlap share a copy of their whole buffer. */
static void replace_buffer(const struct bytes *stand_ins, struct stand_in *stand_in) {
    struct indexed_buffer whole = {.name = stand_in->range.name}, bound = {0};
    EACH_OF (const struct stand_in, other, *stand_ins) {
        if (other->has_whole_buffer && other->range.name == whole.name)
            stand_in->buffer = other->buffer;
    }
    stand_in->has_whole_buffer = stand_in->buffer || overlaps_another(stand_ins, stand_in);
    if (stand_in->has_whole_buffer)
        bound = stand_in->range;
    if (!stand_in->buffer)
        stand_in->buffer = copy_buffer(stand_in->has_whole_buffer ? whole : stand_in->range);
    bound.name = stand_in->buffer;
    indexed_buffer_bind_alone(target_of(&stand_in->use), stand_in->use.unit, bound);
}

static bool needs_stand_in(const struct bytes *stand_ins, const struct use *use) {
    if (use->role != USE_IMAGE && use->role != USE_STORAGE && use->role != USE_COUNTERS)
        return false;
    EACH_OF (const struct stand_in, known, *stand_ins) {
        if (known->use.role == use->role && known->use.unit == use->unit)
            return false;
    }
    return true;
}

void stand_ins_bind(struct bytes *stand_ins, const struct call *draw) {
    struct bytes uses = {0};
    struct bindings bindings;
    uses_collect(draw, &uses);
    bindings_enter(&bindings);
    gl.MemoryBarrier(GL_ALL_BARRIER_BITS);
    EACH_OF (const struct use, use, uses) {
        struct stand_in stand_in = {.use = *use};
        if (!needs_stand_in(stand_ins, use))
            continue;
        if (use->role == USE_IMAGE)
            replace_image(stand_ins, &stand_in);
        else
            stand_in.range = indexed_buffer_get(target_of(use), use->unit);
        bytes_append(stand_ins, &stand_in, sizeof stand_in);
    }
    EACH_OF (struct stand_in, stand_in, *stand_ins) {
        if (stand_in->use.role != USE_IMAGE)
            replace_buffer(stand_ins, stand_in);
    }
    bindings_leave(&bindings);
    bytes_finish(&uses);
}

void stand_ins_unbind(struct bytes *stand_ins) {
    EACH_OF (const struct stand_in, stand_in, *stand_ins) {
        if (stand_in->use.role == USE_IMAGE)
            bind_image(stand_in, stand_in->use.name, stand_in->unit.level);
        else
            indexed_buffer_bind_alone(target_of(&stand_in->use), stand_in->use.unit,
                                      stand_in->range);
        gl.DeleteTextures(1, &stand_in->texture);
        gl.DeleteBuffers(1, &stand_in->buffer);
    }
    bytes_finish(stand_ins);
}
