/* jgfx report. */
#include "replay/cli/commands/redact_options.h"
#include "core/base/message.h"
#include "core/protocol/server.h"
#include "core/remote/meter.h"
#include "replay/output/report/report.h"
#include "core/base/whole_file.h"
#include <ctype.h>
#include <string.h>

#define MEASURING_PATIENCE 60

/* Each --bookmark may list several calls. */
static bool parse_bookmarks(json_t *request) {
    static const char separators[] = " \t\r\n,;#";
    const json_t *word;
    json_t *calls = json_array();
    FOR_EACH (word, request, "bookmarks") {
        char *at = (char *)json_string_value(word);
        if (!command_check_commas("--bookmark", at)) {
            json_decref(calls);
            return false;
        }
        while (isdigit((unsigned char)*(at += strspn(at, separators))))
            json_array_append_new(calls, json_integer(strtoll(at, &at, 10)));
        if (*at) {
            message("--bookmark takes the numbers of calls, such as 812 or 812,840; not '%s'.",
                    json_string_value(word));
            json_decref(calls);
            return false;
        }
    }
    if (json_object_get(request, "bookmarks"))
        json_object_set(request, "bookmarks", calls);
    json_decref(calls);
    return true;
}

static void print_report(json_t *answer) {
    const json_t *problem;
    show(answer, "{output}: ");
    fputs(meter_size(field_integer(answer, "bytes")).text, stdout);
    show(answer, ", with {replayed_draws} of {draws} draws replayed.\n"
                 "  report.html   steps through the draws in any browser\n"
                 "  summary.md    is for pasting into the tracker\n"
                 "  capture.jgfx  is the capture; jgfx and jgfx-inspect open the zip as it is\n");
    redact_options_print(answer);
    fflush(stdout);
    FOR_EACH (problem, answer, "problems") {
        char place[48] = "";
        if (json_is_integer(json_object_get(problem, "call")))
            snprintf(place, sizeof place, " in call %lld",
                     (long long)field_integer(problem, "call"));
        message("%s%s. %s", field_text(problem, "cause"), place,
                field_text(problem, "consequence"));
    }
    if (field_text(answer, "advice"))
        message("%s", field_text(answer, "advice"));
}

/* Its "width" and "height", or NULL if they cannot be had. A report is often of a crash in the
 * driver, so a draw is replayed in another process. */
static json_t *measure_picture(struct workspace *workspace, json_t *request) {
    if (json_object_get(request, "draw") || json_object_get(request, "call")) {
        char program[PATH_MAX];
        double patience = field_number(request, "patience");
        struct server server = {
            .setup = {program, workspace->capture->path, .process.errors = PROCESS_NOWHERE,
                      .patience = patience > 0 ? patience : MEASURING_PATIENCE}};
        process_own_path(program);
        json_t *place =
            json_pack("{s:s,s:b,s:O*,s:O*,s:O*}", "query", "image", "histogram", true, "frame",
                      json_object_get(request, "frame"), "draw", json_object_get(request, "draw"),
                      "call", json_object_get(request, "call"));
        json_t *image = server_ask(&server, place, NULL, NULL);
        server_stop(&server);
        return image;
    }
    int width = 0, height = 0;
    EACH_OF (const struct frame, frame, workspace->capture->frames) {
        if (json_object_get(request, "frame") && field_integer(request, "frame") != frame->number)
            continue;
        width = frame->width > width ? frame->width : width;
        height = frame->height > height ? frame->height : height;
    }
    return width ? json_pack("{s:i,s:i}", "width", width, "height", height) : NULL;
}

static bool is_in_picture(struct workspace *workspace, json_t *request) {
    json_t *picture = measure_picture(workspace, request);
    long long x = field_integer(request, "x"), y = field_integer(request, "y"),
              width = field_integer(picture, "width"), height = field_integer(picture, "height");
    bool is_inside = !picture || (x < width && y < height);
    if (!is_inside)
        message("pixel %lld,%lld is outside the %lldx%lld picture there. Pixels count from 0,0 at "
                "the top left.",
                x, y, width, height);
    json_decref(picture);
    return is_inside;
}

static enum exit_code run_report(struct workspace *workspace, json_t *request) {
    const char *at = field_text(request, "at");
    if (!field_text(request, "output")) {
        message("report needs a file to write, as in --output bug.zip.");
        return EXIT_TROUBLE;
    }
    if (!parse_bookmarks(request) ||
        (at && !(command_parse_pixel(at, request) && is_in_picture(workspace, request))))
        return EXIT_TROUBLE;
    const char *output = field_text(request, "output");
    FILE *out = redact_options_check(request, workspace->capture->path, output, &workspace->error)
                    ? whole_file_open(output, &workspace->error)
                    : NULL;
    if (!out)
        return command_fail(&workspace->error);
    workspace->request = request;
    json_t *answer = report_make(workspace, out);
    if (!answer)
        whole_file_discard(out);
    else if (whole_file_keep(out, &workspace->error) &&
             redact_options_write_sheet(request, answer, &workspace->payload, &workspace->error))
        return command_show(request, answer, print_report);
    json_decref(answer);
    return command_fail(&workspace->error);
}

const struct command report_command = {
    "report",
    "Writes a zip for a bug report: the capture, a summary, and a page for any browser.",
    "jgfx report gl_app-100-102.jgfx --note 'The shadow flickers' --frame 101 --draw 12 "
    "--picture-size 480 --output bug.zip",
    (const struct option_row[]){
        {"--output", "FILE[.zip|.*]", "output", "the zip to write"},
        {"--note", "TEXT", "note", "what is wrong, in your words"},
        {"--frame", "N", "frame", "the frame to open at"},
        {"--draw", "N", "draw", "the draw to open at, counted from 0 (default: the frame's last)"},
        {"--call", "N", "call", "the call to open at instead, as jgfx calls numbers them"},
        {"--at", "X,Y", "at", "the pixel to point at, from the top left"},
        {"--bookmark", "CALL...", "bookmarks", "calls to mark, as in 812,840"},
        REDACT_OPTIONS,
        {"--picture-size", "N", "picture_size",
         "the longest side of the page's pictures, or 0 for none (default: 1920)"},
        {"--patience", "N", "patience", "seconds in one call that count as a hang (default: 60)"},
        OWN_ON_OPTION("replay on this machine's GPU, through ssh"),
        JSON_OPTION,
        {0}},
    run_report,
};
