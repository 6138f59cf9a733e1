/* The planes of a video frame, and "image" with "yuv", which joins them into one colour picture. */
#pragma once
#include "replay/query/query.h"

struct plane {
    GLuint name; /* the host's, or 0 for none */
    GLuint unit;
    char uniform[64];
    struct image image;
    int channels;        /* 1 or 2; 0 if it cannot be a plane */
    int stored_channels; /* which can be more */
};

struct yuv_layout {
    const char *name;
    bool is_planar, has_v_first;
};

struct video_frame {
    const struct yuv_layout *layout;
    /* Y, and then the others in the layout's order. One texture can hold them all. */
    struct plane planes[3];
};

/* From the request, and else from what the draw samples. The player must be at the request's place,
 * and is left there. Sets the error if it fails. */
bool yuv_find_planes(struct workspace *workspace, struct video_frame *frame);

/* Whether a side of a colour plane has one sample for every two of Y's. Rows may be padded. */
static inline bool yuv_is_halved(int side, int luma_side) {
    return side == (luma_side + 1) / 2 ||
           (5LL * side >= 2LL * luma_side && 4LL * side < 3LL * luma_side);
}

json_t *query_yuv_image(struct workspace *workspace);
