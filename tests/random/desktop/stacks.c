// Matrices, and the stacks. Pushes outnumber pops, so most ranges begin with levels open.
#include "desktop.h"

static GLenum pick_matrix_mode(void) {
    return ONE_OF(GL_MODELVIEW, GL_MODELVIEW, GL_PROJECTION);
}

static void choose_matrix(void) {
    glMatrixMode(random_chance(8) ? GL_MATRIX1_ARB : pick_matrix_mode());
}

static void change_matrix(void) {
    const GLfloat *by = random_vector(-0.15f, 0.15f);
    GLdouble matrix[16];
    for (int i = 0; i < 16; i++)
        matrix[i] = by[i] + (i % 5 == 0);
    switch (random_below(7)) {
    case 0:
        glLoadIdentity();
        break;
    case 1:
        glTranslatef(by[0], by[1], by[2]);
        break;
    case 2:
        glRotated(by[0] * 400, by[1], by[2], 1);
        break;
    case 3:
        glScalef(1 + by[0], 1 + by[0], 1 + by[0]);
        break;
    case 4:
        glOrtho(by[0] - 1, 1, -1, by[1] + 1, 1.5, -1.5);
        break;
    case 5:
        glLoadMatrixd(matrix);
        break;
    default:
        glMultTransposeMatrixd(matrix);
    }
}

static void push_matrix(void) {
    glPushMatrix();
    change_matrix();
}

static void pop_matrix(void) {
    glPopMatrix();
}

const struct operation matrix_settings[] = {
    OPERATION(10, choose_matrix),
    OPERATION(16, change_matrix),
    OPERATION(10, push_matrix),
    OPERATION(8, pop_matrix),
    OPERATIONS_END,
};

// A program keeps to one mask. Mesa 22 restores only what it has seen change, and forgets what
// changed within an inner level that did not save it.
void push_attributes(void) {
    static GLbitfield mask;
    if (!mask)
        mask = random_chance(35) ? GL_ALL_ATTRIB_BITS : random_word() & 0xfffff;
    glPushAttrib(mask);
}

// Nor does Mesa restore a draw or read buffer, unless other state of its group has been set.
void pop_attributes(void) {
    glClearIndex(1);
    glPixelTransferi(GL_MAP_STENCIL, GL_TRUE);
    glPixelTransferi(GL_MAP_STENCIL, GL_FALSE);
    glPopAttrib();
    nudge_after_pop();
}

const struct operation stack_settings[] = {
    OPERATION(12, push_attributes),
    OPERATION(10, pop_attributes),
    OPERATIONS_END,
};

static void push_client_attributes(void) {
    glPushClientAttrib(random_between(1, 3));
}

static void pop_client_attributes(void) {
    glPopClientAttrib();
}

static void change_named_matrix(void) {
    // Only a shader reads this unit's. Mesa 22's fixed function drops a texture matrix at times.
    GLenum mode = random_chance(50) ? GL_TEXTURE0 + SPARE_UNIT : pick_matrix_mode();
    if (random_chance(50))
        glMatrixRotatefEXT(mode, random_float() * 30, 0, 0, 1);
    else
        (random_chance(60) ? glMatrixPushEXT : glMatrixPopEXT)(mode);
}

const struct operation stack_operations[] = {
    OPERATION(6, push_client_attributes),
    OPERATION(5, pop_client_attributes),
    OPERATION(3, change_named_matrix),
    OPERATIONS_END,
};
