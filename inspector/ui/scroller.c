#include "inspector/ui/scroller.h"
#include <math.h>

#define BAR_WIDTH 10.0f
#define SHORTEST_GRIP 24.0f
#define WHEEL_STEP 72.0f

static void keep_within(struct scroller *scroller, double farthest) {
    scroller->offset = fmax(0, fmin(scroller->offset, farthest));
}

static void draw_bar(struct scroller *scroller, const char *id, struct rect track,
                     double farthest) {
    struct touch touch = ui_touch(id, 1, track);
    float length = fmaxf(SHORTEST_GRIP,
                         (float)(track.height * track.height / (farthest + track.height))),
          room = fmaxf(1, track.height - length),
          along = touch.pointer.y - track.y - (float)(scroller->offset / farthest) * room;
    if (touch.is_clicked && (along < 0 || along > length))
        scroller->offset += (along - length / 2) / room * farthest;
    scroller->offset += touch.drag.y / room * farthest - touch.wheel * WHEEL_STEP;
    keep_within(scroller, farthest);
    track.y += (float)(scroller->offset / farthest) * room;
    ui_fill(rect_inset(cut_top(&track, length), 3, 1),
            touch.is_held      ? COLOR_MUTED
            : touch.is_hovered ? COLOR_FAINT
                               : COLOR_BORDER,
            2);
}

void scroller_begin(struct scroller *scroller, const char *id, struct rect area, double height) {
    double farthest = height - area.height;
    struct rect track = cut_right(&area, farthest > 0 ? BAR_WIDTH : 4);
    cut_left(&area, 4);
    scroller->view = area;
    scroller->touch = ui_touch(id, 0, area);
    scroller->offset -= scroller->touch.wheel * WHEEL_STEP;
    keep_within(scroller, farthest);
    if (farthest > 0)
        draw_bar(scroller, id, track, farthest);
    ui_push_clip(area);
}

void scroller_end(void) {
    ui_pop_clip();
}

bool scroller_row(const struct scroller *scroller, double top, float height, struct rect *row,
                  struct touch *touch) {
    struct rect view = scroller->view;
    float y = scroller->touch.pointer.y;
    *row =
        (struct rect){view.x, view.y + (float)(top - round(scroller->offset)), view.width, height};
    *touch = y >= row->y && y < row->y + height ? scroller->touch : (struct touch){0};
    if (touch->is_hovered)
        ui_fill(*row, COLOR_HOVER, 4);
    return row->y < view.y + view.height;
}

int scroller_first_row(const struct scroller *scroller, double top, float height) {
    return (int)fmax(0, (scroller->offset - top) / height);
}

void scroller_reveal(struct scroller *scroller, struct rect area, double top, double bottom) {
    scroller->offset = fmin(top, fmax(scroller->offset, bottom - area.height));
}
