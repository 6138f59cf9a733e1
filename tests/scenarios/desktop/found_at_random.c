// What random compatibility programs once showed to replay otherwise, cut down.
#include <string.h>

#include "fixed_shapes.h"

static const GLfloat corners[][2] = {{-0.9f, -0.9f}, {0.9f, -0.8f}, {0, 0.9f}};

static void texture_remade_between_push_and_pop(int frame) {
    const GLuint name = 700;
    if (frame == 0) {
        fixed_begin();
        glEnable(GL_TEXTURE_2D);
    }
    glBindTexture(GL_TEXTURE_2D, name);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glPushAttrib(GL_TEXTURE_BIT);
    glDeleteTextures(1, &name);
    glBindTexture(GL_TEXTURE_2D, name);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 4, 4, 0, GL_RGBA, GL_UNSIGNED_BYTE, noise(frame));
    glPopAttrib();
    fixed_box(bar(frame));
}

static void vertex_array_popped_from_earlier(int frame) {
    if (frame == 0) {
        GLuint array;
        glGenVertexArrays(1, &array);
        glBindVertexArray(array);
        buffer_create(GL_ARRAY_BUFFER, sizeof corners, corners);
        glVertexPointer(2, GL_FLOAT, 0, NULL);
        glEnableClientState(GL_VERTEX_ARRAY);
        glPushClientAttrib(GL_CLIENT_VERTEX_ARRAY_BIT);
        glDisableClientState(GL_VERTEX_ARRAY);
        glColorPointer(3, GL_UNSIGNED_BYTE, 0, NULL);
        glEnableClientState(GL_COLOR_ARRAY);
    }
    if (frame == RANGE_FIRST + 1) {
        glPopClientAttrib();
    }
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

// On Mesa, the material stays green.
static void color_popped_while_a_material_follows_it(int frame) {
    if (frame == 0) {
        fixed_begin();
        glEnable(GL_LIGHTING);
        glEnable(GL_COLOR_MATERIAL);
        fixed_color(RED);
        glWindowPos2i(1, 1);
        glPushAttrib(GL_CURRENT_BIT);
        fixed_color(GREEN);
        fixed_box(cell(0));
        glPopAttrib();
    }
    fixed_box(bar(frame));
    observe_floats("color", GL_CURRENT_COLOR, 4);
}

// Mesa textures them by the current coordinates, not by the raster position's.
static void pixels_drawn_under_texturing(int frame) {
    if (frame == 0) {
        noise_texture(4, 1);
        glEnable(GL_TEXTURE_2D);
        glTexCoord2f(0.6f, 0.9f);
        observe_floats("coordinates", GL_CURRENT_TEXTURE_COORDS, 4);
    }
    if (frame >= RANGE_FIRST) {
        glDrawPixels(8, 8, GL_RGB, GL_UNSIGNED_BYTE, noise(frame));
    }
}

// Mesa draws a list's bitmap at once, but the first plain one under the state of the second.
static void state_changed_between_bitmaps(int frame) {
    if (frame == 0) {
        glNewList(1, GL_COMPILE);
        glBitmap(8, 8, 0, 0, 9, 0, noise(1));
        glEndList();
    }
    glWindowPos2i(2, 5 * frame);
    for (int i = 0; i < 4; i++) {
        glColorMask(i % 2, GL_TRUE, GL_TRUE, GL_TRUE);
        if (i < 2) {
            glCallList(1);
        } else {
            glBitmap(8, 8, 0, 0, 9, 0, noise(2));
        }
    }
}

// Mesa's pop loses to that colour, unless it has been asked for.
static void color_set_before_a_clear_and_a_pop(int frame) {
    if (frame == 0) {
        fixed_begin();
    }
    glPushAttrib(GL_CURRENT_BIT);
    fixed_color(frame_color(frame));
    glClear(GL_DEPTH_BUFFER_BIT);
    glPopAttrib();
    fixed_box(bar(frame));
}

// A query and a new list each make Mesa take that colour in, and then the pop works.
static void color_taken_in_before_a_pop(int frame) {
    if (frame == 0) {
        fixed_begin();
    }
    glPushAttrib(GL_CURRENT_BIT);
    fixed_color(frame_color(frame));
    if (frame % 2) {
        observe_floats("color", GL_CURRENT_COLOR, 4);
    } else {
        glNewList(1, GL_COMPILE);
        glEndList();
    }
    glPopAttrib();
    fixed_box(bar(frame));
}

// Mesa gives each vertex its own colour.
static void listed_attribute_with_a_divisor(int frame) {
    if (frame == 0) {
        glUseProgram(
            program_create("#version 430 compatibility\n"
                           "layout(location = 6) in vec4 color;\n"
                           "void main() { gl_Position = gl_Vertex; gl_FrontColor = color; }",
                           "void main() { gl_FragColor = gl_Color; }"));
        glVertexPointer(2, GL_FLOAT, 0, corners);
        glEnableClientState(GL_VERTEX_ARRAY);
        glVertexAttribPointer(6, 4, GL_UNSIGNED_BYTE, GL_TRUE, 0, noise(1));
        glVertexAttribDivisor(6, 1);
        glEnableVertexAttribArray(6);
        glNewList(1, GL_COMPILE);
        glDrawArrays(GL_TRIANGLES, 0, 3);
        glEndList();
    }
    glCallList(1);
}

// Mesa leaves the last vertex's colour current.
static void arrays_compiled_and_executed(int frame) {
    glVertexPointer(2, GL_FLOAT, 0, corners);
    glColorPointer(3, GL_UNSIGNED_BYTE, 0, noise(frame));
    glEnableClientState(GL_VERTEX_ARRAY);
    glEnableClientState(GL_COLOR_ARRAY);
    glNewList(1, GL_COMPILE_AND_EXECUTE);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glEndList();
    glRectf(-1, 0.5f, -0.5f, 1);
}

// Mesa 22 executes only the second setting.
static void settings_compiled_and_executed(int frame) {
    glShadeModel(GL_FLAT);
    glNewList(1, GL_COMPILE_AND_EXECUTE);
    glColorMaski(0, GL_TRUE, GL_FALSE, GL_TRUE, GL_TRUE);
    glProvokingVertex(GL_FIRST_VERTEX_CONVENTION);
    glEndList();
    glBegin(GL_TRIANGLES);
    for (int corner = 0; corner < COUNT(corners); corner++) {
        fixed_color(frame_color(frame + corner));
        glVertex2fv(corners[corner]);
    }
    glEnd();
}

// On Mesa 22 the list fails while that buffer is bound.
static void listed_pixel_map_under_a_buffer(int frame) {
    static GLuint buffer;
    if (frame == 0) {
        glNewList(1, GL_COMPILE);
        glPixelMapfv(GL_PIXEL_MAP_R_TO_R, 1, (const GLfloat[]){1});
        glEndList();
        buffer = buffer_create(GL_PIXEL_UNPACK_BUFFER, PALETTE_BYTES, noise(1));
    }
    glCallList(1);
    observe("error", glGetError());
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer);
    glPixelTransferi(GL_MAP_COLOR, GL_TRUE);
    glDrawPixels(8, 8, GL_RGB, GL_UNSIGNED_BYTE, NULL);
    glPixelTransferi(GL_MAP_COLOR, GL_FALSE);
}

static void assembly_beside_a_fragment_shader(int frame) {
    static const char text[] = "!!ARBvp1.0 MOV result.position, vertex.position;\n"
                               "MOV result.color, vertex.attrib[6]; END";
    if (frame == 0) {
        GLuint program = glCreateProgram();
        program_attach(program, GL_FRAGMENT_SHADER, "void main() { gl_FragColor = gl_Color; }");
        program_link(program);
        glUseProgram(program);
        glBindProgramARB(GL_VERTEX_PROGRAM_ARB, 1);
        glProgramStringARB(GL_VERTEX_PROGRAM_ARB, GL_PROGRAM_FORMAT_ASCII_ARB, strlen(text), text);
        glEnable(GL_VERTEX_PROGRAM_ARB);
        glEnableClientState(GL_VERTEX_ARRAY);
        glEnableVertexAttribArray(6);
    }
    glVertexPointer(2, GL_FLOAT, 0, corners);
    glVertexAttribPointer(6, 4, GL_UNSIGNED_BYTE, GL_TRUE, 0, noise(frame));
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

// Mesa skips no image where it converts the pixels.
static void cube_faces_after_a_skipped_image(int frame) {
    static GLuint texture;
    if (frame == 0) {
        fixed_begin();
        texture = texture_create(GL_TEXTURE_CUBE_MAP);
        glTexStorage2D(GL_TEXTURE_CUBE_MAP, 1, GL_RGBA16, 4, 4);
        glEnable(GL_TEXTURE_CUBE_MAP);
        glPixelStorei(GL_UNPACK_SKIP_IMAGES, 1);
    }
    glTextureSubImage3D(texture, 0, 0, 0, 0, 4, 4, 6, GL_RGB, GL_UNSIGNED_BYTE, noise(frame));
    fixed_box(bar(frame));
}

// Mesa 22 applies the transfer of the latest pixel call to the value.
static void texture_cleared_under_a_pixel_transfer(int frame) {
    static GLuint texture, other;
    if (frame == 0) {
        fixed_begin();
        other = noise_texture(4, 2);
        texture = noise_texture(4, 1);
        glEnable(GL_TEXTURE_2D);
    }
    glPixelTransferf(GL_RED_BIAS, 0.5f);
    glCopyPixels(0, 0, 1, 1, GL_COLOR);
    // Saving this one makes jgfx read pixels.
    glBindTexture(GL_TEXTURE_2D, other);
    glBindTexture(GL_TEXTURE_2D, texture);
    glClearTexImage(texture, 0, GL_RGBA, GL_FLOAT, (const GLfloat[]){0, frame / 9.0f, 1, 1});
    glPixelTransferf(GL_RED_BIAS, 0);
    fixed_box(bar(frame));
}

// Mesa draws all three with the first one's material.
static void materials_between_blocks_under_a_shader(int frame) {
    if (frame == 0) {
        fixed_begin();
        glUseProgram(program_create("void main() { gl_Position = ftransform(); }",
                                    "void main() { gl_FragColor = gl_FrontMaterial.diffuse; }"));
    }
    fixed_box(cell(0));
    glMaterialfv(GL_FRONT, GL_DIFFUSE, (const GLfloat[]){frame / 9.0f, frame % 2, 1, 1});
    fixed_box(cell(1));
    fixed_box(cell(2));
}

// Mesa 22 applies no transfer to the value, as no pixel call has come since that one was set.
static void texture_cleared_after_a_new_transfer(int frame) {
    static GLuint texture;
    if (frame == 0) {
        fixed_begin();
        texture = noise_texture(4, 1);
        glEnable(GL_TEXTURE_2D);
    }
    glCopyPixels(0, 0, 1, 1, GL_COLOR);
    glPixelTransferf(GL_RED_BIAS, 0.5f);
    fixed_box(cell(0));
    glClearTexImage(texture, 0, GL_RGBA, GL_FLOAT, (const GLfloat[]){0, frame / 9.0f, 1, 1});
    glPixelTransferf(GL_RED_BIAS, 0);
    fixed_box(bar(frame));
}

// Mesa skips that pixel only in the list.
static void uploads_that_skip_under_a_pixel_transfer(int frame) {
    if (frame == 0) {
        fixed_begin();
        noise_texture(4, 1);
        glEnable(GL_TEXTURE_2D);
        glPixelStorei(GL_UNPACK_SKIP_PIXELS, 1);
        glNewList(1, GL_COMPILE);
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 4, 2, GL_RGBA, GL_UNSIGNED_BYTE, noise(2));
        glEndList();
    }
    glPixelTransferf(GL_RED_SCALE, 0.5f);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 4, 4, GL_RGBA, GL_UNSIGNED_BYTE, noise(frame));
    glCallList(1);
    glPixelTransferf(GL_RED_SCALE, 1);
    fixed_box(bar(frame));
}

static void colored_blocks_beside_a_list(int frame) {
    if (frame == 0) {
        fixed_begin();
        glNewList(1, GL_COMPILE);
        fixed_box(cell(15));
        glEndList();
    }
    for (int block = 0; block < 2; block++) {
        glBegin(GL_POINTS);
        glColor3f(block, frame / 8.0f, 0);
        glVertex2i(frame, block);
        glEnd();
    }
    glCallList(1);
}

static const struct scenario scenarios[] = {
    FIXED_SCENARIO(texture_remade_between_push_and_pop),
    FIXED_SCENARIO(vertex_array_popped_from_earlier),
    FIXED_SCENARIO(color_popped_while_a_material_follows_it),
    FIXED_SCENARIO(pixels_drawn_under_texturing),
    FIXED_SCENARIO(state_changed_between_bitmaps),
    FIXED_SCENARIO(color_set_before_a_clear_and_a_pop),
    FIXED_SCENARIO(color_taken_in_before_a_pop),
    FIXED_SCENARIO(listed_attribute_with_a_divisor),
    FIXED_SCENARIO(arrays_compiled_and_executed),
    FIXED_SCENARIO(settings_compiled_and_executed),
    FIXED_SCENARIO(listed_pixel_map_under_a_buffer),
    FIXED_SCENARIO(assembly_beside_a_fragment_shader),
    FIXED_SCENARIO(cube_faces_after_a_skipped_image),
    FIXED_SCENARIO(texture_cleared_under_a_pixel_transfer),
    FIXED_SCENARIO(materials_between_blocks_under_a_shader),
    FIXED_SCENARIO(texture_cleared_after_a_new_transfer),
    FIXED_SCENARIO(uploads_that_skip_under_a_pixel_transfer),
    FIXED_SCENARIO(colored_blocks_beside_a_list),
    {0},
};
DESKTOP_THEME(scenarios)
