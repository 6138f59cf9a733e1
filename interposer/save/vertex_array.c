/* Saves vertex array objects. */
#include "core/gl/vertex_input.h"
#include "interposer/save/objects.h"

static GLint binding_count(void) {
    GLint count = gl_integer(GL_MAX_VERTEX_ATTRIB_BINDINGS);
    return count < MAX_VERTEX_ATTRIBUTES ? count : MAX_VERTEX_ATTRIBUTES;
}

static void emit_pointer(GLuint index, const struct vertex_attribute *attribute, GLuint buffer,
                         const void *pointer) {
    emit_glBindBuffer(GL_ARRAY_BUFFER, buffer);
    if (attribute->is_integer)
        emit_glVertexAttribIPointer(index, attribute->size, attribute->type, attribute->stride,
                                    pointer);
    else
        emit_glVertexAttribPointer(index, attribute->size, attribute->type,
                                   attribute->is_normalized, attribute->stride, pointer);
}

/* Whether glVertexAttribPointer alone gives the attribute and its binding their state. */
static bool is_plain(GLuint index, const struct vertex_attribute *attribute) {
    GLint stride = attribute->stride ? attribute->stride : (GLint)vertex_attribute_size(attribute);
    return (GLuint)gl_attribute_parameter(index, GL_VERTEX_ATTRIB_BINDING) == index &&
           !gl_attribute_parameter(index, GL_VERTEX_ATTRIB_RELATIVE_OFFSET) &&
           gl_indexed_integer(GL_VERTEX_BINDING_STRIDE, index) == stride &&
           gl_indexed_integer64(GL_VERTEX_BINDING_OFFSET, index) == (intptr_t)attribute->pointer;
}

static bool is_initial(const struct vertex_attribute *attribute) {
    return attribute->size == 4 && attribute->type == GL_FLOAT && !attribute->is_normalized &&
           !attribute->stride && !attribute->buffer && !attribute->pointer && !attribute->divisor;
}

static void emit_separate_format(GLuint index, const struct vertex_attribute *attribute,
                                 GLuint buffer) {
    GLuint offset = (GLuint)gl_attribute_parameter(index, GL_VERTEX_ATTRIB_RELATIVE_OFFSET);
    /* Only glVertexAttribPointer takes every type. */
    if (!offset)
        emit_pointer(index, attribute, 0, NULL);
    else if (attribute->is_integer)
        emit_glVertexAttribIFormat(index, attribute->size, attribute->type, offset);
    else
        emit_glVertexAttribFormat(index, attribute->size, attribute->type, attribute->is_normalized,
                                  offset);
    emit_glVertexAttribBinding(index,
                               (GLuint)gl_attribute_parameter(index, GL_VERTEX_ATTRIB_BINDING));
    if ((GLint)index >= binding_count())
        return;
    emit_glBindVertexBuffer(index, buffer, gl_indexed_integer64(GL_VERTEX_BINDING_OFFSET, index),
                            gl_indexed_integer(GL_VERTEX_BINDING_STRIDE, index));
    emit_glVertexBindingDivisor(index,
                                (GLuint)gl_indexed_integer(GL_VERTEX_BINDING_DIVISOR, index));
}

static void emit_attribute(GLuint vertex_array, GLuint index, GLuint buffer) {
    struct vertex_attribute attribute = vertex_attribute_get(index);
    /* The default array has no separate formats, and neither has a context without bindings. */
    if (vertex_array && binding_count() &&
        (!is_plain(index, &attribute) || (!buffer && attribute.pointer))) {
        emit_separate_format(index, &attribute, buffer);
    } else if (!is_initial(&attribute)) {
        emit_pointer(index, &attribute, buffer, attribute.pointer);
        if (attribute.divisor)
            emit_glVertexAttribDivisor(index, (GLuint)attribute.divisor);
    }
    if (attribute.is_enabled)
        emit_glEnableVertexAttribArray(index);
}

void save_vertex_array(GLuint name) {
    GLuint buffers[MAX_VERTEX_ATTRIBUTES] = {0};
    struct bindings bindings;
    GLint count = vertex_attribute_count();
    bindings_enter(&bindings);
    gl.BindVertexArray(name);
    for (GLint i = 0; i < count; i++) {
        GLint bound =
            i < binding_count()
                ? gl_indexed_integer(GL_VERTEX_BINDING_BUFFER, (GLuint)i)
                : gl_attribute_parameter((GLuint)i, GL_VERTEX_ATTRIB_ARRAY_BUFFER_BINDING);
        buffers[i] = save_vertex_array_buffer(name, i, (GLuint)bound);
    }
    GLuint elements =
        save_vertex_array_buffer(name, -1, (GLuint)gl_integer(GL_ELEMENT_ARRAY_BUFFER_BINDING));
    emit_jgfxObject(GL_VERTEX_ARRAY, name);
    emit_glBindVertexArray(name);
    for (GLint i = 0; i < count; i++)
        emit_attribute(name, (GLuint)i, buffers[i]);
    if (elements)
        emit_glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, elements);
    save_label(OBJECT_VERTEX_ARRAY, name);
    save_end(&bindings);
}
