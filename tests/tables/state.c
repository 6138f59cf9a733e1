#include "core/api/named_calls.h"
#include "core/gl/own_program.h"
#include "core/gl/state_table.h"
#include "tests/tables/tables.h"
#include <stdio.h>

/* A legal value that is not the initial one. */
static GLenum other_enum(GLenum initial, GLenum pname) {
    static const GLenum pairs[][2] = {
        {GL_LOWER_LEFT_EXT, GL_UPPER_LEFT_EXT},
        {GL_NEGATIVE_ONE_TO_ONE_EXT, GL_ZERO_TO_ONE_EXT},
        {GL_EXCLUSIVE_EXT, GL_INCLUSIVE_EXT},
        {GL_FILL_NV, GL_LINE_NV},
        {GL_BACK, GL_FRONT},
        {GL_LAST_VERTEX_CONVENTION, GL_FIRST_VERTEX_CONVENTION},
        {GL_UPPER_LEFT, GL_LOWER_LEFT},
        {GL_COPY, GL_XOR},
        {GL_FIXED_ONLY, GL_FALSE},
        {GL_CCW, GL_CW},
        {GL_LESS, GL_GEQUAL},
        {GL_ALWAYS, GL_NOTEQUAL},
        {GL_KEEP, GL_INCR_WRAP},
        {GL_ONE, GL_DST_ALPHA},
        {GL_ZERO, GL_SRC_COLOR},
        {GL_FUNC_ADD, GL_FUNC_SUBTRACT},
        {GL_DONT_CARE, GL_NICEST},
        {GL_NEAREST_MIPMAP_LINEAR, GL_LINEAR},
        {GL_LINEAR, GL_NEAREST},
        {GL_REPEAT, GL_MIRRORED_REPEAT},
        {GL_LEQUAL, GL_GREATER},
        {GL_DECODE_EXT, GL_SKIP_DECODE_EXT},
        {GL_WEIGHTED_AVERAGE_EXT, GL_MAX},
        {GL_RED, GL_GREEN},
        {GL_GREEN, GL_BLUE},
        {GL_BLUE, GL_ALPHA},
        {GL_ALPHA, GL_RED},
        {GL_DEPTH_COMPONENT, GL_STENCIL_INDEX},
        {GL_LUMINANCE, GL_INTENSITY},
    };
    if (pname == GL_CLAMP_VERTEX_COLOR)
        return GL_FIXED_ONLY;
    if (pname == GL_TEXTURE_COMPARE_MODE)
        return GL_COMPARE_REF_TO_TEXTURE;
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        if (pairs[i][0] == initial)
            return pairs[i][1];
    }
    return initial;
}

static bool is_back_mode(const struct state_row *row) {
    return row->selector == GL_BACK && row->pnames[0] == GL_POLYGON_MODE;
}

static void print_name(const struct state_row *row, GLenum pname, GLuint index) {
    printf(row->index_limit || is_back_mode(row) ? "%s[%u]" : "%s", enum_name(NULL, pname),
           index + is_back_mode(row));
}

static bool is_store_switch(GLenum pname) {
    return pname == 0x8758 /* GL_PACK_INVERT_MESA */ || pname == GL_PACK_REVERSE_ROW_ORDER_ANGLE ||
           pname == GL_PACK_SWAP_BYTES || pname == GL_UNPACK_SWAP_BYTES ||
           pname == GL_PACK_LSB_FIRST || pname == GL_UNPACK_LSB_FIRST;
}

static void change_value(const struct state_row *row, const struct arg_info *arg, int which,
                         union value *value) {
    if (arg->type == VALUE_DOUBLE) {
        printf(" %g", value->d = 0.125 * (which + 1 + !!row->index_limit));
    } else if (arg->type == VALUE_FLOAT) {
        printf(" %g", value->f = row->setter == CALL_glLineWidth
                                     ? 2
                                     : 0.125f * (float)(which + 1 + !!row->index_limit));
    } else if (arg->type == VALUE_ENUM || arg->type == VALUE_MAYBE_ENUM) {
        /* An indexed row follows the plain one, and puts its index back to the initial value. */
        value->u = row->index_limit ? (GLenum)row->initial[which]
                                    : other_enum((GLenum)row->initial[which], row->selector);
        if (is_back_mode(row))
            value->u = GL_POINT;
        printf(" %s", enum_name(arg->group, (GLenum)value->u));
    } else if (arg->type == VALUE_BOOL) {
        printf(" %s", (value->u = !value->u) ? "GL_TRUE" : "GL_FALSE");
    } else {
        value->i = is_store_switch(row->selector) ? 1
                   : row->initial[which] == 4     ? 2
                                                  : 5 + which + !!row->index_limit;
        printf(arg->type == VALUE_INT || row->setter == CALL_glPrimitiveRestartIndex ? " %d"
                                                                                     : " 0x%x",
               (int)value->i);
    }
}

static void change_row(const struct state_row *row, api_function (*lookup)(const char *)) {
    GLuint index = state_row_refines(row) ? 2 : 0;
    struct state_value value;
    if (!state_read(row, index, &value))
        return;
    struct call *call = &value.call;
    if (!value.count) {
        bool was_on = call->info->id == row->setter;
        call->info = &call_table[!was_on            ? row->setter
                                 : row->index_limit ? CALL_glDisablei
                                                    : CALL_glDisable];
        print_name(row, row->selector, index);
        printf(" %s", was_on ? "GL_FALSE" : "GL_TRUE");
    }
    for (int i = 0; i < value.count; i++) {
        if (i < 4 && row->pnames[i]) {
            putchar('\n');
            print_name(row, row->pnames[i], index);
        }
        change_value(row, state_value_arg(&value, i), i, &call->args[value.first + i]);
        if (row->vector_length)
            value.vector[i] = call->args[value.first + i].f;
    }
    puts("");
    if (row->vector_length)
        *call = state_value_setter(&value);
    call->info->invoke(
        lookup(call_table[call_name_in(gl_context_kind().profile, call->info->id)].name), call);
}

static void change_parameter(const struct parameter_row *row, GLuint sampler) {
    union value value;
    if (!parameter_read(row, GL_TEXTURE_2D, sampler, &value))
        return;
    GLenum other = other_enum((GLenum)row->initial, row->pname);
    GLfloat number = row->type == VALUE_ENUM             ? (GLfloat)other
                     : row->pname == GL_TEXTURE_PRIORITY ? 0
                     : row->pname == GL_GENERATE_MIPMAP ||
                             row->pname == GL_TEXTURE_CUBE_MAP_SEAMLESS ||
                             row->pname == GL_TEXTURE_COMPARE_FAIL_VALUE_ARB
                         ? 1
                         : 2;
    if (sampler)
        gl.SamplerParameterf(sampler, row->pname, number);
    else
        gl.TexParameterf(GL_TEXTURE_2D, row->pname, number);
    printf("%s.%s ", sampler ? "sampled" : "plain", enum_name(NULL, row->pname));
    if (row->type == VALUE_ENUM)
        puts(enum_name(NULL, other));
    else
        printf("%g\n", number);
}

void state_prepare(api_function (*lookup)(const char *)) {
    GLuint textures[2], sampler;
    GLuint program = own_program_create(&(struct own_program){
        .vertex = OWN_COVER_SHADER,
        .fragment = "#version 310 es\nprecision highp float; layout(binding = 0) uniform sampler2D "
                    "sampled;\n"
                    "layout(binding = 1) uniform sampler2D plain; out vec4 c;\n"
                    "void main() { c = texture(sampled, vec2(0)) + texture(plain, vec2(0)); }"});
    gl.UseProgram(program);
    gl.GenTextures(2, textures);
    gl.GenSamplers(1, &sampler);
    gl.BindSampler(0, sampler);
    for (GLuint unit = 0; unit < 2; unit++) {
        gl.ActiveTexture(GL_TEXTURE0 + unit);
        gl.BindTexture(GL_TEXTURE_2D, textures[unit]);
        gl.TexStorage2D(GL_TEXTURE_2D, 4, GL_DEPTH24_STENCIL8, 8, 8);
        for (size_t i = 0; i < PARAMETER_ROW_COUNT; i++)
            change_parameter(&parameter_rows[i], unit ? 0 : sampler);
    }
    for (size_t i = 0; i < state_row_count; i++)
        change_row(&state_rows[i], lookup);
}

void state_draw(void) {
    gl.DrawArrays(GL_TRIANGLES, 0, 3);
}
