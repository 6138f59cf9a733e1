// Fixed-function state that is set long before the frames, and changes a little within them.
#include "fixed_shapes.h"
#include <string.h>

#define FLOATS(...) ((const GLfloat[]){__VA_ARGS__})

// The matrix that placed these is gone by the time of the draws.
static void lights_and_planes_in_eye_space(int frame) {
    if (frame == 0) {
        fixed_begin();
        glTranslatef(20, 30, 40);
        glRotatef(25, 1, 2, 3);
        glLightfv(GL_LIGHT3, GL_POSITION, FLOATS(5, 5, 10, 1));
        glLightfv(GL_LIGHT3, GL_SPOT_DIRECTION, FLOATS(0.1f, 0, -1));
        glLightf(GL_LIGHT3, GL_SPOT_CUTOFF, 40);
        glLightfv(GL_LIGHT3, GL_DIFFUSE, FLOATS(1, 0.6f, 0.2f, 1));
        glLightf(GL_LIGHT3, GL_LINEAR_ATTENUATION, 0.01f);
        glLightfv(GL_LIGHT0, GL_DIFFUSE, FLOATS(0, 0, 0, 1));
        glClipPlane(GL_CLIP_PLANE2, (const GLdouble[]){-1, 0.2, 0, 30});
        glTexGenfv(GL_S, GL_EYE_PLANE, FLOATS(0.03f, 0, 0, 0));
        glLoadIdentity();
        noise_texture(4, 1);
        glMaterialfv(GL_FRONT, GL_SPECULAR, FLOATS(0.2f, 0.4f, 0.9f, 1));
        glMaterialf(GL_FRONT, GL_SHININESS, 3);
        glMaterialfv(GL_BACK, GL_EMISSION, FLOATS(0, 0.5f, 0, 1));
        glLightModeli(GL_LIGHT_MODEL_TWO_SIDE, GL_TRUE);
        glColorMaterial(GL_FRONT, GL_AMBIENT);
        glNormal3f(0.2f, 0.1f, 2);
        fixed_color(YELLOW);
        const GLenum switches[] = {GL_LIGHTING,   GL_LIGHT0,       GL_LIGHT3,
                                   GL_NORMALIZE,  GL_CLIP_PLANE2,  GL_COLOR_MATERIAL,
                                   GL_TEXTURE_2D, GL_TEXTURE_GEN_S};
        for (int i = 0; i < COUNT(switches); i++) {
            glEnable(switches[i]);
        }
    }
    for (int i = 0; i < 16; i++) {
        struct box box = cell(i);
        fixed_box(i == frame ? (struct box){box.x + box.width, box.y, -box.width, box.height, 0}
                             : box);
        if (i == 8) {
            fixed_color(frame_color(frame));
            glLightf(GL_LIGHT3, GL_SPOT_EXPONENT, frame);
        }
    }
}

static void combiners_fog_and_alpha_test(int frame) {
    if (frame == 0) {
        fixed_begin();
        // Large enough to wait, in another context, until a shader samples it.
        texture_create(GL_TEXTURE_2D);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 256, 256, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
        for (int i = 0; i < 16; i++) {
            glTexSubImage2D(GL_TEXTURE_2D, 0, i % 4 * 64, i / 4 * 64, 64, 64, GL_RGBA,
                            GL_UNSIGNED_BYTE, noise(i));
        }
        glEnable(GL_TEXTURE_2D);
        glTexEnvi(GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE, GL_BLEND);
        glTexEnvfv(GL_TEXTURE_ENV, GL_TEXTURE_ENV_COLOR, FLOATS(0.9f, 0.1f, 0.4f, 1));
        glActiveTexture(GL_TEXTURE1);
        noise_texture(4, 2);
        glEnable(GL_TEXTURE_2D);
        glTexEnvi(GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE, GL_COMBINE);
        glTexEnvi(GL_TEXTURE_ENV, GL_COMBINE_RGB, GL_INTERPOLATE);
        glTexEnvi(GL_TEXTURE_ENV, GL_SRC2_RGB, GL_PRIMARY_COLOR);
        glTexEnvi(GL_TEXTURE_ENV, GL_OPERAND2_RGB, GL_ONE_MINUS_SRC_COLOR);
        glTexEnvf(GL_TEXTURE_ENV, GL_ALPHA_SCALE, 2);
        glMatrixMode(GL_TEXTURE);
        glFogi(GL_FOG_MODE, GL_LINEAR);
        glFogf(GL_FOG_END, 40);
        glFogfv(GL_FOG_COLOR, FLOATS(0, 0.5f, 0.5f, 1));
        glEnable(GL_FOG);
        glAlphaFunc(GL_GREATER, 0.1f);
        glEnable(GL_ALPHA_TEST);
        glSecondaryColor3f(0.1f, 0, 0.2f);
        glEnable(GL_COLOR_SUM);
        fixed_color(GREEN);
    }
    fixed_box(cell(frame));
    glRotatef(10, 0, 0, 1);
    (frame % 2 ? glDisable : glEnable)(GL_TEXTURE_2D);
    fixed_box(cell(15 - frame));
}

static void stipples_and_sprites(int frame) {
    if (frame == 0) {
        fixed_begin();
        glPixelStorei(GL_UNPACK_LSB_FIRST, GL_TRUE);
        glPixelStorei(GL_UNPACK_ROW_LENGTH, 40);
        glPolygonStipple(noise(3));
        glEnable(GL_POLYGON_STIPPLE);
        glLineStipple(2, 0xf0cd);
        glEnable(GL_LINE_STIPPLE);
        glShadeModel(GL_FLAT);
        glPointSize(30);
        glPointParameterf(GL_POINT_SIZE_MAX, 12);
        glPointParameterfv(GL_POINT_DISTANCE_ATTENUATION, FLOATS(1, 0.3f, 0));
        noise_texture(4, 4);
        glEnable(GL_POINT_SPRITE);
        glTexEnvi(GL_POINT_SPRITE, GL_COORD_REPLACE, GL_TRUE);
    }
    fixed_box(bar(frame));
    if (frame == 6) {
        glPolygonStipple(noise(frame));
    }
    fixed_box(cell(15));
    glEnable(GL_TEXTURE_2D);
    for (int i = 0; i < 2; i++) {
        glBegin(i ? GL_POINTS : GL_LINES);
        for (int end = 0; end < 2; end++) {
            fixed_color(frame_color(frame + end));
            glVertex3f(10 + 40 * end, 10 + 5 * frame, -90 * end);
        }
        glEnd();
    }
    glDisable(GL_TEXTURE_2D);
}

static void two_sided_stencil(int frame) {
    LOAD(PFNGLACTIVESTENCILFACEEXTPROC, glActiveStencilFaceEXT);
    if (frame == 0) {
        fixed_begin();
        glEnable(GL_STENCIL_TEST);
        glEnable(GL_STENCIL_TEST_TWO_SIDE_EXT);
        glStencilFunc(GL_EQUAL, 3, 0xff);
        glActiveStencilFaceEXT(GL_BACK);
        glStencilFunc(GL_NEVER, 3, 0xff);
        glStencilOp(GL_REPLACE, GL_KEEP, GL_KEEP);
    }
    fixed_box((struct box){40, 5, -30, 5 + 5 * frame, 0});
    fixed_box(WHOLE);
    observe_integer("face", GL_ACTIVE_STENCIL_FACE_EXT);
}

static void evaluators(int frame) {
    if (frame == 0) {
        GLdouble points[2][3][5] = {{{5, 5, 0}, {30, 25, 9}, {60, 5, 0}},
                                    {{5, 60, 0}, {30, 30, -9}, {60, 50, 0}}};
        fixed_begin();
        glMap2d(GL_MAP2_VERTEX_3, 0, 1, 5, 3, 0, 2, 15, 2, points[0][0]);
        glMap2f(GL_MAP2_COLOR_4, 0, 1, 4, 2, 0, 1, 8, 1, FLOATS(1, 0, 0, 1, 0, 1, 1, 1));
        glMapGrid2f(5, 0, 1, 3, 0, 2);
        glEnable(GL_MAP2_VERTEX_3);
        glEnable(GL_MAP2_COLOR_4);
        glEnable(GL_MAP1_VERTEX_3);
    }
    glEvalMesh2(GL_FILL, 0, 1 + frame % 5, 0, 3);
    glMap1f(GL_MAP1_VERTEX_3, 0, 1, 3, 3, FLOATS(0, 0, 0, 6 * frame, 60, 0, 60, 0, 0));
    glMapGrid1f(3 + frame, 0, 1);
    glEvalMesh1(GL_LINE, 0, 3 + frame);
}

// A selection that began in an earlier frame draws nothing, and still counts its hits.
static void selection_and_feedback(int frame) {
    static GLuint hits[64];
    static GLfloat tokens[256];
    if (frame == 0) {
        fixed_begin();
    }
    fixed_box(cell(0));
    observe("hits", glRenderMode(GL_RENDER));
    observe_bytes("hits", hits, sizeof hits);
    glFeedbackBuffer(COUNT(tokens), GL_3D_COLOR, tokens);
    glRenderMode(GL_FEEDBACK);
    glPassThrough(frame);
    fixed_box(cell(1));
    observe("tokens", glRenderMode(GL_RENDER));
    observe_bytes("tokens", tokens, sizeof tokens);
    fixed_box(cell(2 + frame));
    if (frame % 2 == 0) {
        glSelectBuffer(COUNT(hits), hits);
        glRenderMode(GL_SELECT);
        glInitNames();
        glPushName(frame);
    }
}

static void load_assembly(GLenum target, GLuint name, const char *text) {
    glBindProgramARB(target, name);
    glProgramStringARB(target, GL_PROGRAM_FORMAT_ASCII_ARB, (GLsizei)strlen(text), text);
}

static void arb_programs(int frame) {
    static GLuint names[3];
    if (frame == 0) {
        fixed_begin();
        glGenProgramsARB(COUNT(names), names);
        load_assembly(GL_VERTEX_PROGRAM_ARB, names[0],
                      "!!ARBvp1.0\nOPTION ARB_position_invariant;\n"
                      "MUL result.color, program.env[3], state.matrix.program[1].row[0];\n"
                      "MOV result.texcoord[0], vertex.texcoord[0];\nEND");
        glProgramEnvParameter4fARB(GL_VERTEX_PROGRAM_ARB, 3, 1, 0.5f, 0.8f, 1);
        glMatrixMode(GL_MATRIX1_ARB);
        glRotatef(40, 0, -1, -1);
        load_assembly(GL_FRAGMENT_PROGRAM_ARB, names[1],
                      "!!ARBfp1.0\nADD result.color, fragment.color, program.local[7];\nEND");
        glProgramLocalParameter4fARB(GL_FRAGMENT_PROGRAM_ARB, 7, 0, 0.3f, 0, 0);
        load_assembly(GL_FRAGMENT_PROGRAM_ARB, names[2],
                      "!!ARBfp1.0\nTEX result.color, fragment.texcoord[0], texture[9], 2D;\nEND");
        glActiveTexture(GL_TEXTURE9);
        noise_texture(4, 5);
        glEnable(GL_VERTEX_PROGRAM_ARB);
        glEnable(GL_FRAGMENT_PROGRAM_ARB);
    }
    fixed_box(cell(0));
    glBindProgramARB(GL_FRAGMENT_PROGRAM_ARB, names[1]);
    fixed_box(cell(1));
    glProgramLocalParameter4dARB(GL_FRAGMENT_PROGRAM_ARB, 7, 0, 0, 0.1 * frame, 0);
    glProgramEnvParameter4fARB(GL_VERTEX_PROGRAM_ARB, 3, 0.1f * frame, 1, 1, 1);
    fixed_box(cell(2));
    if (frame == 7) {
        glDeleteProgramsARB(1, names + 2);
        load_assembly(GL_FRAGMENT_PROGRAM_ARB, names[2],
                      "!!ARBfp1.0\nMOV result.color, fragment.texcoord[0];\nEND");
    }
    glBindProgramARB(GL_FRAGMENT_PROGRAM_ARB, names[2]);
    fixed_box(cell(3));
}

static const struct scenario scenarios[] = {
    FIXED_SCENARIO(lights_and_planes_in_eye_space),
    FIXED_SCENARIO(combiners_fog_and_alpha_test),
    FIXED_SCENARIO(stipples_and_sprites),
    FIXED_SCENARIO(two_sided_stencil),
    FIXED_SCENARIO(evaluators),
    FIXED_SCENARIO(selection_and_feedback),
    FIXED_SCENARIO(arb_programs),
    {0},
};
DESKTOP_THEME(scenarios)
