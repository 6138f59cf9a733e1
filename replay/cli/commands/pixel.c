/* jgfx pixel. */
#include "core/base/message.h"
#include "replay/cli/commands/print_check.h"
#include "replay/cli/edit_options.h"
#include <string.h>

static void print_color(const json_t *color) {
    for (size_t i = 0; i < json_array_size(color); i++) {
        const json_t *value = json_array_get(color, i);
        fputs(i ? " " : "", stdout);
        if (json_is_real(value))
            printf("%.4g", json_real_value(value));
        else
            show_value(value);
    }
}

static void print_values(const char *title, const json_t *values) {
    const json_t *byte;
    bool has_color = json_is_array(json_object_get(values, "color")), is_read = has_color;
    printf("    %-9s", title);
    print_color(json_object_get(values, "color"));
    FOR_EACH (byte, values, "rgba8")
        printf("%s%02x", byte_index ? "" : "  #", (unsigned)json_integer_value(byte));
    for (const char *const *field = (const char *const[]){"depth", "stencil", NULL}; *field;
         field++) {
        if (json_is_null(json_object_get(values, *field)))
            continue;
        printf("%s%s ", is_read ? "  " : "", *field);
        show_field(values, *field);
        is_read = true;
    }
    puts(is_read ? "" : "none that can be read");
}

static void print_verdict(const json_t *object) {
    show(object, strcmp(field_text(object, "outcome"), "written") == 0
                     ? "written: {reason}\n"
                     : "REJECTED by {outcome}: {reason}\n");
}

static void print_fragment(const json_t *fragment, bool is_shaded) {
    fputs(is_shaded ? "    shader   " : "    fragment ", stdout);
    if (json_is_array(json_object_get(fragment, "output")))
        print_color(json_object_get(fragment, "output"));
    else
        fputs(is_shaded ? "no output" : "no known colour", stdout);
    for (const char *const *field = (const char *const[]){"depth", "instance", "primitive", NULL};
         *field; field++) {
        if (json_is_null(json_object_get(fragment, *field)))
            continue;
        printf("  %s ", *field);
        show_field(fragment, *field);
    }
    fputs("\n             ", stdout);
    print_verdict(fragment);
}

static void print_event(const json_t *event) {
    const json_t *fragment, *before = json_object_get(event, "before"),
                            *after = json_object_get(event, "after");
    show(event, json_is_integer(json_object_get(event, "draw")) ? "\ndraw {draw}: {text}\n"
                                                                : "\ncall {call}: {text}\n");
    print_values("before", before);
    FOR_EACH (fragment, event, "fragments")
        print_fragment(fragment, field_is(event, "fragment_stage", "shader"));
    if (!json_array_size(json_object_get(event, "fragments"))) {
        fputs("             ", stdout);
        print_verdict(event);
    }
    if (json_equal(before, after))
        puts("    after    the same");
    else
        print_values("after", after);
    if (field_text(event, "note"))
        show(event, "    note     {note}\n");
}

static void print_history(json_t *answer) {
    const json_t *image = json_object_get(answer, "image"), *event;
    show(answer, "Frame {frame}, pixel {x},{y} of ");
    if (strcmp(field_text(image, "object"), "window") == 0)
        fputs("the window", stdout);
    else
        show_named(field_text(image, "object"), image);
    show(image, " ({width}x{height} {format})");
    show(answer, field_integer(image, "samples") > 1 ? ", sample {sample}\n" : "\n");
    FOR_EACH (event, answer, "events")
        print_event(event);
    if (!json_array_size(json_object_get(answer, "events")))
        puts("No call of the frame touched it up to there.");
    print_check(answer);
}

static enum exit_code run_pixel(struct workspace *workspace, json_t *request) {
    const char *at = field_text(request, "at");
    if (!at)
        message("name a pixel, as in --at 480,270. They count from the top left.");
    else if (!command_parse_pixel(at, request))
        return EXIT_TROUBLE;
    else if (json_object_get(request, "texture") && json_object_get(request, "renderbuffer"))
        message("choose one of --id and --renderbuffer.");
    else
        return command_show(request, command_ask(workspace, "pixel", request), print_history);
    return EXIT_TROUBLE;
}

const struct command pixel_command = {
    "pixel",
    "Lists the calls that touched a pixel, and what became of each fragment.",
    "jgfx pixel gl_app-100-102.jgfx --frame 100 --draw 20 --at 480,400",
    (const struct option_row[]){
        {"--at", "X,Y", "at", "the pixel, from the top left as in the PNGs"},
        FRAME_OPTION,
        {"--draw", "N", "draw", "in this draw's target, up to it (default: the frame's picture)"},
        {"--call", "N", "call", "the same for any call, as jgfx calls numbers them"},
        {"--whole-frame", NULL, "whole_frame", "go on past that draw or call to the frame's end"},
        {"--attachment", "NAME", "attachment", "color0, color1..., depth or stencil"},
        {"--id", "N", "texture", "a texture instead, by the program's name for it"},
        {"--renderbuffer", "N", "renderbuffer", "a renderbuffer instead"},
        {"--level", "N", "level", "the texture's mipmap level"},
        {"--layer", "N", "layer", "its layer, or the cube map's face"},
        {"--sample", "N", "sample", "the sample of a multisampled image"},
        EDIT_OPTIONS,
        ON_OPTION,
        JSON_OPTION,
        {0}},
    run_pixel,
};
