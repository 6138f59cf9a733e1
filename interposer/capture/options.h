/* jgfx-capture's command line. */
#pragma once
#include "core/base/bytes.h"
#include "interposer/common/channel.h"
#include <sys/types.h>

struct remote_options {
    const char *host, *folder, *display; /* NULL unless given */
    const char *fetch; /* the run whose captures to bring back, instead of running a program */
    /* Arrays of `char *`: each NAME=VALUE, and the options that the other jgfx-capture needs. */
    struct bytes variables, capture_words;
};

struct options {
    struct capture_settings settings;
    struct remote_options remote;
    bool has_timer, has_spill;
    double timer_seconds;

    const char *limit_text, *spill_text;
    uint64_t spill;     /* the bytes that --last may hold on a disk */
    pid_t trigger_pid;  /* --trigger: nothing is run */
    const char *output; /* NULL for a name made from the program's */
    char **command;     /* the program and its arguments, ending with NULL; reuses argv */
};

extern const char *const frame_end_names[FRAME_END_COUNT];

/* Returns -1 to go on, or the status to exit with once it has printed help or a complaint. */
int options_parse(int argc, char **argv, struct options *options);
