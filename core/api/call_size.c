#include "core/api/call_size.h"
#include "core/api/gl_feature.h"
#include "core/api/fixed_size.h"
#include "core/base/hash.h"
#include "core/api/pixel_codec.h"
#include "core/api/texture_target.h"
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

#define STIPPLE_SIDE 32

static bool is_stipple(const struct call *call) {
    return call->info->canonical == CALL_glPolygonStipple ||
           call->info->canonical == CALL_glGetPolygonStipple;
}

static size_t call_pixel_bits(const struct call *call) {
    int64_t format = call_named_integer(call, "format", 0);
    if (call_named_integer(call, "type", 0) == GL_BITMAP)
        return format == GL_COLOR_INDEX || format == GL_STENCIL_INDEX;
    return is_stipple(call) || call->info->canonical == CALL_glBitmap ? 1
                                                                      : 8 * call_pixel_size(call);
}

bool call_has_known_format(const struct call *call) {
    return call_pixel_bits(call);
}

/* Rounded up. A count is at most TOO_BIG, so the product cannot wrap. */
static size_t whole_bytes(size_t pixels, size_t bits) {
    return capped((size_t)(((uint64_t)pixels * bits + 7) / 8));
}

struct pixel_layout call_pixel_layout_under(const struct call *call,
                                            const struct pixel_store *store) {
    bool is_square = is_stipple(call);
    size_t bits = call_pixel_bits(call), alignment = store->alignment;
    size_t width = is_square ? STIPPLE_SIDE : count_of(call_named_integer(call, "width", 0));
    size_t height = is_square ? STIPPLE_SIDE : count_of(call_named_integer(call, "height", 1));
    size_t depth = count_of(call_named_integer(call, "depth", 1));
    if (!bits || !width || !height || !depth)
        return (struct pixel_layout){0};
    /* A bitmap's rows can begin in the middle of a byte. */
    size_t lead = bits == 1 ? store->skip_pixels % 8 : 0;
    struct pixel_layout layout = {.row_size = whole_bytes(lead + width, bits),
                                  .rows = height,
                                  .images = depth,
                                  .lead_bits = lead};
    layout.row_stride = whole_bytes(store->row_length ? store->row_length : width, bits);
    if (alignment > 1)
        layout.row_stride = (layout.row_stride + alignment - 1) / alignment * alignment;
    layout.first =
        times(store->skip_rows, layout.row_stride) + whole_bytes(store->skip_pixels - lead, bits);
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

struct pixel_store call_pixel_store(const struct call *call, bool is_pack) {
#define STORED(name) count_of(gl_integer(is_pack ? GL_PACK_##name : GL_UNPACK_##name))
    struct pixel_store store = {.alignment = STORED(ALIGNMENT),
                                .row_length = STORED(ROW_LENGTH),
                                .skip_rows = STORED(SKIP_ROWS),
                                .skip_pixels = STORED(SKIP_PIXELS)};
    if (call_arg_index(call->info, "depth") >= 0) {
        store.image_height = STORED(IMAGE_HEIGHT);
        store.skip_images = STORED(SKIP_IMAGES);
    }
#undef STORED
    return store;
}

struct pixel_layout call_pixel_layout(const struct call *call, bool is_pack) {
    struct pixel_store store = call_pixel_store(call, is_pack);
    return call_pixel_layout_under(call, &store);
}

struct block_store call_block_store(void) {
    if (!gl.GetString || !gl_has_desktop_feature(42, "GL_ARB_compressed_texture_pixel_storage"))
        return (struct block_store){0};
    return (struct block_store){count_of(gl_integer(GL_UNPACK_COMPRESSED_BLOCK_SIZE)),
                                count_of(gl_integer(GL_UNPACK_COMPRESSED_BLOCK_WIDTH)),
                                count_of(gl_integer(GL_UNPACK_COMPRESSED_BLOCK_HEIGHT)),
                                count_of(gl_integer(GL_UNPACK_COMPRESSED_BLOCK_DEPTH))};
}

static size_t blocks_of(size_t pixels, size_t side) {
    return (pixels + side - 1) / side;
}

/* Once it is told a block's size, desktop OpenGL skips and strides through blocks too. */
struct pixel_layout call_block_layout(const struct call *call, size_t tight) {
    const struct pixel_layout one_row = {0, tight, tight, tight, tight, 1, 1, 0};
    struct block_store block = call_block_store();
    if (!block.size || (!block.width && !block.height && !block.depth))
        return one_row;
    struct pixel_store store = call_pixel_store(call, false);
    size_t width = count_of(call_named_integer(call, "width", 0));
    size_t depth = count_of(call_named_integer(call, "depth", 1));
    size_t height = count_of(call_named_integer(call, "height", 1));
    if (!tight || !width || !height || !depth)
        return one_row;
    size_t row_size = block.width    ? times(blocks_of(width, block.width), block.size)
                      : block.height ? blocks_of(tight / depth, blocks_of(height, block.height))
                                     : tight / depth;
    size_t rows = row_size ? tight / depth / row_size : 0, row_stride = row_size, first = 0;
    if (!rows)
        return one_row;
    if (block.width && store.row_length)
        row_stride = times(blocks_of(store.row_length, block.width), block.size);
    size_t image_stride = times(
        block.height && store.image_height ? blocks_of(store.image_height, block.height) : rows,
        row_stride);
    if (block.width)
        first += times(store.skip_pixels, block.size) / block.width;
    if (block.height && call_arg_index(call->info, "height") >= 0)
        first += times(store.skip_rows, row_stride) / block.height;
    if (block.depth)
        first += times(store.skip_images, image_stride) / block.depth;
    size_t total = first + times(depth - 1, image_stride) + times(rows - 1, row_stride) + row_size;
    return (struct pixel_layout){first,         row_size, row_stride, image_stride,
                                 capped(total), rows,     depth,      0};
}

/* GL never looks at a proxy's pixels, so they need not be there. */
static size_t image_size(const struct call *call, const struct arg_info *arg, int64_t count) {
    if (texture_is_proxy((uint64_t)call_named_integer(call, "target", 0)))
        return 0;
    return arg->shape == SHAPE_UNPACK_BYTES
               ? call_block_layout(call, times(count_of(count), arg->element_size)).total
               : call_pixel_layout(call, arg->shape == SHAPE_PACK_POINTER).total;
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
    case SHAPE_UNPACK_BYTES:
    case SHAPE_PACK_POINTER:
        /* A pixel map's values have a type, and are no image. */
        return arg->element_size > 1 ? times(count_of(count), arg->element_size)
                                     : image_size(call, arg, count);
    case SHAPE_INDICES:
        return times(count_of(call_named_integer(call, "count", 0)),
                     index_type_size((GLenum)call_named_integer(call, "type", 0)));
    default:
        return 0;
    }
}
