/* Executes one GL call: checks it, maps its names, makes it, and follows what it made. */
#include "replay/player/run/execute.h"
#include "core/api/upload.h"
#include "core/gl/block.h"
#include "core/gl/program_interface.h"
#include "core/gl/tight_pixels.h"
#include "core/gl/uses.h"
#include "replay/player/activity.h"
#include "replay/player/call_forms.h"
#include "replay/player/finish.h"
#include "replay/player/overrides.h"
#include "replay/player/state/external_calls.h"
#include "replay/player/shaders/interface.h"
#include "replay/player/portable/affected.h"
#include "replay/player/portability.h"
#include "replay/player/portable/portable.h"
#include "replay/player/render_mode.h"
#include "replay/player/rewind/rewind.h"
#include "replay/player/run/desktop.h"
#include "replay/player/run/es1.h"
#include "replay/player/run/fixed_calls.h"
#include "replay/player/run/hidden_state.h"
#include "replay/player/run/image_calls.h"
#include "replay/player/run/lists.h"
#include "replay/player/run/unsaved_calls.h"
#include <stdio.h>
#include <string.h>

/* A driver holds memory for each draw that it has not finished: 9 KiB on llvmpipe. */
#define MAX_QUEUED_ACTIONS 2048

static void invoke(struct call *call) {
    call->info->invoke(functions_find(call->info), call);
}

static void invoke_action(struct call *call) {
    desktop_run_action(call, invoke);
}

static void map_name_array(struct player *player, struct call *call, int index) {
    enum object_kind kind = call_object_kind(call, index);
    GLuint *names = call->args[index].p;
    for (size_t i = 0; names && i < call_arg_size(call, index) / sizeof *names; i++) {
        GLuint name = names[i];
        names[i] = (GLuint)names_find(player, kind, name);
        if (call->info->flags & CALL_DELETES)
            names_set(player, kind, name, 0);
    }
}

/* False if the call has nothing to act on here. */
static bool map_argument(struct player *player, struct call *call, int index) {
    const struct arg_info *arg = &call->info->args[index];
    union value *value = &call->args[index];
    enum object_kind kind = call_object_kind(call, index);
    if (arg->is_output)
        return true;
    if (kind == OBJECT_SYNC) {
        uint64_t name = value->u;
        value->u = names_find(player, kind, name);
        if (call->info->flags & CALL_DELETES)
            names_set(player, kind, name, 0);
        /* A sync from before the range has nothing left to wait for. */
        return value->u;
    }
    if (kind != OBJECT_NONE && arg->shape != SHAPE_SCALAR)
        map_name_array(player, call, index);
    else if (kind != OBJECT_NONE)
        value->u = names_get(player, kind, (GLuint)value->u);
    if (player->has_moved_slots &&
        (arg->type == VALUE_LOCATION || arg->type == VALUE_BLOCK_INDEX)) {
        GLuint program = index ? (GLuint)call->args[0].u : program_for_stage(GL_ACTIVE_PROGRAM);
        value->i = interface_host_slot(player, program, call_forms_interface_of(call, index),
                                       (GLint)value->i);
        return value->i >= 0;
    }
    return true;
}

static void adopt_names(struct player *player, const struct call *call,
                        const struct call *recorded) {
    if (call->info->result->object != OBJECT_NONE) {
        names_set(player, call->info->result->object, recorded->result.u, call->result.u);
        return;
    }
    const GLuint *made = call->args[1].p, *names = recorded->args[1].p;
    size_t size =
        call_arg_size(call, 1) < recorded->sizes[1] ? call_arg_size(call, 1) : recorded->sizes[1];
    for (size_t i = 0; recorded->sizes[1] != NO_DATA && i < size / sizeof *names; i++)
        names_set(player, call_object_kind(call, 1), names[i], made[i]);
}

/* Rewrites or drops the calls whose recorded form would do harm here. */
static bool adapt(const struct player *player, struct call *call) {
    switch (call->info->canonical) {
    /* Kept until the reset: queries borrow the context, and must be able to bind them again. */
    case CALL_glDeleteProgram:
    case CALL_glDeleteShader:
        return false;
    /* The wait ends as it did on the device, however fast this GPU is. */
    case CALL_glClientWaitSync:
        call->args[1].u = GL_SYNC_FLUSH_COMMANDS_BIT;
        call->args[2].u = 60000000000u;
        return call->result.u == GL_ALREADY_SIGNALED || call->result.u == GL_CONDITION_SATISFIED;
    case CALL_glBeginQuery:
    case CALL_glEndQuery:
        return !player->wrap_action || call->args[0].u != GL_TIME_ELAPSED_EXT;
    case CALL_glRenderMode:
        render_mode_give_buffers();
        return true;
    case CALL_glProgramStringARB:
        return call->args[2].i >= 0;
    /* Nothing would read the messages. */
    case CALL_glEnable:
        return call->args[0].u != GL_DEBUG_OUTPUT;
    default:
        return true;
    }
}

/* False if the call raised none. */
static bool report_error(struct player *player, const struct call *call) {
    GLenum error = gl_take_error();
    char detail[96];
    /* A pop takes effect, here as on the device, though its draw buffer may not suit. */
    if (!error || (call->info->id == CALL_glPopAttrib && error == GL_INVALID_OPERATION))
        return false;
    if (call_forms_expects_error(player->capture, player->position))
        return true;
    const char *name = enum_name(NULL, error);
    snprintf(detail, sizeof detail, " raises %s", name ? name : "an error");
    affected_report(player, call, NOTICE_REPLAY_ERROR, detail);
    return true;
}

static void invoke_block_and_undo(struct call *call) {
    block_run_and_undo(call, invoke_action, functions_find);
}

/* The calls after a block set the values that it leaves, so putting them back matters only to one
 * who looks in between, or for a list's array draw, which has no such calls. It is avoided
 * otherwise, for QUIRK_BLOCKS_DEPEND_ON_EARLIER_CALLS. */
static bool undoes_block(const struct player *player, const struct call *call) {
    return call->info->id == CALL_glBeginEnd &&
           (player->wrap_action || call->args[4].u || player->position + 1 == player->destination);
}

static void run_action(struct player *player, struct call *call) {
    struct client_binding binding = {0};
    struct external_binding external;
    struct es1_arrays es1;
    es1.converted = 0;
    portable_begin_action(player, call);
    if (!player->context)
        return;
    external_bind(player, call, &external);
    desktop_begin_action(player, call);
    void (*run)(struct call * call) = accumulation_begin(player, call) ? accumulation_return
                                      : undoes_block(player, call)     ? invoke_block_and_undo
                                                                       : invoke_action;
    if (call->info->flags & CALL_DRAW &&
        (!es1_convert_arrays(player, call, &es1) || !client_arrays_bind(player, call, &binding)))
        player_notice(player, NOTICE_BAD_CALL, "%s", call->info->name);
    else if (player->wrap_action)
        player->wrap_action(player->wrap_data, player->position, call, run);
    else
        run(call);
    report_error(player, call);
    desktop_end_action();
    client_arrays_unbind(&binding);
    es1_restore_arrays(&es1);
    external_unbind(&external);
    portable_end_action(player);
}

static void run_edited_action(struct player *player, struct call *call) {
    overrides_enter(player, player->position);
    run_action(player, call);
    overrides_leave(player);
}

/* In the spare context, for QUIRK_VARYINGS_REFUSED_IN_FEEDBACK. */
static void run_in_spare(struct player *player, struct call *call) {
    if (player_enter_spare(player, NULL))
        invoke(call);
    player_leave_spare(player);
}

static void run_call(struct player *player, struct call *call) {
    if (call->info->flags & CALL_ACTION)
        run_edited_action(player, call);
    else if (call->info->canonical == CALL_glTransformFeedbackVaryings &&
             gl_integer(GL_TRANSFORM_FEEDBACK_ACTIVE))
        run_in_spare(player, call);
    else
        invoke(call);
}

static void run_gathered(struct player *player) {
    const struct call draw = {.info = &call_table[CALL_glBeginEnd]},
                      list = {.info = &call_table[CALL_glCallList]};
    activity_note_call(list_runs_at(&player->lists.runs, player->position)->last_block);
    portable_begin_action(player, &draw);
    if (player->context) {
        if (!lists_call_gathered(player))
            affected_report(player, &list, NOTICE_MISSING_CALL, "'s contents");
        report_error(player, &list);
        portable_end_action(player);
    }
    activity_note_call(NO_CALL);
}

static void follow_layer(struct player_context *context, const struct call *call) {
    EACH_EFFECT (effect, call) {
        if (effect.piece == PIECE_ATTACHMENT)
            map_put(&context->attached_layers, (uint64_t)uses_name(effect.owner) << 32 | effect.key,
                    effect.index == EVERY_INDEX ? 0 : effect.index);
    }
}

/* It matters to few calls, and only those pay for the question. */
static bool is_on_desktop(const struct call *call) {
    return call_changes(call->info, PIECE_BIT(QUERY) | PIECE_BIT(LABEL)) && gl_is_desktop();
}

static void execute_gl_call(struct player *player, const struct call *recorded) {
    struct call call = *recorded;
    if (!call_forms_keep_query(&call, is_on_desktop(&call)) || !adapt(player, &call) ||
        image_calls_is_idle(&call))
        return;
    if (!check_call(&call, &player->scratch)) {
        player_notice(player, NOTICE_BAD_CALL, "%s", call.info->name);
        return;
    }
    if (call.info->flags & CALL_DELETES)
        unsaved_follow_deletion(player, recorded);
    union es1_room room;
    es1_translate(player, &call, &room);
    for (int i = 0; i < call.info->arg_count; i++) {
        if (!map_argument(player, &call, i))
            return;
    }
    if (!image_calls_choose_buffers(&call))
        return;
    if (call.info->canonical == CALL_glUniformSubroutinesuiv)
        interface_map_subroutines(player, &call, &player->scratch);
    rewind_note_call(player, &call);
    if (!affected_admit_call(player, recorded, &call) || external_intercept(player, &call))
        return;
    if (!portable_adapt(player, &call)) {
        report_error(player, &call);
        return;
    }
    if (!functions_find(call.info)) {
        affected_report(player, &call, NOTICE_MISSING_CALL, "");
        return;
    }
    if (!lists_gather(player, &call)) {
        run_call(player, &call);
        desktop_follow_setter(player, &call);
    }
    player->has_unfinished_work |= (call.info->flags & (CALL_READS_BUFFERS | CALL_ACTION)) != 0;
    if (!player->context || report_error(player, &call))
        return;
    if (call.info->flags & CALL_CREATES)
        adopt_names(player, &call, recorded);
    names_follow_program_call(player, &call);
    set_types_follow(player_set_types(player), &call);
    if (call_changes(call.info, PIECE_BIT(ATTACHMENT)))
        follow_layer(player->context, &call);
    unsaved_follow_call(player, &call);
    int last = call.info->arg_count - 1;
    if (last >= 0 && call.info->args[last].shape == SHAPE_PACK_POINTER &&
        !call_arg_is_offset(&call, last))
        player->context->read_hash = call_read_hash(&call, call.args[last].p);
}

static void execute_with_stored_pixels(struct player *player, const struct call *call) {
    struct tight_pixels saved;
    int pixels = upload_argument(call->info);
    bool is_tight = pixels >= 0 && upload_is_tight(call, pixels, call_arg_size(call, pixels));
    if (is_tight)
        tight_pixels_enter(&saved);
    execute_gl_call(player, call);
    if (is_tight && player->context)
        tight_pixels_leave(&saved);
}

static void run_pseudo_call(struct player *player, const struct call *call) {
    rewind_note_call(player, call);
    if (player->context &&
        (call->info->id == CALL_jgfxUnsaved || call->info->id == CALL_jgfxRestoreImage))
        unsaved_follow_pseudo_call(player, call);
    if (portable_adapt_pseudo_call(player, call))
        execute_pseudo_call(player, call);
}

static void decode_and_execute(struct player *player, const struct call_info *info) {
    /* A call that failed on the device did nothing there, whatever this driver would make of it. */
    if (!info || info->flags & CALL_NOT_REPLAYED ||
        capture_call(player->capture, player->position)->error ||
        map_get(&player->skipped_calls, player->position))
        return;
    activity_note_call(player->position);
    player->counts.calls++;
    player->counts.actions += (info->flags & CALL_ACTION) != 0;
    player->counts.links += info->id == CALL_glLinkProgram;
    size_t data_limit = info->id == CALL_jgfxPresent ? 0 : CALL_MAX_DATA;
    if (!capture_decode(player->capture, player->position, data_limit, &player->decoded))
        player_notice(player, NOTICE_BAD_CALL, "%s", info->name);
    else if (!(info->flags & CALL_PSEUDO) && player->context)
        execute_with_stored_pixels(player, &player->decoded.call);
    else if (info->flags & CALL_PSEUDO)
        run_pseudo_call(player, &player->decoded.call);
    bool is_wait_due = !player->wrap_action && player->counts.actions % MAX_QUEUED_ACTIONS == 0;
    if ((player->is_careful || is_wait_due) && player->context && info->flags & CALL_ACTION)
        finish_drawing();
    activity_note_call(NO_CALL);
}

void execute_call(struct player *player) {
    const struct call_info *info = capture_signature(player->capture, player->position)->info;
    size_t known = ARRAY_COUNT(struct stored_notice, player->notices.list);
    affected_begin_call(player);
    lists_begin_call(player);
    decode_and_execute(player, info);
    hidden_state_follow_call(player, info);
    if (lists_is_due(player))
        run_gathered(player);
    if (ARRAY_COUNT(struct stored_notice, player->notices.list) > known)
        desktop_explain_notices(player, known);
    affected_end_call(player, info);
    /* Client arrays come for one draw, whether or not it ran. */
    for (int i = 0; info && info->flags & CALL_DRAW && i < VERTEX_ARRAY_COUNT; i++)
        player->client_arrays[i].is_set = false;
}
