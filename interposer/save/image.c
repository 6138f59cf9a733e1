/* Saves the pixels of textures and renderbuffers. */
#include "core/gl/own_program.h"
#include "interposer/track/outside_sources.h"
#include "interposer/save/objects.h"
#include "interposer/window_system/window_system.h"

struct reading {
    const struct image *image;
    struct bytes *pixels;
};

static bool read_afresh(void *data) {
    const struct reading *reading = data;
    struct bindings bindings;
    struct image_reader reader = {0};
    bindings_enter(&bindings);
    bool was_read = image_read(&reader, reading->image, reading->pixels);
    image_reader_finish(&reader);
    gl.Finish();
    return was_read;
}

/* Some formats need a compute shader, which cannot run in a context whose current program could
 * not be bound again. A context that shares its objects can run it. */
static bool read_in_spare_context(const struct image *image, struct bytes *pixels) {
    const struct context *context = this_thread.context;
    if (!image->name || image->name == IMAGE_BOUND_TEXTURE || context->is_destroyed ||
        (this_thread.draw && this_thread.draw->is_destroyed))
        return false;
    gl_await_stores();
    gl.Finish();
    return context->native.system->run_in_spare_context(read_afresh,
                                                        &(struct reading){image, pixels});
}

bool save_read_pixels(struct image_reader *reader, const struct image *image,
                      struct bytes *pixels) {
    return image_read(reader, image, pixels) ||
           (!own_program_may_borrow() && read_in_spare_context(image, pixels));
}

bool save_read_image(struct image_reader *reader, const struct image *image, struct bytes *pixels) {
    if (is_stored_as_blocks(image))
        return image_read_blocks(image, pixels);
    return save_read_pixels(reader, image, pixels);
}

void save_image_pixels(const struct image *image, const struct image *as,
                       const struct bytes *pixels) {
    bool as_blocks = is_stored_as_blocks(image);
    emit_jgfxRestoreImage(as->target, as->name, as->level, as->layer, as->sample,
                          image->internal_format, image->width, image->height,
                          as_blocks ? GL_NONE : image->format, as_blocks ? GL_NONE : image->type,
                          (GLsizeiptr)pixels->size, pixels->data);
    save_decoded_image(image, as, pixels);
}

bool save_image(struct image_reader *reader, const struct image *image, const struct image *as) {
    struct bytes pixels = {0};
    if (save_in_strips(image, as))
        return true;
    bool was_read = save_read_image(reader, image, &pixels);
    if (was_read)
        save_image_pixels(image, as, &pixels);
    bytes_finish(&pixels);
    return was_read;
}

/* A driver names an imported image's format as it likes, or calls 16-bit planes plain GL_RGB. */
bool save_describe_level(struct image *image, GLenum target, GLuint name, int level, int face) {
    if (!image_describe_texture(image, target, name, level, face))
        return false;
    const struct outside_object *outside = target == GL_TEXTURE_2D || target == GL_TEXTURE_RECTANGLE
                                               ? outside_find(OBJECT_TEXTURE, name)
                                               : NULL;
    bool is_deep = image->type == GL_HALF_FLOAT_OES &&
                   gl_level_parameter(target, level, GL_TEXTURE_RED_TYPE) == GL_UNSIGNED_NORMALIZED;
    if (outside && outside->source.kind && (!image->row || is_deep)) {
        image->row = pixel_format_find(image->internal_format = is_deep ? GL_RGBA16_EXT : GL_RGBA8);
        image->format = image->row->format;
        image->type = image->row->type;
    }
    return true;
}

static void visit_layers(struct image image, image_visitor visit, void *data) {
    int end = image.target == GL_TEXTURE_CUBE_MAP ? image.layer + 1 : image.layers;
    for (; image.layer < end && session.is_recording; image.layer++) {
        for (image.sample = 0; image.sample < (image.samples ? image.samples : 1); image.sample++)
            visit(&image, data);
    }
}

void save_visit_images(enum object_kind kind, GLuint name, GLenum bound_to, image_visitor visit,
                       void *data) {
    struct image image;
    if (kind == OBJECT_RENDERBUFFER) {
        if (gl.IsRenderbuffer(name) && image_describe_renderbuffer(&image, name))
            visit_layers(image, visit, data);
        return;
    }
    const struct texture_target *target = name ? texture_bind(name) : texture_target_find(bound_to);
    if (!target || target->target == GL_TEXTURE_BUFFER)
        return;
    for (int level = 0; level < (target->is_multisample ? 1 : MAX_LEVELS); level++) {
        for (int face = 0; face < (target->target == GL_TEXTURE_CUBE_MAP ? 6 : 1); face++) {
            if (save_describe_level(&image, target->target, name, level, face))
                visit_layers(image, visit, data);
        }
    }
}

struct saving {
    struct image_reader *reader;
    GLuint name;
};

static void save_visited(const struct image *image, void *data) {
    const struct saving *saving = data;
    struct image as = *image;
    as.name = saving->name;
    if (save_image(saving->reader, image, &as))
        return;
    /* Resolved where need be, for QUIRK_NO_MULTISAMPLED_COPY. */
    bool is_resolved = image->target == GL_RENDERBUFFER && image->samples &&
                       (image->sample || save_resolved_renderbuffer(image, as.name));
    stream_object_notice(is_resolved ? NOTICE_STATE_LOST : NOTICE_CONTENTS_LOST,
                         object_kind_of(image->target), as.name);
}

void save_layers(struct image_reader *reader, struct image image, GLuint saved_name) {
    visit_layers(image, save_visited, &(struct saving){reader, saved_name});
}

void save_layer(struct image_reader *reader, struct image image, GLuint saved_name) {
    for (image.sample = 0; image.sample < (image.samples ? image.samples : 1); image.sample++)
        save_visited(&image, &(struct saving){reader, saved_name});
}

void save_level_again(const struct image *image) {
    struct image_reader reader = {0};
    struct image first = *image;
    if (image->target != GL_TEXTURE_CUBE_MAP)
        first.layer = 0;
    save_layers(&reader, first, image->name);
    image_reader_finish(&reader);
}
