#include "mesh.h"

#include "annotate.h"
#include "matrix.h"

#include <math.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>

struct vertex {
    struct vec3 position, normal;
    float u, v;
};

// A grid over the unit square, bent into shape by `point`.
struct surface {
    const char *name;
    struct vec3 (*point)(float u, float v);
    int columns, rows;
    float texture_repeats;
};

static struct vec3 revolve(float u, float radius, float height) {
    return (struct vec3){radius * sinf(u * TAU), height, radius * cosf(u * TAU)};
}

// An outline is a list of (radius, height), from the bottom up.
static struct vec3 lathe(const float (*outline)[2], int segments, float u, float v) {
    float along = v * segments;
    int i = (int)fminf(fmaxf(along, 0), segments - 1);
    float t = along - i;
    return revolve(u, outline[i][0] * (1 - t) + outline[i + 1][0] * t,
                   outline[i][1] * (1 - t) + outline[i + 1][1] * t);
}

static struct vec3 floor_point(float u, float v) {
    return (struct vec3){(u - 0.5f) * 120, 0, (0.5f - v) * 120};
}

static struct vec3 pedestal_point(float u, float v) {
    static const float outline[][2] = {
        {2.0f, 0},      {2.0f, 0.1f},  {1.96f, 0.14f}, {1.9f, 0.14f}, {1.6f, 0.14f}, {1.55f, 0.15f},
        {1.55f, 0.26f}, {1.51f, 0.3f}, {1.45f, 0.3f},  {0.9f, 0.3f},  {0.7f, 0.38f}, {0.62f, 0.52f},
        {0.8f, 0.66f},  {0.8f, 0.72f}, {0.74f, 0.74f}, {0, 0.74f}};
    return lathe(outline, 15, u, v);
}

static struct vec3 column_point(float u, float v) {
    static const float outline[][2] = {{0.44f, 0},     {0.44f, 0.14f}, {0.36f, 0.18f},
                                       {0.38f, 0.26f}, {0.28f, 0.34f}, {0.27f, 0.5f},
                                       {0.22f, 2.2f},  {0.23f, 2.3f},  {0.36f, 2.44f},
                                       {0.36f, 2.54f}, {0, 2.56f}};
    return lathe(outline, 10, u, v);
}

static struct vec3 knot_centre(float u) {
    float radius = 0.95f + 0.36f * cosf(5 * u * TAU);
    return (struct vec3){radius * sinf(2 * u * TAU), radius * cosf(2 * u * TAU),
                         0.4f * sinf(5 * u * TAU)};
}

static struct vec3 knot_point(float u, float v) {
    struct vec3 centre = knot_centre(u);
    struct vec3 tangent = vec3_sub(knot_centre(u + 0.002f), knot_centre(u - 0.002f));
    struct vec3 side = vec3_normalize(vec3_cross(tangent, (struct vec3){0, 0, 1}));
    struct vec3 up = vec3_normalize(vec3_cross(side, tangent));
    struct vec3 point = vec3_add_scaled(centre, side, 0.19f * cosf(v * TAU));
    return vec3_add_scaled(point, up, 0.19f * sinf(v * TAU));
}

static struct vec3 sphere_point(float u, float v) {
    return revolve(u, sinf(v * TAU / 2), -cosf(v * TAU / 2));
}

static struct vec3 halo_point(float u, float v) {
    return revolve(u, 1 + 0.011f * cosf(v * TAU), 0.011f * sinf(v * TAU));
}

static const struct surface surfaces[MESH_SHAPE_COUNT] = {
    [MESH_FLOOR] = {"floor", floor_point, 8, 8, 36},
    [MESH_PEDESTAL] = {"pedestal", pedestal_point, 48, 15, 2},
    [MESH_COLUMN] = {"column", column_point, 14, 10, 1},
    [MESH_KNOT] = {"knot", knot_point, 160, 10, 1},
    [MESH_SPHERE] = {"sphere", sphere_point, 24, 14, 1},
    [MESH_HALO] = {"halo", halo_point, 72, 4, 1},
};

static struct vertex surface_vertex(const struct surface *surface, float u, float v) {
    const float step = 0.001f;
    // At a pole the surface has no extent in u, so the normal comes from just beside it.
    float inner_v = fminf(fmaxf(v, step), 1 - step);
    struct vec3 along_u =
        vec3_sub(surface->point(u + step, inner_v), surface->point(u - step, inner_v));
    struct vec3 along_v =
        vec3_sub(surface->point(u, inner_v + step), surface->point(u, inner_v - step));
    return (struct vertex){
        .position = surface->point(u, v),
        .normal = vec3_normalize(vec3_cross(vec3_normalize(along_u), vec3_normalize(along_v))),
        .u = u * surface->texture_repeats,
        .v = v * surface->texture_repeats,
    };
}

static void tessellate(const struct surface *surface, struct vertex *vertices, GLushort *indices) {
    int pitch = surface->columns + 1;
    const int corners[6] = {0, 1, pitch + 1, 0, pitch + 1, pitch};
    for (int row = 0; row <= surface->rows; row++) {
        for (int column = 0; column <= surface->columns; column++) {
            int here = row * pitch + column;
            vertices[here] = surface_vertex(surface, (float)column / surface->columns,
                                            (float)row / surface->rows);
            for (int i = 0; i < 6 && row < surface->rows && column < surface->columns; i++) {
                *indices++ = here + corners[i];
            }
        }
    }
}

static void upload(GLenum target, const void *data, size_t size, const char *mesh_name) {
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    glBufferData(target, size, data, GL_STATIC_DRAW);
    char label[64];
    snprintf(label, sizeof label, "%s %s", mesh_name,
             target == GL_ARRAY_BUFFER ? "vertices" : "indices");
    annotate_label(GL_BUFFER_KHR, buffer, label);
}

static void enable_attribute(GLuint index, GLint size, const void *offset) {
    glEnableVertexAttribArray(index);
    glVertexAttribPointer(index, size, GL_FLOAT, GL_FALSE, sizeof(struct vertex), offset);
}

bool mesh_init(struct mesh *mesh, enum mesh_shape shape) {
    const struct surface *surface = &surfaces[shape];
    mesh->index_count = surface->columns * surface->rows * 6;
    size_t vertex_bytes = sizeof(struct vertex) * (surface->columns + 1) * (surface->rows + 1);
    size_t index_bytes = sizeof(GLushort) * mesh->index_count;
    struct vertex *vertices = malloc(vertex_bytes);
    GLushort *indices = malloc(index_bytes);
    bool ok = vertices && indices;
    if (ok) {
        tessellate(surface, vertices, indices);
        glGenVertexArrays(1, &mesh->vertex_array);
        glBindVertexArray(mesh->vertex_array);
        annotate_label(GL_VERTEX_ARRAY_KHR, mesh->vertex_array, surface->name);
        upload(GL_ARRAY_BUFFER, vertices, vertex_bytes, surface->name);
        upload(GL_ELEMENT_ARRAY_BUFFER, indices, index_bytes, surface->name);
        enable_attribute(0, 3, (void *)offsetof(struct vertex, position));
        enable_attribute(1, 3, (void *)offsetof(struct vertex, normal));
        enable_attribute(2, 2, (void *)offsetof(struct vertex, u));
    } else {
        fprintf(stderr, "gl_app: out of memory for the %s mesh.\n", surface->name);
    }
    free(vertices);
    free(indices);
    return ok;
}

void mesh_draw(const struct mesh *mesh, int instances) {
    glBindVertexArray(mesh->vertex_array);
    if (instances > 1) {
        glDrawElementsInstanced(GL_TRIANGLES, mesh->index_count, GL_UNSIGNED_SHORT, NULL,
                                instances);
    } else {
        glDrawElements(GL_TRIANGLES, mesh->index_count, GL_UNSIGNED_SHORT, NULL);
    }
}
