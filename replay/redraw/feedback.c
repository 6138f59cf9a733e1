#include "replay/redraw/feedback.h"
#include "core/gl/buffer.h"
#include "core/gl/draw_input.h"
#include "core/gl/queries.h"
#include "replay/redraw/rules.h"

bool feedback_begin(struct feedback *feedback, GLenum primitive, size_t vertex_size, size_t room) {
    *feedback =
        (struct feedback){.primitive_size = vertex_size * (size_t)primitive_corners(primitive)};
    bindings_enter(&feedback->bindings);
    gl.GenTransformFeedbacks(1, &feedback->object);
    gl.GenBuffers(1, &feedback->buffer);
    gl.BindTransformFeedback(GL_TRANSFORM_FEEDBACK, feedback->object);
    gl.BindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, feedback->buffer);
    gl.BufferData(GL_TRANSFORM_FEEDBACK_BUFFER, (GLsizeiptr)(vertex_size * room), NULL,
                  GL_STREAM_READ);
    gl.GenQueries(1, &feedback->query);
    gl.BeginQuery(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN, feedback->query);
    if ((feedback->has_begun = !gl_take_error()))
        gl.BeginTransformFeedback(primitive);
    return feedback->has_begun;
}

bool feedback_end(struct feedback *feedback, struct bytes *data) {
    if (feedback->has_begun)
        gl.EndTransformFeedback();
    gl.EndQuery(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN);
    GLuint written = query_result(feedback->query);
    bool is_fine = !gl_take_error() && feedback->has_begun &&
                   buffer_peek(GL_TRANSFORM_FEEDBACK_BUFFER, 0,
                               (int64_t)(written * feedback->primitive_size), data);
    bindings_leave(&feedback->bindings);
    gl.DeleteQueries(1, &feedback->query);
    gl.DeleteTransformFeedbacks(1, &feedback->object);
    buffer_delete_own(feedback->buffer);
    return is_fine;
}
