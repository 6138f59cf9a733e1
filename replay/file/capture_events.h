/* A capture's events, which are decoded as they are walked. */
#pragma once
#include "core/format/event.h"
#include "replay/file/capture.h"

/* Keeps the chunk's events up to the first that is damaged, and adds them to `count`. */
enum container_status events_take_chunk(struct capture *capture, struct cursor chunk,
                                        size_t *count);

/* Set `capture` to start. They come in the file's order, which is not that of time. */
struct event_walk {
    const struct capture *capture;
    size_t next_chunk;
    struct cursor in;
    struct cursor latest; /* the bytes of the one just given, for event_next to read again */
};

bool event_walk_next(struct event_walk *walk, struct event *event);

/* False, with the error set, for a file of --frame-times. */
bool capture_has_calls(const struct capture *capture, struct error *error);
