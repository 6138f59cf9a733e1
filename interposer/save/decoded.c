/* --portable: saves what compressed blocks decode to, for drivers that lack their format. */
#include "core/gl/buffer.h"
#include "core/gl/decoded_format.h"
#include "core/api/pixel_codec.h"
#include "interposer/save/objects.h"
#include <stdio.h>

static void report(enum notice notice, GLuint texture) {
    char subject[64];
    snprintf(subject, sizeof subject, "the decoded copy of texture %u", texture);
    stream_notice(notice, subject);
}

/* Packs float texels in place. False if some did not fit, as those of ASTC's HDR mode do not. */
static bool narrow(struct bytes *pixels, GLenum type) {
    size_t count = pixels->size / sizeof(union texel), size = pixel_size(GL_RGBA, type);
    bool fits = true;
    for (size_t i = 0; i < count; i++) {
        union texel texel = ((const union texel *)pixels->data)[i];
        for (int channel = 0; type == GL_UNSIGNED_BYTE && channel < 4; channel++) {
            fits &= texel.f[channel] <= 1;
            texel.f[channel] = texel.f[channel] > 1   ? 1
                               : texel.f[channel] > 0 ? texel.f[channel]
                                                      : 0;
        }
        pixel_pack(GL_RGBA, type, &texel, 1, pixels->data + i * size);
    }
    pixels->size = count * size;
    return fits;
}

/* A texture of their own costs only these blocks, and is complete whatever the program's is. */
static bool decode(const struct image *as, const void *blocks, struct bytes *pixels) {
    struct image_reader reader = {0};
    struct image copy;
    GLuint name;
    gl.GenTextures(1, &name);
    gl.BindTexture(GL_TEXTURE_2D, name);
    gl.CompressedTexImage2D(GL_TEXTURE_2D, 0, as->internal_format, as->width, as->height, 0,
                            (GLsizei)pixel_format_compressed_size(as->row, as->width, as->height),
                            blocks);
    bool was_read = !gl_take_error() && image_describe_texture(&copy, GL_TEXTURE_2D, name, 0, 0) &&
                    save_read_pixels(&reader, &copy, pixels);
    image_reader_finish(&reader);
    gl.DeleteTextures(1, &name);
    return was_read;
}

/* `as` gives the blocks' format and size, and the image that they lie in. */
static void save_blocks(const struct image *as, GLint x, GLint y, const void *blocks) {
    GLenum type = decoded_format(as->internal_format)->type;
    struct bytes pixels = {0};
    struct bindings bindings;
    bindings_enter(&bindings);
    bool was_read = blocks && decode(as, blocks, &pixels);
    bindings_leave(&bindings);
    if (!was_read)
        report(NOTICE_CONTENTS_LOST, as->name);
    else if (!narrow(&pixels, type))
        report(NOTICE_STATE_LOST, as->name);
    if (was_read)
        emit_jgfxDecodedImage(as->target, as->name, as->level, as->layer, x, y, as->width,
                              as->height, type, (GLsizeiptr)pixels.size, pixels.data);
    bytes_finish(&pixels);
}

void save_decoded_image(const struct image *image, const struct image *as,
                        const struct bytes *blocks) {
    struct image place = *image;
    if (!session.settings.portable || !decoded_format(image->internal_format))
        return;
    place.name = as->name;
    save_blocks(&place, 0, 0, blocks->data);
}

static GLint named(const struct call *call, const char *name, GLint fallback) {
    return (GLint)call_named_integer(call, name, fallback);
}

static void save_uploaded(const struct call *call) {
    GLenum face = (GLenum)call->args[0].u,
           format = (GLenum)named(call, "internalformat", named(call, "format", 0));
    const struct texture_target *target = texture_target_find(face);
    const uint8_t *blocks = call->args[call->info->arg_count - 1].p;
    bool is_in_buffer = gl_integer(GL_PIXEL_UNPACK_BUFFER_BINDING);
    struct bytes buffered = {0};
    struct image as = {
        .target = target ? face : GL_TEXTURE_CUBE_MAP,
        .name = (GLuint)gl_integer(target ? target->binding : GL_TEXTURE_BINDING_CUBE_MAP),
        .level = named(call, "level", 0),
        .layer = target ? named(call, "zoffset", 0) : (int)(face - GL_TEXTURE_CUBE_MAP_POSITIVE_X),
        .width = named(call, "width", 0),
        .height = named(call, "height", 0),
        .internal_format = format,
        .row = pixel_format_find(format)};
    if (!decoded_format(format) || (!blocks && !is_in_buffer) || as.width <= 0 || as.height <= 0)
        return;
    size_t size = pixel_format_compressed_size(as.row, as.width, as.height),
           layers = (size_t)named(call, "depth", 1);
    if (is_in_buffer)
        blocks = buffer_read(GL_PIXEL_UNPACK_BUFFER, (GLint64)(uintptr_t)blocks, size * layers,
                             &buffered)
                     ? buffered.data
                     : NULL;
    for (size_t i = 0; i < layers; i++, as.layer++)
        save_blocks(&as, named(call, "xoffset", 0), named(call, "yoffset", 0),
                    blocks ? blocks + i * size : NULL);
    bytes_finish(&buffered);
}

static void save_copied(const struct call *call) {
    struct bindings bindings;
    struct bytes blocks = {0};
    struct image image;
    bindings_enter(&bindings);
    for (int i = 0;
         i < named(call, "srcDepth", 0) && texture_target_find((GLenum)call->args[7].u) &&
         image_describe_texture(&image, (GLenum)call->args[7].u, (GLuint)call->args[6].u,
                                named(call, "dstLevel", 0), named(call, "dstZ", 0) + i) &&
         decoded_format(image.internal_format);
         i++)
        save_blocks(&image, 0, 0, image_read_blocks(&image, &blocks) ? blocks.data : NULL);
    bindings_leave(&bindings);
    bytes_finish(&blocks);
}

void save_decoded_upload(const struct call *call) {
    enum call_id id = call->info->canonical;
    bool is_upload = id == CALL_glCompressedTexImage2D || id == CALL_glCompressedTexImage3D ||
                     id == CALL_glCompressedTexSubImage2D || id == CALL_glCompressedTexSubImage3D;
    if (!session.settings.portable || (!is_upload && id != CALL_glCopyImageSubData))
        return;
    quiet_begin();
    (is_upload ? save_uploaded : save_copied)(call);
    quiet_end();
}
