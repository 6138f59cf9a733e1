// Programs whose executable can no longer be worked out from what GL reports about them.
#include "draw.h"

#include <string.h>

static const char gradient[] = FRAGMENT("", "vec4(uv, 0.3, 1.0)");
static const char stripes[] = FRAGMENT("", "vec4(0.2, fract(uv.y * 4.0), 0.9, 1.0)");
// Compiles, but reads a varying that no vertex shader here writes.
static const char unlinkable[] = FRAGMENT("in vec4 missing;", "missing");

static void observe_program(const char *what, GLuint program, GLenum state) {
    GLint value = -1;
    glGetProgramiv(program, state, &value);
    observe(what, value);
}

static GLuint program_with(GLuint fragment_shader) {
    GLuint program = glCreateProgram();
    program_attach(program, GL_VERTEX_SHADER, quad_vertex_source);
    glAttachShader(program, fragment_shader);
    return program;
}

static void shaders_deleted_and_detached(int frame) {
    static GLuint programs[3];
    for (int i = 0; i < 3 && frame == 0; i++) {
        GLuint shader = shader_create(GL_FRAGMENT_SHADER, i == 1 ? stripes : gradient);
        programs[i] = program_with(shader);
        program_link(programs[i]);
        if (i != 0) {
            glDetachShader(programs[i], shader);
        }
        if (i != 1) {
            glDeleteShader(shader);
        }
    }
    if (frame == 6) {
        program_link(programs[0]); // its deleted shader is still attached
    }
    for (int i = 0; i < 3; i++) {
        quad_draw(programs[i], cell(frame + i * 2));
        observe_program("attached shaders", programs[i], GL_ATTACHED_SHADERS);
    }
}

static void source_changed_after_compile(int frame) {
    static GLuint shader, early, late;
    if (frame == 0) {
        const char *never_compiled = stripes;
        shader = shader_create(GL_FRAGMENT_SHADER, gradient);
        glShaderSource(shader, 1, &never_compiled, NULL);
        early = program_with(shader);
        program_link(early);
    } else if (frame == RANGE_FIRST) {
        late = program_with(shader);
        program_link(late);
    } else if (frame == RANGE_LAST) {
        glCompileShader(shader);
        program_link(late);
    }
    quad_draw(early, bar(frame));
    if (late) {
        quad_draw(late, cell(0));
    }
    char source[512] = "";
    glGetShaderSource(shader, sizeof source, NULL, source);
    observe_bytes("source", source, strlen(source));
}

static void source_changed_after_link(int frame) {
    static GLuint program;
    if (frame == 0) {
        GLuint shader = shader_create(GL_FRAGMENT_SHADER, gradient);
        program = program_with(shader);
        program_link(program);
        shader_recompile(shader, stripes);
    } else if (frame == RANGE_LAST) {
        program_link(program);
    }
    quad_draw(program, bar(frame));
}

static void source_in_pieces(int frame) {
    static GLuint program;
    if (frame == 0) {
        const char *pieces[] = {GLSL, "in vec2 uv; // \x93\xfa\x96\x7b is Shift-JIS\nCUT", "",
                                "out vec4 color;\nvoid main() { color = uv.yxyx; }\n"};
        const GLint lengths[] = {-1, (GLint)strlen(pieces[1]) - 3, 0, -1};
        GLuint shader = glCreateShader(GL_FRAGMENT_SHADER);
        glShaderSource(shader, COUNT(pieces), pieces, lengths);
        glCompileShader(shader);
        program = program_with(shader);
        program_link(program);
    }
    quad_draw(program, bar(frame));
}

static void program_deleted_while_current(int frame) {
    static GLuint program;
    static GLint tint;
    if (frame == 0) {
        program = quad_program(FRAGMENT("uniform vec4 tint;", "tint * uv.y"));
        tint = glGetUniformLocation(program, "tint");
        glUniform4f(tint, 1, 0.7f, 0.2f, 1);
        glDeleteProgram(program);
    }
    if (frame <= RANGE_LAST) {
        glUniform4f(0, bar(frame).x, 0, 6, SIZE);
        glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
        observe_program("delete status", program, GL_DELETE_STATUS);
    }
    if (frame >= RANGE_LAST) {
        paint(cell(0), BLUE);
    }
}

static void failed_link(int frame) {
    static GLuint good, bad, shader;
    if (frame == 0) {
        good = quad_program(gradient);
        shader = glCreateShader(GL_FRAGMENT_SHADER);
        shader_recompile(shader, GLSL "this does not compile");
        bad = program_with(shader);
        glLinkProgram(bad);
    }
    observe_program("link status", bad, GL_LINK_STATUS);
    quad_draw(good, cell(0));
    if (frame == RANGE_LAST) {
        shader_recompile(shader, stripes);
        program_link(bad);
    }
    // While this fails, the good program stays current and draws the bar.
    quad_draw(bad, bar(frame));
    expect_error(frame < RANGE_LAST ? GL_INVALID_OPERATION : GL_NO_ERROR);
}

// The old executable stays in use, with its uniforms, although the program has none to report.
static void failed_relink_in_use(int frame) {
    static GLuint program;
    if (frame == 0) {
        GLuint shader = shader_create(GL_FRAGMENT_SHADER, gradient);
        program = program_with(shader);
        program_link(program);
        quad_draw(program, (struct box){8, 8, 48, 40, 0});
        shader_recompile(shader, unlinkable);
    } else if (frame == 2) {
        glLinkProgram(program);
    }
    observe_program("link status", program, GL_LINK_STATUS);
    glViewport(frame % 10 * 2, 0, 48, SIZE);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

// Bindings made after a link are invisible to every query until the next link.
static void relink_with_earlier_bindings(int frame) {
    static GLuint program;
    if (frame == 0) {
        program = glCreateProgram();
        program_attach(program, GL_VERTEX_SHADER,
                       "attribute vec4 position, tint;\nvarying vec4 shade;\n"
                       "void main() { shade = tint; gl_Position = position; }\n");
        program_attach(program, GL_FRAGMENT_SHADER,
                       "varying mediump vec4 shade;\nvoid main() { gl_FragColor = shade; }\n");
        glBindAttribLocation(program, 4, "position");
        glBindAttribLocation(program, 2, "tint");
        program_link(program);
        glUseProgram(program);
        buffer_create(GL_ARRAY_BUFFER, 6, (GLbyte[]){-100, -100, 110, -60, 0, 120});
        glVertexAttribPointer(4, 2, GL_BYTE, GL_TRUE, 0, NULL);
        glEnableVertexAttribArray(4);
        glVertexAttrib3f(2, 0.9f, 0.3f, 0.1f);
        glVertexAttrib3f(6, 0.1f, 0.8f, 0.4f);
    } else if (frame == 2) {
        glBindAttribLocation(program, 6, "tint");
    } else if (frame == 6) {
        program_link(program);
    }
    observe("tint attribute", glGetAttribLocation(program, "tint"));
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

// The linker chose the first link's locations. A replay that pins them must let go for the second.
static void relink_with_new_binding(int frame) {
    // Unlike GLSL ES 1.00, this version refuses two attributes at one location.
    GLuint program =
        program_create(GLSL "in vec4 position, tint;\nout vec4 shade;\n"
                            "void main() { shade = tint; gl_Position = position; }\n",
                       GLSL "in vec4 shade;\nout vec4 color;\nvoid main() { color = shade; }\n");
    GLint position = glGetAttribLocation(program, "tint");
    glBindAttribLocation(program, position, "position");
    program_link(program);
    if (frame == 0) {
        buffer_create(GL_ARRAY_BUFFER, 6, (GLbyte[]){-100, -100, 110, -60, 0, 120});
    }
    glVertexAttribPointer(position, 2, GL_BYTE, GL_TRUE, 0, NULL);
    glEnableVertexAttribArray(position);
    glVertexAttrib3f(glGetAttribLocation(program, "tint"), 0.9f, frame % 10 * 0.1f, 0.1f);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glUseProgram(0);
    glDeleteProgram(program);
}

const struct scenario program_scenarios[] = {
    {"shaders_deleted_and_detached", .draw = shaders_deleted_and_detached},
    {"source_changed_after_compile", .draw = source_changed_after_compile},
    {"source_changed_after_link", .draw = source_changed_after_link},
    {"source_in_pieces", .draw = source_in_pieces},
    {"program_deleted_while_current", .draw = program_deleted_while_current},
    {"failed_link", .draw = failed_link},
    {"failed_relink_in_use", .draw = failed_relink_in_use},
    {"relink_with_earlier_bindings", .draw = relink_with_earlier_bindings},
    {"relink_with_new_binding", .draw = relink_with_new_binding},
    {0},
};
