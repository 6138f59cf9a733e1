/* Follows each context's unpack state through a capture's calls, for those who have no driver to
 * ask. */
#pragma once
#include "core/api/call_size.h"
#include "replay/file/capture.h"

/* Zero it to start. */
struct unpack_follower {
    struct map values;
    bool is_in_object; /* after a jgfxObject, where transfers start out tight */
    bool has_failed;
};

/* Takes each call in turn. False without memory. */
bool unpack_follower_take(struct unpack_follower *follower, const struct capture *capture,
                          uint32_t index, const struct call *call);
struct pixel_store unpack_follower_store(const struct unpack_follower *follower,
                                         const struct capture *capture, uint32_t index);
/* Whether the call has pixels that are stored tight in spite of that state; see upload.h. */
bool unpack_follower_is_tight(const struct unpack_follower *follower, const struct capture *capture,
                              uint32_t index, const struct call *call);
void unpack_follower_finish(struct unpack_follower *follower);
