// The shadow pass and the lit HDR pass.
#ifndef GL_APP_LIGHTING_H
#define GL_APP_LIGHTING_H

#include "scene.h"
#include "target.h"

struct object_program {
    GLuint name;
    GLint model, copy_angle, tint, metal; // uniform locations
};

struct lighting {
    struct target shadow_map, hdr;
    struct object_program shadow, surface, lamp;
    GLuint sky_program, frame_uniforms;
};

bool lighting_init(struct lighting *lighting, int width, int height);
// Leaves the picture in lighting->hdr.
void lighting_draw(const struct lighting *lighting, const struct scene *scene);

#endif
