#include "desktop.h"

GLint get_integer(GLenum name) {
    GLint value = 0;
    glGetIntegerv(name, &value);
    return value;
}

const void *at_offset(int offset) {
    return (const void *)(intptr_t)offset;
}

const GLfloat *random_vector(float low, float high) {
    static GLfloat values[16];
    for (int i = 0; i < LENGTH(values); i++)
        values[i] = low + random_float() * (high - low);
    return values;
}

GLenum random_choice(const GLenum *choices) {
    int count = 0;
    while (choices[count])
        count++;
    return choices[random_below(count)];
}

GLenum random_mode(void) {
    if (random_chance(15))
        return ONE_OF(GL_POINTS, GL_LINES, GL_LINE_STRIP, GL_LINE_LOOP);
    if (is_compatibility && random_chance(40))
        return ONE_OF(GL_QUADS, GL_QUAD_STRIP, GL_POLYGON);
    return ONE_OF(GL_TRIANGLES, GL_TRIANGLE_STRIP, GL_TRIANGLE_FAN);
}
