#include "target.h"

#include "annotate.h"

#include <stdio.h>

bool target_init(struct target *target, const char *name, GLenum format, int width, int height) {
    *target = (struct target){.width = width, .height = height};
    glGenTextures(1, &target->texture);
    glBindTexture(GL_TEXTURE_2D, target->texture);
    glTexStorage2D(GL_TEXTURE_2D, 1, format, width, height);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    annotate_label(GL_TEXTURE, target->texture, name);

    GLenum attachment = format == GL_DEPTH_COMPONENT16 ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0;
    glGenFramebuffers(1, &target->framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, attachment, GL_TEXTURE_2D, target->texture, 0);
    annotate_label(GL_FRAMEBUFFER, target->framebuffer, name);
    if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
        fprintf(stderr, "gl_app: cannot render to \"%s\"; it needs EXT_color_buffer_float.\n",
                name);
        return false;
    }
    return true;
}

void target_add_depth(const struct target *target, const char *name) {
    GLuint depth;
    glGenRenderbuffers(1, &depth);
    glBindRenderbuffer(GL_RENDERBUFFER, depth);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_DEPTH_COMPONENT24, target->width, target->height);
    annotate_label(GL_RENDERBUFFER, depth, name);
    glBindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER, depth);
}

void target_bind(const struct target *target) {
    glBindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
    glViewport(0, 0, target->width, target->height);
}
