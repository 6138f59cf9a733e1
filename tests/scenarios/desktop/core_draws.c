// Draws, vertex inputs and queries that OpenGL ES lacks.
#include "draw.h"
#include <stdlib.h>

// Each draw is a square, placed by its gl_DrawID.
static void multi_draws_with_draw_id(int frame) {
    static GLuint program, counts;
    if (frame == 0) {
        program = program_create(
            GLSL "#extension GL_ARB_shader_draw_parameters : require\n"
                 "layout(location = 0) uniform int row;\nout vec2 uv;\n"
                 "void main() {\n"
                 "    uv = vec2(gl_VertexID & 1, gl_VertexID >> 1 & 1);\n"
                 "    gl_Position = vec4((vec2(gl_DrawIDARB, row) + uv * 0.8) / 2 - 1, 0, 1);\n"
                 "}\n",
            FRAGMENT("", "vec4(uv, 1, 1)"));
        buffer_create(GL_ELEMENT_ARRAY_BUFFER, 5, (GLubyte[]){0, 0, 1, 2, 3});
        buffer_create(GL_DRAW_INDIRECT_BUFFER, 80,
                      (GLuint[]){4, 1, 1, 0, 0, 3, 1, 1, 0, 0, 0, 1, 0, 0, 0, 4, 1, 1, 4, 0});
        counts = buffer_create(GL_COPY_READ_BUFFER, 12, (GLuint[]){1, 2, 9});
    }
    glUseProgram(program);
    glUniform1i(0, 0);
    glMultiDrawArrays(GL_TRIANGLE_STRIP, (GLint[]){0, 0, 4}, (GLsizei[]){4, frame % 2 * 3, 4}, 3);
    glUniform1i(0, 1);
    glMultiDrawElements(GL_TRIANGLE_STRIP, (GLsizei[]){3, 4}, GL_UNSIGNED_BYTE,
                        (const void *[]){at_offset(2), at_offset(1)}, 2);
    glUniform1i(0, 2);
    glMultiDrawArraysIndirect(GL_TRIANGLE_STRIP, NULL, 4, 20);
    glUniform1i(0, 3);
    glBindBuffer(GL_PARAMETER_BUFFER, counts);
    glMultiDrawElementsIndirectCountARB(GL_TRIANGLE_STRIP, GL_UNSIGNED_BYTE, NULL, frame % 3 * 4, 4,
                                        0);
    glBindBuffer(GL_PARAMETER_BUFFER, 0);
}

#define POINTS_BY_DRAW_ID                                                                          \
    GLSL "#extension GL_ARB_shader_draw_parameters : require\n"                                    \
         "layout(location = 0) in float height;\nout vec2 uv;\n"                                   \
         "void main() {\n"                                                                         \
         "    uv = vec2(height, 1);\n"                                                             \
         "    gl_Position = vec4(gl_DrawIDARB % 8 / 4.0 - 0.875, height, 0, 1);\n"                 \
         "}\n"

// One vertex is a whole primitive, and neither the vertices nor the indices are in a buffer.
static void points_with_draw_id(int frame) {
    if (frame == 0) {
        glUseProgram(program_create(POINTS_BY_DRAW_ID, FRAGMENT("", "vec4(uv, 1, 1)")));
        glPointSize(4);
        glEnableVertexAttribArray(0);
    }
    const float heights[] = {-0.75f, -0.5f, -0.25f, 0.25f, 0.5f, (float)frame / 8};
    glVertexAttribPointer(0, 1, GL_FLOAT, GL_FALSE, 0, heights);
    glMultiDrawArrays(GL_POINTS, (GLint[]){0, 1, 0, 2}, (GLsizei[]){1, 2, 0, 1}, 4);
    glMultiDrawElements(GL_POINTS, (GLsizei[]){1, 2, 1}, GL_UNSIGNED_SHORT,
                        (const void *[]){(GLushort[]){3}, (GLushort[]){5, 4}, (GLushort[]){4}}, 3);
}

// Of SCENARIO_DRAWS draws, only the first and the last have a vertex.
static void many_draws_with_draw_id(int frame) {
    static GLint firsts[1 << 17];
    static GLsizei counts[COUNT(firsts)];
    const char *asked = getenv("SCENARIO_DRAWS");
    int count = asked ? atoi(asked) : 100;
    require(count > 0 && count <= COUNT(counts), "fewer draws");
    if (frame == 0) {
        glUseProgram(program_create(POINTS_BY_DRAW_ID, FRAGMENT("", "vec4(uv, 1, 1)")));
        glPointSize(4);
    }
    counts[0] = counts[count - 1] = 1;
    glMultiDrawArrays(GL_POINTS, firsts, counts, count);
}

// The results are shown as colours. jgfx's own queries must not write to that buffer.
static void query_results_in_buffers(int frame) {
    static GLuint queries[3], buffer;
    if (frame == 0) {
        glGenQueries(2, queries);
        glCreateQueries(GL_PRIMITIVES_GENERATED, 1, &queries[2]);
        glObjectLabel(GL_QUERY, queries[2], -1, "stream 1");
        buffer = buffer_create(GL_QUERY_BUFFER, PALETTE_BYTES, noise(1));
    } else {
        glEndQueryIndexed(GL_SAMPLES_PASSED, 0);
        glEndQueryIndexed(GL_PRIMITIVES_GENERATED, 1);
        glGetQueryObjectuiv(queries[frame % 2], GL_QUERY_RESULT, at_offset(4 * (size_t)frame));
        glGetQueryBufferObjectui64v(queries[2], buffer, GL_QUERY_RESULT, 128 + 8 * frame);
        glBeginConditionalRender(queries[frame % 2], GL_QUERY_WAIT_INVERTED);
        paint(cell(15), RED);
        glEndConditionalRender();
    }
    show_buffer(buffer, (struct box){0, 0, 48, 48, 0});
    glBeginQuery(GL_SAMPLES_PASSED, queries[(frame + 1) % 2]);
    glBeginQueryIndexed(GL_PRIMITIVES_GENERATED, 1, queries[2]);
    paint((struct box){50, 0, (float)(frame % 3 * 5), 20, 0}, GREEN);
}

static void feedback_of_two_streams(int frame) {
    static GLuint recorder, mesh, feedback;
    if (frame == 0) {
        recorder = glCreateProgram();
        program_attach(recorder, GL_VERTEX_SHADER, GLSL "void main() {}");
        program_attach(recorder, GL_GEOMETRY_SHADER,
                       GLSL "layout(points) in;\nlayout(points, max_vertices = 3) out;\n"
                            "layout(stream = 0) out vec2 a;\nlayout(stream = 1) out vec2 b;\n"
                            "void main() {\n"
                            "    a = vec2(0); EmitStreamVertex(0);\n"
                            "    b = vec2(5 + 5 * gl_PrimitiveIDIn, 9); EmitStreamVertex(1);\n"
                            "    b = vec2(5 + 5 * gl_PrimitiveIDIn, 30); EmitStreamVertex(1);\n"
                            "}\n");
        glTransformFeedbackVaryings(
            recorder, 4, (const char *[]){"a", "gl_NextBuffer", "gl_SkipComponents1", "b"},
            GL_INTERLEAVED_ATTRIBS);
        program_link(recorder);
        mesh = mesh_program();
        glCreateTransformFeedbacks(1, &feedback);
        for (GLuint i = 0; i < 2; i++) {
            glTransformFeedbackBufferBase(feedback, i,
                                          buffer_create(GL_ARRAY_BUFFER, 1024, noise(1)));
        }
        glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 12, at_offset(4));
        glVertexAttrib4Nub(1, 255, 200, 0, 255);
        glEnable(GL_PROGRAM_POINT_SIZE);
    } else {
        glUseProgram(mesh);
        glEnableVertexAttribArray(0);
        glDrawTransformFeedbackStream(GL_POINTS, feedback, 1);
        glDisableVertexAttribArray(0);
    }
    glUseProgram(recorder);
    glEnable(GL_RASTERIZER_DISCARD);
    glBindTransformFeedback(GL_TRANSFORM_FEEDBACK, feedback);
    glBeginTransformFeedback(GL_POINTS);
    glDrawArrays(GL_POINTS, 0, frame + 1);
    glEndTransformFeedback();
    glBindTransformFeedback(GL_TRANSFORM_FEEDBACK, 0);
    glDisable(GL_RASTERIZER_DISCARD);
}

static void double_attributes(int frame) {
    static GLuint program;
    if (frame == 0) {
        program = program_create(
            GLSL "layout(location = 0) in dvec2 position;\nlayout(location = 1) in double red;\n"
                 "layout(location = 2) in ivec2 others[2];\nlayout(location = 4) in vec2 shift;\n"
                 "out vec4 shade;\n"
                 "void main() {\n"
                 "    shade = vec4((red - 1) * 1e12, others[0].x / 9.0, others[1].x / 255.0, 1);\n"
                 "    gl_Position = vec4(vec2(position - 1e9) + shift, 0, 1);\n"
                 "}\n",
            GLSL "in vec4 shade;\nout vec4 color;\nvoid main() { color = shade; }\n");
        buffer_create(GL_ARRAY_BUFFER, 48,
                      (double[]){1e9 - 0.9, 1e9 - 0.9, 1e9 + 0.5, 1e9, 1e9, 1e9 + 0.5});
        glVertexAttribLPointer(0, 2, GL_DOUBLE, 0, NULL);
        buffer_create(GL_ARRAY_BUFFER, 48, (double[]){0, 0, 0.1, 0, 0, 0.2});
        glVertexAttribPointer(4, 2, GL_DOUBLE, GL_FALSE, 0, NULL);
        buffer_create(GL_ARRAY_BUFFER, 16, noise(1));
        glVertexAttribIPointer(3, 2, GL_UNSIGNED_BYTE, 0, NULL);
        glEnableVertexAttribArray(0);
        glEnableVertexAttribArray(3);
        glEnableVertexAttribArray(4);
        glVertexAttribL1d(1, 1);
        glVertexAttribI1i(2, 0);
    }
    glUseProgram(program);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glVertexAttribL1d(1, 1 + frame * 1e-13);
    glVertexAttribI1i(2, frame);
    glVertexAttribLFormat(0, 2, GL_DOUBLE, 0);
    glDisableVertexAttribArray(frame % 2 ? 3 : 5);
    glEnableVertexAttribArray(3);
}

// The restart index lies far past the arrays' end.
static void restart_in_client_arrays(int frame) {
    if (frame == 0) {
        mesh_program();
        glEnable(GL_PRIMITIVE_RESTART);
        glPrimitiveRestartIndex(0x7000000);
        glEnableVertexAttribArray(0);
        glVertexAttrib3s(1, 1, 0, 1);
    }
    const double corners[] = {2, 2, 30, 2, 10, 30, 60, 60, 30, 60, 50, 20 + frame};
    glVertexAttribPointer(0, 2, GL_DOUBLE, GL_FALSE, 0, corners);
    glDrawElements(GL_TRIANGLE_STRIP, 7, GL_UNSIGNED_INT, (GLuint[]){0, 1, 2, 0x7000000, 3, 4, 5});
}

static void viewport_arrays(int frame) {
    static GLuint program;
    if (frame == 0) {
        program = glCreateProgram();
        program_attach(program, GL_VERTEX_SHADER, GLSL "void main() {}");
        program_attach(
            program, GL_GEOMETRY_SHADER,
            GLSL "layout(points, invocations = 3) in;\n"
                 "layout(triangle_strip, max_vertices = 3) out;\n"
                 "void main() {\n"
                 "    for (int i = 0; i < 3; i++) {\n"
                 "        gl_ViewportIndex = gl_InvocationID;\n"
                 "        gl_Position = vec4(i & 1, i >> 1, 0.5, 0.5) * 2 - vec4(1, 1, 1, 0);\n"
                 "        EmitVertex();\n"
                 "    }\n"
                 "}\n");
        program_attach(program, GL_FRAGMENT_SHADER,
                       GLSL "out vec4 color;\nvoid main() { color = gl_FragCoord.zzww; }\n");
        program_link(program);
        glViewportArrayv(0, 3, (float[]){0, 0, 20, 20, 20.5f, 9, 20, 40, 42, 30, 20, 30});
        glDepthRangeArrayv(1, 2, (double[]){0.1, 0.3, 0.8, 0.9});
        glScissorIndexed(2, 44, 32, 9, 20);
        glEnablei(GL_SCISSOR_TEST, 2);
    }
    glUseProgram(program);
    glDrawArrays(GL_POINTS, 0, 1);
    glDepthRangeIndexed(0, 0, frame / 10.0);
}

static const struct scenario scenarios[] = {
    {"multi_draws_with_draw_id", .draw = multi_draws_with_draw_id},
    {"points_with_draw_id", .draw = points_with_draw_id, .context = CONTEXT_COMPATIBILITY},
    {"many_draws_with_draw_id", .draw = many_draws_with_draw_id},
    {"query_results_in_buffers", .draw = query_results_in_buffers},
    {"feedback_of_two_streams", .draw = feedback_of_two_streams},
    {"double_attributes", .draw = double_attributes},
    {"restart_in_client_arrays", .draw = restart_in_client_arrays,
     .context = CONTEXT_COMPATIBILITY},
    {"viewport_arrays", .draw = viewport_arrays},
    {0},
};
DESKTOP_THEME(scenarios)
