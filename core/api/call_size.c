#include "core/api/call_size.h"
#include "core/api/fixed_size.h"
#include "core/base/hash.h"
#include "core/api/pixel_codec.h"
#include <EGL/egl.h>
#include <string.h>

#define TOO_BIG (CALL_MAX_DATA + 1)

/* Saturates, so that sums of a few products cannot wrap. */
static size_t times(size_t a, size_t b) {
    return a && b > TOO_BIG / a ? TOO_BIG : a * b;
}

static size_t capped(size_t size) {
    return size < TOO_BIG ? size : TOO_BIG;
}

static size_t count_of(int64_t value) {
    return value > 0 ? capped((size_t)value) : 0;
}

static size_t count_by_pname(GLenum pname) {
    switch (pname) {
    case GL_PRIMITIVE_BOUNDING_BOX:
        return 8;
    case GL_COLOR:
    case GL_TEXTURE_BORDER_COLOR:
    case GL_VIEWPORT:
    case GL_SCISSOR_BOX:
    case GL_WINDOW_RECTANGLE_EXT:
    case GL_COLOR_CLEAR_VALUE:
    case GL_COLOR_WRITEMASK:
    case GL_BLEND_COLOR:
    case GL_PATCH_DEFAULT_OUTER_LEVEL:
    case 0x8E46: /* GL_TEXTURE_SWIZZLE_RGBA and GL_TEXTURE_CROP_RECT_OES: some drivers take them */
    case 0x8B9D:
        return 4;
    case GL_DEPTH_RANGE:
    case GL_MAX_VIEWPORT_DIMS:
    case GL_PATCH_DEFAULT_INNER_LEVEL:
    case GL_DEPTH_BOUNDS_EXT:
    case GL_ALIASED_LINE_WIDTH_RANGE:
    case GL_ALIASED_POINT_SIZE_RANGE:
        return 2;
    case GL_COMPRESSED_TEXTURE_FORMATS: /* lists that may be empty */
    case GL_PROGRAM_BINARY_FORMATS:
    case GL_SHADER_BINARY_FORMATS:
        return 0;
    default:
        return fixed_pname_count(pname);
    }
}

size_t index_type_size(GLenum type) {
    return type == GL_UNSIGNED_BYTE    ? 1
           : type == GL_UNSIGNED_SHORT ? 2
           : type == GL_UNSIGNED_INT   ? 4
                                       : 0;
}

/* Only jgfxDecodedImage has a type and no format. */
static size_t call_pixel_size(const struct call *call) {
    return pixel_size((GLenum)call_named_integer(call, "format", GL_RGBA),
                      (GLenum)call_named_integer(call, "type", 0));
}

struct pixel_layout call_pixel_layout_under(const struct call *call,
                                            const struct pixel_store *store) {
    size_t pixel = call_pixel_size(call), width = count_of(call_named_integer(call, "width", 0));
    size_t height = count_of(call_named_integer(call, "height", 0));
    size_t depth = count_of(call_named_integer(call, "depth", 1)), alignment = store->alignment;
    if (!pixel || !width || !height || !depth)
        return (struct pixel_layout){0};
    struct pixel_layout layout = {.row_size = times(width, pixel)};
    layout.row_stride = times(store->row_length ? store->row_length : width, pixel);
    if (alignment > 1)
        layout.row_stride = (layout.row_stride + alignment - 1) / alignment * alignment;
    layout.first = times(store->skip_rows, layout.row_stride) + times(store->skip_pixels, pixel);
    layout.total = times(height - 1, layout.row_stride) + layout.row_size;
    if (call_arg_index(call->info, "depth") >= 0) {
        layout.image_stride =
            times(store->image_height ? store->image_height : height, layout.row_stride);
        layout.first += times(store->skip_images, layout.image_stride);
        layout.total += times(depth - 1, layout.image_stride);
    }
    layout.total = capped(layout.first + layout.total);
    return layout;
}

struct pixel_layout call_pixel_layout(const struct call *call, bool is_pack) {
    struct pixel_store store = {
        .alignment = count_of(gl_integer(is_pack ? GL_PACK_ALIGNMENT : GL_UNPACK_ALIGNMENT)),
        .row_length = count_of(gl_integer(is_pack ? GL_PACK_ROW_LENGTH : GL_UNPACK_ROW_LENGTH)),
        .skip_rows = count_of(gl_integer(is_pack ? GL_PACK_SKIP_ROWS : GL_UNPACK_SKIP_ROWS)),
        .skip_pixels = count_of(gl_integer(is_pack ? GL_PACK_SKIP_PIXELS : GL_UNPACK_SKIP_PIXELS))};
    if (call_arg_index(call->info, "depth") >= 0) {
        store.image_height = count_of(gl_integer(GL_UNPACK_IMAGE_HEIGHT));
        store.skip_images = count_of(gl_integer(GL_UNPACK_SKIP_IMAGES));
    }
    return call_pixel_layout_under(call, &store);
}

uint64_t call_read_hash(const struct call *call, const void *pixels) {
    struct pixel_layout layout = call_pixel_layout(call, true);
    uint64_t hash = 0;
    for (size_t at = layout.first; at < layout.total; at += layout.row_stride)
        hash = hash_bytes((const uint8_t *)pixels + at,
                          layout.row_size < layout.total - at ? layout.row_size : layout.total - at,
                          hash);
    return hash;
}

bool call_arg_is_offset(const struct call *call, int index) {
    switch (call->info->args[index].shape) {
    case SHAPE_PIXELS:
    case SHAPE_UNPACK_BYTES:
        return gl_integer(GL_PIXEL_UNPACK_BUFFER_BINDING);
    case SHAPE_PACK_POINTER:
        return gl_integer(GL_PIXEL_PACK_BUFFER_BINDING);
    case SHAPE_INDICES:
        return gl_integer(GL_ELEMENT_ARRAY_BUFFER_BINDING);
    default:
        return false;
    }
}

static size_t attrib_list_size(const void *list, size_t element_size, EGLint end) {
    size_t count = 0;
    while ((element_size == sizeof(EGLint) ? ((const EGLint *)list)[count]
                                           : ((const EGLAttrib *)list)[count]) != end)
        count += 2;
    return (count + 1) * element_size;
}

static size_t string_size(const struct call *call, int index) {
    const struct arg_info *arg = &call->info->args[index];
    const char *text = call->args[index].p;
    int64_t length = arg->count_index < 0 ? -1 : call->args[arg->count_index].i;
    if (arg->is_output)
        return strnlen(text, count_of(length));
    /* EXT_debug_label and EXT_debug_marker say "up to the NUL" with 0, and KHR_debug with -1. */
    return length < 0 || (length == 0 && !arg->factor) ? strlen(text) : count_of(length);
}

size_t call_arg_size(const struct call *call, int index) {
    const struct arg_info *arg = &call->info->args[index];
    int64_t count = arg->count_index < 0 ? 1 : call->args[arg->count_index].i;
    switch (arg->shape) {
    case SHAPE_ARRAY:
    case SHAPE_UNPACK_BYTES:
        if (arg->second_index >= 0 && call->args[arg->second_index].i <= 0)
            return 0;
        return times(count_of(count), (size_t)arg->factor * arg->element_size);
    case SHAPE_BY_PNAME:
        if (strcmp(arg->name, "points") == 0)
            return times(evaluator_number_count(call), arg->element_size);
        return count_by_pname((GLenum)count) * arg->element_size;
    case SHAPE_STRING:
        return string_size(call, index);
    case SHAPE_ATTRIB_LIST:
        return attrib_list_size(call->args[index].p, arg->element_size,
                                call->info->flags & CALL_GLX ? 0 : EGL_NONE);
    case SHAPE_ONE_PIXEL:
        return call_pixel_size(call);
    case SHAPE_PIXELS:
    case SHAPE_PACK_POINTER:
        return call_pixel_layout(call, arg->shape == SHAPE_PACK_POINTER).total;
    case SHAPE_INDICES:
        return times(count_of(call_named_integer(call, "count", 0)),
                     index_type_size((GLenum)call_named_integer(call, "type", 0)));
    default:
        return 0;
    }
}
