/* The shared memory between jgfx-capture and the preloaded library: what to capture, what the
 * library has seen, and the ring that carries records. It is System V memory, so it needs no file
 * descriptor, which a program might close, and it vanishes with its last user. */
#pragma once
#include "core/base/frame_list.h"
#include "interposer/common/obstacle.h"
#include <limits.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define CHANNEL_VARIABLE "JGFX_CHANNEL"
#define CHANNEL_MAGIC 0x3178666a
#define RING_SIZE ((uint32_t)8 << 20)
#define DOORBELL_STEP (RING_SIZE / 8)

enum frame_end {
    FRAME_END_SWAP,
    FRAME_END_FINISH,
    FRAME_END_FLUSH,
    FRAME_END_READ_PIXELS,
    FRAME_END_EXIT,
    FRAME_END_MARK, /* jgfx_frame_end() */
    FRAME_END_COUNT,
};

enum trigger {
    TRIGGER_NONE,
    TRIGGER_USER, /* a key or a signal */
    TRIGGER_TIMER,
    TRIGGER_GL_ERROR,
    TRIGGER_PROGRAM, /* jgfx_trigger() */
    TRIGGER_SLOW,
    TRIGGER_COUNT,
};

/* The most frames that one trigger saves. */
#define TRIGGER_MAX_FRAMES 100000

struct capture_settings {
    struct frame_list frames; /* empty if triggers choose them */
    uint32_t frames_per_trigger;
    uint32_t last_frames;  /* --last: record all the time, and keep this many */
    uint32_t frames_after; /* under --last, the frames that follow a trigger into its file */
    int64_t slow_nanoseconds;
    uint64_t limit;         /* the bytes that --last may hold */
    bool repeats, on_error; /* every trigger counts, not only the first; a GL error is one */
    enum frame_end frame_end;
    bool may_take_marks; /* no frame end was named, so marks count if one comes before any swap */
    uint32_t surface;    /* count only this surface's swaps; 0 for all */
    bool exit_after, no_reference, all_resources, keep_binaries;
    bool reread, portable, reference_draws, gpu_times, stacks, cuda;
    bool frame_times; /* no frame is recorded, but the time of each is */
    char process[256];
    bool hides_unrecorded;
    char hidden_extensions[2048]; /* names, with spaces between them */
};

enum sighting {
    SAW_WINDOW_SYSTEM = 1 << 0,
    SAW_CONTEXT = 1 << 1,
    SAW_OTHER_PROCESS = 1 << 2, /* one that --process ruled out used EGL or GLX */
    SAW_OTHER_SURFACE = 1 << 3, /* one that --surface ruled out was swapped */
    SAW_NO_MEMORY = 1 << 4,
    SAW_UNBOUND_SWAP = 1 << 5, /* of a surface that the swapping thread did not have current */
};

#define MAX_OBSTACLES 4

struct obstacle_report {
    _Atomic uint32_t is_taken, obstacle; /* the obstacle is set last */
    char program[NAME_MAX + 1];
};

enum track_source {
    SOURCE_NVTX,
    SOURCE_CUDA,
    SOURCE_COUNT,
};

#define TRACK_PROBLEM_SIZE 400

/* Why a capture lacks a source's spans. The sentence names no folder, so redaction can keep it. */
struct track_problem {
    _Atomic bool is_taken, is_set;
    char sentence[TRACK_PROBLEM_SIZE];
};

struct channel {
    uint32_t magic, capturer_pid;
    struct capture_settings settings;
    _Atomic uint32_t sightings;
    struct obstacle_report obstacles[MAX_OBSTACLES];
    _Atomic uint32_t ends_seen[FRAME_END_COUNT];    /* the most that one process made of each */
    _Atomic uint32_t owner_pid;                     /* the first process to reach a chosen frame */
    _Atomic uint32_t drawing_pid;                   /* the latest to end its first frame */
    _Atomic uint32_t first_error, error_frame;      /* under --on-error */
    _Atomic uint32_t slow_frame, slow_microseconds; /* under --on-slow */
    struct track_problem track_problems[SOURCE_COUNT];
    _Atomic uint32_t lost_spans, has_cuda_spans;

    _Atomic uint32_t has_exited;   /* the owner has run its exit handlers */
    _Atomic uint32_t trigger;      /* taken, and cleared, at the next frame end outside a capture */
    _Atomic uint32_t is_finished;  /* the last capture is wholly in the ring */
    _Atomic uint32_t is_abandoned; /* the capturer takes no more */
    _Atomic uint32_t doorbell;     /* changes to wake the capturer */
    /* Under --stacks, in the range: the thread that ends frames, and the time at which its latest
     * call returned, or 0 while it is in one. */
    _Alignas(64) _Atomic uint32_t drawing_tid;
    _Atomic int64_t outside_gl_since;
    _Alignas(64) _Atomic uint32_t written;
    _Atomic uint32_t call_being_copied; /* 1 + its id, until its inputs are in the ring */
    _Alignas(64) _Atomic uint32_t taken;
    _Alignas(64) uint8_t ring[RING_SIZE];
};

/* NULL, with errno set, if there is no such channel or it is another user's. shmdt lets go of it.
 */
struct channel *channel_attach(int id);
/* Keeps the first report about each of the first few programs. */
void channel_report_obstacle(struct channel *channel, enum obstacle obstacle, const char *program);

/* Whether recording starts long enough after the program for a first touch of memory to show as a
 * hitch, so that it is better done at the start. */
static inline bool settings_record_later(const struct capture_settings *settings) {
    const uint32_t soon = 10;
    return settings->frames_per_trigger ? !settings->last_frames
                                        : settings->frames.ranges[0].first >= soon;
}

/* Has the kernel map the whole ring now, which takes ten times as long as filling it does. */
void channel_touch_ring(struct channel *channel);
/* Blocks while the ring is full. False if the capturer has gone. One writer at a time. */
bool channel_write(struct channel *channel, const void *data, size_t size);
/* The same without a copy: `size` bytes of room in one run, or NULL if there are none just now. */
static inline uint8_t *channel_reserve(struct channel *channel, size_t size) {
    uint32_t written = atomic_load_explicit(&channel->written, memory_order_relaxed);
    uint32_t used = written - channel->taken, start = written % RING_SIZE;
    return size <= RING_SIZE - (used > start ? used : start) ? channel->ring + start : NULL;
}

/* Safe in a signal handler. */
void channel_ring_doorbell(struct channel *channel);

/* Hands over the first `size` bytes of the room. */
static inline void channel_commit(struct channel *channel, uint32_t size) {
    uint32_t written = atomic_load_explicit(&channel->written, memory_order_relaxed);
    atomic_store_explicit(&channel->written, written + size, memory_order_release);
    if (written % DOORBELL_STEP + size >= DOORBELL_STEP)
        channel_ring_doorbell(channel);
}

/* The next run of unread bytes, which stay put until channel_release. */
size_t channel_peek(struct channel *channel, const uint8_t **data);
void channel_release(struct channel *channel, size_t size);
/* Returns at once if the doorbell no longer reads `heard`.  */
void channel_await_doorbell(struct channel *channel, uint32_t heard, int milliseconds);
bool channel_process_is_alive(uint32_t pid);
