/* Saves textures, renderbuffers and samplers. */

#include "core/gl/draw_input.h"
#include "core/gl/texture_state.h"
#include "interposer/track/outside_sources.h"
#include "interposer/save/allocation.h"
#include "interposer/save/objects.h"
#include "interposer/save/unsaved.h"
#include "interposer/track/objects.h"
#include "interposer/track/types.h"
#include <string.h>

/* A leftover level of another format must not come last, for QUIRK_FORMAT_OF_LATEST_LEVEL. */
static void allocate_base_again_if_mixed(const struct texture_target *target, GLuint name) {
    struct image base, other;
    if (!save_describe_level(&base, target->target, name,
                             gl_texture_parameter(target->target, GL_TEXTURE_BASE_LEVEL), 0) ||
        !base.row)
        return;
    for (int level = base.level + 1; level < MAX_LEVELS; level++) {
        if (save_describe_level(&other, target->target, name, level, 0) &&
            (other.row != base.row || other.type != base.type)) {
            save_allocate_level(&base, target);
            return;
        }
    }
}

enum parts {
    STORAGE = 1,
    CONTENTS = 2
};

static void save_levels(const struct texture_target *target, GLuint name, GLuint saved_name,
                        unsigned parts) {
    struct image_reader reader = {0};
    struct texture_storage storage = texture_storage_get(target->target);
    /* Every level is allocated before any is filled, which spares drivers from moving them. */
    for (int fills = !(parts & STORAGE); fills < (parts & CONTENTS ? 2 : 1); fills++) {
        if (fills && name == saved_name && unsaved_leave(OBJECT_TEXTURE, name, target->target))
            break;
        for (int level = 0; level < (target->is_multisample ? 1 : MAX_LEVELS); level++) {
            for (int face = 0; face < (target->target == GL_TEXTURE_CUBE_MAP ? 6 : 1); face++) {
                struct image image;
                if (!save_describe_level(&image, target->target, name, level, face))
                    continue;
                if (!image.row)
                    stream_object_notice(NOTICE_CONTENTS_LOST, OBJECT_TEXTURE, saved_name);
                else if (fills)
                    save_layers(&reader, image, saved_name);
                else if (!storage.is_immutable)
                    save_allocate_level(&image, target);
                else if (!level && !face)
                    save_allocate_immutable(&image, storage.levels);
                if (image.row && image.row->flags & FORMAT_DECODE)
                    stream_object_notice(NOTICE_STORED_DECODED, OBJECT_TEXTURE, saved_name);
            }
        }
        if (!fills && !storage.is_immutable)
            allocate_base_again_if_mixed(target, name);
    }
    image_reader_finish(&reader);
}

/* From `sampler`, or if that is 0 from the texture bound to `target`. */
static void save_parameters(GLenum target, GLuint sampler, bool is_multisample) {
    struct parameters parameters = parameters_get(types_of_thread(), target, sampler);
    const struct typed_values *border = &parameters.border;
    for (size_t i = 0; i <= PARAMETER_ROW_COUNT; i++) {
        struct call setter = parameters_setter(&parameters, i, target, sampler);
        const struct parameter_row *row = &parameter_rows[i];
        if (i == PARAMETER_ROW_COUNT
                ? border->type != VALUE_FLOAT ||
                      border->u[0] | border->u[1] | border->u[2] | border->u[3]
                : parameters.has[i] && !(is_multisample && row->is_sampler_state) &&
                      !parameter_is_initial(row, parameters.values[i]))
            emit_call(&setter);
    }
}

static void save_buffer_texture(GLuint name, const struct texture_storage *storage) {
    struct indexed_buffer range = storage->buffer;
    if (!range.name)
        return;
    if (!gl.IsBuffer(range.name))
        stream_object_notice(NOTICE_CONTENTS_LOST, OBJECT_TEXTURE, name);
    else if (!range.start && range.size == buffer_size(range.name))
        emit_glTexBuffer(GL_TEXTURE_BUFFER, storage->format, range.name);
    else
        emit_glTexBufferRange(GL_TEXTURE_BUFFER, storage->format, range.name, range.start,
                              range.size);
}

/* Storage whose owner was deleted gets a stand-in, which each view fills for itself. */
static GLuint save_view_storage(const struct texture_view *view) {
    struct map *saved = &this_thread.context->group->saved;
    uint64_t key = save_stand_in_key(view->storage_id, 0);
    struct bindings bindings;
    save_object(OBJECT_TEXTURE, view->origin);
    if (view->origin || !view->storage.row)
        return view->origin;
    GLuint stand_in = (GLuint)map_get(saved, key);
    if (stand_in)
        return stand_in;
    tracker_put(saved, key, stand_in = save_spare_name());
    save_begin(&bindings, OBJECT_TEXTURE, stand_in);
    emit_glBindTexture(view->storage.target, stand_in);
    save_allocate_immutable(&view->storage, view->storage_levels);
    save_end(&bindings);
    return stand_in;
}

/* Its initial values are not those of other textures. Its pixels are read when a draw uses it. */
static void save_external_texture(GLuint name) {
    for (size_t i = 0; i < EXTERNAL_PARAMETER_COUNT; i++) {
        const struct external_parameter *row = &external_parameters[i];
        GLint value = gl_texture_parameter(GL_TEXTURE_EXTERNAL_OES, row->pname);
        if (value && value != row->initial)
            emit_glTexParameteri(GL_TEXTURE_EXTERNAL_OES, row->pname, value);
    }
    struct typed_values border = border_color_get(types_of_thread(), GL_TEXTURE_EXTERNAL_OES, 0);
    if (border.u[0] | border.u[1] | border.u[2] | border.u[3])
        emit_glTexParameterfv(GL_TEXTURE_EXTERNAL_OES, GL_TEXTURE_BORDER_COLOR, border.f);
    if (name)
        outside_watch(OBJECT_TEXTURE, name);
}

/* Runs after bindings_enter, with the texture bound, and ends the bracket. */
static void save_bound_texture(const struct bindings *bindings, const struct texture_target *target,
                               GLuint name) {
    const struct texture_view *view = map_get_pointer(&this_thread.context->group->views, name);
    GLuint origin = view ? save_view_storage(view) : 0;
    struct texture_storage storage = texture_storage_get(target->target);
    save_object(OBJECT_BUFFER, storage.buffer.name);
    emit_jgfxObject(GL_TEXTURE, name);
    if (origin)
        emit_glTextureViewOES(name, target->target, origin, storage.format,
                              storage.view.first_level, storage.view.levels,
                              storage.view.first_layer, storage.view.layers);
    emit_glBindTexture(target->target, name);
    if (target->target == GL_TEXTURE_BUFFER)
        save_buffer_texture(name, &storage);
    else if (target->target == GL_TEXTURE_EXTERNAL_OES)
        save_external_texture(name);
    /* Nothing can be drawn to a default texture, so its samples hold nothing. */
    else if (!name && target->is_multisample)
        save_levels(target, name, name, STORAGE);
    else if (!view || !view->origin)
        save_levels(target, name, name, origin ? CONTENTS : STORAGE | CONTENTS);
    gl.BindTexture(target->target, name);
    if (target->target != GL_TEXTURE_BUFFER && target->target != GL_TEXTURE_EXTERNAL_OES)
        save_parameters(target->target, 0, target->is_multisample);

    save_label(OBJECT_TEXTURE, name);
    save_end(bindings);
}

void save_texture(GLuint name) {
    struct bindings bindings;
    bindings_enter(&bindings);
    const struct texture_target *target = texture_bind(name);
    if (target)
        save_bound_texture(&bindings, target, name);
    else
        bindings_leave(&bindings);
}

GLuint save_deleted_texture(const struct texture_target *target, GLuint unit) {
    struct bindings bindings;
    GLuint stand_in = save_spare_name(), sampler = (GLuint)gl_integer(GL_SAMPLER_BINDING);
    save_begin(&bindings, OBJECT_TEXTURE, stand_in);
    gl.ActiveTexture(GL_TEXTURE0 + unit);
    gl.BindSampler(unit, 0);
    emit_glBindTexture(target->target, stand_in);
    if (target->target == GL_TEXTURE_BUFFER || target->target == GL_TEXTURE_EXTERNAL_OES) {
        stream_object_notice(NOTICE_CONTENTS_LOST, OBJECT_TEXTURE, stand_in);
    } else {
        save_levels(target, IMAGE_BOUND_TEXTURE, stand_in, STORAGE | CONTENTS);
        save_parameters(target->target, 0, target->is_multisample);
    }
    gl.BindSampler(unit, sampler);
    save_end(&bindings);
    return stand_in;
}

/* Texture 0 of each target is a real texture, and each context has its own. */
void save_default_textures(void) {
    for (const struct texture_target *target = texture_targets;
         target < texture_targets + texture_target_count(); target++) {
        struct bindings bindings;
        if ((target->is_multisample && !gl_is_desktop()) ||
            (target->target == GL_TEXTURE_EXTERNAL_OES && !outside_find(OBJECT_TEXTURE, 0)))
            continue;
        bindings_enter(&bindings);
        gl.BindTexture(target->target, 0);
        if (gl_take_error())
            bindings_leave(&bindings);
        else
            save_bound_texture(&bindings, target, 0);
    }
}

/* One that holds an EGLImage can report an unsized format, which no ES renderbuffer can be given.
 */
static GLenum renderbuffer_format(const struct image *image) {
    if (gl_is_desktop() && image->internal_format != GL_BGRA)
        return image->unsized_depth ? image->unsized_depth : image->internal_format;
    return image->internal_format == GL_RGBA || image->internal_format == GL_BGRA_EXT ? GL_RGBA8
           : image->internal_format == GL_RGB                                         ? GL_RGB8
                                              : image->internal_format;
}

void save_renderbuffer(GLuint name) {
    save_renderbuffer_as(name, name);
}

void save_renderbuffer_as(GLuint name, GLuint saved_name) {
    struct bindings bindings;
    struct image image;
    struct image_reader reader = {0};
    save_begin(&bindings, OBJECT_RENDERBUFFER, saved_name);
    emit_glBindRenderbuffer(GL_RENDERBUFFER, saved_name);
    if (image_describe_renderbuffer(&image, name) &&
        !save_implicit_renderbuffer(&image, saved_name)) {
        emit_glRenderbufferStorageMultisample(
            GL_RENDERBUFFER, image.samples, renderbuffer_format(&image), image.width, image.height);
        if (!image.row)
            stream_object_notice(NOTICE_CONTENTS_LOST, OBJECT_RENDERBUFFER, name);
        else if (name != saved_name || !unsaved_leave(OBJECT_RENDERBUFFER, name, GL_RENDERBUFFER))
            save_layers(&reader, image, saved_name);
    }
    image_reader_finish(&reader);

    if (name == saved_name)
        save_label(OBJECT_RENDERBUFFER, name);
    save_end(&bindings);
}

void save_new_storage(enum object_kind kind, GLuint name) {
    struct bindings bindings;
    struct image image;
    quiet_begin();
    bindings_enter(&bindings);
    emit_jgfxObject(object_identifier(kind), 0);
    const struct texture_target *target = kind != OBJECT_TEXTURE ? NULL
                                          : name                 ? texture_bind(name)
                                                 : texture_target_find(GL_TEXTURE_2D);
    if (target) {
        emit_glBindTexture(target->target, name);
        save_levels(target, name, name, STORAGE);
    } else if (kind == OBJECT_RENDERBUFFER && gl.IsRenderbuffer(name) &&
               image_describe_renderbuffer(&image, name)) {
        emit_glBindRenderbuffer(GL_RENDERBUFFER, name);
        emit_glRenderbufferStorage(GL_RENDERBUFFER, renderbuffer_format(&image), image.width,
                                   image.height);
    } else if (kind == OBJECT_BUFFER && gl.IsBuffer(name)) {
        save_buffer_storage(name);
    }
    save_end(&bindings);
    quiet_end();
}

void save_sampler(GLuint name) {
    struct bindings bindings;
    save_begin(&bindings, OBJECT_SAMPLER, name);
    save_parameters(GL_NONE, name, false);
    save_label(OBJECT_SAMPLER, name);
    save_end(&bindings);
}
