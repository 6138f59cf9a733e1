#include "tests/fuzz/strict_driver.h"
#include "core/base/map.h"
#include "core/api/pixel_codec.h"
#include <stdlib.h>
#include <string.h>

/* Wide enough that no product of 32-bit sizes wraps. */
__extension__ typedef __int128 wide;

static struct map state;

static void get_integer(GLenum pname, GLint *value) {
    *value = (GLint)map_get(&state, pname);
}

void strict_driver_start(void) {
    map_finish(&state);
    map_put(&state, GL_PACK_ALIGNMENT, 4);
    map_put(&state, GL_UNPACK_ALIGNMENT, 4);
    gl.GetIntegerv = get_integer;
}

static void touch(const void *data, wide size) {
    if (size <= 0)
        return;
    if (!data || size > (wide)1 << 31)
        abort();
    (void)((const volatile uint8_t *)data)[0];
    (void)((const volatile uint8_t *)data)[(size_t)size - 1];
}

/* Written from the specification's formulas, apart from the code under test. */
static wide image_size(const struct call *call, bool is_pack) {
    wide width = call_named_integer(call, "width", 0),
         height = call_named_integer(call, "height", 0);
    wide depth = call_named_integer(call, "depth", 1);
    wide pixel = pixel_size((GLenum)call_named_integer(call, "format", 0),
                            (GLenum)call_named_integer(call, "type", 0));
    if (width <= 0 || height <= 0 || depth <= 0)
        return 0;
    wide length = gl_integer(is_pack ? GL_PACK_ROW_LENGTH : GL_UNPACK_ROW_LENGTH);
    wide alignment = gl_integer(is_pack ? GL_PACK_ALIGNMENT : GL_UNPACK_ALIGNMENT);
    wide stride =
        ((length ? length : width) * (pixel ? pixel : 1) + alignment - 1) / alignment * alignment;
    wide last_row = gl_integer(is_pack ? GL_PACK_SKIP_ROWS : GL_UNPACK_SKIP_ROWS) + height - 1;
    if (call_arg_index(call->info, "depth") >= 0)
        last_row +=
            (gl_integer(GL_UNPACK_SKIP_IMAGES) + depth - 1) *
            (gl_integer(GL_UNPACK_IMAGE_HEIGHT) ? gl_integer(GL_UNPACK_IMAGE_HEIGHT) : height);
    return last_row * stride +
           (gl_integer(is_pack ? GL_PACK_SKIP_PIXELS : GL_UNPACK_SKIP_PIXELS) + width) *
               (pixel ? pixel : 1);
}

static void touch_strings(const struct call *call, const struct arg_info *arg,
                          const char *const *strings) {
    const GLint *lengths = arg->second_index < 0 ? NULL : call->args[arg->second_index].p;
    if (!strings)
        abort();
    for (int64_t i = 0; i < call->args[arg->count_index].i; i++)
        touch(strings[i], lengths && lengths[i] >= 0 ? (size_t)lengths[i] : strlen(strings[i]) + 1);
}

static void touch_argument(const struct call *call, int index) {
    const struct arg_info *arg = &call->info->args[index];
    const void *data = call->args[index].p;
    wide count = arg->count_index < 0 ? 1 : call->args[arg->count_index].i;
    GLenum type = (GLenum)call_named_integer(call, "type", 0);
    bool is_unpacked =
        !gl_integer(GL_PIXEL_UNPACK_BUFFER_BINDING) && (data || strstr(call->info->name, "Sub"));
    if (arg->shape == SHAPE_ARRAY && (data || (!strstr(call->info->name, "BufferData") &&
                                               !strstr(call->info->name, "BufferStorage"))))
        touch(data, count * arg->factor * arg->element_size);
    else if (arg->shape == SHAPE_BY_PNAME || (arg->shape == SHAPE_ONE_PIXEL && data))
        touch(data, 16);
    else if (arg->shape == SHAPE_STRING && (data || !strstr(call->info->name, "Label")))
        touch(data, !data ? 1 : arg->count_index < 0 || count < 0 ? (wide)strlen(data) + 1 : count);
    else if (arg->shape == SHAPE_STRINGS)
        touch_strings(call, arg, data);

    else if (arg->shape == SHAPE_PIXELS && is_unpacked)
        touch(data, image_size(call, false));
    else if (arg->shape == SHAPE_UNPACK_BYTES && is_unpacked)
        touch(data, count);
    else if (arg->shape == SHAPE_PACK_POINTER && !gl_integer(GL_PIXEL_PACK_BUFFER_BINDING))
        touch(data, image_size(call, true));
    else if (arg->shape == SHAPE_INDICES && !gl_integer(GL_ELEMENT_ARRAY_BUFFER_BINDING))
        touch(data, call_named_integer(call, "count", 0) * (type == GL_UNSIGNED_INT ? 4
                                                            : type == GL_UNSIGNED_SHORT
                                                                ? 2
                                                                : type == GL_UNSIGNED_BYTE));
    else if (arg->shape == SHAPE_OFFSET && data &&
             !gl_integer(call->info->flags & CALL_DRAW ? GL_DRAW_INDIRECT_BUFFER_BINDING
                                                       : GL_ARRAY_BUFFER_BINDING))
        abort();
}

void strict_driver_run(const struct call *call) {
    for (int i = 0; i < call->info->arg_count; i++)
        touch_argument(call, i);
    GLenum name = (GLenum)call->args[0].u;
    int64_t value = call->info->arg_count > 1 ? call->args[1].i : 0;
    bool is_alignment = name == GL_PACK_ALIGNMENT || name == GL_UNPACK_ALIGNMENT;
    if (call->info->id == CALL_glBindBuffer && gl_buffer_binding(name))
        map_put(&state, gl_buffer_binding(name), value != 0);
    else if (call->info->id == CALL_glPixelStorei &&
             (is_alignment ? value == 1 || value == 2 || value == 4 || value == 8 : value >= 0))
        map_put(&state, name, (uint64_t)value);
}
