// Display lists, which GL cannot tell the contents of.
#include "draw.h"
#include <string.h>

static void use_pixels(void) {
    glMatrixMode(GL_PROJECTION);
    glLoadIdentity();
    glOrtho(0, SIZE, 0, SIZE, -1, 1);
    glMatrixMode(GL_MODELVIEW);
}

static void corners(struct box box) {
    for (int i = 0; i < 4; i++) {
        float right = i == 1 || i == 2, top = i > 1;
        glTexCoord2f(right, top);
        glVertex2f(box.x + right * box.width, box.y + top * box.height);
    }
}

static void square(int index, unsigned color) {
    glColor3ub((GLubyte)(color >> 16), (GLubyte)(color >> 8), (GLubyte)color);
    glBegin(GL_QUADS);
    corners(cell(index));
    glEnd();
}

static void compile_square(GLuint list, int index, unsigned color) {
    glNewList(list, GL_COMPILE);
    square(index, color);
    glEndList();
}

static void lists_nested_redefined_and_deleted(int frame) {
    if (frame == 0) {
        use_pixels();
        for (GLuint list = 1; list <= 4; list++)
            compile_square(list, (int)list, frame_color((int)list));
        glNewList(9, GL_COMPILE);
        glCallList(1);
        glPushMatrix();
        glTranslatef(0, 32, 0);
        glCallLists(3, GL_UNSIGNED_SHORT, (GLushort[]){2, 3, 4});
        glPopMatrix();
        glEndList();
        // It calls itself until GL's limit ends that.
        glNewList(10, GL_COMPILE);
        glRectf(0, 62, 0.6f, 64);
        glTranslatef(0.75f, 0, 0);
        glCallList(10);
        glEndList();
    }
    if (frame == 3 || frame == 6)
        compile_square(2, frame, RED);
    if (frame == 4)
        glDeleteLists(3, 1);
    if (frame == 7)
        glDeleteLists(4, 5);
    glCallList(9);
    glCallList(10);
    glLoadIdentity();
}

static void lists_by_base(int frame) {
    if (frame == 0) {
        use_pixels();
        for (GLuint i = 0; i < 12; i++)
            compile_square(300 + i, (int)i, frame_color((int)i));
        glNewList(1, GL_COMPILE);
        glPushAttrib(GL_LIST_BIT);
        glListBase(310);
        glCallLists(1, GL_FLOAT, (GLfloat[]){1});
        glPopAttrib();
        glCallLists(1, GL_BYTE, (GLbyte[]){-1});
        glEndList();
        glListBase(301);
    }
    glCallList(1);
    glCallLists(2, GL_2_BYTES, (GLubyte[]){0, 0, 0, (GLubyte)frame});
    if (frame == 6)
        glListBase(303);
}

static void list_takes_in_arrays(int frame) {
    static GLshort points[8][2];
    static GLubyte indices[] = {4, 5, 6, 255, 1, 7, 3};
    if (frame == 0) {
        use_pixels();
        for (int i = 0; i < 16; i++)
            points[i / 2][i % 2] = noise(3)[i] / 4;
        glVertexPointer(2, GL_SHORT, 0, points);
        GLuint colors = buffer_create(GL_ARRAY_BUFFER, 64, noise(4));
        glColorPointer(4, GL_UNSIGNED_BYTE, 0, at_offset(8));
        glEnableClientState(GL_VERTEX_ARRAY);
        glNewList(1, GL_COMPILE);
        glEnableClientState(GL_COLOR_ARRAY);
        glDrawArrays(GL_TRIANGLES, 1, 3);
        glDrawElements(GL_TRIANGLES, 3, GL_UNSIGNED_BYTE, indices);
        glBegin(GL_TRIANGLES);
        for (int i = 4; i < 7; i++)
            glArrayElement(indices[i]);
        glEnd();
        glEndList();
        memset(points, 0, sizeof points);
        glDeleteBuffers(1, &colors);
    }
    glTranslatef(1, 0, 0);
    glCallList(1);
    glRecti(0, 60, 8, 64);
}

static void list_takes_in_pixels(int frame) {
    if (frame == 0) {
        use_pixels();
        texture_create(GL_TEXTURE_2D);
        glNewList(1, GL_COMPILE);
        glPixelStorei(GL_UNPACK_ROW_LENGTH, 21);
        glPixelStorei(GL_UNPACK_SKIP_PIXELS, 3);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB8, 15, 15, 0, GL_RGB, GL_UNSIGNED_BYTE, noise(1));
        glTexImage2D(GL_PROXY_TEXTURE_2D, 0, GL_RGB8, 8, 8, 0, GL_RGB, GL_UNSIGNED_BYTE, NULL);
        glEnable(GL_TEXTURE_2D);
        square(0, WHITE);
        glDisable(GL_TEXTURE_2D);
        glPixelStorei(GL_UNPACK_LSB_FIRST, 1);
        glRasterPos2i(20, 4);
        glBitmap(11, 9, 0, 0, 14, 0, noise(2));
        buffer_create(GL_PIXEL_UNPACK_BUFFER, 2048, noise(3));
        glDrawPixels(9, 9, GL_RGB, GL_UNSIGNED_BYTE, at_offset(12));
        glEndList();
        glBufferSubData(GL_PIXEL_UNPACK_BUFFER, 0, 2048, noise(4));
        glPixelStorei(GL_UNPACK_SKIP_ROWS, 2);
    }
    glTranslatef(0, 2, 0);
    glCallList(1);
    glDrawPixels(5, 5, GL_RGB, GL_UNSIGNED_BYTE, at_offset((size_t)frame));
}

// Nothing but the list names these objects, and the last of them is large and only bound.
static void list_binds_objects(int frame) {
    if (frame == 0) {
        use_pixels();
        GLuint texture = noise_texture(8, 5);
        GLuint program = program_create(
            "void main() { gl_Position = ftransform(); }",
            "uniform float red;\nvoid main() { gl_FragColor = vec4(red, 0.5, 1, 1); }");
        glUseProgram(0);
        texture_create(GL_TEXTURE_2D);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 512, 512, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
        for (int y = 0; y < 512; y += 8)
            glTexSubImage2D(GL_TEXTURE_2D, 0, 0, y, 512, 8, GL_RGBA, GL_UNSIGNED_BYTE, noise(y));
        glNewList(1, GL_COMPILE);
        glPushAttrib(GL_TEXTURE_BIT);
        glEnable(GL_TEXTURE_2D);
        square(0, WHITE);
        glBindTexture(GL_TEXTURE_2D, texture);
        square(1, WHITE);
        glPopAttrib();
        glUseProgram(program);
        glUniform1f(glGetUniformLocation(program, "red"), 0.7f);
        square(2, WHITE);
        glUseProgram(0);
        glEndList();
    }
    glTranslatef(0, 2, 0);
    glCallList(1);
}

static void lists_hold_half_blocks(int frame) {
    if (frame == 0) {
        use_pixels();
        glNewList(1, GL_COMPILE);
        glColor3f(1, 0, 1);
        glBegin(GL_QUADS);
        corners(cell(0));
        glEndList();
        glNewList(2, GL_COMPILE);
        glColor3f(0, 1, 1);
        corners(cell(1));
        glEndList();
        glNewList(3, GL_COMPILE);
        corners(cell(2));
        glEnd();
        glEndList();
    }
    glCallList(1);
    corners(cell(4 + frame));
    glCallList(2);
    glCallList(3);
    glTranslatef(0, 48, 0);
    glBegin(GL_QUADS);
    glCallList(2);
    glEnd();
    glLoadIdentity();
}

// jgfx must save a texture, which takes calls that the open list must not take in.
static void list_compiled_and_executed_in_each_frame(int frame) {
    static GLuint textures[8];
    for (int i = 0; frame == 0 && i < COUNT(textures); i++)
        textures[i] = noise_texture(4, i);
    use_pixels();
    glEnable(GL_TEXTURE_2D);
    glNewList(1 + (GLuint)frame % 2, GL_COMPILE_AND_EXECUTE);
    glBindTexture(GL_TEXTURE_2D, textures[frame % 8]);
    square(frame % 4, WHITE);
    observe_integer("open list", GL_LIST_INDEX);
    observe_integer("its mode", GL_LIST_MODE);
    observe("is defined", glIsList(1 + (GLuint)frame % 2));
    glNewList(7, GL_COMPILE);
    expect_error(GL_INVALID_OPERATION);
    square(4, YELLOW);
    glEndList();
    glTranslatef(0, 32, 0);
    glCallList(2 - (GLuint)frame % 2);
    glLoadIdentity();
}

// Each list is opened in one frame, closed in the next, and called in the one after.
static void list_open_across_swaps(int frame) {
    if (frame)
        square(8 + frame % 8, BLUE);
    if (frame)
        glEndList();
    use_pixels();
    glClear(GL_COLOR_BUFFER_BIT);
    glCallList((GLuint)frame + 1);
    glNewList((GLuint)frame + 2, GL_COMPILE);
    square(frame % 8, frame_color(frame));
    GLuint buffer = buffer_create(GL_ARRAY_BUFFER, 16, noise(frame));
    glDeleteBuffers(1, &buffer);
}

static void list_from_another_context(int frame) {
    if (frame == 0 || frame == 6) {
        EGLContext other = harness_create_context(harness.context);
        use_pixels();
        harness_make_current(EGL_NO_SURFACE, other);
        compile_square(1, frame, GREEN);
        glFinish();
        harness_make_current(harness.surface, harness.context);
        eglDestroyContext(harness.display, other);
    }
    glCallList(1);
}

// Only a hook can tell that the constant is an integer.
static void list_sets_integer_constant(int frame) {
    if (frame == 0) {
        use_pixels();
        glUseProgram(program_create(
            "#version 330 compatibility\nlayout(location = 4) in ivec4 tint;\nvoid main() {\n"
            "gl_Position = ftransform(); gl_FrontColor = vec4(tint) / 8.0; }",
            "#version 120\nvoid main() { gl_FragColor = gl_Color; }"));
        glVertexAttribI4i(5, 0, 0, 0, 0);
        glNewList(1, GL_COMPILE);
        glVertexAttribI4i(4, 8, 2, 5, 8);
        glEndList();
    }
    if (frame < 3)
        glCallList(1);
    square(frame, WHITE);
}

static void list_takes_in_a_pixel_map(int frame) {
    if (frame == 0) {
        glNewList(1, GL_COMPILE);
        glPixelMapfv(GL_PIXEL_MAP_R_TO_R, 4, (GLfloat[]){1, 0.2f, 0.8f, 0.4f});
        glPixelTransferi(GL_MAP_COLOR, 1);
        glDrawPixels(16, 16, GL_RGB, GL_UNSIGNED_BYTE, noise(1));
        glPixelTransferi(GL_MAP_COLOR, 0);
        glPixelMapfv(GL_PIXEL_MAP_R_TO_R, 1, (GLfloat[]){0});
        glEndList();
    }
    glWindowPos2i(frame, 3);
    glCallList(1);
}

static void list_with_a_failing_call(int frame) {
    if (frame == 0) {
        use_pixels();
        glNewList(1, GL_COMPILE);
        glLineWidth(-1);
        square(3, RED);
        glEndList();
    }
    glCallList(1);
    expect_error(GL_INVALID_VALUE);
}

// A driver merges neighbouring blocks, and what it draws of these then depends on each other.
static void awkward_blocks(int seed) {
    const GLubyte *at = noise(seed);
    glShadeModel(GL_SMOOTH);
    for (int block = 0; block < 12; block++) {
        glBegin((GLenum)(seed + block / 2) % GL_POLYGON + 1);
        for (int i = 0; i < 4 + block % 4; i++, at += 5) {
            if (block % 3 == 0)
                glColor3ubv(at);
            glVertex2f(at[3] / 4.0f, at[4] / 4.0f);
        }
        glEnd();
        if (block % 5 == 4)
            glShadeModel(GL_SMOOTH);
    }
}

static void lists_merge_blocks(int frame) {
    use_pixels();
    for (GLuint list = 1; frame == 0 && list <= 3; list++) {
        glNewList(list, GL_COMPILE);
        glEnable(GL_DEPTH_TEST);
        glDepthFunc(GL_LEQUAL);
        awkward_blocks((int)list);
        glCallList(list == 3 ? 1 : 99);
        awkward_blocks((int)list + 3);
        glDisable(GL_DEPTH_TEST);
        glEndList();
    }
    glCallLists(2, GL_INT, (GLint[]){1 + frame % 3, 1 + frame / 3});
    glRecti(0, 0, 4, 4);
}

static void executed_list_merges_blocks(int frame) {
    use_pixels();
    glCallList(1);
    glNewList(1, GL_COMPILE_AND_EXECUTE);
    awkward_blocks(frame);
    glEndList();
}

// Drivers leave the current colour as it was, which only an array draw does.
static void list_draws_a_color_array(int frame) {
    if (frame == 0) {
        use_pixels();
        glInterleavedArrays(
            GL_C4UB_V2F, 0, (struct {
                GLubyte color[4];
                GLfloat x, y;
            }[]){{{255, 0, 0, 255}, 9, 9}, {{0, 255, 0, 255}, 60, 9}, {{0, 0, 255, 255}, 9, 60}});
        glNewList(1, GL_COMPILE);
        glDrawArrays(GL_TRIANGLES, 0, 3);
        glEndList();
        glDisableClientState(GL_COLOR_ARRAY);
        glDisableClientState(GL_VERTEX_ARRAY);
    }
    glColor3f(1, 1, (float)frame / 8);
    glCallList(1);
    glRecti(0, 0, 8, 8);
}

#define ROW(name)                                                                                  \
    { #name, name, .context = CONTEXT_COMPATIBILITY }

// The draw must fail each time, though jgfx sets such a list aside for one outside a block.
static void array_draw_in_executed_block(int frame) {
    glNewList(1, GL_COMPILE_AND_EXECUTE);
    glBegin(GL_POINTS);
    glDrawArrays(GL_POINTS, 0, 0);
    glEnd();
    glEndList();
    expect_error(GL_INVALID_OPERATION);
    glCallList(1);
    expect_error(GL_INVALID_OPERATION);
    paint(bar(frame), GREEN);
    glUseProgram(0);
}

static const struct scenario scenarios[] = {
    {"array_draw_in_executed_block", .draw = array_draw_in_executed_block,
     .context = CONTEXT_COMPATIBILITY},
    ROW(lists_nested_redefined_and_deleted),
    ROW(lists_by_base),
    ROW(list_takes_in_arrays),
    ROW(list_takes_in_pixels),
    ROW(list_binds_objects),
    ROW(lists_hold_half_blocks),
    ROW(list_compiled_and_executed_in_each_frame),
    {"list_open_across_swaps", list_open_across_swaps, true, .context = CONTEXT_COMPATIBILITY},
    ROW(list_from_another_context),
    ROW(list_sets_integer_constant),
    ROW(list_takes_in_a_pixel_map),
    ROW(list_with_a_failing_call),
    ROW(lists_merge_blocks),
    ROW(executed_list_merges_blocks),
    ROW(list_draws_a_color_array),
    {0},
};
DESKTOP_THEME(scenarios)
