/* jgfx state. */
#include "replay/cli/edit_options.h"
#include "core/base/message.h"
#include "replay/analysis/state/state.h"
#include <string.h>

/* Each line starts with the call that set what it shows. */
static void print_line(const json_t *item, const char *format) {
    if (field_is_true(item, "edited"))
        printf("  %-12s", "EDITED");
    else if (field_integer(item, "set_by"))
        printf("  call %-6lld ", (long long)field_integer(item, "set_by"));
    else
        printf("%14s", "");
    show(item, format);
}

static void print_changes(const json_t *answer) {
    const json_t *previous = json_object_get(answer, "previous"), *change;
    if (json_is_object(previous))
        show(previous, json_array_size(json_object_get(answer, "changes"))
                           ? "\nChanged since frame {frame}, draw {draw}\n"
                           : "\nNothing has changed since frame {frame}, draw {draw}.\n");
    FOR_EACH (change, answer, "changes") {
        print_line(change, strcmp(field_text(change, "kind"), "uniform") == 0 ? "  uniform {name}: "
                                                                              : "  {name}: ");
        if (field_text(change, "new_meaning")) {
            show(change, "{old_meaning} -> {new_meaning}\n");
            continue;
        }
        show(change, field_text(change, "old_label") ? "{old} \"{old_label}\" -> " : "{old} -> ");
        show(change, field_text(change, "new_label") ? "{new} \"{new_label}\"\n" : "{new}\n");
    }
}

static void print_framebuffer(const json_t *answer, bool shows_all) {
    const json_t *framebuffer = json_object_get(answer, "framebuffer"), *target;
    (void)shows_all;
    print_line(framebuffer, "");
    show_named("  framebuffer", framebuffer);
    show(framebuffer, ": {status}\n");
    FOR_EACH (target, framebuffer, "attachments") {
        print_line(target, "");
        printf("    %-8s ", field_text(target, "attachment"));
        if (strcmp(field_text(target, "object"), "window") == 0)
            fputs("window", stdout);
        else
            show_named(field_text(target, "object"), target);
        if (field_integer(target, "views"))
            show(target, ", {views} views from layer {layer}");
        show(target, field_integer(target, "samples")
                         ? ", {width}x{height} {format}, {samples} samples\n"
                         : ", {width}x{height} {format}\n");
    }
}

static void print_programs(const json_t *answer) {
    const json_t *program, *item, *member;
    FOR_EACH (program, answer, "programs") {
        print_line(program, "");
        show_named("  program", program);
        FOR_EACH (item, program, "shaders")
            show(item, item_index ? ", {stage}" : ": {stage}");
        putchar('\n');
        FOR_EACH (item, program, "uniforms")
            print_line(item, "    {type} {name} = {values}\n");
        FOR_EACH (item, program, "blocks") {
            print_line(item,
                       "    block {name}: binding {binding}, buffer {buffer} from byte {offset}\n");
            FOR_EACH (member, item, "members")
                print_line(member, "      {type} {name} = {values}\n");
        }
    }
}

static bool is_worth_showing(const json_t *entry) {
    if (field_is_true(entry, "edited"))
        return true;
    return !json_is_false(json_object_get(entry, "in_effect")) &&
           (!field_is_true(entry, "initial") || field_integer(entry, "set_by") ||
            field_text(entry, "meaning") || field_text(entry, "source"));
}

/* Fixed-function state goes by its words, under its group, and GL's name for it comes last. */
static void print_entry(const json_t *entry, const char **group) {
    const char *name = field_text(entry, "name"), *source = field_text(entry, "source");
    if (!field_text(entry, "words")) {
        print_line(entry, "  {name} = {value}\n");
        return;
    }
    if (strcmp(*group, field_text(entry, "group")) != 0)
        printf("%16s%s\n", "", *group = field_text(entry, "group"));
    bool is_matrix = json_array_size(json_object_get(entry, "value")) == 16;
    print_line(entry, !field_text(entry, "meaning") ? "    {words} = {value}"
                      : is_matrix                   ? "    {words}: {meaning}"
                                                    : "    {words} = {value}: {meaning}");
    printf("  (%s)\n",
           strrchr(name, '.') && !strstr(name, "_ARB.") ? strrchr(name, '.') + 1 : name);
    if (is_matrix && field_text(entry, "meaning") && !field_is_true(entry, "initial")) {
        printf("%20s", "");
        show(entry, "by column: {value}\n");
    }
    for (size_t length; source && *source; source += length + (source[length] != '\0')) {
        length = strcspn(source, "\n");
        printf("%20s", "");
        message_put_text(stdout, source, length - (length && source[length - 1] == '\r'), false);
        putchar('\n');
    }
}

static void print_shaders(const json_t *answer, bool shows_all) {
    const json_t *texture, *item;
    print_programs(answer);
    FOR_EACH (texture, answer, "textures") {
        print_line(texture, "  {uniform}: unit {unit}, ");
        show_named("texture", texture);
        show(texture, field_integer(texture, "levels")
                          ? ", {target} {width}x{height} {format}, levels: {levels}\n"
                          : ", {target} with no image\n");
        if (json_object_get(texture, "bound_level"))
            print_line(texture, json_is_integer(json_object_get(texture, "bound_layer"))
                                    ? "    bound at level {bound_level}, layer {bound_layer}\n"
                                    : "    bound at level {bound_level}\n");
        FOR_EACH (item, texture, "parameters") {
            /* The filters and wraps are always worth seeing. */
            if (shows_all || item_index < 4 || is_worth_showing(item))
                print_line(item, "    {name} = {value}\n");
        }
    }
    FOR_EACH (item, answer, "buffers") {
        print_line(item, "  {target}[{index}]: ");
        show_named("buffer", item);
        show(item, field_integer(item, "size") ? ", {size} bytes from {offset}\n" : "\n");
    }
}

static void print_vertices(const json_t *answer, bool shows_all) {
    const json_t *vertices = json_object_get(answer, "vertices"), *item;
    (void)shows_all;
    print_line(vertices, "");
    show_named("  vertex array", vertices);
    show(vertices, field_integer(vertices, "element_buffer")
                       ? ", indices in buffer {element_buffer}\n"
                       : "\n");
    FOR_EACH (item, vertices, "attributes") {
        print_line(item, "    {location} {name}: ");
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
}

static void print_dispatch(const json_t *dispatch) {
    const json_t *image = json_object_get(dispatch, "image");
    printf("\nDispatch\n");
    print_line(NULL, "");
    show(dispatch, "  groups {groups} of local size {local_size}: {global_size}, or {invocations} "
                   "invocations\n");
    if (json_is_object(image))
        print_line(image, "  writes {uniform}: texture {texture}, level {level}, layer {layer}\n");
}

static void print_state(json_t *answer, bool shows_all) {
    static const struct {
        const char *name;
        void (*print_objects)(const json_t *answer, bool shows_all);
    } stages[] = {{STAGE_VERTEX_INPUT, print_vertices},
                  {STAGE_FIXED_VERTICES, NULL},
                  {STAGE_PIXELS, NULL},
                  {STAGE_SHADERS, print_shaders},
                  {STAGE_FIXED_FRAGMENTS, NULL},
                  {STAGE_RASTERIZER, NULL},
                  {STAGE_DEPTH_STENCIL, NULL},
                  {STAGE_OUTPUT, print_framebuffer},
                  {STAGE_OTHER, NULL}};
    const json_t *entry;
    bool has_fixed_state = false;
    show(answer, json_is_integer(json_object_get(answer, "draw"))
                     ? "Frame {frame}, draw {draw}: {text}\n"
                 : field_text(answer, "text") ? "Frame {frame}, call {call}: {text}\n"
                                              : "Frame {frame}, at its end\n");
    if (field_text(answer, "error"))
        show(answer, "It failed with {error}.\n");
    if (json_is_object(json_object_get(answer, "dispatch")))
        print_dispatch(json_object_get(answer, "dispatch"));
    print_changes(answer);
    for (size_t i = 0; i < COUNT_OF(stages); i++) {
        bool has_heading = stages[i].print_objects;
        const char *group = "";
        if (has_heading) {
            printf("\n%s\n", stages[i].name);
            stages[i].print_objects(answer, shows_all);
        }
        FOR_EACH (entry, answer, "state") {
            if (strcmp(field_text(entry, "stage"), stages[i].name) != 0 ||
                (!shows_all && !is_worth_showing(entry)))
                continue;
            if (!has_heading)
                printf("\n%s\n", stages[i].name);
            has_heading = true;
            has_fixed_state |= json_object_get(entry, "words") != NULL;
            print_entry(entry, &group);
        }
    }
    if (!shows_all)
        printf("\nThe rest is at GL's initial values%s; --all shows it.\n",
               has_fixed_state ? " or has no effect here" : "");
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
    "Shows what a draw ran with, what has changed, and the calls that set it.",
    "jgfx state gl_app-100-102.jgfx --frame 100 --draw 12",
    (const struct option_row[]){
        FRAME_OPTION,
        DRAW_OPTION,
        CALL_OPTION,
        {"--all", NULL, "all", "also the state that is at its initial value"},
        EDIT_OPTIONS,
        ON_OPTION,
        JSON_OPTION,
        {0}},
    run_state,
};
