// Vertices and indices in the program's own memory. The pointers are given once, in frame 0, and
// the memory behind them changes between draws.
#include "draw.h"

#include <string.h>

enum {
    VERTEX_COUNT = 32
};

// Vertices zigzag from left to right, so any run of them makes a visible strip.
static struct {
    GLshort position[2];
    GLubyte color[4];
    GLubyte padding[4];
} vertices[VERTEX_COUNT];

static void prepare(int frame) {
    if (frame == 0) {
        mesh_program();
        glVertexAttribPointer(0, 2, GL_SHORT, GL_FALSE, sizeof vertices[0], vertices[0].position);
        glVertexAttribPointer(1, 4, GL_UNSIGNED_BYTE, GL_TRUE, sizeof vertices[0],
                              vertices[0].color);
        glEnableVertexAttribArray(0);
        glEnableVertexAttribArray(1);
    }
    const GLubyte *colors = noise(frame);
    for (int i = 0; i < VERTEX_COUNT; i++) {
        memcpy(vertices[i].color, &colors[i * 4], 4);
    }
}

static void move_to_row(int row) {
    for (int i = 0; i < VERTEX_COUNT; i++) {
        vertices[i].position[0] = 2 + i / 2 * 4;
        vertices[i].position[1] = 2 + row * 9 + i % 2 * 6;
    }
}

static void client_arrays(int frame) {
    static const GLenum modes[] = {GL_POINTS,    GL_LINES,          GL_LINE_LOOP,   GL_LINE_STRIP,
                                   GL_TRIANGLES, GL_TRIANGLE_STRIP, GL_TRIANGLE_FAN};
    prepare(frame);
    for (int i = 0; i < COUNT(modes); i++) {
        move_to_row(i);
        glDrawArrays(modes[i], i, VERTEX_COUNT - i);
    }
}

static void client_indices(int frame) {
    prepare(frame);
    move_to_row(0);
    glDrawElements(GL_TRIANGLES, 3, GL_UNSIGNED_BYTE, (GLubyte[]){31, 4, 9});
    move_to_row(1);
    glDrawElements(GL_TRIANGLE_STRIP, 4, GL_UNSIGNED_SHORT, (GLushort[]){10, 11, 28, 29});
    move_to_row(2);
    glDrawElements(GL_TRIANGLES, 3, GL_UNSIGNED_INT, (GLuint[]){frame % 10, 30, 31});
    move_to_row(3);
    glDrawRangeElements(GL_TRIANGLES, 6, 25, 3, GL_UNSIGNED_BYTE, (GLubyte[]){6, 25, 7});
}

static void client_primitive_restart(int frame) {
    prepare(frame);
    if (frame == 0) {
        glEnable(GL_PRIMITIVE_RESTART_FIXED_INDEX);
    }
    move_to_row(0);
    glDrawElements(GL_TRIANGLE_STRIP, 7, GL_UNSIGNED_BYTE, (GLubyte[]){0, 1, 8, 0xff, 20, 21, 31});
    move_to_row(2);
    glDrawElements(GL_TRIANGLE_STRIP, 8, GL_UNSIGNED_SHORT,
                   (GLushort[]){0xffff, 2, 3, 12, 0xffff, 16, 17, 30});
    move_to_row(4);
    glDrawElements(GL_LINE_LOOP, 8, GL_UNSIGNED_INT, (GLuint[]){4, 5, 14, ~0u, 18, 19, 29, ~0u});
    glDrawElements(GL_POINTS, 2, GL_UNSIGNED_SHORT, (GLushort[]){0xffff, 0xffff});
}

static void client_base_vertex(int frame) {
    prepare(frame);
    move_to_row(0);
    glDrawElementsBaseVertex(GL_TRIANGLES, 3, GL_UNSIGNED_BYTE, (GLubyte[]){0, 1, 11}, 20);
    move_to_row(2);
    glDrawElementsBaseVertex(GL_TRIANGLES, 3, GL_UNSIGNED_SHORT, (GLushort[]){900, 901, 920}, -898);
    move_to_row(4);
    glDrawRangeElementsBaseVertex(GL_TRIANGLES, 2, 15, 3, GL_UNSIGNED_INT, (GLuint[]){2, 3, 15},
                                  frame % 10);
}

static void client_instancing(int frame) {
    static GLfloat offsets[3][2];
    prepare(frame);
    if (frame == 0) {
        glVertexAttribPointer(2, 2, GL_FLOAT, GL_FALSE, 0, offsets);
        glEnableVertexAttribArray(2);
        glVertexAttribDivisor(2, 2);
        glVertexAttribDivisor(1, 1);
    }
    for (int i = 0; i < 3; i++) {
        offsets[i][0] = frame % 10 + i * 3;
        offsets[i][1] = i * 18;
    }
    move_to_row(0);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 2, 6, 5);
    glDrawElementsInstanced(GL_TRIANGLES, 3, GL_UNSIGNED_BYTE, (GLubyte[]){12, 13, 20}, 6);
    move_to_row(1);
    glDrawElementsInstancedBaseVertex(GL_TRIANGLES, 3, GL_UNSIGNED_BYTE, (GLubyte[]){0, 1, 9}, 3,
                                      14);
}

// Some ranges lie far outside the arrays, which is harmless only while nothing reads them.
static void client_empty_draws(int frame) {
    prepare(frame);
    move_to_row(frame % 7);
    glDrawArrays(GL_TRIANGLES, 1 << 24, 0);
    glDrawArraysInstanced(GL_TRIANGLES, 0, 3, 0);
    glDrawElements(GL_TRIANGLES, 0, GL_UNSIGNED_INT, NULL);
    glDrawElementsInstanced(GL_TRIANGLES, 3, GL_UNSIGNED_BYTE, (GLubyte[]){0, 1, 2}, 0);
    glDrawElementsBaseVertex(GL_TRIANGLES, 0, GL_UNSIGNED_BYTE, (GLubyte[]){0}, 1 << 24);
    glDrawArrays(GL_TRIANGLES, 0, 2);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, VERTEX_COUNT);
}

static void client_arrays_with_index_buffer(int frame) {
    static const GLushort indices[] = {60000, 60000, 2, 3, 14, 0xffff, 18, 19, 31};
    prepare(frame);
    if (frame == 0) {
        buffer_create(GL_ELEMENT_ARRAY_BUFFER, sizeof indices, indices);
        glEnable(GL_PRIMITIVE_RESTART_FIXED_INDEX);
    }
    move_to_row(1);
    glDrawElements(GL_TRIANGLE_STRIP, 7, GL_UNSIGNED_SHORT, at_offset(4));
    move_to_row(3);
    glDrawElementsBaseVertex(GL_TRIANGLES, 3, GL_UNSIGNED_SHORT, at_offset(4), 17);
}

static void client_indices_with_vertex_buffer(int frame) {
    prepare(frame);
    if (frame == 0) {
        move_to_row(3);
        buffer_create(GL_ARRAY_BUFFER, sizeof vertices, vertices);
        glVertexAttribPointer(0, 2, GL_SHORT, GL_FALSE, sizeof vertices[0], NULL);
    }
    glDrawElements(GL_TRIANGLE_STRIP, 4, GL_UNSIGNED_BYTE, (GLubyte[]){0, 1, 30, 31});
}

static void client_multi_draw(int frame) {
    LOAD(PFNGLMULTIDRAWARRAYSEXTPROC, glMultiDrawArraysEXT);
    LOAD(PFNGLMULTIDRAWELEMENTSEXTPROC, glMultiDrawElementsEXT);
    LOAD(PFNGLMULTIDRAWELEMENTSBASEVERTEXEXTPROC, glMultiDrawElementsBaseVertexEXT);
    static const GLushort indices[] = {0, 1, 8, 9, 16, 17, 26};
    static const GLsizei counts[] = {4, 0, 3};
    static GLuint index_buffer;
    const void *lists[] = {indices, indices, indices + 4};
    const void *offsets[] = {at_offset(0), at_offset(0), at_offset(8)};
    prepare(frame);
    if (frame == 0) {
        index_buffer = buffer_create(GL_ELEMENT_ARRAY_BUFFER, sizeof indices, indices);
    }
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, 0);
    move_to_row(0);
    glMultiDrawArraysEXT(GL_TRIANGLE_STRIP, (GLint[]){2, 12, 29}, counts, 3);
    move_to_row(2);
    glMultiDrawElementsEXT(GL_TRIANGLE_STRIP, counts, GL_UNSIGNED_SHORT, lists, 3);
    move_to_row(4);
    glMultiDrawElementsBaseVertexEXT(GL_TRIANGLE_STRIP, counts, GL_UNSIGNED_SHORT, lists, 3,
                                     (GLint[]){2, 0, 5});
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, index_buffer);
    move_to_row(6);
    glMultiDrawElementsEXT(GL_TRIANGLE_STRIP, counts, GL_UNSIGNED_SHORT, offsets, 3);
}

const struct scenario client_array_scenarios[] = {
    {"client_arrays", .draw = client_arrays},
    {"client_indices", .draw = client_indices},
    {"client_primitive_restart", .draw = client_primitive_restart},
    {"client_base_vertex", .draw = client_base_vertex},
    {"client_instancing", .draw = client_instancing},
    {"client_empty_draws", .draw = client_empty_draws},
    {"client_arrays_with_index_buffer", .draw = client_arrays_with_index_buffer},
    {"client_indices_with_vertex_buffer", .draw = client_indices_with_vertex_buffer},
    {"client_multi_draw", .draw = client_multi_draw},
    {0},
};
