/* One frame with a draw for each way of giving vertices. tests/e2e/test_meshes.py names the draws.
 *
 * usage: meshes [SIDE]    With SIDE, it draws only a rippled grid of SIDE x SIDE vertices. */
#include "setup.h"
#include <EGL/egl.h>
#include <GLES2/gl2ext.h>
#include <math.h>
#include <stddef.h>
#include <stdlib.h>

#define GLSL_320 "#version 320 es\nprecision highp float;\n"
#define WHITE "out vec4 color;\nvoid main() { color = vec4(1); }\n"

static const GLfloat corners[][2] = {{0, 0}, {1, 0}, {0, 1}, {1, 1}, {2, 0}, {2, 1}};
static GLuint plain;

static GLuint make_buffer(GLenum target, const char *label, const void *data, size_t size) {
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    glBufferData(target, (GLsizeiptr)size, data, GL_STATIC_DRAW);
    glObjectLabel(GL_BUFFER, buffer, -1, label);
    return buffer;
}

static void begin_array(void) {
    GLuint array;
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
}

static void point(GLuint location, GLint size, GLenum type, GLboolean is_normalized, GLsizei stride,
                  const void *where) {
    glVertexAttribPointer(location, size, type, is_normalized, stride, where);
    glEnableVertexAttribArray(location);
}

static GLuint begin_corners(GLuint program) {
    begin_array();
    GLuint buffer = make_buffer(GL_ARRAY_BUFFER, "corners", corners, sizeof corners);
    point(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    glUseProgram(program);
    return buffer;
}

static void draw_formats(void) {
    static const struct vertex {
        GLubyte tint[4];
        GLshort slope[2];
        GLushort halves[2];
        GLfixed fixed;
        GLuint normal;
        GLbyte whole[4];
        GLuint large;
    } vertices[] = {{{0, 51, 255, 102},
                     {-32768, 32767},
                     {0x3c00, 0xc100},
                     0x18000,
                     511 | 512 << 10 | 1u << 30,
                     {-7, 9},
                     4000000000u}};
#define AT(member) sizeof *vertices, (void *)offsetof(struct vertex, member)
    glUseProgram(program_create(
        "formats",
        GLSL "layout(location = 0) in vec4 tint;\nlayout(location = 1) in vec4 slope;\n"
             "layout(location = 2) in vec2 halves;\nlayout(location = 3) in float exact;\n"
             "layout(location = 4) in vec4 normal;\nlayout(location = 5) in ivec2 whole;\n"
             "layout(location = 6) in uint large;\nlayout(location = 7) in mat2 turn;\n"
             "struct Pair { float a; vec2 b; };\n"
             "out Pair pair;\nout float list[2];\nout mat2 turned;\nflat out uint next;\n"
             "void main() {\n"
             "    gl_Position = tint + slope + normal;\n"
             "    gl_PointSize = exact;\n"
             "    pair = Pair(exact, halves);\n"
             "    list = float[](float(whole.x), float(whole.y));\n"
             "    turned = turn * 2.0;\n"
             "    next = large + 1u;\n"
             "}\n",
        GLSL
        "struct Pair { float a; vec2 b; };\n"
        "in Pair pair;\nin float list[2];\nin mat2 turned;\nflat in uint next;\nout vec4 color;\n"
        "void main() { color = vec4(turned * pair.b, list[0] + list[1], next); }\n"));
    begin_array();
    make_buffer(GL_ARRAY_BUFFER, "formats", vertices, sizeof vertices);
    point(0, 4, GL_UNSIGNED_BYTE, GL_TRUE, AT(tint));
    point(1, 2, GL_SHORT, GL_TRUE, AT(slope));
    point(2, 2, GL_HALF_FLOAT, GL_FALSE, AT(halves));
    point(3, 1, GL_FIXED, GL_FALSE, AT(fixed));
    point(4, 4, GL_INT_2_10_10_10_REV, GL_TRUE, AT(normal));
    glVertexAttribIPointer(5, 2, GL_BYTE, AT(whole));
    glVertexAttribIPointer(6, 1, GL_UNSIGNED_INT, AT(large));
    glEnableVertexAttribArray(5);
    glEnableVertexAttribArray(6);
    glVertexAttrib2f(7, 1, 2);
    glVertexAttrib2f(8, 3, 4);
    glDrawArrays(GL_POINTS, 0, 1);
}

static void draw_from_memory(void) {
    glUseProgram(program_create(
        "old",
        "attribute vec2 corner;\n#define OUT varying\nOUT vec2 twice;\n"
        "attribute float idle;\nvarying float unread, unwritten;\nuniform float scale;\n"
        "void main() { twice = corner * scale; unread = idle; gl_Position = vec4(corner, 0, 1); "
        "}\n",
        "varying mediump vec2 twice;\nvoid main() { gl_FragColor = twice.xyxy; }\n"));
    glUniform1f(uniform("scale"), 2);
    glBindVertexArray(0);
    glBindBuffer(GL_ARRAY_BUFFER, 0);
    point(0, 2, GL_FLOAT, GL_FALSE, 0, corners);
    glDrawElements(GL_TRIANGLE_FAN, 4, GL_UNSIGNED_BYTE, (GLubyte[]){1, 4, 5, 3});
}

static void draw_indexed(void) {
    static const GLushort indices[] = {9, 0, 1, 2, 3, 0xffff, 0, 2, 1, 600};
    static const GLfloat shifts[] = {10, 20, 30};
    static const GLuint command[] = {7, 3, 2, 2, 2, 0};
    begin_corners(plain);
    make_buffer(GL_ELEMENT_ARRAY_BUFFER, "indices", indices, sizeof indices);
    glEnable(GL_PRIMITIVE_RESTART_FIXED_INDEX);
    glDrawElementsBaseVertex(GL_TRIANGLE_STRIP, 8, GL_UNSIGNED_SHORT, (void *)2, 2);
    make_buffer(GL_ARRAY_BUFFER, "shifts", shifts, sizeof shifts);
    point(1, 1, GL_FLOAT, GL_FALSE, 0, NULL);
    glVertexAttribDivisor(1, 2);
    glDrawArraysInstanced(GL_LINE_LOOP, 1, 3, 5);
    make_buffer(GL_DRAW_INDIRECT_BUFFER, "command", command, sizeof command);
    glDrawElementsIndirect(GL_TRIANGLES, GL_UNSIGNED_SHORT, (void *)4);
    glDrawElementsInstanced(GL_POINTS, 3, GL_UNSIGNED_SHORT, (void *)16, 2);
    ((PFNGLDRAWARRAYSINSTANCEDBASEINSTANCEEXTPROC)eglGetProcAddress(
        "glDrawArraysInstancedBaseInstanceEXT"))(GL_POINTS, 0, 1, 3, 2);
}

static void attach(GLuint program, GLenum stage, const char *source) {
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
}

static void draw_with_geometry(void) {
    GLuint program = glCreateProgram();
    attach(program, GL_VERTEX_SHADER,
           GLSL_320 "in vec2 corner;\nout Named { vec2 place; } named;\nout Bare { float size; };\n"
                    "void main() { named.place = corner; size = 3.0; gl_Position = vec4(1); }\n");
    attach(program, GL_GEOMETRY_SHADER,
           GLSL_320
           "layout(points) in;\nlayout(points, max_vertices = 1) out;\n"
           "in Named { vec2 place; } named[];\nin Bare { float size; } bare[];\n"
           "void main() { gl_Position = vec4(named[0].place, 0, bare[0].size); EmitVertex(); }\n");
    attach(program, GL_FRAGMENT_SHADER, GLSL_320 WHITE);
    glLinkProgram(program);
    begin_corners(program);
    glDrawArrays(GL_POINTS, 4, 2);
}

static void draw_with_blocks(void) {
    GLfloat numbers[32];
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        numbers[i] = (GLfloat)i;
    begin_corners(program_create(
        "blocks",
        GLSL
        "in vec2 corner;\n"
        "layout(std140, binding = 0) uniform Look { vec3 eye; layout(row_major) mat2 turn; float "
        "steps[2]; } look;\n"
        "struct Spark { vec2 place; float ages[2]; };\n"
        "layout(std430, binding = 0) buffer Sparks { uint visits; Spark sparks[]; };\n"
        "void main() {\n"
        "    atomicAdd(visits, 1u);\n"
        "    gl_Position = vec4(look.turn * corner + sparks[1].place, look.eye.y, look.steps[1]);\n"
        "}\n",
        GLSL WHITE));
    glBindBufferBase(GL_UNIFORM_BUFFER, 0,
                     make_buffer(GL_UNIFORM_BUFFER, "look", numbers, sizeof numbers));
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0,
                     make_buffer(GL_SHADER_STORAGE_BUFFER, "sparks", numbers, 40));
    glDrawArrays(GL_POINTS, 0, 3);
}

/* The program's own feedback and query go on across a draw that jgfx records. */
static void draw_with_feedback(void) {
    GLuint query;
    glTransformFeedbackVaryings(plain, 2, (const char *[]){"ids", "gl_Position"},
                                GL_INTERLEAVED_ATTRIBS);
    glLinkProgram(plain);
    GLuint buffer = begin_corners(plain);
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0,
                     make_buffer(GL_TRANSFORM_FEEDBACK_BUFFER, "written", (char[72]){0}, 72));
    glGenQueries(1, &query);
    glBeginQuery(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN, query);
    glBeginTransformFeedback(GL_POINTS);
    glDrawArrays(GL_POINTS, 1, 2);
    glDrawArrays(GL_POINTS, 5, 1);
    glEndTransformFeedback();
    glEndQuery(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN);

    GLint array;
    glGetIntegerv(GL_VERTEX_ARRAY_BINDING, &array);
    glBindVertexArray(0);
    glDeleteBuffers(1, &buffer);
    glBindVertexArray((GLuint)array);
    glDrawArrays(GL_POINTS, 3, 1);
    glDrawArrays(GL_POINTS, 0, -1);
}

static void draw_grid(size_t side) {
    GLfloat(*places)[3] = calloc(side * side, sizeof *places);
    GLuint *indices = calloc(side * (2 * side + 1), sizeof *indices), *next = indices;
    for (size_t i = 0; places && indices && i < side * side; i++) {
        size_t row = i / side;
        float x = (float)(i % side) / (float)side - .5f, z = (float)row / (float)side - .5f;
        places[i][0] = x;
        places[i][1] = cosf(30 * hypotf(x, z)) / 20;
        places[i][2] = z;
        if (row + 1 == side)
            continue;
        *next++ = (GLuint)i;
        *next++ = (GLuint)(i + side);
        if (i % side + 1 == side)
            *next++ = ~0u;
    }
    glUseProgram(program_create("grid",
                                GLSL "in vec3 position;\nvoid main() {\n"
                                     "    float w = 1.2 - position.z;\n"
                                     "    gl_Position = vec4(2.0 * position.x, 2.0 * position.y - "
                                     "position.z, 1.2 * w - 0.6, w);\n}\n",
                                GLSL WHITE));
    begin_array();
    make_buffer(GL_ARRAY_BUFFER, "grid", places, side * side * sizeof *places);
    make_buffer(GL_ELEMENT_ARRAY_BUFFER, "strips", indices,
                (size_t)(next - indices) * sizeof *indices);
    point(0, 3, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnable(GL_PRIMITIVE_RESTART_FIXED_INDEX);
    glDrawElements(GL_TRIANGLE_STRIP, (GLsizei)(next - indices), GL_UNSIGNED_INT, NULL);
    free(places);
    free(indices);
}

int main(int argc, char **argv) {
    window_open(32, 16);
    glClear(GL_COLOR_BUFFER_BIT);
    if (argc > 1) {
        draw_grid(strtoul(argv[1], NULL, 10));
    } else {
        plain = program_create(
            "plain",
            GLSL "layout(location = 0) in vec2 corner;\nlayout(location = 1) in float shift;\n"
                 "flat out ivec2 ids;\nvoid main() {\n"
                 "    ids = ivec2(gl_VertexID, gl_InstanceID);\n"
                 "    gl_Position = vec4(corner.x + shift, corner.y, 0, 1);\n}\n",
            GLSL WHITE);
        draw_formats();
        draw_from_memory();
        draw_indexed();
        draw_with_geometry();
        draw_with_blocks();
        draw_with_feedback();
    }
    window_swap();
    return 0;
}
