/* jgfx-capture's half of --last: keeps the latest frames, compressed. Each segment can be replayed
 * without those before it, so the oldest can be dropped. */
#pragma once
#include "core/format/writer.h"
#include "interposer/capture/writing/store.h"

/* Stands in a segment's calls for the next of its `shared`, and holds that piece's size. */
#define RECORD_SHARED_PIECE RECORD_END

struct segment {
    uint32_t first_frame;
    int64_t began_us;
    struct writer_counts counts;
    /* Arrays of pointers to stored chunks. */
    struct bytes chunks; /* as a writer made them */
    struct bytes shared; /* each a DATA chunk of one large piece, which other segments may use */
};

struct segments {
    struct store store;
    struct bytes list;    /* struct segment, oldest first */
    struct writer writer; /* of the last, while it is open */
    struct bytes scratch;
    bool is_open, is_limited, has_warned;
};

/* Returns the trigger for which to save now, or none. */
enum trigger segments_take_record(struct segments *segments, struct cursor record);
/* Of the segments from number `first` on. */
uint32_t segments_whole_frames(const struct segments *segments, size_t first);
bool segments_hold_frames(const struct segments *segments);
/* Brings `list` up to date with all the records taken. */
void segments_flush(struct segments *segments);
void segments_clear(struct segments *segments);

static inline size_t segments_count(const struct segments *segments) {
    return ARRAY_COUNT(struct segment, segments->list);
}

static inline struct segment *segments_at(const struct segments *segments, size_t index) {
    return &ARRAY_OF(struct segment, segments->list)[index];
}
