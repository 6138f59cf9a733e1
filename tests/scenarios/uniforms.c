// Uniform values and block bindings that are set once.
#include "draw.h"

static GLint location(GLuint program, const char *name) {
    GLint found = glGetUniformLocation(program, name);
    require(found >= 0, name);
    return found;
}

static void set_every_type(GLuint program) {
    GLfloat reals[16];
    for (int i = 0; i < COUNT(reals); i++) {
        reals[i] = noise(4)[i] / 255.0f;
    }
    // The low bits of these do not survive a trip through a float.
    const GLint ints[] = {-0x40000031, 0x400000e3, -0x40000085, 0x40000047};
    const GLuint uints[] = {0xf00000d1, 0x80000033, 0xffffff95, 0x90000077};
    glUniform1f(location(program, "f1"), 0.8f);
    glUniform2fv(location(program, "f2"), 1, reals);
    glUniform3fv(location(program, "f3"), 1, reals + 2);
    glUniform4fv(location(program, "f4"), 1, reals + 5);
    glUniform1iv(location(program, "i1"), 1, ints);
    glUniform2iv(location(program, "i2"), 1, ints + 1);
    glUniform3iv(location(program, "i3"), 1, ints + 1);
    glUniform4iv(location(program, "i4"), 1, ints);
    glUniform1uiv(location(program, "u1"), 1, uints);
    glUniform2uiv(location(program, "u2"), 1, uints + 1);
    glUniform3uiv(location(program, "u3"), 1, uints + 1);
    glUniform4uiv(location(program, "u4"), 1, uints);
    glUniform1f(location(program, "b1"), 0.25f);
    glUniform2i(location(program, "b2"), 0, -7);
    glUniform3ui(location(program, "b3"), 1, 0, 9);
    glUniform4i(location(program, "b4"), 1, 1, 0, 1);
    glUniformMatrix2fv(location(program, "m2"), 1, GL_TRUE, reals);
    glUniformMatrix3fv(location(program, "m3"), 1, GL_FALSE, reals);
    glUniformMatrix4fv(location(program, "m4"), 1, GL_TRUE, reals);
    glUniformMatrix2x3fv(location(program, "m23"), 1, GL_TRUE, reals);
    glUniformMatrix2x4fv(location(program, "m24"), 1, GL_FALSE, reals + 1);
    glUniformMatrix3x2fv(location(program, "m32"), 1, GL_FALSE, reals + 2);
    glUniformMatrix3x4fv(location(program, "m34"), 1, GL_TRUE, reals + 3);
    glUniformMatrix4x2fv(location(program, "m42"), 1, GL_TRUE, reals + 5);
    glUniformMatrix4x3fv(location(program, "m43"), 1, GL_FALSE, reals + 4);
}

// Each uniform becomes a matrix of grey levels, so that every component has its own pixels.
static void uniforms_of_every_type(int frame) {
    static GLuint program;
    if (frame == 0) {
        program = quad_program(
            FRAGMENT("uniform float f1; uniform vec2 f2; uniform vec3 f3; uniform vec4 f4;\n"
                     "uniform int i1; uniform ivec2 i2; uniform ivec3 i3; uniform ivec4 i4;\n"
                     "uniform uint u1; uniform uvec2 u2; uniform uvec3 u3; uniform uvec4 u4;\n"
                     "uniform bool b1; uniform bvec2 b2; uniform bvec3 b3; uniform bvec4 b4;\n"
                     "uniform mat2 m2; uniform mat3 m3; uniform mat4 m4;\n"
                     "uniform mat2x3 m23; uniform mat2x4 m24; uniform mat3x2 m32;\n"
                     "uniform mat3x4 m34; uniform mat4x2 m42; uniform mat4x3 m43;\n"
                     "#define LOW(v) (vec4(ivec4(v) & 255) / 255.0)\n"
                     "float component(ivec2 p) {\n"
                     "    mat4 each[13] = mat4[](mat4(f1, f2, 0, f3, 0, f4, vec4(0)),\n"
                     "        mat4(LOW(i1), LOW(i2.xyxy), LOW(i3.xyzz), LOW(i4)),\n"
                     "        mat4(LOW(u1), LOW(u2.xyxy), LOW(u3.xyzz), LOW(u4)),\n"
                     "        mat4(b1, b2, 0, b3, 0, b4, vec4(0)), mat4(m2), mat4(m3), m4,\n"
                     "        mat4(m23), mat4(m24), mat4(m32), mat4(m34), mat4(m42), mat4(m43));\n"
                     "    return each[(p.y / 4 * 4 + p.x / 4) % 13][p.x % 4][p.y % 4];\n"
                     "}",
                     "vec4(component(ivec2(uv * 16.0)))"));
        set_every_type(program);
    }
    quad_draw(program, (struct box){frame % 10, 0, 48, SIZE, 0});
}

static void uniform_arrays_and_structs(int frame) {
    static GLuint program;
    static GLint second_weight;
    if (frame == 0) {
        program = quad_program(FRAGMENT(
            "struct Light { vec3 tint; float weights[2]; };\n"
            "uniform Light lights[2];\n"
            "uniform vec3 grid[2][2];\n"
            "layout(location = 40) uniform vec3 placed[2];\n"
            "uniform sampler2D images[2];\n"
            "vec3 band(int row, int i, int j) {\n"
            "    if (row == 0) return lights[i].tint * lights[i].weights[j];\n"
            "    if (row == 1) return grid[i][j];\n"
            "    if (row == 2) return placed[i];\n"
            "    return (textureLod(images[0], uv, 0.0) * textureLod(images[1], uv, 0.0)).rgb;\n"
            "}",
            "vec4(band(int(uv.y * 4.0), int(uv.x * 2.0), int(uv.x * 4.0) % 2), 1.0)"));
        glUniform3f(location(program, "lights[0].tint"), 1, 0.5f, 0.2f);
        glUniform3f(location(program, "lights[1].tint"), 0.2f, 0.9f, 1);
        glUniform1fv(location(program, "lights[0].weights"), 2, (GLfloat[]){0.5f, 1});
        glUniform1f(location(program, "lights[1].weights[0]"), 0.7f);
        second_weight = location(program, "lights[1].weights[1]");
        glUniform3fv(location(program, "grid[1]"), 2, (GLfloat[]){1, 0, 1, 0, 1, 0});
        // GL ignores the values that run past the end of an array.
        glUniform3fv(location(program, "grid[0][1]"), 2, (GLfloat[]){1, 1, 0, 0.5f, 0.5f, 0.5f});
        glProgramUniform3f(program, 41, 0.9f, 0.4f, 0.6f);
        glUniform1iv(location(program, "images"), 2, (GLint[]){9, 3});
        glActiveTexture(GL_TEXTURE9);
        noise_texture(8, 1);
        glActiveTexture(GL_TEXTURE3);
        noise_texture(4, 2);
    }
    glUniform1f(second_weight, frame % 10 / 10.0f);
    glUniform1f(-1, 5);
    quad_draw(program, WHOLE);
}

static void uniform_block_bindings(int frame) {
    static GLuint program, moved_block;
    if (frame == 0) {
        program = quad_program(
            FRAGMENT("layout(std140, binding = 1) uniform Moved { uint moved; };\n"
                     "layout(std140, binding = 2) uniform Fixed { uint fixed_word; };\n"
                     "layout(std140) uniform Pair { uint word; } pair[2];",
                     "unpackUnorm4x8(uvec4(moved, fixed_word, pair[0].word, pair[1].word)[int(uv.x "
                     "* 4.0)])"));
        moved_block = glGetUniformBlockIndex(program, "Moved");
        glUniformBlockBinding(program, moved_block, 7);
        glUniformBlockBinding(program, glGetUniformBlockIndex(program, "Pair[0]"), 5);
        glUniformBlockBinding(program, glGetUniformBlockIndex(program, "Pair[1]"), 3);
        GLuint buffer = buffer_create(GL_UNIFORM_BUFFER, 2048, noise(5));
        // No driver may ask for an alignment above 256.
        for (int binding = 1; binding < 8; binding++) {
            glBindBufferRange(GL_UNIFORM_BUFFER, binding, buffer, binding * 256, 16);
        }
        // A whole-buffer binding follows the buffer when it grows.
        glBindBufferBase(GL_UNIFORM_BUFFER, 2, buffer_create(GL_UNIFORM_BUFFER, 1, noise(6)));
        glBufferData(GL_UNIFORM_BUFFER, 64, noise(6), GL_STATIC_DRAW);
    } else if (frame == RANGE_LAST) {
        glUniformBlockBinding(program, moved_block, 4);
    }
    quad_draw(program, (struct box){0, frame % 10 * 3, SIZE, 32, 0});
}

const struct scenario uniform_scenarios[] = {
    {"uniforms_of_every_type", .draw = uniforms_of_every_type},
    {"uniform_arrays_and_structs", .draw = uniform_arrays_and_structs},
    {"uniform_block_bindings", .draw = uniform_block_bindings},
    {0},
};
