#include "replay/player/rewind/copies.h"
#include "core/base/hash.h"
#include "core/gl/image.h"
#include "core/api/pixel_codec.h"
#include "replay/player/state/state.h"
#include "replay/player/rewind/history.h"
#include <stdlib.h>

#define MAX_LEVELS 16

/* One layer of one level, and the texture that holds its copy. */
struct slice {
    struct image image, stored;
};

struct copy {
    struct player_group *group;
    size_t size;
    GLuint buffer;
    GLenum usage;
    struct bytes slices;
};

struct visit {
    struct bindings bindings;
    bool is_away;
};

/* A window needs the spare context, whose state no blit minds. Objects stay in the current one if
 * they can, which then sees at once when a buffer gets new storage. */
static bool enter(struct player *player, struct player_group *group,
                  const struct player_surface *surface, struct visit *visit) {
    visit->is_away = surface || !player->context || player->context->group != group;
    if (visit->is_away && !player_enter_group(player, group, surface)) {
        player_leave_spare(player);
        return false;
    }
    bindings_enter(&visit->bindings);
    gl.MemoryBarrier(GL_ALL_BARRIER_BITS);
    gl_take_error();
    return true;
}

static void leave(struct player *player, const struct visit *visit) {
    bindings_leave(&visit->bindings);
    if (visit->is_away)
        player_leave_spare(player);
    else
        player->has_unfinished_work = true;
}

/* Through a buffer, for QUIRK_BLIT_COMPILES. */
static bool read_window(const struct image *stored) {
    GLuint buffer;
    gl.BindFramebuffer(GL_FRAMEBUFFER, 0);
    gl.GenBuffers(1, &buffer);
    gl.BindBuffer(GL_PIXEL_PACK_BUFFER, buffer);
    gl.BufferData(GL_PIXEL_PACK_BUFFER, (GLsizeiptr)stored->width * stored->height * 4, NULL,
                  GL_STREAM_COPY);
    /* It stays off, since this is the spare context. */
    image_lift_srgb();
    gl.ReadPixels(0, 0, stored->width, stored->height, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    gl.BindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer);
    gl.BindTexture(GL_TEXTURE_2D, stored->name);
    gl.TexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, stored->width, stored->height, GL_RGBA,
                     GL_UNSIGNED_BYTE, NULL);
    gl.DeleteBuffers(1, &buffer);
    return !gl_take_error();
}

/* A copy of depth lies upside down, for QUIRK_WINDOW_DEPTH_ROUNDED. */
static bool blit_window(const struct slice *slice, bool is_saving) {
    GLenum own_target = is_saving ? GL_DRAW_FRAMEBUFFER : GL_READ_FRAMEBUFFER;
    int width = slice->image.width, height = slice->image.height;
    int bottom = pixel_has_depth(slice->image.format) ? height : 0;
    GLuint framebuffer;
    gl.GenFramebuffers(1, &framebuffer);
    gl.BindFramebuffer(GL_FRAMEBUFFER, 0);
    gl.BindFramebuffer(own_target, framebuffer);
    image_attach(&slice->stored, own_target);
    gl.Disable(GL_FRAMEBUFFER_SRGB_EXT);
    bool is_raw = !gl_take_error();
    gl.BlitFramebuffer(0, 0, width, height, 0, bottom, width, height - bottom,
                       image_buffer_bits(&slice->image), GL_NEAREST);
    bool was_copied = !gl_take_error();
    if (is_raw)
        gl.Enable(GL_FRAMEBUFFER_SRGB_EXT);
    gl.DeleteFramebuffers(1, &framebuffer);
    return was_copied;
}

/* On desktop OpenGL, Mesa calls every window of 8 bits sRGB. */
static bool holds_bytes(const struct image *image) {
    return image->internal_format == GL_RGBA8 ||
           (image->internal_format == GL_SRGB8_ALPHA8 && gl_is_desktop());
}

static bool move_slice(const struct slice *slice, bool is_saving) {
    const struct image *from = is_saving ? &slice->image : &slice->stored,
                       *to = is_saving ? &slice->stored : &slice->image;
    if (slice->image.target == GL_FRAMEBUFFER_DEFAULT)
        return is_saving && holds_bytes(to) && !to->samples ? read_window(to)
                                                            : blit_window(slice, is_saving);
    return image_copy(from, to);
}

/* GL copies only complete textures, and with these filters one level is enough. */
static bool move_unfiltered(const struct slice *slice, bool is_saving) {
    static const GLenum filters[] = {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER};
    GLenum target = slice->image.target;
    GLint before[COUNT_OF(filters)];
    if (!texture_target_find(target))
        return false;
    gl.BindTexture(target, slice->image.name);
    for (size_t i = 0; i < COUNT_OF(filters); i++) {
        before[i] = gl_texture_parameter(target, filters[i]);
        gl.TexParameteri(target, filters[i], GL_NEAREST);
    }
    bool was_moved = move_slice(slice, is_saving);
    for (size_t i = 0; i < COUNT_OF(filters); i++)
        gl.TexParameteri(target, filters[i], before[i]);
    gl_take_error();
    return was_moved;
}

/* For QUIRK_COMPLETENESS_REMEMBERED. */
static void forget_completeness(GLenum target, GLuint name) {
    if (!texture_target_find(target))
        return;
    gl.BindTexture(target, name);
    GLint last = gl_texture_parameter(target, GL_TEXTURE_MAX_LEVEL);
    if (!gl_texture_parameter(target, GL_TEXTURE_IMMUTABLE_FORMAT)) {
        gl.TexParameteri(target, GL_TEXTURE_MAX_LEVEL, last ^ 1);
        gl.TexParameteri(target, GL_TEXTURE_MAX_LEVEL, last);
    }
    gl_take_error();
}

static bool move_slices(const struct copy *copy, const struct copy_source *source, bool is_saving) {
    bool was_moved = true;
    EACH_BY_INDEX (struct slice, slice, copy->slices) {
        slice->image.name = source->name;
        was_moved =
            was_moved && (move_slice(slice, is_saving) || move_unfiltered(slice, is_saving));
    }
    forget_completeness(source->target, source->name);
    return was_moved;
}

/* Drivers that unpack a compressed format for themselves do not copy it faithfully. */
static bool plan_slice(struct copy *copy, const struct image *image, size_t room) {
    if (!image->row || image->row->block_size)
        return false;
    copy->size += (size_t)image->width * (size_t)image->height *
                  pixel_size(image->format, image->type) *
                  (size_t)(image->samples ? image->samples : 1);
    bytes_append(&copy->slices, &(struct slice){.image = *image}, sizeof(struct slice));
    return copy->size <= room && !copy->slices.failed;
}

static bool plan_window(struct copy *copy, const struct copy_source *source, size_t room) {
    struct image image;
    gl.BindFramebuffer(GL_FRAMEBUFFER, 0);
    if (!image_describe_window(&image, source->target, source->surface->width,
                               source->surface->height))
        return true;
    return (!gl_integer(GL_SAMPLE_BUFFERS) ||
            image_describe_window_samples(&image, gl_integer(GL_SAMPLES))) &&
           plan_slice(copy, &image, room);
}

static bool plan_slices(struct copy *copy, const struct copy_source *source, size_t room) {
    struct image image;
    if (source->surface)
        return plan_window(copy, source, room);
    if (source->target == GL_RENDERBUFFER)
        return !image_describe_renderbuffer(&image, source->name) || plan_slice(copy, &image, room);
    for (int level = 0; level < MAX_LEVELS; level++) {
        bool is_cube = source->target == GL_TEXTURE_CUBE_MAP;
        for (int layer = 0, count = is_cube ? 6 : 1; layer < count; layer++) {
            if (!image_describe_texture(&image, source->target, source->name, level, layer))
                continue;
            if (!plan_slice(copy, &image, room))
                return false;
            count = image.layers;
        }
    }
    return true;
}

static bool save_images(struct copy *copy, const struct copy_source *source, size_t room) {
    if (!plan_slices(copy, source, room))
        return false;
    EACH_BY_INDEX (struct slice, slice, copy->slices) {
        if (!image_create_scratch(&slice->image, &slice->stored))
            return false;
    }
    return move_slices(copy, source, true);
}

static bool save_buffer(struct copy *copy, GLuint name, size_t room) {
    gl.BindBuffer(GL_COPY_READ_BUFFER, name);
    copy->size = (size_t)gl_buffer_parameter(GL_COPY_READ_BUFFER, GL_BUFFER_SIZE);
    copy->usage = (GLenum)gl_buffer_parameter(GL_COPY_READ_BUFFER, GL_BUFFER_USAGE);
    if (copy->size > room)
        return false;
    gl.GenBuffers(1, &copy->buffer);
    gl.BindBuffer(GL_COPY_WRITE_BUFFER, copy->buffer);
    gl.BufferData(GL_COPY_WRITE_BUFFER, (GLsizeiptr)copy->size, NULL, GL_STATIC_COPY);
    gl.CopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 0, 0, (GLsizeiptr)copy->size);
    return !gl_take_error();
}

static bool put_back_buffer(const struct copy *copy, GLuint name) {
    gl.BindBuffer(GL_COPY_READ_BUFFER, copy->buffer);
    gl.BindBuffer(GL_COPY_WRITE_BUFFER, name);
    if ((size_t)gl_buffer_parameter(GL_COPY_WRITE_BUFFER, GL_BUFFER_SIZE) != copy->size ||
        gl_buffer_parameter(GL_COPY_WRITE_BUFFER, GL_BUFFER_USAGE) != copy->usage)
        gl.BufferData(GL_COPY_WRITE_BUFFER, (GLsizeiptr)copy->size, NULL, copy->usage);
    gl.CopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 0, 0, (GLsizeiptr)copy->size);
    return !gl_take_error();
}

struct copy *copy_create(struct player *player, const struct copy_source *source, size_t room) {
    struct copy *copy = source->group ? calloc(1, sizeof *copy) : NULL;
    struct visit visit;
    bool was_saved = copy && enter(player, copy->group = source->group, source->surface, &visit);
    if (was_saved) {
        was_saved = source->target == GL_BUFFER ? save_buffer(copy, source->name, room)
                                                : save_images(copy, source, room);
        leave(player, &visit);
    }
    if (was_saved)
        return copy;
    copy_destroy(player, copy);
    return NULL;
}

bool copy_put_back(struct player *player, const struct copy *copy,
                   const struct copy_source *source) {
    struct visit visit;
    if (!enter(player, copy->group, source->surface, &visit))
        return false;
    bool was_put =
        copy->buffer ? put_back_buffer(copy, source->name) : move_slices(copy, source, false);
    leave(player, &visit);
    return was_put;
}

size_t copy_size(const struct copy *copy) {
    return copy ? copy->size : 0;
}

void copy_destroy(struct player *player, struct copy *copy) {
    struct visit visit;
    if (!copy)
        return;
    if (player && enter(player, copy->group, NULL, &visit)) {
        gl.DeleteBuffers(1, &copy->buffer);
        EACH_BY_INDEX (struct slice, slice, copy->slices)
            gl.DeleteTextures(1, &slice->stored.name);
        leave(player, &visit);
    }
    bytes_finish(&copy->slices);
    free(copy);
}

uint64_t copy_texture_shape(GLenum target) {
    uint64_t shape = 0;
    for (int level = 0; level < MAX_LEVELS; level++) {
        for (int face = 0; face < (target == GL_TEXTURE_CUBE_MAP ? 6 : 1); face++) {
            struct image image;
            image_describe_texture(&image, target, IMAGE_BOUND_TEXTURE, level, face);
            int facts[] = {image.width,
                           image.height,
                           image.layers,
                           (int)image.internal_format,
                           (int)image.type,
                           image.samples,
                           image.has_fixed_samples,
                           image.border};
            shape = hash_bytes(facts, sizeof facts, shape);
        }
    }
    return shape;
}
