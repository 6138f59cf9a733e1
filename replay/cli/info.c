/* jgfx info. */
#include "replay/cli/command.h"

static void print_info(json_t *info) {
    const json_t *item, *device = json_object_get(info, "device");
    const char *kind;
    json_t *count;
    show(info, "File      {file} ({bytes} bytes, format {format_version})\nProgram  ");
    FOR_EACH(item, info, "command") {
        putchar(' ');
        show_value(item);
    }
    show(info, "\nCaptured  {time}\n");
    if (json_object_size(device))
        show(device, "GPU       {GL_RENDERER}\nDriver    {GL_VERSION}\n");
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
    printf("%s\n%8s %8s %8s  %s\n", *separator == ',' ? "\n" : "", "frame", "calls", "draws",
           "picture");
    FOR_EACH(item, info, "frames") {
        printf("%8lld %8lld %8lld  ", (long long)field_integer(item, "frame"),
               (long long)field_integer(item, "calls"), (long long)field_integer(item, "draws"));
        show(item, !field_is_true(item, "complete")       ? "unfinished\n"
                   : !field_integer(item, "width")        ? "none\n"
                   : field_is_true(item, "has_reference") ? "{width}x{height}\n"
                                                          : "{width}x{height}, no reference\n");
    }
    /* Here the notices are part of the result. */
    FOR_EACH(item, info, "notices")
    show(item, item_index ? "  {message}\n" : "\nNotices\n  {message}\n");
    json_object_del(info, "notices");
}

static enum exit_code run_info(struct workspace *workspace, json_t *request) {
    return command_show(request, command_ask(workspace, "info", request), print_info);
}

const struct command info_command = {
    "info",
    "Says what a capture holds: program, GPU, frames and notices.",
    "jgfx info gl_app-100-102.jgfx",
    (const struct option_row[]){JSON_OPTION, {0}},
    run_info,
};
