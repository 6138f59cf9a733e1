/* The state that decides what becomes of a fragment. */
#pragma once
#include "core/api/call.h"
#include "core/gl/image.h"

#define RULES_MAX_BUFFERS 16

enum rule {
    RULE_RASTERIZER_DISCARD,
    RULE_CULLING,
    RULE_SCISSOR,
    RULE_ALPHA_TO_COVERAGE,
    RULE_SAMPLE_COVERAGE,
    RULE_SAMPLE_MASK,
    RULE_STENCIL,
    RULE_DEPTH,
    RULE_COUNT
};

/* What glEnable takes for each. */
extern const GLenum rule_switches[RULE_COUNT];

struct box {
    GLint x, y, width, height;
};

struct stencil_face {
    GLenum function, on_fail, on_depth_fail, on_pass;
    GLint reference;
    GLuint value_mask, write_mask;
};

struct rules {
    bool is_on[RULE_COUNT];
    GLenum cull_mode, front_face, depth_function;
    struct box scissor;
    GLbitfield sample_mask;
    struct stencil_face stencil[2]; /* front, back */
    bool writes_depth;
    int buffer_count;
    GLboolean color_masks[RULES_MAX_BUFFERS][4];
};

void rules_read(struct rules *rules);
/* GL_POINTS, GL_LINES or GL_TRIANGLES: what the draw's last stage hands to the rasterizer. */
GLenum rules_primitive(const struct call *draw);
bool rules_cull(const struct rules *rules, GLenum primitive, bool is_front);
/* Whether `value` passes against `stored` under a depth or stencil function. */
bool rules_compare(GLenum function, double value, double stored);
/* What a depth of 1 is in this buffer's own steps, or 0 if it holds floats. */
double rules_depth_steps(const struct image *depth);

/* `corners` is x0, y0, x1, y1, as a blit has them, in either order. */
struct box box_between(const union value corners[4]);

static inline bool box_holds(struct box box, int x, int y) {
    return x >= box.x && y >= box.y && (int64_t)x - box.x < box.width &&
           (int64_t)y - box.y < box.height;
}
