/* --on: runs a command of jgfx on another machine, on copies of its captures. */
#pragma once
#include "replay/cli/command.h"

/* On `path`, or if that is NULL on the request's "files", of which there may be none or two. The
 * files of "output" and "sheet_path" are brought back. */
enum exit_code remote_run(const struct command *command, const char *path, json_t *request);
/* Whether the command writes pictures or data, and so had better run here and forward its
 * queries. */
bool remote_forwards(const struct command *command, const json_t *request);
