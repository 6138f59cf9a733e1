/* jgfx reduce: learns from the original what the problem looks like, and reports the result. */
#include "core/base/message.h"
#include "replay/cli/progress_line.h"
#include "replay/cli/command.h"
#include "replay/cli/commands/print_product.h"
#include "replay/cli/remote/run.h"
#include "replay/query/describe.h"
#include "replay/output/rewrite/reduce.h"
#include <ctype.h>
#include <string.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

/* A trial that takes this much longer than the original has hung. */
#define PATIENCE_FACTOR 10
#define PATIENCE_SECONDS 20
/* Between lines of progress, where they do not overwrite each other. */
#define REPORT_SECONDS 2
#define MAX_LISTED_DRAWS 20

static const char *const goals[] = {"pixels", "error", "finding", "crash", "test"};

/* X,Y,W,H, or X,Y for one pixel, with anything that people put between the numbers. */
static json_t *parse_rectangle(const char *text) {
    static const char filling[] = " \t\r\n,;:/()[]{}xX*×";
    long numbers[4] = {0, 0, 1, 1};
    int count = 0;
    const char *at = text + strspn(text, filling);
    if (!command_check_commas("--pixels", text))
        return NULL;
    for (char *end; count < 4 && isdigit((unsigned char)*at) &&
                    (numbers[count] = strtol(at, &end, 10)) <= PLAYER_MAX_SIDE;
         count++)
        at = end + strspn(end, filling);
    if (!*at && (count == 2 || count == 4) && numbers[2] && numbers[3])
        return json_pack("[iiii]", (int)numbers[0], (int)numbers[1], (int)numbers[2],
                         (int)numbers[3]);
    message("--pixels takes X,Y,W,H from the top left, such as 480,270,16,16, or one pixel's X,Y; "
            "not '%s'.",
            text);
    return NULL;
}

static const char *chosen_goal(const json_t *request) {
    const char *goal = NULL;
    int count = 0;
    for (size_t i = 0; i < COUNT_OF(goals); i++) {
        if (json_object_get(request, goals[i]) && !count++)
            goal = goals[i];
    }
    if (count != 1)
        message("say what to keep, with one of --pixels, --error, --finding, --crash and --test.");
    else if (json_object_get(request, "call") && !json_object_get(request, "error") &&
             !json_object_get(request, "finding"))
        message("--call goes with --error or --finding.");
    else if (json_object_get(request, "frame") && json_object_get(request, "crash"))
        message("--crash finds its own frame; leave out --frame.");
    else
        return goal;
    return NULL;
}

static bool make_question(struct reduction *reduction, struct workspace *workspace, json_t *request,
                          const char *goal) {
    const char *pixels = field_text(request, "pixels"), *code = field_text(request, "finding");
    workspace->request = request;
    reduction->call = NO_CALL;
    if ((pixels || query_has(workspace, "frame")) && !(reduction->frame = query_frame(workspace))) {
        message("%s", workspace->error.text);
        return false;
    }
    if ((reduction->command = field_text(request, "test")))
        return true;
    reduction->question =
        json_pack("{s:s,s:O*,s:o*,s:b}", "seeks", goal, "call", json_object_get(request, "call"),
                  "code", code ? describe_text(code) : NULL, "careful", true);
    if (reduction->frame)
        json_object_set_new(reduction->question, "frame", json_integer(reduction->frame->number));
    return !pixels ||
           json_object_set_new(reduction->question, "rectangle", parse_rectangle(pixels)) == 0;
}

static void observe_original(struct reduction *reduction) {
    const char *path = reduction->graph->capture->path;
    json_decref(reduction->original);
    reduction->original =
        reduction->command
            ? trials_run_command(reduction->trials, path, reduction->command, true)
            : trials_observe(reduction->trials, path, json_copy(reduction->question));
}

static bool learn(struct reduction *reduction, bool seeks_crash) {
    const struct capture *capture = reduction->graph->capture;
    reduction->trials->wants_fresh_worker = seeks_crash;
    observe_original(reduction);
    /* Waiting after each draw shows which is to blame, but may hide a crash that needs a queue. */
    if (seeks_crash && !field_text(reduction->original, "ending") && !trials_interruption) {
        json_object_del(reduction->question, "careful");
        observe_original(reduction);
    }
    const char *ending = field_text(reduction->original, "ending");
    const json_t *call = json_object_get(reduction->original, "call");
    if (trials_interruption)
        return false;
    if (field_text(reduction->original, "problem"))
        message("%s", field_text(reduction->original, "problem"));
    else if (ending && reduction->command)
        message("the test ends with %s on %s itself. It must exit with 0 while the problem shows.",
                ending, capture->path);
    else if (ending && !seeks_crash)
        message("the replay of %s ends with %s. Try --crash.", capture->path, ending);
    else if (!ending && seeks_crash)
        message("%s replays to its end on this driver, so there is no crash to keep. For a crash "
                "on another machine, use --test.",
                capture->path);
    else if (call &&
             (reduction->frame = capture_frame_of(capture, (uint32_t)json_integer_value(call))))
        return json_object_set_new(reduction->question, "frame",
                                   json_integer(reduction->frame->number)) == 0 &&
               (reduction->call = (uint32_t)json_integer_value(call)) != NO_CALL;
    else
        return true;
    return false;
}

/* As the original numbers them. */
static json_t *describe_kept_draws(struct capture *capture, const struct selection *selection) {
    json_t *draws = json_array();
    for (size_t i = 0; i < ARRAY_COUNT(struct frame, capture->frames); i++) {
        const struct frame *frame = &ARRAY_OF(struct frame, capture->frames)[i];
        for (uint32_t draw = 0; draw < frame->draw_count; draw++) {
            if (selection
                    ->calls[ARRAY_OF(struct draw, capture->draws)[frame->first_draw + draw].call])
                json_array_append_new(draws, describe_draw(capture, frame, draw));
        }
    }
    return draws;
}

static json_t *describe(const struct reduction *reduction, const char *goal) {
    struct capture *capture = reduction->graph->capture;
    json_t *answer = product_describe(reduction->product, &reduction->best);
    json_t *ending = json_object_get(reduction->original, "ending");
    json_object_update_new(
        answer,
        json_pack("{s:s,s:o?,s:O?,s:o,s:i,s:b,s:b}", "goal", goal, "at",
                  reduction->call == NO_CALL ? NULL : describe_call(capture, reduction->call),
                  "ending", ending, "kept_draws", describe_kept_draws(capture, &reduction->best),
                  "trials", (int)reduction->trials->count, "verified",
                  ending || json_object_get(reduction->original, "sign"), "interrupted",
                  trials_interruption != 0));
    return answer;
}

/* A log gets a line now and then, since a reduction can take hours. */
static void show_progress(const struct reduction *reduction) {
    static time_t next_report;
    char *text = NULL;
    size_t size;
    bool is_due = progress_line_is_on() || time(NULL) >= next_report;
    FILE *out = is_due ? open_memstream(&text, &size) : NULL;
    if (!out)
        return;
    next_report = time(NULL) + REPORT_SECONDS;
    json_t *answer = product_describe(reduction->product, &reduction->best);
    fprintf(out, "after trial %u: ", reduction->trials->count);
    product_print_amounts(out, json_object_get(answer, "after"));
    json_decref(answer);
    if (fclose(out) != 0)
        return;
    if (progress_line_is_on())
        progress_line_say(text);
    else
        message("%s", text);
    free(text);
}

static void print_reduction(json_t *answer) {
    const json_t *draw, *at = json_object_get(answer, "at");
    size_t count = json_array_size(json_object_get(answer, "kept_draws"));
    product_print(answer);
    if (field_text(answer, "ending"))
        show(answer, "crash   {ending}\n");
    if (json_is_object(at))
        show(at, "at      call {call} of the original: {text}\n");
    FOR_EACH (draw, answer, "kept_draws") {
        if (draw_index < MAX_LISTED_DRAWS)
            show(draw, draw_index ? "        frame {frame}, draw {draw}: {text}\n"
                                  : "kept    frame {frame}, draw {draw}: {text}\n");
    }
    if (count > MAX_LISTED_DRAWS)
        printf("        and %zu more\n", count - MAX_LISTED_DRAWS);
    if (!field_is_true(answer, "verified"))
        puts("not verified: only the device raises that error, so all that the call depends on was "
             "kept");
    if (field_is_true(answer, "interrupted"))
        puts("interrupted: this is the best so far; reduce it again to go on");
}

static enum exit_code run_there(struct workspace *workspace, json_t *request) {
    struct product product;
    if (!product_init(&product, workspace->capture, request, "reduced", &workspace->error))
        return command_fail(&workspace->error);
    json_object_set_new(request, "output", json_string_nocheck(product.path));
    return remote_run(&reduce_command, workspace->capture->path, request);
}

static enum exit_code run(struct workspace *workspace, json_t *request) {
    const char *goal = chosen_goal(request);
    if (goal && field_text(request, "host"))
        return run_there(workspace, request);
    struct graph graph = {0};
    struct trials trials = {0};
    struct product product;
    struct reduction reduction = {&graph, &trials, .product = &product,
                                  .on_progress = show_progress};
    struct error error = {""};
    json_t *answer = NULL;
    bool is_ready = goal && make_question(&reduction, workspace, request, goal);
    if (is_ready && !graph_build(&graph, workspace->capture)) {
        error_set(&error, "out of memory.");
    } else if (is_ready && trials_init(&trials, &error) &&
               product_init(&product, workspace->capture, request, "reduced", &error)) {
        trials.timeout = (double)field_integer(request, "timeout");
        is_ready = learn(&reduction, field_is_true(request, "crash"));
        if (!field_integer(request, "timeout"))
            trials.timeout = PATIENCE_FACTOR * trials.latest_seconds + PATIENCE_SECONDS;
        if (is_ready && reduce(&reduction, &error))
            answer = describe(&reduction, goal);
    }
    enum exit_code code = error_is_set(&error) ? command_fail(&error)
                                               : command_show(request, answer, print_reduction);
    trials_finish(&trials);
    selection_finish(&reduction.best);
    json_decref(reduction.question);
    json_decref(reduction.original);
    graph_finish(&graph);
    return code;
}

const struct command reduce_command = {
    "reduce", "Writes the smallest capture it can find that still shows a problem.",
    "jgfx reduce gl_app-100-102.jgfx --test 'jgfx calls {} | grep -q Instanced'",
    (const struct option_row[]){
        {"--pixels", "X,Y,W,H", "pixels",
         "keep these pixels of the frame, counted from the top left"},
        {"--error", NULL, "error", "keep the first GL error"},
        {"--finding", "CODE", "finding", "keep the first finding with this code"},
        {"--crash", NULL, "crash", "keep the driver's crash, or with --timeout its hang"},
        {"--test", "COMMAND", "test", "keep it exiting with 0; it gets the capture at {}, or last"},
        {"--frame", "N", "frame", "the frame that shows it (default for --pixels: the first)"},
        {"--call", "N", "call", "the call with the error or the finding"},
        {"--output", "FILE", "output", "the new capture (default: NAME-reduced.jgfx, here)"},
        {"--timeout", "N", "timeout", "seconds after which a trial has hung"},
        OWN_ON_OPTION("run the trials, and any --test, on this machine, through ssh"),
        JSON_OPTION,
        {0}},
    run};
