#include "core/gl/vertex_input.h"
#include "core/api/gl_feature.h"
#include "core/gl/buffer.h"
#include "core/api/call_size.h"
#include "core/gl/draw_input.h"
#include "core/gl/fixed_arrays.h"
#include "core/gl/program_interface.h"
#include <string.h>

int vertex_attribute_count(void) {
    GLint count = gl_integer(GL_MAX_VERTEX_ATTRIBS);
    return count < MAX_VERTEX_ATTRIBUTES ? count : MAX_VERTEX_ATTRIBUTES;
}

struct vertex_attribute vertex_attribute_get(GLuint index) {
    if (index >= ARRAY_POSITION && index < VERTEX_ARRAY_COUNT)
        return fixed_array_get(index);
    struct vertex_attribute attribute = {
        .is_enabled = gl_attribute_parameter(index, GL_VERTEX_ATTRIB_ARRAY_ENABLED),
        .is_integer = gl_attribute_parameter(index, GL_VERTEX_ATTRIB_ARRAY_INTEGER),
        .is_normalized = gl_attribute_parameter(index, GL_VERTEX_ATTRIB_ARRAY_NORMALIZED),
        .size = gl_attribute_parameter(index, GL_VERTEX_ATTRIB_ARRAY_SIZE),
        .stride = gl_attribute_parameter(index, GL_VERTEX_ATTRIB_ARRAY_STRIDE),
        .divisor = gl_attribute_parameter(index, GL_VERTEX_ATTRIB_ARRAY_DIVISOR),
        .type = (GLenum)gl_attribute_parameter(index, GL_VERTEX_ATTRIB_ARRAY_TYPE),
        .buffer = (GLuint)gl_attribute_parameter(index, GL_VERTEX_ATTRIB_ARRAY_BUFFER_BINDING),
    };
    gl.GetVertexAttribPointerv(index, GL_VERTEX_ATTRIB_ARRAY_POINTER, &attribute.pointer);
    attribute.is_double =
        attribute.type == GL_DOUBLE && gl_attribute_parameter(index, GL_VERTEX_ATTRIB_ARRAY_LONG);
    return attribute;
}

/* `ids` are for floats, integers and doubles. Only the first takes `normalized`. */
static struct call format_call(const enum call_id ids[3], GLuint index,
                               const struct vertex_attribute *attribute) {
    return (struct call){
        &call_table[ids[attribute->is_double ? 2 : attribute->is_integer]],
        .args = {{index}, {.i = attribute->size}, {attribute->type}, {attribute->is_normalized}}};
}

struct call vertex_pointer_call(GLuint index, const struct vertex_attribute *attribute,
                                const void *pointer) {
    static const enum call_id ids[] = {CALL_glVertexAttribPointer, CALL_glVertexAttribIPointer,
                                       CALL_glVertexAttribLPointer};
    struct call call = format_call(ids, index, attribute);
    call.args[call.info->arg_count - 2].i = attribute->stride;
    call.args[call.info->arg_count - 1].p = (void *)pointer;
    return call;
}

struct call vertex_format_call(GLuint index, const struct vertex_attribute *attribute,
                               GLuint offset) {
    static const enum call_id ids[] = {CALL_glVertexAttribFormat, CALL_glVertexAttribIFormat,
                                       CALL_glVertexAttribLFormat};
    struct call call = format_call(ids, index, attribute);
    call.args[call.info->arg_count - 1].u = offset;
    return call;
}

void vertex_format_set(struct call call) {
    enum call_id id = call.info->id;
    call.info->invoke(id == CALL_glVertexAttribPointer    ? (api_function)gl.VertexAttribPointer
                      : id == CALL_glVertexAttribIPointer ? (api_function)gl.VertexAttribIPointer
                      : id == CALL_glVertexAttribLPointer ? (api_function)gl.VertexAttribLPointer
                      : id == CALL_glVertexAttribFormat   ? (api_function)gl.VertexAttribFormat
                      : id == CALL_glVertexAttribIFormat  ? (api_function)gl.VertexAttribIFormat
                                                          : (api_function)gl.VertexAttribLFormat,
                      &call);
}

struct vertex_input vertex_input_get(GLuint index) {
    if (index >= ARRAY_POSITION)
        return (struct vertex_input){vertex_attribute_get(index), index, 0};
    return (struct vertex_input){
        vertex_attribute_get(index),
        (GLuint)gl_attribute_parameter(index, GL_VERTEX_ATTRIB_BINDING),
        (GLuint)gl_attribute_parameter(index, GL_VERTEX_ATTRIB_RELATIVE_OFFSET)};
}

struct vertex_binding vertex_binding_get(GLuint index) {
    if (index >= ARRAY_POSITION) {
        struct vertex_attribute array = vertex_attribute_get(index);
        return (struct vertex_binding){array.buffer, 0, array.buffer ? (intptr_t)array.pointer : 0,
                                       array.stride ? array.stride
                                                    : (GLint)vertex_attribute_size(&array)};
    }
    return (struct vertex_binding){(GLuint)gl_indexed_integer(GL_VERTEX_BINDING_BUFFER, index),
                                   (GLuint)gl_indexed_integer(GL_VERTEX_BINDING_DIVISOR, index),
                                   gl_indexed_integer64(GL_VERTEX_BINDING_OFFSET, index),
                                   gl_indexed_integer(GL_VERTEX_BINDING_STRIDE, index)};
}

void vertex_array_get(struct vertex_array_state *array) {
    array->count = (GLuint)vertex_attribute_count();
    array->binding_count = (GLuint)gl_integer(GL_MAX_VERTEX_ATTRIB_BINDINGS);
    array->element_buffer = (GLuint)gl_integer(GL_ELEMENT_ARRAY_BUFFER_BINDING);
    for (GLuint i = 0; i < array->count; i++) {
        array->inputs[i] = vertex_input_get(i);
        array->bindings[i] =
            i < array->binding_count
                ? vertex_binding_get(i)
                : (struct vertex_binding){.buffer = array->inputs[i].format.buffer};
    }
}

size_t vertex_attribute_size(const struct vertex_attribute *attribute) {
    size_t count = attribute->size >= 1 && attribute->size <= 4 ? (size_t)attribute->size : 4;
    switch (attribute->type) {
    case GL_BYTE:
    case GL_UNSIGNED_BYTE:
        return count;
    case GL_SHORT:
    case GL_UNSIGNED_SHORT:
    case GL_HALF_FLOAT:
    case GL_HALF_FLOAT_OES:
        return count * 2;
    case GL_DOUBLE:
        return count * 8;
    case GL_UNSIGNED_INT_10F_11F_11F_REV:
    case GL_INT_2_10_10_10_REV:
    case GL_UNSIGNED_INT_2_10_10_10_REV:
    case GL_INT_10_10_10_2_OES:
    case GL_UNSIGNED_INT_10_10_10_2_OES:
        return 4;
    default:
        return count * 4;
    }
}

uint64_t vertex_enabled_attributes(void) {
    uint64_t mask = fixed_arrays_enabled();
    for (GLuint i = 0, count = (GLuint)vertex_attribute_count(); i < count; i++)
        mask |= (uint64_t)(gl_attribute_parameter(i, GL_VERTEX_ATTRIB_ARRAY_ENABLED) != 0) << i;
    return mask;
}

uint64_t vertex_client_attributes(void) {
    uint64_t mask = 0;
    EACH_ARRAY (index, vertex_enabled_attributes()) {
        if (index < ARRAY_POSITION
                ? !gl_attribute_parameter(index, GL_VERTEX_ATTRIB_ARRAY_BUFFER_BINDING)
                : !fixed_array_get(index).buffer)
            mask |= (uint64_t)1 << index;
    }
    return mask;
}

static void add_consumed(const struct program_resource *attribute, void *mask) {
    const struct uniform_type *type = uniform_type_find_even_wide(attribute->type);
    int columns = type ? uniform_type_columns(type) : 1;
    if (attribute->slot < MAX_VERTEX_ATTRIBUTES)
        *(uint32_t *)mask |= ((1u << columns) - 1) << attribute->slot;
}

uint64_t vertex_consumed_attributes(void) {
    uint64_t fixed = fixed_arrays_offered();
    uint32_t mask = fixed != 0; /* attribute 0 can stand for the position */
    GLuint program = program_for_stage(GL_VERTEX_SHADER);
    /* After a failed link the old code still runs, but can no longer be asked about. Nor can an
     * assembly program. */
    if (program ? !gl_program_parameter(program, GL_LINK_STATUS) : fixed)
        return fixed | UINT32_MAX;
    /* A program with no vertex shader leaves that stage to an assembly program. */
    if (fixed && !gl_program_parameter(program, GL_ACTIVE_ATTRIBUTES) &&
        gl.IsEnabled(GL_VERTEX_PROGRAM_ARB))
        return fixed | UINT32_MAX;
    if (program)
        program_visit_attributes(program, add_consumed, &mask);
    return fixed | mask;
}

int64_t vertex_restart_index(GLenum index_type) {
    struct context_kind kind = gl_context_kind();
    bool is_desktop = profile_is_desktop(kind.profile);
    if (index_type && (!is_desktop || gl_has_desktop_feature(43, "GL_ARB_ES3_compatibility")) &&
        gl.IsEnabled(GL_PRIMITIVE_RESTART_FIXED_INDEX))
        return (1LL << index_type_size(index_type) * 8) - 1;
    if (!is_desktop || kind.version < 31 || !gl.IsEnabled(GL_PRIMITIVE_RESTART))
        return -1;
    /* A GLint may be clamped, and version 3.1 has no query of 64 bits. */
    GLdouble index = 0;
    gl.GetDoublev(GL_PRIMITIVE_RESTART_INDEX, &index);
    return (int64_t)index & UINT32_MAX;
}

void draw_extent_scan(const void *indices, size_t count, GLenum type, struct draw_extent *extent) {
    int64_t restart = vertex_restart_index(type);
    size_t size = index_type_size(type);
    extent->first_vertex = INT64_MAX;
    extent->last_vertex = -1;
    for (size_t i = 0; i < count; i++) {
        int64_t index = 0;
        memcpy(&index, (const uint8_t *)indices + i * size, size);
        if (index != restart && index < extent->first_vertex)
            extent->first_vertex = index;
        if (index != restart && index > extent->last_vertex)
            extent->last_vertex = index;
    }
    extent->is_empty = extent->last_vertex < 0;
}

bool draw_extent_of(const struct call *call, struct draw_extent *extent) {
    int64_t count = call_named_integer(call, "count", 0);
    *extent = (struct draw_extent){
        .first_vertex = call_named_integer(call, "first", 0),
        .instances = call_named_integer(call, "instancecount", 1),
        .base_instance = call_named_integer(call, "baseinstance", 0),
    };
    extent->last_vertex = extent->first_vertex + count - 1;
    extent->is_empty = count <= 0 || extent->instances <= 0 || extent->first_vertex < 0;
    int index = call_arg_index(call->info, "indices");
    if (index < 0 || extent->is_empty)
        return true;
    size_t size = call_arg_size(call, index);
    if (!size || size > CALL_MAX_DATA) {
        extent->is_empty = true;
        return !size;
    }
    struct bytes copy = {0};
    const uint8_t *indices = call->args[index].p;
    if (call_arg_is_offset(call, index))
        indices = buffer_read(GL_ELEMENT_ARRAY_BUFFER, call->args[index].i, size, &copy) ? copy.data
                                                                                         : NULL;
    if (indices)
        draw_extent_scan(indices, (size_t)count, (GLenum)call_named_integer(call, "type", 0),
                         extent);
    if (indices && !extent->is_empty) {
        extent->first_vertex += call_named_integer(call, "basevertex", 0);
        extent->last_vertex += call_named_integer(call, "basevertex", 0);
    }
    bool was_read = indices;
    bytes_finish(&copy);
    return was_read;
}

bool draw_extent_bytes(const struct draw_extent *extent, const struct vertex_attribute *attribute,
                       size_t *offset, size_t *size) {
    int64_t first = extent->first_vertex, last = extent->last_vertex;
    if (attribute->divisor) {
        first = extent->base_instance;
        last = first + (extent->instances - 1) / (GLuint)attribute->divisor;
    }
    size_t element = vertex_attribute_size(attribute);
    size_t stride = attribute->stride > 0 ? (size_t)attribute->stride : element;
    if (first < 0 || (size_t)(last - first) >= CALL_MAX_DATA / stride)
        return false;
    *offset = (size_t)first * stride;
    *size = (size_t)(last - first) * stride + element;
    return *size <= CALL_MAX_DATA;
}

static void split_indirect(const struct call *multi, int64_t index, struct call *draw) {
    bool is_indexed = call_arg_index(multi->info, "type") >= 0;
    int64_t stride = call_named_integer(multi, "stride", 0), tight = is_indexed ? 20 : 16;
    draw->info = &call_table[is_indexed ? CALL_glDrawElementsIndirect : CALL_glDrawArraysIndirect];
    draw->args[draw->info->arg_count - 1].i += index * (stride ? stride : tight);
}

bool draw_split_multi(const struct call *multi, int64_t index, struct call *draw) {
    int64_t count =
        call_named_integer(multi, "primcount", call_named_integer(multi, "drawcount", 0));
    if (index >= call_named_integer(multi, "maxdrawcount", count))
        return false;
    *draw = *multi;
    if (call_arg_index(multi->info, "indirect") >= 0) {
        split_indirect(multi, index, draw);
        return true;
    }
    draw->args[1].i = ((const GLint *)multi->args[1].p)[index];
    if (multi->info->canonical == CALL_glMultiDrawArraysEXT) {
        draw->info = &call_table[CALL_glDrawArrays];
        draw->args[2].i = ((const GLsizei *)multi->args[2].p)[index];
        return true;
    }
    bool has_base = multi->info->canonical == CALL_glMultiDrawElementsBaseVertexEXT;
    draw->info = &call_table[has_base ? CALL_glDrawElementsBaseVertex : CALL_glDrawElements];
    draw->args[3].p = ((void *const *)multi->args[3].p)[index];
    if (has_base)
        draw->args[4].i = ((const GLint *)multi->args[5].p)[index];
    return true;
}
