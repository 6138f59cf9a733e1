/* "data", "data_table" and "data_image": what a call carries, as bytes, as values and as pixels. */
#include "replay/analysis/data/data.h"
#include "core/api/call_size.h"
#include "core/api/pixel_codec.h"
#include "core/gl/buffer.h"
#include "core/gl/draw_input.h"
#include "core/gl/uses.h"
#include "replay/player/names.h"
#include "replay/query/describe.h"

static const char *const kind_names[] = {
    [DATA_BYTES] = "bytes",   [DATA_BUFFER] = "buffer",     [DATA_PIXELS] = "pixels",
    [DATA_BLOCKS] = "blocks", [DATA_VERTICES] = "vertices", [DATA_INDICES] = "indices",
    [DATA_VALUES] = "values", [DATA_TEXT] = "text"};

static bool has_context(const struct workspace *workspace) {
    return workspace->player && player_has_context(workspace->player);
}

/* Such data is not in the call, but it is what one opens an upload for. */
static void list_unpack_buffer(struct workspace *workspace, uint32_t index, struct bytes *pieces) {
    struct decoded_call decoded = {0};
    const struct call *call = &decoded.call;
    bool is_known =
        has_context(workspace) && capture_decode(workspace->capture, index, 0, &decoded);
    for (int i = 0; is_known && i < call->info->arg_count; i++) {
        const struct arg_info *arg = &call->info->args[i];
        if ((arg->shape != SHAPE_PIXELS && arg->shape != SHAPE_UNPACK_BYTES) ||
            call->sizes[i] != NO_DATA || !call_arg_is_offset(call, i))
            continue;
        struct data_piece piece = {index, i, .size = call_arg_size(call, i)};
        snprintf(piece.name, sizeof piece.name, "%s", arg->name);
        if (piece.size)
            bytes_append(pieces, &piece, sizeof piece);
    }
    decoded_call_finish(&decoded);
}

static void find_destination(struct workspace *workspace, struct opened_data *data) {
    const struct call *call = &data->decoded.call;
    struct bytes uses = {0};
    if (call->info->id == CALL_jgfxMappedWrite || call->info->id == CALL_jgfxRestoreBuffer)
        data->buffer = (GLuint)names_find(workspace->player, OBJECT_BUFFER, call->args[0].u);
    else if (!(call->info->flags & CALL_ACTION) && call_arg_index(call->info, "target") >= 0)
        uses_collect(call, &uses);
    EACH_OF (struct use, use, uses) {
        if (use->role == USE_UPLOADED)
            *(use->kind == OBJECT_BUFFER ? &data->buffer : &data->texture) = use->name;
    }
    data->buffer_offset = call_named_integer(call, "offset", 0);
    bytes_finish(&uses);
}

static enum data_kind kind_of(const struct opened_data *data) {
    const struct call *call = &data->decoded.call;
    const struct arg_info *arg = &call->info->args[data->piece.argument];
    if (arg->shape == SHAPE_STRING || arg->shape == SHAPE_STRINGS ||
        call->info->id == CALL_glBeginEnd)
        return DATA_TEXT;
    if (arg->type != VALUE_BYTES && arg->shape != SHAPE_PIXELS)
        return DATA_VALUES;
    if (call->info->id == CALL_jgfxClientArray)
        return DATA_VERTICES;
    if (arg->shape == SHAPE_INDICES)
        return DATA_INDICES;
    if (arg->shape == SHAPE_UNPACK_BYTES && data->texture)
        return DATA_BLOCKS;
    if (arg->shape == SHAPE_PIXELS ||
        (call->info->id == CALL_jgfxRestoreImage && call_has_known_format(call)))
        return DATA_PIXELS;
    return data->buffer ? DATA_BUFFER : DATA_BYTES;
}

static bool is_in_buffer(const struct opened_data *data) {
    return data->decoded.call.sizes[data->piece.argument] == NO_DATA;
}

static bool open_piece(struct workspace *workspace, struct data_piece piece, size_t data_limit,
                       struct opened_data *data) {
    data->piece = piece;
    data->buffer = data->texture = 0;
    if (!capture_decode(workspace->capture, piece.call, data_limit, &data->decoded))
        return query_fail(workspace, "the data of call %u is damaged.", piece.call);
    if (has_context(workspace))
        find_destination(workspace, data);
    data->kind = kind_of(data);
    return true;
}

static void add_object(struct workspace *workspace, json_t *into, const char *field,
                       enum object_kind kind, GLuint name) {
    if (name)
        json_object_set_new(into, field,
                            json_integer(names_in_capture(workspace->player, kind, name)));
}

static json_t *describe_piece(struct workspace *workspace, const struct opened_data *data) {
    json_t *piece = call_data_describe_piece(&data->piece);
    json_object_set_new(piece, "kind", json_string(kind_names[data->kind]));
    add_object(workspace, piece, "texture", OBJECT_TEXTURE, data->texture);
    add_object(workspace, piece, "buffer", OBJECT_BUFFER, data->buffer);
    if (data->buffer)
        json_object_set_new(piece, "buffer_offset", json_integer(data->buffer_offset));
    if (is_in_buffer(data))
        add_object(workspace, piece, "from_buffer", OBJECT_BUFFER,
                   (GLuint)gl_integer(GL_PIXEL_UNPACK_BUFFER_BINDING));
    return piece;
}

static bool read_unpack_buffer(struct workspace *workspace, struct opened_data *data) {
    int64_t offset = data->decoded.call.args[data->piece.argument].i,
            held = buffer_size((GLuint)gl_integer(GL_PIXEL_UNPACK_BUFFER_BINDING));
    if (offset < 0 || offset > held || (int64_t)data->piece.size > held - offset)
        return query_fail(workspace, "the call reads past the end of its unpack buffer.");
    return buffer_read(GL_PIXEL_UNPACK_BUFFER, offset, data->piece.size, &data->contents) ||
           query_fail(workspace, "the program has the call's unpack buffer mapped there.");
}

static bool read_contents(struct workspace *workspace, struct opened_data *data) {
    const struct call *call = &data->decoded.call;
    int index = data->piece.argument;
    if (is_in_buffer(data))
        return read_unpack_buffer(workspace, data);
    const uint8_t *stored = call->args[index].p;
    struct cursor in = {stored, stored + data->piece.size, false};
    GLint length;
    if (call->info->id == CALL_glBeginEnd) {
        describe_block_calls(call, &data->contents);
    } else if (call->info->args[index].shape == SHAPE_STRINGS) {
        for (const char *text; (text = record_next_string(&in, &length));)
            bytes_append(&data->contents, text, strnlen(text, (size_t)length));
    } else {
        bytes_append(&data->contents, stored, data->piece.size);
    }
    return !data->contents.failed;
}

static bool add_bytes(struct workspace *workspace, const struct opened_data *data, json_t *answer) {
    int64_t held = (int64_t)data->contents.size, offset = query_number(workspace, "offset", 0),
            size = query_number(workspace, "size", held);
    if (offset > held)
        return query_fail(workspace, "the data has %lld bytes, so offset %lld is past its end.",
                          (long long)held, (long long)offset);
    size = size < held - offset ? size : held - offset;
    if (size)
        bytes_append(&workspace->payload, data->contents.data + offset, (size_t)size);
    json_object_update_new(
        answer, json_pack("{s:I,s:I}", "offset", (json_int_t)offset, "size", (json_int_t)size));
    return !workspace->payload.failed;
}

/* Stops before the call, so that one which crashes the driver can be opened too. */
static uint32_t seek_before_call(struct workspace *workspace) {
    const struct frame *frame = query_frame(workspace);
    uint32_t call = frame ? query_last_call(workspace, frame) : NO_CALL;
    if (call != NO_CALL && !query_has(workspace, "call") && !query_has(workspace, "draw"))
        query_fail(workspace, "name a call or a draw.");
    else if (call != NO_CALL && query_player(workspace)) {
        player_seek(workspace->player, call);
        return call;
    }
    return NO_CALL;
}

static json_t *visit(struct workspace *workspace,
                     bool (*add)(struct workspace *, const struct opened_data *, json_t *)) {
    struct opened_data data = {.call = seek_before_call(workspace)};
    struct bytes pieces = {0};
    if (data.call == NO_CALL)
        return NULL;
    call_data_list(workspace->capture, data.call, &pieces);
    list_unpack_buffer(workspace, data.call, &pieces);
    int64_t chosen = query_number(workspace, "piece", 0),
            count = (int64_t)ARRAY_COUNT(struct data_piece, pieces);
    json_t *list = json_array(), *answer = query_describe_located(workspace, data.call);
    json_object_update_new(answer, json_pack("{s:o,s:I}", "data", list, "piece", chosen));
    bool is_fine = answer;
    EACH_OF (struct data_piece, piece, pieces) {
        if ((is_fine = is_fine && open_piece(workspace, *piece, 0, &data)))
            json_array_append_new(list, describe_piece(workspace, &data));
    }
    bool only_lists = add == add_bytes && !query_has(workspace, "piece") &&
                      (!count || !query_number(workspace, "size", 1));
    if (is_fine && !only_lists && chosen >= count)
        is_fine = count ? query_fail(workspace, "call %u has pieces 0 to %lld, and no piece %lld.",
                                     data.call, (long long)count - 1, (long long)chosen)
                        : query_fail(workspace, "call %u carries no data besides its arguments.",
                                     data.call);
    if (is_fine && !only_lists)
        is_fine =
            open_piece(workspace, ARRAY_OF(struct data_piece, pieces)[chosen], SIZE_MAX, &data) &&
            read_contents(workspace, &data) && add(workspace, &data, answer);
    json_object_set_new(answer, "notices", query_notices(workspace));
    bytes_finish(&pieces);
    bytes_finish(&data.contents);
    decoded_call_finish(&data.decoded);
    if (is_fine)
        return answer;
    json_decref(answer);
    return NULL;
}

static json_t *query_data(struct workspace *workspace) {
    return visit(workspace, add_bytes);
}

static json_t *query_data_table(struct workspace *workspace) {
    return visit(workspace, data_add_table);
}

static json_t *query_data_image(struct workspace *workspace) {
    return visit(workspace, data_add_image);
}

static const struct query queries[] = {
    {"data", query_data, .numbers = "piece offset size"},
    {"data_table", query_data_table, "piece offset size stride first count", .texts = "layout"},
    {"data_image", query_data_image, .numbers = "piece layer"},
    {0},
};

const struct feature data_feature = {.queries = queries};
