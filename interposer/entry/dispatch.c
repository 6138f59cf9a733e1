#include "interposer/entry/dispatch.h"
#include "interposer/common/loader.h"
#include "interposer/common/quiet.h"
#include "interposer/common/session.h"
#include "interposer/entry/redirect.h"
#include "interposer/immediate/immediate.h"
#include "interposer/measure/draw_timer.h"
#include "interposer/measure/measure.h"
#include "interposer/pipeline/pipeline.h"
#include "interposer/record/frames.h"
#include "interposer/record/hiding.h"
#include "interposer/record/invoke.h"
#include "interposer/record/named.h"
#include "interposer/record/recorder.h"
#include "interposer/record/unsupported.h"
#include "interposer/save/save.h"
#include "interposer/track/attachments.h"
#include "interposer/track/feedback.h"
#include "interposer/track/query_excess.h"
#include <pthread.h>

/* The driver's function for each call that recorder_record_plain may take,
 * once it has been made. */
static _Atomic api_function plain_functions[CALL_COUNT];

static bool is_watched(const struct call_info *info) {
    info = named_twin_or_self(info);
    if (hiding_watches(info))
        return true;
    if (info->id == CALL_glGetError && session.channel && frames_watch(info))
        return true;
    /* Contexts are followed after the capture too, while jgfx holds something of theirs. */
    if (info->id == CALL_glGetError || (info->flags & CALL_WINDOW_SYSTEM && !session.channel))
        return quiet_holds_errors() || (info->flags & CALL_WINDOW_SYSTEM &&
                                        (attachments_keep_any() || query_excess_exists()));
    if (info->flags & (CALL_DRAW | CALL_MULTI_DRAW) && session.channel &&
        feedback_is_active_anywhere())
        return true;
    if (draw_timer_watches(info))
        return true;
    if (invoke_hooks[info->canonical] && invoke_hooks[info->canonical]->is_needed)
        return invoke_hooks[info->canonical]->is_needed();
    /* Kept renderbuffers must stay hidden after the capture too. */
    if (invoke_hooks[info->canonical] && attachments_keep_any())
        return true;
    return session.channel && (session.is_recording || info->flags & CALL_EGL ||
                               invoke_hooks[info->canonical] || frames_watch(info));
}

static bool is_wanted(const struct call_info *info) {
    return session.is_recording || immediate_watches(info) || is_watched(info);
}

/* Makes the call, which from now on costs one jump. */
static void bypass(struct call *call) {
    api_function real = loader_real(call->info->id), target = immediate_short_cut(call->info, real);
    if (real && this_thread.context)
        unsupported_note_call(call->info);
    if (real)
        routes_bypass(call->info, target, is_wanted);
    if (target != real)
        call->info->invoke(target, call);
    else
        invoke_call(call);
}

/* Only the long way looks for an indirect draw's command in the program's memory. */
static bool may_read_command(const struct call_info *info) {
    return this_thread.context && this_thread.context->kind.profile == PROFILE_COMPATIBILITY &&
           call_arg_index(info, "indirect") >= 0;
}

static bool is_plain(const struct call_info *info) {
    uint32_t flags = info->flags & ~(CALL_IN_BLOCK | CALL_UNLISTED);
    bool is_draw = flags == (CALL_DRAW | CALL_READS_BUFFERS | CALL_USES_FRAMEBUFFER) &&
                   !session.settings.reference_draws && !session.settings.reread &&
                   !may_read_command(info);
    const struct hook *hook = invoke_hooks[info->canonical];
    return (flags == CALL_PLAIN || is_draw) && (!hook || hook->is_needed) &&
           !session.settings.stacks && !session.settings.gpu_times;
}

/* A debug callback could wait for a thread that waits for the lock. */
static bool record_plain(struct call *call) {
    api_function real =
        atomic_load_explicit(&plain_functions[call->info->id], memory_order_relaxed);
    const struct hook *hook = invoke_hooks[call->info->canonical];
    return real && session.is_recording && this_thread.context && !invoke_may_call_back &&
           (!hook || !hook->is_needed()) && recorder_record_plain(real, call);
}

static void run_locked(struct call *call) {
    if (session.is_recording) {
        recorder_record(call);
    } else {
        enum frame_end end = frames_end_of(call);
        invoke_with_hooks(call);
        frames_count_end(call, end);
    }
}

static bool is_named(const struct call *call) {
    return named_calls[call->info->id].is_named && this_thread.context &&
           loader_real(call->info->id);
}

static void dispatch_locked(struct call *call) {
    if (session.is_recording) {
        measure_enter(call);
        if (is_plain(call->info))
            plain_functions[call->info->id] = loader_real(call->info->id);
        save_query_surfaces(call);
    }
    session_lock();
    recorder_make_way(call);
    frames_begin_if_due(call);
    if (is_named(call))
        named_run(call, run_locked);
    else
        run_locked(call);
    session_unlock();
}

static void dispatch_watched(struct call *call) {
    const struct hook *hook = invoke_hook_for(call);
    if (hook && hook->is_local) {
        if (hook->before)
            hook->before(call);
        invoke_call(call);
        hook->after(call);
    } else if (hook || is_named(call) || call->info->flags & (CALL_DRAW | CALL_MULTI_DRAW) ||
               frames_end_of(call) != FRAME_END_COUNT) {
        dispatch_locked(call);
    } else {
        invoke_call(call);
    }
}

static void dispatch_wanted(struct call *call) {
    (session.is_recording ? dispatch_locked : dispatch_watched)(call);
}

static void join_session(void) {
    session_attach();
    if (session.channel)
        invoke_init();
    for (size_t i = 0; i < driver_library_count; i++) {
        if (driver_libraries[i].is_preloaded)
            session_report_obstacle(OBSTACLE_BEHIND, driver_libraries[i].path);
    }
}

/* GLVND answers such a question with a function that does nothing. */
static bool asks_other_window_system(const struct call *lookup) {
    const struct call_info *asked = lookup->args[0].p ? call_find(lookup->args[0].p) : NULL;
    return asked && asked->flags & CALL_WINDOW_SYSTEM & ~lookup->info->flags;
}

void dispatch_call(struct call *call) {
    static pthread_once_t joined = PTHREAD_ONCE_INIT;
    call->result.u = 0;
    /* The driver, or a layer under jgfx, is calling itself. */
    if (this_thread.depth) {
        api_function real = loader_real(call->info->id);
        if (real)
            call->info->invoke(real, call);
        return;
    }
    this_thread.depth++;
    if (immediate_is_busy() ? immediate_compile_quickly(call) : record_plain(call)) {
        this_thread.depth--;
        return;
    }
    pthread_once(&joined, join_session);
    /* Under GLVND, what GLX looks up works on an EGL context too, and programs use it so. */
    bool is_glx_lookup = call->info->flags & CALL_LOOKUP && call->info->flags & CALL_GLX;
    if (call->info->flags & CALL_WINDOW_SYSTEM && !is_glx_lookup) {
        session_note_window_system();
        pipeline_start();
    }
    if (is_glx_lookup)
        invoke_call(call);
    else if (is_wanted(call->info))
        immediate_dispatch(call, dispatch_wanted);
    else
        bypass(call);
    if (call->info->flags & CALL_LOOKUP && !asks_other_window_system(call))
        call->result.p = (void *)redirect_function(call->args[0].p, (api_function)call->result.p);
    this_thread.depth--;
}
