/* Paints a shape a little at a time, in an order that shows all of it thinly at first. */
#include "inspector/panels/mesh_view.h"
#include <math.h>

#define SECONDS_IN_A_PASS 0.02
#define BATCH_SIZE 8
/* A prime above any count of batches, so that its multiples reach each of them once. */
#define SCATTER 2654435761u
#define WORK_BETWEEN_LOOKS 20000
#define FEW_POINTS 20000

static void paint_triangle(struct mesh_view *view, const struct shape *shape, size_t index,
                           const struct spot *spots, struct brush brush) {
    struct spot u = {spots[1].x - spots[0].x, spots[1].y - spots[0].y, spots[1].z - spots[0].z},
                v = {spots[2].x - spots[0].x, spots[2].y - spots[0].y, spots[2].z - spots[0].z},
                normal = {u.y * v.z - u.z * v.y, u.z * v.x - u.x * v.z, u.x * v.y - u.y * v.x};
    float length = sqrtf(normal.x * normal.x + normal.y * normal.y + normal.z * normal.z);
    enum facing facing = shape->facings                                ? shape->facings[index]
                         : length == 0                                 ? FACING_NO_AREA
                         : (normal.z > 0) != shape->is_front_clockwise ? FACING_BACK
                                                                       : FACING_FRONT;
    brush.color = facing == FACING_FRONT  ? COLOR_FRONT
                  : facing == FACING_BACK ? COLOR_BACK
                                          : COLOR_WARNING;
    if (view->is_wire) {
        for (int i = 0; i < 3; i++)
            raster_line(&view->raster, spots[i], spots[(i + 1) % 3], &brush);
        return;
    }
    /* The light comes from over the viewer's left shoulder. */
    float light = fabsf(0.87f * normal.z - 0.3f * normal.x - 0.39f * normal.y) / length;
    if (facing != FACING_NO_AREA && light <= 1)
        brush.color = color_mix(COLOR_WELL, brush.color, 0.3f + 0.65f * light);
    brush.edge_color = color_mix(brush.color, COLOR_WELL, 0.75f);
    raster_triangle(&view->raster, spots, &brush);
}

static void paint_primitive(struct mesh_view *view, const struct shape *shape,
                            const struct camera *camera, size_t index, float scale) {
    struct brush brush = {COLOR_FRONT, (uint32_t)index + 1, .size = scale};
    struct spot spots[3] = {{0}};
    view->raster.work += 4;
    for (int i = 0; i < shape->corner_count; i++) {
        spots[i] = camera_project(
            camera, shape->points[shape->corners[index * (size_t)shape->corner_count + (size_t)i]]);
        if (!isfinite(spots[i].x + spots[i].y + spots[i].z))
            return;
    }
    if (shape->corner_count == 3) {
        paint_triangle(view, shape, index, spots, brush);
    } else if (shape->corner_count == 2) {
        raster_line(&view->raster, spots[0], spots[1], &brush);
    } else {
        brush.size *= shape->point_count <= FEW_POINTS ? 3 : 1;
        raster_point(&view->raster, spots[0], &brush);
    }
}

bool mesh_paint(struct mesh_view *view, const struct shape *shape, const struct camera *camera) {
    size_t batches = (shape->primitive_count + BATCH_SIZE - 1) / BATCH_SIZE;
    double deadline = clock_now_seconds() + SECONDS_IN_A_PASS;
    float scale = ui_scale();
    while (view->batches_done < batches) {
        size_t first = (size_t)((uint64_t)view->batches_done++ * SCATTER % batches) * BATCH_SIZE;
        for (size_t i = first; i < first + BATCH_SIZE && i < shape->primitive_count; i++)
            paint_primitive(view, shape, camera, i, scale);
        if (view->raster.work < WORK_BETWEEN_LOOKS)
            continue;
        view->raster.work = 0;
        if (clock_now_seconds() > deadline)
            break;
    }
    return view->batches_done == batches;
}
