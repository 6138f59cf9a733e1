#include "replay/player/run/image_calls.h"
#include "core/api/call_size.h"
#include "core/api/texture_target.h"
#include "core/gl/pixel_format.h"
#include "core/gl/uses.h"
#include "core/gl/window_buffer.h"

bool image_calls_is_idle(const struct call *call) {
    int last = call->info->arg_count - 1;
    if (last >= 0 && call->info->args[last].shape == SHAPE_PACK_POINTER)
        return !(call->info->flags & CALL_USES_FRAMEBUFFER) && !call_arg_is_offset(call, last);
    return call_changes(call->info, PIECE_BIT(SIZE) | PIECE_BIT(STORAGE)) &&
           texture_is_proxy((uint64_t)call_named_integer(call, "target", 0));
}

bool image_calls_blocks_agree(const struct call *call) {
    struct block_store store = call_block_store();
    const struct pixel_format *row = pixel_format_find(
        (GLenum)call_named_integer(call, "internalformat", call_named_integer(call, "format", 0)));
    return !store.size || (row && store.size == row->block_size && store.depth <= 1 &&
                           (!store.width || store.width == row->block_width) &&
                           (!store.height || store.height == row->block_height));
}

static bool is_left(GLenum buffer) {
    return window_sides_of(buffer) & (WINDOW_FRONT | WINDOW_BACK);
}

/* Of several buffers, the recorder follows the back one. */
static void keep_one(GLenum *buffers, size_t count, GLenum host_buffer) {
    size_t kept = count;
    for (size_t i = 0; i < count; i++) {
        if (is_left(buffers[i]) && (kept == count || window_sides_of(buffers[i]) == WINDOW_BACK))
            kept = i;
    }
    for (size_t i = 0; i < count; i++)
        buffers[i] = i == kept ? host_buffer : GL_NONE;
}

static bool choose(struct call *call, const struct effect *effect) {
    bool is_read = effect->piece == PIECE_READ_BUFFER;
    GLenum target = is_read ? GL_READ_FRAMEBUFFER : GL_DRAW_FRAMEBUFFER;
    bool is_bound = !uses_name((struct reference){OBJECT_FRAMEBUFFER, true, target, 0});
    GLenum host_buffer = is_bound ? window_color_buffer(target) : GL_BACK_LEFT, first = GL_NONE;
    int last = call->info->arg_count - 1;
    size_t count = 1;
    if (call->info->args[last].shape == SHAPE_SCALAR) {
        call->args[last].u = first = is_left((GLenum)call->args[last].u) ? host_buffer : GL_NONE;
    } else if ((count = call_arg_size(call, last) / sizeof(GLenum))) {
        keep_one(call->args[last].p, count, host_buffer);
        first = *(const GLenum *)call->args[last].p;
    }
    return !is_bound || count != 1 || !first ||
           !is_left((GLenum)gl_integer(is_read ? GL_READ_BUFFER : GL_DRAW_BUFFER0));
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
