/* The variables of one fragment or one vertex. */
#include "replay/analysis/probe/probe.h"
#include "replay/query/describe.h"

#define MAX_RESULT_SLOTS ((size_t)4 << 20)
#define MAX_RECORD_SLOTS 65536

/* Runs again with more room if the first guess was too small. */
static bool run_whole(struct probe *probe, size_t wanted, int vertex, int instance) {
    probe->room = 16;
    probe->slot_room = 512;
    for (int attempt = 0; attempt < 3; attempt++) {
        if (!probe_run(probe, vertex, instance))
            return false;
        size_t count = probe_tally(probe)->records < wanted ? probe_tally(probe)->records : wanted,
               slots = 1;
        for (size_t i = 0; i < count && i < probe->room; i++) {
            if (probe_record(probe, i)->slot_count > slots)
                slots = probe_record(probe, i)->slot_count;
        }
        if (count <= probe->room && slots <= probe->slot_room)
            return true;
        if (slots > MAX_RECORD_SLOTS || count * (slots + 2) > MAX_RESULT_SLOTS)
            break;
        probe->room = count;
        probe->slot_room = slots;
    }
    return query_fail(probe->workspace,
                      "there are too many values there to list. Name one variable or element.");
}

static void describe_record(struct probe *probe, const struct record *record) {
    json_object_update_new(
        probe->answer,
        json_pack("{s:I,s:[],s:[]}", "runs", (json_int_t)record->runs, "variables", "shortened"));
    struct type type = {(uint8_t)(record->type / 8), record->type % 8, .columns = 1};
    if (probe->expression && type.base >= TYPE_BOOL && type.base <= TYPE_FLOAT && type.rows <= 4)
        bytes_append(&probe->variables,
                     &(struct variable){probe->expression, .scope = "expression", .type = type},
                     sizeof(struct variable));
    slots_describe(&probe->variables, record->slots, record->slot_count, probe->answer);
}

static json_t *describe_fragment(const struct record *record) {
    return json_pack("{s:o,s:o,s:o,s:b,s:b}", "instance", describe_count(record->instance),
                     "primitive", describe_count(record->primitive), "depth",
                     describe_float(record->depth), "front_facing", record->flags & RECORD_FRONT,
                     "discarded", record->flags & RECORD_DISCARDED);
}

static bool choose_fragment(struct probe *probe, const struct record **records, size_t count) {
    size_t top = 0;
    for (size_t i = 0; i < count; i++)
        records[i] = probe_record(probe, i);
    qsort(records, count, sizeof *records, record_compare);
    for (size_t i = 1; i < count; i++)
        top = record_hides(&probe->trial.rules, records[i], records[top]) ? i : top;
    size_t chosen = (size_t)query_number(probe->workspace, "fragment", (int64_t)top);
    if (chosen >= count)
        return query_fail(probe->workspace,
                          "that pixel has fragments 0 to %zu, and no fragment %zu.", count - 1,
                          chosen);
    json_object_update_new(probe->answer, json_pack("{s:I,s:I}", "fragment", (json_int_t)chosen,
                                                    "fragments", (json_int_t)count));
    json_object_update_new(probe->answer, describe_fragment(records[chosen]));
    describe_record(probe, records[chosen]);
    return true;
}

bool probe_pixel(struct probe *probe, int width, int height) {
    int64_t x = query_number(probe->workspace, "x", 0), y = query_number(probe->workspace, "y", 0);
    if (x >= width || y >= height)
        return query_fail(probe->workspace, "pixel %lld,%lld is outside the draw's %dx%d target.",
                          (long long)x, (long long)y, width, height);
    probe_limit(probe, (struct box){(GLint)x, height - 1 - (GLint)y, 1, 1});
    if (!run_whole(probe, SIZE_MAX, 0, 0))
        return false;
    size_t count = probe_tally(probe)->records;
    if (!count)
        return query_fail(
            probe->workspace,
            "the draw has no fragment at %lld,%lld: it misses that pixel, or is culled "
            "or scissored there. Choose another pixel or another draw.",
            (long long)x, (long long)y);
    json_object_update_new(probe->answer,
                           json_pack("{s:I,s:I}", "x", (json_int_t)x, "y", (json_int_t)y));
    const struct record **records = malloc(count * sizeof *records);
    bool is_done = records && choose_fragment(probe, records, count);
    free(records);
    return is_done;
}

static int as_shader_int(int64_t number) {
    return number <= INT32_MAX ? (int)number : -1;
}

bool probe_vertex(struct probe *probe) {
    int64_t vertex = query_number(probe->workspace, "vertex", 0),
            instance = query_number(probe->workspace, "instance", 0);
    gl.Enable(GL_RASTERIZER_DISCARD);
    if (!run_whole(probe, 1, as_shader_int(vertex), as_shader_int(instance)))
        return false;
    struct tally tally = *probe_tally(probe);
    uint32_t first = ~tally.first_vertex_inverted;
    if (!tally.first_vertex_inverted)
        return query_fail(probe->workspace, "the draw runs its vertex shader for no vertex.");
    if (!query_has(probe->workspace, "vertex") && first &&
        !run_whole(probe, 1, as_shader_int(vertex = first), as_shader_int(instance)))
        return false;
    if (!probe_tally(probe)->records)
        return query_fail(probe->workspace,
                          "the draw does not use vertex %lld in instance %lld. Its vertices lie "
                          "between %u and %u, and its last instance is %u.",
                          (long long)vertex, (long long)instance, first, tally.last_vertex,
                          tally.last_instance);
    json_object_update_new(
        probe->answer,
        json_pack("{s:I,s:I,s:I,s:I,s:I}", "vertex", (json_int_t)vertex, "instance",
                  (json_int_t)instance, "first_vertex", (json_int_t)first, "last_vertex",
                  (json_int_t)tally.last_vertex, "instances", (json_int_t)tally.last_instance + 1));
    describe_record(probe, probe_record(probe, 0));
    return true;
}
