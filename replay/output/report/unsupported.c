/* Stands in for all that needs libzip. */
#include "replay/output/report/report.h"

json_t *report_make(struct workspace *workspace, FILE *out) {
    (void)out;
    return query_fail(workspace, "this jgfx was built without libzip, so it makes no reports. Run "
                                 "jgfx report on the PC; with --on it replays on this machine.");
}
