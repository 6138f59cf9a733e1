/* The state that decides what becomes of a fragment. */
#pragma once
#include "core/api/call.h"
#include "core/gl/image.h"

#define RULES_MAX_BUFFERS 16
#define RULES_MAX_VIEWPORTS 16

/* The first four decide which fragments a primitive makes. The rest turn fragments away, in the
 * order in which GL applies them. */
enum rule {
    RULE_CLIP_DISTANCES, /* which are also the compatibility profile's clip planes */
    RULE_POLYGON_MODE,
    RULE_POLYGON_STIPPLE,
    RULE_LINE_STIPPLE,
    RULE_RASTERIZER_DISCARD,
    RULE_CULLING,
    RULE_SCISSOR,
    RULE_WINDOW_RECTANGLES,
    RULE_ALPHA_TO_COVERAGE,
    RULE_SAMPLE_COVERAGE,
    RULE_SAMPLE_MASK,
    RULE_ALPHA_TEST,
    RULE_DEPTH_BOUNDS,
    RULE_STENCIL,
    RULE_DEPTH,
    RULE_COUNT
};

/* Sets of rules: one, and one with all after it. */
#define RULE_BIT(rule) (1u << (rule))
#define RULES_FROM(rule) (RULE_BIT(RULE_COUNT) - RULE_BIT(rule))

/* What glEnable takes for each: for the first clip distance, and 0 for those with no switch. */
extern const GLenum rule_switches[RULE_COUNT];

struct box {
    GLint x, y, width, height;
};

#define BOX_EVERYWHERE ((struct box){0, 0, INT32_MAX, INT32_MAX})

struct stencil_face {
    GLenum function, on_fail, on_depth_fail, on_pass;
    GLint reference;
    GLuint value_mask, write_mask;
};

struct blending {
    GLenum equation, source, target, alpha_equation, alpha_source, alpha_target;
};

struct rules {
    enum gl_profile profile;
    bool is_on[RULE_COUNT];
    unsigned clip_distances; /* a bit for each that is on */
    bool clamps_depth, is_depth_from_zero;
    GLenum cull_mode, front_face, depth_function;
    GLenum polygon_modes[2]; /* front, back */
    GLenum alpha_function;
    float alpha_reference;
    GLenum logic_op;     /* 0 if there is none; one that is on takes the place of blending */
    struct box viewport; /* the first */
    int viewport_count;
    struct box scissors[RULES_MAX_VIEWPORTS]; /* BOX_EVERYWHERE where the test is off */
    GLbitfield sample_mask;
    struct stencil_face stencil[2]; /* front, back */
    /* EXT_stencil_two_side gives the second, and may have sent the plain queries to it. */
    bool has_own_back_stencil, selects_back_stencil;
    bool writes_depth;
    int buffer_count;
    GLboolean color_masks[RULES_MAX_BUFFERS][4];
    unsigned blends; /* a bit for each buffer */
};

/* Only a draw whose shaders choose among the viewports needs them all. */
void rules_read(struct rules *rules, bool reads_all_viewports);
struct blending rules_blending(int buffer);
/* Asks about an image of the draw framebuffer. For a window too, `attachment` is a draw buffer,
 * GL_DEPTH_ATTACHMENT or GL_STENCIL_ATTACHMENT. */
GLint target_parameter(GLenum attachment, GLenum pname);
bool target_has_depth(void);
bool target_has_stencil(void);
/* Whether the window rectangles, which are read anew, keep a pixel from being written. */
bool rules_exclude(const struct rules *rules, int x, int y);
/* A bit for each side of the view that a position lies beyond: left, right, below, above, near and
 * far. */
unsigned rules_outside(const struct rules *rules, const float position[4]);
/* GL_POINTS, GL_LINES or GL_TRIANGLES: what the draw's last stage hands to the rasterizer. Polygons
 * count as triangles, and the pixels of a bitmap or an image as points. */
GLenum rules_primitive(const struct call *draw);
/* Those of the first four rules that bear on a draw on the desktop, as a set. */
unsigned rules_shaping(const struct rules *rules, const struct call *draw);
bool rules_cull(const struct rules *rules, GLenum primitive, bool is_front);
/* Whether `value` passes against `stored` under a depth or stencil function. */
bool rules_compare(GLenum function, double value, double stored);
/* What a depth of 1 is in this buffer's own steps, or 0 if it holds floats. */
double rules_depth_steps(const struct image *depth);

static inline int primitive_corners(GLenum primitive) {
    return primitive == GL_POINTS ? 1 : primitive == GL_LINES ? 2 : 3;
}

/* `corners` is x0, y0, x1, y1, as a blit has them, in either order. */
struct box box_between(const union value corners[4]);
struct box box_intersect(struct box a, struct box b);

static inline bool box_holds(struct box box, int x, int y) {
    return x >= box.x && y >= box.y && (int64_t)x - box.x < box.width &&
           (int64_t)y - box.y < box.height;
}
