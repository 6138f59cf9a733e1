#include "inspector/panels/mesh_view.h"
#include <math.h>

#define RADIANS_FOR_A_POINT 0.01f
#define QUARTER_TURN 1.5707963f
#define ZOOM_STEP 1.25f
#define FRAME_MARGIN 16.0f
#define PICK_REACH 12.0f
#define AXIS_LENGTH 16.0f
/* So many vertices each get a dot. */
#define FEW_VERTICES 48

void mesh_view_finish(struct mesh_view *view) {
    reply_release(view->reply);
    raster_finish(&view->raster);
    texture_finish(&view->texture);
    *view = (struct mesh_view){0};
}

void mesh_view_frame(struct mesh_view *view, enum framing framing) {
    view->framing = framing;
    view->is_framed = false;
}

/* `scale` is 1 for points, or ui_scale() for pixels. */
static struct camera camera_of(const struct mesh_view *view, struct rect area, float scale) {
    float sin_yaw = sinf(view->yaw), cos_yaw = cosf(view->yaw), sin_pitch = sinf(view->pitch),
          cos_pitch = cosf(view->pitch);
    return (struct camera){{cos_yaw, 0, -sin_yaw},
                           {-sin_pitch * sin_yaw, cos_pitch, -sin_pitch * cos_yaw},
                           {cos_pitch * sin_yaw, sin_pitch, cos_pitch * cos_yaw},
                           view->pivot,
                           {(area.x + area.width / 2 + view->pan.x) * scale,
                            (area.y + area.height / 2 + view->pan.y) * scale},
                           view->zoom * scale};
}

static void add_projected(struct bounds *seen, const struct camera *camera, struct vector point) {
    struct spot spot = camera_project(camera, point);
    bounds_add(seen, (struct vector){spot.x, spot.y, 0});
}

static void frame(struct mesh_view *view, const struct shape *shape, struct rect area) {
    struct bounds bounds = shape->bounds,
                  seen = {{INFINITY, INFINITY, 0}, {-INFINITY, -INFINITY, 0}};
    bool is_empty = bounds.low.x > bounds.high.x,
         takes_frustum = shape->has_frustum && (view->framing == FRAMING_ALL || is_empty);
    if (is_empty)
        bounds = (struct bounds){{0, 0, 0}, {0, 0, 0}};
    view->pivot =
        (struct vector){bounds.low.x / 2 + bounds.high.x / 2, bounds.low.y / 2 + bounds.high.y / 2,
                        bounds.low.z / 2 + bounds.high.z / 2};
    view->pan = (struct point){0};
    view->zoom = 1;
    struct camera camera = camera_of(view, (struct rect){0}, 1);
    for (size_t i = 0; i < shape->point_count; i++)
        add_projected(&seen, &camera, shape->points[i]);
    for (size_t i = 0; takes_frustum && i < COUNT_OF(shape->frustum); i++)
        add_projected(&seen, &camera, shape->frustum[i]);
    if (seen.low.x > seen.high.x)
        seen = bounds;
    struct rect room = rect_inset(area, FRAME_MARGIN, FRAME_MARGIN);
    view->zoom =
        fminf(room.width / (seen.high.x - seen.low.x), room.height / (seen.high.y - seen.low.y));
    if (!isnormal(view->zoom) || view->zoom < 0)
        view->zoom = 100;
    view->pan = (struct point){-(seen.low.x / 2 + seen.high.x / 2) * view->zoom,
                               -(seen.low.y / 2 + seen.high.y / 2) * view->zoom};
    view->is_framed = true;
    view->is_current = false;
}

/* A flat shape is seen from the front, and any other from above and to one side. */
static void take_reply(struct mesh_view *view, struct reply *reply) {
    const struct shape *shape = reply->data;
    bool is_flat = !shape->has_frustum && shape->bounds.low.z == shape->bounds.high.z;
    reply_replace(&view->reply, reply);
    if (!view->was_turned) {
        view->yaw = is_flat ? 0 : shape->has_perspective ? 1.05f : 0.35f;
        view->pitch = is_flat ? 0 : shape->has_frustum && !shape->has_perspective ? 0.17f : 0.35f;
    }
    mesh_view_frame(view, view->framing == FRAMING_FREE ? FRAMING_ALL : view->framing);
}

/* Zooming keeps the point under the pointer where it is. */
static void follow_pointer(struct mesh_view *view, struct touch touch, struct rect area) {
    float growth = powf(ZOOM_STEP, touch.wheel);
    if (touch.is_double_clicked)
        mesh_view_frame(view, FRAMING_MESH);
    if (touch.drag.x || touch.drag.y) {
        view->yaw -= touch.drag.x * RADIANS_FOR_A_POINT;
        view->pitch = fmaxf(-QUARTER_TURN,
                            fminf(view->pitch + touch.drag.y * RADIANS_FOR_A_POINT, QUARTER_TURN));
        view->was_turned = true;
        view->is_current = false;
    }
    if (touch.wheel && isnormal(view->zoom * growth)) {
        struct point from = {touch.pointer.x - area.x - area.width / 2,
                             touch.pointer.y - area.y - area.height / 2};
        view->pan = (struct point){from.x + (view->pan.x - from.x) * growth,
                                   from.y + (view->pan.y - from.y) * growth};
        view->zoom *= growth;
        view->framing = FRAMING_FREE;
        view->is_current = false;
    }
}

static void paint(struct mesh_view *view, const struct shape *shape, struct rect area, int width,
                  int height) {
    struct camera camera =
        camera_of(view, (struct rect){0, 0, area.width, area.height}, ui_scale());
    size_t done = view->batches_done;
    if (!view->is_current) {
        view->batches_done = 0;
        if (!raster_clear(&view->raster, width, height, COLOR_WELL))
            return;
    }
    if (!mesh_paint(view, shape, &camera))
        ui_wake_after(0);
    if (!view->is_current || done != view->batches_done) {
        texture_finish(&view->texture);
        texture_init(&view->texture, width, height, *view->raster.colors);
    }
    view->is_current = true;
}

/* The nearest corner of the primitive under the pointer, or else the nearest vertex in reach. */
static long long pick(const struct mesh_view *view, const struct shape *shape,
                      const struct camera *camera, struct rect area, struct point pointer) {
    int x = (int)((pointer.x - area.x) * ui_scale()), y = (int)((pointer.y - area.y) * ui_scale());
    bool is_inside = x >= 0 && y >= 0 && x < view->raster.width && y < view->raster.height;
    size_t owner = is_inside ? view->raster.owners[y * view->raster.width + x] : 0,
           corners = (size_t)shape->corner_count;
    float least = owner ? INFINITY : PICK_REACH * PICK_REACH;
    long long nearest = -1;
    for (size_t i = 0; i < (owner ? corners : shape->point_count); i++) {
        size_t point = owner ? shape->corners[(owner - 1) * corners + i] : i;
        struct spot spot = camera_project(camera, shape->points[point]);
        float distance = (spot.x - pointer.x) * (spot.x - pointer.x) +
                         (spot.y - pointer.y) * (spot.y - pointer.y);
        if (distance < least) {
            least = distance;
            nearest = (long long)point;
        }
    }
    return nearest;
}

static struct point on_screen(const struct camera *camera, struct vector point) {
    struct spot spot = camera_project(camera, point);
    return (struct point){spot.x, spot.y};
}

static void draw_edge(const struct camera *camera, struct vector from, struct vector to,
                      uint32_t color) {
    struct point start = on_screen(camera, from), end = on_screen(camera, to);
    /* Far beyond the window, floats no longer give a straight line. */
    if (fabsf(start.x) + fabsf(start.y) + fabsf(end.x) + fabsf(end.y) < 1e6f)
        ui_line(start, end, color, 1);
}

static void draw_frustum(const struct shape *shape, const struct camera *camera) {
    const struct vector *corners = shape->frustum;
    for (int i = 0; i < 4; i++) {
        draw_edge(camera, corners[i], corners[(i + 1) % 4], COLOR_WITH_ALPHA(COLOR_GOOD, 220));
        draw_edge(camera, corners[i], corners[i + 4], COLOR_WITH_ALPHA(COLOR_GOOD, 100));
        draw_edge(camera, corners[i + 4], corners[(i + 1) % 4 + 4],
                  COLOR_WITH_ALPHA(COLOR_GOOD, shape->has_far_plane ? 100 : 36));
    }
}

static void draw_axes(const struct camera *camera, struct rect area) {
    static const struct vector axes[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    struct camera corner = {
        camera->right, camera->up, camera->toward,
        .middle = {area.x + area.width - 2 * AXIS_LENGTH, area.y + area.height - 2 * AXIS_LENGTH}};
    for (int i = 0; i < 3; i++) {
        corner.zoom = AXIS_LENGTH;
        struct point tip = on_screen(&corner, axes[i]);
        if (hypotf(tip.x - corner.middle.x, tip.y - corner.middle.y) < AXIS_LENGTH / 5)
            continue;
        ui_line(corner.middle, tip, COLOR_FAINT, 1);
        corner.zoom = AXIS_LENGTH + 8;
        tip = on_screen(&corner, axes[i]);
        widget_label((struct rect){tip.x - 3, tip.y - 8, 16, 16}, FONT_SMALL, COLOR_MUTED,
                     (char[]){"xyz"[i], '\0'});
    }
}

static void draw_dot(const struct camera *camera, struct vector point, struct rect area, float size,
                     uint32_t color) {
    struct point at = on_screen(camera, point);
    struct rect dot = {at.x - size / 2, at.y - size / 2, size, size};
    if (rect_overlaps(dot, area))
        ui_fill(dot, color, size / 2);
}

long long mesh_view_draw(struct mesh_view *view, struct reply *reply, struct rect area,
                         bool is_wire, long long marked) {
    const struct shape *shape = reply->data;
    int width = (int)(area.width * ui_scale()), height = (int)(area.height * ui_scale());
    if (width < 1 || height < 1)
        return -1;
    struct touch touch = ui_touch("orbit", 0, area);
    if (reply != view->reply)
        take_reply(view, reply);
    follow_pointer(view, touch, area);
    bool was_resized = width != view->raster.width || height != view->raster.height;
    if (!view->is_framed || (was_resized && view->framing != FRAMING_FREE))
        frame(view, shape, area);
    view->is_current &= !was_resized && is_wire == view->is_wire;
    view->is_wire = is_wire;
    paint(view, shape, area, width, height);
    struct camera camera = camera_of(view, area, 1);
    ui_push_clip(area);
    if (view->texture.name)
        ui_image(
            (struct rect){area.x, area.y, (float)width / ui_scale(), (float)height / ui_scale()},
            view->texture.name, false);
    if (shape->has_frustum)
        draw_frustum(shape, &camera);
    else
        draw_axes(&camera, area);
    for (size_t i = 0; shape->point_count <= FEW_VERTICES && i < shape->point_count; i++)
        draw_dot(&camera, shape->points[i], area, 4, COLOR_TEXT);
    if (marked >= 0 && (size_t)marked < shape->point_count) {
        draw_dot(&camera, shape->points[marked], area, 14, COLOR_BACKDROP);
        draw_dot(&camera, shape->points[marked], area, 10, COLOR_KEYWORD);
    }
    ui_pop_clip();
    return touch.is_tapped ? pick(view, shape, &camera, area, touch.pointer) : -1;
}
