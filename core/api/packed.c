#include "core/api/packed.h"
#include "core/api/call_size.h"

void packed_measure(struct call *call) {
    for (int i = 0; i < call->info->arg_count; i++) {
        bool has_data = call->info->args[i].shape != SHAPE_SCALAR && call->args[i].p;
        call->sizes[i] = has_data ? call_arg_size(call, i) : NO_DATA;
    }
}

void packed_put(struct bytes *out, const struct call *call) {
    for (int i = 0; i < call->info->arg_count; i++) {
        const struct arg_info *arg = &call->info->args[i];
        if (arg->shape != SHAPE_SCALAR) {
            bytes_append_varint(out, call->sizes[i] + 1);
            bytes_append(out, call->args[i].p, call->sizes[i] == NO_DATA ? 0 : call->sizes[i]);
            continue;
        }
        /* A copy of a fixed size is much the quicker. */
        uint8_t *at = bytes_extend(out, sizeof call->args[i]);
        if (!at)
            return;
        memcpy(at, &call->args[i], sizeof call->args[i]);
        out->size -= sizeof call->args[i] - arg->element_size;
    }
}

static union value take_number(struct cursor *in, const struct arg_info *arg) {
    union value value = {0};
    const void *at = cursor_take(in, arg->element_size);
    if (!in->failed)
        memcpy(&value, at, arg->element_size);
    uint64_t sign = (uint64_t)1 << (arg->element_size * 8 - 1);
    if (arg->type == VALUE_INT || arg->type == VALUE_MAYBE_ENUM || arg->type == VALUE_LOCATION)
        value.u = (value.u ^ sign) - sign;
    return value;
}

bool packed_take(struct cursor *in, const struct call_info *info, struct unpacked_call *into) {
    struct call *call = &into->call;
    bool has_room = true;
    call->info = info;
    call->result.u = 0;
    for (int i = 0; i < info->arg_count; i++) {
        if (info->args[i].shape == SHAPE_SCALAR) {
            call->args[i] = take_number(in, &info->args[i]);
            call->sizes[i] = NO_DATA;
            continue;
        }
        size_t size = call->sizes[i] = cursor_varint(in) - 1;
        call->args[i].p = size == NO_DATA ? NULL : (void *)cursor_take(in, size);
        if (!in->failed && has_room && size <= sizeof into->room) {
            call->args[i].p = memcpy(into->room, call->args[i].p, size);
            has_room = false;
        }
    }
    return !in->failed;
}
