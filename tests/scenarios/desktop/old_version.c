// Features that a context of version 3.3 has only as extensions; see SCENARIO_VERSION.
#include "draw.h"

static void fixed_restart_in_client_arrays(int frame) {
    if (frame == 0) {
        mesh_program();
        glEnable(GL_PRIMITIVE_RESTART_FIXED_INDEX);
        glEnableVertexAttribArray(0);
        glVertexAttrib3s(1, 1, 0, 1);
    }
    const double corners[] = {2, 2, 30, 2, 10, 30, 60, 60, 30, 60, 50, 20 + frame};
    glVertexAttribPointer(0, 2, GL_DOUBLE, GL_FALSE, 0, corners);
    glDrawElements(GL_TRIANGLE_STRIP, 7, GL_UNSIGNED_INT, (GLuint[]){0, 1, 2, ~0u, 3, 4, 5});
}

static void list_takes_in_a_vertex_binding(int frame) {
    static GLuint program;
    if (frame == 0) {
        program = mesh_program();
        const float corners[] = {9, 9, 9, 2, 2, 9, 60, 2, 9, 30, 60};
        glBindVertexBuffer(0, buffer_create(GL_ARRAY_BUFFER, sizeof corners, corners), 8, 12);
        glVertexAttribFormat(0, 2, GL_FLOAT, GL_FALSE, 4);
        glEnableVertexAttribArray(0);
        glVertexAttrib3s(1, 1, 0, 1);
        glNewList(1, GL_COMPILE);
        glDrawArrays(GL_TRIANGLES, 0, 3);
        glEndList();
    }
    glUseProgram(program);
    glCallList(1);
}

// It begins before the range and ends in it.
static void feedback_with_gaps_across_frames(int frame) {
    static GLuint recorder, buffer;
    if (frame == 0) {
        recorder = glCreateProgram();
        program_attach(recorder, GL_VERTEX_SHADER,
                       GLSL "out uint a;\nvoid main() { a = 0xff20c040u + uint(gl_VertexID); }\n");
        glTransformFeedbackVaryings(recorder, 2, (const char *[]){"a", "gl_SkipComponents2"},
                                    GL_INTERLEAVED_ATTRIBS);
        program_link(recorder);
        buffer = buffer_create(GL_TRANSFORM_FEEDBACK_BUFFER, PALETTE_BYTES, noise(1));
        glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, buffer);
        glUseProgram(recorder);
        glEnable(GL_RASTERIZER_DISCARD);
        glBeginTransformFeedback(GL_POINTS);
    }
    if (frame <= RANGE_FIRST)
        glDrawArrays(GL_POINTS, frame, 1);
    if (frame == RANGE_FIRST) {
        glEndTransformFeedback();
        glDisable(GL_RASTERIZER_DISCARD);
    }
    if (frame >= RANGE_FIRST)
        show_buffer(buffer, WHOLE);
}

static const struct scenario scenarios[] = {
    {"fixed_restart_in_client_arrays", .draw = fixed_restart_in_client_arrays,
     .context = CONTEXT_COMPATIBILITY},
    {"list_takes_in_a_vertex_binding", .draw = list_takes_in_a_vertex_binding,
     .context = CONTEXT_COMPATIBILITY},
    {"feedback_with_gaps_across_frames", .draw = feedback_with_gaps_across_frames},
    {0},
};
DESKTOP_THEME(scenarios)
