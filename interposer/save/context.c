/* Saves a context's own state, after the objects that it has bound. */
#include "core/gl/attachment.h"
#include "core/gl/queries.h"
#include "core/gl/texture_state.h"
#include "core/gl/vertex_input.h"

#include "interposer/save/fixed.h"
#include "interposer/save/objects.h"
#include "interposer/track/feedback.h"
#include "interposer/track/types.h"
#include "interposer/window_system/window_system.h"
#include <stdio.h>

static void describe_device(void) {
    static const GLenum strings[] = {GL_VENDOR, GL_RENDERER, GL_VERSION,
                                     GL_SHADING_LANGUAGE_VERSION};
    static const GLenum limits[] = {
        GL_MAX_TEXTURE_SIZE,
        GL_MAX_3D_TEXTURE_SIZE,
        GL_MAX_ARRAY_TEXTURE_LAYERS,
        GL_MAX_RENDERBUFFER_SIZE,
        GL_MAX_SAMPLES,
        GL_MAX_DRAW_BUFFERS,
        GL_MAX_VERTEX_ATTRIBS,
        GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS,
        GL_MAX_UNIFORM_BLOCK_SIZE,
        GL_MAX_UNIFORM_BUFFER_BINDINGS,
        GL_MAX_SHADER_STORAGE_BUFFER_BINDINGS,
        GL_MAX_IMAGE_UNITS,
        GL_UNIFORM_BUFFER_OFFSET_ALIGNMENT,
        GL_SHADER_STORAGE_BUFFER_OFFSET_ALIGNMENT,
        GL_TEXTURE_BUFFER_OFFSET_ALIGNMENT,
        GL_SUBPIXEL_BITS,
    };
    for (size_t i = 0; i < COUNT_OF(strings); i++)
        emit_jgfxDevice(enum_name(NULL, strings[i]), (const char *)gl.GetString(strings[i]));
    emit_jgfxDevice("GL_EXTENSIONS", gl_extensions());
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        char number[16];
        snprintf(number, sizeof number, "%d", gl_integer(limits[i]));
        emit_jgfxDevice(enum_name(NULL, limits[i]), number);
    }
}

static void describe_window_system(const struct context *context) {
    static uint32_t described_captures[2];
    const struct window_system *system = context->native.system;
    uint32_t *described = &described_captures[system == &window_system_glx];
    if (*described == session.capture_count || context->is_destroyed)
        return;
    *described = session.capture_count;
    for (int i = 0; i < CONTEXT_STRING_COUNT && system->string_names[i]; i++)
        emit_jgfxDevice(system->string_names[i], context->strings[i]);
}

void save_announce_context(void) {
    static uint32_t described_capture;
    struct context *context = this_thread.context;
    context->announced_epoch = session.epoch;
    quiet_begin();
    if (described_capture != session.capture_count)
        describe_device();
    described_capture = session.capture_count;
    describe_window_system(context);
    const struct context_kind *kind = &context->kind;
    if (kind->profile != PROFILE_ES)
        emit_jgfxContextKind(context->id, kind->profile, (GLuint)kind->version,
                             kind->is_forward_compatible);
    emit_jgfxContext(context->id, context->group->id, context->had_surface);
    context->is_old = kind->version < (profile_is_desktop(kind->profile) ? 32 : 31);
    if (context->is_old && kind->profile != PROFILE_ES1)
        stream_notice(NOTICE_OLD_CONTEXT, "a context");
    quiet_end();
}

static bool is_needed(const struct state_row *row, const struct state_value *value) {
    if (state_row_refines(row))
        return !state_repeats_first_buffer(row, value);
    /* Until its first surface, a context has an empty viewport and scissor box. */
    if (row->depends_on_surface)
        return this_thread.context->had_surface || value->call.args[2].i;
    return !value->is_initial;
}

static void emit_state(const struct state_row *row, GLuint index, struct state_value *value,
                       void *data) {
    (void)index, (void)data;
    struct call setter = state_value_setter(value);
    if (is_needed(row, value))
        emit_call(&setter);
}

static void save_constant_attributes(void) {
    for (GLuint index = 0; index < (GLuint)vertex_attribute_count(); index++) {
        struct typed_values constant = vertex_constant_get(types_of_thread(), index);
        if (!vertex_constant_is_initial(&constant))
            emit_call(&(struct call){.info = &call_table[vertex_constant_setter(&constant)],
                                     .args = {{.u = index}, {.p = constant.u}}});
    }
}

static GLuint save_bound(enum object_kind kind, GLenum binding) {
    GLuint name = (GLuint)gl_integer(binding);
    save_object(kind, name);
    return name;
}

/* Another context may have deleted the texture on the active unit,
 * and given its name to a new one. */
static bool bound_texture_has_name(const struct texture_target *target, GLuint name) {
    struct bindings bindings;
    struct image bound, named = {0};
    if (!gl.IsTexture(name))
        return false;
    if (this_thread.context->group->users == 1)
        return true;
    image_describe_texture(&bound, target->target, IMAGE_BOUND_TEXTURE, 0, 0);
    bindings_enter(&bindings);
    bool has_target = texture_bind(name) == target;
    if (has_target)
        image_describe_texture(&named, target->target, name, 0, 0);
    bindings_leave(&bindings);
    return has_target && bound.width == named.width && bound.height == named.height &&
           bound.internal_format == named.internal_format;
}

void save_texture_binding(const struct texture_target *target, GLuint unit) {
    GLuint name = save_bound(OBJECT_TEXTURE, target->binding);
    if (name && !bound_texture_has_name(target, name))
        name = save_deleted_texture(target, unit);
    if (name) {
        emit_glActiveTexture(GL_TEXTURE0 + unit);
        emit_glBindTexture(target->target, name);
    }
}

static void save_texture_units(void) {
    GLenum active = (GLenum)gl_integer(GL_ACTIVE_TEXTURE);
    for (GLuint unit = 0, count = (GLuint)gl_integer(GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS);
         unit < count; unit++) {
        gl.ActiveTexture(GL_TEXTURE0 + unit);
        for (size_t i = 0; i < TEXTURE_TARGET_COUNT; i++) {
            if (!save_defer_texture(&texture_targets[i], unit))
                save_texture_binding(&texture_targets[i], unit);
        }
        GLuint sampler = save_bound(OBJECT_SAMPLER, GL_SAMPLER_BINDING);
        if (sampler)
            emit_glBindSampler(unit, sampler);
    }
    gl.ActiveTexture(active);
    emit_glActiveTexture(active);
}

static void save_image_units(void) {
    for (GLuint unit = 0, count = (GLuint)gl_integer(GL_MAX_IMAGE_UNITS); unit < count; unit++) {
        struct image_unit image = image_unit_get(unit);
        save_object(OBJECT_TEXTURE, image.name);
        if (image.name)
            emit_glBindImageTexture(unit, image.name, image.level, image.is_layered, image.layer,
                                    image.access, image.format);
    }
}

void save_buffer_binding(GLenum target) {
    GLuint name = save_bound(OBJECT_BUFFER, gl_buffer_binding(target));
    if (name && gl.IsBuffer(name))
        emit_glBindBuffer(target, name);
}

static void save_buffer_bindings(void) {
    for (const struct indexed_target *row = indexed_targets;
         row->target != GL_TRANSFORM_FEEDBACK_BUFFER; row++) {
        for (GLuint index = 0, count = (GLuint)gl_integer(row->limit); index < count; index++) {
            struct indexed_buffer bound = indexed_buffer_get(row->target, index);
            if (!bound.name)
                continue;
            save_object(OBJECT_BUFFER, bound.name);
            if (!gl.IsBuffer(bound.name))
                stream_object_notice(NOTICE_CONTENTS_LOST, OBJECT_BUFFER, bound.name);
            else if (bound.size)
                emit_glBindBufferRange(row->target, index, bound.name, bound.start, bound.size);
            else
                emit_glBindBufferBase(row->target, index, bound.name);
            /* That also set the plain binding, which is restored below. */
            emit_glBindBuffer(row->target, 0);
        }
    }
    for (size_t i = 0; i < BUFFER_TARGET_COUNT; i++) {
        if (!save_defer_buffer(buffer_targets[i]))
            save_buffer_binding(buffer_targets[i]);
    }
}

static void emit_open_query(GLenum target, GLuint stream, GLuint query) {
    if (stream)
        emit_glBeginQueryIndexed(target, stream, query);
    else
        emit_glBeginQuery(target, query);
}

static void save_open_scopes(void) {
    query_visit_desktop_open(emit_open_query);
    for (size_t i = 0; i < QUERY_TARGET_COUNT; i++) {
        if (query_open_on(all_query_targets[i]))
            emit_glBeginQuery(all_query_targets[i], query_open_on(all_query_targets[i]));
    }
    const struct context *context = this_thread.context;
    if (context->condition.query)
        emit_glBeginConditionalRenderNV(context->condition.query, context->condition.mode);
    for (int i = 0, depth = gl_integer(GL_DEBUG_GROUP_STACK_DEPTH) - 1; i < depth; i++)
        emit_glPushDebugGroup(
            GL_DEBUG_SOURCE_APPLICATION, 0, -1,
            i < context->debug_group_count && i < MAX_DEBUG_GROUPS ? context->debug_groups[i] : "");
}

static void save_containers(void) {
    save_framebuffer(0);
    save_vertex_array(0);
    GLuint name;
    if ((name = save_bound(OBJECT_VERTEX_ARRAY, GL_VERTEX_ARRAY_BINDING)))
        emit_glBindVertexArray(name);
    if ((name = save_bound(OBJECT_RENDERBUFFER, GL_RENDERBUFFER_BINDING)) &&
        gl.IsRenderbuffer(name))
        emit_glBindRenderbuffer(GL_RENDERBUFFER, name);
    if ((name = save_bound(OBJECT_FRAMEBUFFER, GL_DRAW_FRAMEBUFFER_BINDING)))
        emit_glBindFramebuffer(GL_DRAW_FRAMEBUFFER, name);
    if ((name = save_bound(OBJECT_FRAMEBUFFER, GL_READ_FRAMEBUFFER_BINDING)))
        emit_glBindFramebuffer(GL_READ_FRAMEBUFFER, name);
    if ((name = save_bound(OBJECT_PIPELINE, GL_PROGRAM_PIPELINE_BINDING)))
        emit_glBindProgramPipeline(name);
    if ((name = save_bound(OBJECT_PROGRAM, GL_CURRENT_PROGRAM)))
        emit_glUseProgram(name);
    save_subroutines();
}

/* Each feedback object is saved paused, as only a paused one can be unbound. */
static bool save_bound_feedback(void) {
    bool is_running = gl_feedback_is_recording();
    if (is_running)
        gl.PauseTransformFeedback();
    save_feedback(0);
    GLuint name = save_bound(OBJECT_FEEDBACK, GL_TRANSFORM_FEEDBACK_BINDING);
    if (name)
        emit_glBindTransformFeedback(GL_TRANSFORM_FEEDBACK, name);
    if (is_running)
        gl.ResumeTransformFeedback();
    return is_running;
}

/* Names can be bound without being generated, so a margin past the highest one is tried too. */
static void save_all_resources(void) {
    enum {
        MARGIN = 4096
    };
    static const enum object_kind kinds[] = {OBJECT_BUFFER,       OBJECT_TEXTURE,
                                             OBJECT_RENDERBUFFER, OBJECT_SAMPLER,
                                             OBJECT_FRAMEBUFFER,  OBJECT_VERTEX_ARRAY};
    const struct context *context = this_thread.context;
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        uint64_t highest = (object_is_shared(kinds[i]) ? context->group->highest_name
                                                       : context->highest_name)[kinds[i]];
        for (uint64_t name = 1; name <= highest + MARGIN && name <= UINT32_MAX; name++)
            save_object(kinds[i], (GLuint)name);
    }
    for (struct map_entry *entry = NULL; (entry = map_next(&context->group->programs, entry));)
        save_object(OBJECT_PROGRAM, (GLuint)entry->key);
}

/* Another context may have saved these before this one's drawing had reached them. */
static void save_render_targets_again(void) {
    GLenum points[MAX_COLOR_BUFFERS + 2];
    struct bindings bindings;
    gl.Finish();
    if (!gl_integer(GL_DRAW_FRAMEBUFFER_BINDING))
        return;
    save_begin(&bindings, OBJECT_FRAMEBUFFER, 0);
    for (int i = 0, count = attachment_points(points); i < count; i++) {
        struct image image;
        if (image_describe_attachment(&image, GL_DRAW_FRAMEBUFFER, points[i]) && image.row &&
            map_get(&this_thread.context->group->saved,
                    object_key(object_kind_of(image.target), image.name)))
            save_level_again(&image);
    }
    save_end(&bindings);
}

void save_context(void) {
    static uint32_t latest;
    bool has_switched = latest != this_thread.context->id;
    latest = this_thread.context->id;
    if (this_thread.context->saved_epoch == session.epoch) {
        if (has_switched)
            save_shared_framebuffers();
        return;
    }
    this_thread.context->saved_epoch = session.epoch;
    quiet_begin();
    if (this_thread.context->was_busy)
        save_render_targets_again();
    save_fixed_state();
    save_named_strings();
    save_default_textures();
    save_es1_default_textures();
    save_texture_units();
    save_image_units();
    save_containers();
    bool feedback_is_running = save_bound_feedback();
    save_buffer_bindings();
    if (session.settings.all_resources)
        save_all_resources();
    save_constant_attributes();
    state_visit(emit_state, NULL);
    save_open_scopes();
    if (feedback_is_running)
        emit_glResumeTransformFeedback();
    quiet_end();
}
