// Separable programs, and the stages between the vertex and the fragment shader.
#include "draw.h"

static GLuint separable_program(GLenum stage, const char *source) {
    GLuint program = glCreateShaderProgramv(stage, 1, &source);
    GLint linked;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    require(linked, "glCreateShaderProgramv to work");
    return program;
}

static void program_pipelines(int frame) {
    static GLuint pipelines[2], vertex;
    static GLint blue;
    if (frame == 0) {
        vertex = glCreateProgram();
        glProgramParameteri(vertex, GL_PROGRAM_SEPARABLE, GL_TRUE);
        program_attach(vertex, GL_VERTEX_SHADER, quad_vertex_source);
        program_link(vertex);
        GLuint fragments[] = {
            separable_program(GL_FRAGMENT_SHADER,
                              FRAGMENT("uniform float blue;", "vec4(uv, blue, 1.0)")),
            separable_program(GL_FRAGMENT_SHADER, FRAGMENT("uniform vec4 tint;", "tint * uv.y")),
        };
        blue = glGetUniformLocation(fragments[0], "blue");
        glProgramUniform4f(fragments[1], glGetUniformLocation(fragments[1], "tint"), 1, 0.8f, 0, 1);
        glGenProgramPipelines(2, pipelines);
        for (int i = 0; i < 2; i++) {
            glUseProgramStages(pipelines[i], GL_VERTEX_SHADER_BIT, vertex);
            glUseProgramStages(pipelines[i], GL_FRAGMENT_SHADER_BIT, fragments[i]);
        }
        glActiveShaderProgram(pipelines[0], fragments[0]);
        glDeleteProgram(fragments[1]); // lives on in its pipeline
        glBindProgramPipeline(pipelines[0]);
    }
    glUniform1f(blue, frame % 10 / 10.0f);
    glProgramUniform4f(vertex, 0, 0, 0, 30, SIZE);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    glBindProgramPipeline(pipelines[1]);
    glProgramUniform4f(vertex, 0, 34, 0, 30, SIZE);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    glBindProgramPipeline(pipelines[0]);
}

static const char spread_points[] =
    GLSL "void main() {\n"
         "    gl_Position = vec4(vec2(gl_VertexID % 4, gl_VertexID / 4) * 0.5 - 0.95, 0.0, 1.0);\n"
         "}\n";

static void geometry_shader(int frame) {
    if (frame == 0) {
        GLuint program = glCreateProgram();
        program_attach(program, GL_VERTEX_SHADER, spread_points);
        program_attach(program, GL_GEOMETRY_SHADER,
                       GLSL
                       "layout(points) in;\n"
                       "layout(triangle_strip, max_vertices = 3) out;\n"
                       "uniform vec2 extent;\n"
                       "out vec2 uv;\n"
                       "void main() {\n"
                       "    for (int i = 0; i < 3; i++) {\n"
                       "        uv = vec2(i & 1, i >> 1);\n"
                       "        gl_Position = gl_in[0].gl_Position + vec4(uv * extent, 0.0, 0.0);\n"
                       "        EmitVertex();\n"
                       "    }\n"
                       "}\n");
        program_attach(program, GL_FRAGMENT_SHADER, FRAGMENT("", "vec4(uv, 0.8, 1.0)"));
        program_link(program);
        glUseProgram(program);
        glUniform2f(glGetUniformLocation(program, "extent"), 0.4f, 0.6f);
    }
    glDrawArrays(GL_POINTS, 0, 4 + frame % 10);
}

static void tessellation(int frame) {
    if (frame == 0) {
        GLuint program = glCreateProgram();
        program_attach(program, GL_VERTEX_SHADER, spread_points);
        program_attach(program, GL_TESS_CONTROL_SHADER,
                       GLSL "layout(vertices = 1) out;\n"
                            "uniform float level;\n"
                            "void main() {\n"
                            "    gl_out[gl_InvocationID].gl_Position = gl_in[0].gl_Position;\n"
                            "    for (int i = 0; i < 4; i++) gl_TessLevelOuter[i] = level;\n"
                            "    gl_TessLevelInner[0] = gl_TessLevelInner[1] = level;\n"
                            "}\n");
        program_attach(program, GL_TESS_EVALUATION_SHADER,
                       GLSL "layout(quads) in;\n"
                            "out vec2 uv;\n"
                            "void main() {\n"
                            "    uv = gl_TessCoord.xy;\n"
                            "    vec2 arch = vec2(uv.x * 0.8, uv.y * 0.2 + uv.x * (1.0 - uv.x));\n"
                            "    gl_Position = gl_in[0].gl_Position + vec4(arch, 0.0, 0.0);\n"
                            "}\n");
        program_attach(program, GL_FRAGMENT_SHADER, FRAGMENT("", "vec4(0.9, uv, 1.0)"));
        program_link(program);
        glUseProgram(program);
        glUniform1f(glGetUniformLocation(program, "level"), 3);
        glPatchParameteri(GL_PATCH_VERTICES, 2);
    }
    glDrawArrays(GL_PATCHES, 0, 2 + frame % 8 * 2);
}

static void layered_framebuffer(int frame) {
    static GLuint framebuffer, to_layer, show_layers;
    if (frame == 0) {
        GLuint texture = texture_create(GL_TEXTURE_2D_ARRAY);
        glTexStorage3D(GL_TEXTURE_2D_ARRAY, 1, GL_RGBA8, SIZE, SIZE, 3);
        framebuffer = framebuffer_create();
        glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture, 0);
        glClear(GL_COLOR_BUFFER_BIT);
        to_layer = glCreateProgram();
        program_attach(to_layer, GL_VERTEX_SHADER, quad_vertex_source);
        program_attach(
            to_layer, GL_GEOMETRY_SHADER,
            GLSL "layout(triangles, invocations = 3) in;\n"
                 "layout(triangle_strip, max_vertices = 3) out;\n"
                 "out vec4 shade;\n"
                 "void main() {\n"
                 "    for (int i = 0; i < 3; i++) {\n"
                 "        gl_Layer = gl_InvocationID;\n"
                 "        gl_Position = gl_in[i].gl_Position;\n"
                 "        shade = vec4(0.4 * float(gl_InvocationID), abs(gl_Position.xy), 1.0);\n"
                 "        EmitVertex();\n"
                 "    }\n"
                 "}\n");
        program_attach(to_layer, GL_FRAGMENT_SHADER,
                       GLSL "in vec4 shade;\nout vec4 color;\nvoid main() { color = shade; }\n");
        program_link(to_layer);
        show_layers = quad_program(FRAGMENT("uniform highp sampler2DArray image;",
                                            "texture(image, vec3(uv, floor(uv.y * 3.0)))"));
    }
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    quad_draw(to_layer, bar(frame));
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    quad_draw(show_layers, WHOLE);
}

const struct scenario stage_scenarios[] = {
    {"program_pipelines", .draw = program_pipelines},
    {"geometry_shader", .draw = geometry_shader},
    {"tessellation", .draw = tessellation},
    {"layered_framebuffer", .draw = layered_framebuffer},
    {0},
};
