#include "replay/file/capture_measures.h"
#include "core/format/draw_time.h"
#include "replay/file/capture.h"
#include <stdio.h>
#include <string.h>

bool measures_take_times(struct capture *capture, struct cursor in) {
    struct measures *measures = &capture->measures;
    size_t count = ARRAY_COUNT(struct stored_call, capture->calls);
    size_t growth = count * sizeof(struct call_time) - measures->times.size;
    void *room = bytes_extend(&measures->times, growth);
    if (!room)
        return false;
    memset(room, 0, growth);
    while (cursor_left(&in)) {
        measures->last_timed += (uint64_t)cursor_signed_varint(&in);
        uint64_t start = measures->last_end + (uint64_t)cursor_signed_varint(&in);
        uint64_t duration = cursor_varint(&in), own = cursor_varint(&in);
        if (in.failed || measures->last_timed >= count)
            return false;
        measures->last_end = start + duration;
        ARRAY_OF(struct call_time, measures->times)
        [measures->last_timed] = (struct call_time){(int64_t)start, (float)duration, (float)own};
    }
    return true;
}

const struct call_time *measures_time_of(const struct measures *measures, uint32_t call) {
    if (call >= ARRAY_COUNT(struct call_time, measures->times))
        return NULL;
    const struct call_time *time = &ARRAY_OF(struct call_time, measures->times)[call];
    return time->start ? time : NULL;
}

/* A thread comes again in each range, perhaps renamed. */
static bool take_thread(struct measures *measures, const struct call *call) {
    struct capture_thread thread = {(uint32_t)call->args[0].u, (uint32_t)call->args[1].u, ""};
    uint64_t number = map_get(&measures->thread_indices, thread.id);
    snprintf(thread.name, sizeof thread.name, "%s", call_text(call, 2));
    if (number) {
        ARRAY_OF(struct capture_thread, measures->threads)[number - 1] = thread;
        return true;
    }
    bytes_append(&measures->threads, &thread, sizeof thread);
    return !measures->threads.failed &&
           map_put(&measures->thread_indices, thread.id,
                   ARRAY_COUNT(struct capture_thread, measures->threads));
}

static void take_draw_time(struct draw *draw, const struct call *call) {
    /* A later version may time in ways that this one cannot explain. */
    draw->timer = call->args[2].u < TIMER_COUNT ? (uint8_t)call->args[2].u : TIMER_NONE;
    draw->timed_draws = (uint32_t)call->args[1].u;
    draw->device_nanoseconds = (float)call->args[3].u;
}

/* A draw's results follow one another. */
static void take_draw_result(struct draw *draw, uint32_t index) {
    if (!draw->result_count)
        draw->first_result = index;
    if (index == draw->first_result + draw->result_count && draw->result_count < UINT8_MAX)
        draw->result_count++;
}

bool measures_take_pseudo_call(struct capture *capture, const struct call *call, uint32_t index) {
    struct measures *measures = &capture->measures;
    uint64_t first = call->args[0].u;
    uint32_t subject = first && first <= index ? index - (uint32_t)first : NO_CALL;
    struct draw *draw = capture_draw_of(capture, subject);
    switch (call->info->id) {
    case CALL_jgfxThread:
        return take_thread(measures, call);
    case CALL_jgfxModule:
        return map_put(&measures->modules, first, index + 1);
    case CALL_jgfxStack:
        return map_put(&measures->stacks, first, index + 1);
    case CALL_jgfxCallStack:
        return map_put(&measures->call_stacks, subject, call->args[1].u);
    case CALL_jgfxDrawTime:
        if (draw)
            take_draw_time(draw, call);
        return true;
    case CALL_jgfxDrawResult:
        if (draw)
            take_draw_result(draw, index);
        return true;
    default:
        return true;
    }
}

void measures_finish(struct measures *measures) {
    bytes_finish(&measures->times);
    bytes_finish(&measures->threads);
    map_finish(&measures->stacks);
    map_finish(&measures->modules);
    map_finish(&measures->call_stacks);
    map_finish(&measures->thread_indices);
}
