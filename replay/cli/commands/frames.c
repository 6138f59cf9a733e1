/* jgfx frames. */
#include "core/base/message.h"
#include "core/base/duration.h"
#include "replay/cli/command.h"
#include "replay/cli/commands/print_frames.h"

/* Of a longer list, only the slow frames are shown unless all are asked for. */
#define MAX_ROWS 200
#define MAX_STACK_LINES 8

static void print_milliseconds(const json_t *object, const char *field) {
    if (json_is_number(json_object_get(object, field)))
        printf(" %9.2f", field_number(object, field) / 1e3);
    else
        printf(" %9s", "-");
}

static void print_row(const json_t *frame) {
    static const char *const parts[] = {"program", "driver", "gpu", "swap", "jgfx"};
    printf("%8lld", (long long)field_integer(frame, "frame"));
    print_milliseconds(frame, "duration_us");
    for (size_t i = 0; json_object_get(frame, "parts_us") && i < COUNT_OF(parts); i++)
        print_milliseconds(json_object_get(frame, "parts_us"), parts[i]);
    show(frame, field_text(frame, "cause")     ? "  slow: {cause}"
                : field_is_true(frame, "slow") ? "  slow"
                                               : "");
    puts(!field_integer(frame, "frame")                      ? "  start-up"
         : json_is_false(json_object_get(frame, "complete")) ? "  unfinished"
                                                             : "");
}

static void print_table(const json_t *answer) {
    const json_t *frame, *frames = json_object_get(answer, "frames");
    bool is_cut = json_array_size(frames) > MAX_ROWS && !field_is_true(answer, "shows_all");
    if (!json_array_size(frames))
        return;
    printf("\n%8s %9s", "frame", "ms");
    if (json_object_get(json_array_get(frames, 0), "parts_us"))
        printf(" %9s %9s %9s %9s %9s", "program", "driver", "gpu", "swap", "jgfx");
    putchar('\n');
    FOR_EACH (frame, answer, "frames") {
        if (!is_cut || field_is_true(frame, "slow"))
            print_row(frame);
    }
    if (is_cut)
        printf("Only the slow ones of %zu frames are listed; --all lists the rest too.\n",
               json_array_size(frames));
}

static void print_details(const json_t *frame) {
    const json_t *place, *states = json_object_get(frame, "outside_gl_us");
    if (json_is_object(states))
        printf("  Outside GL its thread ran for %s, waited for a core for %s and was blocked for "
               "%s.\n",
               duration_text(field_number(states, "ran")).text,
               duration_text(field_number(states, "waited")).text,
               duration_text(field_number(states, "blocked")).text);
    FOR_EACH (place, frame, "stack") {
        if (place_index == MAX_STACK_LINES)
            break;
        if (field_text(place, "function") && field_text(place, "file")) {
            show(place, "    {function} at {file}:{line}\n");
            continue;
        }
        show(place, field_text(place, "function") ? "    {function} in {module}" : "    {module}");
        printf("+0x%llx\n", (unsigned long long)field_integer(place, "offset"));
    }
}

static void print_frames(json_t *answer) {
    const json_t *frame;
    if (!frames_print_summary("", json_object_get(answer, "summary")) &&
        !json_array_size(json_object_get(answer, "frames")))
        puts("This capture holds no frame times.");
    print_table(answer);
    FOR_EACH (frame, answer, "frames") {
        if (!field_text(frame, "sentence"))
            continue;
        show(frame, json_object_get(frame, "parts_us") ? "\n{sentence}\n" : "{sentence}\n");
        if (field_is(frame, "cause", "program"))
            print_details(frame);
    }
    const char *title = "\nOf the frames whose calls the capture does not hold:\n";
    FOR_EACH (frame, answer, "earlier") {
        if (!field_text(frame, "sentence") && !field_is_true(answer, "shows_all"))
            continue;
        fputs(title, stdout);
        title = "";
        if (field_text(frame, "sentence"))
            show(frame, "  {sentence}\n");
        else
            printf("  Frame %lld took %s.\n", (long long)field_integer(frame, "frame"),
                   duration_text(field_number(frame, "without_jgfx_us")).text);
    }
    fflush(stdout);
    if (field_text(answer, "sampling_problem"))
        message("on the device, %s", field_text(answer, "sampling_problem"));
    FOR_EACH (frame, answer, "track_problems")
        message("on the device, %s", json_string_value(frame));
}

static enum exit_code run_frames(struct workspace *workspace, json_t *request) {
    double seconds = 0;
    const char *slow = field_text(request, "slow");
    char *words[] = {"--slow", (char *)slow, NULL}, **next = words;
    const struct option limit = {{"--slow", "MS", NULL, ""},
                                 1e-6,
                                 1e6,
                                 "a time in milliseconds, such as 33.4",
                                 .amount = &seconds};
    if (slow && !option_take(&limit, &next, "jgfx frames", NULL, &workspace->error))
        return command_fail(&workspace->error);
    json_object_set_new(request, "slow_us", json_integer((json_int_t)(seconds * 1e6 + 0.5)));
    json_t *answer = command_ask(workspace, "frames", request);
    if (!field_is_true(request, "json") &&
        (field_is_true(request, "all") || json_object_get(request, "frame")))
        json_object_set_new(answer, "shows_all", json_true());
    return command_show(request, answer, print_frames);
}

const struct command frames_command = {
    "frames",
    "Lists how long each frame took on the device, and says why the slow ones did.",
    "jgfx frames gl_app-100-102.jgfx",
    (const struct option_row[]){
        ONLY_FRAME_OPTION,
        {"--slow", "TIME", "slow",
         "call a frame slow past so many ms (default: by the typical frame)"},
        {"--only-slow", NULL, "only_slow", "leave out the ordinary frames"},
        {"--all", NULL, "all", "list every frame, also of a long run and before the range"},
        SYMBOLS_OPTION,
        IDLE_ON_OPTION,
        JSON_OPTION,
        {0}},
    run_frames,
};
