/* What the current context draws into. These bind objects, so they need bindings_enter. */
#pragma once
#include "core/gl/image.h"
#include "replay/query/describe.h"

#define MAX_RENDER_TARGETS 18

struct render_target {
    char attachment[24]; /* "color0", "depth" or "stencil" */
    struct image image;
    GLenum point; /* for the window too, as a framebuffer object would name it */
    int views;    /* from the image's layer on, if OVR_multiview attached it */
};

/* The buffers that are drawn to come first. */
int targets_list(struct player *player, struct render_target targets[MAX_RENDER_TARGETS]);
/* "texture", "renderbuffer" or "window". */
const char *targets_owner(const struct render_target *target);
/* For a target whose image is already as the program knows it. */
json_t *targets_describe_known(const struct render_target *target,
                               const struct object_facts *object);
json_t *targets_describe(struct player *player, const struct render_target *target);
