/* Shows a texture fitted to an area, or zoomed with the wheel and panned by dragging. */
#pragma once
#include "inspector/ui/bridge.h"
#include "inspector/ui/renderer.h"

/* All zeros is a fitted view. */
struct viewer {
    bool is_zoomed;
    float zoom;          /* screen pixels for each of the image's */
    struct point offset; /* of the view's centre from the image's, in image sizes */
    enum channels channels;
    bool is_flipped; /* it shows the last row at the top; pixels keep their numbers */
    bool has_pixel;  /* under the pointer */
    int pixel_x, pixel_y;
    bool is_tapped;
    struct rect box; /* where the image was drawn */
    int width, height;
};

void viewer_draw(struct viewer *viewer, struct rect area, struct texture *texture, int width,
                 int height);
void viewer_fit(struct viewer *viewer);
void viewer_set_flip(struct viewer *viewer, bool is_flipped);
/* After viewer_draw. */
void viewer_mark_pixel(const struct viewer *viewer, struct rect area, int x, int y);
void viewer_set_zoom(struct viewer *viewer, float zoom);
