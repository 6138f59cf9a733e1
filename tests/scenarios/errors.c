// Calls that fail and so must change nothing, and the ways a program learns of them.
#include "draw.h"

#include <string.h>

static void failed_calls(int frame) {
    static GLuint texture, buffer;
    if (frame == 0) {
        texture = texture_create(GL_TEXTURE_2D);
        glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, 4, 4);
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 4, 4, GL_RGBA, GL_UNSIGNED_BYTE, noise(1));
        buffer = buffer_create(GL_UNIFORM_BUFFER, PALETTE_BYTES, noise(2));
    }
    glTexImage2D(GL_TEXTURE_2D, 0, GL_LUMINANCE, 8, 8, 0, GL_LUMINANCE, GL_UNSIGNED_BYTE, noise(3));
    expect_error(GL_INVALID_OPERATION);
    glTexStorage2D(GL_TEXTURE_2D, 2, GL_R8, 16, 16);
    expect_error(GL_INVALID_OPERATION);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, -1, 4, GL_RGBA, GL_UNSIGNED_BYTE, noise(3));
    expect_error(GL_INVALID_VALUE);
    glBindTexture(GL_TEXTURE_CUBE_MAP, texture);
    expect_error(GL_INVALID_OPERATION);
    glBufferData(GL_UNIFORM_BUFFER, -1, noise(3), GL_STATIC_DRAW);
    expect_error(GL_INVALID_VALUE);
    glBufferSubData(GL_UNIFORM_BUFFER, 200, 100, noise(3));
    expect_error(GL_INVALID_VALUE);
    observe("mapped", glMapBufferRange(GL_UNIFORM_BUFFER, 0, 999, GL_MAP_WRITE_BIT) != NULL);
    expect_error(GL_INVALID_VALUE);
    glDeleteTextures(-1, &texture);
    expect_error(GL_INVALID_VALUE);
    glBindVertexArray(4321);
    expect_error(GL_INVALID_OPERATION);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 3);
    expect_error(GL_INVALID_VALUE);
    glEnable(GL_TEXTURE_2D);
    expect_error(GL_INVALID_ENUM);
    show_texture(texture, cell(frame));
    show_buffer(buffer, cell(frame + 2));
    glDrawElements(GL_TRIANGLES, 3, GL_FLOAT, noise(3));
    expect_error(GL_INVALID_ENUM);
    glDrawArrays(GL_TRIANGLES, 0, -3);
    expect_error(GL_INVALID_VALUE);
}

// One error is pending as the range starts, and another as it ends.
static void error_left_pending(int frame) {
    static GLuint texture;
    if (frame == 0) {
        texture = noise_texture(4, 1);
    } else if (frame == 3) {
        glLineWidth(-1);
    } else if (frame == 6) {
        expect_error(GL_INVALID_VALUE);
        expect_error(GL_NO_ERROR);
    } else if (frame == 7) {
        glCullFace(GL_RED);
    } else if (frame == 9) {
        expect_error(GL_INVALID_ENUM);
        expect_error(GL_NO_ERROR);
    }
    show_texture(texture, bar(frame));
}

// GL calls between the failure and eglGetError must not clear the error.
static void egl_error_left_pending(int frame) {
    static GLuint texture;
    EGLint unused;
    observe("EGL error after the swap", eglGetError());
    observe("query", eglQuerySurface(harness.display, harness.surface, 0x1234, &unused));
    if (frame == 0) {
        texture = noise_texture(4, 1);
    }
    show_texture(texture, bar(frame));
    observe("EGL error", eglGetError());
}

struct message_counts {
    int errors, markers, groups;
};

// Other types, such as performance hints, come and go as the driver pleases.
static void GL_APIENTRY count_message(GLenum source, GLenum type, GLuint id, GLenum severity,
                                      GLsizei length, const GLchar *text, const void *user) {
    (void)source, (void)id, (void)severity, (void)length, (void)text;
    struct message_counts *counts = (struct message_counts *)user;
    counts->errors += type == GL_DEBUG_TYPE_ERROR;
    counts->markers += type == GL_DEBUG_TYPE_MARKER;
    counts->groups += type == GL_DEBUG_TYPE_PUSH_GROUP || type == GL_DEBUG_TYPE_POP_GROUP;
}

static void insert_marker(GLuint id) {
    glDebugMessageInsert(GL_DEBUG_SOURCE_APPLICATION, GL_DEBUG_TYPE_MARKER, id,
                         GL_DEBUG_SEVERITY_HIGH, -1, "marker");
}

static void debug_callback(int frame) {
    static struct message_counts counts;
    static GLuint texture;
    const GLuint muted = 2;
    if (frame == 0) {
        glEnable(GL_DEBUG_OUTPUT);
        glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
        glDebugMessageCallback(count_message, &counts);
        glDebugMessageControl(GL_DEBUG_SOURCE_APPLICATION, GL_DEBUG_TYPE_MARKER, GL_DONT_CARE, 1,
                              &muted, GL_FALSE);
        // Luminance cannot be attached to a framebuffer, which tempts a debugger into an error.
        texture = texture_create(GL_TEXTURE_2D);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_LUMINANCE, 4, 4, 0, GL_LUMINANCE, GL_UNSIGNED_BYTE,
                     noise(1));
    }
    insert_marker(1);
    insert_marker(muted);
    glDepthFunc(GL_RED);
    expect_error(GL_INVALID_ENUM);
    show_texture(texture, bar(counts.errors));
    void *user = NULL;
    glGetPointerv(GL_DEBUG_CALLBACK_USER_PARAM, &user);
    observe("callback is ours", user == &counts);
    observe("errors", counts.errors);
    observe("markers", counts.markers);
    observe("groups", counts.groups);
}

// With no callback, messages wait in a log that a debugger must neither drain nor add to.
static void debug_log_and_labels(int frame) {
    static GLuint texture;
    if (frame == 0) {
        glEnable(GL_DEBUG_OUTPUT);
        glDebugMessageControl(GL_DONT_CARE, GL_DEBUG_TYPE_PERFORMANCE, GL_DONT_CARE, 0, NULL,
                              GL_FALSE);
        glDebugMessageControl(GL_DONT_CARE, GL_DEBUG_TYPE_OTHER, GL_DONT_CARE, 0, NULL, GL_FALSE);
        texture = noise_texture(4, 1);
        glObjectLabel(GL_TEXTURE, texture, 6, "bricks, cut short");
    } else if (frame == 3 || frame == 6) {
        insert_marker(frame);
    }
    show_texture(texture, bar(frame));
    char label[32] = "";
    glGetObjectLabel(GL_TEXTURE, texture, sizeof label, NULL, label);
    observe_bytes("label", label, strlen(label));
    observe_integer("logged messages", GL_DEBUG_LOGGED_MESSAGES);
}

const struct scenario error_scenarios[] = {
    {"failed_calls", .draw = failed_calls},
    {"error_left_pending", .draw = error_left_pending, .keeps_errors = true},
    {"egl_error_left_pending", .draw = egl_error_left_pending},
    {"debug_callback", .draw = debug_callback},
    {"debug_log_and_labels", .draw = debug_log_and_labels},
    {0},
};
