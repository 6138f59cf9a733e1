// What once replayed otherwise because of a driver's quirk, or of what contexts share.
#include <stdlib.h>

#include "fixed_shapes.h"

static void textures_pushed_after_saving(int frame) {
    glPushAttrib(GL_TEXTURE_BIT);
    if (frame == 0) {
        fixed_begin();
    }
    noise_texture(4, frame);
    glPopAttrib();
    fixed_box(bar(frame));
    GLint level = -1;
    glGetTexParameteriv(GL_TEXTURE_2D_MULTISAMPLE, GL_TEXTURE_MAX_LEVEL, &level);
    observe("the last level of a texture 0", level);
}

static void clear_buffer_on_a_pbuffer(int frame) {
    glClearBufferfv(GL_COLOR, 0, (const GLfloat[]){frame / 10.0f, 0.5f, 0, 1});
    paint(bar(frame), RED);
}

static void window_encodes_srgb(int frame) {
    glEnable(GL_FRAMEBUFFER_SRGB);
    paint(bar(frame), 0x804020);
}

// The deletion makes a seek back go to before the context was made.
static void parameters_of_texture_0(int frame) {
    static GLuint texture;
    if (frame == 0) {
        fixed_begin();
        glEnable(GL_TEXTURE_2D);
        texture = noise_texture(4, 1);
    }
    fixed_box(bar(frame));
    if (frame == RANGE_FIRST) {
        glDeleteTextures(1, &texture);
    }
    if (frame >= RANGE_FIRST) {
        glTexParameterf(GL_TEXTURE_2D, GL_TEXTURE_MIN_LOD, frame);
    }
    fixed_box(cell(frame));
}

static void framebuffer_changed_in_another_context(int frame) {
    static EGLContext other;
    static GLuint framebuffer, textures[2];
    if (frame == 0) {
        other = harness_create_context(harness.context);
        textures[0] = noise_texture(SIZE, 1);
        textures[1] = noise_texture(SIZE, 2);
        glGenFramebuffersEXT(1, &framebuffer);
    }
    glFinish();
    harness_make_current(harness.surface, other);
    glBindFramebufferEXT(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2DEXT(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D,
                              textures[frame % 2], 0);
    glBindFramebufferEXT(GL_FRAMEBUFFER, 0);
    glFinish();
    harness_make_current(harness.surface, harness.context);
    glBindFramebufferEXT(GL_FRAMEBUFFER, framebuffer);
    show_framebuffer(framebuffer);
}

// The second block has other values, which makes Mesa run the first one by halves.
static void materials_compiled_and_executed(int frame) {
    if (frame == 0) {
        fixed_begin();
    }
    glNewList(1, GL_COMPILE_AND_EXECUTE);
    glPushMatrix();
    for (int block = 0; block < 2; block++) {
        glBegin(GL_TRIANGLES);
        for (int corner = 0; corner < 3; corner++) {
            glMaterialfv(GL_FRONT, block ? GL_SHININESS : GL_DIFFUSE,
                         (const GLfloat[]){corner / 2.0f, 0, 1, 1});
            glVertex2i(20 * block + 9 * (corner == 1), frame + 9 * (corner == 2));
        }
        glEnd();
    }
    glPopMatrix();
    glEndList();
}

// Mesa reads the value where the pixel store says, so there the memory holds it too.
static void buffer_cleared_under_a_pixel_store(int frame) {
    static GLuint buffer, values[1024];
    if (frame == 0) {
        buffer = buffer_create(GL_COPY_WRITE_BUFFER, PALETTE_BYTES, noise(1));
        glPixelStorei(GL_UNPACK_SKIP_PIXELS, COUNT(values) - 1);
    }
    values[0] = values[COUNT(values) - 1] = frame_color(frame);
    glClearNamedBufferSubData(buffer, GL_R32UI, 0, 64, GL_RED_INTEGER, GL_UNSIGNED_INT, values);
    show_buffer(buffer, WHOLE);
}

static void subroutines_in_one_program_of_two(int frame) {
    static GLuint program;
    if (frame == 0) {
        program = quad_program(FRAGMENT("subroutine vec4 way(); subroutine uniform way chosen;\n"
                                        "subroutine(way) vec4 only() { return uv.xyxy; }",
                                        "chosen()"));
    }
    paint(cell(frame), RED);
    paint(cell(frame + 4), GREEN);
    quad_draw(program, bar(frame));
    quad_draw(program, cell(15));
}

// It leaves a notice, so it has an image only where a test asks for one.
static void es1_texture_0(int frame) {
    if (frame == 0 && getenv("SCENARIO_IMAGE")) {
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB, 4, 4, 0, GL_RGB, GL_UNSIGNED_BYTE, noise(1));
    }
}

static const struct scenario scenarios[] = {
    FIXED_SCENARIO(textures_pushed_after_saving),
    {"clear_buffer_on_a_pbuffer", .draw = clear_buffer_on_a_pbuffer},
    {"window_encodes_srgb", .draw = window_encodes_srgb},
    FIXED_SCENARIO(parameters_of_texture_0),
    FIXED_SCENARIO(framebuffer_changed_in_another_context),
    FIXED_SCENARIO(materials_compiled_and_executed),
    {"buffer_cleared_under_a_pixel_store", .draw = buffer_cleared_under_a_pixel_store},
    {"subroutines_in_one_program_of_two", .draw = subroutines_in_one_program_of_two},
    {"es1_texture_0", .draw = es1_texture_0, .context = CONTEXT_ES1},
    {0},
};
DESKTOP_THEME(scenarios)
