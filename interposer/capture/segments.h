/* jgfx-capture's half of --last: the latest frames, compressed, in memory. Each segment stands
 * alone, so the oldest can be dropped, and a file is the rest put end to end. */
#pragma once
#include "interposer/capture/recording.h"

struct segment {
    int fd;
    uint32_t first_frame;
    int64_t began_us;
    struct writer_counts counts;
    uint64_t size;
};

struct segments {
    const struct options *options;

    struct bytes closed; /* struct segment, oldest first */
    uint64_t closed_size;
    uint32_t closed_frames;
    struct segment open;
    struct writer writer; /* of the open one */

    bool is_open, is_limited, has_warned;
};

/* Returns the trigger for which to save now, or none. */
enum trigger segments_take_record(struct segments *segments, struct cursor record);
bool segments_hold_frames(const struct segments *segments);
/* Writes them to a new file, and announces it. `ending` is as for recording_close. */
bool segments_save(struct segments *segments, struct recording *recording, enum trigger trigger,
                   const char *ending);
void segments_clear(struct segments *segments);
