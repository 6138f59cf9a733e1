// Procedural meshes. Attributes: 0 position, 1 normal, 2 texture coordinate.
#ifndef GL_APP_MESH_H
#define GL_APP_MESH_H

#include <GLES3/gl3.h>
#include <stdbool.h>

enum mesh_shape {
    MESH_FLOOR,
    MESH_PEDESTAL,
    MESH_COLUMN,
    MESH_KNOT,
    MESH_SPHERE,
    MESH_HALO,
    MESH_SHAPE_COUNT,
};

struct mesh {
    GLuint vertex_array;
    GLsizei index_count;
};

// Fails, with a message, only when memory runs out.
bool mesh_init(struct mesh *mesh, enum mesh_shape shape);
void mesh_draw(const struct mesh *mesh, int instances);

#endif
