/* The small pictures of a "thumbnails" answer. What a draw left as it was is dimmed. */
#pragma once
#include "inspector/model/image.h"

#define THUMBNAIL_BATCH 16

struct draw_thumbnail {
    struct image image; /* of width 0 if the draw has no target */
    bool has_changed;
};

/* Makes THUMBNAIL_BATCH of them. */
extern const struct digest draw_thumbnails_digest;
