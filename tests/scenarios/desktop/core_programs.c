// What desktop OpenGL adds to shaders and programs.
#include "draw.h"

static void wide_uniforms_and_initial_values(int frame) {
    static GLuint program;
    if (frame == 0) {
        program = quad_program(
            GLSL "#extension GL_ARB_gpu_shader_int64 : require\n"
                 "in vec2 uv;\nout vec4 color;\n"
                 "layout(location = 2) uniform dmat4 m;\n"
                 "layout(location = 6) uniform double d;\n"
                 "layout(location = 7) uniform int64_t i;\n"
                 "layout(location = 8) uniform float zeroed = 0.5;\n"
                 "void main() {\n"
                 "    color = vec4((m[3][3] - 1) * 1e12, (d - 1) * 1e12, i >> 40, 1) * uv.x / 16;\n"
                 "    color.rgb += zeroed;\n"
                 "}\n");
        glUniformMatrix4dv(2, 1, GL_FALSE, (double[16]){[15] = 1 + 9e-12});
        glUniform1i64ARB(7, (GLint64)11 << 40);
        glUniform1f(8, 0);
    }
    quad_draw(program, cell(0));
    glProgramUniform1d(program, 6, 1 + frame * 1e-12);
    quad_draw(program, cell(1));
}

static void subroutines_chosen_once(int frame) {
    static GLuint program, texture;
    GLuint chosen[3];
    if (frame == 0) {
        // Its contents are read with a program of jgfx's own.
        framebuffer_create();
        texture = attach_texture(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT32F);
        glClear(GL_DEPTH_BUFFER_BIT);
        glBindFramebuffer(GL_FRAMEBUFFER, 0);
        glBindTexture(GL_TEXTURE_2D, texture);
        program =
            quad_program(FRAGMENT("uniform sampler2D depth;\n"
                                  "subroutine float shade();\n"
                                  "subroutine(shade) float across() { return uv.x; }\n"
                                  "subroutine(shade) float up() { return uv.y; }\n"
                                  "subroutine(shade) float far() { return texture(depth, uv).r; }\n"
                                  "subroutine uniform shade red, others[2];",
                                  "vec4(red(), others[0](), others[1](), 1)"));
        glUniform4f(0, 2, 2, 28, 60);
    }
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    if (frame == 6) {
        glUseProgram(program);
    }
    glUniform4f(0, 34, 2, 28, 60);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    for (int i = 0; i < 3; i++) {
        chosen[i] = glGetSubroutineIndex(program, GL_FRAGMENT_SHADER,
                                         (const char *[]){"across", "up", "far"}[(i + frame) % 3]);
    }
    glUniformSubroutinesuiv(GL_FRAGMENT_SHADER, 3, chosen);
    glUniform4f(0, 2, 2, 28, 60);
}

static void units_and_blocks_chosen_by_calls(int frame) {
    static GLuint program;
    if (frame == 0) {
        program = quad_program(FRAGMENT("layout(location = 2, rgba8) uniform readonly image2D a;\n"
                                        "layout(std430) readonly buffer B { uint b; };",
                                        "imageLoad(a, ivec2(uv * 8)) * unpackUnorm4x8(b)"));
        for (GLuint i = 1; i < 3; i++) {
            glBindImageTexture(i, noise_texture(8, (int)i), 0, GL_FALSE, 0, GL_READ_ONLY, GL_RGBA8);
            glBindBufferBase(GL_SHADER_STORAGE_BUFFER, i,
                             buffer_create(GL_SHADER_STORAGE_BUFFER, 16, noise((int)i)));
        }
    } else {
        quad_draw(program, cell(0));
    }
    glUniform1i(2, 1 + frame % 2);
    glShaderStorageBlockBinding(program, 0, 2 - frame % 2);
    quad_draw(program, cell(1));
}

static void outputs_placed_by_the_driver(int frame) {
    static GLuint program;
    if (frame == 0) {
        program = quad_program(GLSL "in vec2 uv;\nout vec4 first, second;\n"
                                    "void main() { first = uv.xyxy; second = uv.yxxy; }\n");
    }
    quad_draw(program, bar(frame));
}

static void many_shaders_to_a_stage(int frame) {
    static GLuint program;
    if (frame == 0) {
        program = glCreateProgram();
        program_attach(program, GL_VERTEX_SHADER, quad_vertex_source);
        program_attach(program, GL_FRAGMENT_SHADER,
                       FRAGMENT("float a(); float b(); float c(); float d(); float e(); float f();",
                                "vec4(a() + b(), c() + d(), e() + f(), 1) * uv.x"));
        for (char source[] = GLSL "float a() { return 0.1; }", *name = source + sizeof GLSL + 5;
             *name <= 'f'; name[0]++, name[15]++) {
            program_attach(program, GL_FRAGMENT_SHADER, source);
        }
        program_link(program);
        GLuint shaders[8];
        glGetAttachedShaders(program, 8, NULL, shaders);
        for (int i = 0; i < 8; i++) {
            glDetachShader(program, shaders[i]);
            glDeleteShader(shaders[i]);
        }
    }
    quad_draw(program, bar(frame));
}

static GLuint including_program(void) {
    GLuint program = glCreateProgram(), shader = glCreateShader(GL_FRAGMENT_SHADER);
    const char *source = GLSL "#extension GL_ARB_shading_language_include : require\n"
                              "#include \"tint.h\"\n"
                              "out vec4 color;\nvoid main() { color = TINT; }\n";
    glShaderSource(shader, 1, &source, NULL);
    glCompileShaderIncludeARB(shader, 1, &(const char *){"/colors"}, NULL);
    glAttachShader(program, shader);
    program_attach(program, GL_VERTEX_SHADER, quad_vertex_source);
    program_link(program);
    return program;
}

// A program keeps what its include held when it was compiled.
static void included_strings_change(int frame) {
    static GLuint programs[3];
    if (frame < 2) {
        glNamedStringARB(GL_SHADER_INCLUDE_ARB, -1, "/colors/tint.h", -1,
                         frame ? "#define TINT vec4(0, 1, 0, 1)\n" : "#define TINT vec4(1)\n");
        programs[frame] = including_program();
    }
    quad_draw(programs[0], cell(0));
    if (frame == 6) {
        programs[2] = including_program();
        glDeleteNamedStringARB(-1, "/colors/tint.h");
    }
    for (int i = 1; i < 3 && programs[i]; i++) {
        quad_draw(programs[i], cell(i));
    }
}

#define OP(code, ...) (COUNT(((GLuint[]){__VA_ARGS__})) + 1) << 16 | (code), __VA_ARGS__

// A compute shader: words[at] = color, where `at` is uniform 2 and `color` is constant 7.
static GLuint spirv_program(GLuint color) {
    // clang-format off
    enum { MAIN = 1, VOID, FUNCTION, UINT, ARRAY, BLOCK, TO_BLOCK, TO_WORD, TO_UNIFORM, WORDS, AT,
           ZERO, COLOR, LABEL, INDEX, WORD, BOUND };
    const GLuint code[] = {
        0x07230203, 0x10000, 0, BOUND, 0,
        OP(17, 1), OP(14, 0, 1), OP(15, 5, MAIN, 0x6e69616d, 0), OP(16, MAIN, 17, 1, 1, 1),
        // Decorations
        OP(71, ARRAY, 6, 4), OP(72, BLOCK, 0, 35, 0), OP(71, BLOCK, 3), OP(71, WORDS, 33, 0),
        OP(71, AT, 30, 2), OP(71, COLOR, 1, 7),
        // Types, variables and constants
        OP(19, VOID), OP(33, FUNCTION, VOID), OP(21, UINT, 32, 0), OP(29, ARRAY, UINT),
        OP(30, BLOCK, ARRAY), OP(32, TO_BLOCK, 2, BLOCK), OP(32, TO_WORD, 2, UINT),
        OP(32, TO_UNIFORM, 0, UINT), OP(59, TO_BLOCK, WORDS, 2), OP(59, TO_UNIFORM, AT, 0),
        OP(43, UINT, ZERO, 0), OP(50, UINT, COLOR, 0),
        // The function
        OP(54, VOID, MAIN, 0, FUNCTION), OP(248, LABEL), OP(61, UINT, INDEX, AT),
        OP(65, TO_WORD, WORD, WORDS, ZERO, INDEX), OP(62, WORD, COLOR), 1 << 16 | 253, 1 << 16 | 56};
    // clang-format on
    GLuint program = glCreateProgram(), shader = glCreateShader(GL_COMPUTE_SHADER);
    glShaderBinary(1, &shader, GL_SHADER_BINARY_FORMAT_SPIR_V, code, sizeof code);
    glSpecializeShaderARB(shader, "main", 1, &(GLuint){7}, &color);
    glAttachShader(program, shader);
    program_link(program);
    return program;
}

static void spirv_with_a_constant(int frame) {
    static GLuint program, buffer;
    if (frame == 0) {
        program = spirv_program(0xff30c0f0);
        buffer = buffer_create(GL_SHADER_STORAGE_BUFFER, PALETTE_BYTES, noise(1));
        glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, buffer);
    }
    glUseProgram(program);
    glDispatchCompute(1, 1, 1);
    glUniform1ui(2, (GLuint)frame * 5 + 3);
    glMemoryBarrier(GL_UNIFORM_BARRIER_BIT);
    show_buffer(buffer, WHOLE);
}

static void handles_and_a_lone_fragment_shader(int frame) {
    static GLhandleARB program;
    if (frame % 3 == 0) {
        glDeleteObjectARB(program);
        const char *source = "uniform float green;\n"
                             "void main() { gl_FragColor = vec4(gl_Color.r, green, "
                             "gl_ModelViewMatrix[0][0] / 2.0, 1); }";
        GLhandleARB shader = glCreateShaderObjectARB(GL_FRAGMENT_SHADER_ARB);
        glShaderSourceARB(shader, 1, &source, NULL);
        glCompileShaderARB(shader);
        program = glCreateProgramObjectARB();
        glAttachObjectARB(program, shader);
        glDeleteObjectARB(shader);
        glLinkProgramARB(program);
        glUseProgramObjectARB(program);
        glUniform1fARB(glGetUniformLocationARB(program, "green"), 0.1f * (float)frame);
    }
    if (frame == 0) {
        buffer_create(GL_ARRAY_BUFFER, 24, (float[]){-1, -1, 1, -1, 0, 1});
        glVertexAttribPointerARB(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
        glEnableVertexAttribArrayARB(0);
    }
    observe("in use", glGetHandleARB(GL_PROGRAM_OBJECT_ARB) == program);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

static const struct scenario scenarios[] = {
    {"wide_uniforms_and_initial_values", .draw = wide_uniforms_and_initial_values},
    {"subroutines_chosen_once", .draw = subroutines_chosen_once},
    {"units_and_blocks_chosen_by_calls", .draw = units_and_blocks_chosen_by_calls},
    {"outputs_placed_by_the_driver", .draw = outputs_placed_by_the_driver},
    {"many_shaders_to_a_stage", .draw = many_shaders_to_a_stage},
    {"included_strings_change", .draw = included_strings_change},
    {"spirv_with_a_constant", .draw = spirv_with_a_constant},
    {"handles_and_a_lone_fragment_shader", .draw = handles_and_a_lone_fragment_shader,
     .context = CONTEXT_COMPATIBILITY},
    {0},
};
DESKTOP_THEME(scenarios)
