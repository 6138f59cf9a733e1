/* A driver compiles a display list's calls together, and what a block draws can depend on its
 * neighbours. A run is the calls of a list that must therefore go into one list again: its blocks,
 * and the plain state around them. Any other call, and any call of a list, ends a run. */
#pragma once
#include "replay/file/capture.h"

struct list_run {
    uint32_t first, end; /* calls */
    uint32_t last_block;
    bool is_executed; /* as it was compiled, under GL_COMPILE_AND_EXECUTE */
};

/* Appends a struct list_run for each, in order. */
void list_runs_find(struct capture *capture, struct bytes *runs);
/* The same for each glBitmap that was in a list, as a run of its own. */
void list_runs_find_bitmaps(const struct capture *capture, struct bytes *runs);
/* The one that holds the call, or NULL. */
const struct list_run *list_runs_at(const struct bytes *runs, uint32_t call);
