#include "interposer/record/recorder.h"
#include "core/api/effects.h"
#include "core/gl/bindings.h"
#include "core/api/call_size.h"
#include "core/gl/image.h"
#include "core/gl/vertex_input.h"
#include "emit.h"
#include "interposer/record/frames.h"
#include "interposer/record/invoke.h"
#include "interposer/outside/outside.h"
#include "interposer/record/feedback_draw.h"
#include "interposer/measure/call_times.h"
#include "interposer/measure/draw_timer.h"
#include "interposer/measure/measure.h"
#include "interposer/record/memory.h"
#include "interposer/record/multi_draw.h"
#include "interposer/record/reference.h"
#include "interposer/common/quiet.h"
#include "interposer/save/fixed.h"
#include "interposer/save/maps.h"
#include "interposer/save/save.h"
#include "interposer/save/unsaved.h"
#include "interposer/common/session.h"
#include "interposer/record/unsupported.h"
#include "interposer/common/stream.h"

/* The thread, context and surfaces that the capture's reader takes to be current. */
static struct current { uint32_t thread, context, draw, read; } announced;
/* The latest call to go the long way was a draw, and no call since could give the next draw
 * anything more to save. */
static bool draws_are_settled;
/* Changes whenever a call goes the long way, which alone can give a plain call more to save. */
static uint64_t long_way_count = 1;

void recorder_begin_range(void) {
    bool goes_on = call_times_begin_range();
    draw_timer_note_frame_thread();
    announced = (struct current){0};
    long_way_count++;
    draws_are_settled = false;
    unsupported_report(true);
    budget_begin_range();
    for (struct context *context = tracked_contexts; context; context = context->next)
        context->was_busy = context->is_current && context != this_thread.context;
    bool has_others = tracked_contexts && tracked_contexts->next;
    /* Another context may be the first to save what this one has drawn. */
    bool may_wait = has_others && this_thread.context && !this_thread.context->is_in_block;
    if (may_wait && goes_on)
        call_times_await_gpu();
    else if (may_wait)
        gl.Finish();
    call_times_leave();
}

static struct current current_of_thread(void) {
    const struct thread *thread = &this_thread;
    return (struct current){
        thread->id, thread->context ? thread->context->id : 0,
        thread->draw ? surface_number(thread->draw, thread->draw->draws_front) : 0,
        thread->read ? surface_number(thread->read, thread->read->reads_front) : 0};
}

static bool is_announced(void) {
    const struct current current = current_of_thread();
    return current.thread == announced.thread && current.context == announced.context &&
           current.draw == announced.draw && current.read == announced.read;
}

static void announce_current(void) {
    static uint32_t thread_count;
    long_way_count++;
    struct thread *thread = &this_thread;
    if (!thread->id)
        thread->id = ++thread_count;
    call_times_announce_thread();
    bool is_new = thread->context && thread->context->announced_epoch != session.epoch;
    if (is_new)
        save_announce_context();
    save_announce_surface(thread->draw);
    save_announce_surface(thread->read);
    if (!is_announced()) {
        const struct current current = announced = current_of_thread();
        emit_jgfxCurrent(current.thread, current.context, current.draw, current.read);
    }
}

static void read_shown(struct reference_picture *shown, bool is_swap, bool ends_frame) {
    struct bindings bindings;
    struct image image = {0};
    unsupported_report(false);
    save_context();
    quiet_begin();
    bindings_enter(&bindings);
    bool is_window = is_swap || !bindings.read_framebuffer;
    const struct surface *surface = is_swap ? this_thread.draw : this_thread.read;
    if (is_window && surface) {
        if (save_follow_shown(is_swap))
            announce_current();
        save_window(NULL);
        image = (struct image){.width = surface->width, .height = surface->height};
    } else if (!is_window) {
        unsaved_before_call(&(struct call){&call_table[CALL_glReadPixels], .args[4].u = GL_RGBA});
        image_describe_attachment(&image, GL_READ_FRAMEBUFFER, (GLenum)gl_integer(GL_READ_BUFFER));
    }
    *shown =
        (struct reference_picture){is_swap, is_window, image.width, image.height, .pixels = {0}};
    bool has_picture = reference_read(shown, is_window ? surface : NULL, ends_frame);
    if (is_swap)
        save_window_swapped(has_picture);
    bindings_leave(&bindings);
    quiet_end();
}

void recorder_present_at_exit(void) {
    unsupported_report(false);
    const struct surface *surface = this_thread.draw;
    if (surface && surface->announced_epoch == session.epoch && announced.thread == this_thread.id)
        emit_jgfxPresent(true, true, surface->width, surface->height, 0, NULL);
}

/* When a frame lasts until exit, its picture is what the last context held as it was let go. */
static bool is_last_look(const struct call *call) {
    return session.settings.frame_end == FRAME_END_EXIT && this_thread.context &&
           this_thread.context->saved_epoch == session.epoch &&
           !this_thread.context->is_destroyed && call->info->flags & CALL_LETS_GO;
}

static void prepare(struct call *call) {
    uint32_t flags = call->info->flags;
    unsupported_note_call(call->info);
    if (flags & CALL_UNSUPPORTED)
        stream_notice(NOTICE_UNSUPPORTED_CALL, call->info->name);
    /* What a wait waits for is not ready to be saved before it. */
    if ((flags & CALL_NOT_REPLAYED && !(flags & CALL_MULTI_DRAW)) ||
        call->info->canonical == CALL_glWaitSync || call->info->canonical == CALL_glClientWaitSync)
        return;
    save_context();
    save_named_objects(call);
    save_deferred_bindings(call);
    if (flags & CALL_USES_FRAMEBUFFER && save_follow_sides(call))
        announce_current();
    if (flags & CALL_USES_FRAMEBUFFER)
        save_window(call);
    save_accumulation(call);
    memory_before_call(call);
}

/* A multi-draw replays, and is stepped through, as the single draws that it stands for. */
static void record_single_draws(const struct call *multi) {
    struct call draw;
    struct recorded_draws draws = {0};
    struct multi_draw resolved;
    multi_draw_init(&resolved, multi);
    for (; draw_split_multi(&resolved.call, draws.count, &draw) ||
           (!draws.count && feedback_draw_resolve(multi, &draw));
         draws.count++) {
        draw = *memory_resolve_indirect(&draw, &(struct call){0});
        memory_before_single_draw(&draw);
        multi_draw_announce(&resolved, draws.count);
        draws.last = stream_put_call(&draw);
        draws.first = draws.count ? draws.first : draws.last;
        stream_put_result(&draw, draws.last, GL_NO_ERROR);
        measure_single_draw(draws.last);
    }
    if (draws.count)
        measure_after_draws(multi, draws);
}

static void follow_up(struct call *call, uint64_t number, bool was_shifted) {
    save_mark_created(call);
    save_decoded_upload(call);
    memory_after_call(call);
    save_query_result(call);
    switch (call->info->canonical) {
    case CALL_glLinkProgram:
    case CALL_glProgramBinary:
        save_interface((GLuint)call->args[0].u);
        break;
    case CALL_glCreateShaderProgramv:
        save_interface((GLuint)call->result.u);
        break;
    case CALL_glEndTransformFeedback:
        if (was_shifted)
            save_feedback_bindings();
        break;
    case CALL_glReadPixels:
    case CALL_glReadnPixels:
        if (!call_arg_is_offset(call, call->info->arg_count - 1) &&
            call->args[call->info->arg_count - 1].p && !session.settings.no_reference)
            emit_jgfxReadResult(call_read_hash(call, call->args[call->info->arg_count - 1].p));
        break;
    default:
        if (call->info->flags & CALL_MULTI_DRAW)
            record_single_draws(call);
        else if (call->info->flags & CALL_ACTION)
            measure_after_draws(call, (struct recorded_draws){number, number, 1});
    }
}

static void record(struct call *call) {
    bool is_gl = !(call->info->flags & CALL_WINDOW_SYSTEM);
    if (is_gl && !this_thread.context) {
        invoke_with_hooks(call);
        return;
    }
    uint32_t epoch = session.epoch;
    enum frame_end end = frames_end_of(call);
    /* A bad pointer faults here, before the call is in the ring, so its name is left in sight. */
    struct channel *channel = session.channel;
    atomic_store_explicit(&channel->call_being_copied, call->info->id + 1, memory_order_relaxed);
    announce_current();
    maps_before_any_call(call, end == session.settings.frame_end);
    struct call direct, *written = is_gl ? memory_resolve_indirect(call, &direct) : call;
    if (is_gl)
        prepare(written);
    outside_before_publishing(call);
    struct reference_picture shown = {0};
    bool ends_frame = end == session.settings.frame_end;
    if (ends_frame || is_last_look(call))
        read_shown(&shown, end == FRAME_END_SWAP, ends_frame);
    if (!ends_frame)
        reference_emit(&shown);
    bool was_shifted =
        call->info->canonical == CALL_glEndTransformFeedback && save_feedback_is_shifted();
    if (invoke_named_call(call))
        emit_call(invoke_named_call(call));
    uint64_t number = stream_put_call(written);
    atomic_store_explicit(&channel->call_being_copied, 0, memory_order_relaxed);
    /* Measuring asks for state that ES 2 lacks, and those errors are not the program's. */
    if (is_gl && this_thread.context->is_old)
        gl_take_error();
    measure_before_call(call, number);
    GLenum error = invoke_with_hooks(call);
    /* Meanwhile other threads may have made calls, or ended the range. */
    if (session.is_recording && session.epoch == epoch) {
        stream_put_result(call, number, error);
        measure_after_call(call, number, error);
        if (is_gl || call->info->flags & CALL_WAITS)
            announce_current();
        if (is_gl && !error)
            follow_up(call, number, was_shifted);
        if (is_gl)
            save_popped_state(call, error);
        maps_after_any_call(call, ends_frame);
        if (ends_frame)
            reference_emit(&shown);
    }
    bytes_finish(&shown.pixels);
    if (ends_frame)
        draw_timer_note_frame_thread();
    frames_count_end(call, end);
}

static bool leaves_draws_settled(const struct call *call) {
    return call->info->flags & CALL_DRAW && session.is_recording && this_thread.context &&
           !this_thread.context->is_old;
}

void recorder_record(struct call *call) {
    static uint64_t begun;
    uint64_t own = ++begun;
    call_times_enter();
    draws_are_settled = false;
    record(call);
    draws_are_settled = begun == own && leaves_draws_settled(call);
    long_way_count++;
    call_times_leave();
}

void recorder_make_way(const struct call *call) {
    if (session.is_recording && readbacks_are_in_the_way(call))
        readbacks_end(call_times_wait_in);
}

void recorder_save_context(void) {
    announce_current();
    save_context();
}

void recorder_announce(void) {
    announce_current();
}

void recorder_prepare(struct call *call) {
    draws_are_settled = false;
    announce_current();
    prepare(call);
    if (this_thread.context->is_old)
        gl_take_error();
}

static bool needs_nothing_saved(const struct call *call) {
    const struct context *context = this_thread.context;
    return context->saved_epoch == session.epoch && !context->is_old && is_announced() &&
           !context->group->new_storage.count && !save_may_need_deferred(call) &&
           save_has_met_named_objects(call) &&
           !(call->info->canonical == CALL_glBindTexture &&
             call->args[0].u == GL_TEXTURE_EXTERNAL_OES);
}

static bool unsettles_draws(const struct call *call) {
    switch (call->info->canonical) {
    case CALL_glBindVertexArray:
        return !call->args[0].u;
    case CALL_glEnable:
        if (this_thread.context->group->unsaved.count)
            return call->args[0].u == GL_DEPTH_TEST || call->args[0].u == GL_STENCIL_TEST ||
                   call->args[0].u == GL_DEPTH_BOUNDS_TEST_EXT;
        return (call->args[0].u == GL_DEPTH_TEST || call->args[0].u == GL_STENCIL_TEST) &&
               this_thread.draw &&
               (this_thread.draw->draws_front || this_thread.draw->unsaved_buffers);
    default:
        return call_changes_kind(call->info, KIND_BIT(FRAMEBUFFER)) ||
               call_changes(call->info, PIECE_BIT(ENABLED) | PIECE_BIT(ATTRIBUTE_BINDING) |
                                            PIECE_BIT(VERTEX_BUFFER));
    }
}

/* Checking costs more than recording, so the answer is kept where the arguments cannot change it.
 */
static bool may_record_state(const struct call *call) {
    static uint64_t checked_at[CALL_COUNT];
    const struct call_info *info = call->info;
    if (checked_at[info->id] == long_way_count && announced.thread == this_thread.id &&
        !this_thread.context->group->new_storage.count)
        return true;
    if (!needs_nothing_saved(call))
        return false;
    draws_are_settled &= !unsettles_draws(call);
    bool depends_on_arguments =
        info->canonical == CALL_glEnable ||
        (this_thread.context->group->unsaved.count && call_changes(info, PIECE_BIT(PARAMETER)));
    for (int i = 0; i < info->arg_count; i++)
        depends_on_arguments |= info->args[i].object != OBJECT_NONE;
    checked_at[info->id] = depends_on_arguments ? 0 : long_way_count;
    return true;
}

/* A draw can take long, or wait for the window system, so the lock is let go. */
static bool make_plain_draw(api_function real, struct call *call) {
    uint32_t epoch = session.epoch;
    uint64_t number = stream_latest_call();
    struct call_ticks ticks;
    session_unlock();
    bool has_stretches = call_times_invoke_plain(real, call, &ticks);
    session_lock();
    GLenum error = quiet_collect_error();
    if (session.is_recording && session.epoch == epoch) {
        stream_put_result(call, number, error);
        stream_put_time(number, ticks);
    }
    return has_stretches;
}

bool recorder_record_plain(api_function real, struct call *call) {
    static _Thread_local uint32_t count __attribute__((tls_model("initial-exec")));
    bool is_draw = call->info->flags & CALL_DRAW, has_stretches = false;
    int64_t entered = count++ % PLAIN_CALLS_A_MEASURE ? 0 : call_times_enter_plain();
    session_lock();
    struct channel *channel = session.channel;
    bool is_written = session.is_recording &&
                      (is_draw ? draws_are_settled && is_announced() && memory_is_all_in_sight()
                               : may_record_state(call));
    if (is_written) {
        atomic_store_explicit(&channel->call_being_copied, call->info->id + 1,
                              memory_order_relaxed);
        is_written = stream_begin_plain_call(channel, call);
        atomic_store_explicit(&channel->call_being_copied, 0, memory_order_relaxed);
    }
    if (is_written && is_draw) {
        has_stretches = make_plain_draw(real, call);
    } else if (is_written) {
        struct call_ticks ticks;
        has_stretches = call_times_invoke_plain(real, call, &ticks);
        stream_end_plain_call(channel, quiet_collect_error(), &ticks);
    }
    session_unlock();
    if (is_written && (entered || has_stretches))
        call_times_leave_plain(entered);
    return is_written;
}
