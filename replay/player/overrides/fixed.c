/* Overrides fixed-function state, and the local parameters of ARB programs. */
#include "core/gl/fixed_name.h"
#include "replay/player/overrides/setting.h"
#include <stdlib.h>
#include <strings.h>

struct finding {
    const char *name;
    struct fixed_value value;
    struct fixed_name longer; /* the first that ends with it */
};

/* GL would multiply these by the modelview matrix. */
static bool is_in_eye_space(const struct fixed_row *row) {
    return row->setter == CALL_glClipPlane || row->pnames[0] == GL_POSITION ||
           row->pnames[0] == GL_SPOT_DIRECTION || row->pnames[0] == GL_EYE_PLANE;
}

/* Leaves every selector as it was. */
static void put(const struct fixed_value *value) {
    const struct fixed_row *row = value->row;
    GLenum unit = (GLenum)gl_integer(GL_ACTIVE_TEXTURE), mode = (GLenum)gl_integer(GL_MATRIX_MODE),
           face = value->group->place == FIXED_BACK_STENCIL
                      ? (GLenum)gl_integer(GL_ACTIVE_STENCIL_FACE_EXT)
                      : 0;
    GLfloat modelview[16];
    struct call selector;
    struct fixed_call setter;
    if (fixed_selector(value, &selector))
        setting_invoke(selector);
    if (row->setter == CALL_glLoadMatrixf && row->target)
        gl.MatrixMode(row->target);
    if (is_in_eye_space(row)) {
        gl.GetFloatv(GL_MODELVIEW_MATRIX, modelview);
        gl.MatrixMode(GL_MODELVIEW);
        gl.LoadIdentity();
    }
    fixed_setter_of(value, &setter);
    setting_invoke(setter.call);
    if (is_in_eye_space(row))
        gl.LoadMatrixf(modelview);
    if (face)
        gl.ActiveStencilFaceEXT(face);
    gl.ActiveTexture(unit);
    if ((GLenum)gl_integer(GL_MATRIX_MODE) != mode)
        gl.MatrixMode(mode);
}

static void put_back(const struct undo *undo) {
    put(&undo->fixed);
}

static void find(const struct fixed_value *value, void *data) {
    struct finding *finding = data;
    if (finding->value.row)
        return;
    struct fixed_name name = fixed_name_of(value);
    const char *dot = strrchr(name.text, '.');
    if (setting_is_named(finding->name, strlen(finding->name), name.text))
        finding->value = *value;
    else if (dot && !*finding->longer.text && strcasecmp(dot + 1, finding->name) == 0)
        finding->longer = name;
}

static void keep_material(const struct fixed_value *value, void *setting) {
    if (value->row->setter == CALL_glMaterialfv)
        setting_keep_undo(setting, &(struct undo){put_back, .fixed = *value});
}

static bool parse_value(struct setting *setting, struct fixed_value *value) {
    const struct fixed_row *row = value->row;
    enum value_type type = row->type == VALUE_FLOAT ? VALUE_DOUBLE : row->type;
    struct words words;
    union value number;
    if (!setting_split(setting, row->count, row->count == FIXED_MAX_VALUES ? row->count : 1,
                       &words))
        return false;
    for (int i = 0; i < row->count; i++) {
        if (!setting_parse(setting, words.items[i], type, NULL, false, &number))
            return false;
        value->numbers[i] = type == VALUE_DOUBLE ? number.d : (double)number.i;
    }
    return true;
}

/* The locals are in no table, so each target gets a row here. They are set as `env` is. */
static bool find_local(const char *name, struct fixed_value *value) {
    static const struct fixed_group group = {.place = FIXED_BY_PARAMETER};
    static const struct fixed_row rows[] = {
        {"GL_VERTEX_PROGRAM_ARB.local", CALL_glProgramLocalParameter4fvARB, GL_VERTEX_PROGRAM_ARB,
         .type = VALUE_FLOAT, .count = 4},
        {"GL_FRAGMENT_PROGRAM_ARB.local", CALL_glProgramLocalParameter4fvARB,
         GL_FRAGMENT_PROGRAM_ARB, .type = VALUE_FLOAT, .count = 4}};
    for (const struct fixed_row *row = rows; row < rows + COUNT_OF(rows); row++) {
        GLfloat local[4] = {0};
        char *end;
        if (strncasecmp(name, row->words, strlen(row->words)) != 0 || !gl.IsEnabled(row->target))
            continue;
        unsigned long index = strtoul(name + strlen(row->words), &end, 10);
        gl.GetProgramLocalParameterfvARB(row->target, (GLuint)index, local);
        *value = (struct fixed_value){&group, row, (GLuint)index,
                                      .numbers = {local[0], local[1], local[2], local[3]}};
        return !gl_take_error() && !*end && index == value->index;
    }
    return false;
}

bool setting_apply_fixed(struct setting *setting) {
    struct finding finding = {.name = setting->override->name};
    struct fixed_value *value = &finding.value;
    if (!gl_has_fixed_function())
        return false;
    gl_take_error();
    bool is_local = find_local(finding.name, value);
    if (!is_local) {
        value->row = NULL;
        fixed_visit(strcasestr(finding.name, ".env") ? FIXED_PARAMETERS
                                                     : FIXED_ALL & ~FIXED_PARAMETERS,
                    find, &finding);
    }
    const struct fixed_row *row = value->row;
    if (!row && *finding.longer.text)
        return error_set(&setting->error, "say whose %s you mean, as in %s.", finding.name,
                         finding.longer.text);
    if (!row)
        return false;
    if (value->group->part == FIXED_RASTER || value->group->stage == FIXED_FOR_CALLS ||
        row->setter == CALL_glRenderMode || row->setter == CALL_glBindProgramARB)
        return error_set(&setting->error, "%s cannot be edited.", finding.name);
    /* A material keeps what it has taken from the colour. */
    if (row->setter == CALL_glColorMaterial || row->target == GL_COLOR_MATERIAL)
        fixed_visit(FIXED_SETTINGS, keep_material, setting);
    if (!setting_keep_undo(setting, &(struct undo){put_back, .fixed = *value}) ||
        !parse_value(setting, value))
        return false;
    put(value);
    if (!setting_was_taken(setting))
        return false;
    setting_note_name(setting, is_local ? "%s%u" : "%s",
                      is_local ? row->words : fixed_name_of(value).text, value->index);
    return true;
}
