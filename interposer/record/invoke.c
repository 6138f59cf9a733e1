#include "interposer/record/invoke.h"
#include "core/api/effects.h"
#include "interposer/common/loader.h"
#include "interposer/common/quiet.h"
#include "interposer/common/session.h"
#include "interposer/measure/measure.h"
#include "interposer/record/hiding.h"
#include "interposer/track/feedback.h"
#include "interposer/track/named_strings.h"
#include "interposer/track/programs.h"

const struct hook *invoke_hooks[CALL_COUNT];
_Atomic bool invoke_may_call_back;
_Thread_local struct stand_in *invoke_stand_in;

static void note_debug_callback(struct call *call) {
    if (call->args[0].p)
        invoke_may_call_back = true;
}

static const struct hook debug_hooks[] = {
    {CALL_glDebugMessageCallback, .before = note_debug_callback}, {0}};

static void install(const struct hook *hook) {
    if (!hook->pieces)
        invoke_hooks[hook->id] = hook;
    for (size_t id = 0; hook->pieces && id < CALL_COUNT; id++) {
        if (call_changes(&call_table[id], hook->pieces))
            invoke_hooks[id] = hook;
    }
}

void invoke_init(void) {
    const struct hook *const tables[] = {
        egl_hooks,      glx_hooks,     object_hooks,       attachment_hooks,    program_hooks,
        feedback_hooks, outside_hooks, query_hooks,        debug_hooks,         condition_hooks,
        type_hooks,     map_hooks,     named_string_hooks, desktop_shader_hooks};
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        for (const struct hook *hook = tables[i]; hook->before || hook->after; hook++)
            install(hook);
    }
}

static void invoke_named(struct call *twin, struct call *named) {
    for (int i = 1; i <= invoke_stand_in->shared_args; i++)
        named->args[named->info->arg_count - i] = twin->args[twin->info->arg_count - i];
    measure_invoke(loader_real(named->info->id), named);
    twin->result = named->result;
}

void invoke_call(struct call *call) {
    if (invoke_named_call(call)) {
        invoke_named(call, invoke_named_call(call));
        return;
    }
    api_function real = loader_real(call->info->id);
    if (real && this_thread.context && hiding_watches(call->info))
        hiding_invoke(real, call);
    else if (real)
        measure_invoke(real, call);
    if (call->info->id == CALL_glGetError && this_thread.context)
        call->result.u = quiet_program_error((GLenum)call->result.u);
    else if (call->info->flags & CALL_EGL)
        quiet_merge_egl_error(call);
}

const struct hook *invoke_hook_for(const struct call *call) {
    /* GL calls with no context are not jgfx's business. */
    if (!(call->info->flags & CALL_WINDOW_SYSTEM) && !this_thread.context)
        return NULL;
    return invoke_hooks[call->info->canonical];
}

static void invoke_unlocked(struct call *call) {
    session_unlock();
    invoke_call(call);
    session_lock();
}

GLenum invoke_with_hooks(struct call *call) {
    const struct hook *hook = invoke_hook_for(call);
    bool is_gl = !(call->info->flags & CALL_WINDOW_SYSTEM) && this_thread.context;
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
        invoke_call(call);
    else
        invoke_unlocked(call);
    GLenum error = checks_error ? quiet_collect_error() : GL_NO_ERROR;
    if (invoke_stand_in)
        invoke_stand_in->error = error;
    if (hook && hook->after && !error)
        hook->after(call);
    if (counts_vertices && !error)
        feedback_count_draw(call);
    return error;
}
