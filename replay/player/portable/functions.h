/* Finds each call under a name that this driver offers. A lookup alone proves nothing: GLVND gives
 * a pointer for any name, and a call through it may do nothing, with no error. */
#pragma once
#include "core/api/call.h"

/* For the call or any of its aliases. NULL if the driver offers none of them; in `gl`, such a call
 * raises an error. */
api_function functions_find(const struct call_info *info);
