#include "replay/player/run/image_calls.h"
#include "core/api/call_size.h"
#include "core/gl/pixel_format.h"
#include "core/gl/uses.h"
#include "core/gl/window_buffer.h"
#include "replay/player/call_forms.h"

bool image_calls_is_idle(const struct call *call) {
    int last = call->info->arg_count - 1;
    if (last >= 0 && call->info->args[last].shape == SHAPE_PACK_POINTER)
        return !(call->info->flags & CALL_USES_FRAMEBUFFER) && !call_arg_is_offset(call, last);
    return call_forms_is_proxy(call);
}

bool image_calls_blocks_agree(const struct call *call) {
    struct block_store store = call_block_store();
    const struct pixel_format *row = pixel_format_find(
        (GLenum)call_named_integer(call, "internalformat", call_named_integer(call, "format", 0)));
    return !store.size || (row && store.size == row->block_size && store.depth <= 1 &&
                           (!store.width || store.width == row->block_width) &&
                           (!store.height || store.height == row->block_height));
}

static bool choose(struct call *call, const struct effect *effect) {
    bool is_read = effect->piece == PIECE_READ_BUFFER;
    int last = call->info->arg_count - 1;
    if (call->info->args[last].shape != SHAPE_SCALAR)
        return window_choose_only(is_read, call->args[last].p,
                                  call_arg_size(call, last) / sizeof(GLenum));
    GLenum buffer = (GLenum)call->args[last].u;
    bool is_needed = window_choose_only(is_read, &buffer, 1);
    call->args[last].u = buffer;
    return is_needed;
}

bool image_calls_choose_buffers(struct call *call) {
    const uint64_t choices = PIECE_BIT(DRAW_BUFFERS) | PIECE_BIT(READ_BUFFER);
    /* A call that changes more than these, such as glPopAttrib, names no buffer. */
    if (!call_changes(call->info, choices) || call_changes(call->info, ~choices) ||
        !gl_is_desktop())
        return true;
    EACH_EFFECT (effect, call) {
        if (choices >> effect.piece & 1 && !uses_name(effect.owner))
            return choose(call, &effect);
    }
    return true;
}
