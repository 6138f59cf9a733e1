/* Pictures for the page, as lines of JSON. Each is named by a hash of its pixels, is stored once,
 * and where it can be as a PNG of only what changed since an earlier one. */
#pragma once
#include "core/base/bytes.h"
#include "core/base/map.h"
#include "core/protocol/pixels.h"
#include "replay/redraw/footprint.h"

#define PICTURE_SLOTS 24

struct pictures {
    struct bytes *records;
    struct map stored; /* from a hash to 1 + what the page must do to rebuild that picture */
    /* The latest picture of each of the images that were seen last. */
    struct picture_slot {
        uint64_t key, last_use;
        int width, height, step; /* the image's, and by how much its pictures are reduced */
        struct display_range range;
        struct bytes tiles;
        struct painting {
            uint64_t hash;
            struct bytes pixels; /* empty if there is none */
        } color, alpha;
    } slots[PICTURE_SLOTS];
    uint64_t clock;
    struct bytes converted, patch, file;
};

struct picture_source {
    const json_t *answer; /* of "image" or "picture" */
    const struct bytes *payload;
    uint64_t key; /* the same for each picture of one image */
    int longest_side;
    bool wants_alpha;
};

/* Takes note of the pictures that `records` holds already. */
void pictures_init(struct pictures *pictures, struct bytes *records);
void pictures_finish(struct pictures *pictures);
/* {"encoding", "channels", "picture", "alpha", "reduction", "range"}, or {"problem"}. */
json_t *pictures_add(struct pictures *pictures, struct picture_source source);
/* The same for a part of an image that was added before, at `x` and `y` from its top left. Each
 * edge lies on the grid or on the image's own. NULL if all of the image is needed. If the range
 * of depths moves, `stale` gets the parts that have to be patched too. */
json_t *pictures_patch(struct pictures *pictures, struct picture_source source, int x, int y,
                       struct footprint *stale);
int pictures_grid(int width, int height, int longest_side);
/* Whether that image's latest picture is still kept. */
bool pictures_has(const struct pictures *pictures, uint64_t key);
/* Appends a line. Takes the reference. */
void records_add(struct bytes *records, json_t *record);
json_t *records_name(uint64_t hash);
/* NULL without memory. */
json_t *records_base64(const uint8_t *data, size_t size, struct bytes *room);
