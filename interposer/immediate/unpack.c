/* A list holds pixels as they were read when it was compiled. They go to the capture, or back to
 * the driver, under the state that they were kept for. */
#include "core/gl/tight_pixels.h"
#include "emit.h"
#include "interposer/immediate/parts.h"

/* They begin with tight_pixels_names. */
static const GLenum names[UNPACK_NAME_COUNT] = {
    GL_UNPACK_ALIGNMENT,    GL_UNPACK_ROW_LENGTH,  GL_UNPACK_SKIP_ROWS,  GL_UNPACK_SKIP_PIXELS,
    GL_UNPACK_IMAGE_HEIGHT, GL_UNPACK_SKIP_IMAGES, GL_UNPACK_SWAP_BYTES, GL_UNPACK_LSB_FIRST};
static const struct unpack_state initial = {.values = {4}};

int unpack_argument(const struct call_info *info) {
    for (int i = 0; i < info->arg_count; i++) {
        if (info->args[i].shape == SHAPE_PIXELS || info->args[i].shape == SHAPE_UNPACK_BYTES)
            return i;
    }
    return -1;
}

static struct unpack_state read_state(void) {
    struct unpack_state state = {.buffer = (GLuint)gl_integer(GL_PIXEL_UNPACK_BUFFER_BINDING)};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        state.values[i] = gl_integer(names[i]);
    return state;
}

void unpack_keep(struct bytes *calls, bool is_tight) {
    struct unpack_state state = read_state();
    for (size_t i = 0; is_tight && i < TIGHT_PIXELS_NAME_COUNT; i++)
        state.values[i] = !i;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (state.values[i] != initial.values[i])
            lists_append(calls, &(struct call){&call_table[CALL_glPixelStorei],
                                               .args = {{names[i]}, {.i = state.values[i]}}});
    }
}

static void change_to(struct unpacker *unpacker, const struct unpack_state *state) {
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (state->values[i] == unpacker->present.values[i])
            continue;
        gl.PixelStorei(names[i], state->values[i]);
        if (unpacker->is_recorded)
            emit_glPixelStorei(names[i], state->values[i]);
    }
    if (state->buffer != unpacker->present.buffer) {
        gl.BindBuffer(GL_PIXEL_UNPACK_BUFFER, state->buffer);
        if (unpacker->is_recorded)
            emit_glBindBuffer(GL_PIXEL_UNPACK_BUFFER, state->buffer);
    }
    unpacker->present = *state;
}

bool unpacker_take(struct unpacker *unpacker, const struct call *call) {
    bool is_store = call->info->id == CALL_glPixelStorei;
    if (!is_store && unpack_argument(call->info) < 0)
        return false;
    if (!unpacker->has_wish)
        unpacker->wish = initial;
    unpacker->has_wish = is_store;
    for (size_t i = 0; is_store && i < COUNT_OF(names); i++) {
        if (names[i] == call->args[0].u)
            unpacker->wish.values[i] = (GLint)call->args[1].i;
    }
    if (is_store)
        return true;
    if (!unpacker->has_changed)
        unpacker->program = unpacker->present = read_state();
    unpacker->has_changed = true;
    change_to(unpacker, &unpacker->wish);
    return false;
}

void unpacker_finish(struct unpacker *unpacker) {
    if (unpacker->has_changed)
        change_to(unpacker, &unpacker->program);
}
