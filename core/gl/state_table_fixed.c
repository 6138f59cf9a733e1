/* The rows that fixed_state.h describes. Within a part, they are restored in this order. */
#include "core/gl/fixed_state.h"

/* Of NV_fog_distance. */
#define FOG_DISTANCE_MODE 0x855A
#define EYE_PLANE_ABSOLUTE 0x855C

#define SWITCH(words, name)                                                                        \
    { words, CALL_glEnable, name, {name}, VALUE_BOOL, .count = 1 }
#define NUMBERS(words, setter, target, name, count, ...)                                           \
    {                                                                                              \
        words, CALL_##setter, target, {name}, VALUE_FLOAT, count, .initial = { __VA_ARGS__ }       \
    }
#define ONE(type, words, setter, target, name, first)                                              \
    {                                                                                              \
        words, CALL_##setter, target, {name}, VALUE_##type, 1, .initial = { first }                \
    }
#define NUMBER(...) ONE(FLOAT, __VA_ARGS__)
#define CHOICE(...) ONE(ENUM, __VA_ARGS__)
#define TRUTH(...) ONE(BOOL, __VA_ARGS__)
#define MATRIX(words, mode, name, depth)                                                           \
    { words, CALL_glLoadMatrixf, mode, {name, depth}, VALUE_FLOAT, .count = 16 }
#define HINT(words, name) CHOICE(words, glHint, name, name, GL_DONT_CARE)
#define STAGE(words, name, first) CHOICE(words, glTexEnvi, GL_TEXTURE_ENV, name, first)
#define ARGUMENT(number, source, operand)                                                          \
    STAGE("color source " #number, GL_SRC##number##_RGB, source),                                  \
        STAGE("color operand " #number, GL_OPERAND##number##_RGB, operand),                        \
        STAGE("alpha source " #number, GL_SRC##number##_ALPHA, source),                            \
        STAGE("alpha operand " #number, GL_OPERAND##number##_ALPHA, GL_SRC_ALPHA)
#define GENERATED(letter, ...)                                                                     \
    SWITCH("generates " #letter, GL_TEXTURE_GEN_##letter),                                         \
        CHOICE(#letter " comes from", glTexGeni, GL_##letter, GL_TEXTURE_GEN_MODE, GL_EYE_LINEAR), \
        NUMBERS("object plane of " #letter, glTexGenfv, GL_##letter, GL_OBJECT_PLANE, 4,           \
                __VA_ARGS__),                                                                      \
        NUMBERS("eye plane of " #letter, glTexGenfv, GL_##letter, GL_EYE_PLANE, 4, __VA_ARGS__)
#define SCALED(words, name)                                                                        \
    NUMBER(words " scale", glPixelTransferf, 0, name##_SCALE, 1),                                  \
        NUMBER(words " bias", glPixelTransferf, 0, name##_BIAS, 0)
#define EVALUATED(words, name)                                                                     \
    SWITCH("curves give " words, GL_MAP1_##name), SWITCH("surfaces give " words, GL_MAP2_##name)
#define RASTER(words, name, ...) NUMBERS(words, glWindowPos3fv, 0, name, __VA_ARGS__)
#define ROWS(...)                                                                                  \
    .rows = (const struct fixed_row[]) {                                                           \
        __VA_ARGS__, {                                                                             \
            0                                                                                      \
        }                                                                                          \
    }

const struct fixed_group fixed_groups[] = {
    {"Matrices", FIXED_MATRICES, FIXED_FOR_VERTICES,
     ROWS(MATRIX("modelview", GL_MODELVIEW, GL_MODELVIEW_MATRIX, GL_MODELVIEW_STACK_DEPTH),
          MATRIX("projection", GL_PROJECTION, GL_PROJECTION_MATRIX, GL_PROJECTION_STACK_DEPTH))},
    {"Program matrix", FIXED_MATRICES, FIXED_FOR_VERTICES, FIXED_BY_MATRIX,
     .needs = GL_VERTEX_PROGRAM_ARB,
     ROWS(MATRIX("matrix", 0, GL_CURRENT_MATRIX_ARB, GL_CURRENT_MATRIX_STACK_DEPTH_ARB))},
    {"Current values", FIXED_CURRENT, FIXED_FOR_VERTICES, .attribute_bit = GL_CURRENT_BIT,
     ROWS(NUMBERS("color", glColor4fv, 0, GL_CURRENT_COLOR, 4, 1, 1, 1, 1),
          NUMBERS("secondary color", glSecondaryColor3fv, 0, GL_CURRENT_SECONDARY_COLOR, 3, 0),
          NUMBERS("normal", glNormal3fv, 0, GL_CURRENT_NORMAL, 3, 0, 0, 1),
          NUMBER("fog coordinate", glFogCoordfv, 0, GL_CURRENT_FOG_COORD, 0),
          NUMBER("color index", glIndexfv, 0, GL_CURRENT_INDEX, 1),
          TRUTH("edges are drawn", glEdgeFlag, 0, GL_EDGE_FLAG, 1))},
    {"Clip plane", FIXED_SETTINGS, FIXED_FOR_VERTICES, FIXED_BY_PLANE, GL_TRANSFORM_BIT,
     ROWS(NUMBERS("plane in eye space", glClipPlane, 0, 0, 4, 0))},
    {"Normals", FIXED_SETTINGS, FIXED_FOR_VERTICES, .attribute_bit = GL_TRANSFORM_BIT,
     ROWS(SWITCH("made unit length", GL_NORMALIZE),
          SWITCH("rescaled by the modelview matrix", GL_RESCALE_NORMAL))},
    /* While a material follows the color, setting it does nothing. So it comes first. */
    {"material", FIXED_SETTINGS, FIXED_FOR_VERTICES, FIXED_BY_FACE, GL_LIGHTING_BIT, GL_LIGHTING,
     ROWS(NUMBERS("ambient", glMaterialfv, 0, GL_AMBIENT, 4, 0.2f, 0.2f, 0.2f, 1),
          NUMBERS("diffuse", glMaterialfv, 0, GL_DIFFUSE, 4, 0.8f, 0.8f, 0.8f, 1),
          NUMBERS("specular", glMaterialfv, 0, GL_SPECULAR, 4, 0, 0, 0, 1),
          NUMBERS("emission", glMaterialfv, 0, GL_EMISSION, 4, 0, 0, 0, 1),
          NUMBER("shininess", glMaterialfv, 0, GL_SHININESS, 0),
          NUMBERS("color indices", glMaterialfv, 0, GL_COLOR_INDEXES, 3, 0, 1, 1))},
    {"Lighting", FIXED_SETTINGS, FIXED_FOR_VERTICES, FIXED_ONCE, GL_LIGHTING_BIT, GL_LIGHTING,
     ROWS(SWITCH("on", GL_LIGHTING),
          NUMBERS("ambient light", glLightModelfv, 0, GL_LIGHT_MODEL_AMBIENT, 4, 0.2f, 0.2f, 0.2f,
                  1),
          TRUTH("highlights follow the eye", glLightModeli, 0, GL_LIGHT_MODEL_LOCAL_VIEWER, 0),
          TRUTH("back faces are lit apart", glLightModeli, 0, GL_LIGHT_MODEL_TWO_SIDE, 0),
          CHOICE("highlights go to", glLightModeli, 0, GL_LIGHT_MODEL_COLOR_CONTROL,
                 GL_SINGLE_COLOR),
          {"what follows the color",
           CALL_glColorMaterial,
           0,
           {GL_COLOR_MATERIAL_FACE, GL_COLOR_MATERIAL_PARAMETER},
           VALUE_ENUM,
           2,
           {GL_FRONT_AND_BACK, GL_AMBIENT_AND_DIFFUSE}},
          SWITCH("the material follows the color", GL_COLOR_MATERIAL))},
    {"Light", FIXED_SETTINGS, FIXED_FOR_VERTICES, FIXED_BY_LIGHT, GL_LIGHTING_BIT, GL_LIGHTING,
     ROWS(SWITCH("on", GL_LIGHT0),
          NUMBERS("position in eye space", glLightfv, 0, GL_POSITION, 4, 0, 0, 1, 0),
          NUMBERS("ambient", glLightfv, 0, GL_AMBIENT, 4, 0, 0, 0, 1),
          NUMBERS("diffuse", glLightfv, 0, GL_DIFFUSE, 4, 0, 0, 0, 1),
          NUMBERS("specular", glLightfv, 0, GL_SPECULAR, 4, 0, 0, 0, 1),
          NUMBERS("spot direction in eye space", glLightfv, 0, GL_SPOT_DIRECTION, 3, 0, 0, -1),
          NUMBER("spot half angle", glLightfv, 0, GL_SPOT_CUTOFF, 180),
          NUMBER("spot exponent", glLightfv, 0, GL_SPOT_EXPONENT, 0),
          NUMBER("constant attenuation", glLightfv, 0, GL_CONSTANT_ATTENUATION, 1),
          NUMBER("linear attenuation", glLightfv, 0, GL_LINEAR_ATTENUATION, 0),
          NUMBER("quadratic attenuation", glLightfv, 0, GL_QUADRATIC_ATTENUATION, 0))},
    {"Texture coordinates", FIXED_CURRENT, FIXED_FOR_VERTICES, FIXED_BY_COORDINATES, GL_CURRENT_BIT,
     ROWS(NUMBERS("current", glMultiTexCoord4fv, 0, GL_CURRENT_TEXTURE_COORDS, 4, 0, 0, 0, 1))},
    {"Texture matrix", FIXED_MATRICES, FIXED_FOR_VERTICES, FIXED_BY_COORDINATES,
     ROWS(MATRIX("matrix", GL_TEXTURE, GL_TEXTURE_MATRIX, GL_TEXTURE_STACK_DEPTH))},
    {"Generated coordinates", FIXED_SETTINGS, FIXED_FOR_VERTICES, FIXED_BY_COORDINATES,
     GL_TEXTURE_BIT, ROWS(GENERATED(S, 1), GENERATED(T, 0, 1), GENERATED(R, 0), GENERATED(Q, 0))},
    {"Points", FIXED_SETTINGS, FIXED_FOR_VERTICES, .attribute_bit = GL_POINT_BIT,
     ROWS(NUMBER("smallest size", glPointParameterf, 0, GL_POINT_SIZE_MIN, 0),
          NUMBER("largest size", glPointParameterf, 0, GL_POINT_SIZE_MAX, 0),
          NUMBERS("shrinking with distance", glPointParameterfv, 0, GL_POINT_DISTANCE_ATTENUATION,
                  3, 1, 0, 0))},
    {"Point sprite", FIXED_SETTINGS, FIXED_FOR_VERTICES, FIXED_BY_COORDINATES, GL_POINT_BIT,
     GL_POINT_SPRITE,
     ROWS(TRUTH("replaces the coordinates", glTexEnvi, GL_POINT_SPRITE, GL_COORD_REPLACE, 0))},
    {"Evaluators", FIXED_SETTINGS, FIXED_FOR_VERTICES, .attribute_bit = GL_EVAL_BIT,
     ROWS(EVALUATED("x, y, z", VERTEX_3), EVALUATED("x, y, z, w", VERTEX_4),
          EVALUATED("colors", COLOR_4), EVALUATED("color indices", INDEX),
          EVALUATED("normals", NORMAL), EVALUATED("s", TEXTURE_COORD_1),
          EVALUATED("s, t", TEXTURE_COORD_2), EVALUATED("s, t, r", TEXTURE_COORD_3),
          EVALUATED("s, t, r, q", TEXTURE_COORD_4),
          SWITCH("normals come from the surface", GL_AUTO_NORMAL))},
    {"ARB vertex program", FIXED_SETTINGS, FIXED_FOR_VERTICES, .needs = GL_VERTEX_PROGRAM_ARB,
     ROWS(SWITCH("on", GL_VERTEX_PROGRAM_ARB),
          ONE(UINT, "program", glBindProgramARB, GL_VERTEX_PROGRAM_ARB, GL_PROGRAM_BINDING_ARB, 0),
          SWITCH("back faces have their own color", GL_VERTEX_PROGRAM_TWO_SIDE))},
    {"ARB vertex program", FIXED_PARAMETERS, FIXED_FOR_VERTICES, FIXED_BY_PARAMETER,
     .needs = GL_VERTEX_PROGRAM_ARB,
     ROWS(NUMBERS("program.env", glProgramEnvParameter4fvARB, GL_VERTEX_PROGRAM_ARB, 0, 4, 0))},

    {"Texture stage", FIXED_SETTINGS, FIXED_FOR_FRAGMENTS, FIXED_BY_STAGE, GL_TEXTURE_BIT,
     ROWS(SWITCH("1D texture", GL_TEXTURE_1D), SWITCH("2D texture", GL_TEXTURE_2D),
          SWITCH("rectangle texture", GL_TEXTURE_RECTANGLE), SWITCH("3D texture", GL_TEXTURE_3D),
          SWITCH("cube map", GL_TEXTURE_CUBE_MAP), STAGE("mode", GL_TEXTURE_ENV_MODE, GL_MODULATE),
          NUMBERS("constant color", glTexEnvfv, GL_TEXTURE_ENV, GL_TEXTURE_ENV_COLOR, 4, 0),
          STAGE("color function", GL_COMBINE_RGB, GL_MODULATE),
          STAGE("alpha function", GL_COMBINE_ALPHA, GL_MODULATE),
          ARGUMENT(0, GL_TEXTURE, GL_SRC_COLOR), ARGUMENT(1, GL_PREVIOUS, GL_SRC_COLOR),
          ARGUMENT(2, GL_CONSTANT, GL_SRC_ALPHA),
          NUMBER("color scale", glTexEnvfv, GL_TEXTURE_ENV, GL_RGB_SCALE, 1),
          NUMBER("alpha scale", glTexEnvfv, GL_TEXTURE_ENV, GL_ALPHA_SCALE, 1))},
    {"Texture unit", FIXED_SETTINGS, FIXED_FOR_FRAGMENTS, FIXED_BY_IMAGE_UNIT, GL_TEXTURE_BIT,
     ROWS(NUMBER("level bias", glTexEnvfv, GL_TEXTURE_FILTER_CONTROL, GL_TEXTURE_LOD_BIAS, 0))},
    {"Color sum", FIXED_SETTINGS, FIXED_FOR_FRAGMENTS, .attribute_bit = GL_FOG_BIT,
     ROWS(SWITCH("adds the secondary color", GL_COLOR_SUM))},
    {"Fog", FIXED_SETTINGS, FIXED_FOR_FRAGMENTS, FIXED_ONCE, GL_FOG_BIT, GL_FOG,
     ROWS(SWITCH("on", GL_FOG), CHOICE("mode", glFogi, 0, GL_FOG_MODE, GL_EXP),
          NUMBERS("color", glFogfv, 0, GL_FOG_COLOR, 4, 0),
          NUMBER("density", glFogfv, 0, GL_FOG_DENSITY, 1),
          NUMBER("start", glFogfv, 0, GL_FOG_START, 0), NUMBER("end", glFogfv, 0, GL_FOG_END, 1),
          NUMBER("color index", glFogfv, 0, GL_FOG_INDEX, 0),
          CHOICE("depth is measured as", glFogi, 0, FOG_DISTANCE_MODE, EYE_PLANE_ABSOLUTE),
          CHOICE("goes by", glFogi, 0, GL_FOG_COORD_SRC, GL_FRAGMENT_DEPTH))},
    {"ARB fragment program", FIXED_SETTINGS, FIXED_FOR_FRAGMENTS, .needs = GL_FRAGMENT_PROGRAM_ARB,
     ROWS(SWITCH("on", GL_FRAGMENT_PROGRAM_ARB),
          ONE(UINT, "program", glBindProgramARB, GL_FRAGMENT_PROGRAM_ARB, GL_PROGRAM_BINDING_ARB,
              0))},
    {"ARB fragment program", FIXED_PARAMETERS, FIXED_FOR_FRAGMENTS, FIXED_BY_PARAMETER,
     .needs = GL_FRAGMENT_PROGRAM_ARB,
     ROWS(NUMBERS("program.env", glProgramEnvParameter4fvARB, GL_FRAGMENT_PROGRAM_ARB, 0, 4, 0))},
    {"Hints", FIXED_SETTINGS, FIXED_FOR_FRAGMENTS, .attribute_bit = GL_HINT_BIT,
     ROWS(HINT("perspective correction", GL_PERSPECTIVE_CORRECTION_HINT),
          HINT("round points", GL_POINT_SMOOTH_HINT), HINT("fog", GL_FOG_HINT))},

    /* EXT_stencil_two_side has settings of its own for back faces. */
    {"Two-sided stencil", FIXED_SETTINGS, FIXED_FOR_STENCIL, FIXED_BACK_STENCIL,
     GL_STENCIL_BUFFER_BIT, GL_STENCIL_TEST_TWO_SIDE_EXT,
     ROWS(SWITCH("on", GL_STENCIL_TEST_TWO_SIDE_EXT),
          {"back test, reference and mask",
           CALL_glStencilFunc,
           0,
           {GL_STENCIL_FUNC, GL_STENCIL_REF, GL_STENCIL_VALUE_MASK},
           VALUE_UINT,
           3,
           {GL_ALWAYS, 0, 0xff}},
          {"back operations",
           CALL_glStencilOp,
           0,
           {GL_STENCIL_FAIL, GL_STENCIL_PASS_DEPTH_FAIL, GL_STENCIL_PASS_DEPTH_PASS},
           VALUE_ENUM,
           3,
           {GL_KEEP, GL_KEEP, GL_KEEP}},
          ONE(UINT, "back write mask", glStencilMask, 0, GL_STENCIL_WRITEMASK, 0xff))},

    {"Raster position", FIXED_RASTER, FIXED_FOR_PIXELS, .attribute_bit = GL_CURRENT_BIT,
     ROWS(TRUTH("valid", glWindowPos3fv, 0, GL_CURRENT_RASTER_POSITION_VALID, 1),
          RASTER("in the window", GL_CURRENT_RASTER_POSITION, 3, 0),
          RASTER("color", GL_CURRENT_RASTER_COLOR, 4, 1, 1, 1, 1),
          RASTER("secondary color", GL_CURRENT_RASTER_SECONDARY_COLOR, 3, 0),
          RASTER("distance for fog", GL_CURRENT_RASTER_DISTANCE, 1, 0))},
    {"Raster coordinates", FIXED_RASTER, FIXED_FOR_PIXELS, FIXED_BY_COORDINATES, GL_CURRENT_BIT,
     ROWS(RASTER("coordinates", GL_CURRENT_RASTER_TEXTURE_COORDS, 4, 0, 0, 0, 1))},
    {"Pixel transfer", FIXED_SETTINGS, FIXED_FOR_PIXELS, .attribute_bit = GL_PIXEL_MODE_BIT,
     ROWS({"zoom", CALL_glPixelZoom, 0, {GL_ZOOM_X, GL_ZOOM_Y}, VALUE_FLOAT, 2, {1, 1}},
          SCALED("red", GL_RED), SCALED("green", GL_GREEN), SCALED("blue", GL_BLUE),
          SCALED("alpha", GL_ALPHA), SCALED("depth", GL_DEPTH),
          NUMBER("index shift", glPixelTransferf, 0, GL_INDEX_SHIFT, 0),
          NUMBER("index offset", glPixelTransferf, 0, GL_INDEX_OFFSET, 0),
          TRUTH("colors go through the maps", glPixelTransferi, 0, GL_MAP_COLOR, 0),
          TRUTH("stencil goes through its map", glPixelTransferi, 0, GL_MAP_STENCIL, 0),
          SCALED("final red", GL_POST_COLOR_MATRIX_RED),
          SCALED("final green", GL_POST_COLOR_MATRIX_GREEN),
          SCALED("final blue", GL_POST_COLOR_MATRIX_BLUE),
          SCALED("final alpha", GL_POST_COLOR_MATRIX_ALPHA))},
    {"Color matrix", FIXED_MATRICES, FIXED_FOR_PIXELS,
     ROWS(MATRIX("matrix", GL_COLOR, GL_COLOR_MATRIX, GL_COLOR_MATRIX_STACK_DEPTH))},
    {"Accumulation buffer", FIXED_SETTINGS, FIXED_FOR_CLEARS, .attribute_bit = GL_ACCUM_BUFFER_BIT,
     ROWS(NUMBERS("clear value", glClearAccum, 0, GL_ACCUM_CLEAR_VALUE, 4, 0))},
    {"Color index mode", FIXED_SETTINGS, FIXED_FOR_CLEARS, .attribute_bit = GL_COLOR_BUFFER_BIT,
     ROWS(NUMBER("clear value", glClearIndex, 0, GL_INDEX_CLEAR_VALUE, 0),
          ONE(UINT, "write mask", glIndexMask, 0, GL_INDEX_WRITEMASK, 0xff),
          SWITCH("logic operation", GL_INDEX_LOGIC_OP))},

    {"Render mode", FIXED_SETTINGS, FIXED_FOR_VERTICES,
     ROWS(CHOICE("primitives go to", glRenderMode, 0, GL_RENDER_MODE, GL_RENDER))},
    {"Selected", FIXED_SETTINGS, FIXED_FOR_CALLS, .attribute_bit = GL_STENCIL_BUFFER_BIT,
     ROWS(CHOICE("stencil face", glActiveStencilFaceEXT, 0, GL_ACTIVE_STENCIL_FACE_EXT, GL_FRONT))},
    {"Selected", FIXED_SETTINGS, FIXED_FOR_CALLS, .attribute_bit = GL_LIST_BIT,
     ROWS(ONE(UINT, "first display list", glListBase, 0, GL_LIST_BASE, 0))},
    {"Selected", FIXED_SETTINGS, FIXED_FOR_CALLS,
     ROWS(CHOICE("unit for coordinate arrays", glClientActiveTexture, 0, GL_CLIENT_ACTIVE_TEXTURE,
                 GL_TEXTURE0))},
    {"Selected", FIXED_MATRICES, FIXED_FOR_CALLS, .attribute_bit = GL_TRANSFORM_BIT,
     ROWS(CHOICE("matrix", glMatrixMode, 0, GL_MATRIX_MODE, GL_MODELVIEW))},
};
const size_t fixed_group_count = COUNT_OF(fixed_groups);
