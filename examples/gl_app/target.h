// A framebuffer with one texture that later passes sample.
#ifndef GL_APP_TARGET_H
#define GL_APP_TARGET_H

#include <GLES3/gl3.h>
#include <stdbool.h>

struct target {
    GLuint framebuffer, texture;
    int width, height;
};

// `format` is a colour format or GL_DEPTH_COMPONENT16. Leaves both objects bound. Fails, with a
// message, if the driver cannot render to it.
bool target_init(struct target *target, const char *name, GLenum format, int width, int height);
void target_add_depth(const struct target *target, const char *name);
void target_bind(const struct target *target);

#endif
