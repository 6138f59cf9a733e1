#include "interposer/immediate/immediate.h"
#include "interposer/common/loader.h"
#include "interposer/immediate/parts.h"
#include "interposer/measure/call_times.h"
#include "interposer/measure/measure.h"
#include "interposer/record/frames.h"
#include "interposer/record/invoke.h"
#include "interposer/record/recorder.h"
#include "interposer/save/save.h"

static bool changes_lists(const struct call_info *info) {
    return info->id == CALL_glNewList || info->id == CALL_glDeleteLists ||
           info->id == CALL_glXUseXFont;
}

bool immediate_watches(const struct call_info *info) {
    if (lists_are_open_anywhere())
        return true;
    return session.channel &&
           (changes_lists(info) || (lists_may_be_lively() &&
                                    (info->id == CALL_glCallList || info->id == CALL_glCallLists)));
}

static _Atomic api_function real_begin, real_end;

/* A range can start while another thread is in a block, and GL has no quiet way to tell. */
static void begin_quickly(GLenum mode) {
    struct context *context = this_thread.context;
    if (context && context->kind.profile == PROFILE_COMPATIBILITY && is_primitive_mode(mode))
        context->is_in_block = true;
    ((void (*)(GLenum))atomic_load_explicit(&real_begin, memory_order_relaxed))(mode);
}

static void end_quickly(void) {
    if (this_thread.context)
        this_thread.context->is_in_block = false;
    atomic_load_explicit(&real_end, memory_order_relaxed)();
}

api_function immediate_short_cut(const struct call_info *info, api_function real) {
    if (real && info->id == CALL_glBegin) {
        real_begin = real;
        return (api_function)begin_quickly;
    }
    if (real && info->id == CALL_glEnd) {
        real_end = real;
        return end_quickly;
    }
    return real;
}

void make_bare(struct call *call) {
    api_function real = loader_real(call->info->id);
    if (real)
        call->info->invoke(real, call);
}

bool may_make_own_calls(void) {
    const struct open_list *list = this_thread.context->list;
    return !list || list->is_set_aside || !(list->traits & LIST_IS_NOT_WHOLE);
}

static void note_unrecorded(void) {
    if (session.is_recording && this_thread.context->is_in_block)
        stream_notice(NOTICE_STATE_LOST, "a frame that ends between glBegin and glEnd");
    else if (session.is_recording)
        stream_notice(NOTICE_STATE_LOST,
                      "what ran while a display list that was not kept was open");
}

bool enter_recorder(const struct call *call) {
    const struct surface *draw = this_thread.draw;
    bool may_record = session.is_recording && may_make_own_calls();
    if (may_record && !this_thread.context->is_in_block) {
        measure_enter(call);
        /* It can end the driver's batch of blocks; see QUIRK_BLOCKS_DEPEND_ON_EARLIER_CALLS. */
        if (draw &&
            (draw->announced_epoch != session.epoch || draw->measured_frame != session.frame))
            save_query_surfaces(call);
    }
    session_lock();
    if (!may_make_own_calls())
        note_unrecorded();
    return may_record && session.is_recording;
}

void leave_recorder(void) {
    call_times_leave();
    session_unlock();
}

uint64_t record_made(struct call *call, GLenum error) {
    uint64_t number = stream_put_call(call);
    stream_put_result(call, number, error);
    if (call->info->flags & CALL_ACTION)
        measure_single_draw(number);
    else
        call_times_record_instant(number);
    return number;
}

/* Measuring its data could take a query. */
void record_illegal(const struct call *call) {
    struct call bare = {.info = call->info};
    for (int i = 0; i < call->info->arg_count; i++)
        bare.args[i].u = call->info->args[i].shape == SHAPE_SCALAR ? call->args[i].u : 0;
    record_made(&bare, GL_INVALID_OPERATION);
}

/* With no GL call of jgfx's own. Frames are still counted, and contexts followed. */
static void make_hands_off(struct call *call) {
    const struct hook *hook = invoke_hook_for(call);
    enum frame_end end = frames_end_of(call);
    bool is_gl = !(call->info->flags & CALL_WINDOW_SYSTEM);
    session_lock();
    if (call->info->flags & CALL_UNSUPPORTED && session.is_recording)
        stream_notice(NOTICE_UNSUPPORTED_CALL, call->info->name);
    if (is_gl ? !(call->info->flags & CALL_NOT_REPLAYED) || call->info->flags & CALL_MULTI_DRAW
              : end != FRAME_END_COUNT)
        note_unrecorded();
    if (is_gl && hook && !hook->is_local && (!hook->is_needed || hook->is_needed()))
        budget_note_loss(BUDGET_OBJECTS);
    if (is_gl) {
        session_unlock();
        invoke_call(call);
        session_lock();
    } else {
        invoke_with_hooks(call);
    }
    frames_count_end(call, end);
    session_unlock();
}

/* A glBegin can fail, and then no glEnd need follow. Where the question raises an error, the
 * program's own call is about to raise the same; a swap does by its glFlush. */
static bool is_truly_in_block(const struct call *call) {
    uint32_t flags = call->info->flags;
    /* Some extensions' calls are allowed there. */
    if (flags & (CALL_IN_BLOCK | CALL_UNSUPPORTED) || call->info->id == CALL_glEnd ||
        calls_lists(call) || (flags & (CALL_WINDOW_SYSTEM | CALL_PSEUDO) && !(flags & CALL_SWAP)))
        return true;
    return !gl.GetString(GL_VERSION);
}

static void execute(struct call *call, void (*make)(struct call *call)) {
    const struct context *context = this_thread.context;
    const struct call_info *info = call->info;
    if (calls_lists(call))
        called_lists_make(call);
    else if (context->is_in_block && !(info->flags & (CALL_WINDOW_SYSTEM | CALL_PSEUDO)))
        blocks_continue(call);
    else if (info->id == CALL_glBegin && is_primitive_mode(call->args[0].u))
        blocks_begin(call);
    else if (is_shape(call) || info->canonical == CALL_glArrayElement)
        blocks_make_alone(call);
    else if (context->is_in_block || !may_make_own_calls())
        make_hands_off(call);
    else
        make(call);
}

void immediate_dispatch(struct call *call, void (*make)(struct call *call)) {
    const struct context *context = this_thread.context;
    if (!context || context->kind.profile != PROFILE_COMPATIBILITY) {
        make(call);
        return;
    }
    if (context->is_in_block && !is_truly_in_block(call))
        blocks_give_up();
    if (!context->list || !compile_take(call))
        execute(call, make);
    /* The call may have been one that lets the context go. */
    if (context == this_thread.context && (context->list || changes_lists(call->info)))
        compile_follow(call);
}
