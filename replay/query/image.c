/* "image": the pixels of a render target, a texture or a renderbuffer. */
#include "replay/query/image.h"
#include "core/api/pixel_codec.h"
#include "core/gl/image_part.h"
#include "replay/player/external.h"
#include "replay/query/describe.h"
#include "replay/query/dispatches.h"
#include "replay/query/draw_results.h"
#include "replay/query/query.h"
#include "replay/query/targets.h"
#include "replay/query/unsaved.h"
#include "replay/query/yuv.h"
#include <string.h>
#include <strings.h>

static int small_number(const struct workspace *workspace, const char *field, int fallback) {
    int64_t number = query_number(workspace, field, fallback);
    return number < INT32_MAX ? (int)number : INT32_MAX;
}

/* As GL names it, with or without "GL_TEXTURE_". */
static bool is_named(GLenum target, const char *wanted) {
    const char *name = enum_name(NULL, target);
    return strcasecmp(wanted, name) == 0 || strcasecmp(wanted, name + strlen("GL_TEXTURE_")) == 0;
}

/* Each target has one. Binds it. */
static const struct texture_target *find_default_texture(const char *wanted) {
    for (size_t i = 0; i < texture_target_count(); i++) {
        struct image image;
        bool has_image = image_describe_texture(&image, texture_targets[i].target, 0, 0, 0);
        if (wanted ? is_named(texture_targets[i].target, wanted) : has_image)
            return &texture_targets[i];
    }
    return wanted ? NULL : texture_target_find(GL_TEXTURE_2D);
}

static bool find_texture(struct workspace *workspace, struct image *image, json_t *answer) {
    GLuint name = 0;
    if (query_number(workspace, "texture", 0) &&
        !query_object(workspace, "texture", OBJECT_TEXTURE, &name))
        return false;
    const struct texture_target *target =
        name ? texture_bind(name) : find_default_texture(query_text(workspace, "target"));
    if (!name && !target)
        return query_fail(workspace, "the context has no texture target of that name. Try 1D, 2D, "
                                     "3D, cube_map or rectangle.");
    json_t *texture = target ? describe_texture(workspace->player, target, name) : NULL;
    int level = small_number(workspace, "level", (int)field_integer(texture, "first_level"));
    int layer = small_number(workspace, "layer", 0);
    json_object_update_new(answer, texture ? texture : json_object());
    GLenum stored_as = target ? target->target : GL_NONE;
    external_find_pixels(workspace->player, &stored_as, &name);
    if (target && target->target == GL_TEXTURE_BUFFER)
        query_fail(workspace, "that texture shows a buffer; ask for the buffer.");
    else if (!target || (target->target == GL_TEXTURE_CUBE_MAP && layer >= 6) ||
             !image_describe_texture(image, stored_as, name, level, layer))
        query_fail(workspace, "texture %lld has no image at level %d, layer %d.",
                   (long long)query_number(workspace, "texture", 0), level, layer);
    else
        return true;
    return false;
}

static bool find_written(struct workspace *workspace, struct image *image, json_t *answer) {
    struct written_image written;
    if (!query_has(workspace, "draw") || query_has(workspace, "attachment") ||
        !dispatches_find_image(workspace->player, &written))
        return false;
    const struct texture_target *target = texture_bind(written.texture);
    if (!image_describe_texture(image, target->target, written.texture, written.level,
                                small_number(workspace, "layer", written.layer)))
        return false;
    json_object_update_new(answer, describe_texture(workspace->player, target, written.texture));
    return true;
}

static bool find_target(struct workspace *workspace, struct image *image, json_t *answer) {
    const char *wanted = query_text(workspace, "attachment");
    struct render_target targets[MAX_RENDER_TARGETS];
    int count = targets_list(workspace->player, targets);
    for (int i = 0; i < count; i++) {
        if (!wanted || strcasecmp(wanted, targets[i].attachment) == 0 ||
            (strcasecmp(wanted, "color") == 0 && targets[i].attachment[0] == 'c')) {
            *image = targets[i].image;
            json_object_update_new(answer, targets_describe(workspace->player, &targets[i]));
            return true;
        }
    }
    query_fail(workspace, "the framebuffer there has no %s%sattachment that can be read.",
               wanted ? wanted : "", wanted ? " " : "");
    return false;
}

bool query_find_image(struct workspace *workspace, struct image *image, json_t *answer) {
    GLuint name;
    if (query_has(workspace, "texture"))
        return find_texture(workspace, image, answer);
    if (!query_has(workspace, "renderbuffer"))
        return find_written(workspace, image, answer) || find_target(workspace, image, answer);
    if (!query_object(workspace, "renderbuffer", OBJECT_RENDERBUFFER, &name))
        return false;
    json_object_update_new(answer, describe_object(workspace->player, OBJECT_RENDERBUFFER, name));
    return image_describe_renderbuffer(image, name) ||
           query_fail(workspace, "that renderbuffer has no storage.");
}

/* From the bottom left. */
struct part {
    int x, y, width, height;
};

/* In the spare context, where no state of the program's can be disturbed.
 * Texture 0 is not shared. */
static bool read_part(struct player *player, struct image_reader *reader, const struct image *image,
                      struct part part, struct bytes *pixels) {
    bool is_window = image->target == GL_FRAMEBUFFER_DEFAULT, is_shared = image->name || is_window,
         was_read = false;
    if (!is_shared || player_enter_spare(player, is_window ? player_draw_surface(player) : NULL)) {
        struct bindings bindings;
        struct image_reader own = {0};
        bindings_enter(&bindings);
        was_read = image_read_part(reader ? reader : &own, image, part.x, part.y, part.width,
                                   part.height, pixels);
        image_reader_finish(&own);
        bindings_leave(&bindings);
    }
    if (is_shared)
        player_leave_spare(player);
    return was_read;
}

bool query_read_image(struct player *player, const struct image *image, struct bytes *pixels) {
    return read_part(player, NULL, image, (struct part){0, 0, image->width, image->height}, pixels);
}

/* Compiling its shader would be most of the work of reading a small part. The shader goes with the
 * share group. */
struct part_reader {
    struct image_reader reader;
    uint64_t resets;
    uint32_t group;
};

static void finish_part_reader(void *kept) {
    bytes_finish(&((struct part_reader *)kept)->reader.level);
}

static struct image_reader *find_part_reader(struct workspace *workspace) {
    static const struct cache_kind kind = {sizeof(struct part_reader), finish_part_reader};
    struct part_reader *kept = workspace_cached(workspace, &kind),
                       now = {.resets = player_counts(workspace->player).resets,
                              .group = player_group_id(workspace->player)};
    if ((!kept || kept->resets != now.resets || kept->group != now.group) &&
        (kept = workspace_add_cache(workspace, &kind)))
        *kept = now;
    /* Calls have run since any layers were read. */
    if (kept)
        kept->reader.level.size = 0;
    return kept ? &kept->reader : NULL;
}

/* Leaves `image` with the size of what was read. */
static bool read_requested(struct workspace *workspace, struct image *image, struct bytes *pixels) {
    json_t *given = json_object_get(workspace->request, "part");
    json_int_t x = 0, y = 0, width = image->width, height = image->height;
    if ((given && json_unpack(given, "[IIII!]", &x, &y, &width, &height) != 0) || x < 0 || y < 0 ||
        width < 1 || height < 1 || width > image->width - x || height > image->height - y)
        return query_fail(workspace,
                          "\"part\" must be [x, y, width, height], inside the image of %dx%d.",
                          image->width, image->height);
    if (!read_part(
            workspace->player, given ? find_part_reader(workspace) : NULL, image,
            (struct part){(int)x, (int)(image->height - y - height), (int)width, (int)height},
            pixels))
        return query_fail(workspace, "this driver cannot read that image.");
    image->width = (int)width;
    image->height = (int)height;
    return true;
}

static const char *channels_of(GLenum format) {
    static const struct {
        GLenum format;
        const char *channels;
    } rows[] = {{GL_RED, "r"},
                {GL_RED_INTEGER, "r"},
                {GL_RG, "rg"},
                {GL_RG_INTEGER, "rg"},
                {GL_RGB, "rgb"},
                {GL_RGB_INTEGER, "rgb"},
                {GL_SRGB_EXT, "rgb"},
                {GL_LUMINANCE, "rgb"},
                {GL_ALPHA, "a"},
                {GL_ALPHA_INTEGER, "a"},
                {GL_LUMINANCE_INTEGER_EXT, "rgb"}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        if (rows[i].format == format)
            return rows[i].channels;
    }
    return "rgba";
}

/* Converts one row to four channels of `encoding`. Depth or stencil goes to the first channel. */
static void append_row(struct bytes *payload, const struct image *image, const uint8_t *row,
                       bool as_bytes, bool is_stencil, bool is_narrow, union texel *texels) {
    size_t width = (size_t)image->width;
    if (as_bytes && image->format == GL_RGBA) {
        bytes_append(payload, row, width * 4);
        return;
    }
    pixel_unpack(image->format, image->type, row, width, texels);
    if (is_narrow) {
        uint32_t *values = bytes_extend(payload, width * sizeof *values);
        for (size_t x = 0; values && x < width; x++)
            values[x] = texels[x].u[is_stencil];
        return;
    }
    for (size_t x = 0; image_buffer_bits(image) != GL_COLOR_BUFFER_BIT && x < width; x++)
        texels[x] = (union texel){.u = {texels[x].u[is_stencil]}};
    if (!as_bytes) {
        bytes_append(payload, texels, width * sizeof *texels);
        return;
    }
    uint8_t *out = bytes_extend(payload, width * 4);
    if (out)
        pixel_pack(GL_RGBA, GL_UNSIGNED_BYTE, texels, width, out);
}

bool query_encode_image(struct workspace *workspace, const struct image *image,
                        const struct bytes *pixels, json_t *answer) {
    static const char *const encodings[] = {
        [TEXEL_FLOAT] = "float32", [TEXEL_INT] = "int32", [TEXEL_UINT] = "uint32"};
    const char *attachment = field_text(answer, "attachment");
    bool is_stencil =
        image->format == GL_STENCIL_INDEX || (attachment && strcmp(attachment, "stencil") == 0);
    enum texel_class class = is_stencil ? TEXEL_UINT : pixel_class(image->format, image->type);
    bool as_bytes = class == TEXEL_FLOAT && image->type == GL_UNSIGNED_BYTE;
    bool is_narrow = query_is_true(workspace, "narrow") && !as_bytes &&
                     image_buffer_bits(image) != GL_COLOR_BUFFER_BIT;
    if (is_narrow)
        json_object_set_new(answer, "narrow", json_true());
    size_t row_size = pixels->size / (size_t)image->height;
    union texel *texels = calloc((size_t)image->width, sizeof *texels);
    size_t encoded_size = (size_t)image->width * (as_bytes || is_narrow ? 4 : sizeof *texels);
    for (int row = image->height; texels && !workspace->payload.failed && row--;) {
        const uint8_t *stored = pixels->data + (size_t)row * row_size;
        /* What was only cleared needs converting once. */
        bool repeats = row + 1 < image->height && memcmp(stored, stored + row_size, row_size) == 0;
        uint8_t *copy = repeats ? bytes_extend(&workspace->payload, encoded_size) : NULL;
        if (copy)
            memcpy(copy, copy - encoded_size, encoded_size);
        else
            append_row(&workspace->payload, image, stored, as_bytes, is_stencil, is_narrow, texels);
    }
    free(texels);
    json_object_update_new(
        describe_known_image(workspace->player, answer, image),
        json_pack("{s:i,s:i,s:i,s:s,s:s}", "level", image->level, "layer", image->layer, "sample",
                  image->sample, "encoding", as_bytes ? "rgba8" : encodings[class], "channels",
                  is_stencil                       ? "s"
                  : pixel_has_depth(image->format) ? "d"
                                                   : channels_of(image->format)));
    return workspace->payload.size && !workspace->payload.failed;
}

json_t *query_image(struct workspace *workspace) {
    bool is_stored = query_is_true(workspace, "device") || query_is_true(workspace, "difference");
    if (query_has(workspace, "part") && (is_stored || query_has(workspace, "yuv")))
        return query_fail(workspace,
                          "\"part\" does not go with \"yuv\", \"device\" or \"difference\".");
    if (query_has(workspace, "yuv"))
        return query_yuv_image(workspace);
    if (is_stored)
        return query_draw_result(workspace, query_encode_image);
    json_t *answer = query_seek(workspace);
    struct bindings bindings;
    struct image image = {0};
    struct bytes pixels = {0};
    if (!answer)
        return NULL;
    bindings_enter(&bindings);
    bool is_ready = query_find_image(workspace, &image, answer);
    bindings_leave(&bindings);
    if (is_ready && (image.sample = small_number(workspace, "sample", 0)) >=
                        (image.samples ? image.samples : 1))
        is_ready = query_fail(workspace, "the image has no sample %d.", image.sample);
    is_ready = is_ready && read_requested(workspace, &image, &pixels) &&
               query_encode_image(workspace, &image, &pixels, answer);
    bytes_finish(&pixels);
    if (is_ready) {
        json_object_set_new(answer, "notices", query_notices(workspace));
        query_note_unsaved_image(workspace, answer, &image);
        return answer;
    }
    json_decref(answer);
    return NULL;
}
