/* jgfx-capture --on: captures on another machine, and brings the files back. */
#pragma once
#include "core/base/bytes.h"

struct options;

struct remote_options {
    const char *host, *folder, *display; /* NULL unless given */
    const char *fetch; /* the run whose captures to bring back, instead of running a program */
    /* Arrays of `char *`: each NAME=VALUE, and the options that the other jgfx-capture needs. */
    struct bytes variables, capture_words;
};

/* Returns the status to exit with. */
int remote_capture(const struct options *options);

/* At the far end of --on, tells the agent that a capture can be sent. Otherwise it does nothing. */
void remote_note_saved(const char *path, bool is_whole);
