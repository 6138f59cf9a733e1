#include "tests/fuzz/strict_driver.h"
#include "core/base/map.h"
#include "core/api/pixel_codec.h"
#include "core/api/texture_target.h"
#include "core/gl/block.h"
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
    bool is_stipple = call->info->canonical == CALL_glPolygonStipple;
    wide width = call_named_integer(call, "width", is_stipple ? 32 : 0),
         height = call_named_integer(call, "height", is_stipple ? 32 : 1);
    wide depth = call_named_integer(call, "depth", 1);
    GLenum type = (GLenum)call_named_integer(call, "type", GL_BITMAP);
    wide pixel = pixel_size((GLenum)call_named_integer(call, "format", 0), type);
    wide bits = type == GL_BITMAP ? 1 : 8 * (pixel ? pixel : 1);
    if (width <= 0 || height <= 0 || depth <= 0)
        return 0;
    wide length = gl_integer(is_pack ? GL_PACK_ROW_LENGTH : GL_UNPACK_ROW_LENGTH);
    wide alignment = gl_integer(is_pack ? GL_PACK_ALIGNMENT : GL_UNPACK_ALIGNMENT);
    wide stride =
        (((length ? length : width) * bits + 7) / 8 + alignment - 1) / alignment * alignment;
    wide last_row = gl_integer(is_pack ? GL_PACK_SKIP_ROWS : GL_UNPACK_SKIP_ROWS) + height - 1;
    if (call_arg_index(call->info, "depth") >= 0)
        last_row +=
            (gl_integer(GL_UNPACK_SKIP_IMAGES) + depth - 1) *
            (gl_integer(GL_UNPACK_IMAGE_HEIGHT) ? gl_integer(GL_UNPACK_IMAGE_HEIGHT) : height);
    return last_row * stride +
           ((gl_integer(is_pack ? GL_PACK_SKIP_PIXELS : GL_UNPACK_SKIP_PIXELS) + width) * bits +
            7) /
               8;
}

/* To the start of an evaluator's last control point, and one number more. */
static wide control_point_size(const struct call *call, wide element) {
    wide stride = call_named_integer(call, "stride", call_named_integer(call, "ustride", 0)),
         order = call_named_integer(call, "order", call_named_integer(call, "uorder", 0)),
         v_stride = call_named_integer(call, "vstride", 1),
         v_order = call_named_integer(call, "vorder", 1);
    GLenum kind = (GLenum)call->args[0].u -
                  (call_arg_index(call->info, "vorder") < 0 ? GL_MAP1_COLOR_4 : GL_MAP2_COLOR_4);
    if (stride < 1 || order < 1 || v_stride < 1 || v_order < 1 ||
        kind > GL_MAP1_VERTEX_4 - GL_MAP1_COLOR_4)
        return 0;
    return ((order - 1) * stride + (v_order - 1) * v_stride + 1) * element;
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
    bool is_unpacked = !gl_integer(GL_PIXEL_UNPACK_BUFFER_BINDING) &&
                       !texture_is_proxy((uint64_t)call_named_integer(call, "target", 0)) &&
                       (data || !strstr(call->info->name, "TexImage"));
    if (arg->shape == SHAPE_ARRAY && (data || (!strstr(call->info->name, "BufferData") &&
                                               !strstr(call->info->name, "BufferStorage"))))
        touch(data, count * arg->factor * arg->element_size);
    else if (strcmp(arg->name, "points") == 0)
        touch(data, control_point_size(call, arg->element_size));
    else if (arg->shape == SHAPE_BY_PNAME || (arg->shape == SHAPE_ONE_PIXEL && data))
        touch(data, 16);
    else if (arg->shape == SHAPE_STRING && (data || !strstr(call->info->name, "Label")))
        touch(data, !data ? 1 : arg->count_index < 0 || count < 0 ? (wide)strlen(data) + 1 : count);
    else if (arg->shape == SHAPE_STRINGS)
        touch_strings(call, arg, data);

    else if (arg->shape == SHAPE_PIXELS && is_unpacked)
        touch(data, image_size(call, false));
    else if (arg->shape == SHAPE_UNPACK_BYTES && is_unpacked)
        touch(data, count * arg->element_size);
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

/* A call in a block has no padding after its data, and the registry gives its length. */
static void touch_block(const struct call *block) {
    struct block_reader reader;
    const struct call *call = &reader.item.call;
    for (block_open(&reader, block); block_next(&reader);) {
        if (reader.gives == GIVES_ELEMENT)
            abort();
        for (int i = 0; i < call->info->arg_count; i++) {
            if (call->info->args[i].shape == SHAPE_ARRAY)
                touch_argument(call, i);
        }
    }
}

void strict_driver_run(const struct call *call) {
    if (call->info->id == CALL_glBeginEnd && call->args[2].i)
        touch_block(call);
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

static struct gl_api real;

/* The pixels are the last argument. */
static void check_upload(enum call_id id, const int64_t *numbers, const void *pixels) {
    struct call call = {.info = &call_table[id]};
    int last = call.info->arg_count - 1;
    for (int i = 0; i < last; i++)
        call.args[i].i = numbers[i];
    call.args[last].p = (void *)pixels;
    touch_argument(&call, last);
}

static void upload_2d(GLenum target, GLint level, GLint x, GLint y, GLsizei width, GLsizei height,
                      GLenum format, GLenum type, const void *pixels) {
    check_upload(CALL_glTexSubImage2D,
                 (int64_t[]){target, level, x, y, width, height, format, type}, pixels);
    real.TexSubImage2D(target, level, x, y, width, height, format, type, pixels);
}

static void upload_3d(GLenum target, GLint level, GLint x, GLint y, GLint z, GLsizei width,
                      GLsizei height, GLsizei depth, GLenum format, GLenum type,
                      const void *pixels) {
    check_upload(CALL_glTexSubImage3D,
                 (int64_t[]){target, level, x, y, z, width, height, depth, format, type}, pixels);
    real.TexSubImage3D(target, level, x, y, z, width, height, depth, format, type, pixels);
}

static void define_2d(GLenum target, GLint level, GLint internal, GLsizei width, GLsizei height,
                      GLint border, GLenum format, GLenum type, const void *pixels) {
    check_upload(CALL_glTexImage2D,
                 (int64_t[]){target, level, internal, width, height, border, format, type}, pixels);
    real.TexImage2D(target, level, internal, width, height, border, format, type, pixels);
}

void strict_driver_watch_uploads(void) {
    if (gl.TexSubImage2D == upload_2d)
        return;
    real = gl;
    gl.TexSubImage2D = upload_2d;
    gl.TexSubImage3D = upload_3d;
    gl.TexImage2D = define_2d;
}

static size_t component_size(GLenum type) {
    return type == GL_BYTE || type == GL_UNSIGNED_BYTE ? 1
           : type == GL_SHORT || type == GL_UNSIGNED_SHORT || type == GL_HALF_FLOAT ||
                   type == GL_HALF_FLOAT_OES
               ? 2
           : type == GL_DOUBLE ? 8
                               : 4;
}

/* False if the draw takes no vertex, or finds them through a buffer. */
static bool vertex_range(const struct call *call, wide *least, wide *most) {
    int at = call_arg_index(call->info, "indices");
    wide count = call_named_integer(call, "count", 0);
    size_t size = component_size((GLenum)call_named_integer(call, "type", 0));
    *least = call_named_integer(call, "first", 0);
    *most = *least + count - 1;
    if (at < 0)
        return count > 0 && *least >= 0;
    if (gl_integer(GL_ELEMENT_ARRAY_BUFFER_BINDING))
        return false;
    *least = INT64_MAX;
    *most = INT64_MIN;
    for (wide i = 0; i < count; i++) {
        uint64_t index = 0;
        memcpy(&index, (const uint8_t *)call->args[at].p + i * size, size);
        if (gl.IsEnabled(GL_PRIMITIVE_RESTART_FIXED_INDEX)
                ? index == UINT64_MAX >> (64 - 8 * size)
                : gl_is_desktop() && gl.IsEnabled(GL_PRIMITIVE_RESTART) &&
                      index == (GLuint)gl_integer(GL_PRIMITIVE_RESTART_INDEX))
            continue;
        wide vertex = (wide)index + call_named_integer(call, "basevertex", 0);
        *least = vertex < *least ? vertex : *least;
        *most = vertex > *most ? vertex : *most;
    }
    return *least <= *most;
}

static void touch_client_array(const struct call *call, const struct vertex_attribute *array,
                               wide least, wide most) {
    bool is_packed = array->type == GL_INT_2_10_10_10_REV ||
                     array->type == GL_UNSIGNED_INT_2_10_10_10_REV ||
                     array->type == GL_UNSIGNED_INT_10F_11F_11F_REV;
    wide size = (wide)component_size(array->type) * (is_packed                ? 1
                                                     : array->size == GL_BGRA ? 4
                                                                              : array->size);
    wide stride = array->stride, divisor = (GLuint)array->divisor;
    stride = stride ? stride : size;
    if (divisor) {
        least = call_named_integer(call, "baseinstance", 0);
        most = least + (call_named_integer(call, "instancecount", 1) - 1) / divisor;
    }
    touch((const void *)(uintptr_t)((uintptr_t)array->pointer + least * stride),
          (most - least) * stride + size);
}

void strict_driver_draw(const struct call *call) {
    GLenum type = (GLenum)call_named_integer(call, "type", GL_UNSIGNED_INT);
    wide least, most;
    if (call->info->id == CALL_glBeginEnd ||
        (type != GL_UNSIGNED_BYTE && type != GL_UNSIGNED_SHORT && type != GL_UNSIGNED_INT) ||
        call_named_integer(call, "instancecount", 1) <= 0 || !vertex_range(call, &least, &most))
        return;
    EACH_ARRAY (index, vertex_enabled_attributes()) {
        struct vertex_attribute array = vertex_attribute_get(index);
        if (!array.buffer)
            touch_client_array(call, &array, least, most);
    }
    gl_take_error();
}
