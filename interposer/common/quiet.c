#include "interposer/common/quiet.h"
#include "interposer/entry/dispatch.h"
#include "interposer/common/session.h"
#include <string.h>

static _Atomic int contexts_with_errors;
static int nesting;
static bool had_debug_output;

GLenum quiet_collect_error(void) {
    struct context *context = this_thread.context;
    GLenum first = gl.GetError();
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

void quiet_forget(struct context *context) {
    if (context->error_count)
        contexts_with_errors--;
}

void quiet_begin(void) {
    if (nesting++)
        return;
    quiet_collect_error();
    had_debug_output = gl.IsEnabled(GL_DEBUG_OUTPUT);
    if (had_debug_output)
        gl.Disable(GL_DEBUG_OUTPUT);
    gl_take_error();
}

void quiet_end(void) {
    if (--nesting)
        return;
    gl_take_error();
    if (had_debug_output)
        gl.Enable(GL_DEBUG_OUTPUT);
}
