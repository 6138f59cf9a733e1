#include "inspector/model/frame_times.h"
#include "core/base/duration.h"
#include "inspector/client/bisect.h"
#include "inspector/client/draw_list.h"

static bool digest_frames(struct reply *reply) {
    struct frame_times *times = reply->data = calloc(1, sizeof *times);
    if (!times || !rows_narrow(reply, "row_bytes", sizeof(struct timed_frame)))
        return false;
    const struct timed_frame *frames = (const void *)reply->payload;
    *times =
        (struct frame_times){reply, frames, .count = (int)(reply->payload_size / sizeof *frames)};
    while (times->earlier_count < times->count && frames[times->earlier_count].first_call < 0)
        times->earlier_count++;
    /* Start-up would dwarf the rest. */
    times->longest = times->count > 1 && !frames->number;
    for (int i = times->longest; i < times->count; i++) {
        if (frame_without_jgfx(&frames[i]) > frame_without_jgfx(&frames[times->longest]))
            times->longest = i;
    }
    return true;
}

struct frame_times frame_times_ask(struct inspector *inspector) {
    static const struct digest digest = {digest_frames, free};
    struct request request = store_request(inspector->store, "frames", &digest);
    request_add(&request, "{s:b}", "packed", true);
    const struct reply *reply = store_ask(inspector->store, &request);
    return reply && reply->result ? *(const struct frame_times *)reply->data
                                  : (struct frame_times){.reply = reply};
}

static double number_at(const void *frames, int index) {
    return ((const struct timed_frame *)frames)[index].number;
}

/* NULL if its time is not known. */
static const struct timed_frame *frame_times_find(const struct frame_times *times,
                                                  long long number) {
    int index = bisect(number_at, times->frames, 0, times->count, (double)number);
    return index < times->count && times->frames[index].number == number ? &times->frames[index]
                                                                         : NULL;
}

const struct timed_frame *frame_times_selected(const struct frame_times *times,
                                               const struct inspector *inspector) {
    return inspector_has_only_times(inspector)
               ? NULL
               : frame_times_find(times, inspector_frame(inspector)->number);
}

static double verdict_number_at(const void *list, int index) {
    return field_number(json_array_get(list, (size_t)index), "frame");
}

const json_t *frame_times_verdict(const struct frame_times *times,
                                  const struct timed_frame *frame) {
    if (!frame)
        return NULL;
    const json_t *slow = json_object_get(times->reply->result, "slow"),
                 *found = json_array_get(slow,
                                         (size_t)bisect(verdict_number_at, slow, 0,
                                                        (int)json_array_size(slow), frame->number));
    return found && field_integer(found, "frame") == frame->number ? found : NULL;
}

struct phrase frame_phrase(const struct timed_frame *frame) {
    static const char *const names[PART_JGFX] = {"program", "driver", "GPU", "swap"};
    struct phrase text = phrase_format("Frame %u took %s", frame->number,
                                       duration_text(frame_without_jgfx(frame)).text);
    for (int part = 0; frame->first_call >= 0 && part < PART_JGFX; part++)
        phrase_append(&text, "%s %s %s", part ? "," : ":", names[part],
                      duration_text(frame->parts[part]).text);
    phrase_append(&text, ".");
    if (frame->parts[PART_JGFX] > 0)
        phrase_append(&text, " jgfx took %s more.", duration_text(frame->parts[PART_JGFX]).text);
    return text;
}
