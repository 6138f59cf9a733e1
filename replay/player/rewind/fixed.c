/* Undoes fixed-function calls.
 *
 * What glPushAttrib has put aside cannot be read. So a rewind that passes a pop also passes its
 * push, and one that passes only the push pops it. Either way, all that a pop changes has been
 * changed since the push, and so is in the journal. */
#include "core/gl/fixed_restore.h"
#include "replay/player/rewind/setters.h"

/* The indices of SAVED_FIXED. */
enum {
    INDEX_ROWS,
    INDEX_PARAMETERS,
    INDEX_LOCALS, /* plus twice the ARB program's name, and 1 for a fragment program */
};
#define MAX_ASSEMBLY_NAME (1u << 22)
#define MAX_LOCALS 256

/* A push, or the first text of an ARB program. */
struct opening {
    enum {
        OPENED_ATTRIBUTES,
        OPENED_CLIENT_ATTRIBUTES,
        OPENED_ASSEMBLY
    } kind;
    int context;
    uint32_t opened, closed; /* calls; NO_CALL while it is open */
    GLuint name;
};

static void save(struct player *player, GLuint index) {
    journal_save(player, SAVED_FIXED, player->history->contexts[context_index(player)], index);
}

/* Draws change it too: the current values, materials that follow them, the raster position. */
void fixed_note_call(struct player *player) {
    if (!player->history->block && gl_has_fixed_function())
        save(player, INDEX_ROWS);
}

static void add_opening(struct player *player, struct opening opening) {
    opening.context = context_index(player);
    opening.opened = player->position;
    opening.closed = NO_CALL;
    history_append(player->history, &player->history->openings, &opening, sizeof opening);
}

static void note_pop(struct player *player, unsigned kind) {
    struct history *history = player->history;
    struct tracked *framebuffer = objects_meant(
        player, NULL, (struct reference){OBJECT_FRAMEBUFFER, true, GL_DRAW_FRAMEBUFFER, 0});
    /* The draw buffers go to the framebuffer that is bound, whichever they came from. */
    if (kind == OPENED_ATTRIBUTES && framebuffer && framebuffer->kind == OBJECT_FRAMEBUFFER)
        journal_save(player, SAVED_FRAMEBUFFER, framebuffer, 0);
    history->knows_targets = false;
    for (size_t index = ARRAY_COUNT(struct opening, history->openings); index--;) {
        struct opening *opening = &ARRAY_OF(struct opening, history->openings)[index];
        if (opening->kind == kind && opening->context == context_index(player) &&
            opening->closed == NO_CALL) {
            opening->closed = player->position;
            return;
        }
    }
}

static GLuint assembly_parameter(GLenum target, GLenum pname) {
    GLint value = 0;
    gl.GetProgramivARB(target, pname, &value);
    return (GLuint)value;
}

static void note_assembly(struct player *player, const struct effect *effect) {
    GLuint name = assembly_parameter(effect->key, GL_PROGRAM_BINDING_ARB);
    uint64_t end = effect->index + (uint64_t)call_named_integer(effect->call, "count", 1);
    if (effect->verb == VERB_SETS && name &&
        !assembly_parameter(effect->key, GL_PROGRAM_LENGTH_ARB))
        add_opening(player, (struct opening){OPENED_ASSEMBLY, .name = name});
    else if (effect->verb == VERB_WRITES && name && name < MAX_ASSEMBLY_NAME && end <= MAX_LOCALS)
        save(player, INDEX_LOCALS + 2 * name + (effect->key == GL_FRAGMENT_PROGRAM_ARB));
    else
        rewind_barrier(player);
}

bool fixed_note_effect(struct player *player, const struct effect *effect) {
    unsigned stack = effect->value.name ? OPENED_CLIENT_ATTRIBUTES : OPENED_ATTRIBUTES;
    if (effect->piece == PIECE_ATTRIBUTE_STACK && effect->verb == VERB_BEGINS)
        add_opening(player, (struct opening){.kind = stack});
    else if (effect->piece == PIECE_ATTRIBUTE_STACK)
        note_pop(player, stack);
    else if (effect->piece == PIECE_ASSEMBLY)
        note_assembly(player, effect);
    else if (effect->piece == PIECE_STATE && effect->setter == CALL_glProgramEnvParameter4fvARB)
        save(player, INDEX_PARAMETERS);
    /* Those with no key may be rows of either table. */
    else if (effect->piece == PIECE_STATE)
        return effect->key && gl_has_fixed_function() &&
               fixed_group_of(effect->setter, effect->key);
    else
        return effect->piece == PIECE_MATRIX;
    return true;
}

uint32_t fixed_reach(const struct history *history, uint32_t position) {
    for (size_t index = ARRAY_COUNT(struct opening, history->openings); index--;) {
        const struct opening *opening = &ARRAY_OF(struct opening, history->openings)[index];
        if (opening->closed != NO_CALL && opening->closed >= position && opening->opened < position)
            position = opening->opened;
    }
    return position;
}

/* With the window bound, since the draw buffers must not go to another framebuffer. */
static void pop_attributes(void) {
    GLuint draw = (GLuint)gl_integer(GL_DRAW_FRAMEBUFFER_BINDING),
           read = (GLuint)gl_integer(GL_READ_FRAMEBUFFER_BINDING);
    gl.BindFramebuffer(GL_FRAMEBUFFER, 0);
    gl.PopAttrib();
    gl.BindFramebuffer(GL_DRAW_FRAMEBUFFER, draw);
    gl.BindFramebuffer(GL_READ_FRAMEBUFFER, read);
}

void fixed_undo(struct player *player, uint32_t position) {
    struct bytes *openings = &player->history->openings;
    for (; openings->size; openings->size -= sizeof(struct opening)) {
        const struct opening *last = (const struct opening *)(openings->data + openings->size) - 1;
        if (last->opened < position)
            break;
        if (last->closed != NO_CALL)
            continue;
        rewind_enter_context(player, last->context);
        if (!player->context)
            continue;
        if (last->kind == OPENED_ASSEMBLY)
            gl.DeleteProgramsARB(1, &last->name);
        else
            (last->kind == OPENED_ATTRIBUTES ? pop_attributes : gl.PopClientAttrib)();
        gl_take_error();
    }
}

static GLenum target_of(const struct piece_place *place) {
    return (place->index - INDEX_LOCALS) % 2 ? GL_FRAGMENT_PROGRAM_ARB : GL_VERTEX_PROGRAM_ARB;
}

/* Returns the one that was bound. */
static GLuint bind_assembly(const struct piece_place *place) {
    GLuint bound = assembly_parameter(target_of(place), GL_PROGRAM_BINDING_ARB);
    gl.BindProgramARB(target_of(place), (place->index - INDEX_LOCALS) / 2);
    return bound;
}

GLuint pieces_begin_fixed(const struct piece_place *place) {
    if (place->index == INDEX_ROWS)
        fixed_empty_stacks();
    return place->index >= INDEX_LOCALS ? bind_assembly(place) : 0;
}

void pieces_end_fixed(const struct piece_place *place, GLuint begun) {
    if (place->index >= INDEX_LOCALS)
        gl.BindProgramARB(target_of(place), begun);
}

static void add_setter(struct call *call, size_t size, void *list) {
    setters_add_call(list, call, size);
}

void pieces_read_fixed(const struct piece_place *place, struct bytes *list) {
    const struct fixed_output output = {add_setter, list, false};
    if (place->index == INDEX_ROWS) {
        fixed_restore_rows(&output, true);
    } else if (place->index == INDEX_PARAMETERS) {
        fixed_restore_parameters(&output);
    } else {
        GLuint bound = bind_assembly(place);
        fixed_restore_locals(&output, target_of(place), MAX_LOCALS);
        pieces_end_fixed(place, bound);
    }
}
