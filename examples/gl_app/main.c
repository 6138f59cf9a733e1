// A small renderer to point a debugger at. Each picture depends only on its frame number.
#include "annotate.h"
#include "lighting.h"
#include "post.h"
#include "scene.h"
#include "window.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct options {
    long count; // negative: until the window is closed
    long from;  // earlier frames stay blank, which saves time on a software renderer
    bool headless;
};

static bool is_set(const char *variable) {
    const char *value = getenv(variable);
    return value && *value;
}

static bool parse_number(const char *text, long *number) {
    char *end;
    *number = strtol(text, &end, 10);
    return end != text && !*end && *number >= 0;
}

static bool parse_options(struct options *options, int argc, char **argv) {
    options->count = -1;
    options->from = 0;
    options->headless = !is_set("DISPLAY") && !is_set("WAYLAND_DISPLAY");
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--headless") == 0) {
            options->headless = true;
        } else if (strcmp(argv[i], "--count") == 0 && i + 1 < argc) {
            if (!parse_number(argv[++i], &options->count)) {
                return false;
            }
        } else if (strcmp(argv[i], "--from") == 0 && i + 1 < argc) {
            if (!parse_number(argv[++i], &options->from)) {
                return false;
            }
        } else {
            return false;
        }
    }
    return true;
}

// GL objects live as long as the context, which frees them.
static bool run(struct window *window, const struct options *options) {
    struct scene scene;
    struct lighting lighting;
    struct post post;
    annotate_init();
    if (!scene_init(&scene) || !lighting_init(&lighting, window->width, window->height) ||
        !post_init(&post, window->width, window->height)) {
        return false;
    }
    for (long frame = 0; frame != options->count; frame++) {
        if (frame >= options->from) {
            scene_animate(&scene, frame);
            lighting_draw(&lighting, &scene);
            post_draw(&post, &lighting.hdr);
        }
        if (!window_present(window)) {
            break;
        }
    }
    return true;
}

int main(int argc, char **argv) {
    struct options options;
    if (!parse_options(&options, argc, argv)) {
        fputs("usage: gl_app [--count N] [--from N] [--headless]\n"
              "  --count N   stop after N frames\n"
              "  --from N    leave the frames before N blank\n"
              "  --headless  draw to a pbuffer (the default when there is no display)\n",
              stderr);
        return 2;
    }
    struct window window;
    bool ok = window_init(&window, options.headless) && run(&window, &options);
    window_finish(&window);
    return ok ? 0 : 1;
}
