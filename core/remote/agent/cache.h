/* The folders that the agent keeps between jobs. */
#pragma once
#include <limits.h>
#include <stdbool.h>
#include <stddef.h>

/* Sets `path` to CACHE/KIND/NAME, and makes CACHE/KIND for this user alone.
 * Says why if it fails. */
bool cache_locate(char path[PATH_MAX], const char *cache, const char *kind, const char *name);
/* Holds on to `folder` until the process ends, and removes those beside it that nothing holds,
 * but for the last `kept` to have been used. */
void cache_use(const char *folder, size_t kept);
void cache_remove(const char *folder);
