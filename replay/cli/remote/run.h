/* --on: runs a jgfx command on another machine, on a copy of the capture. */
#pragma once
#include "replay/cli/command.h"

/* `request` holds the command's options, and the host as "on". */
enum exit_code remote_run(const struct command *command, const char *path, json_t *request);
