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
    bool is_by_launcher;    /* and not by jgfx-capture */
    char *const *variables; /* may be NULL */
    /* Does the starting, with the mended variables. Those last only until it returns. */
    int (*start)(const struct launch *launch, char *const *variables);
    void *data;
};

/* Tells jgfx-capture if the program cannot be captured, and returns what `start` returns. */
int launch_run(const struct launch *launch);
/* At start-up, takes the library out of LD_PRELOAD again if a launcher had left it out. A program
 * that starts itself anew until the variable is as it wants would otherwise never stop. */
void launch_restore_preloads(void);
/* Whether a list such as LD_PRELOAD, which may be NULL, has a file of this name in any folder. */
bool launch_list_has(const char *list, const char *name);
