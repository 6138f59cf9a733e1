/* The image that a question is about, known in a way that outlasts a reset of the player. */
#pragma once
#include "replay/analysis/pixel/aliases.h"
#include "replay/query/query.h"

enum plane {
    PLANE_COLOR,
    PLANE_DEPTH,
    PLANE_STENCIL,
    PLANE_COUNT
};

struct subject {
    enum object_kind kind; /* OBJECT_NONE for a window */
    GLuint name;           /* the capture's */
    uint32_t owner;        /* the share group, or the surface */
    int level, layer, width, height, samples;
    enum plane plane;
    GLenum format, type;
    struct bytes aliases;
    const struct alias *alias; /* its own among them, or NULL */
};

/* The subject as the current context has it, with the images that are drawn together with it. */
struct view {
    struct image planes[PLANE_COUNT]; /* one that is missing has no width */
    int draw_buffer;                  /* the one that leads to the colour plane, or -1 */
    bool is_layered;                  /* a shader chooses the layer, or there are several views */
    int layer;                        /* the subject's, as that shader counts */
};

/* Takes the image that the request names where the player is, and describes it in `answer`. With
 * `is_shown`, an attachment is one of the picture that the frame shows. Sets the error. */
bool subject_find(struct workspace *workspace, const struct frame *frame, bool is_shown,
                  struct subject *subject, json_t *answer);
/* The first image of the draw framebuffer, without its aliases. False if there is none. */
bool subject_first_drawn(struct subject *subject, struct player *player);
void subject_finish(struct subject *subject);
/* Whether an object, by the capture's name, now has the subject's storage, as a texture view may.
 * Gives the subject's level and layer in that object, which may lack them. */
bool subject_locate(const struct subject *subject, struct player *player, enum object_kind kind,
                    GLuint name, int *level, int *layer);
/* False unless the subject is part of a complete draw framebuffer. */
bool subject_view_drawn(const struct subject *subject, struct player *player, struct view *view);
/* False if the subject is no object or window that this context has now. */
bool subject_view_alone(const struct subject *subject, struct player *player, struct view *view);
/* The planes that a clear asks for, as glClear names them. */
GLbitfield view_cleared_planes(const struct view *view, const struct call *clear);

static inline GLbitfield plane_bit(enum plane plane) {
    return plane == PLANE_COLOR   ? GL_COLOR_BUFFER_BIT
           : plane == PLANE_DEPTH ? GL_DEPTH_BUFFER_BIT
                                  : GL_STENCIL_BUFFER_BIT;
}
