// Calls that must fail and change nothing. Their errors stay pending until check_error comes up.
#include <stdio.h>

#include "operations.h"

static void check_error(void) {
    printf("  error 0x%04x\n", glGetError());
}

static void fail_on_state(void) {
    switch (random_below(6)) {
    case 0:
        glEnable(GL_TEXTURE_2D);
        break;
    case 1:
        glViewport(3, 3, -1, 8);
        break;
    case 2:
        glDepthFunc(GL_FRONT);
        break;
    case 3:
        glPixelStorei(GL_UNPACK_ALIGNMENT, 3);
        break;
    case 4:
        glActiveTexture(GL_TEXTURE0 - 1);
        break;
    default:
        if (current->debug_depth == 0)
            glPopDebugGroup();
    }
}

static void fail_on_texture(void) {
    static const uint8_t pixels[4];
    struct image *texture = texture_pick();
    GLenum target = texture_bind_anywhere(texture);
    switch (random_below(4)) {
    case 0:
        glBindTexture(target == GL_TEXTURE_2D ? GL_TEXTURE_3D : GL_TEXTURE_2D, texture->name);
        break;
    case 1:
        glTexImage2D(target, 0, GL_RGBA8, -1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
        break;
    case 2:
        glTexStorage2D(target, 9, GL_RGBA8, 4, 4);
        break;
    default:
        glTexParameteri(target, GL_TEXTURE_MAG_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    }
}

static void fail_on_buffer(void) {
    static const uint8_t data[64];
    struct buffer *buffer = buffer_pick(HOLDS_ANYTHING);
    GLenum target = buffer_bind_anywhere(buffer);
    switch (random_below(4)) {
    case 0:
        glBufferSubData(target, buffer->size - 8, sizeof(data), data);
        break;
    case 1:
        glBufferData(target, sizeof(data), data, GL_TEXTURE_2D);
        break;
    case 2:
        printf("  mapped: %d\n",
               glMapBufferRange(target, 0, buffer->size + 1, GL_MAP_WRITE_BIT) != NULL);
        break;
    default:
        glBindBufferRange(GL_UNIFORM_BUFFER, 0, buffer->name, 0, -16);
    }
}

static void fail_on_draw(void) {
    static const float not_indices[3];
    switch (random_below(5)) {
    case 0:
        glDrawArrays(GL_TRIANGLES, 0, -3);
        break;
    case 1:
        glDrawElements(GL_TRIANGLES, 3, GL_FLOAT, not_indices);
        break;
    case 2:
        glVertexAttribPointer(0, 5, GL_FLOAT, GL_FALSE, 0, NULL);
        break;
    case 3:
        glClear(GL_COLOR_BUFFER_BIT | 1);
        break;
    default:
        if (current->program)
            glUniform1f(glGetUniformLocation(current->program->name, "phase"), 1);
    }
}

static void fail_to_link(void) {
    GLuint program = glCreateProgram();
    GLint linked = GL_TRUE;
    glLinkProgram(program);
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    printf("  linked: %d\n", linked);
    glUseProgram(program);
    glDeleteProgram(program);
}

const struct operation error_operations[] = {
    OPERATION(20, check_error),
    OPERATION(5, fail_on_state),
    OPERATION(5, fail_on_texture),
    OPERATION(5, fail_on_buffer),
    OPERATION(5, fail_on_draw),
    OPERATION(1, fail_to_link),
    OPERATIONS_END,
};
