/* The storage and contents of textures, renderbuffers and surfaces. Contents hold levels, levels
 * hold images, and images hold the rectangles that were uploaded. */
#include "core/api/pixel_codec.h"
#include "core/gl/pixel_format.h"
#include "replay/output/rewrite/model.h"

#define MAX_LEVELS 16

/* Views number their levels and layers in their own way, so all of the storage counts. */
uint32_t model_image(struct model *model, struct image_place place, bool *is_exact) {
    uint32_t storage = OBJECT(model, place.object)->storage;
    *is_exact = !storage && place.layer != ALL_LAYERS;
    if (storage)
        return OBJECT(model, storage)->contents;
    uint32_t level = SLOT(model, OBJECT(model, place.object)->contents, (uint64_t)place.level);
    return *is_exact ? SLOT(model, level, (uint64_t)place.layer, place.aspect) : level;
}

struct image_place model_attachment(struct model *model, uint32_t framebuffer, GLenum point,
                                    bool is_read) {
    struct image_place place = {is_read ? model->read_surface : model->draw_surface,
                                .aspect = point == GL_DEPTH_ATTACHMENT     ? GL_DEPTH
                                          : point == GL_STENCIL_ATTACHMENT ? GL_STENCIL
                                                                           : GL_COLOR};
    model_effect(model, EFFECT_READ, OBJECT(model, framebuffer)->whole);
    if (!OBJECT(model, framebuffer)->name) {
        model_effect(model, EFFECT_READ, OBJECT(model, place.object)->state);
        return place;
    }
    place.object = 0;
    /* Every attachment's storage decides whether the framebuffer is complete, and its size. */
    FOR_EACH_SLOT (child, model, OBJECT(model, framebuffer)->contents) {
        const struct slot *slot = SLOT_AT(model, child);
        model_effect(model, EFFECT_READ, OBJECT(model, slot->value)->state);
        if (slot->index == point)
            place = (struct image_place){slot->value, slot->level, slot->layer, place.aspect};
    }
    return place;
}

void model_use(struct model *model, uint32_t object, enum use_role role) {
    for (int depth = 0; depth < 2 && object; depth++, object = OBJECT(model, object)->storage) {
        model_effect(model, EFFECT_READ, OBJECT(model, object)->whole);
        if (role >= USE_IMAGE)
            model_effect(model, EFFECT_WRITE, OBJECT(model, object)->contents);
        model_touch(model, object, role);
    }
}

void model_read_framebuffer(struct model *model, GLbitfield buffers) {
    uint32_t framebuffer = model_bound(model, OBJECT_FRAMEBUFFER, GL_READ_FRAMEBUFFER);
    const GLenum points[][2] = {{GL_COLOR_BUFFER_BIT, OBJECT(model, framebuffer)->read_buffer},
                                {GL_DEPTH_BUFFER_BIT, GL_DEPTH_ATTACHMENT},
                                {GL_STENCIL_BUFFER_BIT, GL_STENCIL_ATTACHMENT}};
    for (size_t i = 0; i < COUNT_OF(points); i++) {
        bool is_exact;
        if (!(buffers & points[i][0]))
            continue;
        struct image_place place = model_attachment(model, framebuffer, points[i][1], true);
        if (!place.object)
            continue;
        model_effect(model, EFFECT_READ, model_image(model, place, &is_exact));
        model_touch(model, place.object, USE_COPY_SOURCE);
    }
}

static uint32_t subject_of(struct model *model, const struct call *call) {
    GLenum target = (GLenum)call->args[0].u;
    if (call_object_kind(call, 0))
        return model_named(model, call, 0);
    if (target == GL_FRAMEBUFFER_DEFAULT)
        return model_surface(model, call->args[1].u);
    if (call->info->flags & CALL_PSEUDO)
        return call->args[1].u ? model_named(model, call, 1) : model_default_texture(model, target);
    return target == GL_RENDERBUFFER ? model_bound(model, OBJECT_RENDERBUFFER, GL_RENDERBUFFER)
                                     : model_bound_texture(model, target);
}

static int layer_of(const struct call *call) {
    uint64_t face = call->args[0].u - GL_TEXTURE_CUBE_MAP_POSITIVE_X;
    if (call_named_integer(call, "depth", 1) != 1 || call_object_kind(call, 0))
        return ALL_LAYERS;
    return face < 6
               ? (int)face
               : (int)call_named_integer(call, "layer", call_named_integer(call, "zoffset", 0));
}

/* False if it has none but the call's own data. */
static bool read_sources(struct model *model, const struct call *call) {
    if (call->info->flags & CALL_PSEUDO)
        return false;
    if (call->info->flags & CALL_USES_FRAMEBUFFER) {
        model_read_framebuffer(model, GL_COLOR_BUFFER_BIT);
        return true;
    }
    uint32_t buffer = model_bound_buffer(model, GL_PIXEL_UNPACK_BUFFER);
    model_effect(model, EFFECT_READ, model_pixel_store(model));
    if (OBJECT(model, buffer)->name)
        model_use(model, buffer, USE_COPY_SOURCE);
    return OBJECT(model, buffer)->name;
}

static void write_aspect(struct model *model, const struct call *call, struct image_place place) {
    static const char *const names[] = {"xoffset", "yoffset", "x",     "y",
                                        "width",   "height",  "sample"};
    uint64_t key[COUNT_OF(names) + 2] = {call->info->canonical, place.aspect};
    const struct object *object = OBJECT(model, place.object);
    bool is_exact, is_all = !place.level && call->info->id != CALL_jgfxDecodedImage &&
                            call_named_integer(call, "width", 0) == object->width &&
                            call_named_integer(call, "height", 0) == object->height &&
                            !(object->is_multisample && call->info->flags & CALL_PSEUDO);
    uint32_t image = model_image(model, place, &is_exact);
    for (size_t i = 0; i < COUNT_OF(names); i++)
        key[i + 2] = (uint64_t)call_named_integer(call, names[i], 0);
    bool defines = call_arg_index(call->info, "border") >= 0;
    /* A copy leaves out what lies off its source. */
    if (OBJECT(model, place.object)->storage || call->info->flags & CALL_USES_FRAMEBUFFER ||
        (!is_exact && !defines))
        model_effect(model, EFFECT_WRITE, image);
    else
        model_effect(model, EFFECT_REPLACE,
                     is_all || defines ? image : model_slot(model, image, key, COUNT_OF(key)));
}

static void write_image(struct model *model, const struct call *call, uint32_t object) {
    GLenum format = (GLenum)call_named_integer(call, "format", 0);
    struct image_place place = {object, (int)call_named_integer(call, "level", 0), layer_of(call),
                                pixel_has_depth(format)     ? GL_DEPTH
                                : pixel_has_stencil(format) ? GL_STENCIL
                                                            : GL_COLOR};
    bool has_pixels =
        read_sources(model, call) || call->sizes[call->info->arg_count - 1] != NO_DATA;
    write_aspect(model, call, place);
    place.aspect = GL_STENCIL;
    if (format == GL_DEPTH_STENCIL)
        write_aspect(model, call, place);
    /* Saving a texture allocates it first, which is no upload. */
    if (!has_pixels && model->block)
        return;
    enum use_role role = call->info->flags & CALL_USES_FRAMEBUFFER ? USE_COPY_TARGET : USE_UPLOADED;
    model_touch(model, object, role);
    if (OBJECT(model, object)->storage)
        model_touch(model, OBJECT(model, object)->storage, role);
}

static void take_shape(struct object *object, const struct call *call) {
    const struct pixel_format *format =
        pixel_format_find((GLenum)call_named_integer(call, "internalformat", 0));
    int64_t level = call_named_integer(call, "level", 0);
    object->has_levels |= level || call_named_integer(call, "levels", 1) > 1;
    object->is_multisample |= call_named_integer(call, "samples", 0) > 0;
    object->is_compressed = format && format->block_size;
    object->is_newly_defined = true;
    if (!level) {
        object->width = (int)call_named_integer(call, "width", 0);
        object->height = (int)call_named_integer(call, "height", 0);
    }
}

static void note_storage(struct model *model, const struct call *call) {
    uint32_t object = subject_of(model, call);
    take_shape(OBJECT(model, object), call);
    model_effect(model, EFFECT_REPLACE, SLOT(model, OBJECT(model, object)->state, GL_TEXTURE));
    model_effect(model, EFFECT_REPLACE, OBJECT(model, object)->contents);
}

static void note_definition(struct model *model, const struct call *call) {
    uint32_t object = subject_of(model, call);
    take_shape(OBJECT(model, object), call);
    model_effect(model, EFFECT_REPLACE,
                 SLOT(model, OBJECT(model, object)->state, call->args[0].u, call->args[1].u, 0));
    write_image(model, call, object);
}

static void note_update(struct model *model, const struct call *call) {
    uint32_t object = subject_of(model, call);
    /* An external texture's pixels bring their own storage. */
    if (call->info->flags & CALL_PSEUDO && call->args[0].u == GL_TEXTURE_EXTERNAL_OES) {
        take_shape(OBJECT(model, object), call);
        OBJECT(model, object)->is_outside = true;
    }
    model_effect(model, EFFECT_READ, OBJECT(model, object)->state);
    write_image(model, call, object);
}

static void note_mipmaps(struct model *model, const struct call *call) {
    uint32_t number = subject_of(model, call);
    const struct object texture = *OBJECT(model, number);
    OBJECT(model, number)->has_levels = true;
    OBJECT(model, number)->is_newly_defined = false;
    model_effect(model, EFFECT_READ, texture.state);
    /* It also gives the levels their storage. */
    if (texture.is_newly_defined || texture.has_level_limits)
        model_effect(model, EFFECT_WRITE, texture.state);
    if (texture.has_level_limits || texture.storage) {
        model_use(model, number, USE_COPY_TARGET);
        return;
    }
    model_effect(model, EFFECT_READ, SLOT(model, texture.contents, 0));
    for (uint64_t level = 1; level < MAX_LEVELS; level++)
        model_effect(model, EFFECT_REPLACE, SLOT(model, texture.contents, level));
}

static void note_copy(struct model *model, const struct call *call) {
    model_use(model, model_named(model, call, 0), USE_COPY_SOURCE);
    model_use(model, model_named(model, call, 6), USE_COPY_TARGET);
}

static void note_borrowed_storage(struct model *model, const struct call *call) {
    uint32_t texture = subject_of(model, call), origin = model_named(model, call, 2);
    uint32_t storage = OBJECT(model, origin)->storage;
    OBJECT(model, texture)->storage = storage ? storage : origin;
    OBJECT(model, texture)->was_bound = true;
    model_effect(model, EFFECT_READ, OBJECT(model, origin)->state);
    model_effect(model, EFFECT_REPLACE, SLOT(model, OBJECT(model, texture)->existence, GL_TEXTURE));
}

static void note_read(struct model *model, const struct call *call) {
    uint32_t buffer = model_bound_buffer(model, GL_PIXEL_PACK_BUFFER);
    GLenum format = (GLenum)call->args[4].u;
    model_read_framebuffer(model, pixel_has_depth(format) || pixel_has_stencil(format)
                                      ? GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT
                                      : GL_COLOR_BUFFER_BIT);
    model_effect(model, EFFECT_READ, model_pixel_store(model));
    if (OBJECT(model, buffer)->name)
        model_use(model, buffer, USE_COPY_TARGET);
}

const struct model_rule image_rules[] = {
    {"glTexStorage[23]D?(Multisample)|glRenderbufferStorage*", note_storage},
    {"gl?(Compressed|Copy)TexImage[23]D", note_definition},
    {"gl?(Compressed|Copy)TexSubImage[23]D|glClearTex*|jgfx@(Restore|Decoded)Image", note_update},
    {"glGenerateMipmap", note_mipmaps},
    {"glCopyImageSubData", note_copy},
    {"glTextureViewOES|glTexBuffer?(Range)", note_borrowed_storage},
    {"glRead?(n)Pixels", note_read},
    /* Contents that are kept are one of the things that undefined ones may be. */
    {"glInvalidate?(Sub)Framebuffer", model_note_nothing},
    {0},
};
