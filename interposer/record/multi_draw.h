/* What a multi-draw needs besides its own arguments, to be recorded as single draws. */
#pragma once
#include "core/api/call.h"

struct multi_draw {
    struct call call; /* with the count that the GPU took from a buffer */
    bool tells_draw_id;
};

/* After the call. */
void multi_draw_init(struct multi_draw *multi, const struct call *call);
/* Just before the record of its single draw at `index`. */
void multi_draw_announce(const struct multi_draw *multi, uint32_t index);
