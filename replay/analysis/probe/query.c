/* "probe" and "probe_image". */
#include "replay/analysis/probe/probe.h"

static void finish(struct probe *probe) {
    bytes_finish(&probe->variables);
}

static json_t *run_probe(struct workspace *workspace, bool is_image) {
    struct probe probe = {workspace,          probe_link,          probe_describe,      finish,
                          .first_slots = 512, .most_slots = 65536, .is_image = is_image};
    json_t *answer = probe_answer(&probe);
    json_object_set_new(answer, "turn", json_integer(query_number(workspace, "turn", 0)));
    return answer;
}

static json_t *query_probe(struct workspace *workspace) {
    return run_probe(workspace, false);
}

static json_t *query_probe_image(struct workspace *workspace) {
    if (!query_has(workspace, "variable"))
        return query_fail(workspace, "name the variable to make an image of.");
    return run_probe(workspace, true);
}

static const struct query queries[] = {
    {"probe", query_probe, "line turn " PROBE_NUMBERS, .texts = "stage variable",
     .others = "invocation"},
    {"probe_image", query_probe_image, "line turn", .texts = "variable"},
    {0},
};

const struct feature probe_feature = {.queries = queries};
