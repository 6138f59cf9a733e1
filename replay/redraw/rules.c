#include "replay/redraw/rules.h"
#include "core/gl/program_interface.h"
#include "core/gl/window_buffer.h"

const GLenum rule_switches[RULE_COUNT] = {
    [RULE_CLIP_DISTANCES] = GL_CLIP_DISTANCE0_EXT,
    [RULE_POLYGON_STIPPLE] = GL_POLYGON_STIPPLE,
    [RULE_LINE_STIPPLE] = GL_LINE_STIPPLE,
    [RULE_RASTERIZER_DISCARD] = GL_RASTERIZER_DISCARD,
    [RULE_CULLING] = GL_CULL_FACE,
    [RULE_SCISSOR] = GL_SCISSOR_TEST,
    [RULE_ALPHA_TO_COVERAGE] = GL_SAMPLE_ALPHA_TO_COVERAGE,
    [RULE_SAMPLE_COVERAGE] = GL_SAMPLE_COVERAGE,
    [RULE_SAMPLE_MASK] = GL_SAMPLE_MASK,
    [RULE_ALPHA_TEST] = GL_ALPHA_TEST,
    [RULE_DEPTH_BOUNDS] = GL_DEPTH_BOUNDS_TEST_EXT,
    [RULE_STENCIL] = GL_STENCIL_TEST,
    [RULE_DEPTH] = GL_DEPTH_TEST,
};

#define FIXED_FUNCTION_RULES                                                                       \
    (RULE_BIT(RULE_POLYGON_STIPPLE) | RULE_BIT(RULE_LINE_STIPPLE) | RULE_BIT(RULE_ALPHA_TEST))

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

static struct box read_box(GLenum name, int index) {
    GLint box[4] = {0};
    if (index || name == GL_WINDOW_RECTANGLE_EXT)
        gl.GetIntegeri_v(name, (GLuint)index, box);
    else
        gl.GetIntegerv(name, box);
    return (struct box){box[0], box[1], box[2], box[3]};
}

static void read_scissors(struct rules *rules, int count) {
    for (int i = 0; !i || (i < count && i < RULES_MAX_VIEWPORTS); i++) {
        bool is_on = i ? gl.IsEnabledi(GL_SCISSOR_TEST, (GLuint)i) : rules->is_on[RULE_SCISSOR];
        rules->scissors[rules->viewport_count++] =
            is_on ? read_box(GL_SCISSOR_BOX, i) : BOX_EVERYWHERE;
        rules->is_on[RULE_SCISSOR] |= is_on;
    }
}

static void read_two_sided_stencil(struct rules *rules) {
    rules->has_own_back_stencil = gl.IsEnabled(GL_STENCIL_TEST_TWO_SIDE_EXT);
    rules->selects_back_stencil = gl_integer(GL_ACTIVE_STENCIL_FACE_EXT) == GL_BACK;
    if (!rules->has_own_back_stencil && !rules->selects_back_stencil)
        return;
    for (int i = 0; i <= rules->has_own_back_stencil; i++) {
        gl.ActiveStencilFaceEXT(i ? GL_BACK : GL_FRONT);
        rules->stencil[i] = read_stencil(false);
    }
    gl.ActiveStencilFaceEXT(rules->selects_back_stencil ? GL_BACK : GL_FRONT);
}

static void read_desktop_rules(struct rules *rules) {
    GLint modes[2] = {GL_FILL, 0};
    gl.GetIntegerv(GL_POLYGON_MODE, modes);
    /* A core profile may give one mode for both faces. */
    rules->polygon_modes[0] = (GLenum)modes[0];
    rules->polygon_modes[1] = (GLenum)modes[modes[1] != 0];
    rules->is_on[RULE_POLYGON_MODE] =
        rules->polygon_modes[0] != GL_FILL || rules->polygon_modes[1] != GL_FILL;
    if (rules->profile == PROFILE_COMPATIBILITY)
        read_two_sided_stencil(rules);
    if (gl.IsEnabled(GL_COLOR_LOGIC_OP))
        rules->logic_op = (GLenum)gl_integer(GL_LOGIC_OP_MODE);
    if (rules->is_on[RULE_ALPHA_TEST]) {
        rules->alpha_function = (GLenum)gl_integer(GL_ALPHA_TEST_FUNC);
        gl.GetFloatv(GL_ALPHA_TEST_REF, &rules->alpha_reference);
        rules->is_on[RULE_ALPHA_TEST] = rules->alpha_function != GL_ALWAYS;
    }
}

void rules_read(struct rules *rules, bool reads_all_viewports) {
    *rules = (struct rules){
        .profile = gl_context_kind().profile,
        .clamps_depth = gl.IsEnabled(GL_DEPTH_CLAMP_EXT),
        .is_depth_from_zero = gl_integer(GL_CLIP_DEPTH_MODE_EXT) == GL_ZERO_TO_ONE_EXT,
        .cull_mode = (GLenum)gl_integer(GL_CULL_FACE_MODE),
        .front_face = (GLenum)gl_integer(GL_FRONT_FACE),
        .depth_function = (GLenum)gl_integer(GL_DEPTH_FUNC),
        .viewport = read_box(GL_VIEWPORT, 0),
        .sample_mask = (GLbitfield)gl_indexed_integer64(GL_SAMPLE_MASK_VALUE, 0),
        .stencil = {read_stencil(false), read_stencil(true)},
        .writes_depth = gl_integer(GL_DEPTH_WRITEMASK),
    };
    unsigned absent = (profile_has_fixed_function(rules->profile) ? 0 : FIXED_FUNCTION_RULES) |
                      (rules->profile == PROFILE_ES ? RULE_BIT(RULE_DEPTH_BOUNDS) : 0);
    for (int i = RULE_POLYGON_MODE; i < RULE_COUNT; i++)
        rules->is_on[i] =
            rule_switches[i] && !(absent & RULE_BIT(i)) && gl.IsEnabled(rule_switches[i]);
    if (rules->profile != PROFILE_ES)
        read_desktop_rules(rules);
    else
        rules->polygon_modes[0] = rules->polygon_modes[1] = (GLenum)gl_integer(GL_POLYGON_MODE_NV);
    for (int count = gl_integer(GL_MAX_CLIP_DISTANCES_EXT), i = 0; i < count && i < 8; i++)
        rules->clip_distances |= gl.IsEnabled(GL_CLIP_DISTANCE0_EXT + (GLenum)i) ? 1u << i : 0;
    rules->is_on[RULE_CLIP_DISTANCES] = rules->clip_distances;
    /* They do not apply to a window. */
    rules->is_on[RULE_WINDOW_RECTANGLES] =
        gl_integer(GL_DRAW_FRAMEBUFFER_BINDING) &&
        (gl_integer(GL_NUM_WINDOW_RECTANGLES_EXT) ||
         gl_integer(GL_WINDOW_RECTANGLE_MODE_EXT) == GL_INCLUSIVE_EXT);
    read_scissors(rules, reads_all_viewports ? gl_integer(GL_MAX_VIEWPORTS_OES) : 1);
    for (int count = gl_integer(GL_MAX_DRAW_BUFFERS), i = 0; i < count && i < RULES_MAX_BUFFERS;
         i++) {
        gl.GetBooleani_v(GL_COLOR_WRITEMASK, (GLuint)i, rules->color_masks[rules->buffer_count++]);
        rules->blends |= !rules->logic_op && gl.IsEnabledi(GL_BLEND, (GLuint)i) ? 1u << i : 0;
    }
    gl_take_error();
}

struct blending rules_blending(int buffer) {
    GLuint i = (GLuint)buffer;
    return (struct blending){(GLenum)gl_indexed_integer(GL_BLEND_EQUATION_RGB, i),
                             (GLenum)gl_indexed_integer(GL_BLEND_SRC_RGB, i),
                             (GLenum)gl_indexed_integer(GL_BLEND_DST_RGB, i),
                             (GLenum)gl_indexed_integer(GL_BLEND_EQUATION_ALPHA, i),
                             (GLenum)gl_indexed_integer(GL_BLEND_SRC_ALPHA, i),
                             (GLenum)gl_indexed_integer(GL_BLEND_DST_ALPHA, i)};
}

GLint target_parameter(GLenum attachment, GLenum pname) {
    bool is_window = !gl_integer(GL_DRAW_FRAMEBUFFER_BINDING);
    if (is_window && (attachment == GL_DEPTH_ATTACHMENT || attachment == GL_STENCIL_ATTACHMENT))
        attachment = attachment == GL_DEPTH_ATTACHMENT ? GL_DEPTH : GL_STENCIL;
    else if (is_window && gl_is_desktop())
        attachment = window_color_buffer(GL_DRAW_FRAMEBUFFER);
    return gl_attachment_parameter(GL_DRAW_FRAMEBUFFER, attachment, pname);
}

/* A core profile lacks the plain query. */
static bool has_bits(GLenum plain, GLenum attachment, GLenum size) {
    if (!gl_is_desktop())
        return gl_integer(plain);
    return target_parameter(attachment, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) &&
           target_parameter(attachment, size);
}

bool target_has_depth(void) {
    return has_bits(GL_DEPTH_BITS, GL_DEPTH_ATTACHMENT, GL_FRAMEBUFFER_ATTACHMENT_DEPTH_SIZE);
}

bool target_has_stencil(void) {
    return has_bits(GL_STENCIL_BITS, GL_STENCIL_ATTACHMENT, GL_FRAMEBUFFER_ATTACHMENT_STENCIL_SIZE);
}

bool rules_exclude(const struct rules *rules, int x, int y) {
    bool is_inside = false;
    if (!rules->is_on[RULE_WINDOW_RECTANGLES])
        return false;
    for (int count = gl_integer(GL_NUM_WINDOW_RECTANGLES_EXT), i = 0; i < count; i++)
        is_inside |= box_holds(read_box(GL_WINDOW_RECTANGLE_EXT, i), x, y);
    return is_inside == (gl_integer(GL_WINDOW_RECTANGLE_MODE_EXT) == GL_EXCLUSIVE_EXT);
}

unsigned rules_outside(const struct rules *rules, const float position[4]) {
    unsigned sides = 0;
    for (int axis = 0; axis < (rules->clamps_depth ? 2 : 3); axis++) {
        float lowest = axis == 2 && rules->is_depth_from_zero ? 0 : -position[3];
        sides |= ((position[axis] < lowest ? 1u : 0) | (position[axis] > position[3] ? 2u : 0))
                 << 2 * axis;
    }
    return sides;
}

GLenum rules_primitive(const struct call *draw) {
    GLuint geometry = program_for_stage(GL_GEOMETRY_SHADER),
           evaluation = program_for_stage(GL_TESS_EVALUATION_SHADER);
    GLenum mode = (GLenum)draw->args[0].u;
    if (!(draw->info->flags & CALL_DRAW))
        return GL_POINTS;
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

unsigned rules_shaping(const struct rules *rules, const struct call *draw) {
    unsigned shaping = 0;
    if (rules->profile == PROFILE_ES || !(draw->info->flags & CALL_DRAW))
        return 0;
    for (enum rule rule = 0; rule < RULE_RASTERIZER_DISCARD; rule++)
        shaping |= rules->is_on[rule] ? RULE_BIT(rule) : 0;
    if (shaping && rules_primitive(draw) != GL_TRIANGLES)
        shaping &= ~(RULE_BIT(RULE_POLYGON_MODE) | RULE_BIT(RULE_POLYGON_STIPPLE));
    return shaping;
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

static void clip(GLint *start, GLint *size, GLint limit_start, GLint limit_size) {
    int64_t end = (int64_t)*start + *size, limit_end = (int64_t)limit_start + limit_size;
    *start = *start > limit_start ? *start : limit_start;
    end = end < limit_end ? end : limit_end;
    *size = end > *start ? (GLint)(end - *start) : 0;
}

struct box box_intersect(struct box a, struct box b) {
    clip(&a.x, &a.width, b.x, b.width);
    clip(&a.y, &a.height, b.y, b.height);
    return a;
}
