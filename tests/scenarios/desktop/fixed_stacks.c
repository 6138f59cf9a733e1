// Stacks that are open as the frames begin, and raster operations.
#include "fixed_shapes.h"

static void matrices_left_pushed(int frame) {
    if (frame == 0) {
        fixed_begin();
        noise_texture(4, 1);
        glEnable(GL_TEXTURE_2D);
    }
    const GLenum modes[] = {GL_TEXTURE, GL_PROJECTION, GL_MODELVIEW};
    for (int i = 0; i < COUNT(modes); i++) {
        glMatrixMode(modes[i]);
        if (frame >= 1 && frame < 4) {
            glPushMatrix();
            glMultTransposeMatrixd(
                (const GLdouble[]){0.9, 0.1, 0, 2, 0, 0.9, 0, 1 + i, 0, 0, 1, 0, 0, 0, 0, 1});
        }
        fixed_box(cell(5 * i));
        if (frame >= 5 && frame < 8) {
            glPopMatrix();
            // Mesa 22 ignores a texture matrix that a pop has uncovered, until a unit changes.
            glActiveTexture(GL_TEXTURE1);
            glActiveTexture(GL_TEXTURE0);
        }
    }
    glPushMatrix();
    glTranslatef(frame, 0, 0);
    fixed_box(cell(12));
    glPopMatrix();
    observe_floats("modelview", GL_MODELVIEW_MATRIX, 16);
    observe_integer("depth", GL_TEXTURE_STACK_DEPTH);
}

// Each level has another mask, and the state that it leaves out must stay as it is.
static void attributes_left_pushed(int frame) {
    static const GLbitfield masks[] = {GL_ALL_ATTRIB_BITS, GL_CURRENT_BIT | GL_SCISSOR_BIT,
                                       GL_TEXTURE_BIT | GL_ENABLE_BIT};
    if (frame == 0) {
        fixed_begin();
        glEnable(GL_TEXTURE_2D);
    }
    if (frame >= 1 && frame < 4) {
        glPushAttrib(masks[frame - 1]);
    }
    if (frame == 3) {
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
    }
    if (frame < 4) {
        glActiveTexture(GL_TEXTURE0 + frame / 3);
        noise_texture(4, frame);
        fixed_color(frame_color(frame));
        glWindowPos2i(5 * frame, 50);
        glScissor(0, 0, SIZE - 6 * frame, SIZE);
        (frame % 2 ? glEnable : glDisable)(GL_SCISSOR_TEST);
        glPixelZoom(1 + frame, 1);
    }
    fixed_box(bar(9));
    if (frame >= 5 && frame < 8) {
        glPopAttrib();
    }
    fixed_box(bar(frame % 9));
    glDrawPixels(4, 4, GL_RGB, GL_UNSIGNED_BYTE, noise(frame));
    observe_integer("depth", GL_ATTRIB_STACK_DEPTH);
    observe_floats("color", GL_CURRENT_COLOR, 4);
}

// Seeks land between a push and its pop, and the pop of a level with a window's draw buffer fails
// while a framebuffer is bound.
static void attributes_pushed_around_draws(int frame) {
    static GLuint framebuffer;
    if (frame == 0) {
        fixed_begin();
        framebuffer = framebuffer_create();
        attach_texture(GL_COLOR_ATTACHMENT0, GL_RGBA8);
        glBindFramebuffer(GL_FRAMEBUFFER, 0);
        noise_texture(4, 1);
    }
    for (int i = 0; i < 4; i++) {
        glPushAttrib(i % 2 ? GL_ALL_ATTRIB_BITS : GL_ENABLE_BIT | GL_TRANSFORM_BIT);
        fixed_color(frame_color(frame + i));
        (i % 2 ? glDisable : glEnable)(GL_TEXTURE_2D);
        glMatrixMode(i % 2 ? GL_MODELVIEW : GL_TEXTURE);
        fixed_box(cell(i));
    }
    for (int i = 0; i < 4; i++) {
        glPopAttrib();
        glTranslatef(0.25f, 0, 0);
        fixed_box(cell(4 + i));
    }
    glPushAttrib(GL_ALL_ATTRIB_BITS);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    fixed_color(RED);
    glPopAttrib();
    observe("error", glGetError());
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    fixed_box(cell(8));
}

// The rectangle relies on the colour that the pop brings back.
static void color_popped_after_block(int frame) {
    if (frame == 0) {
        fixed_begin();
    }
    glColor3f(0, 1, 0);
    glPushAttrib(GL_CURRENT_BIT);
    glBegin(GL_TRIANGLES);
    glColor3f(1, 0, 0);
    glVertex2i(2, 40);
    glVertex2i(30 + frame, 40);
    glVertex2i(2, 60);
    glEnd();
    glPopAttrib();
    glRecti(2, 2, 30, 30);
}

// One list pushes and another pops, and a pop within a block does nothing.
static void stacks_in_lists_and_blocks(int frame) {
    if (frame == 0) {
        fixed_begin();
        glNewList(1, GL_COMPILE);
        glPushAttrib(GL_CURRENT_BIT);
        glPushMatrix();
        glTranslatef(9, 3, 0);
        fixed_color(RED);
        glEndList();
        glNewList(2, GL_COMPILE);
        glPopMatrix();
        glPopAttrib();
        glEndList();
        glPushAttrib(GL_ALL_ATTRIB_BITS);
    }
    fixed_color(frame_color(frame));
    glCallList(1);
    glBegin(GL_POINTS);
    glPopAttrib();
    glEnd();
    expect_error(GL_INVALID_OPERATION);
    fixed_box(cell(0));
    glCallList(2);
    fixed_box(cell(frame));
}

static void client_attributes_left_pushed(int frame) {
    static const GLshort corners[] = {2, 2, 30, 2, 2, 30, 34, 34, 60, 34, 60, 60};
    if (frame == 0) {
        fixed_begin();
        buffer_create(GL_ARRAY_BUFFER, sizeof corners, corners);
        glVertexPointer(2, GL_SHORT, 0, NULL);
        glEnableClientState(GL_VERTEX_ARRAY);
        glPixelStorei(GL_UNPACK_SKIP_PIXELS, 3);
        glPushClientAttrib(GL_CLIENT_ALL_ATTRIB_BITS);
        glBindBuffer(GL_ARRAY_BUFFER, 0);
        glVertexPointer(2, GL_SHORT, 0, corners + 6);
        glColorPointer(3, GL_UNSIGNED_BYTE, 0, "\xff\x20\x20\x20\xff\x20\x20\x20\xff");
        glEnableClientState(GL_COLOR_ARRAY);
        glPixelStorei(GL_UNPACK_SKIP_PIXELS, 0);
    }
    if (frame == 6) {
        glPopClientAttrib();
    }
    fixed_color(frame_color(frame));
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glPushClientAttrib(GL_CLIENT_VERTEX_ARRAY_BIT);
    glDisableClientState(GL_COLOR_ARRAY);
    glDrawArrays(GL_LINE_LOOP, 0, 3);
    glPopClientAttrib();
    glWindowPos2i(5, 45);
    glDrawPixels(8, 8, GL_RGBA, GL_UNSIGNED_BYTE, noise(1));
    observe_integer("depth", GL_CLIENT_ATTRIB_STACK_DEPTH);
}

static void primitive_restart_left_pushed(int frame) {
    static const GLshort corners[] = {2, 2, 30, 2, 2, 30, 34, 34, 60, 34, 60, 60, 5, 60};
    if (frame == 0) {
        fixed_begin();
        glVertexPointer(2, GL_SHORT, 0, corners);
        glEnableClientState(GL_VERTEX_ARRAY);
        glEnable(GL_PRIMITIVE_RESTART);
        glPrimitiveRestartIndex(6);
        glPushClientAttrib(GL_CLIENT_VERTEX_ARRAY_BIT);
        glPrimitiveRestartIndex(1);
    }
    if (frame == 6) {
        glPopClientAttrib();
    }
    fixed_color(frame_color(frame));
    glDrawElements(GL_TRIANGLE_STRIP, 7, GL_UNSIGNED_BYTE, (const GLubyte[]){0, 1, 2, 6, 3, 4, 5});
}

// The position keeps the colour, the depth and the coordinates that it was given, and moves on.
static void raster_position_set_long_ago(int frame) {
    if (frame == 0) {
        fixed_begin();
        noise_texture(4, 1);
        glDepthRange(0.25, 0.75);
        glEnable(GL_DEPTH_TEST);
        fixed_color(YELLOW);
        glTexCoord2f(0.6f, 0.3f);
        glRasterPos3f(1.25f, 20.5f, 10);
        fixed_color(BLUE);
    }
    fixed_box((struct box){0, 0, SIZE, 26, 0});
    for (int i = 0; i < 3; i++) {
        glBitmap(2, 12, 0, 0, 2.25f, 0.5f, noise(i));
    }
    glEnable(GL_TEXTURE_2D);
    glDrawPixels(4, 9, GL_RGBA, GL_UNSIGNED_BYTE, noise(2));
    glDisable(GL_TEXTURE_2D);
    observe_floats("position", GL_CURRENT_RASTER_POSITION, 4);
}

static void raster_position_left_invalid(int frame) {
    if (frame == 0) {
        glRasterPos2f(5, 0);
    }
    glDrawPixels(8, 8, GL_RGBA, GL_UNSIGNED_BYTE, noise(1));
    if (frame == 6) {
        glRasterPos2f(0, 0);
    }
    glBitmap(8, 8, 0, 0, 3, 0, noise(2));
}

static void pixel_transfers_and_copies(int frame) {
    if (frame == 0) {
        fixed_begin();
        glPixelMapfv(GL_PIXEL_MAP_R_TO_R, 2, (const GLfloat[]){1, 0.25f});
        glPixelMapusv(GL_PIXEL_MAP_G_TO_G, 4, (const GLushort[]){0, 30000, 65535, 9000});
        glPixelMapuiv(GL_PIXEL_MAP_S_TO_S, 2, (const GLuint[]){0, 7});
        buffer_create(GL_PIXEL_UNPACK_BUFFER, 1024, noise(1));
        glPixelZoom(2, -1.5f);
        glPixelTransferi(GL_MAP_STENCIL, GL_TRUE);
    }
    glPixelTransferi(GL_MAP_COLOR, GL_TRUE);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 at_offset(4 * (size_t)frame));
    glPixelTransferi(GL_MAP_COLOR, GL_FALSE);
    glEnable(GL_TEXTURE_2D);
    fixed_box(cell(7));
    glDisable(GL_TEXTURE_2D);
    glPixelTransferf(GL_GREEN_BIAS, 0.1f * frame);
    glWindowPos2i(2, 20);
    glDrawPixels(8, 8, GL_BGRA, GL_UNSIGNED_BYTE, at_offset(4 * (size_t)frame));
    glWindowPos2i(30, 20);
    glCopyPixels(2, 10, 12, 8, GL_COLOR);
    glPixelTransferf(GL_GREEN_BIAS, 0);
    glWindowPos2i(2, 60);
    glDrawPixels(16, 16, GL_STENCIL_INDEX, GL_UNSIGNED_BYTE, NULL);
    glEnable(GL_STENCIL_TEST);
    glStencilFunc(GL_EQUAL, 7, 0xff);
    fixed_box(WHOLE);
    glDisable(GL_STENCIL_TEST);
}

static const struct scenario scenarios[] = {
    FIXED_SCENARIO(matrices_left_pushed),
    FIXED_SCENARIO(attributes_left_pushed),
    FIXED_SCENARIO(attributes_pushed_around_draws),
    FIXED_SCENARIO(color_popped_after_block),
    FIXED_SCENARIO(stacks_in_lists_and_blocks),
    FIXED_SCENARIO(client_attributes_left_pushed),
    FIXED_SCENARIO(primitive_restart_left_pushed),
    FIXED_SCENARIO(raster_position_set_long_ago),
    FIXED_SCENARIO(raster_position_left_invalid),
    FIXED_SCENARIO(pixel_transfers_and_copies),
    {0},
};
DESKTOP_THEME(scenarios)
