/* jgfx ages. */
#include "replay/cli/command.h"

static void print_ages(json_t *answer) {
    const json_t *texture;
    show(answer, "frame {frame}\n");
    FOR_EACH (texture, answer, "textures") {
        show_named(field_text(texture, "kind"), texture);
        show(texture, field_integer(texture, "draw_count") > 1
                          ? ", in {draw_count} draws from draw {draw} on"
                          : ", in draw {draw}");
        show(texture, ": {summary}\n  {sentence}\n");
    }
    if (!json_array_size(json_object_get(answer, "textures")))
        puts("No texture is sampled.");
}

static enum exit_code run_ages(struct workspace *workspace, json_t *request) {
    return command_show(request, command_ask(workspace, "ages", request), print_ages);
}

const struct command ages_command = {
    "ages",
    "Says what filled each texture that a frame samples, and how long before the swap.",
    "jgfx ages gl_app-100-102.jgfx --frame 102",
    (const struct option_row[]){FRAME_OPTION,
                                {"--draw", "N", "draw", "only this draw, counted from 0"},
                                ON_OPTION,
                                JSON_OPTION,
                                {0}},
    run_ages,
};
