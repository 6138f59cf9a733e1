/* Records the vertices of some rows. Those of arrays are drawn as points without indices, which
 * gives the same gl_VertexID, and which any ES 3 driver will record. */
#include "core/base/text.h"
#include "replay/analysis/mesh/mesh.h"
#include "replay/player/portability.h"
#include "replay/redraw/canvas.h"
#include "replay/redraw/instrument.h"
#include "replay/redraw/relay.h"

#define MAX_RECORDED_BYTES ((int64_t)512 << 20)
/* What every driver takes in one go. */
#define BATCH_WORDS 64
#define BATCH_COLUMNS 14

/* How the rows are drawn. Earlier instances come too, since gl_InstanceID always starts at 0. */
struct plan {
    const struct mesh *mesh;
    int64_t lowest, span, instances, vertices;
    bool is_dense; /* one draw of the whole span, and not one for each index */
    GLenum primitive;
};

static struct plan make_plan(const struct mesh *mesh) {
    struct plan plan = {mesh, INT32_MAX,
                        .instances = (mesh->first + mesh->count - 1) / mesh->command.count + 1};
    if (mesh->is_in_order) {
        bool is_points = !mesh->is_generated && draw_takes_points(mesh->action->call);
        GLenum primitive = is_points ? GL_POINTS : mesh->command.mode;
        int64_t corners = primitive_corners(primitive),
                span = (mesh->first + mesh->count + corners - 1) / corners * corners;
        return (struct plan){mesh, 0, span, 1, span, true, primitive};
    }
    int64_t highest = -1, listed = (int64_t)ARRAY_COUNT(int64_t, mesh->indices);
    EACH_OF (int64_t, index, mesh->indices) {
        plan.lowest = index_is_drawable(*index) && *index < plan.lowest ? *index : plan.lowest;
        highest = index_is_drawable(*index) && *index > highest ? *index : highest;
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
    if (!mesh->command.base_instance || !functions_find(call.info))
        call.info = &call_table[CALL_glDrawArraysInstanced];
    /* That way it has the draw's gl_DrawID. */
    mesh->action->run(&call);
}

static void draw_plan(void *data) {
    const struct plan *plan = data;
    const struct action *action = plan->mesh->action;
    if (plan->mesh->is_in_order) {
        struct call call = *action->call;
        if (!plan->mesh->is_generated && draw_takes_points(&call))
            call.args[0].u = GL_POINTS;
        action->run(&call);
    } else if (plan->is_dense) {
        draw_points(plan->mesh, plan->lowest, plan->span, plan->instances);
    }
    EACH_OF (int64_t, index, plan->mesh->indices) {
        if (!plan->is_dense)
            draw_points(plan->mesh, index_is_drawable(*index) ? *index : plan->lowest, 1,
                        plan->instances);
    }
}

/* Columns that are got by the same means, and lie side by side in a row. */
struct batch {
    struct mesh_column *columns[BATCH_COLUMNS];
    int count, words;
};

/* There is no variant in feedback mode. */
static bool draw_batch(struct mesh *mesh, struct plan *plan, const struct batch *batch,
                       const struct variant *variant) {
    size_t size = (size_t)batch->words * sizeof(uint32_t);
    struct bytes recorded = {0};
    struct canvas plain = {0};
    /* GL records nothing while a framebuffer with several views is bound. */
    if (mesh->action->traits.has_views)
        canvas_init(&plain, 1, 1);
    struct redraw how = {.draw = draw_plan, .data = plan};
    if (variant)
        how = (struct redraw){.framebuffer = plain.framebuffer,
                              .variant = variant,
                              .draw = draw_plan,
                              .data = plan,
                              .vertices = &recorded,
                              .vertex_size = size,
                              .vertex_room = (size_t)plan->vertices,
                              .primitive = plan->primitive};
    bool is_whole = (variant ? redraw(mesh->action, &how)
                             : plan->primitive == GL_POINTS &&
                                   mesh_feed_back(mesh->action, how, batch->columns[0]->means,
                                                  (size_t)(mesh->is_in_order ? mesh->command.count
                                                                             : plan->vertices),
                                                  &recorded)) &&
                    recorded.size >= (size_t)plan->vertices * size;
    for (int64_t row = 0; is_whole && row < mesh->count; row++) {
        int64_t index = mesh_index(mesh, row), instance = (mesh->first + row) / mesh->command.count;
        if (!index_is_drawable(index))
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

static bool link_relay(const struct mesh *mesh, const struct batch *batch, struct variant *variant,
                       struct error *error) {
    struct relayed values[BATCH_COLUMNS];
    for (int i = 0; i < batch->count; i++) {
        const struct mesh_column *column = batch->columns[i];
        values[i] =
            (struct relayed){column->type, column->expression, column->location, column->is_double};
    }
    return relay_link(mesh->action, values, batch->count, variant, error);
}

/* Recording an output that no later stage reads revives the attributes and uniforms behind it. The
 * program never gave those a value, so they go to `unset`, and it fails. */
static bool link_outputs(const struct mesh *mesh, const struct batch *batch,
                         struct variant *variant, struct bytes *unset, struct error *error) {
    const char *varyings[BATCH_COLUMNS];
    for (int i = 0; i < batch->count; i++)
        varyings[i] = batch->columns[i]->name;
    if (!instrument_link(mesh->action,
                         &(struct instrument){mesh->is_generated ? ENDING_BLANK : ENDING_VERTICES,
                                              varyings, .varying_count = batch->count},
                         variant, error))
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
    if (plan->vertices > MAX_RECORDED_BYTES / 4 / batch->words && mesh->is_in_order)
        return query_fail(mesh->workspace,
                          "those rows can be reached only by recording all before "
                          "them, which would take over 512 MiB. Choose earlier ones.");
    if (plan->vertices > MAX_RECORDED_BYTES / 4 / batch->words)
        return query_fail(mesh->workspace,
                          "instance %lld can be reached only by recording all before it, which "
                          "would take over 512 MiB. Choose an earlier one.",
                          (long long)plan->instances - 1);
    if (first->means > BY_SHADER) {
        if (!draw_batch(mesh, plan, batch, NULL)) {
            first->word = -1;
            mesh_note(mesh,
                      "The %s is left out: GL's feedback mode does not give it for every vertex.",
                      first->name);
        }
    } else if (first->means == BY_RELAY ? link_relay(mesh, batch, &variant, &error)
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
             column->means != batch.columns[0]->means)) {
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
