/* jgfx shader. */
#include "core/base/message.h"
#include "replay/cli/edit_options.h"

static void print_text(const json_t *source) {
    size_t length = json_string_length(source);
    message_put_text(stdout, json_string_value(source), length, true);
    if (length && json_string_value(source)[length - 1] != '\n')
        putchar('\n');
}

static void print_source(json_t *answer) {
    print_text(json_object_get(answer, "source"));
}

static void print_fixed_source(json_t *answer) {
    print_text(
        json_object_get(answer, field_text(answer, "fixed_source") ? "fixed_source" : "source"));
}

static void print_nothing(json_t *answer) {
    (void)answer;
}

/* A place that does not exist is left for the query itself to refuse. */
static const char *usual_stage(struct workspace *workspace, json_t *request) {
    json_t *call = command_query(workspace, "locate", request);
    const char *name = field_text(call, "name");
    const struct call_info *info = name ? call_find(name) : NULL;
    json_decref(call);
    return info && info->flags & CALL_DISPATCH ? "compute" : "fragment";
}

static enum exit_code run_shader(struct workspace *workspace, json_t *request) {
    const char *path = field_text(request, "output");
    if (!json_object_get(request, "stage"))
        json_object_set_new(request, "stage", json_string(usual_stage(workspace, request)));
    json_t *answer = command_ask(workspace, "shader", request);
    if (answer && path && !command_write_file(path, &workspace->payload)) {
        json_decref(answer);
        return EXIT_TROUBLE;
    }
    return command_show(request, answer,
                        path                              ? print_nothing
                        : field_is_true(request, "fixed") ? print_fixed_source
                                                          : print_source);
}

const struct command shader_command = {
    "shader",
    "Prints the source of a draw's shader.",
    "jgfx shader gl_app-100-102.jgfx --frame 100 --draw 12 --stage vertex",
    (const struct option_row[]){
        FRAME_OPTION,
        DRAW_OPTION,
        CALL_OPTION,
        {"--stage", "STAGE", "stage",
         "vertex, control, evaluation, geometry, fragment or compute\n"
         "                      (default: fragment, or for a dispatch compute)"},
        {"--fixed", NULL, "fixed", "the source as replayed, with any fixes that this driver needs"},
        {"--output", "FILE", "output", "write the source there, byte for byte"},
        ON_OPTION,
        JSON_OPTION,
        {0}},
    run_shader,
};
