/* An open capture file: its calls, indexed by frame and draw. Bulk data stays on disk until a call
 * that needs it is decoded. Nothing in the file is trusted. */
#pragma once
#include "core/base/bytes.h"
#include "core/api/call.h"
#include "core/base/error.h"
#include "core/format/container.h"
#include "core/format/draw_time.h"
#include "core/format/record.h"
#include "core/base/map.h"
#include "replay/file/capture_measures.h"
#include "replay/file/notices.h"

/* Several times what a heavy frame range needs. */
#define CAPTURE_MAX_CALL_BYTES ((size_t)1 << 30)
#define CAPTURE_MAX_CALLS 20000000
#define NO_CALL UINT32_MAX

struct signature {
    const char *name;
    const struct call_info *info; /* NULL if this jgfx does not know the call */
};

struct stored_call {
    const uint8_t *inputs, *outputs; /* `outputs` is NULL if the call never returned */
    uint32_t input_size, output_size;
    uint32_t signature, first_piece;
    uint32_t thread, context;
    GLenum error;        /* why it did nothing on the device: a GL error, or RESULT_DISCARDED */
    uint32_t group : 31; /* the debug group that was open */
    uint32_t is_own : 1; /* written by jgfx, not made by the program */
};

struct stored_piece {
    uint32_t chunk, offset, size;
};

struct frame {
    uint32_t number;
    uint32_t range_start, first_call, end_call, present_call;
    uint32_t first_draw, draw_count, program_calls;
    int width, height;
    bool is_complete, has_reference;
};

struct draw {
    uint32_t call, group;
    uint32_t first_result; /* the first of its jgfxDrawResult calls */
    uint32_t timed_draws;  /* how many, from this one on, the device's time covers */
    float device_nanoseconds;
    uint8_t result_count, timer; /* enum draw_timer */
};

static inline bool draw_has_device_time(const struct draw *draw) {
    return draw->timer != TIMER_NONE && draw->timer != TIMER_DISJOINT;
}

/* Group 0 is the top level. */
struct debug_group {
    char *name;
    uint32_t parent, depth;
};

struct fact {
    const char *key, *value;
};

/* What has a number of its own in a capture, and no name in GL. */
enum numbered {
    NUMBERED_CONTEXT,
    NUMBERED_SHARE_GROUP,
    NUMBERED_SURFACE,
};

struct data_chunk {
    uint64_t offset;
    struct chunk_header header;
};

struct capture {
    int fd;
    const char *path;
    const char *report; /* the text of report.json, if `path` is a zip with one */
    uint32_t version;
    uint64_t file_size;
    /* Arrays of the structs above. `blocks` holds pointers to free. */
    struct bytes signatures, calls, pieces, frames, draws, groups, facts, device, data_chunks,
        blocks;
    struct bytes events; /* a struct cursor for each chunk of them; see capture_events.h */
    uint32_t saved_objects[OBJECT_KIND_COUNT];
    struct map last_mentions; /* by `enum numbered` << 32 | number: 1 + the call */
    struct map context_kinds; /* see capture_context_kind */
    struct notices notices;
    struct measures measures;
    struct data_cache *data_cache;
};

/* NULL, with the error set, if nothing in the file can be used. `path` must outlive it.
 * It may name a zip that holds a capture; `fd` is then an unpacked copy. */
struct capture *capture_open(const char *path, struct error *error);
/* The same, but it also takes a file of --frame-times, whose `frames` are empty. */
struct capture *capture_open_for_times(const char *path, struct error *error);
void capture_destroy(struct capture *capture);
/* The first value of a fact about the run, or NULL. */
const char *capture_fact(const struct capture *capture, const char *key);
/* The same about the device's driver, by names such as "GL_RENDERER". */
const char *capture_device_fact(const struct capture *capture, const char *key);
/* The version is 0 for a context of OpenGL ES 2 or 3. */
struct context_kind capture_context_kind(const struct capture *capture, uint32_t context);
const struct frame *capture_find_frame(const struct capture *capture, int64_t number);
const struct frame *capture_frame_of(const struct capture *capture, uint32_t call);
/* Whether no call from `position` on makes it, adds a context to it or makes it current. That tells
 * what can go, though a file does not say when the program destroyed it. */
static inline bool capture_is_done_with(const struct capture *capture, enum numbered kind,
                                        uint32_t number, uint32_t position) {
    return map_get(&capture->last_mentions, (uint64_t)kind << 32 | number) <= position;
}
/* NULL if the call is not a draw. */
struct draw *capture_draw_of(const struct capture *capture, uint32_t call);

static inline const struct stored_call *capture_call(const struct capture *capture,
                                                     uint32_t index) {
    return &ARRAY_OF(struct stored_call, capture->calls)[index];
}

/* The GL error that the call raised on the device. */
static inline GLenum capture_gl_error(const struct capture *capture, uint32_t index) {
    GLenum error = capture_call(capture, index)->error;
    return error == RESULT_DISCARDED ? GL_NO_ERROR : error;
}

static inline const struct signature *capture_signature(const struct capture *capture,
                                                        uint32_t index) {
    return &ARRAY_OF(struct signature,
                     capture->signatures)[capture_call(capture, index)->signature];
}

/* A call whose data has been copied out: aligned, and followed by zeros. Zero it to start. */
struct decoded_call {
    struct call call;
    struct bytes storage[CALL_MAX_ARGS + 1];
};

/* Data longer than `data_limit` keeps its size and gets a NULL pointer. False if the call is
 * unknown or damaged. */
bool capture_decode(struct capture *capture, uint32_t index, size_t data_limit,
                    struct decoded_call *decoded);
void decoded_call_finish(struct decoded_call *decoded);
/* A string argument, or "" if it has none. */
const char *call_text(const struct call *call, int index);
