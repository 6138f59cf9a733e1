#include "replay/player/image_write.h"
#include "core/gl/own_program.h"
#include "core/api/pixel_codec.h"
#include "core/api/texture_target.h"
#include <stdio.h>

static void upload_blocks(const struct image *image, GLenum face, int dimensions, const void *data,
                          GLsizei size) {
    if (dimensions == 3)
        gl.CompressedTexSubImage3D(face, image->level, 0, 0, image->layer, image->width,
                                   image->height, 1, image->internal_format, size, data);
    else
        gl.CompressedTexSubImage2D(face, image->level, 0, 0, image->width, image->height,
                                   image->internal_format, size, data);
}

static bool upload(const struct image *image, const void *data, size_t size) {
    GLenum face = texture_face_target(image->target, image->layer);
    const struct texture_target *target = texture_target_find(image->target);
    gl.BindTexture(image->target, image->name);
    /* Offsets count from inside a border, which the layers of an array do not have. */
    GLint edge =
        gl_has_fixed_function() ? -gl_level_parameter(face, image->level, GL_TEXTURE_BORDER) : 0;
    gl_take_error();
    if (!image->format)
        upload_blocks(image, face, target->dimensions, data, (GLsizei)size);
    else if (target->dimensions == 3)
        gl.TexSubImage3D(face, image->level, edge, edge,
                         image->target == GL_TEXTURE_3D && image->layer >= 0 ? image->layer + edge
                                                                             : image->layer,
                         image->width, image->height, 1, image->format, image->type, data);
    else if (target->dimensions == 2)
        gl.TexSubImage2D(face, image->level, edge, target->is_layered ? image->layer : edge,
                         image->width, image->height, image->format, image->type, data);
    else
        gl.TexSubImage1D(face, image->level, edge, image->width, image->format, image->type, data);
    return !gl_take_error();
}

/* Covers the target with a fragment shader whose `statement` uses the source's `texel`. */
static GLuint use_copy_program(const char *prefix, const char *statement) {
    char fragment[512];
    snprintf(fragment, sizeof fragment,
             "#version 310 es\nprecision highp float; precision highp int;\n"
             "uniform highp %ssampler2D source; uniform uint bit; out %svec4 color;\n"
             "void main() { %svec4 texel = texelFetch(source, ivec2(gl_FragCoord.xy), 0); %s }",
             prefix, prefix, prefix, statement);
    GLuint program =
        own_program_create(&(struct own_program){.vertex = OWN_COVER_SHADER, .fragment = fragment});
    gl.UseProgram(program);
    gl.Uniform1i(gl.GetUniformLocation(program, "source"),
                 gl_integer(GL_ACTIVE_TEXTURE) - GL_TEXTURE0);
    gl.DeleteProgram(program);
    return program;
}

/* A shader cannot write stencil, so it discards where a bit is 0, once for each bit. */
static void draw_stencil(const struct image *source) {
    if (source->format == GL_DEPTH_STENCIL)
        gl.TexParameteri(GL_TEXTURE_2D, GL_DEPTH_STENCIL_TEXTURE_MODE, GL_STENCIL_INDEX);
    GLint bit =
        gl.GetUniformLocation(use_copy_program("u", "if ((texel.r & bit) != bit) discard;"), "bit");
    gl.Enable(GL_STENCIL_TEST);
    gl.StencilOp(GL_REPLACE, GL_REPLACE, GL_REPLACE);
    for (GLuint mask = 0; mask < 256; mask = mask ? mask << 1 : 1) {
        gl.StencilFunc(GL_ALWAYS, (GLint)mask, 0xff);
        gl.StencilMask(mask ? mask : 0xff);
        gl.Uniform1ui(bit, mask);
        gl.DrawArrays(GL_TRIANGLES, 0, 3);
    }
    gl.Disable(GL_STENCIL_TEST);
}

static bool draw_samples(const struct image *source, GLbitfield samples) {
    static const char *const prefixes[] = {
        [TEXEL_FLOAT] = "", [TEXEL_INT] = "i", [TEXEL_UINT] = "u"};
    bool is_color = image_buffer_bits(source) == GL_COLOR_BUFFER_BIT;
    GLuint vertex_array;
    /* A core context draws nothing without one. */
    gl.GenVertexArrays(1, &vertex_array);
    gl.BindVertexArray(vertex_array);
    if (gl_context_kind().profile == PROFILE_COMPATIBILITY)
        gl.ClampColor(GL_CLAMP_FRAGMENT_COLOR, GL_FALSE);
    gl.Viewport(0, 0, source->width, source->height);
    gl.Disable(GL_DITHER);
    gl.Enable(GL_SAMPLE_MASK);
    gl.SampleMaski(0, samples);
    gl.ColorMask(is_color, is_color, is_color, is_color);
    if (is_color) {
        use_copy_program(prefixes[pixel_class(source->format, source->type)], "color = texel;");
        gl.DrawArrays(GL_TRIANGLES, 0, 3);
    }
    if (pixel_has_depth(source->format)) {
        use_copy_program("", "gl_FragDepth = texel.r;");
        gl.Enable(GL_DEPTH_TEST);
        gl.DepthFunc(GL_ALWAYS);
        gl.DrawArrays(GL_TRIANGLES, 0, 3);
        gl.Disable(GL_DEPTH_TEST);
    }
    if (pixel_has_stencil(source->format))
        draw_stencil(source);
    gl.ColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    gl.Disable(GL_SAMPLE_MASK);
    bool has_run = gl_integer(GL_CURRENT_PROGRAM);
    gl.UseProgram(0);
    gl.DeleteVertexArrays(1, &vertex_array);
    return !gl_take_error() && has_run;
}

static bool transfer(const struct image *source, const struct image *image, GLbitfield samples) {
    bool is_window = image->target == GL_FRAMEBUFFER_DEFAULT;
    GLuint framebuffers[2];
    gl.GenFramebuffers(2, framebuffers);
    gl.BindFramebuffer(GL_DRAW_FRAMEBUFFER, is_window ? 0 : framebuffers[0]);
    if (!is_window)
        image_attach(image, GL_DRAW_FRAMEBUFFER);
    bool is_multisample = gl_integer(GL_SAMPLE_BUFFERS), was_moved = false;
    /* The bytes are already encoded, and a second conversion could round them. */
    gl.Disable(GL_FRAMEBUFFER_SRGB_EXT);
    bool is_raw = !gl_take_error();
    if (!is_multisample) {
        gl.BindFramebuffer(GL_READ_FRAMEBUFFER, framebuffers[1]);
        image_attach(source, GL_READ_FRAMEBUFFER);
        was_moved = image_blit(source);
    }
    /* Only what sampling decodes is encoded again. NVIDIA's driver calls an sRGB window linear. */
    if (is_raw && source->row->flags & FORMAT_SRGB)
        gl.Enable(GL_FRAMEBUFFER_SRGB_EXT);
    if (!was_moved)
        was_moved = draw_samples(source, is_multisample ? samples : ~0u);
    if (is_raw)
        gl.Enable(GL_FRAMEBUFFER_SRGB_EXT);
    gl.DeleteFramebuffers(2, framebuffers);
    return was_moved;
}

bool image_write_spread(const struct image *plain, const struct image *samples) {
    struct image source;
    /* A copy has no filter, swizzle or level of the program's in the way. */
    bool was_moved = image_create_scratch(plain, &source) && transfer(plain, &source, ~0u) &&
                     transfer(&source, samples, ~0u);
    gl.DeleteTextures(1, &source.name);
    return was_moved;
}

static bool transfer_data(const struct image *image, GLbitfield samples, const void *data,
                          size_t size) {
    struct image like = *image, source;
    if (image->type == GL_FLOAT_32_UNSIGNED_INT_24_8_REV ||
        (image->type == GL_FLOAT && pixel_has_depth(image->format)))
        like.internal_format =
            pixel_has_stencil(image->format) ? GL_DEPTH32F_STENCIL8 : GL_DEPTH_COMPONENT32F;
    bool was_moved = image_create_scratch(&like, &source) && upload(&source, data, size) &&
                     transfer(&source, image, samples);
    gl.DeleteTextures(1, &source.name);
    return was_moved;
}

/* Moves each of the depths in `written` one step towards what was wanted. False if none was off. */
static bool nudge_depths(struct bytes *written, const float *wanted, const struct bytes *found,
                         size_t step) {
    bool is_off = false;
    for (size_t i = 0; i < written->size / sizeof(float) && i < found->size / sizeof(float);
         i += step) {
        float error = wanted[i] - ((const float *)found->data)[i];
        float *depth = (float *)written->data + i;
        /* Whole steps can all fall on ties that round to even, so halve them where a float can. */
        float nudge = *depth < 0.5f ? 0x1p-25f : 0x1p-24f;
        *depth += error > 0 ? nudge : error < 0 ? -nudge : 0;
        is_off |= error != 0;
    }
    return is_off;
}

/* False for a window whose samples cannot be read. */
static bool describe_stored(const struct image *image, struct image *stored) {
    if (image->target == GL_RENDERBUFFER)
        return image_describe_renderbuffer(stored, image->name);
    if (image->target != GL_FRAMEBUFFER_DEFAULT)
        return image_describe_texture(stored, image->target, image->name, 0, image->layer);
    gl.BindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    return image_describe_window(stored, pixel_has_depth(image->format) ? GL_DEPTH : GL_BACK,
                                 image->width, image->height) &&
           image_describe_window_samples(stored, gl_integer(GL_SAMPLES));
}

/* A 24-bit depth that a shader reads and writes back can come out a step or two away, so the
 * samples are read again and corrected. */
static bool correct_depths(const struct image *image, GLbitfield samples, const void *data,
                           size_t size) {
    enum {
        ATTEMPTS = 6
    };
    struct image stored;
    struct image_reader reader = {0};
    struct bytes written = {0}, found = {0};
    if (!describe_stored(image, &stored))
        return image->target == GL_FRAMEBUFFER_DEFAULT;
    bool is_sound = true;
    stored.sample = __builtin_ctz(samples);
    bytes_append(&written, data, size);
    for (int attempt = 0;
         is_sound && stored.type == image->type && attempt < ATTEMPTS && !written.failed;
         attempt++) {
        if (!image_read(&reader, &stored, &found) ||
            !nudge_depths(&written, data, &found,
                          pixel_size(image->format, image->type) / sizeof(float)))
            break;
        is_sound = transfer_data(image, samples, written.data, size);
    }
    image_reader_finish(&reader);
    bytes_finish(&written);
    bytes_finish(&found);
    return is_sound;
}

int image_write_sample_count(const struct image *image) {
    struct image stored = {0};
    describe_stored(image, &stored);
    return stored.samples ? stored.samples : 1;
}

/* The depths are turned over here, and the blit turns them back, for QUIRK_WINDOW_DEPTH_ROUNDED. */
static bool write_window_depth(const struct image *image, const uint8_t *data) {
    size_t row_size = (size_t)image->width * pixel_size(image->format, image->type);
    struct image source;
    GLuint framebuffer;
    gl.BindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    if (gl_integer(GL_SAMPLE_BUFFERS))
        return false;
    bool was_moved = image_create_scratch(image, &source);
    for (int row = 0; was_moved && row < image->height; row++)
        gl.TexSubImage2D(GL_TEXTURE_2D, 0, 0, image->height - 1 - row, image->width, 1,
                         image->format, image->type, data + (size_t)row * row_size);
    gl.GenFramebuffers(1, &framebuffer);
    gl.BindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    image_attach(&source, GL_READ_FRAMEBUFFER);
    gl.BlitFramebuffer(0, 0, image->width, image->height, 0, image->height, image->width, 0,
                       image_buffer_bits(image), GL_NEAREST);
    gl.DeleteFramebuffers(1, &framebuffer);
    gl.DeleteTextures(1, &source.name);
    return !gl_take_error() && was_moved;
}

static bool write_indirectly(const struct image *image, GLbitfield samples, const void *data,
                             size_t size) {
    if (!samples || (image->target == GL_FRAMEBUFFER_DEFAULT && pixel_has_depth(image->format) &&
                     write_window_depth(image, data)))
        return true;
    bool is_24_bit = image->internal_format == GL_DEPTH_COMPONENT24 ||
                     image->internal_format == GL_DEPTH24_STENCIL8;
    bool is_sampled = image->type == GL_FLOAT || image->type == GL_FLOAT_32_UNSIGNED_INT_24_8_REV;
    return transfer_data(image, samples, data, size) &&
           (!is_24_bit || !is_sampled || correct_depths(image, samples, data, size));
}

/* 24 bits of depth travel as 32, right on the boundary with the value below. A driver that narrows
 * them through a float and truncates can land there, so each is moved a little way in. */
static void inset_depths(uint32_t *depths, size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint32_t low_byte = (depths[i] >> 24) + 48;
        depths[i] = (depths[i] & ~0xffu) | (low_byte < 0xff ? low_byte : 0xff);
    }
}

bool image_write_fits(const struct image *image, size_t size) {
    size_t pixel = pixel_size(image->format, image->type);
    return image->row && size <= INT32_MAX && image->width > 0 && image->height > 0 &&
           (!image->format ||
            (pixel && (size_t)image->width * (size_t)image->height <= size / pixel));
}

bool image_write_is_direct(const struct image *image) {
    const struct texture_target *target = texture_target_find(image->target);
    return target && !target->is_multisample;
}

bool image_write(const struct image *image, GLbitfield samples, void *data, size_t size) {
    gl_await_stores();
    if (image->internal_format == GL_DEPTH_COMPONENT24 && image->type == GL_UNSIGNED_INT)
        inset_depths(data, size / sizeof(uint32_t));
    return image_write_is_direct(image)
               ? upload(image, data, size)
               : image->format && write_indirectly(image, samples, data, size);
}
