/* jgfx texture. */
#include "core/message.h"
#include "replay/cli/command.h"
#include "replay/cli/png.h"
#include "replay/query/describe.h"

static void print_list(json_t *answer) {
    const json_t *item;
    FOR_EACH(item, answer, "textures") {
        show_named("texture", item);
        show(item,
             field_integer(item, "levels")
                 ? ": {target} {width}x{height} {format}, layers: {layers}, levels: {levels}\n"
                 : ": {target} with no image\n");
    }
    FOR_EACH(item, answer, "renderbuffers") {
        show_named("renderbuffer", item);
        show(item, ": {width}x{height} {format}, samples: {samples}\n");
    }
    if (!json_array_size(json_object_get(answer, "textures")) &&
        !json_array_size(json_object_get(answer, "renderbuffers")))
        puts("No textures or renderbuffers are in use there.");
}

static void print_written(json_t *answer) {
    show(answer, "Wrote {png}: {width}x{height} {format}");
    show(answer, json_object_get(answer, "range") ? ", black to white over {range}\n" : "\n");
}

static enum exit_code run_texture(struct workspace *workspace, json_t *request) {
    int choices = !!json_object_get(request, "texture") +
                  !!json_object_get(request, "renderbuffer") +
                  !!json_object_get(request, "attachment");
    const char *path = field_text(request, "output");
    char default_path[64];
    if (choices > 1) {
        message("choose one of --id, --renderbuffer and --attachment.");
        return EXIT_TROUBLE;
    }
    if (!choices && !path && !field_is_true(request, "device")) {
        json_t *resources = command_ask(workspace, "resources", request);
        json_object_del(resources, "buffers");
        return command_show(request, resources, print_list);
    }
    json_t *answer = command_ask(workspace, "image", request);
    if (!answer)
        return EXIT_TROUBLE;
    if (field_text(answer, "attachment"))
        snprintf(default_path, sizeof default_path, "%s.png", field_text(answer, "attachment"));
    else
        snprintf(default_path, sizeof default_path, "%s-%lld.png",
                 json_object_get(request, "texture") ? "texture" : "renderbuffer",
                 (long long)field_integer(answer, "name"));
    path = path ? path : default_path;
    struct png_options options = {field_is_true(request, "opaque"), field_is_true(request, "flip")};
    if (!png_write_answer(path, answer, &workspace->payload, options)) {
        json_decref(answer);
        return EXIT_TROUBLE;
    }
    json_object_set_new(answer, "png", describe_text(path));
    return command_show(request, answer, print_written);
}

const struct command texture_command = {
    "texture",
    "Lists the textures, or writes one, or a draw's render target, as a PNG.",
    "jgfx texture gl_app-100-102.jgfx --frame 100 --draw 12 --id 3 --output floor.png",
    (const struct option_row[]){
        FRAME_OPTION,
        DRAW_OPTION,
        CALL_OPTION,
        {"--id", "N", "texture", "the texture, by the program's name for it"},
        {"--renderbuffer", "N", "renderbuffer", "a renderbuffer instead"},
        {"--attachment", "NAME", "attachment",
         "a render target instead: color0, color1..., depth or stencil"},
        {"--level", "N", "level", "the mipmap level"},
        {"--layer", "N", "layer", "the layer, or the cube map's face"},
        {"--sample", "N", "sample", "the sample of a multisampled image"},
        {"--device", NULL, "device", "as the device drew it; needs --reference-draws at capture"},
        {"--flip", NULL, "flip", "put GL's row 0 at the top, as most image files have it"},
        {"--opaque", NULL, "opaque", "leave out alpha"},
        {"--output", "FILE", "output",
         "the PNG (default: texture-N.png); alone, it takes the render target"},
        JSON_OPTION,
        {0}},
    run_texture,
};
