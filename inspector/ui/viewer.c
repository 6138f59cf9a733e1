#include "inspector/ui/viewer.h"
#include "inspector/ui/widgets.h"
#include <math.h>

#define MIN_ZOOM (1 / 64.0f)
#define MAX_ZOOM 256.0f
#define ZOOM_STEP 1.41421356f
/* From this zoom on, the pixel under the pointer is outlined. */
#define OUTLINE_ZOOM 8
#define CHECKER_SIZE 12.0f

void viewer_fit(struct viewer *viewer) {
    viewer->is_zoomed = false;
    viewer->offset = (struct point){0};
}

void viewer_set_zoom(struct viewer *viewer, float zoom) {
    viewer->is_zoomed = true;
    viewer->zoom = fmaxf(MIN_ZOOM, fminf(zoom, MAX_ZOOM));
}

void viewer_set_flip(struct viewer *viewer, bool is_flipped) {
    if (is_flipped != viewer->is_flipped)
        viewer->offset.y = -viewer->offset.y;
    viewer->is_flipped = is_flipped;
}

/* From the image's row to the screen's, and back. */
static int turn_row(const struct viewer *viewer, int y) {
    return viewer->is_flipped ? viewer->height - 1 - y : y;
}

static float snap(float points) {
    return roundf(points * ui_scale()) / ui_scale();
}

static struct rect place_image(const struct viewer *viewer, struct rect area, int width,
                               int height) {
    float step = viewer->zoom / ui_scale();
    struct rect box = rect_centered(area, snap((float)width * step), snap((float)height * step));
    box.x = snap(box.x - viewer->offset.x * box.width);
    box.y = snap(box.y - viewer->offset.y * box.height);
    return box;
}

/* Zooming keeps the point under the pointer where it is. */
static void follow_pointer(struct viewer *viewer, struct touch touch, struct rect area,
                           struct rect box) {
    if (touch.is_double_clicked)
        viewer_fit(viewer);
    if ((!touch.wheel && !touch.drag.x && !touch.drag.y) || box.width <= 0 || box.height <= 0)
        return;
    float before = viewer->zoom;
    viewer_set_zoom(viewer, before * powf(ZOOM_STEP, touch.wheel));
    float pull = 1 - before / viewer->zoom;
    struct point shift = {(touch.pointer.x - area.x - area.width / 2) * pull - touch.drag.x,
                          (touch.pointer.y - area.y - area.height / 2) * pull - touch.drag.y};
    viewer->offset.x = fmaxf(-0.5f, fminf(viewer->offset.x + shift.x / box.width, 0.5f));
    viewer->offset.y = fmaxf(-0.5f, fminf(viewer->offset.y + shift.y / box.height, 0.5f));
}

static void draw_checkers(struct rect area, struct rect box) {
    ui_push_clip(box);
    ui_fill(area, 0x50545effu, 0);
    for (int row = 0; (float)row * CHECKER_SIZE < area.height; row++) {
        for (int column = row % 2; (float)column * CHECKER_SIZE < area.width; column += 2)
            ui_fill((struct rect){area.x + (float)column * CHECKER_SIZE,
                                  area.y + (float)row * CHECKER_SIZE, CHECKER_SIZE, CHECKER_SIZE},
                    0x757a86ffu, 0);
    }
    ui_pop_clip();
}

static void find_pixel(struct viewer *viewer, struct point pointer, struct rect box, int width,
                       int height) {
    struct point size = {box.width / (float)width, box.height / (float)height};
    /* The middle of the screen pixel is where the GPU sampled. */
    float half = 0.5f / ui_scale(), x = floorf((pointer.x + half - box.x) / size.x),
          y = floorf((pointer.y + half - box.y) / size.y);
    viewer->has_pixel = x >= 0 && y >= 0 && x < (float)width && y < (float)height;
    if (!viewer->has_pixel)
        return;
    viewer->pixel_x = (int)x;
    viewer->pixel_y = turn_row(viewer, (int)y);
    ui_set_cursor(UI_CURSOR_CROSS);
    if (viewer->zoom >= OUTLINE_ZOOM) {
        struct rect pixel = {box.x + x * size.x, box.y + y * size.y, size.x, size.y};
        ui_outline(rect_inset(pixel, -1, -1), 0x000000ffu, 0);
        ui_outline(pixel, 0xffffffffu, 0);
    }
}

void viewer_draw(struct viewer *viewer, struct rect area, struct texture *texture, int width,
                 int height) {
    struct touch touch = ui_touch("viewer", (int)area.x, area);
    follow_pointer(viewer, touch, area, place_image(viewer, area, width, height));
    if (!viewer->is_zoomed) {
        struct rect room = rect_inset(area, GAP, GAP);
        viewer->zoom = fminf(room.width / (float)width, room.height / (float)height) * ui_scale();
    }
    struct rect box = place_image(viewer, area, width, height);
    texture_prepare(texture, viewer->channels, viewer->zoom);
    ui_push_clip(area);
    ui_outline(rect_inset(box, -1, -1), COLOR_BORDER, 0);
    if (viewer->channels == CHANNELS_RGBA)
        draw_checkers(area, box);
    ui_image(box, texture->name, viewer->is_flipped);
    viewer->box = box;
    viewer->width = width;
    viewer->height = height;
    viewer->is_tapped = touch.is_tapped;
    viewer->has_pixel = false;
    if (touch.is_hovered)
        find_pixel(viewer, touch.pointer, box, width, height);
    ui_pop_clip();
}

void viewer_mark_pixel(const struct viewer *viewer, struct rect area, int x, int y) {
    struct point size = {viewer->box.width / (float)viewer->width,
                         viewer->box.height / (float)viewer->height};
    struct rect pixel = {viewer->box.x + (float)x * size.x,
                         viewer->box.y + (float)turn_row(viewer, y) * size.y, size.x, size.y};
    if (x >= viewer->width || y >= viewer->height)
        return;
    pixel = rect_centered(pixel, fmaxf(size.x + 4, 11), fmaxf(size.y + 4, 11));
    ui_push_clip(area);
    ui_outline(rect_inset(pixel, -1, -1), 0x000000ffu, 0);
    ui_outline(pixel, COLOR_WARNING, 0);
    ui_pop_clip();
}
