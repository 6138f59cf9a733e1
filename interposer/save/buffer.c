/* Saves buffers and transform feedback objects. */
#include "core/gl/buffer.h"
#include "core/api/gl_feature.h"
#include "core/gl/queries.h"
#include "core/gl/program_interface.h"
#include "interposer/save/buffer_copies.h"
#include "interposer/save/maps.h"
#include "interposer/save/objects.h"
#include "interposer/track/feedback.h"
#include "interposer/track/programs.h"
#include "interposer/track/readable_maps.h"

/* Bounds the memory that saving takes, on the GPU and here. */
#define STEP (4 << 20)

static void save_bytes(GLenum target, GLuint name, GLint64 start, GLint64 end) {
    struct bytes data = {0};
    for (GLint64 at = start; at < end && session.is_recording; at += STEP) {
        if (!buffer_read(target, at, (size_t)(end - at < STEP ? end - at : STEP), &data)) {
            stream_object_notice(NOTICE_CONTENTS_LOST, OBJECT_BUFFER, name);
            break;
        }
        emit_jgfxRestoreBuffer(name, at, (GLsizeiptr)data.size, data.data);
    }
    bytes_finish(&data);
}

void save_buffer_contents(GLenum target, GLuint name) {
    quiet_begin();
    save_bytes(target, name, 0, gl_buffer_parameter(target, GL_BUFFER_SIZE));
    quiet_end();
}

/* Replay runs no queries, so it gets what the device wrote. */
void save_query_result(const struct call *call) {
    struct query_destination to = query_destination_of(call);
    struct bindings bindings;
    struct bytes data = {0};
    if (!to.buffer)
        return;
    save_context();
    save_object(OBJECT_BUFFER, to.buffer);
    quiet_begin();
    buffer_copies_forget();
    maps_reach(to.buffer, to.offset, (int64_t)to.size, true);
    bindings_enter(&bindings);
    gl.BindBuffer(GL_COPY_READ_BUFFER, to.buffer);
    if (buffer_read(GL_COPY_READ_BUFFER, to.offset, to.size, &data))
        emit_jgfxRestoreBuffer(to.buffer, to.offset, (GLsizeiptr)to.size, data.data);
    else
        stream_object_notice(NOTICE_CONTENTS_LOST, OBJECT_BUFFER, to.buffer);
    bindings_leave(&bindings);
    quiet_end();
    bytes_finish(&data);
}

/* One that pixels were read into gets its storage as a pack buffer, which tells a redaction so. */
void save_buffer_storage(GLuint name) {
    bool is_packed = map_get(&this_thread.context->group->packed_buffers, name);
    GLenum target = is_packed ? GL_PIXEL_PACK_BUFFER : GL_COPY_READ_BUFFER;
    gl.BindBuffer(GL_COPY_READ_BUFFER, name);
    emit_glBindBuffer(target, name);
    struct buffer_state state = readable_maps_asked(GL_COPY_READ_BUFFER);
    if (state.is_immutable)
        emit_glBufferStorageEXT(target, state.size, NULL, state.storage_flags);
    else
        emit_glBufferData(target, state.size, NULL, state.usage);
    if (is_packed) {
        emit_glBindBuffer(target, 0);
        emit_glBindBuffer(GL_COPY_READ_BUFFER, name);
    }
}

void save_buffer(GLuint name) {
    const GLenum target = GL_COPY_READ_BUFFER;
    struct bindings bindings;
    save_begin(&bindings, OBJECT_BUFFER, name);
    save_buffer_storage(name);
    struct buffer_state state = readable_maps_asked(target);
    /* Watching starts first, so that a write made during the copy is seen afterwards. */
    if (state.is_mapped && maps_watch_earlier(target)) {
        save_bytes(target, name, 0, state.map_offset);
        emit_jgfxUnsaved(GL_BUFFER, name, state.map_offset, state.map_length);
        save_bytes(target, name, state.map_offset + state.map_length, state.size);
    } else if (!state.is_mapped || state.access & GL_MAP_PERSISTENT_BIT_EXT) {
        save_buffer_contents(target, name);
    }
    if (state.is_mapped)
        emit_glMapBufferRange(target, state.map_offset, state.map_length,
                              state.access & ~(GLbitfield)(GL_MAP_INVALIDATE_RANGE_BIT |
                                                           GL_MAP_INVALIDATE_BUFFER_BIT |
                                                           GL_MAP_UNSYNCHRONIZED_BIT));
    save_label(OBJECT_BUFFER, name);
    save_end(&bindings);
}

static GLuint feedback_binding_count(void) {
    return (GLuint)gl_integer(GL_MAX_TRANSFORM_FEEDBACK_SEPARATE_ATTRIBS);
}

/* Desktop OpenGL can leave gaps, and interleave into several buffers. */
static GLint64 declared_stride(GLuint program, GLuint index) {
    static const GLenum asked[] = {GL_BUFFER_BINDING, GL_TRANSFORM_FEEDBACK_BUFFER_STRIDE};
    GLint count = 0, stride = 0;
    gl.GetProgramInterfaceiv(program, GL_TRANSFORM_FEEDBACK_BUFFER, GL_ACTIVE_RESOURCES, &count);
    for (GLuint i = 0; i < (GLuint)count; i++) {
        GLint values[2] = {0};
        gl.GetProgramResourceiv(program, GL_TRANSFORM_FEEDBACK_BUFFER, i, 2, asked, 2, NULL,
                                values);
        stride = (GLuint)values[0] == index ? values[1] : stride;
    }
    return stride;
}

/* Bytes that each vertex writes to the buffer at `index`. */
static GLint64 feedback_stride(GLuint program, GLuint index) {
    if (gl_has_desktop_feature(44, "GL_ARB_enhanced_layouts"))
        return declared_stride(program, index);
    bool is_interleaved =
        gl_program_parameter(program, GL_TRANSFORM_FEEDBACK_BUFFER_MODE) == GL_INTERLEAVED_ATTRIBS;
    GLint64 stride = 0;
    for (GLuint i = 0; i < (GLuint)gl_program_parameter(program, GL_TRANSFORM_FEEDBACK_VARYINGS);
         i++) {
        GLsizei count = 0;
        GLenum type = 0;
        char name[1];
        gl.GetTransformFeedbackVarying(program, i, sizeof name, NULL, &count, &type, name);
        if (uniform_type_find(type) && index == (is_interleaved ? 0 : i))
            stride += 4 * count * uniform_type_find(type)->components;
    }
    return stride;
}

/* Binds each buffer of the bound feedback object, past what `active` has written to it. */
static void emit_feedback_bindings(const struct active_feedback *active) {
    for (GLuint index = 0; index < feedback_binding_count(); index++) {
        struct indexed_buffer bound = indexed_buffer_get(GL_TRANSFORM_FEEDBACK_BUFFER, index);
        GLint64 written = active && active->program
                              ? active->vertices * feedback_stride(active->program, index)
                              : 0;
        if (bound.name && !gl.IsBuffer(bound.name)) {
            stream_object_notice(NOTICE_CONTENTS_LOST, OBJECT_BUFFER, bound.name);
            continue;
        }
        if (bound.name && written && !bound.size) {
            gl.BindBuffer(GL_COPY_READ_BUFFER, bound.name);
            bound.size = gl_buffer_parameter(GL_COPY_READ_BUFFER, GL_BUFFER_SIZE) / 4 * 4;
        }
        /* A range cannot be empty, so a full buffer gets one too short for any
         * vertex but a float. */
        if (bound.size && written > bound.size - 4)
            written = bound.size - 4;
        if (bound.size)
            emit_glBindBufferRange(GL_TRANSFORM_FEEDBACK_BUFFER, index, bound.name,
                                   bound.start + written, bound.size - written);
        else if (bound.name)
            emit_glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, index, bound.name);
    }
}

static bool count_is_exact(const struct active_feedback *active) {
    const struct tracked_program *program =
        map_get_pointer(&this_thread.context->group->programs, active->program);
    bool is_plain = program && program->latest.source_count;
    /* With more than a vertex and a fragment shader, a draw's count says nothing of its output. */
    for (int i = 0; is_plain && i < program->latest.source_count; i++)
        is_plain = program->latest.sources[i]->stage == GL_VERTEX_SHADER ||
                   program->latest.sources[i]->stage == GL_FRAGMENT_SHADER;
    return !active->count_is_unknown && (!active->vertices || is_plain);
}

void save_feedback(GLuint name) {
    struct active_feedback *active = map_get_pointer(&this_thread.context->feedbacks, name);
    struct bindings bindings;
    bindings_enter(&bindings);
    gl.BindTransformFeedback(GL_TRANSFORM_FEEDBACK, name);
    if ((GLuint)gl_integer(GL_TRANSFORM_FEEDBACK_BINDING) != name) {
        /* Other feedback is running, so the call that names this one is about to fail. */
        map_put(&this_thread.context->saved, object_key(OBJECT_FEEDBACK, name), 0);
        bindings_leave(&bindings);
        return;
    }
    for (GLuint index = 0; index < feedback_binding_count(); index++)
        save_object(OBJECT_BUFFER, indexed_buffer_get(GL_TRANSFORM_FEEDBACK_BUFFER, index).name);
    if (active)
        save_object(OBJECT_PROGRAM, active->program);
    emit_jgfxObject(GL_TRANSFORM_FEEDBACK, name);
    emit_glBindTransformFeedback(GL_TRANSFORM_FEEDBACK, name);
    emit_feedback_bindings(active);
    if (active) {
        active->shifted_epoch = session.epoch;
        if (!count_is_exact(active))
            stream_object_notice(NOTICE_STATE_LOST, OBJECT_FEEDBACK, name);
        emit_glUseProgram(active->program);
        emit_glBeginTransformFeedback(active->mode);
        emit_glPauseTransformFeedback();
        emit_glUseProgram((GLuint)gl_integer(GL_CURRENT_PROGRAM));
        save_subroutines();
    }
    save_label(OBJECT_FEEDBACK, name);
    save_end(&bindings);
}

bool save_feedback_is_shifted(void) {
    const struct active_feedback *active = map_get_pointer(
        &this_thread.context->feedbacks, (GLuint)gl_integer(GL_TRANSFORM_FEEDBACK_BINDING));
    return active && active->shifted_epoch == session.epoch;
}

void save_feedback_bindings(void) {
    struct bindings bindings;
    quiet_begin();
    save_begin(&bindings, OBJECT_FEEDBACK, (GLuint)gl_integer(GL_TRANSFORM_FEEDBACK_BINDING));
    emit_feedback_bindings(NULL);
    save_end(&bindings);
    quiet_end();
}
