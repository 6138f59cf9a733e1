#include "replay/player/es1_arrays.h"
#include "core/gl/fixed_arrays.h"
#include "core/gl/quirks.h"
#include <string.h>

GLenum es1_real_type(GLenum type) {
    return type == ES1_FOR_FIXED ? GL_FIXED : type == ES1_FOR_BYTES ? GL_BYTE : 0;
}

size_t es1_vertex_size(const struct vertex_attribute *array) {
    return (size_t)array->size * (array->type == GL_FIXED ? sizeof(GLfixed) : 1);
}

size_t es1_stride(const struct vertex_attribute *array) {
    return array->stride ? (size_t)array->stride : es1_vertex_size(array);
}

void es1_to_floats(const struct vertex_attribute *array, const uint8_t *bytes, size_t vertex_count,
                   GLfloat *floats) {
    /* The numbers are those that this driver would make of the array in an ES 1 context. */
    const GLfloat unit = 1 / (ES1_FIXED_ONE - (GLfloat)quirk_is_present(QUIRK_FIXED_SCALED_UP));
    for (size_t vertex = 0; vertex < vertex_count; vertex++) {
        const uint8_t *numbers = bytes + vertex * es1_stride(array);
        for (size_t i = 0; i < (size_t)array->size; i++) {
            GLfixed fixed = 0;
            if (array->type == GL_FIXED)
                memcpy(&fixed, numbers + i * sizeof fixed, sizeof fixed);
            *floats++ =
                array->type == GL_FIXED ? (GLfloat)fixed * unit : (GLfloat)(int8_t)numbers[i];
        }
    }
}

void es1_point(GLuint index, const struct vertex_attribute *attribute) {
    GLuint bound = (GLuint)gl_integer(GL_ARRAY_BUFFER_BINDING);
    gl.BindBuffer(GL_ARRAY_BUFFER, attribute->buffer);
    fixed_array_point(index, attribute, attribute->pointer);
    gl.BindBuffer(GL_ARRAY_BUFFER, bound);
}
