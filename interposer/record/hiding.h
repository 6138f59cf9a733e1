/* --hide-extensions: takes extensions out of what the program sees. That lasts for the program's
 * whole life, so that it never gets two answers. */
#pragma once
#include "core/api/call.h"

/* Whether the call must come to jgfx: it lists extensions, or tells which context is current. */
bool hiding_watches(const struct call_info *info);
/* Makes such a call, on an ES context. */
void hiding_invoke(api_function real, struct call *call);
/* Whether a lookup of this function must fail. */
bool hiding_covers_function(const char *name);
