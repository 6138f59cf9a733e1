/* jgfx trace: Chrome's Trace Event Format, written an event at a time. */
#include "replay/cli/commands/trace.h"
#include "core/base/message.h"
#include "replay/cli/remote/run.h"
#include "replay/query/describe.h"
#include "replay/cli/commands/print_frames.h"
#include "replay/cli/commands/profile.h"
#include "replay/analysis/timing/queries.h"
#include "replay/analysis/timing/spans.h"
#include "core/base/whole_file.h"
#include <sys/stat.h>
#include <unistd.h>

void trace_put(struct trace *trace, json_t *event) {
    fputs(trace->events++ ? ",\n" : "\n", trace->out);
    trace->has_failed |=
        json_dumpf(event, trace->out, JSON_COMPACT | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(15)) !=
        0;
    json_decref(event);
}

/* Perfetto takes a thread id to mean the same thread in every process. */
static json_int_t track_of_thread(uint32_t thread) {
    return PROCESS_COUNT + (json_int_t)thread;
}

void trace_name_track(struct trace *trace, const char *what, enum process process, json_int_t track,
                      json_t *name) {
    trace_put(trace, json_pack("{s:s,s:s,s:i,s:I,s:{s:o}}", "ph", "M", "name", what, "pid", process,
                               "tid", track, "args", "name", name));
}

static void name_gpu(struct trace *trace, enum process process, const char *title,
                     const json_t *timing, const char *starts) {
    const char *renderer = field_text(timing, "renderer");
    trace_name_track(trace, "process_name", process, process,
                     json_sprintf("%s: %s, by %s", title, renderer ? renderer : "unknown",
                                  field_text(timing, "method")));
    trace_name_track(
        trace, "thread_name", process, process,
        json_sprintf("Draws (lengths measured, starts %s)", starts ? starts : "inferred"));
}

static void name_threads(struct trace *trace) {
    json_t *threads = describe_threads(trace->capture), *thread;
    size_t index;
    trace_name_track(trace, "process_name", PROCESS_CPU, PROCESS_CPU,
                     json_string("Device CPU, in the live program"));
    json_array_foreach(threads, index, thread) {
        trace_name_track(trace, "thread_name", PROCESS_CPU,
                         track_of_thread((uint32_t)field_integer(thread, "thread")),
                         json_sprintf("%s (tid %lld)", field_text(thread, "name"),
                                      (long long)field_integer(thread, "tid")));
    }
    json_decref(threads);
}

static json_t *describe_arguments(const struct trace *trace, const struct span *span) {
    static const char *const kept[] = {"call", "text", "error", "draw", "groups"};
    json_t *arguments = json_pack("{s:I}", "frame", (json_int_t)trace->frame->number),
           *call = span->draw < 0
                       ? describe_call(trace->capture, span->call)
                       : describe_draw(trace->capture, trace->frame, (uint32_t)span->draw);
    for (size_t i = 0; i < COUNT_OF(kept); i++) {
        json_t *value = json_object_get(call, kept[i]);
        if (value && !json_is_null(value))
            json_object_set(arguments, kept[i], value);
    }
    json_decref(call);
    return arguments;
}

static void put_span(const struct span *span, void *data) {
    static const struct {
        const char *category;
        enum process process;
    } kinds[] = {[SPAN_CALL] = {"call", PROCESS_CPU},
                 [SPAN_JGFX] = {"jgfx", PROCESS_CPU},
                 [SPAN_DEVICE] = {"device_gpu", PROCESS_DEVICE_GPU},
                 [SPAN_REPLAY] = {"replay", PROCESS_REPLAY}};
    struct trace *trace = data;
    enum process process = kinds[span->kind].process;
    bool is_own = span->kind == SPAN_JGFX;
    if (trace->has_failed)
        return;
    trace_put(
        trace,
        json_pack("{s:s,s:s,s:o,s:i,s:I,s:f,s:f,s:o*}", "ph", "X", "cat",
                  kinds[span->kind].category, "name",
                  describe_text(is_own ? "jgfx's own time"
                                       : capture_signature(trace->capture, span->call)->name),
                  "pid", process, "tid",
                  process == PROCESS_CPU ? track_of_thread(span->thread) : (json_int_t)process,
                  "ts", span->start, "dur", span->duration, "args",
                  is_own ? NULL : describe_arguments(trace, span)));
}

/* Returns how the starts on the device's GPU are known. */
static const char *put_calls(struct trace *trace, struct stretch stretch,
                             const struct timings *timings) {
    struct span_walk walk = {
        .capture = trace->capture, .timings = timings, .visit = put_span, .data = trace};
    for (size_t i = 0; i < stretch.frame_count; i++)
        span_walk_frame(&walk, trace->frame = &stretch.frames[i]);
    span_walk_finish(&walk);
    return span_walk_gpu_starts(&walk);
}

static void put_telemetry(struct trace *trace, const json_t *telemetry) {
    const json_t *series, *sample;
    FOR_EACH (series, telemetry, "series") {
        if (!series_index)
            trace_name_track(trace, "process_name", PROCESS_BOARD, PROCESS_BOARD,
                             json_string("Device telemetry, sampled by jgfx-capture"));
        FOR_EACH (sample, series, "samples") {
            trace_put(trace,
                      json_pack("{s:s,s:s,s:O,s:i,s:O,s:{s:O}}", "ph", "C", "cat", "telemetry",
                                "name", json_object_get(series, "name"), "pid", PROCESS_BOARD, "ts",
                                json_object_get(sample, "time_us"), "args",
                                field_text(series, "unit"), json_object_get(sample, "value")));
        }
    }
}

/* Returns how the times were taken, or NULL with the error set. */
static json_t *write_trace(struct workspace *workspace, struct trace *trace, json_t *request) {
    struct stretch stretch = {0};
    struct timings timings = {0};
    const struct explainer *explainer = NULL;
    bool has_calls = trace->capture->frames.size, is_one = json_object_get(request, "frame"),
         replays = has_calls && !field_is_true(request, "no_replay");
    json_t *telemetry = query_run(workspace, "telemetry", request);
    int rounds = telemetry ? timing_requested_rounds(workspace, 1) : 0;
    if (!rounds || (is_one && !capture_has_calls(trace->capture, &workspace->error)) ||
        (has_calls && !timing_requested_frames(workspace, &stretch)) ||
        !(explainer = explainer_get(workspace)) ||
        (replays && !(query_player(workspace) &&
                      timing_measure(workspace->player, stretch, rounds, &timings)))) {
        json_decref(telemetry);
        return NULL;
    }
    json_t *device = has_calls ? describe_device_timing(trace->capture, stretch.frames,
                                                        stretch.frame_count)
                               : json_null(),
           *replay = replays ? timing_describe_method(workspace->player, &timings.stopwatch)
                             : json_null();
    fputs("{\"traceEvents\":[", trace->out);
    name_threads(trace);
    const char *starts = put_calls(trace, stretch, replays ? &timings : NULL);
    if (json_is_object(device))
        name_gpu(trace, PROCESS_DEVICE_GPU, "Device GPU, in the live program", device, starts);
    if (replays)
        name_gpu(trace, PROCESS_REPLAY, "Replay, each draw alone", replay, NULL);
    trace_put_frames(trace, explainer, is_one ? stretch.frames : NULL);
    trace_put_general_tracks(trace, explainer, is_one ? stretch.frames : NULL);
    put_telemetry(trace, telemetry);
    fputs("\n]}\n", trace->out);
    json_decref(telemetry);
    free(timings.samples);
    return json_pack("{s:o,s:I,s:o,s:o,s:o}", "output",
                     describe_text(field_text(request, "output")), "events", trace->events,
                     "device_timing", device, "replay_timing", replay, "notices",
                     query_notices(workspace));
}

static void print_summary(json_t *answer) {
    struct stat output, shown;
    bool is_piped = stat(field_text(answer, "output"), &output) == 0 &&
                    fstat(STDOUT_FILENO, &shown) == 0 && output.st_dev == shown.st_dev &&
                    output.st_ino == shown.st_ino;
    if (!is_piped)
        show(answer, "{output}: {events} events. Open it at ui.perfetto.dev.\n");
}

static enum exit_code run_trace(struct workspace *workspace, json_t *request) {
    if (!field_text(request, "output")) {
        message("trace needs a file to write, as in --output trace.json.");
        return EXIT_TROUBLE;
    }
    if (field_text(request, "host"))
        return remote_run(&trace_command, workspace->capture->path, request);
    struct trace trace = {.capture = workspace->capture,
                          .out = whole_file_open(field_text(request, "output"), &workspace->error)};
    if (!trace.out)
        return command_fail(&workspace->error);
    json_t *answer = write_trace(workspace, &trace, request);
    if (!answer || (trace.has_failed && !ferror(trace.out)))
        whole_file_discard(trace.out);
    else if (whole_file_keep(trace.out, &workspace->error))
        return command_show(request, answer, print_summary);
    json_decref(answer);
    return command_fail(&workspace->error);
}

const struct command trace_command = {
    "trace",
    "Writes the frames, calls, GPU times and telemetry as Chrome trace JSON, for Perfetto.",
    "jgfx trace gl_app-100-102.jgfx --frame 100 --rounds 3 --output trace.json",
    (const struct option_row[]){{"--output", "FILE[.json|.*]", "output", "the file to write"},
                                ONLY_FRAME_OPTION,
                                ROUNDS_OPTION,
                                {"--no-replay", NULL, "no_replay",
                                 "only what the device measured, which needs no GPU here"},
                                SYMBOLS_OPTION,
                                EDIT_OPTIONS,
                                OWN_ON_OPTION("time the draws on this machine's GPU, through ssh"),
                                JSON_OPTION,
                                {0}},
    run_trace,
};
