/* Gives a block to the driver as the array draw that it was made from. */
#include "core/gl/block.h"
#include "core/gl/fixed_arrays.h"

#define ALIGNMENT sizeof(double)

struct layout {
    size_t count, stride;
    struct column {
        const struct call_info *call;
        GLuint array;
        struct vertex_attribute format;
        size_t offset;
    } columns[VERTEX_ARRAY_COUNT];
};

static size_t room_for(const struct column *column) {
    return (vertex_attribute_size(&column->format) + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

/* By the first vertex. */
static bool find_layout(const struct call *block, struct layout *layout) {
    struct block_reader reader;
    layout->count = layout->stride = 0;
    for (block_open(&reader, block); layout->count < VERTEX_ARRAY_COUNT && block_next(&reader);) {
        const struct call *call = &reader.item.call;
        if (reader.gives >= VERTEX_ARRAY_COUNT)
            return false;
        struct column *column = &layout->columns[layout->count++];
        *column =
            (struct column){call->info, reader.gives, vertex_call_format(call), layout->stride};
        if (vertex_call_for(column->array, &column->format) != call->info)
            return false;
        layout->stride += room_for(column);
        if (gives_vertex(reader.gives))
            return true;
    }
    return false;
}

static bool interleave(const struct call *block, const struct layout *layout, struct bytes *data) {
    struct block_reader reader;
    size_t at = 0;
    for (block_open(&reader, block); block_next(&reader); at = (at + 1) % layout->count) {
        const struct call *call = &reader.item.call;
        const struct column *column = &layout->columns[at];
        if (call->info != column->call || reader.gives != column->array)
            return false;
        uint8_t *element = bytes_extend(data, room_for(column));
        if (!element)
            return false;
        memcpy(memset(element, 0, room_for(column)), call->args[call->info->arg_count - 1].p,
               vertex_attribute_size(&column->format));
    }
    return at == 0;
}

static void enable_column(struct column column, GLsizei stride, const uint8_t *data) {
    const struct vertex_attribute *format = &column.format;
    const void *first = data + column.offset;
    column.format.stride = stride;
    if (column.array >= ARRAY_POSITION) {
        fixed_array_point(column.array, format, first);
        fixed_array_enable(column.array, true);
        return;
    }
    if (format->is_double)
        gl.VertexAttribLPointer(column.array, format->size, format->type, stride, first);
    else if (format->is_integer)
        gl.VertexAttribIPointer(column.array, format->size, format->type, stride, first);
    else
        gl.VertexAttribPointer(column.array, format->size, format->type, format->is_normalized,
                               stride, first);
    gl.EnableVertexAttribArray(column.array);
}

/* Of these calls, an open list takes in only the draw. */
static void draw_columns(GLenum mode, const struct layout *layout, const struct bytes *data) {
    GLuint bound = (GLuint)gl_integer(GL_VERTEX_ARRAY_BINDING);
    gl.BindVertexArray(0);
    gl.PushClientAttrib(GL_CLIENT_VERTEX_ARRAY_BIT);
    gl.BindBuffer(GL_ARRAY_BUFFER, 0);
    EACH_ARRAY (array, vertex_enabled_attributes()) {
        if (array < ARRAY_POSITION)
            gl.DisableVertexAttribArray(array);
        else
            fixed_array_enable(array, false);
    }
    for (size_t i = 0; i < layout->count; i++)
        enable_column(layout->columns[i], (GLsizei)layout->stride, data->data);
    gl.DrawArrays(mode, 0, (GLsizei)(data->size / layout->stride));
    gl.PopClientAttrib();
    gl.BindVertexArray(bound);
}

bool block_play_as_arrays(const struct call *block) {
    struct layout layout;
    struct bytes data = {0};
    bool fits =
        gl_integer(GL_CLIENT_ATTRIB_STACK_DEPTH) < gl_integer(GL_MAX_CLIENT_ATTRIB_STACK_DEPTH) &&
        find_layout(block, &layout) && interleave(block, &layout, &data);
    if (fits)
        draw_columns((GLenum)block->args[0].u, &layout, &data);
    bytes_finish(&data);
    return fits;
}
