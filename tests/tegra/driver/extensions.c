/* Extensions of NVIDIA's that Mesa's OpenGL ES lacks, put between the stand-in and Mesa.
 *
 * They reach glDrawArrays, glDrawArraysInstanced, glClear and glBlitFramebuffer. Rectangles and
 * views repeat the call, so queries and feedback count too much with them. Views have one colour
 * attachment, and shaders must spell their directives as view_spellings does. */
#include "driver.h"
#include <pthread.h>
#include <stdio.h>

enum {
    MAX_RECTANGLES = 8,
    MAX_NAMES = 256,
    FAR = 16384
};

static const char *const names[] = {"GL_EXT_draw_transform_feedback",
                                    "GL_EXT_window_rectangles",
                                    "GL_NV_fence",
                                    "GL_NV_polygon_mode",
                                    "GL_NV_texture_barrier",
                                    "GL_OVR_multiview"};

struct views {
    GLuint texture;
    GLint level, first, count;
};

struct added_state {
    GLint polygon_mode, rectangle_mode, rectangle_count, rectangles[MAX_RECTANGLES][4];
    bool offsets[2]; /* for points and lines */
    GLuint fence_count;
    GLsizei recording[MAX_NAMES], recorded[MAX_NAMES]; /* vertices, by feedback object */
    struct views views[MAX_NAMES];                     /* by framebuffer */
};

static struct mesa below;

/* The current context's. A context that reuses another's handle inherits it. */
static struct added_state *added(void) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static struct map by_context;
    uintptr_t key = (uintptr_t)below.eglGetCurrentContext() + 1;
    pthread_mutex_lock(&lock);
    struct added_state *state = map_get_pointer(&by_context, key);
    if (!state)
        map_put_pointer(&by_context, key, state = allocate(sizeof *state));
    pthread_mutex_unlock(&lock);
    return state;
}

static const GLubyte *get_string(GLenum name) {
    static _Thread_local char text[16384];
    const GLubyte *mesas = below.glGetString(name);
    if (!mesas || name != GL_EXTENSIONS)
        return mesas;
    int length = 0;
    for (int i = 0; i < COUNT(names); i++)
        length += sprintf(text + length, "%s ", names[i]);
    snprintf(text + length, sizeof text - length, "%s", mesas);
    return (const GLubyte *)text;
}

static const GLubyte *get_indexed_string(GLenum name, GLuint index) {
    return name == GL_EXTENSIONS && index < COUNT(names)
               ? (const GLubyte *)names[index]
               : below.glGetStringi(name, index - COUNT(names));
}

static void get_integers(GLenum name, GLint *values) {
    const struct added_state *state = added();
    if (name == GL_POLYGON_MODE_NV)
        *values = state->polygon_mode ? state->polygon_mode : GL_FILL_NV;
    else if (name == GL_WINDOW_RECTANGLE_MODE_EXT)
        *values = state->rectangle_mode ? state->rectangle_mode : GL_EXCLUSIVE_EXT;
    else if (name == GL_NUM_WINDOW_RECTANGLES_EXT)
        *values = state->rectangle_count;
    else if (name == GL_MAX_WINDOW_RECTANGLES_EXT)
        *values = MAX_RECTANGLES;
    else if (name == GL_MAX_VIEWS_OVR)
        *values = 2;
    else
        below.glGetIntegerv(name, values);
    if (name == GL_NUM_EXTENSIONS)
        *values += COUNT(names);
}

static void get_wide_integers(GLenum name, GLint64 *values) {
    GLint narrow = 0;
    if (name != GL_POLYGON_MODE_NV && name != GL_NUM_EXTENSIONS &&
        (name < GL_WINDOW_RECTANGLE_MODE_EXT || name > GL_NUM_WINDOW_RECTANGLES_EXT)) {
        below.glGetInteger64v(name, values);
        return;
    }
    get_integers(name, &narrow);
    *values = narrow;
}

static void get_indexed_integers(GLenum name, GLuint index, GLint *values) {
    if (name == GL_WINDOW_RECTANGLE_EXT && index < MAX_RECTANGLES)
        memcpy(values, added()->rectangles[index], sizeof(GLint[4]));
    else
        below.glGetIntegeri_v(name, index, values);
}

static bool *offset_switch(GLenum name) {
    return name == GL_POLYGON_OFFSET_POINT_NV || name == GL_POLYGON_OFFSET_LINE_NV
               ? &added()->offsets[name == GL_POLYGON_OFFSET_LINE_NV]
               : NULL;
}

static void enable(GLenum name) {
    if (offset_switch(name))
        *offset_switch(name) = true;
    else
        below.glEnable(name);
}

static void disable(GLenum name) {
    if (offset_switch(name))
        *offset_switch(name) = false;
    else
        below.glDisable(name);
}

static GLboolean is_enabled(GLenum name) {
    return offset_switch(name) ? *offset_switch(name) : below.glIsEnabled(name);
}

static void set_polygon_mode(GLenum face, GLenum mode) {
    if (face != GL_FRONT_AND_BACK || mode < GL_POINT_NV || mode > GL_FILL_NV)
        gl_raise(GL_INVALID_ENUM);
    else
        added()->polygon_mode = (GLint)mode;
}

static void set_rectangles(GLenum mode, GLsizei count, const GLint *boxes) {
    struct added_state *state = added();
    if (count < 0 || count > MAX_RECTANGLES) {
        gl_raise(GL_INVALID_VALUE);
        return;
    }
    state->rectangle_mode = (GLint)mode;
    state->rectangle_count = count;
    memset(state->rectangles, 0, sizeof state->rectangles);
    if (count)
        memcpy(state->rectangles, boxes, count * sizeof(GLint[4]));
}

static bool holds(const GLint box[4], GLint x, GLint y) {
    return x >= box[0] && x < box[0] + box[2] && y >= box[1] && y < box[1] + box[3];
}

/* The first edge past `at` along an axis, of the rectangles and the scissor box. */
static GLint next_edge(const GLint scissor[4], int axis, GLint at) {
    const struct added_state *state = added();
    GLint next = scissor[axis] + scissor[axis + 2];
    for (int i = 0; i < 2 * state->rectangle_count; i++) {
        const GLint *box = state->rectangles[i / 2];
        GLint edge = box[axis] + i % 2 * box[axis + 2];
        next = edge > at && edge < next ? edge : next;
    }
    return next;
}

typedef void (*action)(const GLint *args);

static void run_in_rectangles(action run, const GLint *args) {
    const struct added_state *state = added();
    bool includes = state->rectangle_mode == GL_INCLUSIVE_EXT;
    if (!gl_integer(GL_DRAW_FRAMEBUFFER_BINDING) || (!includes && !state->rectangle_count)) {
        run(args);
        return;
    }
    GLint kept[4], all[4] = {0, 0, FAR, FAR};
    bool is_scissored = below.glIsEnabled(GL_SCISSOR_TEST);
    const GLint *area = is_scissored ? kept : all;
    below.glGetIntegerv(GL_SCISSOR_BOX, kept);
    below.glEnable(GL_SCISSOR_TEST);
    for (GLint y = area[1]; y < area[1] + area[3]; y = next_edge(area, 1, y)) {
        for (GLint x = area[0]; x < area[0] + area[2]; x = next_edge(area, 0, x)) {
            bool is_inside = false;
            for (int i = 0; i < state->rectangle_count; i++)
                is_inside |= holds(state->rectangles[i], x, y);
            below.glScissor(x, y, next_edge(area, 0, x) - x, next_edge(area, 1, y) - y);
            if (is_inside == includes)
                run(args);
        }
    }
    below.glScissor(kept[0], kept[1], kept[2], kept[3]);
    if (!is_scissored)
        below.glDisable(GL_SCISSOR_TEST);
}

static void attach_views(GLenum target, GLenum point, GLuint texture, GLint level, GLint first,
                         GLsizei count) {
    below.glFramebufferTextureLayer(target, point, texture, level, first);
    added()->views[gl_integer(GL_DRAW_FRAMEBUFFER_BINDING) % MAX_NAMES] =
        (struct views){texture, level, first, count};
}

static void get_attachment_integers(GLenum target, GLenum point, GLenum name, GLint *values) {
    GLuint framebuffer = gl_integer(target == GL_READ_FRAMEBUFFER ? GL_READ_FRAMEBUFFER_BINDING
                                                                  : GL_DRAW_FRAMEBUFFER_BINDING);
    const struct views *views = &added()->views[framebuffer % MAX_NAMES];
    if (name == GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_NUM_VIEWS_OVR)
        *values = attached_name(target, point, GL_TEXTURE) == views->texture ? views->count : 0;
    else
        below.glGetFramebufferAttachmentParameteriv(target, point, name, values);
}

static void run_in_views(action run, const GLint *args) {
    const struct views *views =
        &added()->views[gl_integer(GL_DRAW_FRAMEBUFFER_BINDING) % MAX_NAMES];
    GLuint program = gl_integer(GL_CURRENT_PROGRAM);
    if (!views->texture ||
        attached_name(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE) != views->texture) {
        run_in_rectangles(run, args);
        return;
    }
    for (GLint view = views->count - 1; view >= 0; view--) {
        below.glFramebufferTextureLayer(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, views->texture,
                                        views->level, views->first + view);
        if (program)
            below.glUniform1ui(below.glGetUniformLocation(program, "view_id"), view);
        run_in_rectangles(run, args);
    }
}

/* Each pair has one length. */
static const char *const view_spellings[][2] = {
    {"#extension GL_OVR_multiview", "//xtension GL_OVR_multiview"},
    {"layout(num_views = 2) in;", "uniform uint view_id;    "},
    {"gl_ViewID_OVR", "view_id      "},
};

static void compile_shader(GLuint shader) {
    char *original = shader_source(shader), *accepted = shader_source(shader);
    for (int i = 0; i < COUNT(view_spellings); i++)
        for (char *at; (at = strstr(accepted, view_spellings[i][0]));)
            for (const char *letter = view_spellings[i][1]; *letter; letter++)
                *at++ = *letter;
    below.glShaderSource(shader, 1, (const char **)&accepted, NULL);
    below.glCompileShader(shader);
    below.glShaderSource(shader, 1, (const char **)&original, NULL);
    free(original);
    free(accepted);
}

/* Takes the mode, the first vertex, the count and the instances. */
static void run_draw(const GLint *args) {
    GLint mode = added()->polygon_mode, step = args[0] == GL_TRIANGLES ? 3 : 1;
    if ((mode != GL_LINE_NV && mode != GL_POINT_NV) || below.glIsEnabled(GL_RASTERIZER_DISCARD) ||
        (args[0] != GL_TRIANGLES && args[0] != GL_TRIANGLE_STRIP)) {
        below.glDrawArraysInstanced(args[0], args[1], args[2], args[3]);
        return;
    }
    for (GLint at = 0; at + 3 <= args[2]; at += step)
        below.glDrawArraysInstanced(mode == GL_LINE_NV ? GL_LINE_LOOP : GL_POINTS, args[1] + at, 3,
                                    args[3]);
}

static GLuint bound_feedback(void) {
    return gl_integer(GL_TRANSFORM_FEEDBACK_BINDING) % MAX_NAMES;
}

static void draw_instances(GLenum mode, GLint first, GLsizei count, GLsizei instances) {
    if (gl_integer(GL_TRANSFORM_FEEDBACK_ACTIVE) && !gl_integer(GL_TRANSFORM_FEEDBACK_PAUSED))
        added()->recording[bound_feedback()] += count * instances;
    run_in_views(run_draw, (const GLint[]){(GLint)mode, first, count, instances});
}

static void draw(GLenum mode, GLint first, GLsizei count) {
    draw_instances(mode, first, count, 1);
}

static void end_feedback(void) {
    added()->recorded[bound_feedback()] = added()->recording[bound_feedback()];
    added()->recording[bound_feedback()] = 0;
    below.glEndTransformFeedback();
}

static void draw_feedback_instances(GLenum mode, GLuint feedback, GLsizei instances) {
    draw_instances(mode, 0, added()->recorded[feedback % MAX_NAMES], instances);
}

static void draw_feedback(GLenum mode, GLuint feedback) {
    draw_feedback_instances(mode, feedback, 1);
}

static void run_clear(const GLint *args) {
    below.glClear(args[0]);
}

static void clear(GLbitfield buffers) {
    run_in_views(run_clear, (const GLint[]){(GLint)buffers});
}

static void run_blit(const GLint *args) {
    below.glBlitFramebuffer(args[0], args[1], args[2], args[3], args[4], args[5], args[6], args[7],
                            args[8], args[9]);
}

static void blit(GLint x0, GLint y0, GLint x1, GLint y1, GLint to_x0, GLint to_y0, GLint to_x1,
                 GLint to_y1, GLbitfield buffers, GLenum filter) {
    run_in_rectangles(run_blit, (const GLint[]){x0, y0, x1, y1, to_x0, to_y0, to_x1, to_y1,
                                                (GLint)buffers, (GLint)filter});
}

static void make_fences(GLsizei count, GLuint *fences) {
    for (int i = 0; i < count; i++)
        fences[i] = ++added()->fence_count;
}

static void delete_fences(GLsizei count, const GLuint *fences) {
    (void)count, (void)fences;
}

static void set_fence(GLuint fence, GLenum condition) {
    if (!fence || condition != GL_ALL_COMPLETED_NV)
        gl_raise(fence ? GL_INVALID_ENUM : GL_INVALID_OPERATION);
}

static void finish_fence(GLuint fence) {
    (void)fence;
    below.glFinish();
    mirrors_publish();
}

static GLboolean test_fence(GLuint fence) {
    finish_fence(fence);
    return GL_TRUE;
}

void extensions_install(void) {
    if (!getenv("TEGRA_EXTENSIONS"))
        return;
    below = mesa;
    mesa.glGetString = get_string;
    mesa.glGetStringi = get_indexed_string;
    mesa.glGetIntegerv = get_integers;
    mesa.glGetInteger64v = get_wide_integers;
    mesa.glGetIntegeri_v = get_indexed_integers;
    mesa.glGetFramebufferAttachmentParameteriv = get_attachment_integers;
    mesa.glEnable = enable;
    mesa.glDisable = disable;
    mesa.glIsEnabled = is_enabled;
    mesa.glCompileShader = compile_shader;
    mesa.glDrawArrays = draw;
    mesa.glDrawArraysInstanced = draw_instances;
    mesa.glClear = clear;
    mesa.glBlitFramebuffer = blit;
    mesa.glEndTransformFeedback = end_feedback;
    mesa.glPolygonModeNV = set_polygon_mode;
    mesa.glWindowRectanglesEXT = set_rectangles;
    mesa.glFramebufferTextureMultiviewOVR = attach_views;
    mesa.glDrawTransformFeedbackEXT = draw_feedback;
    mesa.glDrawTransformFeedbackInstancedEXT = draw_feedback_instances;
    mesa.glTextureBarrierNV = below.glFinish;
    mesa.glGenFencesNV = make_fences;
    mesa.glDeleteFencesNV = delete_fences;
    mesa.glSetFenceNV = set_fence;
    mesa.glFinishFenceNV = finish_fence;
    mesa.glTestFenceNV = test_fence;
}
