/* jgfx find. */
#include "replay/cli/command.h"

static void print_found(json_t *answer) {
    if (field_integer(answer, "count"))
        show_located(json_object_get(answer, "found"));
    else
        puts("none");
}

static enum exit_code run_find(struct workspace *workspace, json_t *request) {
    if (!field_text(request, "to"))
        json_object_set_new(request, "to",
                            json_string(command_names_object(request)   ? "use"
                                        : field_text(request, "search") ? "call"
                                                                        : "error"));
    return command_show(request, command_ask(workspace, "find", request), print_found);
}

const struct command find_command = {
    "find",
    "Finds the next error, use of an object, or match.",
    "jgfx find gl_app-100-102.jgfx --frame 100 --draw 8 --texture 4 --to write --backward",
    (const struct option_row[]){
        {"--to", "WHAT", "to", "error (default), call, draw, pass; of an object: use, read, write"},
        {"--frame", "N", "frame", "start at this frame (default: the first, or backward the last)"},
        {"--draw", "N", "draw", "start from this draw"},
        {"--call", "N", "call", "start from this call"},
        {"--backward", NULL, "backward", "find the previous one"},
        OBJECT_OPTIONS("a use of this"),
        SEARCH_OPTION,
        ON_OPTION,
        JSON_OPTION,
        {0}},
    run_find,
};
