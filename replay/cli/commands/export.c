/* jgfx export-c. */
#include "replay/cli/command.h"
#include "core/base/message.h"
#include "replay/output/export/export.h"
#include "replay/query/describe.h"

static void print_summary(json_t *answer) {
    const json_t *item;
    size_t frames = json_array_size(json_object_get(answer, "frames"));
    show(answer, "Wrote {output}: ");
    printf("%zu frame%s, ", frames, frames == 1 ? "" : "s");
    show(answer, "{calls} calls and {data_bytes} bytes of data. In it, run: make && ./repro\n");
    fflush(stdout);
    FOR_EACH (item, answer, "left_out")
        message("left out: %s.", json_string_value(item));
}

static enum exit_code run_export(struct workspace *workspace, json_t *request) {
    const char *output = field_text(request, "output");
    if (!output) {
        message("export-c needs a folder to make, as in --output repro.");
        return EXIT_TROUBLE;
    }
    if (!whole_folder_begin(output, &workspace->error))
        return command_fail(&workspace->error);
    json_t *answer = export_write(workspace->capture);
    if (!whole_folder_end(&workspace->error)) {
        json_decref(answer);
        return command_fail(&workspace->error);
    }
    json_object_set_new(answer, "output", describe_text(output));
    json_object_set_new(answer, "notices", query_notices(workspace));
    return command_show(request, answer, print_summary);
}

const struct command export_c_command = {
    "export-c",
    "Writes the frames as a C program that needs no display and no jgfx.",
    "jgfx export-c gl_app-100-102.jgfx --output repro",
    (const struct option_row[]){
        {"--output", "FOLDER", "output", "the folder to make"}, IDLE_ON_OPTION, JSON_OPTION, {0}},
    run_export,
};
