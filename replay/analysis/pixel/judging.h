/* What fragments.c and fragment_tests.c share while they go through one draw's fragments. */
#pragma once
#include "replay/analysis/pixel/event.h"

/* Each waits for the GPU. Past this many for one draw, jgfx goes by its own arithmetic. */
#define MAX_REDRAWS 128

struct judging {
    struct event *event;
    const struct action *action;
    const struct rules *rules;
    struct values *now; /* the pixel, as the fragments so far have left it */
    json_t *blend, *list;
    const char *note;
    bool has_depth, has_stencil, is_resolved;
    float depth_range[2];
    uint32_t depth_samples; /* those whose depth the draw has written */
    bool has_written_color;
    int redraws;
    enum outcome outcome; /* of the latest fragment */
};

static inline const char *name_of(GLenum value) {
    const char *name = enum_name(NULL, value);
    return name ? name : "?";
}

/* Each gives a verdict and sets the outcome if the fragment fails, and else NULL. The first takes
 * in discard, coverage and the alpha test. */
json_t *test_shader(struct judging *judging, const struct record *fragment);
json_t *test_depth_bounds(struct judging *judging, const struct record *fragment);
json_t *test_stencil(struct judging *judging, const struct stencil_face *face,
                     const struct record *fragment);
json_t *test_depth(struct judging *judging, const struct stencil_face *face,
                   const struct record *fragment);
