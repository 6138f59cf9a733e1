#include "replay/cli/commands/print_check.h"
#include "core/base/message.h"
#include "replay/cli/show.h"
#include <string.h>

void print_check(const json_t *answer) {
    const json_t *check = json_object_get(answer, "check");
    if (!field_text(check, "reason"))
        return;
    if (strcmp(field_text(check, "verdict"), "failed") == 0) {
        show(check, "\nCHECK FAILED: this answer disagrees with the plain replay: {reason}.\n");
        return;
    }
    fflush(stdout);
    message("this answer could not be checked against the plain replay: %s.",
            field_text(check, "reason"));
}
