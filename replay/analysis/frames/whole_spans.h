/* Goes through a capture's spans, each once. A range that the capture does not see end comes as an
 * EVENT_OPEN_SPAN, which reaches as far as it is known to have lasted. */
#pragma once
#include "core/base/map.h"
#include "replay/file/capture_events.h"

struct whole_spans {
    struct event_walk walk; /* its `latest` has the bytes of the span just given */
    struct map latest;      /* of each span that was ever open: the bytes of its last event */
    int64_t end;            /* of all that the capture has times for */
    bool has_failed;        /* for lack of memory */
};

void whole_spans_init(struct whole_spans *spans, const struct capture *capture);
bool whole_spans_next(struct whole_spans *spans, struct event *event);
void whole_spans_finish(struct whole_spans *spans);

/* Adds the names that the program gave its threads, as pointers by the kernel's ids. */
void whole_spans_name_threads(const struct capture *capture, struct map *names);
/* A hash of its track, label and name. */
uint64_t span_kind_key(const struct span_event *span, uint64_t seed);
