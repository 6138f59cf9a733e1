#include "interposer/measure/draw_timer.h"
#include "core/gl/queries.h"
#include "core/base/bytes.h"
#include "core/format/draw_time.h"
#include "core/format/event.h"
#include "core/gl/quirks.h"
#include "emit.h"
#include "interposer/measure/call_times.h"
#include "interposer/measure/clock.h"
#include "interposer/common/quiet.h"
#include "interposer/common/session.h"
#include "interposer/common/stream.h"
#include <string.h>

/* Bounds the queries that the driver holds for jgfx. */
#define MAX_PENDING 4096
#define CLOCKS_AGREE_WITHIN 1000000

struct pending_draw {
    GLuint queries[2];
    uint64_t first;
    uint32_t count;
    int64_t called; /* when the driver got the first */
};

/* One moment, on both clocks. */
struct clock_pair {
    int64_t cpu;
    GLint64 gpu; /* 0 if the driver does not tell it */
};

/* Results are collected before a context is let go, so a thread has those of one context only. */
static _Thread_local struct thread_timer {
    uint32_t context, epoch;
    enum draw_timer method;
    uint64_t counter_mask;
    struct bytes pending;
    bool is_armed, has_run, is_due, is_disjoint, ends_frames;
    int64_t clock; /* the start of the draw, and then its duration */
} timer __attribute__((tls_model("initial-exec")));

static _Atomic int contexts_holding_disjoint;

static void stamp(GLuint query) {
    (gl_is_desktop() ? gl.QueryCounter : gl.QueryCounterEXT)(query, GL_TIMESTAMP);
}

static size_t pending_count(void) {
    return timer.pending.size / sizeof(struct pending_draw);
}

static struct pending_draw *pending_at(size_t index) {
    return (struct pending_draw *)timer.pending.data + index;
}

/* Reading the flag clears it, so it is kept for the program's own next reading. */
static bool take_disjoint(void) {
    bool is_disjoint = !gl_is_desktop() && gl_integer(GL_GPU_DISJOINT_EXT);
    if (is_disjoint && !this_thread.context->holds_disjoint) {
        this_thread.context->holds_disjoint = true;
        contexts_holding_disjoint++;
    }
    return is_disjoint;
}

static bool is_plain_get(const struct call_info *info) {
    enum call_id id = info->canonical;
    return id == CALL_glGetIntegerv || id == CALL_glGetBooleanv || id == CALL_glGetFloatv ||
           id == CALL_glGetInteger64v || id == CALL_glGetInteger64vEXT;
}

bool draw_timer_watches(const struct call_info *info) {
    return contexts_holding_disjoint && is_plain_get(info);
}

/* The program's reading clears the flag too, so each side learns what the other has read. */
static void share_disjoint(const struct call *call) {
    const struct arg_info *arg = &call->info->args[1];
    union value flag = {0};
    memcpy(&flag, call->args[1].p, arg->element_size);
    timer.is_disjoint |= flag.u != 0;
    if (!this_thread.context->holds_disjoint)
        return;
    this_thread.context->holds_disjoint = false;
    contexts_holding_disjoint--;
    flag = arg->type == VALUE_FLOAT ? (union value){.f = 1} : (union value){.u = 1};
    memcpy(call->args[1].p, &flag, arg->element_size);
}

static void choose_method(void) {
    GLint bits = 0;
    if (gl_is_desktop() ? gl_has_extension("GL_ARB_timer_query")
                        : gl_has_extension("GL_EXT_disjoint_timer_query") && gl.QueryCounterEXT)
        gl.GetQueryiv(GL_TIMESTAMP_EXT, GL_QUERY_COUNTER_BITS_EXT, &bits);
    timer.counter_mask = bits > 0 && bits < 64 ? ((uint64_t)1 << bits) - 1 : UINT64_MAX;
    if (quirk_is_present(QUIRK_TIMERS_MISLEAD))
        timer.method = TIMER_CLOCK_FOR_SOFTWARE;
    else
        timer.method = bits > 0 ? TIMER_QUERIES : TIMER_CLOCK_FOR_LACK;
    timer.context = this_thread.context->id;
}

/* Only a thread's own calls can collect its results, so each call that may be its last before the
 * frame ends does. On the thread that ends frames, that is the end itself. */
static bool must_collect_before(const struct call *call) {
    switch (call->info->canonical) {
    case CALL_eglDestroyContext:
    case CALL_glFinish:
    case CALL_jgfxMark:
        return true;
    case CALL_glReadPixels:
    case CALL_glReadnPixels:
        return !timer.ends_frames || session.settings.frame_end == FRAME_END_READ_PIXELS;
    case CALL_glFlush:
        return !timer.ends_frames || session.settings.frame_end == FRAME_END_FLUSH;
    case CALL_glFenceSync:
    case CALL_eglCreateSync:
    case CALL_eglCreateSyncKHR:
        return !timer.ends_frames;
    default:
        return call->info->flags & (CALL_LETS_GO | (timer.ends_frames ? CALL_SWAP : CALL_WAITS));
    }
}

void draw_timer_note_frame_thread(void) {
    timer.ends_frames = session.settings.frame_end != FRAME_END_EXIT;
}

void draw_timer_wait_if_due(const struct call *call) {
    timer.is_due = pending_count() && this_thread.context &&
                   (pending_count() >= MAX_PENDING || must_collect_before(call));
    if (timer.is_due)
        call_times_await_gpu();
}

/* The GPU is idle, so it answers at once. Of a few tries, the quickest is the most exact. */
static struct clock_pair read_both_clocks(void) {
    struct clock_pair best = {0};
    int64_t quickest = INT64_MAX;
    for (int i = 0; i < 3; i++) {
        GLint64 gpu = 0;
        int64_t before = clock_ask();
        gl.GetInteger64v(GL_TIMESTAMP_EXT, &gpu);
        int64_t taken = clock_ask() - before;
        if (taken < quickest)
            best = (struct clock_pair){before + taken / 2, gpu};
        quickest = taken < quickest ? taken : quickest;
    }
    return gl_take_error() ? (struct clock_pair){0} : best;
}

/* A start that lies well before the draw's call comes from clocks that do not agree. */
static void write_start(const struct pending_draw *draw, GLuint64 stamp, struct clock_pair now) {
    uint64_t ago = ((uint64_t)now.gpu - stamp) & timer.counter_mask;
    if (now.gpu && ago <= (uint64_t)(now.cpu - draw->called) + CLOCKS_AGREE_WITHIN)
        stream_put_event(
            &(struct event){EVENT_DRAW_START, draw->called, .end = now.cpu - (int64_t)ago});
}

static void write_result(const struct pending_draw *draw, struct clock_pair now) {
    GLuint64 stamps[2] = {0};
    for (int i = 0; i < 2 && !timer.is_disjoint; i++)
        stamps[i] = query_wide_result(draw->queries[i]);
    if (!draw->count || gl_take_error())
        return;
    emit_jgfxDrawTime(stream_distance(draw->first), draw->count,
                      timer.is_disjoint ? TIMER_DISJOINT : TIMER_QUERIES,
                      (stamps[1] - stamps[0]) & timer.counter_mask);
    if (!timer.is_disjoint)
        write_start(draw, stamps[0], now);
}

void draw_timer_collect(void) {
    timer.is_armed = timer.has_run = false;
    bool is_reachable = this_thread.context && this_thread.context->id == timer.context;
    /* Another thread may have ended the range that these belong to. */
    bool is_wanted = timer.epoch == session.epoch;
    if (!pending_count() || (is_reachable && is_wanted && !timer.is_due))
        return;
    if (is_reachable) {
        quiet_begin();
        struct clock_pair now = read_both_clocks();
        timer.is_disjoint |= take_disjoint();
        for (size_t i = 0; i < pending_count(); i++) {
            if (is_wanted)
                write_result(pending_at(i), now);
            gl.DeleteQueries(2, pending_at(i)->queries);
        }
        quiet_end();
    }
    bytes_finish(&timer.pending);
    timer.is_due = false;
}

static bool add_queries(void) {
    /* What made the timers disjoint before the first draw does not spoil its time. */
    if (!pending_count()) {
        take_disjoint();
        timer.is_disjoint = false;
        timer.epoch = session.epoch;
    }
    struct pending_draw *draw = bytes_extend(&timer.pending, sizeof *draw);
    if (!draw)
        return false;
    *draw = (struct pending_draw){0};
    gl.GenQueries(2, draw->queries);
    return !gl_take_error();
}

void draw_timer_arm(void) {
    quiet_begin();
    if (timer.context != this_thread.context->id)
        choose_method();
    timer.is_armed = timer.method != TIMER_QUERIES || add_queries();
    quiet_end();
}

void draw_timer_start(void) {
    if (!timer.is_armed)
        return;
    if (timer.method == TIMER_QUERIES) {
        stamp(pending_at(pending_count() - 1)->queries[0]);
    } else {
        call_times_await_gpu();
        timer.clock = clock_ask();
    }
}

void draw_timer_stop(struct call *call) {
    if (timer.is_armed && timer.method == TIMER_QUERIES) {
        stamp(pending_at(pending_count() - 1)->queries[1]);
    } else if (timer.is_armed) {
        call_times_await_gpu();
        timer.clock = clock_ask() - timer.clock;
    } else if (this_thread.context && is_plain_get(call->info) &&
               call->args[0].u == GL_GPU_DISJOINT_EXT && call->args[1].p) {
        share_disjoint(call);
    }
    timer.has_run = timer.is_armed;
    timer.is_armed = false;
}

void draw_timer_record(uint64_t first, uint32_t count, bool is_multi_draw) {
    if (!timer.has_run)
        return;
    if (timer.method != TIMER_QUERIES) {
        emit_jgfxDrawTime(stream_distance(first), count, timer.method, (GLuint64)timer.clock);
        return;
    }
    pending_at(pending_count() - 1)->first = first;
    pending_at(pending_count() - 1)->count = count;
    /* The single draws of a multi-draw are recorded at its end. */
    pending_at(pending_count() - 1)->called = call_times_latest(is_multi_draw);
}
