#include "scenarios.h"

static GLint integer(GLenum name) {
    GLint value = 0;
    glGetIntegerv(name, &value);
    return value;
}

static GLuint compute_program(const char *source) {
    GLuint program = glCreateProgram();
    program_attach(program, GL_COMPUTE_SHADER, source);
    program_link(program);
    return program;
}

// The first offset from `least` on that the driver takes.
static GLint aligned(GLint least, GLenum alignment) {
    return (least + integer(alignment) - 1) / integer(alignment) * integer(alignment);
}

// A shader writes through storage bindings and an image. Draws read that through other bindings.
void tight_offsets(int frame) {
    static GLuint update, show, buffer, texture;
    GLint first = aligned(16, GL_UNIFORM_BUFFER_OFFSET_ALIGNMENT),
          second = aligned(first + 48, GL_TEXTURE_BUFFER_OFFSET_ALIGNMENT);
    if (frame == 0) {
        update =
            compute_program(GLSL "layout(local_size_x = 1) in;\n"
                                 "layout(std430, binding = 0) buffer A { uint a[]; };\n"
                                 "layout(std430, binding = 1) buffer B { uint b[]; };\n"
                                 "layout(r32ui, binding = 0) uniform highp uimageBuffer image;\n"
                                 "void main() { a[0] += 20u; b[1] += 10u; imageStore(image, 1, "
                                 "imageLoad(image, 1) + 15u); }");
        show = quad_program(FRAGMENT("layout(std140, binding = 2) uniform U { uvec4 u; };\n"
                                     "layout(binding = 0) uniform highp usamplerBuffer texels;",
                                     "vec4(uvec4(u.xy, texelFetch(texels, 1).r, 255u)) / 255.0"));
        buffer = buffer_create(GL_UNIFORM_BUFFER, 1024, (GLuint[256]){0});
        glGenTextures(1, &texture);
        glBindTexture(GL_TEXTURE_BUFFER, texture);
        glTexBufferRange(GL_TEXTURE_BUFFER, GL_R32UI, buffer, second, 16);
        glBindImageTexture(0, texture, 0, GL_FALSE, 0, GL_READ_WRITE, GL_R32UI);
        glBindBufferRange(GL_SHADER_STORAGE_BUFFER, 0, buffer, first, 16);
        glBindBufferRange(GL_UNIFORM_BUFFER, 2, buffer, first, 16);
    }
    glBindBufferRange(GL_SHADER_STORAGE_BUFFER, 1, buffer, first, 16);
    glUseProgram(update);
    glDispatchCompute(1, 1, 1);
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
    quad_draw(show, cell(0));
    glBufferSubData(GL_UNIFORM_BUFFER, second + 4, 4, &(GLuint){(GLuint)frame * 20});
    quad_draw(show, cell(1));
}

struct place {
    GLint offset, array_stride, matrix_stride, outer_stride;
};

static struct place place_of(GLuint program, GLenum interface, const char *name) {
    const GLenum properties[] = {GL_OFFSET, GL_ARRAY_STRIDE, GL_MATRIX_STRIDE,
                                 GL_TOP_LEVEL_ARRAY_STRIDE};
    GLint values[4] = {0};
    GLuint index = glGetProgramResourceIndex(program, interface, name);
    require(index != GL_INVALID_INDEX, name);
    glGetProgramResourceiv(program, interface, index, interface == GL_UNIFORM ? 3 : 4, properties,
                           4, NULL, values);
    return (struct place){values[0], values[1], values[2], values[3]};
}

static void put(GLenum target, GLint offset, float value) {
    glBufferSubData(target, offset, sizeof value, &value);
}

void shared_uniform_block(int frame) {
    const GLenum target = GL_UNIFORM_BUFFER;
    static GLuint show;
    if (frame == 0) {
        show = quad_program(
            FRAGMENT("struct Light { float power; vec2 spot; };\n"
                     "layout(shared, binding = 1) uniform Look { float first; float steps[3];\n"
                     "layout(row_major) mat2x3 turn; Light lights[2]; } look[2];",
                     "vec4(look[0].steps[2] + look[0].first, look[1].turn[1][2], "
                     "look[1].lights[1].spot.y, 1)"));
        GLuint buffer = buffer_create(target, 1024, (GLuint[256]){0});
        glBindBufferBase(target, 1, buffer);
        glBindBufferRange(target, 2, buffer, 0, 512);
    }
    struct place steps = place_of(show, GL_UNIFORM, "Look.steps[0]"),
                 turn = place_of(show, GL_UNIFORM, "Look.turn");
    put(target, steps.offset + 2 * steps.array_stride, (float)frame / 8);
    put(target, turn.offset + 2 * turn.matrix_stride + 4, 0.75f);
    put(target, place_of(show, GL_UNIFORM, "Look.lights[1].spot").offset + 4, 0.25f);
    quad_draw(show, WHOLE);
}

#define SWARM                                                                                      \
    "struct Bee { float age; float path[2]; mat2 turn; };\n"                                       \
    "layout(shared, binding = 0) buffer Swarm { float pace[2]; Bee bees[]; };\n"

void shared_storage_block(int frame) {
    const GLenum target = GL_SHADER_STORAGE_BUFFER;
    static GLuint update, show;
    if (frame == 0) {
        update = compute_program(GLSL SWARM
                                 "layout(local_size_x = 1) in;\n"
                                 "void main() { bees[2].path[1] += pace[1]; bees[1].turn[1][0] += "
                                 "0.0625; bees[0].age = float(bees.length()) / 4.0; }");
        show = quad_program(
            FRAGMENT(SWARM, "vec4(bees[2].path[1], bees[1].turn[1][0], bees[0].age, 1)"));
        struct place age = place_of(update, GL_BUFFER_VARIABLE, "bees[0].age");
        glBindBufferBase(target, 0,
                         buffer_create(target, (size_t)age.offset + 3 * (size_t)age.outer_stride,
                                       (GLuint[256]){0}));
    }
    struct place pace = place_of(update, GL_BUFFER_VARIABLE, "pace[0]");
    put(target, pace.offset + pace.array_stride, (float)frame / 64);
    glUseProgram(update);
    glDispatchCompute(1, 1, 1);
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
    quad_draw(show, WHOLE);
}
