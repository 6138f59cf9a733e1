#include "replay/player/run/desktop.h"
#include "core/api/call_size.h"
#include "core/gl/quirks.h"
#include "core/gl/vertex_input.h"
#include "replay/player/call_forms.h"
#include "replay/player/run/hidden_state.h"
#include <string.h>

/* A wrapper's `run` takes only the call. */
static struct {
    GLuint draw_id, program, parameter_buffer, query_buffer;
    bool has_subroutines, needs_list;
    struct subroutine_choices subroutines;
} action;

static bool may_need_later_version(const struct stored_notice *notice) {
    static const enum notice signs[] = {NOTICE_MISSING_CALL, NOTICE_LINK_FAILED,
                                        NOTICE_REPLAY_ERROR};
    for (size_t i = 0; i < COUNT_OF(signs); i++) {
        if (strcmp(notice->code, notice_code(signs[i])) == 0)
            return true;
    }
    return false;
}

/* Many drivers give a program their latest version, however little it needs. So an older one here
 * is worth a word only once something fails. */
void desktop_explain_notices(struct player *player, size_t first) {
    bool has_failure = false;
    for (size_t i = first; i < ARRAY_COUNT(struct stored_notice, player->notices.list); i++)
        has_failure |=
            may_need_later_version(&ARRAY_OF(struct stored_notice, player->notices.list)[i]);
    if (!has_failure || !player->context)
        return;
    struct context_kind device = capture_context_kind(player->capture, player->context->id);
    int version = gl_context_kind().version;
    if (profile_is_desktop(device.profile) && version < device.version)
        player_notice(player, NOTICE_MISSING_CALL, "what OpenGL %d.%d adds to %d.%d",
                      device.version / 10, device.version % 10, version / 10, version % 10);
}

static GLuint draw_id_at(struct player *player, uint32_t position) {
    const struct call_info *info = capture_signature(player->capture, position - 1)->info;
    struct decoded_call decoded = {0};
    GLuint id = info && info->id == CALL_jgfxDrawId &&
                        capture_decode(player->capture, position - 1, 0, &decoded)
                    ? (GLuint)decoded.call.args[0].u
                    : 0;
    decoded_call_finish(&decoded);
    return id;
}

/* Only points need this. The other modes are numbered by the very call that has the fault. */
static bool loses_draw_id(const struct call *call) {
    GLenum type = (GLenum)call_named_integer(call, "type", 0);
    if (!type || call->args[0].u != GL_POINTS || call_arg_index(call->info, "indirect") >= 0 ||
        call_arg_index(call->info, "instancecount") >= 0 ||
        !quirk_is_present(QUIRK_RESTART_LOSES_DRAW_ID))
        return false;
    int64_t restart = vertex_restart_index(type);
    return restart >= 0 && restart >> 8 * index_type_size(type) == 0;
}

static GLuint unbind(GLenum target) {
    GLuint buffer = gl_is_desktop() ? (GLuint)gl_integer(gl_buffer_binding(target)) : 0;
    if (buffer)
        gl.BindBuffer(target, 0);
    gl_take_error();
    return buffer;
}

void desktop_begin_action(struct player *player, const struct call *call) {
    hidden_state_begin_action(player, call);
    action.needs_list = hidden_state_needs_list(player, call);
    /* Mesa takes a count from that buffer for every indirect draw. */
    if (call->info->flags & CALL_DRAW && call_arg_index(call->info, "indirect") >= 0)
        action.parameter_buffer = unbind(GL_PARAMETER_BUFFER);
    /* It would take the results of a wrapper's own queries. */
    if (player->wrap_action)
        action.query_buffer = unbind(GL_QUERY_BUFFER);
    action.draw_id = draw_id_at(player, player->position);
    if (action.draw_id && loses_draw_id(call))
        action.draw_id = 0;
    action.has_subroutines = player->wrap_action && subroutines_get(&action.subroutines);
    if (action.has_subroutines)
        action.program = (GLuint)gl_integer(GL_CURRENT_PROGRAM);
}

/* A wrapper that has used another program in between has lost them. */
static void restore_subroutines(void) {
    if (action.has_subroutines && (GLuint)gl_integer(GL_CURRENT_PROGRAM) == action.program)
        subroutines_set(&action.subroutines);
}

static void run_in_list(struct call *call, void (*invoke)(struct call *call)) {
    gl.NewList(BLOCK_LIST, GL_COMPILE_AND_EXECUTE);
    invoke(call);
    gl.EndList();
}

void desktop_run_action(struct call *call, void (*invoke)(struct call *call)) {
    struct numbered_draw draw;
    restore_subroutines();
    if (call_forms_number_draw(call, action.draw_id, &draw))
        draw_numbered(&draw);
    else if (action.needs_list)
        run_in_list(call, invoke);
    else
        invoke(call);
}

void desktop_end_action(void) {
    restore_subroutines();
    subroutines_finish(&action.subroutines);
    action.has_subroutines = action.needs_list = false;
    if (action.parameter_buffer)
        gl.BindBuffer(GL_PARAMETER_BUFFER, action.parameter_buffer);
    if (action.query_buffer)
        gl.BindBuffer(GL_QUERY_BUFFER, action.query_buffer);
    action.draw_id = action.parameter_buffer = action.query_buffer = 0;
}

/* The values that a block leaves are set again after it, and a checkpoint or a stop may have ended
 * the driver's batch in between. So this asks for one, for QUIRK_POP_MISSES_LOOSE_VALUES. */
void desktop_follow_setter(const struct player *player, const struct call *call) {
    GLfloat color[4];
    if (player->keeps_history && call->info->flags & CALL_IN_BLOCK &&
        !player->context->hidden.is_unsettled &&
        capture_signature(player->capture, player->position - 1)->info ==
            &call_table[CALL_glBeginEnd] &&
        gl_has_fixed_function())
        gl.GetFloatv(GL_CURRENT_COLOR, color);
}
