// Two textures of each target, and each target's texture 0. No texel is ever left undefined.
#include "desktop.h"

enum {
    TEXTURE_SIDE = 8,
    LEVELS = 4,
    PER_TARGET = 2,
    FIRST_OWN_NAME = 700,
};

// Fixed function samples the first five.
static const struct target {
    GLenum name;
    int dimensions, layers;
} targets[] = {{GL_TEXTURE_2D, 2, 0},
               {GL_TEXTURE_1D, 1, 0},
               {GL_TEXTURE_3D, 3, 0},
               {GL_TEXTURE_RECTANGLE, 2, 0},
               {GL_TEXTURE_CUBE_MAP, 2, 0},
               {GL_TEXTURE_1D_ARRAY, 2, 6},
               {GL_TEXTURE_CUBE_MAP_ARRAY, 3, 6}};

static GLuint textures[LENGTH(targets)][PER_TARGET], samplers[2];

static int pick_target(void) {
    return random_chance(30) ? 0 : random_below(LENGTH(targets));
}

static GLenum pick_format(bool is_sized) {
    if (is_compatibility && random_chance(40))
        return is_sized ? ONE_OF(GL_LUMINANCE8, GL_INTENSITY16, GL_ALPHA8, GL_LUMINANCE8_ALPHA8)
                        : ONE_OF(1, 2, 3, 4, GL_INTENSITY, GL_LUMINANCE12, GL_SLUMINANCE8);
    if (!is_sized && random_chance(25))
        return ONE_OF(GL_RGB, GL_RGBA, GL_RG, GL_SRGB_ALPHA);
    return ONE_OF(GL_RGBA8, GL_RGBA8, GL_RGBA16, GL_RGB10, GL_R3_G3_B2, GL_RGB5, GL_RGBA12,
                  GL_RGBA2, GL_RG16_SNORM, GL_SRGB8_ALPHA8, GL_RGB16F, GL_RGB16, GL_RGBA32F);
}

static int level_count(const struct target *target) {
    return target->name == GL_TEXTURE_RECTANGLE ? 1 : LEVELS;
}

static void define_images(const struct target *target, int levels) {
    GLenum format = pick_format(false), layout, type;
    bool is_cube = target->name == GL_TEXTURE_CUBE_MAP;
    pixels_pick_layout(&layout, &type);
    for (int level = 0; level < levels; level++) {
        int side = TEXTURE_SIDE >> level, last = target->layers ? target->layers : side;
        for (int face = 0; face < (is_cube ? 6 : 1); face++) {
            GLenum name = is_cube ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + (GLenum)face : target->name;
            const void *pixels = pixels_pick();
            if (target->dimensions == 1)
                glTexImage1D(name, level, format, side, 0, layout, type, pixels);
            else if (target->dimensions == 2)
                glTexImage2D(name, level, format, side, last, 0, layout, type, pixels);
            else
                glTexImage3D(name, level, format, side, side, last, 0, layout, type, pixels);
        }
    }
}

static void upload_named(const struct target *target, GLuint name, int level, int side) {
    GLenum layout, type;
    int last = target->layers ? target->layers : side;
    pixels_pick_layout(&layout, &type);
    const void *pixels = pixels_pick();
    if (target->dimensions == 1)
        glTextureSubImage1D(name, level, 0, side, layout, type, pixels);
    else if (target->name == GL_TEXTURE_CUBE_MAP)
        glTextureSubImage3D(name, level, 0, 0, 0, side, side, 6, layout, type, pixels);
    else if (target->dimensions == 2)
        glTextureSubImage2D(name, level, 0, 0, side, last, layout, type, pixels);
    else
        glTextureSubImage3D(name, level, 0, 0, 0, side, side, last, layout, type, pixels);
}

static void define_storage(const struct target *target, GLuint name) {
    GLenum format = pick_format(true);
    int levels = level_count(target), last = target->layers ? target->layers : TEXTURE_SIDE;
    if (target->dimensions == 1)
        glTextureStorage1D(name, levels, format, TEXTURE_SIDE);
    else if (target->dimensions == 2)
        glTextureStorage2D(name, levels, format, TEXTURE_SIDE, last);
    else
        glTextureStorage3D(name, levels, format, TEXTURE_SIDE, TEXTURE_SIDE, last);
    for (int level = 0; level < levels; level++)
        upload_named(target, name, level, TEXTURE_SIDE >> level);
}

// A list holds a name, so a compatibility program chooses names that it can use again.
static void create(int index, int slot) {
    const struct target *target = &targets[index];
    GLuint *name = &textures[index][slot];
    if (is_compatibility)
        *name = FIRST_OWN_NAME + index * PER_TARGET + slot;
    else
        glCreateTextures(target->name, 1, name);
    glBindTexture(target->name, *name);
    // Mesa's glPopAttrib gives a name the count of immutable levels that it had at the push.
    if (is_compatibility ? (index + slot) % 3 == 1 : random_chance(40))
        define_storage(target, *name);
    else
        define_images(target, level_count(target));
}

void textures_init(void) {
    glCreateSamplers(LENGTH(samplers), samplers);
    // Mesa's glPushAttrib saves no level bias for the units past the last that has had a texture.
    glActiveTexture(GL_TEXTURE0 + SPARE_UNIT);
    glBindTexture(GL_TEXTURE_2D, is_compatibility ? FIRST_OWN_NAME : 0);
    for (int unit = 0; unit < PER_TARGET; unit++) {
        glActiveTexture(GL_TEXTURE0 + PER_TARGET - 1 - unit);
        for (int index = 0; index < LENGTH(targets); index++)
            create(index, unit);
    }
}

static GLuint pick_texture(int index) {
    return textures[index][random_below(PER_TARGET)];
}

GLuint texture_for_copy(void) {
    return pick_texture(ONE_OF(0, 3));
}

static void replace_texture(void) {
    int index = pick_target(), slot = random_below(PER_TARGET);
    glDeleteTextures(1, &textures[index][slot]);
    create(index, slot);
}

static void update_named_texture(void) {
    int index = pick_target();
    GLuint name = pick_texture(index);
    if (random_chance(75))
        upload_named(&targets[index], name, 0, random_between(3, TEXTURE_SIDE));
    else
        glClearTexSubImage(name, 0, 1, 0, 0, 5, 1, 1, GL_RGBA, GL_FLOAT, random_vector(0, 1));
}

static void update_in_other_context(void) {
    run_in_other_context(update_named_texture);
}

static void bind_many_textures(void) {
    GLuint names[SAMPLED_UNITS];
    int first = random_below(SAMPLED_UNITS);
    for (int i = 0; i < SAMPLED_UNITS; i++)
        names[i] = random_chance(4) ? 0 : pick_texture(pick_target());
    if (random_chance(50))
        glBindTextures(first, SAMPLED_UNITS - first, names);
    else
        glBindTextureUnit(first, names[0]);
}

static void bind_samplers(void) {
    GLuint names[2];
    for (int i = 0; i < LENGTH(names); i++)
        names[i] = random_chance(50) ? 0 : samplers[random_below(LENGTH(samplers))];
    int first = random_below(SAMPLED_UNITS);
    glBindSamplers(first, LENGTH(names), random_chance(20) ? NULL : names);
}

static GLenum pick_parameter(GLfloat values[4]) {
    static const GLenum rows[][7] = {
        {GL_TEXTURE_MIN_FILTER, GL_NEAREST, GL_LINEAR, GL_NEAREST_MIPMAP_NEAREST},
        {GL_TEXTURE_MAG_FILTER, GL_NEAREST, GL_LINEAR},
        {GL_TEXTURE_WRAP_S, GL_CLAMP, GL_CLAMP_TO_BORDER, GL_MIRROR_CLAMP_TO_EDGE, GL_REPEAT},
        {GL_TEXTURE_WRAP_T, GL_CLAMP_TO_BORDER, GL_MIRRORED_REPEAT, GL_CLAMP_TO_EDGE},
        {GL_TEXTURE_SWIZZLE_R, GL_GREEN, GL_ALPHA, GL_RED},
        {GL_TEXTURE_MAX_LEVEL, 1, 2, 3},
        {GL_TEXTURE_LOD_BIAS, 1, 2},
        {GL_TEXTURE_MIN_LOD, 1, 2},
        {GL_TEXTURE_BORDER_COLOR}};
    const GLenum *row = rows[random_below(LENGTH(rows))];
    random_floats(values, 4);
    if (row[1])
        values[0] = random_choice(row + 1);
    return row[0];
}

static void set_named_parameter(void) {
    GLfloat values[4];
    GLenum name = pick_parameter(values);
    if (random_chance(30))
        glSamplerParameterfv(samplers[random_below(LENGTH(samplers))], name, values);
    else
        glTextureParameterfv(pick_texture(pick_target()), name, values);
}

static void use_named_extension(void) {
    GLfloat values[4];
    GLenum name = pick_parameter(values), unit = GL_TEXTURE0 + random_below(SAMPLED_UNITS);
    int index = pick_target();
    if (!is_compatibility)
        glBindSampler(unit - GL_TEXTURE0, 0);
    else if (random_chance(50))
        glMultiTexParameterfvEXT(unit, targets[index].name, name, values);
    else
        glBindMultiTextureEXT(unit, targets[index].name, pick_texture(index));
}

const struct operation texture_operations[] = {
    OPERATION(4, replace_texture),         OPERATION(6, update_named_texture),
    OPERATION(1, update_in_other_context), OPERATION(8, bind_many_textures),
    OPERATION(2, bind_samplers),           OPERATION(8, set_named_parameter),
    OPERATION(3, use_named_extension),     OPERATIONS_END,
};

static void choose_unit(void) {
    glActiveTexture(GL_TEXTURE0 + (random_chance(5) ? SPARE_UNIT : random_below(SAMPLED_UNITS)));
}

static void bind_texture(void) {
    int index = pick_target();
    glBindTexture(targets[index].name, random_chance(10) ? 0 : pick_texture(index));
}

static void set_parameter(void) {
    GLfloat values[4];
    GLenum name = pick_parameter(values);
    glTexParameterfv(targets[pick_target()].name, name, values);
}

static void define_bound_texture(void) {
    const struct target *target = &targets[pick_target()];
    define_images(target, level_count(target));
}

static void update_bound_texture(void) {
    GLenum layout, type, target = ONE_OF(GL_TEXTURE_2D, GL_TEXTURE_RECTANGLE, GL_TEXTURE_1D_ARRAY);
    struct rectangle area = random_rectangle(TEXTURE_SIDE, 6);
    pixels_pick_layout(&layout, &type);
    glTexSubImage2D(target, 0, area.x, area.y, area.width, area.height, layout, type,
                    pixels_pick());
}

const struct operation texture_settings[] = {
    OPERATION(14, choose_unit),         OPERATION(12, bind_texture),
    OPERATION(10, set_parameter),       OPERATION(5, define_bound_texture),
    OPERATION(5, update_bound_texture), OPERATIONS_END,
};
