// Bloom, tone mapping and edge smoothing: from the HDR picture to the window.
#ifndef GL_APP_POST_H
#define GL_APP_POST_H

#include "target.h"

struct post {
    struct target bloom[2], graded, window;
    GLuint highlights, blur, tone_map, smooth_edges; // programs
    GLint blur_stride;
};

bool post_init(struct post *post, int width, int height);
void post_draw(const struct post *post, const struct target *hdr);

#endif
