#include "core/format/record.h"
#include "core/api/call_size.h"
#include <string.h>

enum data_mode {
    DATA_NONE,
    DATA_INLINE,
    DATA_IN_PIECES
};

static inline char wire_type(const struct arg_info *arg) {
    if (arg->shape != SHAPE_SCALAR)
        return arg->is_output ? 'o' : 'p';
    switch (arg->type) {
    case VALUE_VOID:
        return 'v';
    case VALUE_INT:
    case VALUE_MAYBE_ENUM:
    case VALUE_LOCATION:
        return 'i';
    case VALUE_FLOAT:
        return 'f';
    case VALUE_DOUBLE:
        return 'd';
    default:
        return 'u';
    }
}

void record_wire_types(const struct call_info *info, char types[CALL_MAX_ARGS + 2]) {
    types[0] = wire_type(info->result);
    for (int i = 0; i < info->arg_count; i++)
        types[i + 1] = wire_type(&info->args[i]);
    types[info->arg_count + 1] = '\0';
}

void record_put_signature(struct bytes *out, const struct call_info *info) {
    char types[CALL_MAX_ARGS + 2];
    record_wire_types(info, types);
    bytes_append_varint(out, info->id);
    bytes_append(out, info->name, strlen(info->name) + 1);
    bytes_append(out, types, strlen(types) + 1);
    for (int i = 0; i < info->arg_count; i++)
        bytes_append(out, info->args[i].name, strlen(info->args[i].name) + 1);
}

static uint8_t *put_data(uint8_t *at, union value value, size_t size, size_t inline_limit) {
    enum data_mode mode = size == NO_DATA       ? DATA_NONE
                          : size < inline_limit ? DATA_INLINE
                                                : DATA_IN_PIECES;
    at = put_varint(put_varint(at, mode), mode == DATA_NONE ? value.u : size);
    return mode == DATA_INLINE && size ? mempcpy(at, value.p, size) : at;
}

static inline uint8_t *put_scalar(uint8_t *at, char type, union value value) {
    switch (type) {
    case 'u':
        return put_varint(at, value.u);
    case 'i':
        return put_signed_varint(at, value.i);
    case 'f':
        return (uint8_t *)memcpy(at, &value, sizeof value.f) + sizeof value.f;
    case 'd':
        return (uint8_t *)memcpy(at, &value, sizeof value.d) + sizeof value.d;
    default:
        return at;
    }
}

uint8_t *record_write_inputs(uint8_t *at, const struct call *call) {
    for (int i = 0; i < call->info->arg_count; i++) {
        char type = wire_type(&call->info->args[i]);
        at = type == 'p' ? put_data(at, call->args[i], call->sizes[i], RECORD_INLINE_LIMIT)
                         : put_scalar(at, type, call->args[i]);
    }
    return at;
}

void record_put_inputs(struct bytes *out, const struct call *call) {
    uint8_t *at = bytes_extend(out, RECORD_MAX_INPUTS);
    if (at)
        out->size = (size_t)(record_write_inputs(at, call) - out->data);
}

static void put_output(struct bytes *out, char type, union value value, size_t size) {
    bool is_data = type == 'o' || type == 'p';
    uint8_t *at = bytes_extend(out, 1 + MAX_VARINT + (is_data && size != NO_DATA ? size : 0));
    if (at)
        out->size =
            (size_t)((is_data ? put_data(at, value, size, SIZE_MAX) : put_scalar(at, type, value)) -
                     out->data);
}

void record_put_outputs(struct bytes *out, const struct call *call) {
    put_output(out, wire_type(call->info->result), call->result, call->result_size);
    for (int i = 0; i < call->info->arg_count; i++) {
        if (call->info->args[i].is_output)
            put_output(out, 'o', call->args[i], call->sizes[i]);
    }
}

void record_join_strings(struct bytes *out, const struct call *call, int index) {
    const struct arg_info *arg = &call->info->args[index];
    const char *const *strings = call->args[index].p;
    const GLint *lengths = arg->second_index < 0 ? NULL : call->args[arg->second_index].p;
    for (int64_t i = 0; i < call->args[arg->count_index].i; i++) {
        size_t length = 0;
        if (strings[i])
            length = lengths && lengths[i] >= 0 ? (size_t)lengths[i] : strlen(strings[i]);
        bytes_append_varint(out, length);
        bytes_append(out, strings[i], length);
        bytes_append(out, "", 1);
    }
}

const char *record_next_string(struct cursor *in, GLint *length) {
    uint64_t size = cursor_varint(in);
    const char *text = size < INT32_MAX ? cursor_take(in, size + 1) : NULL;
    *length = (GLint)size;
    return text && text[size] == '\0' ? text : NULL;
}

static void get_data(struct cursor *in, union value *value, size_t *size) {
    uint64_t mode = cursor_varint(in), number = cursor_varint(in);
    value->u = mode == DATA_NONE ? number : 0;
    *size = mode == DATA_NONE ? NO_DATA : (size_t)number;
    if (mode > DATA_IN_PIECES || (mode != DATA_NONE && number > CALL_MAX_DATA))
        in->failed = true;
    else if (mode == DATA_INLINE)
        value->p = (void *)cursor_take(in, number);
}

static union value get_scalar(struct cursor *in, const struct arg_info *arg) {
    union value value = {0};
    char type = wire_type(arg);
    if (type == 'f' || type == 'd') {
        size_t size = type == 'f' ? sizeof value.f : sizeof value.d;
        const void *data = cursor_take(in, size);
        if (data)
            memcpy(&value, data, size);
    } else if (type != 'v') {
        value.u = type == 'i' ? (uint64_t)cursor_signed_varint(in) : cursor_varint(in);
        /* The checks must see the same number as the driver, which gets only the low bits. */
        if (arg->element_size < sizeof value)
            value.i = type == 'i' ? (int32_t)value.u : (int64_t)(uint32_t)value.u;
    }
    return value;
}

bool record_get_inputs(struct cursor *in, struct call *call) {
    call->result.u = 0;
    call->result_size = NO_DATA;
    for (int i = 0; i < call->info->arg_count; i++) {
        const struct arg_info *arg = &call->info->args[i];
        call->args[i].u = 0;
        call->sizes[i] = NO_DATA;
        if (arg->shape == SHAPE_SCALAR)
            call->args[i] = get_scalar(in, arg);
        else if (!arg->is_output)
            get_data(in, &call->args[i], &call->sizes[i]);
    }
    return !in->failed;
}

static void get_output(struct cursor *in, union value *value, size_t *size) {
    get_data(in, value, size);
    if (*size != NO_DATA && !value->p)
        in->failed = true;
}

bool record_get_outputs(struct cursor *in, struct call *call) {
    if (call->info->result->shape == SHAPE_SCALAR)
        call->result = get_scalar(in, call->info->result);
    else
        get_output(in, &call->result, &call->result_size);
    for (int i = 0; i < call->info->arg_count; i++) {
        if (call->info->args[i].is_output)
            get_output(in, &call->args[i], &call->sizes[i]);
    }
    return !in->failed;
}
