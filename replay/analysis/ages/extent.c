#include "replay/analysis/ages/extent.h"
#include "core/api/call_size.h"

struct extent extent_from(uint64_t start, uint64_t size) {
    return (struct extent){start, size < UINT64_MAX - start ? start + size : UINT64_MAX};
}

struct extent extent_in_buffer(const struct call *call, bool writes) {
    int pixels = call_arg_index(call->info, "pixels"), data = call_arg_index(call->info, "data");
    int64_t offset = call_named_integer(call, writes ? "writeOffset" : "readOffset",
                                        call_named_integer(call, "offset", -1));
    if (offset >= 0)
        return extent_from(
            (uint64_t)offset,
            (uint64_t)call_named_integer(call, "size", call_named_integer(call, "length", -1)));
    if (data >= 0 && call_arg_index(call->info, "imageSize") >= 0)
        return extent_from(call->args[data].u, (uint64_t)call_named_integer(call, "imageSize", -1));
    if (pixels < 0 || call_arg_index(call->info, "width") < 0 || !call_has_known_format(call))
        return WHOLE_EXTENT;
    return extent_from(call->args[pixels].u,
                       call_pixel_layout_under(call, &(struct pixel_store){.alignment = 1}).total);
}
