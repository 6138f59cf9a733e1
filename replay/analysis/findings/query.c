/* "findings": the mistakes and the waste in one frame, or in all. */
#include "replay/analysis/findings/findings.h"
#include "replay/analysis/findings/ignoring.h"
#include "replay/analysis/findings/slow_frames.h"
#include "replay/query/describe.h"
#include "replay/query/query.h"

static json_t *query_findings(struct workspace *workspace) {
    const struct frame *frame = query_frame(workspace);
    bool is_one = query_has(workspace, "frame") || query_has(workspace, "call");
    struct bytes ignored = {0};
    if (!frame || !ignoring_read(workspace, &ignored) || !query_player(workspace)) {
        bytes_finish(&ignored);
        return NULL;
    }
    json_t *answer =
        findings_collect(workspace->player, frame,
                         is_one ? 1 : ARRAY_COUNT(struct frame, workspace->capture->frames),
                         query_is_true(workspace, "shaders"));
    if (answer)
        findings_add_slow_frames(workspace, answer);
    ignoring_apply(&ignored, answer);
    bytes_finish(&ignored);
    if (answer)
        json_object_update_new(answer,
                               json_pack("{s:o,s:o}", "renderer",
                                         describe_text(player_host(workspace->player)->renderer),
                                         "notices", query_notices(workspace)));
    return answer;
}

static const struct query queries[] = {
    {"findings", query_findings, .switches = "shaders", .others = "ignore"},
    {0},
};

const struct feature findings_feature = {.queries = queries};
