/* An attribute stack tells only its depth, and popping it to look would change state that jgfx may
 * not know how to put back. So replay gets as many empty levels, and when the program pops one,
 * the state that comes of it is saved. */
#include "interposer/save/fixed.h"
#include "core/gl/fixed_restore.h"
#include "core/gl/fixed_textures.h"
#include "core/gl/texture_state.h"
#include "interposer/save/objects.h"
#include "interposer/track/types.h"

static bool is_compatibility(void) {
    return this_thread.context->kind.profile == PROFILE_COMPATIBILITY;
}

static void emit(struct call *call, size_t size, void *data) {
    (void)size, (void)data;
    emit_call(call);
}

static const struct fixed_output onto_fresh = {emit, NULL, true}, onto_any = {emit, NULL, false};

static GLuint bound_assembly(GLenum target) {
    GLint name = 0;
    gl.GetProgramivARB(target, GL_PROGRAM_BINDING_ARB, &name);
    return (GLuint)name;
}

void save_assembly(GLenum target, GLuint name) {
    struct context *context = this_thread.context;
    struct map *saved = name ? &context->group->saved : &context->saved;
    uint64_t key = object_key(OBJECT_PROGRAM, (uint64_t)target << 32 | name);
    if (!is_compatibility() || map_get(saved, key))
        return;
    tracker_put(saved, key, true);
    quiet_begin();
    GLuint previous = bound_assembly(target);
    if (name == previous || !name || gl.IsProgramARB(name)) {
        struct bytes text = {0};
        gl.BindProgramARB(target, name);
        if (!gl_take_error())
            assembly_read(target, &text);
        if (text.failed)
            stream_notice(NOTICE_STATE_LOST, "an ARB program");
        if (text.data && (name || text.size)) {
            emit_glBindProgramARB(target, name);
            if (text.size)
                emit_glProgramStringARB(target, GL_PROGRAM_FORMAT_ASCII_ARB, (GLsizei)text.size,
                                        text.data);
            fixed_restore_locals(&onto_fresh, target, INT32_MAX);
        }
        gl.BindProgramARB(target, previous);
        bytes_finish(&text);
    }
    quiet_end();
}

static void save_tables(const struct fixed_output *output) {
    struct bindings bindings;
    save_begin(&bindings, OBJECT_NONE, 0);
    /* glMap is refused on any other unit. */
    emit_glActiveTexture(GL_TEXTURE0);
    bool is_whole = fixed_restore_tables(output);
    save_end(&bindings);
    if (!is_whole || !fixed_restore_evaluators(output))
        stream_notice(NOTICE_STATE_LOST, "a pixel map or an evaluator");
}

/* The levels of a stack that replay does not have as the device does. The context's `saved` map
 * holds how many there are of each kind. */
enum old_levels {
    OLD_ATTRIBUTES = 1,
    OLD_CLIENT_ATTRIBUTES,
    /* Pushed before a texture was deleted. Its name may mean another one at the pop, here, and
     * nothing at replay. */
    OLD_TEXTURE_NAMES,
};

static GLint depth_of(enum old_levels kind) {
    return gl_integer(kind == OLD_CLIENT_ATTRIBUTES ? GL_CLIENT_ATTRIB_STACK_DEPTH
                                                    : GL_ATTRIB_STACK_DEPTH);
}

static GLint count_old_levels(enum old_levels kind) {
    GLint count = depth_of(kind);
    tracker_put(&this_thread.context->saved, object_key(OBJECT_NONE, kind), (uint64_t)count);
    return count;
}

void save_fixed_state(void) {
    if (!profile_has_fixed_function(this_thread.context->kind.profile))
        return;
    fixed_restore_rows(&onto_fresh, true);
    if (!is_compatibility())
        return;
    if (imaging_get().enabled)
        stream_notice(NOTICE_STATE_LOST, "an enabled colour table, filter or histogram");
    fixed_restore_parameters(&onto_fresh);
    save_assembly(GL_VERTEX_PROGRAM_ARB, bound_assembly(GL_VERTEX_PROGRAM_ARB));
    save_assembly(GL_FRAGMENT_PROGRAM_ARB, bound_assembly(GL_FRAGMENT_PROGRAM_ARB));
    save_tables(&onto_fresh);
    for (GLint level = count_old_levels(OLD_ATTRIBUTES); level--;)
        emit_glPushAttrib(0);
    /* These levels hold the initial arrays, which are what saving a vertex array builds on. */
    for (GLint level = count_old_levels(OLD_CLIENT_ATTRIBUTES); level--;)
        emit_glPushClientAttrib(GL_CLIENT_VERTEX_ARRAY_BIT);
}

/* What glPushClientAttrib keeps. Primitive restart belongs to the arrays. */
static bool is_client_row(const struct state_row *row) {
    return row->setter == CALL_glPixelStorei || row->setter == CALL_glPrimitiveRestartIndex ||
           row->pnames[0] == GL_PRIMITIVE_RESTART ||
           row->pnames[0] == GL_PRIMITIVE_RESTART_FIXED_INDEX;
}

static void emit_row(const struct state_row *row, GLuint index, struct state_value *value,
                     void *is_client) {
    struct call setter = state_value_setter(value);
    (void)index;
    bool is_popped =
        *(const bool *)is_client ? is_client_row(row) : row->setter != CALL_glPixelStorei;
    if (is_popped && !state_repeats_first_buffer(row, value))
        emit_call(&setter);
}

/* A pop also brings back the parameters of the textures that it binds. */
static void save_popped_texture(const struct texture_target *target, GLuint unit,
                                bool has_texture_0) {
    GLuint name = (GLuint)gl_integer(target->binding);
    if (gl_take_error())
        return;
    bool was_saved = save_has_met(OBJECT_TEXTURE, name);
    if (name)
        save_texture_binding(target, unit);
    else
        emit_glBindTexture(target->target, 0);
    if (!was_saved || (!name && !has_texture_0) || target->is_multisample ||
        target->target == GL_TEXTURE_BUFFER)
        return;
    struct parameters parameters = parameters_get(types_of_thread(), target->target, 0);
    for (size_t i = 0; i <= PARAMETER_ROW_COUNT; i++) {
        struct call setter = parameters_setter(&parameters, i, target->target, 0);
        if (i == PARAMETER_ROW_COUNT || parameters.has[i])
            emit_call(&setter);
    }
}

static void save_popped_textures(bool has_texture_0) {
    GLenum active = (GLenum)gl_integer(GL_ACTIVE_TEXTURE);
    for (GLuint unit = 0; unit < (GLuint)gl_integer(GL_MAX_TEXTURE_IMAGE_UNITS); unit++) {
        gl.ActiveTexture(GL_TEXTURE0 + unit);
        emit_glActiveTexture(GL_TEXTURE0 + unit);
        for (size_t i = 0; i < TEXTURE_TARGET_COUNT; i++)
            save_popped_texture(&texture_targets[i], unit, has_texture_0 && !unit);
    }
    gl.ActiveTexture(active);
    emit_glActiveTexture(active);
}

static void save_popped_attributes(void) {
    save_popped_textures(true);
    fixed_restore_rows(&onto_any, false);
    save_tables(&onto_any);
    state_visit(emit_row, &(bool){false});
    for (GLuint index = 1; index < (GLuint)vertex_attribute_count(); index++) {
        struct typed_values constant = vertex_constant_get(types_of_thread(), index);
        emit_call(&(struct call){.info = &call_table[vertex_constant_setter(&constant)],
                                 .args = {{.u = index}, {.p = constant.u}}});
    }
    save_framebuffer(0);
}

static void save_popped_client_attributes(void) {
    static const GLenum targets[] = {GL_ARRAY_BUFFER, GL_PIXEL_PACK_BUFFER, GL_PIXEL_UNPACK_BUFFER};
    GLuint array = (GLuint)gl_integer(GL_VERTEX_ARRAY_BINDING);
    save_vertex_array(0);
    /* What is saved of one builds on a new one. */
    if (array && save_has_met(OBJECT_VERTEX_ARRAY, array)) {
        emit_glDeleteVertexArrays(1, &array);
        save_vertex_array(array);
    }
    if (array) {
        save_object(OBJECT_VERTEX_ARRAY, array);
        emit_glBindVertexArray(array);
    }
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        emit_glBindBuffer(targets[i], 0);
        save_buffer_binding(targets[i]);
    }
    emit_call(&(struct call){&call_table[CALL_glClientActiveTexture],
                             .args = {{.u = (GLenum)gl_integer(GL_CLIENT_ACTIVE_TEXTURE)}}});
    state_visit(emit_row, &(bool){true});
}

static bool lost_old_level(enum old_levels kind) {
    uint64_t old_levels = map_get(&this_thread.context->saved, object_key(OBJECT_NONE, kind));
    if (!old_levels || (uint64_t)depth_of(kind) >= old_levels)
        return false;
    count_old_levels(kind);
    return true;
}

void save_popped_state(const struct call *call, GLenum error) {
    enum call_id id = call->info->canonical;
    bool calls_list = id == CALL_glCallList || id == CALL_glCallLists;
    if (!is_compatibility() || this_thread.context->is_in_block)
        return;
    if (id == CALL_glDeleteTextures)
        count_old_levels(OLD_TEXTURE_NAMES);
    if (id != CALL_glPopAttrib && id != CALL_glPopClientAttrib && !calls_list)
        return;
    /* Its draw buffer did not suit the bound framebuffer, but all else has been popped. */
    if (id == CALL_glPopAttrib && error == GL_INVALID_OPERATION)
        emit_glPopAttrib();
    bool is_client = id == CALL_glPopClientAttrib;
    bool lost_names = !is_client && lost_old_level(OLD_TEXTURE_NAMES);
    bool lost_all = lost_old_level(is_client ? OLD_CLIENT_ATTRIBUTES : OLD_ATTRIBUTES);
    if (!lost_all && !lost_names)
        return;
    quiet_begin();
    if (lost_all)
        (is_client ? save_popped_client_attributes : save_popped_attributes)();
    else
        save_popped_textures(false);
    if (calls_list)
        stream_notice(NOTICE_STATE_LOST, "what a display list popped, until that list's end,");
    quiet_end();
}
