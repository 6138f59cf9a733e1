#include "replay/output/report/report.h"
#include "core/base/whole_file.h"
#include <string.h>
#include <sys/stat.h>

static bool is_same_file(const char *path, const char *other) {
    struct stat left, right;
    return stat(path, &left) == 0 && stat(other, &right) == 0 && left.st_dev == right.st_dev &&
           left.st_ino == right.st_ino;
}

static json_t *query_report(struct workspace *workspace) {
    const char *path = field_text(workspace->request, "output");
    if (!path)
        return query_fail(workspace, "\"output\" must name the zip to write.");
    if (is_same_file(path, workspace->capture->path))
        return query_fail(workspace, "%s is the capture itself; choose another name.", path);
    FILE *out = whole_file_open(path, &workspace->error);
    json_t *answer = out ? report_make(workspace, out, NULL) : NULL;
    if (out && !answer) {
        whole_file_discard(out);
        return NULL;
    }
    if (out && whole_file_keep(out, &workspace->error))
        return answer;
    json_decref(answer);
    return NULL;
}

static void add_to_info(struct capture *capture, json_t *info) {
    json_object_set_new(info, "report", marks_describe(capture));
}

static const struct query queries[] = {
    {"report", query_report, "x y picture_size patience", .texts = "output note host redact"},
    {"steps", query_steps, .numbers = "picture_size last_call"},
    {0},
};

const struct feature report_feature = {queries, add_to_info};
