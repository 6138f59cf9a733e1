/* Follows and records a named call as its plain twin; see core/api/rules/named.txt. The driver
 * still gets the program's own call. */
#pragma once
#include "core/api/named_calls.h"

/* The call whose flags and hooks count for this one. */
static inline const struct call_info *named_twin_or_self(const struct call_info *info) {
    return named_calls[info->id].is_named ? &call_table[named_calls[info->id].twin] : info;
}

/* Needs the session's lock and a context. `run` takes a call through the hooks to the driver, and
 * records it during a range. */
void named_run(struct call *call, void (*run)(struct call *call));
