/* A call's arguments packed tightly, as blocks and kept display lists hold them. A number takes
 * the bytes of its C type, and data takes its size, as a varint, and then its bytes. */
#pragma once
#include "core/api/call.h"
#include "core/base/bytes.h"

/* Every pointer must have its size in `call->sizes`. NO_DATA comes back as NULL. */
void packed_put(struct bytes *out, const struct call *call);
/* Gives a call that the program has made those sizes, by call_arg_size. */
void packed_measure(struct call *call);

/* Short data is copied to `room`, so that it is aligned. Longer data stays where it is. */
struct unpacked_call {
    struct call call;
    double room[16];
};

/* False if the arguments are cut short. */
bool packed_take(struct cursor *in, const struct call_info *info, struct unpacked_call *into);
