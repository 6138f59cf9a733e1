/* Follows a thread's calls outwards through the target's memory. */
#pragma once
#include "core/base/bytes.h"

/* One that is not known is 0. Of a blocked thread the kernel tells only the first two. */
struct registers {
    uint64_t pc, stack_pointer, frame_pointer, link;
};

/* Appends the places of a stack event. */
void walk_stack(struct registers registers, struct bytes *places);
