#include "replay/player/call_forms.h"
#include "core/api/effects.h"
#include "core/api/texture_target.h"
#include "core/format/groups.h"
#include "core/gl/fixed_state.h"
#include "core/gl/state_table.h"
#include "replay/player/es1_arrays.h"
#include <string.h>

#define SAME(name, from, to)                                                                       \
    { CALL_gl##name##from, CALL_gl##name##to }
#define BOTH(name) SAME(name, x, f), SAME(name, xv, fv)

/* Each takes the same arguments, in other types. */
static const enum call_id forms[][2] = {
    SAME(Ortho, f, ),
    SAME(Ortho, x, ),
    SAME(Frustum, f, ),
    SAME(Frustum, x, ),
    SAME(ClipPlane, f, ),
    SAME(ClipPlane, x, ),
    SAME(LoadMatrix, x, f),
    SAME(MultMatrix, x, f),
    SAME(Rotate, x, f),
    SAME(Scale, x, f),
    SAME(Translate, x, f),
    BOTH(Light),
    BOTH(LightModel),
    BOTH(Material),
    BOTH(TexEnv),
    BOTH(Fog),
    BOTH(TexParameter),
    BOTH(PointParameter),
    SAME(AlphaFunc, x, ),
    SAME(ClearColor, x, ),
    SAME(ClearDepth, x, f),
    SAME(DepthRange, x, f),
    SAME(LineWidth, x, ),
    SAME(PointSize, x, ),
    SAME(PolygonOffset, x, ),
    SAME(SampleCoverage, x, ),
    SAME(Color4, x, f),
    SAME(Normal3, x, f),
    SAME(MultiTexCoord4, x, f),
};

bool call_forms_takes_choice(const struct call *call) {
    GLenum pname = (GLenum)call_named_integer(call, "pname", 0);
    if (call->info->canonical == CALL_glTexParameterx ||
        call->info->canonical == CALL_glTexParameterxv)
        return pname != GL_TEXTURE_MAX_ANISOTROPY_EXT;
    for (size_t i = 0; pname && i < fixed_group_count; i++) {
        for (const struct fixed_row *row = fixed_groups[i].rows; row->words; row++) {
            if (row->pnames[0] == pname)
                return row->type != VALUE_FLOAT;
        }
    }
    return false;
}

static GLfloat number_of(const struct arg_info *arg, const void *word, GLfloat one) {
    union {
        GLfloat real;
        GLint fixed;
    } number;
    memcpy(&number, word, sizeof number);
    return arg->type == VALUE_FLOAT ? number.real : (GLfloat)number.fixed / one;
}

static const struct call_info *desktop_form(const struct call *call) {
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        if (forms[i][0] == call->info->canonical)
            return &call_table[forms[i][1]];
    }
    return NULL;
}

bool call_forms_has_desktop_form(const struct call *call) {
    return desktop_form(call);
}

void call_forms_to_desktop(struct call *call, union es1_room *room) {
    const struct call_info *form = desktop_form(call);
    /* A choice is passed as it is, even to a call that takes fixed-point numbers. */
    GLfloat one = call_forms_takes_choice(call) ? 1 : ES1_FIXED_ONE;
    *room = (union es1_room){.doubles = {0}};
    for (int i = 0; i < form->arg_count; i++) {
        const struct arg_info *from = &call->info->args[i], *to = &form->args[i];
        union value *value = &call->args[i];
        size_t count = call->sizes[i] == NO_DATA ? 0 : call->sizes[i] / sizeof(GLint);
        count = count < COUNT_OF(room->floats) ? count : COUNT_OF(room->floats);
        for (size_t at = 0; to->shape != SHAPE_SCALAR && at < count; at++) {
            GLfloat number = number_of(from, (const GLint *)value->p + at, one);
            if (to->type == VALUE_DOUBLE)
                room->doubles[at] = number;
            else
                room->floats[at] = number;
        }
        if (to->shape != SHAPE_SCALAR) {
            value->p = room;
            call->sizes[i] = count * to->element_size;
        } else if (to->type == VALUE_DOUBLE) {
            *value = (union value){.d = number_of(from, value, one)};
        } else if (to->type == VALUE_FLOAT) {
            *value = (union value){.f = number_of(from, value, one)};
        }
    }
    call->info = form;
}

bool call_forms_is_es1_pointer(const struct call *call) {
    enum call_id id = call->info->canonical;
    return id == CALL_glVertexPointer || id == CALL_glNormalPointer || id == CALL_glColorPointer ||
           id == CALL_glTexCoordPointer;
}

bool call_forms_disguise_type(struct call *call) {
    union value *type = &call->args[call_arg_index(call->info, "type")], *stride = type + 1;
    if (type->u == GL_FIXED) {
        type->u = ES1_FOR_FIXED;
    } else if (type->u == GL_BYTE && call->info->canonical != CALL_glNormalPointer) {
        type->u = ES1_FOR_BYTES;
        stride->i = stride->i ? stride->i : call->args[0].i;
    }
    return type->u == ES1_FOR_FIXED || type->u == ES1_FOR_BYTES;
}

static bool is_in_es(GLenum target) {
    for (size_t i = 0; i < QUERY_TARGET_COUNT; i++) {
        if (all_query_targets[i] == target)
            return true;
    }
    return false;
}

/* Replay reads no query's result, so it leaves out the kinds that only desktop OpenGL has. Then
 * neither seeking nor redrawing has to allow for them. */
bool call_forms_keep_query(struct call *call, bool is_desktop) {
    union value *args = call->args;
    switch (call->info->canonical) {
    case CALL_glBeginQueryIndexed:
    case CALL_glEndQueryIndexed:
        if (args[1].u)
            return false;
        args[1] = args[2];
        call->info = &call_table[call->info->arg_count == 3 ? CALL_glBeginQuery : CALL_glEndQuery];
        return is_in_es((GLenum)args[0].u);
    case CALL_glBeginQuery:
    case CALL_glEndQuery:
        return is_in_es((GLenum)args[0].u) || !is_desktop;
    case CALL_glObjectLabel:
        return args[0].u != GL_QUERY || !is_desktop;
    default:
        return true;
    }
}

bool call_forms_number_draw(const struct call *call, GLuint id, struct numbered_draw *draw) {
    if (!id || !(call->info->flags & CALL_DRAW))
        return false;
    int indirect = call_arg_index(call->info, "indirect"),
        pointer = indirect < 0 ? call_arg_index(call->info, "indices") : indirect;
    *draw = (struct numbered_draw){
        .id = id,
        .mode = (GLenum)call->args[0].u,
        .index_type = (GLenum)call_named_integer(call, "type", 0),
        .is_indirect = indirect >= 0,
        .pointer = pointer < 0 ? NULL : call->args[pointer].p,
        .first = (GLint)call_named_integer(call, "first", 0),
        .base_vertex = (GLint)call_named_integer(call, "basevertex", 0),
        .count = (GLsizei)call_named_integer(call, "count", 0),
        .instances = (GLsizei)call_named_integer(call, "instancecount", 1),
        .base_instance = (GLuint)call_named_integer(call, "baseinstance", 0)};
    return pointer >= 0 || call_arg_index(call->info, "first") >= 0;
}

GLenum call_forms_interface_of(const struct call *call, int index) {
    if (call->info->args[index].type == VALUE_LOCATION)
        return GL_UNIFORM;
    return call->info->canonical == CALL_glShaderStorageBlockBinding ? GL_SHADER_STORAGE_BLOCK
                                                                     : GL_UNIFORM_BLOCK;
}

bool call_forms_is_proxy(const struct call *call) {
    return call_changes(call->info, PIECE_BIT(SIZE) | PIECE_BIT(STORAGE)) &&
           texture_is_proxy((uint64_t)call_named_integer(call, "target", 0));
}

bool call_forms_expects_error(const struct capture *capture, uint32_t index) {
    const struct debug_group *groups = ARRAY_OF(struct debug_group, capture->groups);
    uint32_t group = capture_call(capture, index)->group;
    while (group && strcmp(groups[group].name, GROUP_WITH_ERROR) != 0)
        group = groups[group].parent;
    return group;
}

bool call_forms_accumulates(const struct capture *capture) {
    EACH_OF (const struct signature, signature, capture->signatures) {
        if (signature->info && signature->info->id == CALL_glAccum)
            return true;
    }
    return false;
}
