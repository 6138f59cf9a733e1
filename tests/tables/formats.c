#include "core/api/enum_names.h"
#include "core/gl/image.h"
#include "core/gl/own_program.h"
#include "core/api/pixel_codec.h"
#include "core/api/texture_target.h"
#include "tests/tables/tables.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Odd, so that rows need padding and compressed blocks overhang. */
#define SIDE 13
#define LEVELS 4
#define LAYERS 6
#define SAMPLES 4

static const struct kind {
    const char *name;
    GLenum target;
    bool is_immutable, is_renderbuffer;
    const char *fetch; /* of the texel at p, in level l and layer or sample z */
} kinds[] = {
    {"mutable", GL_TEXTURE_2D, false, false, "texelFetch(s, p, l)"},
    {"immutable", GL_TEXTURE_2D, true, false, "texelFetch(s, p, l)"},
    {"array", GL_TEXTURE_2D_ARRAY, false, false, "texelFetch(s, ivec3(p, z), l)"},
    {"volume", GL_TEXTURE_3D, true, false, "texelFetch(s, ivec3(p, z % max(6 >> l, 1)), l)"},
    {"cube", GL_TEXTURE_CUBE_MAP, false, false, "textureLod(s, ray, float(l))"},
    {"cube_array", GL_TEXTURE_CUBE_MAP_ARRAY, true, false, "textureLod(s, vec4(ray, 0), float(l))"},
    {"renderbuffer", GL_TEXTURE_2D, true, true, "texelFetch(s, p, 0)"},
    {"multisample", GL_TEXTURE_2D_MULTISAMPLE, true, false, "texelFetch(s, p, z % 4)"},
    {"multisample_renderbuffer", GL_TEXTURE_2D_MULTISAMPLE, true, true, "texelFetch(s, p, z % 4)"},
};

static const struct pixel_format *row;
static GLuint made[COUNT_OF(kinds)];

/* Unsized formats take their storage from the type, so they come in more kinds than the table's. */
static const struct {
    const char *name;
    struct pixel_format row;
} variants[] = {
    {"RGB_565", {GL_RGB, GL_RGB, GL_UNSIGNED_SHORT_5_6_5, FORMAT_UNSIZED, 0, 0, 0}},
    {"RGBA_4444", {GL_RGBA, GL_RGBA, GL_UNSIGNED_SHORT_4_4_4_4, FORMAT_UNSIZED, 0, 0, 0}},
    {"RGBA_5551", {GL_RGBA, GL_RGBA, GL_UNSIGNED_SHORT_5_5_5_1, FORMAT_UNSIZED, 0, 0, 0}},
    {"RGBA_2101010", {GL_RGBA, GL_RGBA, GL_UNSIGNED_INT_2_10_10_10_REV, FORMAT_UNSIZED, 0, 0, 0}},
    {"RGB_2101010", {GL_RGB, GL_RGB, GL_UNSIGNED_INT_2_10_10_10_REV, FORMAT_UNSIZED, 0, 0, 0}},
    {"RGBA_half", {GL_RGBA, GL_RGBA, GL_HALF_FLOAT_OES, FORMAT_UNSIZED, 0, 0, 0}},
    {"RGB_float", {GL_RGB, GL_RGB, GL_FLOAT, FORMAT_UNSIZED, 0, 0, 0}},
    {"RED_half", {GL_RED, GL_RED, GL_HALF_FLOAT_OES, FORMAT_UNSIZED, 0, 0, 0}},
    {"RG_float", {GL_RG, GL_RG, GL_FLOAT, FORMAT_UNSIZED, 0, 0, 0}},
    {"DEPTH_short",
     {GL_DEPTH_COMPONENT, GL_DEPTH_COMPONENT, GL_UNSIGNED_SHORT, FORMAT_UNSIZED, 0, 0, 0}},
};

void formats_list(void) {
    for (size_t i = 0; i < pixel_format_count; i++) {
        if (!(pixel_formats[i].flags & FORMAT_DESKTOP))
            puts(enum_name(NULL, pixel_formats[i].internal_format));
    }
    for (size_t i = 0; i < COUNT_OF(variants); i++)
        puts(variants[i].name);
}

static uint32_t next_random(void) {
    static uint32_t state = 1;
    return (state = state * 1664525u + 1013904223u) >> 8;
}

/* Random bits, but for NaNs, which need not survive sampling, and depths outside 0 to 1. */
static const void *noise(void) {
    static union {
        uint8_t bytes[SIDE * SIDE * LAYERS * 16];
        uint32_t words[SIDE * SIDE * LAYERS * 4];
        float floats[SIDE * SIDE * LAYERS * 4];
    } data;
    for (size_t i = 0; i < sizeof data; i++)
        data.bytes[i] = (uint8_t)(next_random() >> 8);
    for (size_t i = 0; !row->block_size && i < COUNT_OF(data.words); i++) {
        if (row->type == GL_HALF_FLOAT || row->type == GL_HALF_FLOAT_OES)
            data.words[i] &= ~0x04000400u;
        else if (row->type == GL_UNSIGNED_INT_10F_11F_11F_REV)
            data.words[i] &= ~(1u << 6 | 1u << 17 | 1u << 27);
        else if (row->type == GL_FLOAT ||
                 (row->type == GL_FLOAT_32_UNSIGNED_INT_24_8_REV && i % 2 == 0))
            data.floats[i] =
                (float)next_random() / (1 << 24) * (pixel_has_depth(row->format) ? 1 : -37.3f);
    }
    return &data;
}

const void *formats_noise(const struct pixel_format *format) {
    row = format;
    return noise();
}

static GLenum allocated_format(void) {
    return row->flags & FORMAT_UNSIZED ? row->format : row->internal_format;
}

static void fill_image(const struct kind *kind, GLenum face, int level, int side, int layers) {
    GLenum internal = allocated_format();
    GLsizei size =
        row->block_size ? (GLsizei)pixel_format_compressed_size(row, side, side) * layers : 0;
    bool is_layered = texture_target_find(kind->target)->is_layered;
    if (size && is_layered && kind->is_immutable)
        gl.CompressedTexSubImage3D(face, level, 0, 0, 0, side, side, layers, internal, size,
                                   noise());
    else if (size && is_layered)
        gl.CompressedTexImage3D(face, level, internal, side, side, layers, 0, size, noise());
    else if (size && kind->is_immutable)
        gl.CompressedTexSubImage2D(face, level, 0, 0, side, side, internal, size, noise());
    else if (size)
        gl.CompressedTexImage2D(face, level, internal, side, side, 0, size, noise());
    else if (is_layered && kind->is_immutable)
        gl.TexSubImage3D(face, level, 0, 0, 0, side, side, layers, row->format, row->type, noise());
    else if (is_layered)
        gl.TexImage3D(face, level, (GLint)internal, side, side, layers, 0, row->format, row->type,
                      noise());
    else if (kind->is_immutable)
        gl.TexSubImage2D(face, level, 0, 0, side, side, row->format, row->type, noise());
    else
        gl.TexImage2D(face, level, (GLint)internal, side, side, 0, row->format, row->type, noise());
}

static GLuint new_texture(const struct kind *kind, GLsizei levels) {
    const struct texture_target *target = texture_target_find(kind->target);
    GLuint texture;
    gl.GenTextures(1, &texture);
    gl.BindTexture(kind->target, texture);
    if (target->is_multisample) {
        (gl_is_desktop() ? gl.TexImage2DMultisample : gl.TexStorage2DMultisample)(
            kind->target, SAMPLES, row->internal_format, SIDE, SIDE, GL_TRUE);
        return texture;
    }
    gl.TexParameteri(kind->target, GL_TEXTURE_MIN_FILTER, GL_NEAREST_MIPMAP_NEAREST);
    gl.TexParameteri(kind->target, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    if (kind->is_immutable && target->is_layered)
        gl.TexStorage3D(kind->target, levels, row->internal_format, SIDE, SIDE, LAYERS);
    else if (kind->is_immutable)
        gl.TexStorage2D(kind->target, levels, row->internal_format, SIDE, SIDE);
    return texture;
}

static const char *type_prefix(bool is_stencil) {
    enum texel_class class = is_stencil ? TEXEL_UINT : pixel_class(row->format, row->type);
    return class == TEXEL_FLOAT ? "" : class == TEXEL_INT ? "i" : "u";
}

static void use_fragment_shader(const char *source) {
    GLuint program = own_program_create(&(struct own_program){
        .vertex = "#version 320 es\nvoid main() { gl_Position = vec4(vec2(gl_VertexID & 1, "
                  "gl_VertexID >> 1) * 4.0 - 1.0, 0, 1); }",
        .fragment = source});
    if (!program)
        exit(3);
    gl.UseProgram(program);
}

/* Gives each sample of the bound framebuffer's one attachment values of its own. */
static void render_samples(void) {
    char source[512];
    const char *prefix = type_prefix(false);
    snprintf(source, sizeof source,
             "#version 320 es\nprecision highp float; precision highp int; uniform float seed; out "
             "%svec4 c;\n"
             "void main() { vec4 v = fract(sin(gl_FragCoord.xyxy * vec4(1.3, 2.7, 3.1, 4.3) + "
             "gl_FragCoord.yxyx + seed) * 437.5);"
             "c = %svec4(v * %s); gl_FragDepth = v.x; if (seed > 9.0 && v.y < 0.5) discard; }",
             prefix, prefix, *prefix ? "3.9" : "1.0");
    use_fragment_shader(source);
    const GLenum switches[] = {GL_SAMPLE_MASK, GL_DEPTH_TEST, GL_STENCIL_TEST};
    for (size_t i = 0; i < COUNT_OF(switches); i++)
        gl.Enable(switches[i]);
    gl.DepthFunc(GL_ALWAYS);
    gl.StencilOp(GL_REPLACE, GL_REPLACE, GL_REPLACE);
    for (int pass = 0; pass < 2 * SAMPLES; pass++) {
        gl.SampleMaski(0, 1u << pass % SAMPLES);
        gl.StencilFunc(GL_ALWAYS, (GLint)(next_random() & 0xff), 0xff);
        gl.Uniform1f(gl.GetUniformLocation((GLuint)gl_integer(GL_CURRENT_PROGRAM), "seed"),
                     (float)(pass < SAMPLES ? pass : pass + 10));
        gl.DrawArrays(GL_TRIANGLES, 0, 3);
    }
    for (size_t i = 0; i < COUNT_OF(switches); i++)
        gl.Disable(switches[i]);
    gl.UseProgram(0);
}

static GLuint make_rendered(const struct kind *kind) {
    struct image image = {.target = kind->is_renderbuffer ? GL_RENDERBUFFER : kind->target,
                          .format = row->format};
    GLuint framebuffer, texture = new_texture(kind, 1);
    image.name = texture;
    if (kind->is_renderbuffer) {
        gl.GenRenderbuffers(1, &image.name);
        gl.BindRenderbuffer(GL_RENDERBUFFER, image.name);
        gl.RenderbufferStorageMultisample(GL_RENDERBUFFER,
                                          kind->target == GL_TEXTURE_2D ? 0 : SAMPLES,
                                          row->internal_format, SIDE, SIDE);
        gl.CopyImageSubData(image.name, GL_RENDERBUFFER, 0, 0, 0, 0, texture, kind->target, 0, 0, 0,
                            0, 0, 0, 0);
    }
    gl.GenFramebuffers(1, &framebuffer);
    gl.BindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    image_attach(&image, GL_FRAMEBUFFER);
    render_samples();
    gl.BindFramebuffer(GL_FRAMEBUFFER, 0);
    return image.name;
}

static GLuint make_uploaded(const struct kind *kind) {
    GLuint texture = new_texture(kind, LEVELS);
    for (int level = 0; level < LEVELS; level++) {
        int layers = !texture_target_find(kind->target)->is_layered ? 1
                     : kind->target == GL_TEXTURE_3D                ? LAYERS >> level
                                                                    : LAYERS;
        for (int face = 0; face < (kind->target == GL_TEXTURE_CUBE_MAP ? 6 : 1); face++)
            fill_image(kind, texture_face_target(kind->target, face), level, SIDE >> level,
                       layers ? layers : 1);
    }
    return texture;
}

void formats_prepare(const char *name) {
    for (size_t i = 0; i < pixel_format_count; i++) {
        const char *known = enum_name(NULL, pixel_formats[i].internal_format);
        row = known && strcmp(name, known) == 0 ? &pixel_formats[i] : row;
    }
    for (size_t i = 0; i < COUNT_OF(variants); i++)
        row = strcmp(name, variants[i].name) == 0 ? &variants[i].row : row;
    if (!row)
        exit(2);
    gl.PixelStorei(GL_UNPACK_ALIGNMENT, 1);
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        /* desktop_formats.c has the rest, but it cannot tell whether blocks are read rightly. */
        if (gl_is_desktop() && !texture_target_find(kinds[i].target)->is_multisample &&
            !(row->block_size && !kinds[i].is_immutable))
            continue;
        bool is_rendered =
            kinds[i].is_renderbuffer || texture_target_find(kinds[i].target)->is_multisample;
        GLuint name = is_rendered ? make_rendered(&kinds[i]) : make_uploaded(&kinds[i]);
        gl.BindTexture(kinds[i].target, 0);
        if (!gl_take_error() && (made[i] = name))
            puts(kinds[i].name);
    }
    gl.BindRenderbuffer(GL_RENDERBUFFER, 0);
}

/* A band of the window for each kind: a tile for each layer, and the levels hashed together. */
static void show(size_t index, bool is_stencil) {
    const struct kind *kind = &kinds[index];
    const char *prefix = type_prefix(is_stencil);
    char source[1400];
    snprintf(
        source, sizeof source,
        "#version 320 es\nprecision highp float; precision highp int; uniform highp %ssampler%s s; "
        "out vec4 c;\n"
        "void main() { ivec2 at = ivec2(gl_FragCoord.xy); int z = at.x / 13 %% 6; uint h = 0u;\n"
        "for (int l = 0; l < 4; l++) { int side = 13 >> l; ivec2 p = (at %% ivec2(13, 21)) %% "
        "side;\n"
        "vec2 q = (vec2(p) + 0.5) / float(side) * 2.0 - 1.0; vec3 ray = vec3(z %% 2 * 2 - 1, q);\n"
        "ray = z < 2 ? ray : z < 4 ? ray.yxz : ray.yzx; uvec4 v = %s(%s);\n"
        "for (int i = 0; i < 4; i++) { h = (h ^ v[i]) * 2654435761u; h ^= h >> 15; } }\n"
        "c = unpackUnorm4x8(h); }",
        prefix, texture_target_find(kind->target)->sampler, *prefix ? "uvec4" : "floatBitsToUint",
        kind->fetch);
    use_fragment_shader(source);
    if (row->format == GL_DEPTH_STENCIL)
        gl.TexParameteri(kind->target, GL_DEPTH_STENCIL_TEXTURE_MODE,
                         is_stencil ? GL_STENCIL_INDEX : GL_DEPTH_COMPONENT);
    gl.Viewport(is_stencil ? 78 : 0, (GLint)index * 21, 78, 13);
    gl.DrawArrays(GL_TRIANGLES, 0, 3);
}

void formats_draw(void) {
    gl.Clear(GL_COLOR_BUFFER_BIT);
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (!made[i])
            continue;
        if (kinds[i].is_renderbuffer)
            gl.CopyImageSubData(made[i], GL_RENDERBUFFER, 0, 0, 0, 0, new_texture(&kinds[i], 1),
                                kinds[i].target, 0, 0, 0, 0, SIDE, SIDE, 1);
        else
            gl.BindTexture(kinds[i].target, made[i]);
        if (row->format != GL_STENCIL_INDEX)
            show(i, false);
        if (pixel_has_stencil(row->format))
            show(i, true);
    }
}
