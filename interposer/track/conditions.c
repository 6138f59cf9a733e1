#include "interposer/track/conditions.h"
#include "interposer/common/quiet.h"
#include "interposer/common/session.h"
#include "interposer/common/routes.h"

bool conditions_discard(void) {
    struct condition *condition = &this_thread.context->condition;
    if (condition->query && !condition->is_decided) {
        quiet_begin();
        quiet_decide_condition();
        quiet_end();
    }
    return condition->discards;
}

static void after_begin(struct call *call) {
    this_thread.context->condition =
        (struct condition){.query = (GLuint)call->args[0].u, .mode = (GLenum)call->args[1].u};
    if (session.is_recording)
        conditions_discard();
}

static void after_end(struct call *call) {
    struct condition *condition = &this_thread.context->condition;
    (void)call;
    if (condition->is_deleted)
        gl.DeleteQueries(1, &condition->query);
    *condition = (struct condition){0};
}

/* jgfx closes the condition for its own work, and needs the query's name to open it again. */
static void before_delete_queries(struct call *call) {
    struct condition *condition = &this_thread.context->condition;
    const GLuint *names = call->args[1].p;
    if (!condition->query || !names || call->args[0].i <= 0)
        return;
    for (int64_t i = 0; i < call->args[0].i; i++) {
        if (names[i] == condition->query)
            condition->is_deleted = true;
        else
            gl.DeleteQueries(1, &names[i]);
    }
    call->args[0].i = 0;
}

const struct hook condition_hooks[] = {
    {CALL_glBeginConditionalRenderNV, .after = after_begin, .needs_success = true},
    {CALL_glEndConditionalRenderNV, .after = after_end, .needs_success = true},
    {CALL_glDeleteQueries, .before = before_delete_queries},
    {0},
};
