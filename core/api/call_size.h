/* How many bytes GL reads or writes through each pointer of a call. The recorder uses it to copy
 * the data, and the player to check that a capture holds all that the driver will read. */
#pragma once
#include "core/api/call.h"

/* The most that one argument may carry. */
#define CALL_MAX_DATA ((size_t)1 << 31)

/* True if the argument is an offset into a buffer that the current context has bound. */
bool call_arg_is_offset(const struct call *call, int index);
/* Bytes behind a pointer into the program's memory. Counts that GL rejects give 0, and sizes past
 * CALL_MAX_DATA give CALL_MAX_DATA + 1. Only strings and attribute lists are read to tell. */
size_t call_arg_size(const struct call *call, int index);

/* Where a call's pixels lie in memory, under the current pack or unpack state. */
struct pixel_layout {
    size_t first, row_size, row_stride, image_stride, total;
    size_t rows, images; /* of pixels, or of compressed blocks */
    size_t lead_bits;    /* that a bitmap's rows skip in their first byte */
};

struct pixel_store {
    size_t alignment, row_length, skip_rows, skip_pixels, image_height, skip_images;
};

struct pixel_store call_pixel_store(const struct call *call, bool is_pack);
struct pixel_layout call_pixel_layout(const struct call *call, bool is_pack);
/* The same under a given state, so with no context. */
struct pixel_layout call_pixel_layout_under(const struct call *call,
                                            const struct pixel_store *store);
/* False if jgfx cannot tell how many bytes the call's pixels take. */
bool call_has_known_format(const struct call *call);

/* What the unpack state says of compressed blocks. All 0 on OpenGL ES, and with no context. */
struct block_store {
    size_t size, width, height, depth;
};

struct block_store call_block_store(void);
/* Where the `size` bytes of a compressed image lie under the current unpack state. */
struct pixel_layout call_block_layout(const struct call *call, size_t size);
/* A hash of the pixels that glReadPixels wrote at `pixels`, without the gaps between rows. */
uint64_t call_read_hash(const struct call *call, const void *pixels);
size_t index_type_size(GLenum type);
