// Blocks between glBegin and glEnd, and the fixed-function vertex arrays.
#include "draw.h"
#include <pthread.h>
#include <sys/mman.h>

static void use_pixels(void) {
    glMatrixMode(GL_PROJECTION);
    glLoadIdentity();
    glOrtho(0, SIZE, 0, SIZE, -1, 1);
    glMatrixMode(GL_MODELVIEW);
}

static void corners(struct box box) {
    glVertex2f(box.x, box.y);
    glVertex3d(box.x + box.width, box.y, 0);
    glVertex2sv((GLshort[]){(GLshort)(box.x + box.width), (GLshort)(box.y + box.height)});
    glVertex4i((GLint)box.x, (GLint)(box.y + box.height), 0, 1);
}

static void square(int index) {
    glBegin(GL_QUADS);
    corners(cell(index));
    glEnd();
}

// Each square starts with what the block before it left, which for the first is in the last frame.
static void values_carry_over_blocks(int frame) {
    if (frame == 0) {
        use_pixels();
        noise_texture(8, 1);
    }
    for (int i = 0; i < 4; i++) {
        glBegin(GL_QUADS);
        corners(cell(i));
        glColor3ub((GLubyte)(frame * 30), (GLubyte)(i * 60), 200);
        glTexCoord2d(frame / 8.0, i / 4.0);
        glEnd();
    }
    glEnable(GL_TEXTURE_2D);
    glBegin(GL_TRIANGLES);
    glVertex2f(0, 16);
    glColorP4ui(GL_UNSIGNED_INT_2_10_10_10_REV, 0xc00ffc00u + (GLuint)frame * 99);
    glMultiTexCoord2s(GL_TEXTURE0, -1, 2);
    glVertexP2ui(GL_INT_2_10_10_10_REV, 16 << 10 | 60);
    glColor4bv((GLbyte[]){127, -5, 90, 127});
    glVertexAttrib2f(0, 30, 40);
    glEnd();
    glDisable(GL_TEXTURE_2D);
    glRecti(2, 44, 10 + frame, 60);
    glRectdv((GLdouble[]){30, 44}, (GLdouble[]){40, 50 + frame});
}

static void materials_inside_blocks(int frame) {
    if (frame == 0) {
        use_pixels();
        glEnable(GL_LIGHTING);
        glEnable(GL_LIGHT0);
    }
    glBegin(GL_QUADS);
    corners(cell(0));
    glMaterialfv(GL_FRONT, GL_DIFFUSE, (GLfloat[]){1, 0, 0, 1});
    corners(cell(1));
    glMaterialfv(GL_FRONT_AND_BACK, GL_AMBIENT_AND_DIFFUSE, (GLfloat[]){0, 1, frame / 8.0f, 1});
    glNormal3f(0, frame / 10.0f, 0.8f);
    corners(cell(2));
    glMaterialfv(GL_FRONT, GL_DIFFUSE, (GLfloat[]){frame / 8.0f, 0.2f, 1, 1});
    glEnd();
    square(3);
}

static void attributes_inside_blocks(int frame) {
    static GLuint program;
    if (frame == 0) {
        program = program_create(
            "#version 330 compatibility\nlayout(location = 3) in vec2 shift;\n"
            "layout(location = 5) in ivec2 tint;\nvoid main() {\n"
            "gl_Position = vec4((gl_Vertex.xy + shift) / 32.0 - 1.0, 0, 1);\n"
            "gl_FrontColor = vec4(vec2(tint) / 8.0, gl_FogCoord, 1) + gl_SecondaryColor; }",
            "#version 120\nvoid main() { gl_FragColor = gl_Color; }");
        glUseProgram(program);
        glVertexAttribI2i(5, 1, 8);
    }
    glBegin(GL_QUADS);
    corners(cell(0));
    glVertexAttrib2f(3, (GLfloat)frame, 20);
    glVertexAttribI2i(5, frame, 3);
    glFogCoordf(frame / 9.0f);
    glSecondaryColor3ub(20, 0, (GLubyte)frame);
    corners(cell(1));
    glEnd();
}

static void evaluated_vertices(int frame) {
    static const GLfloat points[] = {2, 2, 0, 30, 8, 0, 6, 28, 0, 28, 30, 0};
    if (frame == 0) {
        use_pixels();
        glMap2f(GL_MAP2_VERTEX_3, 0, 1, 3, 2, 0, 1, 6, 2, points);
        glMapGrid2f(8, 0, 1, 8, 0, 1);
        glEnable(GL_MAP2_VERTEX_3);
    }
    glEvalMesh2(frame % 2 ? GL_LINE : GL_FILL, 0, frame + 1, 0, 8);
    glBegin(GL_TRIANGLES);
    glEvalCoord2f(1.2f, 1.2f);
    glEvalPoint2(16, frame);
    glEvalCoord2dv((GLdouble[]){2, 2});
    glEnd();
}

// GL refuses each of these, and the block around them is drawn all the same.
static void errors_inside_blocks(int frame) {
    GLuint texture = frame ? 0 : noise_texture(4, 1);
    use_pixels();
    glBegin(GL_QUADS);
    glEnable(GL_SCISSOR_TEST);
    glDeleteTextures(1, &texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB, 64, 64, 0, GL_RGB, GL_FLOAT, at_offset(8));
    observe("error inside", glGetError());
    corners(cell(frame));
    glEnd();
    expect_error(GL_INVALID_OPERATION);
    glBegin(GL_QUADS);
    glMaterialf(GL_FRONT, GL_SHININESS, 500);
    corners(cell(frame + 8));
    glEnd();
    expect_error(GL_INVALID_VALUE);
    glBegin(GL_BLEND);
    expect_error(GL_INVALID_ENUM);
    glEnd();
    expect_error(GL_INVALID_OPERATION);
    // This block never begins, so it needs no end.
    GLuint incomplete = framebuffer_create();
    glBegin(GL_QUADS);
    glColor3f(1, frame / 8.0f, 0);
    expect_error(GL_INVALID_FRAMEBUFFER_OPERATION);
    glDeleteFramebuffers(1, &incomplete);
    square(15);
}

static pthread_barrier_t turn;
static GLuint shared_texture;

static void *draw_across_swaps(void *context) {
    eglBindAPI(EGL_OPENGL_API);
    harness_make_current(EGL_NO_SURFACE, context);
    framebuffer_create();
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, shared_texture, 0);
    glViewport(0, 0, SIZE, SIZE);
    use_pixels();
    for (int frame = 0;; frame++) {
        glBegin(GL_QUADS);
        corners(cell(frame % 8));
        pthread_barrier_wait(&turn);
        pthread_barrier_wait(&turn);
        glColor3f(frame / 8.0f, 1, 0);
        corners(cell(frame % 8 + 8));
        glEnd();
        glFinish();
        expect_error(GL_NO_ERROR);
        pthread_barrier_wait(&turn);
        pthread_barrier_wait(&turn);
    }
    return NULL;
}

// At every swap, and so as the range starts, another thread is inside a block.
static void block_open_on_another_thread(int frame) {
    if (frame == 0) {
        pthread_t thread;
        use_pixels();
        shared_texture = noise_texture(SIZE, 2);
        glBindTexture(GL_TEXTURE_2D, 0);
        glFinish();
        pthread_barrier_init(&turn, NULL, 2);
        pthread_create(&thread, NULL, draw_across_swaps, harness_create_context(harness.context));
        pthread_detach(thread);
        pthread_barrier_wait(&turn);
    }
    pthread_barrier_wait(&turn);
    pthread_barrier_wait(&turn);
    glBindTexture(GL_TEXTURE_2D, shared_texture);
    glEnable(GL_TEXTURE_2D);
    glBegin(GL_TRIANGLE_STRIP);
    for (int i = 0; i < 4; i++) {
        glTexCoord2i(i % 2, i / 2);
        glVertex2i(i % 2 * SIZE, i / 2 * SIZE);
    }
    glEnd();
    glBindTexture(GL_TEXTURE_2D, 0);
    glFinish();
    pthread_barrier_wait(&turn);
    pthread_barrier_wait(&turn);
}

static struct corner {
    GLfloat uv[2];
    GLubyte color[4];
    GLfloat position[3];
} mesh[16];

static void move_mesh(int frame) {
    const GLubyte *bytes = noise(frame);
    for (int i = 0; i < COUNT(mesh); i++, bytes += 8) {
        mesh[i] = (struct corner){{bytes[0] / 255.0f, bytes[1] / 255.0f},
                                  {bytes[2], bytes[3], bytes[4], 255},
                                  {bytes[5] / 4.0f, bytes[6] / 4.0f, 0}};
    }
}

static void arrays_in_client_memory(int frame) {
    static const GLushort restarted[] = {0, 1, 2, 999, 3, 4, 5};
    static GLdouble second[16][2];
    move_mesh(frame);
    for (int i = 0; i < 16; i++)
        second[i][0] = second[i][1] = (i + frame) / 7.0;
    if (frame == 0) {
        use_pixels();
        glInterleavedArrays(GL_T2F_C4UB_V3F, 0, mesh);
        glColorPointer(GL_BGRA, GL_UNSIGNED_BYTE, sizeof *mesh, mesh->color);
        for (GLenum unit = 0; unit < 2; unit++) {
            glActiveTexture(GL_TEXTURE0 + unit);
            noise_texture(4, (int)unit);
            glEnable(GL_TEXTURE_2D);
        }
        glClientActiveTexture(GL_TEXTURE1);
        glTexCoordPointer(2, GL_DOUBLE, 0, second);
        glEnableClientState(GL_TEXTURE_COORD_ARRAY);
        glPrimitiveRestartIndex(999);
        glEnable(GL_PRIMITIVE_RESTART);
    }
    LOAD(PFNGLLOCKARRAYSEXTPROC, glLockArraysEXT);
    LOAD(PFNGLUNLOCKARRAYSEXTPROC, glUnlockArraysEXT);
    glLockArraysEXT(0, 16);
    glDrawElements(GL_TRIANGLE_STRIP, COUNT(restarted), GL_UNSIGNED_SHORT, restarted);
    glUnlockArraysEXT();
    glMultiDrawArrays(GL_TRIANGLES, (GLint[]){6, 9}, (GLsizei[]){3, 3}, 2);
    if (frame == 6)
        glDisableClientState(GL_TEXTURE_COORD_ARRAY);
    glBegin(GL_TRIANGLE_FAN);
    for (int i = 0; i < 7; i++)
        glArrayElement(i == 3 ? 999 : 15 - i);
    glEnd();
    observe_integer("client unit", GL_CLIENT_ACTIVE_TEXTURE);
}

static void indirect_draws_from_client_memory(int frame) {
    move_mesh(frame);
    if (frame == 0) {
        use_pixels();
        glInterleavedArrays(GL_T2F_C4UB_V3F, 0, mesh);
        buffer_create(GL_ELEMENT_ARRAY_BUFFER, 6, (GLubyte[]){0, 1, 2, 5, 4, 3});
    }
    glDrawArraysIndirect(GL_TRIANGLES, (GLuint[]){3, 1, (GLuint)frame, 0});
    glDrawElementsIndirect(GL_TRIANGLES, GL_UNSIGNED_BYTE, (GLuint[]){3, 1, 3, 8, 0});
    glMultiDrawArraysIndirect(GL_TRIANGLES, (GLuint[]){3, 1, 9, 0, 3, 1, 12, 0}, 2, 0);
}

static void arrays_in_objects(int frame) {
    static GLuint arrays[2];
    if (frame == 0) {
        use_pixels();
        glGenVertexArrays(2, arrays);
        for (int i = 0; i < 2; i++) {
            move_mesh(i);
            glBindVertexArray(arrays[i]);
            buffer_create(GL_ARRAY_BUFFER, sizeof mesh, mesh);
            glVertexPointer(2, GL_FLOAT, sizeof *mesh,
                            at_offset(offsetof(struct corner, position)));
            buffer_create(GL_ARRAY_BUFFER, 64, noise(i));
            glColorPointer(3, GL_UNSIGNED_BYTE, 0, at_offset(4));
            glEnableClientState(GL_VERTEX_ARRAY);
            glEnableClientState(GL_COLOR_ARRAY);
        }
    }
    glBindVertexArray(arrays[frame % 2]);
    glDrawArrays(GL_TRIANGLES, frame, 6);
    glColorPointer(4, GL_UNSIGNED_BYTE, 0, at_offset((size_t)frame % 2 * 4));
    glBegin(GL_TRIANGLES);
    for (int i = 0; i < 3; i++)
        glArrayElement(i + 11);
    glEnd();
}

// Nothing is lit, so the driver does not follow the normals' pointer.
static void array_left_on_with_stale_pointer(int frame) {
    move_mesh(frame);
    if (frame == 0) {
        use_pixels();
        glInterleavedArrays(GL_T2F_C4UB_V3F, 0, mesh);
        glNormalPointer(GL_FLOAT, 0,
                        mmap(NULL, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
        glEnableClientState(GL_NORMAL_ARRAY);
    }
    glDrawArrays(GL_TRIANGLES, 0, 15);
}

#define ROW(name)                                                                                  \
    { #name, name, .context = CONTEXT_COMPATIBILITY }

static const struct scenario scenarios[] = {
    ROW(values_carry_over_blocks),
    ROW(materials_inside_blocks),
    ROW(attributes_inside_blocks),
    ROW(evaluated_vertices),
    ROW(errors_inside_blocks),
    ROW(block_open_on_another_thread),
    ROW(arrays_in_client_memory),
    ROW(indirect_draws_from_client_memory),
    ROW(arrays_in_objects),
    ROW(array_left_on_with_stale_pointer),
    {0},
};
DESKTOP_THEME(scenarios)
