/* Saves textures, renderbuffers and samplers. */
#include "core/own_program.h"
#include "core/pixel_codec.h"
#include "core/state_table.h"
#include "interposer/loader.h"
#include "interposer/save/objects.h"
#include "interposer/track_objects.h"
#include <string.h>

#define MAX_LEVELS 17

/* Some formats need a compute shader, which cannot run in a context whose current program could
 * not be bound again. A context that shares its objects can run it. */
static bool read_in_spare_context(const struct image *image, struct bytes *pixels) {
    const struct context *context = this_thread.context;
    bool is_robust = context->reset_strategy != EGL_NO_RESET_NOTIFICATION;
    const EGLint attributes[] = {EGL_CONTEXT_CLIENT_VERSION, 3,
                                 is_robust ? EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY_EXT
                                           : EGL_NONE,
                                 context->reset_strategy, EGL_NONE};
    if (!image->name || image->name == IMAGE_BOUND_TEXTURE || context->is_destroyed ||
        (this_thread.draw && this_thread.draw->is_destroyed))
        return false;
    tracker_keep_egl_error();
    EGLenum api = REAL_EGL(QueryAPI)();
    REAL_EGL(BindAPI)(EGL_OPENGL_ES_API);
    EGLSurface draw = REAL_EGL(GetCurrentSurface)(EGL_DRAW),
               read = REAL_EGL(GetCurrentSurface)(EGL_READ);
    EGLContext spare =
        REAL_EGL(CreateContext)(context->display, context->config, context->handle, attributes);
    bool was_read = false;
    gl.Finish();
    if (spare && REAL_EGL(MakeCurrent)(context->display, EGL_NO_SURFACE, EGL_NO_SURFACE, spare)) {
        struct bindings bindings;
        struct image_reader reader = {0};
        bindings_enter(&bindings);
        was_read = image_read(&reader, image, pixels);
        image_reader_finish(&reader);
        gl.Finish();
        REAL_EGL(MakeCurrent)(context->display, draw, read, context->handle);
    }
    if (spare)
        REAL_EGL(DestroyContext)(context->display, spare);
    REAL_EGL(BindAPI)(api);
    return was_read;
}

static bool is_stored_as_blocks(const struct image *image) {
    return image->row->block_size && !(image->row->flags & FORMAT_DECODE);
}

bool save_image(struct image_reader *reader, const struct image *image, const struct image *as) {
    struct bytes pixels = {0};
    bool as_blocks = is_stored_as_blocks(image), was_read;
    if (as_blocks)
        was_read = image_read_blocks(image, &pixels);
    else
        was_read = image_read(reader, image, &pixels) ||
                   (!own_program_may_borrow() && read_in_spare_context(image, &pixels));
    if (was_read)
        emit_jgfxRestoreImage(
            as->target, as->name, as->level, as->layer, as->sample, image->internal_format,
            image->width, image->height, as_blocks ? GL_NONE : image->format,
            as_blocks ? GL_NONE : image->type, (GLsizeiptr)pixels.size, pixels.data);
    bytes_finish(&pixels);
    return was_read;
}

static void save_layers(struct image_reader *reader, struct image image, GLuint saved_name) {
    enum object_kind kind = object_kind_of(image.target);
    int end = image.target == GL_TEXTURE_CUBE_MAP ? image.layer + 1 : image.layers;
    for (; image.layer < end && session.is_recording; image.layer++) {
        for (image.sample = 0; image.sample < (image.samples ? image.samples : 1); image.sample++) {
            struct image as = image;
            as.name = saved_name;
            if (!save_image(reader, &image, &as))
                stream_object_notice(NOTICE_CONTENTS_LOST, kind, saved_name);
        }
    }
}

void save_level_again(const struct image *image) {
    struct image_reader reader = {0};
    struct image first = *image;
    if (image->target != GL_TEXTURE_CUBE_MAP)
        first.layer = 0;
    save_layers(&reader, first, image->name);
    image_reader_finish(&reader);
}

static void allocate_level(const struct image *image, const struct texture_target *target) {
    GLenum face = texture_face_target(image->target, image->layer),
           internal = image->internal_format;
    if (is_stored_as_blocks(image)) {
        GLsizei size =
            (GLsizei)pixel_format_compressed_size(image->row, image->width, image->height);
        if (target->is_layered)
            emit_glCompressedTexImage3D(face, image->level, internal, image->width, image->height,
                                        image->layers, 0, size * image->layers, NULL);
        else
            emit_glCompressedTexImage2D(face, image->level, internal, image->width, image->height,
                                        0, size, NULL);
        return;
    }
    if (image->row->flags & (FORMAT_UNSIZED | FORMAT_DECODE))
        internal = image->format;
    if (target->is_layered)
        emit_glTexImage3D(face, image->level, (GLint)internal, image->width, image->height,
                          image->layers, 0, image->format, image->type, NULL);
    else
        emit_glTexImage2D(face, image->level, (GLint)internal, image->width, image->height, 0,
                          image->format, image->type, NULL);
}

static void allocate_immutable(const struct image *image, GLint levels) {
    const struct texture_target *target = texture_target_find(image->target);
    GLenum internal = image->row->flags & FORMAT_DECODE ? GL_RGB8 : image->internal_format;
    GLboolean is_fixed = image->has_fixed_samples;
    if (target->is_multisample && target->is_layered)
        emit_glTexStorage3DMultisample(image->target, image->samples, internal, image->width,
                                       image->height, image->layers, is_fixed);
    else if (target->is_multisample)
        emit_glTexStorage2DMultisample(image->target, image->samples, internal, image->width,
                                       image->height, is_fixed);
    else if (target->is_layered)
        emit_glTexStorage3D(image->target, levels, internal, image->width, image->height,
                            image->layers);
    else
        emit_glTexStorage2D(image->target, levels, internal, image->width, image->height);
}

static void save_levels(const struct texture_target *target, GLuint name, GLuint saved_name,
                        bool has_storage) {
    struct image_reader reader = {0};
    bool is_immutable =
        target->is_multisample || gl_texture_parameter(target->target, GL_TEXTURE_IMMUTABLE_FORMAT);
    /* Every level is allocated before any is filled, which spares drivers from moving them. */
    for (int fills = has_storage; fills < 2; fills++) {
        for (int level = 0; level < (target->is_multisample ? 1 : MAX_LEVELS); level++) {
            for (int face = 0; face < (target->target == GL_TEXTURE_CUBE_MAP ? 6 : 1); face++) {
                struct image image;
                if (!image_describe_texture(&image, target->target, name, level, face))
                    continue;
                if (!image.row)
                    stream_object_notice(NOTICE_CONTENTS_LOST, OBJECT_TEXTURE, saved_name);
                else if (fills)
                    save_layers(&reader, image, saved_name);
                else if (!is_immutable)
                    allocate_level(&image, target);
                else if (!level && !face)
                    allocate_immutable(
                        &image, gl_texture_parameter(target->target, GL_TEXTURE_IMMUTABLE_LEVELS));
                if (image.row && image.row->flags & FORMAT_DECODE)
                    stream_object_notice(NOTICE_STORED_DECODED, OBJECT_TEXTURE, saved_name);
            }
        }
    }
    image_reader_finish(&reader);
}

/* From `sampler`, or if that is 0 from the texture bound to `target`. */
static void save_parameters(GLenum target, GLuint sampler, bool is_multisample) {
    for (const struct parameter_row *row = parameter_rows;
         row < parameter_rows + parameter_row_count; row++) {
        union value value;
        if (!parameter_read(row, target, sampler, &value) || parameter_is_initial(row, value) ||
            (is_multisample && row->is_sampler_state))
            continue;
        if (sampler && row->type == VALUE_FLOAT)
            emit_glSamplerParameterf(sampler, row->pname, value.f);
        else if (sampler)
            emit_glSamplerParameteri(sampler, row->pname, (GLint)value.i);
        else if (row->type == VALUE_FLOAT)
            emit_glTexParameterf(target, row->pname, value.f);
        else
            emit_glTexParameteri(target, row->pname, (GLint)value.i);
    }
    /* The integer query gives the colour's bits, whichever type it was set as. */
    GLuint border[4] = {0};
    if (sampler)
        gl.GetSamplerParameterIuiv(sampler, GL_TEXTURE_BORDER_COLOR, border);
    else
        gl.GetTexParameterIuiv(target, GL_TEXTURE_BORDER_COLOR, border);
    if (!(border[0] | border[1] | border[2] | border[3]))
        return;
    if (sampler)
        emit_glSamplerParameterIuiv(sampler, GL_TEXTURE_BORDER_COLOR, border);
    else
        emit_glTexParameterIuiv(target, GL_TEXTURE_BORDER_COLOR, border);
}

static void save_buffer_texture(GLuint name) {
    const GLenum target = GL_TEXTURE_BUFFER;
    GLuint buffer = (GLuint)gl_level_parameter(target, 0, GL_TEXTURE_BUFFER_DATA_STORE_BINDING);
    GLenum format = (GLenum)gl_level_parameter(target, 0, GL_TEXTURE_INTERNAL_FORMAT);
    GLint offset = gl_level_parameter(target, 0, GL_TEXTURE_BUFFER_OFFSET);
    GLint size = gl_level_parameter(target, 0, GL_TEXTURE_BUFFER_SIZE);
    if (!buffer)
        return;
    if (!gl.IsBuffer(buffer)) {
        stream_object_notice(NOTICE_CONTENTS_LOST, OBJECT_TEXTURE, name);
        return;
    }
    gl.BindBuffer(GL_COPY_READ_BUFFER, buffer);
    if (!offset && size == gl_buffer_parameter(GL_COPY_READ_BUFFER, GL_BUFFER_SIZE))
        emit_glTexBuffer(target, format, buffer);
    else
        emit_glTexBufferRange(target, format, buffer, offset, size);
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
    allocate_immutable(&view->storage, view->storage_levels);
    save_end(&bindings);
    return stand_in;
}

/* GL counts a view's levels and layers from the storage's owner, even for a view of a view. */
static void save_view(const struct texture_target *target, GLuint name, GLuint origin) {
    GLenum bound = target->target;
    GLint format = gl_level_parameter(texture_face_target(bound, 0), 0, GL_TEXTURE_INTERNAL_FORMAT);
    emit_glTextureViewOES(name, bound, origin, (GLenum)format,
                          (GLuint)gl_texture_parameter(bound, GL_TEXTURE_VIEW_MIN_LEVEL_OES),
                          (GLuint)gl_texture_parameter(bound, GL_TEXTURE_VIEW_NUM_LEVELS_OES),
                          (GLuint)gl_texture_parameter(bound, GL_TEXTURE_VIEW_MIN_LAYER_OES),
                          (GLuint)gl_texture_parameter(bound, GL_TEXTURE_VIEW_NUM_LAYERS_OES));
}

static void note_if_external(enum object_kind kind, GLuint name) {
    if (map_get(&this_thread.context->group->external, object_key(kind, name)))
        stream_object_notice(NOTICE_EXTERNAL_IMAGE, kind, name);
}

/* Runs after bindings_enter, with the texture bound, and ends the bracket. */
static void save_bound_texture(const struct bindings *bindings, const struct texture_target *target,
                               GLuint name) {
    const struct texture_view *view = map_get_pointer(&this_thread.context->group->views, name);
    GLuint origin = view ? save_view_storage(view) : 0;
    if (target->target == GL_TEXTURE_BUFFER)
        save_object(OBJECT_BUFFER, (GLuint)gl_level_parameter(
                                       target->target, 0, GL_TEXTURE_BUFFER_DATA_STORE_BINDING));
    emit_jgfxObject(GL_TEXTURE, name);
    if (origin)
        save_view(target, name, origin);
    emit_glBindTexture(target->target, name);
    if (target->target == GL_TEXTURE_BUFFER)
        save_buffer_texture(name);
    else if (target->target == GL_TEXTURE_EXTERNAL_OES)
        stream_object_notice(NOTICE_CONTENTS_LOST, OBJECT_TEXTURE, name);
    else if (!view || !view->origin)
        save_levels(target, name, name, origin);
    gl.BindTexture(target->target, name);
    if (target->target != GL_TEXTURE_BUFFER && target->target != GL_TEXTURE_EXTERNAL_OES)
        save_parameters(target->target, 0, target->is_multisample);
    note_if_external(OBJECT_TEXTURE, name);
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
        save_levels(target, IMAGE_BOUND_TEXTURE, stand_in, false);
        save_parameters(target->target, 0, target->is_multisample);
    }
    gl.BindSampler(unit, sampler);
    save_end(&bindings);
    return stand_in;
}

/* Texture 0 of each target is a real texture, and each context has its own. */
void save_default_textures(void) {
    for (const struct texture_target *target = texture_targets;
         target < texture_targets + TEXTURE_TARGET_COUNT; target++) {
        struct bindings bindings;
        if (target->is_multisample || target->target == GL_TEXTURE_EXTERNAL_OES)
            continue;
        bindings_enter(&bindings);
        gl.BindTexture(target->target, 0);
        if (gl_take_error())
            bindings_leave(&bindings);
        else
            save_bound_texture(&bindings, target, 0);
    }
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
    if (image_describe_renderbuffer(&image, name)) {
        emit_glRenderbufferStorageMultisample(GL_RENDERBUFFER, image.samples, image.internal_format,
                                              image.width, image.height);
        if (image.row)
            save_layers(&reader, image, saved_name);
        else
            stream_object_notice(NOTICE_CONTENTS_LOST, OBJECT_RENDERBUFFER, name);
    }
    image_reader_finish(&reader);
    note_if_external(OBJECT_RENDERBUFFER, name);
    if (name == saved_name)
        save_label(OBJECT_RENDERBUFFER, name);
    save_end(&bindings);
}

void save_sampler(GLuint name) {
    struct bindings bindings;
    save_begin(&bindings, OBJECT_SAMPLER, name);
    save_parameters(GL_NONE, name, false);
    save_label(OBJECT_SAMPLER, name);
    save_end(&bindings);
}
