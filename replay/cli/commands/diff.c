/* jgfx diff */
#include "replay/cli/command.h"
#include "core/base/message.h"
#include "replay/cli/remote/run.h"

static const char *const sides[] = {"a", "b"};

static char letter_of(const char *side) {
    return *side == 'a' ? 'A' : 'B';
}

static const json_t *member(const json_t *object, const char *field, const char *inner) {
    const json_t *value = json_object_get(json_object_get(object, field), inner);
    return json_is_null(value) ? NULL : value;
}

static void print_call(const json_t *call) {
    show(call, json_is_integer(json_object_get(call, "draw"))
                   ? "frame {frame}, draw {draw}: {text}\n"
                   : "call {call}: {text}\n");
}

static void print_origins(const json_t *input, const char *side) {
    const json_t *setter = member(input, "set_by", side), *object = member(input, "object", side),
                 *writer = member(input, "written_by", side);
    if (setter) {
        printf("      %c: set by ", letter_of(side));
        print_call(setter);
    }
    if (!object && !writer)
        return;
    printf("      %c: ", letter_of(side));
    if (object)
        show_named(field_text(object, "kind"), object);
    printf("%s was %s", object ? "" : "the window",
           writer ? "last written by " : "written before these frames\n");
    if (writer)
        print_call(writer);
}

static void print_inputs(const json_t *pair) {
    const json_t *input, *line;
    puts(json_array_size(json_object_get(pair, "inputs"))
             ? "Inputs that differ:"
             : "No difference was found in the inputs.");
    FOR_EACH (input, pair, "inputs") {
        printf("  %-9s", field_text(input, "kind"));
        show(input, "{name}: {message}\n");
        FOR_EACH (line, input, "lines") {
            printf("      %c %4lld  ", letter_of(field_text(line, "side")),
                   (long long)field_integer(line, "line"));
            show(line, "{text}\n");
        }
        for (size_t i = 0; i < COUNT_OF(sides) && !json_object_get(input, "lines"); i++)
            print_origins(input, sides[i]);
    }
    if (field_integer(pair, "omitted_inputs"))
        show(pair, "  and {omitted_inputs} more\n");
}

static void print_pair(const json_t *pair) {
    const json_t *output;
    bool is_alone = json_object_get(pair, "follows");
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        const json_t *draw = json_object_get(pair, sides[i]);
        printf("  %c: ", letter_of(sides[i]));
        if (json_is_null(draw))
            puts("has no such draw");
        else
            print_call(draw);
    }
    if (json_array_size(json_object_get(pair, "outputs")))
        puts(is_alone ? "What it changes:" : "Outputs that differ:");
    else
        puts(is_alone ? "It changes nothing." : "The outputs are the same.");
    FOR_EACH (output, pair, "outputs")
        show(output, "  {name}: {message}\n");
    if (!is_alone)
        print_inputs(pair);
}

static void print_numbers(const json_t *numbers, json_int_t total) {
    size_t shown = 0;
    for (; shown < json_array_size(numbers) && shown < 10; shown++)
        printf("%s%lld", shown ? ", " : "",
               (long long)json_integer_value(json_array_get(numbers, shown)));
    if (total > (json_int_t)shown)
        printf(" and %lld more", (long long)total - (long long)shown);
}

static void print_frame(const json_t *frame) {
    const json_t *picture = json_object_get(frame, "picture"),
                 *device = json_object_get(frame, "device_picture");
    show(json_object_get(frame, "a"), "Frame {frame}");
    if (!json_equal(member(frame, "a", "frame"), member(frame, "b", "frame")))
        show(json_object_get(frame, "b"), " against {frame}");
    show(picture, json_is_null(picture)               ? ": no picture to compare"
                  : field_is_true(picture, "differs") ? ": {message}"
                                                      : ": the same picture");
    show(frame, "; draws paired: {pairs}");
    if (field_integer(frame, "pairs_with_changed_inputs"))
        show(frame, ", with changed inputs: {pairs_with_changed_inputs}");
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        const json_t *side = json_object_get(frame, sides[i]);
        json_int_t count = field_integer(side, "draws") - field_integer(frame, "pairs");
        if (count)
            printf("; only in %c: draw%s ", letter_of(sides[i]), count > 1 ? "s" : "");
        print_numbers(json_object_get(side, "unpaired"), count);
    }
    putchar('\n');
    if (field_is_true(device, "differs") && !field_is_true(picture, "differs"))
        show(device, "  The replays agree, but the devices' own pictures do not: {message}.\n"
                     "  Look for the cause in the drivers; jgfx replay --check tells which one "
                     "departs from the replay.\n");
    if (field_is_true(frame, "sampled"))
        puts("  Too many inputs have changed to read every output. A difference that later draws "
             "cover may be missed.");
}

static void print_times(const json_t *times, const char *where) {
    const json_t *change;
    if (!times)
        return;
    printf("\nTimes %s: ", where);
    show(json_object_get(times, "total_us"), "{a} us in A, {b} us in B. ");
    show(times, field_integer(times, "change_count")
                    ? "Draws that changed beyond the noise: {change_count}\n"
                    : "No draw changed beyond the noise.\n");
    FOR_EACH (change, times, "changes") {
        const json_t *a = json_object_get(change, "a"), *b = json_object_get(change, "b");
        show(a, json_is_null(a) ? "  not in A" : "  {us} us in A (frame {frame}, draw {draw})");
        show(b, json_is_null(b) ? ", not in B" : ", {us} us in B (frame {frame}, draw {draw})");
        show(json_is_null(a) ? b : a, ": {text}\n");
    }
}

static void print_frames(const json_t *answer) {
    const json_t *frame, *first = json_object_get(answer, "first_difference"),
                         *harmless = json_object_get(answer, "harmless_difference");
    FOR_EACH (frame, answer, "frames")
        print_frame(frame);
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        const json_t *numbers = member(answer, "unpaired_frames", sides[i]);
        if (!json_array_size(numbers))
            continue;
        printf("Frames only in %c, and not compared: ", letter_of(sides[i]));
        print_numbers(numbers, (json_int_t)json_array_size(numbers));
        putchar('\n');
    }
    if (json_is_object(first)) {
        puts("\nThe first draw whose output differs:");
        print_pair(first);
    } else {
        puts(field_is_true(answer, "differs")
                 ? "\nNo draw was found whose output differs in replay."
                 : "\nNo difference in any output.");
    }
    if (json_is_object(harmless)) {
        puts("\nThe first draw whose inputs differ, to no effect:");
        print_pair(harmless);
    }
    if (json_is_true(member(answer, "timing", "left_out")))
        puts("\nThe replays were not timed, which is slow for so many draws. To time them, add "
             "--rounds 5.");
    print_times(member(answer, "timing", "replay"), "in replay");
    print_times(member(answer, "timing", "device"), "on the devices, measured once");
}

static void print_diff(json_t *answer) {
    const json_t *files = json_object_get(answer, "files"), *notice;
    show(files, "A: {a}\nB: {b}\n\n");
    if (json_object_get(answer, "pair"))
        print_pair(json_object_get(answer, "pair"));
    else
        print_frames(answer);
    fflush(stdout);
    if (field_integer(answer, "unread"))
        message("this driver could not read %lld of the images and buffers, so those were not "
                "compared.",
                (long long)field_integer(answer, "unread"));
    if (json_equal(json_object_get(files, "a"), json_object_get(files, "b")))
        return;
    FOR_EACH (notice, answer, "other_notices")
        message("in B: %s.", field_text(notice, "message"));
}

static enum exit_code run_diff(struct workspace *none, json_t *request) {
    const json_t *files = json_object_get(request, "files");
    size_t count = json_array_size(files);
    struct workspace workspace = {0};
    (void)none;
    if (count > 2 || (count == 1 && !json_object_get(request, "other_frame") &&
                      !json_object_get(request, "other_draw"))) {
        message("diff takes two captures, or one with --other-frame or --other-draw, as in: "
                "jgfx diff a.jgfx --frame 100 --other-frame 101");
        return EXIT_TROUBLE;
    }
    if (count == 1 && json_object_get(request, "other_draw") && !json_object_get(request, "draw") &&
        !json_object_get(request, "other_frame")) {
        message("--other-draw needs a --draw to compare it with.");
        return EXIT_TROUBLE;
    }
    if (field_text(request, "on"))
        return remote_run(&diff_command, NULL, request);
    if (count == 2)
        json_object_set(request, "other", json_array_get(files, 1));
    if (!command_open(&workspace, json_string_value(json_array_get(files, 0)), request))
        return EXIT_TROUBLE;
    json_t *answer = command_ask(&workspace, "diff", request);
    bool differs = field_is_true(answer, "differs");
    enum exit_code code = command_show(request, answer, print_diff);
    workspace_finish(&workspace);
    return differs ? EXIT_DIFFERENCE : code;
}

const struct command diff_command = {
    "diff",
    "Finds the first draw that differs between two captures or two frames, and why.",
    "jgfx diff gl_app-100-102.jgfx --draw 0 --other-frame 101",
    (const struct option_row[]){
        FILES_OPTION("A [B]", "two captures, or one to compare with itself"),
        {"--frame", "N", "frame", "only this frame of A"},
        {"--other-frame", "N", "other_frame",
         "the frame of B to compare it with (default: its partner)"},
        {"--draw", "N", "draw", "only this draw of A, counted from 0"},
        {"--other-draw", "N", "other_draw",
         "the draw of B to compare it with (default: its partner)"},
        {"--tolerance", "N", "tolerance", "let pixels differ by this many 255ths"},
        {"--rounds", "N", "rounds", "replays to time the draws over (default: 5; 0 for no times)"},
        ON_OPTION,
        JSON_OPTION,
        {0}},
    run_diff,
};
