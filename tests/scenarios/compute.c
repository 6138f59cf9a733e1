// Memory that only shaders write, bound once.
#include "draw.h"

static GLuint compute_program(const char *source) {
    GLuint program = glCreateProgram();
    program_attach(program, GL_COMPUTE_SHADER, source);
    program_link(program);
    return program;
}

static void dispatch(GLuint program, int columns, int rows) {
    glUseProgram(program);
    glDispatchCompute(columns, rows, 1);
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
}

static void storage_buffers(int frame) {
    static GLuint program, state;
    if (frame == 0) {
        program = compute_program(
            GLSL "layout(local_size_x = 8) in;\n"
                 "layout(std430, binding = 3) buffer State { uint state[]; };\n"
                 "layout(std430, binding = 1) readonly buffer Steps { uint steps[]; };\n"
                 "void main() {\n"
                 "    uint i = gl_GlobalInvocationID.x;\n"
                 "    state[i] = state[i] * 3u + steps[i % uint(steps.length())];\n"
                 "}\n");
        GLuint steps = buffer_create(GL_SHADER_STORAGE_BUFFER, 512, noise(1));
        glBindBufferRange(GL_SHADER_STORAGE_BUFFER, 1, steps, 256, 48);
        state = buffer_create(GL_SHADER_STORAGE_BUFFER, PALETTE_BYTES, noise(2));
        glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 3, state);
        buffer_create(GL_DISPATCH_INDIRECT_BUFFER, 16, (GLuint[]){0, 8, 1, 1});
    }
    glUseProgram(program);
    glDispatchComputeIndirect(4);
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
    show_buffer(state, WHOLE);
    observe_buffer("state", GL_SHADER_STORAGE_BUFFER, PALETTE_BYTES);
}

static void atomic_counters(int frame) {
    static GLuint program, counters;
    if (frame == 0) {
        program = compute_program(GLSL "layout(local_size_x = 37) in;\n"
                                       "layout(binding = 0, offset = 0) uniform atomic_uint up;\n"
                                       "layout(binding = 0, offset = 8) uniform atomic_uint down;\n"
                                       "void main() {\n"
                                       "    atomicCounterIncrement(up);\n"
                                       "    atomicCounterDecrement(down);\n"
                                       "}\n");
        counters = buffer_create(GL_ATOMIC_COUNTER_BUFFER, PALETTE_BYTES, (GLuint[64]){0});
        glBindBufferRange(GL_ATOMIC_COUNTER_BUFFER, 0, counters, 72, 12);
    }
    dispatch(program, 19, 1);
    show_buffer(counters, WHOLE);
    observe_buffer("counters", GL_ATOMIC_COUNTER_BUFFER, PALETTE_BYTES);
}

// The state is reachable only through an image unit, as one layer of a mip level.
static void image_units(int frame) {
    static GLuint program, picture;
    if (frame == 0) {
        program = compute_program(
            GLSL "layout(local_size_x = 4, local_size_y = 4) in;\n"
                 "layout(r32ui, binding = 2) uniform highp uimage2D state;\n"
                 "layout(rgba8, binding = 3) writeonly uniform highp image2D picture;\n"
                 "void main() {\n"
                 "    ivec2 p = ivec2(gl_GlobalInvocationID.xy);\n"
                 "    uint word = imageLoad(state, p).x * 5u + 0x102030u;\n"
                 "    imageStore(state, p, uvec4(word));\n"
                 "    imageStore(picture, p, unpackUnorm4x8(word));\n"
                 "}\n");
        GLuint state = texture_create(GL_TEXTURE_2D_ARRAY);
        glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MIN_FILTER, GL_NEAREST_MIPMAP_NEAREST);
        glTexStorage3D(GL_TEXTURE_2D_ARRAY, 2, GL_R32UI, 16, 16, 3);
        glTexSubImage3D(GL_TEXTURE_2D_ARRAY, 1, 0, 0, 0, 8, 8, 3, GL_RED_INTEGER, GL_UNSIGNED_INT,
                        noise(3));
        glBindTexture(GL_TEXTURE_2D_ARRAY, 0);
        glBindImageTexture(2, state, 1, GL_FALSE, 2, GL_READ_WRITE, GL_R32UI);
        picture = texture_create(GL_TEXTURE_2D);
        glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, 8, 8);
        glBindImageTexture(3, picture, 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_RGBA8);
    }
    dispatch(program, 2, 2);
    show_texture(picture, WHOLE);
    glBindTexture(GL_TEXTURE_2D, 0);
}

// No call ever states the size of the draw: a shader adds to it in every frame.
static void draw_command_from_compute(int frame) {
    static GLuint grow, tiles;
    if (frame == 0) {
        grow = compute_program(
            GLSL "layout(local_size_x = 1) in;\n"
                 "layout(std430, binding = 0) buffer Command { uint count, instances; };\n"
                 "void main() { instances = instances % 16u + 1u; }\n");
        tiles = program_create(GLSL "out vec2 uv;\n"
                                    "void main() {\n"
                                    "    uv = vec2(gl_VertexID & 1, gl_VertexID >> 1);\n"
                                    "    vec2 tile = vec2(gl_InstanceID % 4, gl_InstanceID / 4);\n"
                                    "    gl_Position = vec4((tile + uv) / 2.0 - 1.0, 0.0, 1.0);\n"
                                    "}\n",
                               FRAGMENT("", "vec4(uv, 1.0, 1.0)"));
        GLuint command = buffer_create(GL_DRAW_INDIRECT_BUFFER, 16, (GLuint[]){4, 0, 0, 0});
        glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, command);
        GLuint vertex_array;
        glGenVertexArrays(1, &vertex_array);
        glBindVertexArray(vertex_array);
    }
    dispatch(grow, 1, 1);
    glUseProgram(tiles);
    glDrawArraysIndirect(GL_TRIANGLE_STRIP, NULL);
}

const struct scenario compute_scenarios[] = {
    {"storage_buffers", .draw = storage_buffers},
    {"atomic_counters", .draw = atomic_counters},
    {"image_units", .draw = image_units},
    {"draw_command_from_compute", .draw = draw_command_from_compute},
    {0},
};
