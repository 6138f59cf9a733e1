#include "core/gl/fixed_state.h"
#include "core/api/effects.h"
#include "core/gl/fixed_textures.h"
#include <string.h>

static const struct {
    GLenum limit; /* the pname that counts the indices, or 0 */
    GLenum first; /* the name of index 0 */
    enum call_id selector;
    GLenum selected;
} places[] = {
    [FIXED_BY_STAGE] = {GL_MAX_TEXTURE_UNITS, GL_TEXTURE0, CALL_glActiveTexture, GL_ACTIVE_TEXTURE},
    [FIXED_BY_COORDINATES] = {GL_MAX_TEXTURE_COORDS, GL_TEXTURE0, CALL_glActiveTexture,
                              GL_ACTIVE_TEXTURE},
    [FIXED_BY_IMAGE_UNIT] = {GL_MAX_TEXTURE_IMAGE_UNITS, GL_TEXTURE0, CALL_glActiveTexture,
                             GL_ACTIVE_TEXTURE},
    [FIXED_BY_LIGHT] = {GL_MAX_LIGHTS, .first = GL_LIGHT0},
    [FIXED_BY_FACE] = {.first = GL_FRONT},
    [FIXED_BY_PLANE] = {GL_MAX_CLIP_PLANES, .first = GL_CLIP_PLANE0},
    [FIXED_BY_MATRIX] = {GL_MAX_PROGRAM_MATRICES_ARB, GL_MATRIX0_ARB, CALL_glMatrixMode,
                         GL_MATRIX_MODE},
    [FIXED_BACK_STENCIL] = {0, GL_BACK, CALL_glActiveStencilFaceEXT, GL_ACTIVE_STENCIL_FACE_EXT},
};

GLenum fixed_place_name(const struct fixed_value *value) {
    GLenum first = places[value->group->place].first;
    return first ? first + value->index : 0;
}

static GLuint count_indices(const struct fixed_group *group) {
    GLint count = 0;
    if (group->place == FIXED_BY_PARAMETER)
        gl.GetProgramivARB(group->rows->target, GL_MAX_PROGRAM_ENV_PARAMETERS_ARB, &count);
    else if (group->place == FIXED_BACK_STENCIL)
        count = gl_integer(GL_ACTIVE_STENCIL_FACE_EXT) != 0;
    else if (!places[group->place].limit)
        count = group->place == FIXED_BY_FACE ? 2 : 1;
    /* ES 1 has one count for all that a unit holds. */
    else if (!(count = gl_integer(places[group->place].limit)) && fixed_place_is_unit(group->place))
        count = gl_integer(GL_MAX_TEXTURE_UNITS);
    return (GLuint)count;
}

static void select_place(enum fixed_place place, GLenum name) {
    if (place == FIXED_BACK_STENCIL)
        gl.ActiveStencilFaceEXT(name);
    else if (places[place].selected)
        (place == FIXED_BY_MATRIX ? gl.MatrixMode : gl.ActiveTexture)(name);
}

bool fixed_selector(const struct fixed_value *value, struct call *selector) {
    *selector = (struct call){&call_table[places[value->group->place].selector],
                              .args = {{.u = fixed_place_name(value)}}};
    return places[value->group->place].selected;
}

static GLenum switch_of(const struct fixed_value *value) {
    return value->row->target + (value->group->place == FIXED_BY_LIGHT ? value->index : 0);
}

static void get_initial(const struct fixed_value *value, GLfloat initial[FIXED_MAX_VALUES]) {
    const struct fixed_row *row = value->row;
    bool is_white = row->setter == CALL_glLightfv && !value->index &&
                    (row->pnames[0] == GL_DIFFUSE || row->pnames[0] == GL_SPECULAR);
    for (int i = 0; i < FIXED_MAX_VALUES; i++)
        initial[i] = row->count == FIXED_MAX_VALUES ? (GLfloat)(i % 5 == 0)
                     : is_white                     ? 1
                                                    : row->initial[i % 4];
    if (row->pnames[0] == GL_POINT_SIZE_MAX) {
        gl.GetFloatv(GL_ALIASED_POINT_SIZE_RANGE, initial);
        initial[0] = initial[1];
    }
}

static void read_floats(const struct fixed_value *value, GLfloat floats[FIXED_MAX_VALUES]) {
    const struct fixed_row *row = value->row;
    switch (row->setter) {
    case CALL_glEnable:
        floats[0] = gl.IsEnabled(switch_of(value));
        break;
    case CALL_glLightfv:
    case CALL_glMaterialfv:
        (row->setter == CALL_glLightfv ? gl.GetLightfv : gl.GetMaterialfv)(fixed_place_name(value),
                                                                           row->pnames[0], floats);
        break;
    case CALL_glTexEnvi:
    case CALL_glTexEnvfv:
        gl.GetTexEnvfv(row->target, row->pnames[0], floats);
        break;
    case CALL_glTexGeni:
    case CALL_glTexGenfv:
        gl.GetTexGenfv(row->target, row->pnames[0], floats);
        break;
    case CALL_glClipPlane:
        gl.GetClipPlanef(fixed_place_name(value), floats);
        break;
    case CALL_glProgramEnvParameter4fvARB:
        gl.GetProgramEnvParameterfvARB(row->target, value->index, floats);
        break;
    default:
        for (int i = 0; i < 3 && row->pnames[i] && (!i || row->count < FIXED_MAX_VALUES); i++)
            gl.GetFloatv(row->pnames[i], floats + i);
    }
}

/* No fixed-function buffer has more than eight bits that a mask could pick. */
static double read_integer(const struct fixed_row *row, int which) {
    GLint number = 0;
    if (row->setter == CALL_glBindProgramARB)
        gl.GetProgramivARB(row->target, GL_PROGRAM_BINDING_ARB, &number);
    else
        number = gl_integer(row->pnames[which]);
    return row->initial[which] == 0xff ? (GLuint)number & 0xff : (GLuint)number;
}

/* False if the context does not have it. */
static bool read_value(struct fixed_value *value, bool is_desktop) {
    const struct fixed_row *row = value->row;
    GLfloat initial[FIXED_MAX_VALUES], floats[FIXED_MAX_VALUES];
    get_initial(value, initial);
    /* A function that the context lacks may do nothing, and raise no error. */
    memcpy(floats, initial, sizeof floats);
    bool has_doubles = row->setter == CALL_glClipPlane && is_desktop;
    if (has_doubles)
        gl.GetClipPlane(fixed_place_name(value), value->numbers);
    else if (row->type != VALUE_UINT)
        read_floats(value, floats);
    value->depth = row->count == FIXED_MAX_VALUES ? gl_integer(row->pnames[1]) : 0;
    value->is_initial = true;
    for (int i = 0; i < row->count; i++) {
        if (!has_doubles)
            value->numbers[i] = row->type == VALUE_UINT ? read_integer(row, i) : floats[i];
        value->is_initial &= value->numbers[i] == initial[i];
    }
    return !gl_take_error();
}

struct visit {
    fixed_visitor visitor;
    void *data;
    bool is_desktop, has_program, has_raster_position;
};

static bool is_place_in_effect(const struct fixed_value *value) {
    switch (value->group->place) {
    case FIXED_BY_STAGE:
    case FIXED_BY_COORDINATES:
    case FIXED_BY_IMAGE_UNIT:
        return fixed_enabled_target();
    case FIXED_BY_LIGHT:
    case FIXED_BY_PLANE:
        return gl.IsEnabled(fixed_place_name(value));
    default:
        return true;
    }
}

static void visit_place(const struct visit *visit, const struct fixed_group *group, GLuint index) {
    struct fixed_value value = {group, .index = index};
    select_place(group->place, fixed_place_name(&value));
    bool is_on = !group->needs || gl.IsEnabled(group->needs);
    bool is_readable = visit->has_program && group->stage <= FIXED_FOR_FRAGMENTS &&
                       group->place != FIXED_BY_PARAMETER;
    bool is_in_effect = is_readable || (is_on && is_place_in_effect(&value));
    gl_take_error();
    for (value.row = group->rows; value.row->words; value.row++) {
        const struct fixed_row *row = value.row;
        /* The switch that turns something off has a hand in the draw. */
        value.is_in_effect =
            is_in_effect || (row->setter == CALL_glEnable &&
                             (row->target == group->needs || (is_on && group->place)));
        /* The rest of an invalid raster position is undefined. */
        if ((group->part != FIXED_RASTER || visit->has_raster_position ||
             row->type == VALUE_BOOL) &&
            read_value(&value, visit->is_desktop))
            visit->visitor(&value, visit->data);
    }
}

void fixed_visit(enum fixed_part parts, fixed_visitor visitor, void *data) {
    if (!gl_has_fixed_function())
        return;
    struct visit visit = {visitor, data, gl_is_desktop(),
                          gl_integer(GL_CURRENT_PROGRAM) || gl.IsEnabled(GL_VERTEX_PROGRAM_ARB) ||
                              gl.IsEnabled(GL_FRAGMENT_PROGRAM_ARB),
                          gl_integer(GL_CURRENT_RASTER_POSITION_VALID)};
    for (const struct fixed_group *group = fixed_groups; group < fixed_groups + fixed_group_count;
         group++) {
        GLuint count = group->part & parts ? count_indices(group) : 0;
        GLenum binding = count ? places[group->place].selected : 0;
        GLenum selected = binding ? (GLenum)gl_integer(binding) : 0;
        for (GLuint index = 0; index < count; index++)
            visit_place(&visit, group, index);
        if (selected)
            select_place(group->place, selected);
    }
    gl_take_error();
}

void fixed_setter_of(const struct fixed_value *value, struct fixed_call *setter) {
    const struct fixed_row *row = value->row;
    const struct call_info *info = &call_table[row->setter];
    *setter = (struct fixed_call){.call.info = info};
    union value *args = setter->call.args;
    int at = 0;
    if (row->setter == CALL_glEnable) {
        setter->call.info = value->numbers[0] != 0 ? info : &call_table[CALL_glDisable];
        args[0].u = switch_of(value);
        return;
    }
    bool names_place = row->setter == CALL_glMultiTexCoord4fv ||
                       (fixed_place_name(value) && !places[value->group->place].selected);
    if (names_place || (row->target && row->setter != CALL_glLoadMatrixf))
        args[at++].u = names_place ? fixed_place_name(value) : row->target;
    if (value->group->place == FIXED_BY_PARAMETER)
        args[at++].u = value->index;
    if (strcmp(info->args[at].name, "pname") == 0)
        args[at++].u = row->pnames[0];
    const struct arg_info *arg = &info->args[at];
    if (arg->shape != SHAPE_SCALAR) {
        args[at].p = &setter->data;
        setter->size = (size_t)row->count * arg->element_size;
    }
    for (int i = 0; i < row->count; i++) {
        if (setter->size && arg->type == VALUE_DOUBLE)
            setter->data.doubles[i] = value->numbers[i];
        else if (setter->size)
            setter->data.floats[i] = (GLfloat)value->numbers[i];
        else if (arg[i].type == VALUE_FLOAT)
            args[at + i].f = (GLfloat)value->numbers[i];
        else
            args[at + i].i = (int64_t)value->numbers[i];
    }
}

static bool is_set_by(const struct fixed_group *group, const struct fixed_row *row,
                      enum call_id setter, GLenum key) {
    if (setter == CALL_glEnable && row->setter == CALL_glEnable)
        return key - row->target < (group->place == FIXED_BY_LIGHT ? 8u : 1u);
    const struct call_effects *effects = &call_effects[row->setter];
    return (key == row->pnames[0] || key == row->target ||
            (key == GL_AMBIENT_AND_DIFFUSE && row->pnames[0] == GL_DIFFUSE)) &&
           effects->rule_count &&
           effect_rules[effects->first_rule + effects->rule_count - 1].setter == setter;
}

const struct fixed_group *fixed_group_of(enum call_id setter, GLenum key) {
    for (const struct fixed_group *group = fixed_groups; group < fixed_groups + fixed_group_count;
         group++) {
        for (const struct fixed_row *row = group->rows; row->words; row++) {
            if (is_set_by(group, row, setter, key))
                return group;
        }
    }
    return NULL;
}

bool fixed_is_by_active_unit(enum call_id setter, GLenum key) {
    const struct fixed_group *group = setter == CALL_glEnable ? fixed_group_of(setter, key) : NULL;
    return setter == CALL_glTexEnvfv || setter == CALL_glTexGenfv ||
           (group && fixed_place_is_unit(group->place));
}
