/* The images that remain in a redacted report, cut from its contact sheet. */
#pragma once
#include "inspector/client/worker.h"
#include "inspector/ui/renderer.h"
#include "inspector/ui/widgets.h"

/* Zero it to start. It serves one reply. */
struct report_images {
    /* One for each, made as it comes into sight: the whole sheet can be too tall for a GPU. */
    struct texture *textures;
    size_t count;
};

void report_images_draw(struct report_images *images, struct sheet *sheet,
                        const struct reply *report);
void report_images_finish(struct report_images *images);
