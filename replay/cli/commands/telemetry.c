/* jgfx telemetry. */
#include "replay/cli/command.h"

static void print_telemetry(json_t *answer) {
    const json_t *series;
    if (!json_array_size(json_object_get(answer, "series"))) {
        puts("This capture holds no samples.");
        return;
    }
    printf("%10s %10s %10s  %-4s %7s  %s\n", "min", "mean", "max", "unit", "samples", "series");
    FOR_EACH (series, answer, "series") {
        printf("%10.2f %10.2f %10.2f  %-4s %7lld  ",
               json_real_value(json_object_get(series, "min")),
               json_real_value(json_object_get(series, "mean")),
               json_real_value(json_object_get(series, "max")), field_text(series, "unit"),
               (long long)field_integer(series, "count"));
        show(series, field_integer(series, "tid") && field_text(series, "label")
                         ? "{name} {label}\n"
                         : "{name}\n");
    }
}

static enum exit_code run_telemetry(struct workspace *workspace, json_t *request) {
    return command_show(request, command_ask(workspace, "telemetry", request), print_telemetry);
}

const struct command telemetry_command = {
    "telemetry",
    "Shows the device's load, clocks, temperatures, power and CPU use around the frames.",
    "jgfx telemetry gl_app-100-102.jgfx",
    (const struct option_row[]){IDLE_ON_OPTION, JSON_OPTION, {0}},
    run_telemetry,
};
