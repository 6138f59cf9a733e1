/* Feeds a draw the client arrays that were recorded for it. */
#include "core/api/effects.h"
#include "core/gl/fixed_arrays.h"
#include "replay/player/run/execute.h"

static void point_at(GLuint index, const struct vertex_attribute *attribute, const void *pointer) {
    GLuint bound = (GLuint)gl_integer(GL_ARRAY_BUFFER_BINDING);
    if (bound)
        gl.BindBuffer(GL_ARRAY_BUFFER, 0);
    if (index >= ARRAY_POSITION)
        fixed_array_point(index, attribute, pointer);
    else
        vertex_format_set(vertex_pointer_call(index, attribute, pointer));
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

static void enable(GLuint index, bool is_enabled) {
    if (index >= ARRAY_POSITION)
        fixed_array_enable(index, is_enabled);
    else
        (is_enabled ? gl.EnableVertexAttribArray : gl.DisableVertexAttribArray)(index);
}

bool client_arrays_bind(struct player *player, const struct call *draw,
                        struct client_binding *binding) {
    uint64_t attributes =
        call_reaches_bound(draw->info, KIND_BIT(VERTEX_ARRAY)) ? vertex_client_attributes() : 0;
    struct draw_extent extent;
    *binding = (struct client_binding){0};
    if (!attributes)
        return true;
    bool may_have_arrays =
        !gl_integer(GL_VERTEX_ARRAY_BINDING) && call_arg_index(draw->info, "indirect") < 0;
    if (may_have_arrays && !draw_extent_of(draw, &extent))
        return false;
    EACH_ARRAY (index, attributes) {
        const struct client_array *array = &player->client_arrays[index];
        if (!may_have_arrays || extent.is_empty || !array->is_set) {
            enable(index, false);
            binding->disabled |= (uint64_t)1 << index;
            continue;
        }
        binding->pointed |= (uint64_t)1 << index;
        if (!point_at_data(index, array, &extent))
            return false;
    }
    return true;
}

void client_arrays_unbind(const struct client_binding *binding) {
    EACH_ARRAY (index, binding->disabled)
        enable(index, true);
    EACH_ARRAY (index, binding->pointed) {
        struct vertex_attribute attribute = vertex_attribute_get(index);
        point_at(index, &attribute, NULL);
    }
}
