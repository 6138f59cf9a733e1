// Large persistent maps, full of noise, of which each call reads a few bytes.
#include "sparing.h"
#include <stdlib.h>

#ifndef SCENARIO_DESKTOP
#define GL_MAP_PERSISTENT_BIT GL_MAP_PERSISTENT_BIT_EXT
#define GL_MAP_COHERENT_BIT GL_MAP_COHERENT_BIT_EXT
#define glBufferStorage ((PFNGLBUFFERSTORAGEEXTPROC)harness_load("glBufferStorageEXT"))
#define glMultiDrawArrays ((PFNGLMULTIDRAWARRAYSEXTPROC)harness_load("glMultiDrawArraysEXT"))
#define glDrawElementsInstancedBaseInstance                                                        \
    ((PFNGLDRAWELEMENTSINSTANCEDBASEINSTANCEEXTPROC)harness_load(                                  \
        "glDrawElementsInstancedBaseInstanceEXT"))
#endif

enum {
    RING_BYTES = 2 << 20,
    MAP_START = 1024,
    GAP = 1024
};

struct vertex {
    float position[2], tint[4], offset[2];
};

static struct {
    GLuint buffer;
    GLbitfield access;
    GLubyte *bytes; // as if the map began at the buffer's start
    size_t next;
} ring;

static void ring_create(GLbitfield access) {
    ring.access = access | GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT;
    ring.next = 4 * GAP;
    glGenBuffers(1, &ring.buffer);
    glBindBuffer(GL_ARRAY_BUFFER, ring.buffer);
    glBufferStorage(GL_ARRAY_BUFFER, RING_BYTES, NULL, ring.access & ~GL_MAP_FLUSH_EXPLICIT_BIT);
    GLubyte *mapped =
        glMapBufferRange(GL_ARRAY_BUFFER, MAP_START, RING_BYTES - MAP_START, ring.access);
    require(mapped != NULL, "its ring to map");
    ring.bytes = mapped - MAP_START;
}

static size_t put_at(size_t offset, const void *data, size_t size) {
    memcpy(ring.bytes + offset, data, size);
    if (ring.access & GL_MAP_FLUSH_EXPLICIT_BIT)
        glFlushMappedBufferRange(GL_ARRAY_BUFFER, offset - MAP_START, size);
    return offset;
}

// Each write lies far from the last, so that no call's bytes come along with another's.
static size_t put(const void *data, size_t size) {
    size_t offset = ring.next;
    ring.next += (size + 2 * GAP - 1) / GAP * GAP;
    return put_at(offset, data, size);
}

// Returns the number of the first of three vertices.
static GLint put_triangle(int cell_index, int seed) {
    struct box box = cell(cell_index);
    const GLubyte *tint = noise(seed * 16 + cell_index);
    struct vertex corners[3];
    for (int i = 0; i < 3; i++)
        corners[i] = (struct vertex){{box.x + (i == 1) * 12, box.y + (i == 2) * 12},
                                     {tint[i] / 255.f, tint[i + 3] / 255.f, 1, 1},
                                     {0}};
    return (GLint)(put(corners, sizeof corners) / sizeof(struct vertex));
}

static void draw_vertices(int frame) {
    static GLuint program, vertex_array, indices;
    if (!program) {
        program = mesh_program();
        glGenVertexArrays(1, &vertex_array);
        glBindVertexArray(vertex_array);
        indices = buffer_create(GL_ELEMENT_ARRAY_BUFFER, 3 * sizeof(GLuint), NULL);
        for (GLuint i = 0; i < 3; i++)
            glVertexAttribPointer(i, i == 1 ? 4 : 2, GL_FLOAT, GL_FALSE, sizeof(struct vertex),
                                  at_offset(i == 2 ? 24 : i * 8));
        glEnableVertexAttribArray(0);
        glEnableVertexAttribArray(1);
        glVertexAttribDivisor(2, 2);
        glEnable(GL_PRIMITIVE_RESTART_FIXED_INDEX);
    }
    glUseProgram(program);
    glBindVertexArray(vertex_array);
    glDrawArrays(GL_TRIANGLES, put_triangle(0, frame), 3);
    glMultiDrawArrays(GL_TRIANGLES, (GLint[]){put_triangle(1, frame), put_triangle(2, frame)},
                      (GLsizei[]){3, 3}, 2);

    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, ring.buffer);
    GLushort strip[] = {0xffff, 100, 101, 102, 0xffff};
    size_t strip_offset = put(strip, sizeof strip);
    glDrawElementsBaseVertex(GL_TRIANGLE_STRIP, 5, GL_UNSIGNED_SHORT, at_offset(strip_offset),
                             put_triangle(3, frame) - 100);
    GLuint commands[2][5];
    for (int i = 0; i < 2; i++) {
        GLuint first = (GLuint)put(strip, sizeof strip) / 2 + 1;
        memcpy(commands[i], (GLuint[]){3, 1, first, put_triangle(4 + i, frame) - 100, 0},
               sizeof commands[i]);
    }
    glBindBuffer(GL_DRAW_INDIRECT_BUFFER, ring.buffer);
    size_t commands_offset = put(commands, sizeof commands);
#ifdef SCENARIO_DESKTOP
    glMultiDrawElementsIndirect(GL_TRIANGLES, GL_UNSIGNED_SHORT, at_offset(commands_offset), 2, 0);
#else
    glDrawElementsIndirect(GL_TRIANGLES, GL_UNSIGNED_SHORT, at_offset(commands_offset));
#endif

    // Indices that are in no map, and change between two draws.
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, indices);
    for (int i = 0; i < 2; i++) {
        struct vertex instances[10] = {[9].offset = {1 + frame % 3, 2}};
        GLuint first = put_triangle(6 + i, frame);
        glBufferSubData(GL_ELEMENT_ARRAY_BUFFER, 0, 12, (GLuint[]){first, first + 1, first + 2});
        glEnableVertexAttribArray(2);
        glDrawElementsInstancedBaseInstance(GL_TRIANGLES, 3, GL_UNSIGNED_INT, NULL, 19,
                                            put(instances, sizeof instances) /
                                                sizeof(struct vertex));
        glDisableVertexAttribArray(2);
    }
}

#define ENTRY "int(uv.y * 8.0) * 8 + int(uv.x * 8.0)"

static size_t put_palette(int seed) {
    return put(noise(seed), PALETTE_BYTES);
}

static void draw_ranges(int frame) {
    static GLuint uniform, storage, texels, texture;
    if (!uniform) {
        uniform =
            quad_program(FRAGMENT("layout(std140, binding = 1) uniform U { uvec4 words[16]; };",
                                  "unpackUnorm4x8(words[(" ENTRY ") / 4].x)"));
        storage = quad_program(FRAGMENT("layout(std430, binding = 2) buffer S { uint words[]; };",
                                        "unpackUnorm4x8(words[" ENTRY "])"));
        texels = quad_program(
            FRAGMENT("uniform highp samplerBuffer texels;", "texelFetch(texels, " ENTRY ")"));
        glGenTextures(1, &texture);
    }
    size_t offset = put_palette(frame + 20);
    glBindBufferRange(GL_UNIFORM_BUFFER, 1, ring.buffer, offset, RING_BYTES - offset);
    quad_draw(uniform, cell(8));
    glBindBufferRange(GL_SHADER_STORAGE_BUFFER, 2, ring.buffer, put_palette(frame + 40),
                      PALETTE_BYTES);
    quad_draw(storage, cell(9));
    glBindTexture(GL_TEXTURE_BUFFER, texture);
    glTexBufferRange(GL_TEXTURE_BUFFER, GL_RGBA8, ring.buffer, put_palette(frame + 60),
                     PALETTE_BYTES);
    quad_draw(texels, cell(10));
}

static void draw_transfers(int frame) {
    static GLuint copy, texture;
    if (!copy) {
        copy = buffer_create(GL_COPY_WRITE_BUFFER, PALETTE_BYTES, NULL);
        texture = noise_texture(8, 1);
    }
    glBindBuffer(GL_COPY_WRITE_BUFFER, copy);
    glCopyBufferSubData(GL_ARRAY_BUFFER, GL_COPY_WRITE_BUFFER, put_palette(frame + 80), 0,
                        PALETTE_BYTES);
    show_buffer(copy, cell(11));
    size_t first = ring.next;
    for (int row = 0; row < 8; row++)
        put(noise(frame * 8 + row), 32);
    glBindTexture(GL_TEXTURE_2D, texture);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, ring.buffer);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 2 * GAP / 4);
    glPixelStorei(GL_UNPACK_SKIP_ROWS, 1);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 8, 8, GL_RGBA, GL_UNSIGNED_BYTE,
                    at_offset(first - 2 * GAP));
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    show_texture(texture, cell(12));
}

// The GPU counts in the same place in each frame, and the program puts the same zeros back.
static void draw_counts(int frame) {
    static const GLubyte zeros[PALETTE_BYTES];
    static GLuint counter, copy;
    if (!counter) {
        program_attach(counter = glCreateProgram(), GL_COMPUTE_SHADER,
                       GLSL "layout(local_size_x = 1) in;\n"
                            "layout(binding = 0) uniform atomic_uint count;\n"
                            "layout(std430, binding = 3) buffer S { uint sums[]; };\n"
                            "void main() { sums[atomicCounterIncrement(count)] += 0x405060u; }\n");
        program_link(counter);
        copy = buffer_create(GL_COPY_WRITE_BUFFER, PALETTE_BYTES, NULL);
    }
    glBindBufferRange(GL_ATOMIC_COUNTER_BUFFER, 0, ring.buffer, put_at(MAP_START, zeros, 4), 4);
    glBindBufferRange(GL_SHADER_STORAGE_BUFFER, 3, ring.buffer,
                      put_at(2 * GAP, zeros, PALETTE_BYTES), PALETTE_BYTES);
    glBindBuffer(GL_DISPATCH_INDIRECT_BUFFER, ring.buffer);
    glUseProgram(counter);
    glDispatchComputeIndirect(put((GLuint[]){10 + frame, 1, 1}, 12));
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
    glBindBuffer(GL_COPY_WRITE_BUFFER, copy);
    glCopyBufferSubData(GL_ARRAY_BUFFER, GL_COPY_WRITE_BUFFER, 2 * GAP, 0, PALETTE_BYTES);
    show_buffer(copy, cell(13));
    glFinish();
}

static void every_reader(int frame, GLbitfield access) {
    if (frame == 0) {
        ring_create(access);
        fill_with_noise(ring.bytes + MAP_START, RING_BYTES - MAP_START, 1);
        if (access & GL_MAP_FLUSH_EXPLICIT_BIT)
            glFlushMappedBufferRange(GL_ARRAY_BUFFER, 0, RING_BYTES - MAP_START);
    }
    draw_vertices(frame);
    draw_ranges(frame);
    draw_transfers(frame);
    draw_counts(frame);
}

static void coherent_ring(int frame) {
    every_reader(frame, GL_MAP_COHERENT_BIT);
}

static void flushed_ring(int frame) {
    every_reader(frame, GL_MAP_FLUSH_EXPLICIT_BIT);
}

// Any draw can read all of it. Each half of a frame writes the same six stretches, after a wait.
static void ring_bound_whole(int frame) {
    static GLuint program;
    if (frame == 0) {
        ring_create(GL_MAP_COHERENT_BIT);
        program = quad_program(FRAGMENT(
            "layout(std430, binding = 0) buffer S { uint words[]; } ring;\nuniform int first;",
            "unpackUnorm4x8(ring.words[first + " ENTRY "])"));
        glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, ring.buffer);
    }
    glUseProgram(program);
    for (int i = 0; i < 16; i++) {
        size_t offset = (size_t)(1 + i % 8 % 6) * 100000 + (size_t)(i % 8 / 6) * PALETTE_BYTES;
        glUniform1i(glGetUniformLocation(program, "first"),
                    (GLint)put_at(offset, noise(frame * 16 + i), PALETTE_BYTES) / 4);
        quad_draw(program, cell(i));
        if (frame == RANGE_LAST && getenv("SPARING_DIES"))
            _Exit(3);
        if (i % 8 == 7) {
            GLsync fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
            glClientWaitSync(fence, GL_SYNC_FLUSH_COMMANDS_BIT, 60000000000u);
            glDeleteSync(fence);
        }
    }
}

static const struct scenario rings[] = {
    {"coherent_ring", coherent_ring, CONTEXT},
    {"flushed_ring", flushed_ring, CONTEXT},
    {"ring_bound_whole", ring_bound_whole, CONTEXT},
    {0},
};
DESKTOP_THEME(rings)
