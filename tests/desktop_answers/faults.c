/* Cases for findings: mistakes first, and then correct drawing that looks like them. */
#include "case.h"

static void light_up(void) {
    glEnable(GL_LIGHTING);
    glEnable(GL_LIGHT0);
}

static void scaled_normals(void) {
    light_up();
    glScalef(4, 4, 4);
    glNormal3f(0, 0, 1);
    quad(0, 0, 8, 8, 0);
}

static void long_normals(void) {
    light_up();
    glNormal3f(0, 4, 3);
    quad(0, 0, SIZE, SIZE, 0);
}

static void no_normals(void) {
    light_up();
    glBegin(GL_QUADS);
    corners(0, 0, 4, 4, 0);
    corners(2, 2, 6, 6, 0.9f);
    glEnd();
}

static void no_light(void) {
    glEnable(GL_LIGHTING);
    quad(0, 0, SIZE, SIZE, 0);
}

static void color_without_material(void) {
    light_up();
    glColor3f(1, 0, 0);
    quad(0, 0, SIZE, SIZE, 0);
}

static void texturing_left_on(void) {
    use_texture();
    textured_quad();
    quad(0, 0, 8, 8, 0);
}

static void text_with_texturing_on(void) {
    use_texture();
    glWindowPos2i(4, 4);
    glBitmap(8, 1, 0, 0, 0, 0, (const GLubyte[]){0xff, 0, 0, 0});
}

static void fixed_without_mipmaps(void) {
    use_texture();
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    textured_quad();
}

static void full_stack(void) {
    GLint room;
    glGetIntegerv(GL_MAX_ATTRIB_STACK_DEPTH, &room);
    for (int i = 0; i <= room; i++)
        glPushAttrib(GL_CURRENT_BIT);
    quad(0, 0, SIZE, SIZE, 0);
}

static void pop_in_other_mode(void) {
    glPushMatrix();
    glMatrixMode(GL_PROJECTION);
    glPopMatrix();
}

static void core_without_array(void) {
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

static void vertex_array_off(void) {
    glVertexPointer(2, GL_FLOAT, 0, (const GLfloat[]){0, 0, 8, 0, 0, 8});
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

static void short_fixed_array(void) {
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, 24, (const GLfloat[]){0, 0, 8, 0, 0, 8}, GL_STATIC_DRAW);
    glVertexPointer(2, GL_FLOAT, 0, NULL);
    glEnableClientState(GL_VERTEX_ARRAY);
    glDrawArrays(GL_QUADS, 0, 4);
}

static void image_off_the_edge(void) {
    glRasterPos2i(-1, 4);
    glDrawPixels(1, 1, GL_RGBA, GL_UNSIGNED_BYTE, (const GLubyte[]){1, 2, 3, 4});
}

static void all_fail_alpha(void) {
    glEnable(GL_ALPHA_TEST);
    glAlphaFunc(GL_GREATER, 0.5f);
    glColor4f(1, 1, 1, 0.25f);
    quad(0, 0, SIZE, SIZE, 0);
}

static void all_clipped(void) {
    glClipPlane(GL_CLIP_PLANE1, (const GLdouble[]){0, 0, 1, -0.5});
    glEnable(GL_CLIP_PLANE1);
    quad(0, 0, SIZE, SIZE, 0);
}

static void backdrop_in_outline(void) {
    glPolygonMode(GL_FRONT_AND_BACK, GL_POINT);
    quad(-8, -8, 2 * SIZE, 2 * SIZE, 0);
}

static void fixed_beyond_far_plane(void) {
    quad(0, 0, SIZE, SIZE, -2);
}

static void three_corners(void) {
    glBegin(GL_QUADS);
    for (int i = 0; i < 3; i++)
        glVertex2i(i % 2 * 8, i / 2 * 8);
    glEnd();
}

static void invisible_color(void) {
    glEnable(GL_BLEND);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    glColor4f(1, 0, 0, 0);
    quad(0, 0, SIZE, SIZE, 0);
}

static void far_side(void) {
    glEnable(GL_CULL_FACE);
    quad(8, 0, 0, 8, -0.5f);
    quad(0, 0, 8, 8, 0);
}

static void draw_with_array_off(const char *fragment) {
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, 24, (const GLfloat[]){0, 0, 8, 0, 0, 8}, GL_STATIC_DRAW);
    glVertexPointer(2, GL_FLOAT, 0, NULL);
    glVertexAttribPointer(5, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableClientState(GL_VERTEX_ARRAY);
    use_program(GL_VERTEX_SHADER,
                "#version 330 compatibility\nlayout(location = 5) in vec2 given;\nout vec2 place;\n"
                "void main() { place = given; gl_Position = ftransform(); }",
                GL_FRAGMENT_SHADER, fragment, 0);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

static void needed_array_off(void) {
    draw_with_array_off("varying vec2 place; void main() { gl_FragColor = vec4(place, 0, 1); }");
}

static void tiny_cut_out(void) {
    quad(0, 0, 8, 8, 0);
    use_arb_program(GL_FRAGMENT_PROGRAM_ARB, "!!ARBfp1.0\nKIL -fragment.color;\nEND");
    quad(0, 0, 8, 8, 0);
}

static void idle_array_off(void) {
    draw_with_array_off("varying vec2 place;\n"
                        "void main() { gl_FragColor = vec4(step(place.x, 9.0)); }");
}

static void rescaled_normals(void) {
    glEnable(GL_RESCALE_NORMAL);
    scaled_normals();
}

static void normals_scaled_to_suit(void) {
    light_up();
    glScalef(4, 4, 4);
    glNormal3f(0, 0, 4);
    quad(0, 0, 8, 8, 0);
}

static void ambient_light_alone(void) {
    glLightModelfv(GL_LIGHT_MODEL_AMBIENT, (const GLfloat[]){1, 1, 1, 1});
    no_light();
}

static void light_under_a_decal(void) {
    use_texture();
    glTexEnvi(GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE, GL_REPLACE);
    glEnable(GL_LIGHTING);
    textured_quad();
}

static void palette_and_no_texture(void) {
    use_texture();
    glTexCoord2f(0.25f, 0.25f);
    quad(0, 0, 8, 8, 0);
    glBindTexture(GL_TEXTURE_2D, 0);
    textured_quad();
}

static void filtered_depth(void) {
    use_texture();
    glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT24, 1, 1, 0, GL_DEPTH_COMPONENT, GL_FLOAT,
                 &(GLfloat){0.5f});
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
    textured_quad();
}

static void picking(void) {
    GLuint hits[16];
    glSelectBuffer(COUNT_OF(hits), hits);
    glRenderMode(GL_SELECT);
    quad(0, 0, SIZE, SIZE, 0);
    glRenderMode(GL_RENDER);
}

static void counted_proxy(void) {
    GLuint query;
    glGenQueries(1, &query);
    glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
    glBeginQuery(GL_SAMPLES_PASSED, query);
    quad(0, 0, SIZE, SIZE, -2);
    glEndQuery(GL_SAMPLES_PASSED);
}

/* None of these calls is needless, though each comes again with the same arguments. */
static void same_calls_again(void) {
    for (int i = 0; i < 12; i++) {
        glTranslatef(1, 0, 0);
        glLightfv(GL_LIGHT0, GL_POSITION, (const GLfloat[]){0, 0, 0, 1});
        glRasterPos2i(0, 0);
    }
    for (int i = 0; i < 12; i++) {
        glPushAttrib(GL_ENABLE_BIT);
        glEnable(GL_BLEND);
        glPopAttrib();
    }
    for (GLenum i = 0; i < 24; i++) {
        glActiveTexture(GL_TEXTURE0 + i % 2);
        glTexEnvi(GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE, i / 2 % 2 ? GL_ADD : GL_REPLACE);
    }
}

/* It takes three more frames than the others. */
static void leaking_push(void) {
    for (int i = 0; i < 3; i++) {
        glPushMatrix();
        glPushMatrix();
        glPopMatrix();
        swap();
    }
}

const struct desktop_case fault_cases[] = {
    CASE(scaled_normals),
    CASE(long_normals),
    CASE(no_normals),
    CASE(no_light),
    CASE(color_without_material),
    CASE(texturing_left_on),
    CASE(text_with_texturing_on),
    CASE(fixed_without_mipmaps),
    CASE(full_stack),
    CASE(pop_in_other_mode),
    CASE(core_without_array, .is_core = true),
    CASE(vertex_array_off),
    CASE(short_fixed_array),
    CASE(image_off_the_edge),
    CASE(all_fail_alpha),
    CASE(all_clipped),
    CASE(backdrop_in_outline),
    CASE(fixed_beyond_far_plane),
    CASE(three_corners),
    CASE(invisible_color),
    CASE(far_side),
    CASE(needed_array_off),
    CASE(tiny_cut_out),
    CASE(idle_array_off),
    CASE(leaking_push),
    CASE(rescaled_normals),
    CASE(normals_scaled_to_suit),
    CASE(ambient_light_alone),
    CASE(light_under_a_decal),
    CASE(palette_and_no_texture),
    CASE(filtered_depth),
    CASE(picking),
    CASE(counted_proxy),
    CASE(same_calls_again),
    {0},
};
