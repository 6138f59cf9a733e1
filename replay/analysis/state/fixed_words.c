/* Says in plain words what a matrix, a light, a material or a texture stage does. */
#include "core/base/text.h"
#include "core/gl/fixed_textures.h"
#include "replay/analysis/state/fixed.h"
#include <math.h>

/* Within the rounding of a few products of floats. */
#define CLOSE 1e-4
#define DEGREES (180 / M_PI)

/* Without the noise, or the sign of a zero. */
static double tidy(double number) {
    return fabs(number) < 1e-6 ? 0 : number;
}

static void append_vector(struct bytes *text, double x, double y, double z) {
    text_append(text, "(%.4g, %.4g, %.4g)", tidy(x), tidy(y), tidy(z));
}

/* A bit for each element that is not 0. */
static unsigned shape_of(const double m[16]) {
    unsigned shape = 0;
    for (int i = 0; i < 16; i++)
        shape |= (unsigned)(m[i] != 0) << i;
    return shape;
}

#define DIAGONAL (1u << 0 | 1u << 5 | 1u << 10)
#define SHIFT (7u << 12)
#define LAST_ROW (1u << 3 | 1u << 7 | 1u << 11 | 1u << 15)

static bool explain_projection(const double m[16], struct bytes *text) {
    const unsigned off_center = 3u << 8, shape = shape_of(m);
    if ((shape & ~off_center) == (DIAGONAL | 1u << 11 | 1u << 14) && m[11] == -1) {
        text_append(text,
                    "a perspective %s%.4g° high, with aspect ratio %.4g, from depth %.4g to %.4g",
                    shape & off_center ? "off center, " : "",
                    (atan((m[9] + 1) / m[5]) - atan((m[9] - 1) / m[5])) * DEGREES, m[5] / m[0],
                    m[14] / (m[10] - 1), m[10] == -1 ? INFINITY : m[14] / (m[10] + 1));
    } else if ((shape & ~SHIFT) == (DIAGONAL | 1u << 15) && m[15] == 1) {
        text_append(
            text, "orthographic: x from %.5g to %.5g, y from %.5g to %.5g, depth from %.4g to %.4g",
            tidy((-1 - m[12]) / m[0]), tidy((1 - m[12]) / m[0]), tidy((-1 - m[13]) / m[5]),
            tidy((1 - m[13]) / m[5]), tidy((m[14] + 1) / m[10]), tidy((m[14] - 1) / m[10]));
    }
    return text->size;
}

static double dot(const double a[3], const double b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static void begin_step(struct bytes *text, const char *verb) {
    text_append(text, text->size ? ", then %s" : "%s", verb);
}

/* `axes` are the columns of a rotation. */
static void explain_turn(double axes[3][3], struct bytes *text) {
    double axis[3] = {axes[1][2] - axes[2][1], axes[2][0] - axes[0][2], axes[0][1] - axes[1][0]};
    double length = sqrt(dot(axis, axis));
    double angle = atan2(length, axes[0][0] + axes[1][1] + axes[2][2] - 1);
    if (angle < CLOSE)
        return;
    /* Half a turn leaves no trace in those differences. */
    for (int column = 0; length < CLOSE && column < 3; column++) {
        for (int i = 0; i < 3; i++)
            axis[i] = axes[column][i] + (i == column);
        length = dot(axis, axis) < 1 ? 0 : sqrt(dot(axis, axis));
    }
    begin_step(text, "turns");
    text_append(text, " %.4g° about ", angle * DEGREES);
    append_vector(text, axis[0] / length, axis[1] / length, axis[2] / length);
}

static void explain_affine(const double m[16], struct bytes *text) {
    double axes[3][3], scales[3];
    double volume = m[0] * (m[5] * m[10] - m[6] * m[9]) - m[4] * (m[1] * m[10] - m[2] * m[9]) +
                    m[8] * (m[1] * m[6] - m[2] * m[5]);
    /* A mirror is told as a negative scale, of the axis that points furthest back. */
    size_t mirrored = m[0] <= m[5] && m[0] <= m[10] ? 0 : m[5] <= m[10] ? 1 : 2;
    for (size_t column = 0; column < 3; column++) {
        scales[column] =
            sqrt(dot(m + 4 * column, m + 4 * column)) * (volume < 0 && column == mirrored ? -1 : 1);
        for (size_t i = 0; i < 3; i++)
            axes[column][i] = m[4 * column + i] / scales[column];
    }
    if (volume == 0) {
        begin_step(text, "flattens");
    } else if (fabs(dot(axes[0], axes[1])) + fabs(dot(axes[0], axes[2])) +
                   fabs(dot(axes[1], axes[2])) >
               CLOSE) {
        begin_step(text, volume < 0 ? "mirrors and shears" : "shears");
    } else {
        bool is_even = fabs(scales[1] / scales[0] - 1) + fabs(scales[2] / scales[0] - 1) < CLOSE;
        if (!is_even || fabs(scales[0] - 1) > CLOSE) {
            begin_step(text, volume < 0 ? "mirrors and scales by " : "scales by ");
            if (is_even)
                text_append(text, "%.4g", scales[0]);
            else
                append_vector(text, scales[0], scales[1], scales[2]);
        }
        explain_turn(axes, text);
    }
    if (shape_of(m) & SHIFT) {
        begin_step(text, "moves by ");
        append_vector(text, m[12], m[13], m[14]);
    }
}

static void explain_matrix(const struct fixed_value *value, struct bytes *text) {
    const double *m = value->numbers;
    double sum = 0;
    for (int i = 0; i < 16; i++)
        sum += m[i];
    if (value->is_initial && value->depth < 2 &&
        (value->group->place || value->group->stage != FIXED_FOR_VERTICES ||
         gl_integer(GL_CURRENT_PROGRAM)))
        return;
    if (!isfinite(sum))
        text_append(text, "holds a number that is not finite, so no vertex comes through");
    else if (value->is_initial ||
             (value->row->target == GL_PROJECTION && explain_projection(m, text)))
        text_append(text, "%s", text->size ? "" : "the identity");
    else if ((shape_of(m) & LAST_ROW) == 1u << 15 && m[15] == 1)
        explain_affine(m, text);
    else
        text_append(text, "transforms, and divides by depth");
    if (!text->size)
        text_append(text, "nearly the identity");
    if (value->depth > 1)
        text_append(text, "; %d more on its stack", value->depth - 1);
}

static GLfloat light_number(GLenum light, GLenum pname) {
    GLfloat number = 0;
    gl.GetLightfv(light, pname, &number);
    return number;
}

static void explain_light(GLenum light, struct bytes *text) {
    GLfloat at[4], towards[3];
    GLfloat cutoff = light_number(light, GL_SPOT_CUTOFF);
    gl.GetLightfv(light, GL_POSITION, at);
    gl.GetLightfv(light, GL_SPOT_DIRECTION, towards);
    double w = at[3] != 0 ? at[3] : 1;
    text_append(text, at[3] == 0     ? "a distant light from "
                      : cutoff < 180 ? "a spotlight at "
                                     : "a point light at ");
    append_vector(text, at[0] / w, at[1] / w, at[2] / w);
    text_append(text, " as the eye sees it");
    if (cutoff < 180) {
        text_append(text, ", %.4g° wide towards ", 2 * cutoff);
        append_vector(text, towards[0], towards[1], towards[2]);
    }
    if (at[3] != 0 && (light_number(light, GL_LINEAR_ATTENUATION) != 0 ||
                       light_number(light, GL_QUADRATIC_ATTENUATION) != 0))
        text_append(text, ", which fades with distance");
    if (!gl.IsEnabled(GL_LIGHTING))
        text_append(text, "; but lighting is off");
}

static void explain_color_material(struct bytes *text) {
    /* ES 1 has only the initial choice. */
    GLint face = gl_integer(GL_COLOR_MATERIAL_FACE), part = gl_integer(GL_COLOR_MATERIAL_PARAMETER);
    text_append(text, "each vertex's color stands in for the %s color of %s",
                part == GL_AMBIENT    ? "ambient"
                : part == GL_DIFFUSE  ? "diffuse"
                : part == GL_SPECULAR ? "specular"
                : part == GL_EMISSION ? "emitted"
                                      : "ambient and diffuse",
                face == GL_FRONT  ? "the front material"
                : face == GL_BACK ? "the back material"
                                  : "both materials");
}

static GLenum stage_setting(GLenum pname) {
    GLint setting = 0;
    gl.GetTexEnviv(GL_TEXTURE_ENV, pname, &setting);
    return (GLenum)setting;
}

static void append_argument(struct bytes *text, const char *previous, bool is_alpha, GLenum which) {
    GLenum source = stage_setting((is_alpha ? GL_SRC0_ALPHA : GL_SRC0_RGB) + which),
           operand = stage_setting((is_alpha ? GL_OPERAND0_ALPHA : GL_OPERAND0_RGB) + which);
    bool is_inverse = operand == GL_ONE_MINUS_SRC_COLOR || operand == GL_ONE_MINUS_SRC_ALPHA;
    const char *name = source == GL_TEXTURE         ? "texture"
                       : source == GL_CONSTANT      ? "constant"
                       : source == GL_PRIMARY_COLOR ? "vertex color"
                       : source == GL_PREVIOUS      ? previous
                                                    : NULL;
    text_append(text, "%s%s", is_inverse ? "(1 - " : "", name ? name : "unit ");
    if (!name)
        text_append(text, "%d", (int)(source - GL_TEXTURE0));
    text_append(text, "%s%s", !is_alpha && operand >= GL_SRC_ALPHA ? "'s alpha" : "",
                is_inverse ? ")" : "");
}

/* In a formula, a digit stands for that argument, and P for what came before the stage. */
static const struct {
    GLenum function;
    const char *as_mode, *as_combiner;
} formulas[] = {
    {GL_REPLACE, "texture", "0"},
    {GL_MODULATE, "P × texture", "0 × 1"},
    {GL_ADD, "P + texture", "0 + 1"},
    {GL_DECAL, "texture over P, by the texture's alpha", NULL},
    {GL_BLEND, "P × (1 - texture) + constant × texture", NULL},
    {GL_ADD_SIGNED, NULL, "0 + 1 - ½"},
    {GL_SUBTRACT, NULL, "0 - 1"},
    {GL_INTERPOLATE, NULL, "0 over 1, by 2"},
    {GL_DOT3_RGB, NULL, "the dot product of 0 and 1"},
    {GL_DOT3_RGBA, NULL, "the dot product of 0 and 1"},
};

static void append_formula(struct bytes *text, const char *previous, GLenum pname) {
    GLenum function = stage_setting(pname);
    const char *formula = NULL;
    bool is_mode = pname == GL_TEXTURE_ENV_MODE, is_alpha = pname == GL_COMBINE_ALPHA;
    for (size_t i = 0; i < COUNT_OF(formulas); i++) {
        if (formulas[i].function == function)
            formula = is_mode ? formulas[i].as_mode : formulas[i].as_combiner;
    }
    text_append(text, "%s = %s", is_alpha ? "; alpha" : "color",
                formula ? "" : "an extension's function");
    for (; formula && *formula; formula++) {
        if (!is_mode && *formula >= '0' && *formula <= '2')
            append_argument(text, previous, is_alpha, (GLenum)(*formula - '0'));
        else if (*formula == 'P')
            text_append(text, "%s", previous);
        else
            text_append(text, "%c", *formula);
    }
    GLenum scale = is_mode ? 1 : stage_setting(is_alpha ? GL_ALPHA_SCALE : GL_RGB_SCALE);
    if (scale != 1)
        text_append(text, ", times %u", scale);
}

static void explain_stage(const struct fixed_value *value, struct bytes *text) {
    struct fixed_texture textures[FIXED_MAX_TEXTURES];
    int count = gl.IsEnabled(GL_FRAGMENT_PROGRAM_ARB) ? 0 : fixed_textures(textures);
    for (int i = 0; i < count; i++) {
        const char *previous = i ? "previous stage" : "vertex color";
        bool combines = value->numbers[0] == GL_COMBINE;
        if (textures[i].unit != value->index)
            continue;
        append_formula(text, previous, combines ? GL_COMBINE_RGB : GL_TEXTURE_ENV_MODE);
        if (combines && stage_setting(GL_COMBINE_RGB) != GL_DOT3_RGBA)
            append_formula(text, previous, GL_COMBINE_ALPHA);
    }
}

void fixed_explain(const struct fixed_value *value, struct bytes *text) {
    GLenum pname = value->row->pnames[0];
    if (value->row->setter == CALL_glLoadMatrixf)
        explain_matrix(value, text);
    else if (pname == GL_TEXTURE_ENV_MODE)
        explain_stage(value, text);
    else if (pname == GL_LIGHT0 && value->numbers[0] != 0)
        explain_light(fixed_place_name(value), text);
    else if (pname == GL_COLOR_MATERIAL && value->numbers[0] != 0)
        explain_color_material(text);
    else if (pname == GL_CURRENT_RASTER_POSITION_VALID && value->numbers[0] == 0)
        text_append(text, "it was set outside the view, so no pixels or bitmaps are drawn");
    gl_take_error();
}
