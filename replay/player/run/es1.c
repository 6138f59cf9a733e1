#include "replay/player/run/es1.h"
#include "core/gl/buffer.h"
#include "core/gl/fixed_arrays.h"
#include "replay/player/es1_arrays.h"

static bool stands_for_es1(const struct player *player) {
    return capture_context_kind(player->capture, player->context->id).profile == PROFILE_ES1 &&
           gl_is_desktop();
}

void es1_translate(const struct player *player, struct call *call, union es1_room *room) {
    if (call_forms_is_es1_pointer(call) && stands_for_es1(player))
        call_forms_disguise_type(call);
    if (call_forms_has_desktop_form(call) && gl_is_desktop())
        call_forms_to_desktop(call, room);
}

/* Leaves the bytes that the draw reads in `array`, which has them already if they are the client's.
 */
static bool fetch(const struct vertex_attribute *attribute, const struct draw_extent *extent,
                  struct client_array *array) {
    size_t offset, size;
    if (!draw_extent_bytes(extent, attribute, &offset, &size))
        return false;
    if (!attribute->buffer)
        return offset == array->offset && size <= array->data.size;
    GLuint bound = (GLuint)gl_integer(GL_ARRAY_BUFFER_BINDING);
    gl.BindBuffer(GL_ARRAY_BUFFER, attribute->buffer);
    uint64_t start = (uintptr_t)attribute->pointer + offset,
             end = (uint64_t)gl_buffer_parameter(GL_ARRAY_BUFFER, GL_BUFFER_SIZE);
    bool was_read = start <= end && size <= end - start &&
                    buffer_read(GL_ARRAY_BUFFER, (GLint64)start, size, &array->data);
    gl.BindBuffer(GL_ARRAY_BUFFER, bound);
    return was_read;
}

static bool convert(GLuint index, struct vertex_attribute attribute,
                    const struct draw_extent *extent, struct client_array *array) {
    const struct vertex_attribute plain = {.size = attribute.size, .type = GL_FLOAT};
    struct bytes floats = {0};
    size_t offset, size, components = (size_t)attribute.size;
    attribute.type = es1_real_type(attribute.type);
    if (components > 4 || !fetch(&attribute, extent, array) ||
        !draw_extent_bytes(extent, &plain, &offset, &size) || !bytes_resize(&floats, size))
        return false;
    es1_to_floats(&attribute, array->data.data, size / sizeof(GLfloat) / components,
                  ARRAY_OF(GLfloat, floats));
    bytes_finish(&array->data);
    *array = (struct client_array){floats, offset, true};
    es1_point(index, &plain);
    return true;
}

bool es1_convert_arrays(struct player *player, const struct call *draw, struct es1_arrays *arrays) {
    struct draw_extent extent;
    arrays->converted = 0;
    EACH_ARRAY (index, stands_for_es1(player) ? fixed_arrays_enabled() : 0) {
        struct vertex_attribute attribute = fixed_array_get(index);
        struct client_array *array = &player->client_arrays[index];
        if (!es1_real_type(attribute.type) || (!attribute.buffer && !array->is_set))
            continue;
        if (!arrays->converted && !draw_extent_of(draw, &extent))
            return false;
        if (extent.is_empty)
            return true;
        arrays->converted |= (uint64_t)1 << index;
        arrays->kept[index - ARRAY_POSITION] = attribute;
        if (!convert(index, attribute, &extent, array))
            return false;
    }
    return true;
}

void es1_restore_arrays(const struct es1_arrays *arrays) {
    EACH_ARRAY (index, arrays->converted)
        es1_point(index, &arrays->kept[index - ARRAY_POSITION]);
}
