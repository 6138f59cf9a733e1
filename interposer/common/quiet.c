#include "interposer/common/quiet.h"
#include "core/gl/queries.h"
#include "interposer/common/loader.h"
#include "interposer/common/routes.h"
#include "interposer/common/session.h"
#include <string.h>

static _Atomic int contexts_with_errors;
static int nesting;
static bool had_debug_output, had_condition;

GLenum quiet_collect_error(void) {
    struct context *context = this_thread.context;
    GLenum first = context->is_in_block ? GL_NO_ERROR : gl.GetError();
    if (!first)
        return first;
    session_note_error(first);
    /* GL keeps the oldest error and drops those that follow it. */
    if (context->error_count) {
        gl_take_error();
        return first;
    }
    for (GLenum error = first; error && context->error_count < (int)COUNT_OF(context->errors);
         error = gl.GetError())
        context->errors[context->error_count++] = error;
    contexts_with_errors++;
    dispatch_targets[CALL_glGetError] = dispatch_wrappers[CALL_glGetError];
    return first;
}

GLenum quiet_program_error(GLenum from_driver) {
    struct context *context = this_thread.context;
    if (from_driver)
        session_note_error(from_driver);
    if (!context->error_count)
        return from_driver;
    GLenum oldest = context->errors[0];
    memmove(context->errors, context->errors + 1, sizeof context->errors - sizeof oldest);
    if (!--context->error_count)
        contexts_with_errors--;
    return oldest;
}

bool quiet_holds_errors(void) {
    return contexts_with_errors;
}

void quiet_keep_egl_error(void) {
    EGLint error = loader_has_egl() ? REAL_EGL(GetError)() : EGL_SUCCESS;
    if (error != EGL_SUCCESS)
        this_thread.egl_error = error;
}

void quiet_merge_egl_error(struct call *call) {
    if (call->info->id == CALL_eglGetError && this_thread.egl_error)
        call->result.i = this_thread.egl_error;
    this_thread.egl_error = 0;
}

void quiet_forget(struct context *context) {
    if (context->error_count)
        contexts_with_errors--;
}

static bool is_inverted(const struct condition *condition) {
    return condition->mode >= GL_QUERY_WAIT_INVERTED &&
           condition->mode <= GL_QUERY_BY_REGION_NO_WAIT_INVERTED;
}

void quiet_decide_condition(void) {
    struct condition *condition = &this_thread.context->condition;
    if (!condition->query || had_condition)
        return;
    had_condition = true;
    (gl_is_desktop() ? gl.EndConditionalRender : gl.EndConditionalRenderNV)();
    if (!condition->is_decided)
        condition->discards =
            (query_result(condition->query) != 0) == is_inverted(condition) && !gl_take_error();
    condition->is_decided = true;
}

/* The other modes leave it to the driver whether to heed the query, and this is one such choice. */
static void reopen_condition(void) {
    struct condition *condition = &this_thread.context->condition;
    (gl_is_desktop() ? gl.BeginConditionalRender : gl.BeginConditionalRenderNV)(
        condition->query, is_inverted(condition) ? GL_QUERY_WAIT_INVERTED : GL_QUERY_WAIT);
    if (gl_take_error())
        *condition = (struct condition){0};
    had_condition = false;
}

void quiet_begin(void) {
    if (nesting++)
        return;
    /* In a range, the program's errors are taken after each call. So any other is from asking an
     * old context for state that it lacks. */
    const struct context *context = this_thread.context;
    if (!context->is_old || !session.is_recording || context->saved_epoch != session.epoch)
        quiet_collect_error();
    if (this_thread.context->set_list_aside)
        this_thread.context->set_list_aside();
    had_debug_output = gl.IsEnabled(GL_DEBUG_OUTPUT);
    if (had_debug_output)
        gl.Disable(GL_DEBUG_OUTPUT);
    if (session.is_recording)
        quiet_decide_condition();
    gl_take_error();
}

void quiet_end(void) {
    if (--nesting)
        return;
    gl_take_error();
    if (had_condition)
        reopen_condition();
    if (had_debug_output)
        gl.Enable(GL_DEBUG_OUTPUT);
}
