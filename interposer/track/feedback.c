#include "interposer/track/feedback.h"
#include "core/gl/vertex_input.h"
#include "interposer/common/routes.h"
#include "interposer/track/conditions.h"

static _Atomic size_t active_count;

bool feedback_is_active_anywhere(void) {
    return active_count;
}

void feedback_forget(struct context *context) {
    active_count -= context->feedbacks.count;
}

static uint64_t bound_feedback(void) {
    return (GLuint)gl_integer(GL_TRANSFORM_FEEDBACK_BINDING);
}

static void after_begin(struct call *call) {
    struct active_feedback *feedback = tracker_allocate(sizeof *feedback);
    if (!feedback)
        return;
    this_thread.context->feedback_mode = feedback->mode = (GLenum)call->args[0].u;
    feedback->program = (GLuint)gl_integer(GL_CURRENT_PROGRAM);
    active_count -= this_thread.context->feedbacks.count;
    tracker_put_owned(&this_thread.context->feedbacks, bound_feedback(), feedback);
    active_count += this_thread.context->feedbacks.count;
    routes_reset(CALL_DRAW | CALL_MULTI_DRAW);
}

static void after_end(struct call *call) {
    (void)call;
    if (map_get(&this_thread.context->feedbacks, bound_feedback())) {
        tracker_put_owned(&this_thread.context->feedbacks, bound_feedback(), NULL);
        active_count--;
    }
}

/* -1 for the modes that need a geometry or tessellation shader. */
static int64_t vertices_written(GLenum mode, int64_t count) {
    switch (mode) {
    case GL_POINTS:
        return count;
    case GL_LINES:
        return count / 2 * 2;
    case GL_LINE_STRIP:
        return count > 1 ? (count - 1) * 2 : 0;
    case GL_LINE_LOOP:
        return count > 1 ? count * 2 : 0;
    case GL_TRIANGLES:
        return count / 3 * 3;
    case GL_TRIANGLE_STRIP:
    case GL_TRIANGLE_FAN:
        return count > 2 ? (count - 2) * 3 : 0;
    default:
        return -1;
    }
}

static void count_single_draw(const struct call *call) {
    struct active_feedback *feedback =
        map_get_pointer(&this_thread.context->feedbacks, bound_feedback());
    if (!feedback || gl_integer(GL_TRANSFORM_FEEDBACK_PAUSED) || conditions_discard())
        return;
    int64_t count = call_named_integer(call, "count", -1);
    int64_t vertices = count < 0 ? -1 : vertices_written((GLenum)call->args[0].u, count);
    bool may_restart = call_arg_index(call->info, "indices") >= 0 &&
                       vertex_restart_index((GLenum)call_named_integer(call, "type", 0)) >= 0;
    if (vertices < 0 || may_restart)
        feedback->count_is_unknown = true;
    else if (feedback->vertices < INT32_MAX)
        feedback->vertices += vertices * call_named_integer(call, "instancecount", 1);
}

void feedback_count_draw(const struct call *call) {
    struct call draw;
    /* A draw of feedback is one draw, with no count. */
    if (!(call->info->flags & CALL_MULTI_DRAW) || call_object_kind(call, 1) == OBJECT_FEEDBACK)
        count_single_draw(call);
    for (int64_t i = 0; draw_split_multi(call, i, &draw); i++)
        count_single_draw(&draw);
}

const struct hook feedback_hooks[] = {
    {CALL_glBeginTransformFeedback, .after = after_begin, .needs_success = true},
    {CALL_glEndTransformFeedback, .after = after_end, .needs_success = true},
    {0},
};
