/* jgfx experiment. */
#include "replay/cli/commands/profile.h"
#include <string.h>

static const struct row {
    const char *setup, *title, *part;
} draw_rows[] = {{"unchanged", "as it is", "textures"},
                 {"tiny_textures", "with 1x1 textures", "fragments"},
                 {"one_pixel", "with a 1x1 scissor", "vertices"},
                 {"one_primitive", "and one primitive", "overhead"}};

static const struct row dispatch_rows[COUNT_OF(draw_rows)] = {
    {"unchanged", "as it is", "memory"},
    {"little_memory", "with little memory", "computation"},
    {"empty_shader", "with an empty shader", "invocations"},
    {"one_group", "and one workgroup", "overhead"}};

static void print_experiment(json_t *answer) {
    bool is_dispatch = strcmp(field_text(answer, "kind"), "dispatch") == 0;
    const struct row *rows = is_dispatch ? dispatch_rows : draw_rows;
    show(answer,
         "Frame {frame}, draw {draw}: {text}\n{conclusion} {advice}\n\nGPU     {renderer}\n");
    show_timing_method(answer);
    printf("%-20s %10s %9s\n", is_dispatch ? "the dispatch" : "the draw", "median ms", "spread");
    for (size_t i = 0; i < COUNT_OF(draw_rows); i++) {
        const json_t *times = json_object_get(json_object_get(answer, "setups"), rows[i].setup);
        if (json_is_object(times))
            printf("%-20s %10.3f %9.3f\n", rows[i].title, field_milliseconds(times, "median_us"),
                   field_milliseconds(times, "spread_us"));
        else
            printf("%-20s %10s %9s  it has none to replace\n", rows[i].title, "-", "-");
    }
    printf("\n%-20s %10s\n", "its parts", "ms");
    for (size_t i = 0; i < COUNT_OF(draw_rows); i++)
        printf("%-20s %10.3f\n", rows[i].part,
               field_milliseconds(json_object_get(answer, "parts_us"), rows[i].part));
    printf("%-20s %10.3f\n", "noise in the largest", field_milliseconds(answer, "noise_us"));
}

static enum exit_code run_experiment(struct workspace *workspace, json_t *request) {
    return command_show(request, command_ask(workspace, "experiment", request), print_experiment);
}

const struct command experiment_command = {
    "experiment",
    "Tells which part of its work a draw or a dispatch is bound by.",
    "jgfx experiment gl_app-100-102.jgfx --frame 100 --draw 8 --rounds 3",
    (const struct option_row[]){FRAME_OPTION,
                                {"--draw", "N", "draw", "the draw, as jgfx profile numbers them"},
                                ROUNDS_OPTION,
                                EDIT_OPTIONS,
                                ON_OPTION,
                                JSON_OPTION,
                                {0}},
    run_experiment,
};
