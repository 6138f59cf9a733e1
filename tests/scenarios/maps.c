// Buffers written through pointers, which no GL call shows.
#include "draw.h"

#include <string.h>

enum {
    ROW_BYTES = PALETTE_BYTES / 8,
    MAP_OFFSET = 2 * ROW_BYTES,
    MAPPED_ROWS = 6
};

// Leaves the first rows out, so that offsets in the map differ from offsets in the buffer.
static GLubyte *map_rows(GLenum target, GLbitfield access) {
    GLubyte *rows = glMapBufferRange(target, MAP_OFFSET, MAPPED_ROWS * ROW_BYTES, access);
    require(rows != NULL, "its buffer to map");
    return rows;
}

static size_t write_row(GLubyte *rows, int seed) {
    require(rows != NULL, "a mapped buffer");
    size_t offset = seed % MAPPED_ROWS * ROW_BYTES;
    memcpy(rows + offset, noise(seed + 10), ROW_BYTES);
    return offset;
}

static GLuint storage_create(GLenum target, GLbitfield flags) {
    LOAD(PFNGLBUFFERSTORAGEEXTPROC, glBufferStorageEXT);
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    glBufferStorageEXT(target, PALETTE_BYTES, noise(1), flags);
    return buffer;
}

static void map_explicit_flush(int frame) {
    static GLuint buffer;
    if (frame == 0) {
        buffer = buffer_create(GL_UNIFORM_BUFFER, PALETTE_BYTES, noise(1));
    }
    GLubyte *rows = map_rows(GL_UNIFORM_BUFFER, GL_MAP_WRITE_BIT | GL_MAP_FLUSH_EXPLICIT_BIT);
    glFlushMappedBufferRange(GL_UNIFORM_BUFFER, write_row(rows, frame), ROW_BYTES);
    glFlushMappedBufferRange(GL_UNIFORM_BUFFER, write_row(rows, frame + 2), ROW_BYTES);
    observe("unmapped", glUnmapBuffer(GL_UNIFORM_BUFFER));
    show_buffer(buffer, WHOLE);
}

static void map_persistent(int frame) {
    const GLbitfield flags = GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT_EXT;
    static GLuint buffer;
    static GLubyte *rows;
    if (frame == 0) {
        buffer = storage_create(GL_UNIFORM_BUFFER, flags);
        rows = map_rows(GL_UNIFORM_BUFFER, flags | GL_MAP_FLUSH_EXPLICIT_BIT);
    }
    glFinish();
    glFlushMappedBufferRange(GL_UNIFORM_BUFFER, write_row(rows, frame), ROW_BYTES);
    show_buffer(buffer, WHOLE);
}

// Written between two draws, and after the last draw of a frame, with no call to say so.
static void map_coherent(int frame) {
    const GLbitfield flags = GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT_EXT | GL_MAP_COHERENT_BIT_EXT;
    static GLuint buffer;
    static GLubyte *rows;
    if (frame == 0) {
        buffer = storage_create(GL_UNIFORM_BUFFER, flags);
        rows = map_rows(GL_UNIFORM_BUFFER, flags);
    }
    for (int half = 0; half < 2; half++) {
        show_buffer(buffer, (struct box){half * 32, 0, 32, SIZE, 0});
        glFinish();
        write_row(rows, frame * 2 + half);
    }
}

// The buffer is reached only through a vertex array: no call after frame 0 names it.
static void map_coherent_vertices(int frame) {
    const GLbitfield flags =
        GL_MAP_READ_BIT | GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT_EXT | GL_MAP_COHERENT_BIT_EXT;
    static GLubyte *rows;
    if (frame == 0) {
        mesh_program();
        storage_create(GL_ARRAY_BUFFER, flags);
        rows = map_rows(GL_ARRAY_BUFFER, flags);
        glVertexAttribPointer(0, 2, GL_UNSIGNED_BYTE, GL_FALSE, 8, at_offset(MAP_OFFSET));
        glVertexAttribPointer(1, 4, GL_UNSIGNED_BYTE, GL_TRUE, 8, at_offset(MAP_OFFSET + 4));
        glEnableVertexAttribArray(0);
        glEnableVertexAttribArray(1);
        glBindBuffer(GL_ARRAY_BUFFER, 0);
        for (int i = 0; i < MAPPED_ROWS * ROW_BYTES; i += 8) {
            rows[i] %= SIZE;
            rows[i + 1] %= SIZE;
        }
    }
    require(rows != NULL, "a mapped buffer");
    rows[frame % 12 * 8] ^= 21;
    glDrawArrays(GL_TRIANGLES, 0, 12);
    glFinish();
    observe_bytes("vertices", rows, MAPPED_ROWS * ROW_BYTES);
}

static void write_across_swap(int frame, bool flush_explicitly) {
    static GLuint buffer;
    static GLubyte *rows;
    if (frame == 0) {
        buffer = buffer_create(GL_UNIFORM_BUFFER, PALETTE_BYTES, noise(1));
    } else {
        GLint mapped;
        glGetBufferParameteriv(GL_UNIFORM_BUFFER, GL_BUFFER_MAPPED, &mapped);
        observe("still mapped", mapped);
        size_t offset = write_row(rows, frame * 2 + 1);
        if (flush_explicitly) {
            // This also covers the row before, which was written on the other side of the swap.
            glFlushMappedBufferRange(GL_UNIFORM_BUFFER, offset - ROW_BYTES, 2 * ROW_BYTES);
        }
        observe("unmapped", glUnmapBuffer(GL_UNIFORM_BUFFER));
    }
    show_buffer(buffer, WHOLE);
    rows = map_rows(GL_UNIFORM_BUFFER,
                    GL_MAP_WRITE_BIT | (flush_explicitly ? GL_MAP_FLUSH_EXPLICIT_BIT : 0));
    write_row(rows, frame * 2 + 2);
}

static void map_open_across_swap(int frame) {
    write_across_swap(frame, false);
}

static void map_flushed_across_swap(int frame) {
    write_across_swap(frame, true);
}

static void map_buffer_oes(int frame) {
    LOAD(PFNGLMAPBUFFEROESPROC, glMapBufferOES);
    LOAD(PFNGLGETBUFFERPOINTERVOESPROC, glGetBufferPointervOES);
    LOAD(PFNGLUNMAPBUFFEROESPROC, glUnmapBufferOES);
    static GLuint buffer;
    if (frame == 0) {
        buffer = buffer_create(GL_ARRAY_BUFFER, PALETTE_BYTES, noise(1));
    }
    void *mapped = glMapBufferOES(GL_ARRAY_BUFFER, GL_WRITE_ONLY_OES), *queried = NULL;
    glGetBufferPointervOES(GL_ARRAY_BUFFER, GL_BUFFER_MAP_POINTER_OES, &queried);
    observe("pointers agree", mapped == queried);
    write_row(queried, frame);
    observe("unmapped", glUnmapBufferOES(GL_ARRAY_BUFFER));
    show_buffer(buffer, WHOLE);
}

// With no flags, the program itself can neither map nor update the buffer.
static void unmappable_storage(int frame) {
    static GLuint buffer;
    if (frame == 0) {
        buffer = storage_create(GL_UNIFORM_BUFFER, 0);
    }
    glBufferSubData(GL_UNIFORM_BUFFER, 0, PALETTE_BYTES, noise(2));
    expect_error(GL_INVALID_OPERATION);
    show_buffer(buffer, (struct box){frame % 10, 0, 48, SIZE, 0});
}

// The CPU always writes the same value, so only the GPU's write between makes it a change. That
// write comes from the frame's last draw, so no later draw prompts a look at the map.
static void map_coherent_counter_reset(int frame) {
    const GLbitfield flags =
        GL_MAP_READ_BIT | GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT_EXT | GL_MAP_COHERENT_BIT_EXT;
    static GLuint program, *counter;
    if (frame == 0) {
        program =
            quad_program(FRAGMENT("layout(std430, binding = 0) buffer Counter { uint count; };",
                                  "vec4(float(atomicAdd(count, 16u)) / 255.0, uv, 1.0)"));
        glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0,
                         storage_create(GL_SHADER_STORAGE_BUFFER, flags));
        counter = glMapBufferRange(GL_SHADER_STORAGE_BUFFER, 0, sizeof *counter, flags);
    }
    require(counter != NULL, "a mapped buffer");
    *counter = 0;
    // One pixel, because fragments run in no fixed order.
    quad_draw(program, (struct box){frame % 10, 8, 1, 1, 0});
    glFinish();
    observe("count", *counter);
}

const struct scenario map_scenarios[] = {
    {"map_explicit_flush", .draw = map_explicit_flush},
    {"map_persistent", .draw = map_persistent},
    {"map_coherent", .draw = map_coherent},
    {"map_coherent_vertices", .draw = map_coherent_vertices},
    {"map_open_across_swap", .draw = map_open_across_swap},
    {"map_flushed_across_swap", .draw = map_flushed_across_swap},
    {"map_buffer_oes", .draw = map_buffer_oes},
    {"unmappable_storage", .draw = unmappable_storage},
    {"map_coherent_counter_reset", .draw = map_coherent_counter_reset},
    {0},
};
