/* Saves buffers that were deleted while a vertex array held them. Such a buffer has no name to bind
 * by, so it is read through the array, with transform feedback. */
#include "core/gl/buffer.h"
#include "core/gl/own_program.h"
#include "core/gl/vertex_input.h"
#include "interposer/track/query_excess.h"
#include "interposer/save/objects.h"
#include "interposer/track/deleted_buffers.h"
#include <stdio.h>
#include <string.h>

/* One attribute of the bound array, borrowed to read single bytes. */
struct probe {
    GLuint index, binding, program, feedback, output, framebuffer;
    struct vertex_input input;
    struct vertex_binding source;
    uint32_t enabled; /* a bit for each attribute */
    bool was_discarding;
};

static GLuint probe_program(GLuint index) {
    char vertex[256];
    snprintf(vertex, sizeof vertex,
             "#version 300 es\nlayout(location = %u) in uint byte_in; flat out uint byte_out;\n"
             "void main() { byte_out = byte_in; gl_Position = vec4(0); gl_PointSize = 1.0; }",
             index);
    return own_program_create(&(struct own_program){
        .vertex = vertex, .fragment = "#version 300 es\nvoid main() {}", .varying = "byte_out"});
}

/* One that is not fixed-point, for QUIRK_FIXED_FORMAT_LOST. -1 if all are. */
static GLint attribute_to_borrow(void) {
    GLint index = vertex_attribute_count() - 1;
    while (index >= 0 &&
           gl_attribute_parameter((GLuint)index, GL_VERTEX_ATTRIB_ARRAY_TYPE) == GL_FIXED)
        index--;
    return index;
}

static void probe_begin(struct probe *probe, GLuint binding) {
    *probe = (struct probe){.index = (GLuint)attribute_to_borrow(), .binding = binding};
    /* First, for QUIRK_VARYINGS_REFUSED_IN_FEEDBACK. */
    gl.GenTransformFeedbacks(1, &probe->feedback);
    gl.BindTransformFeedback(GL_TRANSFORM_FEEDBACK, probe->feedback);
    probe->program = probe_program(probe->index);
    probe->input = vertex_input_get(probe->index);
    probe->source = vertex_binding_get(binding);
    probe->was_discarding = gl.IsEnabled(GL_RASTERIZER_DISCARD);
    gl.Enable(GL_RASTERIZER_DISCARD);
    gl.UseProgram(probe->program);
    gl.VertexAttribBinding(probe->index, binding);
    gl.VertexBindingDivisor(binding, 0);
    /* Another attribute's buffer may be mapped, which would make the draw fail. */
    for (GLuint index = 0; index < (GLuint)vertex_attribute_count(); index++) {
        probe->enabled |= (uint32_t) !!gl_attribute_parameter(index, GL_VERTEX_ATTRIB_ARRAY_ENABLED)
                          << index;
        gl.DisableVertexAttribArray(index);
    }
    gl.EnableVertexAttribArray(probe->index);
    /* Even a draw that is discarded needs a complete framebuffer. */
    gl.GenFramebuffers(1, &probe->framebuffer);
    gl.BindFramebuffer(GL_DRAW_FRAMEBUFFER, probe->framebuffer);
    gl.FramebufferParameteri(GL_DRAW_FRAMEBUFFER, GL_FRAMEBUFFER_DEFAULT_WIDTH, 1);
    gl.FramebufferParameteri(GL_DRAW_FRAMEBUFFER, GL_FRAMEBUFFER_DEFAULT_HEIGHT, 1);
    gl.GenBuffers(1, &probe->output);
    gl.BindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, probe->output);
}

static void probe_end(const struct probe *probe) {
    const struct vertex_attribute *attribute = &probe->input.format;
    /* The program's feedback may be paused; see QUIRK_FEEDBACK_MODE_SHARED. */
    if (this_thread.context->feedbacks.count) {
        gl.BeginTransformFeedback(this_thread.context->feedback_mode);
        gl.EndTransformFeedback();
    }
    vertex_format_set(vertex_format_call(probe->index, attribute, probe->input.relative_offset));
    gl.VertexAttribBinding(probe->index, probe->input.binding);
    gl.VertexBindingDivisor(probe->binding, probe->source.divisor);
    for (GLuint index = 0; index < (GLuint)vertex_attribute_count(); index++)
        (probe->enabled >> index & 1 ? gl.EnableVertexAttribArray
                                     : gl.DisableVertexAttribArray)(index);
    if (!probe->was_discarding)
        gl.Disable(GL_RASTERIZER_DISCARD);
    gl.DeleteTransformFeedbacks(1, &probe->feedback);
    buffer_delete_own(probe->output);
    gl.DeleteFramebuffers(1, &probe->framebuffer);
    gl.DeleteProgram(probe->program);
}

/* Each pass reads the same byte of every vertex. Bytes before the binding's offset stay 0. */
static bool probe_read(const struct probe *probe, struct bytes *contents) {
    size_t start = (size_t)probe->source.offset;
    size_t stride = (size_t)probe->source.stride;
    struct bytes column = {0};
    bool was_read = probe->program;
    memset(contents->data, 0, contents->size);
    gl_await_stores();
    for (size_t byte = 0;
         was_read && byte < (stride ? stride : 2048) && start + byte < contents->size; byte++) {
        size_t count = stride ? (contents->size - start - byte + stride - 1) / stride : 1;
        gl_take_error();
        gl.BufferData(GL_TRANSFORM_FEEDBACK_BUFFER, (GLsizeiptr)(count * sizeof(GLuint)), NULL,
                      GL_STREAM_READ);
        gl.VertexAttribIFormat(probe->index, 1, GL_UNSIGNED_BYTE, (GLuint)byte);
        gl.BeginTransformFeedback(GL_POINTS);
        gl.DrawArrays(GL_POINTS, 0, (GLsizei)count);
        gl.EndTransformFeedback();
        was_read = !gl_take_error();
        if (was_read)
            query_excess_add((GLuint)count);
        was_read = was_read &&
                   buffer_read(GL_TRANSFORM_FEEDBACK_BUFFER, 0, count * sizeof(GLuint), &column);
        for (size_t vertex = 0; was_read && vertex < count; vertex++)
            contents->data[start + byte + vertex * stride] = column.data[vertex * sizeof(GLuint)];
    }
    bytes_finish(&column);
    return was_read;
}

static bool read_through_array(GLuint vertex_array, GLint binding, size_t size,
                               struct bytes *contents) {
    if (binding < 0)
        return buffer_read(GL_ELEMENT_ARRAY_BUFFER, 0, size, contents);
    /* The default array takes no separate formats. */
    if (!vertex_array)
        return deleted_buffers_read(vertex_binding_get((GLuint)binding).buffer, size, contents);
    struct borrowed_program borrowed;
    struct bindings bindings;
    struct probe probe;
    if (attribute_to_borrow() < 0 || !bytes_resize(contents, size) ||
        !own_program_borrow(&borrowed))
        return false;
    bindings_enter(&bindings);
    probe_begin(&probe, (GLuint)binding);
    bool was_read = probe_read(&probe, contents);
    probe_end(&probe);
    bindings_leave(&bindings);
    own_program_return(&borrowed);
    return was_read;
}

/* The name has been given to a new buffer. The array holds that one if they read the same. */
static bool holds_live_buffer(GLuint vertex_array, GLint binding, GLuint name, GLint64 old_size) {
    struct bytes through = {0}, live = {0};
    gl.BindBuffer(GL_COPY_READ_BUFFER, name);
    GLint64 size = gl_buffer_parameter(GL_COPY_READ_BUFFER, GL_BUFFER_SIZE);
    if (binding < 0 && size != old_size)
        return false;
    size_t common = (size_t)(size < old_size ? size : old_size);
    size_t start = binding < 0 ? 0 : (size_t)vertex_binding_get((GLuint)binding).offset;
    bool is_known = start < common && (vertex_array || binding < 0) &&
                    buffer_read(GL_COPY_READ_BUFFER, 0, common, &live) &&
                    read_through_array(vertex_array, binding, common, &through);
    bool is_same =
        !is_known || memcmp(live.data + start, through.data + start, common - start) == 0;
    if (!is_known && start < common)
        stream_object_notice(NOTICE_STATE_LOST, OBJECT_VERTEX_ARRAY, vertex_array);
    bytes_finish(&through);
    bytes_finish(&live);
    return is_same;
}

GLuint save_vertex_array_buffer(GLuint vertex_array, GLint binding, GLuint name) {
    const struct context *context = this_thread.context;
    const struct deleted_buffer *deleted = map_get_pointer(&context->group->deleted_buffers, name);
    if (!name)
        return 0;
    GLint64 size = binding < 0 ? gl_buffer_parameter(GL_ELEMENT_ARRAY_BUFFER, GL_BUFFER_SIZE)
                   : deleted   ? deleted->size
                               : 0;
    bool may_be_orphan =
        deleted && deleted->deletion >= map_get(&context->vertex_arrays, vertex_array);
    if (!vertex_array && binding >= 0)
        may_be_orphan = deleted && deleted->holder == context->id;
    if (gl.IsBuffer(name) &&
        (!may_be_orphan || holds_live_buffer(vertex_array, binding, name, size))) {
        save_object(OBJECT_BUFFER, name);
        return name;
    }
    struct bytes contents = {0};
    struct bindings bindings;
    GLuint stand_in = save_spare_name();
    bool was_read = (deleted || binding < 0) &&
                    read_through_array(vertex_array, binding, (size_t)size, &contents);
    if (!was_read)
        stream_object_notice(NOTICE_CONTENTS_LOST, OBJECT_BUFFER, name);
    save_begin(&bindings, OBJECT_BUFFER, stand_in);
    emit_glBindBuffer(GL_COPY_READ_BUFFER, stand_in);
    emit_glBufferData(GL_COPY_READ_BUFFER, size, was_read ? contents.data : NULL, GL_STATIC_DRAW);
    save_end(&bindings);
    bytes_finish(&contents);
    return stand_in;
}
