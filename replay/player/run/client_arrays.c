/* Feeds a draw the client arrays that were recorded for it. */
#include "replay/player/run/execute.h"

static void point_at(GLuint index, const struct vertex_attribute *attribute, const void *pointer) {
    GLuint bound = (GLuint)gl_integer(GL_ARRAY_BUFFER_BINDING);
    if (bound)
        gl.BindBuffer(GL_ARRAY_BUFFER, 0);
    if (attribute->is_integer)
        gl.VertexAttribIPointer(index, attribute->size, attribute->type, attribute->stride,
                                pointer);
    else
        gl.VertexAttribPointer(index, attribute->size, attribute->type, attribute->is_normalized,
                               attribute->stride, pointer);
    if (bound)
        gl.BindBuffer(GL_ARRAY_BUFFER, bound);
}

static bool point_at_data(GLuint index, const struct client_array *array,
                          const struct draw_extent *extent) {
    struct vertex_attribute attribute = vertex_attribute_get(index);
    size_t offset, size;
    if (!draw_extent_bytes(extent, &attribute, &offset, &size) || offset != array->offset ||
        size > array->data.size)
        return false;
    point_at(index, &attribute, (const void *)((uintptr_t)array->data.data - offset));
    return !gl_take_error();
}

bool client_arrays_bind(struct player *player, const struct call *draw,
                        struct client_binding *binding) {
    uint32_t attributes = vertex_client_attributes();
    struct draw_extent extent;
    *binding = (struct client_binding){0};
    if (!attributes)
        return true;
    bool may_have_arrays =
        !gl_integer(GL_VERTEX_ARRAY_BINDING) && call_arg_index(draw->info, "indirect") < 0;
    if (may_have_arrays && !draw_extent_of(draw, &extent))
        return false;
    for (GLuint index = 0; index < MAX_VERTEX_ATTRIBUTES; index++) {
        const struct client_array *array = &player->client_arrays[index];
        if (!(attributes >> index & 1))
            continue;
        if (!may_have_arrays || extent.is_empty || !array->is_set) {
            gl.DisableVertexAttribArray(index);
            binding->disabled |= 1u << index;
            continue;
        }
        binding->pointed |= 1u << index;
        if (!point_at_data(index, array, &extent))
            return false;
    }
    return true;
}

void client_arrays_unbind(const struct client_binding *binding) {
    for (GLuint index = 0; index < MAX_VERTEX_ATTRIBUTES; index++) {

        if (binding->disabled >> index & 1)
            gl.EnableVertexAttribArray(index);
        if (binding->pointed >> index & 1) {
            struct vertex_attribute attribute = vertex_attribute_get(index);
            point_at(index, &attribute, NULL);
        }
    }
}
