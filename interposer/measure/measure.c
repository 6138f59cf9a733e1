#include "interposer/measure/measure.h"
#include "interposer/measure/call_times.h"
#include "interposer/measure/draw_results.h"
#include "interposer/measure/draw_timer.h"
#include "interposer/measure/stacks.h"
#include "interposer/measure/unwind.h"
#include "interposer/common/session.h"

void measure_enter(const struct call *call) {
    call_times_enter();
    if (session.settings.stacks)
        unwind_prepare();
    if (session.settings.gpu_times)
        draw_timer_wait_if_due(call);
}

void measure_invoke(api_function real, struct call *call) {
    if (session.settings.gpu_times)
        draw_timer_start();
    call_times_invoke(real, call);
    if (session.settings.gpu_times)
        draw_timer_stop(call);
}

static bool is_draw(const struct call *call) {
    return call->info->flags & (CALL_ACTION | CALL_MULTI_DRAW);
}

void measure_before_call(const struct call *call, uint64_t number) {
    /* Before the draw, so that one that kills the program has its stack. */
    if (session.settings.stacks && is_draw(call))
        stacks_record(number);
    if (!session.settings.gpu_times)
        return;
    draw_timer_collect();
    if (is_draw(call))
        draw_timer_arm();
}

void measure_after_call(const struct call *call, uint64_t number, GLenum error) {
    call_times_record(number);
    if (session.settings.stacks && error && !is_draw(call))
        stacks_record(number);
}

void measure_single_draw(uint64_t number) {
    call_times_record_instant(number);
    if (session.settings.stacks)
        stacks_record(number);
}

void measure_after_draws(const struct call *call, struct recorded_draws draws) {
    if (session.settings.gpu_times)
        draw_timer_record(draws.first, draws.count, call->info->flags & CALL_MULTI_DRAW);
    if (session.settings.reference_draws)
        draw_results_record(call, draws.last);
}
