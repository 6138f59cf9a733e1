/* jgfx profile. */
#include "replay/cli/commands/profile.h"
#include "replay/analysis/frames/explain.h"
#include "core/base/message.h"
#include <string.h>

#define DEFAULT_ROWS 20

static int compare_slowest_first(const void *a, const void *b, void *field) {
    const json_t *left = *(json_t *const *)a, *right = *(json_t *const *)b;
    double difference = field_milliseconds(right, field) - field_milliseconds(left, field);
    static const char *const places[] = {"frame", "draw", "first_draw"};
    for (size_t i = 0; i < COUNT_OF(places) && difference == 0; i++)
        difference = (double)(field_integer(left, places[i]) - field_integer(right, places[i]));
    return (difference > 0) - (difference < 0);
}

/* Keeps the slowest `rows` of a list, or all for 0, and notes how many there were. */
static void rank(json_t *answer, const char *list, const char *count_field, size_t rows,
                 char *field) {
    json_t *items = json_object_get(answer, list), *ranked = json_array();
    size_t count = json_array_size(items);
    json_t **order = calloc(count + 1, sizeof *order);
    for (size_t i = 0; order && i < count; i++)
        order[i] = json_array_get(items, i);
    if (order)
        qsort_r(order, count, sizeof *order, compare_slowest_first, field);
    for (size_t i = 0; order && i < count && (!rows || i < rows); i++)
        json_array_append(ranked, order[i]);
    free(order);
    json_object_update_new(answer,
                           json_pack("{s:o,s:I}", list, ranked, count_field, (json_int_t)count));
}

static void rank_all(json_t *answer, size_t rows, char *field) {
    const json_t *draw;
    double total = 0;
    FOR_EACH (draw, answer, "draws") {
        total += json_number_value(json_object_get(draw, "median_us"));
    }
    json_object_set_new(answer, "total_us", json_real(total));
    rank(answer, "draws", "draw_count", rows, field);
    rank(answer, "groups", "group_count", rows, field);
    rank(answer, "passes", "pass_count", rows, field);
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

void show_timing_method(const json_t *answer) {
    show(answer, strcmp(field_text(answer, "method"), "cpu_clock") == 0
                     ? "Method  CPU clock with glFinish, because {reason}\n"
                     : "Method  EXT_disjoint_timer_query\n");
    show(answer, "Rounds  {rounds}, and {discarded_rounds} discarded as disjoint; spread is the "
                 "interquartile range\n\n");
}

static bool has_device_times(const json_t *answer) {
    return json_is_object(json_object_get(answer, "device_timing"));
}

static void print_heading(const json_t *answer, const char *rest) {
    bool has_device = has_device_times(answer);
    printf("%s%10s %9s %10s %6s %7s %s\n", has_device ? " device ms " : "",
           has_device ? "replay ms" : "median ms", "spread", "pixels", "share", "frame", rest);
}

static void print_figures(const json_t *answer, const json_t *row) {
    double median = field_milliseconds(row, "median_us"),
           total = field_milliseconds(answer, "total_us");
    if (has_device_times(answer))
        print_device_time(row);
    printf("%10.3f %9.3f ", median, field_milliseconds(row, "spread_us"));
    if (json_is_integer(json_object_get(row, "pixels")))
        printf("%10lld ", (long long)field_integer(row, "pixels"));
    else
        printf("%10s ", "-");
    printf("%5.1f%% %7lld ", total > 0 ? 100 * median / total : 0,
           (long long)field_integer(row, "frame"));
}

static void print_name(const json_t *row) {
    const json_t *group;
    const char *separator = "";
    FOR_EACH (group, row, "groups") {
        fputs(separator, stdout);
        show_value(group);
        separator = " > ";
    }
    if (field_text(row, "text")) {
        fputs(separator, stdout);
        show_field(row, "text");
    }
    show(row, field_integer(row, "device_draws")
                  ? "  <- device: all {device_draws} of its multi-draw\n"
                  : "\n");
}

static void print_totals(const json_t *answer, const char *list, const char *count_field,
                         const char *heading) {
    const json_t *row;
    json_int_t shown = (json_int_t)json_array_size(json_object_get(answer, list));
    if (!shown)
        return;
    print_heading(answer, heading);
    FOR_EACH (row, answer, list) {
        char draws[48];
        long long first = field_integer(row, "first_draw"), last = field_integer(row, "last_draw");
        snprintf(draws, sizeof draws, first == last ? "%lld" : "%lld-%lld", first, last);
        print_figures(answer, row);
        printf("%11s  ", draws);
        print_name(row);
    }
    if (field_integer(answer, count_field) > shown)
        printf("and %lld more\n", (long long)(field_integer(answer, count_field) - shown));
    putchar('\n');
}

static void print_profile(json_t *answer) {
    const json_t *draw;
    const json_t *frame;
    bool has_device = has_device_times(answer);
    FOR_EACH (frame, answer, "slow_frames")
        show(frame, "Slow    {sentence}\n");
    if (has_device)
        print_device_method(json_object_get(answer, "device_timing"));
    show(answer, has_device ? "Replay  {renderer}\n" : "GPU     {renderer}\n");
    show_timing_method(answer);
    print_totals(answer, "passes", "pass_count", "      draws  render pass");
    print_totals(answer, "groups", "group_count", "      draws  debug group");
    print_heading(answer, "       draw");
    FOR_EACH (draw, answer, "draws") {
        print_figures(answer, draw);
        printf("%11lld  ", (long long)field_integer(draw, "draw"));
        print_name(draw);
    }
    printf("%*.3f in all", has_device ? 21 : 10, field_milliseconds(answer, "total_us"));
    show(answer, (size_t)field_integer(answer, "draw_count") >
                         json_array_size(json_object_get(answer, "draws"))
                     ? " for {draw_count} draws; --top 0 lists every one\n"
                     : "\n");
}

static enum exit_code run_profile(struct workspace *workspace, json_t *request) {
    json_object_set_new(request, "pixels", json_true());
    json_t *answer = command_ask(workspace, "profile", request);
    bool is_by_device = field_is_true(request, "by_device");
    if (answer && is_by_device && !json_is_object(json_object_get(answer, "device_timing"))) {
        message("%s holds no times from the device. Capture with --gpu-times.",
                workspace->capture->path);
        json_decref(answer);
        return EXIT_TROUBLE;
    }
    /* Draws are all that is timed here, and a frame may have lost its time elsewhere. */
    const struct explainer *explainer = answer ? explainer_get(workspace) : NULL;
    if (explainer)
        json_object_set_new(answer, "slow_frames",
                            explain_slow_in_request(workspace, explainer, DEFAULT_ROWS));
    bool is_cut = !json_object_get(request, "top") && !field_is_true(request, "json");
    if (answer)
        rank_all(answer, is_cut ? DEFAULT_ROWS : (size_t)field_integer(request, "top"),
                 is_by_device ? "device_us" : "median_us");
    return command_show(request, answer, print_profile);
}

const struct command profile_command = {
    "profile",
    "Times each draw, debug group and render pass, and lists the slowest first.",
    "jgfx profile gl_app-100-102.jgfx --frame 101 --top 10",
    (const struct option_row[]){
        ONLY_FRAME_OPTION,
        ROUNDS_OPTION,
        {"--top", "N", "top", "how many of each to list, 0 for all (default: 20, or all in JSON)"},
        {"--by-device", NULL, "by_device", "rank by the times that --gpu-times took at capture"},
        EDIT_OPTIONS,
        ON_OPTION,
        JSON_OPTION,
        {0}},
    run_profile,
};
