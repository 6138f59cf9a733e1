/* jgfx step. */
#include "core/base/message.h"
#include "core/protocol/step_moves.h"
#include "core/protocol/step_values.h"
#include "core/protocol/step_watch.h"
#include "replay/cli/commands/print_check.h"
#include "replay/cli/commands/print_invocation.h"
#include "replay/cli/commands/step_views.h"
#include "replay/cli/edit_options.h"
#include "replay/cli/invocation_options.h"
#include "replay/cli/step_grids.h"

static int line_of(const json_t *request, const char *field) {
    return field_integer(request, field) < INT32_MAX ? (int)field_integer(request, field)
                                                     : INT32_MAX;
}

static bool fail_on_line(const struct step_log *log, int line, struct error *error) {
    int next = step_next_line(log, line);
    return error_set(error,
                     next ? "this invocation runs nothing on line %d. Try line %d."
                          : "this invocation runs nothing on line %d, or after it.",
                     line, next);
}

/* The steps on --line at which --when holds. */
static bool list_steps(const struct step_log *log, const json_t *request, struct error *error) {
    struct step_breakpoint breakpoint = {line_of(request, "line"), field_text(request, "when")};
    const char *watch = field_text(request, "watch");
    bool has_line = json_object_get(request, "line"), is_known = !watch;
    json_t *listed = json_array(), *watched = json_array();
    json_object_set_new(log->answer, "listed", listed);
    json_object_set_new(log->answer, "watched", watched);
    if (has_line && step_next_line(log, breakpoint.line) != breakpoint.line)
        return fail_on_line(log, breakpoint.line, error);
    for (size_t step = 0; step < log->count; step++) {
        struct error failure = {""};
        if (has_line && (breakpoint.condition ? !step_is_hit(log, step, &breakpoint, &failure)
                                              : step_line(log, step) != breakpoint.line))
            continue;
        if (error_is_set(&failure))
            return error_set(error, "%s", failure.text);
        json_t *value = watch ? step_watch(log, step_place(log, step, 0), watch, error) : NULL;
        json_array_append_new(listed, json_integer((json_int_t)step));
        json_array_append_new(watched,
                              json_object_get(value, "values") ? json_incref(value) : json_null());
        is_known |= value != NULL;
        json_decref(value);
    }
    return is_known || !json_array_size(listed);
}

static bool describe_stop(const struct step_log *log, size_t step, const char *watch,
                          struct error *error) {
    if (step >= log->count)
        return error_set(error, "that invocation has steps 0 to %zu, and no step %zu.",
                         log->count - 1, step);
    struct step_place place = step_place(log, step, 0);
    json_t *stack = json_array(),
           *stop = json_pack("{s:I,s:o,s:o}", "step", (json_int_t)step, "stack", stack, "variables",
                             step_variables(log, place));
    for (int up = 0; stop && up <= step_depth(log, step); up++) {
        const json_t *own = step_at(log, step_place(log, step, up).step);
        json_array_append_new(
            stack, json_pack("{s:O,s:O,s:O*}", "function", json_object_get(own, "function"), "line",
                             json_object_get(own, "line"), "turn", json_object_get(own, "turn")));
    }
    json_object_set_new(log->answer, "stop", stop);
    if (!watch)
        return true;
    size_t last_set = step_last_set(log, place, watch);
    json_object_set_new(stop, "last_set",
                        last_set == NO_STEP ? json_null() : json_integer((json_int_t)last_set));
    return json_object_set_new(stop, "watched", step_watch(log, place, watch, error)) == 0;
}

static bool describe_loops(const struct step_log *log, int line, struct error *error) {
    json_t *tables = json_array(), *loop;
    FOR_EACH (loop, log->answer, "loops") {
        json_t *table =
            field_integer(loop, "line") == line ? step_loop_table(log, loop_index) : NULL;
        if (table && json_object_update(table, loop) == 0)
            json_array_append(tables, table);
        json_decref(table);
    }
    json_object_set_new(log->answer, "tables", tables);
    return json_array_size(tables) ||
           error_set(error, "this invocation runs no loop that begins on line %d.", line);
}

/* Adds to the answer what the options ask to see. */
static bool add_views(const struct step_log *log, const json_t *request, struct error *error) {
    const json_t *first = json_object_get(log->answer, "first_not_finite");
    const char *watch = field_text(request, "watch");
    if (json_object_get(request, "loop"))
        return describe_loops(log, line_of(request, "loop"), error);
    if (json_object_get(request, "step"))
        return describe_stop(log, (size_t)field_integer(request, "step"), watch, error);
    if (field_is_true(request, "nan"))
        return json_is_null(first) ||
               describe_stop(log, (size_t)json_integer_value(first), watch, error);
    return !(watch || json_object_get(request, "line")) || list_steps(log, request, error);
}

static void print_doubts(const json_t *answer) {
    const json_t *each;
    if (field_is_true(answer, "is_cut"))
        puts("\nTHE LOG IS CUT: the shader went on after that. --limit allows more steps.");
    print_check(answer);
    print_unset(answer);
    FOR_EACH (each, answer, "shortened")
        message("%s has %lld elements, and the log lists only the first of them.",
                field_or_empty(each, "name"), (long long)field_integer(each, "length"));
    FOR_EACH (each, answer, "unlisted")
        message("%s has too many members for the log to list.", json_string_value(each));
    if (field_is_true(answer, "is_shared_cut"))
        message("shared memory is listed only at the first barriers.");
    show_notices(answer);
}

static void print_loops(const json_t *answer) {
    const json_t *table;
    FOR_EACH (table, answer, "tables") {
        show(table, "\nThe loop on line {line}, from step {first_step}; turns: {turns}\n");
        print_loop_table(stdout, table);
    }
}

static void print_log(const struct step_log *log, const json_t *request) {
    const json_t *answer = log->answer, *first = json_object_get(answer, "first_not_finite");
    size_t step = (size_t)json_integer_value(first);
    print_invocation(answer);
    printf("The %s shader took %zu steps.", field_or_empty(answer, "stage"), log->count);
    if (json_is_integer(first))
        printf(" The first NaN or infinity is at step %zu, on line %d.", step,
               step_line(log, step));
    puts(field_is_true(request, "nan") && json_is_null(first) ? " None has a NaN or an infinity."
                                                              : "");
    if (json_object_get(answer, "tables"))
        print_loops(answer);
    else if (json_object_get(answer, "stop"))
        print_stop(log);
    else if (field_is_true(request, "shared"))
        print_shared(stdout, log);
    else if (!field_is_true(request, "nan"))
        print_steps(log);
    print_doubts(answer);
}

static void print_grid(json_t *answer) {
    print_invocation(answer);
    putchar('\n');
    print_across(stdout, answer);
    print_check(answer);
}

static bool check_options(const json_t *request, struct error *error) {
    static const char *const views[] = {"line", "step", "nan", "loop", "shared"};
    int count = 0;
    for (size_t i = 0; i < COUNT_OF(views); i++)
        count += json_object_get(request, views[i]) != NULL;
    if (!invocation_options_are_given(request))
        return error_set(error, "choose one of --at X,Y for a pixel, --vertex N for a vertex, and "
                                "--invocation X,Y,Z for a dispatch.");
    if (count > 1)
        return error_set(error, "choose only one of --line, --step, --nan, --loop and --shared.");
    if (json_object_get(request, "across") && count > !!json_object_get(request, "step"))
        return error_set(error, "--across takes --step, or else shows the shader's end.");
    return !json_object_get(request, "when") || json_object_get(request, "line") ||
           error_set(error, "--when needs the --line to test it on.");
}

static enum exit_code run_step(struct workspace *workspace, json_t *request) {
    struct error error = {""};
    struct step_log log;
    if (!check_options(request, &error) || !invocation_options_read(request, &error))
        return command_fail(&error);
    if (json_object_set(request, "watch", json_object_get(request, "across")) == 0)
        return command_show(request, command_ask(workspace, "step_across", request), print_grid);
    json_t *answer = command_ask(workspace, "step", request);
    if (!answer)
        return EXIT_TROUBLE;
    error_set(&error, "the shader's log has no steps.");
    bool is_fine = step_log_open(&log, answer) && add_views(&log, request, &error);
    if (is_fine && field_is_true(request, "json"))
        command_show(request, json_incref(answer), NULL);
    else if (is_fine)
        print_log(&log, request);
    step_log_close(&log);
    json_decref(answer);
    return is_fine ? EXIT_FINE : command_fail(&error);
}

const struct command step_command = {
    "step",
    "Prints each statement that one run of a shader went through, and each value that it wrote.",
    "jgfx step gl_app-100-102.jgfx --frame 100 --draw 20 --at 480,450",
    (const struct option_row[]){
        INVOCATION_OPTIONS,
        {"--line", "N", "line", "only the steps on this line"},
        {"--when", "TEST", "when", "and only where this holds, such as 'i == 7'"},
        {"--step", "N", "step", "the call stack and the variables just before this step"},
        {"--nan", NULL, "nan", "the same, for the first step with a NaN or an infinity"},
        {"--watch", "VALUE", "watch", "this variable or expression; with --step, where it was set"},
        {"--loop", "N", "loop", "the loop that begins on this line, as a table of its turns"},
        {"--across", "VALUE", "across", "this over the whole workgroup, at --step or at the end"},
        {"--shared", NULL, "shared", "shared memory at each barrier"},
        {"--limit", "N", "limit", "cut the log after this many steps (default: 200000)"},
        EDIT_OPTIONS,
        ON_OPTION,
        JSON_OPTION,
        {0}},
    run_step,
};
