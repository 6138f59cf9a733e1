// The pool of shaders. They are tiny because llvmpipe compiles them again for each new state.
#include <stdio.h>

#include "operations.h"

static const char preamble[] = "#version 320 es\n"
                               "precision highp float;\n"
                               "precision highp int;\n";

// fract() turns any finite input into something visible. The mask keeps captured words tame.
static const char vertex_source[] =
    "layout(location = 0) in vec4 position;\n"
    "layout(location = 1) in vec4 color;\n"
    "layout(location = 2) in uvec4 tag;\n"
    "layout(std140) uniform Block { vec4 shift; };\n"
    "uniform mat2 turn;\n"
    "uniform int phase;\n"
    "out vec4 shade;\n"
    "out vec3 place;\n"
    "flat out uint word;\n"
    "void main() {\n"
    "    float order = float(gl_VertexID * (gl_VertexID + 3) + gl_InstanceID * 7 + phase);\n"
    "    place = fract(position.xyz + shift.xyz + order * vec3(.377, .613, .141)) * 2.6 - 1.3;\n"
    "    shade = fract(color + float(tag.x & 255u) / 256. + order * vec4(.3, .11, .7, .23));\n"
    "    word = (tag.y + uint(place.x * 4e6 + 6e6)) & 0x007fbfffu | 0x3e800000u;\n"
    "    gl_Position = vec4(place.xy + turn * place.xy * .3, place.z * .7, 1);\n"
    "    gl_PointSize = 4.;\n"
    "}\n";

// Both outputs are written, since a draw buffer that gets no value is undefined.
static const char fragment_template[] = "layout(binding = 0) uniform highp sampler2D base;\n"
                                        "layout(binding = %d) uniform highp %s detail;\n"
                                        "uniform vec4 tints[2];\n"
                                        "in vec4 shade;\n"
                                        "in vec3 place;\n"
                                        "layout(location = 0) out vec4 first;\n"
                                        "layout(location = 1) out vec4 second;\n"
                                        "void main() {\n"
                                        "    vec4 texels = texture(base, place.xy) + %s;\n"
                                        "    first = fract(texels * .4 + shade * .6 + tints[0]);\n"
                                        "    second = first.gbra * .7 + tints[1] * .3;\n"
                                        "}\n";

static const char compute_source[] =
    "layout(local_size_x = 16) in;\n"
    "layout(std430, binding = 1) buffer Words { uint words[]; };\n"
    "uniform uint salt;\n"
    "void main() {\n"
    "    uint i = gl_GlobalInvocationID.x;\n"
    "    words[i] = (words[i] * 40503u + salt + i) & 0x80ffbfffu | 0x3e000000u;\n"
    "}\n";

static const struct material materials[] = {
    {"sampler2D", "texture(detail, place.yz)", UNIT_DETAIL, SHAPE_2D, AS_FLOAT},
    {"sampler3D", "texture(detail, place)", UNIT_DETAIL, SHAPE_3D, AS_FLOAT},
    {"sampler2DArray", "texture(detail, place * vec3(1, 1, 3))", UNIT_DETAIL, SHAPE_ARRAY,
     AS_FLOAT},
    {"samplerCube", "textureLod(detail, place + 1e-3, shade.x)", UNIT_DETAIL, SHAPE_CUBE, AS_FLOAT},
    {"usampler2D", "vec4(texture(detail, place.xy) & 255u) / 255.", UNIT_UNSIGNED, SHAPE_2D,
     AS_UNSIGNED},
    {"isampler2D", "vec4(texture(detail, place.xy) & 255) / 255.", UNIT_SIGNED, SHAPE_2D,
     AS_SIGNED},
    {"sampler2DShadow", "texture(detail, vec3(place.xy, shade.x))", UNIT_SHADOW, SHAPE_2D,
     AS_SHADOW},
};

const struct material *material_pick(void) {
    return &materials[random_below(LENGTH(materials))];
}

// The shader is deleted at once, and so lives exactly as long as it is attached.
static void attach(GLuint program, GLenum stage, const char *source) {
    const char *strings[] = {preamble, source};
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, LENGTH(strings), strings, NULL);
    glCompileShader(shader);
    GLint compiled = GL_FALSE;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (!compiled) {
        char log[1024] = "";
        glGetShaderInfoLog(shader, sizeof(log), NULL, log);
        fail("a shader does not compile: %s", log);
    }
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

void shaders_attach_graphics(GLuint program, const struct material *material) {
    char fragment_source[1024];
    snprintf(fragment_source, sizeof(fragment_source), fragment_template, (int)material->unit,
             material->sampler_type, material->expression);
    attach(program, GL_VERTEX_SHADER, vertex_source);
    attach(program, GL_FRAGMENT_SHADER, fragment_source);
}

void shaders_attach_compute(GLuint program) {
    attach(program, GL_COMPUTE_SHADER, compute_source);
}
