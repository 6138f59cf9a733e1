/* The layouts that a draw or a dispatch gives its buffers. */
#include "core/gl/buffer.h"
#include "core/api/call_size.h"
#include "core/gl/draw_input.h"
#include "core/gl/program_interface.h"
#include "replay/analysis/mesh/layout.h"
#include "replay/glsl/repair.h"
#include "replay/redraw/fixed_stages.h"

struct buffer_layout *layout_for(struct bytes *layouts, GLuint buffer, const char *kind,
                                 const char *name) {
    struct buffer_layout added = {.kind = kind, .buffer = buffer, .end = INT64_MAX}, *room;
    snprintf(added.name, sizeof added.name, "%.127s", name);
    repair_restore_name(added.name);
    EACH_OF (struct buffer_layout, layout, *layouts) {
        if (layout->buffer == buffer && strcmp(layout->kind, kind) == 0 &&
            strcmp(layout->name, added.name) == 0)
            return layout;
    }
    if ((room = bytes_extend(layouts, sizeof added)))
        *room = added;
    return room;
}

struct buffer_field layout_field_of(const struct vertex_stream *stream, const char *name) {
    GLenum format = stream->format.type == GL_HALF_FLOAT_OES ? GL_HALF_FLOAT : stream->format.type;
    bool is_real = format == GL_FLOAT || format == GL_HALF_FLOAT || format == GL_FIXED ||
                   format == GL_DOUBLE,
         is_hex = format == GL_INT_10_10_10_2_OES || format == GL_UNSIGNED_INT_10_10_10_2_OES;
    int size = stream->format.size;
    struct buffer_field field = {.format = is_hex ? GL_UNSIGNED_BYTE : format,
                                 .components = !is_hex && size >= 1 && size <= 4 ? size : 4,
                                 .is_normalized =
                                     stream->format.is_normalized && !is_real && !is_hex,
                                 .is_hex = is_hex,
                                 .offset = stream->offset,
                                 .stride = stream->stride};
    snprintf(field.name, sizeof field.name, "%s", name);
    repair_restore_name(field.name);
    layout_name_type(&field);
    return field;
}

static void add_attribute(const struct program_resource *input, void *layouts) {
    const struct uniform_type *type = uniform_type_find_even_wide(input->type);
    for (int i = 0; type && i < uniform_type_columns(type); i++) {
        struct vertex_stream stream = vertex_stream_get((GLuint)(input->slot + i));
        char name[120];
        if (!stream.format.is_enabled || !stream.format.buffer)
            continue;
        snprintf(name, sizeof name, uniform_type_columns(type) > 1 ? "%.100s[%d]" : "%.100s",
                 input->name, i);
        struct buffer_field field = layout_field_of(&stream, name);
        field.divisor = (GLuint)stream.format.divisor;
        struct buffer_layout *layout = layout_for(layouts, stream.format.buffer, "attributes",
                                                  stream.format.divisor ? "instances" : "vertices");
        if (layout)
            layout_add_field(layout, &field);
    }
}

static void add_fixed_arrays(struct bytes *layouts) {
    struct program_resource input = {.type = GL_FLOAT_VEC4};
    for (size_t i = 0; i < FIXED_INPUT_COUNT; i++) {
        snprintf(input.name, sizeof input.name, "%s", fixed_inputs[i].name);
        input.slot = (GLint)fixed_inputs[i].array;
        add_attribute(&input, layouts);
    }
}

static int compare_offsets(const void *a, const void *b) {
    int64_t left = ((const struct buffer_field *)a)->offset,
            right = ((const struct buffer_field *)b)->offset;
    return left != right ? (left > right) - (left < right) : strcmp(a, b);
}

static void add_indices(const struct draw_command *command, struct bytes *layouts) {
    struct buffer_field field = {"index", .format = command->index_type, .components = 1,
                                 .offset = command->indices.i & (INT64_MAX >> 8),
                                 .stride = (int64_t)index_type_size(command->index_type)};
    struct buffer_layout *layout = layout_for(layouts, command->index_buffer, "indices", "indices");
    layout_name_type(&field);
    if (layout && layout_add_field(layout, &field))
        layout->end = field.offset + command->count * field.stride;
}

static void add_command(const struct call *call, struct bytes *layouts) {
    static const char *const words[][6] = {
        {"count", "instanceCount", "first", "baseInstance"},
        {"count", "instanceCount", "firstIndex", "baseVertex", "baseInstance"},
        {"num_groups_x", "num_groups_y", "num_groups_z"}};
    int kind = call->info->flags & CALL_DISPATCH ? 2 : call_arg_index(call->info, "type") >= 0;
    GLint buffer = gl_integer(kind == 2 ? GL_DISPATCH_INDIRECT_BUFFER_BINDING
                                        : GL_DRAW_INDIRECT_BUFFER_BINDING);
    struct buffer_layout *layout = layout_for(layouts, (GLuint)buffer, "command", "command");
    for (int64_t i = 0; layout && words[kind][i]; i++) {
        struct buffer_field field = {
            .format = kind == 1 && i == 3 ? GL_INT : GL_UNSIGNED_INT,
            .components = 1,
            .offset = (call_named_integer(call, "indirect", 0) & (INT64_MAX >> 8)) + 4 * i};
        snprintf(field.name, sizeof field.name, "%s", words[kind][i]);
        layout_name_type(&field);
        layout_add_field(layout, &field);
        layout->is_record = true;
    }
}

bool layout_add_value(struct buffer_layout *layout, const char *name,
                      const struct block_member *member, int64_t offset, int64_t stride) {
    const struct uniform_type *type = uniform_type_find((GLenum)member->type);
    int columns = type ? uniform_type_columns(type) : 0;
    bool is_turned = columns > 1 && member->is_row_major, has_room = type;
    for (int64_t i = 0; has_room && i < columns; i++) {
        struct buffer_field field = {.format = type->base == VALUE_FLOAT  ? GL_FLOAT
                                               : type->base == VALUE_INT  ? GL_INT
                                               : type->base == VALUE_UINT ? GL_UNSIGNED_INT
                                                                          : GL_BOOL,
                                     .components = type->components / columns,
                                     .offset = offset +
                                               i * (is_turned ? 4 : (GLuint)member->matrix_stride),
                                     .stride = stride,
                                     .step = is_turned ? (GLuint)member->matrix_stride : 0};
        snprintf(field.name, sizeof field.name, columns > 1 ? "%.100s[%d]" : "%.120s", name,
                 (int)i);
        repair_restore_name(field.name);
        layout_name_type(&field);
        has_room = layout_add_field(layout, &field);
    }
    return has_room;
}

static void add_feedback(struct bytes *layouts) {
    GLuint program = program_for_stage(GL_VERTEX_SHADER);
    bool is_separate =
        gl_program_parameter(program, GL_TRANSFORM_FEEDBACK_BUFFER_MODE) == GL_SEPARATE_ATTRIBS;
    GLuint count = (GLuint)gl_program_parameter(program, GL_TRANSFORM_FEEDBACK_VARYINGS);
    int64_t row_size = 0;
    /* The first turn measures an interleaved row. */
    for (int turn = 0; turn < 2; turn++) {
        for (int64_t i = 0, at = 0; i < count; i++) {
            char name[100] = "", element[120];
            GLsizei size = 0;
            GLenum type_name = 0;
            gl.GetTransformFeedbackVarying(program, (GLuint)i, sizeof name, NULL, &size, &type_name,
                                           name);
            const struct uniform_type *type = uniform_type_find(type_name);
            int64_t bytes = type ? 4 * type->components : 0;
            struct indexed_buffer bound =
                indexed_buffer_get(GL_TRANSFORM_FEEDBACK_BUFFER, is_separate ? (GLuint)i : 0);
            struct buffer_layout *layout =
                turn && type
                    ? layout_for(layouts, bound.name, "feedback", is_separate ? name : "feedback")
                    : NULL;
            row_size += turn ? 0 : bytes * size;
            for (int j = 0; layout && j < size; j++) {
                struct block_member member = {.type = (GLint)type_name,
                                              .matrix_stride =
                                                  (GLint)bytes / uniform_type_columns(type)};
                snprintf(element, sizeof element, size > 1 ? "%s[%d]" : "%s", name, j);
                layout_add_value(layout, element, &member, bound.start + at + j * bytes,
                                 is_separate ? bytes * size : row_size);
                layout->end = bound.size > 0 ? bound.start + bound.size : INT64_MAX;
            }
            at += is_separate ? 0 : bytes * size;
        }
    }
}

/* An indirect draw has its numbers in a buffer, so this asks about the plain draw that it stands
 * for. */
static bool find_extent(const struct draw_command *command, struct draw_extent *extent) {
    struct call plain = {&call_table[CALL_glDrawArrays],
                         .args = {{0}, {.i = command->first}, {.i = command->count}}};
    if (command->index_type)
        plain = (struct call){&call_table[CALL_glDrawElementsBaseVertex],
                              .args = {{0},
                                       {.i = command->count},
                                       {.u = command->index_type},
                                       command->indices,
                                       {.i = command->base_vertex}}};
    return command->instances > 0 && draw_extent_of(&plain, extent) && !extent->is_empty &&
           extent->first_vertex >= 0;
}

/* The file may hold fewer indices than its call counts. */
static bool has_its_indices(const struct call *call, const struct draw_command *command) {
    int index = call_arg_index(call->info, "indices");
    return !command->index_type || command->index_buffer ||
           (index >= 0 && call->sizes[index] != NO_DATA &&
            call->sizes[index] >= call_arg_size(call, index));
}

static void mark_drawn_rows(const struct draw_command *command, struct bytes *layouts) {
    struct draw_extent extent;
    if (!find_extent(command, &extent))
        return;
    EACH_OF (struct buffer_layout, layout, *layouts) {
        if (strcmp(layout->kind, "attributes") != 0)
            continue;
        EACH_OF (struct buffer_field, field, layout->fields) {
            int64_t count = field->divisor ? (command->instances - 1) / field->divisor + 1
                                           : extent.last_vertex - extent.first_vertex + 1;
            layout->drawn.first = field->divisor ? command->base_instance : extent.first_vertex;
            layout->drawn.count = count > layout->drawn.count ? count : layout->drawn.count;
        }
    }
}

static void layouts_in_use(struct player *player, const struct call *call, struct bytes *layouts) {
    uint32_t kind = call ? call->info->flags & CALL_ACTION : 0;
    struct draw_command command;
    GLuint programs[PROGRAM_MAX_STAGES], vertex = program_for_stage(GL_VERTEX_SHADER);
    if (kind & (CALL_CLEAR | CALL_BLIT | CALL_RASTER))
        return;
    bool reads_arrays = kind != CALL_DISPATCH && !(call && call->info->id == CALL_glBeginEnd);
    if (reads_arrays && gl_has_fixed_function())
        add_fixed_arrays(layouts);
    if (reads_arrays && vertex)
        program_visit_attributes(vertex, add_attribute, layouts);
    bool has_command = kind == CALL_DRAW && draw_command_read(call, &command);
    if (has_command && layouts->size && has_its_indices(call, &command))
        mark_drawn_rows(&command, layouts);
    if (has_command && command.index_buffer && index_type_size(command.index_type))
        add_indices(&command, layouts);
    if (kind && call_arg_index(call->info, "indirect") >= 0)
        add_command(call, layouts);
    if (kind != CALL_DISPATCH && vertex && gl_integer(GL_TRANSFORM_FEEDBACK_ACTIVE))
        add_feedback(layouts);
    for (int i = 0, count = programs_running(kind == CALL_DISPATCH, programs); i < count; i++)
        layouts_add_blocks(player, programs[i], layouts);
    EACH_OF (struct buffer_layout, layout, *layouts) {
        if (layout->fields.size)
            qsort(layout->fields.data, ARRAY_COUNT(struct buffer_field, layout->fields),
                  sizeof(struct buffer_field), compare_offsets);
    }
    gl_take_error();
}

void buffer_layouts_of_call(struct player *player, uint32_t index, struct bytes *layouts) {
    struct capture *capture = player_capture(player);
    struct decoded_call decoded = {0};
    bool is_draw = index != NO_CALL && capture_draw_of(capture, index) &&
                   capture_decode(capture, index, SIZE_MAX, &decoded);
    layouts_in_use(player, is_draw ? &decoded.call : NULL, layouts);
    decoded_call_finish(&decoded);
}

void buffer_layouts_finish(struct bytes *layouts) {
    EACH_OF (struct buffer_layout, layout, *layouts) {
        bytes_finish(&layout->fields);
    }
    bytes_finish(layouts);
}
