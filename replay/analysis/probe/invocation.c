/* Chooses an invocation of any stage but the fragment's. */
#include "core/gl/dispatch.h"
#include "replay/analysis/probe/probe.h"
#include "replay/query/describe.h"
#include <stdlib.h>

static int as_shader_int(int64_t number) {
    return number <= INT32_MAX ? (int)number : -1;
}

static int64_t wanted_id(const struct probe *probe, size_t axis) {
    const json_t *list = json_object_get(probe->workspace->request, "invocation");
    return json_integer_value(json_array_get(list, axis));
}

static void set_number(struct probe *probe, const char *field, int64_t number) {
    json_object_set_new(probe->answer, field, json_integer(number));
}

static json_t *describe_triple(const GLuint numbers[3]) {
    return json_pack("[I,I,I]", (json_int_t)numbers[0], (json_int_t)numbers[1],
                     (json_int_t)numbers[2]);
}

static const struct record *choose_in_dispatch(struct probe *probe) {
    struct dispatch dispatch;
    GLuint id[3], group[3], local[3];
    if (!dispatch_read(probe->action.call, &dispatch)) {
        query_fail(probe->workspace, "the size of that dispatch cannot be read.");
        return NULL;
    }
    for (int axis = 0; axis < 3; axis++) {
        int64_t wanted = wanted_id(probe, (size_t)axis);
        if (wanted >= dispatch_extent(&dispatch, axis)) {
            query_fail(probe->workspace,
                       "the dispatch has %lldx%lldx%lld invocations, counted from 0, and none at "
                       "%lld,%lld,%lld.",
                       (long long)dispatch_extent(&dispatch, 0),
                       (long long)dispatch_extent(&dispatch, 1),
                       (long long)dispatch_extent(&dispatch, 2), (long long)wanted_id(probe, 0),
                       (long long)wanted_id(probe, 1), (long long)wanted_id(probe, 2));
            return NULL;
        }
        probe->recording.invocation.id[axis] = (int)(id[axis] = (GLuint)wanted);
        group[axis] = id[axis] / dispatch.local_size[axis];
        local[axis] = id[axis] % dispatch.local_size[axis];
    }
    json_object_update_new(probe->answer,
                           json_pack("{s:o,s:o,s:o,s:o,s:o}", "invocation", describe_triple(id),
                                     "workgroup", describe_triple(group), "local_invocation",
                                     describe_triple(local), "local_size",
                                     describe_triple(dispatch.local_size), "workgroups",
                                     describe_triple(dispatch.groups)));
    return probe_run_chosen(probe);
}

/* Says what the latest run did have. */
static void fail_to_find(struct probe *probe, int64_t number) {
    const struct tally *tally = recording_tally(&probe->recording);
    long long instance = query_number(probe->workspace, "instance", 0),
              primitive = query_number(probe->workspace, "primitive", 0);
    if (!tally->first_vertex_inverted)
        query_fail(probe->workspace, "the draw runs its %s shader for no %s.",
                   stage_name(probe->stage),
                   probe->stage == GL_VERTEX_SHADER ? "vertex" : "primitive");
    else if (probe->stage == GL_VERTEX_SHADER)
        query_fail(probe->workspace,
                   "the draw does not use vertex %lld in instance %lld. Its vertices lie "
                   "between %u and %u, and its last instance is %u.",
                   (long long)number, instance, ~tally->first_vertex_inverted, tally->last_vertex,
                   tally->last_instance);
    else if (primitive > tally->last_primitive || instance > tally->last_instance ||
             probe->stage == GL_TESS_EVALUATION_SHADER)
        query_fail(probe->workspace,
                   "the %s shader does not run for primitive %lld of instance %lld. Its last "
                   "primitive is %u, and its last instance is %u.",
                   stage_name(probe->stage), primitive, instance, tally->last_primitive,
                   tally->last_instance);
    else
        query_fail(probe->workspace, "the %s shader has invocations 0 to %u, and none at %lld.",
                   stage_name(probe->stage), tally->last_vertex, (long long)number);
}

static int compare_coordinates(const void *left, const void *right) {
    const union texel *a = left, *b = right;
    for (int i = 0; i < 3; i++) {
        if (a->u[i] != b->u[i])
            return a->f[i] < b->f[i] ? -1 : 1;
    }
    return 0;
}

/* GL gives the vertices of a tessellated patch no order, so they count by their coordinates. */
static bool choose_coordinate(struct probe *probe, int64_t number) {
    struct invocation *invocation = &probe->recording.invocation;
    struct bytes list = {0};
    int64_t count = 0;
    invocation->is_group = true;
    if (!probe_list(probe))
        return false;
    invocation->is_group = false;
    for (size_t i = 0; i < recording_tally(&probe->recording)->records; i++)
        bytes_append(&list, &recording_at(&probe->recording, i)->output, sizeof(union texel));
    if (list.size)
        qsort(list.data, ARRAY_COUNT(union texel, list), sizeof(union texel), compare_coordinates);
    EACH_OF (const union texel, each, list) {
        if ((count && compare_coordinates(each - 1, each) == 0) || count++ != number)
            continue;
        memcpy(invocation->id, each->i, sizeof invocation->id);
        json_object_set_new(probe->answer, "coordinate",
                            json_pack("[o,o,o]", describe_float(each->f[0]),
                                      describe_float(each->f[1]), describe_float(each->f[2])));
    }
    bytes_finish(&list);
    set_number(probe, "last_vertex", count - 1);
    if (!count)
        fail_to_find(probe, number);
    else if (number >= count)
        query_fail(probe->workspace, "that patch has vertices 0 to %lld, and no vertex %lld.",
                   (long long)count - 1, (long long)number);
    return number < count;
}

static void describe_choice(struct probe *probe, int64_t number) {
    const struct tally *tally = recording_tally(&probe->recording);
    set_number(probe, "instance", probe->recording.invocation.instance);
    set_number(probe, "instances", (int64_t)tally->last_instance + 1);
    if (probe->stage == GL_GEOMETRY_SHADER) {
        json_object_set_new(probe->answer, "invocation", json_pack("[I]", (json_int_t)number));
        set_number(probe, "invocations", (int64_t)tally->last_vertex + 1);
    } else {
        set_number(probe, "vertex", number);
        set_number(probe, "first_vertex",
                   probe->stage == GL_VERTEX_SHADER ? ~tally->first_vertex_inverted : 0);
    }
    if (probe->stage == GL_VERTEX_SHADER || probe->stage == GL_TESS_CONTROL_SHADER)
        set_number(probe, "last_vertex", tally->last_vertex);
    if (probe->stage != GL_VERTEX_SHADER) {
        set_number(probe, "primitive", probe->recording.invocation.primitive);
        set_number(probe, "primitives", (int64_t)tally->last_primitive + 1);
    }
}

static const struct record *choose_in_draw(struct probe *probe) {
    struct workspace *workspace = probe->workspace;
    struct invocation *invocation = &probe->recording.invocation;
    int64_t number = query_number(workspace, "vertex", wanted_id(probe, 0));
    *invocation = (struct invocation){as_shader_int(query_number(workspace, "instance", 0)),
                                      as_shader_int(query_number(workspace, "primitive", 0)),
                                      .id = {as_shader_int(number)}};
    if ((probe->stage == GL_TESS_EVALUATION_SHADER && !choose_coordinate(probe, number)) ||
        !probe_run_whole(probe, 1))
        return NULL;
    uint32_t first = ~recording_tally(&probe->recording)->first_vertex_inverted;
    if (probe->stage == GL_VERTEX_SHADER && !query_has(workspace, "vertex") && first && ~first) {
        invocation->id[0] = as_shader_int(number = first);
        if (!probe_run_whole(probe, 1))
            return NULL;
    }
    if (!recording_tally(&probe->recording)->records) {
        fail_to_find(probe, number);
        return NULL;
    }
    describe_choice(probe, number);
    return recording_at(&probe->recording, 0);
}

bool probe_invocation(struct probe *probe) {
    probe->chosen.siblings = 1;
    const struct record *record =
        probe->stage == GL_COMPUTE_SHADER ? choose_in_dispatch(probe) : choose_in_draw(probe);
    return record && probe->describe(probe, record);
}
