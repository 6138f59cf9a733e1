/* Follows which constant attributes and border colours were set as integers. */
#pragma once
#include "core/gl/typed_values.h"
#include "interposer/track/tracker.h"

static inline struct set_types types_of_thread(void) {
    return (struct set_types){&this_thread.context->set_types,
                              &this_thread.context->group->set_types};
}
