/* A call's data as typed columns, and the layout that it has unless the user types another. */
#include "core/api/call_size.h"
#include "replay/analysis/data/data.h"
#include "replay/analysis/mesh/layout.h"
#include "replay/player/names.h"

static GLenum format_of(const struct arg_info *arg) {
    if (arg->type == VALUE_FLOAT || arg->type == VALUE_DOUBLE)
        return arg->type == VALUE_FLOAT ? GL_FLOAT : GL_DOUBLE;
    bool is_signed = arg->type == VALUE_INT || arg->type == VALUE_LOCATION;
    return arg->element_size == 1   ? (is_signed ? GL_BYTE : GL_UNSIGNED_BYTE)
           : arg->element_size == 2 ? (is_signed ? GL_SHORT : GL_UNSIGNED_SHORT)
           : arg->element_size == 4 ? (is_signed ? GL_INT : GL_UNSIGNED_INT)
                                    : GL_NONE;
}

/* A row for each vector or matrix. The first number in glUniformMatrix2x3fv counts columns. */
static void lay_out_values(const struct call *call, const struct arg_info *arg,
                           struct buffer_layout *layout) {
    const char *matrix = strstr(call->info->name, "Matrix");
    int factor =
            arg->count_index >= 0 && arg->shape == SHAPE_ARRAY && arg->factor ? arg->factor : 1,
        columns = matrix && matrix[6] >= '2' && matrix[6] <= '4' ? matrix[6] - '0' : 1;
    if (columns > 1 && call_named_integer(call, "transpose", 0))
        columns = factor / columns;
    for (int i = 0; format_of(arg) && i < columns && factor / columns <= 4; i++) {
        struct buffer_field field = {.format = format_of(arg),
                                     .components = factor / columns,
                                     .offset = (int64_t)i * (factor / columns) * arg->element_size,
                                     .stride = (int64_t)factor * arg->element_size};
        snprintf(field.name, sizeof field.name, columns > 1 ? "%s[%d]" : "%s", arg->name, i);
        layout_name_type(&field);
        layout_add_field(layout, &field);
    }
}

static void lay_out_vertices(struct player *player, const struct opened_data *data,
                             struct buffer_layout *layout) {
    const struct call *call = &data->decoded.call;
    if (!player_has_context(player) || call->args[0].u >= VERTEX_ARRAY_COUNT ||
        !(vertex_client_attributes() >> call->args[0].u & 1))
        return;
    struct vertex_stream stream = vertex_stream_get((GLuint)call->args[0].u);
    struct buffer_field field = layout_field_of(&stream, data->piece.name);
    field.offset = 0;
    if (stream.stride > 0 && layout_field_size(&field) && layout_add_field(layout, &field))
        layout->row_base = call->args[1].i / stream.stride;
}

/* Of a block's members, keeps those that the data covers whole. */
static void take_members(const struct buffer_layout *used, int64_t start,
                         struct buffer_layout *layout) {
    EACH_OF (struct buffer_field, member, used->fields) {
        struct buffer_field field = *member;
        field.offset -= start;
        if (field.offset >= 0 && field.offset + layout_field_size(&field) <= layout->end)
            layout_add_field(layout, &field);
    }
}

/* Moves the rows to the first that begins in the data. Arrays that follow one another do not say
 * where each ends, so only fields that share a row are taken. */
static void take_rows(const struct buffer_layout *used, int64_t start,
                      struct buffer_layout *layout) {
    const struct buffer_field *first = ARRAY_OF(struct buffer_field, used->fields);
    int64_t stride = first->stride, before = start - first->offset;
    if (stride <= 0 || start >= used->end || -before >= layout->end)
        return;
    EACH_OF (struct buffer_field, field, used->fields) {
        if (field->stride != stride || field->offset - first->offset >= stride)
            return;
    }
    /* Other draws take other parts of an index buffer. */
    bool reaches_back = strcmp(used->kind, "indices") == 0;
    int64_t rows = before > 0 ? (before + stride - 1) / stride : reaches_back ? before / stride : 0;
    EACH_OF (struct buffer_field, column, used->fields) {
        struct buffer_field field = *column;
        field.offset += rows * stride - start;
        if (field.offset + layout_field_size(&field) <= layout->end)
            layout_add_field(layout, &field);
    }
    layout->row_base = reaches_back ? start / stride : rows;
}

static void take_from_draw(struct workspace *workspace, uint32_t draw, GLuint buffer, int64_t start,
                           struct buffer_layout *layout) {
    struct bytes layouts = {0};
    buffer_layouts_of_call(workspace->player, draw, &layouts);
    EACH_OF (struct buffer_layout, used, layouts) {
        if (used->buffer != buffer || !used->fields.size || layout->fields.size)
            continue;
        (used->is_record ? take_members : take_rows)(used, start, layout);
        if (!layout->fields.size)
            continue;
        memcpy(layout->name, used->name, sizeof layout->name);
        layout->kind = used->kind;
        layout->is_record = used->is_record;
    }
    buffer_layouts_finish(&layouts);
}

/* As the frame's next draw that reads those bytes has them. Gives that draw, or -1. */
static int64_t lay_out_as_drawn(struct workspace *workspace, const struct opened_data *data,
                                struct buffer_layout *layout) {
    struct player *player = workspace->player;
    const struct frame *frame = query_frame(workspace);
    const struct draw *draws = ARRAY_OF(struct draw, workspace->capture->draws);
    uint32_t group = player_group_id(player);
    GLuint name = names_in_capture(player, OBJECT_BUFFER, data->buffer);
    if (data->buffer_offset < 0 || data->buffer_offset > INT64_MAX >> 8)
        return -1;
    for (int64_t i = query_draw_until(workspace->capture, frame, data->call - 1) + 1;
         i < frame->draw_count; i++) {
        uint32_t call = draws[frame->first_draw + i].call;
        player_walk(player, call + 1);
        if (player_has_context(player) && player_group_id(player) == group)
            take_from_draw(workspace, call, (GLuint)names_find(player, OBJECT_BUFFER, name),
                           data->buffer_offset, layout);
        if (layout->fields.size)
            return i;
    }
    return -1;
}

static void lay_out(struct workspace *workspace, const struct opened_data *data,
                    struct buffer_layout *layout, json_t *answer) {
    const struct call *call = &data->decoded.call;
    GLenum type = (GLenum)call_named_integer(call, "type", 0);
    struct buffer_field index = {"index", .format = type, .components = 1,
                                 .stride = (int64_t)index_type_size(type)};
    int64_t draw = data->kind == DATA_BUFFER ? lay_out_as_drawn(workspace, data, layout) : -1;
    if (draw >= 0) {
        json_object_set_new(answer, "layout_draw", json_integer(draw));
    } else if (data->kind == DATA_VALUES) {
        layout->kind = "values";
        lay_out_values(call, &call->info->args[data->piece.argument], layout);
    } else if (data->kind == DATA_VERTICES) {
        layout->kind = "attributes";
        lay_out_vertices(workspace->player, data, layout);
    } else if (data->kind == DATA_INDICES && index.stride) {
        layout->kind = "indices";
        layout_name_type(&index);
        layout_add_field(layout, &index);
    }
}

bool data_add_table(struct workspace *workspace, const struct opened_data *data, json_t *answer) {
    struct buffer_layout plain = {.memory = &data->contents, .end = (int64_t)data->contents.size},
                         layout = plain;
    const char *text = query_text(workspace, "layout");
    if (!text && !layout_is_moved(workspace))
        lay_out(workspace, data, &layout, answer);
    bool is_fine = layout.fields.size ? layout_add_table(workspace, &layout, answer)
                                      : layout_add_typed_table(workspace, plain, text, answer);
    bytes_finish(&layout.fields);
    return is_fine;
}
