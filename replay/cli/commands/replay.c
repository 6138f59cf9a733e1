/* jgfx replay. */
#include "core/base/message.h"
#include "replay/cli/edit_options.h"
#include "replay/cli/png.h"
#include "replay/cli/suite/suite.h"
#include "replay/query/describe.h"
#include <errno.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>

static bool make_folders(const char *path) {
    char partial[PATH_MAX];
    snprintf(partial, sizeof partial, "%s", path);
    for (char *slash = partial; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(partial, 0777);
        *slash = '/';
    }
    if (mkdir(path, 0777) == 0 || errno == EEXIST)
        return true;
    message("cannot make the folder %s: %s.", path, strerror(errno));
    return false;
}

static bool write_picture(struct workspace *workspace, json_t *request, json_t *frame) {
    char path[PATH_MAX + 32];
    snprintf(path, sizeof path, "%s/frame-%lld.png", field_text(request, "png"),
             (long long)field_integer(frame, "frame"));
    /* A frame that was never finished is shown as far as it got. */
    bool has_picture = field_is_true(frame, "has_picture");
    json_t *answer = command_query(workspace, has_picture ? "picture" : "image", request);
    if (!answer) {
        message("frame %lld has no picture to write.", (long long)field_integer(frame, "frame"));
        return strcmp(field_text(frame, "verdict"), "failed") != 0;
    }
    bool was_written = png_write_answer(path, answer, &workspace->payload,
                                        (struct png_options){.is_opaque = true});
    json_object_set_new(frame, "png", describe_text(path));
    json_decref(answer);
    return was_written;
}

/* Of the frame's picture, or of the draw that `place` names. The path is added to `place`. */
static bool write_difference(struct workspace *workspace, const json_t *request, json_t *place) {
    char path[PATH_MAX + 80], draw[32] = "";
    bool is_draw = json_object_get(place, "draw");
    if (is_draw)
        snprintf(draw, sizeof draw, "-draw-%lld", (long long)field_integer(place, "draw"));
    snprintf(path, sizeof path, "%s/frame-%lld%s-difference.png",
             field_text(request, "differences"), (long long)field_integer(place, "frame"), draw);
    json_t *question = json_pack(
        "{s:b,s:I,s:O,s:O*,s:O*}", "difference", true, "tolerance",
        field_integer(request, "tolerance"), "frame", json_object_get(place, "frame"), "draw",
        json_object_get(place, "draw"), "attachment", json_object_get(place, "attachment"));
    json_t *answer = command_ask(workspace, is_draw ? "image" : "picture", question);
    bool was_written = answer && png_write_answer(path, answer, &workspace->payload,
                                                  (struct png_options){.is_opaque = true});
    json_object_set_new(place, "difference_png", describe_text(path));
    json_decref(answer);
    json_decref(question);
    return was_written;
}

static bool write_differences(struct workspace *workspace, const json_t *request, json_t *frame) {
    json_t *draw = json_object_get(frame, "first_differing_draw");
    return (!field_integer(frame, "pixels") || write_difference(workspace, request, frame)) &&
           (!json_is_object(draw) || write_difference(workspace, request, draw));
}

static void print_counts(const json_t *compared, json_int_t tolerance) {
    show(compared, "{differing_pixels} of {pixels} pixels");
    printf(" (%.3g%%)", 100.0 * (double)field_integer(compared, "differing_pixels") /
                            (double)field_integer(compared, "pixels"));
    show(compared, ", by up to {largest_difference} of 255");
    if (tolerance && field_integer(compared, "pixels_over_tolerance"))
        printf(", and %lld by more than %lld",
               (long long)field_integer(compared, "pixels_over_tolerance"), (long long)tolerance);
}

static void print_verdict(const json_t *frame, json_int_t tolerance) {
    const char *verdict = field_text(frame, "verdict");
    if (field_integer(frame, "differing_pixels")) {
        if (strcmp(verdict, "differs") != 0)
            printf("within the tolerance of %lld, but not exact: ", (long long)tolerance);
        fputs("differs from the device in ", stdout);
        print_counts(frame, tolerance);
    } else {
        fputs(strcmp(verdict, "matches") == 0 ? "matches the device exactly"
              : strcmp(verdict, "failed") == 0
                  ? "cannot be compared: the replay's picture or the device's cannot be read"
              : strcmp(verdict, "unfinished") == 0 ? "replayed as far as the program got"
                                                   : "replayed, with no device picture to compare",
              stdout);
    }
    if (field_integer(frame, "differing_reads")) {
        show(frame, "; {differing_reads} of {reads} glReadPixels results differ");
        fputs(tolerance ? ", by an unknown amount" : "", stdout);
    }
}

/* Two GPUs part over a few edge pixels early on, which must not hide a draw that is truly wrong.
 * Draws into one target carry its differences along, so only a large step up is news. */
static void print_larger_differences(const json_t *frame, json_int_t tolerance) {
    const json_t *entry;
    json_int_t most = 0;
    FOR_EACH (entry, frame, "draw_differences") {
        json_int_t count = field_integer(entry, "pixels_over_tolerance");
        if (count <= 2 * most)
            continue;
        if (most) {
            show(entry, "  then draw {draw}: its {attachment} differs in ");
            print_counts(entry, tolerance);
            putchar('\n');
        }
        most = count;
    }
}

static void print_draws(const json_t *frame, json_int_t tolerance) {
    const json_t *first = json_object_get(frame, "first_differing_draw"), *group;
    if (json_is_object(first)) {
        show(first, "  the first draw to differ is draw {draw}: ");
        FOR_EACH (group, first, "groups") {
            show_value(group);
            fputs(" > ", stdout);
        }
        show(first, "{text}\n  its {attachment} differs in ");
        print_counts(first, tolerance);
        show(first, field_text(first, "difference_png") ? "; wrote {difference_png}\n" : "\n");
        if (field_integer(first, "unchecked_before"))
            show(first,
                 "  the cause may lie in the {unchecked_before} just before it, dispatches or "
                 "draws with no image to compare\n");
        print_larger_differences(frame, tolerance);
        show(frame, "  {draws_over_tolerance} of {draws} compared draws differ\n");
    } else if (field_integer(frame, "draws")) {
        show(frame,
             field_integer(frame, "differing_draws")
                 ? "  {differing_draws} of {draws} compared draws differ, within the tolerance\n"
                 : "  {draws} of {draws} compared draws match\n");
    }
    if (field_integer(frame, "unread_draws"))
        show(frame, "  draws with an image that could not be read, here or on the device: "
                    "{unread_draws}\n");
}

static void print_frames(json_t *answer) {
    const json_t *frame;
    FOR_EACH (frame, answer, "frames") {
        show(frame, "frame {frame}: ");
        print_verdict(frame, field_integer(answer, "tolerance"));
        show(frame, field_text(frame, "png") ? "; wrote {png}" : "");
        show(frame, field_text(frame, "difference_png") ? "; wrote {difference_png}\n" : "\n");
        print_draws(frame, field_integer(answer, "tolerance"));
    }
    show(answer, "Replayed on {renderer}.\n");
}

/* A frame at a time, so that each picture is written while the player still holds it. */
static enum exit_code replay_frame(struct workspace *workspace, json_t *request, json_t *answer) {
    json_t *checked = command_ask(workspace, "check", request);
    if (!checked)
        return EXIT_TROUBLE;
    json_t *frame = json_array_get(json_object_get(checked, "frames"), 0);
    bool was_written =
        (!field_text(request, "png") || write_picture(workspace, request, frame)) &&
        (!field_text(request, "differences") || write_differences(workspace, request, frame));
    enum exit_code code = !was_written                     ? EXIT_TROUBLE
                          : field_is_true(frame, "passes") ? EXIT_FINE
                                                           : EXIT_DIFFERENCE;
    json_array_append(json_object_get(answer, "frames"), frame);
    json_object_set(answer, "renderer", json_object_get(checked, "renderer"));
    json_object_set(answer, "notices", json_object_get(checked, "notices"));
    json_decref(checked);
    return code;
}

static bool compared_anything(const json_t *answer) {
    const json_t *frame;
    FOR_EACH (frame, answer, "frames") {
        if (field_integer(frame, "pixels") || field_integer(frame, "reads") ||
            field_integer(frame, "draws"))
            return true;
    }
    return false;
}

static enum exit_code replay_capture(struct workspace *workspace, json_t *request, json_t **kept) {
    const struct capture *capture = workspace->capture;
    bool is_one_frame = json_object_get(request, "frame");
    if ((field_text(request, "png") && !make_folders(field_text(request, "png"))) ||
        (field_text(request, "differences") && !make_folders(field_text(request, "differences"))))
        return EXIT_TROUBLE;
    json_t *answer = json_pack("{s:n,s:I,s:[]}", "renderer", "tolerance",
                               field_integer(request, "tolerance"), "frames");
    enum exit_code worst = EXIT_FINE;
    for (size_t i = 0; i < (is_one_frame ? 1 : ARRAY_COUNT(struct frame, capture->frames)) &&
                       worst != EXIT_TROUBLE;
         i++) {
        if (!is_one_frame)
            json_object_set_new(request, "frame",
                                json_integer(ARRAY_OF(struct frame, capture->frames)[i].number));
        enum exit_code code = replay_frame(workspace, request, answer);
        worst = code > worst ? code : worst;
    }
    if (worst == EXIT_TROUBLE) {
        json_decref(answer);
        return worst;
    }
    bool is_unchecked = worst == EXIT_FINE && !compared_anything(answer);
    if (!field_text(request, "on"))
        json_object_set_new(answer, "notices", query_notices(workspace));
    *kept = json_incref(answer);
    command_show(request, answer, print_frames);
    if (!field_is_true(request, "check"))
        return EXIT_FINE;
    if (is_unchecked)
        message("%s holds no device picture to check against. Capture whole frames, without "
                "--no-reference.",
                capture->path);
    return is_unchecked ? EXIT_TROUBLE : worst;
}

static enum exit_code run_replay(struct workspace *workspace, json_t *request) {
    const json_t *files = json_object_get(request, "files");
    if (workspace) {
        json_t *answer = NULL;
        enum exit_code code = replay_capture(workspace, request, &answer);
        json_decref(answer);
        return code;
    }
    if (json_array_size(files) > 1 || field_text(request, "junit") ||
        json_object_get(request, "timeout"))
        return suite_run(request, replay_capture);
    return command_run_on(&replay_command, json_string_value(json_array_get(files, 0)), request);
}

const struct command replay_command = {
    "replay",
    "Replays the frames, writes them as PNGs, and compares them with the device's.",
    "jgfx replay gl_app-100-102.jgfx --check --png pictures",
    (const struct option_row[]){
        FILES_OPTION("FILE...", "of several, one that crashes or hangs the driver fails alone"),
        {"--png", "FOLDER", "png", "write FOLDER/frame-N.png"},
        {"--check", NULL, "check", "exit with 1 if a frame differs from the device's"},
        {"--tolerance", "N", "tolerance", "let each channel differ by N of 255 (default: 0)"},
        {"--difference", "FOLDER", "differences", "write FOLDER/frame-N-difference.png"},
        {"--junit", "FILE", "junit", "check, and write the results as JUnit XML"},
        {"--timeout", "N", "timeout",
         "one call that takes N seconds is a hang (default for several files or --junit: 60)"},
        ONLY_FRAME_OPTION,
        EDIT_OPTIONS,
        ON_OPTION,
        JSON_OPTION,
        {0}},
    run_replay,
};
