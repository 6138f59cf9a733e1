// What there is to draw, and where it is in a given frame.
#ifndef GL_APP_SCENE_H
#define GL_APP_SCENE_H

#include "matrix.h"
#include "mesh.h"
#include "texture.h"

enum {
    SCENE_MAX_OBJECTS = 16
};

struct material {
    enum texture_pattern pattern;
    struct vec3 tint;
    float metal; // 0 or 1
    float glow;  // above 0, the object is a lamp: it is not lit and casts no shadow
};

struct object {
    enum mesh_shape shape;
    const struct material *material;
    struct mat4 model;
    int copies; // spread evenly round the y axis
};

struct scene {
    struct mesh meshes[MESH_SHAPE_COUNT];
    GLuint textures[TEXTURE_PATTERN_COUNT];
    struct object objects[SCENE_MAX_OBJECTS];
    int object_count;
    struct object floor;
    struct vec3 eye, focus, to_sun;
};

bool scene_init(struct scene *scene);
void scene_animate(struct scene *scene, long frame);

#endif
