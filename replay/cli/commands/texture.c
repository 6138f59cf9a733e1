/* jgfx texture. */
#include "core/base/message.h"
#include "replay/cli/edit_options.h"
#include "replay/cli/files/kind.h"
#include "replay/cli/files/picture.h"
#include "replay/query/describe.h"
#include <math.h>
#include <string.h>

static void print_list(json_t *answer) {
    const json_t *item;
    FOR_EACH (item, answer, "textures") {
        show_named("texture", item);
        show(item,
             field_integer(item, "levels")
                 ? ": {target} {width}x{height} {format}, layers: {layers}, levels: {levels}\n"
                 : ": {target} with no image\n");
    }
    FOR_EACH (item, answer, "renderbuffers") {
        show_named("renderbuffer", item);
        show(item, ": {width}x{height} {format}, samples: {samples}\n");
    }
    if (!json_array_size(json_object_get(answer, "textures")) &&
        !json_array_size(json_object_get(answer, "renderbuffers")))
        puts("No textures or renderbuffers are in use there.");
}

static void print_format(json_t *answer) {
    const json_t *yuv = json_object_get(answer, "yuv"), *plane;
    if (!yuv) {
        show(answer, "{format}");
        return;
    }
    show(yuv, field_is_true(yuv, "full_range") ? "{layout}, {matrix}, full range"
                                               : "{layout}, {matrix}, limited range");
    FOR_EACH (plane, yuv, "planes")
        show(plane, plane_index ? ", {name}" : ", from textures {name}");
}

static void print_written(json_t *answer) {
    show(answer, "Wrote {output}: {width}x{height} ");
    print_format(answer);
    show(answer, json_object_get(answer, "range") ? ", black to white over {range}\n" : "\n");
}

static void print_histogram(json_t *answer) {
    static const char *const bars[] = {" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    const json_t *histogram = json_object_get(answer, "histogram"), *channel, *bin;
    show(answer, "{width}x{height} {format}; ");
    show(histogram, "the bars go from {from} to {to}\n");
    FOR_EACH (channel, histogram, "channels") {
        double sums[64] = {0}, tallest = 1;
        FOR_EACH (bin, channel, "bins")
            tallest = fmax(tallest, sums[bin_index / 2 % COUNT_OF(sums)] += json_number_value(bin));
        show(channel, "{channel} |");
        for (size_t i = 0; i < COUNT_OF(sums); i++)
            fputs(bars[(int)ceil(8 * log1p(sums[i]) / log1p(tallest))], stdout);
        show(channel, "|\n  lowest {lowest}, highest {highest}, mean {mean}, NaN {nan}, infinite "
                      "{infinite}\n");
    }
}

static void print_raw(json_t *answer) {
    show(answer,
         "Wrote {raw}: {width}x{height} pixels of four {encoding} channels, top row first\n");
}

static enum exit_code write_raw(struct workspace *workspace, json_t *request, json_t *answer,
                                const char *path) {
    if (!command_write_file(path, &workspace->payload)) {
        json_decref(answer);
        return EXIT_TROUBLE;
    }
    json_object_set_new(answer, "raw", describe_text(path));
    json_object_set_new(answer, "output", describe_text(path));
    return command_show(request, answer, print_raw);
}

static enum exit_code run_texture(struct workspace *workspace, json_t *request) {
    int choices = !!json_object_get(request, "texture") +
                  !!json_object_get(request, "renderbuffer") +
                  !!json_object_get(request, "attachment");
    const char *path = field_text(request, "output"),
               *ending = field_is_true(request, "raw") ? "raw" : "png";
    char default_path[64];
    if (choices > 1) {
        message("choose one of --id, --renderbuffer and --attachment.");
        return EXIT_TROUBLE;
    }
    if (!field_text(request, "yuv") &&
        (json_object_get(request, "plane1") || json_object_get(request, "plane2") ||
         json_object_get(request, "matrix") || json_object_get(request, "full_range")))
        json_object_set_new(request, "yuv", json_string("auto"));
    struct png_options options;
    if (!picture_parse_options(request, &options))
        return EXIT_TROUBLE;
    if (field_is_true(request, "histogram"))
        return command_show(request, command_ask(workspace, "image", request), print_histogram);
    if (!choices && !path && !field_is_true(request, "device") && !field_text(request, "yuv")) {
        json_t *resources = command_ask(workspace, "resources", request);
        json_object_del(resources, "buffers");
        return command_show(request, resources, print_list);
    }
    json_t *answer = command_ask(workspace, "image", request);
    if (!answer)
        return EXIT_TROUBLE;
    if (field_text(answer, "attachment"))
        snprintf(default_path, sizeof default_path, "%s.%s", field_text(answer, "attachment"),
                 ending);
    else
        snprintf(default_path, sizeof default_path, "%s-%lld.%s",
                 json_object_get(request, "renderbuffer") ? "renderbuffer" : "texture",
                 (long long)field_integer(answer, "name"), ending);
    path = path ? path : default_path;
    if (file_kind_of(path) == FILE_RAW ||
        (field_is_true(request, "raw") && !picture_holds_values(path)))
        return write_raw(workspace, request, answer, path);
    if (!picture_write(path, answer, &workspace->payload, options)) {
        json_decref(answer);
        return EXIT_TROUBLE;
    }
    return command_show(request, answer, print_written);
}

const struct command texture_command = {
    "texture",
    "Lists the textures, or writes one, or a draw's render target, as a picture.",
    "jgfx texture gl_app-100-102.jgfx --frame 100 --draw 12 --id 3 --output floor.png",
    (const struct option_row[]){
        FRAME_OPTION,
        DRAW_OPTION,
        CALL_OPTION,
        {"--id", "N", "texture", "the texture, by the program's name for it"},
        {"--target", "NAME", "target", "which texture 0: 1D, 2D, 3D, cube_map, rectangle..."},
        {"--renderbuffer", "N", "renderbuffer", "a renderbuffer instead"},
        {"--attachment", "NAME", "attachment",
         "a render target instead: color0, color1..., depth or stencil"},
        {"--level", "N", "level", "the mipmap level"},
        {"--layer", "N", "layer", "the layer, or the cube map's face"},
        {"--sample", "N", "sample", "the sample of a multisampled image"},
        {"--device", NULL, "device", "as the device drew it; needs --reference-draws at capture"},
        {"--yuv", "LAYOUT", "yuv",
         "join a video's planes in colour: auto, nv12, nv21, i420 or yv12"},
        {"--plane1", "N", "plane1", "its first colour plane (default: from what the draw samples)"},
        {"--plane2", "N", "plane2", "its second, in i420 and yv12"},
        {"--matrix", "NAME", "matrix", "its colours: bt601 (default), bt709 or bt2020"},
        {"--full-range", NULL, "full_range", "its values go from 0 to 255, and not from 16 to 235"},
        {"--flip", NULL, "flip", "put GL's row 0 at the top, as most image files have it"},
        {"--opaque", NULL, "opaque", "leave out alpha"},
        {"--channel", "NAME", "channel", "r, g, b or a alone, in grey"},
        {"--range", "A,B", "range", "the values to show as black and white, or auto"},
        {"--raw", NULL, "raw", "write the exact values, in place of a PNG"},
        {"--histogram", NULL, "histogram", "print how the values are spread, and write nothing"},
        {"--output", "FILE[.png|.exr|.npy|.raw]", "output",
         "the picture (default: texture-N.png); alone, it takes the render target"},
        EDIT_OPTIONS,
        ON_OPTION,
        JSON_OPTION,
        {0}},
    run_texture,
};
