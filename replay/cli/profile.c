/* jgfx profile. */
#include "core/message.h"
#include "replay/cli/edit_options.h"
#include <string.h>

#define DEFAULT_ROWS 20

static double field_milliseconds(const json_t *draw, const char *field) {
    return json_number_value(json_object_get(draw, field)) / 1e3;
}

static int compare_slowest_first(const void *a, const void *b, void *field) {
    const json_t *left = *(json_t *const *)a, *right = *(json_t *const *)b;
    double difference = field_milliseconds(right, field) - field_milliseconds(left, field);
    return difference != 0 ? (difference > 0) - (difference < 0)
                           : (int)(field_integer(left, "call") - field_integer(right, "call"));
}

static void rank(json_t *answer, size_t rows, char *field) {
    json_t *draws = json_object_get(answer, "draws"), *ranked = json_array();
    size_t count = json_array_size(draws);
    json_t **order = calloc(count + 1, sizeof *order);
    double total = 0;
    for (size_t i = 0; order && i < count; i++)
        total += field_milliseconds(order[i] = json_array_get(draws, i), "median_us") * 1e3;
    if (order)
        qsort_r(order, count, sizeof *order, compare_slowest_first, field);
    for (size_t i = 0; order && i < count && (!rows || i < rows); i++)
        json_array_append(ranked, order[i]);
    free(order);
    json_object_update_new(answer, json_pack("{s:o,s:I,s:f}", "draws", ranked, "draw_count",
                                             (json_int_t)count, "total_us", total));
}

static void print_device_method(const json_t *timing) {
    const char *method = field_text(timing, "method");
    show(timing, "Device  {renderer}, once, in the live program\n        ");
    if (strcmp(method, "cpu_clock") != 0)
        fputs(field_text(timing, "reason") ? "timestamp queries, and in some contexts "
                                           : "timestamp queries",
              stdout);
    show(timing, field_text(timing, "reason") ? "CPU clock with glFinish, because {reason}" : "");
    show(timing,
         field_integer(timing, "disjoint_draws") ? "; {disjoint_draws} dropped as disjoint" : "");
    show(timing, field_integer(timing, "untimed_draws") ? "; {untimed_draws} not timed\n" : "\n");
}

static void print_device_time(const json_t *draw) {
    if (json_is_number(json_object_get(draw, "device_us")))
        printf("%10.3f ", field_milliseconds(draw, "device_us"));
    else
        printf("%10s ", field_text(draw, "device_method") ? "disjoint" : "-");
}

static void print_profile(json_t *answer) {
    const json_t *draw, *group, *device = json_object_get(answer, "device_timing");
    bool has_device = json_is_object(device);
    double total = field_milliseconds(answer, "total_us");
    if (has_device)
        print_device_method(device);
    show(answer, has_device ? "Replay  {renderer}\nMethod  " : "GPU     {renderer}\nMethod  ");
    show(answer, strcmp(field_text(answer, "method"), "cpu_clock") == 0
                     ? "CPU clock with glFinish, because {reason}\n"
                     : "EXT_disjoint_timer_query\n");
    show(answer, "Rounds  {rounds}, and {discarded_rounds} discarded as disjoint; spread is the "
                 "interquartile range\n\n");
    printf("%s%10s %9s %6s %7s %6s\n", has_device ? " device ms " : "",
           has_device ? "replay ms" : "median ms", "spread", "share", "frame", "draw");
    FOR_EACH(draw, answer, "draws") {
        double median = field_milliseconds(draw, "median_us");
        if (has_device)
            print_device_time(draw);
        printf("%10.3f %9.3f %5.1f%% %7lld %6lld  ", median, field_milliseconds(draw, "spread_us"),
               total > 0 ? 100 * median / total : 0, (long long)field_integer(draw, "frame"),
               (long long)field_integer(draw, "draw"));
        FOR_EACH(group, draw, "groups") {
            show_value(group);
            fputs(" > ", stdout);
        }
        show(draw, field_integer(draw, "device_draws")
                       ? "{text}  <- device: all {device_draws} of its multi-draw\n"
                       : "{text}\n");
    }
    printf("%*.3f in all", has_device ? 21 : 10, total);
    show(answer, (size_t)field_integer(answer, "draw_count") >
                         json_array_size(json_object_get(answer, "draws"))
                     ? " for {draw_count} draws; --top 0 lists every one\n"
                     : "\n");
}

static enum exit_code run_profile(struct workspace *workspace, json_t *request) {
    json_t *answer = command_ask(workspace, "profile", request);
    bool is_by_device = field_is_true(request, "by_device");
    if (answer && is_by_device && !json_is_object(json_object_get(answer, "device_timing"))) {
        message("%s holds no times from the device. Capture with --gpu-times.",
                workspace->capture->path);
        json_decref(answer);
        return EXIT_TROUBLE;
    }
    bool is_cut = !json_object_get(request, "top") && !field_is_true(request, "json");
    if (answer)
        rank(answer, is_cut ? DEFAULT_ROWS : (size_t)field_integer(request, "top"),
             is_by_device ? "device_us" : "median_us");
    return command_show(request, answer, print_profile);
}

const struct command profile_command = {
    "profile",
    "Times each draw, dispatch, clear and blit, and lists the slowest first.",
    "jgfx profile gl_app-100-102.jgfx --frame 101 --top 10",
    (const struct option_row[]){
        ONLY_FRAME_OPTION,
        {"--rounds", "N", "rounds", "how many replays to take the median of (default: 7)"},
        {"--top", "N", "top", "how many draws to list, 0 for all (default: 20, or all in JSON)"},
        {"--by-device", NULL, "by_device", "rank by the times that --gpu-times took at capture"},
        EDIT_OPTIONS,
        ON_OPTION,
        JSON_OPTION,
        {0}},
    run_profile,
};
