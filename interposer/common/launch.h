/* Starts a program so that it gets the library, whatever its environment was to be. jgfx-capture
 * and the library both use it. Nothing here allocates, since it runs between vfork and exec. */
#pragma once
#include <stdbool.h>

#define LIBRARY_NAME "libjgfx-interposer.so"

struct launch {
    const char *library; /* its whole path */
    int channel_id;
    const char *program;
    bool searches_path;
    char *const *variables; /* may be NULL */
    /* Does the starting, with the mended variables. Those last only until it returns. */
    int (*start)(const struct launch *launch, char *const *variables);
    void *data;
};

/* Tells jgfx-capture if the program cannot be captured, and returns what `start` returns. */
int launch_run(const struct launch *launch);
/* Whether a list such as LD_PRELOAD, which may be NULL, has a file of this name in any folder. */
bool launch_list_has(const char *list, const char *name);
