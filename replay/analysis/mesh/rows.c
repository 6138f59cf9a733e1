/* Reads the indices of some rows, and records their vertices. They are drawn as points without
 * indices, which gives the same gl_VertexID, and which any ES 3 driver will record. */
#include "core/gl/buffer.h"
#include "core/api/call_size.h"
#include "core/gl/program_interface.h"
#include "core/base/text.h"
#include "replay/analysis/mesh/mesh.h"
#include "replay/player/portability.h"
#include "replay/redraw/feedback.h"
#include "replay/redraw/variant.h"

#define MAX_RECORDED_BYTES ((int64_t)512 << 20)
/* What every driver takes in one go. */
#define BATCH_WORDS 64
#define BATCH_COLUMNS 14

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

/* Those that glDrawArrays can reach. */
static bool is_drawable(int64_t index) {
    return index >= 0 && index < INT32_MAX;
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
    if (column->word < 0 || !is_drawable(mesh_index(mesh, row)) ||
        mesh_reads_past_end(mesh, column, row))
        return NULL;
    return ARRAY_OF(uint32_t, mesh->words) + row * mesh->row_words + column->word;
}

/* How the rows are drawn. Earlier instances come too, since gl_InstanceID always starts at 0. */
struct plan {
    int64_t lowest, span, instances, vertices;
    bool is_dense; /* one draw of the whole span, and not one for each index */
};

static struct plan make_plan(const struct mesh *mesh) {
    struct plan plan = {INT32_MAX,
                        .instances = (mesh->first + mesh->count - 1) / mesh->command.count + 1};
    int64_t highest = -1, listed = (int64_t)ARRAY_COUNT(int64_t, mesh->indices);
    EACH_OF (int64_t, index, mesh->indices) {
        plan.lowest = is_drawable(*index) && *index < plan.lowest ? *index : plan.lowest;
        highest = is_drawable(*index) && *index > highest ? *index : highest;
    }
    plan.span = highest < 0 ? 0 : highest - plan.lowest + 1;
    plan.is_dense = plan.span <= 4 * listed;
    plan.vertices = (plan.is_dense ? plan.span : listed) * plan.instances;
    return plan;
}

static void draw_points(const struct mesh *mesh, int64_t first, int64_t count, int64_t instances) {
    struct call call = {&call_table[CALL_glDrawArraysInstancedBaseInstanceEXT],
                        .args = {{GL_POINTS},
                                 {.i = first},
                                 {.i = count},
                                 {.i = instances},
                                 {.i = mesh->command.base_instance}}};
    api_function with_base = mesh->command.base_instance ? functions_find(call.info) : NULL;
    if (with_base)
        call.info->invoke(with_base, &call);
    else
        gl.DrawArraysInstanced(GL_POINTS, (GLint)first, (GLsizei)count, (GLsizei)instances);
}

/* Columns of one side that lie side by side in a row. */
struct batch {
    struct mesh_column *columns[BATCH_COLUMNS];
    int count, words;
};

static bool draw_batch(struct mesh *mesh, const struct plan *plan, const struct batch *batch) {
    size_t size = (size_t)batch->words * sizeof(uint32_t);
    struct feedback feedback;
    struct bytes recorded = {0};
    bool has_begun = feedback_begin(&feedback, size, (size_t)plan->vertices);
    if (has_begun && plan->is_dense)
        draw_points(mesh, plan->lowest, plan->span, plan->instances);
    EACH_OF (int64_t, index, mesh->indices) {
        if (has_begun && !plan->is_dense)
            draw_points(mesh, is_drawable(*index) ? *index : plan->lowest, 1, plan->instances);
    }
    bool is_whole =
        feedback_end(&feedback, &recorded) && recorded.size == (size_t)plan->vertices * size;
    for (int64_t row = 0; is_whole && row < mesh->count; row++) {
        int64_t index = mesh_index(mesh, row), instance = (mesh->first + row) / mesh->command.count;
        if (!is_drawable(index))
            continue;
        int64_t at = plan->is_dense ? instance * plan->span + index - plan->lowest
                                    : row % mesh->command.count * plan->instances + instance;
        memcpy(ARRAY_OF(uint32_t, mesh->words) + row * mesh->row_words + batch->columns[0]->word,
               recorded.data + (size_t)at * size, size);
    }
    bytes_finish(&recorded);
    return is_whole;
}

static void write_relay(const struct batch *batch, struct program_text *text) {
    struct bytes *vertex = &text->stages[0].text;
    *text = (struct program_text){{{.stage = GL_VERTEX_SHADER}, {.stage = GL_FRAGMENT_SHADER}}, 2};
    text_append(vertex, "#version 300 es\n");
    for (int i = 0; i < batch->count; i++)
        text_append(vertex, "layout(location = %d) in %s jgfx_in%d;\nflat out %s jgfx_out%d;\n",
                    batch->columns[i]->location, batch->columns[i]->type, i,
                    batch->columns[i]->type, i);
    text_append(vertex, "void main() {\n    gl_Position = vec4(0);\n");
    for (int i = 0; i < batch->count; i++)
        text_append(vertex, "    jgfx_out%d = jgfx_in%d;\n", i, i);
    text_append(vertex, "}\n");
    text_append(&text->stages[1].text, "#version 300 es\nvoid main() {}\n");
}

struct lookup {
    GLuint program;
    GLint (*locate)(GLuint program, const GLchar *name);
    char *missing;
};

static void look_up(const struct program_resource *resource, void *data) {
    const struct lookup *lookup = data;
    if (lookup->locate(lookup->program, resource->name) < 0)
        snprintf(lookup->missing, MESH_MAX_NAME, "%.200s", resource->name);
}

static GLint locate_block(GLuint program, const GLchar *name) {
    return gl.GetUniformBlockIndex(program, name) == GL_INVALID_INDEX ? -1 : 0;
}

/* Recording an output that no later stage reads revives the attributes and uniforms behind it. The
 * program never gave those a value. False if the variant needs none of them. */
static bool find_revived(GLuint original, GLuint variant, char missing[MESH_MAX_NAME]) {
    program_visit_attributes(variant, look_up,
                             &(struct lookup){original, gl.GetAttribLocation, missing});
    program_visit_uniforms(variant, look_up,
                           &(struct lookup){original, gl.GetUniformLocation, missing});
    program_visit_blocks(variant, look_up, &(struct lookup){original, locate_block, missing});
    return *missing;
}

static bool record_batch(struct mesh *mesh, const struct plan *plan, const struct batch *batch) {
    bool is_input = batch->columns[0]->location >= 0, is_fine = true;
    char relayed[BATCH_COLUMNS][24];
    const char *varyings[BATCH_COLUMNS];
    struct program_text relay = {0};
    if (plan->vertices > MAX_RECORDED_BYTES / 4 / batch->words)
        return query_fail(mesh->workspace,
                          "instance %lld can be reached only by recording all before it, which "
                          "would take over 512 MiB. Choose an earlier one.",
                          (long long)plan->instances - 1);
    for (int i = 0; i < batch->count; i++) {
        snprintf(relayed[i], sizeof relayed[i], "jgfx_out%d", i);
        varyings[i] = is_input ? relayed[i] : batch->columns[i]->name;
    }
    if (is_input)
        write_relay(batch, &relay);
    struct variant variant = {is_input ? &relay : &mesh->text, varyings,
                              .varying_count = batch->count};
    GLuint original = program_for_stage(GL_VERTEX_SHADER);
    char missing[MESH_MAX_NAME] = "";
    bool has_begun = variant_begin(mesh->workspace->player, &variant);
    if (has_begun && !is_input && find_revived(original, variant.program, missing)) {
        variant_end(&variant);
        has_begun = false;
    }
    if (has_begun) {
        mesh->has_left_traces |= !is_input && mesh->writes_memory;
        is_fine = draw_batch(mesh, plan, batch) ||
                  query_fail(mesh->workspace, "this driver will not record the draw's vertices. If "
                                              "the draw raises an error, jgfx findings says why.");
        variant_end(&variant);
    } else if (batch->count > 1) {
        for (int i = 0; is_fine && i < batch->count; i++)
            is_fine = record_batch(
                mesh, plan, &(struct batch){{batch->columns[i]}, 1, batch->columns[i]->components});
    } else if (*missing) {
        batch->columns[0]->word = -1;
        mesh_note(mesh,
                  "%s is left out: no later stage reads it, so the driver dropped %s, which it is "
                  "made from.",
                  batch->columns[0]->name, missing);
    } else {
        batch->columns[0]->word = -1;
        mesh_note(mesh, "%s is left out, since this driver will not record it: %.*s",
                  batch->columns[0]->name, (int)strcspn(variant.log, "\n"), variant.log);
    }
    program_text_finish(&relay);
    return is_fine;
}

static bool record_batches(struct mesh *mesh, const struct plan *plan) {
    struct batch batch = {0};
    EACH_OF (struct mesh_column, column, mesh->columns) {
        if (column->word < 0)
            continue;
        if (batch.count &&
            (batch.count == BATCH_COLUMNS || batch.words + column->components > BATCH_WORDS ||
             (column->location < 0) != (batch.columns[0]->location < 0))) {
            if (!record_batch(mesh, plan, &batch))
                return false;
            batch = (struct batch){0};
        }
        batch.columns[batch.count++] = column;
        batch.words += column->components;
    }
    return !batch.count || record_batch(mesh, plan, &batch);
}

bool mesh_record(struct mesh *mesh) {
    EACH_OF (struct mesh_column, column, mesh->columns) {
        if (column->word < 0)
            continue;
        column->word = mesh->row_words;
        mesh->row_words += column->components;
    }
    if (!mesh->count || !mesh->row_words)
        return true;
    if (!bytes_resize(&mesh->words, (size_t)(mesh->count * mesh->row_words) * sizeof(uint32_t)))
        return query_fail(mesh->workspace, "out of memory.");
    /* GL refuses an advanced equation with a fragment shader that does not ask for it. */
    GLenum equation = (GLenum)gl_integer(GL_BLEND_EQUATION_RGB);
    if (equation >= GL_MULTIPLY) {
        gl.BlendEquation(GL_FUNC_ADD);
        mesh->has_left_traces = true;
    }
    struct plan plan = make_plan(mesh);
    bool is_fine = !plan.span || record_batches(mesh, &plan);
    if (mesh->has_left_traces && mesh->writes_memory)
        mesh_note(mesh, "The vertex shader writes to memory. Outputs that depend on those writes "
                        "may differ from the draw's own.");
    return is_fine;
}
