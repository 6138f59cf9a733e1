// Preloaded under jgfx's library, it is a driver with the imaging subset, on which the program has
// left a colour matrix that swaps red and blue, and a colour table that takes out green.
#define GL_GLEXT_PROTOTYPES
#include <GL/gl.h>
#include <GL/glext.h>
#include <dlfcn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REAL(name) ((__typeof__(name) *)dlsym(RTLD_NEXT, #name))

static GLfloat matrix[16] = {[2] = 1, [5] = 1, [8] = 1, [15] = 1};
static bool has_table = true, is_matrix_chosen;

__attribute__((destructor)) static void tell_state(void) {
    printf("table %d, red to blue %g\n", has_table, matrix[2]);
}

const GLubyte *glGetString(GLenum name) {
    static char *extensions;
    const GLubyte *text = REAL(glGetString)(name);
    if (name != GL_EXTENSIONS || !text) {
        return text;
    }
    if (!extensions && asprintf(&extensions, "GL_ARB_imaging %s", text) < 0) {
        abort();
    }
    return (const GLubyte *)extensions;
}

GLboolean glIsEnabled(GLenum cap) {
    return cap == GL_COLOR_TABLE ? has_table : REAL(glIsEnabled)(cap);
}

void glEnable(GLenum cap) {
    has_table |= cap == GL_COLOR_TABLE;
    if (cap != GL_COLOR_TABLE) {
        REAL(glEnable)(cap);
    }
}

void glDisable(GLenum cap) {
    has_table &= cap != GL_COLOR_TABLE;
    if (cap != GL_COLOR_TABLE) {
        REAL(glDisable)(cap);
    }
}

void glGetFloatv(GLenum pname, GLfloat *params) {
    if (pname == GL_COLOR_MATRIX) {
        memcpy(params, matrix, sizeof matrix);
    } else {
        REAL(glGetFloatv)(pname, params);
    }
}

void glMatrixMode(GLenum mode) {
    is_matrix_chosen = mode == GL_COLOR;
    if (!is_matrix_chosen) {
        REAL(glMatrixMode)(mode);
    }
}

void glLoadMatrixf(const GLfloat *m) {
    if (is_matrix_chosen) {
        memcpy(matrix, m, sizeof matrix);
    } else {
        REAL(glLoadMatrixf)(m);
    }
}

// Mesa's own scales stand in for the stages, so that reads into buffers are spoilt too.
void glReadPixels(GLint x, GLint y, GLsizei width, GLsizei height, GLenum format, GLenum type,
                  GLvoid *pixels) {
    REAL(glPushAttrib)(GL_PIXEL_MODE_BIT);
    REAL(glPixelTransferf)(GL_RED_SCALE, matrix[0]);
    REAL(glPixelTransferf)(GL_GREEN_SCALE, has_table ? 0 : 1);
    REAL(glReadPixels)(x, y, width, height, format, type, pixels);
    REAL(glPopAttrib)();
}
