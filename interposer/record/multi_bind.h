/* Records a call that binds many objects, and then the single bindings that came of it. */
#pragma once
#include "core/api/call.h"

/* The arguments from `first_arg` on tell of the bindings. */
void multi_bind_record(struct call *call, int first_arg);
