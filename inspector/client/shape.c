#include "inspector/client/shape.h"
#include <math.h>
#include <stdlib.h>

/* gl_Position does not tell the field of view. This takes it for 60 degrees. */
#define HALF_VIEW_TANGENT 0.577f
/* A far plane is shown if it lies within this many times the farthest vertex. */
#define FAR_PLANE_REACH 2.0f
#define OPEN_END_REACH 1.1f

struct clip {
    float x, y, z, w;
};

void bounds_add(struct bounds *bounds, struct vector point) {
    struct vector *low = &bounds->low, *high = &bounds->high;
    *low = (struct vector){point.x < low->x ? point.x : low->x, point.y < low->y ? point.y : low->y,
                           point.z < low->z ? point.z : low->z};
    *high = (struct vector){point.x > high->x ? point.x : high->x,
                            point.y > high->y ? point.y : high->y,
                            point.z > high->z ? point.z : high->z};
}

static bool is_finite(struct clip at) {
    return isfinite(at.x) && isfinite(at.y) && isfinite(at.z) && isfinite(at.w);
}

/* With perspective, w is the distance along the line of sight, so using it for depth undoes the
 * squeeze of the divide, and leaves what lies behind the eye behind it. */
static struct vector place(const struct shape *shape, struct clip at, float aspect) {
    if (!shape->has_frustum)
        return (struct vector){at.x, at.y, at.z};
    if (shape->has_perspective)
        return (struct vector){at.x * aspect * HALF_VIEW_TANGENT, at.y * HALF_VIEW_TANGENT, -at.w};
    return (struct vector){at.x / at.w * aspect, at.y / at.w, -at.z / at.w};
}

/* The w of the near and the far plane. A projection makes z a linear function of w. */
static void find_planes(struct shape *shape, struct clip nearest, struct clip farthest,
                        float near_z, float *ends) {
    float slope = (farthest.z - nearest.z) / (farthest.w - nearest.w),
          base = nearest.z - slope * nearest.w, near = base / (near_z - slope),
          far = base / (1 - slope),
          reach = fmaxf(fmaxf(fabsf(nearest.w), fabsf(farthest.w)), 1e-6f);
    /* Depth may be reversed. */
    ends[0] = near > 0 && far > 0 ? fminf(near, far) : fmaxf(near, 0);
    ends[1] = near > 0 && far > 0 ? fmaxf(near, far) : INFINITY;
    if (!isfinite(ends[0]))
        ends[0] = 0;
    reach = fmaxf(reach, ends[0]);
    shape->has_far_plane = ends[1] <= reach * FAR_PLANE_REACH;
    if (!shape->has_far_plane)
        ends[1] = reach * OPEN_END_REACH;
}

static void place_frustum(struct shape *shape, const struct clip *positions, float near_z,
                          float aspect) {
    struct clip nearest = {.w = INFINITY}, farthest = {.w = -INFINITY};
    float ends[2] = {1, 1};
    for (size_t i = 0; i < shape->point_count; i++) {
        if (is_finite(positions[i]) && positions[i].w < nearest.w)
            nearest = positions[i];
        if (is_finite(positions[i]) && positions[i].w > farthest.w)
            farthest = positions[i];
    }
    shape->has_frustum = shape->has_far_plane = true;
    shape->has_perspective = nearest.w <= 0 || farthest.w > nearest.w * 1.0001f;
    if (shape->has_perspective)
        find_planes(shape, nearest, farthest, near_z, ends);
    for (int i = 0; i < 8; i++) {
        float w = ends[i / 4];
        shape->frustum[i] =
            place(shape, (struct clip){(i + 1) & 2 ? w : -w, i & 2 ? w : -w, i < 4 ? near_z : 1, w},
                  aspect);
    }
}

static bool digest_shape(struct reply *reply) {
    const json_t *answer = reply->result, *view = json_object_get(answer, "view");
    size_t points = (size_t)field_integer(answer, "points"),
           primitives = (size_t)field_integer(answer, "primitives"),
           corners = (size_t)field_integer(answer, "corners");
    if (points > UINT32_MAX || primitives > UINT32_MAX || corners < 1 || corners > 3 ||
        reply->payload_size !=
            points * sizeof(struct clip) + primitives * (corners * sizeof(uint32_t) + 1))
        return false;
    struct shape *shape = reply->data = malloc(sizeof *shape + points * sizeof *shape->points);
    const struct clip *positions = (const struct clip *)reply->payload;
    if (!shape)
        return false;
    *shape = (struct shape){
        points,
        primitives,
        (int)corners,
        points ? (const uint32_t *)(positions + points) : NULL,
        .is_front_clockwise = field_is(answer, "front_face", "GL_CW"),
        .bounds = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}}};
    reply->cost += points * sizeof *shape->points;
    float aspect = fmaxf(1, (float)field_integer(view, "width")) /
                   fmaxf(1, (float)field_integer(view, "height"));
    if (json_is_object(view) && points) {
        shape->facings = (const uint8_t *)(shape->corners + primitives * corners);
        place_frustum(shape, positions, (float)field_integer(view, "near_z"), aspect);
    }
    for (size_t i = 0; i < points; i++) {
        struct vector point = place(shape, positions[i], aspect);
        if (is_finite(positions[i]) && isfinite(point.x + point.y + point.z))
            bounds_add(&shape->bounds, point);
        else
            point.x = NAN;
        shape->points[i] = point;
    }
    for (size_t i = 0; i < primitives * corners; i++) {
        if (!points || shape->corners[i] >= points)
            return false;
    }
    return true;
}

const struct digest shape_digest = {digest_shape, free};
