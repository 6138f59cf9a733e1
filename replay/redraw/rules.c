#include "replay/redraw/rules.h"
#include "core/gl/program_interface.h"

const GLenum rule_switches[RULE_COUNT] = {
    GL_RASTERIZER_DISCARD, GL_CULL_FACE,   GL_SCISSOR_TEST, GL_SAMPLE_ALPHA_TO_COVERAGE,
    GL_SAMPLE_COVERAGE,    GL_SAMPLE_MASK, GL_STENCIL_TEST, GL_DEPTH_TEST};

static struct stencil_face read_stencil(bool is_back) {
    return (struct stencil_face){
        (GLenum)gl_integer(is_back ? GL_STENCIL_BACK_FUNC : GL_STENCIL_FUNC),
        (GLenum)gl_integer(is_back ? GL_STENCIL_BACK_FAIL : GL_STENCIL_FAIL),
        (GLenum)gl_integer(is_back ? GL_STENCIL_BACK_PASS_DEPTH_FAIL : GL_STENCIL_PASS_DEPTH_FAIL),
        (GLenum)gl_integer(is_back ? GL_STENCIL_BACK_PASS_DEPTH_PASS : GL_STENCIL_PASS_DEPTH_PASS),
        gl_integer(is_back ? GL_STENCIL_BACK_REF : GL_STENCIL_REF),
        (GLuint)gl_integer(is_back ? GL_STENCIL_BACK_VALUE_MASK : GL_STENCIL_VALUE_MASK) & 0xff,
        (GLuint)gl_integer(is_back ? GL_STENCIL_BACK_WRITEMASK : GL_STENCIL_WRITEMASK) & 0xff};
}

void rules_read(struct rules *rules) {
    GLint box[4];
    gl.GetIntegerv(GL_SCISSOR_BOX, box);
    *rules = (struct rules){
        .cull_mode = (GLenum)gl_integer(GL_CULL_FACE_MODE),
        .front_face = (GLenum)gl_integer(GL_FRONT_FACE),
        .depth_function = (GLenum)gl_integer(GL_DEPTH_FUNC),
        .scissor = {box[0], box[1], box[2], box[3]},
        .sample_mask = (GLbitfield)gl_indexed_integer64(GL_SAMPLE_MASK_VALUE, 0),
        .stencil = {read_stencil(false), read_stencil(true)},
        .writes_depth = gl_integer(GL_DEPTH_WRITEMASK),
    };
    for (int i = 0; i < RULE_COUNT; i++)
        rules->is_on[i] = gl.IsEnabled(rule_switches[i]);
    for (int count = gl_integer(GL_MAX_DRAW_BUFFERS), i = 0; i < count && i < RULES_MAX_BUFFERS;
         i++)
        gl.GetBooleani_v(GL_COLOR_WRITEMASK, (GLuint)i, rules->color_masks[rules->buffer_count++]);
}

GLenum rules_primitive(const struct call *draw) {
    GLuint geometry = program_for_stage(GL_GEOMETRY_SHADER),
           evaluation = program_for_stage(GL_TESS_EVALUATION_SHADER);
    GLenum mode = (GLenum)draw->args[0].u;

    if (gl_program_parameter(geometry, GL_GEOMETRY_VERTICES_OUT))
        mode = (GLenum)gl_program_parameter(geometry, GL_GEOMETRY_OUTPUT_TYPE);
    else if (mode == GL_PATCHES && gl_program_parameter(evaluation, GL_TESS_GEN_POINT_MODE))
        mode = GL_POINTS;
    else if (mode == GL_PATCHES &&
             gl_program_parameter(evaluation, GL_TESS_GEN_MODE) == GL_ISOLINES)
        mode = GL_LINES;
    gl_take_error();
    if (mode == GL_LINE_LOOP || mode == GL_LINE_STRIP || mode == GL_LINES_ADJACENCY ||
        mode == GL_LINE_STRIP_ADJACENCY)
        return GL_LINES;
    return mode == GL_POINTS || mode == GL_LINES ? mode : GL_TRIANGLES;
}

bool rules_cull(const struct rules *rules, GLenum primitive, bool is_front) {
    return rules->is_on[RULE_CULLING] && primitive == GL_TRIANGLES &&
           rules->cull_mode != (is_front ? GL_BACK : GL_FRONT);
}

/* The functions' low bits are those of less, equal and greater. */
bool rules_compare(GLenum function, double value, double stored) {
    return function & (value < stored ? 1 : value == stored ? 2 : 4);
}

double rules_depth_steps(const struct image *depth) {
    GLenum format = depth->internal_format;
    if (format == GL_DEPTH_COMPONENT32F || format == GL_DEPTH32F_STENCIL8)
        return 0;
    return format == GL_DEPTH_COMPONENT16 || depth->type == GL_UNSIGNED_SHORT ? 0xffff : 0xffffff;
}

struct box box_between(const union value corners[4]) {
    GLint low[2], size[2];
    for (int i = 0; i < 2; i++) {
        int64_t from = (GLint)corners[i].i, to = (GLint)corners[i + 2].i,
                length = from < to ? to - from : from - to;
        low[i] = (GLint)(from < to ? from : to);
        size[i] = (GLint)(length < INT32_MAX ? length : INT32_MAX);
    }
    return (struct box){low[0], low[1], size[0], size[1]};
}
