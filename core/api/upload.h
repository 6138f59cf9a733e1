/* The pixels of an upload as a capture holds them, which is without those that GL skips.
 *
 * If the unpack state only pads each row, they lie as they did, with zeros for the padding. If it
 * skips more, they are tight, as under an alignment of 1 and no lengths or skips. Their size tells
 * which: tight pixels never have the size that the state asks for, if need be by one more byte. */
#pragma once
#include "core/api/call_size.h"

struct upload {
    const uint8_t *pixels;
    struct pixel_layout from, to; /* in the program's memory, and as stored */
    size_t size;                  /* as stored */
    size_t row_bits;              /* of a bitmap; else 0 */
    bool is_lsb_first, is_tight;
};

/* The argument that holds a call's pixel rectangle or compressed blocks, or -1. */
int upload_argument(const struct call_info *info);
/* Where GL reads that argument, under the current unpack state. */
struct pixel_layout upload_layout(const struct call *call, int index);
/* For pixels in the program's memory. False if they can be stored as they lie; only `size` is set
 * then. */
bool upload_plan(struct upload *upload, const struct call *call, int index);
/* Gives a part of the stored form. */
void upload_copy(const struct upload *upload, size_t offset, size_t size, uint8_t *out);

/* The rest are for a call from a capture. */

struct pixel_layout upload_tight_layout(const struct call *call, int index);
/* Whether its pixels are tight, although the unpack state asks for `asked` bytes. */
bool upload_is_tight(const struct call *call, int index, size_t asked);
/* Where they lie in its data. The call's context must be current. */
struct pixel_layout upload_stored_layout(const struct call *call, int index);
