#include "interposer/common/session.h"
#include "emit.h"
#include "interposer/entry/dispatch.h"
#include "interposer/record/flight.h"
#include "interposer/entry/loader.h"
#include "interposer/common/quiet.h"
#include "interposer/record/recorder.h"
#include "interposer/common/stream.h"
#include "interposer/track/tracker.h"
#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct session session;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct channel *attached; /* also in a process that takes no part */
static uint32_t range_index, ends_seen[FRAME_END_COUNT];
static _Atomic uint32_t program_wants_frames;
static _Atomic bool awaits_error;
static _Atomic bool has_swapped;
static bool is_owner;

void session_lock(void) {
    pthread_mutex_lock(&lock);
}

void session_unlock(void) {
    pthread_mutex_unlock(&lock);
}

static void leave_in_child(void) {
    pthread_mutex_init(&lock, NULL);
    if (is_owner) {
        session.channel = NULL;
        session.is_recording = is_owner = false;
    }
}

static bool is_wanted_process(const char *wanted) {
    char path[4096] = "";
    if (!*wanted || strcmp(wanted, program_invocation_short_name) == 0)
        return true;
    const char *slash =
        readlink("/proc/self/exe", path, sizeof path - 1) > 0 ? strrchr(path, '/') : NULL;
    return slash && strcmp(wanted, slash + 1) == 0;
}

/* Read at start-up, because a program may clear its environment before it uses GL. */
static int channel_id = -1;

__attribute__((constructor)) static void find_channel(void) {
    const char *text = channel_id < 0 ? getenv(CHANNEL_VARIABLE) : NULL;
    if (text)
        channel_id = (int)strtol(text, NULL, 10);
}

int session_channel_id(void) {
    find_channel(); /* another library's constructor may run before jgfx's */
    return channel_id;
}

static void attach_once(void) {
    struct channel *channel = attached = channel_attach(session_channel_id());
    if (!channel || !is_wanted_process(channel->settings.process))
        return;
    session.settings = channel->settings;
    awaits_error = session.settings.on_error;
    dispatch_init();
    pthread_atfork(NULL, NULL, leave_in_child);
    session.channel = channel;
}

void session_attach(bool uses_egl) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, attach_once);
    if (uses_egl && attached && !(attached->sightings & SAW_EGL))
        attached->sightings |= session.channel ? SAW_EGL : SAW_OTHER_PROCESS;
}

void session_note(enum sighting sighting) {
    session_attach(false);
    if (attached)
        attached->sightings |= sighting;
}

void session_report_obstacle(enum obstacle obstacle, const char *program) {
    session_attach(false);
    if (session.channel)
        channel_report_obstacle(attached, obstacle, program);
}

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
bool session_watches(const struct call_info *info) {
    enum frame_end end = kind_of_end(info);
    return end == session.settings.frame_end || (info->id == CALL_glGetError && awaits_error) ||
           (end != FRAME_END_COUNT && (!has_swapped || awaits_error));
}

enum frame_end session_frame_end_of(const struct call *call) {
    enum frame_end end = this_thread.context ? kind_of_end(call->info) : FRAME_END_COUNT;
    if (end == FRAME_END_MARK && session.settings.may_take_marks && !has_swapped)
        attached->settings.frame_end = session.settings.frame_end = end;
    if (end != FRAME_END_SWAP)
        return end;
    if (!this_thread.draw || this_thread.draw->handle != call->args[1].p)
        return FRAME_END_COUNT;
    if (session.settings.surface && session.settings.surface != this_thread.draw->id) {
        session_note(SAW_OTHER_SURFACE);
        return FRAME_END_COUNT;
    }
    return end;
}

void session_abandon(enum sighting why) {
    if (!session.channel)
        return;
    attached->sightings |= why;
    session.is_recording = false;
    session.channel = NULL;
    channel_ring_doorbell(attached);
}

static bool is_triggered(void) {
    return session.settings.frames_per_trigger;
}

static bool is_in_flight(void) {
    return session.settings.last_frames;
}

void session_trigger(enum trigger trigger, uint32_t frames) {
    session_attach(false);
    if (!session.channel || !is_triggered())
        return;
    if (trigger == TRIGGER_PROGRAM)
        program_wants_frames = frames < TRIGGER_MAX_FRAMES ? frames : TRIGGER_MAX_FRAMES;
    attached->trigger = trigger;
}

void session_note_error(GLenum error) {
    if (!awaits_error || !atomic_exchange(&awaits_error, false))
        return;
    attached->error_frame = session.frame;
    attached->first_error = error;
    session_trigger(TRIGGER_GL_ERROR, 0);
}

/* A program that never asks for its errors has them still waiting in the driver. */
static void look_for_error(void) {
    if (awaits_error && session.channel && this_thread.context)
        quiet_collect_error();
}

/* Only one process writes to the ring. */
static bool become_owner(void) {
    uint32_t nobody = 0;
    is_owner = is_owner ||
               atomic_compare_exchange_strong(&attached->owner_pid, &nobody, (uint32_t)getpid());
    if (!is_owner)
        session_abandon(0);
    return is_owner;
}

static enum trigger take_trigger(void) {
    enum trigger trigger =
        is_in_flight() ? TRIGGER_NONE : atomic_exchange(&attached->trigger, TRIGGER_NONE);
    uint32_t count = is_in_flight() ? flight_segment_length()
                     : trigger == TRIGGER_PROGRAM && program_wants_frames
                         ? program_wants_frames
                         : session.settings.frames_per_trigger;
    session.settings.frames = (struct frame_list){{{session.frame, session.frame + count - 1}}, 1};
    return trigger;
}

/* Under --last frame 0 is left out: it holds the program's loading, and a helper process that only
 * probes GL must not become the owner. */
static bool range_is_due(void) {
    if (is_in_flight())
        return session.channel && session.frame;
    return session.channel &&
           (is_triggered() ? attached->trigger != TRIGGER_NONE
                           : session.frame == session.settings.frames.ranges[range_index].first);
}

static void begin_range(void) {
    if (!become_owner())
        return;
    if (!range_index) {
        enum trigger trigger = is_triggered() ? take_trigger() : TRIGGER_NONE;
        session.capture_count++;
        stream_begin(trigger, session.settings.frames.ranges[0].first,
                     session.settings.frames.ranges[0].last);
    }
    loader_load_gl();
    session.epoch++;
    session.is_recording = session.channel != NULL;
    dispatch_reroute(0);
    channel_ring_doorbell(attached);
    emit_jgfxRange(session.frame);
    emit_jgfxFrame(session.frame);
    recorder_begin_range();
}

static void finish_capture(enum trigger saves_for) {
    stream_end(saves_for);
    range_index = 0;
    bool stops = session.settings.exit_after && (saves_for || !is_in_flight());
    if ((session.settings.repeats || is_in_flight()) && !stops) {
        channel_ring_doorbell(attached);
        return;
    }
    attached->is_finished = true;
    session_abandon(0);
    if (session.settings.exit_after) {
        /* exit() would run the program's handlers in the middle of its swap. */
        fflush(stdout);
        _exit(0);
    }
}

void session_begin_if_due(const struct call *call) {
    if (call->info->id == CALL_eglMakeCurrent || call->info->id == CALL_eglReleaseThread)
        look_for_error();
    if (call->info->id == CALL_eglCreateContext && !session.epoch && !session.frame &&
        range_is_due() && REAL_EGL(QueryAPI)() == EGL_OPENGL_ES_API)
        begin_range();
}

static void advance_frame(void) {
    const struct frame_list *frames = &session.settings.frames;
    if (session.is_recording)
        emit_jgfxFrameEnd(session.frame);
    enum trigger saves_for = TRIGGER_NONE;
    if (session.is_recording &&
        (is_in_flight() ? flight_end_frame(attached, &saves_for)
                        : session.frame == frames->ranges[range_index].last)) {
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

void session_count_frame_end(const struct call *call, enum frame_end end) {
    if (!session.channel || end == FRAME_END_COUNT || (end == FRAME_END_SWAP && !call->result.u))
        return;
    if (end == FRAME_END_SWAP)
        has_swapped = true;
    look_for_error();
    if (end == session.settings.frame_end && !ends_seen[end])
        attached->drawing_pid = (uint32_t)getpid();
    if (++ends_seen[end] > attached->ends_seen[end])
        attached->ends_seen[end] = ends_seen[end];
    if (end == session.settings.frame_end)
        advance_frame();
}

/* The driver may be half torn down by now, so this makes no GL call. */
__attribute__((destructor)) static void end_frame_at_exit(void) {
    if (is_owner)
        attached->has_exited = true;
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
