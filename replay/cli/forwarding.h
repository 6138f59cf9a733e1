/* Sends a workspace's queries to `jgfx serve` on another machine. So a command that writes files
 * runs here, with this machine's libraries, and still shows what that machine's driver draws. */
#pragma once
#include "replay/query/query.h"

/* `path` and `host` must last as long as the workspace. False without memory. */
bool forwarding_begin(struct workspace *workspace, const char *path, const char *host);
bool forwarding_is_on(const struct workspace *workspace);
/* As query_run. The request may hold a command's own options too. */
json_t *forwarding_ask(struct workspace *workspace, const char *query, const json_t *request);
