/* Says why a frame was slow. */
#include "core/base/duration.h"
#include "core/base/text.h"
#include "replay/analysis/frames/explain.h"
#include "replay/query/describe.h"

#define MAX_CALL_TEXT 110
#define MAX_PLACE_TEXT 200
/* A clock below this share of its usual rate has dropped. */
#define DROPPED 0.8

struct sentence {
    const struct explainer *explainer;
    struct capture *capture;
    const struct timed_frame *frame;
    const json_t *described;
    struct bytes text;
    uint32_t call; /* where to look */
};

/* The calls of one function in the frame. */
struct kind_of_call {
    int64_t time, excess, longest;
    uint32_t call, count;
};

static struct duration_text in_words(int64_t ticks) {
    return duration_text(microseconds_of(ticks));
}

static void put_cut(struct sentence *sentence, const char *text, size_t most) {
    size_t length = strnlen(text, most);
    while (length && (text[length] & 0xc0) == 0x80)
        length--;
    text_append(&sentence->text, "%.*s%s", (int)length, text, text[length] ? "..." : "");
}

static void put_call(struct sentence *sentence, uint32_t call) {
    json_t *described = describe_call(sentence->capture, call);
    const struct draw *draw = capture_draw_of(sentence->capture, call);
    if (draw)
        text_append(&sentence->text, "draw %td, ",
                    draw - ARRAY_OF(struct draw, sentence->capture->draws) -
                        sentence->frame->calls->first_draw);
    else
        text_append(&sentence->text, "call %u, ", call);
    put_cut(sentence, field_or_empty(described, "text"), MAX_CALL_TEXT);
    json_decref(described);
}

static int64_t excess_of(const struct sentence *sentence, enum part part) {
    return sentence->frame->parts[part] - sentence->explainer->times.typical_parts[part];
}

/* The two functions of that part whose calls took most beyond what they usually do. */
static void find_culprits(const struct sentence *sentence, enum part part,
                          struct kind_of_call worst[2]) {
    const struct explainer *explainer = sentence->explainer;
    const struct frame *calls = sentence->frame->calls;
    struct bytes kinds = {0};
    struct map numbers = {0};
    for (uint32_t call = calls->first_call; call < calls->end_call; call++) {
        int64_t time = frame_share_of_call(sentence->capture, sentence->frame, call);
        uint32_t signature = capture_call(sentence->capture, call)->signature;
        if (!time || part_of_call(sentence->capture, call) != part)
            continue;
        if (!map_get(&numbers, signature)) {
            uint64_t usual = map_get(&explainer->usual, signature) /
                             (explainer->ordinary_count ? (uint64_t)explainer->ordinary_count : 1);
            bytes_append(&kinds, &(struct kind_of_call){.excess = -(int64_t)(usual & INT64_MAX)},
                         sizeof *worst);
            if (kinds.failed ||
                !map_put(&numbers, signature, ARRAY_COUNT(struct kind_of_call, kinds)))
                break;
        }
        if (!kinds.data)
            break;
        struct kind_of_call *kind =
            &ARRAY_OF(struct kind_of_call, kinds)[map_get(&numbers, signature) - 1];
        /* Only a damaged file's calls overlap. */
        time = kind->time < frame_own_time(sentence->frame) ? time : 0;
        kind->call = time > kind->longest ? call : kind->call;
        kind->longest = time > kind->longest ? time : kind->longest;
        kind->time += time;
        kind->excess += time;
        kind->count++;
    }
    worst[0] = worst[1] = (struct kind_of_call){0};
    EACH_OF (const struct kind_of_call, kind, kinds) {
        if (kind->excess > worst[1].excess)
            worst[1] = kind->excess > worst[0].excess ? worst[0] : *kind;
        if (kind->excess > worst[0].excess)
            worst[0] = *kind;
    }
    bytes_finish(&kinds);
    map_finish(&numbers);
}

static void put_kind(struct sentence *sentence, const struct kind_of_call *kind) {
    if (kind->longest > kind->excess / 2) {
        text_append(&sentence->text, "%s in ", in_words(kind->longest).text);
        put_call(sentence, kind->call);
    } else {
        text_append(&sentence->text, "%s in %u calls of %.100s", in_words(kind->time).text,
                    kind->count, capture_signature(sentence->capture, kind->call)->name);
    }
}

/* False if no function stands out. */
static bool put_culprits(struct sentence *sentence, enum part part) {
    struct kind_of_call worst[2];
    find_culprits(sentence, part, worst);
    if (!worst[0].count || worst[0].excess < excess_of(sentence, part) / 4)
        return false;
    sentence->call = worst[0].call;
    text_append(&sentence->text, ", with ");
    put_kind(sentence, &worst[0]);
    if (worst[1].count && worst[1].excess > excess_of(sentence, part) / 10) {
        text_append(&sentence->text, " and ");
        put_kind(sentence, &worst[1]);
    }
    return true;
}

static void put_other_thread(struct sentence *sentence) {
    const json_t *other = json_array_get(json_object_get(sentence->described, "other_threads"), 0);
    if (!other || field_is(other, "state", "awaiting_others") ||
        field_number(other, "time_us") < microseconds_of(sentence->frame->parts[PART_BLOCKED]) / 3)
        return;
    text_append(&sentence->text, " Meanwhile thread \"%.32s\" was %s in ",
                field_or_empty(other, "name"), field_or_empty(other, "state"));
    put_cut(sentence, field_or_empty(other, "place"), MAX_PLACE_TEXT);
    text_append(&sentence->text, ".");
}

/* The call that ended the longest gap. */
static uint32_t call_after_gap(const struct sentence *sentence) {
    const struct timed_frame *frame = sentence->frame;
    double reached = (double)frame->start, longest = -1;
    uint32_t found = NO_CALL;
    for (uint32_t call = frame->calls->first_call; call < frame->calls->end_call; call++) {
        const struct call_time *time = measures_time_of(&sentence->capture->measures, call);
        if (!time || capture_call(sentence->capture, call)->thread != frame->thread)
            continue;
        if ((double)time->start - time->own - reached > longest) {
            longest = (double)time->start - time->own - reached;
            found = call;
        }
        reached = (double)time->start + time->duration;
    }
    return found;
}

static void put_program(struct sentence *sentence) {
    const struct timed_frame *frame = sentence->frame;
    enum part state = explain_program_part(&sentence->explainer->times, frame);
    const char *place = field_text(sentence->described, "place"),
               *sampling = capture_fact(sentence->capture, "sampling");
    sentence->call = call_after_gap(sentence);
    if (!frame->has_states) {
        text_append(&sentence->text, "%s outside GL.", in_words(frame->parts[PART_PROGRAM]).text);
        return;
    }
    text_append(&sentence->text, "%s %s", in_words(frame->parts[state]).text,
                state == PART_RAN      ? "running"
                : state == PART_WAITED ? "waiting for a core"
                : frame->merges_waits  ? "blocked or waiting for a core"
                                       : "blocked");
    double time = field_number(sentence->described, "place_us");
    if (place && time < 0.7 * microseconds_of(frame->parts[state]))
        text_append(&sentence->text, " outside GL, of which about %s", duration_text(time).text);
    text_append(&sentence->text, place ? " in " : " outside GL");
    put_cut(sentence, place ? place : "", MAX_PLACE_TEXT);
    text_append(&sentence->text, ".");
    if (state == PART_WAITED)
        text_append(&sentence->text, " Other threads or processes had the cores that it may use.");
    else if (!sampling)
        text_append(&sentence->text, " Capture with --stacks to see where.");
    else if (!place && strcmp(sampling, "yes") != 0)
        text_append(&sentence->text, " The kernel did not allow its stack to be sampled.");
    else if (field_is(sentence->described, "place_state", "awaiting_others"))
        put_other_thread(sentence);
}

static bool links_program_before(const struct sentence *sentence, uint32_t end) {
    for (uint32_t call = sentence->frame->calls->first_call; call < end; call++) {
        const struct call_info *info = capture_signature(sentence->capture, call)->info;
        if (info && info->canonical == CALL_glLinkProgram &&
            !capture_call(sentence->capture, call)->is_own)
            return true;
    }
    return false;
}

static void put_driver(struct sentence *sentence) {
    const struct timed_frame *frame = sentence->frame;
    text_append(&sentence->text, "%s in the driver", in_words(frame->parts[PART_DRIVER]).text);
    if (!put_culprits(sentence, PART_DRIVER))
        text_append(&sentence->text, ", spread over %u calls", frame->calls->program_calls);
    text_append(&sentence->text, ".");
    if (frame->waited_in_gl > excess_of(sentence, PART_DRIVER) / 2)
        text_append(&sentence->text, " Inside GL the thread waited %s for a core.",
                    in_words(frame->waited_in_gl).text);
    if (capture_draw_of(sentence->capture, sentence->call) &&
        links_program_before(sentence, sentence->call))
        text_append(
            &sentence->text,
            " The frame links a program, and a driver may finish compiling it at its first draw.");
}

/* False if no draw took long enough to matter. */
static bool put_slowest_draw(struct sentence *sentence) {
    const json_t *slowest = json_object_get(sentence->described, "slowest_draw");
    if (!json_is_object(slowest))
        return false;
    uint32_t call = (uint32_t)field_integer(slowest, "call");
    double time = field_number(slowest, "device_us");
    /* The CPU's clock also counts the time in the call itself. */
    if (capture_draw_of(sentence->capture, call)->timer != TIMER_QUERIES)
        time -= field_number(slowest, "cpu_us");
    if (time < microseconds_of(excess_of(sentence, sentence->frame->cause)) / 3)
        return false;
    text_append(&sentence->text, " The GPU took %s for ",
                duration_text(field_number(slowest, "device_us")).text);
    put_call(sentence, call);
    text_append(&sentence->text, ".");
    sentence->call = sentence->frame->cause == PART_DRIVER ? sentence->call : call;
    return true;
}

static void put_all_draws(struct sentence *sentence) {
    const struct frame *calls = sentence->frame->calls;
    double nanoseconds = 0;
    for (uint32_t i = 0; i < calls->draw_count; i++) {
        const struct draw *draw =
            &ARRAY_OF(struct draw, sentence->capture->draws)[calls->first_draw + i];
        nanoseconds += draw_has_device_time(draw) ? draw->device_nanoseconds : 0;
    }
    text_append(&sentence->text, " No draw stands out: its %u took %s in all.", calls->draw_count,
                duration_text(nanoseconds / 1e3).text);
}

/* Timing each draw has moved the wait away from the call that would have had it. */
static void put_next_waiting_call(struct sentence *sentence) {
    for (uint32_t call = sentence->call; call < sentence->frame->calls->end_call; call++) {
        if (frame_share_of_call(sentence->capture, sentence->frame, call) &&
            part_of_call(sentence->capture, call) == PART_GPU) {
            text_append(&sentence->text, " The program waits for that in ");
            put_call(sentence, call);
            text_append(&sentence->text, ".");
            return;
        }
    }
}

static void put_wait(struct sentence *sentence, enum part part) {
    text_append(&sentence->text, part == PART_GPU ? "%s waiting for the GPU" : "%s in the swap",
                in_words(sentence->frame->parts[part]).text);
    bool names_call = part != PART_GPU || put_culprits(sentence, part);
    text_append(&sentence->text,
                part == PART_GPU ? "." : ", which waits for the display or for earlier drawing.");
    if (put_slowest_draw(sentence)) {
        if (!names_call)
            put_next_waiting_call(sentence);
    } else if (!json_is_object(json_object_get(sentence->described, "slowest_draw"))) {
        text_append(&sentence->text, " Capture with --gpu-times to see each draw's share.");
    } else if (part == PART_GPU) {
        put_all_draws(sentence);
    }
}

static void put_suspect(struct sentence *sentence, const json_t *suspect, const char *kind) {
    text_append(&sentence->text, " %s in %s\"",
                duration_text(field_number(suspect, "time_us")).text, kind);
    put_cut(sentence, field_or_empty(suspect, "name"), MAX_CALL_TEXT);
    text_append(&sentence->text, "\"");
    if (field_integer(suspect, "count") > 1)
        text_append(&sentence->text, ", %lld times", (long long)field_integer(suspect, "count"));
    text_append(&sentence->text, ".");
}

static void put_suspects(struct sentence *sentence) {
    const json_t *own = json_object_get(sentence->described, "range"),
                 *other = json_object_get(sentence->described, "other_range"),
                 *cuda = json_object_get(sentence->described, "cuda");
    if (json_is_object(own)) {
        text_append(&sentence->text, " The drawing thread spent");
        put_suspect(sentence, own, "the range ");
    }
    /* Where the driver or the GPU was slow, other threads have only waited for this one. */
    if (json_is_object(other) && sentence->frame->cause == PART_PROGRAM) {
        if (field_text(other, "thread_name"))
            text_append(&sentence->text, " Thread \"%.64s\" spent",
                        field_text(other, "thread_name"));
        else
            text_append(&sentence->text, " Thread %lld spent",
                        (long long)field_integer(other, "tid"));
        put_suspect(sentence, other, "the range ");
    }
    if (json_is_object(cuda)) {
        text_append(&sentence->text, " Meanwhile %.64s spent", field_or_empty(cuda, "track"));
        put_suspect(sentence, cuda, "");
    }
}

static void put_clock(struct sentence *sentence, const struct clock_history *clock,
                      const char *name) {
    double lowest = clock_history_lowest(clock, sentence->frame);
    if (lowest < DROPPED * clock->usual)
        text_append(&sentence->text, " The %s clock was down to %.0f MHz from a usual %.0f.", name,
                    lowest, clock->usual);
}

static void put_duration(struct sentence *sentence) {
    const struct timed_frame *frame = sentence->frame;
    const struct frame_times *times = &sentence->explainer->times;
    text_append(&sentence->text, "Frame %u %s %s", frame->number,
                frame_is_judged(frame) ? "took" : "was unfinished after",
                in_words(frame_own_time(frame)).text);
    if (frame->parts[PART_JGFX] > frame_own_time(frame) / 10)
        text_append(&sentence->text, " (and jgfx %s more)", in_words(frame->parts[PART_JGFX]).text);
    if (ARRAY_COUNT(int64_t, times->sorted) > 1)
        text_append(&sentence->text, ", against a typical %s",
                    in_words(frame_times_percentile(times, 50)).text);
    text_append(&sentence->text, frame->calls ? ": " : ".");
}

/* A view needs a call to go to, and the program's last is the swap. */
static uint32_t last_program_call(const struct capture *capture, const struct frame *frame) {
    frame = capture_frame_of(capture, frame->end_call - 1);
    uint32_t call = frame->end_call - 1;
    while (call > frame->first_call && capture_call(capture, call)->is_own)
        call--;
    return call;
}

void sentence_add(const struct explainer *explainer, const struct timed_frame *frame,
                  json_t *described) {
    struct sentence sentence = {explainer, explainer->times.capture, frame, described,
                                .call = NO_CALL};
    put_duration(&sentence);
    if (frame->cause == PART_PROGRAM) {
        put_program(&sentence);
    } else if (frame->cause == PART_DRIVER) {
        put_driver(&sentence);
        put_slowest_draw(&sentence);
    } else if (frame->cause != PART_NONE) {
        put_wait(&sentence, frame->cause);
    }
    put_suspects(&sentence);
    put_clock(&sentence, &explainer->clocks[0], "GPU's");
    put_clock(&sentence, &explainer->clocks[1], "memory's");
    json_object_set_new(described, "sentence", describe_text(text_of(&sentence.text)));
    if (frame->calls)
        json_object_set_new(described, "call",
                            json_integer(sentence.call == NO_CALL
                                             ? last_program_call(sentence.capture, frame->calls)
                                             : sentence.call));
    bytes_finish(&sentence.text);
}
