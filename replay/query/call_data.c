#include "replay/query/call_data.h"
#include "replay/redraw/fixed_stages.h"

/* A matrix can be read where it stands. */
#define MOST_PLAIN_ELEMENTS 16
#define MOST_PLAIN_TEXT 60
#define START_BYTES 128

static bool is_long(const struct arg_info *arg, size_t size) {
    if (arg->shape == SHAPE_SCALAR || size == NO_DATA || !size)
        return false;
    if (arg->shape == SHAPE_STRING || arg->shape == SHAPE_STRINGS)
        return size > MOST_PLAIN_TEXT;
    return arg->type == VALUE_BYTES || size / arg->element_size > MOST_PLAIN_ELEMENTS;
}

static void name_piece(struct data_piece *piece, const struct call *call) {
    GLuint number = (GLuint)call->args[0].u;
    snprintf(piece->name, sizeof piece->name, "%s", call->info->args[piece->argument].name);
    if (call->info->id == CALL_jgfxMappedWrite)
        snprintf(piece->name, sizeof piece->name, "mapped write");
    if (call->info->id != CALL_jgfxClientArray)
        return;
    snprintf(piece->name, sizeof piece->name, "attribute %u", number);
    for (size_t i = 0; i < FIXED_INPUT_COUNT; i++) {
        if (fixed_inputs[i].array == number)
            snprintf(piece->name, sizeof piece->name, "%s", fixed_inputs[i].name);
    }
}

static void list_arguments(struct capture *capture, uint32_t index, struct bytes *pieces) {
    struct decoded_call decoded = {0};
    const struct call *call = &decoded.call;
    int count = capture_decode(capture, index, 0, &decoded) ? call->info->arg_count : 0;
    for (int i = 0; i < count; i++) {
        if (!is_long(&call->info->args[i], call->sizes[i]))
            continue;
        struct data_piece piece = {index, i, .size = call->sizes[i]};
        name_piece(&piece, call);
        bytes_append(pieces, &piece, sizeof piece);
    }
    decoded_call_finish(&decoded);
}

/* Whether jgfx wrote it on the way to a later call. The single draws of a multi-draw are jgfx's
 * too, and have arrays of their own. */
static bool leads_up(const struct capture *capture, uint32_t index) {
    const struct call_info *info = capture_signature(capture, index)->info;
    return capture_call(capture, index)->is_own && info && !(info->flags & CALL_ACTION);
}

void call_data_list(struct capture *capture, uint32_t index, struct bytes *pieces) {
    uint32_t first = index;
    list_arguments(capture, index, pieces);
    while (first && !leads_up(capture, index) && leads_up(capture, first - 1))
        first--;
    for (; first < index; first++) {
        enum call_id id = capture_signature(capture, first)->info->id;
        if (id == CALL_jgfxClientArray || id == CALL_jgfxMappedWrite)
            list_arguments(capture, first, pieces);
    }
}

json_t *call_data_describe_piece(const struct data_piece *piece) {
    return json_pack("{s:s,s:I,s:I}", "name", piece->name, "call", (json_int_t)piece->call, "bytes",
                     (json_int_t)piece->size);
}

static json_t *describe_start(struct capture *capture, const struct data_piece *piece) {
    struct decoded_call decoded = {0};
    char hex[2 * START_BYTES + 1] = "";
    const uint8_t *data = capture_decode(capture, piece->call, SIZE_MAX, &decoded)
                              ? decoded.call.args[piece->argument].p
                              : NULL;
    for (size_t i = 0; data && i < piece->size && i < START_BYTES; i++)
        snprintf(hex + 2 * i, 3, "%02x", data[i]);
    decoded_call_finish(&decoded);
    return *hex ? json_string(hex) : json_null();
}

void call_data_describe(json_t *into, struct capture *capture, uint32_t index, bool with_start) {
    struct bytes pieces = {0};
    call_data_list(capture, index, &pieces);
    if (pieces.size)
        json_object_set_new(into, "data", json_array());
    EACH_OF (struct data_piece, piece, pieces) {
        json_t *item = call_data_describe_piece(piece);
        if (with_start)
            json_object_set_new(item, "hex", describe_start(capture, piece));
        json_array_append_new(json_object_get(into, "data"), item);
    }
    bytes_finish(&pieces);
}
