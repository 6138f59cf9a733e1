#include "core/gl/draw_id.h"
#include "core/gl/buffer.h"
#include <stdlib.h>

#define COMMAND_WORDS 5

static int index_shift(const struct numbered_draw *draw) {
    return (int)(draw->index_type - GL_UNSIGNED_BYTE) / 2;
}

static void draw_indirect(const struct numbered_draw *draw, void *zeros) {
    const GLenum target = GL_DRAW_INDIRECT_BUFFER;
    const GLsizei stride = COMMAND_WORDS * sizeof(GLuint), count = (GLsizei)draw->id + 1;
    GLuint bound = (GLuint)gl_integer(GL_DRAW_INDIRECT_BUFFER_BINDING),
           source = (GLuint)gl_integer(GL_COPY_READ_BUFFER_BINDING), own;
    GLuint *command = (GLuint *)zeros + (size_t)draw->id * COMMAND_WORDS;
    command[0] = (GLuint)draw->count;
    command[1] = (GLuint)draw->instances;
    command[2] = draw->index_type ? (GLuint)((uintptr_t)draw->pointer >> index_shift(draw))
                                  : (GLuint)draw->first;
    command[3] = draw->index_type ? (GLuint)draw->base_vertex : draw->base_instance;
    command[4] = draw->base_instance;
    gl.GenBuffers(1, &own);
    gl.BindBuffer(target, own);
    gl.BufferData(target, (GLsizeiptr)count * stride, zeros, GL_STREAM_DRAW);
    if (draw->is_indirect) {
        gl.BindBuffer(GL_COPY_READ_BUFFER, bound);
        gl.MemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
        gl.CopyBufferSubData(GL_COPY_READ_BUFFER, target, (GLintptr)draw->pointer,
                             (GLintptr)draw->id * stride,
                             draw->index_type ? stride : stride - (GLsizei)sizeof(GLuint));
        gl.BindBuffer(GL_COPY_READ_BUFFER, source);
    }
    if (draw->index_type)
        gl.MultiDrawElementsIndirect(draw->mode, draw->index_type, NULL, count, stride);
    else
        gl.MultiDrawArraysIndirect(draw->mode, NULL, count, stride);
    gl.BindBuffer(target, bound);
    buffer_delete_own(own);
}

static bool takes_lone_vertices(const struct numbered_draw *draw) {
    return draw->mode == GL_POINTS ||
           (draw->mode == GL_PATCHES && gl_integer(GL_PATCH_VERTICES) == 1);
}

/* The empty draws start where the last does, so that a driver that copies the whole span of the
 * draws from client arrays reads no more. */
static void draw_direct(const struct numbered_draw *draw, void *zeros) {
    GLsizei count = (GLsizei)draw->id + 1;
    const void **pointers = (const void **)zeros;
    GLint *counts = (GLint *)(pointers + count), *starts = counts + count;
    for (GLsizei i = 0; i < count; i++) {
        pointers[i] = draw->pointer;
        starts[i] = draw->index_type ? draw->base_vertex : draw->first;
    }
    /* llvmpipe drops a call whose first draw is empty, and in this mode one vertex draws nothing.
     */
    counts[0] = 1;
    counts[draw->id] = draw->count;
    if (draw->index_type)
        gl.MultiDrawElementsBaseVertex(draw->mode, counts, draw->index_type, pointers, count,
                                       starts);
    else
        gl.MultiDrawArrays(draw->mode, starts, counts, count);
}

/* An indirect draw takes its indices only from a buffer. */
static void draw_with_own_indices(struct numbered_draw draw, void *zeros) {
    GLuint own;
    gl.GenBuffers(1, &own);
    gl.BindBuffer(GL_ELEMENT_ARRAY_BUFFER, own);
    gl.BufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)draw.count << index_shift(&draw),
                  draw.pointer, GL_STREAM_DRAW);
    draw.pointer = NULL;
    draw_indirect(&draw, zeros);
    gl.BindBuffer(GL_ELEMENT_ARRAY_BUFFER, 0);
    buffer_delete_own(own);
}

void draw_numbered(const struct numbered_draw *draw) {
    if (!draw->is_indirect && !draw->count)
        return;
    bool is_direct = !draw->is_indirect && draw->instances == 1 && !draw->base_instance &&
                     !takes_lone_vertices(draw);
    bool has_known_type = !draw->index_type || draw->index_type == GL_UNSIGNED_BYTE ||
                          draw->index_type == GL_UNSIGNED_SHORT ||
                          draw->index_type == GL_UNSIGNED_INT;
    void *zeros = draw->id <= MAX_DRAW_ID && has_known_type && draw->count >= 0
                      ? calloc(draw->id + 1, COMMAND_WORDS * sizeof(GLuint))
                      : NULL;
    if (!zeros)
        gl.Enable(GL_NONE);
    else if (is_direct)
        draw_direct(draw, zeros);
    else if (draw->index_type && !draw->is_indirect && !gl_integer(GL_ELEMENT_ARRAY_BUFFER_BINDING))
        draw_with_own_indices(*draw, zeros);
    else
        draw_indirect(draw, zeros);
    free(zeros);
}
