#include "interposer/record/feedback_draw.h"
#include "core/gl/queries.h"
#include "core/gl/bindings.h"
#include "core/gl/own_program.h"
#include "interposer/common/quiet.h"
#include "interposer/common/stream.h"

static GLuint counting_program(void) {
    GLuint *program = &this_thread.context->group->feedback_counter;
    if (!*program)
        *program = own_program_create(&(struct own_program){
            .vertex = "#version 300 es\nvoid main() { gl_Position = vec4(0); gl_PointSize = 1.0; }",
            .fragment = "#version 300 es\nvoid main() {}"});
    return *program;
}

/* GL has no query for the count, so the vertices are drawn as points that leave no trace. */
static bool count_vertices(GLuint feedback, GLuint stream, GLuint *count) {
    struct borrowed_program borrowed;
    struct bindings bindings;
    GLuint program = counting_program(), framebuffer, query;
    GLint programs_query = 0;
    gl.GetQueryiv(GL_PRIMITIVES_GENERATED, GL_CURRENT_QUERY, &programs_query);
    if (!program || programs_query || !own_program_borrow(&borrowed))
        return false;
    bool was_discarding = gl.IsEnabled(GL_RASTERIZER_DISCARD);
    bindings_enter(&bindings);
    /* The program's framebuffer may have views, or blending that asks more of a shader. */
    gl.GenFramebuffers(1, &framebuffer);
    gl.BindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
    gl.FramebufferParameteri(GL_DRAW_FRAMEBUFFER, GL_FRAMEBUFFER_DEFAULT_WIDTH, 1);
    gl.FramebufferParameteri(GL_DRAW_FRAMEBUFFER, GL_FRAMEBUFFER_DEFAULT_HEIGHT, 1);
    gl.Enable(GL_RASTERIZER_DISCARD);
    gl.UseProgram(program);
    gl.GenQueries(1, &query);
    gl.BeginQuery(GL_PRIMITIVES_GENERATED, query);
    if (stream)
        gl.DrawTransformFeedbackStream(GL_POINTS, feedback, stream);
    else
        (gl_is_desktop() ? gl.DrawTransformFeedback : gl.DrawTransformFeedbackEXT)(GL_POINTS,
                                                                                   feedback);
    gl.EndQuery(GL_PRIMITIVES_GENERATED);
    *count = query_result(query);
    bool has_counted = !gl_take_error();
    gl.DeleteQueries(1, &query);
    gl_set_enabled(GL_RASTERIZER_DISCARD, was_discarding);
    gl.DeleteFramebuffers(1, &framebuffer);
    bindings_leave(&bindings);
    own_program_return(&borrowed);
    return has_counted;
}

bool feedback_draw_resolve(const struct call *call, struct call *draw) {
    bool is_instanced = call_arg_index(call->info, "instancecount") >= 0;
    GLuint count = 0;
    if (call_arg_index(call->info, "id") < 0)
        return false;
    quiet_begin();
    bool has_counted = count_vertices((GLuint)call->args[1].u,
                                      (GLuint)call_named_integer(call, "stream", 0), &count);
    quiet_end();
    if (!has_counted)
        stream_notice(NOTICE_UNSUPPORTED_CALL, "a draw of feedback that could not be counted");
    *draw = (struct call){
        .info = &call_table[is_instanced ? CALL_glDrawArraysInstanced : CALL_glDrawArrays],
        .args = {call->args[0], {0}, {count}, {.i = call_named_integer(call, "instancecount", 0)}}};
    return has_counted;
}
