/* Marks when CUDA hands an object back to GL. Reading the object finds what CUDA wrote only at its
 * next use, which may be frames later. */
#include "core/base/clock.h"
#include "interposer/common/span_queue.h"
#include "interposer/outside/outside.h"

#define MAX_REGISTERED 256

/* CUDA gives handles out again, and the oldest make way. */
static struct registered {
    const void *_Atomic resource;
    _Atomic uint64_t object; /* its kind, above its name */
} registered[MAX_REGISTERED];
static _Atomic uint32_t registered_count;

static struct registered *find(const void *resource) {
    for (size_t i = 0; resource && i < MAX_REGISTERED; i++) {
        if (registered[i].resource == resource)
            return &registered[i];
    }
    return NULL;
}

void handover_register(const void *resource, enum object_kind kind, GLuint name) {
    struct registered *known = find(resource);
    known = known ? known : &registered[registered_count++ % MAX_REGISTERED];
    known->object = (uint64_t)kind << 32 | name;
    known->resource = resource;
}

void handover_note_object(enum object_kind kind, GLuint name) {
    if (!span_queue_since)
        return;
    int64_t now = clock_now_ns();
    span_queue_add(&(struct event){
        EVENT_SPAN, now, now,
        .span = {TRACK_HANDOVER, "CUDA to GL", "unmap", {{object_kind_name(kind), name}}}});
    span_queue_offer();
}

void handover_note_resources(const void *const *resources, int count) {
    for (int i = 0; span_queue_since && resources && i < count; i++) {
        const struct registered *known = find(resources[i]);
        if (known)
            handover_note_object((enum object_kind)(known->object >> 32), (GLuint)known->object);
    }
}
