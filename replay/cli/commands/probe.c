/* jgfx probe. */
#include "core/base/message.h"
#include "replay/cli/commands/print_check.h"
#include "replay/cli/commands/print_invocation.h"
#include "replay/cli/edit_options.h"
#include "replay/cli/files/picture.h"
#include "replay/cli/invocation_options.h"
#include <string.h>

#define MAX_NAME_COLUMNS 32

static void print_line(const json_t *answer) {
    static const char *const moments[][2] = {{"before", "Before"},
                                             {"after", "After"},
                                             {"entering", "In the block of"},
                                             {"leaving", "At the end of the block on"}};
    for (size_t i = 0; i < COUNT_OF(moments); i++) {
        if (strcmp(field_text(answer, "moment"), moments[i][0]) == 0)
            fputs(moments[i][1], stdout);
    }
    show(answer, " line {line} of the {stage} shader, in {function}: {text}\n");
}

static void print_variables(const json_t *answer) {
    const json_t *variable, *value;
    const char *scope = "";
    size_t columns = 0;
    FOR_EACH (variable, answer, "variables") {
        size_t length = strlen(field_text(variable, "name"));
        columns = length > columns && length <= MAX_NAME_COLUMNS ? length : columns;
    }
    FOR_EACH (variable, answer, "variables") {
        const char *type = field_text(variable, "type");
        size_t length = strlen(field_text(variable, "name")),
               count = json_array_size(json_object_get(variable, "values")),
               rows = strstr(type, "mat") ? count / (size_t)(strstr(type, "mat")[3] - '0') : count;
        if (strcmp(scope, field_text(variable, "scope")) != 0)
            printf("\n%s\n", scope = field_text(variable, "scope"));
        printf("  %-7s", type);
        show_field(variable, "name");
        printf("%*s = ", length < columns ? (int)(columns - length) : 0, "");
        FOR_EACH (value, variable, "values") {
            fputs(!value_index ? count > 1 ? "(" : "" : value_index % rows ? ", " : "), (", stdout);
            show_value(value);
        }
        puts(count > rows ? ") by column" : count > 1 ? ")" : "");
    }
    FOR_EACH (variable, answer, "shortened")
        show(variable,
             "{name} has {length} elements; ask for a later one as --variable '{name}[N]'.\n");
}

static void print_values(json_t *answer) {
    json_int_t runs = field_integer(answer, "runs");
    print_invocation(answer);
    print_line(answer);
    show(answer, !runs ? "The shader never got there.\n"
                 : field_integer(answer, "turn") >= runs
                     ? "It has no turn {turn}: turns count from 0, and it had {runs}.\n"
                 : runs > 1
                     ? "It ran {runs} times, and this is turn {turn}; --turn picks another.\n"
                     : "It ran once.\n");
    print_variables(answer);
    print_check(answer);
    print_unset(answer);
}

static void print_image(json_t *answer) {
    print_line(answer);
    show(answer, "Wrote {output}: {width}x{height}");
    show(answer, json_object_get(answer, "range") ? ", black to white over {range}\n" : "\n");
    show(answer, "The draw covers {covered_pixels} pixels, and {reached_pixels} got to turn {turn} "
                 "there.\n");
    print_check(answer);
    print_unset(answer);
}

static enum exit_code write_image(struct workspace *workspace, json_t *request) {
    const char *path = field_text(request, "output");
    struct png_options options;
    json_t *answer = picture_parse_options(request, &options)
                         ? command_ask(workspace, "probe_image", request)
                         : NULL;
    options.is_opaque = !picture_holds_values(path);
    if (!answer || !picture_write(path, answer, &workspace->payload, options)) {
        json_decref(answer);
        return EXIT_TROUBLE;
    }
    json_object_del(answer, "spans");
    return command_show(request, answer, print_image);
}

static enum exit_code run_probe(struct workspace *workspace, json_t *request) {
    bool is_image = field_text(request, "output");
    struct error error;
    if (invocation_options_are_given(request) == is_image ||
        (json_object_get(request, "at") && json_object_get(request, "vertex")))
        message("choose one of --at X,Y for a pixel, --vertex N for a vertex, --invocation X,Y,Z "
                "for a dispatch, and --output FILE for an image.");
    else if (!invocation_options_read(request, &error))
        command_fail(&error);
    else if (is_image && !field_text(request, "variable"))
        message("name what to make an image of, as in --variable normal.");
    else if (is_image)
        return write_image(workspace, request);
    else
        return command_show(request, command_ask(workspace, "probe", request), print_values);
    return EXIT_TROUBLE;
}

const struct command probe_command = {
    "probe",
    "Prints a shader's variables at a line, for one invocation, or draws one as an image.",
    "jgfx probe gl_app-100-102.jgfx --frame 100 --draw 20 --at 480,450 --line 41",
    (const struct option_row[]){
        INVOCATION_OPTIONS,
        {"--line", "N", "line", "the line, counted from 1 (default: the end of main)"},
        {"--turn", "N", "turn", "which time through the line, counted from 0 (default: 0)"},
        {"--variable", "NAME", "variable",
         "only this variable, or an expression such as 'dot(n, l)'"},
        {"--output", PICTURE_FILE, "output",
         "write that variable over the whole draw as a picture"},
        {"--channel", "NAME", "channel", "in the picture, r, g, b or a alone"},
        {"--range", "A,B", "range", "in the PNG, the values to show as black and white, or auto"},
        EDIT_OPTIONS,
        ON_OPTION,
        JSON_OPTION,
        {0}},
    run_probe,
};
