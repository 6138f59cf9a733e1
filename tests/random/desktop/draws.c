// Draws from arrays. Several under one state cost llvmpipe a single compile.
#include "desktop.h"

enum {
    MULTI_COUNT = 3,
};

static GLenum pick_index_type(void) {
    return ONE_OF(GL_UNSIGNED_BYTE, GL_UNSIGNED_SHORT, GL_UNSIGNED_INT);
}

static GLsizei pick_count(void) {
    return random_between(4, MAX_COUNT);
}

static void draw_arrays(void) {
    GLenum mode = random_mode();
    for (int i = 0; i < 2; i++) {
        GLint first = random_below(8);
        glDrawArrays(mode, first, pick_count());
    }
}

static void draw_elements(void) {
    GLenum mode = random_mode(), type = pick_index_type();
    GLsizei count = pick_count();
    const void *indices = indices_pick(type, false);
    if (random_chance(50))
        glDrawElements(mode, count, type, indices);
    else
        glDrawElementsBaseVertex(mode, count, type, indices, random_below(4));
}

static void draw_many(void) {
    GLenum mode = random_mode(), type = pick_index_type();
    GLint firsts[MULTI_COUNT];
    GLsizei counts[MULTI_COUNT];
    const void *indices[MULTI_COUNT];
    for (int i = 0; i < MULTI_COUNT; i++) {
        firsts[i] = random_below(8);
        counts[i] = pick_count();
        indices[i] = indices_pick(type, false);
    }
    if (random_chance(50))
        glMultiDrawArrays(mode, firsts, counts, MULTI_COUNT);
    else
        glMultiDrawElementsBaseVertex(mode, counts, type, indices, MULTI_COUNT, firsts);
}

static void clear(void) {
    glClear(ONE_OF(GL_COLOR_BUFFER_BIT, GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT,
                   GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT));
}

const struct operation common_draws[] = {
    OPERATION(10, draw_arrays),
    OPERATION(10, draw_elements),
    OPERATION(6, draw_many),
    OPERATION(4, clear),
    OPERATIONS_END,
};

static void draw_instances(void) {
    GLenum mode = random_mode(), type = pick_index_type();
    GLsizei count = pick_count(), base = random_below(4);
    if (random_chance(50))
        glDrawArraysInstancedBaseInstance(mode, 1, count, 2, base);
    else
        glDrawElementsInstancedBaseVertexBaseInstance(mode, count, type, indices_pick(type, true),
                                                      2, 3, base);
}

// The commands and their count are written by the draw before, so they are older than the range.
static void draw_indirect(void) {
    static GLuint buffer;
    struct {
        GLuint commands[MULTI_COUNT][8], count;
    } next = {.count = random_between(1, MULTI_COUNT)};
    for (int i = 0; i < MULTI_COUNT; i++) {
        next.commands[i][0] = pick_count();
        for (int word = 1; word < 5; word++)
            next.commands[i][word] = random_between(word == 1, 2);
    }
    if (!buffer) {
        glCreateBuffers(1, &buffer);
        glNamedBufferData(buffer, sizeof(next), &next, GL_DYNAMIC_DRAW);
        glBindBuffer(GL_DRAW_INDIRECT_BUFFER, buffer);
    }
    GLenum mode = random_mode();
    GLsizei stride = sizeof(next.commands[0]);
    indices_pick(GL_UNSIGNED_INT, true);
    // While that buffer is bound, Mesa 22 takes a count from it for every indirect draw.
    bool has_count = random_chance(35);
    glBindBuffer(GL_PARAMETER_BUFFER, has_count ? buffer : 0);
    if (!has_count && random_chance(50))
        glMultiDrawArraysIndirect(mode, NULL, MULTI_COUNT, stride);
    else if (!has_count)
        glMultiDrawElementsIndirect(mode, GL_UNSIGNED_INT, at_offset(stride), 2, stride);
    else
        glMultiDrawArraysIndirectCountARB(mode, NULL, sizeof(next.commands), MULTI_COUNT, stride);
    glNamedBufferSubData(buffer, 0, sizeof(next), &next);
}

const struct operation core_draws[] = {
    OPERATION(8, draw_instances),
    OPERATION(16, draw_indirect),
    OPERATIONS_END,
};
