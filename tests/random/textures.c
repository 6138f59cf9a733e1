// The life of a texture: creation, binding, respecification and deletion.
#include "operations.h"

GLenum texture_target(const struct image *texture) {
    static const GLenum targets[SHAPE_COUNT] = {GL_TEXTURE_2D, GL_TEXTURE_3D, GL_TEXTURE_2D_ARRAY,
                                                GL_TEXTURE_CUBE_MAP};
    return targets[texture->shape];
}

GLenum texture_image_target(const struct image *texture, int layer) {
    if (texture->shape == SHAPE_CUBE)
        return GL_TEXTURE_CUBE_MAP_POSITIVE_X + layer;
    return texture_target(texture);
}

int texture_layers(const struct image *texture, int level) {
    int layers = texture->shape == SHAPE_3D ? texture->layers >> level : texture->layers;
    return layers > 0 ? layers : 1;
}

void texture_bind(struct image *texture, int unit) {
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(texture_target(texture), texture->name);
    current->units[unit][texture->shape] = texture;
}

static int pick_sampled_unit(const struct image *texture) {
    switch (texture->sampled_as) {
    case AS_UNSIGNED:
        return UNIT_UNSIGNED;
    case AS_SIGNED:
        return UNIT_SIGNED;
    case AS_SHADOW:
        return UNIT_SHADOW;
    default:
        return random_between(texture->shape == SHAPE_2D ? UNIT_BASE : UNIT_DETAIL,
                              UNIT_DETAIL + 1);
    }
}

GLenum texture_bind_anywhere(struct image *texture) {
    texture_bind(texture, random_chance(50) ? UNIT_UNSAMPLED : pick_sampled_unit(texture));
    return texture_target(texture);
}

bool texture_is_held(const struct image *texture) {
    for (int unit = 0; unit < UNIT_COUNT; unit++)
        if (current->units[unit][texture->shape] == texture)
            return true;
    for (int i = 0; i < LENGTH(current->framebuffers); i++)
        if (current->framebuffers[i] && framebuffer_holds(current->framebuffers[i], texture))
            return true;
    return false;
}

static void delete_slot(struct image **slot) {
    struct image *texture = *slot;
    if (!texture)
        return;
    glDeleteTextures(1, &texture->name);
    for (int unit = 0; unit < UNIT_COUNT; unit++)
        if (current->units[unit][texture->shape] == texture)
            current->units[unit][texture->shape] = NULL;
    framebuffers_forget(texture);
    *slot = NULL;
}

static struct image **pick_slot(void) {
    return &current->textures[random_below(LENGTH(current->textures))];
}

static struct image **make_room(void) {
    struct image **slot = pick_slot();
    for (int tries = 0; *slot && tries < 8; tries++)
        slot = pick_slot();
    delete_slot(slot);
    return slot;
}

static const struct format *pick_format(enum texture_shape shape, enum sampled_as sampled_as) {
    return format_pick(sampled_as, 0, shape == SHAPE_3D ? FORMAT_COMPRESSED | FORMAT_DEPTH : 0);
}

static void choose_size(struct image *texture, bool attachable) {
    bool doubled = random_chance(25);
    texture->width = texture->height = ATTACHMENT_SIZE << doubled;
    if (!attachable) {
        texture->width = random_between(2, 13);
        texture->height = texture->shape == SHAPE_CUBE ? texture->width : random_between(2, 13);
    }
    texture->layers = texture->shape == SHAPE_CUBE ? 6
                      : texture->shape == SHAPE_2D ? 1
                                                   : random_between(2, 4);
    texture->levels = 1;
    if (random_chance(50) || (attachable && doubled))
        while (texture->width >> texture->levels || texture->height >> texture->levels)
            texture->levels++;
}

struct image *texture_create(enum texture_shape shape, enum sampled_as sampled_as,
                             const struct format *format, bool attachable) {
    struct image **slot = make_room();
    struct image *texture = *slot = model_allocate(sizeof(*texture));
    texture->name = model_new_name(glGenTextures, glIsTexture);
    texture->shape = shape;
    texture->sampled_as = sampled_as;
    texture->format = format ? format : pick_format(shape, sampled_as);
    texture->immutable = !(texture->format->flags & FORMAT_UNSIZED) && random_chance(50);
    choose_size(texture, attachable);
    texture_bind_anywhere(texture);
    texture_define(texture);
    sampling_init_texture(texture);
    return texture;
}

static struct image *create_any(void) {
    enum texture_shape shape =
        ONE_OF(SHAPE_2D, SHAPE_2D, SHAPE_2D, SHAPE_3D, SHAPE_ARRAY, SHAPE_CUBE);
    enum sampled_as sampled_as = AS_FLOAT;
    if (shape == SHAPE_2D && random_chance(30))
        sampled_as = ONE_OF(AS_UNSIGNED, AS_SIGNED, AS_SHADOW);
    return texture_create(shape, sampled_as, NULL, random_chance(50));
}

struct image *texture_pick(void) {
    struct image *texture = *pick_slot();
    return texture ? texture : create_any();
}

struct image *texture_pick_for(enum texture_shape shape, enum sampled_as sampled_as) {
    int start = random_below(LENGTH(current->textures));
    for (int i = 0; i < LENGTH(current->textures); i++) {
        struct image *texture = current->textures[(start + i) % LENGTH(current->textures)];
        if (texture && texture->shape == shape && texture->sampled_as == sampled_as)
            return texture;
    }
    return texture_create(shape, sampled_as, NULL, random_chance(50));
}

static void create_texture(void) {
    create_any();
}

static void bind_texture(void) {
    struct image *texture = texture_pick();
    texture_bind(texture, pick_sampled_unit(texture));
}

static void unbind_texture(void) {
    const struct image *texture = texture_pick();
    for (int unit = 0; unit < UNIT_COUNT; unit++) {
        if (current->units[unit][texture->shape] == texture) {
            glActiveTexture(GL_TEXTURE0 + unit);
            glBindTexture(texture_target(texture), 0);
            current->units[unit][texture->shape] = NULL;
        }
    }
}

// Levels past the new ones keep their old size and format.
static void respecify_texture(void) {
    struct image *texture = texture_pick();
    if (texture->immutable)
        return;
    if (!texture->was_attached) {
        texture->format = pick_format(texture->shape, texture->sampled_as);
        choose_size(texture, random_chance(50));
    }
    glTexParameteri(texture_bind_anywhere(texture), GL_TEXTURE_BASE_LEVEL, 0);
    texture_define(texture);
}

static void delete_texture(void) {
    delete_slot(pick_slot());
}

const struct operation texture_operations[] = {
    OPERATION(10, create_texture),    OPERATION(30, bind_texture),  OPERATION(6, unbind_texture),
    OPERATION(10, respecify_texture), OPERATION(6, delete_texture), OPERATIONS_END,
};
