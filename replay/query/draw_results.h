/* The device's images after each draw, from a capture made with --reference-draws. */
#pragma once
#include "core/gl/image.h"
#include "replay/query/query.h"

/* Sums up a frame's draws. Set the tolerance, and zero the rest. */
struct draw_check {
    int tolerance;
    uint32_t compared, differing, over_tolerance, unread;
    uint32_t unchecked; /* draws since the latest that was compared */
    json_t *listed;     /* the attachments over the tolerance */
    json_t *first;      /* the first of them */
};

/* Seeks to just after the draw, and compares, if the device left results for it. */
void draw_results_check(struct player *player, const struct frame *frame, uint32_t number,
                        struct draw_check *check);
/* Adds the sums to a frame's verdict, and takes the references in `check`. */
void draw_results_describe(json_t *into, struct draw_check *check);

/* Puts an image into the payload and describes it in the answer. */
typedef bool (*image_encoder)(struct workspace *workspace, const struct image *image,
                              const struct bytes *pixels, json_t *answer);

/* "image" with "device" or "difference". */
json_t *query_draw_result(struct workspace *workspace, image_encoder encode);
