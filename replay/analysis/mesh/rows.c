/* Reads the indices of some rows, and records their vertices. They are drawn as points without
 * indices, which gives the same gl_VertexID, and which any ES 3 driver will record. */
#include "core/gl/buffer.h"
#include "core/api/call_size.h"
#include "core/gl/program_interface.h"
#include "core/base/text.h"
#include "replay/analysis/mesh/mesh.h"
#include "replay/player/portability.h"
#include "replay/redraw/canvas.h"
#include "replay/redraw/instrument.h"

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
    const struct mesh *mesh;
    int64_t lowest, span, instances, vertices;
    bool is_dense; /* one draw of the whole span, and not one for each index */
};

static struct plan make_plan(const struct mesh *mesh) {
    struct plan plan = {mesh, INT32_MAX,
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

static void draw_plan(void *data) {
    const struct plan *plan = data;
    if (plan->is_dense)
        draw_points(plan->mesh, plan->lowest, plan->span, plan->instances);
    EACH_OF (int64_t, index, plan->mesh->indices) {
        if (!plan->is_dense)
            draw_points(plan->mesh, is_drawable(*index) ? *index : plan->lowest, 1,
                        plan->instances);
    }
}

/* Columns of one side that lie side by side in a row. */
struct batch {
    struct mesh_column *columns[BATCH_COLUMNS];
    int count, words;
};

static bool draw_batch(struct mesh *mesh, struct plan *plan, const struct batch *batch,
                       const struct variant *variant) {
    size_t size = (size_t)batch->words * sizeof(uint32_t);
    struct bytes recorded = {0};
    struct canvas plain = {0};
    /* GL records nothing while a framebuffer with several views is bound. */
    if (mesh->action->traits.has_views)
        canvas_init(&plain, 1, 1);
    bool is_whole = redraw(mesh->action, &(struct redraw){.framebuffer = plain.framebuffer,
                                                          .variant = variant,
                                                          .draw = draw_plan,
                                                          .data = plan,
                                                          .vertices = &recorded,
                                                          .vertex_size = size,
                                                          .vertex_room = (size_t)plan->vertices}) &&
                    recorded.size == (size_t)plan->vertices * size;
    for (int64_t row = 0; is_whole && row < mesh->count; row++) {
        int64_t index = mesh_index(mesh, row), instance = (mesh->first + row) / mesh->command.count;
        if (!is_drawable(index))
            continue;
        int64_t at = plan->is_dense ? instance * plan->span + index - plan->lowest
                                    : row % mesh->command.count * plan->instances + instance;
        memcpy(ARRAY_OF(uint32_t, mesh->words) + row * mesh->row_words + batch->columns[0]->word,
               recorded.data + (size_t)at * size, size);
    }
    canvas_finish(&plain);
    bytes_finish(&recorded);
    return is_whole;
}

/* The inputs come through a shader that only hands them on. */
static bool link_relay(const struct mesh *mesh, const struct batch *batch, struct variant *variant,
                       struct error *error) {
    char names[BATCH_COLUMNS][24];
    const char *varyings[BATCH_COLUMNS];
    struct program_text text = {{{.stage = GL_VERTEX_SHADER}, {.stage = GL_FRAGMENT_SHADER}}, 2};
    struct bytes *vertex = &text.stages[0].text;
    text_append(vertex, "#version 300 es\n");
    for (int i = 0; i < batch->count; i++) {
        snprintf(names[i], sizeof names[i], "jgfx_out%d", i);
        varyings[i] = names[i];
        text_append(vertex, "layout(location = %d) in %s jgfx_in%d;\nflat out %s %s;\n",
                    batch->columns[i]->location, batch->columns[i]->type, i,
                    batch->columns[i]->type, names[i]);
    }
    text_append(vertex, "void main() {\n    gl_Position = vec4(0);\n");
    for (int i = 0; i < batch->count; i++)
        text_append(vertex, "    %s = jgfx_in%d;\n", names[i], i);
    text_append(vertex, "}\n");
    text_append(&text.stages[1].text, "#version 300 es\nvoid main() {}\n");
    *variant = (struct variant){
        .program = variant_link(
            mesh->action, &(struct variant_source){&text, varyings, batch->count, NULL}, error)};
    program_text_finish(&text);
    return variant->program;
}

/* Recording an output that no later stage reads revives the attributes and uniforms behind it. The
 * program never gave those a value, so they go to `unset`, and it fails. */
static bool link_outputs(const struct mesh *mesh, const struct batch *batch,
                         struct variant *variant, struct bytes *unset, struct error *error) {
    const char *varyings[BATCH_COLUMNS];
    for (int i = 0; i < batch->count; i++)
        varyings[i] = batch->columns[i]->name;
    if (!instrument_link(
            mesh->action,
            &(struct instrument){ENDING_VERTICES, varyings, .varying_count = batch->count}, variant,
            error))
        return false;
    variant_list_unset(mesh->action, variant->program, unset);
    return !unset->size;
}

static bool record_batch(struct mesh *mesh, struct plan *plan, const struct batch *batch) {
    struct mesh_column *first = batch->columns[0];
    struct variant variant;
    struct bytes unset = {0};
    struct error error = {0};
    bool is_fine = true;
    if (plan->vertices > MAX_RECORDED_BYTES / 4 / batch->words)
        return query_fail(mesh->workspace,
                          "instance %lld can be reached only by recording all before it, which "
                          "would take over 512 MiB. Choose an earlier one.",
                          (long long)plan->instances - 1);
    if (first->location >= 0 ? link_relay(mesh, batch, &variant, &error)
                             : link_outputs(mesh, batch, &variant, &unset, &error)) {
        is_fine = draw_batch(mesh, plan, batch, &variant) ||
                  query_fail(mesh->workspace, "this driver will not record the draw's vertices. If "
                                              "the draw raises an error, jgfx findings says why.");
    } else if (batch->count > 1) {
        for (int i = 0; is_fine && i < batch->count; i++)
            is_fine = record_batch(
                mesh, plan, &(struct batch){{batch->columns[i]}, 1, batch->columns[i]->components});
    } else if (unset.size) {
        first->word = -1;
        mesh_note(mesh,
                  "%s is left out: no later stage reads it, so the driver dropped %.200s, which it "
                  "is made from.",
                  first->name, text_of(&unset));
    } else {
        first->word = -1;
        mesh_note(mesh, "%s is left out, since this driver will not record it: %.500s", first->name,
                  error.text);
    }
    bytes_finish(&unset);
    return is_fine;
}

static bool record_batches(struct mesh *mesh, struct plan *plan) {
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
    const struct shader_traits *traits = &mesh->action->traits;
    struct plan plan = make_plan(mesh);
    bool is_fine = !plan.span || record_batches(mesh, &plan);
    if (traits->has_source && traits->stores_per_vertex && !traits_have_middle_stages(traits))
        mesh_note(mesh, "The vertex shader writes to memory. Outputs that depend on those writes "
                        "may differ from the draw's own.");
    return is_fine;
}
