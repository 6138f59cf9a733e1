// Things that begin in one frame and end in another, across both ends of the range.
#include "draw.h"

static GLuint query_result(const char *what, GLuint query) {
    GLuint result = 0;
    glGetQueryObjectuiv(query, GL_QUERY_RESULT, &result);
    observe(what, result);
    return result;
}

// The queries see only what the program draws, so any draw of the debugger's changes a result.
static void queries_across_swaps(int frame) {
    static GLuint finished, samples, primitives, texture, count, passed;
    if (frame == 0) {
        // Depth cannot be read back without drawing.
        texture = texture_create(GL_TEXTURE_2D);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT16, 4, 4, 0, GL_DEPTH_COMPONENT,
                     GL_UNSIGNED_SHORT, noise(1));
        glGenQueries(1, &finished);
        glGenQueries(1, &samples);
        glGenQueries(1, &primitives);
        glBeginQuery(GL_ANY_SAMPLES_PASSED, finished);
        paint(cell(0), RED);
        glEndQuery(GL_ANY_SAMPLES_PASSED);
    } else if (frame == 2) {
        glBeginQuery(GL_PRIMITIVES_GENERATED, primitives);
    } else if (frame == RANGE_FIRST || frame == RANGE_LAST + 1) {
        glBindTexture(GL_TEXTURE_2D, texture);
        glEndQuery(GL_ANY_SAMPLES_PASSED);
        passed = query_result("samples passed across the swap", samples);
    } else if (frame == 6) {
        glEndQuery(GL_PRIMITIVES_GENERATED);
        count = query_result("primitives", primitives);
    }
    show_texture(texture, bar(frame));
    paint(cell(count), passed ? RED : GREEN);
    paint(cell(15), query_result("samples passed in frame 0", finished) ? YELLOW : BLUE);
    glBindTexture(GL_TEXTURE_2D, 0);
    if (frame == RANGE_FIRST - 1 || frame == RANGE_LAST) {
        glBeginQuery(GL_ANY_SAMPLES_PASSED, samples);
    }
}

// Each frame waits on the fences of the frame before, and on one from frame 0.
static void syncs_across_swaps(int frame) {
    const GLuint64 ten_seconds = 10000000000;
    static GLsync oldest, latest;
    static EGLSync egl_fence;
    static GLuint texture;
    if (frame == 0) {
        texture = noise_texture(4, 1);
        oldest = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    } else {
        glWaitSync(oldest, 0, GL_TIMEOUT_IGNORED);
        GLenum waited = glClientWaitSync(latest, GL_SYNC_FLUSH_COMMANDS_BIT, ten_seconds);
        observe("signalled", waited == GL_ALREADY_SIGNALED || waited == GL_CONDITION_SATISFIED);
        glDeleteSync(latest);
        observe("oldest is a sync", glIsSync(oldest));
        observe("EGL wait", eglClientWaitSync(harness.display, egl_fence,
                                              EGL_SYNC_FLUSH_COMMANDS_BIT, ten_seconds));
        observe("EGL destroy", eglDestroySync(harness.display, egl_fence));
    }
    show_texture(texture, bar(frame));
    latest = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    egl_fence = eglCreateSync(harness.display, EGL_SYNC_FENCE, NULL);
}

enum {
    POINTS_PER_FRAME = 4
};

struct recorder {
    GLuint program, buffer, query;
};

// Each point goes to the window, and its colour to the buffer.
static struct recorder recorder_create(void) {
    struct recorder recorder = {.program = glCreateProgram()};
    program_attach(recorder.program, GL_VERTEX_SHADER,
                   GLSL "uniform uint seed;\n"
                        "flat out uint word;\n"
                        "void main() {\n"
                        "    word = (seed + uint(gl_VertexID)) * 2654435761u;\n"
                        "    gl_PointSize = 6.0;\n"
                        "    vec2 place = vec2(gl_VertexID % 8, gl_VertexID / 8);\n"
                        "    gl_Position = vec4(place / 4.0 - 0.875, 0.0, 1.0);\n"
                        "}\n");
    program_attach(recorder.program, GL_FRAGMENT_SHADER,
                   GLSL "flat in uint word;\nout vec4 color;\n"
                        "void main() { color = unpackUnorm4x8(word); }\n");
    glTransformFeedbackVaryings(recorder.program, 1, (const char *[]){"word"},
                                GL_INTERLEAVED_ATTRIBS);
    program_link(recorder.program);
    glUseProgram(recorder.program);
    glUniform1ui(glGetUniformLocation(recorder.program, "seed"), 77);
    recorder.buffer = buffer_create(GL_TRANSFORM_FEEDBACK_BUFFER, PALETTE_BYTES, (GLuint[64]){0});
    glBindBufferRange(GL_TRANSFORM_FEEDBACK_BUFFER, 0, recorder.buffer, 32, PALETTE_BYTES - 32);
    glGenQueries(1, &recorder.query);
    glBeginQuery(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN, recorder.query);
    glBeginTransformFeedback(GL_POINTS);
    return recorder;
}

static void recorder_end(const struct recorder *recorder) {
    glEndTransformFeedback();
    glEndQuery(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN);
    query_result("points written", recorder->query);
    observe_buffer("feedback", GL_TRANSFORM_FEEDBACK_BUFFER, PALETTE_BYTES);
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, 0);
}

// No query gives the position in the buffer that the next point will be written to.
static void record_until(int frame, int last_frame) {
    static struct recorder recorder;
    if (frame == 0) {
        recorder = recorder_create();
    }
    if (frame <= last_frame) {
        glDrawArrays(GL_POINTS, frame * POINTS_PER_FRAME, POINTS_PER_FRAME);
    }
    if (frame == last_frame) {
        recorder_end(&recorder);
    }
    if (frame >= last_frame) {
        show_buffer(recorder.buffer, (struct box){frame % 10, 32, 48, 32, 0});
    }
}

static void feedback_active(int frame) {
    record_until(frame, 6);
}

static void feedback_active_throughout(int frame) {
    record_until(frame, 9);
}

// Between frames the feedback object is paused and unbound, and another program is current.
static void feedback_paused(int frame) {
    static struct recorder recorder;
    static GLuint feedback;
    if (frame == 0) {
        glGenTransformFeedbacks(1, &feedback);
        glBindTransformFeedback(GL_TRANSFORM_FEEDBACK, feedback);
        recorder = recorder_create();
        glPauseTransformFeedback();
    }
    if (frame <= 6) {
        glBindTransformFeedback(GL_TRANSFORM_FEEDBACK, feedback);
        glUseProgram(recorder.program);
        glDrawArrays(GL_POINTS, 28, 2); // while paused, so not recorded
        glResumeTransformFeedback();
        glDrawArrays(GL_POINTS, frame * POINTS_PER_FRAME, POINTS_PER_FRAME);
        if (frame == 6) {
            glBindBuffer(GL_TRANSFORM_FEEDBACK_BUFFER, recorder.buffer);
            recorder_end(&recorder);
        } else {
            glPauseTransformFeedback();
        }
        glBindTransformFeedback(GL_TRANSFORM_FEEDBACK, 0);
    }
    paint(cell(15), frame_color(frame));
    if (frame >= 6) {
        show_buffer(recorder.buffer, (struct box){0, 32, 48, 32, 0});
    }
}

static void debug_groups_across_swaps(int frame) {
    static GLuint texture;
    if (frame == 0) {
        texture = noise_texture(4, 1);
        glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 1, -1, "never closed");
    } else if (frame == 3 || frame == 7) {
        glPushDebugGroup(GL_DEBUG_SOURCE_THIRD_PARTY, 2, 7, "loading, cut short");
    } else if (frame == 6 || frame == 9) {
        glPopDebugGroup();
    }
    glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 3, -1, "draw");
    show_texture(texture, bar(frame));
    glPopDebugGroup();
    observe_integer("group depth", GL_DEBUG_GROUP_STACK_DEPTH);
}

const struct scenario spanning_scenarios[] = {
    {"queries_across_swaps", .draw = queries_across_swaps},
    {"syncs_across_swaps", .draw = syncs_across_swaps},
    {"feedback_active", .draw = feedback_active},
    {"feedback_active_throughout", .draw = feedback_active_throughout},
    {"feedback_paused", .draw = feedback_paused},
    {"debug_groups_across_swaps", .draw = debug_groups_across_swaps},
    {0},
};
