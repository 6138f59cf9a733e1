#include "inspector/model/thumbnails.h"
#include "inspector/ui/theme.h"

#define MAX_SIDE 512
/* In hundredths. A little below full, a list of them does not outshine the picture. */
#define CHANGED_OPACITY 90
#define UNCHANGED_OPACITY 40

/* The fourth byte tells whether the draw changed the pixel. */
static uint8_t *shade(const uint8_t *pixels, size_t size) {
    uint8_t *colors = malloc(size);
    for (size_t i = 0; colors && i < size; i++) {
        unsigned opacity = pixels[i | 3] ? CHANGED_OPACITY : UNCHANGED_OPACITY,
                 behind = COLOR_WELL >> (24 - i % 4 * 8) & 255;
        colors[i] = (uint8_t)((pixels[i] * opacity + behind * (100 - opacity)) / 100);
    }
    return colors;
}

static bool digest(struct reply *reply) {
    struct draw_thumbnail *thumbnails = reply->data = calloc(THUMBNAIL_BATCH, sizeof *thumbnails);
    for (size_t i = 0, used = 0; thumbnails && i < THUMBNAIL_BATCH; i++) {
        const json_t *item = json_array_get(json_object_get(reply->result, "thumbnails"), i);
        long long width = field_integer(item, "width"), height = field_integer(item, "height");
        if (width < 1 || height < 1)
            continue;
        if (width > MAX_SIDE || height > MAX_SIDE ||
            (size_t)(width * height * 4) > reply->payload_size - used)
            return false;
        size_t size = (size_t)(width * height * 4);
        thumbnails[i] = (struct draw_thumbnail){{{.width = (int)width, .height = (int)height},
                                                 .colors = shade(reply->payload + used, size)},
                                                field_is_true(item, "changed")};
        used += size;
    }
    free(reply->payload);
    reply->payload = NULL;
    return thumbnails;
}

static void destroy(void *data) {
    struct draw_thumbnail *thumbnails = data;
    for (int i = 0; i < THUMBNAIL_BATCH; i++) {
        texture_finish(&thumbnails[i].image.texture);
        free(thumbnails[i].image.colors);
    }
    free(thumbnails);
}

const struct digest draw_thumbnails_digest = {digest, destroy};
