// Shaders. There are few and they are tiny, because llvmpipe compiles them again for each new
// state.
#include "desktop.h"

#define CORE "#version 450\n"
#define OUTPUTS "layout(location = 0) out vec4 first; layout(location = 1) out vec4 second;\n"
#define FRAGMENT(declarations, color)                                                              \
    CORE OUTPUTS "in vec4 shade; layout(location = 1) uniform vec4 tint;\n" declarations           \
                 "void main() { first = fract(tint + " color "); second = first.gbra; }\n"

enum {
    // Of the uniforms that every program has, or lacks without harm.
    TINT_LOCATION = 1,
    SCALE_LOCATION = 2,
    BLOCK_ALIGNMENT = 256,
};

static const char core_vertex[] =
    CORE "#extension GL_ARB_shader_draw_parameters : require\n"
         "#extension GL_ARB_shader_viewport_layer_array : require\n"
         "layout(location = 0) in vec4 position; layout(location = 6) in vec4 color;\n"
         "layout(location = 7) in dvec2 wide; layout(location = 2) uniform dvec2 scale;\n"
         "layout(std140, binding = 1) uniform Block { vec4 shift; };\n"
         "out vec4 shade;\n"
         "void main() {\n"
         "    shade = color + position + shift + vec4(wide * (scale + 1), gl_DrawIDARB * .3, 0);\n"
         "    gl_Position = vec4(fract(position.xyz * 37 + gl_InstanceID * .2) * 2.4 - 1.2, 1);\n"
         "    gl_ViewportIndex = gl_DrawIDARB + int(scale.x * 4);\n"
         "    gl_PointSize = 5;\n"
         "}\n";

static const struct sources {
    const char *vertex, *fragment;
    bool has_subroutines;
} core_sources[] =
    {
        {core_vertex,
         FRAGMENT("layout(binding = 0) uniform sampler1D a; layout(binding = 1) uniform "
                  "sampler2DRect b;",
                  "shade + texture(a, shade.x) + texture(b, shade.xy * 6)"),
         false},
        {core_vertex,
         FRAGMENT("layout(binding = 0) uniform sampler1DArray a; layout(binding = 2) uniform "
                  "sampler2D b;",
                  "shade + texture(a, shade.xy * vec2(1, 4)) + texture(b, shade.xy)"),
         false},
        {core_vertex,
         FRAGMENT("layout(binding = 1) uniform samplerCubeArray a;",
                  "shade + texture(a, shade + .01)"),
         false},
        {core_vertex,
         FRAGMENT("layout(binding = 0) uniform sampler3D a; subroutine vec4 way();\n"
                  "subroutine(way) vec4 plain() { return shade; }\n"
                  "subroutine(way) vec4 sampled() { return texture(a, shade.xyz); }\n"
                  "subroutine uniform way ways[2];\n",
                  "ways[0]() + ways[1]() * .3"),
         true},
},
  compatibility_sources[] = {
      {"#version 450 compatibility\n"
       "layout(location = 6) in vec4 color; layout(location = 1) uniform vec4 tint;\n"
       "void main() {\n"
       "    gl_Position = ftransform(); gl_ClipVertex = gl_Vertex; gl_PointSize = gl_Point.size;\n"
       "    gl_BackColor = gl_FrontColor = fract(gl_Color + color + tint + "
       "gl_LightSource[1].position +\n"
       "                                         gl_BackMaterial.specular + gl_EyePlaneS[1]);\n"
       "    gl_FrontSecondaryColor = gl_BackSecondaryColor = gl_SecondaryColor;\n"
       "    gl_TexCoord[0] = gl_TexCoord[1] = gl_TexCoord[2] = gl_TextureMatrix[5] * gl_Vertex;\n"
       "    gl_FogFragCoord = gl_Normal.x;\n"
       "}\n",
       NULL, false},
      {NULL,
       "#version 450 compatibility\n"
       "layout(binding = 1) uniform sampler2D a; layout(location = 1) uniform vec4 tint;\n"
       "void main() {\n"
       "    gl_FragColor = fract(gl_Color + tint + gl_Fog.color + gl_TextureEnvColor[2] +\n"
       "                         texture(a, gl_TexCoord[0].xy));\n"
       "}\n",
       false},
};

static struct program {
    GLuint name;
    const struct sources *sources;
} programs[2];

static void attach(GLuint program, GLenum stage, const char *source) {
    if (!source)
        return;
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

static struct program *pick_program(void) {
    struct program *program = &programs[random_below(LENGTH(programs))];
    if (program->name)
        return program;
    char log[1024] = "";
    GLint linked = GL_FALSE;
    glGetProgramiv(program->name = glCreateProgram(), GL_LINK_STATUS, &linked);
    attach(program->name, GL_VERTEX_SHADER, program->sources->vertex);
    attach(program->name, GL_FRAGMENT_SHADER, program->sources->fragment);
    glLinkProgram(program->name);
    glGetProgramiv(program->name, GL_LINK_STATUS, &linked);
    glGetProgramInfoLog(program->name, sizeof(log), NULL, log);
    if (!linked)
        fail("a program does not link: %s", log);
    return program;
}

static void choose_subroutines(void) {
    GLuint current = get_integer(GL_CURRENT_PROGRAM), choices[2];
    for (int i = 0; i < LENGTH(programs); i++) {
        if (!current || programs[i].name != current || !programs[i].sources->has_subroutines)
            continue;
        for (int way = 0; way < LENGTH(choices); way++)
            choices[way] = glGetSubroutineIndex(current, GL_FRAGMENT_SHADER,
                                                random_chance(50) ? "plain" : "sampled");
        glUniformSubroutinesuiv(GL_FRAGMENT_SHADER, LENGTH(choices), choices);
    }
}

static void use_program(void) {
    glUseProgram(is_compatibility && random_chance(75) ? 0 : pick_program()->name);
    choose_subroutines();
}

static void bind_blocks(void) {
    GLuint buffers[2];
    GLintptr offsets[2];
    for (int i = 0; i < LENGTH(buffers); i++) {
        buffers[i] = buffer_pick();
        offsets[i] = BLOCK_ALIGNMENT * random_below(4);
    }
    if (random_chance(30))
        glBindBuffersBase(GL_UNIFORM_BUFFER, 0, 2, buffers);
    else
        glBindBuffersRange(GL_UNIFORM_BUFFER, 0, 2, buffers, offsets, (GLsizeiptr[]){64, 64});
}

void programs_init(void) {
    for (int i = 0; i < LENGTH(programs); i++)
        programs[i].sources = is_compatibility ? &compatibility_sources[i]
                                               : &core_sources[random_below(LENGTH(core_sources))];
    // A constant of another type than the shader's is undefined.
    glVertexAttribL4d(ATTRIBUTE_DOUBLE, 0.25, 0.5, 0, 1);
    bind_blocks();
    use_program();
}

static void set_named_uniform(void) {
    GLuint name = pick_program()->name;
    const GLfloat *values = random_vector(0, 1);
    if (is_compatibility || random_chance(50))
        glProgramUniform4fv(name, TINT_LOCATION, 1, values);
    else
        glProgramUniform2d(name, SCALE_LOCATION, values[0] / 3.0, values[1] / 7.0);
}

const struct operation program_operations[] = {
    OPERATION(5, set_named_uniform),
    OPERATION(3, bind_blocks),
    OPERATION(3, choose_subroutines),
    OPERATIONS_END,
};

static void set_uniform(void) {
    if (get_integer(GL_CURRENT_PROGRAM))
        glUniform4fv(TINT_LOCATION, 1, random_vector(0, 1));
}

static void set_constant(void) {
    const GLfloat *values = random_vector(0, 1);
    if (!is_compatibility && random_chance(40))
        glVertexAttribL4d(ATTRIBUTE_DOUBLE, values[0] / 3.0, values[1], 0, 1);
    else if (random_chance(50))
        glVertexAttrib3d(ATTRIBUTE_COLOR, values[0], values[1], values[2]);
    else
        glVertexAttrib4Nub(ATTRIBUTE_COLOR, values[0] * 255, values[1] * 255, 9, 200);
}

const struct operation program_settings[] = {
    OPERATION(6, use_program),
    OPERATION(3, set_uniform),
    OPERATION(4, set_constant),
    OPERATIONS_END,
};
