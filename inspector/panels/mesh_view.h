/* A shape that can be orbited and zoomed. The camera has no perspective of its own. */
#pragma once
#include "inspector/client/shape.h"
#include "inspector/ui/raster.h"
#include "inspector/ui/renderer.h"
#include "inspector/ui/widgets.h"

#define COLOR_FRONT 0x8fb4e8ffu
#define COLOR_BACK 0xe8665effu

enum framing {
    FRAMING_ALL,
    FRAMING_MESH,
    FRAMING_FREE
};

/* Keep it between passes; all zeros is a fresh one. */
struct mesh_view {
    struct reply *reply;
    float yaw, pitch, zoom; /* `zoom` is points for each unit */
    struct vector pivot;
    struct point pan;
    enum framing framing;
    bool was_turned, is_wire, is_framed, is_current;
    struct raster raster;
    size_t batches_done;
    struct texture texture;
};

void mesh_view_finish(struct mesh_view *view);
void mesh_view_frame(struct mesh_view *view, enum framing framing);
/* `reply` has a shape. `marked` is one of its points, or -1. Gives the one that was clicked, or -1.
 */
long long mesh_view_draw(struct mesh_view *view, struct reply *reply, struct rect area,
                         bool is_wire, long long marked);

/* mesh_paint.c */

struct camera {
    struct vector right, up, toward, pivot;
    struct point middle;
    float zoom;
};

static inline struct spot camera_project(const struct camera *camera, struct vector point) {
    struct vector at = {point.x - camera->pivot.x, point.y - camera->pivot.y,
                        point.z - camera->pivot.z};
    struct vector right = camera->right, up = camera->up, toward = camera->toward;
    return (struct spot){
        camera->middle.x + camera->zoom * (at.x * right.x + at.y * right.y + at.z * right.z),
        camera->middle.y - camera->zoom * (at.x * up.x + at.y * up.y + at.z * up.z),
        camera->zoom * (at.x * toward.x + at.y * toward.y + at.z * toward.z)};
}

/* Paints for a moment, from `batches_done` on. False if there is more to do. */
bool mesh_paint(struct mesh_view *view, const struct shape *shape, const struct camera *camera);
