/* Reads the indices of some rows, and gives their values. */
#include "core/gl/buffer.h"
#include "core/api/call_size.h"
#include "replay/analysis/mesh/mesh.h"

/* The draw's indices from `from` up to `to`, as far as its buffer has them. */
static bool read_indices(const struct draw_command *command, int64_t from, int64_t to,
                         struct bytes *stored) {
    int64_t size = (int64_t)index_type_size(command->index_type);
    if (!command->index_buffer) {
        if (command->indices.p)
            bytes_append(stored, (const uint8_t *)command->indices.p + from * size,
                         (size_t)((to - from) * size));
        return !stored->failed;
    }
    int64_t held = gl_buffer_parameter(GL_ELEMENT_ARRAY_BUFFER, GL_BUFFER_SIZE),
            offset = command->indices.i,
            available = size && offset >= 0 && offset < held ? (held - offset) / size : 0;
    to = to < available ? to : available;
    return to <= from || buffer_read(GL_ELEMENT_ARRAY_BUFFER, offset + from * size,
                                     (size_t)((to - from) * size), stored);
}

static bool append_indices(struct mesh *mesh, int64_t from, int64_t to) {
    const struct draw_command *command = &mesh->command;
    size_t size = index_type_size(command->index_type);
    int64_t restart = draw_restart_index(command);
    int64_t *indices = bytes_extend(&mesh->indices, (size_t)(to - from) * sizeof *indices);
    struct bytes stored = {0};
    bool was_read = indices && (!command->index_type || read_indices(command, from, to, &stored));
    for (size_t i = 0; was_read && i < (size_t)(to - from); i++) {
        int64_t index = 0;
        if (!command->index_type) {
            indices[i] = command->first + from + (int64_t)i;
        } else if (!stored.data || !size || (i + 1) * size > stored.size) {
            indices[i] = INDEX_PAST_END;
        } else {
            memcpy(&index, stored.data + i * size, size);
            indices[i] = index == restart ? INDEX_RESTART : index + command->base_vertex;
        }
    }
    bytes_finish(&stored);
    return was_read || query_fail(mesh->workspace, "the draw's indices cannot be read.");
}

bool mesh_read_rows(struct mesh *mesh, int64_t first, int64_t count) {
    int64_t period = mesh->command.count;
    mesh->first = first;
    mesh->count = count;
    if (!count)
        return true;
    int64_t from = first % period, to = from + (count < period ? count : period);
    return append_indices(mesh, from, to < period ? to : period) &&
           (to <= period || append_indices(mesh, 0, to - period));
}

int64_t mesh_index(const struct mesh *mesh, int64_t row) {
    return ARRAY_OF(int64_t, mesh->indices)[row % mesh->command.count];
}

bool mesh_reads_past_end(const struct mesh *mesh, const struct mesh_column *column, int64_t row) {
    const struct vertex_stream *stream = &column->stream;
    int64_t element = mesh_index(mesh, row);
    if (column->held < 0 || element <= INDEX_PAST_END)
        return false;
    if (stream->format.divisor)
        element = mesh->command.base_instance +
                  (mesh->first + row) / mesh->command.count / (GLuint)stream->format.divisor;
    return element < 0 || (double)stream->offset + (double)element * (double)stream->stride +
                                  (double)stream->size >
                              (double)column->held;
}

const uint32_t *mesh_value(const struct mesh *mesh, const struct mesh_column *column, int64_t row) {
    if (column->word < 0 || !index_is_drawable(mesh_index(mesh, row)) ||
        mesh_reads_past_end(mesh, column, row))
        return NULL;
    return ARRAY_OF(uint32_t, mesh->words) + row * mesh->row_words + column->word;
}
