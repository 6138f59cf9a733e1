/* Records the memory that GL reads without being passed it: mapped buffers, client arrays, and
 * whatever was written from outside GL. */
#pragma once
#include "core/api/call.h"

void memory_before_call(struct call *call);
/* For one draw of a multi-draw, which has been made by then. */
void memory_before_single_draw(struct call *call);
/* Only for a call that succeeded. */
void memory_after_call(const struct call *call);
/* Whether another draw like the latest would need nothing read or counted. */
bool memory_is_all_in_sight(void);
/* False if that is known not to be so, as for the stale pointer of an array that is left on. */
bool memory_is_readable(const void *start, size_t size);
/* An indirect draw whose command or vertices lie in the program's memory, as the compatibility
 * profile allows, is recorded as a direct one. Gives `direct` then, and otherwise `call`. */
struct call *memory_resolve_indirect(struct call *call, struct call *direct);
