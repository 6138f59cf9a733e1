/* Keeps what it takes to undo each effect of a call. One that cannot be undone is a barrier. */
#include "core/api/texture_target.h"
#include "core/gl/block.h"
#include "core/gl/buffer.h"
#include "core/gl/state_table.h"
#include "core/gl/subroutines.h"
#include "replay/player/state/state.h"
#include "replay/player/rewind/history.h"

/* More than any driver has of image units or of one kind of buffer binding. */
#define MAX_SLOTS 1024

static struct tracked *context_of(const struct player *player) {
    return player->history->contexts[context_index(player)];
}

static void save_in_context(struct player *player, enum saved_piece piece, GLuint index) {
    journal_save(player, piece, context_of(player), index);
}

/* A name becomes an object when it is first bound. */
static void note_first_binding(struct player *player, const struct effect *effect) {
    enum object_kind kind = effect->value.kind;
    if (effect->value.is_bound ||
        (kind != OBJECT_BUFFER && kind != OBJECT_TEXTURE && kind != OBJECT_RENDERBUFFER))
        return;
    struct tracked *object = objects_meant(player, effect->call, effect->value);
    if (object && !object->target) {
        object->target = kind == OBJECT_TEXTURE ? effect->key : object_identifier(kind);
        journal_pin(player, object);
    }
}

static void note_plain(struct player *player, const struct effect *effect) {
    GLenum key = effect->key;
    bool has_row = !key || key == GL_DEBUG_OUTPUT || key == GL_DEBUG_OUTPUT_SYNCHRONOUS;
    for (size_t i = 0; i < state_row_count && !has_row; i++)
        has_row = state_rows[i].selector == key;
    if (effect->call->info->canonical == CALL_glUniformSubroutinesuiv)
        save_in_context(player, SAVED_BINDINGS, 0);
    else if (has_row && effect->verb == VERB_SETS)
        save_in_context(player, SAVED_PLAIN, 0);
    else
        rewind_barrier(player);
}

static void note_binding(struct player *player, const struct effect *effect) {
    enum object_kind kind = effect->value.kind;
    save_in_context(player, SAVED_BINDINGS, 0);
    note_first_binding(player, effect);
    /* The end of a block does not put these back. */
    if (kind == OBJECT_PROGRAM || kind == OBJECT_PIPELINE)
        blocks_note_change(player->history, context_of(player));
    if (kind == OBJECT_BUFFER && !gl_buffer_binding(effect->key))
        rewind_barrier(player);
}

static void note_slot(struct history *history, GLuint index) {
    if (index >= history->storage_slots)
        history->storage_slots = index + 1;
}

static void note_indexed_buffer(struct player *player, const struct effect *effect,
                                struct tracked *feedback) {
    GLuint index = (GLuint)effect->index % MAX_SLOTS;
    if (effect->owner.kind == OBJECT_FEEDBACK)
        journal_save(player, SAVED_FEEDBACK, feedback, index);
    else if (effect->key != GL_UNIFORM_BUFFER)
        note_slot(player->history, index);
    for (GLuint row = 0; row + 1 < INDEXED_TARGET_COUNT; row++) {
        if (indexed_targets[row].target == effect->key)
            save_in_context(player, SAVED_INDEXED_BUFFER, index * INDEXED_TARGET_COUNT + row);
    }
}

/* Where the host has no external textures, the player keeps their bindings for itself. */
static bool is_emulated(GLenum target) {
    return target == GL_TEXTURE_EXTERNAL_OES && !gl_has_extension("GL_OES_EGL_image_external");
}

/* That cannot be undone, by QUIRK_DEPTH_SPOILED_BY_BASE_LEVEL. */
static bool moves_depth_base(const struct effect *effect) {
    GLenum target = effect->owner.target;
    return effect->key == GL_TEXTURE_BASE_LEVEL &&
           gl_level_parameter(texture_face_target(target, 0),
                              gl_texture_parameter(target, GL_TEXTURE_BASE_LEVEL),
                              GL_TEXTURE_DEPTH_SIZE);
}

/* Nor can this, by QUIRK_POP_LEAVES_TEXTURE. */
static bool may_outlast_pop(GLenum pname) {
    return ((pname >= GL_TEXTURE_SWIZZLE_R && pname <= GL_TEXTURE_SWIZZLE_A) ||
            pname == GL_TEXTURE_BASE_LEVEL || pname == GL_TEXTURE_MAX_LEVEL) &&
           gl_has_fixed_function() && gl_integer(GL_ATTRIB_STACK_DEPTH);
}

static void note_parameter(struct player *player, const struct effect *effect,
                           struct tracked *owner) {
    bool has_row = effect->key == GL_TEXTURE_BORDER_COLOR;
    for (size_t i = 0; i < PARAMETER_ROW_COUNT && !has_row; i++)
        has_row = parameter_rows[i].pname == effect->key;
    /* It outlives a context that is made anew, by QUIRK_TEXTURE_0_SHARED. */
    bool is_texture_0 = owner == context_of(player) && !player->history->block;
    if (is_emulated(effect->owner.target) || is_texture_0)
        rewind_barrier(player);
    else if (has_row && effect->owner.kind == OBJECT_SAMPLER)
        journal_save(player, SAVED_SAMPLER, owner, 0);
    else if (has_row && effect->owner.kind == OBJECT_TEXTURE && !moves_depth_base(effect) &&
             !may_outlast_pop(effect->key))
        journal_save(player, SAVED_TEXTURE, owner, effect->owner.target);
    else
        journal_pin(player, owner);
}

static bool changes_window_buffers(const struct effect *effect) {
    const union value *args = effect->call->args;
    if (effect->piece == PIECE_READ_BUFFER)
        return (GLint)effect->value.name != gl_integer(GL_READ_BUFFER);
    return effect->piece == PIECE_DRAW_BUFFERS &&
           (args[0].i != 1 || *(const GLint *)args[1].p != gl_integer(GL_DRAW_BUFFER0));
}

/* `owner` is NULL for the context's own pieces. */
static void note_change(struct player *player, const struct effect *effect, struct tracked *owner,
                        bool reads_gpu) {
    GLuint slot = (GLuint)effect->index % MAX_SLOTS;
    switch (effect->piece) {
    case PIECE_STATE:
    case PIECE_PIXEL_STORE:
        note_plain(player, effect);
        break;
    case PIECE_CONSTANT:
        save_in_context(player, SAVED_CONSTANTS, 0);
        break;
    case PIECE_QUERY:
    case PIECE_DEBUG_GROUP:
        save_in_context(player, SAVED_SCOPES, 0);
        break;
    case PIECE_ACTIVE_UNIT:
    case PIECE_BINDING:
        note_binding(player, effect);
        break;
    case PIECE_TEXTURE_BINDING:
        save_in_context(player, SAVED_UNIT, (GLuint)gl_integer(GL_ACTIVE_TEXTURE) - GL_TEXTURE0);
        note_first_binding(player, effect);
        if (is_emulated(effect->key))
            rewind_barrier(player);
        break;
    case PIECE_SAMPLER_BINDING:
        save_in_context(player, SAVED_UNIT, slot);
        break;
    case PIECE_IMAGE_BINDING:
        note_slot(player->history, slot);
        save_in_context(player, SAVED_IMAGE_UNIT, slot);
        break;
    case PIECE_INDEXED_BINDING:
        note_indexed_buffer(player, effect, owner);
        break;
    case PIECE_PARAMETER:
        note_parameter(player, effect, owner);
        break;
    case PIECE_UNIFORM:
    case PIECE_BLOCK_BINDING:
        journal_save(player, SAVED_UNIFORMS, owner, 0);
        break;
    case PIECE_FORMAT:
    case PIECE_ENABLED:
    case PIECE_ATTRIBUTE_BINDING:
    case PIECE_VERTEX_BUFFER:
    case PIECE_DIVISOR:
        journal_save(player, SAVED_VERTEX_ARRAY, owner, 0);
        note_first_binding(player, effect);
        break;
    case PIECE_ATTACHMENT:
    case PIECE_DRAW_BUFFERS:
    case PIECE_READ_BUFFER:
        /* Drivers keep a window's choice of buffers with the context, the surface or both. */
        if (owner && owner->kind == OBJECT_FRAMEBUFFER)
            journal_save(player, SAVED_FRAMEBUFFER, owner, 0);
        else if (changes_window_buffers(effect))
            rewind_barrier(player);
        break;
    case PIECE_IMAGES:
        writes_note_framebuffer(player, effect->owner.target, effect->key, false);
        break;
    case PIECE_RECORDING:
        save_in_context(player, SAVED_BINDINGS, 0);
        if (effect->verb != VERB_CONTINUES)
            (effect->verb == VERB_BEGINS ? scopes_open : scopes_close)(player, OBJECT_FEEDBACK,
                                                                       uses_name(effect->owner));
        break;
    case PIECE_STORAGE:
    case PIECE_SIZE:
    case PIECE_CONTENTS:
    case PIECE_MIPMAPS:
    case PIECE_MAPPING:
        writes_note_effect(player, effect, owner, reads_gpu);
        break;
    case PIECE_VIEW:
    case PIECE_HIDDEN:
        /* From here on, a write to one image can change another, or wait where GL hides it. */
        player->history->is_broken |= effect->value.kind != OBJECT_BUFFER;
        if (owner && effect->value.kind == OBJECT_BUFFER)
            owner->buffer = objects_meant(player, effect->call, effect->value);
        journal_pin(player, owner);
        break;
    case PIECE_IMPORT:
        rewind_barrier(player);
        break;
    case PIECE_BARRIER:
    case PIECE_SAMPLER_UNITS:
        break;
    default:
        /* Nothing saves it, so its owner has to be made anew. */
        journal_pin(player, effect->owner.kind ? owner : context_of(player));
    }
}

/* Whether the next draw may write to other objects than the last. */
static bool changes_targets(const struct effect *effect) {
    const uint64_t pieces = PIECE_BIT(IMAGE_BINDING) | PIECE_BIT(INDEXED_BINDING) |
                            PIECE_BIT(STORAGE) | PIECE_BIT(VIEW);
    enum object_kind kind = (effect->piece == PIECE_BINDING ? effect->value : effect->owner).kind;
    return pieces >> effect->piece & 1 || kind == OBJECT_FRAMEBUFFER || kind == OBJECT_FEEDBACK ||
           (effect->piece == PIECE_STATE && effect->setter == CALL_glEnable);
}

static void note_effects(struct player *player, const struct call *call) {
    struct reference known = {0};
    struct tracked *owner = NULL;
    bool reads_gpu = false;
    EACH_EFFECT (effect, call) {
        if (effect.verb == VERB_READS) {
            reads_gpu |=
                effect.owner.is_bound && (effect.piece == PIECE_IMAGES || uses_name(effect.owner));
            continue;
        }
        /* A call's changes mostly have one owner, and finding it means asking GL. */
        if (effect.owner.kind != known.kind || effect.owner.target != known.target ||
            effect.owner.name != known.name)
            owner = effect.owner.kind ? objects_meant(player, call, effect.owner) : NULL;
        known = effect.owner;
        player->history->knows_targets &= !changes_targets(&effect);
        if (!fixed_note_effect(player, &effect))
            note_change(player, &effect, owner, reads_gpu);
    }
}

static void note_setter(struct call *setter, void *player) {
    note_effects(player, setter);
}

void rewind_ask_for_fresh_replay(struct player *player) {
    if (player->history && !player->wrap_action)
        player->history->needs_fresh_replay = player->history->is_broken = true;
}

/* Mesa leaves in each evaluated attribute's current value whatever its vertex buffer last held,
 * and putting back current values or materials changes that. */
static void note_evaluators(struct player *player, const struct call *block) {
    struct block_reader reader;
    block_open(&reader, block);
    while (block_next(&reader)) {
        if (reader.gives == GIVES_EVALUATED || reader.gives == GIVES_MESH) {
            rewind_ask_for_fresh_replay(player);
            return;
        }
    }
}

static bool has_subroutines(void) {
    struct subroutine_choices choices;
    bool has_any = subroutines_get(&choices);
    subroutines_finish(&choices);
    return has_any;
}

/* Binding a program again resets its subroutines, but Mesa draws with the old ones until something
 * else makes it send the stage's uniforms. A rewind, a draw left out and a query all do that. */
static void note_subroutines(struct player *player, const struct call *call) {
    struct history *history = player->history;
    enum call_id id = call->info->canonical;
    if (id == CALL_glUseProgram || id == CALL_glBindProgramPipeline) {
        GLenum binding = id == CALL_glUseProgram ? GL_CURRENT_PROGRAM : GL_PROGRAM_PIPELINE_BINDING;
        history->has_reset_subroutines =
            gl_is_desktop() && call->args[0].u == (GLuint)gl_integer(binding) && has_subroutines();
    } else if (id == CALL_glUniformSubroutinesuiv) {
        history->has_reset_subroutines = false;
    } else if (history->has_reset_subroutines && call->info->flags & CALL_DRAW) {
        rewind_ask_for_fresh_replay(player);
    }
}

void rewind_note_call(struct player *player, const struct call *call) {
    struct history *history = player->history;
    const struct call_info *info = call->info;
    if (!history || !player->context || history->is_broken)
        return;
    note_subroutines(player, call);
    fixed_note_call(player);
    if (info->id == CALL_glBeginEnd) {
        note_evaluators(player, call);
        block_visit_last_setters(call, note_setter, player);
    }
    if (info->flags & CALL_ACTION) {
        writes_note_action(player, call);
        return;
    }
    if (history->block && !(info->flags & CALL_PSEUDO))
        blocks_note_call(player, call);
    /* Making and deleting objects is followed by rewind_note_name. */
    if (info->flags & (CALL_CREATES | CALL_DELETES) || info->id == CALL_jgfxObject)
        history->knows_targets = false;
    else
        note_effects(player, call);
    if (info->id == CALL_jgfxObject)
        blocks_begin(player);
    /* Another thread's draw can put a checkpoint between a glReadPixels and its result. */
    if (info->id == CALL_jgfxReadResult && checkpoint_count(history) &&
        checkpoint_at(history, history->segment)->position > context_of(player)->read_call)
        rewind_barrier(player);
    gl_take_error();
}
