#include "replay/cli/suite/suite.h"
#include "core/base/message.h"
#include "core/base/text.h"
#include "replay/cli/suite/junit.h"
#include "replay/query/describe.h"
#include "core/base/whole_file.h"
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* --junit *.jgfx would otherwise write over the first of them. */
static bool is_capture(const char *path) {
    struct stat status;
    const char *suffix = strrchr(path, '.');
    if (suffix && strcmp(suffix, ".jgfx") == 0)
        return true;
    struct capture *capture =
        stat(path, &status) == 0 && S_ISREG(status.st_mode) ? capture_open(path, NULL) : NULL;
    if (capture)
        capture_destroy(capture);
    return capture;
}

/* Captures have frames with the same numbers, so each gets its own folder for pictures. */
static json_t *request_for(json_t *request, const char *path, json_t *taken_names) {
    const char *name = basename(path), *suffix = strrchr(name, '.');
    int length =
        (int)(suffix && suffix > name + strspn(name, ".") ? (size_t)(suffix - name) : strlen(name));
    json_t *own = json_copy(request);
    struct bytes stem = {0};
    text_append(&stem, "%.*s", length, name);
    for (int number = 2; json_object_get(taken_names, text_of(&stem)); number++) {
        stem.size = 0;
        text_append(&stem, "%.*s-%d", length, name, number);
    }
    json_object_set_new_nocheck(taken_names, text_of(&stem), json_true());
    for (const char *const *field = (const char *const[]){"png", "differences", NULL}; *field;
         field++) {
        struct bytes folder = {0};
        if (!field_text(request, *field))
            continue;
        text_append(&folder, "%s/%s", field_text(request, *field), text_of(&stem));
        json_object_set_new(own, *field, json_string_nocheck(text_of(&folder)));
        bytes_finish(&folder);
    }
    bytes_finish(&stem);
    return own;
}

static void print_path(const char *before, const char *path, const char *after) {
    fputs(before, stdout);
    message_put_text(stdout, path, strlen(path), false);
    fputs(after, stdout);
    fflush(stdout);
}

static void print_case(const struct suite_case *tried, bool is_json) {
    if (!is_json && tried->output.size)
        fwrite(tried->output.data, 1, tried->output.size, stdout);
    fflush(stdout);
    /* JSON holds the notices, which are all that a replay that reached its end says here. */
    if (tried->errors.size && (!is_json || tried->outcome > OUTCOME_DIFFERS))
        fwrite(tried->errors.data, 1, tried->errors.size, stderr);
    if (tried->outcome > OUTCOME_DIFFERS &&
        (tried->outcome != OUTCOME_UNUSABLE || !tried->errors.size))
        message("%s: %s", tried->path, tried->error.text);
}

static void print_summary(const struct suite_case *cases, size_t count, const json_t *request) {
    json_t *captures = json_array();
    size_t passed = 0;
    for (const struct suite_case *tried = cases; tried < cases + count; tried++) {
        passed += tried->outcome == OUTCOME_PASSED;
        json_array_append_new(
            captures, json_pack("{s:o,s:s,s:o,s:O?}", "file", describe_text(tried->path), "outcome",
                                outcome_name(tried->outcome), "message",
                                describe_text(*tried->error.text ? tried->error.text : NULL),
                                "replay", tried->answer));
    }
    json_t *answer = json_pack("{s:I,s:I,s:o}", "passed", (json_int_t)passed, "failed",
                               (json_int_t)(count - passed), "captures", captures);
    if (field_is_true(request, "json")) {
        show_json(answer, JSON_INDENT(2));
        putchar('\n');
    } else {
        printf("\n%zu of %zu captures %s.\n", passed, count,
               field_is_true(request, "check") ? "passed" : "replayed");
        for (const struct suite_case *tried = cases; tried < cases + count; tried++) {
            if (tried->outcome == OUTCOME_PASSED)
                continue;
            printf("  %-9s", outcome_name(tried->outcome));
            print_path("", tried->path, "\n");
        }
    }
    json_decref(answer);
}

static enum exit_code run_cases(struct suite_case *cases, size_t count, json_t *request,
                                suite_replay replay) {
    json_t *taken_names = json_object();
    bool is_json = field_is_true(request, "json");
    enum exit_code worst = EXIT_FINE;
    for (size_t i = 0; i < count; i++) {
        struct suite_case *tried = &cases[i];
        tried->path = json_string_value(json_array_get(json_object_get(request, "files"), i));
        json_t *own =
            count > 1 ? request_for(request, tried->path, taken_names) : json_incref(request);
        if (count > 1 && !is_json)
            print_path(i ? "\n" : "", tried->path, ":\n");
        suite_case_run(tried, own, replay);
        print_case(tried, is_json);
        json_decref(own);
        enum exit_code code = tried->outcome == OUTCOME_PASSED     ? EXIT_FINE
                              : tried->outcome == OUTCOME_UNUSABLE ? EXIT_TROUBLE
                                                                   : EXIT_DIFFERENCE;
        worst = code > worst ? code : worst;
    }
    json_decref(taken_names);
    if (count > 1)
        print_summary(cases, count, request);
    else if (is_json)
        command_show(request, json_incref(cases->answer), NULL);
    return worst;
}

enum exit_code suite_run(json_t *request, suite_replay replay) {
    const char *report = field_text(request, "junit");
    size_t count = json_array_size(json_object_get(request, "files"));
    FILE *junit = NULL;
    struct error error;
    if (field_text(request, "on")) {
        message("--on takes one capture, without --junit or --timeout. Run jgfx on that machine "
                "instead.");
        return EXIT_TROUBLE;
    }
    if (report && is_capture(report)) {
        message("%s is a capture; --junit takes the file to write, as in --junit results.xml.",
                report);
        return EXIT_TROUBLE;
    }
    if (report && !(junit = whole_file_open(report, &error)))
        return command_fail(&error);
    if (report)
        json_object_set_new(request, "check", json_true());
    struct suite_case *cases = calloc(count, sizeof *cases);
    if (!cases) {
        message("there is not enough memory for %zu captures.", count);
        if (junit)
            whole_file_discard(junit);
        return EXIT_TROUBLE;
    }
    enum exit_code code = run_cases(cases, count, request, replay);
    if (junit) {
        fflush(stdout);
        junit_write(junit, cases, count);
        code = whole_file_keep(junit, &error) ? code : command_fail(&error);
    }
    for (size_t i = 0; i < count; i++)
        suite_case_finish(&cases[i]);
    free(cases);
    return code;
}
