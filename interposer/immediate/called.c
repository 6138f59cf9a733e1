/* Records a called list as the calls that it stands for, so that replay need know nothing of lists.
 * The driver still runs the list itself. jgfx sees no state in between, so it saves beforehand all
 * that the calls could reach. */
#include "core/api/effects.h"
#include "core/format/groups.h"
#include "core/gl/quirks.h"
#include "emit.h"
#include "interposer/immediate/parts.h"
#include "interposer/measure/measure.h"
#include "interposer/outside/outside.h"
#include "interposer/record/invoke.h"
#include "interposer/record/memory.h"
#include "interposer/record/recorder.h"
#include "interposer/save/fixed.h"
#include "interposer/save/maps.h"
#include "interposer/save/save.h"
#include "interposer/save/unsaved.h"
#include "interposer/track/feedback.h"
#include <stdio.h>

struct calling {
    struct list_walk walk;
    bool is_recorded;
    bool is_in_block;       /* at this point of the walk */
    bool has_changed_state; /* so the context no longer tells what a later call will reach */
    bool has_saved_all, is_on_mesa;
    size_t reached_map_count;
    GLuint block_list;     /* holds all of the open block so far, or is 0 */
    struct call condition; /* that a list has begun and not ended; it has no `info` otherwise */
    struct unpacker unpacker;
    struct recorded_draws draws;
    uint64_t groups; /* a bit for each open list, set if it began a group */
};

static struct call any_draw(void) {
    return (struct call){&call_table[CALL_glBeginEnd], .args = {{GL_POINTS}, {.i = -1}}};
}

static void note_list(enum notice notice, const char *form, GLuint name) {
    char subject[96];
    snprintf(subject, sizeof subject, form, name);
    stream_notice(notice, subject);
}

static void before_list(struct list_walk *walk, GLuint name) {
    uint32_t traits = lists_find(name)->traits;
    if (!((struct calling *)walk)->is_recorded)
        return;
    if (traits & LIST_IS_GLYPH && !this_thread.context->is_in_block)
        glyph_read(name);
    traits = lists_find(name) ? lists_find(name)->traits : LIST_IS_LOST;
    if (traits & LIST_IS_LOST)
        note_list(NOTICE_TABLE_FULL, "display list %u (lists are kept up to " LISTS_BOUND_TEXT ")",
                  name);
    else if (traits & LIST_IS_NOT_WHOLE)
        note_list(NOTICE_STATE_LOST, "display list %u", name);
    else if (((struct calling *)walk)->is_on_mesa && unsteady_may_differ(name))
        note_list(NOTICE_STATE_LOST, "the way that Mesa has compiled display list %u", name);
}

/* False for a call that a block does not allow. */
static bool follow_block(struct calling *calling, const struct call *call) {
    bool was_in_block = calling->is_in_block;
    if (call->info->id == CALL_glBegin)
        calling->is_in_block |= is_primitive_mode(call->args[0].u);
    else if (call->info->id == CALL_glEnd)
        calling->is_in_block = false;
    return !was_in_block || call->info->flags & CALL_IN_BLOCK || call->info->id == CALL_glEnd;
}

/* Of the state that tells which objects a draw reaches. */
static bool changes_reach(const struct call *call) {
    EACH_EFFECT (effect, call) {
        if (effect.verb != VERB_READS && effect.piece != PIECE_STATE &&
            effect.piece != PIECE_MATRIX && effect.piece != PIECE_CONSTANT)
            return true;
        if (effect.setter == CALL_glEnable || effect.setter == CALL_glColorMask ||
            effect.setter == CALL_glDepthMask || effect.setter == CALL_glStencilMaskSeparate ||
            effect.setter == CALL_glScissor)
            return true;
    }
    return false;
}

/* These calls reach all of its buffers, and are not taken to cover them. After glClearBufferfv the
 * window could be saved again, over what the list draws. */
static void save_whole_window(void) {
    save_window(&(struct call){&call_table[CALL_glClearBufferiv], .args = {{GL_COLOR}}});
    save_window(&(struct call){&call_table[CALL_glClearBufferfi], .args = {{GL_DEPTH_STENCIL}}});
}

/* Any later call of the list can bring more objects into the capture. */
static void save_put_off_contents(struct calling *calling) {
    size_t map_count = this_thread.context->group->mappings.count;
    if (calling->reached_map_count != map_count)
        maps_reach_all();
    calling->reached_map_count = map_count;
    unsaved_save_all();
}

static void save_for(struct calling *calling, struct call *call) {
    struct call draw = any_draw();
    bool is_draw = call->info->flags & (CALL_DRAW | CALL_MULTI_DRAW);
    if (this_thread.context->is_in_block) {
        stream_notice(NOTICE_STATE_LOST, "what a display list does after it ends an open block");
    } else if (!calling->has_changed_state) {
        recorder_prepare(is_draw ? &draw : call);
    } else {
        save_named_objects(call);
        save_accumulation(call);
    }
    if (this_thread.context->is_in_block)
        return;
    if (calling->has_changed_state && !calling->has_saved_all &&
        (is_draw || call->info->flags & (CALL_ACTION | CALL_TRANSFERS | CALL_USES_FRAMEBUFFER) ||
         call_reaches_bound(call->info, KIND_BIT(TEXTURE)) ||
         call_changes(call->info, PIECE_BIT(TEXTURE_BINDING)))) {
        calling->has_saved_all = true;
        save_all_deferred_bindings();
        outside_before_bound_textures();
        save_whole_window();
        memory_before_single_draw(&draw);
    }
    if (calling->has_saved_all)
        save_put_off_contents(calling);
    if (call->info->canonical == CALL_glBindTexture)
        outside_before_sampling((GLenum)call->args[0].u, (GLuint)call->args[1].u);
    calling->has_changed_state |=
        !is_draw && !(call->info->flags & CALL_ACTION) && changes_reach(call);
}

static const struct hook *hook_of(const struct call *call) {
    const struct hook *hook = invoke_hooks[call->info->canonical];
    return hook && (!hook->is_needed || hook->is_needed()) ? hook : NULL;
}

static void before_call(struct list_walk *walk, struct call *call) {
    struct calling *calling = (struct calling *)walk;
    const struct hook *hook = hook_of(call);
    if (!follow_block(calling, call))
        return;
    if (calling->is_recorded && !(call->info->flags & CALL_IN_BLOCK) &&
        call->info->id != CALL_glEnd && call->info->id != CALL_glPixelStorei)
        save_for(calling, call);
    if (hook && hook->before &&
        (call->info->flags & CALL_IN_BLOCK || !this_thread.context->is_in_block))
        hook->before(call);
}

/* A group shows which list a draw came from. None can begin or end inside a block. */
static void enter_group(struct list_walk *walk, GLuint name) {
    struct calling *calling = (struct calling *)walk;
    char text[32];
    bool is_group = calling->is_recorded && !calling->is_in_block;
    calling->block_list = 0;
    calling->groups = calling->groups << 1 | is_group;
    snprintf(text, sizeof text, GROUP_OF_LIST "%u", name);
    if (is_group)
        emit_glPushGroupMarkerEXT(0, text);
}

static void leave_group(struct list_walk *walk) {
    struct calling *calling = (struct calling *)walk;
    if (calling->groups & 1)
        emit_glPopGroupMarkerEXT();
    calling->groups >>= 1;
    calling->block_list = 0;
}

/* The call parts the blocks on either side of it all the same. */
static void miss_group(struct list_walk *walk, GLuint name) {
    enter_group(walk, name);
    leave_group(walk);
}

static void record_in_block(struct calling *calling, struct call *call) {
    if (!blocks_is_recording())
        return;
    if (call->info->flags & CALL_IN_BLOCK) {
        blocks_add(call);
    } else if (call->info->id == CALL_glEnd) {
        blocks_close(calling->block_list, &calling->draws);
    } else if (call->info->id != CALL_glPixelStorei) {
        this_thread.context->block->had_illegal_call = true;
        record_illegal(call);
    }
}

static GLenum error_in_list(const struct unpacker *unpacker, const struct call *call) {
    enum call_id id = call->info->id;
    return (id == CALL_glPixelMapfv || id == CALL_glPixelMapuiv || id == CALL_glPixelMapusv) &&
                   unpacker->program.buffer && quirk_is_present(QUIRK_LISTED_MAP_READS_BUFFER)
               ? GL_INVALID_OPERATION
               : GL_NO_ERROR;
}

static void record_outside_block(struct calling *calling, struct call *call) {
    const struct call_info *info = call->info;
    if (calling->is_in_block || is_shape(call)) {
        calling->block_list = calling->walk.name;
        blocks_open(is_shape(call) ? block_mode_of(call) : (GLenum)call->args[0].u);
        if (!calling->is_in_block && blocks_is_recording()) {
            blocks_add(call);
            blocks_close(calling->block_list, &calling->draws);
        }
    } else if (this_thread.context->is_in_block && unpack_argument(info) >= 0) {
        stream_notice(NOTICE_CONTENTS_LOST, "an image in a display list that leaves a block open");
    } else if (info->flags & CALL_MULTI_DRAW && info->id != CALL_glBegin) {
        stream_notice(NOTICE_UNSUPPORTED_CALL, "a draw of feedback in a display list");
    } else if (!unpacker_take(&calling->unpacker, call)) {
        uint64_t number = record_made(call, error_in_list(&calling->unpacker, call));
        if (info->flags & CALL_ACTION)
            count_draw(&calling->draws, number);
    }
}

/* Its hook asks the driver about the condition, so that must still be open. True if the call begins
 * one, or ends that one. */
static bool follow_condition(struct calling *calling, const struct call *call) {
    bool ends = call->info->canonical == CALL_glEndConditionalRenderNV && calling->condition.info;
    if (call->info->canonical != CALL_glBeginConditionalRenderNV && !ends)
        return false;
    calling->condition = ends ? (struct call){0} : *call;
    if (calling->is_recorded)
        stream_notice(NOTICE_STATE_LOST, "a render condition in a display list");
    return true;
}

static void after_call(struct list_walk *walk, struct call *call) {
    struct calling *calling = (struct calling *)walk;
    const struct hook *hook = hook_of(call);
    bool was_in_block = calling->is_in_block, is_allowed = follow_block(calling, call);
    if (calling->is_recorded)
        (was_in_block ? record_in_block : record_outside_block)(calling, call);
    if (is_allowed && hook && hook->after && !follow_condition(calling, call) &&
        (call->info->flags & CALL_IN_BLOCK || !this_thread.context->is_in_block))
        hook->after(call);
}

static struct calling begin_walk(bool is_recorded, bool is_in_block) {
    return (struct calling){{.wanted = is_recorded ? 0 : LIST_IS_LIVELY | LIST_CALLS_LISTS,
                             .base = this_thread.context->list_base},
                            is_recorded,
                            is_in_block,
                            .unpacker.is_recorded = true};
}

void called_lists_make(struct call *call) {
    struct context *context = this_thread.context;
    struct call draw = any_draw();
    bool was_in_block = context->is_in_block;
    /* A block that began before the range is left out of it, but the list may end that block. */
    bool is_recorded = enter_recorder(&draw) && (!was_in_block || blocks_is_recording());
    uint32_t epoch = session.epoch;
    if (!was_in_block)
        context->list_base = (GLuint)gl_integer(GL_LIST_BASE);
    if (is_recorded && !was_in_block)
        recorder_prepare(&(struct call){.info = &call_table[CALL_glFlush]});
    if (context->feedbacks.count && !was_in_block && may_make_own_calls())
        feedback_count_draw(&draw);
    struct calling before = begin_walk(is_recorded, was_in_block);
    before.is_on_mesa =
        is_recorded && !was_in_block && quirk_is_present(QUIRK_BLOCKS_DEPEND_ON_EARLIER_CALLS);
    before.walk.enter = before_list;
    before.walk.visit = before_call;
    lists_walk(&before.walk, call);
    bool is_whole = is_recorded && !was_in_block && !before.is_in_block;
    uint64_t number = is_recorded && !was_in_block ? stream_put_call(call) : 0;
    if (is_whole)
        measure_before_call(call, number);
    session_unlock();
    (is_whole ? invoke_call : make_bare)(call);
    session_lock();
    context->is_in_block = before.is_in_block;
    if (session.is_recording && !is_recorded && was_in_block && !before.is_in_block)
        stream_notice(NOTICE_STATE_LOST, "what a display list does after it ends an open block");
    is_recorded = is_recorded && session.is_recording && session.epoch == epoch;
    GLenum error = is_recorded ? quiet_collect_error() : GL_NO_ERROR;
    if (is_recorded && !was_in_block) {
        stream_put_result(call, number, error);
        measure_after_call(call, number, error);
    }
    if (is_recorded)
        recorder_announce();
    else if (context->block && !was_in_block)
        context->block->epoch = 0;
    struct calling after = begin_walk(is_recorded, was_in_block);
    after.walk.visit = after_call;
    after.walk.enter = enter_group;
    after.walk.leave = leave_group;
    after.walk.miss = miss_group;
    bool has_outer_group =
        is_recorded && !was_in_block && (error || call->info->id == CALL_glCallLists);
    if (has_outer_group)
        emit_glPushGroupMarkerEXT(0, error ? GROUP_WITH_ERROR : "lists");
    lists_walk(&after.walk, call);
    unpacker_finish(&after.unpacker);
    if (after.condition.info && !context->is_in_block)
        hook_of(&after.condition)->after(&after.condition);
    if (context->feedbacks.count && !context->is_in_block && may_make_own_calls())
        feedback_count_draw(&draw);
    if (has_outer_group)
        emit_glPopGroupMarkerEXT();
    context->list_base = after.walk.base;
    if (is_recorded && !context->is_in_block)
        save_popped_state(call, error);
    if (is_recorded && is_whole && after.draws.count) {
        memory_after_call(&draw);
        measure_after_draws(call, after.draws);
    }
    leave_recorder();
}
