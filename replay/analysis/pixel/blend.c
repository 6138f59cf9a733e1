/* How a draw blends, as fields and in words. */
#include "core/base/text.h"
#include "replay/analysis/pixel/event.h"
#include "replay/query/describe.h"
#include <math.h>
#include <string.h>

json_t *blend_describe(const struct event *event) {
    static const struct {
        const char *field;
        GLenum name;
    } rows[] = {{"equation", GL_BLEND_EQUATION_RGB},  {"source", GL_BLEND_SRC_RGB},
                {"destination", GL_BLEND_DST_RGB},    {"alpha_equation", GL_BLEND_EQUATION_ALPHA},
                {"alpha_source", GL_BLEND_SRC_ALPHA}, {"alpha_destination", GL_BLEND_DST_ALPHA}};
    GLuint buffer = (GLuint)event->view.draw_buffer;
    union texel constant;
    if (event->view.draw_buffer < 0 || event->subject->plane != PLANE_COLOR ||
        event->before.color_class != TEXEL_FLOAT || !gl.IsEnabledi(GL_BLEND, buffer) ||
        (gl_is_desktop() && gl.IsEnabled(GL_COLOR_LOGIC_OP)))
        return json_null();
    json_t *blend = json_object();
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        GLenum value = (GLenum)gl_indexed_integer(rows[i].name, buffer);
        json_object_set_new(blend, rows[i].field,
                            value > GL_ONE ? describe_enum(value)
                                           : json_string(value ? "GL_ONE" : "GL_ZERO"));
    }
    gl.GetFloatv(GL_BLEND_COLOR, constant.f);
    json_object_set_new(blend, "constant", values_describe_color(&constant, TEXEL_FLOAT));
    return blend;
}

static const char *field_of(const json_t *blend, const char *field) {
    const char *text = field_text(blend, field);
    return text ? text : "";
}

static void append_term(struct bytes *text, const char *color, const char *factor, float alpha) {
    text_append(text, "%s × %s", color, factor);
    if (isnan(alpha))
        return;
    if (strcmp(factor, "GL_SRC_ALPHA") == 0)
        text_append(text, " (%.4g)", alpha);
    else if (strcmp(factor, "GL_ONE_MINUS_SRC_ALPHA") == 0)
        text_append(text, " (%.4g)", 1 - alpha);
}

static void append_equation(struct bytes *text, const char *equation, const char *source,
                            const char *destination, float alpha) {
    bool is_reversed = strcmp(equation, "GL_FUNC_REVERSE_SUBTRACT") == 0;
    if (strncmp(equation, "GL_FUNC_", strlen("GL_FUNC_")) != 0) {
        text_append(text, "%s of output and pixel", equation);
        return;
    }
    append_term(text, is_reversed ? "pixel" : "output", is_reversed ? destination : source, alpha);
    text_append(text, strstr(equation, "SUBTRACT") ? " - " : " + ");
    append_term(text, is_reversed ? "output" : "pixel", is_reversed ? source : destination, alpha);
}

void blend_append_text(struct bytes *text, const json_t *blend, const float output[4]) {
    static const char *const fields[2][3] = {
        {"equation", "source", "destination"},
        {"alpha_equation", "alpha_source", "alpha_destination"}};
    bool is_separate = false;
    for (int i = 0; i < 3; i++)
        is_separate |= strcmp(field_of(blend, fields[0][i]), field_of(blend, fields[1][i])) != 0;
    for (int i = 0; i <= is_separate; i++) {
        text_append(text, i ? "; alpha: " : "blended: ");
        append_equation(text, field_of(blend, fields[i][0]), field_of(blend, fields[i][1]),
                        field_of(blend, fields[i][2]), output ? output[3] : NAN);
    }
    if (strstr(text_of(text), "CONSTANT")) {
        text_append(text, "; glBlendColor is");
        for (size_t i = 0; i < 4; i++)
            text_append(text, " %.4g",
                        json_number_value(json_array_get(json_object_get(blend, "constant"), i)));
    }
}
