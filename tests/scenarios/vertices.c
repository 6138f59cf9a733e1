// Vertex array state that glVertexAttribPointer alone cannot describe.
#include "draw.h"

static void vertex_attrib_bindings(int frame) {
    static GLuint vertex_array;
    if (frame == 0) {
        // Twelve bytes to skip, then a position in the second half of every four bytes.
        static const GLubyte corners[] = {[14] = 2, 2, [18] = 20, 4, [22] = 6, 18};
        static const GLshort offsets[][2] = {{0, 0}, {20, 10}, {36, 40}};
        mesh_program();
        glGenVertexArrays(1, &vertex_array);
        glBindVertexArray(vertex_array);
        glBindVertexBuffer(5, buffer_create(GL_COPY_READ_BUFFER, sizeof corners, corners), 12, 4);
        glVertexAttribFormat(0, 2, GL_UNSIGNED_BYTE, GL_FALSE, 2);
        glVertexAttribBinding(0, 5);
        // A binding's stride of 0 repeats one element; it does not mean tightly packed.
        glBindVertexBuffer(0, buffer_create(GL_COPY_READ_BUFFER, 64, noise(3)), 8, 0);
        glVertexAttribFormat(1, 4, GL_UNSIGNED_INT_2_10_10_10_REV, GL_TRUE, 4);
        glVertexAttribBinding(1, 0);
        glBindVertexBuffer(1, buffer_create(GL_COPY_READ_BUFFER, sizeof offsets, offsets), 0, 4);
        glVertexAttribFormat(2, 2, GL_SHORT, GL_FALSE, 0);
        glVertexAttribBinding(2, 1);
        glVertexBindingDivisor(1, 1);
        for (int i = 0; i < 3; i++) {
            glEnableVertexAttribArray(i);
        }
    }
    glBindVertexArray(vertex_array);
    glDrawArraysInstanced(GL_TRIANGLES, 0, 3, 2 + frame % 2);
    glBindVertexArray(0);
}

static void constant_attributes(int frame) {
    if (frame == 0) {
        program_create(
            GLSL
            "layout(location = 0) in vec4 real;\n"
            "layout(location = 3) in ivec4 negative;\n"
            "layout(location = 7) in uvec4 huge;\n"
            "layout(location = 8) in mat2 shear;\n"
            "layout(location = 15) in ivec2 corner;\n"
            "out vec3 shade;\n"
            "void main() {\n"
            "    ivec3 low_bits = gl_VertexID == 1 ? -negative.xyz : ivec3(huge.xyz);\n"
            "    shade = gl_VertexID == 0 ? real.xyz * real.w : vec3(low_bits & 255) / 255.0;\n"
            "    gl_Position = vec4(shear * vec2(corner), 0.0, 1.0);\n"
            "}\n",
            GLSL "in vec3 shade;\nout vec4 color;\nvoid main() { color = shade.rgbb; }\n");
        glVertexAttrib3f(0, 0.9f, 0.6f, 0.1f);
        // These do not survive a trip through a float.
        glVertexAttribI4i(3, -0x40000021, -0x400000f1, -0x40000055, 0);
        glVertexAttribI4ui(7, 0xf0000011, 0xf0000041, 0xf00000f1, 0);
        glVertexAttrib2f(8, 0.8f, 0.15f);
        glVertexAttrib2f(9, -0.1f, 0.7f);
        buffer_create(GL_ARRAY_BUFFER, 8, (GLbyte[]){-1, -1, 1, -1, -1, 1, 1, 1});
        glVertexAttribIPointer(15, 2, GL_BYTE, 0, NULL);
        glEnableVertexAttribArray(15);
        // A disabled array keeps its pointer, and must not be used.
        glVertexAttribPointer(0, 2, GL_BYTE, GL_TRUE, 0, NULL);
    }
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 3 + frame % 2);
}

static void indirect_draws(int frame) {
    if (frame == 0) {
        static const GLfloat corners[] = {2, 2, 30, 4, 6, 28, 34, 34, 62, 36, 40, 60, 4, 60};
        static const GLuint commands[] = {
            3, 1, 0, 0,    // arrays: count, instances, first, reserved
            3, 1, 1, 2, 0, // elements: count, instances, first index, base vertex, reserved
            3, 1, 1, 3, 0,
        };
        GLuint vertex_array;
        mesh_program();
        glGenVertexArrays(1, &vertex_array);
        glBindVertexArray(vertex_array);
        buffer_create(GL_ARRAY_BUFFER, sizeof corners, corners);
        glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
        buffer_create(GL_ARRAY_BUFFER, 28, noise(2));
        glVertexAttribPointer(1, 4, GL_UNSIGNED_BYTE, GL_TRUE, 0, NULL);
        glEnableVertexAttribArray(0);
        glEnableVertexAttribArray(1);
        buffer_create(GL_ELEMENT_ARRAY_BUFFER, 8, (GLushort[]){0, 1, 2, 3});
        buffer_create(GL_DRAW_INDIRECT_BUFFER, sizeof commands, commands);
    }
    glDrawArraysIndirect(GL_TRIANGLES, NULL);
    glDrawElementsIndirect(GL_TRIANGLES, GL_UNSIGNED_SHORT, at_offset(16 + frame % 2 * 20));
}

const struct scenario vertex_scenarios[] = {
    {"vertex_attrib_bindings", .draw = vertex_attrib_bindings},
    {"constant_attributes", .draw = constant_attributes},
    {"indirect_draws", .draw = indirect_draws},
    {0},
};
