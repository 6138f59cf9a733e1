/* Checks a call's pointers against what the driver will read and write. */
#include "core/api/call_size.h"
#include "core/api/effects.h"
#include "core/format/record.h"
#include "core/gl/block.h"
#include "replay/player/run/execute.h"
#include "replay/player/run/image_calls.h"
#include <string.h>

/* Bounds a glGen*, whose names take memory that no data in the file stands behind. */
#define MAX_NAMES (1 << 20)

/* New storage may come with no data, a clear with no value, and a label with no text. */
static bool takes_null(const struct call_info *info, const struct arg_info *arg) {
    return arg->shape == SHAPE_ONE_PIXEL ||
           call_changes(info, PIECE_BIT(STORAGE) | PIECE_BIT(SIZE) | PIECE_BIT(LABEL));
}

static bool split_strings(struct call *call, int index, struct bytes *scratch) {
    const struct arg_info *arg = &call->info->args[index];
    int64_t count = call->args[arg->count_index].i;
    size_t size = call->sizes[index] == NO_DATA ? 0 : call->sizes[index];
    /* Each string takes at least two bytes. */
    if (count < 0 || (size_t)count > size / 2 ||
        !bytes_resize(scratch, (size_t)count * (sizeof(char *) + sizeof(GLint))))
        return false;
    const char **strings = (const char **)scratch->data;
    GLint *lengths = (GLint *)(strings + count);
    const uint8_t *joined = count ? call->args[index].p : scratch->data;
    struct cursor in = {joined, joined + (count ? size : 0), false};
    for (int64_t i = 0; i < count; i++) {
        if (!(strings[i] = record_next_string(&in, &lengths[i])))
            return false;
    }
    call->args[index].p = strings;
    if (arg->second_index >= 0)
        call->args[arg->second_index].p = lengths;
    return true;
}

static bool check_input(struct call *call, int index) {
    const struct arg_info *arg = &call->info->args[index];
    if (call_arg_is_offset(call, index))
        return call->sizes[index] == NO_DATA;
    if (call->sizes[index] == NO_DATA) {
        if (call->args[index].p)
            return false;
        return takes_null(call->info, arg) ||
               (arg->shape != SHAPE_STRING && arg->shape != SHAPE_BY_PNAME &&
                !call_arg_size(call, index) &&
                (arg->shape != SHAPE_PIXELS || call_has_known_format(call)));
    }
    if ((arg->shape == SHAPE_PIXELS || arg->shape == SHAPE_ONE_PIXEL) &&
        !call_has_known_format(call))
        return false;
    if (arg->shape == SHAPE_UNPACK_BYTES && !image_calls_blocks_agree(call))
        return false;
    return call_arg_size(call, index) <= call->sizes[index];
}

static bool give_room(struct call *call, int index, size_t limit, struct bytes *scratch) {
    size_t size = call_arg_size(call, index);
    if (size > limit || !bytes_resize(scratch, size))
        return false;
    call->args[index].p = memset(scratch->data, 0, size);
    return true;
}

static bool check_argument(struct call *call, int index, struct bytes *scratch) {
    const struct arg_info *arg = &call->info->args[index];
    if (arg->is_output)
        return give_room(call, index, MAX_NAMES * sizeof(GLuint), scratch);
    switch (arg->shape) {
    case SHAPE_SCALAR:
        return true;
    case SHAPE_STRINGS:
        return split_strings(call, index, scratch);
    case SHAPE_PACK_POINTER:
        if (call_arg_is_offset(call, index))
            return call->sizes[index] == NO_DATA;
        return call_has_known_format(call) && give_room(call, index, CALL_MAX_DATA, scratch);
    case SHAPE_OFFSET:
        if (call->info->flags & CALL_DRAW)
            return call->sizes[index] == NO_DATA && gl_integer(GL_DRAW_INDIRECT_BUFFER_BINDING);
        /* A client array's address meant something only on the device. */
        if (!gl_integer(GL_ARRAY_BUFFER_BINDING))
            call->args[index].p = NULL;
        return call->sizes[index] == NO_DATA;
    default:
        return check_input(call, index);
    }
}

bool check_call(struct call *call, struct bytes *scratch) {
    for (int i = 0; i < call->info->arg_count; i++) {
        if (!check_argument(call, i, scratch))
            return false;
    }
    return call->info->id != CALL_glBeginEnd ||
           (call->sizes[3] == (size_t)call->args[2].i && block_is_sound(call)) || !call->args[2].i;
}
