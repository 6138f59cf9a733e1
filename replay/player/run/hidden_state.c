#include "replay/player/run/hidden_state.h"
#include "core/api/texture_target.h"
#include "core/gl/fixed_textures.h"
#include "core/gl/quirks.h"
#include "core/gl/uses.h"
#include "replay/player/rewind/rewind.h"

static bool sets_like(const struct call_info *info, enum call_id setter) {
    const struct call_effects *effects = &call_effects[info->id];
    return effects->rule_count &&
           effect_rules[effects->first_rule + effects->rule_count - 1].setter == setter;
}

static void gather_values(void) {
    if (gl_has_fixed_function())
        gl.GetFloatv(GL_CURRENT_COLOR, (GLfloat[4]){0});
}

static bool asks_for_current_value(struct player *player, const struct call_info *info) {
    static const GLenum names[] = {GL_CURRENT_COLOR,         GL_CURRENT_SECONDARY_COLOR,
                                   GL_CURRENT_NORMAL,        GL_CURRENT_TEXTURE_COORDS,
                                   GL_CURRENT_FOG_COORD,     GL_CURRENT_INDEX,
                                   GL_CURRENT_VERTEX_ATTRIB, GL_EDGE_FLAG};
    struct decoded_call decoded = {0};
    int index = call_arg_index(info, "pname");
    bool is_asked = info->id == CALL_glGetMaterialfv || info->id == CALL_glGetMaterialiv;
    if (index >= 0 && capture_decode(player->capture, player->position, 0, &decoded)) {
        for (size_t i = 0; i < COUNT_OF(names); i++)
            is_asked |= decoded.call.args[index].u == names[i];
    }
    decoded_call_finish(&decoded);
    return is_asked;
}

void hidden_state_follow_call(struct player *player, const struct call_info *info) {
    if (!info || !player->context || info->flags & CALL_PSEUDO)
        return;
    struct hidden_state *hidden = &player->context->hidden;
    if (info->flags & CALL_NOT_REPLAYED) {
        if (hidden->has_loose_values && asks_for_current_value(player, info)) {
            gather_values();
            hidden->has_loose_values = false;
        }
    } else if (!(info->flags & CALL_IN_BLOCK)) {
        bool is_draw = info->flags & CALL_DRAW;
        bool sets_raster = !(info->flags & CALL_ACTION) && sets_like(info, CALL_glWindowPos3fv);
        hidden->has_drawn |= is_draw;
        hidden->follows_block = info->id == CALL_glBeginEnd;
        hidden->holds_materials &= info->id == CALL_glBeginEnd;
        hidden->has_loose_values &= !is_draw && !sets_raster;
        hidden->has_set_transfer |= sets_like(info, CALL_glPixelTransferf);
        /* A history's own pixel calls would change what that value becomes. */
        if (hidden->has_set_transfer && info->arg_count &&
            info->args[info->arg_count - 1].shape == SHAPE_ONE_PIXEL &&
            quirk_is_present(QUIRK_TRANSFER_LEAKS))
            rewind_ask_for_fresh_replay(player);
    } else if (!capture_call(player->capture, player->position)->is_own) {
        hidden->follows_block |= capture_signature(player->capture, player->position - 1)->info ==
                                 &call_table[CALL_glBeginEnd];
        hidden->has_loose_values |= !hidden->follows_block;
    } else {
        /* A saved value was asked for on the device, so it was not loose there. */
        gather_values();
    }
}

static bool has_pixels(const struct call *bitmap) {
    return bitmap->info->canonical == CALL_glBitmap && bitmap->args[0].i > 0 &&
           bitmap->args[1].i > 0;
}

/* Mesa's lists do not check a buffer's bounds. */
bool hidden_state_needs_list(const struct player *player, const struct call *call) {
    return has_pixels(call) && call->args[6].p &&
           list_runs_at(&player->lists.bitmaps, player->position) &&
           quirk_is_present(QUIRK_BITMAP_TEXTURED_BY_BATCH) &&
           !gl_integer(GL_PIXEL_UNPACK_BUFFER_BINDING);
}

static bool has_program(void) {
    return gl_integer(GL_CURRENT_PROGRAM) || gl.IsEnabled(GL_FRAGMENT_PROGRAM_ARB);
}

static bool reads_more_than_color(void) {
    struct fixed_texture textures[FIXED_MAX_TEXTURES];
    return has_program() || gl.IsEnabled(GL_COLOR_SUM) || fixed_textures(textures);
}

static void begin_raster_action(struct player *player, const struct call *call) {
    struct hidden_state *hidden = &player->context->hidden;
    const struct list_run *listed = list_runs_at(&player->lists.bitmaps, player->position);
    bool is_bitmap = has_pixels(call);
    if (is_bitmap)
        hidden->holds_bitmaps = !hidden_state_needs_list(player, call);
    if ((!is_bitmap && call->info->canonical == CALL_glBitmap) || !reads_more_than_color())
        return;
    rewind_ask_for_fresh_replay(player);
    /* Nothing tells whether the device's driver had such a list open, or jgfx had set it aside. */
    if (hidden->has_loose_values ||
        (is_bitmap && (!hidden->has_drawn || (listed && listed->is_executed))))
        player_notice(player, NOTICE_NOT_RESTORED, "the texturing or shading of a %s",
                      call->info->name);
}

static bool samples_empty_texture(void) {
    struct bytes uses = {0};
    bool is_empty = false;
    GLenum active = (GLenum)gl_integer(GL_ACTIVE_TEXTURE);
    uses_collect(&(struct call){.info = &call_table[CALL_glBeginEnd]}, &uses);
    EACH_OF (const struct use, use, uses) {
        if (use->role != USE_SAMPLED || use->kind != OBJECT_TEXTURE)
            continue;
        gl.ActiveTexture(GL_TEXTURE0 + use->unit);
        is_empty |= !gl_level_parameter(texture_face_target(use->target, 0),
                                        gl_texture_parameter(use->target, GL_TEXTURE_BASE_LEVEL),
                                        GL_TEXTURE_WIDTH);
    }
    gl.ActiveTexture(active);
    bytes_finish(&uses);
    gl_take_error();
    return is_empty;
}

/* For QUIRK_POP_MISSES_LOOSE_VALUES. A mesh with no map enabled draws nothing. */
static bool may_leave_values_loose(const struct call *call) {
    struct block_reader reader;
    bool is_block = call->info->id == CALL_glBeginEnd;
    if (is_block)
        block_open(&reader, call);
    return (is_block ? block_next(&reader) && reader.gives == GIVES_MESH
                     : !(call->info->flags & CALL_DRAW)) &&
           gl_has_fixed_function() && quirk_is_present(QUIRK_RASTER_READS_CURRENT_VALUES);
}

/* The calls after a block include the last ones within it. */
static bool holds_back_materials(const struct player *player) {
    uint32_t count = (uint32_t)ARRAY_COUNT(struct stored_call, player->capture->calls);
    for (uint32_t call = player->position + 1; call < count; call++) {
        const struct call_info *info = capture_signature(player->capture, call)->info;
        if (!info || !(info->flags & CALL_IN_BLOCK))
            return false;
        if (sets_like(info, CALL_glMaterialfv))
            return (has_program() || gl.IsEnabled(GL_VERTEX_PROGRAM_ARB)) &&
                   quirk_is_present(QUIRK_MATERIALS_WAIT_FOR_BATCH);
    }
    return false;
}

void hidden_state_begin_action(struct player *player, const struct call *call) {
    struct hidden_state *hidden = &player->context->hidden;
    uint32_t flags = call->info->flags;
    hidden->holds_bitmaps &= call->info->canonical == CALL_glBitmap;
    if (flags & CALL_RASTER && call->info->canonical != CALL_glAccum &&
        quirk_is_present(QUIRK_RASTER_READS_CURRENT_VALUES))
        begin_raster_action(player, call);
    hidden->holds_materials = call->info->id == CALL_glBeginEnd &&
                              (hidden->holds_materials || holds_back_materials(player));
    /* A history would ask for the current values before that batch is drawn. */
    if (hidden->holds_materials)
        rewind_ask_for_fresh_replay(player);
    hidden->is_unsettled = hidden->holds_bitmaps || hidden->holds_materials ||
                           (hidden->has_loose_values && may_leave_values_loose(call));
    /* Whoever stops here will look, so the next seek past it goes back first. */
    if (hidden->is_unsettled && player->position + 1 == player->destination &&
        !player->lists.split_end)
        player->lists.split_end = player->destination + 1;
    /* Looking would end a batch of blocks, and nothing has changed since its first. */
    if (hidden->has_set_transfer && !hidden->follows_block && flags & (CALL_DRAW | CALL_RASTER) &&
        quirk_is_present(QUIRK_TRANSFER_LEAKS) && has_program() && bindings_has_transfer() &&
        samples_empty_texture())
        player_notice(player, NOTICE_NOT_RESTORED,
                      "the color of an empty texture under a pixel transfer");
}
