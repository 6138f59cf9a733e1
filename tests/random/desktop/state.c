// State that both profiles have. Values lean towards those that let a draw show.
#include "desktop.h"

enum {
    VIEWPORTS = 3,
};

static void toggle_capability(void) {
    static const GLenum rows[][2] = {{GL_BLEND, 60},
                                     {GL_CULL_FACE, 25},
                                     {GL_DEPTH_TEST, 40},
                                     {GL_STENCIL_TEST, 30},
                                     {GL_SCISSOR_TEST, 50},
                                     {GL_DEPTH_CLAMP, 50},
                                     {GL_COLOR_LOGIC_OP, 20},
                                     {GL_FRAMEBUFFER_SRGB, 50},
                                     {GL_PROGRAM_POINT_SIZE, 50},
                                     {GL_PRIMITIVE_RESTART, 50},
                                     {GL_POLYGON_OFFSET_LINE, 50},
                                     {GL_MULTISAMPLE, 50},
                                     {GL_TEXTURE_CUBE_MAP_SEAMLESS, 60}};
    const GLenum *row = rows[random_below(LENGTH(rows))];
    (random_chance(row[1]) ? glEnable : glDisable)(row[0]);
}

static void set_blending(void) {
    GLenum source = ONE_OF(GL_SRC_ALPHA, GL_ONE_MINUS_DST_COLOR, GL_CONSTANT_COLOR),
           target = ONE_OF(GL_ONE_MINUS_SRC_ALPHA, GL_SRC_COLOR, GL_CONSTANT_ALPHA);
    const GLfloat *color = random_vector(0.2f, 1.2f);
    if (random_chance(40))
        glBlendFunc(source, target);
    else if (random_chance(40))
        glBlendFunci(random_below(2), source, target);
    else if (random_chance(50))
        glBlendColor(color[0], color[1], color[2], color[3]);
    else
        glLogicOp(ONE_OF(GL_XOR, GL_EQUIV, GL_OR_INVERTED));
}

static void set_tests(void) {
    GLenum comparison = ONE_OF(GL_LEQUAL, GL_GREATER, GL_NOTEQUAL, GL_ALWAYS);
    if (random_chance(40))
        glDepthFunc(comparison);
    else if (random_chance(40))
        glStencilFunc(comparison, random_below(4), 3);
    else if (random_chance(50))
        glStencilOp(GL_INCR, GL_INVERT, ONE_OF(GL_INCR_WRAP, GL_REPLACE));
    else
        glColorMaski(0, GL_TRUE, random_chance(70), GL_TRUE, GL_TRUE);
}

static void set_rasterization(void) {
    switch (random_below(8)) {
    case 0:
        // The core shaders set gl_ViewportIndex, and for an unfilled polygon that it has clipped,
        // Mesa 22 reads that from memory which it has not written.
        if (is_compatibility)
            glPolygonMode(GL_FRONT_AND_BACK, ONE_OF(GL_FILL, GL_FILL, GL_FILL, GL_LINE, GL_POINT));
        break;
    case 1:
        glPointSize(random_between(1, 6));
        break;
    case 2:
        glLineWidth(random_between(1, 4));
        break;
    case 3:
        glProvokingVertex(ONE_OF(GL_FIRST_VERTEX_CONVENTION, GL_LAST_VERTEX_CONVENTION));
        break;
    case 4:
        glClipControl(ONE_OF(GL_LOWER_LEFT, GL_UPPER_LEFT), GL_NEGATIVE_ONE_TO_ONE);
        break;
    case 5:
        glPrimitiveRestartIndex(random_below(16));
        break;
    case 6:
        glFrontFace(ONE_OF(GL_CW, GL_CCW));
        break;
    default:
        glPolygonOffsetClamp(random_float(), 1e5f, 0.1f);
    }
}

static void set_viewports(void) {
    GLuint index = random_below(VIEWPORTS);
    const GLfloat *at = random_vector(-2, 4);
    const GLfloat boxes[] = {at[0], at[1], SIDE - at[2], SIDE - at[3], at[4], at[5], SIDE, SIDE};
    switch (random_below(7)) {
    case 0:
        glViewport(boxes[0], boxes[1], boxes[2], boxes[3]);
        break;
    case 1:
        glViewportArrayv(index, 2, boxes);
        break;
    case 2:
        glScissor(boxes[0], boxes[1], boxes[2], boxes[3]);
        break;
    case 3:
        glScissorIndexed(index, boxes[0], boxes[1], boxes[2], boxes[3]);
        break;
    case 4:
        glDepthRangeIndexed(index, (at[0] + 2) / 17.0, 0.9);
        break;
    case 5:
        glDepthRange((at[0] + 2) / 17.0, 0.8);
        break;
    default:
        (random_chance(60) ? glEnablei : glDisablei)(GL_SCISSOR_TEST, index);
    }
}

static void set_clear_values(void) {
    const GLfloat *values = random_vector(0, 1);
    glClearColor(values[0], values[1], values[2], values[3]);
    glClearDepth(0.5 + values[4] / 2);
}

const struct operation common_settings[] = {
    OPERATION(22, toggle_capability),
    OPERATION(8, set_blending),
    OPERATION(6, set_tests),
    OPERATION(10, set_rasterization),
    OPERATION(12, set_viewports),
    OPERATION(2, set_clear_values),
    OPERATIONS_END,
};
