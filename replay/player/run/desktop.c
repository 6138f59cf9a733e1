#include "replay/player/run/desktop.h"
#include "core/gl/draw_id.h"
#include "core/gl/state_table.h"

/* A wrapper's `run` takes only the call. */
static struct {
    GLuint draw_id, program, parameter_buffer, query_buffer;
    bool has_subroutines;
    struct subroutine_choices subroutines;
} action;

static bool is_in_es(GLenum target) {
    for (size_t i = 0; i < QUERY_TARGET_COUNT; i++) {
        if (all_query_targets[i] == target)
            return true;
    }
    return false;
}

/* Replay reads no query's result, so it leaves out the kinds that only desktop OpenGL has. Then
 * neither seeking nor redrawing has to allow for them. */
bool desktop_adapt(struct call *call) {
    union value *args = call->args;
    switch (call->info->canonical) {
    case CALL_glBeginQueryIndexed:
    case CALL_glEndQueryIndexed:
        if (args[1].u)
            return false;
        args[1] = args[2];
        call->info = &call_table[call->info->arg_count == 3 ? CALL_glBeginQuery : CALL_glEndQuery];
        return is_in_es((GLenum)args[0].u);
    case CALL_glBeginQuery:
    case CALL_glEndQuery:
        return is_in_es((GLenum)args[0].u) || !gl_is_desktop();
    case CALL_glObjectLabel:
        return args[0].u != GL_QUERY || !gl_is_desktop();
    default:
        return true;
    }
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

static GLuint unbind(GLenum target) {
    GLuint buffer = gl_is_desktop() ? (GLuint)gl_integer(gl_buffer_binding(target)) : 0;
    if (buffer)
        gl.BindBuffer(target, 0);
    gl_take_error();
    return buffer;
}

void desktop_begin_action(struct player *player, const struct call *call) {
    /* Mesa takes a count from that buffer for every indirect draw. */
    if (call->info->flags & CALL_DRAW && call_arg_index(call->info, "indirect") >= 0)
        action.parameter_buffer = unbind(GL_PARAMETER_BUFFER);
    /* It would take the results of a wrapper's own queries. */
    if (player->wrap_action)
        action.query_buffer = unbind(GL_QUERY_BUFFER);
    action.draw_id = draw_id_at(player, player->position);
    action.has_subroutines = player->wrap_action && subroutines_get(&action.subroutines);
    if (action.has_subroutines)
        action.program = (GLuint)gl_integer(GL_CURRENT_PROGRAM);
}

/* A wrapper that has used another program in between has lost them. */
static void restore_subroutines(void) {
    if (action.has_subroutines && (GLuint)gl_integer(GL_CURRENT_PROGRAM) == action.program)
        subroutines_set(&action.subroutines);
}

void desktop_run_action(struct call *call, void (*invoke)(struct call *call)) {
    int indirect = action.draw_id ? call_arg_index(call->info, "indirect") : -1;
    restore_subroutines();
    if (!action.draw_id || !(call->info->flags & CALL_DRAW) ||
        (indirect < 0 && call_arg_index(call->info, "first") < 0 &&
         call_arg_index(call->info, "indices") < 0)) {
        invoke(call);
        return;
    }
    int pointer = indirect < 0 ? call_arg_index(call->info, "indices") : indirect;
    draw_numbered(&(struct numbered_draw){
        .id = action.draw_id,
        .mode = (GLenum)call->args[0].u,
        .index_type = (GLenum)call_named_integer(call, "type", 0),
        .is_indirect = indirect >= 0,
        .pointer = pointer < 0 ? NULL : call->args[pointer].p,
        .first = (GLint)call_named_integer(call, "first", 0),
        .base_vertex = (GLint)call_named_integer(call, "basevertex", 0),
        .count = (GLsizei)call_named_integer(call, "count", 0),
        .instances = (GLsizei)call_named_integer(call, "instancecount", 1),
        .base_instance = (GLuint)call_named_integer(call, "baseinstance", 0)});
}

void desktop_end_action(void) {
    restore_subroutines();
    subroutines_finish(&action.subroutines);
    action.has_subroutines = false;
    if (action.parameter_buffer)
        gl.BindBuffer(GL_PARAMETER_BUFFER, action.parameter_buffer);
    if (action.query_buffer)
        gl.BindBuffer(GL_QUERY_BUFFER, action.query_buffer);
    action.draw_id = action.parameter_buffer = action.query_buffer = 0;
}
