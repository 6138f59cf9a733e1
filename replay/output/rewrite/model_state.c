/* The setters of contexts, textures, samplers, vertex arrays and framebuffers. */
#include "core/api/texture_target.h"
#include "replay/output/rewrite/model.h"

/* A piece's slot holds one for each index. */
static void replace(struct model *model, const struct effect *effect, uint32_t parent) {
    uint32_t slot = SLOT(model, parent, effect->piece, effect->setter, effect->key);
    if (effect->index == EVERY_INDEX)
        model_access(model, ACCESS_REPLACE, slot);
    for (uint64_t i = 0; effect->index != EVERY_INDEX && i < effect->count && i < MODEL_MAX_INDEX;
         i++)
        model_access(model, ACCESS_REPLACE, SLOT(model, slot, effect->index + i));
}

/* A call for one draw buffer, viewport or face can turn a switch on, but not off. */
static void set_switch(struct model *model, const struct effect *effect, uint32_t bit, bool is_on) {
    if (is_on)
        model->context->switches |= bit;
    else if (effect->index == EVERY_INDEX)
        model->context->switches &= ~bit;
}

/* The model follows the values of the state that keeps a draw or a clear from some pixels. */
static void follow_switches(struct model *model, const struct effect *effect) {
    const struct call *call = effect->call;
    const union value *last = &call->args[call->info->arg_count - 1];
    switch (effect->setter) {
    case CALL_glEnable:
        set_switch(model, effect,
                   effect->key == GL_SCISSOR_TEST         ? SWITCH_SCISSOR
                   : effect->key == GL_RASTERIZER_DISCARD ? SWITCH_DISCARD
                   : effect->key == GL_DEPTH_TEST         ? SWITCH_DEPTH_TEST
                   : effect->key == GL_STENCIL_TEST       ? SWITCH_STENCIL_TEST
                                                          : 0,
                   effect->value.name);
        break;
    case CALL_glColorMask:
        set_switch(model, effect, SWITCH_MASKS_COLOR,
                   !(last[-3].u && last[-2].u && last[-1].u && last->u));
        break;
    case CALL_glDepthMask:
        set_switch(model, effect, SWITCH_MASKS_DEPTH, !last->u);
        break;
    case CALL_glStencilMaskSeparate:
        /* A clear goes by the front's. */
        if (!effect->index)
            model->context->switches &= ~(uint32_t)SWITCH_MASKS_STENCIL;
        set_switch(model, effect, SWITCH_MASKS_STENCIL, (last->u & 0xff) != 0xff);
        break;
    case CALL_glWindowRectanglesEXT:
        set_switch(model, effect, SWITCH_RECTANGLES,
                   call->args[0].u != GL_EXCLUSIVE_EXT || call->args[1].i);
        break;
    case CALL_glRenderMode:
        set_switch(model, effect, SWITCH_SELECTION, last->u != GL_RENDER);
        break;
    case CALL_glScissor:
        for (int i = 0; i < 4; i++)
            model->context->scissor[i] = effect->index == EVERY_INDEX ? call->args[i].i : 0;
        break;
    default:
        break;
    }
}

static void note_plain(struct model *model, const struct effect *effect, uint32_t owner) {
    if (effect->verb != VERB_SETS) {
        model_access(model, ACCESS_WRITE, model->context->parts[PART_STATE]);
        return;
    }
    if (effect->piece == PIECE_STATE)
        follow_switches(model, effect);
    replace(model, effect, owner ? OBJECT(model, owner)->state : model->context->parts[PART_STATE]);
}

static void note_pixel_store(struct model *model, const struct effect *effect, uint32_t owner) {
    (void)owner;
    if (effect->verb == VERB_READS)
        model_access(model, ACCESS_READ, model_pixel_store(model));
    else
        replace(model, effect, model_pixel_store(model));
}

static void note_parameter(struct model *model, const struct effect *effect, uint32_t owner) {
    OBJECT(model, owner)->has_level_limits |=
        effect->key == GL_TEXTURE_BASE_LEVEL || effect->key == GL_TEXTURE_MAX_LEVEL;
    OBJECT(model, owner)->makes_mipmaps |= effect->key == GL_GENERATE_MIPMAP;
    model_access(model, ACCESS_READ, OBJECT(model, owner)->existence);
    note_plain(model, effect, owner);
}

/* A vertex array's contents are its buffers. */
static void note_vertex_buffer(struct model *model, const struct effect *effect, uint32_t owner) {
    uint32_t buffer = model_first_bound(model, effect->value);
    uint64_t index =
        effect->index == GL_ELEMENT_ARRAY_BUFFER ? effect->index : effect->index % MODEL_MAX_INDEX;
    /* A call that does not tell which array it changes lets no earlier buffer go. */
    if (effect->verb != VERB_SETS)
        index = (uint64_t)1 << 31 | buffer;
    model_set(model, SLOT(model, OBJECT(model, owner)->contents, index), buffer);
}

/* A call that picks no face and no layer of a texture may attach any. */
static int attached_layer(const struct effect *effect) {
    int64_t face = call_named_integer(effect->call, "textarget", 0);
    if (effect->index != EVERY_INDEX)
        return effect->count == 1 ? (int)effect->index : ALL_LAYERS;
    if (texture_is_face((uint64_t)face))
        return (int)(face - GL_TEXTURE_CUBE_MAP_POSITIVE_X);
    return face || effect->value.kind == OBJECT_RENDERBUFFER ? 0 : ALL_LAYERS;
}

/* A framebuffer's contents are its attachments. */
static void attach(struct model *model, const struct effect *effect, uint32_t owner) {
    uint32_t object = model_meant(model, effect->value);
    if (effect->key < GL_COLOR_ATTACHMENT0 || effect->key > GL_STENCIL_ATTACHMENT)
        return;
    uint32_t slot = SLOT(model, OBJECT(model, owner)->contents, effect->key);
    OBJECT(model, object)->is_attached = true;
    model_set(model, slot, OBJECT(model, object)->name ? object : 0);
    SLOT_AT(model, slot)->level = (int32_t)call_named_integer(effect->call, "level", 0);
    SLOT_AT(model, slot)->layer = attached_layer(effect);
    model_access(model, ACCESS_READ, OBJECT(model, object)->state);
}

/* All that a window draws to counts as its first attachment. */
static uint32_t attachment_bit(GLenum buffer) {
    return buffer - GL_COLOR_ATTACHMENT0 < 32 ? 1u << (buffer - GL_COLOR_ATTACHMENT0)
                                              : buffer != GL_NONE;
}

static void choose_draw_buffers(struct object *framebuffer, const struct call *call) {
    int last = call->info->arg_count - 1;
    GLenum single = (GLenum)call->args[last].u;
    bool is_single = call->info->args[last].shape == SHAPE_SCALAR;
    const GLenum *buffers = is_single ? &single : call->args[last].p;
    size_t count = is_single                                  ? 1
                   : call->sizes[last] == NO_DATA || !buffers ? 0
                                                              : call->sizes[last] / sizeof *buffers;
    for (size_t i = 0; i < COUNT_OF(framebuffer->draw_buffers); i++)
        framebuffer->draw_buffers[i] = i < count ? attachment_bit(buffers[i]) : 0;
}

static void choose_buffers(struct model *model, const struct effect *effect, uint32_t owner) {
    if (effect->piece == PIECE_READ_BUFFER)
        OBJECT(model, owner)->read_buffer = (GLenum)effect->value.name;
    else
        choose_draw_buffers(OBJECT(model, owner), effect->call);
    note_plain(model, effect, owner);
}

const model_note state_notes[PIECE_COUNT] = {
    [PIECE_STATE] = note_plain,
    [PIECE_CONSTANT] = note_plain,
    [PIECE_HIDDEN] = note_plain,
    [PIECE_FORMAT] = note_plain,
    [PIECE_ENABLED] = note_plain,
    [PIECE_DIVISOR] = note_plain,
    [PIECE_ATTRIBUTE_BINDING] = note_plain,
    [PIECE_VERTEX_BUFFER] = note_vertex_buffer,
    [PIECE_PIXEL_STORE] = note_pixel_store,
    [PIECE_PARAMETER] = note_parameter,
    [PIECE_ATTACHMENT] = attach,
    [PIECE_DRAW_BUFFERS] = choose_buffers,
    [PIECE_READ_BUFFER] = choose_buffers,
};
