// OpenGL ES 1.1. Its own calls are looked up, since desktop OpenGL's headers lack them.
#include "draw.h"

#define X(number) ((GLint)((number)*65536))
#define FIXEDS(...) ((const GLint[]){__VA_ARGS__})
#define CALL(function, parameters) ((void(*) parameters)harness_load(#function)) // NOLINT

static void fixed_point_calls_and_arrays(int frame) {
    static const GLint corners[] = {X(-1), X(-1), X(1), X(-1), X(-1), X(1), X(1.25), X(1)};
    static const GLint normals[] = {0, 0, X(1), X(0.6), 0, X(0.8), 0, X(1), 0, 0, X(-0.6), X(0.8)};
    static const GLbyte coordinates[] = {0, 0, 1, 0, 0, 1, 1, -1};
    if (frame == 0 || frame == 6) {
        glMatrixMode(GL_PROJECTION);
        glLoadIdentity();
        CALL(glFrustumx, (GLint, GLint, GLint, GLint, GLint, GLint))
        (X(-1), X(1), X(-1), X(1), X(1), X(9));
        glMatrixMode(GL_MODELVIEW);
        glLoadIdentity();
        CALL(glTranslatex, (GLint, GLint, GLint))(0, 0, X(-2));
        CALL(glLightxv, (GLenum, GLenum, const GLint *))
        (GL_LIGHT0, GL_POSITION, FIXEDS(X(0.2 * frame), X(1), X(2), X(1)));
        CALL(glMaterialxv, (GLenum, GLenum, const GLint *))
        (GL_FRONT_AND_BACK, GL_DIFFUSE, FIXEDS(X(1), X(0.5), X(0.1 * frame), X(1)));
        CALL(glClipPlanef, (GLenum, const GLfloat *))
        (GL_CLIP_PLANE0, (const GLfloat[]){1, 0.1f * frame, 0, 0.7f});
        CALL(glFogx, (GLenum, GLint))(GL_FOG_MODE, frame ? GL_EXP2 : GL_LINEAR);
        CALL(glFogx, (GLenum, GLint))(GL_FOG_END, X(6));
        CALL(glFogx, (GLenum, GLint))(GL_FOG_DENSITY, X(0.2));
        CALL(glTexEnvx, (GLenum, GLenum, GLint))
        (GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE, frame ? GL_MODULATE : GL_ADD);
        CALL(glClearColorx, (GLint, GLint, GLint, GLint))(X(0.25), 0, X(0.1 * frame), X(1));
        glPushMatrix();
    }
    if (frame == 0) {
        glBindTexture(GL_TEXTURE_2D, 7);
        glTexParameteri(GL_TEXTURE_2D, GL_GENERATE_MIPMAP, GL_TRUE);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_LUMINANCE, 64, 64, 0, GL_LUMINANCE, GL_UNSIGNED_BYTE,
                     noise(1));
        CALL(glTexParameterx, (GLenum, GLenum, GLint))
        (GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST_MIPMAP_NEAREST);
        glNormalPointer(GL_FIXED, 0, normals);
        glTexCoordPointer(2, GL_BYTE, 0, coordinates);
        glBindBuffer(GL_ARRAY_BUFFER, 3);
        glBufferData(GL_ARRAY_BUFFER, sizeof corners, corners, GL_STATIC_DRAW);
        glVertexPointer(2, GL_FIXED, 0, NULL);
        const GLenum switches[] = {GL_LIGHTING, GL_LIGHT0, GL_FOG, GL_CLIP_PLANE0, GL_TEXTURE_2D};
        for (int i = 0; i < COUNT(switches); i++) {
            glEnable(switches[i]);
        }
        glEnableClientState(GL_VERTEX_ARRAY);
        glEnableClientState(GL_NORMAL_ARRAY);
        glEnableClientState(GL_TEXTURE_COORD_ARRAY);
    }
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 32, 32, GL_LUMINANCE, GL_UNSIGNED_BYTE, noise(frame));
    CALL(glRotatex, (GLint, GLint, GLint, GLint))(X(9), 0, X(0.5), X(1));
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glDrawElements(GL_TRIANGLES, 3, GL_UNSIGNED_BYTE, "\1\2\3");
    if (frame == 7) {
        glPopMatrix();
    }
}

// The window keeps its pixels, and a texture what was drawn to it. Back faces share the stencil
// settings.
static void es1_framebuffers_and_stencil(int frame) {
    static const GLfloat corners[] = {-1, -1, -1, 1, 1, -1};
    static GLuint framebuffer;
    if (frame == 0) {
        glBindTexture(GL_TEXTURE_2D, 1);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, SIZE, SIZE, 0, GL_RGBA, GL_UNSIGNED_BYTE, noise(1));
        CALL(glGenFramebuffersOES, (GLsizei, GLuint *))(1, &framebuffer);
        CALL(glBindFramebufferOES, (GLenum, GLuint))(GL_FRAMEBUFFER, framebuffer);
        CALL(glFramebufferTexture2DOES, (GLenum, GLenum, GLenum, GLuint, GLint))
        (GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, 1, 0);
        glVertexPointer(2, GL_FLOAT, 0, corners);
        glTexCoordPointer(2, GL_FLOAT, 0, corners);
        glEnableClientState(GL_VERTEX_ARRAY);
        glEnableClientState(GL_TEXTURE_COORD_ARRAY);
        glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
        glEnable(GL_BLEND);
        glColor4f(0.9f, 0.6f, 0.8f, 0.4f);
        glStencilFunc(GL_EQUAL, 0, 1);
        glStencilOp(GL_KEEP, GL_KEEP, GL_INVERT);
        glEnable(GL_STENCIL_TEST);
    }
    glRotatef(20, 0, 0, 1);
    CALL(glBindFramebufferOES, (GLenum, GLuint))(GL_FRAMEBUFFER, framebuffer);
    glDisable(GL_TEXTURE_2D);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    CALL(glBindFramebufferOES, (GLenum, GLuint))(GL_FRAMEBUFFER, 0);
    glClear(GL_STENCIL_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glEnable(GL_TEXTURE_2D);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

static const struct scenario scenarios[] = {
    {"es1_fixed_point", .draw = fixed_point_calls_and_arrays, .context = CONTEXT_ES1},
    {"es1_framebuffers_and_stencil", .draw = es1_framebuffers_and_stencil, .keeps_pixels = true,
     .context = CONTEXT_ES1},
    {0},
};
DESKTOP_THEME(scenarios)
