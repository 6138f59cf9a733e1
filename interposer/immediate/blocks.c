/* Records the calls from a glBegin to its glEnd as one glBeginEnd. What the draw reaches is saved
 * before it, and the calls inside it are gathered with no lock. */
#include "core/format/groups.h"
#include "emit.h"
#include "interposer/common/loader.h"
#include "interposer/immediate/parts.h"
#include "interposer/measure/call_times.h"
#include "interposer/measure/draw_timer.h"
#include "interposer/measure/measure.h"
#include "interposer/measure/stacks.h"
#include "interposer/record/invoke.h"
#include "interposer/record/memory.h"
#include "interposer/record/recorder.h"
#include "interposer/track/feedback.h"

/* Over ten million vertices. */
#define MAX_BLOCK ((size_t)256 << 20)
#define KEPT_ROOM ((size_t)1 << 20)

bool blocks_is_recording(void) {
    const struct open_block *block = this_thread.context->block;
    return block && block->epoch && block->epoch == session.epoch && session.is_recording;
}

/* A block reaches the ring only at its end, so its name is left in sight in case of a crash. */
static void show_as_unwritten(bool is_unwritten) {
    atomic_store_explicit(&session.attached->call_being_copied,
                          is_unwritten ? CALL_glBeginEnd + 1 : 0, memory_order_relaxed);
}

void blocks_open(GLenum mode) {
    struct context *context = this_thread.context;
    if (!context->block && !(context->block = tracker_allocate(sizeof *context->block)))
        return;
    context->block->epoch = session.epoch;
    context->block->mode = mode;
    context->block->had_illegal_call = false;
    block_restart(&context->block->writer);
}

void blocks_add(struct call *call) {
    struct block_writer *writer = &this_thread.context->block->writer;
    writer->data.failed |= writer->data.size > MAX_BLOCK;
    packed_measure(call);
    if (!writer->data.failed)
        block_add(writer, call);
}

void count_draw(struct recorded_draws *draws, uint64_t number) {
    draws->first = draws->count++ ? draws->first : number;
    draws->last = number;
}

static void record_setter(struct call *call, void *data) {
    (void)data;
    record_made(call, GL_NO_ERROR);
}

/* What is being written, as one block or, where an index restarts the primitive, as several. */
struct writing {
    struct element_sink sink;
    struct block_writer *writer;
    GLenum mode, draw_error, other_error;
    GLuint list;
    bool is_timed; /* the driver's latest call was this block's */
    struct recorded_draws *draws;
};

/* The block is followed by calls that set the values which it leaves, so that it can be left out
 * like any other draw. */
static void write_block(struct element_sink *sink) {
    struct writing *writing = (struct writing *)sink;
    struct call block = block_call(writing->writer, writing->mode, writing->list);
    if (writing->writer->data.failed) {
        stream_notice(NOTICE_CONTENTS_LOST, "a block of more than 256 MiB");
        return;
    }
    if (writing->other_error) {
        record_made(&(struct call){.info = &call_table[CALL_glEnd]}, writing->other_error);
        emit_glPushGroupMarkerEXT(0, GROUP_WITH_ERROR);
    }
    if (is_primitive_mode(writing->mode) && writing->is_timed) {
        count_draw(writing->draws, stream_put_call(&block));
        stream_put_result(&block, writing->draws->last, writing->draw_error);
        measure_after_call(&block, writing->draws->last, writing->draw_error);
        if (session.settings.stacks)
            stacks_record(writing->draws->last);
    } else if (is_primitive_mode(writing->mode)) {
        count_draw(writing->draws, record_made(&block, writing->draw_error));
    }
    block_visit_last_setters(&block, record_setter, NULL);
    if (writing->other_error)
        emit_glPopGroupMarkerEXT();
    block_restart(writing->writer);
    writing->is_timed = false;
}

static void add_resolved(struct element_sink *sink, const struct call *call) {
    struct block_writer *writer = ((struct writing *)sink)->writer;
    writer->data.failed |= writer->data.size > MAX_BLOCK;
    if (!writer->data.failed)
        block_add(writer, call);
}

/* The specification lets glArrayElement read its arrays at any time before glEnd returns. */
static void resolve_elements(const struct call *block, struct writing *writing) {
    struct block_reader reader;
    int64_t first = INT64_MAX, last = -1;
    bool may_ask = !this_thread.context->is_in_block;
    int64_t restart = may_ask ? vertex_restart_index(0) : -1;
    for (block_open(&reader, block); block_next(&reader);) {
        int64_t index = reader.gives == GIVES_ELEMENT ? reader.item.call.args[0].i : -1;
        first = index >= 0 && index != restart && index < first ? index : first;
        last = index != restart && index > last ? index : last;
    }
    struct elements *elements = may_ask ? elements_open(first, last, restart) : NULL;
    if (!elements)
        stream_notice(NOTICE_CONTENTS_LOST, "an array of glArrayElement");
    for (block_open(&reader, block); block_next(&reader);) {
        if (reader.gives != GIVES_ELEMENT)
            add_resolved(&writing->sink, &reader.item.call);
        else if (elements)
            elements_give(elements, reader.item.call.args[0].i, &writing->sink);
    }
    elements_close(elements);
}

/* One error stands for the whole block. Only a glBegin that has failed keeps it from drawing. */
static void close_block(GLenum error, GLuint list, bool is_timed, struct recorded_draws *draws) {
    struct open_block *block = this_thread.context->block;
    if (error == GL_INVALID_OPERATION && block->had_illegal_call)
        error = GL_NO_ERROR;
    bool has_drawn = error != GL_INVALID_OPERATION && error != GL_INVALID_FRAMEBUFFER_OPERATION;
    struct writing writing = {{add_resolved, write_block},
                              &block->writer,
                              block->mode,
                              has_drawn ? GL_NO_ERROR : error,
                              has_drawn ? error : GL_NO_ERROR,
                              list,
                              is_timed,
                              draws};
    if (block->writer.has_elements && !block->writer.data.failed) {
        struct call gathered = block_call(&block->writer, block->mode, 0);
        struct bytes data = block->writer.data;
        block->writer.data = (struct bytes){0};
        block_restart(&block->writer);
        resolve_elements(&gathered, &writing);
        bytes_finish(&data);
    }
    write_block(&writing.sink);
    block->epoch = 0;
    if (block->writer.data.capacity > KEPT_ROOM)
        bytes_finish(&block->writer.data);
}

void blocks_close(GLuint list, struct recorded_draws *draws) {
    close_block(GL_NO_ERROR, list, false, draws);
    show_as_unwritten(false);
}

static void prepare(GLenum mode) {
    struct context *context = this_thread.context;
    struct call draw = {&call_table[CALL_glBeginEnd], .args = {{mode}, {.i = -1}}};
    if (context->block)
        context->block->epoch = 0;
    if (!session.is_recording && !context->feedbacks.count)
        return;
    if (enter_recorder(&draw)) {
        recorder_prepare(&draw);
        context->list_base = (GLuint)gl_integer(GL_LIST_BASE);
        blocks_open(mode);
        show_as_unwritten(true);
        if (session.settings.gpu_times && is_primitive_mode(mode)) {
            draw_timer_collect();
            draw_timer_arm();
        }
    }
    if (context->feedbacks.count && is_primitive_mode(mode) && may_make_own_calls())
        feedback_count_draw(&draw);
    leave_recorder();
    if (session.settings.gpu_times)
        draw_timer_start();
}

/* Under GL_COMPILE_AND_EXECUTE, a driver may draw what it has compiled. */
static GLuint executing_list(void) {
    struct open_list *list = this_thread.context->list;
    if (!list || list->is_set_aside)
        return 0;
    list->may_hold_back = true;
    return list->name;
}

/* `last` is the call that has the driver draw, or NULL. */
static void finish(struct call *last) {
    struct call draw = {.info = &call_table[CALL_glBeginEnd]};
    struct recorded_draws draws = {0};
    api_function real = last ? loader_real(last->info->id) : NULL;
    bool is_recorded = blocks_is_recording();
    if (is_recorded)
        call_times_enter();
    if (real)
        call_times_invoke(real, last);
    this_thread.context->is_in_block = false;
    if (session.settings.gpu_times)
        draw_timer_stop(&draw);
    if (!is_recorded)
        return;
    /* This calls nothing; see QUIRK_COMPILED_BLOCK_LEFT_OPEN. */
    if (executing_list() && !gl.GetString(GL_VERSION)) {
        gl.CallLists(0, GL_BYTE, NULL);
        gl_take_error();
    }
    session_lock();
    GLenum error = quiet_collect_error();
    show_as_unwritten(false);
    if (blocks_is_recording()) {
        recorder_announce();
        close_block(error, executing_list(), true, &draws);
        if (draws.count && may_make_own_calls()) {
            memory_after_call(&draw);
            measure_after_draws(&draw, draws);
        }
    }
    leave_recorder();
}

void blocks_begin(struct call *call) {
    prepare((GLenum)call->args[0].u);
    this_thread.context->is_in_block = true;
    make_bare(call);
}

void blocks_give_up(void) {
    finish(NULL);
}

void blocks_make_alone(struct call *call) {
    prepare(is_shape(call) ? block_mode_of(call) : GL_INVALID_INDEX);
    if (blocks_is_recording())
        blocks_add(call);
    finish(call);
}

static void make_with_hook(const struct hook *hook, struct call *call) {
    if (!hook->is_local)
        session_lock();
    if (hook->before)
        hook->before(call);
    make_bare(call);
    if (hook->after)
        hook->after(call);
    if (!hook->is_local)
        session_unlock();
}

void blocks_continue(struct call *call) {
    const struct hook *hook = invoke_hooks[call->info->canonical];
    bool is_allowed = call->info->flags & CALL_IN_BLOCK;
    if (call->info->id == CALL_glEnd) {
        finish(call);
        return;
    }
    if (is_allowed && blocks_is_recording()) {
        show_as_unwritten(true); /* another thread's call has hidden it, if there was one */
        blocks_add(call);
    } else if (!is_allowed && session.is_recording) {
        session_lock();
        if (call->info->flags & CALL_UNSUPPORTED && session.is_recording) {
            stream_notice(NOTICE_UNSUPPORTED_CALL, call->info->name);
        } else if (blocks_is_recording()) {
            this_thread.context->block->had_illegal_call = true;
            recorder_announce();
            record_illegal(call);
        }
        session_unlock();
    }
    if (is_allowed && hook && (!hook->is_needed || hook->is_needed()))
        make_with_hook(hook, call);
    else
        make_bare(call);
}
