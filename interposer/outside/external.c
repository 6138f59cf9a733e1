/* Reads an external texture, which can only be sampled and does not tell its size or format. */
#include "core/gl/buffer.h"
#include "core/gl/own_program.h"
#include "core/api/pixel_codec.h"
#include "interposer/common/loader.h"
#include "interposer/outside/outside.h"
#include "interposer/save/objects.h"
#include <stdio.h>

#define STRIP_TEXELS (1 << 20)
#define MAX_SIDE 16384

/* In the shader's order. The first that holds every texel exactly is the one stored. */
static const GLenum formats[] = {GL_RGBA8, GL_RGB10_A2, GL_RGBA16F, GL_RGBA16_EXT};

struct header {
    GLuint misfits; /* a bit for each format that cannot hold some texel */
    GLint width, height, unused;
};

static const char shader_template[] =
    "#version 310 es\n%s\n"
    "layout(local_size_x = 64) in;\n"
    "layout(std430, binding = 0) buffer Out { uint misfits; int size[3]; uint words[]; };\n"
    "uniform highp samplerExternalOES source;\n"
    "uniform ivec4 place;\n" /* width, height, first row, format */
    "uint misfit(vec4 c, vec4 steps, uint bit) {\n"
    "  vec4 error = abs(c * steps - round(clamp(c, 0.0, 1.0) * steps));\n"
    "  return any(greaterThan(error, steps * 3e-7)) ? bit : 0u;\n"
    "}\n"
    "void main() {\n"
    "  ivec2 id = ivec2(gl_GlobalInvocationID.xy), whole = SIZE;\n"
    "  if (id == ivec2(0)) { size[0] = whole.x; size[1] = whole.y; }\n"
    "  if (id.x >= place.x) return;\n"
    "  vec4 c = SAMPLE(source, (vec2(id.x, id.y + place.z) + 0.5) / vec2(place.xy));\n"
    "  const vec4 tens = vec4(1023, 1023, 1023, 3);\n"
    "  uvec2 halves = uvec2(packHalf2x16(c.rg), packHalf2x16(c.ba));\n"
    "  uint found = misfit(c, vec4(255), 1u) | misfit(c, tens, 2u) | misfit(c, vec4(65535), 8u);\n"
    "  if (vec4(unpackHalf2x16(halves.x), unpackHalf2x16(halves.y)) != c) found |= 4u;\n"
    "  if ((found & ~misfits) != 0u) atomicOr(misfits, found);\n"
    "  int at = id.y * place.x + id.x;\n"
    "  uvec4 t = uvec4(round(c * tens));\n"
    "  if (place.w < 2) {\n"
    "    words[at] = place.w == 0 ? packUnorm4x8(c) : t.r | t.g << 10 | t.b << 20 | t.a << 30;\n"
    "    return;\n"
    "  }\n"
    "  if (place.w == 3) halves = uvec2(packUnorm2x16(c.rg), packUnorm2x16(c.ba));\n"
    "  words[2 * at] = halves.x;\n"
    "  words[2 * at + 1] = halves.y;\n"
    "}\n";

/* Kept for the group's life, since a camera is read in every frame. */
static GLuint reading_program(void) {
    static const char *const preambles[] = {
        "#extension GL_OES_EGL_image_external_essl3 : require\n"
        "#define SIZE textureSize(source, 0)\n#define SAMPLE texture",
        /* NVIDIA's own samples use the older extension like this. */
        "#extension GL_OES_EGL_image_external : require\n"
        "#define SIZE ivec2(0)\n#define SAMPLE texture2D"};
    GLuint *program = &this_thread.context->group->external_reader;
    char source[sizeof shader_template + 256];
    for (size_t i = 0; !*program && i < COUNT_OF(preambles); i++) {
        snprintf(source, sizeof source, shader_template, preambles[i]);
        *program = own_program_create(&(struct own_program){.compute = source});
    }
    return *program;
}

/* Appends `rows` rows in formats[format], and adds to `header`. */
static bool sample_rows(GLuint program, const struct image *image, int format, int first, int rows,
                        struct header *header, struct bytes *pixels) {
    size_t size = (size_t)image->width * (size_t)rows * (format < 2 ? 4 : 8);
    gl_take_error();
    gl.BufferData(GL_SHADER_STORAGE_BUFFER, (GLsizeiptr)(sizeof *header + size), NULL,
                  GL_STREAM_READ);
    gl.BufferSubData(GL_SHADER_STORAGE_BUFFER, 0, sizeof *header, header);
    gl.Uniform4i(gl.GetUniformLocation(program, "place"), image->width, image->height, first,
                 format);
    gl.DispatchCompute(((GLuint)image->width + 63) / 64, (GLuint)rows, 1);
    gl.MemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    const struct header *result = gl.MapBufferRange(
        GL_SHADER_STORAGE_BUFFER, 0, (GLsizeiptr)(sizeof *header + size), GL_MAP_READ_BIT);
    if (result) {
        *header = *result;
        bytes_append(pixels, result + 1, size);
        gl.UnmapBuffer(GL_SHADER_STORAGE_BUFFER);
    }
    return result && !gl_take_error() && !pixels->failed;
}

static bool sample_whole(GLuint program, struct image *image, int format, struct header *header,
                         struct bytes *pixels) {
    int strip = STRIP_TEXELS / image->width;
    image->row = pixel_format_find(image->internal_format = formats[format]);
    image->format = image->row->format;
    image->type = image->row->type;
    bytes_resize(pixels, 0);
    for (int first = 0; first < image->height; first += strip) {
        if (!sample_rows(program, image, format, first,
                         image->height - first < strip ? image->height - first : strip, header,
                         pixels))
            return false;
    }
    return true;
}

/* For QUIRK_EXTERNAL_HEIGHT_ZERO. That driver checks a clear's bounds before its format, so an
 * empty clear with no format tells by its error whether a corner lies inside. */
static int side_by_errors(GLuint name, bool is_height) {
    PFNGLCLEARTEXSUBIMAGEEXTPROC clear =
        gl_has_extension("GL_EXT_clear_texture")
            ? (PFNGLCLEARTEXSUBIMAGEEXTPROC)loader_real(CALL_glClearTexSubImageEXT)
            : NULL;
    int inside = 0, outside = MAX_SIDE + 2;
    while (clear && outside - inside > 1) {
        int middle = (inside + outside) / 2;
        clear(name, 0, is_height ? 0 : middle, is_height ? middle : 0, 0, 0, 0, 0, GL_NONE, GL_NONE,
              NULL);
        *(gl_take_error() == GL_INVALID_ENUM ? &inside : &outside) = middle;
    }
    return inside <= MAX_SIDE ? inside : 0;
}

static bool is_size(int width, int height) {
    return width > 0 && height > 0 && width <= MAX_SIDE && height <= MAX_SIDE;
}

static bool sample_texture(GLuint program, GLuint sampler, const struct outside_source *source,
                           struct image *image, struct bytes *pixels) {
    struct header header = {0};
    if (!sample_whole(program, image, 0, &header, pixels))
        return false;
    if (!is_size(header.width, header.height))
        header = (struct header){.width = source->width, .height = source->height};
    if (!is_size(header.width, header.height))
        header = (struct header){.width = side_by_errors(image->name, false),
                                 .height = side_by_errors(image->name, true)};
    /* With no image it samples as opaque black, which one texel says as well. */
    if (!is_size(header.width, header.height))
        return *(const GLuint *)pixels->data == 0xff000000;
    image->width = header.width;
    image->height = header.height;
    if (!sample_whole(program, image, 0, &header, pixels))
        return false;
    for (int format = 0; format < (int)COUNT_OF(formats); format++) {
        if (!(header.misfits >> format & 1))
            return !format || sample_whole(program, image, format, &header, pixels);
    }
    /* The driver converts from YUV. The program's own filter decides how chroma is spread. */
    stream_object_notice(NOTICE_STORED_CONVERTED, OBJECT_TEXTURE, image->name);
    GLint filter = gl_texture_parameter(GL_TEXTURE_EXTERNAL_OES, GL_TEXTURE_MAG_FILTER);
    gl.SamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER, filter);
    gl.SamplerParameteri(sampler, GL_TEXTURE_MAG_FILTER, filter);
    return filter == GL_NEAREST || sample_whole(program, image, 0, &header, pixels);
}

static GLuint bind_nearest_sampler(GLuint unit) {
    GLuint sampler;
    gl.GenSamplers(1, &sampler);
    gl.SamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    gl.SamplerParameteri(sampler, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    gl.SamplerParameteri(sampler, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    gl.SamplerParameteri(sampler, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    gl.BindSampler(unit, sampler);
    return sampler;
}

static void exchange_swizzle(GLint swizzle[4]) {
    for (GLenum i = 0; i < 4; i++) {
        GLint old = gl_texture_parameter(GL_TEXTURE_EXTERNAL_OES, GL_TEXTURE_SWIZZLE_R + i);
        if (old != swizzle[i])
            gl.TexParameteri(GL_TEXTURE_EXTERNAL_OES, GL_TEXTURE_SWIZZLE_R + i, swizzle[i]);
        swizzle[i] = old;
    }
}

/* On the program's own unit: binding the texture again could show a newer picture than it sees. */
bool outside_read_external(const struct use *use, const struct outside_source *source,
                           struct image *image, struct bytes *pixels) {
    struct borrowed_program borrowed;
    struct bindings bindings;
    struct indexed_buffer storage = indexed_buffer_get(GL_SHADER_STORAGE_BUFFER, 0);
    GLint swizzle[4] = {GL_RED, GL_GREEN, GL_BLUE, GL_ALPHA};
    GLuint program = reading_program(), buffer;
    if (!program || !own_program_borrow(&borrowed))
        return false;
    *image =
        (struct image){GL_TEXTURE_EXTERNAL_OES, use->name, .width = 1, .height = 1, .layers = 1};
    bindings_enter(&bindings);
    gl.ActiveTexture(GL_TEXTURE0 + use->unit);
    GLuint old_sampler = (GLuint)gl_integer(GL_SAMPLER_BINDING),
           sampler = bind_nearest_sampler(use->unit);
    exchange_swizzle(swizzle);
    gl.GenBuffers(1, &buffer);
    gl.BindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, buffer);
    gl.UseProgram(program);
    gl.Uniform1i(gl.GetUniformLocation(program, "source"), (GLint)use->unit);
    bool was_read = sample_texture(program, sampler, source, image, pixels);
    gl.DeleteBuffers(1, &buffer);
    indexed_buffer_bind(GL_SHADER_STORAGE_BUFFER, 0, storage);
    exchange_swizzle(swizzle);
    gl.BindSampler(use->unit, old_sampler);
    gl.DeleteSamplers(1, &sampler);
    bindings_leave(&bindings);
    own_program_return(&borrowed);
    return was_read;
}
