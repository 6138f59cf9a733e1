/* jgfx findings. */
#include "core/base/message.h"
#include "replay/cli/edit_options.h"
#include <string.h>
#include <strings.h>

static void print_place(const json_t *place) {
    show(place, json_is_integer(json_object_get(place, "draw")) ? "frame {frame}, draw {draw}"
                                                                : "frame {frame}, call {call}");
}

static void print_step(const json_t *finding) {
    static const char *const options[][2] = {
        {"frame", " --frame {frame}"},    {"draw", " --draw {draw}"},
        {"x", " --at {x},{y}"},           {"primitive", " --stage {stage} --primitive {primitive}"},
        {"vertex", " --vertex {vertex}"}, {"instance", " --instance {instance}"}};
    const json_t *step = json_object_get(finding, "step"), *number;
    show(finding, "    line   {line}: {line_text}\n    step   jgfx step FILE");
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        if (json_object_get(step, options[i][0]))
            show(step, options[i][1]);
    }
    FOR_EACH (number, step, "invocation")
        printf("%s%lld", number_index ? "," : " --invocation ",
               (long long)json_integer_value(number));
    putchar('\n');
}

static void print_finding(const json_t *finding) {
    const json_t *place;
    json_int_t others = field_integer(finding, "count") - 1;
    show(finding, "{severity}: ");
    print_place(finding);
    show(finding, ": {message} [{code}]\n    at     call {call}: {call_text}\n");
    if (json_object_get(finding, "step"))
        print_step(finding);
    if (field_text(finding, "blame_text") &&
        field_integer(finding, "blame") != field_integer(finding, "call"))
        show(finding, "    blame  call {blame}: {blame_text}\n");
    else if (field_is_true(finding, "set_before_capture"))
        puts("    blame  a call before these frames; capture from frame 0 to see it");
    if (others)
        printf("    again  %lld %s", (long long)others, others == 1 ? "time" : "times");
    FOR_EACH (place, finding, "further") {
        fputs(place_index ? "; " : ": ", stdout);
        print_place(place);
        others--;
    }
    puts(others ? "; ...\n" : field_integer(finding, "count") > 1 ? "\n" : "");
}

static void print_count(const json_t *answer, const char *severity, const char *noun,
                        const char *after) {
    const json_t *finding;
    int count = 0;
    FOR_EACH (finding, answer, "findings")
        count += strcmp(field_text(finding, "severity"), severity) == 0;
    printf("%d %s%s%s", count, noun, count == 1 ? "" : "s", after);
}

static void print_shader_checks(const json_t *checks) {
    const json_t *gap;
    show(checks, field_integer(checks, "skipped")
                     ? "Draws and dispatches whose shaders were checked: {checked}; passed over as "
                       "repeats: {skipped}.\n"
                     : "Draws and dispatches whose shaders were checked: {checked}.\n");
    FOR_EACH (gap, checks, "gaps")
        show(gap, "Not fully checked, at call {call}, is {message}.\n");
}

static void print_findings(json_t *answer) {
    const json_t *finding;
    FOR_EACH (finding, answer, "findings")
        print_finding(finding);
    print_count(answer, "error", "error", ", ");
    print_count(answer, "warning", "warning", " and ");
    print_count(answer, "performance", "performance finding", ". ");
    show(answer, "Draws checked: {draws_checked}; for NaN and alpha: {outputs_checked}.\n");
    if (json_object_get(answer, "shaders"))
        print_shader_checks(json_object_get(answer, "shaders"));
    if (field_integer(answer, "ignored"))
        show(answer, "Ignored: {ignored}.\n");
    if (field_integer(answer, "omitted"))
        show(answer, "Left out: {omitted} more, of codes that already have 100 findings.\n");
}

/* 0 for the worst, and -1 if it is none. */
static int rank_severity(const char *name) {
    static const char *const names[][2] = {
        {"error", "errors"}, {"warning", "warnings"}, {"performance", "performance"}};
    char word[16], more;
    bool is_one_word = name && sscanf(name, " %15s %c", word, &more) == 1;
    for (size_t i = 0; is_one_word && i < COUNT_OF(names); i++) {
        if (strcasecmp(word, names[i][0]) == 0 || strcasecmp(word, names[i][1]) == 0)
            return (int)i;
    }
    return -1;
}

static enum exit_code run_findings(struct workspace *workspace, json_t *request) {
    const char *fail_on = field_text(request, "fail_on");
    int failing_rank = rank_severity(fail_on);
    if (fail_on && failing_rank < 0) {
        message("--fail-on takes error, warning or performance, not '%s'.", fail_on);
        return EXIT_TROUBLE;
    }
    json_t *answer = command_ask(workspace, "findings", request), *finding;
    bool fails = false;
    FOR_EACH (finding, answer, "findings")
        fails |= rank_severity(field_text(finding, "severity")) <= failing_rank;
    enum exit_code code = command_show(request, answer, print_findings);
    return fails ? EXIT_DIFFERENCE : code;
}

const struct command findings_command = {
    "findings",
    "Lists mistakes and waste, each with its cause and the call to blame.",
    "jgfx findings gl_app-100-102.jgfx --frame 101",
    (const struct option_row[]){
        ONLY_FRAME_OPTION,
        {"--shaders", NULL, "shaders",
         "also run the shaders with checks for races, bounds and NaN"},
        {"--fail-on", "SEVERITY", "fail_on",
         "exit with 1 if one is this bad or worse: error, warning or performance"},
        {"--ignore", "CODE...", "ignore",
         "leave out the findings with these codes, as in masked_clear,shared_unit"},
        EDIT_OPTIONS,
        ON_OPTION,
        JSON_OPTION,
        {0}},
    run_findings,
};
