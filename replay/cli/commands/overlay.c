/* jgfx overlay. */
#include "replay/cli/edit_options.h"
#include "replay/cli/files/picture.h"
#include <math.h>
#include <string.h>

/* How bright the render target stays, so that the overlay stands out. */
#define BACKDROP 0.6

static void print_overlay(json_t *answer) {
    const json_t *shade;
    show(answer, "Wrote {output}: the {kind} overlay of frame {frame}, draw {draw}\n");
    FOR_EACH (shade, answer, "legend")
        printf("  %s  %-22s%9lld pixels\n", field_text(shade, "color"), field_text(shade, "label"),
               (long long)field_integer(shade, "pixels"));
    if (field_text(answer, "note"))
        show(answer, "Note: {note}.\n");
}

static bool lay_over_target(struct workspace *workspace, const json_t *answer,
                            struct bytes *overlay) {
    json_t *request = json_pack("{s:O,s:O,s:O}", "frame", json_object_get(answer, "frame"), "draw",
                                json_object_get(answer, "draw"), "attachment",
                                json_object_get(answer, "attachment")),
           *image = command_ask(workspace, "image", request);
    struct pixels target;
    bool is_read = pixels_init(&target, image, workspace->payload.data, workspace->payload.size);
    struct display_range range = pixels_range(&target, (struct display_range){0});
    for (size_t pixel = 0; pixel < pixels_count(&target) && pixel < overlay->size / 4; pixel++) {
        int x = (int)(pixel % (size_t)target.width), y = (int)(pixel / (size_t)target.width);
        uint8_t *color = overlay->data + 4 * pixel, shown[4];
        pixels_average(&target, range, (struct pixel_block){x, y, x + 1, y + 1}, 1, shown);
        for (int i = 0; i < 3; i++) {
            double below = shown[i] * BACKDROP;
            color[i] = (uint8_t)lround(below + (color[i] - below) * color[3] / 255);
        }
        color[3] = 255;
    }
    json_decref(image);
    json_decref(request);
    return is_read;
}

static enum exit_code run_overlay(struct workspace *workspace, json_t *request) {
    json_t *answer = command_ask(workspace, "overlay", request);
    struct bytes overlay = workspace->payload;
    char default_path[64];
    if (!answer)
        return EXIT_TROUBLE;
    workspace->payload = (struct bytes){0};
    snprintf(default_path, sizeof default_path, "%s.png", field_text(answer, "kind"));
    const char *path = field_text(request, "output") ? field_text(request, "output") : default_path;
    bool was_written =
        (field_is_true(request, "alone") || lay_over_target(workspace, answer, &overlay)) &&
        picture_write(path, answer, &overlay, (struct png_options){0});
    bytes_finish(&overlay);
    if (!was_written) {
        json_decref(answer);
        return EXIT_TROUBLE;
    }
    return command_show(request, answer, print_overlay);
}

const struct command overlay_command = {
    "overlay",
    "Writes a draw's render target as a PNG, with its fragments or tests marked.",
    "jgfx overlay gl_app-100-102.jgfx --frame 100 --draw 12 --kind depth --output depth.png",
    (const struct option_row[]){
        {"--kind", "NAME", "kind",
         "coverage (default), wireframe, depth, stencil, overdraw, pass_overdraw, nan or viewport"},
        FRAME_OPTION,
        {"--draw", "N", "draw", "the draw, counted from 0 (default: the last)"},
        {"--attachment", "NAME", "attachment", "color0, color1..., depth or stencil"},
        {"--alone", NULL, "alone", "the overlay without the render target, transparent elsewhere"},
        {"--output", PICTURE_FILE, "output", "the picture (default: KIND.png)"},
        EDIT_OPTIONS,
        ON_OPTION,
        JSON_OPTION,
        {0}},
    run_overlay,
};
