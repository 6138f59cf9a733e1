/* Cases for pixel histories and overlays. */
#include "case.h"
#include <EGL/egl.h>

/* Red in front, then a back face of green behind it, then half-transparent blue in front. */
static void layers_of_one_block(void) {
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_BLEND);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    glBegin(GL_QUADS);
    glColor3f(1, 0, 0);
    corners(0, 0, 16, 16, 0);
    glColor3f(0, 1, 0);
    corners(24, 0, 0, 24, -0.5f);
    glColor4f(0, 0, 1, 0.5f);
    corners(0, 0, 16, 16, 0.5f);
    glEnd();
}

/* The first vertices take the colour from before the block, which a redraw must find again. */
static void lit_list(void) {
    GLuint list = glGenLists(1);
    glNewList(list, GL_COMPILE);
    glBegin(GL_POLYGON);
    glNormal3f(0.6f, 0, 0.8f);
    corners(0, 0, SIZE, SIZE, 0);
    glEnd();
    glColor3f(0, 1, 0);
    glEndList();
    glEnable(GL_LIGHTING);
    glEnable(GL_LIGHT0);
    glEnable(GL_COLOR_MATERIAL);
    glColor3f(0.5f, 0, 0);
    glCallList(list);
}

static void alpha_tested(void) {
    use_texture();
    glEnable(GL_ALPHA_TEST);
    glAlphaFunc(GL_GREATER, 0.5f);
    textured_quad();
}

static void alpha_tested_shader(void) {
    use_program(GL_VERTEX_SHADER,
                "void main() { gl_TexCoord[0] = gl_MultiTexCoord0; gl_Position = ftransform(); }",
                GL_FRAGMENT_SHADER,
                "uniform sampler2D picture;\n"
                "void main() { gl_FragColor = texture2D(picture, gl_TexCoord[0].st); }",
                0);
    alpha_tested();
}

static void one_stage_each(void) {
    use_program(GL_VERTEX_SHADER,
                "void main() { gl_FrontColor = gl_Color.bgra; gl_Position = ftransform(); }", 0);
    glColor3f(1, 0.2f, 0);
    quad(0, 0, 16, 16, 0);
    use_program(GL_FRAGMENT_SHADER, "void main() { gl_FragColor = gl_Color.grba; }", 0);
    quad(0, 0, 16, 16, 0);
}

static void arb_kill(void) {
    use_arb_program(GL_FRAGMENT_PROGRAM_ARB,
                    "!!ARBfp1.0\nTEMP edge;\nSUB edge, 0.5, fragment.texcoord[0].x;\nKIL edge;\n"
                    "MOV result.color, {0.2, 0.4, 0.6, 1};\nEND");
    textured_quad();
}

static void clip_plane(void) {
    glClipPlane(GL_CLIP_PLANE2, (const GLdouble[]){-1, 0, 0, 16});
    glEnable(GL_CLIP_PLANE2);
    quad(0, 0, SIZE, SIZE, 0);
}

static void stipples(void) {
    GLubyte pattern[128];
    for (size_t i = 0; i < sizeof pattern; i++)
        pattern[i] = i % 4 < 2 && i / 4 != 9 ? 0xff : 0;
    glPolygonStipple(pattern);
    glEnable(GL_POLYGON_STIPPLE);
    quad(0, 0, SIZE, SIZE, 0);
    glLineStipple(2, 0x00ff);
    glEnable(GL_LINE_STIPPLE);
    glLineWidth(5);
    glColor3f(1, 0, 0);
    glBegin(GL_LINES);
    glVertex2f(0, 5.5f);
    glVertex2f(SIZE, 5.5f);
    glEnd();
}

static void outline(void) {
    glPolygonMode(GL_FRONT, GL_LINE);
    quad(4.5f, 0.5f, 28.5f, 28.5f, 0);
}

static void exclusive_or(void) {
    glEnable(GL_COLOR_LOGIC_OP);
    glLogicOp(GL_XOR);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ZERO, GL_ONE);
    glColor4ub(0x0f, 0, 0xff, 0);
    quad(0, 0, SIZE, SIZE, 0);
}

static void no_draw_buffer(void) {
    GLint buffer;
    glGetIntegerv(GL_DRAW_BUFFER, &buffer);
    glDrawBuffer(GL_NONE);
    quad(0, 0, SIZE, SIZE, 0);
    glDrawBuffer((GLenum)buffer);
}

static void wide_point_in_fog(void) {
    static const GLfloat point[] = {6, 6, -0.5f};
    glEnable(GL_FOG);
    glFogi(GL_FOG_MODE, GL_LINEAR);
    glPointSize(8);
    glVertexPointer(3, GL_FLOAT, 0, point);
    glEnableClientState(GL_VERTEX_ARRAY);
    glDrawArrays(GL_POINTS, 0, 1);
}

/* Each covers the pixel at 4, 6. The first bitmap moves the raster position for the second. */
static void raster_calls(void) {
    static const GLubyte pixel[] = {255, 102, 0, 255}, bits[] = {0x80, 0, 0, 0}, stencil[] = {7};
    glWindowPos2i(0, 0);
    glPixelZoom(8, 8);
    glDrawPixels(1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixel);
    glDrawPixels(1, 1, GL_STENCIL_INDEX, GL_UNSIGNED_BYTE, stencil);
    glPixelZoom(1, 1);
    glColor3f(0, 1, 0);
    glWindowPos2i(4, 6);
    glBitmap(1, 1, 0, 0, 3, 0, bits);
    glBitmap(1, 1, 3, 0, 0, 0, bits);
    glWindowPos2i(2, 2);
    glCopyPixels(16, 16, 8, 8, GL_COLOR);
}

/* The centres of the row at 6 lie between two texels, where a driver may take either. */
static void between_texels(void) {
    use_texture();
    glMatrixMode(GL_TEXTURE);
    glLoadMatrixf(
        (const GLfloat[]){0, 0, 0, 0, 32.0f / 14, 0, 0, 0, 0, 0, 1, 0, 0.5f - 6.5f / 14, 0, 0, 1});
    textured_quad();
}

/* Back faces fail and count, by settings that the plain queries are left pointing to. */
static void two_sided_stencil(void) {
    PFNGLACTIVESTENCILFACEEXTPROC select_face =
        (PFNGLACTIVESTENCILFACEEXTPROC)eglGetProcAddress("glActiveStencilFaceEXT");
    glEnable(GL_STENCIL_TEST);
    glEnable(GL_STENCIL_TEST_TWO_SIDE_EXT);
    select_face(GL_BACK);
    glStencilFunc(GL_NEVER, 3, 0xff);
    glStencilOp(GL_INCR, GL_KEEP, GL_KEEP);
    quad(0, 0, 8, 8, 0);
    quad(8, 0, 0, 8, 0);
}

static void image_of_depths(void) {
    glEnable(GL_DEPTH_TEST);
    glColor3f(1, 0, 0);
    glWindowPos2i(4, 6);
    glDrawPixels(2, 1, GL_DEPTH_COMPONENT, GL_FLOAT, (const GLfloat[]){0.25f, 1});
}

static void many_samples(void) {
    glColor3f(1, 0, 0);
    quad(0, 0, 20.25f, SIZE, 0);
}

static void core_shaders(void) {
    GLuint array;
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    use_program(GL_VERTEX_SHADER,
                "#version 150\nuniform float z;\n"
                "void main() { gl_Position = vec4(gl_VertexID % 2 * 4 - 1, gl_VertexID / 2 * 4 - "
                "1, z, 1); }",
                GL_FRAGMENT_SHADER,
                "#version 150\nout vec4 color;\nvoid main() { color = vec4(0.2, 0.4, 0.6, 1); }",
                0);
    glEnable(GL_DEPTH_TEST);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glUniform1f(0, 0.5f);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

static void attach_spirv(GLuint program, GLenum stage, const GLuint *code, GLsizei size) {
    GLuint shader = glCreateShader(stage);
    glShaderBinary(1, &shader, GL_SHADER_BINARY_FORMAT_SPIR_V, code, size);
    glSpecializeShaderARB(shader, "main", 0, NULL, NULL);
    glAttachShader(program, shader);
}

/* One stage hands attribute 0 on as the position, and the other puts out (0.5, 0.5, 0.5, 0.5). */
static void spirv(void) {
    // clang-format off
    enum { MAIN = 1, VOID, FUNCTION, FLOAT, VECTOR, TO_OUT, OUT, TO_IN, IN, HALF, LABEL, VALUE, BOUND };
#define OP(code, ...) (1 + COUNT_OF(((GLuint[]){__VA_ARGS__}))) << 16 | (code), __VA_ARGS__
#define HEAD 0x07230203, 0x10000, 0, BOUND, 0, OP(17, 1), OP(14, 0, 1)
#define TYPES OP(19, VOID), OP(33, FUNCTION, VOID), OP(22, FLOAT, 32), OP(23, VECTOR, FLOAT, 4), \
              OP(32, TO_OUT, 3, VECTOR), OP(59, TO_OUT, OUT, 3)
#define BEGIN OP(54, VOID, MAIN, 0, FUNCTION), OP(248, LABEL)
#define END OP(62, OUT, VALUE), 1 << 16 | 253, 1 << 16 | 56
    const GLuint vertex[] = {
        HEAD, OP(15, 0, MAIN, 0x6e69616d, 0, OUT, IN), OP(71, OUT, 11, 0), OP(71, IN, 30, 0), TYPES,
        OP(32, TO_IN, 1, VECTOR), OP(59, TO_IN, IN, 1), BEGIN, OP(61, VECTOR, VALUE, IN), END};
    const GLuint fragment[] = {
        HEAD, OP(15, 4, MAIN, 0x6e69616d, 0, OUT), OP(16, MAIN, 8), OP(71, OUT, 30, 0), TYPES,
        OP(43, FLOAT, HALF, 0x3f000000), OP(44, VECTOR, VALUE, HALF, HALF, HALF, HALF), BEGIN, END};
    // clang-format on
    static const GLfloat places[] = {-1, -1, 0, -1, -1, 1, 0, 1};
    GLuint program = glCreateProgram();
    attach_spirv(program, GL_VERTEX_SHADER, vertex, sizeof vertex);
    attach_spirv(program, GL_FRAGMENT_SHADER, fragment, sizeof fragment);
    glLinkProgram(program);
    glUseProgram(program);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, places);
    glEnableVertexAttribArray(0);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

const struct desktop_case pixel_cases[] = {
    CASE(layers_of_one_block),
    CASE(lit_list),
    CASE(alpha_tested),
    CASE(alpha_tested_shader),
    CASE(one_stage_each),
    CASE(arb_kill),
    CASE(clip_plane),
    CASE(stipples),
    CASE(outline),
    CASE(exclusive_or),
    CASE(no_draw_buffer),
    CASE(wide_point_in_fog),
    CASE(raster_calls),
    CASE(image_of_depths),
    CASE(between_texels),
    CASE(two_sided_stencil),
    CASE(spirv),
    CASE(many_samples, .samples = 4),
    CASE(core_shaders, .is_core = true),
    {0},
};
