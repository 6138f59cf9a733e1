/* Stands in for all that needs libzip. */
#include "replay/output/report/archive.h"
#include "replay/output/report/report.h"

bool archive_unpack(struct capture *capture, char *problem, size_t size) {
    snprintf(problem, size,
             "%s is a zip, and this jgfx was built without libzip. Unpack it and open "
             "its " ARCHIVE_CAPTURE ".",
             capture->path);
    return false;
}

json_t *report_make(struct workspace *workspace, FILE *out, void (*on_progress)(void)) {
    (void)out;
    (void)on_progress;
    return query_fail(workspace, "this jgfx was built without libzip, so it makes no reports. Run "
                                 "jgfx report on the PC; with --on it replays on this machine.");
}
