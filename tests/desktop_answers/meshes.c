/* Cases for meshes. */
#include "case.h"

static void lit_quad_strip(void) {
    glEnable(GL_LIGHTING);
    glEnable(GL_LIGHT0);
    glEnable(GL_COLOR_MATERIAL);
    glEnable(GL_NORMALIZE);
    glTranslatef(8, 0, 0);
    glColor3f(0.5f, 0, 0);
    glBegin(GL_QUAD_STRIP);
    for (int i = 0; i < 3; i++) {
        glNormal3f(3.0f * (float)i, 0, 4);
        glVertex2i(16 * i, 24);
        glVertex2i(16 * i, 8);
    }
    glEnd();
}

static void indexed_arrays(void) {
    static const GLfloat positions[] = {0, 0, 0, 0, 16, 0, 16, 16, 0, 16};
    static const GLubyte colors[] = {0, 0, 0, 255, 0, 0, 0, 255, 0, 0, 0, 255, 51, 51, 51},
                         indices[] = {4, 3, 2, 1};
    GLuint buffer;
    glColorPointer(3, GL_UNSIGNED_BYTE, 0, colors);
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, sizeof positions, positions, GL_STATIC_DRAW);
    glVertexPointer(2, GL_FLOAT, 0, NULL);
    glTexCoordPointer(2, GL_FLOAT, 0, NULL);
    glEnableClientState(GL_VERTEX_ARRAY);
    glEnableClientState(GL_COLOR_ARRAY);
    glEnableClientState(GL_TEXTURE_COORD_ARRAY);
    use_texture();
    glMatrixMode(GL_TEXTURE);
    glScalef(0.5f, 0.25f, 1);
    glDrawElements(GL_POLYGON, 4, GL_UNSIGNED_BYTE, indices);
    glVertexPointer(2, GL_FLOAT, 0, (const void *)8);
    glTexCoordPointer(2, GL_FLOAT, 0, (const void *)8);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

static void arb_vertices(void) {
    use_arb_program(GL_VERTEX_PROGRAM_ARB,
                    "!!ARBvp1.0 # not result.position\nOUTPUT place = result . position;\n"
                    "MUL place, vertex.position, program.local[3];\n"
                    "MOV result.color, vertex.attrib[6];\nEND");
    glProgramLocalParameter4fARB(GL_VERTEX_PROGRAM_ARB, 3, 0.125f, 0.25f, 1, 1);
    glVertexAttrib4f(6, 0.25f, 0.5f, 0.75f, 1);
    quad(0, 0, 16, 2, 0);
}

static void built_ins(void) {
    use_program(GL_VERTEX_SHADER,
                "#version 120\nattribute float lift;\n"
                "void main() { gl_FrontColor = gl_Color; gl_TexCoord[1] = vec4(lift);\n"
                "    gl_Position = ftransform(); }",
                0);
    glColor3f(0, 1, 0);
    glRectf(0, 0, 16, 8);
}

static void evaluated(void) {
    static const GLfloat points[] = {0, 0, 0, 16, 0, 0, 0, 16, 0, 16, 16, 0};
    glMap2f(GL_MAP2_VERTEX_3, 0, 1, 3, 2, 0, 1, 6, 2, points);
    glEnable(GL_MAP2_VERTEX_3);
    glMapGrid2f(2, 0, 1, 2, 0, 1);
    glEvalMesh2(GL_FILL, 0, 2, 0, 2);
}

static void later_stages(void) {
    static const char vertex[] = "#version 410\nlayout(location = 0) in dvec2 corner;\n"
                                 "void main() { gl_Position = vec4(corner, 0, 1); }";
    static const GLdouble corner[] = {0.25, 0.5};
    GLuint array, buffer;
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, sizeof corner, corner, GL_STATIC_DRAW);
    glVertexAttribLPointer(0, 2, GL_DOUBLE, 0, NULL);
    glEnableVertexAttribArray(0);
    use_program(
        GL_VERTEX_SHADER, vertex, GL_TESS_EVALUATION_SHADER,
        "#version 410\nlayout(quads) in;\nout float height;\n"
        "void main() { height = gl_TessCoord.y;\n"
        "    gl_Position = gl_in[0].gl_Position - vec4(gl_TessCoord.xy, 0, 0); }",
        GL_FRAGMENT_SHADER,
        "#version 410\nin float height;\nout vec4 color;\nvoid main() { color = vec4(height); }",
        0);
    glPatchParameteri(GL_PATCH_VERTICES, 1);
    glPatchParameterfv(GL_PATCH_DEFAULT_OUTER_LEVEL, (const GLfloat[]){2, 2, 2, 2});
    glPatchParameterfv(GL_PATCH_DEFAULT_INNER_LEVEL, (const GLfloat[]){2, 2});
    glDrawArrays(GL_PATCHES, 0, 1);
}

static void second_of_two_draws(void) {
    GLuint array;
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    use_program(GL_VERTEX_SHADER,
                "#version 450\n#extension GL_ARB_shader_draw_parameters : require\n"
                "void main() { gl_Position = vec4(0.5 * gl_DrawIDARB, 0, 0, 1); }",
                0);
    glMultiDrawArrays(GL_POINTS, (const GLint[]){0, 0}, (const GLsizei[]){1, 1}, 2);
}

const struct desktop_case mesh_cases[] = {
    CASE(lit_quad_strip),
    CASE(indexed_arrays),
    CASE(arb_vertices),
    CASE(built_ins),
    CASE(evaluated),
    CASE(second_of_two_draws),
    CASE(later_stages, .is_core = true),
    {0},
};
