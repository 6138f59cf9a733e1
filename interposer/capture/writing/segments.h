/* jgfx-capture's half of --last: keeps the latest frames, as the records that the ring carried.
 * Each segment can be replayed without those before it, so the oldest can be dropped. */
#pragma once
#include "core/format/writer.h"
#include "interposer/capture/writing/store.h"

/* Stands in a segment's records for the next of its `shared`. */
#define RECORD_SHARED_PIECE RECORD_END

struct segment {
    uint32_t first_frame;
    int64_t began_us;
    struct writer_counts counts;
    /* Arrays of pointers to stored chunks. */
    struct bytes chunks; /* of whole records */
    struct bytes shared; /* each one large piece, which other segments may use */
};

struct segments {
    struct store store;
    struct bytes list;    /* struct segment, oldest first */
    struct bytes records; /* of the last, and not yet in a chunk */
    /* Waits for the oldest copy that is being saved, and releases it. False if there is none. */
    bool (*await_saved)(void *data);
    void *saver;
    bool is_open, is_limited, has_warned;
};

/* The segments as they were at one time. Their chunks stay put for as long as it lasts. */
struct segments_copy {
    const struct store *store;
    struct bytes list;
    bool is_limited;
    char room[PATH_MAX + 256]; /* see store_describe_room */
};

/* Returns the trigger for which to save now, or none. */
enum trigger segments_take_record(struct segments *segments, struct cursor record);
/* The same for the program's calls, many at once, as writer_add_short_records does. */
void segments_take_short_records(struct segments *segments, struct cursor *in);
/* Of the segments in `list` from number `first` on. */
uint32_t segments_whole_frames(const struct bytes *list, size_t first);
bool segments_hold_frames(const struct bytes *list);
/* Without memory, its list is empty. */
void segments_copy(struct segments *segments, struct segments_copy *copy);
void segments_release_copy(struct segments *segments, struct segments_copy *copy);
void segments_clear(struct segments *segments);

static inline size_t segments_count(const struct bytes *list) {
    return ARRAY_COUNT(struct segment, *list);
}

static inline struct segment *segments_at(const struct bytes *list, size_t index) {
    return &ARRAY_OF(struct segment, *list)[index];
}
