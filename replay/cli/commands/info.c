/* jgfx info. */
#include "replay/cli/command.h"
#include "core/base/message.h"
#include "replay/cli/commands/print_frames.h"
#include <string.h>

#define OUTPUT_LINES 20

static void print_trigger(const json_t *trigger) {
    static const char *const texts[][2] = {
        {"user", "Trigger   the user (Enter, SIGUSR1 or --trigger)\n"},
        {"timer", "Trigger   the timer (--after)\n"},
        {"gl_error", "Trigger   {error}, seen in frame {frame} (--on-error)\n"},
        {"slow", "Trigger   frame {frame} took {time_us} us (--on-slow)\n"},
        {"program", "Trigger   the program (jgfx_trigger)\n"}};
    const char *kind = field_text(trigger, "kind");
    for (size_t i = 0; kind && i < COUNT_OF(texts); i++) {
        if (strcmp(kind, texts[i][0]) == 0)
            show(trigger, texts[i][1]);
    }
}

static void print_device(const json_t *board, const json_t *device) {
    if (field_text(board, "model"))
        show(board, "Board     {model}\n");
    if (field_text(board, "l4t"))
        show(board, "L4T       {l4t}\n");
    if (json_object_size(device))
        show(device, "GPU       {GL_RENDERER}\nDriver    {GL_VERSION}\nVendor    {GL_VENDOR}\n"
                     "GLSL      {GL_SHADING_LANGUAGE_VERSION}\n");
    if (field_text(device, "EGL_VERSION"))
        show(device, "EGL       {EGL_VERSION} ({EGL_VENDOR})\n");
    if (field_text(device, "GLX_VERSION"))
        show(device, "GLX       {GLX_VERSION} ({GLX_VENDOR})\n");
}

static double mean_of(const json_t *series) {
    return json_real_value(json_object_get(series, "mean"));
}

/* Of each kind, the series with the highest mean. They come sorted by kind. */
static void print_telemetry(const json_t *info) {
    const json_t *series, *highest = NULL, *all = json_object_get(info, "telemetry");
    if (json_array_size(all))
        puts("\nDevice (jgfx telemetry shows all)");
    FOR_EACH (series, info, "telemetry") {
        if (!highest || mean_of(series) > mean_of(highest))
            highest = series;
        if (json_equal(json_object_get(series, "kind"),
                       json_object_get(json_array_get(all, series_index + 1), "kind")))
            continue;
        printf("  %-12s %8.1f %s on average, up to %.1f", field_text(highest, "kind"),
               mean_of(highest), field_text(highest, "unit"),
               json_real_value(json_object_get(highest, "max")));
        show(highest, field_text(highest, "label") ? " ({label})\n" : "\n");
        highest = NULL;
    }
}

static void print_output(const char *output) {
    const char *end = output + strlen(output), *line;
    end -= end > output && end[-1] == '\n';
    int lines = 0;
    for (line = end; line > output && (line[-1] != '\n' || ++lines < OUTPUT_LINES);)
        line--;
    printf("\nLast output%s\n", line > output ? " (--json has more)" : "");
    for (size_t length; line <= end; line += length + 1) {
        length = strcspn(line, "\n");
        fputs("  | ", stdout);
        message_put_text(stdout, line, length - (length && line[length - 1] == '\r'), true);
        putchar('\n');
    }
}

static void print_report(const json_t *report) {
    const json_t *call, *pixel = json_object_get(report, "pixel");
    const char *line = field_text(report, "note"), *title = "Note      ";
    for (size_t length; line && *line;
         line += length + (line[length] != '\0'), title = "          ") {
        length = strcspn(line, "\n");
        fputs(title, stdout);
        message_put_text(stdout, line, length - (length && line[length - 1] == '\r'), true);
        putchar('\n');
    }
    if (field_text(report, "problem"))
        show(report, "Report    {problem}\n");
    if (json_is_integer(json_object_get(report, "call")))
        show(report, "Selected  call {call}\n");
    if (json_is_object(pixel))
        show(pixel, "Pixel     {x},{y}\n");
    FOR_EACH (call, report, "bookmarks")
        printf("%s%lld", call_index ? ", " : "Bookmarks ", (long long)json_integer_value(call));
    fputs(json_array_size(json_object_get(report, "bookmarks")) ? "\n" : "", stdout);
}

static void print_info(json_t *info) {
    const json_t *item;
    const char *kind;
    json_t *count;
    show(info, "File      {file} ({bytes} bytes, format {format_version})\nProgram  ");
    FOR_EACH (item, info, "command") {
        putchar(' ');
        show_value(item);
    }
    show(info, "\nCaptured  {time}\n");
    print_report(json_object_get(info, "report"));
    print_trigger(json_object_get(info, "trigger"));
    frames_print_summary("Times     ", json_object_get(info, "frame_times"));
    FOR_EACH (item, json_object_get(info, "frame_times"), "slow")
        show(item, "Slow      {sentence}\n");
    if (json_is_object(json_object_get(info, "stalls")))
        show(json_object_get(info, "stalls"), "Stalls    {total}, where jgfx waited for the GPU\n");
    FOR_EACH (item, info, "apis")
        show(item, "API       {text}\n");
    print_device(json_object_get(info, "board"), json_object_get(info, "device"));
    if (field_text(info, "ending"))
        show(info, "Ending    the program {ending}\n");
    if (json_is_object(json_object_get(info, "fatal_call")))
        show(json_object_get(info, "fatal_call"), "Last call {text}, which never returned\n");
    const char *separator = "Saved     ";
    json_object_foreach(json_object_get(info, "saved_objects"), kind, count) {
        printf("%s%lld %s%s", separator, (long long)json_integer_value(count), kind,
               json_integer_value(count) == 1 ? "" : "s");
        separator = ", ";
    }
    fputs(*separator == ',' ? "\n" : "", stdout);
    print_telemetry(info);
    if (json_array_size(json_object_get(info, "frames")))
        printf("\n%8s %8s %8s  %s\n", "frame", "calls", "draws", "picture");
    FOR_EACH (item, info, "frames") {
        printf("%8lld %8lld %8lld  ", (long long)field_integer(item, "frame"),
               (long long)field_integer(item, "calls"), (long long)field_integer(item, "draws"));
        show(item, !field_is_true(item, "complete")       ? "unfinished\n"
                   : !field_integer(item, "width")        ? "none\n"
                   : field_is_true(item, "has_reference") ? "{width}x{height}\n"
                                                          : "{width}x{height}, no reference\n");
    }
    if (field_text(info, "output"))
        print_output(field_text(info, "output"));
    /* Here the notices are part of the result. */
    FOR_EACH (item, info, "notices")
        show(item, item_index ? "  {message}\n" : "\nNotices\n  {message}\n");
    json_object_del(info, "notices");
}

static enum exit_code run_info(struct workspace *workspace, json_t *request) {
    return command_show(request, command_ask(workspace, "info", request), print_info);
}

const struct command info_command = {
    "info",
    "Says what a capture holds: program, device, frames, last output and notices.",
    "jgfx info gl_app-100-102.jgfx",
    (const struct option_row[]){IDLE_ON_OPTION, JSON_OPTION, {0}},
    run_info,
};
