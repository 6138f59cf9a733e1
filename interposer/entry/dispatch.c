#include "interposer/entry/dispatch.h"
#include "interposer/entry/hiding.h"
#include "interposer/entry/loader.h"
#include "interposer/track/query_excess.h"
#include "interposer/measure/draw_timer.h"
#include "interposer/measure/measure.h"
#include "interposer/common/quiet.h"
#include "interposer/record/recorder.h"
#include "interposer/save/save.h"
#include "interposer/common/session.h"
#include "interposer/record/unsupported.h"
#include "interposer/track/attachments.h"
#include "interposer/track/feedback.h"
#include "interposer/track/tracker.h"

static const struct hook *hooks[CALL_COUNT];
/* The driver's function for each call that recorder_record_plain may take,
 * once it has been made. */
static _Atomic api_function plain_functions[CALL_COUNT];
static _Atomic bool has_debug_callback;

static void note_debug_callback(struct call *call) {
    if (call->args[0].p)
        has_debug_callback = true;
}

static const struct hook debug_hooks[] = {
    {CALL_glDebugMessageCallback, .before = note_debug_callback}, {0}};

void dispatch_init(void) {
    const struct hook *const tables[] = {
        egl_hooks,   object_hooks, attachment_hooks, program_hooks, feedback_hooks, outside_hooks,
        query_hooks, debug_hooks,  condition_hooks,  type_hooks,    map_hooks};
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        for (const struct hook *hook = tables[i]; hook->before || hook->after; hook++)
            hooks[hook->id] = hook;
    }
}

void dispatch_reroute(uint32_t flags) {
    for (size_t id = 0; id < CALL_COUNT; id++) {
        if (!flags || call_table[id].flags & flags)
            dispatch_targets[id] = dispatch_wrappers[id];
    }
}

static void invoke(struct call *call) {
    api_function real = loader_real(call->info->id);
    if (real && this_thread.context && hiding_watches(call->info))
        hiding_invoke(real, call);
    else if (real)
        measure_invoke(real, call);
    if (call->info->id == CALL_glGetError && this_thread.context)
        call->result.u = quiet_program_error((GLenum)call->result.u);
    else if (call->info->flags & CALL_EGL)
        tracker_merge_egl_error(call);
}

static const struct hook *hook_for(const struct call *call) {
    /* GL calls on a desktop or GLX context, or on none, are not jgfx's business. */
    if (!(call->info->flags & CALL_EGL) && !this_thread.context)
        return NULL;
    return hooks[call->info->canonical];
}

static void invoke_unlocked(struct call *call) {
    session_unlock();
    invoke(call);
    session_lock();
}

GLenum dispatch_invoke_locked(struct call *call) {
    const struct hook *hook = hook_for(call);
    bool is_gl = !(call->info->flags & CALL_EGL) && this_thread.context;
    bool counts_vertices = is_gl && call->info->flags & (CALL_DRAW | CALL_MULTI_DRAW) &&
                           this_thread.context->feedbacks.count;
    bool checks_error =
        is_gl && (session.is_recording || counts_vertices || (hook && hook->needs_success));
    if (hook && hook->before)
        hook->before(call);
    if (checks_error && !session.is_recording)
        quiet_collect_error();
    /* The driver may wait for the program's other threads, or call back into the program, so the
     * lock is let go. A call is written before it is made, which keeps every order that the program
     * relies on. The exception is making a name, which must not overtake that name's deletion. */
    if (session.is_recording && call->info->flags & CALL_CREATES)
        invoke(call);
    else
        invoke_unlocked(call);
    GLenum error = checks_error ? quiet_collect_error() : GL_NO_ERROR;
    if (hook && hook->after && !error)
        hook->after(call);
    if (counts_vertices && !error)
        feedback_count_draw(call);
    return error;
}

static bool is_watched(const struct call_info *info) {
    if (hiding_watches(info))
        return true;
    if (info->id == CALL_glGetError && session.channel && session_watches(info))
        return true;
    /* Contexts are followed after the capture too, while jgfx holds something of theirs. */
    if (info->id == CALL_glGetError || (info->flags & CALL_EGL && !session.channel))
        return quiet_holds_errors() ||
               (info->flags & CALL_EGL && (attachments_keep_any() || query_excess_exists()));
    if (info->flags & (CALL_DRAW | CALL_MULTI_DRAW) && session.channel &&
        feedback_is_active_anywhere())
        return true;
    if (draw_timer_watches(info))
        return true;
    if (hooks[info->canonical] && hooks[info->canonical]->is_needed)
        return hooks[info->canonical]->is_needed();
    /* Kept renderbuffers must stay hidden after the capture too. */
    if (hooks[info->canonical] && attachments_keep_any())
        return true;
    return session.channel && (session.is_recording || info->flags & CALL_EGL ||
                               hooks[info->canonical] || session_watches(info));
}

/* From now on the call costs one jump. The second look catches a reroute on another thread. */
static void bypass(const struct call_info *info) {
    api_function real = loader_real(info->id);
    if (!real)
        return;
    if (!this_thread.context && !(info->flags & CALL_EGL) && loader_glx_is_current())
        session_note(SAW_GLX);
    if (this_thread.context)
        unsupported_note_call(info);
    dispatch_targets[info->id] = real;
    if (session.is_recording || is_watched(info))
        dispatch_targets[info->id] = dispatch_wrappers[info->id];
}

static bool is_plain(const struct call_info *info) {
    bool is_draw = info->flags == (CALL_DRAW | CALL_READS_BUFFERS | CALL_USES_FRAMEBUFFER) &&
                   !session.settings.reference_draws && !session.settings.reread;
    const struct hook *hook = hooks[info->canonical];
    return (info->flags == CALL_PLAIN || is_draw) && (!hook || hook->is_needed) &&
           !session.settings.stacks && !session.settings.gpu_times;
}

/* A debug callback could wait for a thread that waits for the lock. */
static bool record_plain(struct call *call) {
    api_function real =
        atomic_load_explicit(&plain_functions[call->info->id], memory_order_relaxed);
    const struct hook *hook = hooks[call->info->canonical];
    return real && session.is_recording && this_thread.context && !has_debug_callback &&
           (!hook || !hook->is_needed()) && recorder_record_plain(real, call);
}

static void dispatch_locked(struct call *call) {
    if (session.is_recording) {
        measure_enter(call);
        if (is_plain(call->info))
            plain_functions[call->info->id] = loader_real(call->info->id);
        save_query_surfaces(call);
    }
    session_lock();
    session_begin_if_due(call);
    if (session.is_recording) {
        recorder_record(call);
    } else {
        enum frame_end end = session_frame_end_of(call);
        dispatch_invoke_locked(call);
        session_count_frame_end(call, end);
    }
    session_unlock();
}

static void dispatch_watched(struct call *call) {
    const struct hook *hook = hook_for(call);
    if (hook && hook->is_local) {
        if (hook->before)
            hook->before(call);
        invoke(call);
        hook->after(call);
    } else if (hook || call->info->flags & (CALL_DRAW | CALL_MULTI_DRAW) ||
               session_frame_end_of(call) != FRAME_END_COUNT) {
        dispatch_locked(call);
    } else {
        invoke(call);
    }
}

void dispatch_call(struct call *call) {
    call->result.u = 0;
    /* The driver, or a layer under jgfx, is calling itself. */
    if (this_thread.depth) {
        api_function real = loader_real(call->info->id);
        if (real)
            call->info->invoke(real, call);
        return;
    }
    this_thread.depth++;
    if (record_plain(call)) {
        this_thread.depth--;
        return;
    }
    session_attach(call->info->flags & CALL_EGL);
    if (call->info->flags & CALL_GLX_LOOKUP) {
        invoke(call);
        call->result.p = (void *)loader_substitute(call->args[0].p, (api_function)call->result.p);
    } else if (session.is_recording) {
        dispatch_locked(call);
    } else if (is_watched(call->info)) {
        dispatch_watched(call);
    } else {
        bypass(call->info);
        invoke(call);
    }
    this_thread.depth--;
}
