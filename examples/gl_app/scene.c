#include "scene.h"

#include <assert.h>
#include <math.h>

enum {
    COLUMN_COUNT = 10,
    FRAMES_PER_LOOP = 1800
};

static const struct material tiles = {TEXTURE_TILES, {0.32f, 0.36f, 0.45f}, 0, 0};
static const struct material marble = {TEXTURE_MARBLE, {0.9f, 0.9f, 0.9f}, 0, 0};
static const struct material jade = {TEXTURE_MARBLE, {0.03f, 0.55f, 0.42f}, 0, 0};
static const struct material lacquer = {TEXTURE_MARBLE, {0.75f, 0.03f, 0.05f}, 0, 0};
static const struct material gold = {TEXTURE_BRUSHED, {1, 0.66f, 0.2f}, 1, 0};
static const struct material chrome = {TEXTURE_BRUSHED, {0.85f, 0.92f, 1}, 1, 0};
static const struct material neon = {.tint = {0.08f, 0.7f, 1}, .glow = 9};
static const struct material lantern = {.tint = {1, 0.5f, 0.16f}, .glow = 8};

bool scene_init(struct scene *scene) {
    *scene = (struct scene){
        .focus = {0, 1.3f, 0},
        .to_sun = vec3_normalize((struct vec3){-0.85f, 0.45f, 0.08f}),
    };
    for (int pattern = 0; pattern < TEXTURE_PATTERN_COUNT; pattern++) {
        scene->textures[pattern] = texture_create(pattern);
    }
    for (int shape = 0; shape < MESH_SHAPE_COUNT; shape++) {
        if (!mesh_init(&scene->meshes[shape], shape)) {
            return false;
        }
    }
    return true;
}

static void add(struct scene *scene, enum mesh_shape shape, const struct material *material,
                struct mat4 model, int copies) {
    assert(scene->object_count < SCENE_MAX_OBJECTS);
    scene->objects[scene->object_count++] = (struct object){shape, material, model, copies};
}

static struct mat4 at(float x, float y, float z, float scale) {
    return mat4_place((struct vec3){x, y, z}, scale, 0, 0);
}

void scene_animate(struct scene *scene, long frame) {
    // Zero at frame 100, for which the scene is composed.
    float phase = (float)(frame % FRAMES_PER_LOOP - 100) * TAU / FRAMES_PER_LOOP;
    float orbit = 0.16f + 0.4f * sinf(phase);
    scene->eye = (struct vec3){7.9f * sinf(orbit), 2.0f, 7.9f * cosf(orbit)};

    struct vec3 centre = {0, 2.35f + 0.06f * sinf(8 * phase), 0};
    scene->object_count = 0;
    add(scene, MESH_KNOT, &gold, mat4_place(centre, 0.92f, -0.1f, 3 * phase - 0.2f), 1);
    add(scene, MESH_SPHERE, &neon, mat4_place(centre, 0.2f, 0, 0), 1);
    add(scene, MESH_HALO, &neon, mat4_place(centre, 1.85f, 0.42f, 1 - 4 * phase), 1);
    add(scene, MESH_SPHERE, &chrome, at(3.4f, 0.62f, 0.7f, 0.62f), 1);
    add(scene, MESH_SPHERE, &lacquer, at(-2.5f, 0.5f, 1.9f, 0.5f), 1);
    add(scene, MESH_SPHERE, &jade, at(2.1f, 0.3f, 2.1f, 0.3f), 1);
    add(scene, MESH_HALO, &neon, at(0, 0.16f, 0, 1.58f), 1);
    add(scene, MESH_PEDESTAL, &marble, at(0, 0, 0, 1), 1);
    add(scene, MESH_COLUMN, &marble, at(5.02f, 0, 9.79f, 1.3f), COLUMN_COUNT);
    add(scene, MESH_SPHERE, &lantern, at(5.02f, 3.57f, 9.79f, 0.25f), COLUMN_COUNT);
    scene->floor = (struct object){MESH_FLOOR, &tiles, at(0, 0, 0, 1), 1};
}
