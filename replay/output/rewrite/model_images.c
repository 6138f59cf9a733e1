/* The storage and contents of textures, renderbuffers and surfaces. Contents hold levels, levels
 * hold images, and images hold the rectangles that were uploaded. */
#include "core/api/pixel_codec.h"
#include "core/api/texture_target.h"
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
    model_access(model, ACCESS_READ, OBJECT(model, framebuffer)->whole);
    if (!OBJECT(model, framebuffer)->name) {
        model_access(model, ACCESS_READ, OBJECT(model, place.object)->state);
        return place;
    }
    place.object = 0;
    /* Every attachment's storage decides whether the framebuffer is complete, and its size. */
    FOR_EACH_SLOT (child, model, OBJECT(model, framebuffer)->contents) {
        const struct slot *slot = SLOT_AT(model, child);
        model_access(model, ACCESS_READ, OBJECT(model, slot->value)->state);
        if (slot->index == point)
            place = (struct image_place){slot->value, slot->level, slot->layer, place.aspect};
    }
    return place;
}

void model_use(struct model *model, uint32_t object, enum use_role role) {
    for (int depth = 0; depth < 2 && object; depth++, object = OBJECT(model, object)->storage) {
        model_access(model, ACCESS_READ, OBJECT(model, object)->whole);
        if (role >= USE_IMAGE)
            model_access(model, ACCESS_WRITE, OBJECT(model, object)->contents);
        model_touch(model, object, role);
    }
}

void model_read_framebuffer(struct model *model, uint32_t framebuffer, GLbitfield buffers) {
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
        model_access(model, ACCESS_READ, model_image(model, place, &is_exact));
        model_touch(model, place.object, USE_COPY_SOURCE);
    }
}

static int layer_of(const struct effect *effect) {
    const struct call *call = effect->call;
    if (call_named_integer(call, "depth", 1) != 1 || !effect->owner.target ||
        (effect->owner.target == GL_TEXTURE_1D_ARRAY && !(call->info->flags & CALL_PSEUDO)))
        return ALL_LAYERS;
    return texture_is_face(effect->owner.target)
               ? (int)(effect->owner.target - GL_TEXTURE_CUBE_MAP_POSITIVE_X)
               : (int)call_named_integer(call, "layer", call_named_integer(call, "zoffset", 0));
}

static void write_aspect(struct model *model, const struct effect *effect,
                         struct image_place place) {
    const struct call *call = effect->call;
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
    bool defines = call_changes(call->info, PIECE_BIT(SIZE));
    /* A copy leaves out what lies off its source. */
    if (OBJECT(model, place.object)->storage || effect->verb == VERB_WRITES ||
        (!is_exact && !defines))
        model_access(model, ACCESS_WRITE, image);
    else
        model_access(model, ACCESS_REPLACE,
                     is_all || defines ? image : model_slot(model, image, key, COUNT_OF(key)));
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

static void note_storage(struct model *model, const struct effect *effect, uint32_t owner) {
    take_shape(OBJECT(model, owner), effect->call);
    model_access(model, ACCESS_REPLACE, SLOT(model, OBJECT(model, owner)->state, GL_TEXTURE));
    model_access(model, ACCESS_REPLACE, OBJECT(model, owner)->contents);
}

static void note_size(struct model *model, const struct effect *effect, uint32_t owner) {
    take_shape(OBJECT(model, owner), effect->call);
    model_access(model, ACCESS_REPLACE,
                 SLOT(model, OBJECT(model, owner)->state, effect->owner.target, effect->index, 0));
}

static void note_contents(struct model *model, const struct effect *effect, uint32_t owner) {
    const struct call *call = effect->call;
    GLenum format = (GLenum)call_named_integer(call, "format", 0);
    struct image_place place = {owner, (int)effect->index, layer_of(effect),
                                pixel_has_depth(format)     ? GL_DEPTH
                                : pixel_has_stencil(format) ? GL_STENCIL
                                                            : GL_COLOR};
    if (effect->index == EVERY_INDEX) {
        model_use(model, owner, uses_role(effect));
        return;
    }
    /* An external texture's pixels bring their own storage. */
    if (effect->owner.target == GL_TEXTURE_EXTERNAL_OES) {
        take_shape(OBJECT(model, owner), call);
        OBJECT(model, owner)->is_outside = true;
    }
    if (!call_changes(call->info, PIECE_BIT(SIZE)))
        model_access(model, ACCESS_READ, OBJECT(model, owner)->state);
    write_aspect(model, effect, place);
    place.aspect = GL_STENCIL;
    if (format == GL_DEPTH_STENCIL)
        write_aspect(model, effect, place);
    if (OBJECT(model, owner)->makes_mipmaps) {
        OBJECT(model, owner)->has_levels = true;
        model_access(model, ACCESS_READ, OBJECT(model, owner)->whole);
        model_access(model, ACCESS_WRITE, OBJECT(model, owner)->contents);
    }
    /* Saving a texture allocates it first, which is no upload. */
    if (model->block && !model->has_source && call->sizes[call->info->arg_count - 1] == NO_DATA)
        return;
    model_touch(model, owner, uses_role(effect));
    if (OBJECT(model, owner)->storage)
        model_touch(model, OBJECT(model, owner)->storage, uses_role(effect));
}

static void note_mipmaps(struct model *model, const struct effect *effect, uint32_t owner) {
    const struct object texture = *OBJECT(model, owner);
    OBJECT(model, owner)->has_levels = true;
    OBJECT(model, owner)->is_newly_defined = false;
    model_access(model, ACCESS_READ, texture.state);
    /* It also gives the levels their storage. */
    if (texture.is_newly_defined || texture.has_level_limits)
        model_access(model, ACCESS_WRITE, texture.state);
    if (texture.has_level_limits || texture.storage) {
        model_use(model, owner, uses_role(effect));
        return;
    }
    model_access(model, ACCESS_READ, SLOT(model, texture.contents, 0));
    for (uint64_t level = 1; level < MAX_LEVELS; level++)
        model_access(model, ACCESS_REPLACE, SLOT(model, texture.contents, level));
}

static void note_view(struct model *model, const struct effect *effect, uint32_t owner) {
    uint32_t origin = model_meant(model, effect->value), storage = OBJECT(model, origin)->storage;
    OBJECT(model, owner)->storage = storage ? storage : origin;
    OBJECT(model, owner)->was_bound = true;
    model_access(model, ACCESS_READ, OBJECT(model, origin)->state);
    model_access(model, ACCESS_REPLACE, SLOT(model, OBJECT(model, owner)->existence, GL_TEXTURE));
}

const model_note image_notes[PIECE_COUNT] = {
    [PIECE_STORAGE] = note_storage, [PIECE_SIZE] = note_size, [PIECE_CONTENTS] = note_contents,
    [PIECE_MIPMAPS] = note_mipmaps, [PIECE_VIEW] = note_view,
};
