/* NVIDIA's extensions, each with state that an earlier frame has left. */
#include "harness.h"
#include <string.h>

/* Debian's headers have it for desktop OpenGL only. */
void glTextureBarrierNV(void);

static void open_with(const char *extension) {
    harness_open_pbuffer(3);
    require(strstr((const char *)glGetString(GL_EXTENSIONS), extension));
}

static GLuint make_picture(int seed) {
    GLuint texture = make_texture(GL_TEXTURE_2D, GL_NEAREST);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, WIDTH, HEIGHT, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 picture_rgba(seed));
    return texture;
}

static GLuint bind_new_framebuffer(void) {
    GLuint framebuffer;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    return framebuffer;
}

static GLuint make_target(GLuint texture) {
    GLuint framebuffer = bind_new_framebuffer();
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
    return framebuffer;
}

/* A picture that only its framebuffer still holds, so that saving it takes a blit. */
static GLuint make_orphan_target(int seed) {
    GLuint texture = make_picture(seed), framebuffer = make_target(texture);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glDeleteTextures(1, &texture);
    return framebuffer;
}

static void blit_to_tile(GLuint framebuffer, int tile) {
    GLint x = tile % 2 * WIDTH, y = tile < 2 ? HEIGHT : 0;
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    glBlitFramebuffer(0, 0, WIDTH, HEIGHT, x, y, x + WIDTH, y + HEIGHT, GL_COLOR_BUFFER_BIT,
                      GL_NEAREST);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);
}

static void clear_to(int seed) {
    const GLfloat *color = triangle(seed)->color;
    glClearColor(color[0], color[1], color[2], 1);
    glClear(GL_COLOR_BUFFER_BIT);
}

static void show_triangle(GLuint buffer, int tile, int seed) {
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, TRIANGLE_SIZE, triangle(seed), GL_STREAM_DRAW);
    choose_tile(tile);
    draw_triangle(buffer);
}

static GLuint run_query(GLuint buffer, bool passes) {
    GLuint query;
    glGenQueries(1, &query);
    glBeginQuery(GL_ANY_SAMPLES_PASSED, query);
    if (passes)
        show_triangle(buffer, 3, harness.frame + 1);
    glEndQuery(GL_ANY_SAMPLES_PASSED);
    return query;
}

/* Each frame begins under a condition from before frame 0, which fails in all but frames 0, 3, 6
 * and 9. */
static void run_conditions(void) {
    open_with("GL_NV_conditional_render");
    make_color_program();
    GLuint orphan = make_orphan_target(1), buffer = make_buffer(GL_ARRAY_BUFFER, 0, NULL);
    GLuint old_queries[] = {run_query(buffer, false), run_query(buffer, true)};
    while (harness_next_frame()) {
        clear_to(harness.frame);
        blit_to_tile(orphan, 0);
        if (harness.frame)
            PROC(glEndConditionalRenderNV)();
        blit_to_tile(orphan, 1);
        GLuint query = run_query(buffer, harness.frame % 2);
        PROC(glBeginConditionalRenderNV)(query, GL_QUERY_WAIT_NV);
        show_triangle(buffer, 2, harness.frame + SECOND_PICTURE);
        PROC(glEndConditionalRenderNV)();
        glDeleteQueries(1, &query);
        PROC(glBeginConditionalRenderNV)(old_queries[harness.frame % 3 == 2], GL_QUERY_WAIT_NV);
        harness_swap();
    }
}

/* A failing condition spans the swap, and its query is deleted meanwhile. Mesa may touch the freed
 * query when jgfx is not there to keep it, so it runs only under capture. */
static void run_deleted_condition(void) {
    open_with("GL_NV_conditional_render");
    make_color_program();
    GLuint orphan = make_orphan_target(1), buffer = make_buffer(GL_ARRAY_BUFFER, 0, NULL);
    clear_window();
    GLuint query = run_query(buffer, false);
    PROC(glBeginConditionalRenderNV)(query, GL_QUERY_WAIT_NV);
    glDeleteQueries(1, &query);
    while (harness_next_frame()) {
        if (harness.frame == 2)
            PROC(glEndConditionalRenderNV)();
        blit_to_tile(orphan, harness.frame % 4);
        harness_swap();
    }
    require(!glIsQuery(query));
}

/* Each frame paints through the rectangles that the one before has set, and keeps the rest. */
static void run_window_rectangles(void) {
    open_with("GL_EXT_window_rectangles");
    make_color_program();
    GLuint buffer = make_buffer(GL_ARRAY_BUFFER, 0, NULL);
    GLuint targets[] = {make_orphan_target(1), make_target(make_picture(2))};
    while (harness_next_frame()) {
        GLint boxes[6][4];
        glBindFramebuffer(GL_FRAMEBUFFER, 0);
        clear_window();
        glBindFramebuffer(GL_FRAMEBUFFER, targets[0]);
        show_triangle(buffer, 2, harness.frame);
        glBindFramebuffer(GL_FRAMEBUFFER, targets[1]);
        clear_to(harness.frame);
        for (int i = 0; i < COUNT(boxes); i++)
            memcpy(boxes[i], (GLint[]){4 * i, 2 * harness.frame, 3, 3}, sizeof boxes[i]);
        PROC(glWindowRectanglesEXT)
        (harness.frame == 2 ? GL_EXCLUSIVE_EXT : GL_INCLUSIVE_EXT, COUNT(boxes), boxes[0]);
        for (int i = 0; i < 2; i++)
            blit_to_tile(targets[i], i);
        harness_swap();
    }
}

static void run_polygon_mode(void) {
    open_with("GL_NV_polygon_mode");
    make_color_program();
    GLuint buffer = make_buffer(GL_ARRAY_BUFFER, 0, NULL);
    glEnable(GL_POLYGON_OFFSET_LINE_NV);
    while (harness_next_frame()) {
        clear_window();
        show_triangle(buffer, 1, harness.frame);
        PROC(glPolygonModeNV)(GL_FRONT_AND_BACK, GL_FILL_NV);
        show_triangle(buffer, 2, harness.frame);
        PROC(glPolygonModeNV)(GL_FRONT_AND_BACK, GL_LINE_NV);
        harness_swap();
    }
}

/* Blending in the shader, as Skia does it, after two calls that change nothing. */
static void run_texture_barrier(void) {
    open_with("GL_NV_texture_barrier");
    make_program(
        textured_vertex_shader,
        "uniform sampler2D image;\n"
        "varying highp vec2 place;\n"
        "void main() {\n"
        "    gl_FragColor = fract(texture2D(image, vec2(place.x, 1.0 - place.y)).gbra + 0.2);\n"
        "}\n");
    GLuint target = make_target(make_picture(1));
    while (harness_next_frame()) {
        PROC(glPolygonModeNV)(GL_FRONT_AND_BACK, GL_FILL_NV);
        PROC(glWindowRectanglesEXT)(GL_EXCLUSIVE_EXT, 0, NULL);
        glBindFramebuffer(GL_FRAMEBUFFER, target);
        for (int i = 0; i < 2; i++) {
            PROC(glTextureBarrierNV)();
            draw_tile(2);
        }
        glBindFramebuffer(GL_FRAMEBUFFER, 0);
        clear_window();
        blit_to_tile(target, 0);
        harness_swap();
    }
}

/* The fence alone keeps the program from writing over vertices that are still to be drawn. */
static void run_fences(void) {
    const GLbitfield access =
        GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT_EXT | GL_MAP_COHERENT_BIT_EXT;
    GLuint buffer, fence;
    open_with("GL_NV_fence");
    make_color_program();
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    PROC(glBufferStorageEXT)(GL_ARRAY_BUFFER, TRIANGLE_SIZE, NULL, access);
    void *vertices = glMapBufferRange(GL_ARRAY_BUFFER, 0, TRIANGLE_SIZE, access);
    while (harness_next_frame()) {
        clear_window();
        PROC(glGenFencesNV)(1, &fence);
        for (int i = 0; i < 2; i++) {
            memcpy(vertices, triangle(harness.frame + i * SECOND_PICTURE), TRIANGLE_SIZE);
            choose_tile(i);
            draw_triangle(buffer);
            PROC(glSetFenceNV)(fence, GL_ALL_COMPLETED_NV);
            if (i || !PROC(glTestFenceNV)(fence))
                PROC(glFinishFenceNV)(fence);
        }
        PROC(glDeleteFencesNV)(1, &fence);
        harness_swap();
    }
}

/* Each frame draws the triangles that the one before has recorded: one, two or three. */
static void run_feedback_draws(void) {
    static const char *const varyings[] = {"place", "shade"};
    open_with("GL_EXT_draw_transform_feedback");
    GLuint recorder = make_program(
        "#version 300 es\n"
        "uniform float frame;\n"
        "out vec2 place;\n"
        "out vec4 shade;\n"
        "void main() {\n"
        "    int corner = gl_VertexID % 3;\n"
        "    place = vec2(corner & 1, corner >> 1) * 0.7 + float(gl_VertexID / 3) * 0.6 - 1.0;\n"
        "    shade = vec4(frame * 0.1, 0.5, 1, 1);\n"
        "}\n",
        "#version 300 es\nvoid main() {}\n");
    glTransformFeedbackVaryings(recorder, 2, varyings, GL_INTERLEAVED_ATTRIBS);
    link_and_use(recorder);
    GLuint painter = make_color_program(), feedback;
    GLuint buffer = make_buffer(GL_ARRAY_BUFFER, (size_t)3 * TRIANGLE_SIZE, (struct vertex[9]){0});
    draw_triangle(buffer);
    glGenTransformFeedbacks(1, &feedback);
    while (harness_next_frame()) {
        clear_window();
        for (int i = 0; i < 2 && harness.frame; i++) {
            choose_tile(i);
            if (i)
                PROC(glDrawTransformFeedbackInstancedEXT)(GL_TRIANGLES, feedback, 2);
            else
                PROC(glDrawTransformFeedbackEXT)(GL_TRIANGLES, feedback);
        }
        glUseProgram(recorder);
        glUniform1f(glGetUniformLocation(recorder, "frame"), (GLfloat)harness.frame);
        glBindTransformFeedback(GL_TRANSFORM_FEEDBACK, feedback);
        glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, buffer);
        glEnable(GL_RASTERIZER_DISCARD);
        glBeginTransformFeedback(GL_TRIANGLES);
        glDrawArrays(GL_TRIANGLES, 0, 3 + harness.frame % 3 * 3);
        glEndTransformFeedback();
        glDisable(GL_RASTERIZER_DISCARD);
        glBindTransformFeedback(GL_TRANSFORM_FEEDBACK, 0);
        glUseProgram(painter);
        harness_swap();
    }
}

/* The program has taken the query that jgfx would count the vertices with. */
static void run_feedback_draw_in_query(void) {
    GLuint query;
    open_with("GL_EXT_draw_transform_feedback");
    make_color_program();
    glGenQueries(1, &query);
    while (harness_next_frame()) {
        glBeginQuery(GL_PRIMITIVES_GENERATED, query);
        PROC(glDrawTransformFeedbackEXT)(GL_TRIANGLES, 0);
        glEndQuery(GL_PRIMITIVES_GENERATED);
        harness_swap();
    }
}

/* Layers 1 and 2 are the views. Layer 0 is painted every other frame, and outlasts their clears. */
static void run_multiview(void) {
    open_with("GL_OVR_multiview");
    make_program("#version 300 es\n"
                 "#extension GL_OVR_multiview : require\n"
                 "layout(num_views = 2) in;\n"
                 "in vec4 position, extra;\n"
                 "out vec4 color;\n"
                 "void main() {\n"
                 "    gl_Position = position + vec4(float(gl_ViewID_OVR), 0, 0, 0);\n"
                 "    color = extra;\n"
                 "}\n",
                 "#version 300 es\n"
                 "in highp vec4 color;\n"
                 "out highp vec4 shown;\n"
                 "void main() { shown = color; }\n");
    GLuint buffer = make_buffer(GL_ARRAY_BUFFER, 0, NULL), layers[3];
    GLuint texture = make_texture(GL_TEXTURE_2D_ARRAY, GL_NEAREST), views = bind_new_framebuffer();
    glTexStorage3D(GL_TEXTURE_2D_ARRAY, 1, GL_RGBA8, WIDTH, HEIGHT, COUNT(layers));
    PROC(glFramebufferTextureMultiviewOVR)(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture, 0, 1, 2);
    for (int i = 0; i < COUNT(layers); i++) {
        layers[i] = bind_new_framebuffer();
        glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture, 0, i);
    }
    while (harness_next_frame()) {
        glBindFramebuffer(GL_FRAMEBUFFER, layers[0]);
        if (harness.frame % 2 == 0)
            clear_to(harness.frame + SECOND_PICTURE);
        glBindFramebuffer(GL_FRAMEBUFFER, views);
        clear_window();
        show_triangle(buffer, 2, harness.frame);
        glBindFramebuffer(GL_FRAMEBUFFER, 0);
        clear_window();
        for (int i = 0; i < COUNT(layers); i++)
            blit_to_tile(layers[i], i);
        harness_swap();
    }
}

const struct program programs[] = {
    {"conditions", run_conditions, .is_portable = true},
    {"deleted_condition", run_deleted_condition, .is_portable = false},
    {"window_rectangles", run_window_rectangles, .is_portable = true},
    {"polygon_mode", run_polygon_mode, .is_portable = true},
    {"texture_barrier", run_texture_barrier, .is_portable = true},
    {"fences", run_fences, .is_portable = true},
    {"feedback_draws", run_feedback_draws, .is_portable = true},
    {"feedback_draw_in_query", run_feedback_draw_in_query, .is_portable = false},
    {"multiview", run_multiview, .is_portable = true},
    {0},
};
