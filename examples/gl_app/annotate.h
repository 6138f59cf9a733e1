// Debug groups and object labels. All of them do nothing where KHR_debug is missing.
#ifndef GL_APP_ANNOTATE_H
#define GL_APP_ANNOTATE_H

#include <GLES3/gl3.h>
#include <GLES2/gl2ext.h>

// Needs a current context.
void annotate_init(void);
void annotate_push(const char *group);
void annotate_pop(void);
void annotate_label(GLenum kind, GLuint object, const char *label);

#endif
