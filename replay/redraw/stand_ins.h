/* Binds copies in place of the buffers and images that a draw's shaders could write. */
#pragma once
#include "core/base/bytes.h"
#include "core/api/call.h"

/* Fills `stand_ins`, which starts empty. Whatever cannot be copied is unbound. */
void stand_ins_bind(struct bytes *stand_ins, const struct call *draw);
void stand_ins_unbind(struct bytes *stand_ins);
