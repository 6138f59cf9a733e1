#include "interposer/capture/device/history.h"
#include <pthread.h>

/* When it is full, the older half goes. */
#define MAX_BYTES ((size_t)8 << 20)

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct bytes events, modules;
static uint64_t dropped_bytes;

struct kept_frame {
    int64_t start, end;
    uint32_t tid;
    struct frame_event frame;
};

static struct bytes frames; /* with consecutive numbers */

static struct cursor from_offset(const struct bytes *bytes, uint64_t offset) {
    return bytes->data ? (struct cursor){bytes->data + offset, bytes->data + bytes->size, false}
                       : (struct cursor){0};
}

static void drop_front(struct bytes *bytes, size_t size) {
    memmove(bytes->data, bytes->data + size, bytes->size -= size);
}

static void drop_older_half(void) {
    struct cursor in = from_offset(&events, 0);
    for (struct event event; cursor_left(&in) > MAX_BYTES / 2 && event_next(&in, &event);) {
    }
    dropped_bytes += (size_t)(in.at - events.data);
    drop_front(&events, (size_t)(in.at - events.data));
}

void history_add(const struct event *event) {
    pthread_mutex_lock(&lock);
    event_put(event->kind == EVENT_MODULE ? &modules : &events, event);
    if (events.size > MAX_BYTES)
        drop_older_half();
    pthread_mutex_unlock(&lock);
}

void history_store(struct writer *writer, struct history_place *place) {
    struct bytes taken = {0};
    struct event event;
    pthread_mutex_lock(&lock);
    struct cursor in =
        from_offset(&events, place->events > dropped_bytes ? place->events - dropped_bytes : 0);
    for (const uint8_t *start = in.at; start && event_next(&in, &event); start = in.at) {
        if (event.end >= place->since)
            bytes_append(&taken, start, (size_t)(in.at - start));
    }
    place->events = dropped_bytes + events.size;
    if (taken.size && modules.data) {
        bytes_append(&taken, modules.data + place->modules, modules.size - place->modules);
        place->modules = modules.size;
    }
    pthread_mutex_unlock(&lock);
    /* The disk can be slow, and must not hold up the samplers. */
    writer_add_events(writer, from_offset(&taken, 0));
    bytes_finish(&taken);
}

void history_note_frames(struct cursor in, uint32_t span) {
    size_t needed = (EVENT_EARLIER_FRAMES + (size_t)span) * sizeof(struct kept_frame);
    pthread_mutex_lock(&lock);
    for (struct event event; event_next(&in, &event);) {
        if (event.kind != EVENT_FRAME)
            continue;
        size_t count = ARRAY_COUNT(struct kept_frame, frames);
        if (count &&
            ARRAY_OF(struct kept_frame, frames)[count - 1].frame.number + 1 != event.frame.number)
            frames.size = 0;
        if (frames.size >= 2 * needed)
            drop_front(&frames, frames.size - needed);
        bytes_append(&frames, &(struct kept_frame){event.start, event.end, event.tid, event.frame},
                     sizeof(struct kept_frame));
    }
    pthread_mutex_unlock(&lock);
}

int64_t history_store_earlier_frames(struct writer *writer, uint32_t first_frame) {
    struct bytes taken = {0};
    int64_t began = 0;
    pthread_mutex_lock(&lock);
    EACH_OF (const struct kept_frame, kept, frames) {
        if (kept->frame.number >= first_frame ||
            first_frame - kept->frame.number > EVENT_EARLIER_FRAMES)
            continue;
        event_put(&taken, &(struct event){EVENT_FRAME, kept->start, kept->end, kept->tid,
                                          .frame = kept->frame});
        began = kept->end;
    }
    pthread_mutex_unlock(&lock);
    writer_add_events(writer, from_offset(&taken, 0));
    bytes_finish(&taken);
    return began;
}
