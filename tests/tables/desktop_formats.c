/* Every format on every kind of desktop image that takes an upload. Sampling them all would compile
 * thousands of shaders, so their texels reach the window through a pack buffer, 32 bits a channel.
 */
#include "core/api/enum_names.h"
#include "core/api/pixel_codec.h"
#include "core/api/texture_target.h"
#include "core/gl/image.h"
#include "tests/tables/tables.h"
#include <stdio.h>
#include <stdlib.h>

#define SIDE 5
#define LAYERS 3
#define SHOWN_SIDE 64

static const struct kind {
    GLenum target;
    int levels;
    bool is_immutable;
} kinds[] = {
    {GL_TEXTURE_2D, 2, false},       {GL_TEXTURE_1D, 3, false},
    {GL_TEXTURE_1D, 2, true},        {GL_TEXTURE_1D_ARRAY, 2, false},
    {GL_TEXTURE_1D_ARRAY, 1, true},  {GL_TEXTURE_RECTANGLE, 1, false},
    {GL_TEXTURE_RECTANGLE, 1, true}, {GL_TEXTURE_2D_ARRAY, 1, false},
    {GL_TEXTURE_3D, 1, false},       {GL_TEXTURE_CUBE_MAP, 1, false},
};

static struct made {
    const struct pixel_format *row;
    GLuint textures[COUNT_OF(kinds)], framebuffer;
} made[512];
static size_t made_count;
static GLuint shown_buffer, shown_texture, shown_framebuffer;

static GLenum format_of(const struct pixel_format *row) {
    return row->format == GL_SRGB ? GL_RGB : row->format == GL_SRGB_ALPHA ? GL_RGBA : row->format;
}

/* Wider than the table's, so that a format which holds more than its row says would show it. */
static GLenum upload_type(const struct pixel_format *row) {
    if (pixel_class(row->format, row->type) != TEXEL_FLOAT || pixel_has_depth(row->format) ||
        row->type == GL_FLOAT || row->type == GL_HALF_FLOAT)
        return row->type;
    return row->type == GL_BYTE || row->type == GL_SHORT ? GL_SHORT : GL_UNSIGNED_SHORT;
}

static void upload(const struct pixel_format *row, const struct kind *kind, GLenum face,
                   int level) {
    const struct texture_target *target = texture_target_find(kind->target);
    GLint internal = (GLint)row->internal_format, width = SIDE >> level;
    GLint height = kind->target == GL_TEXTURE_1D_ARRAY ? LAYERS : width;
    GLenum format = format_of(row), type = upload_type(row);
    GLsizei size = row->block_size ? (GLsizei)pixel_format_compressed_size(row, width, height) : 0;
    const void *noise = formats_noise(row);
    if (size && target->dimensions == 3)
        gl.CompressedTexImage3D(face, level, row->internal_format, width, height, LAYERS, 0,
                                size * LAYERS, noise);
    else if (size)
        gl.CompressedTexImage2D(face, level, row->internal_format, width, height, 0, size, noise);
    else if (target->dimensions == 3)
        gl.TexImage3D(face, level, internal, width, height, LAYERS, 0, format, type, noise);
    else if (target->dimensions == 2 && kind->is_immutable)
        gl.TexSubImage2D(face, level, 0, 0, width, height, format, type, noise);
    else if (target->dimensions == 2)
        gl.TexImage2D(face, level, internal, width, height, 0, format, type, noise);
    else if (kind->is_immutable)
        gl.TexSubImage1D(face, level, 0, width, format, type, noise);
    else
        gl.TexImage1D(face, level, internal, width, 0, format, type, noise);
}

static int face_count(const struct kind *kind) {
    return kind->target == GL_TEXTURE_CUBE_MAP ? 6 : 1;
}

/* 0 if the driver refuses. */
static GLuint make_texture(const struct pixel_format *row, const struct kind *kind) {
    GLuint texture;
    if (kind->is_immutable && row->flags & FORMAT_UNSIZED && row->flags & FORMAT_DESKTOP)
        return 0;
    gl.GenTextures(1, &texture);
    gl.BindTexture(kind->target, texture);
    if (kind->is_immutable && kind->target == GL_TEXTURE_1D)
        gl.TexStorage1D(kind->target, kind->levels, row->internal_format, SIDE);
    else if (kind->is_immutable)
        gl.TexStorage2D(kind->target, kind->levels, row->internal_format, SIDE,
                        kind->target == GL_TEXTURE_1D_ARRAY ? LAYERS : SIDE);
    for (int level = 0; level < kind->levels; level++) {
        for (int face = 0; face < face_count(kind); face++)
            upload(row, kind, texture_face_target(kind->target, face), level);
    }
    gl.BindTexture(kind->target, 0);
    return gl_take_error() ? 0 : texture;
}

/* Holds a renderbuffer with the texture's first level. 0 if the driver refuses. */
static GLuint make_framebuffer(const struct pixel_format *row, GLuint texture) {
    struct image image = {GL_TEXTURE_2D, texture, .width = SIDE, .height = SIDE,
                          .format = row->format};
    GLuint framebuffers[2];
    gl.GenFramebuffers(2, framebuffers);
    gl.BindFramebuffer(GL_READ_FRAMEBUFFER, framebuffers[0]);
    image_attach(&image, GL_READ_FRAMEBUFFER);
    image.target = GL_RENDERBUFFER;
    gl.GenRenderbuffers(1, &image.name);
    gl.BindRenderbuffer(GL_RENDERBUFFER, image.name);
    gl.RenderbufferStorage(GL_RENDERBUFFER, row->internal_format, SIDE, SIDE);
    gl.BindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffers[1]);
    image_attach(&image, GL_DRAW_FRAMEBUFFER);
    bool was_made = !gl_take_error() && image_blit(&image);
    gl.BindFramebuffer(GL_FRAMEBUFFER, 0);
    gl.BindRenderbuffer(GL_RENDERBUFFER, 0);
    return was_made ? framebuffers[1] : 0;
}

size_t desktop_formats_prepare(void) {
    gl.PixelStorei(GL_UNPACK_ALIGNMENT, 1);
    for (size_t i = 0; i < pixel_format_count && made_count < COUNT_OF(made); i++) {
        struct made *one = &made[made_count];
        const char *name = enum_name(NULL, pixel_formats[i].internal_format);
        one->row = &pixel_formats[i];
        for (size_t kind = 0; kind < COUNT_OF(kinds); kind++)
            one->textures[kind] = make_texture(one->row, &kinds[kind]);
        if (!one->textures[0])
            continue;
        one->framebuffer = make_framebuffer(one->row, one->textures[0]);
        if (name)
            puts(name);
        else
            printf("%u\n", one->row->internal_format);
        made_count++;
    }
    gl.GenBuffers(1, &shown_buffer);
    gl.GenTextures(1, &shown_texture);
    gl.BindTexture(GL_TEXTURE_2D, shown_texture);
    gl.TexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, SHOWN_SIDE, SHOWN_SIDE);
    gl.GenFramebuffers(1, &shown_framebuffer);
    gl.BindFramebuffer(GL_READ_FRAMEBUFFER, shown_framebuffer);
    gl.FramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, shown_texture,
                            0);
    return made_count;
}

static void pack_all(const struct made *one) {
    const struct pixel_format *row = one->row;
    enum texel_class class = pixel_class(row->format, row->type);
    bool is_color = !pixel_has_depth(row->format) && !pixel_has_stencil(row->format);
    GLenum format = !is_color ? row->format : class == TEXEL_FLOAT ? GL_RGBA : GL_RGBA_INTEGER;
    GLenum type = format == GL_DEPTH_STENCIL ? row->type
                  : class == TEXEL_FLOAT     ? GL_FLOAT
                  : class == TEXEL_INT       ? GL_INT
                                             : GL_UNSIGNED_INT;
    /* A driver's decoder and its conversion of bytes can differ in a float's last bit. */
    if (row->internal_format == GL_COMPRESSED_LUMINANCE_ALPHA)
        type = GL_UNSIGNED_SHORT;
    uintptr_t at = 0;
    for (const struct kind *kind = kinds; kind < kinds + COUNT_OF(kinds); kind++) {
        gl.BindTexture(kind->target, one->textures[kind - kinds]);
        for (int i = 0; one->textures[kind - kinds] && i < kind->levels * face_count(kind); i++) {
            int level = i % kind->levels;
            GLenum face = texture_face_target(kind->target, i / kind->levels);
            if (row->block_size)
                gl.GetCompressedTexImage(face, level, (void *)at);
            else
                gl.GetTexImage(face, level, format, type, (void *)at);
            at +=
                sizeof(union texel) * (size_t)(gl_level_parameter(face, level, GL_TEXTURE_WIDTH) *
                                               gl_level_parameter(face, level, GL_TEXTURE_HEIGHT) *
                                               gl_level_parameter(face, level, GL_TEXTURE_DEPTH));
        }
    }
    gl.BindFramebuffer(GL_READ_FRAMEBUFFER, one->framebuffer);
    if (one->framebuffer)
        gl.ReadPixels(0, 0, SIDE, SIDE, format, type, (void *)at);
}

void desktop_formats_draw(size_t index) {
    static const uint32_t blank[SHOWN_SIDE * SHOWN_SIDE];
    gl.BindBuffer(GL_PIXEL_PACK_BUFFER, shown_buffer);
    gl.BufferData(GL_PIXEL_PACK_BUFFER, sizeof blank, blank, GL_STREAM_COPY);
    pack_all(&made[index]);
    gl.BindBuffer(GL_PIXEL_UNPACK_BUFFER, shown_buffer);
    gl.BindTexture(GL_TEXTURE_2D, shown_texture);
    gl.TexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, SHOWN_SIDE, SHOWN_SIDE, GL_RGBA, GL_UNSIGNED_BYTE,
                     NULL);
    gl.BindFramebuffer(GL_READ_FRAMEBUFFER, shown_framebuffer);
    gl.Clear(GL_COLOR_BUFFER_BIT);
    gl.BlitFramebuffer(0, 0, SHOWN_SIDE, SHOWN_SIDE, 0, 0, SHOWN_SIDE, SHOWN_SIDE,
                       GL_COLOR_BUFFER_BIT, GL_NEAREST);
    if (gl_take_error())
        exit(3);
}
