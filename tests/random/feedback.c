// Transform feedback, which stays running or paused across frames.
#include "operations.h"

void feedback_pause(void) {
    if (current->feedback.running)
        glPauseTransformFeedback();
    current->feedback.running = false;
}

// GL leaves a buffer undefined if it is bound for feedback and for anything else.
static struct buffer *pick_idle_buffer(void) {
    for (int i = 1; i < LENGTH(current->buffers); i++) {
        struct buffer *buffer = current->buffers[i];
        if (buffer && buffer->contents == HOLDS_TAME_WORDS && !buffer_is_held(buffer))
            return buffer;
    }
    static const GLenum targets[] = {GL_ARRAY_BUFFER, GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER,
                                     GL_UNIFORM_BUFFER, GL_SHADER_STORAGE_BUFFER};
    struct buffer *buffer = buffer_create(HOLDS_TAME_WORDS);
    for (int i = 0; i < LENGTH(targets); i++)
        glBindBuffer(targets[i], 0);
    return buffer;
}

static void begin(void) {
    // Pausing lets other programs in, and a deleted one would not survive that.
    if (current->program && current->program->deleted)
        program_use(NULL);
    current->feedback.program = program_prepare();
    struct buffer *buffer = current->feedback.buffer = pick_idle_buffer();
    buffer->reserved = true;
    current->feedback.mode = ONE_OF(GL_POINTS, GL_LINES, GL_TRIANGLES, GL_TRIANGLES);
    if (!current->feedback.name && random_chance(60)) {
        glGenTransformFeedbacks(1, &current->feedback.name);
        glBindTransformFeedback(GL_TRANSFORM_FEEDBACK, current->feedback.name);
    }
    if (random_chance(50))
        glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, buffer->name);
    else
        glBindBufferRange(GL_TRANSFORM_FEEDBACK_BUFFER, 0, buffer->name, 4 * random_below(32),
                          1024);
    glBeginTransformFeedback(current->feedback.mode);
}

static void draw_with_feedback(void) {
    if (!current->feedback.buffer) {
        begin();
    } else if (!current->feedback.running) {
        program_use(current->feedback.program);
        glResumeTransformFeedback();
    }
    current->feedback.running = true;
    draw_prepare();
    glDrawArrays(current->feedback.mode, 0, 6 * random_between(1, 3));
}

void feedback_end(void) {
    if (!current->feedback.buffer)
        return;
    glEndTransformFeedback();
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, 0);
    current->feedback.buffer->reserved = false;
    current->feedback.buffer = NULL;
    current->feedback.program = NULL;
    current->feedback.running = false;
    if (random_chance(30)) {
        glDeleteTransformFeedbacks(1, &current->feedback.name);
        current->feedback.name = 0;
    }
}

const struct operation feedback_operations[] = {
    OPERATION(3, draw_with_feedback),
    OPERATION(8, feedback_end),
    OPERATIONS_END,
};
