/* jgfx state and jgfx shader. */
#include "core/message.h"
#include "replay/cli/command.h"
#include <string.h>

static void print_framebuffer(const json_t *framebuffer) {
    const json_t *target;
    show_named("\nFramebuffer", framebuffer);
    show(framebuffer, ": {status}\n");
    FOR_EACH(target, framebuffer, "attachments") {
        printf("  %-8s ", field_text(target, "attachment"));
        if (strcmp(field_text(target, "object"), "window") == 0)
            fputs("window", stdout);
        else
            show_named(field_text(target, "object"), target);
        show(target, field_integer(target, "samples")
                         ? ", {width}x{height} {format}, {samples} samples\n"
                         : ", {width}x{height} {format}\n");
    }
}

static void print_programs(const json_t *answer) {
    const json_t *program, *item, *member;
    FOR_EACH(program, answer, "programs") {
        show_named("\nProgram", program);
        FOR_EACH(item, program, "shaders")
        show(item, item_index ? ", {stage}" : ": {stage}");
        putchar('\n');
        FOR_EACH(item, program, "uniforms")
        show(item, "  {type} {name} = {values}\n");
        FOR_EACH(item, program, "blocks") {
            show(item, "  block {name}: binding {binding}, buffer {buffer} from byte {offset}\n");
            FOR_EACH(member, item, "members")
            show(member, "    {type} {name} = {values}\n");
        }
    }
}

static void print_textures(const json_t *answer, bool shows_all) {
    const json_t *texture, *parameter;
    FOR_EACH(texture, answer, "textures") {
        show(texture, texture_index ? "  {uniform}: unit {unit}, "
                                    : "\nTextures\n  {uniform}: unit {unit}, ");
        show_named("texture", texture);
        show(texture, field_integer(texture, "levels")
                          ? ", {target} {width}x{height} {format}, levels: {levels}\n"
                          : ", {target} with no image\n");
        FOR_EACH(parameter, texture, "parameters") {
            /* The filters and wraps are always worth seeing. */
            if (shows_all || parameter_index < 4 || !field_is_true(parameter, "initial"))
                show(parameter, "    {name} = {value}\n");
        }
    }
}

static void print_inputs(const json_t *answer) {
    const json_t *vertices = json_object_get(answer, "vertices"), *item;
    show_named("\nVertex array", vertices);
    show(vertices, field_integer(vertices, "element_buffer")
                       ? ", indices in buffer {element_buffer}\n"
                       : "\n");
    FOR_EACH(item, vertices, "attributes") {
        show(item, "  {location} {name}: ");
        if (json_object_get(item, "values")) {
            show(item, "constant {values}\n");
            continue;
        }
        show(item, field_is_true(item, "normalized") ? "{size} x {type} normalized, "
                                                     : "{size} x {type}, ");
        show(item, field_integer(item, "buffer")
                       ? "buffer {buffer} from byte {offset}, stride {stride}"
                       : "client array, stride {stride}");
        show(item, field_integer(item, "divisor") ? ", divisor {divisor}\n" : "\n");
    }
    FOR_EACH(item, answer, "buffers") {
        show(item, item_index ? "  {target}[{index}]: " : "\nBuffers\n  {target}[{index}]: ");
        show_named("buffer", item);
        show(item, field_integer(item, "size") ? ", {size} bytes from {offset}\n" : "\n");
    }
}

static void print_state(json_t *answer, bool shows_all) {
    const json_t *entry;
    const char *group = "";
    show(answer, field_text(answer, "text") ? "Frame {frame}, draw {draw}: {text}\n"
                                            : "Frame {frame}, at its end\n");
    if (field_text(answer, "error"))
        show(answer, "It failed with {error}.\n");
    print_framebuffer(json_object_get(answer, "framebuffer"));
    print_programs(answer);
    print_textures(answer, shows_all);
    print_inputs(answer);
    FOR_EACH(entry, answer, "state") {
        if (!shows_all && field_is_true(entry, "initial"))
            continue;
        if (strcmp(group, field_text(entry, "group")) != 0)
            printf("\n%s\n", group = field_text(entry, "group"));
        show(entry, "  {name} = {value}\n");
    }
    if (!shows_all)
        puts("\nThe rest is at GL's initial values; --all shows it.");
}

static void print_changed_state(json_t *answer) {
    print_state(answer, false);
}

static void print_all_state(json_t *answer) {
    print_state(answer, true);
}

static enum exit_code run_state(struct workspace *workspace, json_t *request) {
    return command_show(request, command_ask(workspace, "state", request),
                        field_is_true(request, "all") ? print_all_state : print_changed_state);
}

const struct command state_command = {
    "state",
    "Shows what a draw ran with: targets, program, uniforms, textures and GL state.",
    "jgfx state gl_app-100-102.jgfx --frame 100 --draw 12",
    (const struct option_row[]){
        FRAME_OPTION,
        DRAW_OPTION,
        CALL_OPTION,
        {"--all", NULL, "all", "also the state that is at its initial value"},
        JSON_OPTION,
        {0}},
    run_state,
};

static void print_text(const json_t *source) {
    size_t length = json_string_length(source);
    message_put_text(stdout, json_string_value(source), length, true);
    if (length && json_string_value(source)[length - 1] != '\n')
        putchar('\n');
}

static void print_source(json_t *answer) {
    print_text(json_object_get(answer, "source"));
}

static void print_fixed_source(json_t *answer) {
    print_text(
        json_object_get(answer, field_text(answer, "fixed_source") ? "fixed_source" : "source"));
}

static void print_nothing(json_t *answer) {
    (void)answer;
}

static enum exit_code run_shader(struct workspace *workspace, json_t *request) {
    const char *path = field_text(request, "output");
    if (!json_object_get(request, "stage"))
        json_object_set_new(request, "stage", json_string("fragment"));
    json_t *answer = command_ask(workspace, "shader", request);
    if (answer && path && !command_write_file(path, &workspace->payload)) {
        json_decref(answer);
        return EXIT_TROUBLE;
    }
    return command_show(request, answer,
                        path                              ? print_nothing
                        : field_is_true(request, "fixed") ? print_fixed_source
                                                          : print_source);
}

const struct command shader_command = {
    "shader",
    "Prints the source of a draw's shader.",
    "jgfx shader gl_app-100-102.jgfx --frame 100 --draw 12 --stage vertex",
    (const struct option_row[]){
        FRAME_OPTION,
        DRAW_OPTION,
        CALL_OPTION,
        {"--stage", "STAGE", "stage",
         "vertex, control, evaluation, geometry, fragment (default) or compute"},
        {"--fixed", NULL, "fixed", "the source as replayed, with any fixes that this driver needs"},
        {"--output", "FILE", "output", "write the source there, byte for byte"},
        JSON_OPTION,
        {0}},
    run_shader,
};
