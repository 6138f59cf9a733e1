/* Which call set fixed-function state, where that depends on what is selected, or on a stack. */
#include "replay/analysis/state/fixed.h"
#include "core/gl/fixed_arrays.h"
#include <string.h>

/* The most units, on any known driver, that a pop is worth following on. */
#define FOLLOWED_UNITS 8

/* The histories of PIECE_ATTRIBUTE_STACK, by their values. */
enum {
    STACK_TOP,  /* the latest push that has not been popped */
    STACK_MASK, /* of a push */
    STACK_POP,  /* the push that a pop undoes */
};
/* The histories of PIECE_MATRIX, PIECE_ASSEMBLY and PIECE_FORMAT that tell what is selected. */
#define SELECTED UINT64_MAX

static struct origin_view view_at(const struct origin_view *view, uint32_t call) {
    return (struct origin_view){view->origins, view->capture, view->context, call};
}

static GLuint active_unit(const struct origin_view *view) {
    return origin_latest(view, PIECE_ACTIVE_UNIT, 0, 0).value;
}

static GLenum matrix_mode(const struct origin_view *view) {
    GLenum mode = origin_latest(view, PIECE_MATRIX, 0, SELECTED).value;
    return mode ? mode : GL_MODELVIEW;
}

static uint64_t unit_subject(const struct effect *effect) {
    return (uint64_t)effect->setter << 16 | PIECE_STATE;
}

static uint64_t unit_place(const struct effect *effect) {
    return (uint64_t)effect->key << 32 | (uint32_t)effect->index;
}

static void bring_back(const struct origin_view *view, uint32_t push, enum state_piece piece,
                       GLuint owner, uint64_t which) {
    const struct origin_view then = view_at(view, push);
    if (origin_latest(view, piece, owner, which).call > push)
        origin_record(view, piece, owner, which, origin_latest(&then, piece, owner, which).value);
}

static void follow_pop(const struct origin_view *view, GLuint is_client) {
    uint32_t push = origin_latest(view, PIECE_ATTRIBUTE_STACK, is_client, STACK_TOP).value;
    if (!push)
        return;
    const struct origin_view at_push = view_at(view, push), before = view_at(view, push - 1);
    GLbitfield mask = origin_latest(&at_push, PIECE_ATTRIBUTE_STACK, is_client, STACK_MASK).value;
    origin_record(view, PIECE_ATTRIBUTE_STACK, is_client, STACK_POP, push);
    origin_record(view, PIECE_ATTRIBUTE_STACK, is_client, STACK_TOP,
                  origin_latest(&before, PIECE_ATTRIBUTE_STACK, is_client, STACK_TOP).value);
    if (!is_client && mask & GL_TRANSFORM_BIT)
        bring_back(view, push, PIECE_MATRIX, 0, SELECTED);
    if (is_client && mask & GL_CLIENT_VERTEX_ARRAY_BIT)
        bring_back(view, push, PIECE_FORMAT, 0, SELECTED);
    if (is_client || !(mask & GL_TEXTURE_BIT))
        return;
    bring_back(view, push, PIECE_ACTIVE_UNIT, 0, 0);
    for (GLuint i = 0; i < FOLLOWED_UNITS * TEXTURE_TARGET_COUNT; i++)
        bring_back(view, push, PIECE_TEXTURE_BINDING, i % FOLLOWED_UNITS,
                   texture_targets[i / FOLLOWED_UNITS].target);
}

static GLuint bound_assembly(const struct origin_view *view, GLenum target) {
    return origin_latest(view, PIECE_ASSEMBLY, target, SELECTED).value;
}

static void follow_assembly(const struct origin_view *view, const struct effect *effect) {
    enum {
        MAX_AT_ONCE = 4096
    };
    uint64_t program = (uint64_t)bound_assembly(view, effect->key) << 32;
    int64_t count = call_named_integer(effect->call, "count", 1);
    for (int64_t i = 0; effect->key && i < count && i < MAX_AT_ONCE; i++)
        origin_record(view, PIECE_ASSEMBLY, effect->key,
                      program | (uint32_t)(effect->index + (uint64_t)i), 0);
}

bool fixed_follow_effect(const struct origin_view *view, const struct effect *effect,
                         uint32_t *earlier) {
    GLuint value = (GLuint)effect->value.name;
    *earlier = 0;
    if (effect->piece == PIECE_MATRIX) {
        GLenum mode = matrix_mode(view);
        if (effect->verb != VERB_BEGINS)
            origin_record(view, PIECE_MATRIX, mode == GL_TEXTURE ? active_unit(view) : 0, mode, 0);
    } else if (effect->piece == PIECE_ATTRIBUTE_STACK && effect->verb == VERB_BEGINS) {
        origin_record(view, PIECE_ATTRIBUTE_STACK, value, STACK_TOP, view->call);
        origin_record(view, PIECE_ATTRIBUTE_STACK, value, STACK_MASK, effect->key);
    } else if (effect->piece == PIECE_ATTRIBUTE_STACK) {
        follow_pop(view, value);
    } else if (effect->piece == PIECE_ASSEMBLY) {
        follow_assembly(view, effect);
    } else if (effect->piece == PIECE_STATE &&
               fixed_is_by_active_unit(effect->setter, effect->key)) {
        *earlier =
            origin_record(view, unit_subject(effect), active_unit(view), unit_place(effect), 0);
    } else {
        if (effect->call->info->canonical == CALL_glClientActiveTexture &&
            effect->piece == PIECE_STATE)
            origin_record(view, PIECE_FORMAT, 0, SELECTED, effect->call->args[0].u - GL_TEXTURE0);
        if (effect->setter == CALL_glMatrixMode || effect->setter == CALL_glBindProgramARB)
            origin_record(view, effect->key ? PIECE_ASSEMBLY : PIECE_MATRIX, effect->key, SELECTED,
                          value);
        return false;
    }
    return true;
}

uint64_t fixed_arrays_changed(const struct origin_view *view, const struct effect *effect) {
    enum call_id id = effect->call->info->canonical;
    GLenum chosen = (GLenum)effect->call->args[0].u;
    if (effect->owner.kind != OBJECT_VERTEX_ARRAY || effect->index != VERTEX_ARRAY_COUNT ||
        id == CALL_glClientActiveTexture)
        return 0;
    GLuint unit = origin_latest(view, PIECE_FORMAT, 0, SELECTED).value;
    uint64_t coordinates =
        unit < ARRAY_TEXCOORD_COUNT ? (uint64_t)1 << (ARRAY_TEXCOORD0 + unit) : 0;
    if (id == CALL_glInterleavedArrays) {
        /* Its formats have names such as GL_T2F_C4F_N3F_V3F. */
        const char *name = enum_name(NULL, chosen);
        return !name ? 0
                     : (uint64_t)1 << ARRAY_POSITION | (strstr(name, "_T") ? coordinates : 0) |
                           (uint64_t) !!strstr(name, "_C") << ARRAY_COLOR |
                           (uint64_t) !!strstr(name, "_N") << ARRAY_NORMAL;
    }
    for (GLuint array = ARRAY_POSITION; effect->piece == PIECE_ENABLED && array < ARRAY_TEXCOORD0;
         array++) {
        if (fixed_array_switch(array) == chosen)
            return (uint64_t)1 << array;
    }
    return coordinates;
}

uint32_t fixed_assembly_setter(const struct origin_view *view, GLenum target, uint32_t index) {
    return origin_latest(view, PIECE_ASSEMBLY, target,
                         (uint64_t)bound_assembly(view, target) << 32 | index)
        .call;
}

static uint32_t unless_popped(const struct origin_view *view, uint32_t setter, GLuint is_client,
                              GLbitfield bits) {
    for (struct origin_view then = *view; setter && bits;) {
        struct origin pop = origin_latest(&then, PIECE_ATTRIBUTE_STACK, is_client, STACK_POP);
        if (pop.call <= setter)
            break;
        then.call = pop.value;
        if (pop.value < setter &&
            origin_latest(&then, PIECE_ATTRIBUTE_STACK, is_client, STACK_MASK).value & bits)
            return pop.call;
        /* All that lies within a later push is later too. */
        if (pop.value < setter)
            then.call = pop.call - 1;
    }
    return setter;
}

uint32_t fixed_unless_popped(const struct origin_view *view, uint32_t setter, GLbitfield bits) {
    return unless_popped(view, setter, false, bits);
}

static GLbitfield attribute_bit_of(const struct state_row *row) {
    static const struct {
        const char *part; /* of the row's pname; the first that fits counts */
        GLbitfield bit;
    } bits[] = {{"_HINT", GL_HINT_BIT},
                {"GL_SCISSOR_", GL_SCISSOR_BIT},
                {"GL_VIEWPORT", GL_VIEWPORT_BIT},
                {"GL_DEPTH_RANGE", GL_VIEWPORT_BIT},
                {"GL_DEPTH_CLAMP", GL_TRANSFORM_BIT},
                {"GL_CLIP_", GL_TRANSFORM_BIT},
                {"GL_DEPTH_", GL_DEPTH_BUFFER_BIT},
                {"GL_STENCIL_", GL_STENCIL_BUFFER_BIT},
                {"GL_POLYGON_", GL_POLYGON_BIT},
                {"_FACE", GL_POLYGON_BIT},
                {"GL_LINE_", GL_LINE_BIT},
                {"GL_POINT_", GL_POINT_BIT},
                {"GL_SHADE_MODEL", GL_LIGHTING_BIT},
                {"SAMPLE", GL_MULTISAMPLE_BIT},
                {"GL_BLEND", GL_COLOR_BUFFER_BIT},
                {"GL_ALPHA_TEST", GL_COLOR_BUFFER_BIT},
                {"GL_COLOR_", GL_COLOR_BUFFER_BIT},
                {"GL_LOGIC_OP", GL_COLOR_BUFFER_BIT},
                {"GL_DITHER", GL_COLOR_BUFFER_BIT}};
    for (size_t i = 0; i < COUNT_OF(bits); i++) {
        if (strstr(enum_name(NULL, row->pnames[0]), bits[i].part))
            return bits[i].bit;
    }
    return 0;
}

uint32_t fixed_unless_row_popped(const struct origin_view *view, uint32_t setter,
                                 const struct state_row *row) {
    if (row->setter == CALL_glPixelStorei)
        return unless_popped(view, setter, true, GL_CLIENT_PIXEL_STORE_BIT);
    if (!setter || origin_latest(view, PIECE_ATTRIBUTE_STACK, false, STACK_POP).call < setter)
        return setter;
    bool is_switch = row->setter == CALL_glEnable || row->setter == CALL_glEnablei;
    return unless_popped(view, setter, false,
                         attribute_bit_of(row) | (is_switch ? GL_ENABLE_BIT : 0));
}

static uint32_t latest_setter(const struct origin_view *view, const struct fixed_value *value,
                              const struct effect *effect) {
    enum call_id setter = value->row->setter;
    GLenum mode = value->row->target ? value->row->target : fixed_place_name(value);
    if (effect->piece == PIECE_MATRIX)
        return origin_latest(view, PIECE_MATRIX, mode == GL_TEXTURE ? value->index : 0, mode).call;
    if (fixed_is_by_active_unit(effect->setter, effect->key))
        return origin_latest(view, unit_subject(effect), value->index, unit_place(effect)).call;
    bool is_paired =
        setter == CALL_glMaterialfv && (effect->key == GL_AMBIENT || effect->key == GL_DIFFUSE);
    return later_call(
        origin_of_index(view, setter, effect->key, (uint32_t)effect->index),
        is_paired ? origin_of_index(view, setter, GL_AMBIENT_AND_DIFFUSE, value->index) : 0);
}

static bool follows_color(const struct fixed_value *material) {
    GLenum face = (GLenum)gl_integer(GL_COLOR_MATERIAL_FACE), pname = material->row->pnames[0],
           part = (GLenum)gl_integer(GL_COLOR_MATERIAL_PARAMETER);
    return gl.IsEnabled(GL_COLOR_MATERIAL) &&
           (face == GL_FRONT_AND_BACK || face == fixed_place_name(material)) &&
           (part == pname ||
            (part == GL_AMBIENT_AND_DIFFUSE && (pname == GL_AMBIENT || pname == GL_DIFFUSE)));
}

uint32_t fixed_setter_call(const struct origin_view *view, const struct fixed_value *value) {
    struct fixed_call setter;
    GLbitfield bits =
        value->group->attribute_bit | (value->row->setter == CALL_glEnable ? GL_ENABLE_BIT : 0);
    if (value->row->setter == CALL_glMaterialfv && follows_color(value))
        return later_call(
            fixed_unless_popped(view, origin_of_index(view, CALL_glColor4fv, 0, 0), GL_CURRENT_BIT),
            origin_of_index(view, CALL_glEnable, GL_COLOR_MATERIAL, 0));
    fixed_setter_of(value, &setter);
    EACH_EFFECT (effect, &setter.call) {
        if (effect.verb == VERB_SETS)
            return fixed_unless_popped(view, latest_setter(view, value, &effect), bits);
    }
    return 0;
}

uint32_t fixed_switch_setter(const struct origin_view *view, GLuint unit, GLenum name) {
    const struct call enable = {&call_table[CALL_glEnable], .args = {{name}}};
    EACH_EFFECT (effect, &enable) {
        if (effect.verb == VERB_SETS)
            return fixed_unless_popped(
                view, origin_latest(view, unit_subject(&effect), unit, unit_place(&effect)).call,
                GL_ENABLE_BIT | GL_TEXTURE_BIT);
    }
    return 0;
}
