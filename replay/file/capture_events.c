#include "replay/file/capture_events.h"

enum container_status events_take_chunk(struct capture *capture, struct cursor chunk,
                                        size_t *count) {
    struct cursor sound = {chunk.at, chunk.at, false};
    for (struct event event; event_next(&chunk, &event); ++*count)
        sound.end = chunk.at;
    bytes_append(&capture->events, &sound, sizeof sound);
    return capture->events.failed       ? CONTAINER_UNREADABLE
           : *count > CAPTURE_MAX_CALLS ? CONTAINER_TOO_BIG
           : chunk.failed               ? CONTAINER_DAMAGED
                                        : CONTAINER_OK;
}

bool event_walk_next(struct event_walk *walk, struct event *event) {
    for (;;) {
        const uint8_t *start = walk->in.at;
        if (event_next(&walk->in, event)) {
            walk->latest = (struct cursor){start, walk->in.at, false};
            return true;
        }
        if (walk->next_chunk == ARRAY_COUNT(struct cursor, walk->capture->events))
            return false;
        walk->in = ARRAY_OF(struct cursor, walk->capture->events)[walk->next_chunk++];
    }
}

bool capture_has_calls(const struct capture *capture, struct error *error) {
    return capture->frames.size ||
           error_set(error,
                     "%s holds the times of frames and none of their calls. jgfx frames lists "
                     "them; to look inside one, capture with --frames or --last.",
                     capture->path);
}
