/* Turns elements of the enabled vertex arrays into the calls that give the same values. */
#include "core/api/call_size.h"
#include "core/api/gl_feature.h"
#include "core/gl/draw_input.h"
#include "core/gl/fixed_arrays.h"
#include "core/gl/quirks.h"
#include "interposer/immediate/parts.h"
#include "interposer/record/memory.h"
#include <stdlib.h>

struct elements {
    int64_t first, last, restart;
    size_t count;
    struct source {
        GLuint array;
        struct vertex_attribute format;
        const struct call_info *call;
        const uint8_t *data; /* of the first element */
        size_t stride;
        struct bytes copy;
    } sources[VERTEX_ARRAY_COUNT];
};

bool read_bound_buffer(GLenum target, int64_t offset, size_t size, struct bytes *data) {
    GLint length = 0;
    quiet_collect_error();
    gl.GetBufferParameteriv(target, GL_BUFFER_SIZE, &length);
    if (offset < 0 || offset > length || size > (size_t)(length - offset) ||
        !bytes_resize(data, size))
        return false;
    gl.GetBufferSubData(target, offset, (GLsizeiptr)size, data->data);
    return !gl_take_error();
}

static bool add_source(struct elements *elements, GLuint array) {
    struct source *source = &elements->sources[elements->count++];
    struct vertex_attribute format = vertex_attribute_get(array);
    if (format.size == GL_BGRA && quirk_is_present(QUIRK_ELEMENT_IGNORES_BGRA))
        format.size = 4;
    size_t size = vertex_attribute_size(&format);
    int64_t offset = (intptr_t)format.pointer;
    *source = (struct source){array, format, vertex_call_for(array, &format),
                              .stride = format.stride ? (size_t)format.stride : size};
    if (format.buffer && gl_has_desktop_feature(43, "GL_ARB_vertex_attrib_binding")) {
        struct vertex_stream stream = vertex_stream_get(array);
        offset = stream.offset;
        source->stride = (size_t)stream.stride;
    }
    /* These draws have one instance. */
    if (format.divisor && !quirk_is_present(QUIRK_ELEMENT_IGNORES_DIVISOR))
        source->stride = 0;
    offset += elements->first * (int64_t)source->stride;
    size += (size_t)(elements->last - elements->first) * source->stride;
    if (!format.buffer) {
        source->data = (const uint8_t *)(intptr_t)offset;
        elements->count -= !format.pointer || !memory_is_readable(source->data, size);
        return true;
    }
    GLuint bound = (GLuint)gl_integer(GL_ARRAY_BUFFER_BINDING);
    if (!gl.IsBuffer(format.buffer))
        return false;
    gl.BindBuffer(GL_ARRAY_BUFFER, format.buffer);
    bool was_read = read_bound_buffer(GL_ARRAY_BUFFER, offset, size, &source->copy);
    gl.BindBuffer(GL_ARRAY_BUFFER, bound);
    source->data = source->copy.data;
    return was_read;
}

struct elements *elements_open(int64_t first, int64_t last, int64_t restart) {
    struct elements *elements = malloc(sizeof *elements);
    if (!elements)
        return NULL;
    elements->first = first;
    elements->last = last;
    elements->restart = restart;
    elements->count = 0;
    uint64_t enabled = last < first ? 0 : vertex_enabled_attributes();
    /* The position comes last, since it finishes the vertex. Attribute 0 takes its place. */
    uint64_t position = enabled & 1 ? 1 : enabled & (uint64_t)1 << ARRAY_POSITION;
    bool was_read = true;
    EACH_ARRAY (array, enabled & ~((uint64_t)1 << ARRAY_POSITION | 1))
        was_read = was_read && add_source(elements, array);
    EACH_ARRAY (array, position)
        was_read = was_read && add_source(elements, array);
    if (!was_read)
        elements_close(elements);
    return was_read ? elements : NULL;
}

void elements_give(const struct elements *elements, int64_t index, struct element_sink *sink) {
    struct unpacked_call made;
    if (index == elements->restart && index >= 0)
        sink->restart(sink);
    else if (index >= elements->first && index <= elements->last) {
        for (const struct source *source = elements->sources;
             source < elements->sources + elements->count; source++) {
            vertex_call_make(source->call, source->array, &source->format,
                             source->data + (size_t)(index - elements->first) * source->stride,
                             &made);
            sink->add(sink, &made.call);
        }
    }
}

void elements_close(struct elements *elements) {
    for (size_t i = 0; elements && i < elements->count; i++)
        bytes_finish(&elements->sources[i].copy);
    free(elements);
}

struct indices {
    const uint8_t *data; /* NULL for a draw without indices */
    size_t size;
    int64_t first, restart;
};

/* -1 for one that restarts the primitive. */
static int64_t index_at(const struct indices *indices, int64_t at) {
    int64_t index = 0;
    if (!indices->data)
        return indices->first + at;
    memcpy(&index, indices->data + (size_t)at * indices->size, indices->size);
    return index == indices->restart ? -1 : indices->first + index;
}

static bool give_indices(const struct indices *indices, int64_t count, struct element_sink *sink) {
    int64_t first = INT64_MAX, last = -1;
    for (int64_t at = 0; at < count; at++) {
        int64_t index = index_at(indices, at);
        first = index >= 0 && index < first ? index : first;
        last = index > last ? index : last;
    }
    struct elements *elements = elements_open(first, last, -1);
    for (int64_t at = 0; elements && at < count; at++) {
        if (index_at(indices, at) < 0)
            sink->restart(sink);
        else
            elements_give(elements, index_at(indices, at), sink);
    }
    bool was_read = elements;
    elements_close(elements);
    return was_read;
}

bool elements_of_draw(const struct call *draw, struct element_sink *sink) {
    struct draw_command command;
    struct bytes copy = {0};
    draw_command_read(draw, &command);
    struct indices indices = {command.indices.p, index_type_size(command.index_type),
                              command.first + command.base_vertex,
                              vertex_restart_index(command.index_type)};
    bool has_indices = call_arg_index(draw->info, "indices") >= 0;
    /* GL refuses these. */
    if (command.count <= 0 || command.first < 0 || (has_indices && !indices.size))
        return true;
    if (command.index_buffer)
        indices.data = read_bound_buffer(GL_ELEMENT_ARRAY_BUFFER, command.indices.i,
                                         (size_t)command.count * indices.size, &copy)
                           ? copy.data
                           : NULL;
    bool was_read = (!has_indices || indices.data) && give_indices(&indices, command.count, sink);
    bytes_finish(&copy);
    return was_read;
}
