#include "replay/player/portable/compressed.h"
#include "core/base/text.h"
#include "core/gl/buffer.h"
#include "core/gl/decoded_format.h"
#include "core/api/pixel_codec.h"
#include "replay/player/state/name_tables.h"
#include "replay/player/portable/astc.h"
#include "replay/player/portable/portable.h"

struct region {
    GLenum target;
    GLuint texture;
    GLint level, x, y, layer, width, height, layers;
};

GLenum compressed_substitute(GLenum format) {
    const struct pixel_format *decoded = decoded_format(format);
    /* Every ETC1 block is an ETC2 block that means the same. */
    return decoded                      ? decoded->internal_format
           : format == GL_ETC1_RGB8_OES ? GL_COMPRESSED_RGB8_ETC2
                                        : 0;
}

static const char astc_hdr[] = "GL_KHR_texture_compression_astc_hdr";

static bool is_astc(GLenum format) {
    return (format >= GL_COMPRESSED_RGBA_ASTC_4x4 && format <= GL_COMPRESSED_RGBA_ASTC_12x12) ||
           (format >= GL_COMPRESSED_SRGB8_ALPHA8_ASTC_4x4 &&
            format <= GL_COMPRESSED_SRGB8_ALPHA8_ASTC_12x12);
}

/* HDR blocks have no format of their own, and a driver without them draws magenta in silence. */
static bool may_hold_hdr(const struct player *player, GLenum format) {
    if (!is_astc(format) || pixel_format_find(format)->flags & FORMAT_SRGB)
        return false;
    const char *extensions = capture_device_fact(player->capture, "GL_EXTENSIONS");
    return extensions && word_is_among(astc_hdr, extensions);
}

/* Tried rather than looked up: extension lists overlap, and 3D textures take fewer formats. */
static bool is_lacking(const struct player *player, GLenum format, GLenum target) {
    static uint8_t answers[2][512]; /* 1 + the answer, by the format's row */
    const struct pixel_format *row = pixel_format_find(format);
    bool is_3d = target == GL_TEXTURE_3D;
    struct bindings bindings;
    GLuint texture;
    if (!compressed_substitute(format))
        return false;
    if (astc_can_decode() && may_hold_hdr(player, format) && !gl_has_extension(astc_hdr))
        return true;
    uint8_t *answer = &answers[is_3d][(row - pixel_formats) % COUNT_OF(answers[0])];
    if (!*answer) {
        static const uint8_t block[16];
        bindings_enter(&bindings);
        gl.GenTextures(1, &texture);
        gl.BindTexture(is_3d ? GL_TEXTURE_3D : GL_TEXTURE_2D, texture);
        if (is_3d)
            gl.CompressedTexImage3D(GL_TEXTURE_3D, 0, format, row->block_width, row->block_height,
                                    1, 0, row->block_size, block);
        else
            gl.CompressedTexImage2D(GL_TEXTURE_2D, 0, format, row->block_width, row->block_height,
                                    0, row->block_size, block);
        *answer = gl_take_error() ? 2 : 1;
        gl.DeleteTextures(1, &texture);
        bindings_leave(&bindings);
    }
    return *answer == 2;
}

static struct map *formats(const struct player *player) {
    return &player->context->group->portable.formats;
}

static GLenum replaced_format(const struct player *player, uint64_t texture) {
    return (GLenum)map_get(formats(player), object_key(OBJECT_TEXTURE, texture));
}

static bool has_decoded_pixels(const struct capture *capture) {
    for (size_t i = 0; i < ARRAY_COUNT(struct signature, capture->signatures); i++) {
        if (ARRAY_OF(struct signature, capture->signatures)[i].info ==
            &call_table[CALL_jgfxDecodedImage])
            return true;
    }
    return false;
}

/* Writes `pixels` to each layer. */
static bool upload(struct region region, GLenum type, const void *pixels) {
    const struct texture_target *target = texture_target_find(region.target);
    struct bindings bindings;
    bool was_written = target;
    bindings_enter(&bindings);
    gl.BindTexture(region.target, region.texture);
    for (GLint i = 0; was_written && i < region.layers; i++) {
        GLint layer = (GLint)((GLuint)region.layer + (GLuint)i);
        if (target->is_layered)
            gl.TexSubImage3D(region.target, region.level, region.x, region.y, layer, region.width,
                             region.height, 1, GL_RGBA, type, pixels);
        else
            gl.TexSubImage2D(texture_face_target(region.target, layer), region.level, region.x,
                             region.y, region.width, region.height, GL_RGBA, type, pixels);
        was_written = !gl_take_error() && (target->is_layered || i < 6);
    }
    bindings_leave(&bindings);
    return was_written;
}

static bool has_sound_size(struct region region) {
    return region.width > 0 && region.height > 0 && region.width <= PLAYER_MAX_SIDE &&
           region.height <= PLAYER_MAX_SIDE;
}

static void report(struct player *player, enum notice notice, GLuint texture, GLenum format) {
    player_notice(player, notice, "texture %u (%s)",
                  names_in_capture(player, OBJECT_TEXTURE, texture), enum_name(NULL, format));
}

/* In place of blocks that cannot be uploaded. In a portable capture their pixels come next. */
static void leave_out_blocks(struct player *player, struct region region, GLenum format) {
    const struct pixel_format *decoded = decoded_format(format);
    bool is_portable = has_decoded_pixels(player->capture);
    report(player, is_portable ? NOTICE_DECODED_FORMAT : NOTICE_MISSING_FORMAT, region.texture,
           format);
    size_t size = pixel_size(GL_RGBA, decoded->type),
           count = (size_t)region.width * (size_t)region.height;
    struct bytes pixels = {0};
    if (is_portable || !has_sound_size(region) || !bytes_resize(&pixels, count * size))
        return;
    pixel_pack(GL_RGBA, decoded->type, &(union texel){{1, 0, 1, 1}}, 1, pixels.data);
    for (size_t i = size; i < pixels.size; i++)
        pixels.data[i] = pixels.data[i - size];
    upload(region, decoded->type, pixels.data);
    bytes_finish(&pixels);
}

/* The device's own pixels are better still, where the capture has them. */
static bool is_decoded_here(const struct player *player, GLenum format) {
    return is_astc(format) && astc_can_decode() && !has_decoded_pixels(player->capture);
}

/* False if the blocks, which are `size` bytes for all layers, do not fill the region. */
static bool upload_decoded(struct player *player, struct region region, GLenum format,
                           const uint8_t *blocks, size_t size) {
    const struct pixel_format *row = pixel_format_find(format);
    if (!has_sound_size(region) || region.layers <= 0)
        return false;
    struct astc_image image = {.blocks = blocks,
                               .size =
                                   pixel_format_compressed_size(row, region.width, region.height),
                               .width = (unsigned)region.width,
                               .height = (unsigned)region.height,
                               .block_width = row->block_width,
                               .block_height = row->block_height,
                               .is_srgb = row->flags & FORMAT_SRGB};
    struct region layer = region;
    struct bytes pixels = {0};
    bool has_hdr = false, is_done = size / image.size >= (size_t)region.layers &&
                                    bytes_resize(&pixels, (size_t)image.width * image.height * 4);
    layer.layers = 1;
    for (GLint i = 0; is_done && i < region.layers; i++, image.blocks += image.size) {
        layer.layer = (GLint)((GLuint)region.layer + (GLuint)i);
        is_done = astc_decode(&image, pixels.data) && upload(layer, GL_UNSIGNED_BYTE, pixels.data);
        has_hdr = has_hdr || (may_hold_hdr(player, format) && astc_has_hdr_blocks(&image));
    }
    bytes_finish(&pixels);
    if (is_done)
        report(player, has_hdr ? NOTICE_MISSING_FORMAT : NOTICE_EMULATED, region.texture, format);
    return is_done;
}

/* The blocks of an upload lie in its last argument, or in the unpack buffer. */
static void replace_upload(struct player *player, const struct call *call, struct region region,
                           GLenum format) {
    const uint8_t *blocks = call->args[call->info->arg_count - 1].p;
    size_t size = (size_t)call_named_integer(call, "imageSize", 0);
    bool is_in_buffer = gl_integer(GL_PIXEL_UNPACK_BUFFER_BINDING);
    if (!blocks && !is_in_buffer)
        return;
    struct bytes buffered = {0};
    /* With a block size, desktop GL takes the blocks out of a larger image. */
    bool can_decode = is_decoded_here(player, format) &&
                      !(gl_is_desktop() && gl_integer(GL_UNPACK_COMPRESSED_BLOCK_SIZE)) &&
                      (!is_in_buffer || buffer_read(GL_PIXEL_UNPACK_BUFFER,
                                                    (GLint64)(uintptr_t)blocks, size, &buffered));
    if (!can_decode ||
        !upload_decoded(player, region, format, is_in_buffer ? buffered.data : blocks, size))
        leave_out_blocks(player, region, format);
    bytes_finish(&buffered);
}

static void allocate(GLenum face, struct region region, const struct pixel_format *decoded) {
    GLuint unpack = (GLuint)gl_integer(GL_PIXEL_UNPACK_BUFFER_BINDING);
    gl.BindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    if (texture_target_find(region.target)->is_layered)
        gl.TexImage3D(face, region.level, (GLint)decoded->internal_format, region.width,
                      region.height, region.layers, 0, GL_RGBA, decoded->type, NULL);
    else
        gl.TexImage2D(face, region.level, (GLint)decoded->internal_format, region.width,
                      region.height, 0, GL_RGBA, decoded->type, NULL);
    gl.BindBuffer(GL_PIXEL_UNPACK_BUFFER, unpack);
}

static GLint named(const struct call *call, const char *name, GLint fallback) {
    return (GLint)call_named_integer(call, name, fallback);
}

/* Storage, views, and whole or partial compressed uploads. */
static bool adapt_format(struct player *player, struct call *call, bool is_upload) {
    bool is_view = call->info->canonical == CALL_glTextureViewOES;
    int defining = call_arg_index(call->info, "internalformat");
    union value *argument =
        &call->args[defining >= 0 ? defining : call_arg_index(call->info, "format")];
    GLenum face = (GLenum)call->args[is_view].u, format = (GLenum)argument->u;
    if (!is_lacking(player, format, face) && !formats(player)->count)
        return true;
    struct use texture = portable_bound_object(face);
    if (is_view)
        texture.name = (GLuint)call->args[0].u;
    bool is_replaced = texture.kind == OBJECT_TEXTURE && is_lacking(player, format, face);
    if (defining >= 0 && (is_replaced || !named(call, "level", 0)))
        map_put(formats(player), object_key(OBJECT_TEXTURE, texture.name),
                is_replaced ? format : 0);
    if (!is_replaced)
        return true;
    argument->u = compressed_substitute(format);
    if (!is_upload || !decoded_format(format))
        return true;
    struct region region = {texture.target,
                            texture.name,
                            named(call, "level", 0),
                            named(call, "xoffset", 0),
                            named(call, "yoffset", 0),
                            face == texture.target ? named(call, "zoffset", 0)
                                                   : (GLint)(face - GL_TEXTURE_CUBE_MAP_POSITIVE_X),
                            named(call, "width", 0),
                            named(call, "height", 0),
                            named(call, "depth", 1)};
    if (defining >= 0)
        allocate(face, region, decoded_format(format));
    replace_upload(player, call, region, format);
    return false;
}

static bool adapt_copy(struct player *player, const struct call *call) {
    const union value *args = call->args;
    GLenum from = args[1].u == GL_RENDERBUFFER ? 0 : replaced_format(player, args[0].u);
    GLenum to = args[7].u == GL_RENDERBUFFER ? 0 : replaced_format(player, args[6].u);
    if (from == to || (!decoded_format(from) && !decoded_format(to)))
        return true;
    if (!decoded_format(to)) {
        enum object_kind kind = call_object_kind(call, 6);
        player_notice(player, NOTICE_NOT_RESTORED, "the blocks copied to %s %u",
                      object_kind_name(kind), names_in_capture(player, kind, (GLuint)args[6].u));
        return false;
    }
    leave_out_blocks(player,
                     (struct region){(GLenum)args[7].u, (GLuint)args[6].u, (GLint)args[8].i,
                                     (GLint)args[9].i, (GLint)args[10].i, (GLint)args[11].i,
                                     (GLint)args[12].i, (GLint)args[13].i, (GLint)args[14].i},
                     to);
    return false;
}

bool compressed_adapt(struct player *player, struct call *call) {
    switch (call->info->canonical) {
    case CALL_glCompressedTexImage2D:
    case CALL_glCompressedTexImage3D:
    case CALL_glCompressedTexSubImage2D:
    case CALL_glCompressedTexSubImage3D:
        return adapt_format(player, call, true);
    case CALL_glTexImage2D:
    case CALL_glTexImage3D:
    case CALL_glTexStorage2D:
    case CALL_glTexStorage3D:
    case CALL_glTextureViewOES:
        return adapt_format(player, call, false);
    case CALL_glCopyImageSubData:
        return adapt_copy(player, call);
    default:
        return true;
    }
}

bool compressed_adapt_pseudo_call(struct player *player, const struct call *call) {
    const union value *args = call->args;
    bool is_decoded = call->info->id == CALL_jgfxDecodedImage;
    if ((!is_decoded && call->info->id != CALL_jgfxRestoreImage) ||
        call_object_kind(call, 1) != OBJECT_TEXTURE)
        return true;
    struct region region = {(GLenum)args[0].u,
                            (GLuint)names_find(player, OBJECT_TEXTURE, args[1].u),
                            (GLint)args[2].i,
                            named(call, "x", 0),
                            named(call, "y", 0),
                            (GLint)args[3].i,
                            named(call, "width", 0),
                            named(call, "height", 0),
                            1};
    GLenum format = replaced_format(player, region.texture);
    const struct pixel_format *decoded = decoded_format(format);
    if (!decoded || (!is_decoded && named(call, "format", 0)))
        return true;
    if (!is_decoded) {
        if (!is_decoded_here(player, format) || call->sizes[11] == NO_DATA ||
            !upload_decoded(player, region, format, args[11].p, call->sizes[11]))
            leave_out_blocks(player, region, format);
    } else if (!has_sound_size(region) || call->sizes[10] == NO_DATA ||
               args[8].u != decoded->type ||
               call->sizes[10] < (size_t)region.width * (size_t)region.height *
                                     pixel_size(GL_RGBA, decoded->type) ||
               !upload(region, decoded->type, args[10].p))
        player_notice(player, NOTICE_NOT_RESTORED, "the decoded pixels of texture %u",
                      (GLuint)args[1].u);
    return false;
}
