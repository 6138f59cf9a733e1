#include "interposer/record/frames.h"
#include "emit.h"
#include "interposer/common/loader.h"
#include "interposer/common/quiet.h"
#include "interposer/common/routes.h"
#include "interposer/common/session.h"
#include "interposer/common/stalls.h"
#include "interposer/common/stream.h"
#include "interposer/measure/call_times.h"
#include "interposer/measure/frame_times.h"
#include "interposer/pipeline/pipeline.h"
#include "interposer/record/flight.h"
#include "interposer/record/recorder.h"
#include "interposer/save/readback.h"
#include "interposer/track/tracker.h"
#include "interposer/window_system/window_system.h"
#include <stdio.h>
#include <unistd.h>

static uint32_t range_index, ends_seen[FRAME_END_COUNT];
static _Atomic bool has_swapped;

static enum frame_end kind_of_end(const struct call_info *info) {
    switch (info->canonical) {
    case CALL_glFinish:
        return FRAME_END_FINISH;
    case CALL_glFlush:
        return FRAME_END_FLUSH;
    case CALL_glReadPixels:
    case CALL_glReadnPixels:
        return FRAME_END_READ_PIXELS;
    case CALL_jgfxMark:
        return FRAME_END_MARK;
    default:
        return info->flags & CALL_SWAP ? FRAME_END_SWAP : FRAME_END_COUNT;
    }
}

/* Until a swap is seen the other ends are counted too, to suggest one if none ever comes. They are
 * also where errors are looked for on threads that do not swap. */
bool frames_watch(const struct call_info *info) {
    enum frame_end end = kind_of_end(info);
    return end == session.settings.frame_end ||
           (info->id == CALL_glGetError && session.awaits_error) ||
           (end != FRAME_END_COUNT && (!has_swapped || session.awaits_error));
}

/* A window with one buffer shows what is drawn once that is flushed, and has nothing to swap. */
static bool draws_to_single_buffer(void) {
    const struct surface *surface = this_thread.draw;
    return surface && surface->x_window && profile_is_desktop(this_thread.context->kind.profile) &&
           !gl_integer(GL_DRAW_FRAMEBUFFER_BINDING) && !gl_integer(GL_DOUBLEBUFFER);
}

/* Where no end was named, marks or a single buffer's flushes count if they come before any swap. A
 * flush takes over from glFinish, and a swap from both. */
static bool takes_over(enum frame_end end) {
    enum frame_end current = session.settings.frame_end;
    if (!session.settings.may_take_marks || has_swapped || end == current ||
        current == FRAME_END_MARK)
        return false;
    if (end == FRAME_END_FLUSH || (end == FRAME_END_FINISH && current == FRAME_END_SWAP))
        return draws_to_single_buffer();
    return end == FRAME_END_MARK || end == FRAME_END_SWAP;
}

enum frame_end frames_end_of(const struct call *call) {
    enum frame_end end = this_thread.context ? kind_of_end(call->info) : FRAME_END_COUNT;
    if (takes_over(end)) {
        session.attached->settings.frame_end = session.settings.frame_end = end;
        /* That count is what jgfx-capture gives as the number of frames. */
        ends_seen[end] = session.frame;
    }
    if (!(call->info->flags & CALL_SWAP))
        return end;
    if (!surface_has_name(this_thread.draw, call->args[1].p)) {
        session_note(SAW_UNBOUND_SWAP);
        return FRAME_END_COUNT;
    }
    if (session.settings.surface && session.settings.surface != this_thread.draw->id) {
        session_note(SAW_OTHER_SURFACE);
        return FRAME_END_COUNT;
    }
    return end;
}

static bool is_triggered(void) {
    return session.settings.frames_per_trigger;
}

static bool is_in_flight(void) {
    return session.settings.last_frames;
}

/* A program that never asks for its errors has them still waiting in the driver. */
static void look_for_error(void) {
    if (session.awaits_error && session.channel && this_thread.context)
        quiet_collect_error();
}

/* Only one process writes to the ring. */
static bool become_owner(void) {
    uint32_t nobody = 0;
    session.is_owner =
        session.is_owner ||
        atomic_compare_exchange_strong(&session.attached->owner_pid, &nobody, (uint32_t)getpid());
    if (!session.is_owner)
        session_abandon(0);
    return session.is_owner;
}

static enum trigger take_trigger(void) {
    enum trigger trigger =
        is_in_flight() ? TRIGGER_NONE : atomic_exchange(&session.attached->trigger, TRIGGER_NONE);
    uint32_t count = is_in_flight() ? flight_segment_length()
                     : trigger == TRIGGER_PROGRAM && session.program_wants_frames
                         ? session.program_wants_frames
                         : session.settings.frames_per_trigger;
    session.settings.frames = (struct frame_list){{{session.frame, session.frame + count - 1}}, 1};
    return trigger;
}

/* Under --last frame 0 is left out: it holds the program's loading, and a helper process that only
 * probes GL must not become the owner. */
static bool range_is_due(void) {
    if (is_in_flight())
        return session.channel && session.frame;
    return session.channel && !session.settings.frame_times &&
           (is_triggered() ? session.attached->trigger != TRIGGER_NONE
                           : session.frame == session.settings.frames.ranges[range_index].first);
}

static void begin_range(void) {
    if (!become_owner())
        return;
    frame_times_record();
    if (!range_index) {
        enum trigger trigger = is_triggered() ? take_trigger() : TRIGGER_NONE;
        session.capture_count++;
        stream_begin(trigger, session.settings.frames.ranges[0].first,
                     session.settings.frames.ranges[0].last);
    }
    loader_load_gl();
    stalls_take((uint32_t[STALL_KIND_COUNT]){0});
    session.epoch++;
    session.is_recording = session.channel != NULL;
    routes_reset(0);
    channel_ring_doorbell(session.attached);
    emit_jgfxRange(session.frame);
    emit_jgfxFrame(session.frame);
    recorder_begin_range();
    pipeline_begin_range();
}

static void finish_capture(enum trigger saves_for) {
    stream_end(saves_for);
    range_index = 0;
    bool stops = session.settings.exit_after && (saves_for || !is_in_flight());
    if ((session.settings.repeats || is_in_flight()) && !stops) {
        channel_ring_doorbell(session.attached);
        return;
    }
    session.attached->is_finished = true;
    session_abandon(0);
    if (session.settings.exit_after) {
        /* exit() would run the program's handlers in the middle of its swap. */
        fflush(stdout);
        _exit(0);
    }
}

void frames_begin_if_due(const struct call *call) {
    if (call->info->flags & CALL_LETS_GO)
        look_for_error();
    if (call->info->flags & CALL_WINDOW_SYSTEM && !session.epoch && !session.frame &&
        range_is_due() && window_system_of(call)->makes_context(call))
        begin_range();
}

/* As under --last, a helper process that ends one frame does not become the owner. */
static void record_time_alone(void) {
    if (!session.frame || !become_owner())
        return;
    if (!session.capture_count) {
        session.capture_count++;
        stream_begin(TRIGGER_NONE, 0, 0);
        channel_ring_doorbell(session.attached);
    }
    frame_times_record();
}

static void advance_frame(void) {
    const struct frame_list *frames = &session.settings.frames;
    if (!session.frame && settings_record_later(&session.settings))
        channel_touch_ring(session.attached);
    readbacks_note_frame_thread();
    int64_t time = frame_times_end();
    if (session.settings.frame_times)
        record_time_alone();
    if (session.is_recording)
        emit_jgfxFrameEnd(session.frame);
    enum trigger saves_for = TRIGGER_NONE;
    bool ends_range = session.is_recording &&
                      (is_in_flight() ? flight_end_frame(session.attached, time, &saves_for)
                                      : session.frame == frames->ranges[range_index].last);
    if (ends_range)
        readbacks_end(call_times_wait_in);
    if (session.is_recording)
        frame_times_record_latest();
    if (session.is_recording)
        pipeline_end_frame(saves_for, !ends_range || is_in_flight());
    if (ends_range) {
        session.is_recording = false;
        tracker_forget_range();
        if (++range_index == frames->count)
            finish_capture(saves_for);
    }
    session.frame++;
    if (session.is_recording)
        emit_jgfxFrame(session.frame);
    else if (range_is_due())
        begin_range();
}

void frames_count_end(const struct call *call, enum frame_end end) {
    if (!session.channel || end == FRAME_END_COUNT ||
        (end == FRAME_END_SWAP && !window_system_of(call)->swap_succeeded(call)))
        return;
    if (end == FRAME_END_SWAP)
        has_swapped = true;
    look_for_error();
    if (end == session.settings.frame_end && !ends_seen[end])
        session.attached->drawing_pid = (uint32_t)getpid();
    if (++ends_seen[end] > session.attached->ends_seen[end])
        session.attached->ends_seen[end] = ends_seen[end];
    if (end == session.settings.frame_end)
        advance_frame();
}

/* The driver may be half torn down by now, so this makes no GL call. */
__attribute__((destructor)) static void end_frame_at_exit(void) {
    if (session.is_owner)
        session.attached->has_exited = true;
    if (!session.is_recording || session.settings.frame_end != FRAME_END_EXIT || this_thread.depth)
        return;
    session_lock();
    if (session.is_recording) {
        recorder_present_at_exit();
        emit_jgfxFrameEnd(session.frame);
        session.settings.exit_after = false;
        finish_capture(TRIGGER_NONE);
    }
    session_unlock();
}
