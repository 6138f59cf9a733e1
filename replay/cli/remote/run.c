#include "replay/cli/remote/run.h"
#include "core/message.h"

enum exit_code remote_run(const struct command *command, const char *path, json_t *request) {
    message("cannot %s %s on %s: this build has no --on.", command->name, path,
            field_text(request, "on"));
    return EXIT_TROUBLE;
}
