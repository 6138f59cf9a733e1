/* Runs a command on another machine through the system's ssh, with the user's configuration. */
#pragma once
#include "core/base/error.h"
#include "core/remote/link.h"
#include <sys/types.h>

/* Names a socket through which several commands share one login. jgfx-inspect sets it. */
#define SSH_SHARE_VARIABLE "JGFX_SSH_SOCKET"

/* Joins `link` to the command's input and output. Returns -1 on failure. */
pid_t ssh_start(const char *host, const char *command, struct link *link, struct error *error);
/* Closes the link, and returns ssh's exit status, or -1 if it had to be ended. */
int ssh_finish(pid_t ssh, struct link *link);
