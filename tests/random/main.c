// random_program SEED DIR: eight frames of random, well-defined OpenGL ES 3.2.
// The same seed always gives the same pictures and buffers in DIR, and the same log on stdout.
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "operations.h"
#include "output.h"

enum {
    FRAME_COUNT = 8,
    OPERATIONS_PER_FRAME = 50,
};

static void run_frame(int frame, const char *directory) {
    printf("frame %d\n", frame);
    // An early draw shows inherited state, and a late one shows this frame's work.
    int window_draw = random_below(OPERATIONS_PER_FRAME);
    for (int i = 0; i < OPERATIONS_PER_FRAME; i++) {
        if (i == window_draw)
            draw_to_window();
        operations_run_one();
    }
    output_picture(directory, frame);
    output_buffers(directory, frame);
    contexts_swap_buffers();
}

static bool parse_seed(const char *text, uint64_t *seed) {
    char *end;
    errno = 0;
    *seed = strtoull(text, &end, 10);
    return *text >= '0' && *text <= '9' && *end == '\0' && errno == 0;
}

int main(int argc, char **argv) {
    uint64_t seed;
    if (argc != 3 || !parse_seed(argv[1], &seed)) {
        fputs("usage: random_program SEED DIR (SEED is a whole number, 0 or more)\n", stderr);
        return 2;
    }
    const char *directory = argv[2];
    if (mkdir(directory, 0777) != 0 && errno != EEXIST)
        fail("cannot create %s: %s", directory, strerror(errno));
    // After a crash, the last line names the operation that was running.
    setvbuf(stdout, NULL, _IOLBF, 0);

    random_seed(seed);
    contexts_init();
    for (int frame = 0; frame < FRAME_COUNT; frame++)
        run_frame(frame, directory);
    printf("final error 0x%04x\n", glGetError());
    contexts_finish();
    return 0;
}
