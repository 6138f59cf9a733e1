#include "core/gl/state_table.h"
#include <string.h>

#define IN_DESKTOP_AND_ES1 (IN_DESKTOP | IN_FIXED_FUNCTION)
#define SWITCH_IN(where, group, name, first)                                                       \
    { group, CALL_glEnable, name, 0, {name}, {first}, .profiles = (where) }
#define KEYED_IN(where, group, setter, name, first)                                                \
    { group, CALL_##setter, name, 0, {name}, {first}, .profiles = (where) }
#define VALUES_IN(where, group, setter, name, ...)                                                 \
    { group, CALL_##setter, 0, 0, {name}, {__VA_ARGS__}, .profiles = (where) }
#define VECTOR_IN(where, group, setter, name, length, ...)                                         \
    {                                                                                              \
        group, CALL_##setter, name, 0, {name}, {__VA_ARGS__}, .profiles = (where),                 \
                                                              .vector_length = (length)            \
    }
#define SWITCH(...) SWITCH_IN(IN_ALL, __VA_ARGS__)
#define KEYED(...) KEYED_IN(IN_ALL, __VA_ARGS__)
#define VALUES(...) VALUES_IN(IN_ALL, __VA_ARGS__)
#define STORE(name, initial) KEYED("Pixel store", glPixelStorei, name, initial)
#define DESKTOP_STORE(name) KEYED_IN(IN_DESKTOP, "Pixel store", glPixelStorei, name, 0)
#define DESKTOP_STORES(prefix)                                                                     \
    DESKTOP_STORE(prefix##SWAP_BYTES), DESKTOP_STORE(prefix##LSB_FIRST),                           \
        DESKTOP_STORE(prefix##COMPRESSED_BLOCK_WIDTH),                                             \
        DESKTOP_STORE(prefix##COMPRESSED_BLOCK_HEIGHT),                                            \
        DESKTOP_STORE(prefix##COMPRESSED_BLOCK_DEPTH),                                             \
        DESKTOP_STORE(prefix##COMPRESSED_BLOCK_SIZE)
#define STENCIL(face, prefix)                                                                      \
    {"Stencil",                                                                                    \
     CALL_glStencilFuncSeparate,                                                                   \
     face,                                                                                         \
     0,                                                                                            \
     {prefix##FUNC, prefix##REF, prefix##VALUE_MASK},                                              \
     .initial = {GL_ALWAYS, 0, -1}},                                                               \
        {"Stencil",                                                                                \
         CALL_glStencilOpSeparate,                                                                 \
         face,                                                                                     \
         0,                                                                                        \
         {prefix##FAIL, prefix##PASS_DEPTH_FAIL, prefix##PASS_DEPTH_PASS},                         \
         .initial = {GL_KEEP, GL_KEEP, GL_KEEP}},                                                  \
    {                                                                                              \
        "Stencil", CALL_glStencilMaskSeparate, face, 0, {prefix##WRITEMASK}, .initial = { -1 }     \
    }
#define BLEND(suffix, limit)                                                                       \
    {"Blend", CALL_glEnable##suffix, GL_BLEND, limit, {GL_BLEND}, .initial = {0}},                 \
        {"Blend",                                                                                  \
         CALL_glBlendFuncSeparate##suffix,                                                         \
         0,                                                                                        \
         limit,                                                                                    \
         {GL_BLEND_SRC_RGB, GL_BLEND_DST_RGB, GL_BLEND_SRC_ALPHA, GL_BLEND_DST_ALPHA},             \
         .initial = {GL_ONE, GL_ZERO, GL_ONE, GL_ZERO}},                                           \
        {"Blend",                                                                                  \
         CALL_glBlendEquationSeparate##suffix,                                                     \
         0,                                                                                        \
         limit,                                                                                    \
         {GL_BLEND_EQUATION_RGB, GL_BLEND_EQUATION_ALPHA},                                         \
         .initial = {GL_FUNC_ADD, GL_FUNC_ADD}},                                                   \
    {                                                                                              \
        "Blend", CALL_glColorMask##suffix, 0, limit, {GL_COLOR_WRITEMASK}, .initial = {            \
            1,                                                                                     \
            1,                                                                                     \
            1,                                                                                     \
            1                                                                                      \
        }                                                                                          \
    }

const struct state_row state_rows[] = {
    SWITCH("Vertices", GL_PRIMITIVE_RESTART_FIXED_INDEX, 0),
    KEYED("Vertices", glPatchParameteri, GL_PATCH_VERTICES, 3),
    VALUES("Vertices", glPrimitiveBoundingBox, GL_PRIMITIVE_BOUNDING_BOX, -1, -1, -1, 1, 1, 1, 1,
           1),
    SWITCH_IN(IN_DESKTOP, "Vertices", GL_PRIMITIVE_RESTART, 0),
    VALUES_IN(IN_DESKTOP, "Vertices", glPrimitiveRestartIndex, GL_PRIMITIVE_RESTART_INDEX, 0),
    VALUES_IN(IN_DESKTOP, "Vertices", glProvokingVertex, GL_PROVOKING_VERTEX,
              GL_LAST_VERTEX_CONVENTION),
    VECTOR_IN(IN_DESKTOP, "Vertices", glPatchParameterfv, GL_PATCH_DEFAULT_OUTER_LEVEL, 4, 1, 1, 1,
              1),
    VECTOR_IN(IN_DESKTOP, "Vertices", glPatchParameterfv, GL_PATCH_DEFAULT_INNER_LEVEL, 2, 1, 1),
    KEYED_IN(IN_COMPATIBILITY, "Vertices", glClampColor, GL_CLAMP_VERTEX_COLOR, GL_TRUE),
    {"Viewport", CALL_glViewport, 0, 0, {GL_VIEWPORT}, .depends_on_surface = true},
    VALUES("Viewport", glDepthRangef, GL_DEPTH_RANGE, 0, 1),
    SWITCH("Viewport", GL_SCISSOR_TEST, 0),
    {"Viewport", CALL_glScissor, 0, 0, {GL_SCISSOR_BOX}, .depends_on_surface = true},
    {"Viewport",
     CALL_glClipControlEXT,
     0,
     0,
     {GL_CLIP_ORIGIN_EXT, GL_CLIP_DEPTH_MODE_EXT},
     .initial = {GL_LOWER_LEFT_EXT, GL_NEGATIVE_ONE_TO_ONE_EXT}},
    SWITCH("Viewport", GL_DEPTH_CLAMP_EXT, 0),
    {"Viewport",
     CALL_glViewportIndexedfOES,
     0,
     GL_MAX_VIEWPORTS_OES,
     {GL_VIEWPORT},
     .depends_on_surface = true},
    {"Viewport",
     CALL_glDepthRangeIndexedfOES,
     0,
     GL_MAX_VIEWPORTS_OES,
     {GL_DEPTH_RANGE},
     {0, 1},
     .profiles = IN_ES},
    {"Viewport",
     CALL_glDepthRangeIndexed,
     0,
     GL_MAX_VIEWPORTS_OES,
     {GL_DEPTH_RANGE},
     {0, 1},
     .profiles = IN_DESKTOP},
    {"Viewport",
     CALL_glEnablei,
     GL_SCISSOR_TEST,
     GL_MAX_VIEWPORTS_OES,
     {GL_SCISSOR_TEST},
     .initial = {0}},
    {"Viewport",
     CALL_glScissorIndexedOES,
     0,
     GL_MAX_VIEWPORTS_OES,
     {GL_SCISSOR_BOX},
     .depends_on_surface = true},
    {"Viewport",
     CALL_glWindowRectanglesEXT,
     0,
     0,
     {GL_WINDOW_RECTANGLE_MODE_EXT, GL_NUM_WINDOW_RECTANGLES_EXT},
     .initial = {GL_EXCLUSIVE_EXT, 0}},
    SWITCH("Clip distances", GL_CLIP_DISTANCE0_EXT, 0),
    SWITCH("Clip distances", GL_CLIP_DISTANCE1_EXT, 0),
    SWITCH("Clip distances", GL_CLIP_DISTANCE2_EXT, 0),
    SWITCH("Clip distances", GL_CLIP_DISTANCE3_EXT, 0),
    SWITCH("Clip distances", GL_CLIP_DISTANCE4_EXT, 0),
    SWITCH("Clip distances", GL_CLIP_DISTANCE5_EXT, 0),
    SWITCH("Clip distances", GL_CLIP_DISTANCE6_EXT, 0),
    SWITCH("Clip distances", GL_CLIP_DISTANCE7_EXT, 0),
    SWITCH("Rasterizer", GL_RASTERIZER_DISCARD, 0),
    SWITCH("Rasterizer", GL_CULL_FACE, 0),
    VALUES("Rasterizer", glCullFace, GL_CULL_FACE_MODE, GL_BACK),
    VALUES("Rasterizer", glFrontFace, GL_FRONT_FACE, GL_CCW),
    VALUES("Rasterizer", glLineWidth, GL_LINE_WIDTH, 1),
    {"Rasterizer",
     CALL_glPolygonModeNV,
     GL_FRONT_AND_BACK,
     0,
     {GL_POLYGON_MODE_NV},
     .initial = {GL_FILL_NV}},
    {"Rasterizer",
     CALL_glPolygonModeNV,
     GL_BACK,
     0,
     {GL_POLYGON_MODE},
     {GL_FILL},
     .profiles = IN_COMPATIBILITY},
    VALUES_IN(IN_DESKTOP_AND_ES1, "Rasterizer", glPointSize, GL_POINT_SIZE, 1),
    SWITCH_IN(IN_DESKTOP, "Rasterizer", GL_PROGRAM_POINT_SIZE, 0),
    KEYED_IN(IN_DESKTOP_AND_ES1, "Rasterizer", glPointParameterf, GL_POINT_FADE_THRESHOLD_SIZE, 1),
    KEYED_IN(IN_DESKTOP, "Rasterizer", glPointParameteri, GL_POINT_SPRITE_COORD_ORIGIN,
             GL_UPPER_LEFT),
    SWITCH_IN(IN_DESKTOP_AND_ES1, "Rasterizer", GL_LINE_SMOOTH, 0),
    SWITCH_IN(IN_DESKTOP, "Rasterizer", GL_POLYGON_SMOOTH, 0),
    SWITCH_IN(IN_DESKTOP, "Rasterizer", GL_CONSERVATIVE_RASTERIZATION_NV, 0),
    SWITCH_IN(IN_DESKTOP, "Rasterizer", GL_TEXTURE_CUBE_MAP_SEAMLESS, 0),
    SWITCH("Rasterizer", GL_POLYGON_OFFSET_FILL, 0),
    SWITCH("Rasterizer", GL_POLYGON_OFFSET_LINE_NV, 0),
    SWITCH("Rasterizer", GL_POLYGON_OFFSET_POINT_NV, 0),
    {"Rasterizer",
     CALL_glPolygonOffset,
     0,
     0,
     {GL_POLYGON_OFFSET_FACTOR, GL_POLYGON_OFFSET_UNITS},
     .initial = {0}},
    {"Rasterizer",
     CALL_glPolygonOffsetClampEXT,
     0,
     0,
     {GL_POLYGON_OFFSET_FACTOR, GL_POLYGON_OFFSET_UNITS, GL_POLYGON_OFFSET_CLAMP_EXT},
     .initial = {0}},
    SWITCH("Multisample", GL_SAMPLE_ALPHA_TO_COVERAGE, 0),
    SWITCH("Multisample", GL_SAMPLE_COVERAGE, 0),
    {"Multisample",
     CALL_glSampleCoverage,
     0,
     0,
     {GL_SAMPLE_COVERAGE_VALUE, GL_SAMPLE_COVERAGE_INVERT},
     .initial = {1, 0}},
    SWITCH("Multisample", GL_SAMPLE_MASK, 0),
    {"Multisample",
     CALL_glSampleMaski,
     0,
     GL_MAX_SAMPLE_MASK_WORDS,
     {GL_SAMPLE_MASK_VALUE},
     .initial = {-1}},
    SWITCH("Multisample", GL_SAMPLE_SHADING, 0),
    VALUES("Multisample", glMinSampleShading, GL_MIN_SAMPLE_SHADING_VALUE, 0),
    SWITCH("Multisample", GL_MULTISAMPLE_EXT, 1),
    SWITCH("Multisample", GL_SAMPLE_ALPHA_TO_ONE_EXT, 0),
    SWITCH("Depth", GL_DEPTH_TEST, 0),
    VALUES("Depth", glDepthFunc, GL_DEPTH_FUNC, GL_LESS),
    VALUES("Depth", glDepthMask, GL_DEPTH_WRITEMASK, 1),
    SWITCH_IN(IN_DESKTOP, "Depth", GL_DEPTH_BOUNDS_TEST_EXT, 0),
    VALUES_IN(IN_DESKTOP, "Depth", glDepthBoundsEXT, GL_DEPTH_BOUNDS_EXT, 0, 1),
    SWITCH("Stencil", GL_STENCIL_TEST, 0),
    STENCIL(GL_FRONT, GL_STENCIL_),
    STENCIL(GL_BACK, GL_STENCIL_BACK_),

    BLEND(, 0),
    BLEND(i, GL_MAX_DRAW_BUFFERS),
    VALUES("Blend", glBlendColor, GL_BLEND_COLOR, 0),
    SWITCH("Blend", GL_BLEND_ADVANCED_COHERENT_KHR, 1),
    SWITCH("Blend", GL_DITHER, 1),
    SWITCH_IN(IN_ES, "Blend", GL_FRAMEBUFFER_SRGB_EXT, 1),
    SWITCH_IN(IN_DESKTOP, "Blend", GL_FRAMEBUFFER_SRGB, 0),
    SWITCH_IN(IN_DESKTOP_AND_ES1, "Logic op", GL_COLOR_LOGIC_OP, 0),
    VALUES_IN(IN_DESKTOP_AND_ES1, "Logic op", glLogicOp, GL_LOGIC_OP_MODE, GL_COPY),
    KEYED_IN(IN_COMPATIBILITY, "Clamping", glClampColor, GL_CLAMP_FRAGMENT_COLOR, GL_FIXED_ONLY),
    KEYED_IN(IN_DESKTOP, "Clamping", glClampColor, GL_CLAMP_READ_COLOR, GL_FIXED_ONLY),
    SWITCH_IN(IN_FIXED_FUNCTION, "Alpha test", GL_ALPHA_TEST, 0),
    {"Alpha test",
     CALL_glAlphaFunc,
     0,
     0,
     {GL_ALPHA_TEST_FUNC, GL_ALPHA_TEST_REF},
     {GL_ALWAYS, 0},
     .profiles = IN_FIXED_FUNCTION},
    VALUES_IN(IN_FIXED_FUNCTION, "Rasterizer", glShadeModel, GL_SHADE_MODEL, GL_SMOOTH),
    SWITCH_IN(IN_FIXED_FUNCTION, "Rasterizer", GL_POINT_SMOOTH, 0),
    SWITCH_IN(IN_FIXED_FUNCTION, "Rasterizer", GL_POINT_SPRITE, 0),
    SWITCH_IN(IN_COMPATIBILITY, "Rasterizer", GL_POLYGON_STIPPLE, 0),
    SWITCH_IN(IN_COMPATIBILITY, "Rasterizer", GL_LINE_STIPPLE, 0),
    {"Rasterizer",
     CALL_glLineStipple,
     0,
     0,
     {GL_LINE_STIPPLE_REPEAT, GL_LINE_STIPPLE_PATTERN},
     {1, 0xffff},
     .profiles = IN_COMPATIBILITY},
    VALUES("Clear", glClearColor, GL_COLOR_CLEAR_VALUE, 0),
    VALUES_IN(IN_ES, "Clear", glClearDepthf, GL_DEPTH_CLEAR_VALUE, 1),
    VALUES_IN(IN_DESKTOP, "Clear", glClearDepth, GL_DEPTH_CLEAR_VALUE, 1),
    VALUES("Clear", glClearStencil, GL_STENCIL_CLEAR_VALUE, 0),
    KEYED_IN(IN_ES | IN_COMPATIBILITY, "Hints", glHint, GL_GENERATE_MIPMAP_HINT, GL_DONT_CARE),
    KEYED_IN(IN_DESKTOP_AND_ES1, "Hints", glHint, GL_LINE_SMOOTH_HINT, GL_DONT_CARE),
    KEYED_IN(IN_DESKTOP, "Hints", glHint, GL_POLYGON_SMOOTH_HINT, GL_DONT_CARE),
    KEYED_IN(IN_DESKTOP, "Hints", glHint, GL_TEXTURE_COMPRESSION_HINT, GL_DONT_CARE),
    KEYED("Hints", glHint, GL_FRAGMENT_SHADER_DERIVATIVE_HINT, GL_DONT_CARE),
    STORE(GL_UNPACK_ALIGNMENT, 4),
    STORE(GL_UNPACK_ROW_LENGTH, 0),
    STORE(GL_UNPACK_IMAGE_HEIGHT, 0),
    STORE(GL_UNPACK_SKIP_PIXELS, 0),
    STORE(GL_UNPACK_SKIP_ROWS, 0),
    STORE(GL_UNPACK_SKIP_IMAGES, 0),
    STORE(GL_PACK_ALIGNMENT, 4),
    STORE(GL_PACK_ROW_LENGTH, 0),
    STORE(GL_PACK_SKIP_PIXELS, 0),
    STORE(GL_PACK_SKIP_ROWS, 0),
    STORE(GL_PACK_REVERSE_ROW_ORDER_ANGLE, 0),
    DESKTOP_STORE(0x8758), /* GL_PACK_INVERT_MESA */
    DESKTOP_STORE(GL_PACK_IMAGE_HEIGHT),
    DESKTOP_STORE(GL_PACK_SKIP_IMAGES),
    DESKTOP_STORES(GL_PACK_),
    DESKTOP_STORES(GL_UNPACK_),
};
const size_t state_row_count = COUNT_OF(state_rows);

#define DESKTOP_PARAMETER_COUNT 5
const struct parameter_row parameter_rows[] = {
    {GL_TEXTURE_MIN_FILTER, VALUE_ENUM, true, GL_NEAREST_MIPMAP_LINEAR},
    {GL_TEXTURE_MAG_FILTER, VALUE_ENUM, true, GL_LINEAR},
    {GL_TEXTURE_WRAP_S, VALUE_ENUM, true, GL_REPEAT},
    {GL_TEXTURE_WRAP_T, VALUE_ENUM, true, GL_REPEAT},
    {GL_TEXTURE_WRAP_R, VALUE_ENUM, true, GL_REPEAT},
    {GL_TEXTURE_MIN_LOD, VALUE_FLOAT, true, -1000},
    {GL_TEXTURE_MAX_LOD, VALUE_FLOAT, true, 1000},
    {GL_TEXTURE_COMPARE_MODE, VALUE_ENUM, true, GL_NONE},
    {GL_TEXTURE_COMPARE_FUNC, VALUE_ENUM, true, GL_LEQUAL},
    {GL_TEXTURE_MAX_ANISOTROPY_EXT, VALUE_FLOAT, true, 1},
    {GL_TEXTURE_SRGB_DECODE_EXT, VALUE_ENUM, true, GL_DECODE_EXT},
    {GL_TEXTURE_REDUCTION_MODE_EXT, VALUE_ENUM, true, GL_WEIGHTED_AVERAGE_EXT},
    {GL_TEXTURE_BASE_LEVEL, VALUE_INT, false, 0},
    {GL_TEXTURE_MAX_LEVEL, VALUE_INT, false, 1000},
    {GL_TEXTURE_SWIZZLE_R, VALUE_ENUM, false, GL_RED},
    {GL_TEXTURE_SWIZZLE_G, VALUE_ENUM, false, GL_GREEN},
    {GL_TEXTURE_SWIZZLE_B, VALUE_ENUM, false, GL_BLUE},
    {GL_TEXTURE_SWIZZLE_A, VALUE_ENUM, false, GL_ALPHA},
    {GL_DEPTH_STENCIL_TEXTURE_MODE, VALUE_ENUM, false, GL_DEPTH_COMPONENT},
    {GL_GENERATE_MIPMAP, VALUE_INT, false, 0},
    /* The last DESKTOP_PARAMETER_COUNT. Mesa answers for some of them on OpenGL ES too. */
    {GL_TEXTURE_LOD_BIAS, VALUE_FLOAT, true, 0},
    {GL_TEXTURE_CUBE_MAP_SEAMLESS, VALUE_INT, true, 0},
    {GL_TEXTURE_COMPARE_FAIL_VALUE_ARB, VALUE_FLOAT, false, 0},
    {GL_DEPTH_TEXTURE_MODE, VALUE_ENUM, false, GL_LUMINANCE},
    {GL_TEXTURE_PRIORITY, VALUE_FLOAT, false, 1},
};

const GLenum all_query_targets[] = {GL_ANY_SAMPLES_PASSED, GL_ANY_SAMPLES_PASSED_CONSERVATIVE,
                                    GL_PRIMITIVES_GENERATED,
                                    GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN, GL_TIME_ELAPSED_EXT};

GLuint query_open_on(GLenum target) {
    GLint query = 0;
    gl.GetQueryiv(target, GL_CURRENT_QUERY, &query);
    return (GLuint)query;
}

static void read_switch(const struct state_row *row, GLuint index, struct state_value *value) {
    bool is_on =
        row->index_limit ? gl.IsEnabledi(row->selector, index) : gl.IsEnabled(row->selector);
    if (!is_on)
        value->call.info = &call_table[row->index_limit ? CALL_glDisablei : CALL_glDisable];
    value->is_initial = is_on == (row->initial[0] != 0);
}

bool state_value_is_initial(const struct state_row *row, const struct state_value *value,
                            int which) {
    union value number = value->call.args[value->first + which];
    GLint integer = (GLint)number.i;
    enum value_type type = state_value_arg(value, which)->type;
    if (type == VALUE_FLOAT || type == VALUE_DOUBLE)
        return (type == VALUE_FLOAT ? number.f : number.d) == row->initial[which];
    /* Drivers report a mask of all ones as -1, as INT_MAX, or cut to the buffer's eight bits. */
    if (row->initial[which] == -1)
        return integer == -1 || integer == INT32_MAX || (integer == 0xff && !row->index_limit);
    return integer == (GLint)row->initial[which];
}

static bool is_back_mode(const struct state_row *row) {
    return row->setter == CALL_glPolygonModeNV && row->selector == GL_BACK;
}

static void read_values(const struct state_row *row, GLuint index, struct state_value *value) {
    GLfloat floats[STATE_MAX_VALUES] = {0};
    GLdouble doubles[STATE_MAX_VALUES] = {0};
    /* As a GLint, a mask with its top bit set may be clamped, and lose the low bits too. */
    GLint64 integers[STATE_MAX_VALUES] = {0};
    for (int i = 0; i < 4 && row->pnames[i]; i++) {
        enum value_type type = state_value_arg(value, i)->type;
        if (row->index_limit && type == VALUE_DOUBLE)
            gl.GetDoublei_v(row->pnames[i], index, doubles + i);
        else if (row->index_limit && type == VALUE_FLOAT)
            (gl_is_desktop() ? gl.GetFloati_v : gl.GetFloati_vOES)(row->pnames[i], index,
                                                                   floats + i);
        else if (row->index_limit)
            gl.GetInteger64i_v(row->pnames[i], index, integers + i);
        else if (type == VALUE_DOUBLE)
            gl.GetDoublev(row->pnames[i], doubles + i);
        else if (type == VALUE_FLOAT)
            gl.GetFloatv(row->pnames[i], floats + i);
        else
            gl.GetInteger64v(row->pnames[i], integers + i);
    }
    value->is_initial = !row->depends_on_surface;
    for (int i = 0; i < value->count; i++) {
        enum value_type type = state_value_arg(value, i)->type;
        union value *arg = &value->call.args[value->first + i];
        if (type == VALUE_DOUBLE)
            arg->d = doubles[i];
        else if (type == VALUE_FLOAT)
            arg->f = floats[i];
        else
            arg->i = type == VALUE_INT ? integers[i] : (int64_t)(GLuint)integers[i];
        value->is_initial &= state_value_is_initial(row, value, i);
    }
    /* The query gives the front's mode first, which an earlier row sets for both. */
    if (is_back_mode(row)) {
        value->call.args[value->first].i = integers[1];
        value->is_initial = integers[1] == integers[0];
    }
    if (row->vector_length)
        memcpy(value->vector, floats, sizeof floats);
}

static void read_boxes(struct state_value *value) {
    union value *args = value->call.args;
    if (args[1].u > STATE_MAX_BOXES)
        args[1].u = STATE_MAX_BOXES;
    for (GLuint i = 0; i < args[1].u; i++)
        gl.GetIntegeri_v(GL_WINDOW_RECTANGLE_EXT, i, value->boxes[i]);
    args[2].p = value->boxes;
}

bool state_read(const struct state_row *row, GLuint index, struct state_value *value) {
    *value = (struct state_value){.call.info = &call_table[row->setter]};
    if (row->profiles && !(row->profiles & 1u << gl_context_kind().profile))
        return false;
    if (row->selector)
        value->call.args[value->first++].u = row->selector;
    if (row->index_limit)
        value->call.args[value->first++].u = index;
    value->count = row->vector_length
                       ? row->vector_length
                       : value->call.info->arg_count - value->first - state_row_has_boxes(row);
    gl_take_error();
    if (value->count)
        read_values(row, index, value);
    else
        read_switch(row, index, value);
    if (state_row_has_boxes(row))
        read_boxes(value);
    return !gl_take_error();
}

/* The advanced equations, such as GL_MULTIPLY, can be set only for colour and alpha at once. */
struct call state_value_setter(const struct state_value *value) {
    struct call call = value->call;
    enum call_id id = call.info->id;
    int last = call.info->arg_count - 1;
    if (call.info->args[last].shape != SHAPE_SCALAR)
        call.args[last].p = (void *)value->boxes;
    if ((id == CALL_glBlendEquationSeparate || id == CALL_glBlendEquationSeparatei) &&
        call.args[value->first].u == call.args[value->first + 1].u)
        call.info = &call_table[value->first ? CALL_glBlendEquationi : CALL_glBlendEquation];
    return call;
}

void state_visit(state_visitor visit, void *data) {
    GLuint previous_framebuffer = (GLuint)gl_integer(GL_DRAW_FRAMEBUFFER_BINDING), framebuffer;
    GLuint previous_renderbuffer = (GLuint)gl_integer(GL_RENDERBUFFER_BINDING), renderbuffer;
    /* GL clamps the stencil reference to the bound framebuffer's bits when asked for it. */
    gl.GenRenderbuffers(1, &renderbuffer);
    gl.BindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    gl.RenderbufferStorage(GL_RENDERBUFFER, GL_DEPTH24_STENCIL8, 1, 1);
    gl.GenFramebuffers(1, &framebuffer);
    gl.BindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
    gl.FramebufferRenderbuffer(GL_DRAW_FRAMEBUFFER, GL_DEPTH_STENCIL_ATTACHMENT, GL_RENDERBUFFER,
                               renderbuffer);
    gl.CheckFramebufferStatus(GL_DRAW_FRAMEBUFFER);
    /* That would have the front's pnames tell of the rows in state_table_fixed.c. */
    bool asks_back = gl_has_fixed_function() && gl_integer(GL_ACTIVE_STENCIL_FACE_EXT) == GL_BACK;
    if (asks_back)
        gl.ActiveStencilFaceEXT(GL_FRONT);
    for (const struct state_row *row = state_rows; row < state_rows + state_row_count; row++) {
        GLuint count = row->index_limit ? (GLuint)gl_integer(row->index_limit) : 1;
        struct state_value value;
        for (GLuint index = 0; index < count && state_read(row, index, &value); index++)
            visit(row, index, &value, data);
    }
    if (asks_back)
        gl.ActiveStencilFaceEXT(GL_BACK);
    gl.BindFramebuffer(GL_DRAW_FRAMEBUFFER, previous_framebuffer);
    gl.DeleteFramebuffers(1, &framebuffer);
    gl.DeleteRenderbuffers(1, &renderbuffer);
    if (gl.IsRenderbuffer(previous_renderbuffer))
        gl.BindRenderbuffer(GL_RENDERBUFFER, previous_renderbuffer);
    gl_take_error();
}

bool state_repeats_first_buffer(const struct state_row *row, const struct state_value *value) {
    struct state_value first;
    if (is_back_mode(row))
        return value->is_initial;
    if (!state_row_refines(row) || !state_read(row, 0, &first))
        return false;
    for (int i = first.first; i < first.first + first.count; i++) {
        /* glViewport takes whole pixels only. */
        if (first.call.args[i].u != value->call.args[i].u ||
            (row->setter == CALL_glViewportIndexedfOES &&
             first.call.args[i].f != (float)(GLint)first.call.args[i].f))
            return false;
    }
    return first.call.info == value->call.info;
}

void window_rectangles_lift(struct state_value *kept) {
    const struct state_row *row = state_rows;
    while (!state_row_has_boxes(row))
        row++;
    if (!state_read(row, 0, kept))
        kept->is_initial = true;
    if (!kept->is_initial)
        gl.WindowRectanglesEXT(GL_EXCLUSIVE_EXT, 0, NULL);
}

void window_rectangles_restore(const struct state_value *kept) {
    if (!kept->is_initial)
        gl.WindowRectanglesEXT((GLenum)kept->call.args[0].u, (GLsizei)kept->call.args[1].i,
                               kept->boxes[0]);
}

bool parameter_read(const struct parameter_row *row, GLenum target, GLuint sampler,
                    union value *value) {
    GLint integer = 0;
    value->u = 0;
    if ((sampler && !row->is_sampler_state) ||
        (row >= parameter_rows + PARAMETER_ROW_COUNT - DESKTOP_PARAMETER_COUNT && !gl_is_desktop()))
        return false;
    gl_take_error();
    if (row->type == VALUE_FLOAT && sampler)
        gl.GetSamplerParameterfv(sampler, row->pname, &value->f);
    else if (row->type == VALUE_FLOAT)
        gl.GetTexParameterfv(target, row->pname, &value->f);
    else if (sampler)
        gl.GetSamplerParameteriv(sampler, row->pname, &integer);
    else
        gl.GetTexParameteriv(target, row->pname, &integer);
    if (row->type != VALUE_FLOAT)
        value->i = integer;
    return !gl_take_error();
}

bool parameter_is_initial(const struct parameter_row *row, union value value) {
    return row->type == VALUE_FLOAT ? value.f == row->initial : value.i == (int64_t)row->initial;
}
