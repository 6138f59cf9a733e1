// Lighting, texture stages, fog and the rest of the fixed-function settings.
#include <string.h>

#include "desktop.h"

// A name, and the values that it may have. With none it takes numbers from 0 to 1.
typedef GLenum setting[8];

#define PICK(rows, values) pick((rows)[random_below(LENGTH(rows))], values)

static GLenum pick(const setting row, GLfloat values[4]) {
    random_floats(values, 4);
    if (row[1])
        values[0] = random_choice(row + 1);
    return row[0];
}

static void toggle_fixed_capability(void) {
    static const GLenum rows[][2] = {
        {GL_LIGHTING, 70},    {GL_LIGHTING, 70},       {GL_LIGHT0, 80},
        {GL_LIGHT1, 80},      {GL_LIGHT7, 60},         {GL_COLOR_MATERIAL, 60},
        {GL_NORMALIZE, 50},   {GL_RESCALE_NORMAL, 50}, {GL_FOG, 50},
        {GL_COLOR_SUM, 60},   {GL_ALPHA_TEST, 30},     {GL_CLIP_PLANE0, 40},
        {GL_CLIP_PLANE3, 40}, {GL_LINE_STIPPLE, 50},   {GL_POLYGON_STIPPLE, 25},
        {GL_POINT_SPRITE, 50}};
    const GLenum *row = rows[random_below(LENGTH(rows))];
    (random_chance(row[1]) ? glEnable : glDisable)(row[0]);
}

static void toggle_texturing(void) {
    GLenum name =
        ONE_OF(GL_TEXTURE_2D, GL_TEXTURE_2D, GL_TEXTURE_1D, GL_TEXTURE_3D, GL_TEXTURE_RECTANGLE,
               GL_TEXTURE_CUBE_MAP, GL_TEXTURE_GEN_S, GL_TEXTURE_GEN_T, GL_TEXTURE_GEN_R);
    (random_chance(65) ? glEnable : glDisable)(name);
}

static void set_light(void) {
    static const setting rows[] = {{GL_AMBIENT},
                                   {GL_DIFFUSE},
                                   {GL_SPECULAR},
                                   {GL_POSITION},
                                   {GL_POSITION},
                                   {GL_SPOT_DIRECTION},
                                   {GL_SPOT_CUTOFF, 80, 90, 180},
                                   {GL_SPOT_EXPONENT},
                                   {GL_LINEAR_ATTENUATION}};
    GLfloat values[4];
    GLenum name = PICK(rows, values);
    if (name == GL_POSITION)
        values[3] = random_below(2);
    glLightfv(ONE_OF(GL_LIGHT0, GL_LIGHT1, GL_LIGHT7), name, values);
}

static void set_light_model(void) {
    static const setting rows[] = {
        {GL_LIGHT_MODEL_AMBIENT},
        {GL_LIGHT_MODEL_TWO_SIDE, 1},
        {GL_LIGHT_MODEL_LOCAL_VIEWER, 1},
        {GL_LIGHT_MODEL_COLOR_CONTROL, GL_SINGLE_COLOR, GL_SEPARATE_SPECULAR_COLOR}};
    GLfloat values[4];
    GLenum face = ONE_OF(GL_FRONT, GL_BACK, GL_FRONT_AND_BACK);
    if (random_chance(50))
        glLightModelfv(PICK(rows, values), values);
    else if (random_chance(50))
        glColorMaterial(face, ONE_OF(GL_EMISSION, GL_DIFFUSE, GL_AMBIENT_AND_DIFFUSE));
    else
        glShadeModel(ONE_OF(GL_FLAT, GL_SMOOTH));
}

static void set_texture_stage(void) {
    static const setting rows[] = {
        {GL_TEXTURE_ENV_MODE, GL_MODULATE, GL_ADD, GL_BLEND, GL_COMBINE, GL_COMBINE},
        {GL_TEXTURE_ENV_MODE, GL_REPLACE, GL_COMBINE},
        {GL_TEXTURE_ENV_COLOR},
        {GL_COMBINE_RGB, GL_ADD_SIGNED, GL_INTERPOLATE, GL_SUBTRACT, GL_DOT3_RGB},
        {GL_COMBINE_ALPHA, GL_ADD, GL_REPLACE},
        {GL_SRC1_RGB, GL_CONSTANT, GL_PRIMARY_COLOR},
        {GL_OPERAND0_RGB, GL_ONE_MINUS_SRC_COLOR, GL_SRC_ALPHA},
        {GL_RGB_SCALE, 1, 2}};
    GLfloat values[4];
    GLenum name = PICK(rows, values);
    if (random_chance(85))
        glTexEnvfv(GL_TEXTURE_ENV, name, values);
    else if (random_chance(50))
        glTexEnvf(GL_TEXTURE_FILTER_CONTROL, GL_TEXTURE_LOD_BIAS, random_float() * 3);
    else
        glTexEnvi(GL_POINT_SPRITE, GL_COORD_REPLACE, random_chance(70));
}

static void set_generation(void) {
    static const setting rows[] = {
        {GL_TEXTURE_GEN_MODE, GL_OBJECT_LINEAR, GL_EYE_LINEAR, GL_SPHERE_MAP, GL_NORMAL_MAP},
        {GL_OBJECT_PLANE},
        {GL_EYE_PLANE}};
    GLfloat values[4];
    GLenum name = PICK(rows, values);
    glTexGenfv(ONE_OF(GL_S, GL_T), name, values);
}

static void set_fog(void) {
    static const setting rows[] = {{GL_FOG_MODE, GL_LINEAR, GL_EXP, GL_EXP2},
                                   {GL_FOG_COLOR},
                                   {GL_FOG_DENSITY},
                                   {GL_FOG_START},
                                   {GL_FOG_END, 2, 3},
                                   {GL_FOG_COORD_SRC, GL_FOG_COORD, GL_FRAGMENT_DEPTH}};
    GLfloat values[4];
    glFogfv(PICK(rows, values), values);
}

static void set_clip_plane(void) {
    const GLfloat *plane = random_vector(-1, 1);
    glClipPlane(ONE_OF(GL_CLIP_PLANE0, GL_CLIP_PLANE3),
                (GLdouble[]){plane[0], plane[1], plane[2], 0.7});
}

// Its rows are alike, since Mesa turns them over for the first framebuffer that uses them only.
static void set_stipple(void) {
    GLubyte pattern[1024];
    memset(pattern, random_between(1, 254), sizeof(pattern));
    glPolygonStipple(pattern);
}

static void set_coverage(void) {
    if (random_chance(25))
        glAlphaFunc(GL_GREATER, random_float() / 3);
    else if (random_chance(30))
        glLineStipple(2, random_word() | 0x1111);
    else if (random_chance(40))
        glPointParameterfv(GL_POINT_DISTANCE_ATTENUATION, random_vector(0.1f, 0.4f));
    else if (random_chance(50))
        glClampColor(GL_CLAMP_VERTEX_COLOR, random_chance(50));
    else if (!get_integer(GL_PIXEL_UNPACK_BUFFER_BINDING))
        set_stipple();
}

const struct operation fixed_settings[] = {
    OPERATION(36, toggle_fixed_capability),
    OPERATION(24, toggle_texturing),
    OPERATION(18, set_light),
    OPERATION(9, set_light_model),
    OPERATION(18, set_texture_stage),
    OPERATION(8, set_generation),
    OPERATION(8, set_fog),
    OPERATION(3, set_clip_plane),
    OPERATION(6, set_coverage),
    OPERATIONS_END,
};
