/* The setters of contexts, textures, samplers, vertex arrays and framebuffers. A setter is replaced
 * only by one of the same name that selects the same thing; any others stay, in their order. */
#include "replay/output/rewrite/model.h"
#include <string.h>

static uint32_t setter_slot(struct model *model, uint32_t parent, const struct call *call) {
    static const char *const selectors[] = {"cap",  "target",     "pname", "index", "buf",
                                            "face", "maskNumber", "first", "count", "attribindex"};
    enum call_id id = call->info->canonical;
    uint64_t key[CALL_MAX_ARGS + 1] = {id == CALL_glDisable    ? CALL_glEnable
                                       : id == CALL_glDisablei ? CALL_glEnablei
                                       : id == CALL_glDisableVertexAttribArray
                                           ? CALL_glEnableVertexAttribArray
                                           : id};
    size_t count = 1;
    for (int i = 0; i < call->info->arg_count; i++) {
        for (size_t known = 0; known < COUNT_OF(selectors); known++) {
            if (strcmp(call_table[id].args[i].name, selectors[known]) == 0)
                key[count++] = call->args[i].u;
        }
    }
    return model_slot(model, parent, key, count);
}

static void note_plain(struct model *model, const struct call *call) {
    model_effect(model, EFFECT_REPLACE,
                 setter_slot(model, model->context->parts[PART_STATE], call));
}

/* A call for one draw buffer, viewport or face can turn a switch on, but not off. */
static void set_switch(struct model *model, uint32_t bit, bool is_on, bool is_for_all) {
    if (is_on)
        model->context->switches |= bit;
    else if (is_for_all)
        model->context->switches &= ~bit;
}

static void note_enable(struct model *model, const struct call *call) {
    enum call_id id = call->info->canonical;
    uint64_t cap = call->args[0].u;
    set_switch(model,
               cap == GL_SCISSOR_TEST         ? SWITCH_SCISSOR
               : cap == GL_RASTERIZER_DISCARD ? SWITCH_DISCARD
               : cap == GL_DEPTH_TEST         ? SWITCH_DEPTH_TEST
               : cap == GL_STENCIL_TEST       ? SWITCH_STENCIL_TEST
                                              : 0,
               id == CALL_glEnable || id == CALL_glEnablei, id == CALL_glDisable);
    note_plain(model, call);
}

static void note_mask(struct model *model, const struct call *call) {
    enum call_id id = call->info->canonical;
    const union value *last = &call->args[call->info->arg_count - 1];
    if (id == CALL_glDepthMask)
        set_switch(model, SWITCH_MASKS_DEPTH, !last->u, true);
    else if (id == CALL_glStencilMask || id == CALL_glStencilMaskSeparate)
        set_switch(model, SWITCH_MASKS_STENCIL, (last->u & 0xff) != 0xff,
                   id == CALL_glStencilMask || call->args[0].u != GL_BACK);
    else
        set_switch(model, SWITCH_MASKS_COLOR, !(last[-3].u && last[-2].u && last[-1].u && last->u),
                   id == CALL_glColorMask);
    note_plain(model, call);
}

static void note_scissor(struct model *model, const struct call *call) {
    for (int i = 0; i < 4; i++)
        model->context->scissor[i] = call->info->canonical == CALL_glScissor ? call->args[i].i : 0;
    note_plain(model, call);
}

static void note_rectangles(struct model *model, const struct call *call) {
    set_switch(model, SWITCH_RECTANGLES, call->args[0].u != GL_EXCLUSIVE_EXT || call->args[1].i,
               true);
    note_plain(model, call);
}

static void note_pixel_store(struct model *model, const struct call *call) {
    model_effect(model, EFFECT_REPLACE, setter_slot(model, model_pixel_store(model), call));
}

/* It goes with the writes that it orders. */
static void note_barrier(struct model *model, const struct call *call) {
    (void)call;
    model_effect(model, EFFECT_FOLLOW, model->context->latest_action);
}

static void note_parameter(struct model *model, const struct call *call) {
    uint32_t owner = call_object_kind(call, 0)
                         ? model_named(model, call, 0)
                         : model_bound_texture(model, (GLenum)call->args[0].u);
    OBJECT(model, owner)->has_level_limits |=
        call->args[1].u == GL_TEXTURE_BASE_LEVEL || call->args[1].u == GL_TEXTURE_MAX_LEVEL;
    model_effect(model, EFFECT_READ, OBJECT(model, owner)->existence);
    model_effect(model, EFFECT_REPLACE, setter_slot(model, OBJECT(model, owner)->state, call));
}

static void note_vertex_format(struct model *model, const struct call *call) {
    uint32_t array = model_bound(model, OBJECT_VERTEX_ARRAY, GL_VERTEX_ARRAY);
    uint32_t slot =
        call->info->canonical == CALL_glVertexBindingDivisor
            ? SLOT(model, OBJECT(model, array)->state, CALL_glVertexBindingDivisor, call->args[0].u)
            : setter_slot(model, OBJECT(model, array)->state, call);
    model_effect(model, EFFECT_REPLACE, slot);
}

/* A vertex array's contents are its buffers. glBindVertexBuffer replaces only a part of what a
 * pointer sets. */
static void note_vertex_buffer(struct model *model, const struct call *call) {
    bool is_pointer = call->info->canonical != CALL_glBindVertexBuffer;
    uint32_t array = model_bound(model, OBJECT_VERTEX_ARRAY, GL_VERTEX_ARRAY);
    uint32_t buffer =
        is_pointer ? model_bound_buffer(model, GL_ARRAY_BUFFER) : model_named(model, call, 1);
    model_set(model, SLOT(model, OBJECT(model, array)->contents, call->args[0].u % MODEL_MAX_INDEX),
              buffer);
    if (is_pointer)
        note_vertex_format(model, call);
}

static uint32_t changed_framebuffer(struct model *model, bool is_read) {
    return model_bound(model, OBJECT_FRAMEBUFFER,
                       is_read ? GL_READ_FRAMEBUFFER : GL_DRAW_FRAMEBUFFER);
}

static int attached_layer(const struct call *call) {
    int64_t face = call_named_integer(call, "textarget", 0);
    if (call->info->canonical == CALL_glFramebufferTexture ||
        call->info->canonical == CALL_glFramebufferTextureMultiviewOVR)
        return ALL_LAYERS;
    return face >= GL_TEXTURE_CUBE_MAP_POSITIVE_X && face <= GL_TEXTURE_CUBE_MAP_NEGATIVE_Z
               ? (int)(face - GL_TEXTURE_CUBE_MAP_POSITIVE_X)
               : (int)call_named_integer(call, "layer", 0);
}

/* A framebuffer's contents are its attachments. */
static void attach(struct model *model, const struct call *call, GLenum point) {
    uint32_t framebuffer = changed_framebuffer(model, call->args[0].u == GL_READ_FRAMEBUFFER);
    uint32_t object = model_named(model, call, call_object_kind(call, 2) ? 2 : 3);
    if (point < GL_COLOR_ATTACHMENT0 || point > GL_STENCIL_ATTACHMENT)
        return;
    uint32_t slot = SLOT(model, OBJECT(model, framebuffer)->contents, point);
    OBJECT(model, object)->is_attached = true;
    model_set(model, slot, OBJECT(model, object)->name ? object : 0);
    SLOT_AT(model, slot)->level = (int32_t)call_named_integer(call, "level", 0);
    SLOT_AT(model, slot)->layer = attached_layer(call);
    model_effect(model, EFFECT_READ, OBJECT(model, object)->state);
}

static void note_attachment(struct model *model, const struct call *call) {
    bool is_both = call->args[1].u == GL_DEPTH_STENCIL_ATTACHMENT;
    set_switch(model, SWITCH_VIEWS, call->info->canonical == CALL_glFramebufferTextureMultiviewOVR,
               false);
    attach(model, call, is_both ? GL_DEPTH_ATTACHMENT : (GLenum)call->args[1].u);
    if (is_both)
        attach(model, call, GL_STENCIL_ATTACHMENT);
}

static void note_framebuffer(struct model *model, const struct call *call) {
    enum call_id id = call->info->canonical;
    uint32_t number = changed_framebuffer(model, id == CALL_glReadBuffer ||
                                                     call->args[0].u == GL_READ_FRAMEBUFFER);
    struct object *framebuffer = OBJECT(model, number);
    if (id == CALL_glReadBuffer)
        framebuffer->read_buffer = (GLenum)call->args[0].u;
    if (id == CALL_glDrawBuffers) {
        const GLenum *buffers = call->sizes[1] == NO_DATA ? NULL : call->args[1].p;
        framebuffer->draw_buffers = 0;
        for (size_t i = 0; buffers && i < call->sizes[1] / sizeof *buffers && i < 32; i++)
            framebuffer->draw_buffers |= (uint32_t)(buffers[i] != GL_NONE) << i;
    }
    model_effect(model, EFFECT_REPLACE, setter_slot(model, framebuffer->state, call));
}

const struct model_rule state_rules[] = {
    {"gl@(Enable|Disable)?(i)", note_enable},
    {"gl@(ColorMask?(i)|DepthMask|StencilMask?(Separate))", note_mask},
    {"glScissor*", note_scissor},
    {"glWindowRectanglesEXT", note_rectangles},
    {"gl@(Blend@(Color|Equation*|Func*)|Clear@(Color|Depthf|Stencil)|ClipControlEXT|CullFace|"
     "FrontFace|Depth@(Func|Range*)|Stencil@(Func|Op)?(Separate)|LineWidth|Hint|PatchParameteri|"
     "PolygonOffset?(ClampEXT)|Sample@(Coverage|Maski)|MinSampleShading|PrimitiveBoundingBox|"
     "PolygonModeNV|Viewport*|VertexAttrib?(I)[1-4]*)",
     note_plain},
    {"glPixelStorei", note_pixel_store},
    {"gl@(MemoryBarrier?(ByRegion)|BlendBarrier|FramebufferFetchBarrierEXT|TextureBarrierNV)",
     note_barrier},
    {"gl@(Tex|Sampler)Parameter?(I)?(u)[if]?(v)", note_parameter},
    {"glVertexAttrib?(I)Pointer|glBindVertexBuffer", note_vertex_buffer},
    {"gl@(@(Enable|Disable)VertexAttribArray|VertexAttrib@(?(I)Format|Binding|Divisor)|"
     "VertexBindingDivisor)",
     note_vertex_format},
    {"glFramebuffer@(Renderbuffer|Texture?(2D|Layer|2DMultisampleEXT|MultiviewOVR))",
     note_attachment},
    {"gl@(DrawBuffers|ReadBuffer|FramebufferParameteri)", note_framebuffer},
    {0},
};
