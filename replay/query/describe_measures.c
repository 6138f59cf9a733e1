/* What was measured on the device, as JSON. */
#include "core/format/draw_time.h"
#include "core/format/record.h"
#include "replay/query/describe.h"
#include <math.h>
#include <string.h>

static json_t *microseconds(double ticks) {
    return json_real(ticks * RECORD_TICK_NANOSECONDS / 1000);
}

static json_t *describe_timer(enum draw_timer timer) {
    static const char *const names[TIMER_COUNT] = {[TIMER_QUERIES] = "timer_queries",
                                                   [TIMER_DISJOINT] = "disjoint",
                                                   [TIMER_CLOCK_FOR_SOFTWARE] = "cpu_clock",
                                                   [TIMER_CLOCK_FOR_LACK] = "cpu_clock"};
    return describe_text(names[timer]);
}

void describe_times(json_t *into, const struct capture *capture, uint32_t index) {
    const struct call_time *time = measures_time_of(&capture->measures, index);
    const struct draw *draw = capture_draw_of(capture, index);
    json_object_set_new(into, "time_us", time ? microseconds((double)time->start) : json_null());
    json_object_set_new(into, "cpu_us", time ? microseconds(time->duration) : json_null());
    json_object_set_new(into, "jgfx_us", time ? microseconds(time->own) : json_null());
    if (!draw)
        return;
    json_object_set_new(into, "device_us",
                        draw_has_device_time(draw)
                            ? json_real(round(draw->device_nanoseconds / 100.0) / 10)
                            : json_null());
    json_object_set_new(into, "device_method", describe_timer(draw->timer));
    if (draw->timed_draws > 1)
        json_object_set_new(into, "device_draws", json_integer(draw->timed_draws));
}

json_t *describe_threads(const struct capture *capture) {
    json_t *threads = json_array();
    for (size_t i = 0; i < ARRAY_COUNT(struct capture_thread, capture->measures.threads); i++) {
        const struct capture_thread *thread =
            &ARRAY_OF(struct capture_thread, capture->measures.threads)[i];
        json_array_append_new(threads, json_pack("{s:I,s:I,s:o}", "thread", (json_int_t)thread->id,
                                                 "tid", (json_int_t)thread->tid, "name",
                                                 describe_text(thread->name)));
    }
    return threads;
}

json_t *describe_device_timing(const struct capture *capture, const struct frame *frame,
                               size_t frame_count) {
    json_int_t counts[TIMER_COUNT] = {0}, draw_count = 0;
    for (const struct frame *end = frame + frame_count; frame < end; frame++) {
        draw_count += frame->draw_count;
        for (uint32_t i = 0; i < frame->draw_count; i++) {
            const struct draw *draw = &ARRAY_OF(struct draw, capture->draws)[frame->first_draw + i];
            counts[draw->timer] += draw->timed_draws;
        }
    }
    json_int_t by_clock = counts[TIMER_CLOCK_FOR_SOFTWARE] + counts[TIMER_CLOCK_FOR_LACK],
               by_query = counts[TIMER_QUERIES] + counts[TIMER_DISJOINT];
    if (!by_clock && !by_query)
        return json_null();
    return json_pack("{s:o,s:s,s:s?,s:I,s:I,s:I}", "renderer",
                     describe_text(capture_device_fact(capture, "GL_RENDERER")), "method",
                     !by_clock  ? "timer_queries"
                     : by_query ? "mixed"
                                : "cpu_clock",
                     "reason",
                     counts[TIMER_CLOCK_FOR_LACK] ? "the driver has no timestamp queries"
                     : by_clock ? "a software renderer's timer queries miss most of its work"
                                : NULL,
                     "timed_draws", by_clock + counts[TIMER_QUERIES], "disjoint_draws",
                     counts[TIMER_DISJOINT], "untimed_draws", draw_count - by_clock - by_query);
}
