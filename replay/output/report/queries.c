#include "replay/output/report/report.h"
#include "core/base/same_file.h"
#include "core/base/whole_file.h"
#include <string.h>

static json_t *query_report(struct workspace *workspace) {
    const char *path = field_text(workspace->request, "output");
    if (!path)
        return query_fail(workspace, "\"output\" must name the zip to write.");
    if (is_same_file(path, workspace->capture->path))
        return query_fail(workspace, "%s is the capture itself; choose another name.", path);
    if (query_has(workspace, "keep") && !query_has(workspace, "redact"))
        return query_fail(workspace, "\"keep\" goes with \"redact\".");
    FILE *out = whole_file_open(path, &workspace->error);
    json_t *answer = out ? report_make(workspace, out) : NULL;
    if (out && !answer) {
        whole_file_discard(out);
        return NULL;
    }
    if (!query_is_true(workspace, "sheet"))
        workspace->payload.size = 0;
    if (out && whole_file_keep(out, &workspace->error))
        return answer;
    json_decref(answer);
    return NULL;
}

static void add_to_info(struct capture *capture, json_t *info) {
    json_object_set_new(info, "report", marks_describe(capture));
}

static const struct query queries[] = {
    {"report", query_report, "x y picture_size patience", "output note host redact", "sheet",
     "bookmarks keep"},
    {"steps", query_steps, .numbers = "picture_size last_call"},
    {0},
};

const struct feature report_feature = {queries, .add_to_info = add_to_info};
