#include "core/gl/image_sample.h"
#include "core/gl/buffer.h"
#include "core/gl/own_program.h"
#include "core/api/pixel_codec.h"
#include "core/api/texture_target.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Bounds the memory that one pass takes, on the GPU and here. */
#define STRIP_TEXELS (1 << 18)

static const char shader_template[] =
    "%s%s\n"
    "layout(local_size_x = 64) in;\n"
    "layout(std430, binding = 0) writeonly buffer Out { uvec4 texels[]; };\n"
    "uniform highp %ssampler%s source;\n"
    "uniform ivec4 place;\n" /* first row, layer, sample, width */
    "uniform int level;\n"
    "vec3 direction(ivec2 p) {\n"
    "  vec2 c = (vec2(p) + 0.5) / float(place.w) * 2.0 - 1.0;\n"
    "  int face = place.y %% 6;\n"
    "  float side = face %% 2 == 0 ? 1.0 : -1.0;\n"
    "  return face < 2 ? vec3(side, -c.y, -side * c.x)\n"
    "       : face < 4 ? vec3(c.x, side, side * c.y) : vec3(side * c.x, -c.y, side);\n"
    "}\n"
    "vec4 encode(vec4 c) {\n"
    "  vec3 high = 1.055 * pow(c.rgb, vec3(1.0 / 2.4)) - 0.055;\n"
    "  return vec4(min(mix(high, c.rgb * 12.92, lessThan(c.rgb, vec3(0.0031308))), 1.0), c.a);\n"
    "}\n"
    "void main() {\n"
    "  ivec2 id = ivec2(gl_GlobalInvocationID.xy), p = id + ivec2(0, place.x);\n"
    "  if (p.x < place.w) texels[id.y * place.w + id.x] = %s(%s(%s));\n"
    "}\n";

static const char *fetch_expression(GLenum target, bool is_srgb) {
    switch (target) {
    case GL_TEXTURE_CUBE_MAP:
        return "textureLod(source, direction(p), float(level))";
    case GL_TEXTURE_CUBE_MAP_ARRAY:
        return "textureLod(source, vec4(direction(p), place.y / 6), float(level))";
    case GL_TEXTURE_2D_MULTISAMPLE:
        return "texelFetch(source, p, place.z)";
    case GL_TEXTURE_2D_MULTISAMPLE_ARRAY:
        return "texelFetch(source, ivec3(p, place.y), place.z)";
    /* EXT_texture_sRGB_decode does not apply to texelFetch. */
    case GL_TEXTURE_2D_ARRAY:
        if (is_srgb)
            return "textureLod(source, vec3((vec2(p) + 0.5) / vec2(textureSize(source, level)), "
                   "place.y), float(level))";
        return "texelFetch(source, ivec3(p, place.y), level)";
    case GL_TEXTURE_3D:
        if (is_srgb)
            return "textureLod(source, (vec3(p, place.y) + 0.5) / vec3(textureSize(source, "
                   "level)), "
                   "float(level))";
        return "texelFetch(source, ivec3(p, place.y), level)";
    default:
        if (is_srgb)
            return "textureLod(source, (vec2(p) + 0.5) / vec2(textureSize(source, level)), "
                   "float(level))";
        return "texelFetch(source, p, level)";
    }
}

static GLuint sampling_program(struct image_reader *reader, const struct image *image,
                               enum texel_class class) {
    bool is_srgb = image->row->flags & FORMAT_SRGB;
    uint64_t key = (uint64_t)image->target << 8 | class << 1 | is_srgb;
    if (reader->program && reader->program_key == key)
        return reader->program;
    image_reader_finish(reader);
    bool needs_32 = image->target == GL_TEXTURE_CUBE_MAP_ARRAY ||
                    image->target == GL_TEXTURE_2D_MULTISAMPLE_ARRAY;
    const char *version = !needs_32 ? "310 es" : gl_is_desktop() ? "430" : "320 es";
    bool is_decoded =
        is_srgb && (image->samples || !gl_has_extension("GL_EXT_texture_sRGB_decode"));
    char source[sizeof shader_template + 256];
    snprintf(source, sizeof source, shader_template, "#version ", version,
             class == TEXEL_FLOAT ? ""
             : class == TEXEL_INT ? "i"
                                  : "u",
             texture_target_find(image->target)->sampler,
             class == TEXEL_FLOAT ? "floatBitsToUint" : "uvec4", is_decoded ? "encode" : "",
             fetch_expression(image->target, is_srgb));
    reader->program_key = key;
    return reader->program = own_program_create(&(struct own_program){.compute = source});
}

void image_reader_finish(struct image_reader *reader) {
    if (reader->program)
        gl.DeleteProgram(reader->program);
    reader->program = 0;
    bytes_finish(&reader->level);
}

/* Samples rows into `texels`. Stencil goes to channel 1 and leaves the other channels alone. */
static bool sample_rows(struct image_reader *reader, const struct image *image, bool is_stencil,
                        int first_row, int rows, union texel *texels) {
    GLuint program = sampling_program(
        reader, image, is_stencil ? TEXEL_UINT : pixel_class(image->format, image->type));
    if (!program)
        return false;
    if (image->format == GL_DEPTH_STENCIL)
        gl.TexParameteri(image->target, GL_DEPTH_STENCIL_TEXTURE_MODE,
                         is_stencil ? GL_STENCIL_INDEX : GL_DEPTH_COMPONENT);
    size_t count = (size_t)rows * (size_t)image->width;
    gl.UseProgram(program);
    gl.Uniform1i(gl.GetUniformLocation(program, "source"),
                 gl_integer(GL_ACTIVE_TEXTURE) - GL_TEXTURE0);
    gl.Uniform4i(gl.GetUniformLocation(program, "place"), first_row, image->layer, image->sample,
                 image->width);
    if (!image->samples)
        gl.Uniform1i(gl.GetUniformLocation(program, "level"),
                     image->level - gl_texture_parameter(image->target, GL_TEXTURE_BASE_LEVEL));
    gl.DispatchCompute(((GLuint)image->width + 63) / 64, (GLuint)rows, 1);
    gl.MemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    const union texel *sampled = gl.MapBufferRange(
        GL_SHADER_STORAGE_BUFFER, 0, (GLsizeiptr)(count * sizeof *texels), GL_MAP_READ_BIT);
    for (size_t i = 0; sampled && i < count; i++) {
        if (is_stencil)
            texels[i].u[1] = sampled[i].u[0];
        else
            texels[i] = sampled[i];
    }
    gl.UnmapBuffer(GL_SHADER_STORAGE_BUFFER);
    return !gl_take_error();
}

/* A cube map with a face missing or unlike the others samples black, with no error. */
static bool is_samplable(const struct image *image) {
    for (int face = 0; image->target == GL_TEXTURE_CUBE_MAP && face < 6; face++) {
        struct image other;
        if (!image_describe_texture(&other, image->target, image->name, image->level, face) ||
            other.width != image->width || other.internal_format != image->internal_format)
            return false;
    }
    return image->target != GL_TEXTURE_EXTERNAL_OES && image->target != GL_TEXTURE_BUFFER;
}

static bool sample_strips(struct image_reader *reader, const struct image *image,
                          struct bytes *pixels) {
    size_t row_size = (size_t)image->width * pixel_size(image->format, image->type);
    int strip =
        STRIP_TEXELS / image->width < image->height ? STRIP_TEXELS / image->width : image->height;
    strip = strip < 1 ? 1 : strip < 65535 ? strip : 65535;
    size_t count = (size_t)strip * (size_t)image->width;
    union texel *texels = calloc(count, sizeof *texels);
    bool was_read = texels && bytes_resize(pixels, row_size * (size_t)image->height);
    gl.BufferData(GL_SHADER_STORAGE_BUFFER, (GLsizeiptr)(count * sizeof *texels), NULL,
                  GL_STREAM_READ);
    for (int row = 0; was_read && row < image->height; row += strip) {
        int rows = image->height - row < strip ? image->height - row : strip;
        was_read =
            (image->format == GL_STENCIL_INDEX ||
             sample_rows(reader, image, false, row, rows, texels)) &&
            (!pixel_has_stencil(image->format) ||
             sample_rows(reader, image, true, row, rows, texels)) &&
            pixel_pack(image->format, image->type, texels, (size_t)rows * (size_t)image->width,
                       pixels->data + (size_t)row * row_size);
    }
    free(texels);
    return was_read;
}

bool image_sample(struct image_reader *reader, const struct image *image, struct bytes *pixels) {
    struct borrowed_program borrowed;
    struct indexed_buffer storage = indexed_buffer_get(GL_SHADER_STORAGE_BUFFER, 0);
    if (!is_samplable(image) || !own_program_borrow(&borrowed))
        return false;
    GLuint buffer;
    gl.GenBuffers(1, &buffer);
    gl.BindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, buffer);
    gl_take_error();
    bool was_read = sample_strips(reader, image, pixels);
    buffer_delete_own(buffer);
    indexed_buffer_bind(GL_SHADER_STORAGE_BUFFER, 0, storage);
    own_program_return(&borrowed);
    return was_read;
}
