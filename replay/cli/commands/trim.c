/* jgfx trim. */
#include "core/base/frame_list.h"
#include "core/base/message.h"
#include "replay/cli/command.h"
#include "replay/cli/commands/print_product.h"
#include "replay/cli/commands/redact_options.h"
#include "replay/cli/remote/run.h"
#include "replay/output/rewrite/product.h"
#include "replay/output/rewrite/redaction.h"
#include "replay/output/rewrite/trim.h"
#include <string.h>

static bool select_frames(struct selection *selection, const char *text) {
    const struct capture *capture = selection->capture;
    const struct frame *frames = ARRAY_OF(struct frame, capture->frames);
    size_t count = ARRAY_COUNT(struct frame, capture->frames);
    struct frame_list list = {0};
    struct error error;
    if (text && !frame_list_add(text, &list, &error)) {
        command_fail(&error);
        return false;
    }
    memset(selection->frames, !text, count);
    for (uint32_t i = 0; i < list.count; i++) {
        for (uint32_t number = list.ranges[i].first; number <= list.ranges[i].last; number++) {
            const struct frame *frame = capture_find_frame(capture, number);
            if (!frame) {
                message("%s has no frame %u; its first is %u and its last is %u.", capture->path,
                        number, frames[0].number, frames[count - 1].number);
                return false;
            }
            selection->frames[frame - frames] = true;
        }
    }
    return true;
}

static void print_trim(json_t *answer) {
    const json_t *redaction = json_object_get(answer, "redaction");
    product_print(answer);
    if (!field_is_true(answer, "verified"))
        show(answer, "not verified: {doubt}\n");
    else
        puts(redaction ? "verified: before redaction, it replays as the original does"
                       : "verified: it replays as the original does");
    redact_options_print(answer);
}

static bool add_redaction(const json_t *request, json_t *answer, struct redaction *redaction,
                          struct error *error) {
    struct bytes sheet = {0};
    bool is_added = json_object_set_new(answer, "redaction",
                                        redaction_describe(redaction, &sheet, error)) == 0 &&
                    redact_options_write_sheet(request, answer, &sheet, error);
    bytes_finish(&sheet);
    return is_added;
}

static json_t *trim(const struct graph *graph, struct selection *selection, struct trials *trials,
                    struct product *product, struct error *error) {
    struct redaction *redaction = selection->redaction;
    json_t *answer = NULL;
    selection->redaction = NULL;
    json_t *choice = trim_choose(graph, selection, trials, error);
    selection->redaction = redaction;
    if (choice && !trials_interruption && product_write(product, selection, error)) {
        answer = product_describe(product, selection);
        json_object_update(answer, choice);
    }
    json_decref(choice);
    return answer;
}

static enum exit_code run_there(struct workspace *workspace, json_t *request) {
    struct product product;
    const char *path = workspace->capture->path;
    if (!product_init(&product, workspace->capture, request,
                      field_text(request, "redact") ? "redacted" : "trimmed", &workspace->error) ||
        !redact_options_check(request, path, product.path, &workspace->error))
        return command_fail(&workspace->error);
    json_object_set_new(request, "output", json_string_nocheck(product.path));
    return remote_run(&trim_command, path, request);
}

static enum exit_code run(struct workspace *workspace, json_t *request) {
    if (field_text(request, "host"))
        return run_there(workspace, request);
    const char *scope = field_text(request, "redact");
    struct graph graph;
    struct selection selection = {0};
    struct redaction redaction = {0};
    struct trials trials = {0};
    struct product product;
    struct error error = {""};
    json_t *answer = NULL;
    if (!graph_build(&graph, workspace->capture) ||
        !selection_init(&selection, workspace->capture)) {
        error_set(&error, "out of memory.");
    } else if ((!scope || redaction_init(&redaction, &graph, request, &error)) &&
               select_frames(&selection, field_text(request, "frames")) &&
               trials_init(&trials, &error) &&
               product_init(&product, workspace->capture, request, scope ? "redacted" : "trimmed",
                            &error) &&
               redact_options_check(request, workspace->capture->path, product.path, &error)) {
        selection.redaction = scope ? &redaction : NULL;
        trials.timeout = (double)field_integer(request, "timeout");
        answer = trim(&graph, &selection, &trials, &product, &error);
    }
    if (answer && scope && !add_redaction(request, answer, &redaction, &error)) {
        json_decref(answer);
        answer = NULL;
    }
    enum exit_code code =
        error_is_set(&error) ? command_fail(&error) : command_show(request, answer, print_trim);
    trials_finish(&trials);
    redaction_finish(&redaction);
    selection_finish(&selection);
    graph_finish(&graph);
    return code;
}

const struct command trim_command = {
    "trim", "Writes a capture of fewer frames, without what they do not use.",
    "jgfx trim gl_app-100-102.jgfx --frames 101 --output 101.jgfx",
    (const struct option_row[]){
        {"--frames", "LIST", "frames", "the frames to keep, as in 5,100-102 (default: all)"},
        {"--output", "FILE", "output", "the new capture (default: NAME-trimmed.jgfx, here)"},
        REDACT_OPTIONS,
        {"--timeout", "N", "timeout", "give up verifying after a replay of this many seconds"},
        OWN_ON_OPTION("trim and verify on this machine's GPU, through ssh"),
        JSON_OPTION,
        {0}},
    run};
