/* The parts of the picture panel. */
#pragma once
#include "inspector/model/image.h"
#include "inspector/panels/panels.h"

struct picture {
    struct viewer viewer;
    struct display_range range;
    bool shows_histogram;
    bool holds_white; /* of the histogram's two handles */
    int overlay;      /* 0 for none */
};

/* picture_subject.c: which image is shown. */
void subject_draw_tools(struct panel *panel, struct rect line);
void subject_next_attachment(struct panel *panel, int key);
void subject_next_source(struct panel *panel, int key);

/* picture_video.c: the planes of a video as one colour picture. */
void video_toggle(struct panel *panel, int key);
/* Cuts the switch off the left, where the texture can be a plane. */
void video_draw_button(struct panel *panel, struct rect *line);
/* Takes a toolbar of its own while the planes are joined. */
void video_draw_tools(struct panel *panel);

/* picture_range.c: the histogram, with handles for black and white. */
void range_draw(struct picture *picture, struct inspector *inspector, const struct image *image,
                struct rect area);

/* picture_export.c: asks for a file, and writes the image that is shown. */
void export_begin(struct panel *panel);

/* picture_overlay.c: what is laid over a render target. */

/* Cuts the menu off the right of a toolbar. */
void overlay_draw_menu(struct picture *picture, struct rect *line);
/* After viewer_draw, with the same area. */
void overlay_draw(const struct picture *picture, struct inspector *inspector, struct rect area);
/* The next overlay, or with Shift the one before. */
void overlay_handle_key(struct panel *panel, int key);
