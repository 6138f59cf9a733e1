/* Events: what happened on the device beside the calls. Each stands alone and has its own time, so
 * any can be dropped, and they may come in any order. docs/format.md describes the encoding. */
#pragma once
#include "core/base/bytes.h"

#define EVENT_MAX_VALUES 8
/* Longer texts are cut. */
#define EVENT_MAX_TEXT 4096
/* How many frames before its range a capture has the times of. */
#define EVENT_EARLIER_FRAMES 4096

/* jgfx's own tracks. */
#define TRACK_THREAD_STATE "thread_state"
#define TRACK_GPU_WAIT "gpu_wait"
#define TRACK_HANDOVER "handover"
/* The program's. */
#define TRACK_NVTX "nvtx"
#define TRACK_RANGE "range"
#define TRACK_CUDA "cuda"

/* The numbers of both are stored in captures. */
enum event_kind {
    EVENT_FRAME,
    EVENT_SPAN,
    EVENT_DRAW_START, /* `start` is that of the draw's call, and `end` when the GPU began on it */
    EVENT_MODULE,
    EVENT_STACK, /* seen at `end`, and stands for the time since `start` */
    /* A span that was still open at `end`, or with no length one that has just begun. A later event
     * with the same start, thread and texts takes its place. */
    EVENT_OPEN_SPAN,
    EVENT_THREAD_NAME, /* as the program gave it to NVTX */
    EVENT_KIND_COUNT,
};

enum thread_state {
    THREAD_RUNNING,
    THREAD_BLOCKED,
    THREAD_AWAITING_OTHERS, /* blocked on a lock, a condition or a poll */
    THREAD_STATE_COUNT,
};

/* The ways in which jgfx makes a program wait for the GPU. */
enum stall_kind {
    STALL_FINISH,
    STALL_READ, /* of pixels or of a buffer, straight into memory */
    STALL_MAP,
    STALL_WAIT, /* for a fence or a query that was not ready */
    STALL_KIND_COUNT,
};

struct frame_event {
    uint32_t number;
    int64_t own;      /* jgfx's time on the thread that ended it */
    int64_t gpu_wait; /* the rest of the time in jgfx, which went to waiting for the GPU */
    bool has_stalls;  /* they were counted */
    uint32_t stalls[STALL_KIND_COUNT];
};

/* A track is the spans that share `track`, `label` and the event's thread. They may nest and
 * overlap. One of no length is a mark. */
struct span_event {
    const char *track; /* its kind: a lower-case word, which is a trace's category too */
    const char *label; /* tells it from others of its kind, as "stream 7" does; may be NULL */
    const char *name;
    /* Up to the first without a name. One whose name ends in "_ns" is shown as a time. */
    struct span_value {
        const char *name;
        int64_t number;
    } values[EVENT_MAX_VALUES];
};

struct module_event {
    uint32_t number;
    const char *path;
    struct cursor build_id;
};

struct stack_event {
    enum thread_state state;
    const char *thread_name;
    struct cursor places; /* as in jgfxStack, with the numbers of module events */
};

struct event {
    enum event_kind kind;
    int64_t start, end; /* nanoseconds of CLOCK_MONOTONIC */
    uint32_t tid;       /* the kernel's id of its thread, or 0 for none */
    union {
        struct frame_event frame;
        struct span_event span;
        struct module_event module;
        struct stack_event stack;
        const char *thread_name;
    };
};

/* Appends it, with its length. */
void event_put(struct bytes *out, const struct event *event);
/* The next one of a kind that this jgfx knows. Its texts point into `in`, and none is NULL. False
 * at the end, and on damage, which fails `in`. */
bool event_next(struct cursor *in, struct event *event);
/* 0 if it has none of that name. */
int64_t span_event_value(const struct span_event *span, const char *name);
