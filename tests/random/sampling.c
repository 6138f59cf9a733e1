// Texture parameters and sampler objects.
#include "operations.h"

// glTexParameter* and glSamplerParameter* have the same signatures.
struct parameter_calls {
    PFNGLTEXPARAMETERIPROC set_integer;
    PFNGLTEXPARAMETERFVPROC set_floats;
};

static GLenum pick_min_filter(void) {
    return ONE_OF(GL_NEAREST, GL_LINEAR, GL_NEAREST_MIPMAP_NEAREST, GL_LINEAR_MIPMAP_NEAREST,
                  GL_NEAREST_MIPMAP_LINEAR, GL_LINEAR_MIPMAP_LINEAR);
}

static void set_addressing(struct parameter_calls calls, GLuint object) {
    float values[4];
    random_floats(values, 4);
    if (random_chance(60)) {
        GLenum axis = ONE_OF(GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T, GL_TEXTURE_WRAP_R);
        calls.set_integer(
            object, axis,
            ONE_OF(GL_REPEAT, GL_MIRRORED_REPEAT, GL_CLAMP_TO_EDGE, GL_CLAMP_TO_BORDER));
        calls.set_floats(object, GL_TEXTURE_BORDER_COLOR, values);
    } else {
        GLenum limit = ONE_OF(GL_TEXTURE_MIN_LOD, GL_TEXTURE_MAX_LOD);
        // The limits never cross, which would be undefined.
        values[0] = values[0] * 1.5f + (limit == GL_TEXTURE_MAX_LOD ? 1.5f : 0);
        calls.set_floats(object, limit, values);
    }
}

static void set_filtering(struct parameter_calls calls, GLuint object) {
    if (random_chance(50))
        calls.set_integer(object, GL_TEXTURE_MIN_FILTER, pick_min_filter());
    else
        calls.set_integer(object, GL_TEXTURE_MAG_FILTER, ONE_OF(GL_NEAREST, GL_LINEAR));
}

static bool holds_integers(const struct image *texture) {
    return texture->sampled_as == AS_UNSIGNED || texture->sampled_as == AS_SIGNED;
}

// An incomplete texture samples as black, but through an integer sampler it is undefined.
void sampling_init_texture(const struct image *texture) {
    GLenum target = texture_target(texture);
    if (holds_integers(texture) || texture->format->flags & FORMAT_DEPTH) {
        glTexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
        glTexParameteri(target, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    } else if (texture->levels == 1 && random_chance(90)) {
        glTexParameteri(target, GL_TEXTURE_MIN_FILTER, ONE_OF(GL_NEAREST, GL_LINEAR));
    }
    if (texture->sampled_as == AS_SHADOW)
        glTexParameteri(target, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
}

static void set_texture_sampling(void) {
    const struct parameter_calls calls = {glTexParameteri, glTexParameterfv};
    struct image *texture = texture_pick();
    GLenum target = texture_bind_anywhere(texture);
    if (holds_integers(texture))
        glTexParameteri(target, GL_TEXTURE_WRAP_S, ONE_OF(GL_MIRRORED_REPEAT, GL_CLAMP_TO_EDGE));
    else if (texture->sampled_as == AS_SHADOW && random_chance(50))
        glTexParameteri(target, GL_TEXTURE_COMPARE_FUNC, ONE_OF(GL_LESS, GL_GREATER, GL_GEQUAL));
    else if (random_chance(50))
        set_addressing(calls, target);
    else
        set_filtering(calls, target);
}

static void set_texture_swizzle(void) {
    GLenum target = texture_bind_anywhere(texture_pick());
    GLenum channel = GL_TEXTURE_SWIZZLE_R + random_below(4);
    glTexParameteri(target, channel, ONE_OF(GL_RED, GL_GREEN, GL_BLUE, GL_ALPHA, GL_ZERO, GL_ONE));
}

static void set_texture_levels(void) {
    struct image *texture = texture_pick();
    GLenum target = texture_bind_anywhere(texture);
    int base = texture->levels > 1 && random_chance(50);
    glTexParameteri(target, GL_TEXTURE_BASE_LEVEL, base);
    glTexParameteri(target, GL_TEXTURE_MAX_LEVEL, base + ONE_OF(0, 1, 2, 1000));
}

static GLuint pick_sampler(void) {
    GLuint *sampler = &current->samplers[random_below(LENGTH(current->samplers))];
    if (!*sampler) {
        glGenSamplers(1, sampler);
        glSamplerParameteri(*sampler, GL_TEXTURE_MIN_FILTER, ONE_OF(GL_NEAREST, GL_LINEAR));
    }
    return *sampler;
}

static void set_sampler_parameter(void) {
    const struct parameter_calls calls = {glSamplerParameteri, glSamplerParameterfv};
    GLuint sampler = pick_sampler();
    if (random_chance(65))
        set_addressing(calls, sampler);
    else
        set_filtering(calls, sampler);
}

// Only on the float units, where no sampler can make a lookup undefined.
static void bind_sampler(void) {
    int unit = random_between(UNIT_BASE, UNIT_DETAIL + 1);
    glBindSampler(unit, random_chance(60) ? pick_sampler() : 0);
}

static void delete_sampler(void) {
    GLuint *sampler = &current->samplers[random_below(LENGTH(current->samplers))];
    glDeleteSamplers(1, sampler);
    *sampler = 0;
}

const struct operation sampling_operations[] = {
    OPERATION(20, set_texture_sampling),
    OPERATION(8, set_texture_swizzle),
    OPERATION(8, set_texture_levels),
    OPERATION(14, set_sampler_parameter),
    OPERATION(12, bind_sampler),
    OPERATION(3, delete_sampler),
    OPERATIONS_END,
};
