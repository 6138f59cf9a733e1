// Large objects that are bound before the frames, and reached only through that binding.
#include "draw.h"
#include <string.h>

enum {
    SIDE = 256,
    LARGE = SIDE * SIDE * 4
};

static const GLubyte *large_noise(int seed) {
    static GLubyte data[LARGE];
    for (int at = 0; at < LARGE; at += 4096)
        memcpy(data + at, noise(seed * 100 + at / 4096), 4096);
    return data;
}

static void leave_texture_bound(GLuint unit) {
    glActiveTexture(GL_TEXTURE0 + unit);
    texture_create(GL_TEXTURE_2D);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, SIDE, SIDE, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 large_noise((int)unit));
}

// Unit 1 is sampled from the start, 2 once a uniform names it, 3 is first changed, 4 is never used.
static void large_textures_left_bound(int frame) {
    static GLuint program;
    if (frame == 0) {
        program = quad_program(
            FRAGMENT("layout(binding = 1) uniform sampler2D s;", "texture(s, uv * 1.5)"));
        leave_texture_bound(1);
        leave_texture_bound(2);
        leave_texture_bound(4);
        leave_texture_bound(3);
    }
    quad_draw(program, cell(0));
    if (frame == RANGE_FIRST) {
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_MIRRORED_REPEAT);
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 64, 64, GL_RGBA, GL_UNSIGNED_BYTE, noise(7));
    }
    if (frame >= RANGE_FIRST && frame < RANGE_LAST)
        glUniform1i(glGetUniformLocation(program, "s"), 2 + frame - RANGE_FIRST);
    quad_draw(program, cell(1));
}

// The storage buffer's plain binding is never used.
static void large_buffers_left_bound(int frame) {
    static GLuint program, copy, vertex_array;
    if (frame == 0) {
        static const float corners[] = {2, 2, 30, 4, 8, 28};
        program = mesh_program();
        glGenVertexArrays(1, &vertex_array);
        copy = buffer_create(GL_COPY_WRITE_BUFFER, PALETTE_BYTES, noise(1));
        buffer_create(GL_COPY_READ_BUFFER, LARGE, large_noise(1));
        buffer_create(GL_SHADER_STORAGE_BUFFER, LARGE, large_noise(2));
        buffer_create(GL_ARRAY_BUFFER, LARGE, large_noise(3));
        glBufferSubData(GL_ARRAY_BUFFER, 0, sizeof corners, corners);
    }
    glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, frame * 1000, 0, PALETTE_BYTES);
    show_buffer(copy, cell(15));
    if (frame < RANGE_FIRST)
        return;
    glUseProgram(program);
    glBindVertexArray(vertex_array);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(0);
    glVertexAttrib4f(1, 1, 0.5f, 0, 1);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glBindVertexArray(0);
}

const struct scenario deferred_scenarios[] = {
    {"large_textures_left_bound", .draw = large_textures_left_bound},
    {"large_buffers_left_bound", .draw = large_buffers_left_bound},
    {0},
};
