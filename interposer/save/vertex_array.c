/* Saves vertex array objects. */
#include "core/gl/fixed_arrays.h"
#include "interposer/save/objects.h"
#include "interposer/track/deleted_buffers.h"

static void emit_pointer(GLuint index, const struct vertex_attribute *attribute, GLuint buffer,
                         const void *pointer) {
    emit_glBindBuffer(GL_ARRAY_BUFFER, buffer);
    struct call call = vertex_pointer_call(index, attribute, pointer);
    emit_call(&call);
}

/* Whether glVertexAttribPointer alone gives the attribute and its binding their state. */
static bool is_plain(GLuint index, const struct vertex_input *input,
                     const struct vertex_binding *binding) {
    const struct vertex_attribute *attribute = &input->format;
    GLint stride = attribute->stride ? attribute->stride : (GLint)vertex_attribute_size(attribute);
    return input->binding == index && !input->relative_offset && binding->stride == stride &&
           binding->offset == (intptr_t)attribute->pointer;
}

static bool is_initial(const struct vertex_attribute *attribute) {
    return attribute->size == 4 && attribute->type == GL_FLOAT && !attribute->is_normalized &&
           !attribute->stride && !attribute->buffer && !attribute->pointer && !attribute->divisor;
}

static void emit_separate_format(const struct vertex_array_state *array, GLuint index) {
    const struct vertex_attribute *attribute = &array->inputs[index].format;
    const struct vertex_binding *binding = &array->bindings[index];
    GLuint offset = array->inputs[index].relative_offset;
    struct call format = vertex_format_call(index, attribute, offset);
    /* Only glVertexAttribPointer takes every type. */
    if (!offset)
        emit_pointer(index, attribute, 0, NULL);
    else
        emit_call(&format);
    emit_glVertexAttribBinding(index, array->inputs[index].binding);
    if (index >= array->binding_count)
        return;
    emit_glBindVertexBuffer(index, binding->buffer, binding->offset, binding->stride);
    emit_glVertexBindingDivisor(index, binding->divisor);
}

static void emit_attribute(GLuint name, const struct vertex_array_state *array, GLuint index) {
    const struct vertex_attribute *attribute = &array->inputs[index].format;
    const struct vertex_binding *binding = &array->bindings[index];
    /* In OpenGL ES the default array has no separate formats, nor has a context without bindings.
     */
    if ((name || (attribute->buffer && gl_is_desktop())) && array->binding_count &&
        (!is_plain(index, &array->inputs[index], binding) ||
         (!binding->buffer && attribute->pointer))) {
        emit_separate_format(array, index);
    } else if (!is_initial(attribute)) {
        emit_pointer(index, attribute, binding->buffer, attribute->pointer);
        if (attribute->divisor)
            emit_glVertexAttribDivisor(index, (GLuint)attribute->divisor);
    }
    if (attribute->is_enabled)
        emit_glEnableVertexAttribArray(index);
}

/* Such a buffer cannot be read through its array once it has lost its name. */
static void save_fixed_buffers(GLuint name) {
    const struct context *context = this_thread.context;
    EACH_ARRAY (index, fixed_arrays_offered()) {
        GLuint buffer = fixed_array_get(index).buffer;
        const struct deleted_buffer *deleted =
            map_get_pointer(&context->group->deleted_buffers, buffer);
        save_object(OBJECT_BUFFER, buffer);
        if (buffer && !gl.IsBuffer(buffer))
            stream_object_notice(NOTICE_CONTENTS_LOST, OBJECT_BUFFER, buffer);
        else if (name && deleted && deleted->deletion >= map_get(&context->vertex_arrays, name))
            stream_object_notice(NOTICE_STATE_LOST, OBJECT_VERTEX_ARRAY, name);
    }
}

static void emit_fixed_setter(struct fixed_setter *setter, void *data) {
    (void)data;
    if (!setter->is_initial)
        emit_call(&setter->call);
}

static void emit_fixed_arrays(void) {
    if (!fixed_arrays_offered())
        return;
    fixed_arrays_visit_setters(emit_fixed_setter, NULL);
    emit_glClientActiveTexture((GLenum)gl_integer(GL_CLIENT_ACTIVE_TEXTURE));
}

void save_vertex_array(GLuint name) {
    struct vertex_array_state array;
    struct bindings bindings;
    bindings_enter(&bindings);
    gl.BindVertexArray(name);
    /* A core context has no default array, though drivers keep an element buffer there. */
    if (!name && this_thread.context->kind.profile == PROFILE_CORE)
        array = (struct vertex_array_state){
            .element_buffer = (GLuint)gl_integer(GL_ELEMENT_ARRAY_BUFFER_BINDING)};
    else
        vertex_array_get(&array);
    for (GLuint i = 0; i < array.count; i++)
        array.bindings[i].buffer =
            save_vertex_array_buffer(name, (GLint)i, array.bindings[i].buffer);
    GLuint elements = save_vertex_array_buffer(name, -1, array.element_buffer);
    save_fixed_buffers(name);
    emit_jgfxObject(GL_VERTEX_ARRAY, name);
    emit_glBindVertexArray(name);
    for (GLuint i = 0; i < array.count; i++)
        emit_attribute(name, &array, i);
    emit_fixed_arrays();
    if (elements)
        emit_glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, elements);
    save_label(OBJECT_VERTEX_ARRAY, name);
    save_end(&bindings);
}
