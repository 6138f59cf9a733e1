/* Changes each row of the fixed-function table, for one light, unit, face and so on. */
#include "core/gl/fixed_state.h"
#include "tests/tables/tables.h"
#include <stdio.h>

struct change {
    api_function (*lookup)(const char *);
    int round;
};

static GLenum other_choice(const struct fixed_row *row, GLenum now) {
    static const GLenum pairs[][2] = {
        {GL_SINGLE_COLOR, GL_SEPARATE_SPECULAR_COLOR},
        {GL_FRONT_AND_BACK, GL_FRONT},
        {GL_AMBIENT_AND_DIFFUSE, GL_EMISSION},
        {GL_EYE_LINEAR, GL_OBJECT_LINEAR},
        {GL_MODULATE, GL_ADD},
        {GL_TEXTURE, GL_PRIMARY_COLOR},
        {GL_PREVIOUS, GL_CONSTANT},
        {GL_SRC_COLOR, GL_ONE_MINUS_SRC_COLOR},
        {GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA},
        {GL_EXP, GL_EXP2},
        {0x855C, 0x855B}, /* GL_EYE_PLANE_ABSOLUTE_NV, GL_EYE_RADIAL_NV */
        {GL_FRAGMENT_DEPTH, GL_FOG_COORD},
        {GL_DONT_CARE, GL_NICEST},
        {GL_ALWAYS, GL_LESS},
        {GL_KEEP, GL_INCR},
        {GL_TEXTURE0, GL_TEXTURE2},
        {GL_MODELVIEW, GL_PROJECTION},
    };
    if (row->setter == CALL_glActiveStencilFaceEXT)
        return GL_FRONT + GL_BACK - now;
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        if (pairs[i][0] == now || pairs[i][1] == now)
            return pairs[i][0] + pairs[i][1] - now;
    }
    /* Only the render mode, which would keep the raster position from being set. */
    return now;
}

static double other_number(const struct fixed_row *row, int which, int round) {
    GLenum pname = row->pnames[0];
    if (row->type == VALUE_UINT || pname == GL_RGB_SCALE || pname == GL_ALPHA_SCALE ||
        pname == GL_INDEX_SHIFT || pname == GL_INDEX_OFFSET || pname == GL_COLOR_INDEXES ||
        pname == GL_INDEX_CLEAR_VALUE)
        return 2 + 2 * round +
               (row->setter == CALL_glBindProgramARB ? row->target == GL_VERTEX_PROGRAM_ARB : 0);
    return (1 + which + round) / 32.0;
}

/* Prints the group, the index, the words and the values, with tabs between them. */
static void print_value(const struct fixed_value *value) {
    printf("%s\t%u\t%s\t", value->group->title, value->index, value->row->words);
    for (int i = 0; i < value->row->count; i++) {
        double number = value->numbers[i];
        if (value->row->type == VALUE_BOOL)
            printf(" %s", number != 0 ? "GL_TRUE" : "GL_FALSE");
        else if (value->row->type == VALUE_ENUM || (!i && value->row->setter == CALL_glStencilFunc))
            printf(" %s", enum_name(NULL, (GLenum)number));
        else
            printf(" %g", number);
    }
    putchar('\n');
}

static void change_value(const struct fixed_value *found, void *data) {
    const struct change *change = data;
    const struct fixed_row *row = found->row;
    struct fixed_value value = *found;
    struct fixed_call setter;
    bool is_repeated = value.group->place && value.group->place != FIXED_BACK_STENCIL;
    if (value.index != (value.group->place == FIXED_BY_FACE ? 1 : is_repeated ? 3 : 0))
        return;
    for (int i = 0; i < row->count; i++) {
        if (row->type == VALUE_BOOL)
            value.numbers[i] = value.numbers[i] == 0;
        else if (row->type == VALUE_ENUM || (!i && row->setter == CALL_glStencilFunc))
            value.numbers[i] = other_choice(row, (GLenum)value.numbers[i]);
        else
            value.numbers[i] = other_number(row, i, change->round);
    }
    GLenum mode = (GLenum)gl_integer(GL_MATRIX_MODE);
    if (row->setter == CALL_glLoadMatrixf && row->target)
        gl.MatrixMode(row->target);
    fixed_setter_of(&value, &setter);
    setter.call.info->invoke(change->lookup(setter.call.info->name), &setter.call);
    if (row->setter == CALL_glLoadMatrixf)
        gl.MatrixMode(mode);
    if (!change->round)
        print_value(&value);
}

/* The matrices come last, so that eye space is where the rest was given. */
void fixed_change_all(api_function (*lookup)(const char *), int round) {
    struct change change = {lookup, round};
    fixed_visit(FIXED_CURRENT | FIXED_SETTINGS | FIXED_PARAMETERS, change_value, &change);
    fixed_visit(FIXED_MATRICES, change_value, &change);
}
