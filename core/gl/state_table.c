/* The rows of a context's plain state. */
#include "core/gl/state_table.h"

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
