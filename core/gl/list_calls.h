/* Turns recorded calls back into those that a display list held. A capture repeats a block's last
 * setters after it, and has a block without them for an array draw. */
#pragma once
#include "core/gl/block.h"

/* Whether a call other than a block can be part of a run: see replay/file/list_runs.h. `pushed`
 * counts the run's open glPushAttrib calls. */
bool list_calls_may_join(const struct call_info *info, int *pushed);

/* Zero it to start. */
struct list_calls {
    struct bytes calls;
    struct bytes echoes; /* the setters that may still follow the latest block */
    size_t next_echo, latest_block;
    bool has_array_draw; /* as the latest block */
};

void list_calls_restart(struct list_calls *list);
void list_calls_finish(struct list_calls *list);
/* The call must have its sizes. False if it only repeats one of the latest block's. */
bool list_calls_add(struct list_calls *list, const struct call *call);
/* Whether it would be false for this one. */
bool list_calls_expects(const struct list_calls *list, const struct call *call);
/* Compiles them. False if the driver lacks one. */
bool list_calls_compile(const struct list_calls *list, GLuint name, GLenum mode,
                        function_finder find);
