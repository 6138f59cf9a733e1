// Current values, and the vertices between glBegin and glEnd.
#include "desktop.h"

enum value {
    VALUE_COLOR,
    VALUE_NORMAL,
    VALUE_COORDINATES,
    VALUE_OTHER_COORDINATES,
    VALUE_SECONDARY_COLOR,
    VALUE_FOG,
    VALUE_MATERIAL,
    VALUE_EDGE_FLAG,
    VALUE_COUNT,
};

// `form` chooses among the calls that give this value.
static void give(enum value value, int form) {
    const GLfloat *v = random_vector(0, 1);
    if (value == VALUE_COLOR && form % 2)
        glColor4fv(v);
    else if (value == VALUE_COLOR)
        glColor3ub(v[0] * 255, v[1] * 255, v[2] * 255);
    else if (value == VALUE_NORMAL)
        glNormal3d(v[0] - 0.5, v[1] - 0.5, v[2]);
    else if (value == VALUE_COORDINATES)
        (form % 2 ? glTexCoord2fv : glTexCoord3fv)(v);
    else if (value == VALUE_OTHER_COORDINATES)
        glMultiTexCoord2fv(GL_TEXTURE1 + form % 2, v);
    else if (value == VALUE_SECONDARY_COLOR)
        glSecondaryColor3f(v[0] / 2, v[1] / 2, v[2] / 2);
    else if (value == VALUE_FOG)
        glFogCoordf(v[0]);
    else if (value == VALUE_MATERIAL)
        glMaterialfv((const GLenum[]){GL_FRONT, GL_BACK, GL_FRONT_AND_BACK}[form % 3],
                     (const GLenum[]){GL_DIFFUSE, GL_SPECULAR, GL_SHININESS, GL_EMISSION}[form % 4],
                     v);
    else
        glEdgeFlag(v[0] < 0.8f);
}

static void set_current_value(void) {
    int form = random_below(12);
    give(random_chance(25) ? VALUE_MATERIAL : random_below(VALUE_COUNT), form);
}

static void set_evaluator(void) {
    bool is_color = random_chance(40);
    GLenum target = is_color ? GL_MAP2_COLOR_4 : GL_MAP2_VERTEX_3;
    glMap2f(target, 0, 1, 4, 2, 0, 1, 8, 2, random_vector(is_color ? 0 : -1, 1));
    glEnable(target);
    glMapGrid2f(2, 0, 1, random_between(2, 3), 0, 1);
}

const struct operation block_settings[] = {
    OPERATION(26, set_current_value),
    OPERATION(3, set_evaluator),
    OPERATIONS_END,
};

static void draw_blocks(void) {
    GLenum mode = random_mode();
    unsigned values = random_word();
    values &= random_word() | 1 << VALUE_COLOR;
    // One for all, since what Mesa draws of unlike neighbours depends on where a seek parts them.
    int form = random_below(12);
    for (int blocks = random_between(1, 2); blocks > 0; blocks--) {
        glBegin(mode);
        for (int vertex = 0; vertex < MAX_COUNT; vertex++) {
            for (int value = 0; value < VALUE_COUNT; value++)
                if (values >> value & 1)
                    give(value, form);
            (form % 2 ? glVertex2fv : glVertex3fv)(random_vector(-1, 1));
        }
        glEnd();
    }
}

static void draw_array_elements(void) {
    glBegin(random_mode());
    for (int vertex = 0; vertex < MAX_COUNT; vertex++)
        glArrayElement(16 + random_below(12));
    glEnd();
}

static void draw_rectangle(void) {
    const GLfloat *corner = random_vector(0.2f, 1);
    glRectf(-corner[0], -corner[1], corner[2], corner[3]);
}

static void draw_mesh(void) {
    glEvalMesh2(GL_FILL, 0, 2, 0, 2);
}

const struct operation block_draws[] = {
    OPERATION(22, draw_blocks),
    OPERATION(4, draw_array_elements),
    OPERATION(4, draw_rectangle),
    OPERATION(2, draw_mesh),
    OPERATIONS_END,
};
